//! The report on a terminal or in a CI log.

use std::fmt::{self, Display};

use soarlet_model::TargetName;
use soarlet_model::text::{grouped, indented, printable};

use super::{case_on, cycles, mark, notes};
use crate::results::{Entry, Problem, Results, TargetFacts};

/// A grid of verdicts and cycles, then each failure, then the outcome.
pub fn console(results: &Results) -> impl Display {
    fmt::from_fn(move |f| {
        let names = results.entries.iter().map(|e| e.name.chars().count());
        let width = names.max().unwrap_or(0).clamp("scenario".len(), 100);
        let mut row = |name: &str, cells: String| {
            let line = format!("{:width$}{cells}", printable(name));
            writeln!(f, "{}", line.trim_end())
        };
        let headings = results.targets.iter().map(|target| {
            let cycles = ["mean cycles", "worst"].map(String::from);
            cell(target, target.name.as_str(), cycles, "emulated mean")
        });
        row("scenario", headings.collect())?;
        for entry in &results.entries {
            let cells = results.targets.iter().map(|target| result(entry, target));
            let boards = entry.cases.iter().flat_map(|case| &case.provenance);
            let boards = boards.map(|board| format!("   {}", printable(&board.to_string())));
            row(&entry.name, cells.chain(boards).collect())?;
        }

        for entry in &results.entries {
            f.write_str(&problems(entry, false))?;
        }
        writeln!(f)?;
        for line in notes(results) {
            writeln!(f, "{line}")?;
        }
        writeln!(f, "{}", results.headline())
    })
}

/// The warnings and errors, which belong on standard error.
pub fn diagnostics(results: &Results) -> String {
    let of_entry = |entry: &Entry| {
        let warnings = entry.warnings.iter().map(|text| format!("\n{text}\n"));
        String::from_iter(warnings) + &problems(entry, true)
    };
    results.entries.iter().map(of_entry).collect()
}

fn problems(entry: &Entry, errors: bool) -> String {
    let mut text = String::new();
    for (targets, problem) in entry.problems() {
        if matches!(problem, Problem::Error(_)) == errors {
            text += &format!("\n{} on {targets}:\n", printable(&entry.name));
            text += &indented(&problem.to_string(), "  ");
        }
    }
    text
}

fn result(entry: &Entry, target: &TargetFacts) -> String {
    let case = case_on(entry, target.name);
    let verdict = case.map_or("", |case| mark(case.verdict()));
    let emulated = case.and_then(|case| case.summary.emulated.mean());
    let emulated = emulated.map(grouped).unwrap_or_default();
    cell(
        target,
        verdict,
        case.and_then(cycles).unwrap_or_default(),
        &emulated,
    )
}

fn cell(target: &TargetFacts, verdict: &str, [mean, worst]: [String; 2], emulated: &str) -> String {
    let width = target.name.as_str().len().max("not run".len());
    match target.firmware {
        Some(_) if target.name == TargetName::Serial => {
            format!("   {verdict:width$} {mean:>11} {worst:>10} {emulated:>14}")
        }
        Some(_) => format!("   {verdict:width$} {mean:>11} {worst:>10}"),
        None => format!("   {verdict:width$}"),
    }
}
