//! The rules loaded so far.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::diagnostic::{Problem, quoted};
use crate::order::{Profile, order};
use crate::parser::Draft;
use crate::print::shape;
use crate::{Action, Constant, Kind, Preference, Rule, Term, Value};

struct Entry {
    draft: Draft,
    shape: String,
}

#[derive(Default)]
pub(crate) struct RuleSet {
    /// For each [`Kind`], by serial number.
    entries: [BTreeMap<usize, Entry>; 3],
    places: HashMap<String, (Kind, usize)>,
    names_by_shape: HashMap<String, String>,
    serial: usize,
    /// The rules up to this serial number are in their final order already.
    resumed: usize,
    pub profile: Profile,
}

impl RuleSet {
    /// Goes on from the rules of a finished program.
    pub fn resume(rules: Vec<Rule>) -> Self {
        let mut set = Self::default();
        for rule in rules {
            let draft = Draft {
                rule,
                mentions: Vec::new(),
            };
            let sides = order(&draft, &Profile::default(), &mut Vec::new());
            let shape = sides.map(|(conditions, actions)| shape(&conditions, &actions));
            set.insert(draft, shape.unwrap_or_default());
        }
        set.resumed = set.serial;
        set
    }

    /// Adds a rule in place of any of its name, unless it has errors or is a duplicate.
    pub fn add(&mut self, draft: Draft, problems: &mut Vec<Problem>) {
        let rule = &draft.rule;
        self.excise(&rule.name);
        // An empty profile gives an order that does not depend on what else has been loaded.
        let Some((conditions, actions)) = order(&draft, &Profile::default(), problems) else {
            return;
        };
        let shape = shape(&conditions, &actions);
        if let Some(original) = self.names_by_shape.get(&shape) {
            let (name, original) = (quoted(&rule.name), quoted(original));
            let message = format!("{name} is ignored: it is a duplicate of {original}");
            return problems
                .push(Problem::warning(rule.span, message).help("remove one of the two"));
        }
        self.insert(draft, shape);
    }

    fn insert(&mut self, draft: Draft, shape: String) {
        let rule = &draft.rule;
        self.serial += 1;
        self.places
            .insert(rule.name.clone(), (rule.kind, self.serial));
        self.names_by_shape.insert(shape.clone(), rule.name.clone());
        self.entries[rule.kind as usize].insert(self.serial, Entry { draft, shape });
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Returns whether there was such a rule.
    pub fn excise(&mut self, name: &str) -> bool {
        let place = self.places.remove(name);
        place
            .and_then(|(kind, serial)| self.entries[kind as usize].remove(&serial))
            .map(|entry| self.names_by_shape.remove(&entry.shape))
            .is_some()
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Rule> {
        let (kind, serial) = self.places.get(name)?;
        Some(&mut self.entries[*kind as usize].get_mut(serial)?.draft.rule)
    }

    /// Removes the rules whose one action is a numeric preference, which Soar could learn.
    pub fn excise_numeric(&mut self) {
        let rules = self.entries.iter().flat_map(BTreeMap::values);
        let numeric = rules.map(|entry| &entry.draft.rule).filter(|rule| {
            matches!(
                &rule.actions[..],
                [Action::Make {
                    preference: Preference::Indifferent,
                    referent: Some(Value::Term(Term::Constant(
                        Constant::Integer(_) | Constant::Float(_)
                    ))),
                    ..
                }]
            )
        });
        for name in Vec::from_iter(numeric.map(|rule| rule.name.clone())) {
            self.excise(&name);
        }
    }

    pub fn excise_kind(&mut self, kind: Kind) {
        for entry in std::mem::take(&mut self.entries[kind as usize]).into_values() {
            self.places.remove(&entry.draft.rule.name);
            self.names_by_shape.remove(&entry.shape);
        }
    }

    pub fn excise_all_but(&mut self, kept: &HashSet<String>) {
        let others = self.places.keys().filter(|name| !kept.contains(*name));
        for name in Vec::from_iter(others.cloned()) {
            self.excise(&name);
        }
    }

    /// The rules, ordered in the light of the whole program.
    pub fn finish(mut self) -> (Vec<Rule>, Profile) {
        let entries: BTreeMap<_, _> = self.entries.into_iter().flatten().collect();
        for entry in entries.values() {
            self.profile.observe(&entry.draft.rule);
        }
        let ordered = entries.into_iter().map(|(serial, Entry { draft, .. })| {
            if serial <= self.resumed {
                return draft.rule;
            }
            let (conditions, actions) = order(&draft, &self.profile, &mut Vec::new())
                .expect("the rule was checked when it was added");
            Rule {
                conditions,
                actions,
                ..draft.rule
            }
        });
        (ordered.collect(), self.profile)
    }
}
