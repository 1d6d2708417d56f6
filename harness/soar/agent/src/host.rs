//! The kernel's machine on the host.

use std::any::Any;
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;

use fastrand::Rng;
use soarlet_kernel::inspect::{Identifier, Inspect, Observation, Phase};
use soarlet_kernel::{Event, Fault, Kind, Level, Machine, Production, Symbol};
use soarlet_lang::Diagnostic;
use soarlet_symbols::Symbols;

use crate::births::{Births, letter_for};
use crate::functions::{Failure, Functions, pins_arguments};
use crate::names::Names;
use crate::output::MAX_BYTES;
use crate::selection::Selector;
use crate::view::{HostWord, Onlooker, View, position};

pub(crate) type Kernel<W> = soarlet_kernel::Agent<Host<W>>;

/// Hears what the kernel does as it does it, and may read all its records meanwhile.
pub trait Observer<W: HostWord>: Any + Send + Sync {
    /// Hears of the kernel's inner workings.
    fn observe(&mut self, observation: Observation<W>, view: &View<W>);

    /// Hears a piece of the decision trace.
    fn report(&mut self, _event: Event, _word: W, _view: &View<W>) {}
}

pub(crate) type Intervention<W> = Box<dyn FnOnce(&mut Kernel<W>) + Send + Sync>;

/// What is to be done in the middle of the next decision. It stops before each phase and wave.
pub(crate) struct Interventions<W: HostWord> {
    /// Each with the number of its stop, in order.
    due: VecDeque<(usize, Intervention<W>)>,
    stop: usize,
    /// What puts the agenda in another order at each stop, if anything.
    pub shuffler: Option<Rng>,
}

impl<W: HostWord> Interventions<W> {
    /// Stop 1 is before the propose phase.
    pub fn schedule(&mut self, stop: usize, intervention: Intervention<W>) {
        self.due.push_back((stop, intervention));
        self.stop = 1;
    }

    #[cold]
    #[inline(never)]
    fn make(kernel: &mut Kernel<W>) -> bool {
        if let Some(mut rng) = kernel.machine.interventions.shuffler.take() {
            kernel.shuffle_agenda(|| rng.bool());
            kernel.machine.interventions.shuffler = Some(rng);
        }
        let Self { due, stop, .. } = &mut kernel.machine.interventions;
        let Some((_, intervention)) = due.pop_front_if(|(at, _)| at == stop) else {
            *stop += 1;
            return false;
        };
        intervention(kernel);
        true
    }
}

/// It holds only pointers, and so lends no part of itself. The compiler then knows that a store to
/// memory cannot change it, and keeps the address of memory in a register.
pub(crate) struct Host<W: HostWord> {
    memory: Box<W::Memory>,
    records: Box<Records<W>>,
}

impl<W: HostWord> Deref for Host<W> {
    type Target = Records<W>;

    #[inline(always)]
    fn deref(&self) -> &Records<W> {
        &self.records
    }
}

impl<W: HostWord> DerefMut for Host<W> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Records<W> {
        &mut self.records
    }
}

/// What the host keeps beside the kernel's memory.
pub(crate) struct Records<W: HostWord> {
    /// What the kernel has reported in this decision.
    pub events: Vec<(Event, i64)>,
    /// The values that have left the output link in it.
    pub withdrawn: Vec<i64>,
    pub symbols: Symbols,
    pub names: Names<W>,
    pub observer: Option<Box<dyn Observer<W>>>,
    /// The innate elements of this wave. The observer hears that they were added when the others are.
    endowed: Vec<[Symbol<W>; 3]>,
    pub births: Births<W>,
    pub functions: Functions<W>,
    /// The rules at which firmware faults if they fire, and why.
    pub host_only: Vec<(Production<W>, Diagnostic)>,
    /// The function that a rule called in vain.
    pub missing: Option<String>,
    /// Two symbols that firmware has compared wrongly, for lack of their names.
    pub misordered: OnceLock<[Symbol<W>; 2]>,
    /// How many phases have ended at `max-elaborations`.
    pub unsettled_phases: u64,
    pub selector: Selector,
    pub interventions: Interventions<W>,
}

impl<W: HostWord> Host<W> {
    pub fn new(selector: Selector, functions: Functions<W>) -> Self {
        let records = Records {
            events: Vec::new(),
            withdrawn: Vec::new(),
            symbols: Symbols::default(),
            names: Names::new(),
            observer: None,
            endowed: Vec::new(),
            births: Births::new(),
            functions,
            host_only: Vec::new(),
            missing: None,
            misordered: OnceLock::new(),
            unsettled_phases: 0,
            selector,
            interventions: Interventions {
                due: VecDeque::new(),
                stop: 0,
                shuffler: None,
            },
        };
        Self {
            memory: W::memory(),
            records: Box::new(records),
        }
    }

