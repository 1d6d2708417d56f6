//! What a drive gives: traces, recordings, pictures and verdicts.

use rstest::rstest;
use soarlet::Scenario;

use crate::image::{Image, NOP};
use crate::support::Project;

#[rstest]
fn what_a_drive_saw_replays_on_every_target(#[values("native", "rcx")] driver: &str) {
    let project = Project::race("");
    project.replace("my.toml", r#""light""#, "{ kind = 'light', noise = 5 }");
    let drive = format!("run my.toml --decisions 150 --target {driver} --record out/seen.toml");
    let trace = project
        .soarlet(&drive)
        .exits(0)
        .prints("\n150,select")
        .stdout;
    assert!(trace.contains("retract,,motor-c,brake") && !trace.contains("\n151,"));
    assert_eq!(project.soarlet(&drive).stdout, trace);
    for target in soarlet::targets::EMULATED {
        let replay = project.soarlet(&format!("run out/seen.toml --target {target}"));
        assert_eq!(replay.exits(0).stdout, trace);
    }
}

#[test]
fn the_cycles_of_a_drive_are_those_of_its_replay_and_fill_most_of_its_time() {
    let project = Project::race("");
    let drive = "run my.toml --decisions 200 --target rcx --record seen.toml --metrics drive.csv";
    let seconds = project.soarlet(drive).exits(0).figure("time");
    let replay = "run seen.toml --target rcx --metrics replay.csv";
    project.soarlet(replay).exits(0);
    let cycles = project.column("drive.csv", "cycles");
    assert_eq!(cycles, project.column("replay.csv", "cycles"));
    let busy = cycles.iter().sum::<u64>() as f64 / 16e6;
    assert!(
        (0.3..1.0).contains(&(busy / seconds)),
        "{busy} of {seconds}"
    );
}

#[rstest]
#[case("forward", "forward", 188.0)]
#[case("reverse", "reverse", 188.0)]
#[case("forward", "reverse", 0.0)]
#[case("forward", "forward reverse", 94.0)]
#[case("forward", "forward brake", 94.0)]
#[case("forward", "forward off", 188.0)]
#[case("forward", "sideways", 94.0)]
fn the_host_and_the_latch_agree_on_the_motors(
    #[case] a: &str,
    #[case] b: &str,
    #[case] distance: f64,
) {
    let world = "world = { seconds = 1, robot.wheels = ['motor-a', 'motor-b'] }";
    let project = Project::robots("my", world);
    let rule = "sp {go (state <s> ^io.output-link <o>) --> (<o> ^motor-a";
    project.write(
        "my.soar",
        format!("waitsnc --on\n{rule} {a} ^motor-b {b})}}"),
    );
    // The brick takes a moment to be sure that Run has been let go.
    for (target, late) in [("native", 0.02), ("rcx", 0.15)] {
        let ran = project.soarlet(&format!("run my.toml --target {target}"));
        let found = ran.exits(0).figure("distance");
        assert!(
            (distance * (1.0 - late)..=distance).contains(&found),
            "{found}"
        );
    }
}

#[rstest]
#[case::halt("(halt)", 0, "distance")]
#[case::interrupt("(interrupt)", 0, "interrupted at decision")]
#[case::fault("(<s> ^n (* <r> <r> <r> <r> <r> <r> <r> <r>))", 1, "fault at decision")]
fn the_agent_can_end_a_drive(
    #[values("native", "rcx")] target: &str,
    #[case] action: &str,
    #[case] status: i32,
    #[case] message: &str,
) {
    let project = Project::race("");
    let rule = "sp {end (state <s> ^io.input-link.sensor-2 { <r> < 730 }) -->";
    project.add_rules("follower.soar", &format!("{rule} {action}}}"));
    let ran = project.soarlet(&format!("run my.toml --target {target} --svg my.svg"));
    assert!(ran.exits(status).says(message).figure("time") < 1.0);
    assert!(project.read("my.svg").starts_with("<svg"));
}

#[test]
fn a_small_heap_runs_out_at_the_same_decision_in_the_replay() {
    let project = Project::robots("learner", "");
    let metrics = "run learner.toml --target rcx --decisions 5 --metrics m.csv";
    project.soarlet(metrics);
    let heap = project.column("m.csv", "heap_bytes")[0] - 200;
    let options = format!("--target rcx --heap {heap}");
    let drive = project.soarlet(&format!("run learner.toml {options} --record seen.toml"));
    let replay = project.soarlet(&format!("run seen.toml {options}"));
    let replay = replay.exits(1).says("out of memory");
    assert_eq!(drive.exits(1).says(&replay.stderr).stdout, replay.stdout);
}

#[test]
fn firmware_that_crosses_the_motors_diverges() {
    let (project, mut image) = (Project::race(""), Image::new());
    // The latch's bits for motors A, B and C.
    let table = image
        .file
        .windows(6)
        .position(|it| it == [0, 0xc0, 0, 0x0c, 0, 0x03]);
    image.file[table.unwrap()..][..6].swap(1, 5);
    project.write("my.elf", &image.file);
    let ran = project.soarlet("run my.toml --firmware my.elf").exits(1);
    ran.says("diverges at decision 1: its motors are brake, off and forward");
}

#[test]
fn firmware_that_loses_a_store_diverges() {
    let is_store = |word: &[u8; 2]| word[0] == 0x69 && word[1] >= 0x80;
    let project = Project::race("");
    for function in &Image::new().by_cycles(&Project::starter()) {
        let mut image = Image::new();
        if let Some(store) = image.code(function).iter_mut().find(|it| is_store(it)) {
            *store = NOP;
            project.write("my.elf", &image.file);
            let ran = project.soarlet("run my.toml --firmware my.elf --decisions 20");
            if ran.stderr.contains("its heap checksum is") {
                ran.exits(1).says(&function.name);
                return;
            }
        }
    }
    panic!("no lost store changed the checksum");
}

#[test]
fn test_blesses_only_the_hosts_trace_and_draws_both_drives() {
    let project = Project::race("[budget.rcx]\nheap = 10_000");
    project.soarlet("test my.toml --bless").exits(0);
    assert_eq!(
        project.read("my.csv"),
        project.soarlet("run my.toml").stdout
    );
    assert!(!project.path("traces").exists());

    let ran = project.soarlet("test my.toml --html my.html").exits(0);
    assert!(
        !ran.stdout.contains("baseline not checked"),
        "{}",
        ran.stdout
    );
    let page = project.read("my.html");
    for target in ["native", "rcx"] {
        project.soarlet(&format!("run my.toml --target {target} --svg my.svg"));
        assert!(page.contains(&project.read("my.svg")));
    }

    project.replace("my.toml", "10_000", "100");
    project.replace("follower.soar", "810", "800");
    project.replace("follower.soar", "810", "800");
    let ran = project.soarlet("test my.toml").exits(1);
    ran.prints("the run differs from my.csv")
        .prints("inputs up to there")
        .prints("my on rcx:\n  heap is");
}

#[rstest]
#[case("laps = 5", "expected `laps` to be 5, but it is 1")]
#[case(
    "time = { min = 1, max = 2.5 }",
    "to be from 1 to 2.5 s, but it is 3 s"
)]
#[case("distance = { min = 9000 }", "to be at least 9000 mm, but it is ")]
#[case("first_lap = { max = 1 }", "to be at most 1 s, but it is 2.")]
fn an_outcome_that_is_not_met_is_named(#[case] bound: &str, #[case] message: &str) {
    let project = Project::race(&format!("[world.expect]\n{bound}"));
    let ran = project.soarlet("run my.toml").exits(1);
    ran.says("my.toml:9: expected").says(message);
}

