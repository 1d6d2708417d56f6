//! `--bless`, and the baseline that it writes.

use crate::support::Project;

const TRACE: &str = "traces/bumper.csv";
const BASELINE: &str = "traces/baseline.csv";

#[test]
fn bless_restores_a_trace_and_then_has_nothing_to_do() {
    let project = Project::starter();
    let recorded = project.read(TRACE);
    project.replace(TRACE, "5,select", "<<<<<<< merge\n5,select");
    project.soarlet("test").exits(2).says("bumper.csv:12:");
    project.soarlet("test --bless").exits(0).prints("2 files");
    assert_eq!(project.read(TRACE), recorded);
    project.soarlet("test").exits(0).prints("(firmware size)");
    project.soarlet("test --bless").exits(0).prints("0 files");
    assert_eq!(project.path("traces").read_dir().unwrap().count(), 2);
}

#[test]
fn bless_shows_how_a_trace_has_changed() {
    let project = Project::starter();
    project.replace(TRACE, "5,select,1,wait", "5,select,1,rest");
    project.soarlet("test --bless --target native").exits(0).prints(
        "wrote traces/bumper.csv, which changed from decision 5: `5,select,1,rest,` is now `5,select,1,wait,`",
    );
}

#[test]
fn outside_a_scenarios_folder_the_trace_goes_beside_the_scenario() {
    let project = Project::echo("");
    project
        .soarlet("test .")
        .exits(1)
        .prints("there is no ./echo.csv");
    project.soarlet("test echo.toml --bless").exits(0);
    let ran = project.soarlet("run echo.toml");
    assert_eq!(project.read("echo.csv"), ran.stdout);
    assert!(project.read(BASELINE).contains("\nrcx,echo,,,"));
}

#[test]
fn one_failure_keeps_everything_from_being_blessed() {
    let project = Project::starter();
    project.write("scenarios/new.toml", "agent = 'bumper.soar'\ndecisions = 1");
    project.replace("scenarios/bumper.toml", "back-away", "drive");
    let ran = project.soarlet("test --bless").exits(1);
    ran.prints("nothing was blessed");
    assert_eq!(project.path("traces").read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_that_is_no_trace_is_not_overwritten() {
    let project = Project::echo("");
    project.write("echo.csv", "decision,note\n1,mine\n");
    project.soarlet("test . --bless").exits(2).says("echo.csv");
    assert_eq!(project.read("echo.csv"), "decision,note\n1,mine\n");
}

#[test]
fn a_partial_bless_keeps_other_rows_and_drops_those_of_deleted_scenarios() {
    let project = Project::starter();
    for name in ["kept", "deleted"] {
        let scenario = "agent = '../bumper.soar'\ndecisions = 1";
        project.write(&format!("scenarios/more/{name}.toml"), scenario);
    }
    project.soarlet("test --bless").exits(0);
    assert!(project.read(BASELINE).contains("more/deleted"));
    std::fs::remove_file(project.path("scenarios/more/deleted.toml")).unwrap();
    project.soarlet("test --bless --filter bumper").exits(0);
    let baseline = project.read(BASELINE);
    assert!(baseline.contains("more/kept") && !baseline.contains("more/deleted"));
}

#[test]
fn a_slower_agent_fails_until_it_is_tolerated_or_blessed() {
    let project = Project::starter();
    project.soarlet("test --bless").exits(0);
    let rule = "sp {idle (state <s> ^operator <o>) --> (<o> ^a 1 ^b 2 ^c 3)}";
    let rules = project.read("scenarios/bumper.soar");
    project.write("scenarios/bumper.soar", rules + rule);
    let ran = project.soarlet("test").exits(1);
    ran.prints("mean_cycles grew by").prints("rule `idle` (new");
    project.soarlet("test --tolerance 500").exits(0);
    let ran = project.soarlet("test --bless").exits(0);
    ran.prints("bumper on rcx: mean_cycles ")
        .prints("%), heap ");
    project.soarlet("test --tolerance 0").exits(0);
}

#[test]
fn a_damaged_baseline_is_an_error() {
    let project = Project::starter();
    project.soarlet("test --bless").exits(0);
    project.replace(BASELINE, "\nrcx,,,", "\nrcx,,,x");
    project.soarlet("test").exits(2).says("baseline.csv:2:");
}
