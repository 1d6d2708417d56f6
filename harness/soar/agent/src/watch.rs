//! Watching the kernel at work: firings, changes to working memory, and the cost of each rule.

use std::collections::HashMap;

use soarlet_kernel::{Event, Node, NodeKind, Observation, Production, Symbol, Word};

use crate::host::{HostWord, Kernel, View};
use crate::inspect::{Identifiers, Journal, Made};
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

/// The names of an agent's productions.
#[derive(Clone)]
pub(crate) struct Names<W> {
    pub rules: HashMap<Production<W>, String>,
    /// The highest number in the name of a loaded chunk.
    last_loaded_chunk: usize,
}

impl<W: Word> Names<W> {
    const CHUNK: &str = "chunk*";

    pub fn new(rules: HashMap<Production<W>, String>) -> Self {
        let number = |name: &String| name.strip_prefix(Self::CHUNK)?.parse::<u32>().ok();
        let last_loaded_chunk = rules.values().filter_map(number).max().unwrap_or(0) as usize;
        Self {
            rules,
            last_loaded_chunk,
        }
    }

    pub fn of(&self, production: Production<W>) -> &str {
        let name = self.rules.get(&production);
        name.map_or("justification", String::as_str)
    }

    /// The name of the chunk that was learned after `earlier` others.
    pub fn chunk(&self, earlier: usize) -> String {
        format!("{}{}", Self::CHUNK, self.last_loaded_chunk + earlier + 1)
    }
}

pub(crate) struct Watch<W> {
    pub names: Names<W>,
    chunks: usize,
    last_learned: Production<W>,
    tokens: HashMap<Node<W>, u64>,
    firings: HashMap<Production<W>, u64>,
    /// The rows of this decision, if they are wanted.
    pub details: Option<Vec<Row>>,
    pub journal: Option<Journal<W>>,
    pub identifiers: Identifiers<W>,
    /// The latest preferences. A chunk may augment an identifier before it links to it.
    unnamed: Vec<Made<W>>,
}

impl<W: HostWord> Watch<W> {
    pub fn new(view: &View<W>, names: Names<W>, chunks: &[Production<W>], details: bool) -> Self {
        let mut watch = Self {
            names,
            chunks: 0,
            last_learned: Production::NULL,
            tokens: HashMap::new(),
            firings: HashMap::new(),
            details: details.then(Vec::new),
            journal: None,
            identifiers: Identifiers::new(view),
            unnamed: Vec::new(),
        };
        for &chunk in chunks {
            watch.last_learned = chunk;
            watch.learned_a_chunk();
        }
        watch
    }

    /// Hears that the production learned last is no justification.
    fn learned_a_chunk(&mut self) {
        let name = self.names.chunk(self.chunks);
        self.names.rules.insert(self.last_learned, name);
        self.chunks += 1;
    }

    pub fn report(&mut self, event: Event, word: W, view: &View<W>) {
        self.settle(view);
        if event == Event::Learn {
            self.learned_a_chunk();
        }
        if let Some(journal) = &mut self.journal {
            journal.report(event, word, view, &self.names, &mut self.identifiers);
        }
    }

    pub fn observe(&mut self, observation: Observation<W>, view: &View<W>) {
        match observation {
            Observation::Token(node) => return *self.tokens.entry(node).or_default() += 1,
            Observation::Excised(node) => drop(self.tokens.remove(&node)),
            Observation::Learned(production) => self.last_learned = production,
            Observation::Fired(production) => *self.firings.entry(production).or_default() += 1,
            _ => {}
        }
        if self.details.is_some() || self.journal.is_some() {
            self.name_identifiers(observation, view);
            self.note_detail(observation, view);
        }
        if let Some(journal) = &mut self.journal {
            journal.observe(observation, view, &self.names, &mut self.identifiers);
        }
    }

    fn name_identifiers(&mut self, observation: Observation<W>, view: &View<W>) {
        if let Observation::Preferred(preference, o_supported) = observation {
            return self.unnamed.push(Made::read(view, preference, o_supported));
        }
        self.settle(view);
        match observation {
            Observation::Identifier(id) => self.identifiers.forget(id),
            Observation::Added(element) => self.identifiers.introduce(view, element),
            _ => {}
        }
    }

    /// Names the identifiers in the latest preferences, and puts those in the journal.
    pub fn settle(&mut self, view: &View<W>) {
        for made in &self.unnamed {
            self.identifiers.introduce(view, made.triple);
        }
        for made in self.unnamed.drain(..) {
            if let Some(journal) = &mut self.journal {
                journal.preferred(&made, view, &self.names, &mut self.identifiers);
            }
        }
    }

    fn note_detail(&mut self, observation: Observation<W>, view: &View<W>) {
        let Some(details) = &mut self.details else {
            return;
        };
        let rule = |kind, production| Some(Row::new(kind, self.names.of(production), ""));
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
    pub fn work(&self, kernel: &Kernel<W>) -> Vec<RuleWork> {
        let mut work = Vec::from_iter(self.names.rules.iter().map(|(production, name)| {
            let path = std::iter::successors(Some(production.node()), |node| {
                Some(kernel.get(node.parent())).filter(|parent| !parent.is_null())
            });
            RuleWork {
                name: name.clone(),
                tokens: path.map(|node| self.tokens_at(kernel, node)).sum(),
                firings: self.firings.get(production).copied().unwrap_or(0),
            }
        }));
        work.sort_by(|a, b| a.name.cmp(&b.name));
        work
    }

    /// The tokens at `node`, and in its subnetwork if it has one.
    fn tokens_at(&self, kernel: &Kernel<W>, node: Node<W>) -> u64 {
        let mut tokens = self.tokens.get(&node).copied().unwrap_or(0);
        if kernel.node_kind(node) == NodeKind::CONJUNCTIVE {
            let mut inner = kernel.get(node.subnetwork());
            while !inner.is_null() {
                tokens += self.tokens_at(kernel, inner);
                inner = kernel.get(inner.children().head());
            }
        }
        tokens
    }
}
