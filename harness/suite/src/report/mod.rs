//! The results of a suite for people and for CI systems, and profiles as flame graphs.

mod bricks;
mod console;
mod flame;
mod html;
mod json;
mod junit;
mod lcov;
mod markdown;
mod markup;
mod moves;
mod plot;

use soarlet_model::TargetName;
use soarlet_model::text::grouped;

pub use console::{console, diagnostics};
pub use flame::flame_graph;
pub use html::html;
pub use json::{json, read_json};
pub use junit::junit;
pub use lcov::lcov;
pub use markdown::markdown;

use crate::results::{Case, Entry, Results, TargetFacts, Verdict};

fn case_on(entry: &Entry, target: TargetName) -> Option<&Case> {
    entry.cases.iter().find(|case| case.target == target)
}

/// A verdict in a grid, where a failure must stand out.
fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Passed => "ok",
        Verdict::Failed => "FAILED",
        Verdict::Error => "ERROR",
        Verdict::NotRun => "not run",
    }
}

/// The mean and the worst cycles of a decision, if they were counted.
fn cycles(case: &Case) -> Option<[String; 2]> {
    let latency = &case.summary.per_decision;
    Some([latency.mean()?, latency.worst()?].map(grouped))
}

/// What every report says beside the grid: the firmware, real boards, the rules that fired, what was
/// not checked, and the suite's notes.
fn notes(results: &Results) -> impl Iterator<Item = String> {
    let firmware = results.targets.iter().filter_map(firmware_line);
    firmware
        .chain(bricks::lines(results))
        .chain(results.coverage().line())
        .chain(results.waivers())
        .chain(results.notes.iter().cloned())
}

/// A line on a target's code and cycles, unless it is the host.
fn firmware_line(target: &TargetFacts) -> Option<String> {
    let (size, hertz) = target.firmware.as_ref()?;
    Some(format!(
        "{}: .text {} bytes (kernel {}); cycles are {}, at {} MHz",
        target.name,
        grouped(size.text()),
        grouped(size.text_of("kernel")),
        target.name.cycle_source()?,
        *hertz as f64 / 1e6,
    ))
}
