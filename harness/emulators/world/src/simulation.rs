//! Moving the robots, and reading their sensors.

use std::time::Duration;

use crate::trail::Pose;
use crate::{Journey, Outputs, Point, Sensor, TICK, World, pushing};

/// Readings of a 10-bit converter, as on the RCX, where more light and a closed switch read lower.
const OPEN: u16 = 1023;
const PRESSED: u16 = 50;
const FLOOR: f64 = 700.0;
const DARK: f64 = 840.0;
/// What a rotation sensor reads in turn, as its count rises.
pub const QUADRATURE: [u16; 4] = [1023, 833, 405, 560];

/// How far a bumper stands out from the rim.
const TRAVEL: f64 = 4.0;

/// Robots on their way through a world.
pub struct Simulation<'a> {
    world: &'a World,
    /// By body.
    centres: Vec<Point>,
    motions: Vec<Motion>,
    journey: Journey,
}

/// What a robot has besides its place. Wheels are the left and the right.
#[derive(Clone, Copy)]
struct Motion {
    heading: f64,
    speeds: [f64; 2],
    /// How far each wheel's rim has gone. Against a wall that is more than the robot has.
    rolled: [f64; 2],
}

impl<'a> Simulation<'a> {
    /// Puts every body at its start, at rest.
    pub fn new(world: &'a World) -> Self {
        let at_rest = |heading| Motion {
            heading,
            speeds: [0.0; 2],
            rolled: [0.0; 2],
        };
        Self {
            world,
            centres: (0..world.bodies()).map(|body| world.start(body)).collect(),
            motions: world.robots.iter().map(|it| at_rest(it.heading)).collect(),
            journey: Journey::new(world.clone()),
        }
    }

    /// The time since the start.
    pub fn time(&self) -> Duration {
        self.journey.time()
    }

    /// What each sensor port of a robot reads now, from 0 to 1023.
    pub fn readings(&self, robot: usize) -> [u16; 3] {
        let (build, motion) = (&self.world.robots[robot], self.motions[robot]);
        std::array::from_fn(|port| match build.sensors[port] {
            None => OPEN,
            Some(Sensor::Touch { from, to }) if self.is_pressed(robot, from, to) => PRESSED,
            Some(Sensor::Touch { .. }) => OPEN,
            Some(Sensor::Light { ahead, left, noise }) => {
                let forward = Point::toward(motion.heading);
                let spot = self.centres[robot] + forward * ahead + forward.left() * left;
                let clean = FLOOR + (DARK - FLOOR) * self.world.darkness(spot);
                ((clean + self.noise(robot, port, noise)).round() as u16).min(OPEN)
            }
            Some(Sensor::Rotation { wheel, gear }) => {
                let steps = motion.rolled[wheel as usize] * build.steps_a_millimetre(gear);
                QUADRATURE[steps.round().rem_euclid(4.0) as usize]
            }
        })
    }

    /// Lets a [`TICK`] pass with these outputs of each robot. What stops a robot still lets it turn.
    pub fn tick(&mut self, outputs: &[Outputs]) {
        let seconds = TICK.as_secs_f64();
        for (number, robot) in self.world.robots.iter().enumerate() {
            let motion = &mut self.motions[number];
            for (side, port) in robot.wheels.into_iter().enumerate() {
                let effort = outputs[number].motors[port];
                motion.speeds[side] = robot.wheel(motion.speeds[side], effort, seconds);
                motion.rolled[side] += motion.speeds[side] * seconds;
            }
            let [left, right] = motion.speeds.map(|speed| speed * seconds);
            let turn = ((right - left) / robot.axle).to_degrees();
            let way = Point::toward(motion.heading + turn / 2.0) * left.midpoint(right);
            motion.heading = (motion.heading + turn) % 360.0;
            pushing::advance(self.world, &mut self.centres, number, way);
        }
        self.journey.ticks += 1;
        for (body, &centre) in self.centres.iter().enumerate() {
            let motion = self.motions.get(body);
            let heading = motion.map_or(0.0, |it| it.heading);
            let contact = motion.and_then(|_| self.contacts(body).next());
            self.journey
                .extend(body, Pose { centre, heading }, contact, outputs.get(body));
        }
    }

    /// Ends the simulation.
    pub fn into_journey(self) -> Journey {
        self.journey
    }

    /// The way from a robot's centre to each wall and body that is near enough to press a bumper.
    fn contacts(&self, robot: usize) -> impl Iterator<Item = Point> {
        let (centre, reach) = (self.centres[robot], self.world.radius(robot) + TRAVEL);
        let others = (0..self.centres.len()).filter(move |&body| body != robot);
        let bodies = others.filter_map(move |body| {
            let apart = self.centres[body] - centre;
            let to_rim = apart.length() - self.world.radius(body);
            (to_rim < reach).then(|| apart * (to_rim / apart.length()))
        });
        self.world.walls_within(reach, centre).chain(bodies)
    }

    fn is_pressed(&self, robot: usize, from: f64, to: f64) -> bool {
        let start = self.motions[robot].heading + from;
        let is_on_arc = |way: Point| (way.degrees() - start).rem_euclid(360.0) <= to - from;
        self.contacts(robot).any(is_on_arc)
    }

    /// A whole number within `most` of zero, which depends only on the robot, the port and the time.
    fn noise(&self, robot: usize, port: usize, most: u16) -> f64 {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |bits: u64| (bits ^ bits >> 32).wrapping_mul(GOLDEN_RATIO);
        let seed = 3 * self.time().as_millis() as u64 + port as u64 + 1 + ((robot as u64) << 40);
        let bits = mix(mix(mix(seed))) >> 32;
        (bits % (2 * u64::from(most) + 1)) as f64 - f64::from(most)
    }
}
