//! What a join asks of an element: an attribute, a value, and tests.
//!
//! The host keeps the first two in the join's alpha memory. On the brick the join has its attribute,
//! and one word of *detail*: null, the value, or the tests. If it needs both, the value becomes a
//! first test, which is told from the others by having that value for an attribute too.

use super::Node;
use crate::{Agent, Clause, Field, Kind, Machine, Stored, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// The attribute that `join` wants, or null for any.
    #[inline(always)]
    pub(crate) fn attribute_of(&self, join: Node<W>) -> Symbol<W> {
        match W::INDEXED {
            true => self.get(self.get(join.alpha()).attribute()),
            false => self.get(join.attribute()),
        }
    }

    /// The constant value that `join` wants, or null for any.
    pub(crate) fn value_of(&self, join: Node<W>) -> Symbol<W> {
        if W::INDEXED {
            return self.get(self.get(join.alpha()).value());
        }
        match self.first_clause(join) {
            none if none.is_null() => self.get(join.detail()),
            test => self.get(test.attribute()),
        }
    }

    /// The first of the other tests of `join`, or null.
    pub(crate) fn first_test(&self, join: Node<W>) -> Clause<W> {
        let first = self.first_clause(join);
        if W::INDEXED || first.is_null() || self.get(first.attribute()).is_null() {
            return first;
        }
        self.get(first.rest().head())
    }

    /// The first of the clauses that any node but a production keeps, or null.
    #[inline(always)]
    pub(crate) fn first_clause(&self, node: Node<W>) -> Clause<W> {
        let detail = self.get(node.detail());
        // A clause passes for an identifier, and a constant never does.
        match W::INDEXED || detail.as_identifier().is_some() {
            true => Clause::from_word(detail.0),
            false => Clause::NULL,
        }
    }

    /// Gives an attribute and a value to a new join that has its tests.
    pub(super) fn set_pattern(&mut self, join: Node<W>, attribute: Symbol<W>, value: Symbol<W>) {
        if W::INDEXED {
            let alpha = self.hold_alpha(attribute, value);
            return self.set(join.alpha(), alpha);
        }
        self.set(join.attribute(), attribute);
        if self.is_empty(join.clauses()) {
            self.set(join.detail(), value);
        } else if !value.is_null() {
            let own = Symbol::binding(W::ZERO, Field::Value);
            let test = self.new_clause(Kind::EQUAL, own, value, value);
            self.push(join.clauses(), test);
        }
    }
}
