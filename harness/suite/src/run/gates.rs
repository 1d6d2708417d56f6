//! The gates that one run of a scenario is held to.
//!
//! A gate gives a finding for each thing that it compares or should have compared, and none if it
//! does not bear on the run. To add one, write its function and enter it in [`GATES`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use soarlet_agent::RowKind;
use soarlet_model::measure::Measure;
use soarlet_model::text::{first_few, printable};
use soarlet_model::{Error, Scenario, TargetName, trace};
use soarlet_targets::{Ending, Native, RunOptions, Target};

use super::limits;
use super::made::Run;
use crate::baseline::{Baseline, FIRMWARE, Row};
use crate::blame::{self, Both, Evidence};
use crate::figures::Figures;
use crate::results::{Case, Finding, Problem};

type Findings = Result<Vec<Finding>, Error>;
type Gate = fn(&Subject) -> Findings;

/// Each gate, by its name in reports.
const GATES: [(&str, Gate); 7] = [
    ("native trace", native_trace),
    ("expected trace", expected_trace),
    ("ending", ending),
    ("expectations", expectations),
    (limits::BUDGET, budget),
    (limits::TIMER, timer),
    (BASELINE, baseline),
];

pub(super) const BASELINE: &str = "baseline";

/// A run, and all that it can be compared with.
pub(super) struct Subject<'a> {
    pub scenario: &'a Scenario,
    /// The scenario's name in the baseline.
    pub key: &'a str,
    pub target: &'a dyn Target,
    pub run: &'a Run,
    /// The host's run of the scenario.
    pub native: &'a Run,
    /// The host's run on the same inputs, if the target drove a robot at its own pace.
    pub native_replay: Option<&'a Run>,
    /// Where an expected trace may be.
    pub trace_places: &'a [PathBuf],
    pub baseline: &'a Baseline,
    /// None if traces and the baseline are about to be blessed.
    pub tolerance: Option<f64>,
}

impl Subject<'_> {
    pub fn judge(&self) -> Result<Case, Error> {
        let before = self
            .baseline
            .get(self.target.name(), self.key)
            .filter(|_| self.has_baseline());
        let mut case = Case {
            figures: self.run.figures().totals,
            baseline: before.map(|it| it.totals.clone()).unwrap_or_default(),
            charges: self
                .target
                .firmware()
                .and_then(|_| self.run.outcome.charges.clone()),
            summary: self.run.summary.clone(),
            provenance: self.run.outcome.provenance.clone(),
            time: self.run.time,
            ..Case::on(self.target.name())
        };
        for (name, gate) in GATES {
            case.hold_to(name, gate(self)?);
        }
        Ok(case)
    }

    /// Only an emulator's counts are exact, and a world's change with the firmware's speed.
    pub fn has_baseline(&self) -> bool {
        self.target.name().emulates().is_some() && self.scenario.trial.is_none()
    }

    /// Findings that mean something only of a run that went to its end.
    fn if_whole(&self, findings: Vec<Finding>) -> Findings {
        Ok(match self.run.outcome.failure() {
            Some(_) if !findings.is_empty() => {
                vec![Finding::Waived("the run was cut short".into())]
            }
            _ => findings,
        })
    }

    fn compare(&self, reference: (&str, &Path), name: &str, run: &Run) -> Result<Finding, Error> {
        // That a run which was cut short lacks the later rows is no news.
        let last_comparable = match run.outcome.ending {
            Ending::Diverged(_) => run.outcome.decisions,
            Ending::Fault(_) => run.outcome.decisions - 1,
            _ => u64::MAX,
        };
        match trace::diff(reference, (name, &run.trace))? {
            Some(difference) if difference.decision <= last_comparable => {
                let inputs = self.inputs_to(difference.decision, run)?;
                Ok(Finding::Failed(Problem::Trace(
                    difference,
                    inputs,
                    Vec::new(),
                )))
            }
            _ => Ok(Finding::Held),
        }
    }

    /// The rules that fire otherwise than in the baseline, or else those that fired in `decision`.
    fn rules_behind(&self, decision: u64) -> Result<Vec<String>, Error> {
        let (now, charges) = (&self.native.figures(), self.native.outcome.charges.as_ref());
        let changed = self
            .baseline
            .firings(self.key)
            .map(|before| blame::changed_rules(Both { before, now }, charges));
        if let Some(changed) = changed.filter(|it| !it.is_empty()) {
            return Ok(changed);
        }
        let (mut so_far, mut fired) = (self.native.script(self.scenario).clone(), BTreeSet::new());
        so_far.decisions = so_far.decisions.min(decision);
        Native.run(
            &so_far,
            &RunOptions {
                deep: true,
                ..RunOptions::default()
            },
            &mut |step| {
                let firings = step
                    .details
                    .iter()
                    .filter(|it| it.event == RowKind::Fire && step.decision == decision);
                fired.extend(firings.map(|it| printable(&format!("`{}`", it.subject))));
                Ok(())
            },
        )?;
        let fired = first_few(fired.into_iter().collect());
        Ok(vec![format!(
            "what fired in that decision: {}",
            fired.unwrap_or("no rule".into())
        )])
    }

    fn blame(&self, run: Both, measure: Measure) -> String {
        let (none, outcome) = (&Figures::default(), &self.run.outcome);
        let now = self
            .target
            .firmware()
            .map(|it| Figures::of_firmware(&it.size()));
        let before = self
            .baseline
            .get(self.target.name(), FIRMWARE)
            .unwrap_or(none);
        let firmware = Both {
            before,
            now: now.as_ref().unwrap_or(none),
        };
        Evidence {
            run,
            firmware,
            charges: outcome.charges.as_ref(),
            profile: outcome.profile.as_ref(),
        }
        .blame(measure)
    }

    fn inputs_to(&self, decision: u64, run: &Run) -> Result<Vec<String>, Error> {
        run.script(self.scenario).inputs()?.leading_to(decision)
    }
}

