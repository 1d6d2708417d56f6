//! The part of the firmware that all boards share, and the protocol that a host drives it by.
//!
//! Each module uses only those above it:
//!
//! - [`frame`] turns bytes into checked frames, and back. [`protocol`] is what the frames carry,
//!   and [`names`] is what the robot's links carry.
//! - `devices` counts time and rotation and pulses the motors, from the board's [`beat`].
//! - `safety` watches the keys, the battery and the host, and can cut the motors at any moment.
//! - `link` answers each request frame once, and presents the frames as two byte streams.
//! - `logbook` counts decisions and chunks, and keeps what a host has noted of the agent.
//! - `agent` calls the kernel, times it, and reports to a host that asks.
//! - `robot` joins the agent's links to the devices, and runs a deployed agent.
//! - `commands` is the main loop: a host's command if there is one, or else the robot's turn.
//!
//! A board implements [`Board`] and calls [`run`]. A host uses only the three public modules.

#![no_std]

mod agent;
mod board;
mod commands;
mod devices;
pub mod frame;
mod global;
mod link;
mod logbook;
pub mod names;
pub mod protocol;
mod robot;
mod safety;

pub use agent::abort;
pub use board::{Board, Key, Show};
pub use commands::run;
pub use devices::hear;
pub use global::{Global, Shared};
pub use safety::{beat, interject, watch};

use global::Flag;
