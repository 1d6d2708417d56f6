//! Where the robot has been, and the figures that sum it up.

use std::fmt;
use std::time::Duration;

use crate::{Point, TICK, World};

/// The path is kept as one sample for this many ticks.
pub(crate) const TICKS_A_SAMPLE: u32 = 50;
/// Progress round the track counts only within this distance of the line, and only if it goes on
/// from within this distance of where it left off. So a short cut or a crossing gains nothing.
const REACH: f64 = 150.0;

/// A measure of a journey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    /// Whole laps of the track, in either direction.
    Laps,
    /// The time that the first lap took.
    FirstLap,
    /// The time that the last whole lap took.
    LastLap,
    /// The greatest distance of the robot's centre from the middle of the line.
    OffLine,
    /// How often it came up against a wall.
    Bumps,
    /// The longest time for which it stayed against walls.
    LongestContact,
    /// The length of its centre's path.
    Distance,
    /// The time for which it ran.
    Time,
}

impl Figure {
    /// In the order of a summary.
    pub const ALL: [Self; 8] = [
        Self::Time,
        Self::Distance,
        Self::Laps,
        Self::FirstLap,
        Self::LastLap,
        Self::OffLine,
        Self::Bumps,
        Self::LongestContact,
    ];

    /// Its name in files and summaries.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Laps => "laps",
            Self::FirstLap => "first_lap",
            Self::LastLap => "last_lap",
            Self::OffLine => "off_line",
            Self::Bumps => "bumps",
            Self::LongestContact => "longest_contact",
            Self::Distance => "distance",
            Self::Time => "time",
        }
    }

    /// What `world` would need for it to be measured, if it lacks that.
    pub fn lacking(self, world: &World) -> Option<&'static str> {
        match self {
            Self::Laps | Self::FirstLap | Self::LastLap | Self::OffLine => {
                world.track.is_none().then_some("a track")
            }
            Self::Bumps | Self::LongestContact => world.walls.is_empty().then_some("walls"),
            Self::Distance | Self::Time => None,
        }
    }

    /// A value of it, with its unit.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Laps | Self::Bumps => format!("{value}"),
            Self::OffLine | Self::Distance => format!("{value} mm"),
            Self::FirstLap | Self::LastLap | Self::LongestContact | Self::Time => {
                format!("{value} s")
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub centre: Point,
    pub heading: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub centre: Point,
    /// The length of the path up to here.
    pub distance: f64,
}

/// The record of a simulation. It displays as its figures, on one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Journey {
    pub(crate) world: World,
    pub(crate) pose: Pose,
    pub(crate) samples: Vec<Sample>,
    /// The time at which each lap ended.
    pub(crate) laps: Vec<Duration>,
    /// The place on a wall of each bump.
    pub(crate) bumps: Vec<Point>,
    ticks: u32,
    distance: f64,
    off_line: f64,
    /// Where along the track it last was, once it has been near it.
    along: Option<f64>,
    /// How far round the track it has got. This is negative against the order of the corners.
    progress: f64,
    contact: Duration,
    longest_contact: Duration,
}

impl Journey {
    pub(crate) fn new(world: World, pose: Pose) -> Self {
        let mut journey = Self {
            world,
            pose,
            samples: Vec::new(),
            laps: Vec::new(),
            bumps: Vec::new(),
            ticks: 0,
            distance: 0.0,
            off_line: 0.0,
            along: None,
            progress: 0.0,
            contact: Duration::ZERO,
            longest_contact: Duration::ZERO,
        };
        journey.note_place();
        journey
    }

    /// A figure, to the millimetre or the millisecond, unless there was nothing to measure.
    pub fn figure(&self, figure: Figure) -> Option<f64> {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        let value = match figure {
            Figure::Laps => self.laps.len() as f64,
            Figure::FirstLap => seconds(*self.laps.first()?),
            Figure::LastLap => match self.laps[..] {
                [.., before, last] => seconds(last - before),
                _ => seconds(*self.laps.first()?),
            },
            Figure::OffLine => self.off_line.round(),
            Figure::Bumps => self.bumps.len() as f64,
            Figure::LongestContact => seconds(self.longest_contact),
            Figure::Distance => self.distance.round(),
            Figure::Time => seconds(self.time()),
        };
        figure.lacking(&self.world).is_none().then_some(value)
    }

    pub(crate) fn time(&self) -> Duration {
        TICK * self.ticks
    }

    /// Adds a tick, which ended in this pose, with this way to a wall that the robot is against.
    pub(crate) fn extend(&mut self, pose: Pose, contact: Option<Point>) {
        self.ticks += 1;
        self.distance += (pose.centre - self.pose.centre).length();
        self.pose = pose;
        if self.contact.is_zero() {
            self.bumps.extend(contact.map(|way| pose.centre + way));
        }
        self.contact = contact.map_or(Duration::ZERO, |_| self.contact + TICK);
        self.longest_contact = self.longest_contact.max(self.contact);
        self.note_place();
    }

    fn note_place(&mut self) {
        let (centre, distance) = (self.pose.centre, self.distance);
        if self.ticks.is_multiple_of(TICKS_A_SAMPLE) {
            self.samples.push(Sample { centre, distance });
        }
        let Some(track) = &self.world.track else {
            return;
        };
        let (nearest, lap) = (track.nearest(centre), track.length());
        self.off_line = self.off_line.max(nearest.distance);
        let moved = nearest.along - self.along.unwrap_or(nearest.along);
        let gain = moved - lap * (moved / lap).round();
        if nearest.distance <= REACH && gain.abs() <= REACH {
            self.along = Some(nearest.along);
            self.progress += gain;
        }
        if self.progress.abs() >= lap * (self.laps.len() + 1) as f64 {
            self.laps.push(self.time());
        }
    }
}

impl fmt::Display for Journey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let figures = Figure::ALL.into_iter().filter_map(|figure| {
            let value = figure.show(self.figure(figure)?);
            Some(format!("{} {value}", figure.as_str()))
        });
        f.write_str(&Vec::from_iter(figures).join(", "))
    }
}
