//! The subcommands that reach a brick, against `soarlet brick` on a pseudo-terminal.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rstest::rstest;

use crate::image::Image;
use crate::support::Project;

/// Only a failure waits for so long.
const PATIENCE: Duration = Duration::from_secs(60);

/// `soarlet brick`, linked at `tower` in a project.
struct Brick {
    process: Child,
    lines: Receiver<String>,
}

impl Brick {
    fn new(project: &Project, options: &str) -> Self {
        Self::at("tower", project, options)
    }

    fn at(link: &str, project: &Project, options: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let process = Command::new(env!("CARGO_BIN_EXE_soarlet"))
            .args(["brick", "--link", link, "--panel"])
            .args(options.split(' '))
            .current_dir(project.path("."))
            .stdin(Stdio::piped())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines();
            lines.try_for_each(|line| sender.send(line.unwrap()))
        });
        let brick = Self { process, lines };
        brick.shows("listening");
        brick
    }

    #[track_caller]
    fn shows(&self, text: &str) {
        let mut lines = std::iter::from_fn(|| self.lines.recv_timeout(PATIENCE).ok());
        assert!(lines.any(|line| line.contains(text)), "no `{text}`");
    }

    fn tell(&mut self, line: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{line}").unwrap();
    }
}

impl Drop for Brick {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn tool(project: &Project, command: &str) {
    let mut words = command.split(' ');
    let output = Command::new(words.next().unwrap())
        .args(words)
        .current_dir(project.path("."))
        .output()
        .expect("Debian's brickos and nqc are needed: run ci/setup");
    assert!(output.status.success(), "{command}: {output:?}");
}

#[rstest]
#[case::firmdl3_slow("firmdl3 --tty=./tower --slow soarlet.srec")]
#[case::firmdl3_fast("firmdl3 --tty=./tower --fast soarlet.srec")]
#[case::nqc("nqc -S./tower -firmware soarlet.srec")]
fn another_downloader_sends_the_firmware_twice_and_a_scenario_passes(#[case] downloader: &str) {
    let project = Project::starter();
    let _brick = Brick::new(&project, "--speed 1000");
    project.soarlet("flash --srec soarlet.srec").exits(0);
    for _ in 0..2 {
        tool(&project, downloader);
    }
    let ran = project.soarlet("test --target serial --port tower");
    let ran = ran.exits(0).prints("emulated mean").prints("1 passed");
    assert_eq!(ran.stderr, "", "nothing is downloaded again");
}

#[test]
fn a_brick_goes_from_its_rom_to_a_deployed_agent() {
    let project = Project::empty();
    project.write("bumper.soar", include_str!("../../src/starter/bumper.soar"));
    let mut brick = Brick::new(&project, "--speed 100");
    let soarlet = |command: &str| project.soarlet(&format!("{command} --port tower")).exits(0);

    soarlet("doctor").prints("ROM only (3.1)");
    soarlet("flash").says(" s left").prints("running");
    brick.shows("standing");
    soarlet("flash").prints("already");
    soarlet("doctor").prints("this build").prints("9.0 V");

    let live = soarlet("run bumper.soar --decisions 3 --record live.toml");
    assert_eq!(live.stdout, project.soarlet("run live.toml").stdout);
    soarlet("run live.toml --metrics live.csv").says("emulated decision, mean");
    assert_eq!(project.column("live.csv", "emulated_cycles").len(), 3);

    soarlet("deploy bumper.soar").prints("bytes free");
    brick.tell("run");
    brick.shows("A forward, B off, C forward");
    brick.tell("sensor 1 20");
    brick.shows("A reverse, B off, C off");
    soarlet("doctor").prints("agent:   running");
    soarlet("pull bumper.soar").prints("^sensor-1 20)");
    brick.shows("A off, B off, C off");
}

#[test]
fn what_a_brick_has_learned_under_its_own_firmware_is_pulled_before_it_is_replaced() {
    let project = Project::empty();
    project.write("learner.soar", include_str!("../bench/learner.soar"));
    project.write("my.elf", Image::of_another_build().file);
    let mut brick = Brick::new(&project, "--speed 100");
    let soarlet = |command: &str| project.soarlet(&format!("{command} --port tower"));

    soarlet("deploy learner.soar --firmware my.elf").exits(0);
    soarlet("doctor").prints("another build");
    brick.tell("run");
    brick.shows("B reverse");
    for command in ["run learner.soar", "deploy learner.soar", "flash"] {
        soarlet(command).exits(2).says("--replace");
    }
    soarlet("pull learner.soar").exits(2).says("--firmware");
    let pulled = soarlet("pull learner.soar --firmware my.elf --chunks chunks.soar");
    pulled.exits(0).prints("chunks:    3, saved");
    project.append("learner.soar", "source chunks.soar\n");
    soarlet("deploy learner.soar --firmware my.elf").exits(0);
    brick.tell("run");
    brick.shows("B reverse");
    soarlet("doctor").prints("chunks 0");
}

#[test]
fn a_suite_is_shared_among_the_bricks_that_are_there() {
    let project = Project::echo("trace = false");
    project.write("again.toml", project.read("echo.toml"));
    let _bricks = ["left", "right"].map(|link| Brick::at(link, &project, "--speed 100"));
    let ran = project.soarlet(
        "test echo.toml again.toml --port absent --port left --port right --json all.json",
    );
    let ran = ran.exits(0).prints("2 passed").says("left: firmware");
    let ran = ran.says("right: firmware").prints("absent failed, and");
    ran.prints("right, build").prints("9.0 V: 1 run");
    assert_eq!(
        project.read("all.json").matches("\"millivolts\"").count(),
        2
    );
}

#[test]
fn a_brick_says_when_it_falls_behind_real_time() {
    let project = Project::empty();
    let brick = Brick::new(&project, "--speed 1");
    let command = format!(
        "kill -STOP {0}; sleep 1; kill -CONT {0}",
        brick.process.id()
    );
    Command::new("sh").args(["-c", &command]).status().unwrap();
    brick.shows("behind real time");
}

#[test]
fn the_panel_and_nqc_reach_every_device() {
    let project = Project::empty();
    let rule = |name: &str, input: &str, output: &str| {
        format!(
            "sp {{{name} (state <s> ^io <io>) (<io> ^input-link.{input} ^output-link <out>) --> (<out> {output})}}\n"
        )
    };
    let rules = [
        "soar wait-snc on\n".to_owned(),
        rule(
            "echo",
            "message { <n> < 100 }",
            "^display <n> ^send.message (+ <n> 100)",
        ),
        rule("turned", "rotation-1 -40", "^motor-a reverse ^power-a 30"),
        rule("touched", "touch-2 pressed", "^motor-b brake"),
        rule("lit", "light-3 55", "^motor-c forward"),
        rule("key", "key view", "^tone <t>) (<t> ^hz 1000 ^ms 50"),
    ];
    project.write("all.soar", rules.concat());
    let mut brick = Brick::new(&project, "--speed 10");
    project.soarlet("deploy all.soar --port tower").exits(0);
    brick.tell("run");
    brick.shows("walking");
    let mut nqc = Command::new("nqc");
    nqc.args(["-Stower", "-msg", "7"])
        .current_dir(project.path(""));
    assert!(nqc.status().expect("nqc is installed").success());
    brick.shows("[    7] walking");
    for (line, shown) in [
        ("message 9", "sent    message 109"),
        ("turn 1 -40", "A reverse 30%, B off, C off"),
        ("touch 2 pressed", "B brake"),
        ("light 3 55", "C forward"),
        ("view", "tone    1000 Hz"),
        ("battery 6500", "A off, B off, C off"),
    ] {
        brick.tell(line);
        brick.shows(shown);
    }
}

#[test]
fn a_line_that_dies_gives_status_3() {
    let project = Project::echo("");
    let _brick = Brick::new(&project, "--speed 100 --die-after 1000");
    let ran = project.soarlet("run echo.toml --target serial --port tower");
    assert_eq!(ran.exits(3).says("stopped answering").stdout, "");
}

#[test]
fn a_brick_that_is_off_is_silent() {
    let project = Project::empty();
    let _brick = Brick::new(&project, "--die-after 0");
    let ran = project.soarlet("doctor --port tower");
    ran.exits(3).says("the brick is silent");
}

#[test]
fn a_brick_that_is_ended_removes_its_link() {
    let project = Project::empty();
    let mut brick = Brick::new(&project, "--speed 1");
    assert!(project.path("tower").is_symlink());
    let command = format!("kill {}", brick.process.id());
    Command::new("sh").args(["-c", &command]).status().unwrap();
    assert!(brick.process.wait().unwrap().success());
    assert!(!project.path("tower").is_symlink());
}

/// Bad input is refused before the port is opened, which would give status 3.
#[rstest]
#[case("doctor --port absent", 3, "no such port")]
#[case("doctor --port echo.soar", 3, "neither a serial port nor a USB tower")]
#[case("test echo.toml --port absent", 3, "no such port")]
#[case("test echo.toml --port absent --port absent", 2, "twice")]
#[case("run echo.toml --port absent --port gone", 2, "one brick")]
#[case("pull echo.soar --port absent --chunks echo.soar", 2, "echo.soar")]
#[case("doctor", 2, "--port")]
#[case("run echo.toml --target serial", 2, "--port")]
#[case("run echo.toml --target rcx --port absent", 2, "--target serial")]
#[case(
    "run echo.toml --port absent --record echo.toml",
    2,
    "this command reads it"
)]
#[case("run echo.toml --port absent --record log.csv", 2, "ends in .toml")]
#[case("flash --port absent locked.srec", 2, "Do you byte")]
#[case("flash --port absent echo.soar", 2, "echo.soar")]
#[case("deploy absent.soar --port absent", 2, "absent.soar")]
#[case("brick --link echo.soar", 2, "is there already")]
#[case("brick --link tower --speed 0", 2, "the speed must be")]
#[case("brick --link tower --rom echo.soar", 2, "a ROM dump must be")]
fn a_mistake_is_named(#[case] command: &str, #[case] status: i32, #[case] message: &str) {
    let project = Project::echo("");
    project.write("locked.srec", "S105800040FE3C\nS90380007C\n");
    project.soarlet(command).exits(status).says(message);
}
