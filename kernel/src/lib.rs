//! A Soar kernel whose whole state is one array of words.
//!
//! Soar is an architecture for agents whose knowledge is all rules. This page follows one small
//! agent, a robot at a fork in a corridor, through a decision, a substate and a chunk.
//!
//! The kernel has no parser and no names, so the examples borrow them from `toy`, a host of two
//! pages in `src/tests/toy.rs`. It lends an array as the [`Machine`], turns each rule into
//! [`Clause`]s for [`Agent::add_condition`] and [`Agent::add_production`], and puts the [`Event`]s
//! of [`Agent::decide`] into words.
//!
//! # A decision
//!
//! Working memory is a graph of *elements* such as `(I2 ^open left)`: an identifier, an attribute
//! and a value. All of it hangs from a *state*. A rule fires once for each way in which its
//! conditions match, and all rules that match fire together, in a *wave*.
//!
//! Rules do not choose what to do. They propose *operators* and say which they prefer, the kernel
//! selects one, and other rules apply it. That is one decision: input, propose, decide, apply,
//! output.
//!
//! ```
//! # mod toy { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/toy.rs")); }
//! let propose = "
//!     (state <s> ^io <io>) (<io> ^input-link <in>) (<in> ^open <way>)
//!     -->
//!     (<s> ^operator <o> +) (<o> ^name <way>)";
//! let apply = "
//!     (state <s> ^operator <o>) (<o> ^name <way>) (<s> ^io <io>) (<io> ^output-link <out>)
//!     -->
//!     (<out> ^turn <way>)";
//! let mut robot = toy::agent::<i16>(&[propose, apply]);
//!
//! let [open, left] = ["open", "left"].map(|name| toy::word(&mut robot, name));
//! robot.add_input(robot.input_link(), open, left);
//! assert_eq!(toy::decide(&mut robot), ["select left", "output ^turn left"]);
//!
//! // The proposal goes with its reason. What the operator did stays.
//! robot.remove_input(robot.input_link(), open, left);
//! toy::sense(&mut robot, "open", "right");
//! assert_eq!(
//!     toy::decide(&mut robot),
//!     ["select right", "output ^turn right", "output ^turn left"],
//! );
//! ```
//!
//! A firing makes *preferences*, and an element is in working memory while they support it. Those
//! of `propose` have *i-support*, and last as long as its match. `apply` tests the selected
//! operator, so its own have *o-support*, and last until a rule rejects them.
//!
//! # A substate
//!
//! With both ways open, nothing says which operator is better. That is an *impasse*, and the
//! kernel answers it with a *substate* below the first state, which describes the trouble:
//! `^impasse tie`, an `^item` for each candidate, and the `^superstate`. Rules match it like any
//! state, and it can have operators and substates of its own.
//!
//! ```
//! # mod toy { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/toy.rs")); }
//! # let propose = "(state <s> ^io <io>) (<io> ^input-link <in>) (<in> ^open <way>) --> (<s> ^operator <o> +) (<o> ^name <way>)";
//! # let apply = "(state <s> ^operator <o>) (<o> ^name <way>) (<s> ^io <io>) (<io> ^output-link <out>) --> (<out> ^turn <way>)";
//! let mut robot = toy::agent::<i16>(&[propose, apply]);
//! toy::sense(&mut robot, "open", "left");
//! toy::sense(&mut robot, "open", "right");
//! assert_eq!(toy::decide(&mut robot), ["operator tie"]);
//!
//! // No rule has anything to propose there either.
//! assert_eq!(toy::decide(&mut robot), ["state no-change"]);
//! ```
//!
//! # A chunk
//!
//! A preference that a substate makes for a higher state is a *result*. Here it calls one operator
//! best, which ends the tie and so the substate.
//!
//! The kernel *backtraces* from the result, through the firings in the substate, to the elements
//! of higher states that they tested. Those become the conditions of a new rule, a *chunk*, whose
//! action is the result. This one reads: if an operator named `left` is proposed, it is best. With
//! learning off the same rule is made for this one match, as a *justification*, since it decides
//! what support the result has.
//!
//! ```
//! # mod toy { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/toy.rs")); }
//! # let propose = "(state <s> ^io <io>) (<io> ^input-link <in>) (<in> ^open <way>) --> (<s> ^operator <o> +) (<o> ^name <way>)";
//! # let apply = "(state <s> ^operator <o>) (<o> ^name <way>) (<s> ^io <io>) (<io> ^output-link <out>) --> (<out> ^turn <way>)";
//! let keep_left = "
//!     (state <s> ^impasse tie) (<s> ^item <o>) (<o> ^name left) (<s> ^superstate <above>)
//!     -->
//!     (<above> ^operator <o> >)";
//! let mut robot = toy::agent::<i16>(&[propose, apply, keep_left]);
//! toy::sense(&mut robot, "open", "left");
//! toy::sense(&mut robot, "open", "right");
//! assert_eq!(toy::decide(&mut robot), ["operator tie", "learn"]);
//! assert_eq!(toy::decide(&mut robot), ["select left", "output ^turn left"]);
//!
//! // At the next fork the chunk fires first, and there is no impasse.
//! robot.initialize();
//! toy::sense(&mut robot, "open", "ahead");
//! toy::sense(&mut robot, "open", "left");
//! assert_eq!(toy::decide(&mut robot), ["select left", "output ^turn left"]);
//! ```
//!
//! # Where each part is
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
//! | `revise` | changes the rules, elements and agenda of a running agent, for a debugger |
//! | [`inspect`] | reading those records from outside, as a debugger does |
//!
//! Chunking adds its rules through the same two calls as a host. The words that result are the
//! agent image, which runs on any machine of the same [`Word`].
//!
//! Nothing recurses except over the nesting of one rule: see [`brick`] for the limits.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(test)]
extern crate self as soarlet_kernel;
#[cfg(test)]
extern crate std;

#[macro_use]
mod heap;

pub mod brick;
mod clause;
mod compare;
mod cycle;
mod decide;
mod fire;
pub mod inspect;
mod io;
mod learn;
mod machine;
mod memory;
mod rete;
mod revise;
mod settings;
mod symbol;
#[cfg(test)]
mod tests;
mod word;

pub use clause::{Clause, Kind};
pub use decide::{Descriptions, Impasse};
pub use heap::Stored;
pub use learn::SymbolTypes;
pub use machine::{Event, Fault, Machine};
pub use memory::{Level, PreferenceKind};
pub use rete::{Node, Production, ProductionKind};
pub use settings::{Learning, Selection, Settings};
pub use symbol::{Field, Symbol};
pub use word::Word;

use inspect::{
    Element, Identifier, List, NodeKind, Observation, Phase, Place, Preference, State, Token,
};
use rete::Alpha;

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
