//! Where the cycles of a run went, by function and by chain of calls.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use soarlet_model::text::{columns, grouped, percent};

/// The calls of a run as a tree, inlined ones too. A recursive call is folded into the outermost one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// The function.
    pub name: String,
    /// The cycles of its own instructions, when called from here.
    pub own_cycles: u64,
    /// Those, and the cycles of what it called.
    pub cycles: u64,
    /// What it called, by name.
    pub callees: Vec<Profile>,
}

impl Profile {
    /// A call that has taken no cycles yet.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// Charges the end of a chain of calls from here.
    pub fn charge<'a>(&mut self, mut chain: impl Iterator<Item = &'a str>, cycles: u64) {
        self.cycles += cycles;
        let Some(name) = chain.next() else {
            return self.own_cycles += cycles;
        };
        let index = self.callees.partition_point(|it| *it.name < *name);
        if self.callees.get(index).is_none_or(|it| it.name != name) {
            self.callees.insert(index, Self::named(name));
        }
        self.callees[index].charge(chain, cycles);
    }

    /// For each function, its own cycles and its cycles with callees.
    pub fn functions(&self) -> BTreeMap<&str, (u64, u64)> {
        let mut functions = BTreeMap::<&str, (u64, u64)>::new();
        let mut pending = Vec::from_iter(&self.callees);
        while let Some(call) = pending.pop() {
            let (own, with_callees) = functions.entry(&call.name).or_default();
            *own += call.own_cycles;
            *with_callees += call.cycles;
            pending.extend(&call.callees);
        }
        functions
    }

    /// A table of the `most` functions with the most cycles of their own.
    pub fn table(&self, most: usize) -> String {
        let mut functions = Vec::from_iter(self.functions());
        functions.sort_by_key(|&(_, cycles)| Reverse(cycles));
        let rows = functions.into_iter().take(most).map(|(name, (own, all))| {
            let shares = [own, all].map(|cycles| percent(cycles, self.cycles));
            let [own_share, share] = shares;
            [grouped(own), own_share, share, name.to_owned()]
        });
        columns([">own cycles", ">own", ">with callees", "function"], rows)
    }
}
