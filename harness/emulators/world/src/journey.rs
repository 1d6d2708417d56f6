//! Where the bodies have been, and the figures that sum it up.

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::trail::{Pose, TICKS_A_SAMPLE, Trail};
use crate::{Figure, Outputs, Point, Sensor, TICK, World};

/// The record of a simulation. It displays as its figures, on one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Journey {
    pub(crate) world: World,
    /// By body.
    pub(crate) trails: Vec<Trail>,
    pub(crate) ticks: u32,
}

impl Journey {
    pub(crate) fn new(world: World) -> Self {
        let start = |body| Pose {
            centre: world.start(body),
            heading: world.robots.get(body).map_or(0.0, |robot| robot.heading),
        };
        let trails = (0..world.bodies()).map(start).map(Trail::new).collect();
        let mut journey = Self {
            world,
            trails,
            ticks: 0,
        };
        (0..journey.trails.len()).for_each(|body| journey.note_place(body));
        journey
    }

    /// A figure of a body, unless there was nothing to measure.
    pub fn figure(&self, body: usize, figure: Figure) -> Option<f64> {
        let value = self.trails[body].figure(figure, self.time())?;
        figure.lacking(&self.world, body).is_none().then_some(value)
    }

    /// How far from `point` the centre of a body ended, to the millimetre.
    pub fn ends_from(&self, body: usize, point: Point) -> f64 {
        (self.trails[body].pose.centre - point).length().round()
    }

    /// The time from which the distance of a body from `point` stayed within `range`, in seconds and
    /// to a twentieth of one. It must have ended there.
    pub fn stays_from(&self, body: usize, point: Point, range: &RangeInclusive<f64>) -> f64 {
        let mut samples = self.trails[body].samples.iter();
        let away =
            samples.rposition(|it| !range.contains(&(it.pose.centre - point).length().round()));
        let ticks = away.map_or(0, |last| (last as u32 + 1) * TICKS_A_SAMPLE);
        (TICK * ticks.min(self.ticks)).as_millis() as f64 / 1000.0
    }

    pub(crate) fn time(&self) -> Duration {
        TICK * self.ticks
    }

    /// Adds what a body did in the latest tick.
    pub(crate) fn extend(
        &mut self,
        body: usize,
        pose: Pose,
        contact: Option<Point>,
        outputs: Option<&Outputs>,
    ) {
        let (now, trail) = (self.time(), &mut self.trails[body]);
        trail.extend(now, pose, contact);
        outputs.inspect(|outputs| trail.note_outputs(outputs));
        self.note_place(body);
    }

    fn note_place(&mut self, body: usize) {
        let (now, trail) = (self.time(), &mut self.trails[body]);
        if self.ticks.is_multiple_of(TICKS_A_SAMPLE) {
            trail.take_sample();
        }
        if let Some(track) = self
            .world
            .track
            .as_ref()
            .filter(|_| body < self.world.robots.len())
        {
            trail.note_place_on(track, now);
        }
    }

    /// Whether a summary has a figure. Where a lone robot ends is of interest if it can know that.
    fn is_notable(&self, body: usize, figure: Figure, value: f64) -> bool {
        let counts_turns = |sensor| matches!(sensor, Some(Sensor::Rotation { .. }));
        match figure {
            Figure::Time => body == 0,
            Figure::X | Figure::Y | Figure::Heading | Figure::AtRest => {
                self.trails.len() > 1 || self.world.robots[0].sensors.into_iter().any(counts_turns)
            }
            Figure::Sound | Figure::Sent => value > 0.0,
            _ => true,
        }
    }
}

impl fmt::Display for Journey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for body in 0..self.trails.len() {
            if body > 0 {
                write!(f, "; {}: ", self.world.name(body))?;
            }
            let figures = Figure::ALL.iter().filter_map(|&figure| {
                let value = self.figure(body, figure)?;
                let is_notable = self.is_notable(body, figure, value);
                is_notable.then(|| format!("{} {}", figure.as_str(), figure.show(value)))
            });
            f.write_str(&Vec::from_iter(figures).join(", "))?;
        }
        Ok(())
    }
}
