//! The sensor ports that are read at every beat: those with a touch or a rotation sensor.
//!
//! A rotation sensor goes through four levels, one for each sixteenth of a turn. The order in
//! which they come tells its direction. A pressed touch sensor has the lowest level.

use super::wiring::word_at;
use crate::names::{Name, PRESSED_BELOW};
use crate::{Board, Shared, globals};

/// The lowest level's place in the order of a forward turn.
const LOWEST: u8 = 2;
/// A level counts when it has been read so many times in a row. That passes over the readings
/// between two levels of a rotation sensor, and over the bounce of a switch.
const STEADY_ROTATION: u8 = 2;
const STEADY_TOUCH: u8 = 5;

#[repr(C)]
struct Port {
    steps: Shared<i16>,
    /// The last level that was steady.
    level: Shared<u8>,
    /// The last level that was read, and how many times in a row.
    latest: Shared<u8>,
    times: Shared<u8>,
}

globals! {
    static PORTS: [Port; 3] = [const {
        Port { steps: Shared::new(0), level: Shared::new(0), latest: Shared::new(0), times: Shared::new(0) }
    }; 3];
}

/// Reads a port from outside an interrupt.
#[inline(never)]
pub fn read<B: Board>(port: u8) -> u16 {
    B::atomically(|| B::sensor(port))
}

pub fn is_pressed(port: usize) -> bool {
    PORTS[port].level.get() == LOWEST
}

pub fn steps(port: usize) -> i16 {
    PORTS[port].steps.get()
}

#[inline(never)]
fn level(reading: u16) -> u8 {
    match reading {
        ..PRESSED_BELOW => LOWEST,
        PRESSED_BELOW..768 => 3,
        768..960 => 1,
        960.. => 0,
    }
}

pub fn reset<B: Board>() {
    for (number, port) in PORTS.iter().enumerate() {
        port.steps.set(0);
        port.times.set(0);
        port.level.set(level(read::<B>(number as u8)));
    }
}

pub fn sample<B: Board>() {
    for (number, port) in PORTS.iter().enumerate() {
        let steady = if word_at(Name::Rotation1, number) != 0 {
            STEADY_ROTATION
        } else if word_at(Name::Touch1, number) != 0 {
            STEADY_TOUCH
        } else {
            continue;
        };
        let level = level(B::sensor(number as u8));
        let mut times = port.times.get().wrapping_add(1);
        if level != port.latest.get() {
            port.latest.set(level);
            times = 1;
        }
        port.times.set(times);
        if times == steady {
            // One on is a step forward, three on is a step back, and two on could be either.
            let on = level.wrapping_sub(port.level.get());
            if on & 1 != 0 {
                let step = 1 - i16::from(on & 2);
                port.steps.set(port.steps.get().wrapping_add(step));
            }
            port.level.set(level);
        }
    }
}
