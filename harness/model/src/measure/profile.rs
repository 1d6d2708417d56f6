//! Where the work of a run went: cycles by function and by chain of calls, and match by rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use soarlet_agent::RuleWork;

use crate::text::{columns, grouped, percent};

/// The calls of a run as a tree. A recursive call is folded into the outermost one.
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

/// A table of the `most` rules whose conditions made the most tokens.
pub fn match_work_table(work: &[RuleWork], most: usize) -> String {
    let mut rules = Vec::from_iter(work);
    rules.sort_by_key(|rule| (Reverse((rule.tokens, rule.firings)), &rule.name));
    let rows = rules.into_iter().take(most);
    let rows = rows.map(|rule| {
        [
            grouped(rule.tokens),
            grouped(rule.firings),
            rule.name.clone(),
        ]
    });
    columns([">tokens", ">firings", "rule"], rows)
}
