//! Tests of the kernel, through the agents that this crate compiles.

mod commands;
mod language;
mod limits;
mod long_runs;
mod memory;
mod naive;
mod recorded;
mod support;
