//! What an agent does, in the order in which it happens.

use std::collections::{BTreeSet, HashMap};

use soarlet_agent::observe::{HostWord, Identifiers, Observer, View};
use soarlet_kernel::inspect::{self, Inspect, Observation, Phase};
use soarlet_kernel::{self as kernel, Level, PreferenceKind, Production};

use crate::explanation::Explainer;
use crate::memory::{Element, Memory, Preference, State, Support};
use crate::symbol::{Made, Symbol};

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
    pub pauses: Pauses,
    pub explainer: Explainer<W>,
    identifiers: Identifiers<W>,
    events: Vec<Event>,
    /// The latest preferences, which become events once their identifiers have names.
    unnamed: Vec<Made<W>>,
    /// Whether this decision has had a pause.
    paused: bool,
    /// The number of the latest wave, its place among the events, and the chunks before it.
    wave: (u64, usize, usize),
    firing: Production<W>,
    /// The rule and the wave that made each preference.
    makers: HashMap<inspect::Preference<W>, (Production<W>, u64)>,
    /// The rule that last gave each element o-support.
    persisters: HashMap<inspect::Element<W>, Production<W>>,
    /// The text of the `write` in hand, unless an argument has failed.
    written: Option<String>,
    operator_name: Option<Symbol>,
}

impl<W: HostWord> Observer<W> for Journal<W> {
    fn observe(&mut self, observation: Observation<W>, view: &View<W>) {
        match observation {
            Observation::Token(_) => return,
            Observation::Preferred(..) => {}
            _ => self.settle(view),
        }
        self.identifiers.observe(observation, view);
        self.explainer
            .observe(observation, view, &mut self.identifiers);
        let event = match observation {
            Observation::Phase(phase) => {
                self.paused &= phase != Phase::Propose;
                Event::Phase(phase)
            }
            Observation::Wave => {
                self.wave = (self.wave.0 + 1, self.events.len(), self.chunks());
                let wanted = self.paused || self.pauses.always;
                Event::Wave(wanted.then(|| self.memory(view).into()))
            }
            Observation::Fired(production) => {
                self.firing = production;
                let name = view.machine.names.of(production);
                if !self.paused && self.pauses.rules.contains(name) {
                    self.paused = true;
                    let memory = self.memory_before(view, self.wave.0, self.wave.2);
                    self.events[self.wave.1] = Event::Wave(Some(memory.into()));
                }
                Event::Fired(name.to_owned())
            }
            Observation::Preferred(preference, o_supported) => {
                self.unnamed.push(Made::read(view, preference, o_supported));
                self.makers.insert(preference, (self.firing, self.wave.0));
                if o_supported && view.get(preference.kind()) == PreferenceKind::ACCEPTABLE {
                    self.persisters
                        .insert(view.get(preference.element()), self.firing);
                }
                return;
            }
            Observation::Retracted(production) => {
                Event::Retracted(view.machine.names.of(production).to_owned())
            }
            Observation::Added(triple) if triple[1] != kernel::Symbol::goal() => {
                Event::Added(Element::read(view, &mut self.identifiers, triple))
            }
            Observation::Removed(triple) if triple[1] != kernel::Symbol::goal() => {
                Event::Removed(Element::read(view, &mut self.identifiers, triple))
            }
            _ => return,
        };
        self.events.push(event);
    }

    fn report(&mut self, event: kernel::Event, word: W, view: &View<W>) {
        self.settle(view);
        let symbol = kernel::Symbol(word);
        let depth = || usize::from(Level::in_word(word.low()).depth().unsigned_abs());
        let state = || {
            let state = view.iter(view.states()).nth(depth() - 1);
            state.expect("a decision is about a state on the stack")
        };
        match event {
            kernel::Event::Name => {
                let name = Symbol::read(view, &mut self.identifiers, symbol);
                if self.operator_name.as_ref().is_none_or(|old| name < *old) {
                    self.operator_name = Some(name);
                }
            }
            kernel::Event::Select => {
                let operator = Symbol::read(view, &mut self.identifiers, view.selected(state()));
                let name = self.operator_name.take();
                self.events.push(Event::Selected(depth(), operator, name));
            }
            kernel::Event::Impasse => {
                let state = State::new(view, &mut self.identifiers, state());
                self.events.push(Event::Impasse(depth(), state));
            }
            kernel::Event::Write => match &mut self.written {
                Some(text) if !symbol.is_null() => *text += &self.identifiers.text(view, symbol),
                _ => self.written = None,
            },
            kernel::Event::WriteEnd => {
                let text = self.written.replace(String::new());
                self.events.extend(text.map(Event::Wrote));
            }
            kernel::Event::Learn => {
                let chunk = view
                    .machine
                    .names
                    .of(view.get(view.chunks().head()))
                    .to_owned();
                self.explainer
                    .learned(&chunk, view.machine.names.of(self.firing));
                self.events.push(Event::Learned(chunk));
            }
            _ => {}
        }
    }
}

impl<W: HostWord> Journal<W> {
    pub fn new(view: &View<W>) -> Self {
        Self {
            pauses: Pauses::default(),
            explainer: Explainer::default(),
            identifiers: Identifiers::new(view),
            events: Vec::new(),
            unnamed: Vec::new(),
            paused: false,
            wave: (0, 0, 0),
            firing: Production::NULL,
            makers: HashMap::new(),
            persisters: HashMap::new(),
            written: Some(String::new()),
            operator_name: None,
        }
    }

    /// Enters the latest preferences.
    pub fn settle(&mut self, view: &View<W>) {
        self.identifiers.settle(view);
        let rule = view.machine.names.of(self.firing);
        for made in self.unnamed.drain(..) {
            let preference = Preference::new(view, &mut self.identifiers, &made, rule);
            self.events.push(Event::Preferred(preference));
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    fn chunks(&self) -> usize {
        self.explainer.chunks.len()
    }

    pub fn memory(&mut self, view: &View<W>) -> Memory {
        self.memory_before(view, u64::MAX, self.chunks())
    }

    /// Working memory changes only after a wave, so it is enough to leave out its preferences.
    fn memory_before(&mut self, view: &View<W>, wave: u64, chunks: usize) -> Memory {
        Memory::read(view, &mut self.identifiers, chunks, |support| {
            let (rule, made_in) = match support {
                Support::Preference(preference) => *self.makers.get(&preference)?,
                Support::Persistent(element) => (*self.persisters.get(&element)?, 0),
            };
            (made_in < wave).then(|| view.machine.names.of(rule))
        })
    }
}
