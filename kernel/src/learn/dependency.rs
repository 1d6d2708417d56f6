//! The goal dependency set: the higher elements behind a substate's o-supported memory.
//!
//! Backtracing follows the one firing that a local element had when it was tested. This follows
//! all the i-support that it has now.

use super::Derivation;
use super::derivation::flag;
use crate::cycle::signal;
use crate::heap::Globals;
use crate::memory::{element_flag, preference_flag};
use crate::{Agent, Element, Level, List, Machine, Observation, Place, PreferenceKind, State};
use crate::{Symbol, Word};

record! {
    /// Part of a goal dependency set: each word after the link is an element, or null.
    pub(crate) Dependencies {}
    links {
        pub(crate) DEPENDENCIES = 0,
    }
}

impl<W: Word> Dependencies<W> {
    #[inline(always)]
    pub fn places(self) -> impl Iterator<Item = Place<W, Element<W>>> {
        (1..i16::CELL_WORDS).map(move |index| Place::at(self.0, index))
    }
}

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
                self.add_dependency(self.state_at(level), element);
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

    fn add_dependency(&mut self, state: State<W>, element: Element<W>) {
        self.raise(element.flags(), element_flag::DEPENDED_ON);
        while !self.replace_dependency(state, element, element)
            && !self.replace_dependency(state, Element::NULL, element)
        {
            let more = self.allocate();
            self.push(state.dependencies(), more);
        }
    }

    /// Puts `new` in the place of `old` in the set of `state`, and tells whether that was there.
    #[inline(never)]
    fn replace_dependency(&mut self, state: State<W>, old: Element<W>, new: Element<W>) -> bool {
        let mut cells = self.walk(state.dependencies());
        while let Some(cell) = cells.next(self) {
            for place in cell.places() {
                if self.get(place) == old {
                    self.set(place, new);
                    return true;
                }
            }
        }
        false
    }

    /// Takes `element` out of every set, and returns the highest state that had it, or null.
    #[inline(never)]
    pub(crate) fn forget_dependency(&mut self, element: Element<W>) -> State<W> {
        self.lower(element.flags(), element_flag::DEPENDED_ON);
        let mut highest = State::NULL;
        let mut states = self.walk(Globals::<W>::states());
        while let Some(state) = states.next(self) {
            if self.replace_dependency(state, element, Element::NULL) && highest.is_null() {
                highest = state;
            }
        }
        highest
    }

    /// Hears that `element` is leaving working memory. Losing a proposal costs no substate.
    #[inline(never)]
    pub(crate) fn doom_dependents(&mut self, element: Element<W>) {
        let state = self.forget_dependency(element);
        if !state.is_null() && self.get(element.attribute()) != Symbol::proposal() {
            let id = self.get(state.id());
            self.machine
                .observe(Observation::Doomed(id, self.triple(element)));
            self.raise(Globals::signals(), signal::CUT_AT_ONCE);
            self.cut_below(self.get(id.level()).above());
        }
    }
}
