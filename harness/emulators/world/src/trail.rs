//! What is kept of one body's part in a simulation.

use std::time::Duration;

use crate::{Figure, Outputs, Point, TICK, Track};

/// The path is kept as one sample for this many ticks.
pub(crate) const TICKS_A_SAMPLE: u32 = 50;
/// Progress round the track counts only within this distance of the line, and only if it goes on
/// from within this distance of where it left off. So a short cut or a crossing gains nothing.
const REACH: f64 = 150.0;
/// A body stands still while it stays within this many millimetres, and degrees, of one pose.
const STILL: f64 = 1.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub centre: Point,
    pub heading: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sample {
    pub pose: Pose,
    /// The length of the path up to here.
    pub distance: f64,
    pub display: Option<i16>,
    /// Whether it has made a sound, or sent a message, since the sample before.
    pub has_sounded: bool,
    pub has_sent: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Trail {
    pub pose: Pose,
    pub samples: Vec<Sample>,
    /// The time at which each lap ended.
    pub laps: Vec<Duration>,
    /// The place of each bump.
    pub bumps: Vec<Point>,
    distance: f64,
    off_line: f64,
    /// Where along the track it last was, once it has been near it.
    along: Option<f64>,
    /// How far round the track it has got. This is negative against the order of the corners.
    progress: f64,
    contact: Duration,
    longest_contact: Duration,
    /// The pose that it has stayed at, and since when.
    rest: (Pose, Duration),
    outputs: Outputs,
    last_display: Option<i16>,
    sound: Duration,
    sent: u32,
    has_sounded: bool,
    has_sent: bool,
}

impl Trail {
    pub fn new(pose: Pose) -> Self {
        Self {
            pose,
            rest: (pose, Duration::ZERO),
            ..Self::default()
        }
    }

    /// To the millimetre, the degree or the millisecond, unless there was nothing to measure.
    pub fn figure(&self, figure: Figure, now: Duration) -> Option<f64> {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        Some(match figure {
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
            Figure::Time => seconds(now),
            Figure::X => self.pose.centre.x.round(),
            Figure::Y => self.pose.centre.y.round(),
            Figure::Heading => turn(0.0, self.pose.heading).round(),
            Figure::AtRest => seconds(self.rest.1),
            Figure::Display => self.last_display?.into(),
            Figure::Sound => seconds(self.sound),
            Figure::Sent => self.sent.into(),
        })
    }

    /// Adds a tick, which ended in this pose, with this way to something that it is against.
    pub fn extend(&mut self, now: Duration, pose: Pose, contact: Option<Point>) {
        self.distance += (pose.centre - self.pose.centre).length();
        self.pose = pose;
        if self.contact.is_zero() {
            self.bumps.extend(contact.map(|way| pose.centre + way));
        }
        self.contact = contact.map_or(Duration::ZERO, |_| self.contact + TICK);
        self.longest_contact = self.longest_contact.max(self.contact);
        let (rest, _) = self.rest;
        if (pose.centre - rest.centre).length() > STILL
            || turn(rest.heading, pose.heading).abs() > STILL
        {
            self.rest = (pose, now);
        }
    }

    /// Notes what a robot showed, sounded and sent in a tick.
    pub fn note_outputs(&mut self, outputs: &Outputs) {
        self.last_display = outputs.display.or(self.last_display);
        if outputs.is_sounding {
            self.sound += TICK;
        }
        self.sent += u32::from(outputs.is_sending && !self.outputs.is_sending);
        self.has_sounded |= outputs.is_sounding;
        self.has_sent |= outputs.is_sending;
        self.outputs = *outputs;
    }

    pub fn take_sample(&mut self) {
        self.samples.push(Sample {
            pose: self.pose,
            distance: self.distance,
            display: self.outputs.display,
            has_sounded: std::mem::take(&mut self.has_sounded),
            has_sent: std::mem::take(&mut self.has_sent),
        });
    }

    pub fn note_place_on(&mut self, track: &Track, now: Duration) {
        let (nearest, lap) = (track.nearest(self.pose.centre), track.length());
        self.off_line = self.off_line.max(nearest.distance);
        let moved = nearest.along - self.along.unwrap_or(nearest.along);
        let gain = moved - lap * (moved / lap).round();
        if nearest.distance <= REACH && gain.abs() <= REACH {
            self.along = Some(nearest.along);
            self.progress += gain;
        }
        if self.progress.abs() >= lap * (self.laps.len() + 1) as f64 {
            self.laps.push(now);
        }
    }
}

/// The shortest turn from one heading to another.
pub(crate) fn turn(from: f64, to: f64) -> f64 {
    180.0 - (180.0 - (to - from)).rem_euclid(360.0)
}
