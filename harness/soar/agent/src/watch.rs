//! Watching the kernel at work: firings, and changes to working memory.

use soarlet_kernel::Symbol;
use soarlet_kernel::inspect::Observation;

use crate::host::Observer;
use crate::identifiers::{Identifiers, is_of_root};
use crate::trace::{Row, RowKind};
use crate::view::{HostWord, View};

pub(crate) struct Watch<W> {
    /// The rows of this decision.
    pub details: Vec<Row>,
    identifiers: Identifiers<W>,
}

impl<W: HostWord> Observer<W> for Watch<W> {
    fn observe(&mut self, observation: Observation<W>, view: &View<W>) {
        self.identifiers.observe(observation, view);
        let rule = |kind, production| Some(Row::new(kind, view.machine.names.of(production), ""));
        let mut element = |kind, triple: [Symbol<W>; 3]| {
            (!is_of_root(triple)).then(|| {
                let [id, attribute, value] = triple.map(|it| self.identifiers.text(view, it));
                match triple[1] == Symbol::proposal() {
                    true => Row::new(kind, format!("{id} ^operator"), value + " +"),
                    false => Row::new(kind, format!("{id} ^{attribute}"), value),
                }
            })
        };
        self.details.extend(match observation {
            Observation::Fired(production) => rule(RowKind::Fire, production),
            Observation::Retracted(production) => rule(RowKind::Unfire, production),
            Observation::Added(triple) => element(RowKind::Add, triple),
            Observation::Removed(triple) => element(RowKind::Remove, triple),
            _ => None,
        });
    }
}

impl<W: HostWord> Watch<W> {
    pub fn new(view: &View<W>) -> Self {
        Self {
            details: Vec::new(),
            identifiers: Identifiers::new(view),
        }
    }
}
