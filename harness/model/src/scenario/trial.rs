//! A scenario's `[world]`, and what comes of a drive through it.

use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use soarlet_world::{Figure, Journey, World};

use super::{Recording, Scenario};
use crate::output::Output;
use crate::text::printable;
use crate::{Error, TargetName};

/// A scenario's `[world]`.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The robot and its surroundings.
    pub world: World,
    /// How long the robot drives.
    pub duration: Duration,
    /// The time that the host gives each decision.
    pub pace: Duration,
    pub(super) bounds: Vec<Bound>,
}

/// An entry of `[world.expect]`.
#[derive(Clone, Debug)]
pub(super) struct Bound {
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
    /// Judges the journey of a scenario's robot, whose decisions saw `readings`.
    pub fn new(scenario: &Scenario, journey: Journey, readings: Vec<[u16; 3]>) -> Self {
        let bounds = scenario.trial.iter().flat_map(|trial| &trial.bounds);
        let failures = bounds.filter_map(|bound| bound.failure(&scenario.path, &journey));
        Self {
            failures: failures.collect(),
            journey,
            replay: Scenario {
                decisions: readings.len() as u64,
                readings,
                ..scenario.without_inputs()
            },
        }
    }

    /// Writes the replay as a scenario file.
    pub fn record(&self, output: Output) -> Result<(), Error> {
        let mut recording = Recording::new(output, &self.replay)?;
        for &readings in &self.replay.readings {
            recording.add(readings);
        }
        recording.save()
    }
}

impl Scenario {
    /// Whether a run on `target` moves a robot through a world, and so gives a [`Drive`].
    pub fn drives_on(&self, target: TargetName) -> bool {
        self.trial.is_some()
            && (target == TargetName::Native || target.emulates().is_some_and(|board| board.drives))
    }
}