fn native_trace(it: &Subject) -> Findings {
    let (name, native) = (it.target.name(), it.native_replay.unwrap_or(it.native));
    if name == TargetName::Native {
        return Ok(Vec::new());
    }
    let mut findings = vec![it.compare(("native", &native.trace), name.as_str(), it.run)?];
    // The host stops at a fault, and the rows up to it say nothing of a board that goes on.
    if it.run.outcome.failure().is_none() {
        findings.push(Finding::unless(
            native
                .outcome
                .failure()
                .map(|it| format!("on native, {it}")),
        ));
    }
    Ok(findings)
}

/// What is expected of a world is the host's drive, since any change to the firmware changes what
/// a brick's sees.
fn expected_trace(it: &Subject) -> Findings {
    let stored = Vec::from_iter(it.trace_places.iter().filter(|place| place.exists()));
    if !it.scenario.has_trace {
        return Ok(vec![Finding::Waived(
            "the scenario says `trace = false`".into(),
        )]);
    } else if it.tolerance.is_none() {
        return Ok(Vec::new());
    } else if stored.is_empty() {
        let place = it
            .trace_places
            .first()
            .map_or(Path::new("file"), |it| it)
            .display();
        return Ok(vec![Finding::NotChecked(format!(
            "there is no {place}; record it with `soarlet test --bless`, or put `trace = false` in the scenario"
        ))]);
    }
    let run = it.native_replay.map_or(it.run, |_| it.native);
    // Under one name, a difference that the targets share is reported once.
    let name = match trace::diff(("", &it.native.trace), ("", &run.trace))? {
        Some(_) => it.target.name().as_str(),
        None => "the run",
    };
    let findings = stored.iter().map(|path| {
        let mut finding = it.compare((&path.to_string_lossy(), path), name, run)?;
        if let Finding::Failed(Problem::Trace(difference, _, rules)) = &mut finding {
            *rules = it.rules_behind(difference.decision)?;
        }
        Ok(finding)
    });
    findings.collect()
}

/// No fault, and on firmware the twin's heap checksum after every decision.
fn ending(it: &Subject) -> Findings {
    let Some(mut failure) = it.run.outcome.failure() else {
        return Ok(vec![Finding::Held]);
    };
    let inputs = it.inputs_to(it.run.outcome.decisions, it.run)?;
    failure.extend(inputs.iter().map(|input| format!("\ninput {input}")));
    Ok(vec![Finding::unless(Some(failure))])
}

fn expectations(it: &Subject) -> Findings {
    let unmet = it
        .run
        .unmet_expectations
        .iter()
        .cloned()
        .map(Some)
        .map(Finding::unless);
    let held = it.scenario.has_expectations().then_some(Finding::Held);
    it.if_whole(held.into_iter().chain(unmet).collect())
}

fn budget(it: &Subject) -> Findings {
    it.if_whole(limits::budget(
        it.scenario,
        it.target,
        &it.run.summary,
        &it.run.outcome,
    ))
}

fn timer(it: &Subject) -> Findings {
    it.if_whole(limits::timer(it.target, &it.run.summary))
}

fn baseline(it: &Subject) -> Findings {
    let figures = it.run.figures();
    it.if_whole(match it.tolerance {
        _ if !it.has_baseline() => Vec::new(),
        Some(tolerance) => it.baseline.hold(
            it.target.name(),
            it.key,
            &figures,
            tolerance,
            |before, measure| {
                it.blame(
                    Both {
                        before,
                        now: &figures,
                    },
                    measure,
                )
            },
        ),
        None => {
            let kept = Measure::KEPT
                .into_iter()
                .filter(|&measure| Row::Run.has(measure));
            kept.map(|measure| figures.judge(measure, |_| None))
                .collect()
        }
    })
}
