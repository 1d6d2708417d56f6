//! Adding a chunk or a justification to the running network, and the limits on how many.

use super::rewrite::Rewrite;
use super::variable::Position;
use crate::clause::Operands;
use crate::cycle::signal;
use crate::fire::{Instantiation, Work};
use crate::heap::{Count, Globals};
use crate::{Agent, Clause, Event, Kind, Level, Machine, Observation};
use crate::{Production, ProductionKind, Symbol, Word};

record! {
    /// A note that a result of this rule gave a chunk that was there already.
    pub(crate) Duplicate {
        rule: Production<W> = 1,
    }
    links {
        pub(crate) DUPLICATES = 0,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Starts a decision's count of chunks and of duplicates.
    #[inline(always)]
    pub(crate) fn reset_chunk_limits(&mut self) {
        self.set(Globals::chunks_left(), self.get(Globals::max_chunks()));
        self.free_all(Globals::<W>::duplicates().head().address());
    }

    /// Whether the firing in hand may have a chunk, or even a justification, in this decision.
    pub(super) fn is_within_limits(&self) -> bool {
        let (mut left, rule) = (self.get(Globals::max_dupes()), self.firing_rule());
        for duplicate in self.iter(Globals::<W>::duplicates()) {
            if self.get(duplicate.rule()) == rule {
                left -= 1;
            }
        }
        left > 0 && self.get(Globals::chunks_left()).0 != W::ZERO
    }

    /// The rule of the firing in hand, or null if that is a new rule's that does not match.
    #[cfg_attr(for_size, inline(never))]
    fn firing_rule(&self) -> Production<W> {
        match self.get(self.get(Globals::derivation()).instantiation()) {
            unmatched if unmatched.is_null() => Production::NULL,
            instantiation => self.get(instantiation.production()),
        }
    }

    /// Lists in [`Globals::draft`] conditions that match just the elements of the grounds. As in
    /// Soar the negations come last, which has a part in whether two justifications are equal.
    pub(super) fn draft_justification(&mut self, level: Level) {
        let (root, state) = (Globals::root(), self.state_at(level).id());
        let (root, state) = (self.get(root).symbol(), self.get(state).symbol());
        let mut last = self.new_clause(Kind::POSITIVE, root, Symbol::goal(), state);
        self.variablize(last, Position::first());
        self.push(Globals::draft(), last);
        let mut grounds = Globals::<W>::grounds();
        while let Some(ground) = grounds.next(self) {
            if self.kind_of(ground) >= Kind::POSITIVE {
                let condition = self.copy_clause(ground);
                self.variablize(condition, Position::first());
                self.push(last.rest(), condition);
                if self.kind_of(condition) == Kind::POSITIVE {
                    last = condition;
                }
            }
        }
    }

    /// Adds the rule whose conditions are drafted, and whose actions come at `end`. Returns its
    /// instantiation on the grounds as one that has fired, which is null if they no longer hold;
    /// or nothing for a chunk that is there already.
    #[inline(never)]
    pub(super) fn add_rule(&mut self, end: Position<W>, work: Work) -> Option<Instantiation<W>> {
        let mut node = self.top_node();
        while let Some(condition) = self.pop(Globals::draft()) {
            node = self.add_condition(node, condition);
        }
        let chunk = self.get(Globals::building_chunk());
        let (actions, kind) = match chunk {
            true => (Globals::actions(), ProductionKind::PLAIN),
            false => (Globals::results(), ProductionKind::NEW_JUSTIFICATION),
        };
        self.copy_clauses(self.get(actions.head()), Globals::draft().head());
        self.set(Globals::new_identifiers(), Count(W::ZERO));
        if chunk {
            self.rewrite_all(Globals::draft(), end.0, Rewrite::Create);
        }
        let actions = self.get(Globals::draft().head());
        let equal = self.find_production(node, actions);
        if !equal.is_null() {
            if chunk {
                let duplicate: Duplicate<W> = self.allocate();
                self.set(duplicate.rule(), self.firing_rule());
                self.push(Globals::duplicates(), duplicate);
                return None;
            }
            // A justification replaces its equal, or each new substate would leave one more.
            let token = self.match_of(self.get(equal.instantiation()));
            if !token.is_null() {
                self.delete_tokens(token);
            }
        }
        self.set(Globals::draft().head(), Clause::NULL);
        let new_identifiers = self.get(Globals::new_identifiers()).0;
        let production = self.add_production(node, kind, actions, new_identifiers);
        self.machine.observe(Observation::Learned(production));
        let instantiation = self.claim_instantiation(production, end, work);
        if chunk {
            self.push(Globals::chunks(), production);
            self.raise(Globals::signals(), signal::LEARNED);
            self.machine.report(Event::Learn, W::ZERO);
        } else {
            self.set(production.kind(), ProductionKind::JUSTIFICATION);
            self.set(production.instantiation(), instantiation);
            if instantiation.is_null() {
                self.push(Globals::retired(), production);
            }
        }
        Some(instantiation)
    }

    /// Finds the new rule's match on the grounds themselves, and keeps it from firing. A
    /// justification loses any other match.
    fn claim_instantiation(
        &mut self,
        production: Production<W>,
        end: Position<W>,
        work: Work,
    ) -> Instantiation<W> {
        let mut own = Instantiation::NULL;
        let mut agenda = self.walk(Globals::<W>::agenda());
        while let Some(instantiation) = agenda
            .next(self)
            .filter(|new| self.get(new.production()) == production)
        {
            let on_grounds = self.iter(Globals::<W>::grounds()).all(|ground| {
                self.kind_of(ground) != Kind::POSITIVE
                    || Operands::ATTRIBUTE_AND_VALUE.into_iter().all(|at| {
                        let operand = self.get(ground.operand(at));
                        self.bound(self.stand_in(operand, end.0), instantiation.token())
                            == self.matched(operand)
                    })
            });
            if on_grounds && own.is_null() {
                own = instantiation;
                self.mark_fired(own, work);
            } else if self.get(Globals::building_chunk()) {
                self.classify_beside(instantiation, work);
            } else {
                self.delete_tokens(instantiation.token());
            }
        }
        own
    }
}
