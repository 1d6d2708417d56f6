//! Which condition to join next.
//!
//! The network finds elements by identifier, keeps a token for each partial match, and rebuilds
//! all the tokens below a condition whose element changes. So conditions that cut matches come
//! early, and those that multiply them or change often come late.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::conditions::Bindings;
use super::profile::{Profile, SEVERAL};
use crate::print::condition_shape;
use crate::rule::{binders, equalities};
use crate::{Condition, Pattern, Term, Test, Variable};

/// What a join does to the number of partial matches; the best is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    /// The selected operator and its name. Application rules share them, and rest behind them.
    Selects,
    /// Stops each match that lacks a known value.
    Filters,
    /// Stops fewer, as a rule, and keeps a witness for each that it stops.
    Denies,
    /// Binds a single value and tests it.
    Narrows,
    /// Binds a value, out of this many.
    Binds(u32),
}

/// Compared field by field; the least is joined next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cost<'a> {
    effect: Effect,
    changes: bool,
    /// Constant tests that become possible on the value.
    opens_filters: Reverse<usize>,
    /// No condition augments the value.
    is_leaf: bool,
    /// When the identifier was bound: one object is finished before the next is begun.
    recency: Reverse<Option<usize>>,
    /// The rest makes the order independent of how the rule was written.
    shape: usize,
    augmentations: &'a [usize],
}

/// What the conditions of a scope say of one variable.
#[derive(Default)]
struct Object {
    is_selected_operator: bool,
    filters: usize,
    /// The sorted shapes of the conditions on it.
    augmentations: Vec<usize>,
}

/// The costs of the conditions of one scope.
pub(super) struct Costs<'a> {
    profile: &'a Profile,
    conditions: &'a [Condition],
    /// The rank of each condition's text, with its variables' names left out.
    shapes: Vec<usize>,
    objects: FxHashMap<Variable, Object>,
}

fn selects_operator(pattern: &Pattern) -> bool {
    !pattern.acceptable && pattern.attribute_name() == Some("operator")
}

impl<'a> Costs<'a> {
    pub fn new(conditions: &'a [Condition], profile: &'a Profile) -> Self {
        let texts: Vec<_> = conditions.iter().map(text).collect();
        let mut sorted: Vec<_> = texts.iter().collect();
        sorted.sort();
        let shapes: Vec<_> = texts
            .iter()
            .map(|text| sorted.partition_point(|t| *t < text))
            .collect();
        let mut objects: FxHashMap<Variable, Object> = FxHashMap::default();
        for (condition, shape) in conditions.iter().zip(&shapes) {
            let pattern = condition.patterns()[0];
            let is_constant = equalities(&pattern.value).any(|term| term.variable().is_none());
            for id in binders(&pattern.id) {
                let object = objects.entry(id).or_default();
                object.filters += usize::from(is_constant);
                object.augmentations.push(*shape);
            }
            if condition.positive().is_some_and(selects_operator) {
                for value in binders(&pattern.value) {
                    objects.entry(value).or_default().is_selected_operator = true;
                }
            }
        }
        objects
            .values_mut()
            .for_each(|object| object.augmentations.sort_unstable());
        Self {
            profile,
            conditions,
            shapes,
            objects,
        }
    }

    /// The cost of joining the condition at `index` now.
    pub fn of(&self, index: usize, bindings: &Bindings) -> Cost<'_> {
        let (effect, pattern) = match &self.conditions[index] {
            Condition::Positive(pattern) => (self.effect(pattern, bindings), Some(pattern)),
            Condition::Negative(pattern) => (Effect::Denies, Some(pattern)),
            Condition::NegatedConjunction(_) => (Effect::Narrows, None),
        };
        let attribute = pattern.and_then(Pattern::attribute_name);
        let value = self.conditions[index]
            .positive()
            .and_then(|p| self.object(&p.value));
        let augmentations = value.map_or(&[][..], |value| &value.augmentations);
        Cost {
            effect,
            changes: attribute.is_none_or(|attribute| self.profile.changes(attribute)),
            opens_filters: Reverse(value.map_or(0, |value| value.filters)),
            is_leaf: augmentations.is_empty(),
            recency: Reverse(pattern.and_then(|p| binders(&p.id).find_map(|v| bindings.when(v)))),
            shape: self.shapes[index],
            augmentations,
        }
    }

    fn effect(&self, pattern: &Pattern, bindings: &Bindings) -> Effect {
        let is_known = |term: &Term| term.variable().is_none_or(|v| bindings.has(v));
        let knows_value = equalities(&pattern.value).any(is_known);
        let is_operator = || {
            self.object(&pattern.id)
                .is_some_and(|id| id.is_selected_operator)
        };
        let values = match pattern.attribute_name() {
            Some("name") if knows_value && is_operator() => return Effect::Selects,
            _ if selects_operator(pattern) => return Effect::Selects,
            _ if !equalities(&pattern.attribute).any(is_known) => {
                let attributes = if pattern.attribute.len() > 1 { 1 } else { 2 };
                return Effect::Binds(attributes * if knows_value { 1 } else { SEVERAL });
            }
            _ if knows_value => return Effect::Filters,
            _ if pattern.acceptable => SEVERAL,
            Some(attribute) => self.profile.values(attribute),
            None => 1,
        };
        let is_tested = pattern.value.iter().any(|test| match test {
            Test::Compare(_, term) => is_known(term),
            Test::OneOf(_) | Test::State => true,
        });
        match values {
            1 if is_tested => Effect::Narrows,
            _ => Effect::Binds(values),
        }
    }

    fn object(&self, field: &[Test]) -> Option<&Object> {
        binders(field).find_map(|variable| self.objects.get(&variable))
    }
}

/// A condition's text, without its variables' names or the `state` that any pattern might carry.
fn text(condition: &Condition) -> String {
    let text = condition_shape(condition);
    match condition {
        Condition::Positive(it) | Condition::Negative(it) if !it.id.contains(&Test::State) => text,
        _ => text.replace("(state <", "(<"),
    }
}
