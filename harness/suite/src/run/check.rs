//! Running one scenario on each target, and holding each run to its gates.

mod world;

use std::path::{Path, PathBuf};

use soarlet_model::measure::{Measure, Summary};
use soarlet_model::scenario::Expectations;
use soarlet_model::text::{change, grouped};
use soarlet_model::{Error, Scenario, trace};
use soarlet_targets::{Ending, Native, Outcome, RunOptions, Target, TargetName};
use tempfile::{NamedTempFile, TempPath};

use super::bless::Recording;
use super::{Case, Entry, Located, Problem, Suite};
use crate::baseline::{Baseline, Figures};

/// A run whose trace is on disk.
struct Run {
    trace: TempPath,
    outcome: Outcome,
    summary: Summary,
    unmet_expectations: Vec<String>,
}

impl Run {
    fn new(target: &dyn Target, scenario: &Scenario) -> Result<Self, Error> {
        let unwritable = |cause| Error::writing(&std::env::temp_dir(), cause);
        let (file, trace) = NamedTempFile::new().map_err(unwritable)?.into_parts();
        let mut writer = trace::Writer::new(file).map_err(unwritable)?;
        let (mut summary, mut expectations) = (Summary::default(), Expectations::new(scenario));
        let options = RunOptions {
            measure: target.firmware().is_some(),
            ..RunOptions::default()
        };
        let outcome = target.run(scenario, &options, &mut |step| {
            summary.observe(step);
            expectations.observe(step);
            writer.write(step).map_err(unwritable)
        })?;
        writer.flush().map_err(unwritable)?;
        let mut unmet_expectations = expectations.failures();
        unmet_expectations.extend(outcome.drive.iter().flat_map(|it| it.failures.clone()));
        Ok(Self {
            trace,
            outcome,
            summary,
            unmet_expectations,
        })
    }
}

/// One scenario and what it is compared with.
struct Check<'a> {
    suite: &'a Suite<'a>,
    located: &'a Located,
    scenario: &'a Scenario,
    /// None where the inputs, and so the figures, depend on the firmware's speed.
    baseline: Option<&'a Baseline>,
    expected: &'a [PathBuf],
    native: &'a Run,
}

/// Checks a scenario on every target of the suite, and keeps what `--bless` would write.
pub(super) fn check(
    suite: &Suite,
    located: &Located,
    baseline: &Baseline,
) -> (Entry, Option<Recording>) {
    let mut entry = Entry {
        name: located.name.clone(),
        cases: Vec::new(),
        warnings: Vec::new(),
        journeys: Vec::new(),
    };
    match fill(&mut entry, suite, located, baseline) {
        Ok(recording) => (entry, recording),
        Err(error) => {
            let failed = |name| Case::with(name, [Problem::Error(error.clone())]);
            entry.cases = suite.targets.iter().map(|t| failed(t.name())).collect();
            (entry, None)
        }
    }
}

fn fill(
    entry: &mut Entry,
    suite: &Suite,
    located: &Located,
    baseline: &Baseline,
) -> Result<Option<Recording>, Error> {
    let scenario = Scenario::load(&located.path)?;
    entry.warnings.clone_from(&scenario.warnings);
    let places = located.trace_places(scenario.log_path());
    let expected = Vec::from_iter(places.iter().filter(|place| place.exists()).cloned());
    if expected.is_empty() && !scenario.has_expectations() && !suite.bless {
        entry.warnings.push(format!(
            "warning: {} has no expected trace; `soarlet test --bless` records one",
            located.path.display()
        ));
    }

    let native = Run::new(&Native, &scenario)?;
    let check = Check {
        suite,
        located,
        scenario: &scenario,
        baseline: Some(baseline),
        expected: if suite.bless { &[] } else { &expected },
        native: &native,
    };
    let mut figures = Vec::new();
    let mut drives = native
        .outcome
        .drive
        .clone()
        .map(world::Drives::after_native);
    for target in suite.targets {
        let name = target.name();
        let case = match (scenario.is_for(name), &mut drives) {
            (true, Some(drives)) => drives.check(&check, target.as_ref()),
            (true, None) => check.on(target.as_ref(), &mut figures),
            (false, _) => Ok(Case::not_run(name, "the scenario's `targets` leave it out")),
        };
        let failed = |error| Case::with(name, [Problem::Error(error)]);
        entry.cases.push(case.unwrap_or_else(failed));
    }
    entry.journeys = drives.map(world::Drives::journeys).unwrap_or_default();
    let has_run = entry.cases.iter().any(|case| case.not_run.is_none());
    Ok((suite.bless && has_run).then(|| Recording {
        located: located.clone(),
        trace: native.trace,
        destinations: match expected.is_empty() {
            true => places.into_iter().take(1).collect(),
            false => expected,
        },
        figures,
    }))
}

