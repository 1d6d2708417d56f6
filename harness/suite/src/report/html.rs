//! One self-contained page, with no script. It is also well-formed XML.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use soarlet_model::Status;
use soarlet_model::measure::{Measure, milliseconds};
use soarlet_model::text::grouped;
use soarlet_targets::size::{Piece, Size};

use super::markup::document;
use super::moves::{HEADER, moves};
use super::plot::plot;
use super::{case_on, cycles, mark, notes};
use crate::results::{Case, Entry, Picture, Problem, Results, TargetFacts, Verdict};

/// Elements that HTML gives no end tag, and XML must see closed.
const META: &str = r#"<meta charset="utf-8"/><meta name="viewport" content="width=device-width, initial-scale=1"/>"#;

/// So many of a run's dearest rules are listed, and so many are shown on their source.
const RULES_LISTED: usize = 10;
const RULES_SHOWN: usize = 3;

/// The problems, the grid of scenarios by targets, plots of each run, and the firmware's size.
pub fn html(results: &Results) -> String {
    let (headline, has_held) = (results.headline(), results.status() == Status::Held);
    let warnings = Vec::from_iter(results.entries.iter().flat_map(|entry| &entry.warnings));
    let unfired = results.coverage().unfired();
    document(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                (PreEscaped(META))
                title { "soarlet " (headline) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "soarlet " span class=(if has_held { "good" } else { "bad" }) { (headline) } }
                @for line in notes(results) { p { (line) } }
                @if !has_held { h2 { "Problems" } }
                @for (index, entry) in results.entries.iter().enumerate() { (problems(index, entry)) }
                @if !warnings.is_empty() { h2 { "Warnings" } }
                @for warning in warnings { pre { (warning) } }
                @if let Some((sentence, rows)) = moves(results) {
                    h2 { "Against the baseline" }
                    p { (sentence) }
                    table {
                        @if !rows.is_empty() { tr { @for name in HEADER { th { (name) } } } }
                        @for row in rows { tr { @for cell in row { td { (cell) } } } }
                    }
                }
                h2 { "Scenarios" }
                (grid(results))
                @if !unfired.is_empty() {
                    details { summary { "Rules that never fired" } pre { (unfired.join("\n")) } }
                }
                h2 { "Runs" }
                @for (index, entry) in results.entries.iter().enumerate() { (runs(results, index, entry)) "\n" }
                @for target in &results.targets {
                    @if let Some((size, _)) = &target.firmware {
                        h2 { "Size on " (target.name) }
                        (sizes(size))
                    }
                }
            }
        }
    })
}

fn problems(index: usize, entry: &Entry) -> Markup {
    html! {
        @for (place, (targets, problem)) in entry.problems().into_iter().enumerate() {
            h3 id={ "problem-" (index) "-" (place) } { (entry.name) " on " (targets) }
            @if let Problem::Trace(difference, inputs, rules) = problem {
                p { (difference.headline()) }
                @if !rules.is_empty() { pre { (rules.join("\n")) } }
                table.diff {
                    tr { @for name in &difference.names { th { (name) } } }
                    @for (differs, lines) in difference.pairs() {
                        tr class=(if differs { "differs" } else { "same" }) {
                            @for line in lines { td { (line) } }
                        }
                    }
                }
                @if !inputs.is_empty() { pre { "inputs up to there:\n" (inputs.join("\n")) } }
            } @else {
                pre { (problem) }
            }
        }
    }
}

fn grid(results: &Results) -> Markup {
    html! {
        table.grid {
            thead { tr {
                th { "scenario" }
                @for target in &results.targets {
                    th { (target.name) }
                    @if target.firmware.is_some() {
                        @for name in ["mean cycles", "worst", "worst ms", "heap"] { th.number { (name) } }
                    }
                }
            } }
            tbody {
                @for (index, entry) in results.entries.iter().enumerate() {
                    tr {
                        td { a href={ "#runs-" (index) } { (entry.name) } }
                        @for target in &results.targets { (cells(index, case_on(entry, target.name), target)) }
                    }
                    "\n"
                }
            }
        }
    }
}

