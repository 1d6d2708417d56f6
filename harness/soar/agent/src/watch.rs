//! Watching the kernel at work: firings, changes to working memory, and the cost of each rule.

use std::collections::HashMap;

use soarlet_kernel::inspect::{Inspect, NodeKind, Observation};
use soarlet_kernel::{Node, Production, Symbol};

use crate::host::{HostWord, Observer, View};
use crate::identifiers::Identifiers;
use crate::trace::{Row, RowKind};

/// What one rule has cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleWork {
    /// The rule or chunk.
    pub name: String,
    /// The partial matches at its nodes. A node that rules share counts for each of them.
    pub tokens: u64,
    /// How often it fired.
    pub firings: u64,
}

pub(crate) struct Watch<W> {
    tokens: HashMap<Node<W>, u64>,
    firings: HashMap<Production<W>, u64>,
    /// The rows of this decision, if they are wanted.
    pub details: Option<Vec<Row>>,
    identifiers: Identifiers<W>,
}

impl<W: HostWord> Observer<W> for Watch<W> {
    fn observe(&mut self, observation: Observation<W>, view: &View<W>) {
        match observation {
            Observation::Token(node) => return *self.tokens.entry(node).or_default() += 1,
            Observation::Excised(node) => drop(self.tokens.remove(&node)),
            Observation::Fired(production) => *self.firings.entry(production).or_default() += 1,
            _ => {}
        }
        self.note_detail(observation, view);
    }
}

impl<W: HostWord> Watch<W> {
    pub fn new(view: &View<W>, details: bool) -> Self {
        Self {
            tokens: HashMap::new(),
            firings: HashMap::new(),
            details: details.then(Vec::new),
            identifiers: Identifiers::new(view),
        }
    }

    fn note_detail(&mut self, observation: Observation<W>, view: &View<W>) {
        let Some(details) = &mut self.details else {
            return;
        };
        self.identifiers.observe(observation, view);
        let rule = |kind, production| Some(Row::new(kind, view.machine.names.of(production), ""));
        let mut element = |kind, triple: [Symbol<W>; 3]| {
            (triple[1] != Symbol::goal()).then(|| {
                let [id, attribute, value] = triple.map(|it| self.identifiers.text(view, it));
                match triple[1] == Symbol::proposal() {
                    true => Row::new(kind, format!("{id} ^operator"), value + " +"),
                    false => Row::new(kind, format!("{id} ^{attribute}"), value),
                }
            })
        };
        details.extend(match observation {
            Observation::Fired(production) => rule(RowKind::Fire, production),
            Observation::Retracted(production) => rule(RowKind::Unfire, production),
            Observation::Added(triple) => element(RowKind::Add, triple),
            Observation::Removed(triple) => element(RowKind::Remove, triple),
            _ => None,
        });
    }

    /// The work of every rule and chunk, by name.
    pub fn work(&self, view: &View<W>) -> Vec<RuleWork> {
        let mut work = Vec::from_iter(view.machine.names.iter().map(|(production, name)| {
            let path = std::iter::successors(Some(production.node()), |node| {
                Some(view.get(node.parent())).filter(|parent| !parent.is_null())
            });
            RuleWork {
                name: name.to_owned(),
                tokens: path.map(|node| self.tokens_at(view, node)).sum(),
                firings: self.firings.get(&production).copied().unwrap_or(0),
            }
        }));
        work.sort_by(|a, b| a.name.cmp(&b.name));
        work
    }

    /// The tokens at `node`, and in its subnetwork if it has one.
    fn tokens_at(&self, view: &View<W>, node: Node<W>) -> u64 {
        let mut tokens = self.tokens.get(&node).copied().unwrap_or(0);
        if view.node_kind(node) == NodeKind::CONJUNCTIVE {
            let mut inner = view.get(node.subnetwork());
            while !inner.is_null() {
                tokens += self.tokens_at(view, inner);
                inner = view.get(inner.children().head());
            }
        }
        tokens
    }
}
