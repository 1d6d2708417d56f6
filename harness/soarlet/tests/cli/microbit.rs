//! The micro:bit as a real board: QEMU's, through its serial port.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::support::{Project, Ran, checkout};

struct Qemu {
    process: Child,
    project: Project,
    port: String,
}

impl Qemu {
    /// A board that has been given what `flash` writes.
    fn flashed(project: Project) -> Self {
        project
            .soarlet("flash --board microbit --hex it.hex")
            .exits(0);
        let mut process = Command::new("qemu-system-arm")
            .args("-M microbit -display none -serial pty -device loader,file=it.hex".split(' '))
            .current_dir(project.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .expect("qemu-system-arm is installed");
        let line = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let port = line
            .split(' ')
            .find(|word| word.starts_with("/dev/"))
            .expect(&line)
            .to_owned();
        Self {
            process,
            project,
            port,
        }
    }

    fn soarlet(&self, command: &str) -> Ran {
        self.project
            .soarlet(&format!("{command} --port {} --board microbit", self.port))
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        self.process
            .kill()
            .and_then(|()| self.process.wait())
            .unwrap();
    }
}

#[test]
fn a_sample_of_the_scenarios_gives_its_traces_and_checksums() {
    let board = Qemu::flashed(Project::empty());
    board
        .soarlet("doctor")
        .exits(0)
        .prints("this build")
        .prints("to do:   nothing");
    for (folder, options) in [
        ("baseline", ""),
        ("examples", " --filter water-jug --filter blocks-world"),
        ("conformance", " --shard 2/8"),
    ] {
        let path = checkout("scenarios").join(folder);
        let ran = board.soarlet(&format!("test {}{options}", path.display()));
        ran.exits(0).prints("serial");
    }
}

#[test]
fn a_deployed_agent_starts_by_itself_and_its_timer_ends() {
    let project = Project::empty();
    let rules = "soar wait-snc on
        sp {start (state <s> ^superstate nil ^io.output-link <out>) --> (<out> ^timer.ms 50)}
        sp {end (state <s> ^io.output-link.timer.status complete) --> (write (* 999 999))}";
    project.write("a.soar", rules);
    let board = Qemu::flashed(project);
    board
        .soarlet("deploy a.soar")
        .exits(0)
        .prints("on the board");
    let has_faulted = (0..30).any(|_| {
        std::thread::sleep(Duration::from_millis(1500));
        board
            .soarlet("doctor")
            .exits(0)
            .stdout
            .contains("stopped on E2")
    });
    assert!(has_faulted);
    board
        .soarlet("pull a.soar")
        .exits(0)
        .prints("^status complete");
}

#[test]
fn an_agent_must_fit_in_the_real_boards_ram() {
    let project = Project::empty();
    let is_too_large = |count| {
        let rules = (0..count)
            .map(|n| format!("sp {{r{n} (state <s> ^io.a {n}) --> (<s> ^b {n} ^c {n})}}\n"));
        project.write("a.soar", String::from_iter(rules));
        project
            .soarlet("check a.soar --target serial --board microbit")
            .status
            == Some(2)
    };
    assert!((40..1000).step_by(40).any(is_too_large));
    project.soarlet("check a.soar --target cortex-m0").exits(0);
}

#[test]
fn each_board_takes_firmware_in_its_own_way() {
    let project = Project::empty();
    project
        .soarlet("flash --hex a.hex")
        .exits(2)
        .says("--board microbit");
    project
        .soarlet("flash --board microbit --port none")
        .exits(2)
        .says("--hex");
    project
        .soarlet("flash --board uno --hex a.hex")
        .exits(2)
        .says("rcx, microbit");
}
