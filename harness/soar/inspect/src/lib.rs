//! Read-only views of a running agent, for a debugger.
//!
//! A [`Recorded`] agent keeps a journal of [`Event`]s, and its identifiers have names
//! as in Soar. A [`Memory`] is a copy of what rules see at one moment, and tells how far a rule
//! [`Matches`]. An [`Explanation`] says where a chunk came from, and [`Node`]s are the Rete.

mod edit;
mod element;
mod explanation;
mod journal;
mod justification;
mod matches;
mod memory;
mod network;
mod symbol;
mod timetags;

use soarlet_agent::{Agent, Unrepresentable, Width};
use soarlet_lang::Rule;

pub use edit::ElementEdit;
pub use element::Element;
pub use explanation::{Explanation, Ground, Reason};
pub use journal::{Event, Pauses};
pub use justification::Justification;
pub use matches::{Match, Matches};
pub use memory::{Assertion, Memory, Preference, State};
pub use network::{Node, NodeKind};
pub use soarlet_agent::observe::Id;
pub use soarlet_kernel::inspect::Phase;
pub use symbol::Symbol;
pub use timetags::{Matched, Wme};

use journal::{Journal, settled};

/// An agent that keeps a journal. Those who run it do so through [`Recorded::agent`].
pub struct Recorded {
    /// The agent. [`Agent::watch`] would end its journal.
    pub agent: Agent,
}

macro_rules! journalled {
    ($recorded:expr, $seen:pat => $body:expr) => {
        match $recorded.agent.engine() {
            Width::Host(engine) => {
                let $seen = settled(engine);
                $body
            }
            Width::Brick(engine) => {
                let $seen = settled(engine);
                $body
            }
        }
    };
}

impl Recorded {
    /// Starts a journal. The agent must not have decided anything yet.
    pub fn new(mut agent: Agent) -> Self {
        match agent.engine() {
            Width::Host(engine) => engine.observe(Journal::new),
            Width::Brick(engine) => engine.observe(Journal::new),
        }
        Self { agent }
    }

    /// Says which of the coming waves are to have their [`Memory`] in the journal.
    pub fn pause_at(&mut self, pauses: Pauses) {
        journalled!(self, (journal, _) => journal.pauses = pauses);
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        journalled!(self, (journal, _) => journal.take_events())
    }

    /// Working memory, preferences and the goal stack as they are now.
    pub fn memory(&mut self) -> Memory {
        journalled!(self, (journal, view) => journal.memory(&view))
    }

    /// Changes working memory for the next decision, unless an identifier in `edit` is gone.
    pub fn edit(&mut self, edit: &ElementEdit) -> Result<bool, Unrepresentable> {
        match self.agent.engine() {
            Width::Host(engine) => edit.make(engine),
            Width::Brick(engine) => edit.make(engine),
        }
    }

    /// Where the chunk `name` came from, if it was learned in this run.
    pub fn explain(&mut self, name: &str) -> Option<Explanation> {
        journalled!(self, (journal, _) => journal.explainer.chunks.get(name).cloned())
    }

    /// The nodes that match `rules`, which are this agent's rules or chunks. Parents come first.
    pub fn network(&mut self, rules: &[&Rule]) -> Vec<Node> {
        journalled!(self, (_, view) => network::read(&view, rules))
    }
}
