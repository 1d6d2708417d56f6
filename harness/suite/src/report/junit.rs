//! JUnit XML.

use std::fmt::{self, Display, Formatter};

use super::case_on;
use super::markup::Escaped;
use crate::results::{Case, Entry, Results, TargetFacts, Verdict};

/// A test suite for each target, with a test case for each scenario.
pub fn junit(results: &Results) -> impl Display {
    fmt::from_fn(move |f| {
        writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        let all = counts(results.cases());
        writeln!(f, r#"<testsuites name="soarlet" {all}>"#)?;
        for target in &results.targets {
            let name = target.name;
            let counts = counts(results.cases().filter(|case| case.target == name));
            writeln!(f, r#"  <testsuite name="{name}" {counts}>"#)?;
            for entry in &results.entries {
                if let Some(case) = case_on(entry, name) {
                    test_case(f, entry, case, target)?;
                }
            }
            writeln!(f, "  </testsuite>")?;
        }
        writeln!(f, "</testsuites>")
    })
}

fn counts<'a>(cases: impl Iterator<Item = &'a Case>) -> String {
    let verdicts = Vec::from_iter(cases.map(Case::verdict));
    let [failures, errors, skipped] = [Verdict::Failed, Verdict::Error, Verdict::NotRun]
        .map(|wanted| verdicts.iter().filter(|&&found| found == wanted).count());
    let tests = verdicts.len();
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}""#)
}

fn test_case(f: &mut Formatter, entry: &Entry, case: &Case, target: &TargetFacts) -> fmt::Result {
    let (name, class) = (Escaped(&entry.name), case.target);
    writeln!(f, r#"    <testcase name="{name}" classname="{class}">"#)?;
    let problems = case.problems.iter().map(ToString::to_string);
    let text = Vec::from_iter(problems.chain(case.not_run.clone())).join("\n\n");
    let element = match case.verdict() {
        Verdict::Passed => None,
        Verdict::Failed => Some("failure"),
        Verdict::Error => Some("error"),
        Verdict::NotRun => Some("skipped"),
    };
    if let Some(element) = element {
        let message = Escaped(text.lines().next().unwrap_or_default());
        let text = Escaped(&text);
        writeln!(
            f,
            r#"      <{element} message="{message}">{text}</{element}>"#
        )?;
    }
    if let Some((_, hertz)) = target.firmware
        && case.summary.decisions > 0
    {
        let figures = Escaped(case.summary.describe(hertz));
        writeln!(f, "      <system-out>{figures}</system-out>")?;
    }
    writeln!(f, "    </testcase>")
}
