//! Hash tables, which exist only where [`Word::INDEXED`] holds. They start small and double with
//! the heap, so that those of a small agent stay in the processor's cache.

use super::{Count, Globals, Link};
use crate::word::MOST_BUCKET_BITS;
use crate::{Agent, List, Machine, Place, Stored, Word};

const FIRST_BUCKET_BITS: i16 = 8;

#[derive(Clone, Copy)]
pub(crate) enum Table {
    /// Alpha memories, by attribute and value.
    Alphas,
    /// Elements, by identifier and attribute.
    Slots,
    /// Elements, by identifier, attribute and value.
    Elements,
    /// Tokens, by memory and the identifier that they wait on.
    Tokens,
    /// Nodes, by parent and what they test.
    Nodes,
}

pub(crate) const TABLE_COUNT: usize = Table::Nodes as usize + 1;

impl Table {
    #[inline(always)]
    fn start<W: Word>(self) -> W {
        let distance = (2 * self as i64) << MOST_BUCKET_BITS;
        Globals::<W>::start().plus(W::truncate(distance))
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// The list of `table` that holds every record with this key, among others.
    #[inline(always)]
    pub(crate) fn bucket<T: Stored<W>>(&self, table: Table, key: [W; 3], link: Link) -> List<W, T> {
        let distance = W::bucket(key, self.get(Globals::unused_bits()));
        List::at(table.start::<W>().plus(distance), 0, link)
    }

    pub(super) fn format_tables(&mut self) {
        self.size_tables(FIRST_BUCKET_BITS);
    }

    fn size_tables(&mut self, bits: i16) {
        self.set(Globals::unused_bits(), 64 - bits);
        let cells = W::truncate(match bits {
            MOST_BUCKET_BITS => i64::MAX / 2,
            _ => i64::from(2 * W::CELL_WORDS) << bits,
        });
        self.set(
            Globals::crowded(),
            Count(Globals::<W>::start().minus(cells)),
        );
    }

    /// Whether the heap has more cells than a table has buckets, and the tables can still grow.
    #[inline(always)]
    pub(crate) fn is_crowded(&self) -> bool {
        self.get(Globals::frontier()) < self.get(Globals::crowded())
    }

    /// Doubles the number of buckets. Each table must then be [split](Agent::split_buckets).
    pub(crate) fn double_tables(&mut self) {
        self.size_tables(64 - self.get(Globals::unused_bits()) + 1);
    }

    /// Deals the records of each old bucket, in their order, to the two that take its place. `home`
    /// gives a record's new bucket.
    pub(crate) fn split_buckets<T: Stored<W>>(
        &mut self,
        table: Table,
        home: impl Fn(&Self, T) -> List<W, T>,
    ) {
        let old_buckets = 1_i64 << (63 - self.get(Globals::unused_bits()));
        for index in (0..old_buckets).rev() {
            let old = Place::<W, T>::at(table.start::<W>().plus(W::truncate(2 * index)), 0);
            let (mut record, mut ends) = (self.get(old), [None; 2]);
            self.set(old, T::from_word(W::ZERO));
            while record.word() != W::ZERO {
                let list = home(self, record);
                let end = &mut ends[usize::from(list.head().address().low() & 2 != 0)];
                let next = self.get(list.after(record).head());
                self.push(end.replace(list.after(record)).unwrap_or(list), record);
                record = next;
            }
        }
    }
}
