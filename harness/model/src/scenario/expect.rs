//! `[[expect]]` entries, and holding a run to them.

use std::collections::BTreeMap;

use soarlet_agent::{Row, RowKind, Table, Value};

use super::Scenario;
use crate::Step;
use crate::text::printable;

/// What must hold at the end of one decision.
#[derive(Clone, Debug)]
pub(crate) struct Expectation {
    pub at: u64,
    pub line: usize,
    operator: Option<String>,
    /// Dotted paths, each with all of its values as the trace spells them, in order.
    output: Vec<(String, Vec<String>)>,
}

impl Expectation {
    pub fn new(at: u64, line: usize, operator: Option<String>, output: &Table) -> Self {
        Self {
            at,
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
            output: BTreeMap::new(),
            failures: Vec::new(),
        }
    }

    /// Takes in the next decision.
    #[inline]
    pub fn observe(&mut self, step: &Step) {
        if self.pending.is_empty() {
            return;
        }
        step.rows.iter().for_each(|row| self.follow_output(row));
        while let [next, later @ ..] = self.pending
            && next.at == step.decision
        {
            self.pending = later;
            self.check(next, step.rows);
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

    fn check(&mut self, expectation: &Expectation, rows: &[Row]) {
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
            if let Some(found) = found {
                let problem = format!("expected the operator `{wanted}`, but {found}");
                self.fail(expectation, &problem);
            }
        }
        for (path, wanted) in &expectation.output {
            let found = self.output.get(path).map_or(&[][..], Vec::as_slice);
            if found != wanted {
                let (wanted, found) = (listed(wanted), listed(found));
                let problem = format!("expected the output `{path}` to be {wanted}, not {found}");
                self.fail(expectation, &problem);
            }
        }
    }

    fn fail(&mut self, Expectation { at, line, .. }: &Expectation, problem: &str) {
        let path = self.scenario.path.display();
        let message = format!("{path}:{line}: expectation at decision {at}: {problem}");
        self.failures.push(printable(&message));
    }
}

fn listed(values: &[String]) -> String {
    match values {
        [] => "absent".to_owned(),
        _ => format!("`{}`", values.join("` and `")),
    }
}
