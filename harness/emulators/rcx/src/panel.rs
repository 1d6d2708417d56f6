//! The keys, sensor ports and motor ports on the outside of the brick.

use std::fmt;

/// One of the brick's four keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The red key, on IRQ1.
    OnOff,
    /// The green key, on IRQ0.
    Run,
    /// The black key.
    View,
    /// The grey key.
    Prgm,
}

/// A sensor port, as numbered on the brick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sensor {
    /// Port 1.
    One,
    /// Port 2.
    Two,
    /// Port 3.
    Three,
}

impl Sensor {
    /// Its A/D channel, which is also the number of its power bit in port 6.
    pub(crate) fn channel(self) -> usize {
        2 - self as usize
    }
}

/// What the motor latch asks of one motor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motor {
    /// Floating.
    Off,
    /// Driven forward.
    Forward,
    /// Driven in reverse.
    Reverse,
    /// Shorted.
    Brake,
}

impl Motor {
    /// Motors A, B and C.
    pub(crate) fn from_latch(latch: u8) -> [Self; 3] {
        let modes = [Self::Off, Self::Reverse, Self::Forward, Self::Brake];
        [6, 2, 0].map(|shift| modes[usize::from(latch >> shift & 3)])
    }
}

impl fmt::Display for Motor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Off => "off",
            Self::Forward => "forward",
            Self::Reverse => "reverse",
            Self::Brake => "brake",
        })
    }
}

/// So many tones and messages are kept for a caller that does not take them.
const MOST_SIGNS: usize = 64;

/// Something brief that a brick has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// It began a tone of this many hertz.
    Tone(u64),
    /// It sent this message.
    Message(u8),
}

impl Sign {
    pub(crate) fn add_to(self, signs: &mut Vec<Self>) {
        if signs.len() < MOST_SIGNS {
            signs.push(self);
        }
    }
}
