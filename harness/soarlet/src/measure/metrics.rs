//! The cost of one decision, and the file that lists it for each.

use std::io::{self, BufWriter, Write};

use crate::targets::Step;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cycles([u64; 4]);

impl Cycles {
    /// Those of one phase.
    pub fn of(&self, phase: Phase) -> u64 {
        self.0[phase as usize]
    }

    /// Those of all phases.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    pub(crate) fn add(&mut self, phase: Phase, cycles: u64) {
        self.0[phase as usize] += cycles;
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
}

/// Writes one row of CSV for each decision.
pub struct MetricsWriter<W: Write> {
    out: BufWriter<W>,
}

impl<W: Write> MetricsWriter<W> {
    /// Starts the file with its header.
    pub fn new(out: W) -> io::Result<Self> {
        let mut out = BufWriter::new(out);
        write!(out, "decision,cycles,")?;
        for phase in Phase::ALL {
            write!(out, "{}_cycles,", phase.as_str())?;
        }
        writeln!(out, "heap_bytes,stack_bytes,timer_cycles,emulated_cycles")?;
        Ok(Self { out })
    }

    /// Writes the row of one decision.
    pub fn write(&mut self, step: &Step) -> io::Result<()> {
        let metrics = &step.metrics;
        let phases = Phase::ALL.map(|phase| metrics.phases.map(|cycles| cycles.of(phase)));
        let others = [
            metrics.heap_bytes,
            metrics.stack_bytes,
            metrics.timer_cycles,
            metrics.emulated_cycles,
        ];
        write!(self.out, "{}", step.decision)?;
        for figure in [metrics.cycles].into_iter().chain(phases).chain(others) {
            match figure {
                Some(figure) => write!(self.out, ",{figure}")?,
                None => write!(self.out, ",")?,
            }
        }
        writeln!(self.out)
    }

    /// Passes on what is buffered.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
