//! What is known of a rule's firings before it has any, as far as its text tells.

use std::collections::{HashMap, HashSet};

use soarlet_lang::binders;
use soarlet_lang::{Action, Constant, Function, Pattern, Preference, Rule};
use soarlet_lang::{Term, Test, Value, Variable};

use crate::reach::positives;

/// The support of a rule that declares none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Every match has i-support.
    Elaboration,
    /// It tests a state's operator, and has o-support unless another attribute leads it there too.
    Application,
    /// Only a match can tell.
    Open,
}

/// What an action has to do with the identifiers that its firing makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Birth {
    /// It is sure to link to one that has innate elements.
    Bearer,
    /// It makes an element of one acceptable, and no other action can be about that element.
    Innate,
}

/// An action that makes a preference.
#[derive(Clone, Copy)]
struct Make<'a> {
    id: Variable,
    attribute: Option<&'a str>,
    value: &'a Value,
    preference: Preference,
}

impl<'a> Make<'a> {
    fn of(action: &'a Action) -> Option<Self> {
        match action {
            Action::Call(_) => None,
            Action::Make {
                id,
                attribute,
                value,
                preference,
                ..
            } => Some(Self {
                id: *id,
                attribute: attribute.term().and_then(Term::symbol),
                value,
                preference: *preference,
            }),
        }
    }

    fn is_acceptable(&self) -> bool {
        self.preference == Preference::Acceptable
    }

    fn variable(&self) -> Option<Variable> {
        self.value.term()?.variable()
    }
}

fn makes(rule: &Rule) -> impl Iterator<Item = Make<'_>> {
    rule.actions.iter().filter_map(Make::of)
}

/// The variables of one field of the positive conditions that are `wanted`.
fn bound_by(
    rule: &Rule,
    wanted: impl Fn(&Pattern) -> bool,
    field: fn(&Pattern) -> &[Test],
) -> HashSet<Variable> {
    let patterns = positives(rule).filter(|it| wanted(it));
    patterns.flat_map(|it| binders(field(it))).collect()
}

fn bound(rule: &Rule) -> HashSet<Variable> {
    let fields = positives(rule).flat_map(Pattern::fields);
    fields.flat_map(binders).collect()
}

/// The support of a rule, if it has no flag for that.
pub fn outlook(rule: &Rule) -> Outlook {
    let states = bound_by(rule, |it| it.id.contains(&Test::State), |it| &it.id);
    let may_be_operator = |it: &Pattern| it.attribute_name().is_none_or(|it| it == "operator");
    let proposals = makes(rule).filter(|it| it.attribute == Some("operator") && it.is_acceptable());
    let proposers = Vec::from_iter(proposals.map(|it| it.id));
    if makes(rule).next().is_none()
        || proposers.iter().any(|id| states.contains(id))
        || !positives(rule).any(|it| !it.acceptable && may_be_operator(it))
    {
        return Outlook::Elaboration;
    }
    let tests_operator = positives(rule).any(|it| {
        !it.acceptable
            && it.attribute_name() == Some("operator")
            && binders(&it.id).any(|id| states.contains(&id))
    });
    let (bound, others) = (
        bound(rule),
        bound_by(rule, |it| !may_be_operator(it), |it| &it.value),
    );
    let spares_operator = |id| !bound.contains(&id) || states.contains(&id) || others.contains(&id);
    match tests_operator && proposers.is_empty() && makes(rule).all(|it| spares_operator(it.id)) {
        true => Outlook::Application,
        false => Outlook::Open,
    }
}

/// The part of each action in the birth of an identifier, if it has one.
pub fn births(rule: &Rule) -> Vec<Option<Birth>> {
    let (bound, objects) = (bound(rule), bound_by(rule, |_| true, |it| &it.id));
    let is_new = |variable: Variable| !bound.contains(&variable);
    let actions = Vec::from_iter(rule.actions.iter().map(Make::of));
    let numbered = || {
        (0..)
            .zip(&actions)
            .filter_map(|(at, it)| Some((at, (*it)?)))
    };

    // A bearer has a preference of its own, so it is never innate.
    let mut bearers = HashMap::<Variable, usize>::new();
    let parents = HashSet::<_>::from_iter(makes(rule).map(|it| it.id));
    for (at, make) in numbered() {
        let is_sure = make.is_acceptable()
            && make.attribute.is_some()
            && (is_new(make.id) || objects.contains(&make.id));
        let child = make
            .variable()
            .filter(|&it| is_new(it) && parents.contains(&it));
        if let Some(child) = child.filter(|_| is_sure) {
            bearers.entry(child).or_insert(at);
        }
    }

    let mut slots = HashMap::<_, Slot>::new();
    for make in makes(rule) {
        slots
            .entry((make.id, make.attribute))
            .or_default()
            .add(make, is_new);
    }
    let mut births = vec![None; actions.len()];
    for (at, make) in numbered() {
        let copies = matches!(make.value, Value::Call(it) if it.function == Function::DeepCopy);
        if let Some(&bearer) = bearers.get(&make.id)
            && make.is_acceptable()
            && !copies
            && make.variable().and_then(|it| bearers.get(&it)) != Some(&at)
            && !slots.contains_key(&(make.id, None))
            && slots[&(make.id, make.attribute)].has_distinct_values()
        {
            (births[at], births[bearer]) = (Some(Birth::Innate), Some(Birth::Bearer));
        }
    }
    births
}

/// The values that a rule's actions give to one attribute of one identifier.
#[derive(Default)]
struct Slot<'a> {
    actions: usize,
    symbols: HashSet<&'a str>,
    integers: HashSet<i64>,
    new_identifiers: HashSet<Variable>,
}

impl<'a> Slot<'a> {
    fn add(&mut self, make: Make<'a>, is_new: impl Fn(Variable) -> bool) {
        self.actions += 1;
        match make.value.term() {
            Some(Term::Constant(Constant::Symbol(name))) => self.symbols.insert(name),
            Some(&Term::Constant(Constant::Integer(number))) => self.integers.insert(number),
            Some(&Term::Variable(it)) if is_new(it) => self.new_identifiers.insert(it),
            _ => false,
        };
    }

    fn has_distinct_values(&self) -> bool {
        let known = self.symbols.len() + self.integers.len() + self.new_identifiers.len();
        self.actions == 1 || self.actions == known
    }
}
