//! The file that lists the cost of each decision.

use std::io::{self, BufWriter, Write};

use crate::step::{Phase, Step};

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
        writeln!(
            out,
            "heap_bytes,stack_bytes,timer_cycles,emulated_cycles,reaction_cycles"
        )?;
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
            metrics.reaction_cycles,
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
