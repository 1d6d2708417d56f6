//! A brick on the bench: what it runs, its firmware, and an agent to leave on it.
//!
//! Scenarios run on it through [`Serial`](crate::Serial). Everything here takes any
//! [`Port`](soarlet_link::Port): a real tower, or an emulated one in its own time.

mod bricks;
mod deploy;
mod doctor;
mod download;
mod port;
mod pull;
mod untethered;
mod wiring;

pub(crate) use bricks::Bricks;
pub use bricks::{Station, Tower};
pub use deploy::Deployment;
pub use doctor::diagnose;
pub use download::{Download, Flashed, brick_with_rom, flash, image};
pub use port::RcxPort;
pub use pull::{Pull, check_pulled};
pub use untethered::{Seen, Untethered};
pub(crate) use wiring::{Wires, power_flags};
