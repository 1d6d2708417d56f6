//! The decide phase: choosing operators, and the goal stack that grows when that fails.

mod consistency;
mod description;
mod phase;
mod procedure;
mod stack;

pub(crate) use consistency::Progress;
pub use description::Descriptions;
pub(crate) use procedure::{CANDIDATES, Candidate};
pub(crate) use stack::{BELOW, flag as state_flag};
pub use stack::{Impasse, State};
