//! The main job: many scenarios on many targets, each held to its gates.
//!
//! [`find`] gives the scenarios, a [`Suite`] runs them, and [`report`] shows the [`Results`].

mod baseline;
mod figures;
mod find;
mod leftovers;
pub mod report;
mod results;
mod run;

pub use baseline::Baseline;
pub use find::{Located, Shard, find, local_baseline};
pub use results::{Case, Entry, Finding, Problem, Results, Standing, TargetFacts, Verdict};
pub use run::{Suite, figure_failures};
