//! A rule in the making. `conditions` and `actions` add its random parts.

use super::dice::Dice;
use super::schema::{Kind, NUMBERS, Schema, Type};
use crate::case::{Condition, Rule};

pub(super) struct Builder<'a> {
    pub dice: &'a mut Dice,
    pub schema: &'a mut Schema,
    pub rule: Rule,
    /// Of the lowest state that the rule tests.
    pub depth: usize,
    /// The variables in scope.
    pub bound: Vec<(String, Type)>,
    /// The highest that the rule tests.
    pub stratum: u32,
    /// Whether actions may make identifiers.
    pub may_create: bool,
    /// Whether conditions may test proposals, on which a proposal would feed.
    pub sees_proposals: bool,
    variables: usize,
}

/// The variable for the state of this depth.
pub(super) fn state(depth: usize) -> &'static str {
    ["<top>", "<sub>", "<subsub>"][depth - 1]
}

impl<'a> Builder<'a> {
    /// A rule that tests the state of this depth, and binds those above it.
    pub fn new(dice: &'a mut Dice, schema: &'a mut Schema, name: String, depth: usize) -> Self {
        let mut builder = Self {
            dice,
            schema,
            rule: Rule {
                name,
                ..Rule::default()
            },
            depth,
            bound: Vec::new(),
            stratum: 0,
            may_create: true,
            sees_proposals: true,
            variables: 0,
        };
        for at in (1..=depth).rev() {
            let keyword = if at == depth { "state " } else { "" };
            let above = if at == 1 { "nil" } else { state(at - 1) };
            builder.test(format!("({keyword}{} ^superstate {above})", state(at)));
            builder
                .bound
                .push((state(at).to_owned(), Type::Link(Kind::State(at))));
        }
        builder
    }

    pub fn test(&mut self, clause: String) {
        self.rule.conditions.push(Condition::Clause(clause));
    }

    pub fn act(&mut self, action: String) {
        self.rule.actions.push(action);
    }

    /// A variable that nothing else will use.
    pub fn fresh(&mut self) -> String {
        self.variables += 1;
        format!("<v{}>", self.variables)
    }

    /// A new variable that later conditions and actions may use.
    pub fn bind(&mut self, value: Type) -> String {
        let variable = self.fresh();
        self.bound.push((variable.clone(), value));
        variable
    }

    pub fn variables(&self, value: Type) -> Vec<String> {
        let typed = self.bound.iter().filter(|(_, other)| *other == value);
        typed.map(|(name, _)| name.clone()).collect()
    }

    pub fn constant(&mut self, value: Type) -> String {
        match value {
            Type::Symbol(symbols) => self.dice.pick(symbols).to_owned(),
            _ => self.dice.between(0, NUMBERS as u32 - 1).to_string(),
        }
    }

    /// A bound variable or a constant, of a type other than a link.
    pub fn term(&mut self, value: Type) -> String {
        let variable = self.dice.any(self.variables(value));
        let variable = variable.filter(|_| self.dice.percent(70));
        variable.unwrap_or_else(|| self.constant(value))
    }
}
