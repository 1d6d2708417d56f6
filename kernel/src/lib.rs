//! A Soar kernel whose whole state is one array of words.
//!
//! [`Agent::decide`] runs one decision, and each module owns a part of it:
//!
//! | Module | Job |
//! |---|---|
//! | `cycle` | the five phases, and the waves of the propose and apply phases |
//! | `io` | the input and output phases |
//! | `rete` | matches rules against working memory, and puts instantiations on the agenda |
//! | `fire` | gives instantiations their support, and fires and retracts them |
//! | `memory` | preferences, the elements that they support, and the levels of identifiers |
//! | `decide` | the operator decision procedure, impasses and the goal stack |
//! | `learn` | results, backtracing, the goal dependency set, justifications and chunks |
//! | `heap` | cells, typed places and lists, in the words of a [`Machine`] |
//! | [`inspect`] | reading those records from outside, as a debugger does |
//!
//! The kernel has no parser and no names. A host turns rules into [`Clause`]s and hands them to
//! [`Agent::add_condition`] and [`Agent::add_production`], as chunking does. The words that
//! result are the agent image, which runs on any machine of the same [`Word`].
//!
//! Nothing recurses except over the nesting of one rule: see [`brick`] for the limits.

#![no_std]
#![forbid(unsafe_code)]

#[macro_use]
mod heap;

pub mod brick;
mod clause;
mod cycle;
mod decide;
mod fire;
pub mod inspect;
mod io;
mod learn;
mod machine;
mod memory;
mod rete;
mod settings;
mod symbol;
mod word;

pub use clause::{Clause, Kind};
pub use decide::Impasse;
pub use heap::Stored;
pub use machine::{Event, Fault, Machine};
pub use memory::{Level, PreferenceKind};
pub use rete::{Node, Production, ProductionKind};
pub use settings::{Learning, Selection, Settings};
pub use symbol::{Field, Symbol};
pub use word::Word;

use inspect::{
    Alpha, Element, Identifier, List, NodeKind, Observation, Phase, Place, Preference, State, Token,
};

/// The agent that lives in a machine's memory. This wrapper has no state of its own.
#[derive(Clone, Debug)]
pub struct Agent<M> {
    /// The memory, and the way out for events and faults.
    pub machine: M,
}

impl<M: Machine> Agent<M> {
    /// The agent whose image `machine` holds. Blank memory needs [`Agent::format`] first.
    pub const fn new(machine: M) -> Self {
        Self { machine }
    }
}