impl Check<'_> {
    fn on(
        &self,
        target: &dyn Target,
        recorded: &mut Vec<(TargetName, Figures)>,
    ) -> Result<Case, Error> {
        let name = target.name();
        let own_run = match name {
            TargetName::Native => None,
            _ => Some(Run::new(target, self.scenario)?),
        };
        self.judge(target, own_run.as_ref().unwrap_or(self.native), recorded)
    }

    fn judge(
        &self,
        target: &dyn Target,
        run: &Run,
        recorded: &mut Vec<(TargetName, Figures)>,
    ) -> Result<Case, Error> {
        let name = target.name();
        let mut problems = self.traces(name, run)?;
        if let Some(failure) = run.outcome.failure() {
            let inputs = self.inputs_to(run.outcome.decisions)?.into_iter();
            let inputs = String::from_iter(inputs.map(|input| format!("\ninput {input}")));
            problems.push(Problem::Failure(format!("{failure}{inputs}")));
        } else {
            let mut failures = run.unmet_expectations.clone();
            let figures = Figures::of_run(&run.summary, run.outcome.profile.as_ref());
            failures.extend(broken_budgets(
                self.scenario,
                target,
                &run.summary,
                &run.outcome,
            ));
            if let Some(baseline) = self.baseline
                && let Some(before) = baseline.get(name, &self.located.key)
                && !self.suite.bless
            {
                failures.extend(baseline.growth(before, &figures, self.suite.tolerance));
            }
            if super::has_baseline(name) {
                recorded.push((name, figures));
            }
            problems.extend(failures.into_iter().map(Problem::Failure));
        }
        Ok(Case {
            summary: run.summary.clone(),
            ..Case::with(name, problems)
        })
    }

    /// How a run's trace differs from the native one and from those that are expected.
    fn traces(&self, target: TargetName, run: &Run) -> Result<Vec<Problem>, Error> {
        let native = ("native", &*self.native.trace);
        let mut own = (target.as_str(), &*run.trace);
        let mut problems = Vec::new();
        match self.difference(native, own, run)? {
            Some(problem) => problems.push(problem),
            // Under one name, a difference that the targets share is reported once.
            None => own.0 = "the run",
        }
        for path in self.expected {
            problems.extend(self.difference((&path.to_string_lossy(), path), own, run)?);
        }
        Ok(problems)
    }

    fn difference(
        &self,
        reference: (&str, &Path),
        own: (&str, &Path),
        run: &Run,
    ) -> Result<Option<Problem>, Error> {
        // That a run which was cut short lacks the later rows is no news.
        let last_comparable = match run.outcome.ending {
            Ending::Diverged(_) => run.outcome.decisions,
            Ending::Fault(_) => run.outcome.decisions - 1,
            _ => u64::MAX,
        };
        match trace::diff(reference, own)? {
            Some(difference) if difference.decision <= last_comparable => {
                let inputs = self.inputs_to(difference.decision)?;
                Ok(Some(Problem::Trace(difference, inputs)))
            }
            _ => Ok(None),
        }
    }

    fn inputs_to(&self, decision: u64) -> Result<Vec<String>, Error> {
        self.scenario.inputs()?.leading_to(decision)
    }
}

/// A message for each limit of the scenario's budget that a measured run went over.
pub fn broken_budgets(
    scenario: &Scenario,
    target: &dyn Target,
    summary: &Summary,
    outcome: &Outcome,
) -> Vec<String> {
    let Some(firmware) = target.firmware() else {
        return Vec::new();
    };
    let budget = scenario.budget(firmware.board()).into_iter().flatten();
    let of_run = Figures::of_run(summary, outcome.profile.as_ref());
    let of_firmware = Figures::of_firmware(&firmware.size());
    let broken = budget.filter_map(|(&measure, &limit)| {
        let (figures, place) = match measure {
            Measure::Text => (&of_firmware, String::new()),
            Measure::WorstCycles => (&of_run, format!(" at decision {}", summary.worst_decision)),
            _ => (&of_run, String::new()),
        };
        let figure = *figures.totals.get(&measure)?;
        (figure > limit).then(|| {
            format!(
                "{} is {} {}{place}, over the budget of {} ({})\n{}",
                measure.as_str(),
                grouped(figure),
                measure.unit(),
                grouped(limit),
                change(limit, figure),
                figures.largest(measure),
            )
        })
    });
    broken.collect()
}
