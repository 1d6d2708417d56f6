//! Alpha memories: the way from a new element to the joins that may want it.

use super::Node;
use super::node::SUCCESSOR;
use crate::heap::{Count, Globals, Table};
use crate::{Agent, Element, List, Machine, Symbol, Word};

record! {
    /// The elements that have a constant attribute, or a constant attribute and value.
    pub Alpha {
        /// The attribute, or null for any.
        pub attribute: Symbol<W> = 1,
        /// The value, or null for any.
        pub value: Symbol<W> = 2,
        /// How many joins and counted elements keep this record, where joins are unlinked.
        /// Elsewhere it lasts while it has successors.
        uses: Count<W> = 10,
        /// How many elements match. Counted only where joins are unlinked.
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

#[inline(always)]
fn bucket<W: Word>(attribute: Symbol<W>, value: Symbol<W>) -> List<W, Alpha<W>> {
    Table::Alphas.bucket([attribute.0, W::ZERO, value.0], HASHED)
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Makes the alpha memory for any element. It lasts for good, and never counts as empty.
    pub(super) fn add_wildcard(&mut self) {
        let wildcard = self.hold_alpha(Symbol::NULL, Symbol::NULL);
        self.set(Globals::wildcard(), wildcard);
        if W::INDEXED {
            self.add(wildcard.elements(), 1);
        }
    }

    /// Queues the tokens that `element` completes or blocks.
    #[inline(never)]
    pub(crate) fn match_element(&mut self, element: Element<W>) {
        let (attribute, value) = (self.get(element.attribute()), self.get(element.value()));
        self.enter_alpha(element, attribute, Symbol::NULL);
        if value.as_identifier().is_none() {
            self.enter_alpha(element, attribute, value);
        }
        if !self.is_empty(self.get(Globals::wildcard()).successors())
            && attribute != Symbol::proposal()
        {
            self.enter_alpha(element, Symbol::NULL, Symbol::NULL);
        }
    }

    /// Deletes the tokens that rest on `element`.
    #[inline(never)]
    pub(crate) fn unmatch_element(&mut self, element: Element<W>) {
        while let Some(token) = self.first(element.tokens()) {
            let (node, parent) = (self.get(token.node()), self.get(token.parent()));
            self.delete_tokens(token);
            if node.is_null() {
                self.requeue(parent);
            }
        }
        if W::INDEXED {
            self.leave_alpha(self.get(element.attribute_alpha()));
            if self.get(element.value()).as_identifier().is_none() {
                self.leave_alpha(self.get(element.value_alpha()));
            }
        }
    }

    fn enter_alpha(&mut self, element: Element<W>, attribute: Symbol<W>, value: Symbol<W>) {
        // A join that is built later must know whether its alpha memory is empty.
        let alpha = if W::INDEXED && !attribute.is_null() {
            let alpha = self.hold_alpha(attribute, value);
            if self.get(alpha.elements()).0 == W::ZERO {
                self.alpha_filled(alpha);
            }
            self.add(alpha.elements(), 1);
            match value.is_null() {
                true => self.set(element.attribute_alpha(), alpha),
                false => self.set(element.value_alpha(), alpha),
            }
            alpha
        } else {
            self.find_alpha(attribute, value)
        };
        if !alpha.is_null() {
            let mut successors = self.walk(alpha.successors());
            while let Some(join) = successors.next(self) {
                self.join_from_right(join, element);
            }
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
    fn find_alpha(&self, attribute: Symbol<W>, value: Symbol<W>) -> Alpha<W> {
        self.iter(bucket(attribute, value))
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
            self.push(bucket(attribute, value), alpha);
        }
        if W::INDEXED {
            self.add(alpha.uses(), 1);
        }
        alpha
    }

    pub(super) fn release_alpha(&mut self, alpha: Alpha<W>) {
        let is_unused = match W::INDEXED {
            true => self.add(alpha.uses(), -1),
            false => self.is_empty(alpha.successors()) && !self.is_permanent(alpha),
        };
        if is_unused {
            let (attribute, value) = (self.get(alpha.attribute()), self.get(alpha.value()));
            self.take(bucket(attribute, value), alpha);
            self.free(alpha);
        }
    }
}
