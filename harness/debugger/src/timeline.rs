//! An agent and all that has been done to it. Runs are deterministic, so going back is a replay.

use std::collections::{BTreeMap, HashMap, VecDeque};

use soarlet_agent::{Agent, Change, Configuration, End, Row, RowKind};
use soarlet_inspect::{Event, Id, Recorded, Symbol};
use soarlet_model::scenario::Inputs;
use soarlet_model::{Error, Scenario};

/// The user's changes to the input link, by the decision that they come before.
type Edits = BTreeMap<u64, Vec<Change>>;

/// What one decision did.
pub(super) struct Decided {
    pub events: VecDeque<Event>,
    /// Its changes to the output link.
    pub outputs: Vec<Row>,
}

pub(super) struct Timeline<'a> {
    scenario: &'a Scenario,
    configuration: Configuration,
    pub recorded: Recorded,
    inputs: Inputs<'a>,
    /// The runs before each `init`: their edits, and how many decisions they had.
    earlier: Vec<(Edits, u64)>,
    edits: Edits,
    /// How many decisions have run since the start or the last `init`.
    pub decisions: u64,
    /// Whether the next decision has been given its input.
    fed: bool,
    /// Why the last decision stopped the run.
    pub end: Option<End>,
    /// The decision in which each chunk was learned.
    pub learned_at: HashMap<String, u64>,
}

impl<'a> Timeline<'a> {
    pub fn new(scenario: &'a Scenario, configuration: Configuration) -> Result<Self, Error> {
        Ok(Self {
            scenario,
            configuration,
            recorded: Recorded::new(scenario.agent(configuration)?),
            inputs: scenario.inputs()?,
            earlier: Vec::new(),
            edits: Edits::new(),
            decisions: 0,
            fed: false,
            end: None,
            learned_at: HashMap::new(),
        })
    }

    pub fn decide(&mut self) -> Result<Decided, Error> {
        self.feed()?;
        let decision = self.recorded.agent.decide();
        let is_output = |row: &&Row| matches!(row.event, RowKind::Output | RowKind::Retract);
        let outputs = decision.rows.iter().filter(is_output).cloned().collect();
        (self.end, self.fed) = (decision.end, false);
        self.decisions += 1;
        let events = VecDeque::from(self.recorded.take_events());
        for event in &events {
            if let Event::Learned(chunk) = event {
                self.learned_at.insert(chunk.clone(), self.decisions);
            }
        }
        self.feed_if_edited()?;
        Ok(Decided { events, outputs })
    }

    /// Changes the input link after the scenario has, and forgets edits that came later.
    pub fn edit(&mut self, change: Change) -> Result<(), Error> {
        Agent::check(&change, self.configuration).map_err(Error::input)?;
        self.feed()?;
        self.recorded.agent.apply(&change);
        let next = self.decisions + 1;
        self.edits.retain(|&at, _| at <= next);
        self.edits.entry(next).or_default().push(change);
        Ok(())
    }

    /// Starts the scenario over with the chunks, short of those of a decision that faulted.
    pub fn initialize(&mut self) -> Result<(), Error> {
        if let Some(End::Fault(_)) = self.end {
            self.edits.remove(&self.decisions);
            self.rewind(self.decisions - 1)?;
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
        self.recorded.take_events();
        let edits = std::mem::take(&mut self.edits);
        self.earlier.push((edits, self.decisions));
        (self.decisions, self.fed, self.end) = (0, false, None);
        Ok(())
    }

    /// Goes back to the end of `decision`. Later edits stay, and apply when their time comes.
    pub fn rewind(&mut self, decision: u64) -> Result<(), Error> {
        let mut fresh = Self::new(self.scenario, self.configuration)?;
        for (edits, decisions) in &self.earlier {
            fresh.replay(edits, *decisions)?;
            fresh.initialize()?;
        }
        fresh.replay(&self.edits, decision)?;
        *self = fresh;
        Ok(())
    }

    fn replay(&mut self, edits: &Edits, decisions: u64) -> Result<(), Error> {
        self.edits = edits.clone();
        self.feed_if_edited()?;
        (0..decisions).try_for_each(|_| self.decide().map(drop))
    }

    /// An edit shows on the input link as soon as the decision before it is over.
    fn feed_if_edited(&mut self) -> Result<(), Error> {
        match self.edits.contains_key(&(self.decisions + 1)) {
            true => self.feed(),
            false => Ok(()),
        }
    }

    fn feed(&mut self) -> Result<(), Error> {
        if !self.fed {
            let (next, agent) = (self.decisions + 1, &mut self.recorded.agent);
            self.inputs.feed(next, agent)?;
            for change in self.edits.get(&next).into_iter().flatten() {
                agent.apply(change);
            }
            self.fed = true;
        }
        Ok(())
    }
}
