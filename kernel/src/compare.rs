//! The order of symbols, for `<`, `<=`, `>` and `>=`.

use crate::{Agent, Identifier, Kind, Machine, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Whether `left` and `right` are in an order that `relation` lets pass.
    #[inline(always)]
    pub(crate) fn in_order(&self, relation: Kind, left: Symbol<W>, right: Symbol<W>) -> bool {
        let (mut a, mut b) = (left.0, right.0);
        let are_integers = left.as_integer().is_some() && right.as_integer().is_some();
        if !are_integers {
            (a, b) = self.words_to_order(left, right);
        }
        let mut met = Kind::between(a, b);
        if !are_integers {
            met = self.machine.compare([left, right], met);
        }
        relation.0 & met.0 != 0
    }

    /// Two words in Soar's order, as far as it can be told without names: symbolic constants by
    /// number, and identifiers by age. A symbol is less than one of another type, whichever is on
    /// the left.
    #[inline(always)]
    fn words_to_order(&self, left: Symbol<W>, right: Symbol<W>) -> (W, W) {
        if !left.has_type_of(right) {
            return (W::ZERO, 1.into());
        }
        match left.as_identifier() {
            Some(left) => (
                self.compare_births(left, Identifier::from_symbol(right))
                    .into(),
                W::ZERO,
            ),
            None => (left.0, right.0),
        }
    }
}

impl Kind {
    /// Which of `<`, `=` and `>` holds between `a` and `b`.
    #[inline(always)]
    pub fn between<T: PartialOrd>(a: T, b: T) -> Self {
        if a == b {
            Self::EQUAL
        } else if a < b {
            Self::LESS
        } else {
            Self::GREATER
        }
    }
}
