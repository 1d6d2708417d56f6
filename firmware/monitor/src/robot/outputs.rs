//! From the output link to the motors and the display.

use crate::devices::motors::{self, BITS, POWERS};
use crate::devices::wiring::{self, word, word_at};
use crate::names::{FULL_POWER, Name};
use crate::{Board, Show, agent, globals};
use core::cell::Cell;

/// The bits of the motor latch for motors A, B and C.
const MOTOR_BITS: [u16; 3] = [0xc0, 0x0c, 0x03];
// Those that turn a motor forward, and in reverse. Both together brake it.
const FORWARD: u8 = 0x8a;
const REVERSE: u8 = 0x45;

/// Neither a value's word nor zero, which is the word for none.
const UNKNOWN: i16 = 4;

globals! {
    /// The word of the `^display` that is showing.
    static SHOWN: Cell<i16> = Cell::new(0);
}

pub fn forget() {
    SHOWN.set(UNKNOWN);
}

#[inline(never)]
pub fn value_after<B: Board>(attribute: i16, previous: i16) -> i16 {
    agent::value_after::<B>(agent::output_link::<B>(), attribute, previous)
}

#[inline(never)]
pub fn follow<B: Board>() {
    for port in 0..3 {
        aim::<B>(port);
    }
    motors::pulse::<B>();

    let value = value_after::<B>(word(Name::Display), 0);
    if SHOWN.replace(value) != value {
        B::show(match value & 1 {
            0 => Show::Running,
            _ => Show::Number(value >> 1),
        });
    }
}

#[inline(always)]
fn aim<B: Board>(port: usize) {
    let modes = modes::<B>(word_at(Name::MotorA, port));
    BITS[port].set(MOTOR_BITS[port] & u16::from(modes));
    let value = value_after::<B>(word_at(Name::PowerA, port), 0);
    // A brake is not pulsed.
    let is_full = value == 0 || modes == FORWARD | REVERSE;
    POWERS[port].set(if is_full { FULL_POWER } else { power(value) }.into());
}

/// What is out of range counts as the nearest, and what is no integer as none.
#[inline(always)]
fn power(value: i16) -> u8 {
    const FULL: i16 = (FULL_POWER as i16) << 1 | 1;
    match value {
        _ if value < 0 || value & 1 == 0 => 0,
        FULL.. => FULL_POWER,
        _ => value as u8 >> 1,
    }
}

/// The bits for all of a motor's values.
#[inline(never)]
fn modes<B: Board>(motor: i16) -> u8 {
    let (mut bits, mut value) = (0, 0);
    loop {
        value = value_after::<B>(motor, value);
        if value == 0 || !wiring::has_motors() {
            return bits;
        }
        bits |= mode(value);
    }
}

#[inline(never)]
fn mode(value: i16) -> u8 {
    match value {
        _ if value == word(Name::Forward) => FORWARD,
        _ if value == word(Name::Reverse) => REVERSE,
        _ if value == word(Name::Brake) => FORWARD | REVERSE,
        _ => 0,
    }
}
