//! An agent and all that has been done to it. Runs are deterministic, so going back is a replay.
//!
//! The kernel makes a whole decision at once. Its events are then given out from stop to stop,
//! with the memory that was copied at each. A change to the rules at such a stop replays up to it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use soarlet_agent::{Agent, Change, Configuration, End, Revision, Row, RowKind};
use soarlet_foresight::Uses;
use soarlet_inspect::{ElementEdit, Event, Id, Memory, Pauses, Phase, Recorded, Symbol};
use soarlet_lang::Rule;
use soarlet_model::scenario::Inputs;
use soarlet_model::{Error, Scenario};

use super::tally::Tally;

/// A stop: after so many whole decisions, and so many phases and waves of the next.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(u64, usize);

impl Place {
    pub fn after(decisions: u64) -> Self {
        Self(decisions, 0)
    }
}

/// Something that the user has done to the agent.
#[derive(Clone)]
enum Act {
    Input(Change),
    Element(ElementEdit),
    Revise(Arc<Revision>),
}

/// In the order of a run. Only changes to memory can lie ahead of the present.
type Acts = Vec<(Place, Act)>;

pub(super) struct Timeline<'a> {
    scenario: &'a Scenario,
    pub configuration: Configuration,
    /// The rules that the agent is ready for: its own, and later ones that needed more.
    foreseen: Vec<Rule>,
    pub recorded: Recorded,
    inputs: Inputs<'a>,
    /// The runs before each `init`: their acts, and how many decisions they had.
    earlier: Vec<(Acts, u64)>,
    acts: Acts,
    /// How many decisions have begun since the start or the last `init`.
    pub decisions: u64,
    /// Whether the next decision has been given its input.
    fed: bool,
    /// How many phases and waves of the last decision have been given out, and the rest of it.
    stop: usize,
    rest: VecDeque<Event>,
    /// The memory at this stop, if it is within a decision and was copied.
    pub pause: Option<Box<Memory>>,
    /// The phase that began last.
    pub phase: Phase,
    /// The last decision's changes to the output link, and why it stopped the run.
    pub outputs: Vec<Row>,
    pub end: Option<End>,
    pub tally: Tally,
    /// The decision in which each chunk so far was learned.
    pub learned_at: HashMap<String, u64>,
}

impl<'a> Timeline<'a> {
    pub fn new(scenario: &'a Scenario, configuration: Configuration) -> Result<Self, Error> {
        let agent = scenario.whole_agent(configuration)?;
        Self::of(
            agent,
            scenario,
            configuration,
            scenario.program.rules.clone(),
        )
    }

    fn of(
        agent: Agent,
        scenario: &'a Scenario,
        configuration: Configuration,
        foreseen: Vec<Rule>,
    ) -> Result<Self, Error> {
        let mut recorded = Recorded::new(agent);
        Ok(Self {
            scenario,
            configuration,
            tally: Tally::new(recorded.memory().wmes.len()),
            foreseen,
            recorded,
            inputs: scenario.inputs()?,
            earlier: Vec::new(),
            acts: Acts::new(),
            decisions: 0,
            fed: false,
            stop: 0,
            rest: VecDeque::new(),
            pause: None,
            phase: Phase::Output,
            outputs: Vec::new(),
            end: None,
            learned_at: HashMap::new(),
        })
    }

    pub fn place(&self) -> Place {
        match self.is_between_decisions() {
            true => Place::after(self.decisions),
            false => Place(self.decisions - 1, self.stop),
        }
    }

    pub fn is_between_decisions(&self) -> bool {
        self.rest.is_empty()
    }

    /// The phase that is next, unless a wave is.
    pub fn next_phase(&self) -> Option<Phase> {
        match self.rest.front() {
            None => Some(Phase::Input),
            Some(Event::Phase(phase)) => Some(*phase),
            Some(_) => None,
        }
    }

    /// The rules that fire before the next stop, each once.
    pub fn next_firings(&self) -> Vec<&str> {
        let events = self.rest.iter().skip(1).take_while(|it| !is_stop(it));
        let mut rules = Vec::from_iter(events.filter_map(|event| match event {
            Event::Fired(rule, _) => Some(rule.as_str()),
            _ => None,
        }));
        rules.sort_unstable();
        rules.dedup();
        rules
    }

