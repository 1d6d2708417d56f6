//! The part of the firmware that all boards share, and the protocol that a host drives it by.
//!
//! From the line upward:
//!
//! - [`frame`] turns bytes into checked frames, and back.
//! - `link` answers each request frame once, and presents the frames as two byte streams.
//! - [`protocol`] is what those streams hold, and `commands` carries it out.
//! - `agent` calls the kernel and times it.
//! - `robot` wires the agent to sensors, motors and keys, and runs it when no host does.
//!
//! A board implements [`Board`] and calls [`run`]. A host uses only [`frame`] and [`protocol`].

#![no_std]

mod agent;
mod board;
mod commands;
pub mod frame;
mod global;
mod link;
pub mod protocol;
mod robot;

pub use agent::abort;
pub use board::{Board, Key, Show};
pub use commands::run;
pub use global::Global;
pub use robot::host_spoke;
