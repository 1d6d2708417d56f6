//! The motor latch, and what its pulses come to. A motor is too slow to follow them one by one.

use std::fmt;

use crate::Motor;
use crate::time::STATES_PER_SECOND;

const MILLISECOND: u64 = STATES_PER_SECOND / 1000;
/// A motor is being modulated if its pulses or its gaps are as short as this.
const BRIEF: u64 = 8 * MILLISECOND;
/// After so long without a change it no longer is.
const STEADY: u64 = 250 * MILLISECOND;
/// Power is measured over whole periods, for at least this long.
const WINDOW: u64 = 204 * MILLISECOND;

/// What a motor is given over some time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    /// Which way. A motor between two pulses still counts as driven.
    pub motor: Motor,
    /// The share of the time for which it is driven, from 0 to 1.
    pub power: f64,
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.power {
            1.0 => write!(f, "{}", self.motor),
            power => write!(f, "{} {:.0}%", self.motor, 100.0 * power),
        }
    }
}

/// A time, and the states for which a motor had been driven by then: forward, less reverse.
#[derive(Clone, Copy, Default)]
struct Mark {
    at: u64,
    driven: i64,
}

impl Mark {
    fn power_since(self, earlier: Self) -> f64 {
        (self.driven - earlier.driven) as f64 / (self.at - earlier.at).max(1) as f64
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub now: Motor,
    changed: Mark,
    /// What it was before, and for how long.
    before: (Motor, u64),
    taken: Mark,
    /// Where the present window began, and the power in the one before.
    window: (Mark, Option<f64>),
}

impl Output {
    pub fn new() -> Self {
        let mark = Mark::default();
        Self {
            now: Motor::Off,
            changed: mark,
            before: (Motor::Off, 0),
            taken: mark,
            window: (mark, None),
        }
    }

    fn mark(&self, at: u64) -> Mark {
        let sign = i64::from(self.now == Motor::Forward) - i64::from(self.now == Motor::Reverse);
        Mark {
            at,
            driven: self.changed.driven + sign * at.saturating_sub(self.changed.at) as i64,
        }
    }

    pub fn set(&mut self, motor: Motor, at: u64) {
        if motor == self.now {
            return;
        }
        let mark = self.mark(at);
        if motor != Motor::Off {
            if self.modulated(at) != Some(motor) {
                self.window = (mark, None);
            } else if at - self.window.0.at >= WINDOW {
                self.window = (mark, Some(mark.power_since(self.window.0).abs()));
            }
        }
        self.before = (self.now, at.saturating_sub(self.changed.at));
        (self.now, self.changed) = (motor, mark);
    }

    /// The direction of its pulses, if it is getting any.
    fn modulated(&self, at: u64) -> Option<Motor> {
        let (age, (before, length)) = (at.saturating_sub(self.changed.at), self.before);
        let was_brief = length < BRIEF && age < STEADY;
        match (before, self.now) {
            (Motor::Forward | Motor::Reverse, Motor::Off) if was_brief || age < BRIEF => {
                Some(before)
            }
            (Motor::Off, Motor::Forward | Motor::Reverse) if was_brief => Some(self.now),
            _ => None,
        }
    }

    /// Over the time since the last call.
    pub fn take_effort(&mut self, at: u64) -> Effort {
        let mark = self.mark(at);
        let power = mark.power_since(std::mem::replace(&mut self.taken, mark));
        let motor = match power {
            0.0 => self.modulated(at).unwrap_or(self.now),
            ..0.0 => Motor::Reverse,
            _ => Motor::Forward,
        };
        Effort {
            motor,
            power: power.abs(),
        }
    }

    /// As a person would tell it, unless it has only begun to be modulated.
    pub fn steady_effort(&self, at: u64) -> Option<Effort> {
        Some(match self.modulated(at) {
            Some(motor) => Effort {
                motor,
                power: self.window.1?,
            },
            None => Effort {
                motor: self.now,
                power: 1.0,
            },
        })
    }
}
