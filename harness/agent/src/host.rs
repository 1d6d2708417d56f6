//! The kernel's machine on the host.

use std::cmp::Ordering;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use soarlet_kernel::{Event, Fault, Kind, Machine, Observation, Symbol, Word};

use crate::functions::{self, Functions};
use crate::selection::Selector;
use crate::symbols::{Symbols, number};
use crate::watch::Watch;

pub(crate) type Kernel<W> = soarlet_kernel::Agent<Host<W>>;
/// The kernel as one sees it who only reads, even in the middle of a decision.
pub(crate) type View<'a, W> = soarlet_kernel::Agent<Onlooker<'a, W>>;

/// 512 MiB, which the operating system provides only as it is touched.
const HOST_WORDS: usize = 1 << 26;
/// The lowest address of the host's heap.
pub(crate) const FLOOR: i64 = -2 * HOST_WORDS as i64;

/// Room for the words of a record beyond the last address.
const MARGIN: usize = 64;

/// A word that the host has a memory of.
pub(crate) trait HostWord: Word + 'static {
    /// An array of bytes. Its bound is a constant, and an address needs no shift to index it.
    type Memory;
    fn memory() -> Box<Self::Memory>;
    fn load(memory: &Self::Memory, record: Self, index: i16) -> Self;
    fn store(memory: &mut Self::Memory, record: Self, index: i16, word: Self);
}

macro_rules! host_word {
    ($word:ty, $words:expr) => {
        impl HostWord for $word {
            type Memory = [u8; ($words + MARGIN) * size_of::<Self>()];

            fn memory() -> Box<Self::Memory> {
                let bytes = vec![0; size_of::<Self::Memory>()];
                bytes.try_into().expect("the lengths are equal")
            }

            #[inline(always)]
            fn load(memory: &Self::Memory, record: Self, index: i16) -> Self {
                let bytes = &memory[bytes_of(record, index, $words)];
                Self::from_ne_bytes(bytes.try_into().expect("the range is a word long"))
            }

            #[inline(always)]
            fn store(memory: &mut Self::Memory, record: Self, index: i16, word: Self) {
                memory[bytes_of(record, index, $words)].copy_from_slice(&word.to_ne_bytes());
            }
        }
    };
}

host_word!(i16, 1 << 14);
host_word!(i64, HOST_WORDS);

/// Where a word lies in a memory of `words`. Addresses are negative, so null is out of bounds.
#[inline(always)]
fn bytes_of<W: Word>(record: W, index: i16, words: usize) -> Range<usize> {
    let distance = (2 * words).wrapping_add_signed(record.into() as isize);
    assert!(distance < 2 * words, "the kernel left its memory");
    let start = distance * (size_of::<W>() / 2) + index as usize * size_of::<W>();
    start..start + size_of::<W>()
}

pub(crate) struct Host<W: HostWord> {
    memory: Box<W::Memory>,
    /// What the kernel has reported in this decision.
    pub events: Vec<(Event, i64)>,
    pub symbols: Symbols,
    pub watch: Option<Box<Watch<W>>>,
    functions: Functions,
    selector: Selector,
}

impl<W: HostWord> Host<W> {
    pub fn new(selector: Selector) -> Self {
        Self {
            memory: W::memory(),
            events: Vec::new(),
            symbols: Symbols::new(),
            watch: None,
            functions: Functions::default(),
            selector,
        }
    }

    pub fn view(&self) -> View<'_, W> {
        Onlooker::view(&*self.memory, &self.symbols)
    }

    pub fn watched(&mut self) -> Option<(&mut Watch<W>, View<'_, W>)> {
        let view = Onlooker::view(&*self.memory, &self.symbols);
        Some((self.watch.as_mut()?, view))
    }

    /// Keeps all but a test of [`Host::watch`] out of the kernel's code.
    #[cold]
    #[inline(never)]
    fn tell_watch(&mut self, tell: impl FnOnce(&mut Watch<W>, &View<W>)) {
        if let Some((watch, view)) = self.watched() {
            tell(watch, &view);
        }
    }
}

impl<W: HostWord> Machine for Host<W> {
    type Word = W;

    #[inline(always)]
    fn load(&self, address: W) -> W {
        self.load_field(address, 0)
    }

    #[inline(always)]
    fn store(&mut self, address: W, word: W) {
        self.store_field(address, 0, word);
    }

    #[inline(always)]
    fn load_field(&self, record: W, index: i16) -> W {
        W::load(&self.memory, record, index)
    }

    #[inline(always)]
    fn store_field(&mut self, record: W, index: i16, word: W) {
        W::store(&mut self.memory, record, index, word);
    }

    fn report(&mut self, event: Event, word: W) {
        self.events.push((event, word.into()));
        if self.watch.is_some() {
            self.tell_watch(move |watch, view| watch.report(event, word, view));
        }
    }

    fn fault(&mut self, fault: Fault) -> ! {
        panic::resume_unwind(Box::new(fault))
    }

    #[inline(always)]
    fn observe(&mut self, observation: Observation<W>) {
        if self.watch.is_some() {
            self.tell_watch(move |watch, view| watch.observe(observation, view));
        }
    }

    fn call(&mut self, function: Kind, arguments: [Symbol<W>; 2]) -> Symbol<W> {
        match self.functions.call(function, arguments, &mut self.symbols) {
            Ok(value) => value,
            Err(functions::Failure::Undefined) => Symbol::NULL,
            Err(functions::Failure::Fault(fault)) => self.fault(fault),
        }
    }

    fn compare(&self, [left, right]: [Symbol<W>; 2]) -> Option<Ordering> {
        number(left)?.partial_cmp(&number(right)?)
    }

    fn accept(&mut self, first: bool, sum: Symbol<W>, count: u32) -> bool {
        self.selector
            .accept(first, number(sum).unwrap_or(0.0), count)
    }
}

pub(crate) struct Onlooker<'a, W: HostWord> {
    memory: &'a W::Memory,
    pub symbols: &'a Symbols,
}

impl<'a, W: HostWord> Onlooker<'a, W> {
    fn view(memory: &'a W::Memory, symbols: &'a Symbols) -> View<'a, W> {
        View::new(Self { memory, symbols })
    }
}

/// The kernel calls all but `load` only where it has `&mut self`, which no view is lent as.
impl<W: HostWord> Machine for Onlooker<'_, W> {
    type Word = W;

    fn load(&self, address: W) -> W {
        W::load(self.memory, address, 0)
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

/// Runs `work`, which calls the kernel, as far as its first fault.
pub(crate) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast() {
        Ok(fault) => *fault,
        Err(other) => panic::resume_unwind(other),
    })
}
