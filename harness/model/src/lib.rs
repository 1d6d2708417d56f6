//! What the harness talks about. Nothing here runs an agent.
//!
//! - A [`Scenario`] is an agent, its inputs, and what its run is held to.
//! - A run is a [`Step`] for each decision. [`trace`] writes and compares their rows, and
//!   [`measure`] gathers what they cost.
//! - [`board`] lists what runs firmware, and [`device`] what a robot has.
//! - [`files`], [`sheet`] and [`text`] read and lay out what people use, and every file is written
//!   through [`output`].

pub mod board;
mod error;
pub mod files;
pub mod measure;
pub mod output;
mod provenance;
pub mod scenario;
pub mod sheet;
mod step;
pub mod text;
pub mod trace;

pub use board::{Board, TargetName};
pub use error::{Error, Status};
pub use provenance::Provenance;
pub use scenario::Scenario;
pub use soarlet_devices as device;
pub use step::Step;
