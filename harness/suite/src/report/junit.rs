//! JUnit XML.

use std::time::Duration;

use maud::{Markup, PreEscaped, html};

use super::case_on;
use super::markup::document;
use crate::results::{Case, Entry, Results, TargetFacts, Verdict};

/// A test suite for each target, with a test case for each scenario.
pub fn junit(results: &Results) -> String {
    let all = Totals::of(results.cases());
    document(html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="soarlet" tests=(all.tests) failures=(all.failures) errors=(all.errors)
            skipped=(all.skipped) time=(seconds(all.time))
        {
            @for target in &results.targets { "\n" (test_suite(results, target)) }
        }
    })
}

struct Totals {
    tests: usize,
    failures: usize,
    errors: usize,
    skipped: usize,
    time: Duration,
}

impl Totals {
    fn of<'a>(cases: impl Iterator<Item = &'a Case>) -> Self {
        let cases = Vec::from_iter(cases);
        let count = |verdict| {
            cases
                .iter()
                .filter(|case| case.verdict() == verdict)
                .count()
        };
        Self {
            tests: cases.len(),
            failures: count(Verdict::Failed),
            errors: count(Verdict::Error),
            skipped: count(Verdict::NotRun),
            time: cases.iter().map(|case| case.time).sum(),
        }
    }
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

fn test_suite(results: &Results, target: &TargetFacts) -> Markup {
    let own = Totals::of(results.cases().filter(|case| case.target == target.name));
    html! {
        testsuite name=(target.name) tests=(own.tests) failures=(own.failures) errors=(own.errors)
            skipped=(own.skipped) time=(seconds(own.time))
        {
            @for entry in &results.entries {
                @if let Some(case) = case_on(entry, target.name) { "\n" (test_case(entry, case, target)) }
            }
        }
    }
}

fn test_case(entry: &Entry, case: &Case, target: &TargetFacts) -> Markup {
    let problems = case.problems.iter().map(ToString::to_string);
    let text = Vec::from_iter(problems.chain(case.not_run.clone())).join("\n\n");
    let message = text.lines().next().unwrap_or_default();
    let unchecked = case
        .unchecked()
        .map(|(gate, reason)| format!("{gate} not checked: {reason}\n"));
    let measured = target
        .firmware
        .as_ref()
        .filter(|_| case.summary.decisions > 0);
    let board = case.provenance.iter().map(|board| format!("on {board}\n"));
    let out = String::from_iter(
        board
            .chain(unchecked)
            .chain(measured.map(|(_, hertz)| case.summary.describe(*hertz))),
    );
    html! {
        testcase name=(entry.name) classname=(case.target) time=(seconds(case.time)) {
            @match case.verdict() {
                Verdict::Passed => {}
                Verdict::Failed => { failure message=(message) { (text) } }
                Verdict::Error => { error message=(message) { (text) } }
                Verdict::NotRun => { skipped message=(message) { (text) } }
            }
            @if !out.is_empty() { system-out { (out) } }
            @if !entry.warnings.is_empty() { system-err { (entry.warnings.join("\n")) } }
        }
    }
}
