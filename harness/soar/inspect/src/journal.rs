//! What an agent does, in the order in which it happens.

use std::collections::{BTreeSet, HashMap};

use soarlet_kernel::{self as kernel, Level, Observation, Phase, PreferenceKind, Production};

use super::explanation::Explainer;
use super::memory::Support;
use super::{Element, Identifiers, Made, Memory, Preference, State, Symbol};
use crate::host::{HostWord, View};
use crate::watch::Names;

/// One entry of a journal.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// A phase after the input phase began.
    Phase(Phase),
    /// A wave of firings and retractions began, with this memory if [`Pauses`] asked for it.
    Wave(Option<Box<Memory>>),
    /// This rule fired.
    Fired(String),
    /// An instantiation of this rule retracted.
    Retracted(String),
    /// The last firing made this preference.
    Preferred(Preference),
    /// This element entered working memory.
    Added(Element),
    /// This element left working memory.
    Removed(Element),
    /// The state at this depth, from 1, selected this operator, which has this name.
    Selected(usize, Symbol, Option<Symbol>),
    /// This state at this depth was made, or under `waitsnc` was left to wait.
    Impasse(usize, State),
    /// One `write` gave this text.
    Wrote(String),
    /// This chunk was added.
    Learned(String),
}

/// Where someone may want to look. A decision cannot stop halfway, so its memory is copied there.
#[derive(Clone, Debug, Default)]
pub struct Pauses {
    /// Before every wave.
    pub always: bool,
    /// Before a wave in which one of these rules fires, and every later wave of that decision.
    pub rules: BTreeSet<String>,
}

pub(crate) struct Journal<W> {
    pub(super) pauses: Pauses,
    pub(super) explainer: Explainer<W>,
    events: Vec<Event>,
    /// Whether this decision has had a pause.
    paused: bool,
    /// The number of the latest wave, its place among the events, and the chunks before it.
    wave: (u64, usize, usize),
    firing: Production<W>,
    /// The rule and the wave that made each preference.
    makers: HashMap<kernel::Preference<W>, (Production<W>, u64)>,
    /// The rule that last gave each element o-support.
    persisters: HashMap<kernel::Element<W>, Production<W>>,
    /// The text of the `write` in hand, unless an argument has failed.
    written: Option<String>,
    operator_name: Option<Symbol>,
}

impl<W: HostWord> Default for Journal<W> {
    fn default() -> Self {
        Self {
            pauses: Pauses::default(),
            explainer: Explainer::default(),
            events: Vec::new(),
            paused: false,
            wave: (0, 0, 0),
            firing: Production::NULL,
            makers: HashMap::new(),
            persisters: HashMap::new(),
            written: Some(String::new()),
            operator_name: None,
        }
    }
}

impl<W: HostWord> Journal<W> {
    pub fn observe(
        &mut self,
        observation: Observation<W>,
        view: &View<W>,
        names: &Names<W>,
        identifiers: &mut Identifiers<W>,
    ) {
        self.explainer
            .observe(observation, view, names, identifiers);
        let event = match observation {
            Observation::Phase(phase) => {
                self.paused &= phase != Phase::Propose;
                Event::Phase(phase)
            }
            Observation::Wave => {
                self.wave = (self.wave.0 + 1, self.events.len(), self.chunks());
                let wanted = self.paused || self.pauses.always;
                Event::Wave(wanted.then(|| self.memory(view, names, identifiers).into()))
            }
            Observation::Fired(production) => {
                self.firing = production;
                let name = names.of(production);
                if !self.paused && self.pauses.rules.contains(name) {
                    self.paused = true;
                    let memory = self.memory_before_wave(view, names, identifiers);
                    self.events[self.wave.1] = Event::Wave(Some(memory.into()));
                }
                Event::Fired(name.to_owned())
            }
            Observation::Preferred(preference, o_supported) => {
                self.makers.insert(preference, (self.firing, self.wave.0));
                if o_supported && view.get(preference.kind()) == PreferenceKind::ACCEPTABLE {
                    self.persisters
                        .insert(view.get(preference.element()), self.firing);
                }
                return;
            }
            Observation::Retracted(production) => Event::Retracted(names.of(production).to_owned()),
            Observation::Added(triple) if triple[1] != kernel::Symbol::goal() => {
                Event::Added(identifiers.element(view, triple))
            }
            Observation::Removed(triple) if triple[1] != kernel::Symbol::goal() => {
                Event::Removed(identifiers.element(view, triple))
            }
            _ => return,
        };
        self.events.push(event);
    }

    /// Hears of a preference of the last firing, once its identifiers have names.
    pub fn preferred(
        &mut self,
        made: &Made<W>,
        view: &View<W>,
        names: &Names<W>,
        identifiers: &mut Identifiers<W>,
    ) {
        let preference = Preference::new(view, identifiers, made, names.of(self.firing));
        self.events.push(Event::Preferred(preference));
    }

    pub fn report(
        &mut self,
        event: kernel::Event,
        word: W,
        view: &View<W>,
        names: &Names<W>,
        identifiers: &mut Identifiers<W>,
    ) {
        let symbol = kernel::Symbol(word);
        let depth = || usize::from(Level::in_word(word.low()).depth().unsigned_abs());
        let state = || {
            let state = view.iter(view.states()).nth(depth() - 1);
            state.expect("a decision is about a state on the stack")
        };
        match event {
            kernel::Event::Name => {
                let name = identifiers.symbol(view, symbol);
                if self.operator_name.as_ref().is_none_or(|old| name < *old) {
                    self.operator_name = Some(name);
                }
            }
            kernel::Event::Select => {
                let operator = identifiers.symbol(view, view.selected(state()));
                let name = self.operator_name.take();
                self.events.push(Event::Selected(depth(), operator, name));
            }
            kernel::Event::Impasse => {
                let state = State::new(view, identifiers, state());
                self.events.push(Event::Impasse(depth(), state));
            }
            kernel::Event::Write => match &mut self.written {
                Some(text) if !symbol.is_null() => *text += &identifiers.text(view, symbol),
                _ => self.written = None,
            },
            kernel::Event::WriteEnd => {
                let text = self.written.replace(String::new());
                self.events.extend(text.map(Event::Wrote));
            }
            kernel::Event::Learn => {
                let chunk = names.chunk(self.chunks());
                self.explainer.learned(&chunk, names.of(self.firing));
                self.events.push(Event::Learned(chunk));
            }
            _ => {}
        }
    }

    pub(super) fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn chunks(&self) -> usize {
        self.explainer.chunks.len()
    }

    pub(super) fn memory(
        &self,
        view: &View<W>,
        names: &Names<W>,
        identifiers: &mut Identifiers<W>,
    ) -> Memory {
        let maker = |support| Some(names.of(self.maker(support)?.0));
        Memory::read(view, identifiers, self.chunks(), maker)
    }

    /// Working memory changes only after a wave, so it is enough to leave out its preferences.
    fn memory_before_wave(
        &self,
        view: &View<W>,
        names: &Names<W>,
        identifiers: &mut Identifiers<W>,
    ) -> Memory {
        let (number, _, chunks) = self.wave;
        Memory::read(view, identifiers, chunks, |support| {
            let (rule, wave) = self.maker(support)?;
            (wave < number).then(|| names.of(rule))
        })
    }

    fn maker(&self, support: Support<W>) -> Option<(Production<W>, u64)> {
        match support {
            Support::Preference(preference) => self.makers.get(&preference).copied(),
            Support::Persistent(element) => Some((*self.persisters.get(&element)?, 0)),
        }
    }
}
