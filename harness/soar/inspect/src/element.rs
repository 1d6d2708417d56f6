//! Elements as people read them.

use std::fmt;

use soarlet_agent::observe::{HostWord, Id, Identifiers, View};
use soarlet_kernel as kernel;

use crate::symbol::Symbol;

/// An element of working memory.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Element {
    /// The identifier.
    pub id: Id,
    /// The attribute.
    pub attribute: Symbol,
    /// The value.
    pub value: Symbol,
    /// Whether it stands for a proposal, as in `^operator O1 +`.
    pub acceptable: bool,
}

impl Element {
    pub(crate) fn read<W: HostWord>(
        view: &View<W>,
        identifiers: &mut Identifiers<W>,
        [id, attribute, value]: [kernel::Symbol<W>; 3],
    ) -> Self {
        let acceptable = attribute == kernel::Symbol::proposal();
        Self {
            id: identifiers.id(id),
            attribute: match acceptable {
                true => "operator".into(),
                false => Symbol::read(view, identifiers, attribute),
            },
            value: Symbol::read(view, identifiers, value),
            acceptable,
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plus = if self.acceptable { " +" } else { "" };
        write!(f, "({} ^{} {}{plus})", self.id, self.attribute, self.value)
    }
}
