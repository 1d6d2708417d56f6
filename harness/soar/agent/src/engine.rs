//! An agent of one word width: the kernel, with its input and its trace.

use std::any::Any;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use soarlet_foresight::Uses;
use soarlet_kernel::inspect::{Identifier, Inspect};
use soarlet_kernel::{Event, Fault, Learning, Machine, Symbol};
use soarlet_lang::{Constant, Diagnostic, Program, Rule};
use soarlet_symbols::{Symbols, Unrepresentable};

use crate::compile::{Loaded, load, prepare};
use crate::decompile::decompile;
use crate::error::Error;
use crate::functions::{Functions, Provided};
use crate::host::{Host, Kernel, Observer, guard};
use crate::input::{Change, Command, Editor, Object, Value};
use crate::learning;
use crate::readout::{self, Datum};
use crate::revision::Revision;
use crate::selection::Selector;
use crate::settings::Options;
use crate::status::{self, Status};
use crate::trace::{Decoder, Row};
use crate::view::{HostWord, View, bytes, lowest};
use crate::watch::Watch;

/// What came of one decision.
#[derive(Clone, Copy, Debug)]
pub struct Decision<'a> {
    /// Its rows of the trace.
    pub rows: &'a [Row],
    /// Its firings and changes to working memory as they happened, if they are watched.
    pub details: &'a [Row],
    /// Why the run stops here, if it does.
    pub end: Option<End>,
}

/// Why a run stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The agent halted.
    Halt,
    /// The agent interrupted itself, and can go on.
    Interrupt,
    /// The agent passed a limit. Its chunks can still be read.
    Fault(Fault),
}

/// An agent of one word width.
pub struct Engine<W: HostWord> {
    pub(crate) kernel: Kernel<W>,
    /// Those that it started with.
    settings: soarlet_kernel::Settings,
    pub(crate) floor: W,
    pub(crate) annex: Range<W>,
    pub(crate) loaded: Loaded,
    input_link: Object<W>,
    commands: Vec<Command>,
    pub(crate) decoder: Decoder,
    details: Vec<Row>,
    pub(crate) fault: Option<Fault>,
    /// Whether the agent's `max-elaborations` is more than a word can count.
    lacks_waves: bool,
}

impl<W: HostWord> Engine<W> {
    pub(crate) fn new(
        program: &Program,
        uses: &Uses,
        idle: &HashSet<&str>,
        options: &Options,
        floor: W,
    ) -> Result<Self, Error> {
        let loaded = program.rules.iter().filter(|it| !idle.contains(&*it.name));
        let settings = soarlet_kernel::Settings {
            conditions: loaded.map(|it| it.conditions.len()).sum(),
            ..options.settings::<W>(program, uses)
        };
        let seed = options.seed(&program.settings);
        let selector = Selector::new(&program.settings, seed);
        let mut kernel = Kernel::new(Host::new(selector, Functions::new(seed)));
        let room = bytes(W::TOP.minus(floor));
        kernel.format(lowest(), &settings);
        guard(|| prepare(&mut kernel, uses)).map_err(|_| Error::TooLarge(room))?;
        if settings.learning != Learning::Never {
            guard(|| learning::prepare(&mut kernel, program)).map_err(|_| Error::TooLarge(room))?;
        }
        let loaded = load(&mut kernel, program, idle, &settings, floor)?;
        Ok(Self {
            settings,
            input_link: Object::new(kernel.input_link()),
            kernel,
            floor,
            annex: floor..floor,
            loaded,
            commands: Vec::new(),
            decoder: Decoder::default(),
            details: Vec::new(),
            fault: None,
            lacks_waves: program
                .settings
                .max_elaborations
                .is_some_and(|most| settings.max_elaborations < most.into()),
        })
    }

    pub(crate) fn apply(&mut self, change: &Change) {
        for answer in &change.status {
            if self.fault.is_none()
                && let Some(command) = status::find(&self.kernel.machine.view(), answer)
            {
                self.edit(|editor, _| editor.answer(command, &answer.value));
            }
        }
        self.edit(|editor, link| editor.apply(link, change));
    }

