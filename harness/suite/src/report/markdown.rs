//! A summary for a pull request.

use std::fmt::{self, Display};

use soarlet_model::text::printable;

use super::moves::{HEADER, moves};
use super::{case_on, cycles, mark, notes};
use crate::results::{Results, Verdict};

/// More problems than this would not fit in a comment, and would not be read.
const PROBLEMS_SHOWN: usize = 20;

/// The outcome and the problems, then the grid, folded away.
pub fn markdown(results: &Results) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, "## soarlet {}\n", results.headline())?;
        for note in notes(results) {
            writeln!(f, "- {}", escaped(&note))?;
        }

        let problems = results.entries.iter().flat_map(|entry| {
            let problems = entry.problems().into_iter();
            problems.map(|(targets, problem)| {
                (
                    format!("{} on {targets}", escaped(&entry.name)),
                    problem.to_string(),
                )
            })
        });
        sections(f, problems)?;
        let warned = results
            .entries
            .iter()
            .filter(|entry| !entry.warnings.is_empty());
        sections(
            f,
            warned.map(|entry| {
                (
                    format!("Warnings of {}", escaped(&entry.name)),
                    entry.warnings.join("\n"),
                )
            }),
        )?;

        if let Some((sentence, rows)) = moves(results) {
            writeln!(f, "\n### Against the baseline\n\n{sentence}")?;
            if !rows.is_empty() {
                writeln!(f, "\n| {} |\n|---|---|---|--:|--:|--:|", HEADER.join(" | "))?;
            }
            for [scenario, rest @ ..] in rows {
                writeln!(f, "| {} | {} |", escaped(&scenario), rest.join(" | "))?;
            }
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

/// The first few of some headings, each with its text as it is.
fn sections(
    f: &mut fmt::Formatter,
    mut all: impl Iterator<Item = (String, String)>,
) -> fmt::Result {
    for (heading, text) in all.by_ref().take(PROBLEMS_SHOWN) {
        let backticks = text.split(|c| c != '`').map(str::len).max();
        let fence = "`".repeat(backticks.unwrap_or(0).max(2) + 1);
        writeln!(f, "\n### {heading}\n\n{fence}text\n{text}\n{fence}")?;
    }
    match all.count() {
        0 => Ok(()),
        more => writeln!(f, "\nThe other reports have {more} more."),
    }
}

/// A user's text within a line, with none of its punctuation taken for Markdown or HTML.
fn escaped(text: &str) -> String {
    let mut line = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => line += "&lt;",
            '>' => line += "&gt;",
            '&' => line += "&amp;",
            '-' | '/' | ',' | '.' | ';' | '(' | ')' => line.push(character),
            _ if character.is_ascii_punctuation() => line.extend(['\\', character]),
            _ => line.push(character),
        }
    }
    line
}
