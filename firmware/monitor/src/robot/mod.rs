//! The agent as a robot: the devices on its links, and the Run key that starts and stops it.

mod inputs;
mod jobs;
mod outputs;

use crate::agent::{self, Call};
use crate::devices::{self, clock, motors, wiring};
use crate::protocol::Status;
use crate::{Board, Show, logbook, safety};

/// Puts a new wiring to work. That of a deployed agent waits for the Run key.
pub fn connect<B: Board>() {
    stop::<B>();
    if !wiring::is_deployed() {
        devices::switch_on::<B>();
    }
}

/// Forgets the agent that is being replaced.
pub fn unwire<B: Board>() {
    stop::<B>();
    wiring::clear();
    forget_state();
}

#[inline(never)]
fn forget_state() {
    agent::forget_events();
    inputs::forget();
    clock::reset();
    devices::hear(0);
}

/// Stops the agent and the devices, and shows why.
#[inline(never)]
pub fn stop<B: Board>() {
    safety::set_untethered(false);
    devices::switch_off::<B>();
    outputs::forget();
    B::show(match agent::status().fault() {
        Some(code) => Show::Fault(code.into()),
        None if safety::is_battery_low() => Show::LowBattery,
        None => Show::Stopped,
    });
}

/// Holds back the messages of an untethered agent, since something else is on the line. A host
/// waits for its answer, so under one the line is free.
#[inline(never)]
pub fn give_way<B: Board>(ms: u16) {
    if safety::is_untethered() {
        clock::pause().start::<B>(0, ms);
    }
}

/// Does what is due while the line is quiet: the Run key's work, or one decision. The motors stop
/// as that key goes down, and the rest waits until it is let go.
pub fn turn<B: Board>() {
    if !safety::is_untethered() {
        let is_asked = match B::HAS_RUN_KEY {
            true => safety::take_run(),
            false => safety::is_host_gone() && agent::status() == Status::READY,
        };
        if is_asked && wiring::is_deployed() {
            start::<B>();
        }
    } else if motors::ALLOWED.is_raised() {
        sense::<B>();
        decide::<B>();
    } else if safety::HELD.get().is_none() {
        safety::take_run();
        stop::<B>();
    }
}

/// A stopped agent goes on, and a halted one starts again with what it has learned.
#[inline(never)]
fn start<B: Board>() {
    if agent::has_halted() {
        forget_state();
        agent::call::<B>(Call::Initialize);
    }
    if agent::status().fault().is_some() || safety::is_battery_low() {
        return stop::<B>();
    }
    safety::set_untethered(true);
    devices::switch_on::<B>();
    outputs::follow::<B>();
}

/// The input phase. The commands come first, since sending a message takes time.
#[inline(never)]
pub fn sense<B: Board>() {
    if wiring::has_names() {
        jobs::serve::<B>();
    }
    inputs::update::<B>();
}

/// Runs a decision, and has the devices follow it if they are on. Emulators find an untethered
/// decision by this name.
#[inline(never)]
pub fn decide<B: Board>() {
    logbook::count_decision();
    agent::call::<B>(Call::Decide);
    agent::pass_on_events::<B>();
    if agent::status() != Status::READY {
        stop::<B>();
    } else if agent::has_new_output() && devices::are_on() {
        agent::forget_events();
        outputs::follow::<B>();
    }
}
