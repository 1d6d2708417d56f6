//! Records in a machine's words.
//!
//! From the top of memory down lie the globals, the hash tables, permanent records, and cells.
//! Whatever the kernel makes takes one cell, so allocation is a pop, any freed record serves any
//! other, and the heap never fragments.
//!
//! The rules that an agent starts with are never freed. So a host may pack their records for the
//! brick, leaving off the words at either end of each that its [`Layout`](crate::inspect::Layout) does
//! not use.

#[macro_use]
mod layout;
#[macro_use]
mod record;
mod globals;
mod list;
mod table;

pub(crate) use globals::{GLOBAL_WORDS, Globals};
pub(crate) use layout::{Claim, check};
pub(crate) use list::Link;
pub use list::List;
pub use record::{Count, Place, Stored};
pub(crate) use table::{TABLE_COUNT, Table};

use crate::{Agent, Fault, Machine, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Lets the heap grow down to `floor`, for an image that was made in other memory.
    #[inline(always)]
    pub fn set_floor(&mut self, floor: W) {
        self.set(Globals::floor(), Count(floor));
    }

    /// Cells start `reserved` below the globals and the tables.
    pub(crate) fn format_heap(&mut self, floor: W, reserved: W) {
        self.set_floor(floor);
        self.set(
            Globals::frontier(),
            Count(Globals::<W>::start().minus(reserved)),
        );
        if W::INDEXED {
            self.format_tables();
        }
    }

    /// Lets a 16-bit heap that has reached its floor go on from `top` down to `bottom`. The words
    /// between are then part of the image, and are left alone. All three bound whole cells.
    pub fn annex(&mut self, bottom: W, top: W) {
        self.set(Globals::annex(), Count(bottom));
        self.set(
            Globals::gap(),
            Count(self.get(Globals::floor()).0.minus(top)),
        );
    }

    /// Whether `record` is never freed. It may then be packed.
    #[inline(always)]
    pub(crate) fn is_permanent(&self, record: impl Stored<W>) -> bool {
        record.word() >= self.get(Globals::permanent()).0
    }

    /// A zeroed record.
    #[inline(always)]
    pub(crate) fn allocate<T: Stored<W>>(&mut self) -> T {
        T::from_word(self.allocate_cell())
    }

    /// A record whose first eight words may hold anything. It is for the commonest records, whose
    /// makers set nearly all of them anyway.
    #[inline(always)]
    pub(crate) fn allocate_unset<T: Stored<W>>(&mut self) -> T {
        let cell = self.take_cell();
        for index in 8..W::CELL_WORDS {
            self.machine.store_field(cell, index, W::ZERO);
        }
        T::from_word(cell)
    }

    #[inline(always)]
    pub(crate) fn free<T: Stored<W>>(&mut self, record: T) {
        let next = self.get(Globals::free());
        self.machine.store(record.word(), next.0);
        self.set(Globals::free(), Count(record.word()));
        if W::INDEXED {
            self.add(Globals::free_cells(), 1);
        }
    }

    /// Frees every record of the list at `head`, which runs through their first words.
    #[cfg_attr(for_size, inline(never))]
    pub(crate) fn free_all(&mut self, head: W) {
        while let Some(record) = self.pop(List::<W, Count<W>>::at(head, 0, Link::by(0))) {
            self.free(record);
        }
    }

    fn allocate_cell(&mut self) -> W {
        let cell = self.take_cell();
        self.machine.clear(cell);
        cell
    }

    #[inline(always)]
    fn take_cell(&mut self) -> W {
        let cell = self.get(Globals::free()).0;
        if cell == W::ZERO {
            return self.extend_heap();
        }
        self.set(Globals::free(), Count(self.machine.load(cell)));
        if W::INDEXED {
            self.add(Globals::free_cells(), -1);
        }
        cell
    }

    #[cold]
    #[inline(never)]
    fn extend_heap(&mut self) -> W {
        let (mut frontier, floor) = (self.heap_start(), self.get(Globals::floor()));
        if frontier < floor.0.offset(2 * W::CELL_WORDS) {
            let annex = self.get(Globals::annex());
            if W::INDEXED || annex >= floor {
                let learning = self.get(Globals::building_chunk());
                self.machine.fault(if learning {
                    Fault::NoRoomForChunk
                } else {
                    Fault::OutOfMemory
                });
            }
            self.set(Globals::floor(), annex);
            frontier = frontier.minus(self.get(Globals::gap()).0);
        }
        let cell = frontier.offset(-2 * W::CELL_WORDS);
        self.set(Globals::frontier(), Count(cell));
        // Words that are left unset count in the checksum, so they must not come from raw memory.
        while frontier != cell {
            frontier = frontier.offset(-2);
            self.machine.store(frontier, W::ZERO);
        }
        cell
    }

    /// The lowest address that the agent has used. Its image runs from here to [`Word::TOP`].
    pub fn heap_start(&self) -> W {
        self.get(Globals::frontier()).0
    }

    /// The memory in use, rules included, at two bytes a word.
    pub fn heap_bytes(&self) -> W {
        let mut bytes = W::TOP.minus(self.heap_start());
        if W::INDEXED {
            let free = self.get(Globals::free_cells()).0;
            return bytes.minus(free.times((2 * W::CELL_WORDS).into()));
        }
        if self.get(Globals::floor()) == self.get(Globals::annex()) {
            bytes = bytes.minus(self.get(Globals::gap()).0);
        }
        let mut cell = self.get(Globals::free()).0;
        while cell != W::ZERO {
            bytes = bytes.offset(-2 * W::CELL_WORDS);
            cell = self.machine.load(cell);
        }
        bytes
    }

    /// A sum of the image that depends on the order of its words, and that any one wrong word
    /// changes: as in Fletcher's, each has its own factor, and here every factor is odd.
    pub fn checksum(&self) -> W {
        let (mut sum, mut sum_of_sums) = (W::ZERO, W::ZERO);
        let mut address = self.heap_start();
        while address != W::TOP {
            // Written out, since a brick runs this over its whole heap after each decision.
            let mut take = |word: i16| {
                sum = sum.plus(self.machine.load_field(address, word));
                sum_of_sums = sum_of_sums.plus(sum);
            };
            take(0);
            take(1);
            take(2);
            take(3);
            address = address.offset(8);
        }
        sum.plus(sum_of_sums).plus(sum_of_sums)
    }
}
