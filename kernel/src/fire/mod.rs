//! Firing and retracting instantiations.

mod action;
mod agenda;
mod copy;
mod operand;
mod revival;
mod support;

pub use agenda::Pending;
pub(crate) use agenda::{Instantiation, Work};
pub(crate) use support::Tested;
