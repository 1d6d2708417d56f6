//! Soar agents for other people's programs.
//!
//! An [`Agent`] runs on the host, by the names in its rules. [`build`] and [`Compiled`] make one
//! into constants for firmware, which `soarlet-embed` runs.

mod agent;
mod compiled;
mod error;

pub use agent::{Agent, Decision};
pub use compiled::{Compiled, build};
pub use error::Error;
pub use soarlet_agent::{Change, Fault, Options, Value};
pub use soarlet_lang::Constant;

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/embedding.md")]
struct Manual;
