//! What must go on while the kernel is at work: pulses for the motors, the counting of rotation,
//! and the clock. None of it touches the agent, which `robot` joins it to.

pub mod clock;
pub mod motors;
pub mod ports;
pub mod wiring;

use crate::{Board, Flag, globals};
use core::cell::Cell;

globals! {
    static ON: Flag = Flag::new();
    /// The last message heard, or 0.
    pub static MESSAGE: Cell<u8> = Cell::new(0);
}

/// Takes a message from another robot, or from a host that acts as one.
pub fn hear(message: u8) {
    MESSAGE.set(message);
}

pub fn are_on() -> bool {
    ON.is_raised()
}

/// Starts those that are wired. Rotation counts from here, and the clock goes on where it was.
#[inline(never)]
pub fn switch_on<B: Board>() {
    B::power_sensors(wiring::flags());
    ports::reset::<B>();
    motors::ALLOWED.set(true);
    ON.set(true);
    B::set_beating(true);
}

pub fn switch_off<B: Board>() {
    B::set_beating(false);
    ON.set(false);
    motors::ALLOWED.set(false);
    B::drive(0);
    B::hush();
    B::power_sensors(0);
}

/// Does one beat's work, but for the motors' pulse.
#[inline(never)]
pub fn advance<B: Board>() {
    ports::sample::<B>();
    clock::advance::<B>();
}
