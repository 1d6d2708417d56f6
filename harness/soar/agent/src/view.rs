//! The host's memory for a kernel, and a view of it that only reads.

use std::ops::IndexMut;

use soarlet_kernel::{Event, Fault, Machine, Symbol, Word};
use soarlet_lang::Constant;
use soarlet_symbols::Symbols;

use crate::names::Names;

/// 512 MiB, which the operating system provides only as it is touched.
const HOST_WORDS: usize = 1 << 26;

/// The lowest address of the host's memory.
pub(crate) fn lowest<W: HostWord>() -> W {
    W::truncate(-2 * W::WORDS as i64)
}

/// The size of a distance between addresses.
pub(crate) fn bytes<W: HostWord>(distance: W) -> u64 {
    distance.into().max(0).cast_unsigned() * size_of::<W>() as u64 / 2
}

/// The most words that the kernel reaches from one address.
const RECORD_WORDS: usize = 64;

/// A word that the host has a memory of.
pub trait HostWord: Word + Send + Sync + 'static {
    /// A power of two.
    const WORDS: usize;
    /// An array, so that its bound is a constant.
    type Memory: IndexMut<usize, Output = Self>;
    /// Zeroed words.
    fn memory() -> Box<Self::Memory>;
}

macro_rules! host_word {
    ($word:ty, $words:expr) => {
        impl HostWord for $word {
            const WORDS: usize = $words;
            type Memory = [Self; $words + RECORD_WORDS];

            fn memory() -> Box<Self::Memory> {
                let words = vec![0; $words + RECORD_WORDS];
                words.try_into().expect("the lengths are equal")
            }
        }
    };
}

host_word!(i16, 1 << 14);
host_word!(i64, HOST_WORDS);

/// Where a word of a record lies in memory. The mask spares a release build its bounds checks,
/// which would be a fifth of the kernel's instructions.
#[inline(always)]
pub(crate) fn position<W: HostWord>(record: W, index: i16) -> usize {
    let start = record.into() >> 1;
    debug_assert!(
        (-(W::WORDS as i64)..0).contains(&start),
        "the kernel left its memory"
    );
    (start as usize & (W::WORDS - 1)) + index as usize
}

/// The kernel as one sees it who only reads, even in the middle of a decision.
pub type View<'a, W> = soarlet_kernel::Agent<Onlooker<'a, W>>;

/// The machine of a [`View`].
pub struct Onlooker<'a, W: HostWord> {
    memory: &'a W::Memory,
    pub(crate) symbols: &'a Symbols,
    /// The names of the rules and chunks.
    pub names: &'a Names<W>,
}

impl<'a, W: HostWord> Onlooker<'a, W> {
    pub(crate) fn view(
        memory: &'a W::Memory,
        symbols: &'a Symbols,
        names: &'a Names<W>,
    ) -> View<'a, W> {
        View::new(Self {
            memory,
            symbols,
            names,
        })
    }

    /// What `symbol` is, unless it is an identifier.
    pub fn constant(&self, symbol: Symbol<W>) -> Option<Constant> {
        self.symbols.constant(symbol)
    }
}

/// The kernel calls all but `load` only where it has `&mut self`, which no view is lent as.
impl<W: HostWord> Machine for Onlooker<'_, W> {
    type Word = W;

    fn load(&self, address: W) -> W {
        self.memory[position(address, 0)]
    }

    fn store(&mut self, _: W, _: W) {
        unreachable!("a view only reads")
    }

    fn report(&mut self, _: Event, _: W) {
        unreachable!("a view only reads")
    }

    fn fault(&mut self, _: Fault) -> ! {
        unreachable!("a view only reads")
    }
}