    /// Goes to the next stop, and gives the events on the way. `pauses` are for a new decision.
    pub fn advance(&mut self, pauses: &Pauses) -> Result<Vec<Event>, Error> {
        if self.is_between_decisions() {
            self.decide(pauses)?;
        }
        let length = 1 + self
            .rest
            .iter()
            .skip(1)
            .take_while(|it| !is_stop(it))
            .count();
        let mut events = Vec::from_iter(self.rest.drain(..length));
        self.stop += 1;
        self.pause = match events.pop_if(|last| matches!(last, Event::Pause(_))) {
            Some(Event::Pause(memory)) => Some(memory),
            _ => None,
        };
        for event in &events {
            self.tally.count(event);
            match event {
                Event::Phase(phase) => self.phase = *phase,
                Event::Learned(chunk) => {
                    self.learned_at.insert(chunk.clone(), self.decisions);
                }
                _ => {}
            }
        }
        self.forget_excised();
        Ok(events)
    }

    fn decide(&mut self, pauses: &Pauses) -> Result<(), Error> {
        self.feed()?;
        for (Place(_, stop), act) in self.acts_in(Place(self.decisions, 1), self.decisions + 1) {
            if let Act::Revise(revision) = act {
                self.recorded.agent.revise(revision, stop);
            }
        }
        self.recorded.pause_at(pauses.clone());
        let decision = self.recorded.agent.decide();
        let is_output = |row: &&Row| matches!(row.event, RowKind::Output | RowKind::Retract);
        self.outputs = decision.rows.iter().filter(is_output).cloned().collect();
        (self.end, self.fed, self.stop) = (decision.end, false, 0);
        self.decisions += 1;
        self.rest = self.recorded.take_events().into();
        self.rest.push_front(Event::Phase(Phase::Input));
        self.redo_acts()
    }

    /// The acts from `first` to just before the end of `decision`.
    fn acts_in(&self, first: Place, decision: u64) -> Acts {
        let from = self.acts.partition_point(|(at, _)| *at < first);
        let acts = self.acts[from..].iter();
        acts.take_while(|(at, _)| at.0 < decision)
            .cloned()
            .collect()
    }

    fn acts_at(&self, place: Place) -> impl Iterator<Item = Act> + use<> {
        let acts = self.acts_in(place, place.0 + 1).into_iter();
        acts.filter_map(move |(at, act)| (at == place).then_some(act))
    }

    /// Does again what the user did after the last decision.
    fn redo_acts(&mut self) -> Result<(), Error> {
        let mut acts = self.acts_at(Place::after(self.decisions));
        acts.try_for_each(|act| self.carry_out(&act).map(drop))
    }

    /// A rule that is excised here takes its figures with it.
    fn forget_excised(&mut self) {
        for act in self.acts_at(self.place()) {
            let Act::Revise(revision) = act else { continue };
            for rule in &revision.excised {
                self.tally.firings.remove(rule);
                self.learned_at.remove(rule);
            }
        }
    }

    /// Acts after the last decision. Memory is changed after the scenario has changed it.
    fn carry_out(&mut self, act: &Act) -> Result<bool, Error> {
        match act {
            Act::Revise(revision) => self.recorded.agent.revise(Arc::clone(revision), 0),
            Act::Input(change) => {
                Agent::check(change, self.configuration).map_err(Error::input)?;
                self.feed()?;
                self.recorded.agent.apply(change);
            }
            Act::Element(edit) => {
                self.feed()?;
                return self.recorded.edit(edit).map_err(Error::input);
            }
        }
        Ok(true)
    }

    fn feed(&mut self) -> Result<(), Error> {
        if !std::mem::replace(&mut self.fed, true) {
            self.inputs
                .feed(self.decisions + 1, &mut self.recorded.agent)?;
        }
        Ok(())
    }

    fn note(&mut self, place: Place, act: Act) -> usize {
        let index = self.acts.partition_point(|(at, _)| *at <= place);
        self.acts.insert(index, (place, act));
        index
    }

    /// Changes the input link for the next decision.
    pub fn change_input(&mut self, change: Change) -> Result<(), Error> {
        self.edit(Act::Input(change)).map(drop)
    }

