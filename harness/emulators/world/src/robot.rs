//! How the robot is built.

use std::time::Duration;

use crate::Point;

/// What a motor port does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motor {
    /// Its wheel coasts.
    Off,
    /// Its wheel turns forward.
    Forward,
    /// Its wheel turns backward.
    Reverse,
    /// Its wheel is braked.
    Brake,
}

/// What is plugged into a sensor port.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sensor {
    /// It looks down at a spot of the floor.
    Light {
        /// How far the spot is in front of the robot's centre.
        ahead: f64,
        /// How far it is to the left.
        left: f64,
        /// The most that seeded noise adds to a reading or takes from it.
        noise: u16,
    },
    /// A bumper on an arc of the robot's rim. Straight ahead is 0 degrees, and left is 90.
    Touch {
        /// Where the arc starts.
        from: f64,
        /// Where it ends, counterclockwise from there.
        to: f64,
    },
}

impl Sensor {
    /// A light sensor in front, in the middle.
    pub const LIGHT: Self = Self::Light {
        ahead: 60.0,
        left: 0.0,
        noise: 0,
    };
    /// A bumper round the front half.
    pub const TOUCH: Self = Self::Touch {
        from: -90.0,
        to: 90.0,
    };
}

/// A disc, with a wheel on either side of its centre.
#[derive(Clone, Debug, PartialEq)]
pub struct Robot {
    /// Where its centre is at first.
    pub start: Point,
    /// Which way it faces at first.
    pub heading: f64,
    /// The radius of the disc.
    pub radius: f64,
    /// The distance between the wheels.
    pub axle: f64,
    /// A wheel's full speed, in millimetres a second.
    pub speed: f64,
    /// The time constant of a driven wheel. It is half that when braked, and twice when coasting.
    pub lag: Duration,
    /// The motor ports, from 0, of the left wheel and the right.
    pub wheels: [usize; 2],
    /// What is on each sensor port.
    pub sensors: [Option<Sensor>; 3],
}

impl Default for Robot {
    fn default() -> Self {
        Self {
            start: Point::default(),
            heading: 0.0,
            radius: 80.0,
            axle: 120.0,
            speed: 200.0,
            lag: Duration::from_millis(60),
            wheels: [0, 2],
            sensors: [None; 3],
        }
    }
}

impl Robot {
    /// The speed of a wheel that has had `motor` for `seconds` since it was at `speed`.
    pub(crate) fn wheel(&self, speed: f64, motor: Motor, seconds: f64) -> f64 {
        let (goal, lags) = match motor {
            Motor::Forward => (self.speed, 1.0),
            Motor::Reverse => (-self.speed, 1.0),
            Motor::Brake => (0.0, 0.5),
            Motor::Off => (0.0, 2.0),
        };
        speed + (goal - speed) * seconds / (seconds + lags * self.lag.as_secs_f64())
    }
}