fn cells(index: usize, case: Option<&Case>, target: &TargetFacts) -> Markup {
    let verdict = case.map(Case::verdict);
    let text = verdict.map_or("", mark);
    html! {
        @match verdict {
            Some(Verdict::Passed) => { td.good { (text) } }
            Some(Verdict::NotRun) | None => { td.idle { (text) } }
            Some(Verdict::Failed | Verdict::Error) => { td.bad { a href={ "#problem-" (index) "-0" } { (text) } } }
        }
        @if let Some((_, hertz)) = target.firmware {
            @for figure in case.and_then(|case| figures(case, hertz)).unwrap_or_default() { td.number { (figure) } }
        }
    }
}

fn figures(case: &Case, hertz: u64) -> Option<[String; 4]> {
    let [mean, worst] = cycles(case)?;
    let time = milliseconds(case.summary.per_decision.worst()?, hertz);
    let heap = case.summary.figure(Measure::Heap).map(grouped);
    Some([mean, worst, time, heap.unwrap_or_default()])
}

/// The figures and plots of a scenario. Following a link into a `details` element unfolds it.
fn runs(results: &Results, index: usize, entry: &Entry) -> Markup {
    let has_problems = entry.cases.iter().any(|case| !case.problems.is_empty());
    let is_open = results.entries.len() <= 8 || has_problems || !entry.journeys.is_empty();
    html! {
        details open=[is_open.then_some("open")] {
            summary { (entry.name) }
            div id={ "runs-" (index) } {
                @for (name, journey) in &entry.journeys {
                    figure.journey {
                        figcaption { b { (name) } ": " (journey.caption) }
                        (drawing(journey))
                    }
                }
                @for target in &results.targets {
                    @if let Some(case) = case_on(entry, target.name) { (run(case, target)) }
                }
            }
        }
    }
}

fn drawing(picture: &Picture) -> Markup {
    let encoded = || String::from_iter(picture.svg.bytes().map(|byte| format!("%{byte:02x}")));
    match picture.is_own {
        true => PreEscaped(picture.svg.clone()),
        false => html! { img alt="the robot's path" src={ "data:image/svg+xml," (encoded()) } {} },
    }
}

fn run(case: &Case, TargetFacts { name, firmware }: &TargetFacts) -> Markup {
    let summary = &case.summary;
    html! {
        @if let Some(reason) = &case.not_run {
            p { "Not run on " (name) ": " (reason) "." }
        } @else if let Some((_, hertz)) = firmware.as_ref().filter(|_| summary.decisions > 0) {
            h3 { (name) @if let Some(board) = &case.provenance { " on " (board) } }
            div.run {
                pre { (summary.describe(*hertz)) }
                div {
                    (plot("cycles per decision", &summary.cycles, summary.decisions))
                    (plot("bytes of heap", &summary.heap, summary.decisions))
                }
            }
            @if let Some(charges) = &case.charges {
                pre { (charges.table(RULES_LISTED)) }
                @for (place, (heading, listing)) in charges.listings(RULES_SHOWN).into_iter().enumerate() {
                    details open=[(place == 0).then_some("open")] { summary { (heading) } pre { (listing) } }
                }
            }
        } @else {
            p { "On " (name) ": " (case.verdict()) "." }
        }
        @for (gate, reason) in case.unchecked() {
            p { "On " (name) ", " (gate) " not checked: " (reason) "." }
        }
    }
}

fn sizes(size: &Size) -> Markup {
    let table = |heading: &str, name: fn(&Piece) -> &str| {
        let groups = size.by(|piece| (&*piece.part, name(piece)));
        let largest = groups.first().map_or(1, |&(_, bytes)| bytes.max(1));
        html! {
            table {
                tr { th.number { "bytes" } th {} th { "part" } th { (heading) } }
                @for ((part, name), bytes) in groups {
                    tr {
                        td.number { (grouped(bytes)) }
                        td { div.bar style={ "width:" (bytes * 100 / largest) "%" } {} }
                        td { (part) }
                        td { (name) }
                    }
                }
            }
        }
    };
    html! {
        (table("section", |piece| &piece.section))
        h3 { "By module" }
        (table("module", |piece| &piece.module))
        details { summary { "Every symbol" } (table("symbol", |piece| &piece.symbol)) }
    }
}
