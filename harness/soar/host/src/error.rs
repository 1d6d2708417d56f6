//! What can go wrong.

use std::fmt;

/// Why an agent cannot be loaded or built, or cannot go on. It displays as a complete message.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Its files have errors.
    #[error("{0}")]
    Rules(#[from] soarlet_lang::Diagnostics),
    /// It does not fit.
    #[error(transparent)]
    Agent(#[from] soarlet_agent::Error),
    /// An input cannot be held. Nothing has changed.
    #[error(transparent)]
    Input(#[from] soarlet_agent::Unrepresentable),
    /// It has met a limit, and stays stopped.
    #[error(transparent)]
    Fault(#[from] soarlet_agent::Fault),
    /// What was built cannot be written.
    #[error("cannot write to OUT_DIR, as a build script does: {0}")]
    Build(#[from] std::io::Error),
}

/// The message, since that is what a `main` which returns an error should print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
