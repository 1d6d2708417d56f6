//! The main job: many scenarios on many targets, each held to its gates.
//!
//! [`find`] gives the scenarios, a [`Suite`] runs them, and [`report`] shows the [`Results`].

mod baseline;
mod blame;
mod coverage;
mod figures;
mod find;
mod join;
mod leftovers;
pub mod report;
mod results;
mod run;

pub use baseline::Baseline;
pub use coverage::Firings;
pub use find::{Located, Shard, find, local_baseline};
pub use results::{
    Case, Entry, Finding, Picture, Problem, Results, Share, Standing, TargetFacts, Verdict,
};
pub use run::{Suite, figure_failures};
