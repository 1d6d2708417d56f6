//! Decision traces: writing them, reading them back, and finding where two part.

mod diff;
mod read;
mod write;

pub use diff::{Difference, diff};
pub use read::{Reader, Record};
pub use soarlet_agent::{Row, RowKind};
pub use write::Writer;

/// The columns of a trace.
const COLUMNS: [&str; 5] = ["decision", "event", "depth", "subject", "value"];
