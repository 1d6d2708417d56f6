//! What follows from a firing in a substate: dependencies, results, justifications and chunks.
//!
//! | Module | Job |
//! |---|---|
//! | `derivation` | keeps what each firing tested and made |
//! | `note` | writes that down |
//! | `identity` | tells which of those symbols came through the same variable |
//! | `selection` | adds the preferences that chose an operator |
//! | `dependency` | ties a substate to the higher elements behind its o-supported memory |
//! | `result` | finds the preferences for higher states, and gives them their support |
//! | `backtrace` | finds the higher elements and the tests behind them, which are the grounds |
//! | `singleton` | says which grounds share a variable because they matched one element |
//! | `order` | puts the grounds in an order in which they can be matched |
//! | `variable` | replaces their identities with bindings |
//! | `rule` | adds the chunk or the justification to the network |
//! | `rewrite` | the one walk over a clause, which several of these share |

mod backtrace;
mod dependency;
mod derivation;
mod identity;
mod note;
mod order;
mod result;
mod rewrite;
mod rule;
mod selection;
mod singleton;
mod variable;

pub(crate) use dependency::{DEPENDENCIES, Dependencies};
pub(crate) use derivation::{DERIVATIONS, Derivation};
pub(crate) use identity::{IDENTITIES, Identity};
pub(crate) use order::{MULTI_ATTRIBUTES, MultiAttribute};
pub(crate) use rule::{DUPLICATES, Duplicate};
pub use singleton::SymbolTypes;
