//! Working memory elements.
//!
//! The record of an identifier, attribute and value exists while there is any preference for it,
//! and is in working memory while those preferences support it. The preferences for a state's
//! operators hang on elements with the attribute [`Symbol::proposal`], which are the ones that
//! `^operator <o> +` matches.

use super::{Identifier, Preference, identifier_flag, preference};
use crate::heap::{Globals, Table};
use crate::{
    Agent, Alpha, Field, List, Machine, Observation, Place, Stored, Symbol, Token, Word,
    cycle::signal, rete,
};

pub(crate) mod flag {
    /// Rules can match it.
    pub const IN_WORKING_MEMORY: i16 = 1;
    /// Input or the architecture made it, and no preference affects it.
    pub const GIVEN: i16 = 2;
    /// It has o-support from the top state, which needs no preference record.
    pub const PERSISTENT: i16 = 4;
    /// It may be in a goal dependency set.
    pub const DEPENDED_ON: i16 = 8;
    /// It has i-support from the firing that made its identifier, which needs no record either.
    pub const INNATE: i16 = 16;
    /// An instantiation that matched it has been [suspended](crate::Agent::suspend).
    pub const SUSPENDED: i16 = 32;
    /// The kinds of support that it keeps for itself.
    pub const OWN_SUPPORT: i16 = PERSISTENT | INNATE;
}

/// Where an element comes from. Each can have its own for one identifier, attribute and value.
#[derive(Clone, Copy)]
pub(crate) enum Maker {
    Rules = 0,
    /// Input too.
    Architecture = flag::GIVEN as isize,
}

record! {
    /// An identifier, attribute and value.
    pub Element {
        /// The attribute.
        pub attribute: Symbol<W> = 1,
        /// The value.
        pub value: Symbol<W> = 2,
        /// The identifier.
        pub id: Identifier<W> = 3,
        pub(crate) flags: i16 = 4,
        /// The alpha memory for its attribute, which counts it.
        pub(crate) attribute_alpha: Alpha<W> = 14,
        /// The alpha memory for its attribute and value, if that is a constant.
        pub(crate) value_alpha: Alpha<W> = 15,
    }
    lists {
        /// The tokens of which it is the last element.
        pub(crate) tokens: Token<W> = 6 by rete::OF_ELEMENT,
        /// The preferences for it.
        pub preferences: Preference<W> = 7 by preference::OF_ELEMENT,
    }
    links {
        pub(super) OF_ID = 0 back 8,
        pub(super) OF_VALUE = 5 back 9,
        IN_SLOT = 10 back 11,
        HASHED = 12 back 13,
    }
}

