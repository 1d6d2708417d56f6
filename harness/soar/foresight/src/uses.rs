//! What a program's rules could ask of the architecture. The rest need not be in working memory.

use std::collections::BTreeSet;
use std::iter::once;

use rustc_hash::FxHashSet;

use soarlet_lang::{Action, Condition, Constant, Function, Pattern, Preference, Rule};
use soarlet_lang::{Term, Test, Value, Variable};
use soarlet_lang::{binders, equalities};

/// The attributes of the identifiers that `^epmem` and `^smem` lead to.
const BELOW_LINKS: [&str; 3] = ["command", "result", "present-id"];

/// What some rules name, and what they could find without naming it.
#[derive(Clone, Debug, Default)]
pub struct Uses<'a> {
    /// Their symbolic constants.
    pub symbols: BTreeSet<&'a str>,
    /// For each identifier to which no state leads, an attribute that it must have, if that is known.
    pub unconnected: BTreeSet<Option<&'a str>>,
    /// Whether some action prohibits an operator.
    pub prohibits: bool,
    /// Whether a variable attribute could match a state's `^non-numeric`.
    any_item: bool,
    /// Whether a variable attribute, a function or the output link could reach a state's links.
    any_link: bool,
    /// Whether all that describes a state could be seen, whatever rules name.
    pub whole_states: bool,
}

impl<'a> Uses<'a> {
    /// Looks through `rules`, whose conditions are in join order.
    pub fn of(rules: &'a [Rule]) -> Self {
        let mut uses = Self::default();
        let holders = Holders::of(rules);
        for rule in rules {
            let states = holders.states_in(rule);
            uses.conditions(
                &rule.conditions,
                &states,
                &mut FxHashSet::default(),
                &mut FxHashSet::default(),
            );
            uses.actions(rule, &states);
        }
        // Any state that rules store could come to lie below the output link.
        let mut patterns = rules
            .iter()
            .flat_map(|it| &it.conditions)
            .flat_map(Condition::patterns);
        uses.whole_states |= holders != Holders::default()
            && (uses.symbols.contains("output-link")
                || patterns.any(|it| !is_constant(&it.attribute)));
        uses
    }

    /// Whether a rule could test this link of a state: `reward-link`, `epmem` or `smem`.
    pub fn link(&self, attribute: &str) -> bool {
        self.any_link || self.symbols.contains(attribute)
    }

    /// Whether a rule could test this attribute that describes a state, such as `choices`.
    pub fn description(&self, attribute: &str) -> bool {
        self.whole_states || self.symbols.contains(attribute)
    }

    /// Whether a rule could test a substate's `^non-numeric` or `^non-numeric-count`.
    pub fn non_numeric(&self) -> bool {
        let names = ["non-numeric", "non-numeric-count"];
        self.any_item || names.iter().any(|name| self.symbols.contains(name))
    }

    /// Whether these rules need something of the architecture that `others` do not.
    pub fn exceed(&self, others: &Self) -> bool {
        let needs = |uses: &Self| {
            let [a, b, c] = ["reward-link", "epmem", "smem"].map(|link| uses.link(link));
            [a, b, c, uses.non_numeric(), uses.prohibits]
        };
        let mut pairs = needs(self).into_iter().zip(needs(others));
        pairs.any(|(ours, theirs)| ours && !theirs)
            || !self.unconnected.is_subset(&others.unconnected)
    }

    /// `bound` has the variables of the scopes around, and `values` those that must be a value.
    fn conditions(
        &mut self,
        conditions: &'a [Condition],
        states: &FxHashSet<Variable>,
        bound: &mut FxHashSet<Variable>,
        values: &mut FxHashSet<Variable>,
    ) {
        let positives = || conditions.iter().filter_map(Condition::positive);
        values.extend(positives().flat_map(|pattern| binders(&pattern.value)));
        let could_be_link = |value: &[Test]| {
            let is_tested = |pattern: &&Pattern| {
                binders(&pattern.id).any(|id| binders(value).any(|it| it == id))
            };
            let mut below = positives()
                .filter(is_tested)
                .filter_map(Pattern::attribute_name);
            !is_constant(value) && below.all(|name| BELOW_LINKS.contains(&name))
        };
        for condition in conditions {
            let pattern = match condition {
                Condition::Positive(pattern) | Condition::Negative(pattern) => pattern,
                Condition::NegatedConjunction(inner) => {
                    self.conditions(inner, states, &mut bound.clone(), &mut values.clone());
                    continue;
                }
            };
            for test in pattern.fields().into_iter().flatten() {
                match test {
                    Test::Compare(_, term) => self.symbols.extend(term.symbol()),
                    Test::OneOf(options) => self.symbols.extend(options.iter().filter_map(name)),
                    Test::State => {}
                }
            }
            let is_connected = pattern.id.contains(&Test::State)
                || binders(&pattern.id).any(|id| bound.contains(&id));
            if !is_connected {
                let others = positives().filter(|other| {
                    binders(&other.id).any(|id| binders(&pattern.id).any(|it| it == id))
                });
                let mut own = once(pattern).chain(others).filter(|it| !it.acceptable);
                self.unconnected
                    .insert(own.find_map(Pattern::attribute_name));
            }
            let is_open = (!is_connected || binders(&pattern.id).any(|id| states.contains(&id)))
                && !pattern.acceptable
                && !is_constant(&pattern.attribute);
            self.whole_states |= is_open;
            if is_open && !binders(&pattern.attribute).any(|it| values.contains(&it)) {
                self.any_item = true;
                self.any_link |= could_be_link(&pattern.value);
            }
            if condition.positive().is_some() {
                bound.extend(pattern.fields().into_iter().flat_map(binders));
            }
        }
    }

