//! Read-only views of a running agent, for a debugger.
//!
//! After [`Agent::record`] an agent keeps a journal of [`Event`]s, and its identifiers have names
//! as in Soar. A [`Memory`] is a copy of what rules see at one moment, and tells how far a rule
//! [`Matches`]. An [`Explanation`] says where a chunk came from, and [`Node`]s are the Rete.

mod explanation;
mod journal;
mod matches;
mod memory;
mod network;
mod symbol;

use soarlet_lang::Rule;

pub use explanation::{Explanation, Ground};
pub(crate) use journal::Journal;
pub use journal::{Event, Pauses};
pub use matches::{Match, Matches};
pub use memory::{Element, Memory, Preference, State};
pub use network::{Node, NodeKind};
pub use soarlet_kernel::Phase;
pub use symbol::{Id, Symbol};
pub(crate) use symbol::{Identifiers, Made};

use crate::host::{HostWord, View};
use crate::watch::Watch;
use crate::{Agent, Width, either};

/// An agent that keeps a journal. Those who run it do so through [`Recorded::agent`].
pub struct Recorded {
    /// The agent. Its [`Agent::watch`] is in use.
    pub agent: Agent,
}

macro_rules! watched {
    ($recorded:expr, $watch:ident, $view:ident => $body:expr) => {
        either!(&mut $recorded.agent.0, engine => {
            let ($watch, $view) = engine.watched().expect("a recorded agent is watched");
            $watch.settle(&$view);
            $body
        })
    };
}

impl Agent {
    /// Starts a journal. The agent must not have decided anything yet.
    pub fn record(mut self) -> Recorded {
        self.watch(false);
        let mut recorded = Recorded { agent: self };
        watched!(recorded, watch, view => watch.journal = Some(Journal::default()));
        recorded
    }
}

impl Recorded {
    /// Says which of the coming waves are to have their [`Memory`] in the journal.
    pub fn pause_at(&mut self, pauses: Pauses) {
        watched!(self, watch, view => journal(watch).pauses = pauses);
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        watched!(self, watch, view => journal(watch).take_events())
    }

    /// Working memory, preferences and the goal stack as they are now.
    pub fn memory(&mut self) -> Memory {
        watched!(self, watch, view => memory(watch, &view))
    }

    /// Where the chunk `name` came from, if it was learned in this run.
    pub fn explain(&mut self, name: &str) -> Option<Explanation> {
        watched!(self, watch, view => journal(watch).explainer.chunks.get(name).cloned())
    }

    /// The nodes that match `rules`, which are this agent's rules or chunks. Parents come first.
    pub fn network(&mut self, rules: &[&Rule]) -> Vec<Node> {
        watched!(self, watch, view => network::read(&view, &watch.names, rules))
    }
}

fn journal<W: HostWord>(watch: &mut Watch<W>) -> &mut Journal<W> {
    let journal = watch.journal.as_mut();
    journal.expect("a recorded agent has a journal")
}

fn memory<W: HostWord>(watch: &mut Watch<W>, view: &View<W>) -> Memory {
    let journal = watch.journal.as_ref();
    let journal = journal.expect("a recorded agent has a journal");
    journal.memory(view, &watch.names, &mut watch.identifiers)
}
