//! What decisions cost: cycles, heap and stack, for each decision and for a whole run.

mod metrics;
mod profile;
mod recorder;
mod summary;

pub use metrics::{Cycles, Metrics, MetricsWriter, Phase};
pub use profile::{Profile, match_work_table};
pub(crate) use recorder::{Flow, Recorder};
pub use summary::{Latency, Summary};
pub(crate) use summary::{Series, milliseconds};

/// A figure that budgets and the baseline hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Measure {
    /// The bytes of code in the firmware.
    Text,
    MeanCycles,
    WorstCycles,
    /// The most bytes of heap in use after a decision.
    Heap,
    /// The most bytes of stack in use during a decision.
    Stack,
}

impl Measure {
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

    pub fn unit(self) -> &'static str {
        match self {
            Self::Text | Self::Heap | Self::Stack => "bytes",
            Self::MeanCycles | Self::WorstCycles => "cycles",
        }
    }
}
