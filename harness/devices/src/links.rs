//! Where rules touch the input link, the output link and the commands on it.
//!
//! A variable stands for a link if it is the value of `^input-link` or `^output-link`, or of an
//! attribute to which some rule copies a link.

use std::collections::{BTreeMap, BTreeSet};

use soarlet_lang::{
    Action, Condition, Constant, Pattern, Preference, Program, Relation, Rule, Span, Term, Test,
    Value, Variable,
};

use super::{Name, Role};

/// An identifier that the robot knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Holder {
    State,
    Io,
    InputLink,
    OutputLink,
    Command(Name),
}

impl Holder {
    /// Those that the robot gives it or reads from it.
    pub fn attributes(self) -> Vec<Name> {
        if let Self::Command(command) = self
            && let Role::Command(parameters) = command.role()
        {
            return [parameters, &[Name::Status]].concat();
        }
        let is_on_it = |name: &Name| match name.role() {
            Role::Input(_) => self == Self::InputLink,
            Role::Output(_) | Role::Command(_) => self == Self::OutputLink,
            Role::Parameter(_) | Role::Value => false,
        };
        Name::ALL.iter().copied().filter(is_on_it).collect()
    }
}

/// Any environment may have a `^message` or a `^timer`, but hardly a `^motor-a`.
pub(super) fn is_of_a_port(name: Name) -> bool {
    name.text().contains('-')
}

/// Whether to follow an attribute that a rule does not name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Possible,
    Named,
}

/// A condition or an action on one of those identifiers.
pub(super) struct Mention<'a> {
    pub holder: Holder,
    /// None if it could be any.
    pub attribute: Option<&'a str>,
    /// The constants that its value is compared with. An action's constant counts as an equal.
    pub constants: Vec<(Relation, &'a Constant)>,
    pub is_action: bool,
    pub span: Span,
}

/// A condition or an action with one attribute.
struct Triple<'a> {
    id: Variable,
    is_state: bool,
    attribute: Option<&'a str>,
    values: Vec<Variable>,
    constants: Vec<(Relation, &'a Constant)>,
    is_action: bool,
    span: Span,
}

type Holders = BTreeSet<Holder>;

pub(super) fn mentions(program: &Program, reach: Reach) -> Vec<Mention<'_>> {
    let rules = Vec::from_iter(program.rules.iter().map(triples));
    // What each attribute leads to, on any identifier. None is an attribute that is not named.
    let mut leads = BTreeMap::from([
        (Some("superstate"), Holders::from([Holder::State])),
        (Some("io"), Holders::from([Holder::Io])),
        (Some("input-link"), Holders::from([Holder::InputLink])),
        (Some("output-link"), Holders::from([Holder::OutputLink])),
    ]);
    let mut copies = Holders::new();
    loop {
        let (mut mentions, mut has_grown) = (Vec::new(), false);
        for triples in &rules {
            let holders = bind(triples, &leads, &copies, reach);
            let of = |variable| holders.get(variable).into_iter().flatten().copied();
            for triple in triples {
                for holder in triple
                    .values
                    .iter()
                    .flat_map(of)
                    .filter(|_| triple.is_action)
                {
                    // A command is one by being on the output link, whatever else leads to it.
                    if !matches!(holder, Holder::Command(_)) {
                        has_grown |= leads.entry(triple.attribute).or_default().insert(holder);
                        has_grown |= copies.insert(holder);
                    }
                }
                mentions.extend(of(&triple.id).map(|holder| Mention {
                    holder,
                    attribute: triple.attribute,
                    constants: triple.constants.clone(),
                    is_action: triple.is_action,
                    span: triple.span,
                }));
            }
        }
        if !has_grown {
            return mentions;
        }
    }
}