    fn actions(&mut self, rule: &'a Rule, states: &FxHashSet<Variable>) {
        let patterns = rule.conditions.iter().filter_map(Condition::positive);
        let links = patterns.filter(|pattern| pattern.attribute_name() == Some("output-link"));
        let mut output: FxHashSet<_> = links.flat_map(|link| binders(&link.value)).collect();
        for action in &rule.actions {
            match action {
                Action::Call(call) => call.arguments.iter().for_each(|it| self.value(it)),
                Action::Make {
                    id,
                    attribute,
                    value,
                    preference,
                    referent,
                    ..
                } => {
                    [attribute, value]
                        .into_iter()
                        .chain(referent)
                        .for_each(|it| self.value(it));
                    self.prohibits |= *preference == Preference::Prohibit;
                    if let Some(value) = variable(value).filter(|_| output.contains(id)) {
                        self.any_link |= states.contains(&value);
                        output.insert(value);
                    }
                }
            }
        }
    }

    fn value(&mut self, value: &'a Value) {
        match value {
            Value::Term(term) => self.symbols.extend(term.symbol()),
            Value::Call(call) => {
                self.any_link |= matches!(call.function, Function::DeepCopy | Function::Size);
                call.arguments.iter().for_each(|it| self.value(it));
            }
        }
    }
}

/// The attributes to which rules could give a state for a value.
#[derive(Clone, Default, PartialEq)]
struct Holders<'a> {
    named: BTreeSet<&'a str>,
    /// Whether that could be any attribute.
    any: bool,
}

impl<'a> Holders<'a> {
    fn of(rules: &'a [Rule]) -> Self {
        let mut holders = Self::default();
        loop {
            let before = holders.clone();
            rules.iter().for_each(|rule| holders.add(rule));
            if holders == before {
                return holders;
            }
        }
    }

    fn add(&mut self, rule: &'a Rule) {
        let states = self.states_in(rule);
        for action in &rule.actions {
            if let Action::Make {
                attribute, value, ..
            } = action
                && let Some(value) = variable(value).filter(|it| states.contains(it))
            {
                // An element that is copied whole gives its attribute no new kind of value.
                let is_copied = |pattern: &Pattern| {
                    binders(&pattern.value).any(|it| it == value)
                        && binders(&pattern.attribute).any(|it| Some(it) == variable(attribute))
                };
                match attribute.term().and_then(Term::symbol) {
                    Some(name) => drop(self.named.insert(name)),
                    None => {
                        self.any |= !rule
                            .conditions
                            .iter()
                            .filter_map(Condition::positive)
                            .any(is_copied)
                    }
                }
            }
        }
    }

    /// The variables of `rule` that could be bound to a state.
    fn states_in(&self, rule: &Rule) -> FxHashSet<Variable> {
        let mut states = FxHashSet::default();
        for pattern in rule.conditions.iter().flat_map(Condition::patterns) {
            if pattern.id.contains(&Test::State) {
                states.extend(binders(&pattern.id));
            }
            let holds_state = match pattern.attribute_name() {
                Some(name) => name == "superstate" || self.named.contains(name),
                None => {
                    !self.named.is_empty() || binders(&pattern.id).any(|id| states.contains(&id))
                }
            };
            if holds_state || self.any {
                states.extend(binders(&pattern.value));
            }
        }
        states
    }
}

/// Whether a field must be one of some constants.
fn is_constant(field: &[Test]) -> bool {
    field.iter().any(|test| matches!(test, Test::OneOf(_)))
        || equalities(field).any(|term| term.variable().is_none())
}

fn name(constant: &Constant) -> Option<&str> {
    match constant {
        Constant::Symbol(name) => Some(name),
        _ => None,
    }
}

fn variable(value: &Value) -> Option<Variable> {
    value.term()?.variable()
}
