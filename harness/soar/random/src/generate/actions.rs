//! Random actions, over the variables that a rule has bound.

use super::builder::Builder;
use super::schema::{Attribute, COLOURS, Kind, NUMBERS, Type};

impl Builder<'_> {
    /// Adds or rejects a value on a bound identifier of a kind that `is_target`.
    pub fn change(&mut self, is_target: impl Fn(Kind) -> bool) {
        let Some((id, kind)) = self.target(is_target) else {
            return;
        };
        let (attribute, is_new) = self.changeable(kind);
        let Some(value) = self.value(attribute.value, attribute.stratum) else {
            return;
        };
        let is_reject = !is_new && !value.starts_with("<new") && self.dice.percent(25);
        let preference = if is_reject { " -" } else { "" };
        self.act(format!("({id} ^{} {value}{preference})", attribute.name));
    }

    /// Replaces or removes a value that the rule tests, as an application would.
    pub fn replace(&mut self, is_target: impl Fn(Kind) -> bool) {
        let Some((id, kind)) = self.target(is_target) else {
            return;
        };
        let (Attribute { name, value, .. }, false) = self.changeable(kind) else {
            return self.change(|other| other == kind);
        };
        let (old, new) = match value {
            Type::Link(_) => (self.fresh(), None),
            _ => (self.term(value), Some(self.constant(value))),
        };
        let new = match value {
            Type::Number if self.dice.percent(50) => Some(format!("(mod (+ {old} 1) {NUMBERS})")),
            _ => new.filter(|new| *new != old && !old.starts_with('<')),
        };
        self.test(format!("({id} ^{name} {old})"));
        self.act(format!("({id} ^{name} {old} -)"));
        self.rule
            .actions
            .extend(new.map(|new| format!("({id} ^{name} {new})")));
    }

    fn target(&mut self, is_target: impl Fn(Kind) -> bool) -> Option<(String, Kind)> {
        let targets = self.bound.iter().filter_map(|(id, value)| match *value {
            Type::Link(Kind::InputLink) => None,
            Type::Link(kind @ Kind::State(_)) if is_target(kind) => Some((3, (id.clone(), kind))),
            Type::Link(kind) if is_target(kind) => Some((2, (id.clone(), kind))),
            _ => None,
        });
        self.dice.weighted(targets)
    }

    /// An attribute of `owner` above the rule's stratum, and whether it is a new one.
    fn changeable(&mut self, owner: Kind) -> (Attribute, bool) {
        let above = self
            .schema
            .0
            .iter()
            .filter(|a| a.owner == owner && a.stratum > self.stratum);
        if let Some(attribute) = self.dice.any(above).filter(|_| self.dice.percent(65)) {
            return (attribute.clone(), false);
        }
        let linkable = self.bound.iter().map(|(_, value)| *value);
        let linkable = linkable.filter(|v| matches!(v, Type::Link(Kind::Thing | Kind::Object(_))));
        let object = Type::Link(Kind::Object(self.depth));
        let linked = self.dice.any(linkable).unwrap_or(object);
        let symbol = Type::Symbol(COLOURS);
        let value = self
            .dice
            .pick(&[Type::Number, Type::Number, symbol, object, linked, linked]);
        let stratum = self.stratum + self.dice.between(1, 3);
        (self.schema.add(owner, value, stratum), true)
    }

    /// A value for an attribute of that type and stratum, if the rule can name one.
    fn value(&mut self, value: Type, stratum: u32) -> Option<String> {
        match value {
            Type::Number => Some(self.number()),
            Type::Symbol(_) => Some(self.term(value)),
            Type::Link(kind) => match self.dice.any(self.variables(value)) {
                Some(id) if self.dice.percent(75) => Some(id),
                _ if self.may_create && matches!(kind, Kind::Object(_)) => {
                    Some(self.object(kind, stratum))
                }
                other => other,
            },
        }
    }

    /// A new identifier, often with contents, which may lead back to it.
    pub fn object(&mut self, kind: Kind, stratum: u32) -> String {
        let id = format!("<new-{}>", self.rule.actions.len());
        let (tested, may_create) = (self.stratum, self.may_create);
        (self.stratum, self.may_create) = (stratum - 1, false);
        self.bound.push((id.clone(), Type::Link(kind)));
        for _ in 0..self.dice.between(0, 2) {
            let (attribute, _) = self.changeable(kind);
            if let Some(value) = self.value(attribute.value, attribute.stratum) {
                self.act(format!("({id} ^{} {value})", attribute.name));
            }
        }
        self.bound.pop();
        (self.stratum, self.may_create) = (tested, may_create);
        id
    }

    /// Arithmetic that stays small however often it is fed back, and never divides by zero.
    pub fn number(&mut self) -> String {
        let (left, right) = (self.term(Type::Number), self.term(Type::Number));
        match self.dice.between(0, 11) {
            0 => format!("(mod (+ {left} {right}) {NUMBERS})"),
            1 => format!("(mod (* {left} {right}) {NUMBERS})"),
            2 => format!("(mod (- {left} {right}) {NUMBERS})"),
            3 => format!("(abs (div (- {left} {right}) 2))"),
            4 if self.dice.percent(10) => format!("(max {left} {right})"),
            5 if self.dice.percent(10) => format!("(ifeq {left} {right} 0 {left})"),
            _ => left,
        }
    }

    /// Writes the rule's name, and the constants that it matched.
    pub fn announce(&mut self) {
        let constants = self
            .bound
            .iter()
            .filter(|(_, value)| !matches!(value, Type::Link(_)));
        let words: String = constants.map(|(name, _)| format!(" | | {name}")).collect();
        self.act(format!("(write {}{words})", self.rule.name));
    }
}
