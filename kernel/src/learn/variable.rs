//! The variables of a rule that is being built.
//!
//! A rule finds a value by a binding: a field of the element that matched so many conditions back.
//! So each identity and identifier notes the latest condition and field that mention it, and its
//! binding anywhere later follows by subtraction. A justification has no variables, and names what
//! was matched.

use super::rewrite::Rewrite;
use crate::heap::Globals;
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Clause, Field, Kind, Machine, Symbol, Word};

/// The number of a condition in its rule, from 1, in steps of [`DEPTH_STEP`]. The actions come one
/// after the last condition.
#[derive(Clone, Copy)]
pub(super) struct Position<W>(pub W);

impl<W: Word> Position<W> {
    #[inline(always)]
    pub fn first() -> Self {
        Self(DEPTH_STEP.into())
    }

    #[inline(always)]
    pub fn previous(self) -> Self {
        Self(self.0.offset(-DEPTH_STEP))
    }

    #[inline(always)]
    pub fn next(self) -> Self {
        Self(self.0.offset(DEPTH_STEP))
    }

    /// A mention of `field` here. It has the form of a binding, with this position for a depth.
    #[inline(always)]
    pub fn mention(self, field: Field) -> Symbol<W> {
        Symbol(Symbol::binding(W::ZERO, field).0.plus(self.0))
    }

    /// The binding by which a condition or action here refers to an earlier `mention`.
    #[inline(always)]
    fn binding_of(self, mention: Symbol<W>) -> Symbol<W> {
        let field = mention.0 & (DEPTH_STEP - 1).into();
        let earlier = mention.0.minus(field);
        Symbol(self.0.minus(earlier).plus(field))
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Notes the latest mention of `operand`, or the new identifier that it has become. While
    /// grounds are merged, all that they bind has `t`. A constant has nothing.
    #[cfg_attr(for_size, inline(never))]
    pub(super) fn set_variable(&mut self, operand: Symbol<W>, variable: Symbol<W>) {
        if let Some(id) = operand.as_identifier() {
            self.set(id.variable(), variable);
        }
    }

    /// Whether `operand` needs a variable and has none.
    #[cfg_attr(for_size, inline(never))]
    pub(super) fn is_unbound(&self, operand: Symbol<W>) -> bool {
        operand
            .as_identifier()
            .is_some_and(|id| self.get(id.variable()).is_null())
    }

    /// What stands for `operand` at `position`, or null if it needs a binding and has none.
    pub(super) fn stand_in(&self, operand: Symbol<W>, position: W) -> Symbol<W> {
        let id = operand.as_identifier();
        let Some(id) = id.filter(|_| self.get(Globals::building_chunk())) else {
            return self.matched(operand);
        };
        match self.get(id.variable()) {
            variable if variable.is_null() || variable.is_new_identifier() => variable,
            mention => Position(position).binding_of(mention),
        }
    }

    /// Makes a copy of a ground into the condition or test at `position`. Returns false for a
    /// negation of something that the rule does not bind.
    pub(super) fn variablize(&mut self, ground: Clause<W>, position: Position<W>) -> bool {
        if self.kind_of(ground) != Kind::POSITIVE {
            return self.rewrite(ground, position.0, Rewrite::Variablize);
        }
        let id = self.mention(self.get(ground.id()), Field::Id, position);
        self.set_operand(ground.id(), id);
        self.variablize_field(ground, Field::Attribute, position);
        self.variablize_field(ground, Field::Value, position);
        true
    }

    /// Notes that `field` at `position` has `operand`, and returns what stood for it until now.
    #[inline(never)]
    fn mention(&mut self, operand: Symbol<W>, field: Field, position: Position<W>) -> Symbol<W> {
        let known = self.stand_in(operand, position.0);
        if self.get(Globals::building_chunk()) {
            self.set_variable(operand, position.mention(field));
        }
        known
    }

    #[inline(never)]
    fn variablize_field(&mut self, condition: Clause<W>, field: Field, position: Position<W>) {
        let place = condition.field(field);
        let mut known = self.mention(self.get(place), field, position);
        // An alpha memory tests only constants, and none has a value but no attribute.
        if known.is_variable()
            || known.as_identifier().is_some()
            || !known.is_null() && self.get(condition.attribute()).is_null()
        {
            let this = Symbol::binding(W::ZERO, field);
            let test = self.new_clause(Kind::EQUAL, this, Symbol::NULL, known);
            self.add_unique(condition.inner().head(), test);
            known = Symbol::NULL;
        }
        self.set_operand(place, known);
    }
}
