//! Backtracing: from firings in a substate to the higher elements behind them.

use super::Derivation;
use super::derivation::flag;
use crate::heap::Globals;
use crate::{Agent, Clause, Identifier, Kind, Level, List, Machine, Observation};
use crate::{Production, Symbol, Word};

/// The longest chain of derivations that is kept as it is.
pub(super) const MAX_GENERATION: i16 = 12;

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Adds to [`Globals::grounds`] all but the local conditions of `start` and of its local
    /// sources, unless this backtrace has been there.
    fn trace_locals(&mut self, start: Derivation<W>) {
        let mut rest = Globals::traced();
        while let Some(done) = self.first(rest) {
            rest = rest.after(done);
        }
        self.reach(rest, start, flag::TRACED);
        while let Some(derivation) = self.first(rest) {
            rest = rest.after(derivation);
            let mut conditions = self.walk(derivation.conditions());
            while let Some(condition) = conditions.next(self) {
                match self.get(condition.kind()) {
                    Kind::LOCAL => self.reach(rest, self.get(condition.source()), flag::TRACED),
                    _ => {
                        let rule = self.get(derivation.production());
                        self.machine.observe(Observation::Ground(condition, rule));
                        let copy = self.copy_clause(condition);
                        self.add_unique(Globals::grounds().head(), copy);
                    }
                }
            }
        }
    }

    /// Adds `derivation` to `list` and flags it with `visit`, unless it has that flag.
    pub(super) fn reach(
        &mut self,
        list: List<W, Derivation<W>>,
        derivation: Derivation<W>,
        visit: i16,
    ) {
        if !self.has(derivation.flags(), visit) {
            self.raise(derivation.flags(), visit);
            self.push(list, derivation);
        }
    }

    /// Ends a backtrace, and returns [`flag::QUIESCENT`] if it met that.
    pub(super) fn end_trace(&mut self) -> i16 {
        let mut met = 0;
        while let Some(derivation) = self.pop(Globals::<W>::traced()) {
            self.lower(derivation.flags(), flag::TRACED);
            met |= self.get(derivation.flags());
        }
        met & flag::QUIESCENT
    }

    /// Finds the grounds of [`Globals::results`], which were made at `level`. Conditions that
    /// the higher states do not reach are traced further if they can be, and otherwise dropped.
    #[inline(never)]
    pub(super) fn backtrace(&mut self, level: Level) -> i16 {
        let mut results = self.walk(Globals::<W>::results());
        while let Some(result) = results.next(self) {
            self.trace_locals(self.get(result.source()));
        }
        loop {
            self.mark_connected(level);
            // One with a source goes first, since tracing it may connect the others.
            let mut potential = Clause::NULL;
            for ground in self.iter(Globals::<W>::grounds()) {
                if self.get(ground.kind()) == Kind::POSITIVE
                    && self.variable_for(self.get(ground.id())).is_null()
                    && (potential.is_null() || !self.get(ground.source()).is_null())
                {
                    potential = ground;
                }
            }
            if potential.is_null() {
                return self.end_trace();
            }
            let source = self.get(potential.source());
            if !source.is_null() {
                self.trace_locals(source);
            }
            self.remove(Globals::grounds(), potential);
            self.free_clause(potential);
        }
    }

    /// Marks the identifiers to which the positive grounds lead from the states above `level`.
    fn mark_connected(&mut self, level: Level) {
        let mut grown = true;
        while grown {
            grown = false;
            let mut grounds = self.walk(Globals::<W>::grounds());
            while let Some(ground) = grounds.next(self) {
                if self.get(ground.kind()) != Kind::POSITIVE {
                    continue;
                }
                let id = Identifier::from_symbol(self.get(ground.id()));
                if self.is_state(id) && self.get(id.level()) < level
                    || !self.get(id.variable()).is_null()
                {
                    grown |= self.mark(id.symbol());
                    grown |= self.mark(self.get(ground.attribute()));
                    grown |= self.mark(self.get(ground.value()));
                }
            }
        }
    }

    /// Gives an identifier a variable that is not bound yet, unless it has one.
    fn mark(&mut self, symbol: Symbol<W>) -> bool {
        let unmarked = symbol
            .as_identifier()
            .filter(|id| self.get(id.variable()).is_null());
        if let Some(id) = unmarked {
            self.set(id.variable(), Symbol::t());
        }
        unmarked.is_some()
    }

    /// Null for a constant or an unconnected identifier, positive for one that is connected, and
    /// negative once a condition of the new rule binds it.
    pub(super) fn variable_for(&self, symbol: Symbol<W>) -> Symbol<W> {
        symbol
            .as_identifier()
            .map_or(Symbol::NULL, |id| self.get(id.variable()))
    }

    /// Replaces a long chain of local sources with their grounds. Without this, a substate that
    /// counts would keep every step that it ever took.
    pub(super) fn summarize(&mut self, derivation: Derivation<W>) {
        if self.get(derivation.generation()) < MAX_GENERATION {
            return;
        }
        self.trace_locals(derivation);
        let quiescent = self.end_trace();
        self.raise(derivation.flags(), quiescent);
        self.set(derivation.generation(), 0);
        // Only an observer reads the rule, which must not be credited with the whole chain.
        if W::HOST {
            self.set(derivation.production(), Production::NULL);
        }
        self.free_clauses(derivation.conditions().head());
        self.set(
            derivation.conditions().head(),
            self.get(Globals::grounds().head()),
        );
        self.set(Globals::grounds().head(), Clause::NULL);
    }
}
