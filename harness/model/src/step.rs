//! One decision of a run, and its cost.

use serde::{Deserialize, Serialize};
use soarlet_agent::Row;

/// One decision that ran to its end.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Its number, from 1.
    pub decision: u64,
    /// Its rows of the trace, in order.
    pub rows: &'a [Row],
    /// Its firings and working-memory changes.
    pub details: &'a [Row],
    /// Whether the scenario changed the input link before it.
    pub had_input: bool,
    /// What it cost.
    pub metrics: Metrics,
}

/// A kind of work that the kernel does. A call from one kind to an earlier one stays the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Firing and retracting rules, keeping working memory, and all else.
    Firing,
    /// Choosing operators and making impasses.
    Deciding,
    /// The Rete.
    Match,
    /// Backtracing and building chunks and justifications, with the match that this causes.
    Learning,
}

impl Phase {
    /// In the order of the metrics file.
    pub const ALL: [Self; 4] = [Self::Match, Self::Firing, Self::Deciding, Self::Learning];

    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Firing => "firing",
            Self::Deciding => "deciding",
            Self::Match => "match",
            Self::Learning => "learning",
        }
    }
}

/// Cycles by phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycles {
    #[serde(rename = "match")]
    matching: u64,
    firing: u64,
    deciding: u64,
    learning: u64,
}

impl Cycles {
    /// Those of one phase.
    pub fn of(&self, phase: Phase) -> u64 {
        *{ *self }.slot(phase)
    }

    /// Those of all phases.
    pub fn total(&self) -> u64 {
        Phase::ALL
            .map(|phase| self.of(phase))
            .into_iter()
            .fold(0, u64::saturating_add)
    }

    /// Charges more to a phase.
    #[inline]
    pub fn add(&mut self, phase: Phase, cycles: u64) {
        *self.slot(phase) += cycles;
    }

    #[inline]
    fn slot(&mut self, phase: Phase) -> &mut u64 {
        match phase {
            Phase::Firing => &mut self.firing,
            Phase::Deciding => &mut self.deciding,
            Phase::Match => &mut self.matching,
            Phase::Learning => &mut self.learning,
        }
    }
}

impl std::ops::AddAssign for Cycles {
    fn add_assign(&mut self, more: Self) {
        Phase::ALL
            .into_iter()
            .for_each(|phase| self.add(phase, more.of(phase)));
    }
}

/// What one decision cost. A target leaves out what it cannot measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Metrics {
    /// All of the kernel's work, from taking the input to noting the output changes.
    pub cycles: Option<u64>,
    /// The same cycles, by phase.
    pub phases: Option<Cycles>,
    /// The same span, as the firmware's own timer gave it.
    pub timer_cycles: Option<u64>,
    /// The same span on the emulator, when `cycles` is a real brick's. The phases and the stack are
    /// then the emulator's too.
    pub emulated_cycles: Option<u64>,
    /// The heap in use afterwards, rules included.
    pub heap_bytes: Option<u64>,
    /// The most stack in use, without that of interrupts.
    pub stack_bytes: Option<u64>,
    /// If it changed the output in reaction to an input, the cycles since that input.
    pub reaction_cycles: Option<u64>,
}
