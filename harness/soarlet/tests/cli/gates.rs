//! Expected traces, expectations and budgets can each fail, and say why.

use rstest::rstest;

use crate::support::Project;

const TRACE: &str = "traces/bumper.csv";

#[test]
fn an_altered_trace_is_shown_with_its_context_and_inputs() {
    let project = Project::starter();
    project.replace(TRACE, "4,output,,motor-c,off", "4,output,,motor-c,brake");
    let ran = project.soarlet("test --target native,rcx").exits(1);
    ran.prints(
        "
bumper on native, rcx:
  the run differs from traces/bumper.csv at decision 4
     traces/bumper.csv           the run
     4,select,1,back-away,       4,select,1,back-away,
     4,retract,,motor-a,forward  4,retract,,motor-a,forward
     4,retract,,motor-c,forward  4,retract,,motor-c,forward
     4,output,,motor-a,reverse   4,output,,motor-a,reverse
  !  4,output,,motor-c,brake     4,output,,motor-c,off
     5,select,1,wait,            5,select,1,wait,
     6,select,1,wait,            6,select,1,wait,
     7,select,1,drive,           7,select,1,drive,
     7,retract,,motor-a,reverse  7,retract,,motor-a,reverse
     7,retract,,motor-c,off      7,retract,,motor-c,off
  inputs up to there:
    at 1: set = { sensor-1 = 1023 }
    at 4: set = { sensor-1 = 50 }
",
    );
}

#[rstest]
#[case::shorter("8,select,1,wait,\n", "", 8)]
#[case::longer("8,select,1,wait,\n", "8,select,1,wait,\n9,halt,,,\n", 9)]
#[case::row_missing("1,output,,motor-c,forward\n", "", 1)]
#[case::row_added("3,select", "2,learn,,,\n3,select", 2)]
#[case::space("5,select,1,wait,", "5,select,1,wait ,", 5)]
fn the_first_differing_decision_is_found(#[case] old: &str, #[case] new: &str, #[case] at: u32) {
    let project = Project::starter();
    project.write("good.csv", project.read(TRACE));
    project.replace(TRACE, old, new);
    for command in ["test --target native", "diff good.csv traces/bumper.csv"] {
        let ran = project.soarlet(command).exits(1);
        ran.prints(&format!("at decision {at}\n"));
    }
}

#[test]
fn a_trace_beside_its_scenario_counts_too() {
    let project = Project::starter();
    project.write(
        "scenarios/bumper.csv",
        project.read(TRACE).replace("wait", "rest"),
    );
    let ran = project.soarlet("test --target native").exits(1);
    ran.prints("scenarios/bumper.csv at decision 2");
}

#[rstest]
#[case("at = 3\noperator = 'wait'", None)]
#[case("at = 1\noutput = { sensor = [1, 2], color = [] }", None)]
#[case("at = 3\noutput = { sensor = 2 }", None)]
#[case(
    "at = 1\noperator = 'go'",
    Some("the operator `go`, but `wait` was selected")
)]
#[case(
    "at = 1\noutput = { sensor = 2 }",
    Some("`sensor` to be `2`, not `1` and `2`")
)]
#[case(
    "at = 3\noutput = { sensor = [] }",
    Some("`sensor` to be absent, not `2`")
)]
#[case(
    "at = 3\noutput.arm.angle = 5",
    Some("`arm.angle` to be `5`, not absent")
)]
fn expectations(#[case] entry: &str, #[case] failure: Option<&str>) {
    let inputs = "input = [{ at = 1, set.sensor-1 = [1, 2] }, { at = 2, set.sensor-1 = 2 }]";
    let project = Project::echo(&format!("trace = false\n{inputs}\n[[expect]]\n{entry}"));
    let (run, test) = (project.soarlet("run echo.toml"), project.soarlet("test ."));
    if let Some(failure) = failure {
        run.exits(1).says(failure);
        test.exits(1).prints("echo.toml:5:").prints(failure);
    } else {
        run.exits(0);
        test.exits(0);
    }
}

#[test]
fn an_expectation_after_a_halt_fails() {
    let project = Project::echo("trace = false\n[[expect]]\nat = 2\noperator = 'wait'");
    project.write(
        "echo.soar",
        "sp {stop (state <s> ^superstate nil) --> (halt)}",
    );
    project.soarlet("test .").exits(1).prints("ended before it");
}

#[test]
fn each_budget_holds_at_its_figure_and_fails_a_unit_below() {
    for target in &soarlet::targets::EMULATED[1..] {
        let project = Project::echo("");
        project.soarlet(&format!("run echo.toml --target {target} --metrics m.csv"));
        let most = |name| project.column("m.csv", name).into_iter().max().unwrap();
        let cycles: u64 = project.column("m.csv", "cycles").iter().sum();
        let firmware = soarlet::firmware::Firmwares::default()
            .get(*target)
            .unwrap();
        let figures = [
            ("text", firmware.size().text()),
            ("heap", most("heap_bytes")),
            ("stack", most("stack_bytes")),
            ("mean_cycles", cycles.div_ceil(3)),
            ("worst_cycles", most("cycles")),
        ];
        let test = |slack: u64| {
            let limits = figures.map(|(name, figure)| format!("{name} = {}\n", figure - slack));
            let project = Project::echo(&format!(
                "trace = false\n[budget.{target}]\n{}",
                limits.concat()
            ));
            let run = project.soarlet(&format!("run echo.toml --target {target}"));
            (run, project.soarlet("test ."))
        };
        let (run, held) = test(0);
        run.exits(0);
        held.exits(0);
        let (run, broken) = test(1);
        run.exits(1).says("over the budget");
        let broken = broken
            .exits(1)
            .prints("soarlet_kernel::")
            .prints("1 failed");
        for (name, _) in figures {
            let line = broken
                .stdout
                .lines()
                .find(|it| it.starts_with(&format!("  {name} is")));
            assert!(line.unwrap().ends_with("(+1)"));
        }
    }
}
