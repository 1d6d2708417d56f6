//! Alpha memories, which exist only where [`Word::INDEXED`] holds.

use super::Node;
use super::node::SUCCESSOR;
use crate::heap::{Count, Globals, Table};
use crate::{Agent, Element, List, Machine, Symbol, Word};

record! {
    /// The elements that have a constant attribute, or a constant attribute and value.
    pub(crate) Alpha {
        /// The attribute, or null for any.
        pub attribute: Symbol<W> = 1,
        /// The value, or null for any.
        pub value: Symbol<W> = 2,
        /// How many joins and elements keep this record.
        uses: Count<W> = 10,
        /// How many elements match.
        pub(super) elements: Count<W> = 9,
    }
    lists {
        /// The joins to activate, apart from those that are right-unlinked.
        pub(super) successors: Node<W> = 3 by SUCCESSOR,
    }
    links {
        HASHED = 0 back 8,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Makes the alpha memory for any element. It lasts for good, and never counts as empty.
    pub(super) fn add_wildcard(&mut self) {
        let wildcard = self.hold_alpha(Symbol::NULL, Symbol::NULL);
        self.set(Globals::wildcard(), wildcard);
        self.add(wildcard.elements(), 1);
    }

    /// Counts `element` in its alpha memories. If a token has waited on its identifier, their joins hear of it.
    #[inline(always)]
    pub(super) fn enter_alphas(&mut self, element: Element<W>) {
        let is_awaited = self.is_awaited(self.get(element.id()));
        let (attribute, value) = (self.get(element.attribute()), self.get(element.value()));
        let alpha = self.enter_alpha(attribute, Symbol::NULL);
        self.set(element.attribute_alpha(), alpha);
        if is_awaited {
            self.activate(alpha, element);
        }
        if value.as_identifier().is_none() {
            let alpha = self.enter_alpha(attribute, value);
            self.set(element.value_alpha(), alpha);
            if is_awaited {
                self.activate(alpha, element);
            }
        }
        if is_awaited && attribute != Symbol::proposal() {
            self.activate(self.get(Globals::wildcard()), element);
        }
    }

    #[inline(always)]
    pub(super) fn leave_alphas(&mut self, element: Element<W>) {
        self.leave_alpha(self.get(element.attribute_alpha()));
        if self.get(element.value()).as_identifier().is_none() {
            self.leave_alpha(self.get(element.value_alpha()));
        }
    }

    /// Even one that no join has is kept, since a join that is built later must know if it is empty.
    fn enter_alpha(&mut self, attribute: Symbol<W>, value: Symbol<W>) -> Alpha<W> {
        let alpha = self.hold_alpha(attribute, value);
        if self.get(alpha.elements()).0 == W::ZERO {
            self.alpha_filled(alpha);
        }
        self.add(alpha.elements(), 1);
        alpha
    }

    #[inline(always)]
    fn activate(&mut self, alpha: Alpha<W>, element: Element<W>) {
        let mut successors = self.walk(alpha.successors());
        while let Some(join) = successors.next(self) {
            self.join_from_right(join, element);
        }
    }

    #[inline(always)]
    fn leave_alpha(&mut self, alpha: Alpha<W>) {
        if self.add(alpha.elements(), -1) {
            self.alpha_emptied(alpha);
        }
        self.release_alpha(alpha);
    }

    #[inline(always)]
    pub(super) fn alpha_bucket(&self, attribute: Symbol<W>, value: Symbol<W>) -> List<W, Alpha<W>> {
        self.bucket(Table::Alphas, [attribute.0, W::ZERO, value.0], HASHED)
    }

    #[inline(always)]
    fn find_alpha(&self, attribute: Symbol<W>, value: Symbol<W>) -> Alpha<W> {
        self.iter(self.alpha_bucket(attribute, value))
            .find(|alpha| {
                self.get(alpha.attribute()) == attribute && self.get(alpha.value()) == value
            })
            .unwrap_or(Alpha::NULL)
    }

    #[inline]
    pub(super) fn hold_alpha(&mut self, attribute: Symbol<W>, value: Symbol<W>) -> Alpha<W> {
        let mut alpha = self.find_alpha(attribute, value);
        if alpha.is_null() {
            alpha = self.allocate();
            self.set(alpha.attribute(), attribute);
            self.set(alpha.value(), value);
            self.push(self.alpha_bucket(attribute, value), alpha);
        }
        self.add(alpha.uses(), 1);
        alpha
    }

    pub(super) fn release_alpha(&mut self, alpha: Alpha<W>) {
        if self.add(alpha.uses(), -1) {
            let (attribute, value) = (self.get(alpha.attribute()), self.get(alpha.value()));
            self.take(self.alpha_bucket(attribute, value), alpha);
            self.free(alpha);
        }
    }
}
