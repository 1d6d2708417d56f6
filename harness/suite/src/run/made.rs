//! One run of a scenario, kept for the gates to look at.

use std::time::{Duration, Instant};

use soarlet_model::measure::Summary;
use soarlet_model::scenario::Expectations;
use soarlet_model::{Error, Scenario, trace};
use soarlet_targets::{Outcome, RunOptions, Target};
use tempfile::{NamedTempFile, TempPath};

use crate::figures::Figures;

/// A run whose trace is on disk.
pub(super) struct Run {
    pub trace: TempPath,
    pub outcome: Outcome,
    pub summary: Summary,
    pub unmet_expectations: Vec<String>,
    pub time: Duration,
}

impl Run {
    pub fn new(target: &dyn Target, scenario: &Scenario) -> Result<Self, Error> {
        let start = Instant::now();
        let unwritable = |cause| Error::writing(&std::env::temp_dir(), cause);
        let (file, trace) = NamedTempFile::new().map_err(unwritable)?.into_parts();
        let mut writer = trace::Writer::new(file).map_err(unwritable)?;
        let (mut summary, mut expectations) = (Summary::default(), Expectations::new(scenario));
        let options = RunOptions {
            measure: target.firmware().is_some(),
            rules: true,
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
            time: start.elapsed(),
        })
    }

    /// The scenario whose inputs it had: the one that it was given, unless that has a world.
    pub fn script<'a>(&'a self, given: &'a Scenario) -> &'a Scenario {
        self.outcome
            .drive
            .as_ref()
            .map_or(given, |drive| &drive.replay)
    }

    pub fn figures(&self) -> Figures {
        Figures::of_run(&self.summary, self.outcome.charges.as_ref())
    }
}
