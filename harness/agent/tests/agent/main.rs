//! Tests of the kernel, through the agents that this crate compiles.

mod limits;
mod memory;
mod naive;
mod recorded;
mod support;
