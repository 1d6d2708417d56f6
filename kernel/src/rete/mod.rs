//! The match.
//!
//! Every rule starts at the top node with the condition `(root ^goal <s>)`, and every later
//! condition has its identifier bound by an earlier one. So each join has an equality test, and
//! an identifier's own elements serve as the right memory of every join. A justification's
//! conditions name their identifiers outright.
//!
//! Changes to working memory only queue tokens. [`Agent::propagate`] then works the queue off, so
//! the match never recurses, no element is joined twice, and a negation that is lifted and
//! restored in one wave leaves its instantiations alone.

mod alpha;
mod build;
mod excise;
mod index;
mod join;
mod node;
mod pattern;
mod successor;
mod token;

pub(crate) use alpha::Alpha;
pub(crate) use node::{LISTED, PER_NEW_IDENTIFIER, SUCCESSOR};
pub use node::{Node, NodeKind, Production, ProductionKind};
pub use token::Token;
pub(crate) use token::{OF_ELEMENT, QUEUED};
