//! The names of rules and chunks, which the kernel does not have.

use std::collections::{HashMap, HashSet};

use soarlet_kernel::{Production, Word};

const CHUNK: &str = "chunk*";

/// The names of an agent's productions.
pub struct Names<W> {
    rules: HashMap<Production<W>, String>,
    /// Those that are gone. Their instantiations may have yet to retract.
    excised: HashMap<Production<W>, String>,
    /// The highest number in the name of a chunk, loaded or learned.
    last_chunk: u64,
}

impl<W: Word> Names<W> {
    pub(crate) fn new() -> Self {
        Self {
            rules: HashMap::new(),
            excised: HashMap::new(),
            last_chunk: 0,
        }
    }

    /// Keeps chunks from being given the name of a loaded rule.
    pub(crate) fn reserve(&mut self, name: &str) {
        let number = name
            .strip_prefix(CHUNK)
            .and_then(|it| it.parse::<u32>().ok());
        self.last_chunk = self.last_chunk.max(number.unwrap_or(0).into());
    }

    pub(crate) fn add(&mut self, production: Production<W>, name: String) {
        self.rules.insert(production, name);
    }

    pub(crate) fn add_chunk(&mut self, chunk: Production<W>) {
        self.last_chunk += 1;
        self.rules
            .insert(chunk, format!("{CHUNK}{}", self.last_chunk));
    }

    /// Those of `names` that there are, in the same order. They are gone from now on.
    pub(crate) fn excise(&mut self, names: &[String]) -> Vec<Production<W>> {
        let wanted: HashSet<_> = names.iter().collect();
        let gone = self.rules.extract_if(|_, name| wanted.contains(name));
        let gone: HashMap<_, _> = gone.map(|(it, name)| (name, it)).collect();
        let productions = names
            .iter()
            .filter_map(|name| gone.get(name))
            .copied()
            .collect();
        self.excised
            .extend(gone.into_iter().map(|(name, it)| (it, name)));
        productions
    }

    /// The name of a rule or chunk. Any other production is a `justification`.
    pub fn of(&self, production: Production<W>) -> &str {
        let name = self
            .rules
            .get(&production)
            .or_else(|| self.excised.get(&production));
        name.map_or("justification", String::as_str)
    }

    /// Every rule and chunk, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (Production<W>, &str)> {
        self.rules.iter().map(|(&it, name)| (it, name.as_str()))
    }
}
