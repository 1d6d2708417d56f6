//! Identifiers, their goal levels, and the collection of those that no state reaches.
//!
//! Each identifier notes its anchor: the element through which it has its level. Anchors form a
//! forest under the states, so removing any other link changes no level and costs nothing. When
//! an anchor goes, or a higher link appears, only the tree under that identifier is looked at.

use super::{Element, Level, element};
use crate::heap::{Count, Globals};
use crate::learn::Identity;
use crate::{Agent, Machine, Observation, Stored, Symbol, Word};

pub(crate) mod flag {
    /// It is on the goal stack.
    pub const STATE: i16 = 1;
    /// Its level must be found again.
    pub const UNSETTLED: i16 = 2;
    /// It has been seen under the output link.
    pub const OUTPUT: i16 = 4;
    /// It is no object, but an [`Identity`](crate::learn::Identity).
    pub const IDENTITY: i16 = 8;
    /// This bit and those above it count the identifiers that were made before it, and wrap.
    pub(super) const BIRTH: i16 = 16;
}

record! {
    /// An object in working memory.
    pub Identifier {
        /// The level of the highest state that reaches it.
        pub level: Level = 1,
        /// The element through which it has its level. That of a state is the root's `^goal`.
        pub(crate) anchor: Element<W> = 4,
        /// How many records mention it without linking to it.
        pub(super) holds: Count<W> = 5,
        /// Null, except while a rule is being learned: then the variable that stands for it.
        pub(crate) variable: Symbol<W> = 6,
        pub(crate) flags: i16 = 7,
        /// A bit for each memory in which a token has waited on it. Memories share the bits.
        pub(crate) awaited_in: Count<W> = 8,
    }
    lists {
        /// The elements of which it is the identifier.
        pub elements: Element<W> = 2 by element::OF_ID,
        /// The elements of which it is the value.
        pub(super) links: Element<W> = 3 by element::OF_VALUE,
    }
    links {
        pub(crate) UNSETTLED = 0,
        /// A walk leaves this word null again.
        pub(crate) REACHED = 6 over variable,
    }
}

impl<W: Word> Identifier<W> {
    /// The identifier that `symbol` is known to be.
    #[inline(always)]
    pub(crate) fn from_symbol(symbol: Symbol<W>) -> Self {
        Self(symbol.0)
    }