#[test]
fn a_bound_on_a_lap_fails_if_there_is_none() {
    let project = Project::race("expect.last_lap.max = 10");
    let ran = project.soarlet("run my.toml --decisions 10").exits(1);
    ran.says("but no lap was finished");
}

#[test]
fn a_world_has_no_inputs_until_it_is_scripted() {
    let project = Project::race("");
    let scenario = Scenario::load(&project.path("my.toml")).unwrap();
    assert!(scenario.inputs().is_err());
    let scripted = soarlet::targets::scripted(scenario).unwrap();
    assert!(scripted.inputs().is_ok() && scripted.decisions == 1500);
}

#[test]
fn the_debugger_is_given_what_the_hosts_drive_saw() {
    let project = Project::race("");
    project.write("script", "step 3\nprint --depth 3 S1\n");
    let mut debugger = std::process::Command::new(env!("CARGO_BIN_EXE_soarlet"));
    debugger.arg("debug").arg(project.path("my.toml"));
    let script = std::fs::File::open(project.path("script")).unwrap();
    let printed = String::from_utf8(debugger.stdin(script).output().unwrap().stdout).unwrap();
    assert!(printed.contains("^sensor-2 840"), "{printed}");
}

#[test]
fn firmware_that_never_decides_is_a_failure_of_the_target() {
    let (project, mut image) = (Project::race(""), Image::new());
    let is_decide = |it: &&soarlet_elf::Symbol| it.name == "soarlet_monitor::robot::decide";
    let decide = image.elf.functions().find(is_decide).unwrap().clone();
    let branch_to_itself = [0x40, 0xfe];
    image.code(&decide)[0] = branch_to_itself;
    project.write("my.elf", &image.file);
    let ran = project.soarlet("run my.toml --firmware my.elf").exits(3);
    ran.says("has not ended 120 s after the world did");
}
