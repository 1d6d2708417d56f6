//! What an agent does, in the order in which it happens.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use soarlet_agent::observe::{Engine, HostWord, Id, Identifiers, Observer, View, is_of_root};
use soarlet_kernel::inspect::{self, Inspect, Observation, Pending, Phase};
use soarlet_kernel::{self as kernel, Level, Node, PreferenceKind, Production, ProductionKind};

use crate::element::Element;
use crate::explanation::Explainer;
use crate::justification::Justification;
use crate::memory::{Firing, Memory, Preference, State, Support};
use crate::symbol::{Made, Symbol};
use crate::timetags::{Matched, Timetags, Wme};

/// One entry of a journal.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The memory before the phase or wave that is next, if [`Pauses`] asked for it.
    Pause(Box<Memory>),
    /// A phase after the input phase began.
    Phase(Phase),
    /// A wave of firings and retractions began.
    Wave,
    /// This rule fired on these elements.
    Fired(String, Matched),
    /// An instantiation of this rule retracted.
    Retracted(String),
    /// The last firing made this preference.
    Preferred(Preference),
    /// This element entered working memory.
    Added(Arc<Wme>),
    /// This element left working memory.
    Removed(Arc<Wme>),
    /// This substate was removed, because this element of its goal dependency set had left.
    Doomed(Id, Element),
    /// This state left the goal stack.
    Popped(Id),
    /// The state at this depth, from 1, selected this operator, which has this name.
    Selected(usize, Symbol, Option<Symbol>),
    /// This state at this depth was made, or under `waitsnc` was left to wait.
    Impasse(usize, State),
    /// A phase ended at `max-elaborations`, with rules yet to fire.
    MaxElaborations,
    /// One `write` gave this text.
    Wrote(String),
    /// This justification was added.
    Justified(String),
    /// This chunk was added.
    Learned(String),
}

/// Where someone may want to look. A decision cannot stop halfway, so its memory is copied there.
#[derive(Clone, Debug, Default)]
pub struct Pauses {
    /// Before every phase and wave.
    pub always: bool,
    /// Before a wave for which one of these rules waits, and for the rest of that decision.
    pub rules: BTreeSet<String>,
}

pub(crate) struct Journal<W> {
    pub pauses: Pauses,
    pub explainer: Explainer<W>,
    pub identifiers: Identifiers<W>,
    events: Vec<Event>,
    /// The latest preferences, which become events once their identifiers have names.
    unnamed: Vec<Made<W>>,
    /// Whether this decision has had a pause.
    paused: bool,
    timetags: Timetags<W>,
    firing: Firing<W>,
    /// The firing that made each preference.
    makers: HashMap<inspect::Preference<W>, Firing<W>>,
    /// The firing that last gave each element o-support, or i-support for being innate.
    supporters: HashMap<(inspect::Element<W>, bool), Firing<W>>,
    /// The first element to leave the goal dependency set of each substate that is about to go.
    doomed: HashMap<kernel::Symbol<W>, Element>,
    /// Those in the network, how many there have been, and the one whose results are being made.
    justifications: HashMap<Node<W>, Justification>,
    justified: u64,
    justifying: Option<Node<W>>,
    /// The text of the `write` in hand, unless an argument has failed.
    written: Option<String>,
    operator_name: Option<Symbol>,
}

