//! The attributes that an agent tests, against which a sensor log's header is read.

use std::collections::BTreeSet;

use soarlet_lang::{Condition, Constant, Program, Relation, Term, Test};

#[derive(Default)]
pub(super) struct Vocabulary<'a> {
    attributes: BTreeSet<&'a str>,
    /// Whether some condition can match an attribute that it does not name.
    open: bool,
}

/// What a word of a header stands for.
pub(super) enum Meaning<'a> {
    Attribute(&'a str),
    /// No rule can match it.
    Untested,
    /// It is either of these, in another spelling.
    Ambiguous(&'a str, &'a str),
}

impl<'a> Vocabulary<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut vocabulary = Self::default();
        for rule in &program.rules {
            vocabulary.add(&rule.conditions);
        }
        vocabulary
    }

    fn add(&mut self, conditions: &'a [Condition]) {
        for condition in conditions {
            match condition {
                Condition::NegatedConjunction(inner) => self.add(inner),
                Condition::Positive(pattern) | Condition::Negative(pattern) => {
                    let constants = pattern.attribute.iter().flat_map(|test| match test {
                        Test::Compare(Relation::Equal, Term::Constant(constant)) => {
                            std::slice::from_ref(constant)
                        }
                        Test::OneOf(constants) => constants,
                        _ => &[],
                    });
                    self.open |= constants.clone().next().is_none();
                    for constant in constants {
                        if let Constant::Symbol(name) = constant {
                            self.attributes.insert(name);
                        }
                    }
                }
            }
        }
    }

    /// Reads `Sensor 1` as `sensor-1`, if that is what the rules test.
    pub fn meaning<'w>(&'w self, word: &'w str) -> Meaning<'w> {
        if self.attributes.contains(word) {
            return Meaning::Attribute(word);
        }
        let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-'], "");
        let wanted = plain(word);
        let mut alike = self.attributes.iter().filter(|name| plain(name) == wanted);
        match (alike.next(), alike.next()) {
            (Some(one), Some(other)) => Meaning::Ambiguous(one, other),
            (Some(name), None) => Meaning::Attribute(name),
            (None, _) if self.open => Meaning::Attribute(word),
            (None, _) => Meaning::Untested,
        }
    }
}
