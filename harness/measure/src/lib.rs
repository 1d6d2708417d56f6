//! Measures a run from outside. It knows no emulator and no instruction set.
//!
//! A [`Recorder`] is shown what a board's processor does, and charges each cycle to a phase, a
//! function and a node of the Rete. A [`Ledger`] knows from the host's agent whose each node is,
//! and so gives the [`Charges`] of the rules.
//! [`Causes`] finds the input that each change of output depends on.
//! [`differences`] says in the kernel's own words where two heaps part.

mod causes;
mod census;
mod charges;
mod ledger;
mod network;
mod profile;
mod recorder;

pub use causes::{Causes, Snapshot};
pub use census::{Difference, differences};
pub use charges::{Charges, ConditionCost, Matches, RuleCost, Source, Total};
pub use ledger::Ledger;
pub use network::Node;
pub use profile::Profile;
pub use recorder::{Cost, Flow, Recorder};
