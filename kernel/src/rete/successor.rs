//! The way from a new element to the joins that may want it.
//!
//! On the host that leads through [alpha memories](super::Alpha). The brick has none: its joins are
//! themselves in a hash table, in pairs of buckets. One of a pair is for those that name only an
//! attribute, and the other for those that name a value too, so that no element meets a join twice.

use super::Node;
use super::node::SUCCESSOR;
use crate::heap::{Count, Globals};
use crate::{Agent, Element, Learning, List, Machine, Settings, Symbol, Word};

/// The distance between two pairs of buckets.
const PAIR: i16 = 4;
const CONDITIONS_FOR_A_PAIR: usize = 4;

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Sizes the brick's table, which lies just below the globals, and returns that size.
    pub(crate) fn format_joins(&mut self, settings: &Settings) -> W {
        if W::INDEXED {
            return W::ZERO;
        }
        let least = match settings.learning {
            Learning::Never => 4,
            _ => 8,
        };
        let pairs = (settings.conditions / CONDITIONS_FOR_A_PAIR).clamp(least, 128);
        let bytes = PAIR * pairs.next_power_of_two() as i16;
        self.set(Globals::bucket_bits(), Count((!(bytes - PAIR)).into()));
        bytes.into()
    }

    /// The size of that table.
    pub(crate) fn table_of_joins(&self) -> i16 {
        !self.get(Globals::bucket_bits()).0.low() + PAIR
    }

    /// Bucket number `which` of the pair for a sum of symbols.
    #[inline(always)]
    fn bucket_of_joins(&self, sum: W, which: i16) -> List<W, Node<W>> {
        let pair = (sum >> 1) | self.get(Globals::bucket_bits()).0;
        let first = Globals::<W>::start().offset(1 - PAIR);
        List::at(pair.plus(first), which, SUCCESSOR)
    }

    /// The list by which elements find `join`.
    #[inline(always)]
    pub(super) fn successors_with(&self, join: Node<W>) -> List<W, Node<W>> {
        match W::INDEXED {
            true => self.get(join.alpha()).successors(),
            false => List::at(self.bucket_with(join), 0, SUCCESSOR),
        }
    }

    /// The address of that list on the brick.
    #[inline(never)]
    fn bucket_with(&self, join: Node<W>) -> W {
        let (attribute, value) = (self.attribute_of(join), self.value_of(join));
        let bucket = match attribute.is_null() {
            true => Globals::wildcards(),
            false => self.bucket_of_joins(attribute.0.plus(value.0), (!value.is_null()).into()),
        };
        bucket.head().address()
    }

    /// Queues the tokens that `element` completes or blocks.
    #[inline(always)]
    pub(crate) fn match_element(&mut self, element: Element<W>) {
        if W::INDEXED {
            return self.enter_alphas(element);
        }
        let attribute = self.get(element.attribute());
        self.offer(element, attribute, self.bucket_of_joins(attribute.0, 0));
        let value = self.get(element.value());
        if value.as_identifier().is_none() {
            let sum = attribute.0.plus(value.0);
            self.offer(element, attribute, self.bucket_of_joins(sum, 1));
        }
        if attribute != Symbol::proposal() {
            self.offer(element, Symbol::NULL, Globals::wildcards());
        }
    }

    /// The same for an element of an identifier that no token waits on.
    #[inline(always)]
    pub(crate) fn count_element(&mut self, element: Element<W>) {
        if W::INDEXED {
            self.enter_alphas(element);
        }
    }

    #[inline(always)]
    fn offer(&mut self, element: Element<W>, attribute: Symbol<W>, bucket: List<W, Node<W>>) {
        if let Some(first) = self.first(bucket) {
            self.offer_from(first, element, attribute);
        }
    }

    #[inline(never)]
    fn offer_from(&mut self, mut join: Node<W>, element: Element<W>, attribute: Symbol<W>) {
        loop {
            if self.get(join.attribute()) == attribute {
                self.join_from_right(join, element);
            }
            match self.first(Globals::wildcards().after(join)) {
                Some(next) => join = next,
                None => return,
            }
        }
    }

    /// Deletes the tokens that rest on `element`.
    #[inline(always)]
    pub(crate) fn unmatch_element(&mut self, element: Element<W>) {
        while let Some(token) = self.first(element.tokens()) {
            let (node, parent) = (self.get(token.node()), self.get(token.parent()));
            self.delete_tokens(token);
            if node.is_null() {
                self.requeue(parent);
            }
        }
        if W::INDEXED {
            self.leave_alphas(element);
        }
    }
}
