//! An agent of one word width: the kernel, with its input and its trace.

use soarlet_kernel::{Event, Fault, Machine, Production, Word};
use soarlet_lang::{Program, Rule};

use crate::compile::compile;
use crate::decompile::decompile;
use crate::host::{Host, HostWord, Kernel, View, guard};
use crate::input::{Change, Command, Editor, Object};
use crate::selection::Selector;
use crate::symbols::Symbols;
use crate::trace::{Decoder, Row};
use crate::watch::{Names, RuleWork, Watch};
use crate::{Error, Options};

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

/// The words of the brick's heap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// The address of the first word. The last is just below [`soarlet_kernel::brick::TOP`].
    pub start: u16,
    /// The words.
    pub words: Vec<u16>,
}

pub(crate) struct Engine<W: HostWord> {
    kernel: Kernel<W>,
    names: Names<W>,
    input_link: Object<W>,
    commands: Vec<Command>,
    decoder: Decoder,
    details: Vec<Row>,
    fault: Option<Fault>,
}

impl<W: HostWord> Engine<W> {
    pub fn new(program: &Program, options: &Options, floor: W) -> Result<Self, Error> {
        let settings = options.settings(program);
        let selector = Selector::new(&program.settings, options.seed(&program.settings));
        let mut kernel = Kernel::new(Host::new(selector));
        let room = Self::bytes(W::TOP.minus(floor));
        guard(|| kernel.format(floor, &settings)).map_err(|_| Error::TooLarge(room))?;
        let productions =
            compile(&mut kernel, program, settings.learning, room).map_err(Error::Rules)?;
        guard(|| kernel.initialize()).map_err(|_| Error::TooLarge(room))?;
        let names = program.rules.iter().map(|rule| rule.name.clone());
        Ok(Self {
            names: Names::new(productions.into_iter().zip(names).collect()),
            input_link: Object::new(kernel.input_link()),
            kernel,
            commands: Vec::new(),
            decoder: Decoder::default(),
            details: Vec::new(),
            fault: None,
        })
    }

    pub fn apply(&mut self, change: &Change) {
        self.edit(|editor, link| editor.apply(link, change));
    }

    pub fn initialize(&mut self) {
        self.edit(|editor, link| editor.initialize(link));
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

    pub fn decide(&mut self) -> Decision<'_> {
        self.fault = self.fault.or_else(|| guard(|| self.kernel.decide()).err());
        let host = &mut self.kernel.machine;
        let stop = match host.events.last() {
            Some((Event::Halt, _)) => Some(End::Halt),
            Some((Event::Interrupt, _)) => Some(End::Interrupt),
            _ => None,
        };
        self.fault = self
            .fault
            .or(self.decoder.decode(host.events.drain(..), &host.symbols));
        if let Some(details) = host.watch.as_mut().and_then(|watch| watch.details.as_mut()) {
            self.details = std::mem::take(details);
        }
        Decision {
            rows: self.decoder.rows(),
            details: &self.details,
            end: self.fault.map(End::Fault).or(stop),
        }
    }

    pub fn heap_bytes(&self) -> u64 {
        Self::bytes(self.kernel.heap_bytes())
    }

    /// The size of a distance between addresses.
    fn bytes(distance: W) -> u64 {
        distance.into().max(0).cast_unsigned() * size_of::<W>() as u64 / 2
    }

    pub fn chunks(&self) -> Vec<Rule> {
        let chunks = self.learned().into_iter().enumerate();
        let rule = |(earlier, chunk)| decompile(&self.kernel, chunk, self.names.chunk(earlier));
        chunks.map(rule).collect()
    }

    /// The chunks, oldest first.
    fn learned(&self) -> Vec<Production<W>> {
        let mut chunks = Vec::from_iter(self.kernel.iter(self.kernel.chunks()));
        chunks.reverse();
        chunks
    }

    pub fn watch(&mut self, details: bool) {
        let view = self.kernel.machine.view();
        let watch = Watch::new(&view, self.names.clone(), &self.learned(), details);
        self.kernel.machine.watch = Some(Box::new(watch));
    }

    pub fn watched(&mut self) -> Option<(&mut Watch<W>, View<'_, W>)> {
        self.kernel.machine.watched()
    }

    pub fn match_work(&self) -> Vec<RuleWork> {
        let watch = self.kernel.machine.watch.as_ref();
        watch.map_or_else(Vec::new, |watch| watch.work(&self.kernel))
    }

    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }

    pub fn symbols(&self) -> &Symbols {
        &self.kernel.machine.symbols
    }
}

impl Engine<i16> {
    pub fn image(&self) -> Image {
        let start = self.kernel.heap_start();
        let words = (start..i16::TOP)
            .step_by(2)
            .map(|address| self.kernel.machine.load(address));
        Image {
            start: start.cast_unsigned(),
            words: words.map(i16::cast_unsigned).collect(),
        }
    }

    pub fn checksum(&self) -> u16 {
        self.kernel.checksum().cast_unsigned()
    }

    pub fn symbol(&mut self, name: &str) -> Option<i16> {
        Some(self.kernel.machine.symbols.intern(name).ok()?.0)
    }
}
