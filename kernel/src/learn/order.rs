//! The order of a chunk's conditions, and those that must be added to connect them.
//!
//! The order depends on the grounds and hardly on how they were found, so that equal chunks share
//! their nodes and are seen to be duplicates.

use super::variable::Position;
use crate::clause::Operands;
use crate::heap::Globals;
use crate::{Agent, Clause, Field, Identifier, Kind, List, Machine, Observation};
use crate::{Symbol, Word};

code! {
    /// How soon a ground should be matched, least first.
    Rank in 0xff {
        /// A test that the last condition has made possible.
        TEST = 0,
        /// Its value is known.
        FILTER = 1,
        /// It binds the one constant that its attribute is expected to have.
        LEAF = 2,
        /// It leads to the one identifier. To this is added the number of a multi-attribute's values.
        STEP = 3,
        /// It binds one of the proposed operators, of which ten are expected.
        PROPOSAL = 13,
        /// It binds its attribute too.
        ANY_ATTRIBUTE = 23,
        /// It is on the superstate, which is not bound yet.
        SUPERSTATE = 251,
        /// It is on another state to which nothing leads.
        STATE = 252,
        /// It is on an object to which nothing leads.
        UNCONNECTED = 253,
        /// A negation.
        NEGATION = 254,
        /// A test that must wait.
        UNREADY = 255,
    }
}

record! {
    /// An attribute that is expected to have several values.
    pub(crate) MultiAttribute {
        attribute: Symbol<W> = 1,
        rank: Rank = 2,
    }
    links {
        pub(crate) MULTI_ATTRIBUTES = 0,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Has chunks match `attribute` after those with fewer `values`, once it would multiply matches.
    pub fn add_multi_attribute(&mut self, attribute: Symbol<W>, values: u8) {
        let record: MultiAttribute<W> = self.allocate();
        self.set(record.attribute(), attribute);
        self.set(
            record.rank(),
            Rank((Rank::STEP.0 + i16::from(values)).min(Rank::SUPERSTATE.0 - 1)),
        );
        self.push(Globals::multi_attributes(), record);
    }

    /// Lists in [`Globals::draft`] the conditions of a chunk. Returns the position of its actions,
    /// unless it could not find all that it needs.
    #[inline(never)]
    pub(super) fn draft_chunk(&mut self) -> Option<Position<W>> {
        let mut position = Position::first();
        self.set(
            self.get(Globals::root()).variable(),
            position.mention(Field::Id),
        );
        let mut last = Clause::before(Globals::draft());
        // Placed grounds move to the front of their list, latest first. The level above then meets
        // them as it would in a firing of the chunk, and breaks its ties in the same way.
        let mut unplaced = Globals::grounds();
        loop {
            let (ground, rank) = self.next_ground(unplaced, position);
            let mut unbound = Symbol::NULL;
            if rank == Rank::UNREADY {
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
            } else if (Rank::SUPERSTATE..=Rank::UNCONNECTED).contains(&rank) {
                unbound = self.get(ground.id());
            } else {
                self.remove(unplaced, ground);
                self.push(Globals::grounds(), ground);
                if position.0 == Position::first().0 {
                    unplaced = ground.rest();
                }
                self.machine.observe(Observation::Condition(ground));
                let copy = self.copy_clause(ground);
                if rank == Rank::TEST {
                    self.variablize(copy, position.previous());
                    self.add_unique(last.inner().head(), copy);
                } else if self.variablize(copy, position) {
                    self.push(last.rest(), copy);
                    (last, position) = (copy, position.next());
                } else {
                    self.machine.observe(Observation::ConditionDropped);
                    self.free_clause(copy);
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
                self.add_unique(unplaced.head(), link);
                unbound = id;
            }
        }
    }

    #[inline(never)]
    fn next_ground(&self, grounds: List<W, Clause<W>>, position: Position<W>) -> (Clause<W>, Rank) {
        let (mut best, mut best_rank) = (Clause::NULL, Rank::UNREADY);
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
        let kind = self.kind_of(ground);
        let [id, attribute, value] = self.operands(ground);
        if kind > Kind::POSITIVE {
            Rank::NEGATION
        } else if kind < Kind::POSITIVE {
            match self.is_unbound(id) || self.is_unbound(value) {
                true => Rank::UNREADY,
                false => Rank::TEST,
            }
        } else if self.is_unbound(id) {
            if self.is_state(Identifier::from_symbol(id)) {
                Rank::SUPERSTATE
            } else if self.is_state(self.identifier_of(id)) {
                Rank::STATE
            } else {
                Rank::UNCONNECTED
            }
        } else if !self.is_unbound(value) {
            Rank::FILTER
        } else if attribute == Symbol::proposal() {
            Rank::PROPOSAL
        } else if self.is_unbound(attribute) {
            Rank::ANY_ATTRIBUTE
        } else if let Some(several) = self
            .iter(Globals::<W>::multi_attributes())
            .find(|several| self.get(several.attribute()) == attribute)
        {
            self.get(several.rank())
        } else if self.matched(value).as_identifier().is_none() {
            Rank::LEAF
        } else {
            Rank::STEP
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