    /// Changes one element for the next decision, unless its identifier is gone by then.
    pub fn change_element(&mut self, edit: ElementEdit) -> Result<bool, Error> {
        self.edit(Act::Element(edit))
    }

    /// An edit takes the place of those that came later, before a `back`.
    fn edit(&mut self, act: Act) -> Result<bool, Error> {
        let (place, made) = (Place::after(self.decisions), self.carry_out(&act)?);
        self.acts.retain(|(at, _)| *at <= place);
        self.note(place, act);
        Ok(made)
    }

    /// Changes the rules and settings here and now, if the heap has room. If `rules`, which the
    /// agent then has, could test what its states were made without, they are made again.
    pub fn revise(&mut self, revision: Arc<Revision>, rules: &[Rule]) -> Result<(), Error> {
        let (place, act, fault) = (
            self.place(),
            Act::Revise(revision),
            self.recorded.agent.fault(),
        );
        let (index, known) = (self.note(place, act.clone()), self.foreseen.len());
        if Uses::of(rules).exceed(&Uses::of(&self.foreseen)) {
            self.foreseen.extend_from_slice(rules);
        }
        let made = if self.is_between_decisions() && self.foreseen.len() == known {
            self.forget_excised();
            self.carry_out(&act).is_ok()
        } else {
            self.rewind(place).is_ok() && self.place() == place
        };
        if !made || self.is_between_decisions() && self.recorded.agent.fault() != fault {
            self.foreseen.truncate(known);
            self.acts.remove(index);
            self.rewind(place)?;
            return Err(Error::input("the heap has no room for that").help("`excise` makes some"));
        }
        Ok(())
    }

    /// Starts the scenario over with the chunks, short of those of a decision that faulted.
    pub fn initialize(&mut self) -> Result<(), Error> {
        if let Some(End::Fault(_)) = self.end {
            let before = Place::after(self.decisions - 1);
            self.acts
                .retain(|(at, act)| *at != before || matches!(act, Act::Revise(_)));
            self.rewind(before)?;
        }
        self.inputs = self.scenario.inputs()?;
        let memory = self.recorded.memory();
        let attributes = memory.elements(Id::INPUT_LINK).iter();
        let emptied = attributes.filter_map(|element| match &element.attribute {
            Symbol::Name(name) => Some((name.clone(), Vec::new())),
            _ => None,
        });
        self.recorded.agent.apply(&Change {
            set: emptied.collect(),
            ..Change::default()
        });
        self.recorded.agent.initialize();
        self.recorded.agent.forget_output();
        self.recorded.take_events();
        self.tally = Tally::new(self.recorded.memory().wmes.len());
        let acts = std::mem::take(&mut self.acts);
        self.earlier.push((acts, self.decisions));
        (self.decisions, self.fed, self.end) = (0, false, None);
        Ok(())
    }

    /// Goes back to `place`. Later changes to the rules come along; those to memory stay where
    /// they are, and are made again when their time comes.
    pub fn rewind(&mut self, place: Place) -> Result<(), Error> {
        let mut acts = self.acts.clone();
        for (at, act) in &mut acts {
            if let Act::Revise(_) = act {
                *at = place.min(*at);
            }
        }
        acts.sort_by_key(|(at, _)| *at);
        let (scenario, uses) = (self.scenario, Uses::of(&self.foreseen));
        let agent = Agent::ready_for(
            &uses,
            &scenario.program,
            &scenario.options,
            self.configuration,
        );
        let agent = agent.map_err(Error::diagnostic)?;
        let mut fresh = Self::of(agent, scenario, self.configuration, self.foreseen.clone())?;
        for (acts, decisions) in &self.earlier {
            fresh.replay(acts.clone(), Place::after(*decisions))?;
            fresh.initialize()?;
        }
        fresh.replay(acts, place)?;
        *self = fresh;
        Ok(())
    }

    fn replay(&mut self, acts: Acts, place: Place) -> Result<(), Error> {
        self.acts = acts;
        self.redo_acts()?;
        self.forget_excised();
        let mut pauses = Pauses::default();
        while self.place() < place {
            pauses.always = self.decisions == place.0;
            self.advance(&pauses)?;
        }
        Ok(())
    }
}

fn is_stop(event: &Event) -> bool {
    matches!(event, Event::Phase(_) | Event::Wave)
}
