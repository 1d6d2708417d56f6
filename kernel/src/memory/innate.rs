//! Innate elements: those that a firing in the top state gives to its own new identifiers.
//!
//! Most of an operator is of this kind. No token can wait on such an identifier yet, and no other
//! preference can be for the element, so it enters working memory at once, with no preference and
//! no match. The host picks these actions as it compiles a rule: see
//! [`INNATE`](super::PreferenceKind::INNATE).
//!
//! If their support is i-support, it ends with the preference that *bears* the identifier: the one
//! by which the same firing linked to it.

use super::{Identifier, Preference, element_flag, identifier_flag, preference_flag};
use crate::{Agent, Machine, Observation, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Gives a new identifier an innate element.
    #[inline(always)]
    pub(crate) fn endow(
        &mut self,
        id: Identifier<W>,
        [attribute, value]: [Symbol<W>; 2],
        o_supported: bool,
    ) {
        let element = self.attach(id, attribute, value);
        let support = match o_supported {
            true => element_flag::PERSISTENT,
            false => element_flag::INNATE,
        };
        self.set(element.flags(), support | element_flag::IN_WORKING_MEMORY);
        self.machine.observe(Observation::Endowed(element));
        self.count_element(element);
    }

    /// Makes a new preference, which has no referent, the bearer of its value.
    #[inline(always)]
    pub(crate) fn bear(&mut self, preference: Preference<W>) {
        let link = self.get(preference.element());
        let id = Identifier::from_symbol(self.get(link.value()));
        self.anchor_newborn(link, id);
        if !self.is_o_supported(preference) {
            self.raise(preference.flags(), preference_flag::BEARS);
            self.set(preference.referent(), id.symbol());
            self.add(id.holds(), 1);
        }
    }

    /// Hears that the bearer of `id` has been retracted.
    #[inline(always)]
    pub(super) fn end_innate_support(&mut self, id: Identifier<W>) {
        let is_output = self.has(id.flags(), identifier_flag::OUTPUT);
        let mut elements = self.walk(id.elements());
        while let Some(element) = elements.next(self) {
            let flags = self.get(element.flags());
            let is_unheeded = !W::INDEXED
                && flags == element_flag::INNATE | element_flag::IN_WORKING_MEMORY
                && !is_output
                && self.is_empty(element.tokens())
                && self.is_empty(element.preferences());
            if is_unheeded {
                self.machine
                    .observe(Observation::Removed(self.triple(element)));
                self.detach(element);
            } else if flags & element_flag::INNATE != 0 {
                self.lower(element.flags(), element_flag::INNATE);
                self.weigh(element);
            }
        }
    }
}