    /// This identifier as a value.
    #[inline(always)]
    pub fn symbol(self) -> Symbol<W> {
        Symbol(self.0)
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Makes an identifier, which is collected with the next changes unless they link to it.
    pub(crate) fn new_identifier(&mut self) -> Identifier<W> {
        let id = self.allocate_identifier(Level::UNKNOWN, 0);
        self.unsettle(id);
        id
    }

    pub(crate) fn allocate_identifier(&mut self, level: Level, flags: i16) -> Identifier<W> {
        let id: Identifier<W> = self.allocate();
        let birth = self.get(Globals::births()).wrapping_add(flag::BIRTH);
        self.set(Globals::births(), birth);
        self.set(id.level(), level);
        self.set(id.flags(), birth | flags);
        self.machine.observe(Observation::Identifier(id));
        id
    }

    /// It is negative if `a` is the older, and fewer than 2,048 were made between them.
    #[inline(always)]
    pub(crate) fn compare_births(&self, a: Identifier<W>, b: Identifier<W>) -> i16 {
        self.get(a.flags()).wrapping_sub(self.get(b.flags()))
    }

    /// Whether `id` is on the goal stack.
    #[inline(always)]
    pub(crate) fn is_state(&self, id: Identifier<W>) -> bool {
        self.has(id.flags(), flag::STATE)
    }

    /// Whether `id`, which is the value of at least two elements, is that of no more.
    #[inline(always)]
    pub(crate) fn has_two_links(&self, id: Identifier<W>) -> bool {
        let second = self.get(id.links().after(self.get(id.links().head())).head());
        self.is_empty(id.links().after(second))
    }

    /// Keeps an identifier's record from being reused, even if it is collected.
    #[cfg_attr(for_size, inline(never))]
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn hold(&mut self, symbol: Symbol<W>) {
        if let Some(id) = symbol.as_identifier() {
            self.add(id.holds(), 1);
        }
    }

    #[cfg_attr(for_size, inline(never))]
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn release(&mut self, symbol: Symbol<W>) {
        if let Some(id) = symbol.as_identifier() {
            self.release_identifier(id);
        }
    }

    pub(super) fn release_identifier(&mut self, mut id: Identifier<W>) {
        while self.add(id.holds(), -1) && self.get(id.level()).is_unknown() {
            self.free(id);
            if !self.has(id.flags(), flag::IDENTITY) {
                return;
            }
            // An identity held what it matched. Freeing a record changes only its first word.
            match self.get(Identity::from_word(id.0).symbol()).as_identifier() {
                Some(held) => id = held,
                None => return,
            }
        }
    }

    pub(super) fn link(&mut self, element: Element<W>, value: Identifier<W>) {
        self.push(value.links(), element);
        if self.get(value.level()) > self.get(self.get(element.id()).level()) {
            self.unsettle(value);
        }
    }

    pub(super) fn unlink(&mut self, element: Element<W>, value: Identifier<W>) {
        self.take(value.links(), element);
        if self.get(value.anchor()) == element {
            self.unsettle(value);
        }
    }

    /// Has the level of `id` found again, unless it is a state.
    pub(crate) fn unsettle(&mut self, id: Identifier<W>) {
        if !self.has(id.flags(), flag::STATE | flag::UNSETTLED) {
            self.raise(id.flags(), flag::UNSETTLED);
            self.set(id.anchor(), Element::NULL);
            self.add(id.holds(), 1);
            self.push(Globals::unsettled(), id);
        }
    }

    /// Promotes, demotes or collects each unsettled identifier.
    pub(crate) fn settle_identifiers(&mut self) {
        self.forget_levels();
        let mut unsettled = Globals::unsettled();
        while let Some(id) = unsettled.next(self) {
            self.find_level(id);
        }
        // Garbage keeps its records until all of it is cleared, since it may form rings.
        let mut unsettled = Globals::unsettled();
        while let Some(id) = unsettled.next(self) {
            if self.get(id.level()).is_unknown() {
                self.clear(id);
                self.unlist(id);
            }
        }
        while let Some(id) = self.first(Globals::unsettled()) {
            self.leave_settled(id);
        }
    }

    /// Takes `id`, which is the first, from among the unsettled.
    #[cfg_attr(for_size, inline(never))]
    fn leave_settled(&mut self, id: Identifier<W>) {
        self.set(
            Globals::unsettled().head(),
            self.get(Globals::unsettled().after(id).head()),
        );
        self.lower(id.flags(), flag::UNSETTLED);
        self.release_identifier(id);
    }

    /// Gives a new identifier the top level by its first `link`, if that has it. Nothing is higher,
    /// and it leads nowhere yet, so there is nothing to find or to pass on.
    #[inline(always)]
    pub(super) fn anchor_newborn(&mut self, link: Element<W>, id: Identifier<W>) {
        if self.get(self.get(link.id()).level()) == Level::TOP && self.is_empty(id.elements()) {
            self.set(id.level(), Level::TOP);
            self.set(id.anchor(), link);
        }
    }

    /// Spares the newest identifiers the search for their level, as far as they have an anchor.
    #[inline(always)]
    pub(crate) fn settle_newborn(&mut self) {
        while let Some(id) = self.first(Globals::<W>::unsettled())
            && !self.get(id.anchor()).is_null()
        {
            self.leave_settled(id);
        }
    }

    /// Unsettles everything that is anchored, however indirectly, on an unsettled identifier.
    fn forget_levels(&mut self) {
        let mut done = Identifier::NULL;
        while self.get(Globals::unsettled().head()) != done {
            let newest = self.get(Globals::unsettled().head());
            let mut unsettled = Globals::unsettled();
            while let Some(id) = unsettled.next(self).filter(|&id| id != done) {
                if self.get(id.level()).is_unknown() {
                    continue;
                }
                self.set(id.level(), Level::UNKNOWN);
                self.set(id.anchor(), Element::NULL);
                let mut elements = id.elements();
                while let Some(element) = elements.next(self) {
                    if let Some(value) = self.get(element.value()).as_identifier()
                        && self.get(value.anchor()) == element
                    {
                        self.unsettle(value);
                    }
                }
            }
            done = newest;
        }
    }

    /// Gives `id` the level of its highest link, and passes that on to whatever it raises.
    fn find_level(&mut self, id: Identifier<W>) {
        let mut links = self.walk(id.links());
        while let Some(link) = links.next(self) {
            self.promote(link, id);
            while let Some(promoted) = self.pop(Globals::reached()) {
                self.set(promoted.variable(), Symbol::NULL);
                let mut elements = promoted.elements();
                while let Some(element) = elements.next(self) {
                    if let Some(value) = self.get(element.value()).as_identifier() {
                        self.promote(element, value);
                    }
                }
            }
        }
    }

    fn promote(&mut self, link: Element<W>, value: Identifier<W>) {
        let level = self.get(self.get(link.id()).level());
        if level < self.get(value.level()) && !self.is_state(value) {
            self.set(value.level(), level);
            self.set(value.anchor(), link);
            self.push(Globals::reached(), value);
        }
    }
}
