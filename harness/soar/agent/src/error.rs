//! Why an agent cannot be made.

/// Why an agent cannot run in a configuration.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Rules that need what the configuration lacks, or that do not fit in its heap.
    #[error("{0}")]
    Rules(soarlet_lang::Diagnostics),
    /// The heap cannot hold the rules and a top state together.
    #[error("the agent is too large: its rules leave no room to start in a heap of {0} bytes")]
    TooLarge(u64),
}
