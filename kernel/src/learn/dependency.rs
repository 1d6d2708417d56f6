//! The goal dependency set: the higher elements behind a substate's o-supported memory.
//!
//! Backtracing follows the one firing that a local element had when it was tested. This follows
//! all the i-support that it has now.

use super::Derivation;
use super::derivation::flag;
use crate::cycle::signal;
use crate::heap::Globals;
use crate::memory::{element_flag, preference_flag};
use crate::{
    Agent, Element, Kind, Level, List, Machine, Observation, PreferenceKind, Symbol, Word,
};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Ties a substate to what an o-supported firing rests on, if that added to local memory.
    pub(super) fn add_dependencies(&mut self, derivation: Derivation<W>) {
        let adds_locally = self.preferences_made_by(derivation).any(|preference| {
            let element = self.get(preference.element());
            self.get(preference.kind()) == PreferenceKind::ACCEPTABLE
                && !self.has(preference.flags(), preference_flag::RESULT)
                && !self.in_working_memory(element)
                && self.get(element.attribute()) != Symbol::proposal()
        });
        if adds_locally {
            let mut rest = Globals::traced();
            self.reach(rest, derivation, flag::IN_DEPENDENCIES);
            while let Some(traced) = self.first(rest) {
                rest = rest.after(traced);
                let mut token = self.match_of(self.get(traced.instantiation()));
                while !token.is_null() {
                    let element = self.get(token.element());
                    if !element.is_null() {
                        self.depend_on(element, self.get(traced.level()), rest);
                    }
                    token = self.get(token.parent());
                }
            }
            self.end_trace();
        }
    }

    /// Makes a higher element a dependency of the state of `level`. Of a local one, adds the
    /// supporting firings to `traced`.
    #[inline(always)]
    fn depend_on(&mut self, mut element: Element<W>, level: Level, traced: List<W, Derivation<W>>) {
        let id = self.get(element.id());
        let (attribute, value) = (self.get(element.attribute()), self.get(element.value()));
        if self.get(id.level()) < level {
            if attribute != Symbol::goal() {
                self.raise(element.flags(), element_flag::DEPENDED_ON);
                let dependency = self.new_clause(Kind::POSITIVE, id.symbol(), attribute, value);
                self.add_unique(self.state_at(level).dependencies().head(), dependency);
            }
            return;
        }
        if attribute == Symbol::operator() && self.is_state(id) {
            element = self.find_element(id, Symbol::proposal(), value, false);
        }
        let mut preferences = self.walk(element.preferences());
        while let Some(preference) = preferences.next(self) {
            if self.get(preference.kind()) == PreferenceKind::ACCEPTABLE
                && !self.is_o_supported(preference)
                && self.level_of(preference) == level
            {
                self.reach(
                    traced,
                    self.get(preference.derivation()),
                    flag::IN_DEPENDENCIES,
                );
            }
        }
    }

    /// Hears that `element` is leaving working memory.
    pub(crate) fn doom_dependents(&mut self, element: Element<W>) {
        let mut states = self.walk(Globals::<W>::states());
        while let Some(state) = states.next(self) {
            let depends = self.iter(state.dependencies()).any(|ground| {
                self.get(ground.value()) == self.get(element.value())
                    && self.get(ground.attribute()) == self.get(element.attribute())
                    && self.get(ground.id()) == self.get(element.id()).symbol()
            });
            if depends {
                self.machine.observe(Observation::Doomed(
                    self.get(state.id()),
                    self.triple(element),
                ));
                self.raise(Globals::signals(), signal::CUT_AT_ONCE);
                return self.cut_below(self.get(self.get(state.id()).level()).above());
            }
        }
    }
}