    pub fn view(&self) -> View<'_, W> {
        Onlooker::view(&*self.memory, &self.symbols, &self.names)
    }

    pub fn observed(&mut self) -> Option<(&mut dyn Observer<W>, View<'_, W>)> {
        let records = &mut *self.records;
        let view = Onlooker::view(&*self.memory, &records.symbols, &records.names);
        Some((records.observer.as_deref_mut()?, view))
    }

    fn note_birth(&mut self, id: Identifier<W>) {
        let view = self.view();
        let (is_state, level) = (view.is_state(id), view.get(id.level()));
        if is_state && level == Level::TOP {
            self.births.restart();
            self.functions.decisions = 0;
        }
        self.births.add(id.symbol());
        if is_state {
            self.births.name(id.symbol(), b'S');
        }
    }

    /// Names an identifier that no rule's variable has named.
    #[cold]
    fn name_after(&mut self, attribute: Symbol<W>, id: Symbol<W>) {
        let letter = match self.symbols.name(attribute).unwrap_or_default() {
            _ if attribute == Symbol::proposal() => b'O',
            "output-link" => b'I',
            "smem" => b'L',
            name => letter_for(name),
        };
        self.births.name(id, letter);
    }

    #[cold]
    #[inline(never)]
    fn pass_on(&mut self, observation: Observation<W>) {
        match observation {
            Observation::Endowed(element) => {
                let triple = self.view().triple(element);
                self.endowed.push(triple);
            }
            Observation::Added(_)
            | Observation::Removed(_)
            | Observation::Phase(_)
            | Observation::Wave => {
                for triple in std::mem::take(&mut self.endowed).into_iter().rev() {
                    self.pass_on(Observation::Added(triple));
                }
            }
            _ => {}
        }
        self.tell_observer(move |observer, view| observer.observe(observation, view));
    }

    /// Keeps all but a test of [`Records::observer`] out of the kernel's code.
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
        if self.events.len() == MAX_BYTES / size_of::<(Event, i64)>() {
            self.fault(Fault::TooMuchOutput);
        }
        self.events.push((event, word.into()));
        if event == Event::Learn {
            let view = self.view();
            let chunk = view.get(view.chunks().head());
            self.names.add_chunk(chunk);
        }
        if self.observer.is_some() {
            self.tell_observer(move |observer, view| observer.report(event, word, view));
        }
    }

    fn withdraw(&mut self, value: W) {
        self.withdrawn.push(value.into());
    }

    fn fault(&mut self, fault: Fault) -> ! {
        panic::resume_unwind(Box::new(fault))
    }

    #[inline(always)]
    fn observe(&mut self, observation: Observation<W>) {
        match observation {
            Observation::Fired(production) => self.births.firing = (production, 0),
            Observation::Identifier(id) => self.note_birth(id),
            // The root's list of objects is no part of working memory.
            Observation::Added([.., value]) | Observation::Removed([.., value])
                if value == Symbol::object() =>
            {
                return;
            }
            Observation::Added([_, attribute, value])
                if value.as_identifier().is_some() && !self.births.is_named(value) =>
            {
                self.name_after(attribute, value);
            }
            Observation::Phase(Phase::Decide) => self.functions.decisions += 1,
            Observation::MaxElaborations => self.unsettled_phases += 1,
            _ => {}
        }
        if self.observer.is_some() {
            self.pass_on(observation);
        }
    }

    #[inline(always)]
    fn intervene(kernel: &mut Kernel<W>) -> bool {
        let Interventions { due, shuffler, .. } = &kernel.machine.interventions;
        (!due.is_empty() || shuffler.is_some()) && Interventions::make(kernel)
    }

    fn call(&mut self, function: Kind, arguments: [Symbol<W>; 2]) -> Symbol<W> {
        if !W::HOST {
            return Symbol::NULL;
        }
        let Records {
            symbols,
            names,
            functions,
            births,
            ..
        } = &mut *self.records;
        let view = Onlooker::view(&*self.memory, symbols, names);
        let returned = functions.call(function, arguments, &view, births);
        match returned.and_then(|it| it.word(&mut self.symbols)) {
            Ok(value) => value,
            Err(Failure::Undefined) => Symbol::NULL,
            Err(Failure::Fault(fault)) => self.fault(fault),
            Err(Failure::Missing(name)) => {
                self.missing = Some(name);
                self.fault(Fault::NoFunction)
            }
        }
    }

    fn pins_arguments(&self, function: Kind) -> bool {
        pins_arguments(function)
    }

    fn compare(&self, [left, right]: [Symbol<W>; 2], by_words: Kind) -> Kind {
        let symbols = &self.symbols;
        let order = if let Some((a, b)) = symbols.number(left).zip(symbols.number(right)) {
            Kind::between(a.total_cmp(&b), Ordering::Equal)
        } else if let Some((a, b)) = symbols.name(left).zip(symbols.name(right)) {
            Kind::between(a, b)
        } else if left.as_identifier().and(right.as_identifier()).is_some() {
            Kind::between(self.births.of(left), self.births.of(right))
        } else {
            by_words
        };
        if W::HOST {
            return order;
        }
        // A twin must do as its board does.
        if order != by_words {
            self.misordered.get_or_init(|| [left, right]);
        }
        by_words
    }

    fn accept(&mut self, first: bool, sum: Symbol<W>, count: u32) -> bool {
        let sum = self.symbols.number(sum).unwrap_or(0.0);
        self.selector.accept(first, sum, count)
    }
}

/// Runs `work`, which calls the kernel, as far as its first fault.
pub(crate) fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast() {
        Ok(fault) => *fault,
        Err(other) => panic::resume_unwind(other),
    })
}
