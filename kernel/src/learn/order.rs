//! The order of a chunk's conditions, and those that must be added to connect them.
//!
//! The order depends on the grounds and hardly on how they were found, so that equal chunks share
//! their nodes and are seen to be duplicates.

use super::variable::Position;
use crate::clause::Operands;
use crate::heap::Globals;
use crate::{Agent, Clause, Field, Identifier, Kind, List, Machine, Observation};
use crate::{Symbol, Word};

/// How soon a ground should be matched, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// A test that the last condition has made possible.
    Test,
    /// Its value is known.
    Filter,
    /// It binds a constant.
    Leaf,
    /// It leads to a new identifier.
    Step,
    /// It does so from a state, which often has many. What is known is narrowed down first.
    StepFromState,
    /// It is on the superstate, which is not bound yet.
    Superstate,
    /// It is on another state to which nothing leads.
    State,
    /// It is on an object to which nothing leads.
    Unconnected,
    Negation,
    /// A test that must wait.
    Unready,
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Lists in [`Globals::draft`] the conditions of a chunk. Returns the position of its actions,
    /// unless it could not find all that it needs.
    #[inline(never)]
    pub(super) fn draft_chunk(&mut self) -> Option<Position<W>> {
        self.copy_clauses(Globals::grounds().head(), Globals::draft().head());
        let mut position = Position::first();
        self.set(
            self.get(Globals::root()).variable(),
            position.mention(Field::Id),
        );
        // The conditions so far are at the front of the list, and the other grounds follow `last`.
        let mut last = Clause::before(Globals::draft());
        loop {
            let (ground, rank) = self.next_ground(last.rest(), position);
            let mut unbound = Symbol::NULL;
            if rank == Rank::Unready {
                let targets = self.iter(Globals::<W>::actions());
                let Some(target) = targets
                    .map(|action| self.get(action.id()))
                    .find(|&id| self.is_unbound(id) && !self.is_local(self.identifier_of(id)))
                else {
                    return Some(position);
                };
                if self.is_state(self.identifier_of(target)) {
                    return None;
                }
                unbound = target;
            } else if rank >= Rank::Superstate && rank <= Rank::Unconnected {
                unbound = self.get(ground.id());
            } else {
                self.remove(last.rest(), ground);
                self.machine.observe(Observation::Condition(ground));
                if rank == Rank::Test {
                    self.variablize(ground, position.previous());
                    self.add_unique(last.inner().head(), ground);
                } else if self.variablize(ground, position) {
                    self.push(last.rest(), ground);
                    (last, position) = (ground, position.next());
                } else {
                    self.machine.observe(Observation::ConditionDropped);
                    self.free_clause(ground);
                }
            }
            // Repair: the links that give an identifier its level lead to it from the root.
            while self.is_unbound(unbound) {
                let anchor = self.get(self.identifier_of(unbound).anchor());
                if anchor.is_null() {
                    return None;
                }
                let [id, attribute, _] = self.triple(anchor);
                let link = self.new_clause(Kind::POSITIVE, id, attribute, unbound);
                let copy = self.copy_clause(link);
                self.push(Globals::grounds(), copy);
                self.add_unique(last.rest().head(), link);
                unbound = id;
            }
        }
    }

    #[inline(never)]
    fn next_ground(&self, grounds: List<W, Clause<W>>, position: Position<W>) -> (Clause<W>, Rank) {
        let (mut best, mut best_rank) = (Clause::NULL, Rank::Unready);
        for ground in self.iter(grounds) {
            let rank = self.rank(ground);
            if rank < best_rank
                || rank == best_rank && !best.is_null() && self.precedes(ground, best, position)
            {
                (best, best_rank) = (ground, rank);
            }
        }
        (best, best_rank)
    }

    fn rank(&self, ground: Clause<W>) -> Rank {
        let kind = self.get(ground.kind());
        let (id, value) = (self.get(ground.id()), self.get(ground.value()));
        if kind > Kind::POSITIVE {
            Rank::Negation
        } else if kind < Kind::POSITIVE {
            match self.is_unbound(id) || self.is_unbound(value) {
                true => Rank::Unready,
                false => Rank::Test,
            }
        } else if self.is_unbound(id) {
            if self.is_state(Identifier::from_symbol(id)) {
                Rank::Superstate
            } else if self.is_state(self.identifier_of(id)) {
                Rank::State
            } else {
                Rank::Unconnected
            }
        } else if !self.is_unbound(value) {
            Rank::Filter
        } else if self.matched(value).as_identifier().is_none() {
            Rank::Leaf
        } else if self.is_state(self.identifier_of(id)) {
            Rank::StepFromState
        } else {
            Rank::Step
        }
    }

    /// Orders grounds by their operands, the most recently mentioned identifier first.
    fn precedes(&self, a: Clause<W>, b: Clause<W>, position: Position<W>) -> bool {
        let key = |place| self.stand_in(self.get(place), position.0);
        Operands::ALL
            .map(|at| (key(a.operand(at)), key(b.operand(at))))
            .find(|(a, b)| a != b)
            .is_some_and(|(a, b)| a < b)
    }
}