    pub(crate) fn initialize(&mut self) {
        self.edit(|editor, link| editor.initialize(link));
    }

    pub(crate) fn revise(&mut self, revision: Arc<Revision>, stop: usize) {
        let first = self.settings;
        if stop == 0 {
            return self.edit(|editor, _| revision.apply(editor.kernel, first));
        }
        let interventions = &mut self.kernel.machine.interventions;
        interventions.schedule(stop, Box::new(move |kernel| revision.apply(kernel, first)));
    }

    /// The symbol for `constant`.
    pub fn word(&mut self, constant: &Constant) -> Result<Symbol<W>, Unrepresentable> {
        self.kernel.machine.symbols.word(constant)
    }

    /// Gives any identifier an element, as input does. A null value makes an identifier.
    pub fn add_element(&mut self, element: [Symbol<W>; 3]) {
        self.edit(|editor, link| editor.add_anywhere(link, element.map(|it| it.0)));
    }

    /// Removes any element but a state's operator, its `^io` and the two links.
    pub fn remove_element(&mut self, element: [Symbol<W>; 3]) {
        self.edit(|editor, link| editor.remove_anywhere(link, element.map(|it| it.0)));
    }

    pub(crate) fn complete(&mut self, path: Option<&str>, most: usize) -> bool {
        let commands = self.open_commands(path);
        for &command in commands.iter().take(most) {
            self.edit(|editor, _| editor.answer(command, status::COMPLETE));
        }
        !commands.is_empty()
    }

    pub(crate) fn completions(&self, path: &str) -> Vec<Status> {
        match self.fault {
            None => status::completions(&self.kernel.machine.view(), path),
            Some(_) => Vec::new(),
        }
    }

    fn open_commands(&self, path: Option<&str>) -> Vec<Identifier<W>> {
        match self.fault {
            None => status::open(&self.kernel.machine.view(), path),
            Some(_) => Vec::new(),
        }
    }

    pub(crate) fn values(&self, id: Option<i64>, attribute: &str) -> Vec<Datum> {
        match self.fault {
            None => readout::values(&self.kernel.machine.view(), id, attribute),
            Some(_) => Vec::new(),
        }
    }

