//! What the text of rules tells before they run, so that the kernel need not find it out or keep it.

mod ahead;
mod reach;
mod uses;

pub use ahead::{Birth, Outlook, births, outlook};
pub use reach::{fires_in_substates, idle_rules};
pub use uses::Uses;
