//! Why a chunk has each of its conditions, from what its backtrace met.

use std::collections::{BTreeSet, HashMap};

use soarlet_agent::observe::{HostWord, Identifiers, View};
use soarlet_kernel::inspect::{Inspect, Observation};
use soarlet_kernel::{Clause, Kind, Level, Production, Stored, Symbol};

use crate::element::Element;

/// Where a chunk came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The rule whose firing returned the result.
    pub rule: String,
    /// The ground of each of the chunk's conditions, in their order.
    pub grounds: Vec<Ground>,
}

/// What one condition of a chunk was made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    /// The element of a higher state. A negation has none.
    pub element: Option<Element>,
    /// The rules that tested it on the way to the result.
    pub rules: BTreeSet<String>,
}

pub(crate) struct Explainer<W> {
    pub chunks: HashMap<String, Explanation>,
    firings: u64,
    /// For each ground, by its words: the last firing whose backtrace named rules for it, and
    /// those rules. They also serve a later backtrace that meets the ground without a rule.
    testers: HashMap<Vec<W>, (u64, Vec<Production<W>>)>,
    /// Those of the chunk or justification being built.
    grounds: Vec<Ground>,
}

impl<W> Default for Explainer<W> {
    fn default() -> Self {
        Self {
            chunks: HashMap::new(),
            firings: 0,
            testers: HashMap::new(),
            grounds: Vec::new(),
        }
    }
}

impl<W: HostWord> Explainer<W> {
    pub fn observe(
        &mut self,
        observation: Observation<W>,
        view: &View<W>,
        identifiers: &mut Identifiers<W>,
    ) {
        match observation {
            Observation::Fired(_) => self.firings += 1,
            Observation::Added([_, attribute, state]) if attribute == Symbol::goal() => {
                // No derivation outlasts the highest substate.
                let level = state.as_identifier().map(|id| view.get(id.level()));
                if level.map(Level::depth) == Some(2) {
                    self.testers.clear();
                }
            }
            Observation::Ground(ground, rule) => {
                self.grounds.clear();
                if !rule.is_null() {
                    let (firing, rules) = self.testers.entry(words(view, ground)).or_default();
                    if std::mem::replace(firing, self.firings) != self.firings {
                        rules.clear();
                    }
                    rules.push(rule);
                }
            }
            Observation::Condition(ground) if view.get(ground.attribute()) != Symbol::goal() => {
                let testers = self.testers.get(&words(view, ground));
                let rules = testers.iter().flat_map(|(_, rules)| rules);
                self.grounds.push(Ground {
                    element: (view.get(ground.kind()) == Kind::POSITIVE)
                        .then(|| Element::read(view, identifiers, view.operands(ground))),
                    rules: rules
                        .map(|&rule| view.machine.names.of(rule).to_owned())
                        .collect(),
                });
            }
            _ => {}
        }
    }

    /// Hears that the rule just built is `chunk`, for a result of `rule`.
    pub fn learned(&mut self, chunk: &str, rule: &str) {
        let explanation = Explanation {
            rule: rule.to_owned(),
            grounds: std::mem::take(&mut self.grounds),
        };
        self.chunks.insert(chunk.to_owned(), explanation);
    }
}

/// Words that are the same for a clause and its copies.
fn words<W: HostWord>(view: &View<W>, clause: Clause<W>) -> Vec<W> {
    let mut all: Vec<W> = vec![view.get(clause.kind()).word()];
    all.extend(view.operands(clause).map(|operand| operand.0));
    all.extend(view.iter(clause.inner()).flat_map(|it| words(view, it)));
    all.push(W::ZERO);
    all
}
