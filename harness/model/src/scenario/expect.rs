//! `[[expect]]` entries, and holding a run to them.

use std::collections::BTreeMap;

use soarlet_agent::{Row, RowKind, Table, Value};

use super::Scenario;
use crate::Step;
use crate::text::printable;

/// What must hold at the end of some decision from `at` to `last`.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub at: u64,
    last: u64,
    pub line: usize,
    operator: Option<String>,
    /// Dotted paths, each with all of its values as the trace spells them, in order.
    output: Vec<(String, Vec<String>)>,
}

impl Expectation {
    pub fn new(
        at: u64,
        within: u64,
        line: usize,
        operator: Option<String>,
        output: &Table,
    ) -> Self {
        Self {
            at,
            last: at.saturating_add(within),
            line,
            operator,
            output: flatten(output),
        }
    }

    /// The paths that must have no value.
    pub fn absent(&self) -> impl Iterator<Item = &str> {
        let absent = self.output.iter().filter(|(_, values)| values.is_empty());
        absent.map(|(path, _)| &**path)
    }
}

fn flatten(table: &Table) -> Vec<(String, Vec<String>)> {
    let mut paths = Vec::new();
    for (attribute, values) in table {
        if let [Value::Object(child)] = &values[..]
            && !child.is_empty()
        {
            let below = flatten(child).into_iter();
            paths.extend(below.map(|(path, values)| (format!("{attribute}.{path}"), values)));
        } else {
            let mut values: Vec<_> = values.iter().map(spelled).collect();
            values.sort();
            paths.push((attribute.clone(), values));
        }
    }
    paths
}

fn spelled(value: &Value) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:.6}"),
        Value::Symbol(name) => name.clone(),
        Value::Object(_) => "*".to_owned(),
    }
}

/// Follows a run, and notes each expectation that it does not meet.
pub struct Expectations<'a> {
    scenario: &'a Scenario,
    pending: &'a [Expectation],
    /// Those whose time has begun, and that have not held yet.
    open: Vec<&'a Expectation>,
    /// The latest decision that any of those saw, and its first row.
    latest: (u64, Vec<Row>),
    /// The output snapshot: the values of each path, in order.
    output: BTreeMap<String, Vec<String>>,
    failures: Vec<String>,
}

impl<'a> Expectations<'a> {
    /// Starts before the first decision of `scenario`.
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            pending: &scenario.expectations,
            open: Vec::new(),
            latest: (0, Vec::new()),
            output: BTreeMap::new(),
            failures: Vec::new(),
        }
    }

    /// Takes in the next decision.
    #[inline]
    pub fn observe(&mut self, step: &Step) {
        if self.pending.is_empty() && self.open.is_empty() {
            return;
        }
        step.rows.iter().for_each(|row| self.follow_output(row));
        while let [next, later @ ..] = self.pending
            && next.at == step.decision
        {
            self.pending = later;
            self.open.push(next);
        }
        for expectation in std::mem::take(&mut self.open) {
            let problems = self.problems(expectation, step.rows);
            if !problems.is_empty() && step.decision < expectation.last {
                self.open.push(expectation);
            } else {
                problems
                    .iter()
                    .for_each(|problem| self.fail(expectation, problem));
            }
        }
        if !self.open.is_empty() {
            self.latest = (step.decision, step.rows.iter().take(1).cloned().collect());
        }
    }

    /// How many are for decisions after the last that the run was to make.
    pub fn cut_off(&self) -> usize {
        self.pending
            .iter()
            .filter(|it| it.at > self.scenario.decisions)
            .count()
    }

    /// A message for each expectation that failed, or that the run did not reach.
    pub fn failures(mut self) -> Vec<String> {
        let limit = self.scenario.decisions;
        for expectation in std::mem::take(&mut self.open) {
            for problem in self.problems(expectation, &self.latest.1) {
                self.fail(
                    expectation,
                    &format!(
                        "{problem}, when the run ended at decision {}",
                        self.latest.0
                    ),
                );
            }
        }
        for expectation in self.pending.iter().filter(|it| it.at <= limit) {
            self.fail(expectation, "the run ended before it");
        }
        self.failures
    }

    fn follow_output(&mut self, row: &Row) {
        if !matches!(row.event, RowKind::Output | RowKind::Retract) {
            return;
        }
        let values = self.output.entry(row.subject.clone()).or_default();
        match (row.event, values.binary_search(&row.value)) {
            (RowKind::Output, Ok(place) | Err(place)) => values.insert(place, row.value.clone()),
            (_, Ok(place)) => drop(values.remove(place)),
            (_, Err(_)) => {}
        }
        if values.is_empty() {
            self.output.remove(&row.subject);
        }
    }

    fn problems(&self, expectation: &Expectation, rows: &[Row]) -> Vec<String> {
        let mut problems = Vec::new();
        if let Some(wanted) = &expectation.operator {
            let found = match rows.first() {
                Some(row) if row.event == RowKind::Select => {
                    (row.subject != *wanted).then(|| format!("`{}` was selected", row.subject))
                }
                Some(row) if row.event == RowKind::Impasse => Some(format!(
                    "there was an impasse ({} {})",
                    row.subject, row.value
                )),
                _ => Some("none was selected".to_owned()),
            };
            problems.extend(
                found.map(|found| format!("expected the operator `{wanted}`, but {found}")),
            );
        }
        for (path, wanted) in &expectation.output {
            let found = self.output.get(path).map_or(&[][..], Vec::as_slice);
            if found != wanted {
                let (wanted, found) = (listed(wanted), listed(found));
                problems.push(format!(
                    "expected the output `{path}` to be {wanted}, not {found}"
                ));
            }
        }
        problems
    }

    fn fail(&mut self, Expectation { at, last, line, .. }: &Expectation, problem: &str) {
        let path = self.scenario.path.display();
        let when = match at == last {
            true => format!("decision {at}"),
            false => format!("any decision from {at} to {last}"),
        };
        let message = format!("{path}:{line}: expectation at {when}: {problem}");
        self.failures.push(printable(&message));
    }
}

fn listed(values: &[String]) -> String {
    match values {
        [] => "absent".to_owned(),
        _ => format!("`{}`", values.join("` and `")),
    }
}
