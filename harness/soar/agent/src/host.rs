//! The kernel's machine on the host.

use std::cmp::Ordering;
use std::ops::IndexMut;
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

/// The most words that the kernel reaches from one address.
const RECORD_WORDS: usize = 64;

/// A word that the host has a memory of.
pub(crate) trait HostWord: Word + 'static {
    /// A power of two.
    const WORDS: usize;
    /// An array, so that its bound is a constant.
    type Memory: IndexMut<usize, Output = Self>;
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
fn position<W: HostWord>(record: W, index: i16) -> usize {
    let start = record.into() >> 1;
    debug_assert!(
        (-(W::WORDS as i64)..0).contains(&start),
        "the kernel left its memory"
    );
    (start as usize & (W::WORDS - 1)) + index as usize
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
        self.memory[position(record, index)]
    }

    #[inline(always)]
    fn store_field(&mut self, record: W, index: i16, word: W) {
        self.memory[position(record, index)] = word;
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

/// Runs `work`, which calls the kernel, as far as its first fault.
pub(crate) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast() {
        Ok(fault) => *fault,
        Err(other) => panic::resume_unwind(other),
    })
}
