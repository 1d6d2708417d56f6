//! How far a rule matches a [`Memory`], condition by condition.
//!
//! The Rete has no variables' names and may have moved on, so the rule is matched afresh.

use std::cmp::Ordering;
use std::mem::discriminant;
use std::ops::ControlFlow;

use soarlet_agent::observe::Id;
use soarlet_lang::{Condition, Pattern, Relation, Rule, Term, Test, Variable};

use crate::element::Element;
use crate::memory::{Memory, equal_range};
use crate::symbol::Symbol;

/// How far a rule matches.
#[derive(Clone, Debug, PartialEq)]
pub struct Matches {
    /// For each condition, the number of matches of it and all before it.
    pub counts: Vec<u64>,
    /// The first few of the matches that get furthest.
    pub furthest: Vec<Match>,
}

/// A match of a rule's first conditions, or of all.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// What the positive conditions matched.
    pub elements: Vec<Element>,
    /// The value of each of [`Rule::variables`] that is bound.
    pub bindings: Vec<Option<Symbol>>,
    /// What the next condition finds: for a positive one the elements that have its identifier and
    /// attribute, and for a negation those that contradict it.
    pub found: Vec<Element>,
}

impl Memory {
    /// Matches `rule`, and keeps at most `examples` of the matches that get furthest.
    pub fn matches(&self, rule: &Rule, examples: usize) -> Matches {
        let mut matcher = Matcher {
            memory: self,
            bindings: vec![None; rule.variables.len()],
            bound: Vec::new(),
            elements: Vec::new(),
        };
        let mut counts = vec![0; rule.conditions.len() + 1];
        let (mut furthest, mut best) = (Vec::new(), 0);
        let _ = matcher.search(&rule.conditions, &mut |matcher, rest| {
            let matched = rule.conditions.len() - rest.len();
            counts[matched] += 1;
            if matched > best {
                best = matched;
                furthest.clear();
            }
            if matched == best && furthest.len() < examples {
                furthest.push(Match {
                    elements: matcher.elements.iter().copied().cloned().collect(),
                    bindings: matcher.bindings.clone(),
                    found: rest.first().map_or(Vec::new(), |next| matcher.found(next)),
                });
            }
            ControlFlow::Continue(())
        });
        counts.remove(0);
        Matches { counts, furthest }
    }
}

struct Matcher<'a> {
    memory: &'a Memory,
    bindings: Vec<Option<Symbol>>,
    /// The variables in the order in which they were bound.
    bound: Vec<Variable>,
    elements: Vec<&'a Element>,
}

