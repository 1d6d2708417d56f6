//! The kernel's machine on the host.

use std::any::Any;
use std::cmp::Ordering;
use std::ops::IndexMut;
use std::panic::{self, AssertUnwindSafe};

use soarlet_kernel::inspect::{Inspect, Observation};
use soarlet_kernel::{Event, Fault, Kind, Machine, Symbol, Word};
use soarlet_lang::Constant;

use crate::functions::{self, Functions};
use crate::names::Names;
use crate::selection::Selector;
use crate::symbols::{Symbols, number};

pub(crate) type Kernel<W> = soarlet_kernel::Agent<Host<W>>;
/// The kernel as one sees it who only reads, even in the middle of a decision.
pub type View<'a, W> = soarlet_kernel::Agent<Onlooker<'a, W>>;

/// 512 MiB, which the operating system provides only as it is touched.
const HOST_WORDS: usize = 1 << 26;
/// The lowest address of the host's heap.
pub(crate) const FLOOR: i64 = -2 * HOST_WORDS as i64;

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
fn position<W: HostWord>(record: W, index: i16) -> usize {
    let start = record.into() >> 1;
    debug_assert!(
        (-(W::WORDS as i64)..0).contains(&start),
        "the kernel left its memory"
    );
    (start as usize & (W::WORDS - 1)) + index as usize
}

/// Hears what the kernel does as it does it, and may read all its records meanwhile.
pub trait Observer<W: HostWord>: Any + Send + Sync {
    /// Hears of the kernel's inner workings.
    fn observe(&mut self, observation: Observation<W>, view: &View<W>);

    /// Hears a piece of the decision trace.
    fn report(&mut self, _event: Event, _word: W, _view: &View<W>) {}
}

pub(crate) struct Host<W: HostWord> {
    memory: Box<W::Memory>,
    /// What the kernel has reported in this decision.
    pub events: Vec<(Event, i64)>,
    pub symbols: Symbols,
    pub names: Names<W>,
    pub observer: Option<Box<dyn Observer<W>>>,
    functions: Functions,
    selector: Selector,
}

impl<W: HostWord> Host<W> {
    pub fn new(selector: Selector) -> Self {
        Self {
            memory: W::memory(),
            events: Vec::new(),
            symbols: Symbols::new(),
            names: Names::new(),
            observer: None,
            functions: Functions::default(),
            selector,
        }
    }

    pub fn view(&self) -> View<'_, W> {
        Onlooker::view(&*self.memory, &self.symbols, &self.names)
    }

    pub fn observed(&mut self) -> Option<(&mut dyn Observer<W>, View<'_, W>)> {
        let view = Onlooker::view(&*self.memory, &self.symbols, &self.names);
        Some((self.observer.as_deref_mut()?, view))
    }

    /// Keeps all but a test of [`Host::observer`] out of the kernel's code.
    #[cold]
    #[inline(never)]
    fn tell_observer(&mut self, tell: impl FnOnce(&mut dyn Observer<W>, &View<W>)) {
        if let Some((observer, view)) = self.observed() {
            tell(observer, &view);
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
        if event == Event::Learn {
            let view = self.view();
            self.names.add_chunk(view.get(view.chunks().head()));
        }
        if self.observer.is_some() {
            self.tell_observer(move |observer, view| observer.report(event, word, view));
        }
    }

    fn fault(&mut self, fault: Fault) -> ! {
        panic::resume_unwind(Box::new(fault))
    }

    #[inline(always)]
    fn observe(&mut self, observation: Observation<W>) {
        if self.observer.is_some() {
            self.tell_observer(move |observer, view| observer.observe(observation, view));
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

/// The machine of a [`View`].
pub struct Onlooker<'a, W: HostWord> {
    memory: &'a W::Memory,
    pub(crate) symbols: &'a Symbols,
    /// The names of the rules and chunks.
    pub names: &'a Names<W>,
}

impl<'a, W: HostWord> Onlooker<'a, W> {
    fn view(memory: &'a W::Memory, symbols: &'a Symbols, names: &'a Names<W>) -> View<'a, W> {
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

/// Runs `work`, which calls the kernel, as far as its first fault.
pub(crate) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast() {
        Ok(fault) => *fault,
        Err(other) => panic::resume_unwind(other),
    })
}
