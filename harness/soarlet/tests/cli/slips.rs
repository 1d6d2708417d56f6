//! A slip in the input is told, with its line, in every report.

use rstest::rstest;

use crate::support::Project;

const SCENARIO: &str = "scenarios/bumper.toml";

#[rstest]
#[case::attribute(
    "sensor-1 = 50",
    "sensr-1 = 50",
    "bumper.toml:10: no rule tests ^sensr-1 (is ^sensor-1 meant?)"
)]
#[case::another_port(
    "sensor-1 = 50",
    "sensor-2 = 50",
    "bumper.toml:10: no rule tests ^sensor-2\n"
)]
#[case::removal(
    "set = { sensor-1 = 50 }",
    "remove = ['Sensor_1']",
    ":10: no rule tests ^Sensor_1 (is"
)]
#[case::number_in_quotes("= 50", "= '50'", "bumper.toml:10: `50` is text")]
#[case::late_input("at = 7", "at = 70", "bumper.toml:14: this input is for decision 70")]
#[case::late_init(
    "decisions = 8",
    "decisions = 8\ninit = [9]",
    "bumper.toml:3: decision 9 is after"
)]
#[case::idle_budget(
    "decisions = 8",
    "decisions = 8\ntargets = ['native']",
    "the budget for rcx is never"
)]
#[case::idle_expectation(
    "motor-c = \"off\"",
    "motr-c = []",
    ":18: this always holds, as no rule makes ^motr-c"
)]
#[case::late_log(
    "decisions = 8",
    "decisions = 8\nlog = '../late.csv'",
    "late.csv:2: no row is used"
)]
#[case::unit_in_log(
    "decisions = 8",
    "decisions = 8\nlog = '../volts.csv'",
    "volts.csv:3: `1023 mV` is text"
)]
fn a_slip_is_warned_of(#[case] old: &str, #[case] new: &str, #[case] warning: &str) {
    let project = Project::starter();
    project.write("late.csv", "decision,sensor-1\n100,5\n200,6\n");
    project.write("volts.csv", "decision,sensor-1\n1,\n2,1023 mV\n");
    project.replace(SCENARIO, old, new);
    project
        .soarlet(&format!("check {SCENARIO}"))
        .exits(0)
        .says(warning);
    let ran = project.soarlet("test --target native --junit r.xml --html r.html --markdown r.md");
    ran.says(warning).prints("; 1 warning\n");
    for report in ["r.xml", "r.html", "r.md"] {
        assert!(project.read(report).contains(warning.trim()), "{report}");
    }
}

#[rstest]
fn learn_overrules_the_agent(#[values("chunk never", "chunk only", "learn --off")] command: &str) {
    let project = Project::benchmarks();
    project.append("sorter.soar", &format!("\n{command}\n"));
    let [plain, learning] = ["", " --learn"].map(|option| {
        let ran = project.soarlet(&format!("run sorter.toml{option}"));
        ran.exits(0).stdout.contains(",learn,")
    });
    assert!(learning && !plain);
}

#[test]
fn expectations_past_the_decisions_asked_for_are_said_not_to_be_checked() {
    let ran = Project::starter().soarlet(&format!("run {SCENARIO} --decisions 3"));
    ran.exits(0).says("not checked: 1 expectation");
}

/// Time that grew with their square would hold this test up for minutes.
#[test]
fn thirty_thousand_failures_are_each_reported() {
    let project = Project::echo(&"[[expect]]\nat = 1\noperator = 'go'\n".repeat(30_000));
    let ran = project
        .soarlet("test . --target native --html r.html")
        .exits(1);
    assert_eq!(ran.stdout.matches("expected the operator").count(), 30_000);
}
