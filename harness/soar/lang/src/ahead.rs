//! What is known of a rule's firings before it has any, as far as its text tells.

use std::collections::{HashMap, HashSet};

use crate::rule::binders;
use crate::{Action, Condition, Constant, Function, Pattern, Preference, Rule};
use crate::{Term, Test, Value, Variable};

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

impl Rule {
    fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.conditions.iter().filter_map(Condition::positive)
    }

    fn makes(&self) -> impl Iterator<Item = Make<'_>> {
        self.actions.iter().filter_map(Make::of)
    }

    /// The variables of one field of the positive conditions that are `wanted`.
    fn bound_by(
        &self,
        wanted: impl Fn(&Pattern) -> bool,
        field: fn(&Pattern) -> &[Test],
    ) -> HashSet<Variable> {
        let patterns = self.patterns().filter(|it| wanted(it));
        patterns.flat_map(|it| binders(field(it))).collect()
    }

    fn bound(&self) -> HashSet<Variable> {
        let fields = self.patterns().flat_map(Pattern::fields);
        fields.flat_map(binders).collect()
    }

    /// Its support, if it has no flag for that.
    pub fn outlook(&self) -> Outlook {
        let states = self.bound_by(|it| it.id.contains(&Test::State), |it| &it.id);
        let may_be_operator = |it: &Pattern| it.attribute_name().is_none_or(|it| it == "operator");
        let proposals = self
            .makes()
            .filter(|it| it.attribute == Some("operator") && it.is_acceptable());
        let proposers = Vec::from_iter(proposals.map(|it| it.id));
        if self.makes().next().is_none()
            || proposers.iter().any(|id| states.contains(id))
            || !self
                .patterns()
                .any(|it| !it.acceptable && may_be_operator(it))
        {
            return Outlook::Elaboration;
        }
        let tests_operator = self.patterns().any(|it| {
            !it.acceptable
                && it.attribute_name() == Some("operator")
                && binders(&it.id).any(|id| states.contains(&id))
        });
        let (bound, others) = (
            self.bound(),
            self.bound_by(|it| !may_be_operator(it), |it| &it.value),
        );
        let spares_operator =
            |id| !bound.contains(&id) || states.contains(&id) || others.contains(&id);
        match tests_operator
            && proposers.is_empty()
            && self.makes().all(|it| spares_operator(it.id))
        {
            true => Outlook::Application,
            false => Outlook::Open,
        }
    }

    /// The part of each action in the birth of an identifier, if it has one.
    pub fn births(&self) -> Vec<Option<Birth>> {
        let (bound, objects) = (self.bound(), self.bound_by(|_| true, |it| &it.id));
        let is_new = |variable: Variable| !bound.contains(&variable);
        let makes = Vec::from_iter(self.actions.iter().map(Make::of));
        let numbered = || (0..).zip(&makes).filter_map(|(at, it)| Some((at, (*it)?)));

        // A bearer has a preference of its own, so it is never innate.
        let mut bearers = HashMap::<Variable, usize>::new();
        let parents = HashSet::<_>::from_iter(self.makes().map(|it| it.id));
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
        for make in self.makes() {
            slots
                .entry((make.id, make.attribute))
                .or_default()
                .add(make, is_new);
        }
        let mut births = vec![None; makes.len()];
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
