//! Tests of the kernel, through the agents that this crate compiles.

mod recorded;
mod support;
