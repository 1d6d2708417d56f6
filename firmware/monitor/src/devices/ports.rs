//! The sensor ports that are read at every beat: those with a touch or a rotation sensor.
//!
//! A rotation sensor goes through four levels, one for each sixteenth of a turn. The order in
//! which they come tells its direction. A pressed touch sensor has the lowest level.

use super::wiring::word_at;
use crate::names::{Name, PRESSED, level, step};
use crate::{Board, Shared, globals};

/// A level counts when it is the same as these of the readings before it: one for a rotation sensor,
/// which passes over what lies between two levels, and four for a switch, which outlasts its bounce.
const ROTATION_STEADY: u8 = 0b11;
const TOUCH_STEADY: u8 = 0b1111_1111;
/// Times a level, this is four readings of it.
const FOUR_ALIKE: u8 = 0b0101_0101;

// Whole words, which take less code to reach in an array than bytes do.
globals! {
    static STEPS: [Shared<i16>; 3] = [const { Shared::new(0) }; 3];
    /// The last level that counted.
    static LEVELS: [Shared<u16>; 3] = [const { Shared::new(0) }; 3];
    /// The last four levels that were read, two bits each, with the latest lowest.
    static HISTORIES: [Shared<u16>; 3] = [const { Shared::new(0) }; 3];
}

/// Reads a port from outside an interrupt.
#[inline(never)]
pub fn read<B: Board>(port: u8) -> u16 {
    B::atomically(|| B::sensor(port))
}

pub fn is_pressed(port: usize) -> bool {
    LEVELS[port].get() as u8 == PRESSED
}

pub fn steps(port: usize) -> i16 {
    STEPS[port].get()
}

pub fn reset<B: Board>() {
    for port in 0..3 {
        STEPS[port].set(0);
        LEVELS[port].set(level(read::<B>(port as u8)).into());
    }
}

pub fn sample<B: Board>() {
    for port in 0..3 {
        let steady = if word_at(Name::Rotation1, port) != 0 {
            ROTATION_STEADY
        } else if word_at(Name::Touch1, port) != 0 {
            TOUCH_STEADY
        } else {
            continue;
        };
        let (level, history) = (level(B::sensor(port as u8)), HISTORIES[port].get() as u8);
        HISTORIES[port].set((history << 2 | level).into());
        if (history ^ level.wrapping_mul(FOUR_ALIKE)) & steady == 0 {
            let step = step(LEVELS[port].get() as u8, level);
            STEPS[port].set(STEPS[port].get().wrapping_add(step));
            LEVELS[port].set(level.into());
        }
    }
}
