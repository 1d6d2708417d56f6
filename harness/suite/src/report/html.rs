//! One self-contained page, with no script.

use std::fmt::{self, Display, Formatter};

use soarlet_model::Status;
use soarlet_model::measure::{Measure, milliseconds};
use soarlet_model::text::grouped;
use soarlet_targets::size::{Piece, Size};

use super::markup::Escaped;
use super::plot::plot;
use super::{case_on, cycles, firmware_line, mark};
use crate::results::{Case, Entry, Problem, Results, TargetFacts, Verdict};

/// The problems, the grid of scenarios by targets, plots of each run, and the firmware's size.
pub fn html(results: &Results) -> impl Display {
    fmt::from_fn(move |f| {
        let headline = results.headline();
        let class = match results.status() {
            Status::Held => "good",
            _ => "bad",
        };
        writeln!(
            f,
            r#"<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<title>soarlet {headline}</title>
<style>{}</style></head>
<body><h1>soarlet <span class="{class}">{headline}</span></h1>"#,
            include_str!("page.css")
        )?;
        let firmware = results.targets.iter().filter_map(firmware_line);
        for line in firmware.chain(results.notes.iter().cloned()) {
            writeln!(f, "<p>{}</p>", Escaped(line))?;
        }
        problems(f, results)?;
        grid(f, results)?;
        writeln!(f, "<h2>Runs</h2>")?;
        for (index, entry) in results.entries.iter().enumerate() {
            runs(f, results, index, entry)?;
        }
        for target in &results.targets {
            if let Some((size, _)) = &target.firmware {
                writeln!(f, "<h2>Size on {}</h2>", target.name)?;
                sizes(f, size)?;
            }
        }
        writeln!(f, "</body></html>")
    })
}

fn problems(f: &mut Formatter, results: &Results) -> fmt::Result {
    if results.status() != Status::Held {
        writeln!(f, "<h2>Problems</h2>")?;
    }
    for (index, entry) in results.entries.iter().enumerate() {
        for (place, (targets, problem)) in entry.problems().into_iter().enumerate() {
            let name = Escaped(&entry.name);
            writeln!(
                f,
                r#"<h3 id="problem-{index}-{place}">{name} on {targets}</h3>"#
            )?;
            let Problem::Trace(difference, inputs) = problem else {
                writeln!(f, "<pre>{}</pre>", Escaped(problem))?;
                continue;
            };
            let [left, right] = difference.names.each_ref().map(Escaped);
            writeln!(f, "<p>{}</p>", Escaped(difference.headline()))?;
            writeln!(
                f,
                r#"<table class="diff"><tr><th>{left}</th><th>{right}</th></tr>"#
            )?;
            for (differs, lines) in difference.pairs() {
                let class = if differs { "differs" } else { "same" };
                let [left, right] = lines.map(Escaped);
                writeln!(
                    f,
                    r#"<tr class="{class}"><td>{left}</td><td>{right}</td></tr>"#
                )?;
            }
            writeln!(f, "</table>")?;
            if !inputs.is_empty() {
                let inputs = Escaped(inputs.join("\n"));
                writeln!(f, "<pre>inputs up to there:\n{inputs}</pre>")?;
            }
        }
    }
    Ok(())
}