    pub(crate) fn withdrawn(&self) -> &[i64] {
        &self.kernel.machine.withdrawn
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Editor<W>, &mut Object<W>)) {
        let mut editor = Editor {
            kernel: &mut self.kernel,
            commands: &mut self.commands,
        };
        self.fault = self
            .fault
            .or_else(|| guard(|| edit(&mut editor, &mut self.input_link)).err());
    }

    pub(crate) fn decide(&mut self) -> Decision<'_> {
        self.kernel.machine.withdrawn.clear();
        self.fault = self.fault.or_else(|| guard(|| self.kernel.decide()).err());
        let host = &mut *self.kernel.machine;
        let stop = match host.events.last() {
            Some((Event::Halt, _)) => Some(End::Halt),
            Some((Event::Interrupt, _)) => Some(End::Interrupt),
            _ => None,
        };
        let is_inexact =
            host.misordered.get().is_some() || self.lacks_waves && host.unsettled_phases > 0;
        self.fault = self
            .fault
            .or(self.decoder.decode(host.events.drain(..), &host.symbols))
            .or(is_inexact.then_some(Fault::Inexact));
        if let Some((Watch { details, .. }, _)) = self.observed::<Watch<W>>() {
            self.details = std::mem::take(details);
        }
        Decision {
            rows: self.decoder.rows(),
            details: &self.details,
            end: self.fault.map(End::Fault).or(stop),
        }
    }

    pub(crate) fn provide(&mut self, name: &str, function: Provided) {
        let provided = &mut self.kernel.machine.functions.provided;
        provided.insert(name.to_owned(), function);
    }

    pub(crate) fn host_only(&self) -> Vec<Diagnostic> {
        Vec::from_iter(
            self.kernel
                .machine
                .host_only
                .iter()
                .map(|(_, why)| why.clone()),
        )
    }

    pub(crate) fn unsettled_phases(&self) -> u64 {
        self.kernel.machine.unsettled_phases
    }

    pub(crate) fn cause(&self) -> Option<String> {
        let host = &self.kernel.machine;
        let production = host.births.firing.0;
        let rule = host.names.of(production);
        Some(match (self.fault?, host.misordered.get()) {
            (Fault::NoFunction, _) => format!("`{rule}` calls `{}`", host.missing.as_ref()?),
            (Fault::NeedsHost, _) => {
                match host.host_only.iter().find(|(it, _)| *it == production) {
                    Some((_, why)) => format!("in `{rule}`, {}", why.message()),
                    None => format!("in `{rule}`, a numeric-indifferent preference needs the host"),
                }
            }
            (Fault::Inexact, Some(pair)) => match pair.map(|it| host.symbols.name(it)) {
                [Some(a), Some(b)] => format!("it lacks the names to compare `{a}` with `{b}`"),
                _ => "it orders identifiers by age, and Soar by their letters first".to_owned(),
            },
            (Fault::Inexact, None) => format!("it ends a phase after {} waves", i16::MAX),
            _ => return None,
        })
    }

    pub(crate) fn heap_bytes(&self) -> u64 {
        bytes(self.kernel.heap_bytes())
    }

    pub(crate) fn chunks(&self) -> Vec<Rule> {
        let names = &self.kernel.machine.names;
        let rule = |chunk| decompile(&self.kernel, chunk, names.of(chunk).to_owned());
        let mut chunks = Vec::from_iter(self.kernel.iter(self.kernel.chunks()).map(rule));
        chunks.reverse();
        chunks
    }

    /// Has the observer that `make` gives hear all that happens from now on, in place of any other.
    pub fn observe<O: Observer<W>>(&mut self, make: impl FnOnce(&View<W>) -> O) {
        let observer = make(&self.kernel.machine.view());
        self.kernel.machine.observer = Some(Box::new(observer));
    }

    /// The observer, if it is an `O`, and the kernel as it is now.
    pub fn observed<O: Observer<W>>(&mut self) -> Option<(&mut O, View<'_, W>)> {
        let (observer, view) = self.kernel.machine.observed()?;
        Some(((observer as &mut dyn Any).downcast_mut()?, view))
    }

    /// The kernel as it is now.
    pub fn view(&self) -> View<'_, W> {
        self.kernel.machine.view()
    }

    pub(crate) fn decoder(&self) -> &Decoder {
        &self.decoder
    }

    pub(crate) fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    pub(crate) fn output(&self) -> Vec<(String, Value)> {
        let symbols = self.symbols();
        let value = |symbol| {
            symbols
                .constant(symbol)
                .map_or(Value::Object(Vec::new()), Value::from)
        };
        self.decoder
            .output(symbols)
            .map(|(path, symbol)| (path, value(symbol)))
            .collect()
    }

    pub(crate) fn symbols(&self) -> &Symbols {
        &self.kernel.machine.symbols
    }
}

impl Engine<i16> {
    pub(crate) fn annex(&mut self, bottom: i16, between: &[u16]) {
        let top = self.floor - 2 * between.len() as i16;
        for (address, word) in (top..).step_by(2).zip(between) {
            self.kernel.machine.store(address, word.cast_signed());
        }
        self.kernel.annex(bottom, top);
        soarlet_kernel::Agent::new(&mut self.loaded.image).annex(bottom, top);
        self.annex = bottom..top;
    }

    pub(crate) fn checksum(&self) -> u16 {
        self.kernel.checksum().cast_unsigned()
    }

    pub(crate) fn symbol(&mut self, name: &str) -> Option<i16> {
        Some(self.kernel.machine.symbols.intern(name).ok()?.0)
    }
}
