//! The order of symbols, for `<`, `<=`, `>` and `>=`.

use core::cmp::Ordering;

use crate::{Agent, Identifier, Kind, Machine, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Whether `left` and `right` are in an order that `relation` lets pass.
    #[inline(always)]
    pub(crate) fn in_order(&self, relation: Kind, left: Symbol<W>, right: Symbol<W>) -> bool {
        let order = if left.as_integer().is_some() && right.as_integer().is_some() {
            left.cmp(&right)
        } else {
            let by_words = self.order_by_words(left, right);
            self.machine.compare([left, right], by_words)
        };
        let met = match order {
            Ordering::Less => Kind::LESS,
            Ordering::Equal => Kind::EQUAL,
            Ordering::Greater => Kind::GREATER,
        };
        relation.0 & met.0 != 0
    }

    /// Soar's order as far as it can be told without names: symbolic constants by number, and
    /// identifiers by age. A symbol is less than one of another type, whichever is on the left.
    #[inline(always)]
    fn order_by_words(&self, left: Symbol<W>, right: Symbol<W>) -> Ordering {
        if !left.has_type_of(right) {
            return Ordering::Less;
        }
        match left.as_identifier() {
            Some(left) => self.compare_births(left, Identifier::from_symbol(right)),
            None => left.cmp(&right),
        }
    }
}
