//! Scenarios whose agent steers a simulated robot, and has its sensors as the input.
//!
//! `native` and `rcx` drive: the world moves on while the agent decides. The [`Drive`] that comes
//! of it holds the readings that each decision saw, as a scenario that any target can replay.

mod brick;
mod driver;
mod host;
mod motors;
mod watch;

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use soarlet_world::{Figure, Journey, World};

pub(crate) use brick::drive_on_brick;
pub(crate) use host::drive_on_host;

use crate::bench::Recording;
use crate::targets::{RunOptions, TargetName};
use crate::text::printable;
use crate::{Error, Scenario};

/// A scenario's `[world]`.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub world: World,
    pub duration: Duration,
    /// The time that the host gives each decision.
    pub pace: Duration,
    pub bounds: Vec<Bound>,
}

/// An entry of `[world.expect]`.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub figure: Figure,
    pub range: RangeInclusive<f64>,
    pub line: usize,
}

impl Bound {
    fn failure(&self, scenario: &Path, journey: &Journey) -> Option<String> {
        let (figure, min, max) = (self.figure, *self.range.start(), *self.range.end());
        let found = match journey.figure(figure) {
            Some(value) if self.range.contains(&value) => return None,
            Some(value) => format!("it is {}", figure.show(value)),
            None => "no lap was finished".to_owned(),
        };
        let wanted = match (min.is_finite(), max.is_finite()) {
            _ if min == max => figure.show(min),
            (true, true) => format!("from {min} to {}", figure.show(max)),
            (true, false) => format!("at least {}", figure.show(min)),
            (false, _) => format!("at most {}", figure.show(max)),
        };
        let (path, line, name) = (scenario.display(), self.line, figure.as_str());
        let message = format!("{path}:{line}: expected `{name}` to be {wanted}, but {found}");
        Some(printable(&message))
    }
}

/// What came of a run in a world.
#[derive(Clone, Debug)]
pub struct Drive {
    /// Where the robot went.
    pub journey: Journey,
    /// A message for each entry of `[world.expect]` that does not hold.
    pub failures: Vec<String>,
    /// The same agent, with what each decision saw in place of the world.
    pub replay: Scenario,
}

impl Drive {
    /// Writes the replay as a scenario file.
    pub fn record(&self, path: &Path) -> Result<(), Error> {
        let mut recording = Recording::new(path, &self.replay)?;
        let mut readings = self.replay.readings.iter();
        readings.try_for_each(|&readings| recording.add(readings).map(drop))
    }
}

impl Scenario {
    /// Whether a run on `target` moves a robot through a world, and so gives a [`Drive`].
    pub fn drives_on(&self, target: TargetName) -> bool {
        self.trial.is_some() && matches!(target, TargetName::Native | TargetName::Rcx)
    }

    /// The scenario with inputs that are known beforehand. Those of a world are what the agent sees
    /// when it drives on the host.
    pub fn scripted(self) -> Result<Self, Error> {
        let Some(trial) = &self.trial else {
            return Ok(self);
        };
        let outcome = drive_on_host(&self, trial, &RunOptions::default(), &mut |_| Ok(()))?;
        Ok(outcome.drive.expect("it was driven").replay)
    }
}
