//! The goal dependency set: the higher elements behind a substate's o-supported memory.
//!
//! As in Soar 9.6.5, only the first such element counts, with every firing that makes it.
//!
//! Backtracing follows the one firing that a local element had when it was tested. This follows
//! all the i-support that it has now.

use super::Derivation;
use super::derivation::flag;
use crate::cycle::signal;
use crate::decide::state_flag;
use crate::heap::Globals;
use crate::memory::Maker;
use crate::memory::{element_flag, preference_flag};
use crate::{Agent, Element, List, Machine, Observation, Place, PreferenceKind, State};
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
    /// Ties a substate to what an o-supported firing rests on, if that is the first to add to
    /// local memory, or adds the same in the same wave.
    pub(super) fn add_dependencies(&mut self, derivation: Derivation<W>) {
        let state = self.firing_state();
        if self.has(state.flags(), state_flag::TIED) {
            return;
        }
        let is_first = !self.has(state.flags(), state_flag::TYING);
        let mut wave = self.walk(Globals::<W>::wave());
        while let Some(preference) = wave
            .next(self)
            .filter(|made| self.get(made.derivation()) == derivation)
        {
            let element = self.get(preference.element());
            if self.is(preference, PreferenceKind::ACCEPTABLE)
                && !self.has(preference.flags(), preference_flag::RESULT)
                && !self.in_working_memory(element)
                && self.get(element.attribute()) != Symbol::proposal()
                && (is_first || !self.is_empty(element.preferences().after(preference)))
            {
                self.raise(state.flags(), state_flag::TYING);
                self.reach(Globals::traced(), derivation, flag::TRACED);
                self.depend_on_older_values(element);
            }
        }
        let mut rest = Globals::<W>::traced();
        while let Some(traced) = self.first(rest) {
            rest = rest.after(traced);
            let mut token = self.match_of(self.get(traced.instantiation()));
            while !token.is_null() {
                let element = self.get(token.element());
                if !element.is_null() {
                    self.depend_on(element, rest);
                }
                token = self.get(token.parent());
            }
        }
        self.end_trace();
    }

    /// As in Soar, a new element also rests on the other values of its attribute.
    #[inline(always)]
    fn depend_on_older_values(&mut self, mut element: Element<W>) {
        let (id, attribute) = (self.get(element.id()), self.get(element.attribute()));
        loop {
            let older = self
                .elements_with(id, attribute, Symbol::NULL)
                .after(element);
            element = self.first_in_slot(older, id, attribute);
            if element.is_null() || !self.in_working_memory(element) {
                return;
            }
            self.depend_on(element, Globals::traced());
        }
    }

    /// Hears that a wave which made o-supported preferences is over.
    #[inline(always)]
    pub(crate) fn close_dependencies(&mut self) {
        let mut states = Globals::<W>::states();
        while let Some(state) = states.next(self) {
            if self.has(state.flags(), state_flag::TYING) {
                self.raise(state.flags(), state_flag::TIED);
            }
        }
    }

    /// Makes a higher element a dependency of the firing's state. Of a local one, adds the
    /// supporting firings to `traced`.
    #[inline(never)]
    fn depend_on(&mut self, mut element: Element<W>, traced: List<W, Derivation<W>>) {
        let (id, level) = (self.get(element.id()), self.firing_level());
        let (attribute, value) = (self.get(element.attribute()), self.get(element.value()));
        if self.get(id.level()) < level {
            if id != self.get(Globals::root()) {
                self.add_dependency(self.firing_state(), element);
            }
            return;
        }
        if attribute == Symbol::operator() && self.is_state(id) {
            element = self.find_element(id, Symbol::proposal(), value, Maker::Rules);
        }
        let mut preferences = element.preferences();
        while let Some(preference) = preferences.next(self) {
            if self.is(preference, PreferenceKind::ACCEPTABLE)
                && !self.is_o_supported(preference)
                && self.level_of(preference) == level
            {
                self.reach(traced, self.get(preference.derivation()), flag::TRACED);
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
        let mut cells = state.dependencies();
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
        let mut states = Globals::<W>::states();
        while let Some(state) = states.next(self) {
            if self.replace_dependency(state, element, Element::NULL) && highest.is_null() {
                highest = state;
            }
        }
        highest
    }

    /// Hears that `element` is leaving working memory. Losing a proposal costs no substate, and
    /// neither does losing what no state reaches any longer.
    #[inline(never)]
    pub(crate) fn doom_dependents(&mut self, element: Element<W>) {
        let state = self.forget_dependency(element);
        if !state.is_null()
            && self.get(element.attribute()) != Symbol::proposal()
            && !self.get(self.get(element.id()).level()).is_unknown()
        {
            let id = self.get(state.id());
            self.machine
                .observe(Observation::Doomed(id, self.triple(element)));
            self.raise(Globals::signals(), signal::CUT_AT_ONCE);
            self.cut_below(self.get(id.level()).above());
        }
    }
}
