//! What a scenario may say, but is unlikely to mean.

use std::collections::BTreeSet;

use soarlet_agent::{Table, Value};

use super::Scenario;
use super::inputs::Entry;
use super::vocabulary::Vocabulary;

/// The line and the text of each slip in a scenario's entries. One that repeats is told once.
/// A recording has every sensor, whether or not a rule tests it.
pub(super) fn of(
    scenario: &Scenario,
    vocabulary: &Vocabulary,
    is_recording: bool,
) -> Vec<(usize, String)> {
    let mut slips = Slips {
        vocabulary,
        seen: BTreeSet::new(),
        found: Vec::new(),
    };
    let last = scenario.decisions;
    let (due, late) = scenario
        .entries
        .split_at(scenario.entries.partition_point(|it| it.at <= last));
    if let Some(Entry { at, line, .. }) = late.first() {
        let more = match late.len() {
            1 => String::new(),
            count => format!(", and so are {} more", count - 1),
        };
        let slip = format!("this input is for decision {at}, after the run's last ({last}){more}");
        slips.found.push((*line, slip));
    }
    for Entry { line, change, .. } in due.iter().filter(|_| !is_recording) {
        slips.in_table(*line, &change.set);
        slips.in_table(*line, &change.add);
        for attribute in change.remove.iter().flat_map(|path| path.split('.')) {
            slips.in_attribute(*line, attribute);
        }
    }
    for expectation in &scenario.expectations {
        let absent = expectation.absent().flat_map(|path| path.split('.'));
        for attribute in absent.filter(|attribute| *attribute != "status") {
            if slips.seen.insert(("made", attribute)) {
                let slip = vocabulary
                    .unmade(attribute)
                    .map(|slip| format!("this always holds, as {slip}"));
                slips
                    .found
                    .extend(slip.map(|slip| (expectation.line, slip)));
            }
        }
    }
    slips.found.sort();
    slips.found
}

struct Slips<'a> {
    vocabulary: &'a Vocabulary<'a>,
    /// What has been looked at, and of which attribute.
    seen: BTreeSet<(&'static str, &'a str)>,
    found: Vec<(usize, String)>,
}

impl<'a> Slips<'a> {
    fn in_table(&mut self, line: usize, table: &'a Table) {
        for (attribute, values) in table {
            self.in_attribute(line, attribute);
            for value in values {
                match value {
                    Value::Object(table) => self.in_table(line, table),
                    Value::Symbol(symbol) => {
                        let slip = self.vocabulary.text_for_number(attribute, symbol);
                        let slip = slip.filter(|_| self.seen.insert(("value", attribute)));
                        self.found.extend(slip.map(|slip| (line, slip)));
                    }
                    Value::Integer(_) | Value::Float(_) => {}
                }
            }
        }
    }

    fn in_attribute(&mut self, line: usize, attribute: &'a str) {
        if self.seen.insert(("tested", attribute)) {
            self.found
                .extend(self.vocabulary.untested(attribute).map(|slip| (line, slip)));
        }
    }
}
