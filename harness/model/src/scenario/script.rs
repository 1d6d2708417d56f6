//! A scenario with other inputs, and its file.

use std::path::Path;

use soarlet_agent::{Change, Table, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use super::inputs::Entry;
use super::{Scenario, recording};
use crate::Error;

impl Scenario {
    /// The same agent and settings, for so many decisions with these changes, which are in order.
    #[must_use]
    pub fn with_inputs(&self, changes: Vec<(u64, Change)>, decisions: u64) -> Self {
        let entries = changes.into_iter().map(|(at, change)| Entry {
            at,
            line: 0,
            change,
        });
        Self {
            entries: entries.collect(),
            decisions,
            init: self.init.range(..=decisions).copied().collect(),
            ..self.without_inputs()
        }
    }

    /// The text of a file at `path` that runs the agent on its `[[input]]` entries, with no gate.
    pub fn to_toml(&self, path: &Path) -> Result<String, Error> {
        let head = recording::head(self, path).map_err(|cause| Error::writing(path, cause))?;
        let mut text = format!("{head}decisions = {}\ntrace = false\n", self.decisions);
        for Entry { at, change, .. } in &self.entries {
            text += &format!("\n[[input]]\nat = {at}\n");
            text.extend(keys(change).into_iter().map(|key| key + "\n"));
        }
        Ok(text)
    }
}

/// A change as the keys of an `[[input]]`.
pub(super) fn keys(
    Change {
        status,
        remove,
        set,
        add,
    }: &Change,
) -> Vec<String> {
    let statuses = status.iter().map(|it| {
        let key = match it.number {
            1 => it.command.clone(),
            number => format!("{}#{number}", it.command),
        };
        (key, vec![Value::Symbol(it.value.clone())])
    });
    let parts = [
        (!status.is_empty()).then(|| format!("status = {}", inline_table(&statuses.collect()))),
        (!remove.is_empty()).then(|| format!("remove = {}", remove.to_toml_value())),
        (!set.is_empty()).then(|| format!("set = {}", inline_table(set))),
        (!add.is_empty()).then(|| format!("add = {}", inline_table(add))),
    ];
    parts.into_iter().flatten().collect()
}

fn inline_table(table: &Table) -> String {
    let pairs = table.iter().map(|(attribute, values)| {
        let (key, values) = (
            attribute.to_toml_key(),
            Vec::from_iter(values.iter().map(inline_value)),
        );
        match &values[..] {
            [value] => format!("{key} = {value}"),
            _ => format!("{key} = [{}]", values.join(", ")),
        }
    });
    format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
}

fn inline_value(value: &Value) -> String {
    match value {
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Symbol(name) => TomlStringBuilder::new(name).as_basic().to_toml_value(),
        Value::Object(table) => inline_table(table),
    }
}