impl<W: HostWord> Observer<W> for Journal<W> {
    fn observe(&mut self, observation: Observation<W>, view: &View<W>) {
        match observation {
            Observation::Token(_) => return,
            Observation::Preferred(..) | Observation::Endowed(_) => {}
            _ => self.settle(view),
        }
        self.identifiers.observe(observation, view);
        self.explainer
            .observe(observation, view, &mut self.identifiers);
        let event = match observation {
            Observation::Phase(phase) => {
                self.paused &= phase != Phase::Propose;
                self.pause_if(self.pauses.always, view);
                Event::Phase(phase)
            }
            Observation::Wave => {
                self.pause_if(self.pauses.always || self.is_awaited(view), view);
                Event::Wave
            }
            Observation::MaxElaborations => Event::MaxElaborations,
            Observation::Matched(token) => {
                return self.firing.matched = self.timetags.matched(view, token);
            }
            Observation::Fired(production) => {
                (self.firing.production, self.justifying) = (production, None);
                let rule = view.machine.names.of(production).to_owned();
                Event::Fired(rule, Arc::clone(&self.firing.matched))
            }
            Observation::Preferred(preference, o_supported) => {
                self.unnamed.push(Made::read(view, preference, o_supported));
                self.makers.insert(preference, self.firing.clone());
                if o_supported && view.get(preference.kind()) == PreferenceKind::ACCEPTABLE {
                    let element = view.get(preference.element());
                    self.supporters.insert((element, true), self.firing.clone());
                }
                return;
            }
            Observation::Endowed(element) => {
                let o_supported = view.is_persistent(element);
                self.unnamed
                    .push(Made::acceptable(view.triple(element), o_supported));
                self.supporters
                    .insert((element, o_supported), self.firing.clone());
                return;
            }
            Observation::Retracted(production) => Event::Retracted(self.name(production, view)),
            Observation::Learned(production) => {
                self.justifying = None;
                if view.get(production.kind()) != ProductionKind::NEW_JUSTIFICATION {
                    return;
                }
                self.justified += 1;
                let justification = Justification::read(
                    view,
                    &mut self.identifiers,
                    &self.timetags,
                    production,
                    self.justified,
                );
                self.justifications.insert(production.node(), justification);
                self.justifying = Some(production.node());
                Event::Justified(self.name(production, view))
            }
            Observation::Excised(node) => return drop(self.justifications.remove(&node)),
            // A substate goes with the operator above it, whatever it depends on.
            Observation::Doomed(state, triple) if triple[1] != kernel::Symbol::operator() => {
                let element = Element::read(view, &mut self.identifiers, triple);
                self.doomed.entry(state.symbol()).or_insert(element);
                return;
            }
            Observation::Removed([_, attribute, state]) if attribute == kernel::Symbol::goal() => {
                let id = self.identifiers.id(state);
                let cause = self.doomed.remove(&state);
                self.events
                    .extend(cause.map(|element| Event::Doomed(id, element)));
                Event::Popped(id)
            }
            Observation::Added(triple) if !is_of_root(triple) => {
                let element = Element::read(view, &mut self.identifiers, triple);
                Event::Added(self.timetags.add(triple, element))
            }
            Observation::Removed(triple) if let Some(wme) = self.timetags.remove(triple) => {
                Event::Removed(wme)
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
                    .learned(&chunk, view.machine.names.of(self.firing.production));
                self.events.push(Event::Learned(chunk));
            }
            _ => {}
        }
    }
}

impl<W: HostWord> Journal<W> {
    pub fn new(view: &View<W>) -> Self {
        let mut identifiers = Identifiers::new(view);
        Self {
            timetags: Timetags::new(view, &mut identifiers),
            pauses: Pauses::default(),
            explainer: Explainer::default(),
            identifiers,
            events: Vec::new(),
            unnamed: Vec::new(),
            paused: false,
            firing: Firing {
                production: Production::NULL,
                matched: Matched::default(),
            },
            doomed: HashMap::new(),
            justifications: HashMap::new(),
            justified: 0,
            justifying: None,
            makers: HashMap::new(),
            supporters: HashMap::new(),
            written: Some(String::new()),
            operator_name: None,
        }
    }

    /// Enters the latest preferences.
    pub fn settle(&mut self, view: &View<W>) {
        self.identifiers.settle(view);
        for made in self.unnamed.drain(..) {
            let preference = Preference::new(view, &mut self.identifiers, &made, &self.firing);
            if let Some(justification) = self
                .justifying
                .and_then(|it| self.justifications.get_mut(&it))
            {
                justification.add(
                    &preference.element,
                    preference.kind,
                    preference.referent.as_ref(),
                );
            }
            self.events.push(Event::Preferred(preference));
        }
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn memory(&mut self, view: &View<W>) -> Memory {
        let maker = |support| match support {
            Support::Preference(preference) => self.makers.get(&preference),
            Support::Own(element, o_supported) => self.supporters.get(&(element, o_supported)),
        };
        let mut memory = Memory::read(view, &mut self.identifiers, &self.timetags, maker);
        for (production, _) in view.agenda().filter(|(_, it)| *it == Pending::Retraction) {
            memory.retractions.push(self.name(production, view));
        }
        memory.retractions.sort();
        memory.justifications = self.justifications.values().cloned().collect();
        memory.justifications.sort_by_key(|it| it.number);
        memory
    }

    fn name(&self, production: Production<W>, view: &View<W>) -> String {
        match self.justifications.get(&production.node()) {
            Some(justification) => justification.name(),
            None => view.machine.names.of(production).to_owned(),
        }
    }

    fn pause_if(&mut self, wanted: bool, view: &View<W>) {
        self.paused |= wanted;
        if self.paused {
            let memory = self.memory(view);
            self.events.push(Event::Pause(memory.into()));
        }
    }

    /// Whether one of the rules to pause at waits to fire.
    fn is_awaited(&self, view: &View<W>) -> bool {
        let rules = &self.pauses.rules;
        !rules.is_empty()
            && view.agenda().any(|(production, pending)| {
                pending != Pending::Retraction && rules.contains(view.machine.names.of(production))
            })
    }
}

/// The journal of `engine`, up to date.
pub(crate) fn settled<W: HostWord>(engine: &mut Engine<W>) -> (&mut Journal<W>, View<'_, W>) {
    let observed = engine.observed::<Journal<W>>();
    let (journal, view) = observed.expect("a recorded agent has a journal");
    journal.settle(&view);
    (journal, view)
}
