//! Watching the kernel at work: firings, changes to working memory, and the cost of each rule.

use std::collections::HashMap;

use soarlet_kernel::{Node, NodeKind, Observation, Production, Symbol, Word};

use crate::host::{HostWord, Kernel};
use crate::symbols::Symbols;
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

    /// The name of the chunk that was learned after `earlier` others.
    pub fn chunk(&self, earlier: usize) -> String {
        format!("{}{}", Self::CHUNK, self.last_loaded_chunk + earlier + 1)
    }
}

pub(crate) struct Watch<W> {
    names: Names<W>,
    chunks: usize,
    last_learned: Production<W>,
    tokens: HashMap<Node<W>, u64>,
    firings: HashMap<Production<W>, u64>,
    /// The rows of this decision, if they are wanted.
    pub details: Option<Vec<Row>>,
    /// Identifiers are numbered as they are first seen, so that every configuration agrees.
    identifiers: HashMap<Symbol<W>, String>,
    identifiers_seen: u64,
}

impl<W: HostWord> Watch<W> {
    pub fn new(names: Names<W>, chunks: &[Production<W>], details: bool) -> Self {
        let mut watch = Self {
            names,
            chunks: 0,
            last_learned: Production::NULL,
            tokens: HashMap::new(),
            firings: HashMap::new(),
            details: details.then(Vec::new),
            identifiers: HashMap::new(),
            identifiers_seen: 0,
        };
        for &chunk in chunks {
            watch.last_learned = chunk;
            watch.learned_a_chunk();
        }
        watch
    }

    /// Hears that the production learned last is no justification.
    pub fn learned_a_chunk(&mut self) {
        let name = self.names.chunk(self.chunks);
        self.names.rules.insert(self.last_learned, name);
        self.chunks += 1;
    }

    #[inline(never)]
    pub fn observe(&mut self, observation: Observation<W>, symbols: &Symbols) {
        match observation {
            Observation::Token(node) => *self.tokens.entry(node).or_default() += 1,
            Observation::Excised(node) => drop(self.tokens.remove(&node)),
            Observation::Learned(production) => self.last_learned = production,
            Observation::Identifier(id) => drop(self.identifiers.remove(&id.symbol())),
            Observation::Fired(production) => {
                *self.firings.entry(production).or_default() += 1;
                self.note_rule(RowKind::Fire, production);
            }
            Observation::Retracted(production) => self.note_rule(RowKind::Unfire, production),
            Observation::Added(element) => self.note_element(RowKind::Add, element, symbols),
            Observation::Removed(element) => self.note_element(RowKind::Remove, element, symbols),
            _ => {}
        }
    }

    fn note_rule(&mut self, kind: RowKind, production: Production<W>) {
        if let Some(details) = &mut self.details {
            let name = self.names.rules.get(&production);
            details.push(Row::new(
                kind,
                name.map_or("justification", String::as_str),
                "",
            ));
        }
    }

    fn note_element(&mut self, kind: RowKind, element: [Symbol<W>; 3], symbols: &Symbols) {
        if self.details.is_none() || element[1] == Symbol::goal() {
            return;
        }
        let [id, mut attribute, mut value] = element.map(|symbol| self.text(symbol, symbols));
        if element[1] == Symbol::proposal() {
            (attribute, value) = ("operator".to_owned(), value + " +");
        }
        let row = Row::new(kind, format!("{id} ^{attribute}"), value);
        self.details.get_or_insert_default().push(row);
    }

    fn text(&mut self, symbol: Symbol<W>, symbols: &Symbols) -> String {
        if symbol.as_identifier().is_none() {
            return symbols.text(symbol);
        }
        let name = self.identifiers.entry(symbol).or_insert_with(|| {
            self.identifiers_seen += 1;
            format!("I{}", self.identifiers_seen)
        });
        name.clone()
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
