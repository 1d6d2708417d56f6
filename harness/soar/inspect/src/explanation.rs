//! Why a chunk has each of its conditions, from what its backtrace met.

use std::collections::{BTreeSet, HashMap};

use soarlet_agent::observe::{HostWord, Identifiers, View, relation_of};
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
    /// Why the condition tests more than that there is such an element, and for which rule.
    pub reasons: BTreeSet<(Reason, String)>,
}

/// Why a condition of a chunk has a test. Each holds the symbols as they were matched.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// The rule made this comparison, such as `5 > 3`.
    Compared(String),
    /// The rule needed this value, which another condition also found, to be the same.
    Equated(String),
    /// The rule tested this very constant, or a value that was computed from it.
    Pinned(String),
}

pub(crate) struct Explainer<W> {
    pub chunks: HashMap<String, Explanation>,
    firings: u64,
    /// For each ground, by its words: the last firing whose backtrace named rules for it, and
    /// those rules. They also serve a later backtrace that meets the ground without a rule.
    testers: HashMap<Vec<W>, (u64, Vec<Production<W>>)>,
    /// What this firing's backtraces met: each higher element with its operands, and each pair of
    /// operands that a rule needed to be equal.
    elements: Vec<(Vec<W>, [Symbol<W>; 3])>,
    equalities: Vec<([Symbol<W>; 2], Production<W>)>,
    /// Those of the chunk being built.
    grounds: Vec<Ground>,
}

impl<W> Default for Explainer<W> {
    fn default() -> Self {
        Self {
            chunks: HashMap::new(),
            firings: 0,
            testers: HashMap::new(),
            elements: Vec::new(),
            equalities: Vec::new(),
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
            Observation::Fired(_) => {
                self.firings += 1;
                self.elements.clear();
                self.equalities.clear();
            }
            Observation::Added([_, attribute, state]) if attribute == Symbol::goal() => {
                // No derivation outlasts the highest substate.
                let level = state.as_identifier().map(|id| view.get(id.level()));
                if level.map(Level::depth) == Some(2) {
                    self.testers.clear();
                }
            }
            Observation::Ground(ground, rule) => self.met(view, ground, rule),
            Observation::Condition(ground) if view.get(ground.attribute()) != Symbol::goal() => {
                self.placed(view, ground, identifiers);
            }
            Observation::ConditionDropped => drop(self.grounds.pop()),
            _ => {}
        }
    }

    fn met(&mut self, view: &View<W>, ground: Clause<W>, rule: Production<W>) {
        self.grounds.clear();
        if rule.is_null() {
            return;
        }
        let operands = view.operands(ground);
        if view.get(ground.kind()) == Kind::EQUAL {
            return self.equalities.push(([operands[0], operands[2]], rule));
        }
        self.elements.push((words(view, ground), operands));
        let (firing, rules) = self.testers.entry(words(view, ground)).or_default();
        if std::mem::replace(firing, self.firings) != self.firings {
            rules.clear();
        }
        rules.push(rule);
    }

    fn placed(&mut self, view: &View<W>, ground: Clause<W>, identifiers: &mut Identifiers<W>) {
        let (kind, key) = (view.get(ground.kind()), words(view, ground));
        let name = |rule| view.machine.names.of(rule).to_owned();
        let testers = self.testers.get(&key).into_iter();
        let rules = BTreeSet::from_iter(testers.flat_map(|(_, rules)| rules).copied().map(name));
        let operands = view.operands(ground);
        let matched = operands.map(|operand| view.matched(operand));
        if kind < Kind::POSITIVE {
            let reason = Reason::Compared(comparison(view, ground, identifiers));
            let last = self.grounds.last_mut().expect("a test follows a condition");
            return last
                .reasons
                .extend(rules.into_iter().map(|rule| (reason.clone(), rule)));
        }
        let mut reasons = BTreeSet::new();
        for field in (1..3).filter(|_| kind == Kind::POSITIVE) {
            let twins = self.elements.iter().filter(|(words, _)| *words == key);
            let start = twins.map(|(_, operands)| operands[field]).collect();
            for (pair, rule) in self.equalities_from(view, start) {
                let text = identifiers.text(view, matched[field]);
                let is_constant = |operand: &Symbol<W>| operand.as_identifier().is_none();
                let reason = match pair.iter().any(is_constant) {
                    true => Reason::Pinned(text),
                    false => Reason::Equated(text),
                };
                reasons.insert((reason, name(rule)));
            }
        }
        self.grounds.push(Ground {
            element: (kind == Kind::POSITIVE).then(|| Element::read(view, identifiers, matched)),
            rules,
            reasons,
        });
    }

    /// The equalities that lead, one after another, from the identities among `operands`.
    fn equalities_from(
        &self,
        view: &View<W>,
        mut operands: Vec<Symbol<W>>,
    ) -> Vec<([Symbol<W>; 2], Production<W>)> {
        let (mut left, mut found) = (self.equalities.clone(), Vec::new());
        while let Some(operand) = operands.pop() {
            if view.matched(operand) != operand {
                for equality in left.extract_if(.., |(pair, _)| pair.contains(&operand)) {
                    operands.extend(equality.0);
                    found.push(equality);
                }
            }
        }
        found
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

/// A test with the symbols that it compared.
fn comparison<W: HostWord>(
    view: &View<W>,
    test: Clause<W>,
    identifiers: &mut Identifiers<W>,
) -> String {
    let mut text = |place| identifiers.text(view, view.matched(view.get(place)));
    let left = text(test.id());
    match relation_of(view.get(test.kind())) {
        Some(relation) => format!("{left} {} {}", relation.sign(), text(test.value())),
        None => {
            let options = Vec::from_iter(view.iter(test.inner()).map(|it| text(it.value())));
            format!("{left} in << {} >>", options.join(" "))
        }
    }
}

/// Words that are the same for all the clauses that matched the same symbols.
fn words<W: HostWord>(view: &View<W>, clause: Clause<W>) -> Vec<W> {
    // An element that was local when it was tested may have been returned since.
    let kind = match view.get(clause.kind()) {
        Kind::LOCAL => Kind::POSITIVE,
        kind => kind,
    };
    let mut all: Vec<W> = vec![kind.word()];
    all.extend(view.operands(clause).map(|operand| view.matched(operand).0));
    all.extend(view.iter(clause.inner()).flat_map(|it| words(view, it)));
    all.push(W::ZERO);
    all
}
