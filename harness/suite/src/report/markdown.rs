//! A summary for a pull request.

use std::fmt::{self, Display};

use soarlet_model::text::printable;

use super::{case_on, cycles, firmware_line, mark};
use crate::results::{Results, Verdict};

/// More problems than this would not fit in a comment, and would not be read.
const PROBLEMS_SHOWN: usize = 20;

/// The outcome and the problems, then the grid, folded away.
pub fn markdown(results: &Results) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "## soarlet {}\n", results.headline())?;
        for line in results.targets.iter().filter_map(firmware_line) {
            writeln!(f, "- {line}")?;
        }
        for note in &results.notes {
            writeln!(f, "- {}", escaped(note))?;
        }

        let mut problems = results.entries.iter().flat_map(|entry| {
            let problems = entry.problems().into_iter();
            problems.map(|problem| (escaped(&entry.name), problem))
        });
        for (name, (targets, problem)) in problems.by_ref().take(PROBLEMS_SHOWN) {
            let text = problem.to_string();
            let backticks = text.split(|c| c != '`').map(str::len).max();
            let fence = "`".repeat(backticks.unwrap_or(0).max(2) + 1);
            writeln!(
                f,
                "\n### {name} on {targets}\n\n{fence}text\n{text}\n{fence}"
            )?;
        }
        if let more @ 1.. = problems.count() {
            writeln!(f, "\nThe other reports have {more} more.")?;
        }

        let title = "Every scenario, with mean / worst cycles per decision";
        write!(f, "\n<details><summary>{title}</summary>\n\n| Scenario |")?;
        for target in &results.targets {
            write!(f, " {} |", target.name)?;
        }
        writeln!(f, "\n|---|{}", "---|".repeat(results.targets.len()))?;
        for entry in &results.entries {
            write!(f, "| {} |", escaped(&entry.name))?;
            for target in &results.targets {
                if let Some(case) = case_on(entry, target.name) {
                    match case.verdict() {
                        bad @ (Verdict::Failed | Verdict::Error) => write!(f, " **{}**", mark(bad)),
                        verdict => write!(f, " {}", mark(verdict)),
                    }?;
                    if let Some([mean, worst]) = cycles(case) {
                        write!(f, " {mean} / {worst}")?;
                    }
                }
                write!(f, " |")?;
            }
            writeln!(f)?;
        }
        writeln!(f, "\n</details>")
    })
}

/// A user's text within a line, with none of its punctuation taken for Markdown or HTML.
fn escaped(text: &str) -> String {
    let mut line = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => line += "&lt;",
            '>' => line += "&gt;",
            '&' => line += "&amp;",
            '-' | '/' | ',' | '.' => line.push(character),
            _ if character.is_ascii_punctuation() => line.extend(['\\', character]),
            _ => line.push(character),
        }
    }
    line
}
