//! Backtracing: from firings in a substate to the higher elements and the tests behind them.

use super::Derivation;
use super::derivation::{MAX_GENERATION, flag};
use super::rewrite::Rewrite;
use crate::clause::Operands;
use crate::heap::Globals;
use crate::{Agent, Clause, Identifier, Kind, List, Machine, Observation};
use crate::{Production, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Finds the grounds of [`Globals::results`], and brings [`Globals::actions`] into line with
    /// them. Returns the flags that [`Agent::end_trace`] does.
    #[inline(never)]
    pub(super) fn backtrace(&mut self) -> i16 {
        let mut results = Globals::<W>::results();
        while let Some(result) = results.next(self) {
            self.reach(Globals::traced(), self.get(result.source()), flag::TRACED);
        }
        let mut doubts = self.find_grounds(Globals::actions());
        let mut rest = Globals::<W>::grounds();
        while let Some(ground) = self.first(rest) {
            if self.kind_of(ground) <= Kind::POSITIVE || self.is_about_grounds(ground) {
                rest = ground.rest();
            } else {
                self.pop(rest);
                self.free_clause(ground);
                doubts |= flag::LOCAL_NEGATION;
            }
        }
        doubts
    }

    /// Lists in [`Globals::grounds`] all but the local conditions of [`Globals::traced`] and of
    /// their local sources.
    fn find_grounds(&mut self, actions: List<W, Clause<W>>) -> i16 {
        let mut rest = Globals::<W>::traced();
        while let Some(derivation) = self.first(rest) {
            rest = rest.after(derivation);
            self.reach_selection(rest, derivation);
            let mut conditions = derivation.conditions();
            while let Some(condition) = conditions.next(self) {
                let mut kind = self.kind_of(condition);
                let id = self.get(condition.id());
                let is_local =
                    kind == Kind::LOCAL && (id.is_null() || self.is_local(self.identifier_of(id)));
                let carries_source = !self.get(condition.referent()).is_null();
                if is_local || carries_source {
                    self.reach(rest, self.get(condition.source()), flag::TRACED);
                }
                if is_local {
                    continue;
                } else if kind == Kind::LOCAL {
                    kind = Kind::POSITIVE;
                }
                if W::INDEXED {
                    let rule = self.get(derivation.production());
                    self.machine.observe(Observation::Ground(condition, rule));
                }
                if kind == Kind::EQUAL {
                    self.unify(id, self.get(condition.value()));
                    continue;
                }
                let ground = self.copy_clause(condition);
                self.set(ground.kind(), kind);
                self.set(ground.referent(), Symbol::NULL);
                if kind == Kind::POSITIVE && self.learns() {
                    self.unify_singleton(ground);
                }
                self.add_unique(Globals::grounds().head(), ground);
            }
        }
        if self.learns() {
            self.merge_grounds(actions);
        }
        self.end_trace()
    }

    /// The identifier that `operand` is known to have matched.
    #[inline(always)]
    pub(super) fn identifier_of(&self, operand: Symbol<W>) -> Identifier<W> {
        Identifier::from_symbol(self.matched(operand))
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

    /// Ends a backtrace, and returns [`flag::QUIESCENT`] and [`flag::LOCAL_NEGATION`] if it met them.
    pub(super) fn end_trace(&mut self) -> i16 {
        let mut met = 0;
        while let Some(derivation) = self.pop(Globals::<W>::traced()) {
            self.lower(derivation.flags(), flag::TRACED);
            met |= self.get(derivation.flags());
        }
        met & (flag::QUIESCENT | flag::LOCAL_NEGATION)
    }

    /// Puts representatives into the grounds and `actions`. Grounds that become equal are merged,
    /// and tests that a chunk could not make are dropped.
    #[inline(never)]
    fn merge_grounds(&mut self, actions: List<W, Clause<W>>) {
        let mut grounds = Globals::<W>::grounds();
        while let Some(ground) = grounds.next(self) {
            if self.kind_of(ground) == Kind::POSITIVE {
                for at in Operands::ALL {
                    let operand = self.representative(self.get(ground.operand(at)));
                    self.set_variable(operand, Symbol::t());
                }
            }
        }
        let mut grounds = self.walk(Globals::<W>::grounds());
        self.set(Globals::grounds().head(), Clause::NULL);
        while let Some(ground) = grounds.next(self) {
            self.rewrite(ground, W::ZERO, Rewrite::Unify);
            if self.kind_of(ground) >= Kind::POSITIVE || self.constrains_grounds(ground) {
                self.add_unique(Globals::grounds().head(), ground);
            } else {
                self.free_clause(ground);
            }
        }
        self.rewrite_all(actions, W::ZERO, Rewrite::Unify);
        self.rewrite_all(Globals::grounds(), W::ZERO, Rewrite::Forget);
        self.forget_identities();
    }

    /// Whether `test` is about a variable of the grounds, and about no other identifier.
    fn constrains_grounds(&self, test: Clause<W>) -> bool {
        let (left, right) = (self.get(test.id()), self.get(test.value()));
        (left.as_identifier().is_some() || right.as_identifier().is_some())
            && !self.is_unbound(left)
            && !self.is_unbound(right)
    }

    /// Whether each condition of a negation is on an identifier of the positive grounds, or on
    /// one that the negation itself finds. Otherwise it is a local negation.
    fn is_about_grounds(&self, negation: Clause<W>) -> bool {
        if self.kind_of(negation) == Kind::CONJUNCTION {
            return self
                .iter(negation.inner())
                .all(|inner| self.is_about_grounds(inner));
        }
        let id = self.matched(self.get(negation.id()));
        id.is_variable()
            || id.as_identifier().is_some()
                && self.iter(Globals::<W>::grounds()).any(|ground| {
                    self.kind_of(ground) == Kind::POSITIVE
                        && Operands::SIDES
                            .into_iter()
                            .any(|at| self.matched_at(ground, at) == id)
                })
    }

    /// Replaces a long chain of local sources with their grounds. Without this, a substate that
    /// counts would keep every step that it ever took.
    pub(super) fn summarize(&mut self, derivation: Derivation<W>) {
        if self.get(derivation.generation()) < MAX_GENERATION {
            return;
        }
        self.reach(Globals::traced(), derivation, flag::TRACED);
        let doubts = self.find_grounds(derivation.actions());
        self.set(derivation.flags(), doubts);
        self.set(derivation.generation(), 0);
        // Only an observer reads the rule, which must not be credited with the whole chain.
        if W::INDEXED {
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
