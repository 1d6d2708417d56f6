//! Preferences, and how a wave's changes to them become changes to working memory.

use super::{Element, Identifier, Level, element_flag};
use crate::cycle::signal;
use crate::heap::Globals;
use crate::learn::Derivation;
use crate::memory::Maker;
use crate::{Agent, Machine, Symbol, Word};

code! {
    /// What a preference says. Each kind is a bit, so that a set of kinds is a word too.
    PreferenceKind {
        /// Nothing any more: the preference is on its way out.
        SPENT = 0,
        /// `+`
        ACCEPTABLE = 1,
        /// `!`
        REQUIRE = 2,
        /// `-`
        REJECT = 4,
        /// `~`
        PROHIBIT = 8,
        /// `>` with a referent. A worse preference is a better one turned round.
        BETTER = 16,
        /// `>`
        BEST = 32,
        /// `<`
        WORST = 64,
        /// `=`
        INDIFFERENT = 128,
        /// `=` with an operator for a referent.
        BINARY_INDIFFERENT = 256,
        /// `=` with a number for a referent.
        NUMERIC_INDIFFERENT = 512,
        /// `@`
        RECONSIDER = 1024,

        /// In an action: `+` on a new identifier, for an element that no other action can name.
        /// Another action must be that identifier's `BEARER`.
        INNATE = 2048 + 1,
        /// In an action: `+` for a new identifier, by an element that is sure to be made.
        BEARER = 4096 + 1,
    }
}

impl PreferenceKind {
    /// The bits by which an action tells how to make its preference, and not what that says.
    pub(crate) const HINTS: i16 = Self::INNATE.0 ^ Self::BEARER.0;

    /// What the preference of an action of this kind says.
    #[inline(always)]
    pub(crate) fn without_hints(self) -> Self {
        Self(self.0 & !Self::HINTS)
    }

