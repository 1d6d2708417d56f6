//! Derivations: what a firing in a substate tested, kept for as long as it may be backtraced.
//!
//! A derivation copies the symbols that it needs, so it outlasts the tokens and the elements.

use crate::fire::Instantiation;
use crate::heap::{Count, Globals};
use crate::memory::Maker;
use crate::memory::preference_flag;
use crate::{Agent, Clause, Element, Identifier, Level, Machine, Preference, PreferenceKind};
use crate::{Production, State, Symbol, Word, clause};

/// The longest chain of derivations that is kept as it is.
pub(super) const MAX_GENERATION: i16 = 12;

pub(super) mod flag {
    /// It rests on `^quiescence t`, so nothing may be learned from it.
    pub const QUIESCENT: i16 = 1;
    /// It rests on the absence of something local. The bit is that of the option that minds.
    pub const LOCAL_NEGATION: i16 = crate::settings::option::NO_LOCAL_NEGATIONS;
    /// The backtrace in hand has reached it.
    pub const TRACED: i16 = 2;
}

record! {
    /// The conditions and actions of one firing, with the operands that they had.
    pub(crate) Derivation {
        pub level: Level = 1,
        holds: Count<W> = 3,
        pub(super) flags: i16 = 5,
        /// The length of the longest chain of local derivations behind it, up to the most allowed.
        pub(super) generation: i16 = 6,
        /// The instantiation. It is there only while it fires or has i-supported preferences.
        pub instantiation: Instantiation<W> = 7,
        /// For an observer: the rule that fired, or null if this stands for a whole backtrace.
        pub(super) production: Production<W> = 8,
    }
    lists {
        /// The sources of its local elements, the higher elements and the negations; and in an
        /// agent that learns, the tests.
        pub(super) conditions: Clause<W> = 2 by clause::NEXT,
        /// The actions that have an identity or a call among their operands.
        pub(super) actions: Clause<W> = 4 by clause::NEXT,
    }
    links {
        pub(crate) DERIVATIONS = 0,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Gives the firing in hand a derivation with no conditions, held once.
    pub(super) fn new_derivation(
        &mut self,
        instantiation: Instantiation<W>,
        level: Level,
    ) -> Derivation<W> {
        let derivation: Derivation<W> = self.allocate();
        self.set(derivation.level(), level);
        self.set(derivation.instantiation(), instantiation);
        self.set(derivation.holds(), Count(1.into()));
        self.set(Globals::derivation(), derivation);
        derivation
    }

    #[inline(always)]
    pub(crate) fn hold_derivation(&mut self, derivation: Derivation<W>) {
        if !derivation.is_null() {
            self.add(derivation.holds(), 1);
        }
    }

    #[inline(always)]
    pub(crate) fn release_derivation(&mut self, derivation: Derivation<W>) {
        if !derivation.is_null() {
            self.let_go(derivation);
        }
    }

    #[inline(never)]
    fn let_go(&mut self, derivation: Derivation<W>) {
        if self.add(derivation.holds(), -1) {
            self.push(Globals::forgotten(), derivation);
        }
    }

    pub(crate) fn free_derivations(&mut self) {
        while let Some(derivation) = self.pop(Globals::<W>::forgotten()) {
            self.free_clauses(derivation.conditions().head());
            self.free_clauses(derivation.actions().head());
            self.free(derivation);
        }
    }

    /// Whether `id` belongs to the substate of the firing in hand.
    #[cfg_attr(for_size, inline(never))]
    pub(super) fn is_local(&self, id: Identifier<W>) -> bool {
        self.get(id.level()) >= self.firing_level()
    }

    /// The level of the firing in hand.
    #[inline(always)]
    pub(super) fn firing_level(&self) -> Level {
        self.get(self.get(Globals::derivation()).level())
    }

    /// The state of that level.
    #[inline(never)]
    pub(crate) fn firing_state(&self) -> State<W> {
        self.state_at(self.firing_level())
    }

    /// Whether that level made `preference`, before this wave.
    pub(super) fn is_earlier_local(&self, preference: Preference<W>) -> bool {
        !self.has(preference.flags(), preference_flag::IN_WAVE)
            && self.level_of(preference) == self.firing_level()
    }

    /// The newest such preference that supports `element`, or null.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn support_of(&self, mut element: Element<W>) -> Preference<W> {
        if self.is_given(element) && self.get(element.attribute()) == Symbol::operator() {
            let (id, operator) = (self.get(element.id()), self.get(element.value()));
            element = self.find_element(id, Symbol::proposal(), operator, Maker::Rules);
        }
        self.iter(element.preferences())
            .find(|&preference| {
                self.is(
                    preference,
                    PreferenceKind::ACCEPTABLE | PreferenceKind::REQUIRE,
                ) && self.is_earlier_local(preference)
            })
            .unwrap_or(Preference::NULL)
    }

    /// The firing that made that preference, or null.
    #[inline(never)]
    pub(super) fn source_of(&self, element: Element<W>) -> Derivation<W> {
        match self.support_of(element) {
            none if none.is_null() => Derivation::NULL,
            support => self.get(support.derivation()),
        }
    }

    /// The action that made a preference in a substate, or null if it has only plain symbols.
    pub(super) fn action_of(&self, preference: Preference<W>) -> Clause<W> {
        let actions = self.get(preference.derivation()).actions();
        self.find(actions, |action| self.get(action.made()) == preference)
    }
}
