//! `preferences`: what supports a slot, and which rules made that.

use soarlet_inspect::Symbol;
use soarlet_model::Error;
use soarlet_model::text::columns;

use super::command::Preferences;
use super::line::constant;
use super::moment::Moment;
use super::trace::{self, Detail};

impl Moment {
    pub fn preferences(&self, what: &Preferences) -> Result<String, Error> {
        let id = self.identifier(&what.id)?;
        let is_state = self.memory.states.iter().any(|state| state.id == id);
        let attribute = match &what.attribute {
            Some(word) => Some(constant(word.trim_start_matches('^'))?.into()),
            None => (is_state && !what.object).then(|| Symbol::from("operator")),
        };
        let mut preferences = Vec::new();
        if attribute.is_none() && !what.object {
            let others = self.memory.identifiers().filter(|&other| other != id);
            preferences.extend(others.flat_map(|other| self.memory.preferences(other)));
            preferences.retain(|it| it.element.value.id() == Some(id));
        }
        preferences.extend(self.memory.preferences(id));
        preferences.retain(|it| attribute.iter().all(|only| it.element.attribute == *only));
        preferences.sort_by_key(|it| (it.element.id == id, it.kind as u8));
        if preferences.is_empty() {
            return Ok(match attribute {
                None => format!("No preferences for {id}."),
                Some(attribute) if self.memory.slot(id, &attribute).is_empty() => {
                    format!("No preferences for {id} ^{attribute}.")
                }
                Some(attribute) => format!("{id} ^{attribute} is input, or the architecture's."),
            });
        }
        let rows = preferences.iter().map(|preference| {
            [
                trace::preference(preference, |value| trace::named(value, self.name(value))),
                trace::support(preference).to_owned(),
                preference.rule.clone(),
            ]
        });
        let table = columns(["preference", "support", "from"], rows);
        let detail = Detail::of(what.timetags, what.wmes);
        let matched = preferences.iter().map(|it| detail.show(&it.matched));
        let lines = table
            .lines()
            .zip([String::new()].into_iter().chain(matched));
        Ok(lines
            .map(|(line, matched)| format!("{line}{matched}\n"))
            .collect())
    }
}
