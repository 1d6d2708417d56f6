//! One walk over the operands of a clause and of the clauses inside it.

use crate::clause::Operands;
use crate::heap::Globals;
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Clause, Kind, List, Machine, Symbol, Word};

/// What becomes of each operand.
#[derive(Clone, Copy)]
pub(super) enum Rewrite {
    /// The variables of the rule that fires become the operands of its derivation.
    Identify,
    /// That derivation notes that each must be what it matched.
    Pin,
    /// Each becomes its representative, or what it matched if no ground binds that.
    Unify,
    /// Each becomes what stands for it in the new rule.
    Variablize,
    /// Likewise, and those that no condition binds become new identifiers.
    Create,
    /// Each loses its variable.
    Forget,
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// `distance` is how many conditions lie between `clause` and the point from which bindings
    /// are counted, in steps of [`DEPTH_STEP`].
    ///
    /// Returns false if nothing can stand for an operand. A test of which that holds is dropped.
    pub(super) fn rewrite(&mut self, clause: Clause<W>, mut distance: W, how: Rewrite) -> bool {
        for at in Operands::ALL {
            let place = clause.operand(at);
            let operand = self.get(place);
            if !operand.is_null() && Clause::from_operand(operand).is_none() {
                match self.rewrite_operand(operand, distance, how) {
                    nothing if nothing.is_null() => return false,
                    operand => self.set_operand(place, operand),
                }
            }
        }
        let mut rest = clause.inner();
        while let Some(inner) = self.first(rest) {
            let conjunction = self.kind_of(clause) == Kind::CONJUNCTION;
            if conjunction {
                distance = distance.offset(DEPTH_STEP);
            }
            if self.rewrite(inner, distance, how) && !self.is_lost(inner) {
                rest = inner.rest();
            } else if conjunction {
                return false;
            } else {
                self.pop(rest);
                self.free_clause(inner);
            }
        }
        true
    }

    /// As in Soar, the negations of an agent that does not learn lose their comparisons with
    /// identifiers.
    #[inline(always)]
    fn is_lost(&self, test: Clause<W>) -> bool {
        !self.learns()
            && self.kind_of(test) != Kind::EQUAL
            && self.get(test.value()).as_identifier().is_some()
    }

    pub(super) fn rewrite_all(
        &mut self,
        mut clauses: List<W, Clause<W>>,
        distance: W,
        how: Rewrite,
    ) {
        while let Some(clause) = clauses.next(self) {
            self.rewrite(clause, distance, how);
        }
    }

    #[cfg_attr(for_size, inline(never))]
    fn rewrite_operand(&mut self, operand: Symbol<W>, distance: W, how: Rewrite) -> Symbol<W> {
        match how {
            Rewrite::Identify if operand.is_new_identifier() => {
                return self.made_for(operand);
            }
            Rewrite::Identify => {
                // A binding that stays inside a negation is left as it is.
                let outer = Symbol(operand.0.minus(distance));
                if operand.is_variable() && outer.0 >= DEPTH_STEP.into() {
                    return self.identify(outer);
                }
            }
            Rewrite::Pin => self.equate(operand, self.matched(operand)),
            Rewrite::Unify => {
                let operand = self.representative(operand);
                return match self.is_unbound(operand) {
                    true => self.matched(operand),
                    false => operand,
                };
            }
            Rewrite::Variablize => return self.stand_in(operand, distance),
            Rewrite::Create => {
                if self.is_unbound(operand) {
                    let count = self.get(Globals::new_identifiers()).0;
                    self.add(Globals::new_identifiers(), 1);
                    self.set_variable(operand, Symbol::new_identifier(count));
                }
                return self.stand_in(operand, distance);
            }
            Rewrite::Forget => self.set_variable(operand, Symbol::NULL),
        }
        operand
    }
}
