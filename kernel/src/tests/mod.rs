//! The kernel's parts, each in a heap of a few cells and in both widths of word.
//!
//! A test's `_width` only chooses its [`Word`].

mod levels;
mod lists;
mod procedure;
mod tokens;
mod toy;

use std::panic::{self, AssertUnwindSafe};

use crate::heap::{Count, Globals};
use crate::{Agent, Fault, Word};
use toy::Toy;

type Tiny<W> = Agent<Toy<W>>;

impl<W: Word> Tiny<W> {
    fn cells_in_use(&self) -> i64 {
        self.heap_bytes().into() / i64::from(2 * W::CELL_WORDS)
    }

    /// Leaves exactly `cells` free.
    fn leave(&mut self, cells: i16) {
        while self.get(Globals::free()).0 != W::ZERO {
            self.allocate::<Count<W>>();
        }
        let floor = self.heap_start().offset(-2 * W::CELL_WORDS * cells);
        self.set(Globals::floor(), Count(floor));
    }

    /// The fault that `work` ends in, if any.
    fn fault_of<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<Fault> {
        let payload = panic::catch_unwind(AssertUnwindSafe(|| work(self))).err()?;
        Some(*payload.downcast().expect("a fault, and no other panic"))
    }
}
