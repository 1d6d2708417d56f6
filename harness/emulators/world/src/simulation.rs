//! Moving the robot, and reading its sensors.

use std::time::Duration;

use crate::journey::Pose;
use crate::{Journey, Motor, Point, Sensor, World};

/// The step of a simulation.
pub const TICK: Duration = Duration::from_millis(1);

/// Readings of a 10-bit converter, as on the RCX, where more light and a closed switch read lower.
const OPEN: u16 = 1023;
const PRESSED: u16 = 50;
const FLOOR: f64 = 700.0;
const LINE: f64 = 840.0;

/// The width of the spot that a light sensor sees.
const SPOT: f64 = 16.0;
/// How far a bumper stands out from the rim.
const TRAVEL: f64 = 4.0;

/// A robot on its way through a world.
pub struct Simulation<'a> {
    world: &'a World,
    pose: Pose,
    /// The speed of the left wheel and the right.
    wheels: [f64; 2],
    journey: Journey,
}

impl<'a> Simulation<'a> {
    /// Puts the robot at its start, at rest.
    pub fn new(world: &'a World) -> Self {
        let pose = Pose {
            centre: world.robot.start,
            heading: world.robot.heading,
        };
        Self {
            world,
            pose,
            wheels: [0.0; 2],
            journey: Journey::new(world.clone(), pose),
        }
    }

    /// The time since the start.
    pub fn time(&self) -> Duration {
        self.journey.time()
    }

    /// What each sensor port reads now, from 0 to 1023.
    pub fn readings(&self) -> [u16; 3] {
        std::array::from_fn(|port| match self.world.robot.sensors[port] {
            None => OPEN,
            Some(Sensor::Touch { from, to }) if self.is_pressed(from, to) => PRESSED,
            Some(Sensor::Touch { .. }) => OPEN,
            Some(Sensor::Light { ahead, left, noise }) => {
                let clean = FLOOR + (LINE - FLOOR) * self.darkness(ahead, left);
                ((clean + self.noise(port, noise)).round() as u16).min(OPEN)
            }
        })
    }

    /// Lets a [`TICK`] pass with the motor ports so. A wall stops the robot, but lets it turn.
    pub fn tick(&mut self, motors: [Motor; 3]) {
        let (robot, seconds) = (&self.world.robot, TICK.as_secs_f64());
        for (speed, port) in self.wheels.iter_mut().zip(robot.wheels) {
            *speed = robot.wheel(*speed, motors[port], seconds);
        }
        let [left, right] = self.wheels.map(|speed| speed * seconds);
        let turn = ((right - left) / robot.axle).to_degrees();
        let way = Point::toward(self.pose.heading + turn / 2.0) * left.midpoint(right);
        self.pose.heading = (self.pose.heading + turn) % 360.0;
        if !self.world.blocks(self.pose.centre + way) {
            self.pose.centre = self.pose.centre + way;
        }
        let contact = self.contacts().next();
        self.journey.extend(self.pose, contact);
    }

    /// Ends the simulation.
    pub fn into_journey(self) -> Journey {
        self.journey
    }

    /// The way from the centre to each wall that is near enough to press a bumper.
    fn contacts(&self) -> impl Iterator<Item = Point> {
        let reach = self.world.robot.radius + TRAVEL;
        self.world.walls_within(reach, self.pose.centre)
    }

    fn is_pressed(&self, from: f64, to: f64) -> bool {
        let start = self.pose.heading + from;
        let is_on_arc = |way: Point| (way.degrees() - start).rem_euclid(360.0) <= to - from;
        self.contacts().any(is_on_arc)
    }

    /// The share of a spot's width that is on the line.
    fn darkness(&self, ahead: f64, left: f64) -> f64 {
        let Some(track) = &self.world.track else {
            return 0.0;
        };
        let forward = Point::toward(self.pose.heading);
        let spot = self.pose.centre + forward * ahead + forward.left() * left;
        let (off, half) = (track.nearest(spot).distance, track.width / 2.0);
        let overlap = half.min(off + SPOT / 2.0) - (-half).max(off - SPOT / 2.0);
        overlap.max(0.0) / SPOT
    }

    /// A whole number within `most` of zero, which depends only on the port and the time.
    fn noise(&self, port: usize, most: u16) -> f64 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(GOLDEN_RATIO);
        let seed = 3 * self.time().as_millis() as u64 + port as u64 + 1;
        let bits = mix(mix(mix(seed))) >> 32;
        (bits % (2 * u64::from(most) + 1)) as f64 - f64::from(most)
    }
}
