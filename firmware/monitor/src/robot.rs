//! The agent as a robot: sensors in, motors out, and the keys that start and stop it.

use crate::agent::{self, Call};
use crate::link::link;
use crate::protocol::{Status, Wiring};
use crate::{Board, Key, Show, globals};
use core::cell::Cell;
use soarlet_kernel::Event;

/// The bits of the motor latch for motors A, B and C.
const MOTOR_BITS: [u8; 3] = [0xc0, 0x0c, 0x03];
/// The bits of the motor latch for forward, reverse and brake.
const MODE_BITS: [u8; 3] = [0x8a, 0x45, 0xcf];
/// Motors under a host's control stop when it has been silent for this many turns: three seconds.
const PATIENCE: u8 = 100;

globals! {
    static SYMBOLS: [Cell<i16>; Wiring::WORDS] = [const { Cell::new(0) }; Wiring::WORDS];
    static FLAGS: Cell<u8> = Cell::new(0);
    /// The deployed agent is running by itself.
    static RUNNING: Cell<bool> = Cell::new(false);
    /// It has halted, and not merely been stopped or interrupted.
    static HALTED: Cell<bool> = Cell::new(false);
    /// The value of each sensor on the input link, or 0, which is no integer's word.
    static READINGS: [Cell<i16>; 3] = [const { Cell::new(0) }; 3];
    /// What the output link asks of the motors.
    static LATCH: Cell<u8> = Cell::new(0);
    /// How far this decision's report of the output has got.
    static PLACE: Cell<Place> = Cell::new(Place::Before);
    /// The latch bits of the motor whose value comes next.
    static MOTOR: Cell<u8> = Cell::new(0);
    static SILENT_TURNS: Cell<u8> = Cell::new(0);
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Before,
    OutputLink,
    Beneath,
}

pub fn is_running() -> bool {
    RUNNING.get()
}

pub fn is_deployed() -> bool {
    FLAGS.get() & Wiring::DEPLOYED != 0
}

fn drives_motors() -> bool {
    FLAGS.get() & Wiring::MOTORS != 0
}

/// Takes a [`Wiring`] from the host.
pub fn wire<B: Board>() {
    let Ok(flags) = Wiring::parse(&mut link::<B>(), &SYMBOLS);
    FLAGS.set(flags);
    stop::<B>();
    if !is_deployed() {
        B::power_sensors(flags);
    }
}

/// Forgets the agent that is being replaced.
pub fn unwire<B: Board>() {
    FLAGS.set(0);
    forget_state();
    stop::<B>();
}

fn forget_state() {
    HALTED.set(false);
    READINGS.iter().for_each(|reading| reading.set(0));
    LATCH.set(0);
}

/// Stops an agent that is running untethered, so that a host is answered in time.
#[inline(never)]
pub fn host_spoke<B: Board>() {
    SILENT_TURNS.set(0);
    if is_running() {
        stop::<B>();
    }
}

/// Stops the agent, the motors and the sensors' power, and shows why.
#[inline(never)]
pub fn stop<B: Board>() {
    RUNNING.set(false);
    B::drive(0);
    B::power_sensors(0);
    B::show(agent::status().fault().map_or(Show::Stopped, Show::Fault));
}

/// Does what is due while the line is quiet: a key's work, or one decision.
pub fn turn<B: Board>() {
    if let Some(key) = B::key().filter(|&key| key == Key::OnOff || is_deployed()) {
        let was_running = is_running();
        stop::<B>();
        B::await_release();
        if key == Key::OnOff {
            B::power_off();
            stop::<B>();
        } else if !was_running && !agent::is_reporting() {
            start::<B>();
        }
    } else if is_running() {
        sense::<B>();
        decide::<B>();
    } else if SILENT_TURNS.replace(SILENT_TURNS.get().wrapping_add(1)) == PATIENCE {
        B::drive(0);
    }
}

/// A stopped agent goes on, and a halted one starts again with what it has learned.
fn start<B: Board>() {
    if HALTED.get() {
        forget_state();
        agent::call::<B>(Call::Initialize);
    }
    if agent::status().fault().is_none() {
        RUNNING.set(true);
        B::power_sensors(FLAGS.get());
        B::show(Show::Running);
    }
}

/// Brings the input link up to date with the sensors.
fn sense<B: Board>() {
    let [id, attribute, value] = &*agent::ELEMENT;
    id.set(agent::input_link::<B>());
    for port in 0..3 {
        let new = (B::sensor(port as u8) << 1 | 1) as i16;
        let old = READINGS[port].replace(new);
        if new != old {
            attribute.set(SYMBOLS[port].get());
            if old != 0 {
                value.set(old);
                agent::call::<B>(Call::RemoveInput);
            }
            value.set(new);
            agent::call::<B>(Call::AddInput);
        }
    }
}

/// Runs a decision, and has the motors follow it if they are wired. Emulators find an untethered
/// decision by this name, and what it sees by that of `READINGS`.
#[inline(never)]
pub fn decide<B: Board>() {
    PLACE.set(Place::Before);
    agent::call::<B>(Call::Decide);
    agent::pass_on_events::<B>();
    if agent::status() != Status::READY {
        stop::<B>();
    } else if drives_motors() {
        B::drive(LATCH.get());
    }
}

/// Follows the kernel's events. The first object of the output structure is the output link.
pub fn note(event: Event, word: i16) {
    match (event, PLACE.get()) {
        (Event::Halt, _) => HALTED.set(true),
        (Event::OutputObject, Place::Before) => {
            PLACE.set(Place::OutputLink);
            LATCH.set(0);
        }
        (Event::OutputObject, _) => PLACE.set(Place::Beneath),
        (Event::OutputAttribute, _) => MOTOR.set(bits(word, Wiring::FIRST_MOTOR, &MOTOR_BITS)),
        (Event::OutputValue, Place::OutputLink) => {
            LATCH.set(LATCH.get() | MOTOR.get() & bits(word, Wiring::FIRST_MODE, &MODE_BITS));
        }
        _ => {}
    }
}

/// The entry of `table` for whichever of three wired symbols `word` is, or 0.
#[inline(never)]
fn bits(word: i16, first: usize, table: &[u8; 3]) -> u8 {
    let mut entries = SYMBOLS.iter().skip(first).zip(table);
    let found = entries.find(|(symbol, _)| symbol.get() == word);
    found.map_or(0, |(_, &bits)| bits)
}
