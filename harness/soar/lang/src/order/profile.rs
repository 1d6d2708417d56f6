//! What a whole program tells about each attribute: how many values it has, and whether they last.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::rule::{binders, equalities};
use crate::{Action, Condition, Preference, Rule, Term};

/// Attributes that Soar gives one value, for as long as their identifier lasts.
const FIXED: [&str; 9] = [
    "attribute",
    "choices",
    "impasse",
    "input-link",
    "io",
    "output-link",
    "quiescence",
    "superstate",
    "type",
];

/// The values to expect of an attribute that is known to have several, but not how many.
pub(super) const SEVERAL: u32 = 10;

#[derive(Debug, Default)]
pub(crate) struct Profile {
    /// From `multi-attributes`, which overrides what the rules show.
    declared: FxHashMap<String, u32>,
    multi_valued: FxHashSet<String>,
    made: FxHashSet<String>,
    rejected: FxHashSet<String>,
}

impl Profile {
    pub fn declare(&mut self, attribute: &str, values: Option<u32>) {
        self.declared
            .insert(attribute.to_owned(), values.unwrap_or(SEVERAL));
    }

    /// Takes a rule that tests or makes two values of one slot as a sign of a multi-attribute.
    pub fn observe(&mut self, rule: &Rule) {
        let mut tested = FxHashMap::default();
        let is_negative = |condition: &&Condition| matches!(condition, Condition::Negative(_));
        let conditions = rule
            .conditions
            .iter()
            .filter(|condition| !is_negative(condition));
        for pattern in conditions.flat_map(Condition::patterns) {
            // Two dot paths through an attribute are usually meant to reach the same value.
            let is_named = |term: &&Term| {
                term.variable()
                    .is_none_or(|v| !rule.variables[v.0].starts_with("v*"))
            };
            if let Some(attribute) = pattern.attribute_name()
                && let Some(value) = equalities(&pattern.value).find(is_named)
                && let slot = (binders(&pattern.id).next(), attribute)
                && tested
                    .insert(slot, value)
                    .is_some_and(|other| other != value)
            {
                self.multi_valued.insert(attribute.to_owned());
            }
        }
        let mut made = FxHashSet::default();
        for action in &rule.actions {
            if let Action::Make {
                id,
                attribute,
                preference,
                ..
            } = action
                && let Some(attribute) = attribute.term().and_then(Term::symbol)
            {
                let seen_in = match preference {
                    Preference::Reject => &mut self.rejected,
                    _ if made.insert((id, attribute)) => &mut self.made,
                    _ => &mut self.multi_valued,
                };
                seen_in.insert(attribute.to_owned());
            }
        }
    }

    /// How many values to expect in a slot, not counting acceptable preferences.
    pub(super) fn values(&self, attribute: &str) -> u32 {
        match self.declared.get(attribute) {
            _ if attribute == "operator" => 1,
            Some(values) => *values,
            None if FIXED.contains(&attribute) => 1,
            None if attribute == "item" || self.multi_valued.contains(attribute) => SEVERAL,
            None => 1,
        }
    }

    /// The attributes that are expected to have several values, in order, each with how many.
    pub fn multi_attributes(&self) -> Vec<(String, u32)> {
        let known = self.declared.keys().chain(&self.multi_valued);
        let names = BTreeSet::from_iter(known.map(String::as_str));
        let values = names
            .into_iter()
            .map(|name| (name.to_owned(), self.values(name)));
        values.filter(|&(_, values)| values > 1).collect()
    }

    /// Whether values come and go. An attribute that no rule makes is taken for input.
    pub(super) fn changes(&self, attribute: &str) -> bool {
        attribute == "operator"
            || !FIXED.contains(&attribute)
                && (self.rejected.contains(attribute) || !self.made.contains(attribute))
    }
}
