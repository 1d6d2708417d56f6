//! The gates on a run's figures that need nothing stored, and so hold outside a suite too.

use soarlet_model::measure::{Measure, Summary, milliseconds};
use soarlet_model::text::{change, grouped, percent};
use soarlet_model::{Scenario, TargetName};
use soarlet_targets::{Outcome, Target};

use crate::figures::Figures;
use crate::results::{Finding, Problem};

pub(super) const BUDGET: &str = "budget";
pub(super) const TIMER: &str = "timer";

/// By how many percent a real board's cycles may differ from its emulator's.
const TIMER_PERCENT: u64 = 10;

/// What keeps a measured run from passing its budget, and from taking the time of its emulator.
pub fn figure_failures(
    scenario: &Scenario,
    target: &dyn Target,
    summary: &Summary,
    outcome: &Outcome,
) -> Vec<Problem> {
    let budget = budget(scenario, target, summary, outcome).into_iter();
    // Nothing runs beside a board whose input is its own sensors.
    let timer = summary
        .emulated
        .mean()
        .map(|_| timer(target, summary))
        .into_iter()
        .flatten();
    let budget = budget.filter_map(|finding| finding.problem(BUDGET));
    budget
        .chain(timer.filter_map(|finding| finding.problem(TIMER)))
        .collect()
}

pub(super) fn budget(
    scenario: &Scenario,
    target: &dyn Target,
    summary: &Summary,
    outcome: &Outcome,
) -> Vec<Finding> {
    let Some(firmware) = target.firmware() else {
        return Vec::new();
    };
    let budget = scenario.budget(firmware.board()).into_iter().flatten();
    let findings = budget.map(|(&measure, &limit)| {
        let figures = match measure {
            Measure::Text => Figures::of_firmware(&firmware.size()),
            _ => Figures::of_run(summary, outcome.charges.as_ref()),
        };
        let place = summary
            .decision_of(measure)
            .map(|it| format!(" at decision {it}"))
            .unwrap_or_default();
        let largest = || match measure {
            Measure::Text => firmware.size().largest(),
            _ => outcome
                .charges
                .as_ref()
                .map(|it| it.largest(measure))
                .unwrap_or_default(),
        };
        let time = |cycles| format!("{} ms", milliseconds(cycles, firmware.board().hertz));
        figures.judge(measure, |figure| {
            (figure > limit).then(|| {
                format!(
                    "{} is {} {}{place}, over the budget of {} ({}){}\n{}",
                    measure.as_str(),
                    grouped(figure),
                    measure.unit(),
                    grouped(limit),
                    change(limit, figure),
                    measure
                        .in_ms()
                        .map(|_| format!(
                            "\nthat is {}, for a budget of {}",
                            time(figure),
                            time(limit)
                        ))
                        .unwrap_or_default(),
                    largest(),
                )
            })
        })
    });
    findings.collect()
}

pub(super) fn timer(target: &dyn Target, summary: &Summary) -> Vec<Finding> {
    if target.name() != TargetName::Serial {
        return Vec::new();
    }
    if target.firmware().is_some_and(|it| !it.board().is_exact) {
        return vec![Finding::Waived(
            "its emulator's cycles are only modelled".into(),
        )];
    }
    let (Some(timed), Some(emulated)) = (summary.per_decision.mean(), summary.emulated.mean())
    else {
        return vec![Finding::NotChecked(
            "the emulator did not run beside the board".into(),
        )];
    };
    let gap = timed.abs_diff(emulated);
    let failure = (gap * 100 > emulated * TIMER_PERCENT).then(|| {
        format!(
            "a decision takes the board {} cycles and the emulator {}, {} apart where {TIMER_PERCENT}% is allowed\n\
             the board's clock, its memory's wait states or its timer is not what is modelled",
            grouped(timed),
            grouped(emulated),
            percent(gap, emulated),
        )
    });
    vec![Finding::unless(failure)]
}
