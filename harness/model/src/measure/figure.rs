//! The figures that budgets and the baseline hold.

use serde::{Deserialize, Serialize};

/// A figure of a run or of its firmware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    /// The cycles that 99 in 100 decisions do not exceed.
    P99Cycles,
    /// The mean cycles of match in a decision.
    MeanMatchCycles,
    /// The most cycles of match in a decision.
    WorstMatchCycles,
    /// The cycles of the slowest reaction to an input.
    ReactionCycles,
}

impl Measure {
    /// Those that a budget can limit.
    pub const ALL: [Self; 9] = [
        Self::Text,
        Self::MeanCycles,
        Self::WorstCycles,
        Self::Heap,
        Self::Stack,
        Self::P99Cycles,
        Self::MeanMatchCycles,
        Self::WorstMatchCycles,
        Self::ReactionCycles,
    ];

    /// Those that the baseline keeps, in the order of its columns.
    pub const KEPT: [Self; 5] = [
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
            Self::P99Cycles => "p99_cycles",
            Self::MeanMatchCycles => "mean_match_cycles",
            Self::WorstMatchCycles => "worst_match_cycles",
            Self::ReactionCycles => "reaction_cycles",
        }
    }

    /// Its name in a budget that gives it in milliseconds, if it is a time.
    pub fn in_ms(self) -> Option<String> {
        Some(format!("{}_ms", self.as_str().strip_suffix("_cycles")?))
    }

    /// What it counts.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Text | Self::Heap | Self::Stack => "bytes",
            _ => "cycles",
        }
    }
}
