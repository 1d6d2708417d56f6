//! A Soar agent in your own firmware: `no_std`, with no allocator and no monitor.
//!
//! `soarlet build AGENT --rust FILE`, or `soarlet_host::build` in a build script, writes an agent's
//! [`Image`] and its [`Name`]s as constants. [`Agent::load`] puts the image in a buffer of yours.
//! A place on the input or the output link is a path of names.

#![no_std]

mod agent;
mod escape;
mod memory;
mod value;

pub use agent::{Agent, Decision, Error, Image};
pub use memory::Event;
pub use soarlet_kernel::Fault;
pub use value::{Name, Value};