/// Sees a partial match and the conditions that are left. It may end the search with elements.
type Visit<'v, 'a> = dyn FnMut(&mut Matcher<'a>, &[Condition]) -> ControlFlow<Vec<Element>> + 'v;

impl<'a> Matcher<'a> {
    fn search(
        &mut self,
        conditions: &[Condition],
        visit: &mut Visit<'_, 'a>,
    ) -> ControlFlow<Vec<Element>> {
        visit(self, conditions)?;
        match conditions {
            [Condition::Positive(pattern), rest @ ..] => {
                self.join(pattern, &mut |matcher| matcher.search(rest, visit))
            }
            [negation, rest @ ..] if self.blockers(negation).is_none() => self.search(rest, visit),
            _ => ControlFlow::Continue(()),
        }
    }

    /// Goes on with each element that `pattern` matches.
    fn join(
        &mut self,
        pattern: &Pattern,
        go_on: &mut dyn FnMut(&mut Self) -> ControlFlow<Vec<Element>>,
    ) -> ControlFlow<Vec<Element>> {
        let (attribute, value) = (self.known(&pattern.attribute), self.known(&pattern.value));
        for id in self.identifiers(pattern) {
            let mut elements = self.slot(id, attribute.as_ref());
            if let (Some(_), Some(value)) = (&attribute, &value) {
                elements = equal_range(elements, value, |element| &element.value);
            }
            for element in elements {
                let bound = self.bound.len();
                let mut flow = ControlFlow::Continue(());
                if element.acceptable == pattern.acceptable
                    && self.passes(&pattern.id, &Symbol::Id(id))
                    && self.passes(&pattern.attribute, &element.attribute)
                    && self.passes(&pattern.value, &element.value)
                {
                    self.elements.push(element);
                    flow = go_on(self);
                    self.elements.pop();
                }
                for variable in self.bound.drain(bound..) {
                    self.bindings[variable.0] = None;
                }
                flow?;
            }
        }
        ControlFlow::Continue(())
    }

    /// The elements of the first match of what `negation` denies.
    fn blockers(&mut self, negation: &Condition) -> Option<Vec<Element>> {
        let outer = self.elements.len();
        let stop = |matcher: &mut Self| {
            ControlFlow::Break(matcher.elements[outer..].iter().copied().cloned().collect())
        };
        let flow = match negation {
            Condition::NegatedConjunction(inner) => {
                self.search(inner, &mut |matcher, rest| match rest {
                    [] => stop(matcher),
                    _ => ControlFlow::Continue(()),
                })
            }
            Condition::Negative(pattern) | Condition::Positive(pattern) => {
                self.join(pattern, &mut |matcher| stop(matcher))
            }
        };
        flow.break_value()
    }

    fn found(&mut self, condition: &Condition) -> Vec<Element> {
        let Condition::Positive(pattern) = condition else {
            return self.blockers(condition).unwrap_or_default();
        };
        let attribute = self.known(&pattern.attribute);
        let ids = self.identifiers(pattern).into_iter();
        let slots = ids.flat_map(|id| self.slot(id, attribute.as_ref()));
        slots.cloned().collect()
    }

    fn identifiers(&self, pattern: &Pattern) -> Vec<Id> {
        match self.known(&pattern.id) {
            Some(symbol) => Vec::from_iter(symbol.id()),
            None if pattern.id.contains(&Test::State) => {
                self.memory.states.iter().map(|state| state.id).collect()
            }
            None => self.memory.identifiers().collect(),
        }
    }

    fn slot(&self, id: Id, attribute: Option<&Symbol>) -> &'a [Element] {
        match attribute {
            Some(attribute) => self.memory.slot(id, attribute),
            None => self.memory.elements(id),
        }
    }

    /// What a field with these tests must equal.
    fn known(&self, tests: &[Test]) -> Option<Symbol> {
        tests.iter().find_map(|test| match test {
            Test::Compare(Relation::Equal, term) => self.value(term),
            _ => None,
        })
    }

    fn value(&self, term: &Term) -> Option<Symbol> {
        match term {
            Term::Variable(variable) => self.bindings[variable.0].clone(),
            Term::Constant(constant) => Some(constant.clone().into()),
        }
    }

    fn passes(&mut self, tests: &[Test], field: &Symbol) -> bool {
        tests.iter().all(|test| match test {
            Test::State => self
                .memory
                .states
                .iter()
                .any(|it| Some(it.id) == field.id()),
            Test::OneOf(options) => options.iter().any(|it| Symbol::from(it.clone()) == *field),
            Test::Compare(_, Term::Variable(variable)) if self.bindings[variable.0].is_none() => {
                self.bindings[variable.0] = Some(field.clone());
                self.bound.push(*variable);
                true
            }
            Test::Compare(relation, term) => {
                let other = self.value(term);
                other.is_some_and(|other| holds(*relation, field, &other))
            }
        })
    }
}

fn holds(relation: Relation, left: &Symbol, right: &Symbol) -> bool {
    let order = match (left, right) {
        (Symbol::Integer(a), Symbol::Integer(b)) => a.partial_cmp(b),
        (Symbol::Integer(a), Symbol::Float(b)) => (*a as f64).partial_cmp(b),
        (Symbol::Float(a), Symbol::Integer(b)) => a.partial_cmp(&(*b as f64)),
        _ if discriminant(left) == discriminant(right) => left.partial_cmp(right),
        _ => Some(Ordering::Less),
    };
    match relation {
        Relation::Equal => left == right,
        Relation::NotEqual => left != right,
        Relation::SameType => discriminant(left) == discriminant(right),
        Relation::Less => order.is_some_and(Ordering::is_lt),
        Relation::LessOrEqual => order.is_some_and(Ordering::is_le),
        Relation::Greater => order.is_some_and(Ordering::is_gt),
        Relation::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}
