//! Random conditions, over the variables that a rule has bound.

use super::builder::Builder;
use super::schema::{Attribute, COLOURS, Kind, Type};
use crate::case::Condition;

impl Builder<'_> {
    /// Adds between `least` and `most` conditions.
    pub fn conditions(&mut self, least: u32, most: u32) {
        for _ in 0..self.dice.between(least, most) {
            let conditions = self.condition(0);
            self.rule.conditions.extend(conditions);
        }
    }

    /// Adds a condition to which no state leads, or its negation.
    pub fn unconnected(&mut self) {
        let clause = Condition::Clause(format!("(<loose> ^size {})", self.term(Type::Number)));
        self.rule.conditions.push(match self.dice.percent(50) {
            true => Condition::Negation(vec![clause]),
            false => clause,
        });
    }

    fn condition(&mut self, nesting: u32) -> Vec<Condition> {
        if nesting < 3 && self.dice.percent(22) {
            self.negation(nesting + 1).into_iter().collect()
        } else {
            self.chain()
        }
    }

    fn negation(&mut self, nesting: u32) -> Option<Condition> {
        let outer = self.bound.len();
        // Starting with a positive clause keeps a double negation from cancelling.
        let mut inner = self.chain();
        while !inner.is_empty() && self.dice.percent(30) {
            inner.extend(self.condition(nesting));
        }
        self.bound.truncate(outer);
        (!inner.is_empty()).then_some(Condition::Negation(inner))
    }

    /// A clause on some bound identifier, and often more on the identifier that it leads to.
    fn chain(&mut self) -> Vec<Condition> {
        let mut clauses = Vec::new();
        let mut from = 0;
        while let Some((id, attribute)) = self.slot(from) {
            from = self.bound.len();
            clauses.push(Condition::Clause(self.clause(&id, attribute)));
            if !self.dice.percent(80) {
                break;
            }
        }
        clauses
    }

    /// An attribute to test on one of the identifiers bound from index `from` on.
    fn slot(&mut self, from: usize) -> Option<(String, Attribute)> {
        let slots = self.bound[from..].iter().flat_map(|(id, value)| {
            let attributes = self
                .schema
                .0
                .iter()
                .filter(|a| self.sees_proposals || !a.acceptable);
            let owned = attributes.filter(move |a| *value == Type::Link(a.owner));
            owned.map(move |attribute| (attribute.weight, (id.clone(), attribute.clone())))
        });
        self.dice.weighted(slots)
    }

    fn clause(&mut self, id: &str, mut attribute: Attribute) -> String {
        let mut path = attribute.name.clone();
        self.stratum = self.stratum.max(attribute.stratum);
        if attribute.owner == Kind::Thing && self.dice.percent(12) {
            return self.any_attribute(id);
        }
        if let Type::Link(kind) = attribute.value
            && !attribute.acceptable
            && self.dice.percent(20)
            && let Some(next) = self
                .dice
                .any(self.schema.0.iter().filter(|a| a.owner == kind))
        {
            attribute = next.clone();
            path = format!("{path}.{}", attribute.name);
            self.stratum = self.stratum.max(attribute.stratum);
        }
        let test = match attribute.value {
            Type::Link(_) => self.identifier_test(attribute.value),
            _ if self.dice.percent(70) => self.general_test(attribute.value),
            _ => self.constant(attribute.value),
        };
        let plus = if attribute.acceptable { " +" } else { "" };
        format!("({id} ^{path} {test}{plus})")
    }

    /// A test with a variable attribute. Its value is of no one type, so nothing else uses it.
    fn any_attribute(&mut self, id: &str) -> String {
        let (attribute, value) = (self.fresh(), self.fresh());
        let given = self.dice.pick(&["<< size colour >>", "<< colour part >>"]);
        let other = self.dice.any(self.variables(Type::Link(Kind::Thing)));
        match self.dice.between(0, 2) {
            0 => format!("({id} ^{{ {attribute} {given} }} {value})"),
            1 => format!("({id} ^{{ {attribute} {given} }} {{ {value} <=> 0 }})"),
            _ => {
                // This sees attributes of every stratum, so the rule must not make identifiers.
                self.may_create = false;
                let other = other.as_deref().unwrap_or(id);
                format!("({id} ^{attribute} {value}) ({other} ^{attribute} {value})")
            }
        }
    }

    fn identifier_test(&mut self, value: Type) -> String {
        match self.dice.any(self.variables(value)) {
            Some(other) if self.dice.percent(25) => other,
            Some(other) if self.dice.percent(35) => {
                format!("{{ {} <> {other} }}", self.bind(value))
            }
            _ => self.bind(value),
        }
    }

    fn general_test(&mut self, value: Type) -> String {
        let relation = self.dice.pick(&["<>", "<>", "<", "<=", ">", ">=", "<=>"]);
        let other = match self.dice.percent(8) {
            true => self.dice.pick(&[Type::Number, Type::Symbol(COLOURS)]),
            false => value,
        };
        let other = self.term(other);
        match self.dice.between(0, 9) {
            0 => self.term(value),
            1 | 2 => format!("{relation} {other}"),
            3 | 4 => format!("{{ {relation} {other} {} }}", self.bind(value)),
            5 => format!("<< {} {} >>", self.constant(value), self.constant(value)),
            _ => self.bind(value),
        }
    }
}
