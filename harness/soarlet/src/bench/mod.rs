//! A brick on the bench: what it runs, its firmware, and an agent to leave on it.
//!
//! Scenarios run on it through [`Serial`](crate::targets::Serial). Everything here takes any
//! [`Port`](soarlet_link::Port): a real tower, or an emulated one in its own time.

mod deploy;
mod doctor;
mod download;
mod recording;
mod wiring;

pub use deploy::Deployment;
pub use doctor::diagnose;
pub use download::{Download, Flashed, brick_with_rom, flash, image};
pub(crate) use recording::Recording;
pub use wiring::sensor_change;
pub(crate) use wiring::{MODES, MOTORS, SENSORS, power_flags, wiring};