impl<W: Word> Element<W> {
    /// The attribute, the value or the identifier.
    #[inline(always)]
    pub(crate) fn field(self, field: Field) -> Place<W, Symbol<W>> {
        Place::at(self.0, field as i16)
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Whether rules can match `element`.
    #[inline(always)]
    pub(crate) fn in_working_memory(&self, element: Element<W>) -> bool {
        self.has(element.flags(), flag::IN_WORKING_MEMORY)
    }

    /// Whether input or the architecture made `element`.
    #[inline(always)]
    pub(crate) fn is_given(&self, element: Element<W>) -> bool {
        self.has(element.flags(), flag::GIVEN)
    }

    /// Whether `element` is acceptable by a preference of which no record is kept.
    #[inline(always)]
    pub(crate) fn has_own_support(&self, element: Element<W>) -> bool {
        self.has(element.flags(), flag::OWN_SUPPORT)
    }

    /// A list with every element of `id` that has this attribute and value. Null stands for any.
    #[inline(always)]
    pub(crate) fn elements_with(
        &self,
        id: Identifier<W>,
        attribute: Symbol<W>,
        value: Symbol<W>,
    ) -> List<W, Element<W>> {
        if !W::INDEXED || attribute.is_null() {
            id.elements()
        } else if value.is_null() {
            self.slot_bucket(id, attribute)
        } else {
            self.element_bucket([id.symbol(), attribute, value])
        }
    }

    #[inline(always)]
    pub(crate) fn slot_bucket(
        &self,
        id: Identifier<W>,
        attribute: Symbol<W>,
    ) -> List<W, Element<W>> {
        self.bucket(Table::Slots, [id.word(), W::ZERO, attribute.0], IN_SLOT)
    }

    #[inline(always)]
    pub(crate) fn element_bucket(
        &self,
        [id, attribute, value]: [Symbol<W>; 3],
    ) -> List<W, Element<W>> {
        self.bucket(Table::Elements, [id.0, attribute.0, value.0], HASHED)
    }

    /// The first element of such a list that has this identifier and attribute, or null.
    #[inline(always)]
    pub(crate) fn first_in_slot(
        &self,
        list: List<W, Element<W>>,
        id: Identifier<W>,
        attribute: Symbol<W>,
    ) -> Element<W> {
        if !W::INDEXED {
            return self.skip_to(attribute, self.get(list.head()));
        }
        let is_in_slot =
            |it: &Element<W>| self.get(it.attribute()) == attribute && self.get(it.id()) == id;
        self.iter(list).find(is_in_slot).unwrap_or(Element::NULL)
    }

    /// The brick's search of an identifier's elements, which is small enough to run on the chip.
    #[inline(never)]
    fn skip_to(&self, attribute: Symbol<W>, mut element: Element<W>) -> Element<W> {
        while !element.is_null() && self.get(element.attribute()) != attribute {
            element = self.get(Identifier::NULL.elements().after(element).head());
        }
        element
    }

    /// The element that `maker` made, or null.
    pub(crate) fn find_element(
        &self,
        id: Identifier<W>,
        attribute: Symbol<W>,
        value: Symbol<W>,
        maker: Maker,
    ) -> Element<W> {
        let is_made = |it: Element<W>| self.get(it.flags()) & flag::GIVEN == maker as i16;
        let list = match value.as_identifier() {
            _ if W::INDEXED => self.elements_with(id, attribute, value),
            // An identifier seldom has as many links as elements, and a new one has none.
            Some(value) => value.links(),
            None => {
                let mut rest = id.elements();
                loop {
                    let it = self.first_in_slot(rest, id, attribute);
                    if it.is_null() || self.get(it.value()) == value && is_made(it) {
                        return it;
                    }
                    rest = rest.after(it);
                }
            }
        };
        self.find(list, |it| {
            self.get(it.attribute()) == attribute
                && (!W::INDEXED || self.get(it.value()) == value)
                && self.get(it.id()) == id
                && is_made(it)
        })
    }

    /// Makes an element that is not in working memory yet.
    #[inline(always)]
    pub(super) fn new_element(
        &mut self,
        id: Identifier<W>,
        attribute: Symbol<W>,
        value: Symbol<W>,
    ) -> Element<W> {
        // A rule can still find a collected identifier where it serves as an attribute.
        if self.get(id.level()).is_unknown() {
            self.unsettle(id);
        }
        self.attach(id, attribute, value)
    }

    /// The same for an identifier that has a level or is unsettled.
    #[inline(never)]
    pub(super) fn attach(
        &mut self,
        id: Identifier<W>,
        attribute: Symbol<W>,
        value: Symbol<W>,
    ) -> Element<W> {
        let element: Element<W> = self.allocate_unset();
        self.set(element.flags(), 0);
        self.set(element.tokens().head(), Token::NULL);
        self.set(element.preferences().head(), Preference::NULL);
        self.set(element.id(), id);
        self.set(element.attribute(), attribute);
        self.set(element.value(), value);
        if attribute.may_be_identifier() {
            self.hold(attribute);
        }
        self.push(id.elements(), element);
        if W::INDEXED {
            self.make_room_in_tables();
            self.push(self.slot_bucket(id, attribute), element);
            self.push(
                self.element_bucket([id.symbol(), attribute, value]),
                element,
            );
        }
        if let Some(value) = value.as_identifier() {
            self.link(element, value);
        }
        element
    }

    /// Puts an element of input or of the architecture into working memory.
    pub(crate) fn give(
        &mut self,
        id: Identifier<W>,
        attribute: Symbol<W>,
        value: Symbol<W>,
    ) -> Element<W> {
        let element = self.new_element(id, attribute, value);
        self.set(element.flags(), flag::GIVEN);
        self.show(element);
        element
    }

    /// Puts `element` into working memory.
    #[inline(never)]
    pub(super) fn show(&mut self, mut element: Element<W>) {
        loop {
            self.raise(element.flags(), flag::IN_WORKING_MEMORY);
            self.machine
                .observe(Observation::Added(self.triple(element)));
            self.note_output_change(element);
            self.match_element(element);
            if !self.lists_objects() {
                return;
            }
            element = self.listing_for(element);
            if element.is_null() {
                return;
            }
        }
    }

    /// Takes `element` out of working memory, if it is there.
    pub(super) fn hide(&mut self, element: Element<W>) {
        if !self.in_working_memory(element) {
            return;
        }
        self.machine
            .observe(Observation::Removed(self.triple(element)));
        if self.note_output_change(element) && self.get(element.id()).word() == self.output_link() {
            self.machine.withdraw(self.get(element.value()).0);
        }
        self.unmatch_element(element);
        if self.get(element.attribute()) == Symbol::proposal() {
            self.proposal_lost(element);
        }
        self.lower(element.flags(), flag::IN_WORKING_MEMORY | flag::SUSPENDED);
        if self.has(element.flags(), flag::DEPENDED_ON) {
            self.doom_dependents(element);
        }
    }

    /// Removes an element with all its preferences.
    #[inline(never)]
    pub(crate) fn delete_element(&mut self, element: Element<W>) {
        self.hide(element);
        while let Some(preference) = self.first(element.preferences()) {
            self.discard(preference);
        }
        self.detach(element);
    }

    /// Frees an element that no token or preference is left on.
    #[inline(never)]
    pub(super) fn detach(&mut self, element: Element<W>) {
        let id = self.get(element.id());
        let (attribute, value) = (self.get(element.attribute()), self.get(element.value()));
        self.take(id.elements(), element);
        if W::INDEXED {
            self.take(self.slot_bucket(id, attribute), element);
            self.take(
                self.element_bucket([id.symbol(), attribute, value]),
                element,
            );
        }
        if let Some(value) = value.as_identifier() {
            self.unlink(element, value);
        }
        if attribute.may_be_identifier() {
            self.release(attribute);
        }
        self.free(element);
    }

    /// Removes all the elements of `id`.
    pub(crate) fn clear(&mut self, id: Identifier<W>) {
        while let Some(element) = self.first(id.elements()) {
            self.delete_element(element);
        }
    }

    /// Tells whether `element` is part of the output.
    #[inline(always)]
    fn note_output_change(&mut self, element: Element<W>) -> bool {
        let is_output = self.has(self.get(element.id()).flags(), identifier_flag::OUTPUT);
        if is_output {
            self.raise(Globals::signals(), signal::OUTPUT_CHANGED);
        }
        is_output
    }

    /// The identifier, attribute and value of `element`.
    #[inline(always)]
    pub(crate) fn triple(&self, element: Element<W>) -> [Symbol<W>; 3] {
        let id = self.get(element.id()).symbol();
        [id, self.get(element.attribute()), self.get(element.value())]
    }
}
