//! A scenario's `[world]`, and what comes of a drive through it.

use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::time::Duration;

use soarlet_agent::Change;
use soarlet_lang::Program;
use soarlet_world::{Figure, Journey, Point, Sensor, World};

use super::{Recording, Scenario};
use crate::device::{self, Name};
use crate::output::Output;
use crate::text::printable;
use crate::{Error, TargetName};

/// A scenario's `[world]`.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The robots and their surroundings.
    pub world: World,
    /// How long the robot drives.
    pub duration: Duration,
    /// The time that the host gives each decision.
    pub pace: Duration,
    /// By robot.
    pub riggings: Vec<Rigging>,
    /// The agents of the robots after the first, with their settings.
    pub others: Vec<Scenario>,
    /// The messages that come from no robot, in the order of their times.
    pub messages: Vec<(Duration, u8)>,
    pub(super) bounds: Vec<Bound>,
}

/// What is done to a robot's brick from outside the world.
#[derive(Clone, Debug)]
pub struct Rigging {
    /// Its battery's voltage.
    pub millivolts: u16,
    pub(super) presses: Vec<(Name, Range<Duration>)>,
}

impl Rigging {
    /// The key that is held at some time. With both, the brick tells of `view`.
    pub fn key(&self, now: Duration) -> Option<Name> {
        let held = self.presses.iter().filter(|(_, time)| time.contains(&now));
        held.map(|&(key, _)| key).min()
    }
}

impl Trial {
    /// Warnings of what the agents expect and their robots lack. `first` is the scenario's own.
    pub(super) fn slips(&self, first: &Program) -> Vec<String> {
        let programs = [first]
            .into_iter()
            .chain(self.others.iter().map(|it| &it.program));
        let mut slips = Vec::from_iter(self.others.iter().flat_map(|it| it.warnings.clone()));
        for (program, robot) in programs.zip(&self.world.robots) {
            slips.extend(device::slips(program, |name| {
                let (kind, port) = name.text().split_once('-')?;
                let on_it = match robot.sensors.get(port.parse::<usize>().ok()? - 1)? {
                    None => "nothing",
                    Some(Sensor::Touch { .. }) => "a touch sensor",
                    Some(Sensor::Light { .. }) => "a light sensor",
                    Some(Sensor::Rotation { .. }) => "a rotation sensor",
                };
                let is_lacking = kind != "sensor" && !on_it.contains(kind);
                is_lacking
                    .then(|| format!("in this world `{}` has {on_it} on port {port}", robot.name))
            }));
        }
        // Robots that share rules share their slips.
        let mut told = std::collections::BTreeSet::new();
        slips.retain(|slip| told.insert(slip.clone()));
        slips
    }
}

/// An entry of `[world.expect]`.
#[derive(Clone, Debug)]
pub(super) struct Bound {
    pub body: usize,
    pub quantity: Quantity,
    pub range: RangeInclusive<f64>,
    pub line: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Quantity {
    Figure(Figure),
    /// The distance from a point at the end, and from `by` seconds on.
    Ends {
        from: Point,
        by: Option<f64>,
    },
}

impl Bound {
    fn failure(&self, scenario: &Path, world: &World, journey: &Journey) -> Option<String> {
        let (body, name) = (self.body, world.name(self.body));
        let problem = match self.quantity {
            Quantity::Figure(figure) => {
                let found = match journey.figure(body, figure) {
                    Some(value) if self.admits(figure, value) => return None,
                    Some(value) => format!("it is {}", figure.show(value)),
                    None if figure == Figure::Display => "it showed no number".to_owned(),
                    None => "no lap was finished".to_owned(),
                };
                let of = if body == 0 {
                    String::new()
                } else {
                    format!(" of `{name}`")
                };
                format!(
                    "`{}`{of} to be {}, but {found}",
                    figure.as_str(),
                    self.wanted(figure)
                )
            }
            Quantity::Ends { from, by } => {
                let distance = journey.ends_from(body, from);
                let since = journey.stays_from(body, from, &self.range);
                let found = match by {
                    _ if !self.range.contains(&distance) => format!(", but it is {distance} mm"),
                    Some(by) if since > by => format!(" by {by} s, but that took {since} s"),
                    _ => return None,
                };
                let wanted = self.wanted(Figure::Distance);
                format!(
                    "`{name}` to end {wanted} from [{}, {}]{found}",
                    from.x, from.y
                )
            }
        };
        let (path, line) = (scenario.display(), self.line);
        Some(printable(&format!("{path}:{line}: expected {problem}")))
    }

    /// A heading between two bounds may be so by a whole turn more or less.
    fn admits(&self, figure: Figure, value: f64) -> bool {
        let span = self.range.end() - self.range.start();
        match figure == Figure::Heading && span.is_finite() {
            true => (value - self.range.start()).rem_euclid(360.0) <= span,
            false => self.range.contains(&value),
        }
    }

    fn wanted(&self, figure: Figure) -> String {
        let (min, max) = (*self.range.start(), *self.range.end());
        match (min.is_finite(), max.is_finite()) {
            _ if min == max => figure.show(min),
            (true, true) => format!("from {min} to {}", figure.show(max)),
            (true, false) => format!("at least {}", figure.show(min)),
            (false, _) => format!("at most {}", figure.show(max)),
        }
    }
}

/// What came of a run in a world.
#[derive(Clone, Debug)]
pub struct Drive {
    /// Where the robots went.
    pub journey: Journey,
    /// A message for each entry of `[world.expect]` that does not hold, and each other robot that failed.
    pub failures: Vec<String>,
    /// The same agent, with what each decision saw in place of the world.
    pub replay: Scenario,
}

impl Drive {
    /// Judges the journey of a scenario's robot, whose decisions had these changes of input.
    pub fn new(
        scenario: &Scenario,
        journey: Journey,
        decisions: u64,
        changes: Vec<(u64, Change)>,
    ) -> Self {
        let trial = scenario.trial.as_ref().expect("the scenario has a world");
        let bounds = trial.bounds.iter();
        let failures =
            bounds.filter_map(|bound| bound.failure(&scenario.path, &trial.world, &journey));
        Self {
            failures: failures.collect(),
            journey,
            replay: Scenario {
                // The robot answers its commands itself.
                complete: false,
                ..scenario.with_inputs(changes, decisions)
            },
        }
    }

    /// Writes the replay as a scenario file.
    pub fn record(&self, output: Output) -> Result<(), Error> {
        let mut recording = Recording::new(output, &self.replay)?;
        let (mut entries, none) = (self.replay.entries.iter().peekable(), Change::default());
        for decision in 1..=self.replay.decisions {
            let entry = entries.next_if(|entry| entry.at == decision);
            recording.add(entry.map_or(&none, |entry| &entry.change));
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
