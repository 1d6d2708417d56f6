//! Debian's firmdl3, nqc, dll and brickOS against a brick on a pseudo-terminal.

use crate::toolchain::{Program, run};
use rstest::rstest;
use soarlet_rcx::{Brick, Change, Motor, ServeError, Server, Tower};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// The tools time out by the wall clock, and a faster brick leaves a busy machine more slack.
const SPEED: f64 = 20.0;
/// Only a test that is going to fail waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Bench {
    server: Server,
    port: PathBuf,
    changes: Vec<Change>,
    folder: TempDir,
}

impl Bench {
    fn new() -> Self {
        // The tools take a port with "usb" in its name for a USB tower.
        let folder = loop {
            let folder = TempDir::new().unwrap();
            if !folder
                .path()
                .to_str()
                .unwrap()
                .to_lowercase()
                .contains("usb")
            {
                break folder;
            }
        };
        let port = folder.path().join("tower");
        let server = Server::new(Tower::serial(Brick::new()), &port, SPEED).unwrap();
        Self {
            server,
            port,
            changes: Vec::new(),
            folder,
        }
    }

    fn serve_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(
                start.elapsed() < PATIENCE,
                "gave up after {:?}",
                self.changes
            );
            self.server
                .turn(|change| self.changes.push(change))
                .unwrap();
        }
    }

    fn serve_for(&mut self, milliseconds: u64) {
        let end = self.server.brick_mut().states() + milliseconds * crate::MS;
        self.serve_until(|bench| bench.server.brick_mut().states() >= end);
    }

    /// Runs a tool on the bench's port, and returns its exit status.
    fn tool(&mut self, command: &str, file: &Path) -> Option<i32> {
        let port = self.port.to_str().unwrap();
        let mut words = command.split(' ').map(|word| word.replace("PORT", port));
        let mut child = Command::new(words.next().unwrap())
            .args(words)
            .arg(file)
            .stdout(Stdio::null())
            .stderr(fs::File::create(self.folder.path().join("errors")).unwrap())
            .spawn()
            .unwrap_or_else(|error| panic!("{command}: {error}"));
        self.serve_until(|_| child.try_wait().unwrap().is_some());
        eprintln!(
            "{}",
            fs::read_to_string(self.folder.path().join("errors")).unwrap()
        );
        child.wait().unwrap().code()
    }

    fn texts(&self) -> Vec<String> {
        let text = |change: &Change| match change {
            Change::Screen(screen) => Some(screen.text()),
            Change::Motors(_) | Change::Sign(_) => None,
        };
        self.changes.iter().filter_map(text).collect()
    }
}

#[rstest]
#[case::firmdl3_slow("firmdl3 --tty=PORT --slow")]
#[case::firmdl3_fast("firmdl3 --tty=PORT --fast")]
#[case::nqc("nqc -SPORT -firmware")]
#[case::nqc_fast("nqc -SPORT -firmfast")]
fn downloads_twice_in_a_row(#[case] command: &str) {
    let mut bench = Bench::new();
    for optimization in ["-O0", "-Os"] {
        let program = Program::compile("resident", optimization);
        let records = bench.folder.path().join("resident.srec");
        fs::copy(program.convert("srec"), &records).unwrap();
        assert_eq!(bench.tool(command, &records), Some(0));
        bench.serve_for(1000);

        let (brick, image) = (bench.server.brick_mut(), program.image());
        assert_eq!(brick.memory()[0x8000..][..image.len()], image);
        assert_eq!(brick.screen().text(), "42");
    }
    let running = Change::Motors(
        [Motor::Forward, Motor::Reverse, Motor::Brake]
            .map(|motor| soarlet_rcx::Effort { motor, power: 1.0 }),
    );
    bench.serve_until(|bench| bench.changes.contains(&running));
}

#[test]
fn brickos_boots_and_runs_helloworld() {
    let mut bench = Bench::new();
    let demos = "/usr/share/doc/brickos/examples/demo";
    let build = format!("cp {demos}/Makefile* {demos}/helloworld.c . && make helloworld.lx");
    run(Command::new("sh")
        .args(["-c", &build])
        .current_dir(&bench.folder));
    let program = bench.folder.path().join("helloworld.lx");

    let kernel = Path::new("/usr/lib/brickos/brickOS.srec");
    assert_eq!(bench.tool("firmdl3 --tty=PORT --fast", kernel), Some(0));
    bench.serve_for(2000);
    assert_eq!(bench.tool("dll --tty=PORT -p1 -e", &program), Some(0));
    // These are brickOS's seven-segment shapes for "hello" and "world".
    bench.serve_until(|bench| bench.texts().contains(&"uorLd".into()));
    assert!(bench.texts().contains(&"hELLo".into()));
}

fn serve(link: &Path) -> Result<Server, ServeError> {
    Server::new(Tower::serial(Brick::new()), link, 1.0)
}

#[test]
fn the_link_replaces_only_a_stale_link_and_is_removed() {
    let folder = TempDir::new().unwrap();
    let [link, file, shortcut] = ["link", "file", "shortcut"].map(|name| folder.path().join(name));
    fs::write(&file, "precious").unwrap();
    std::os::unix::fs::symlink(&file, &shortcut).unwrap();
    for path in [&file, &shortcut] {
        assert!(matches!(serve(path), Err(ServeError::Occupied(_))));
        assert_eq!(fs::read_to_string(path).unwrap(), "precious");
    }
    assert!(matches!(
        serve(&link.join("nowhere")),
        Err(ServeError::Link(..))
    ));

    let (old, new) = (serve(&link).unwrap(), serve(&link).unwrap());
    drop(old);
    assert!(link.exists());
    drop(new);
    assert!(!link.is_symlink());
}

#[rstest]
fn a_senseless_speed_is_refused(#[values(0.0, -1.0, f64::NAN, f64::INFINITY)] speed: f64) {
    let folder = TempDir::new().unwrap();
    let result = Server::new(
        Tower::serial(Brick::new()),
        &folder.path().join("link"),
        speed,
    );
    assert!(matches!(result, Err(ServeError::Speed { .. })));
}