fn grid(f: &mut Formatter, results: &Results) -> fmt::Result {
    write!(
        f,
        r#"<h2>Scenarios</h2><table class="grid"><thead><tr><th>scenario</th>"#
    )?;
    for target in &results.targets {
        write!(f, "<th>{}</th>", target.name)?;
        if target.firmware.is_some() {
            for name in ["mean cycles", "worst", "worst ms", "heap"] {
                write!(f, r#"<th class="number">{name}</th>"#)?;
            }
        }
    }
    writeln!(f, "</tr></thead><tbody>")?;
    for (index, entry) in results.entries.iter().enumerate() {
        let name = Escaped(&entry.name);
        write!(f, r##"<tr><td><a href="#runs-{index}">{name}</a></td>"##)?;
        for target in &results.targets {
            let case = case_on(entry, target.name);
            let verdict = case.map(Case::verdict);
            let text = verdict.map_or("", mark);
            match verdict {
                Some(Verdict::Passed) => write!(f, r#"<td class="good">{text}</td>"#),
                Some(Verdict::NotRun) | None => write!(f, r#"<td class="idle">{text}</td>"#),
                Some(Verdict::Failed | Verdict::Error) => write!(
                    f,
                    r##"<td class="bad"><a href="#problem-{index}-0">{text}</a></td>"##
                ),
            }?;
            if let Some((_, hertz)) = target.firmware {
                for figure in case
                    .and_then(|case| figures(case, hertz))
                    .unwrap_or_default()
                {
                    write!(f, r#"<td class="number">{figure}</td>"#)?;
                }
            }
        }
        writeln!(f, "</tr>")?;
    }
    writeln!(f, "</tbody></table>")
}

fn figures(case: &Case, hertz: u64) -> Option<[String; 4]> {
    let [mean, worst] = cycles(case)?;
    let time = milliseconds(case.summary.per_decision.worst()?, hertz);
    let heap = case.summary.figure(Measure::Heap).map(grouped);
    Some([mean, worst, time, heap.unwrap_or_default()])
}

/// The figures and plots of a scenario. Following a link into a `details` element unfolds it.
fn runs(f: &mut Formatter, results: &Results, index: usize, entry: &Entry) -> fmt::Result {
    let is_open =
        results.entries.len() <= 8 || !entry.problems().is_empty() || !entry.journeys.is_empty();
    let open = if is_open { r#" open="open""# } else { "" };
    let name = Escaped(&entry.name);
    writeln!(
        f,
        r#"<details{open}><summary>{name}</summary><div id="runs-{index}">"#
    )?;
    for warning in &entry.warnings {
        writeln!(f, "<pre>{}</pre>", Escaped(warning))?;
    }
    for (name, journey) in &entry.journeys {
        let picture = journey.svg();
        writeln!(
            f,
            r#"<figure class="journey"><figcaption><b>{name}</b>: {journey}</figcaption>{picture}</figure>"#
        )?;
    }
    for TargetFacts { name, firmware } in &results.targets {
        let Some(case) = case_on(entry, *name) else {
            continue;
        };
        let summary = &case.summary;
        if let Some(reason) = &case.not_run {
            writeln!(f, "<p>Not run on {name}: {}.</p>", Escaped(reason))?;
        } else if let Some((_, hertz)) = firmware.as_ref().filter(|_| summary.decisions > 0) {
            writeln!(
                f,
                r#"<h3>{name}</h3><div class="run"><pre>{}</pre><div>{}{}</div></div>"#,
                Escaped(summary.describe(*hertz)),
                plot("cycles per decision", &summary.cycles, summary.decisions),
                plot("bytes of heap", &summary.heap, summary.decisions),
            )?;
        } else {
            writeln!(f, "<p>On {name}: {}.</p>", case.verdict())?;
        }
    }
    writeln!(f, "</div></details>")
}

fn sizes(f: &mut Formatter, size: &Size) -> fmt::Result {
    let table = |f: &mut Formatter, heading: &str, name: fn(&Piece) -> &str| {
        let groups = size.by(|piece| (piece.part, name(piece)));
        let largest = groups.first().map_or(1, |&(_, bytes)| bytes.max(1));
        writeln!(
            f,
            r#"<table><tr><th class="number">bytes</th><th></th><th>part</th><th>{heading}</th></tr>"#
        )?;
        for ((part, name), bytes) in groups {
            let (width, bytes, name) = (bytes * 100 / largest, grouped(bytes), Escaped(name));
            writeln!(
                f,
                r#"<tr><td class="number">{bytes}</td><td><div class="bar" style="width:{width}%"></div></td><td>{part}</td><td>{name}</td></tr>"#
            )?;
        }
        writeln!(f, "</table>")
    };
    table(f, "section", |piece| &piece.section)?;
    write!(f, "<h3>By module</h3>")?;
    table(f, "module", |piece| &piece.module)?;
    write!(f, "<details><summary>Every symbol</summary>")?;
    table(f, "symbol", |piece| &piece.symbol)?;
    writeln!(f, "</details>")
}
