//! The robot's links, declared once: each attribute, its values, and the names that they use.
//!
//! Firmware takes only numbers from this table, and is given an agent's word for each name. A host
//! takes from it what to wire, what to record and what to warn of.

use core::ops::RangeInclusive;

/// What a [`Name`] is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// An attribute of the input link.
    Input(Values),
    /// An attribute of the output link.
    Output(Values),
    /// An attribute of the output link whose value is an identifier with these parameters. It gets
    /// a [`Name::Status`] when it is done.
    Command(&'static [Name]),
    /// An attribute of a command.
    Parameter(Values),
    /// One of an attribute's values.
    Value,
}

/// The values that an attribute can have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Values {
    /// Integers.
    Range(RangeInclusive<i16>),
    /// Symbolic constants.
    OneOf(&'static [Name]),
}

macro_rules! names {
    ($($name:ident $text:literal $role:expr,)*) => {
        /// An attribute or a value of the robot's links. Its number is its place on the line.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Name {
            $(#[doc = concat!("`", $text, "`")] $name,)*
        }

        impl Name {
            /// In the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// How rules spell it.
            pub const fn text(self) -> &'static str {
                match self {
                    $(Self::$name => $text,)*
                }
            }

            /// What it is for.
            pub const fn role(self) -> Role {
                use {Name::*, Role::*, Values::*};
                match self {
                    $(Self::$name => $role,)*
                }
            }
        }
    };
}

// The inputs come first. The nine from `sensor-1` on are those of a `protocol::Wiring`.
names! {
    Touch1 "touch-1" TOUCH,
    Touch2 "touch-2" TOUCH,
    Touch3 "touch-3" TOUCH,
    Light1 "light-1" LIGHT,
    Light2 "light-2" LIGHT,
    Light3 "light-3" LIGHT,
    Rotation1 "rotation-1" ROTATION,
    Rotation2 "rotation-2" ROTATION,
    Rotation3 "rotation-3" ROTATION,
    Seconds "seconds" Input(Range(0..=MOST)),
    Battery "battery" Input(Range(0..=MOST)),
    Key "key" Input(OneOf(&[View, Prgm])),
    Message "message" Input(Range(1..=255)),
    Sensor1 "sensor-1" SENSOR,
    Sensor2 "sensor-2" SENSOR,
    Sensor3 "sensor-3" SENSOR,
    MotorA "motor-a" MOTOR,
    MotorB "motor-b" MOTOR,
    MotorC "motor-c" MOTOR,
    Forward "forward" Value,
    Reverse "reverse" Value,
    Brake "brake" Value,
    PowerA "power-a" POWER,
    PowerB "power-b" POWER,
    PowerC "power-c" POWER,
    Display "display" Output(Range(-9999..=9999)),
    Send "send" Command(&[SentMessage]),
    Tone "tone" Command(&[Hz, Ms]),
    Timer "timer" Command(&[Ms]),
    SentMessage "message" Parameter(Range(1..=255)),
    Hz "hz" Parameter(Range(31..=MOST)),
    Ms "ms" Parameter(Range(0..=MOST)),
    Status "status" Parameter(OneOf(&[Complete, Error])),
    Complete "complete" Value,
    Error "error" Value,
    Pressed "pressed" Value,
    Free "free" Value,
    View "view" Value,
    Prgm "prgm" Value,
    Off "off" Value,
}

/// The largest integer that a board's word holds.
const MOST: i16 = i16::MAX >> 1;

const SENSOR: Role = Role::Input(Values::Range(0..=1023));
const TOUCH: Role = Role::Input(Values::OneOf(&[Name::Pressed, Name::Free]));
const LIGHT: Role = Role::Input(Values::Range(0..=100));
const ROTATION: Role = Role::Input(Values::Range(-MOST - 1..=MOST));
const POWER: Role = Role::Output(Values::Range(0..=FULL_POWER as i16));
const MOTOR: Role = {
    use Name::{Brake, Forward, Off, Reverse};
    Role::Output(Values::OneOf(&[Forward, Reverse, Brake, Off]))
};

/// What a motor has if the output link names no power for it.
pub const FULL_POWER: u8 = 100;
/// So many timers can run at once. One more gets `^status error`.
pub const MOST_TIMERS: usize = 8;
/// A message waits until the line has been quiet for so long.
pub const QUIET_MS: u16 = 20;
/// After a robot's own it waits longer, so that others and a host get their turn.
pub const REST_MS: u16 = 100;
/// The [`level`] of a touch sensor that is pressed.
pub const PRESSED: u8 = 2;

/// Which of a rotation sensor's four levels a reading is, in the order in which its count rises.
#[inline(never)]
pub fn level(reading: u16) -> u8 {
    match reading {
        ..512 => PRESSED,
        512..768 => 3,
        768..960 => 1,
        960.. => 0,
    }
}

/// The step from one [`level`] to another. One on is 1 and three on is -1. Two could be either.
pub fn step(from: u8, to: u8) -> i16 {
    let on = to.wrapping_sub(from);
    i16::from(on & 1) - i16::from(on & on << 1 & 2)
}

/// The `^light` of a port that has this reading. The scale is the one that RCX programs expect.
pub fn light(reading: u16) -> u16 {
    (1023_u16.wrapping_sub(reading) / 7).min(100)
}

impl Name {
    /// How many are inputs.
    pub const INPUTS: usize = Self::MotorA as usize;

    /// The values of an attribute, unless it is a command.
    pub const fn values(self) -> Option<Values> {
        match self.role() {
            Role::Input(values) | Role::Output(values) | Role::Parameter(values) => Some(values),
            Role::Command(_) | Role::Value => None,
        }
    }

    /// The least and the greatest value of an attribute that takes integers.
    pub(crate) const fn bounds(self) -> (i16, i16) {
        match self.values() {
            Some(Values::Range(range)) => (*range.start(), *range.end()),
            _ => panic!("it takes no integers"),
        }
    }
}
