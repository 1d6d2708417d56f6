//! Random Soar agents, compared between kernels and shrunk where they differ.
//!
//! [`generate`] makes a [`Case`] from a seed, a [`Judge`] holds the native kernel's trace of it to
//! that of Soar 9.6.5, and [`shrink`] finds the smallest case that still differs.

mod case;
mod compare;
mod generate;
mod run;
mod shrink;
mod soar;

pub use case::Case;
pub use compare::{Judge, Verdict};
pub use generate::{Family, generate};
pub use run::{Run, decision_of, first_difference, run};
pub use shrink::shrink;
pub use soar::{Manner, Oddity, Reply, Soar};

/// A failure of the tools, not of a case.
pub type Failure = Box<dyn std::error::Error>;
