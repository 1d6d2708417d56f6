//! Which real board a result came from.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The board that finished a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The name of its port.
    pub port: String,
    /// That of its firmware.
    pub build_id: u32,
    /// Its battery's voltage as the run began, or 0 without one.
    pub millivolts: u16,
    /// The boards that had the run first and failed: each one's port, and what became of it.
    pub taken_over: Vec<(String, String)>,
}

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, build {:08x}", self.port, self.build_id)?;
        match self.millivolts {
            0 => Ok(()),
            millivolts => write!(f, ", {:.1} V", f64::from(millivolts) / 1000.0),
        }
    }
}
