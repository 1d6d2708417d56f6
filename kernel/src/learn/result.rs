//! Results: the preferences by which a substate changes the states above it.

use super::Derivation;
use super::derivation::flag;
use super::rewrite::Rewrite;
use super::variable::Position;
use crate::decide::state_flag;
use crate::fire::{Instantiation, Tested, Work};
use crate::heap::Globals;
use crate::memory::Maker;
use crate::memory::preference_flag;
use crate::settings::option;
use crate::{Agent, Clause, Element, Identifier, Kind, Level, Machine, Preference};
use crate::{Symbol, Token, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Follows up a firing in a substate, and lets go of its derivation.
    ///
    /// Its results are made again, as a firing of a new chunk or justification one level up,
    /// which gives them their support. That firing may have results in turn. Results that get
    /// neither go with their substate.
    #[inline(never)]
    pub(crate) fn return_results(&mut self, mut work: Work) {
        self.forget_identities();
        while !work.is_none() {
            let derivation = self.get(Globals::derivation());
            if self.learns() {
                self.tuck_sources(derivation);
            }
            if work.is_o_supported() {
                self.summarize(derivation);
            }
            self.collect_results(derivation);
            if work.is_o_supported() {
                self.add_dependencies(derivation);
            }
            self.release_derivation(derivation);
            if self.is_empty(Globals::<W>::results()) {
                return;
            }
            work = self.justify_results();
            self.free_clauses(Globals::grounds().head());
            self.free_clauses(Globals::results().head());
            self.free_clauses(Globals::actions().head());
        }
    }

    /// Lists the firing's preferences for higher identifiers, and the local structure that they
    /// link in, in [`Globals::results`].
    #[inline(never)]
    fn collect_results(&mut self, derivation: Derivation<W>) {
        let mut wave = self.walk(Globals::<W>::wave());
        while let Some(preference) = wave
            .next(self)
            .filter(|made| self.get(made.derivation()) == derivation)
        {
            let id = self.get(self.get(preference.element()).id());
            if !self.is_local(id) {
                self.add_result(preference);
            }
        }
        let mut rest = Globals::<W>::results();
        while let Some(result) = self.first(rest) {
            self.return_object(self.get(result.value()), derivation);
            self.return_object(self.get(result.referent()), derivation);
            rest = result.rest();
        }
        // They were found newest first.
        let mut results = self.walk(Globals::<W>::results());
        self.set(Globals::results().head(), Clause::NULL);
        while let Some(result) = results.next(self) {
            self.push(Globals::results(), result);
        }
    }

    /// Makes results of the preferences of `symbol`, if it is a local identifier.
    fn return_object(&mut self, symbol: Symbol<W>, derivation: Derivation<W>) {
        let Some(id) = symbol
            .as_identifier()
            .filter(|&id| self.is_local(id) && !self.is_state(id))
        else {
            return;
        };
        let mut elements = id.elements();
        while let Some(element) = elements.next(self) {
            let mut preferences = element.preferences();
            while let Some(preference) = preferences.next(self) {
                // What other firings of this wave make is not there yet.
                if self.get(preference.derivation()) == derivation
                    || self.is_earlier_local(preference)
                {
                    self.add_result(preference);
                }
            }
        }
    }

    fn add_result(&mut self, preference: Preference<W>) {
        self.raise(preference.flags(), preference_flag::RESULT);
        let [id, mut attribute, value] = self.triple(self.get(preference.element()));
        if attribute == Symbol::proposal() {
            attribute = Symbol::operator();
        }
        let kind = Kind(self.get(preference.kind()).0);
        let result = self.new_clause(kind, id, attribute, value);
        self.set_operand(result.referent(), self.get(preference.referent()));
        self.set_source(result, self.get(preference.derivation()));
        if self.add_unique(Globals::results().head(), result) && self.learns() {
            let general = self.action_of(preference);
            let action = self.copy_clause(if general.is_null() { result } else { general });
            self.set(action.kind(), kind);
            self.push(Globals::actions(), action);
        }
    }

    /// Backtraces the results, learns a rule for them, and makes them again with that rule's
    /// support. Returns the work of that firing if it is in a substate.
    #[inline(never)]
    fn justify_results(&mut self) -> Work {
        if !self.is_within_limits() {
            return Work::NONE;
        }
        let mut higher = self.firing_level();
        while higher != Level::TOP {
            higher = higher.above();
            self.raise(self.state_at(higher).flags(), state_flag::RETURNED_BELOW);
        }
        let doubts = self.backtrace();
        if self.is_empty(Globals::<W>::grounds()) {
            return Work::NONE;
        }
        let mut end = Position::first();
        if self.may_learn(doubts) {
            self.add(Globals::chunks_left(), -1);
            self.set(Globals::building_chunk(), true);
            match self.draft_chunk() {
                Some(actions) => end = actions,
                None => self.end_chunk(),
            }
        }
        let work = self.work_of_results();
        if !self.get(Globals::building_chunk()) {
            self.draft_justification(work.level());
        }
        let instantiation = self.add_rule(end, work);
        if self.get(Globals::building_chunk()) {
            self.end_chunk();
        }
        match instantiation {
            Some(instantiation) => self.fire_again(instantiation, work, doubts),
            None => self.drop_results(),
        }
    }

    fn end_chunk(&mut self) {
        self.set(Globals::building_chunk(), false);
        self.free_clauses(Globals::draft().head());
        self.rewrite_all(Globals::grounds(), W::ZERO, Rewrite::Forget);
        self.rewrite_all(Globals::actions(), W::ZERO, Rewrite::Forget);
    }

    /// Makes the results as a firing of their new rule. Returns its work if that is in a substate.
    #[inline(never)]
    fn fire_again(&mut self, instantiation: Instantiation<W>, work: Work, doubts: i16) -> Work {
        self.set(Globals::derivation(), Derivation::NULL);
        if work.level() != Level::TOP {
            let derivation = self.new_derivation(instantiation, work.level());
            self.set(derivation.flags(), doubts);
            self.note_grounds();
        }
        self.set(Globals::token(), instantiation.token());
        self.carry_out(Globals::results(), work);
        if self.fires_on_top() {
            Work::NONE
        } else {
            work
        }
    }

    /// As in Soar, the results of a duplicate chunk are never asserted, at any level. The chunk
    /// that was there before makes its own.
    #[inline(never)]
    fn drop_results(&mut self) -> Work {
        let mut wave = self.walk(Globals::<W>::wave());
        while let Some(result) = wave
            .next(self)
            .filter(|made| self.get(made.derivation()) == self.get(Globals::derivation()))
        {
            let (element, kind) = (self.get(result.element()), self.get(result.kind()));
            if !self.has(result.flags(), preference_flag::RESULT) {
                continue;
            }
            // The newest for the element are this one, and those from below that it repeats.
            let mut preferences = self.walk(element.preferences());
            let mut level = self.firing_level();
            while let Some(preference) = preferences.next(self) {
                if self.has(preference.flags(), preference_flag::IN_WAVE)
                    && self.get(preference.kind()) == kind
                    && self.level_of(preference) == level
                {
                    self.discard(preference);
                    level = level.below();
                }
            }
            if self.is_empty(element.preferences()) && !self.has_own_support(element) {
                self.delete_element(element);
            }
        }
        Work::NONE
    }

    /// The level and the support that the grounds give to the results.
    fn work_of_results(&self) -> Work {
        let mut tested = Tested::NOTHING;
        for ground in self.iter(Globals::<W>::grounds()) {
            if self.kind_of(ground) == Kind::POSITIVE {
                self.note_tested(&mut tested, self.matched_triple(ground));
            }
        }
        tested.or_at(self.firing_level().above());
        if self.get(Globals::building_chunk()) {
            tested.hide_operator();
        }
        self.work_of(tested, Globals::results(), Token::NULL)
    }

    #[inline(always)]
    fn matched_triple(&self, ground: Clause<W>) -> [Symbol<W>; 3] {
        [
            self.matched(self.get(ground.id())),
            self.matched(self.get(ground.attribute())),
            self.matched(self.get(ground.value())),
        ]
    }

    /// Whether the firing's state learns from a backtrace that met these flags.
    fn may_learn(&self, doubts: i16) -> bool {
        let flags = self.get(self.firing_state().flags());
        let options = self.get(Globals::options());
        let wanted = match flags & state_flag::MARKED {
            0 => option::LEARN_IN_UNMARKED,
            _ => option::LEARN_IN_MARKED,
        };
        options & wanted != 0
            && doubts & (flag::QUIESCENT | options) == 0
            && (options & option::BOTTOM_ONLY == 0 || flags & state_flag::RETURNED_BELOW == 0)
    }

    /// Uses up the grounds as the conditions of the firing in hand.
    fn note_grounds(&mut self) {
        while let Some(ground) = self.pop(Globals::<W>::grounds()) {
            let element = match self.kind_of(ground) {
                Kind::POSITIVE => self.element_of(ground),
                _ => Element::NULL,
            };
            if element.is_null() {
                self.note(ground);
            } else {
                self.note_ground(element, ground);
            }
        }
    }

    /// The element in working memory that a positive ground matched, or null.
    fn element_of(&self, ground: Clause<W>) -> Element<W> {
        let [id, attribute, value] = self.matched_triple(ground);
        let id = Identifier::from_symbol(id);
        match self.find_element(id, attribute, value, Maker::Rules) {
            element if !element.is_null() && self.in_working_memory(element) => element,
            _ => self.find_element(id, attribute, value, Maker::Architecture),
        }
    }
}