    /// Whether the two sets have a kind in common.
    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl core::ops::BitOr for PreferenceKind {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub(crate) mod flag {
    /// It outlasts its instantiation.
    pub const O_SUPPORTED: i16 = 1;
    /// It was made or retracted in this wave.
    pub const IN_WAVE: i16 = 2;
    /// It was returned to a higher state.
    pub const RESULT: i16 = 4;
    /// Its referent is an identifier whose innate elements it supports.
    pub const BEARS: i16 = 8;
}

record! {
    /// A preference for an element.
    pub Preference {
        /// What it says.
        pub kind: PreferenceKind = 1,
        /// What it is for, or null once that is no longer so.
        pub element: Element<W> = 2,
        /// The other operator, or the number.
        pub referent: Symbol<W> = 3,
        /// The firing that made it, or null if that was in the top state.
        pub(crate) derivation: Derivation<W> = 5,
        pub(crate) flags: i16 = 7,
    }
    links {
        pub(super) OF_ELEMENT = 0 back 8,
        /// The owner is the instantiation for i-support, and the substate for o-support.
        pub(crate) OF_OWNER = 4 back 9,
        pub(crate) IN_WAVE = 6,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Whether `preference` outlasts its instantiation.
    #[inline(always)]
    pub(crate) fn is_o_supported(&self, preference: Preference<W>) -> bool {
        self.has(preference.flags(), flag::O_SUPPORTED)
    }

    /// Whether `preference` is of one of these kinds.
    #[inline(always)]
    pub(crate) fn is(&self, preference: Preference<W>, kinds: PreferenceKind) -> bool {
        self.get(preference.kind()).meets(kinds)
    }

    /// The level of the state in which `preference` was made.
    pub(crate) fn level_of(&self, preference: Preference<W>) -> Level {
        match self.get(preference.derivation()) {
            derivation if derivation.is_null() => Level::TOP,
            derivation => self.get(derivation.level()),
        }
    }

    /// The element on which rules' preferences for these symbols hang.
    #[inline(always)]
    pub(crate) fn element_for(
        &mut self,
        id: Identifier<W>,
        mut attribute: Symbol<W>,
        value: Symbol<W>,
    ) -> Element<W> {
        if attribute == Symbol::operator() && self.is_state(id) {
            attribute = Symbol::proposal();
        }
        match self.find_element(id, attribute, value, Maker::Rules) {
            none if none.is_null() => self.new_element(id, attribute, value),
            element => element,
        }
    }

    /// Makes a preference, which takes effect at the end of the wave. Its kind, referent and
    /// derivation are left to the caller.
    #[inline(always)]
    pub(crate) fn new_preference(&mut self, element: Element<W>) -> Preference<W> {
        let preference: Preference<W> = self.allocate_unset();
        self.set(preference.element(), element);
        self.set(preference.flags(), flag::IN_WAVE);
        self.push(element.preferences(), preference);
        self.push(Globals::wave(), preference);
        preference
    }

    /// Has a preference removed at the end of the wave. An instantiation must have let go of it.
    pub(crate) fn retract(&mut self, preference: Preference<W>) {
        self.set(preference.kind(), PreferenceKind::SPENT);
        let flags = self.get(preference.flags());
        self.set(preference.flags(), flags & flag::BEARS | flag::IN_WAVE);
        if flags & flag::O_SUPPORTED != 0 && !self.get(preference.derivation()).is_null() {
            self.remove(
                self.state_at(self.level_of(preference)).persistent(),
                preference,
            );
        }
        if flags & flag::IN_WAVE == 0 {
            self.push(Globals::wave(), preference);
        }
    }

    /// Takes a preference from its element at once. An instantiation keeps the empty record.
    pub(crate) fn discard(&mut self, preference: Preference<W>) {
        self.remove(self.get(preference.element()).preferences(), preference);
        self.set(preference.element(), Element::NULL);
        if self.is_o_supported(preference) {
            self.retract(preference);
        }
    }

    /// The kinds of all the preferences for `element`.
    #[inline(always)]
    pub(crate) fn preference_kinds(&self, element: Element<W>) -> PreferenceKind {
        self.iter(element.preferences())
            .fold(PreferenceKind::SPENT, |kinds, preference| {
                kinds | self.get(preference.kind())
            })
    }

    /// Puts off the retractions of a removed substate, but for those of operator preferences. As
    /// in Soar, their elements stay until the next wave or decide phase ends.
    #[inline(always)]
    pub(crate) fn let_linger(&mut self) {
        let mut rest = Globals::<W>::wave();
        while let Some(preference) = self.first(rest) {
            let element = self.get(preference.element());
            if element.is_null() || self.get(element.attribute()) == Symbol::proposal() {
                rest = rest.after(preference);
            } else {
                self.pop(rest);
                self.push(Globals::lingering(), preference);
            }
        }
    }

    /// Makes the retractions that were put off the first of the next changes.
    #[inline(always)]
    pub(crate) fn end_lingering(&mut self) {
        if let Some(lingering) = self.first(Globals::lingering()) {
            self.set(Globals::wave().head(), lingering);
            self.set(Globals::lingering().head(), Preference::NULL);
        }
    }

    /// Changes working memory as the wave's preferences say.
    pub(crate) fn apply_preferences(&mut self) {
        if self.has(Globals::signals(), signal::O_SUPPORTED) {
            self.close_dependencies();
            self.apply_rejects();
        }
        while let Some(preference) = self.pop(Globals::wave()) {
            let element = self.get(preference.element());
            if self.is_o_supported(preference) {
                self.persist(preference, element);
            }
            if self.get(preference.kind()) != PreferenceKind::SPENT {
                self.lower(preference.flags(), flag::IN_WAVE);
                if !element.is_null() {
                    self.weigh(element);
                }
                continue;
            }
            if !element.is_null() {
                self.take(element.preferences(), preference);
                self.weigh(element);
            }
            if let Some(referent) = self.get(preference.referent()).as_identifier() {
                if self.has(preference.flags(), flag::BEARS) {
                    self.end_innate_support(referent);
                }
                self.release_identifier(referent);
            }
            self.release_derivation(self.get(preference.derivation()));
            self.free(preference);
        }
    }

    #[inline(never)]
    fn apply_rejects(&mut self) {
        self.lower(Globals::signals(), signal::O_SUPPORTED);
        let mut wave = self.walk(Globals::wave());
        while let Some(preference) = wave.next(self) {
            if self.is_o_supported(preference) && self.is(preference, PreferenceKind::REJECT) {
                self.reject(preference);
            }
        }
    }

    /// An o-supported reject removes the older preferences for its element, and is then gone. As
    /// a result it has a copy at each level, and those that are i-supported go with it.
    fn reject(&mut self, reject: Preference<W>) {
        let element = self.get(reject.element());
        self.retract(reject);
        self.lower(element.flags(), element_flag::OWN_SUPPORT);
        let mut preferences = self.walk(element.preferences());
        while let Some(preference) = preferences.next(self) {
            if !self.has(preference.flags(), flag::IN_WAVE)
                || self.is(preference, PreferenceKind::REJECT) && !self.is_o_supported(preference)
            {
                self.discard(preference);
            }
        }
    }

    /// Keeps o-support from piling up: a new preference replaces its equal, and in the top state
    /// a flag on the element replaces an acceptable one.
    fn persist(&mut self, preference: Preference<W>, element: Element<W>) {
        let kind = self.get(preference.kind());
        if kind.meets(PreferenceKind::ACCEPTABLE) && self.get(preference.derivation()).is_null() {
            self.raise(element.flags(), element_flag::PERSISTENT);
            return self.set(preference.kind(), PreferenceKind::SPENT);
        }
        let mut others = element.preferences();
        while let Some(other) = others.next(self) {
            if self.get(other.flags()) & !flag::RESULT == flag::O_SUPPORTED
                && self.get(other.kind()) == kind
                && self.get(other.referent()) == self.get(preference.referent())
                && self.level_of(other) == self.level_of(preference)
            {
                self.retract(other);
            }
        }
    }

    /// Puts `element` into working memory or takes it out, as its preferences now say.
    pub(super) fn weigh(&mut self, element: Element<W>) {
        let is_proposal = self.get(element.attribute()) == Symbol::proposal();
        if is_proposal {
            self.proposals_changed(self.get(element.id()));
        }
        let mut kinds = self.preference_kinds(element);
        if self.has_own_support(element) {
            kinds = kinds | PreferenceKind::ACCEPTABLE;
        } else if self.is_empty(element.preferences()) {
            self.hide(element);
            return self.detach(element);
        }
        let is_supported = match is_proposal {
            true => kinds.meets(PreferenceKind::ACCEPTABLE | PreferenceKind::REQUIRE),
            false => {
                kinds.meets(PreferenceKind::ACCEPTABLE) && !kinds.meets(PreferenceKind::REJECT)
            }
        };
        if !is_supported {
            self.hide(element);
        } else if !self.in_working_memory(element) {
            self.show(element);
        }
    }
}
