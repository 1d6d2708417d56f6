//! `matches` without a rule: what matches, and what waits to fire or to retract.

use soarlet_model::text::{columns, grouped};

use super::command::Matches;
use super::moment::Moment;
use super::trace::Detail;

impl Moment {
    pub fn match_set(&self, what: &Matches) -> String {
        let detail = Detail::of(what.timetags, what.wmes);
        let assertions = |o_supported| {
            let all = self.memory.assertions.iter();
            let wanted = all.filter(|it| it.o_supported == o_supported);
            Vec::from_iter(wanted.map(|it| format!("  {}{}\n", it.rule, detail.show(&it.matched))))
        };
        let retractions = self
            .memory
            .retractions
            .iter()
            .map(|rule| format!("  {rule}\n"));
        let sections = [
            ("O Assertions:\n", what.assertions, assertions(true)),
            ("I Assertions:\n", what.assertions, assertions(false)),
            ("Retractions:\n", what.retractions, retractions.collect()),
        ];
        let is_all = !what.assertions && !what.retractions;
        let mut text = if is_all {
            self.matching_rules()
        } else {
            String::new()
        };
        for (heading, is_asked, lines) in sections {
            if is_asked || is_all && !lines.is_empty() {
                text += heading;
                text.extend(lines);
            }
        }
        text
    }

    fn matching_rules(&self) -> String {
        let rows = Vec::from_iter(self.rules().filter_map(|rule| {
            let count = *self.memory.matches(rule, 0).counts.last()?;
            (count > 0).then(|| [grouped(count), rule.name.clone()])
        }));
        match rows.is_empty() {
            true => "No rule matches.\n".to_owned(),
            false => columns([">matches", "rule"], rows),
        }
    }
}
