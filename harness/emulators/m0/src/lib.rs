//! An emulated BBC micro:bit, with the 32 KB part of its nRF51822. Without the feature `unicorn` this crate is
//! empty.
//!
//! Unicorn runs the instructions and counts no cycles, so they are modelled:
//!
//! - `instruction` has the published timing of each instruction, and `block` sums a basic block's.
//! - `meter` charges each block as it ends, and watches the stack pointer.
//! - `chip` is the serial port, the timers and the pins, and `exception` takes their interrupts.
//! - `engine` joins these to Unicorn, `board` runs it, and `port` lets a host talk to it.

#![cfg(feature = "unicorn")]

mod block;
mod board;
mod chip;
mod engine;
mod exception;
mod instruction;
mod meter;
mod observer;
mod port;
mod stop;

pub use board::{Board, BootError};
pub use chip::Button;
pub use observer::{Flow, Observer, Step};
pub use stop::{Cause, Registers, Stop};

/// The board's clock. Its memory has no wait states.
pub const CLOCK_HZ: u64 = 16_000_000;
