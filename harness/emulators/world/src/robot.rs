//! How a robot is built, and what its brick can do.

use std::f64::consts::PI;
use std::time::Duration;

use crate::Point;

/// What a motor port does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motor {
    /// Its wheel coasts.
    #[default]
    Off,
    /// Its wheel turns forward.
    Forward,
    /// Its wheel turns backward.
    Reverse,
    /// Its wheel is braked.
    Brake,
}

/// What a motor port does, and how hard.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    /// Which way.
    pub motor: Motor,
    /// The share of its full speed that a driven wheel makes for, from 0 to 1.
    pub power: f64,
}

/// What a robot's brick does for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outputs {
    /// By port.
    pub motors: [Effort; 3],
    /// The number that it shows.
    pub display: Option<i16>,
    /// Whether its speaker sounds.
    pub is_sounding: bool,
    /// Whether it is in the middle of a message.
    pub is_sending: bool,
}

impl From<[Motor; 3]> for Outputs {
    /// Full power, and nothing else.
    fn from(motors: [Motor; 3]) -> Self {
        Self {
            motors: motors.map(|motor| Effort { motor, power: 1.0 }),
            ..Self::default()
        }
    }
}

/// One of the two wheels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// As the robot faces.
    Left,
    /// The other.
    Right,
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
    /// It counts sixteen steps in each of its own turns.
    Rotation {
        /// The wheel that turns it.
        wheel: Side,
        /// Its turns in one of the wheel's. If that is negative, it counts down as the wheel goes on.
        gear: f64,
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
    /// What figures and pictures call it.
    pub name: String,
    /// Where its centre is at first.
    pub start: Point,
    /// Which way it faces at first.
    pub heading: f64,
    /// The radius of the disc.
    pub radius: f64,
    /// The distance between the wheels.
    pub axle: f64,
    /// The diameter of each.
    pub wheel_diameter: f64,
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
            name: "robot".to_owned(),
            start: Point::default(),
            heading: 0.0,
            radius: 80.0,
            axle: 120.0,
            wheel_diameter: 56.0,
            speed: 200.0,
            lag: Duration::from_millis(60),
            wheels: [0, 2],
            sensors: [None; 3],
        }
    }
}

impl Robot {
    /// What a rotation sensor with this gear counts as its wheel rolls.
    pub fn steps_a_millimetre(&self, gear: f64) -> f64 {
        16.0 * gear / (PI * self.wheel_diameter)
    }

    /// The speed of a wheel that has had `effort` for `seconds` since it was at `speed`.
    pub(crate) fn wheel(&self, speed: f64, effort: Effort, seconds: f64) -> f64 {
        let (goal, lags) = match effort.motor {
            Motor::Forward => (self.speed * effort.power, 1.0),
            Motor::Reverse => (-self.speed * effort.power, 1.0),
            Motor::Brake => (0.0, 0.5),
            Motor::Off => (0.0, 2.0),
        };
        speed + (goal - speed) * seconds / (seconds + lags * self.lag.as_secs_f64())
    }
}