/// What each variable of a rule can stand for.
fn bind(
    triples: &[Triple],
    leads: &BTreeMap<Option<&str>, Holders>,
    copies: &Holders,
    reach: Reach,
) -> BTreeMap<Variable, Holders> {
    let mut holders = BTreeMap::<Variable, Holders>::new();
    for triple in triples.iter().filter(|it| it.is_state) {
        holders.insert(triple.id, Holders::from([Holder::State]));
    }
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for triple in triples {
            let is_on = |holder| {
                holders
                    .get(&triple.id)
                    .is_some_and(|it| it.contains(&holder))
            };
            let mut found = Holders::new();
            if is_on(Holder::OutputLink) {
                let is_it = |it: &&Name| {
                    matches!(it.role(), Role::Command(_)) && Some(it.text()) == triple.attribute
                };
                found.extend(Name::ALL.iter().find(is_it).copied().map(Holder::Command));
            }
            if !triple.is_action && triple.attribute.is_some() {
                found.extend(leads.get(&triple.attribute).into_iter().flatten());
            }
            if !triple.is_action && reach == Reach::Possible {
                found.extend(leads.get(&None).into_iter().flatten());
                if triple.attribute.is_none() {
                    found.extend(copies);
                    found.extend(
                        [Holder::State, Holder::Io]
                            .iter()
                            .filter(|_| is_on(Holder::State)),
                    );
                    found.extend(
                        [Holder::InputLink, Holder::OutputLink]
                            .iter()
                            .filter(|_| is_on(Holder::Io)),
                    );
                }
            }
            for &value in triple.values.iter().filter(|_| !found.is_empty()) {
                let known = holders.entry(value).or_default();
                has_grown |= !known.is_superset(&found);
                known.extend(&found);
            }
        }
    }
    holders
}

fn triples(rule: &Rule) -> Vec<Triple<'_>> {
    let mut triples = Vec::new();
    add_conditions(&rule.conditions, &mut triples);
    for action in &rule.actions {
        let Action::Make {
            id,
            attribute,
            value,
            preference,
            span,
            ..
        } = action
        else {
            continue;
        };
        let attribute = match attribute {
            Value::Term(Term::Constant(Constant::Symbol(name))) => Some(name.as_str()),
            Value::Term(Term::Constant(_)) => continue,
            _ => None,
        };
        let (values, constants) = match value {
            // Taking a value away copies nothing.
            Value::Term(Term::Variable(_)) if *preference == Preference::Reject => {
                (Vec::new(), Vec::new())
            }
            Value::Term(Term::Variable(variable)) => (vec![*variable], Vec::new()),
            Value::Term(Term::Constant(constant)) => {
                (Vec::new(), vec![(Relation::Equal, constant)])
            }
            Value::Call(_) => (Vec::new(), Vec::new()),
        };
        triples.push(Triple {
            id: *id,
            is_state: false,
            attribute,
            values,
            constants,
            is_action: true,
            span: *span,
        });
    }
    triples
}

fn add_conditions<'a>(conditions: &'a [Condition], triples: &mut Vec<Triple<'a>>) {
    for condition in conditions {
        match condition {
            Condition::NegatedConjunction(inner) => add_conditions(inner, triples),
            Condition::Positive(pattern) | Condition::Negative(pattern) => {
                add_pattern(pattern, triples)
            }
        }
    }
}

fn add_pattern<'a>(pattern: &'a Pattern, triples: &mut Vec<Triple<'a>>) {
    let mut named = constants(&pattern.attribute);
    named.retain(|&(relation, _)| relation == Relation::Equal);
    let symbols = named.iter().filter_map(|(_, constant)| match constant {
        Constant::Symbol(name) => Some(Some(name.as_str())),
        _ => None,
    });
    for attribute in symbols.chain(named.is_empty().then_some(None)) {
        triples.extend(variables(&pattern.id).into_iter().map(|id| Triple {
            id,
            is_state: pattern.id.contains(&Test::State),
            attribute,
            values: variables(&pattern.value),
            constants: constants(&pattern.value),
            is_action: false,
            span: pattern.span,
        }));
    }
}

/// The variables that these tests bind.
fn variables(tests: &[Test]) -> Vec<Variable> {
    let bound = tests.iter().filter_map(|test| match test {
        Test::Compare(Relation::Equal, Term::Variable(variable)) => Some(*variable),
        _ => None,
    });
    bound.collect()
}

fn constants(tests: &[Test]) -> Vec<(Relation, &Constant)> {
    let of = |test| match test {
        &Test::Compare(relation, Term::Constant(ref constant)) => vec![(relation, constant)],
        Test::OneOf(constants) => constants.iter().map(|it| (Relation::Equal, it)).collect(),
        _ => Vec::new(),
    };
    tests.iter().flat_map(of).collect()
}
