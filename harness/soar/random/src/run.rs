//! Runs a case on one of soarlet's targets.

use soarlet::targets::{RunOptions, Target};
use soarlet::{Scenario, trace};

use crate::Failure;

/// What a run gave.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    /// The decision trace, as CSV.
    pub trace: String,
    /// The fault or divergence that ended it, if any.
    pub failure: Option<String>,
    /// The learned rules, as source.
    pub chunks: Vec<String>,
    /// The heap in use after each decision, if it was measured.
    pub heap_bytes: Vec<u64>,
}

/// Runs `scenario` to its end.
pub fn run(target: &dyn Target, scenario: &Scenario, options: RunOptions) -> Result<Run, Failure> {
    let (mut text, mut heap_bytes) = (Vec::new(), Vec::new());
    let mut writer = trace::Writer::new(&mut text)?;
    let options = RunOptions {
        chunks: true,
        ..options
    };
    let outcome = target.run(scenario, &options, &mut |step| {
        writer.write(step).expect("writing to memory succeeds");
        heap_bytes.extend(step.metrics.heap_bytes);
        Ok(())
    })?;
    writer.flush()?;
    drop(writer);
    Ok(Run {
        trace: String::from_utf8(text)?,
        failure: outcome.failure(),
        chunks: outcome
            .chunks
            .iter()
            .map(|chunk| format!("{chunk}\n"))
            .collect(),
        heap_bytes,
    })
}

/// The decision of a row of a trace. The header has none.
pub fn decision_of(row: &str) -> Option<u32> {
    row.split(',').next()?.parse().ok()
}

/// The first decision in which two traces differ.
pub fn first_difference(a: &str, b: &str) -> Option<u32> {
    let same = a.lines().zip(b.lines()).take_while(|(a, b)| a == b).count();
    [a, b]
        .iter()
        .filter_map(|trace| decision_of(trace.lines().nth(same)?))
        .min()
}
