//! What follows from a firing in a substate: dependencies, results, justifications and chunks.

mod backtrace;
mod dependency;
mod derivation;
mod result;
mod rule;

pub(crate) use derivation::{DERIVATIONS, Derivation};
