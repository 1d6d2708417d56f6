//! Budgets on the percentile, the match and the reaction, and expectations with `within`.

use rstest::rstest;
use soarlet::Scenario;
use soarlet::measure::Measure;
use soarlet::targets::TargetName;

use super::measured;
use crate::support::Project;

const PRESS: &str = "[[input]]\nat = 2\nset = { sensor-1 = 5 }\n";

#[rstest]
fn a_time_holds_at_its_figure_and_fails_below(
    #[values(
        Measure::MeanCycles,
        Measure::WorstCycles,
        Measure::P99Cycles,
        Measure::MeanMatchCycles,
        Measure::WorstMatchCycles,
        Measure::ReactionCycles
    )]
    measure: Measure,
) {
    let scenario = Scenario::load(&Project::echo(PRESS).path("echo.toml")).unwrap();
    let figure = measured(&scenario, TargetName::Rcx)
        .0
        .figure(measure)
        .unwrap();
    let (name, in_ms) = (measure.as_str(), measure.in_ms().unwrap());
    for (limit, status) in [(figure, 0), (figure - 1, 1)] {
        for line in [
            format!("{name} = {limit}"),
            format!("{in_ms} = {:?}", limit as f64 / 16e3),
        ] {
            let project = Project::echo(&format!("{PRESS}[budget.rcx]\n{line}"));
            let ran = project.soarlet("run echo.toml --target rcx").exits(status);
            if status == 1 {
                ran.says(&format!("{name} is "))
                    .says("rule `echo*sensor` (echo.soar:2)");
            }
        }
    }
}

#[rstest]
#[case(
    "reaction_ms = 100",
    1,
    "budget not checked: there is no reaction time"
)]
#[case(
    "worst_ms = 5\nworst_cycles = 1",
    2,
    "`worst_cycles` gives this limit already"
)]
#[case("p99_ms = -0.5", 2, "a time from 0 up")]
#[case("p99_ms = nan", 2, "a time from 0 up")]
#[case("mean_ms = \"5 ms\"", 2, "a number of milliseconds")]
#[case("heap_ms = 5", 2, "unknown key `heap_ms`")]
fn a_budget_that_cannot_be_held_is_no_pass(
    #[case] lines: &str,
    #[case] status: i32,
    #[case] text: &str,
) {
    let project = Project::echo(&format!("[budget.rcx]\n{lines}"));
    project
        .soarlet("run echo.toml --target rcx")
        .exits(status)
        .says(text);
}

#[rstest]
#[case("at = 1\nwithin = 1\noutput = { sensor = 5 }", "")]
#[case("at = 2\nwithin = 0\noutput = { sensor = 5 }", "")]
#[case("at = 1\nwithin = 50\noutput = { sensor = 5 }", "")]
#[case(
    "at = 1\nwithin = 0\noutput = { sensor = 5 }",
    "at decision 1: expected the output `sensor` to be `5`, not absent"
)]
#[case(
    "at = 2\nwithin = 1\noutput = { sensor = [] }",
    "at any decision from 2 to 3: expected"
)]
#[case(
    "at = 2\nwithin = 50\noutput = { sensor = 6 }",
    "not `5`, when the run ended at decision 3"
)]
#[case::all_at_once(
    "at = 1\nwithin = 2\noutput = { sensor = [], color = \"red\" }",
    "from 1 to 3"
)]
fn an_expectation_may_hold_within_some_decisions(#[case] entry: &str, #[case] failure: &str) {
    let project = Project::echo(&format!(
        "{PRESS}[[input]]\nat = 3\nset.ball.color = \"red\"\n[[expect]]\n{entry}"
    ));
    project
        .soarlet("run echo.toml")
        .exits((!failure.is_empty()).into())
        .says(failure);
}
