//! Where a program's rules could fire, as far as their text tells.
//!
//! Both answers err on one side only: a rule that is said never to fire somewhere never does,
//! whatever the input.

use std::collections::{HashMap, HashSet};

use soarlet_lang::{
    Action, Condition, Constant, Pattern, Program, Rule, Term, Test, Value, Variable,
};
use soarlet_lang::{binders, equalities};

/// The attributes that a substate has before any rule fires in it.
const OF_SUBSTATE: [&str; 13] = [
    "attribute",
    "choices",
    "epmem",
    "impasse",
    "item",
    "item-count",
    "non-numeric",
    "non-numeric-count",
    "quiescence",
    "reward-link",
    "smem",
    "superstate",
    "type",
];

/// The others that need no rule: the top state's, and what a command on the output link is given.
const GIVEN: [&str; 2] = ["io", "status"];

/// Whether any rule could fire in a substate. The first to do so would have to match one that
/// has only what the architecture gave it.
pub fn fires_in_substates(program: &Program) -> bool {
    let idle = HashSet::<_>::from_iter(idle_rules(program).into_iter().map(|it| &it.0.name));
    program
        .rules
        .iter()
        .filter(|it| !idle.contains(&it.name))
        .any(|rule| {
            let is_not_bare = |id| {
                let mut on_it = positives(rule).filter(|it| binders(&it.id).any(|it| it == id));
                on_it.any(rules_out_bare_substate)
            };
            starts(rule).any(|pattern| !binders(&pattern.id).any(is_not_bare))
        })
}

/// The rules that can never fire, each with a condition that nothing can match. It asks a
/// state, or an object that rules made, for what no rule that can fire gives to anything.
pub fn idle_rules(program: &Program) -> Vec<(&Rule, &Pattern)> {
    let (mut made, mut waiting) = (Made::default(), Vec::from_iter(&program.rules));
    loop {
        let (count, mut idle) = (waiting.len(), Vec::new());
        for rule in waiting {
            match made.unmet(rule) {
                Some(pattern) => idle.push((rule, pattern)),
                None => made.add(rule),
            }
        }
        if idle.len() == count {
            return idle;
        }
        waiting = idle.into_iter().map(|(rule, _)| rule).collect();
    }
}

pub(crate) fn positives(rule: &Rule) -> impl Iterator<Item = &Pattern> {
    rule.conditions.iter().filter_map(Condition::positive)
}

/// The positive conditions that look for a state, or for any object at all.
fn starts(rule: &Rule) -> impl Iterator<Item = &Pattern> {
    let mut bound = HashSet::new();
    positives(rule).filter(move |pattern| {
        let is_found = binders(&pattern.id).any(|id| bound.contains(&id));
        bound.extend(pattern.fields().into_iter().flat_map(binders));
        !is_found || pattern.id.contains(&Test::State)
    })
}

fn rules_out_bare_substate(pattern: &Pattern) -> bool {
    match pattern.attribute_name() {
        Some("superstate") => constant(&pattern.value).is_some(),
        name => name.is_some_and(|name| !OF_SUBSTATE.contains(&name)),
    }
}

/// The constant that a field must equal.
fn constant(field: &[Test]) -> Option<&Constant> {
    equalities(field).find_map(|term| match term {
        Term::Constant(constant) => Some(constant),
        Term::Variable(_) => None,
    })
}

/// What the rules that can fire give to any identifier.
#[derive(Default)]
struct Made<'a> {
    attributes: HashMap<&'a str, Values>,
    /// Whether some attribute is known only as its rule fires.
    anything: bool,
}

/// The values of one attribute, apart from new identifiers.
#[derive(Default)]
struct Values {
    /// As a rule spells them.
    constants: HashSet<String>,
    /// Whether one is matched or computed, and so may be anything, even an object of the input.
    any: bool,
}

impl<'a> Made<'a> {
    fn add(&mut self, rule: &'a Rule) {
        let fields = positives(rule).flat_map(Pattern::fields);
        let bound: HashSet<Variable> = fields.flat_map(binders).collect();
        for action in &rule.actions {
            let Action::Make {
                attribute, value, ..
            } = action
            else {
                continue;
            };
            let Some(name) = attribute.term().and_then(Term::symbol) else {
                self.anything = true;
                continue;
            };
            let values = self.attributes.entry(name).or_default();
            match value {
                Value::Term(Term::Constant(it)) => drop(values.constants.insert(it.to_string())),
                Value::Term(Term::Variable(it)) if !bound.contains(it) => {}
                _ => values.any = true,
            }
        }
    }

    fn unmet<'r>(&self, rule: &'r Rule) -> Option<&'r Pattern> {
        // The variables that can be no part of the input.
        let mut inner = HashSet::new();
        for pattern in positives(rule).filter(|_| !self.anything) {
            if pattern.id.contains(&Test::State) {
                inner.extend(binders(&pattern.id));
            }
            let is_inner = binders(&pattern.id).any(|id| inner.contains(&id));
            let Some(name) = pattern.attribute_name().filter(|_| is_inner) else {
                continue;
            };
            let is_given = OF_SUBSTATE.contains(&name) || GIVEN.contains(&name);
            if !is_given && !self.gives(name, constant(&pattern.value)) {
                return Some(pattern);
            }
            let leads_inward = match name {
                "item" | "non-numeric" => !self.gives_any("operator"),
                _ => name == "superstate" || !is_given,
            };
            if leads_inward && !self.gives_any(name) {
                inner.extend(binders(&pattern.value));
            }
        }
        None
    }

    fn gives(&self, attribute: &str, value: Option<&Constant>) -> bool {
        self.attributes.get(attribute).is_some_and(|values| {
            values.any || value.is_none_or(|it| values.constants.contains(&it.to_string()))
        })
    }

    fn gives_any(&self, attribute: &str) -> bool {
        self.attributes.get(attribute).is_some_and(|it| it.any)
    }
}
