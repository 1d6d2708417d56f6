//! Results: the preferences by which a substate changes the states above it.

use super::Derivation;
use super::derivation::flag;
use crate::clause::Operands;
use crate::decide::state_flag;
use crate::fire::{Firing, Instantiation, Tested, Work};
use crate::heap::Globals;
use crate::memory::{identifier_flag, preference_flag};
use crate::settings::option;
use crate::{
    Agent, Clause, Element, Identifier, Kind, Level, List, Machine, Preference, Symbol, Token, Word,
};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Follows up a firing in a substate, and lets go of its derivation.
    ///
    /// Its results are made again, as a firing of a new chunk or justification one level up,
    /// which gives them their support. That firing may have results in turn.
    #[inline(never)]
    pub(crate) fn return_results(&mut self, mut derivation: Derivation<W>, mut work: Work) {
        while !derivation.is_null() {
            self.collect_results(derivation);
            if work.is_o_supported() {
                self.add_dependencies(derivation);
            }
            let level = self.get(derivation.level());
            self.release_derivation(derivation);
            if self.is_empty(Globals::<W>::results()) {
                return;
            }
            (derivation, work) = self.justify_results(level);
        }
    }

    /// The preferences of the firing in hand.
    #[inline(always)]
    pub(super) fn preferences_made_by(
        &self,
        derivation: Derivation<W>,
    ) -> impl Iterator<Item = Preference<W>> {
        self.iter(Globals::<W>::wave())
            .take_while(move |preference| self.get(preference.derivation()) == derivation)
    }

    /// Lists the firing's preferences for higher identifiers, and the local structure that they
    /// link in, in [`Globals::results`].
    fn collect_results(&mut self, derivation: Derivation<W>) {
        let level = self.get(derivation.level());
        let mut wave = self.walk(Globals::<W>::wave());
        while let Some(preference) = wave
            .next(self)
            .filter(|made| self.get(made.derivation()) == derivation)
        {
            let id = self.get(self.get(preference.element()).id());
            if self.get(id.level()) < level {
                self.add_result(preference);
            }
        }
        let mut rest = Globals::<W>::results();
        while let Some(result) = self.first(rest) {
            self.return_object(self.get(result.value()), derivation);
            self.return_object(self.get(result.referent()), derivation);
            rest = result.rest();
        }
    }

    /// Makes results of the preferences of `symbol`, if it is a local identifier.
    fn return_object(&mut self, symbol: Symbol<W>, derivation: Derivation<W>) {
        let level = self.get(derivation.level());
        let Some(id) = symbol
            .as_identifier()
            .filter(|&id| self.get(id.level()) >= level && !self.is_state(id))
        else {
            return;
        };
        self.raise(id.flags(), identifier_flag::RETURNED);
        let mut elements = self.walk(id.elements());
        while let Some(element) = elements.next(self) {
            let mut preferences = self.walk(element.preferences());
            while let Some(preference) = preferences.next(self) {
                // What other firings of this wave make is not there yet.
                if self.get(preference.derivation()) == derivation
                    || !self.has(preference.flags(), preference_flag::IN_WAVE)
                        && self.level_of(preference) == level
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
        let result = self.new_clause(Kind(self.get(preference.kind()).0), id, attribute, value);
        self.set_operand(result.referent(), self.get(preference.referent()));
        self.set_source(result, self.get(preference.derivation()));
        self.add_unique(Globals::results().head(), result);
    }

    /// Backtraces the results of `level`, learns a rule for them, and makes them again with that
    /// rule's support. Returns that firing's derivation, if it is in a substate, and its work.
    fn justify_results(&mut self, level: Level) -> (Derivation<W>, Work) {
        let mut higher = level;
        while higher > Level::TOP {
            higher = higher.above();
            self.raise(self.state_at(higher).flags(), state_flag::RETURNED_BELOW);
        }
        let quiescent = self.backtrace(level);
        let mut tested = Tested::NOTHING;
        for ground in self.iter(Globals::<W>::grounds()) {
            if self.get(ground.kind()) == Kind::POSITIVE {
                self.note_tested(&mut tested, self.operands(ground));
            }
        }
        let chunk = quiescent == 0 && self.may_learn(level);
        if chunk {
            tested.hide_operator();
        }
        let work = self.work_of(tested, Globals::results(), Token::NULL);
        let mut firing = Firing {
            instantiation: Instantiation::NULL,
            work,
            derivation: Derivation::NULL,
        };
        // Results with no grounds have nothing to stand on, and go with their substate.
        if work.level() >= Level::TOP {
            // O-support needs no justification, but a substate's dependencies need its match.
            if chunk || !work.is_o_supported() || work.level() > Level::TOP {
                firing.instantiation = self.learn_rule(chunk, work);
            }
            if work.level() > Level::TOP {
                firing.derivation = self.derive_from_grounds(work.level(), quiescent);
                self.set(firing.derivation.instantiation(), firing.instantiation);
            }
            let mut results = self.walk(Globals::<W>::results());
            while let Some(result) = results.next(self) {
                let [id, attribute, value] = self.operands(result);
                let rest = [attribute, value, self.get(result.referent())];
                self.prefer(
                    firing,
                    self.get(result.preference()),
                    Identifier::from_symbol(id),
                    rest,
                );
            }
        }
        self.forget_clauses(Globals::grounds());
        self.forget_clauses(Globals::results());
        (firing.derivation, work)
    }

    /// Whether the results of the state of `level` become a chunk.
    fn may_learn(&self, level: Level) -> bool {
        let flags = self.get(self.state_at(level).flags());
        let options = self.get(Globals::options());
        let wanted = match flags & state_flag::MARKED {
            0 => option::LEARN_IN_UNMARKED,
            _ => option::LEARN_IN_MARKED,
        };
        options & wanted != 0
            && (options & option::BOTTOM_ONLY == 0 || flags & state_flag::RETURNED_BELOW == 0)
            && self.iter(Globals::<W>::results()).all(|result| {
                // A chunk could not find a higher identifier to which no condition leads.
                let id = Identifier::from_symbol(self.get(result.id()));
                self.get(id.level()) >= level || !self.get(id.variable()).is_null()
            })
    }

    fn derive_from_grounds(&mut self, level: Level, quiescent: i16) -> Derivation<W> {
        let derivation = self.new_derivation(level);
        self.set(derivation.flags(), quiescent & flag::QUIESCENT);
        let mut grounds = self.walk(Globals::<W>::grounds());
        while let Some(ground) = grounds.next(self) {
            let element = match self.get(ground.kind()) {
                Kind::POSITIVE => self.element_of(ground),
                _ => Element::NULL,
            };
            if element.is_null() {
                let copy = self.copy_clause(ground);
                self.push(derivation.conditions(), copy);
            } else {
                self.note_element(derivation, element);
            }
        }
        derivation
    }

    /// Frees a list of clauses, and clears the variables of the identifiers in them.
    fn forget_clauses(&mut self, list: List<W, Clause<W>>) {
        while let Some(clause) = self.pop(list) {
            for at in Operands::ALL {
                if let Some(id) = self.get(clause.operand(at)).as_identifier() {
                    self.set(id.variable(), Symbol::NULL);
                }
            }
            self.free_clause(clause);
        }
    }
}
