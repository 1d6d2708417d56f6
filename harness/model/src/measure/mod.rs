//! What decisions cost: cycles, heap and stack, for each decision and for a whole run.

mod charges;
mod metrics;
mod profile;
mod summary;

pub use crate::step::{Cycles, Metrics, Phase};
pub use charges::{Charges, ConditionCost, Matches, RuleCost, Source, Total};
pub use metrics::MetricsWriter;
pub use profile::Profile;
pub use summary::{Latency, Series, Summary, milliseconds};

/// A figure that budgets and the baseline hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    /// The bytes of code in the firmware.
    Text,
    /// The mean cycles of a decision.
    MeanCycles,
    /// The cycles of the slowest decision.
    WorstCycles,
    /// The most bytes of heap in use after a decision.
    Heap,
    /// The most bytes of stack in use during a decision.
    Stack,
}

impl Measure {
    /// In the order of the baseline's columns.
    pub const ALL: [Self; 5] = [
        Self::Text,
        Self::MeanCycles,
        Self::WorstCycles,
        Self::Heap,
        Self::Stack,
    ];

    /// Its name in scenarios and in the baseline.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::MeanCycles => "mean_cycles",
            Self::WorstCycles => "worst_cycles",
            Self::Heap => "heap",
            Self::Stack => "stack",
        }
    }

    /// What it counts.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Text | Self::Heap | Self::Stack => "bytes",
            Self::MeanCycles | Self::WorstCycles => "cycles",
        }
    }
}
