//! Justifications: the rules, with no variables, that give results their support.

use std::fmt;
use std::iter::successors;

use soarlet_agent::observe::{HostWord, Identifiers, View};
use soarlet_kernel::inspect::{Inspect, NodeKind, Pending};
use soarlet_kernel::{self as kernel, Clause, Kind, Node, Production};

use crate::element::Element;
use crate::symbol::Symbol;
use crate::timetags::{Matched, Timetags};

/// What some results of a substate rest on. It displays like a rule.
#[derive(Clone, Debug, PartialEq)]
pub struct Justification {
    /// From 1, in the order in which they were made.
    pub number: u64,
    /// The higher elements that they need.
    pub matched: Matched,
    /// What must stay absent, such as `-(S1 ^done *)`, where `*` is anything or a test.
    pub negations: Vec<String>,
    /// The results, as actions.
    pub results: Vec<String>,
}

impl Justification {
    /// Reads one that has just joined the network, and has no results yet.
    pub(crate) fn read<W: HostWord>(
        view: &View<W>,
        identifiers: &mut Identifiers<W>,
        timetags: &Timetags<W>,
        production: Production<W>,
        number: u64,
    ) -> Self {
        let matched = view.agenda().find_map(|waiting| match waiting {
            (rule, Pending::Assertion(token, _)) if rule == production => {
                Some(timetags.matched(view, token))
            }
            _ => None,
        });
        let above = |node: &Node<W>| Some(view.get(node.parent())).filter(|it| !it.is_null());
        let path = successors(Some(production.node()), above);
        let mut negations = Vec::from_iter(path.filter_map(|node| match view.node_kind(node) {
            NodeKind::NEGATIVE => Some(format!(
                "-{}",
                pattern(view, identifiers, view.pattern(node))
            )),
            NodeKind::CONJUNCTIVE => {
                Some(conjunction(view, identifiers, view.tests(node).collect()))
            }
            _ => None,
        }));
        negations.reverse();
        Self {
            number,
            matched: matched.unwrap_or_default(),
            negations,
            results: Vec::new(),
        }
    }

    /// Such as `justify*3`.
    pub fn name(&self) -> String {
        format!("justify*{}", self.number)
    }

    /// Hears of a result, which is made once for each state that it passes.
    pub(crate) fn add(
        &mut self,
        element: &Element,
        kind: soarlet_lang::Preference,
        referent: Option<&Symbol>,
    ) {
        let Element {
            id,
            attribute,
            value,
            ..
        } = element;
        let referent = referent.map_or(String::new(), |it| format!(" {it}"));
        let result = format!("({id} ^{attribute} {value} {}{referent})", kind.sign());
        if !self.results.contains(&result) {
            self.results.push(result);
        }
    }
}

fn conjunction<W: HostWord>(
    view: &View<W>,
    identifiers: &mut Identifiers<W>,
    clauses: Vec<Clause<W>>,
) -> String {
    let conditions = clauses
        .into_iter()
        .map(|clause| match view.get(clause.kind()) {
            Kind::CONJUNCTION => {
                conjunction(view, identifiers, view.iter(clause.inner()).collect())
            }
            Kind::NEGATIVE => format!("-{}", pattern(view, identifiers, view.operands(clause))),
            _ => pattern(view, identifiers, view.operands(clause)),
        });
    format!("-{{{}}}", Vec::from_iter(conditions).join(" "))
}

fn pattern<W: HostWord>(
    view: &View<W>,
    identifiers: &mut Identifiers<W>,
    operands: [kernel::Symbol<W>; 3],
) -> String {
    let mut field = |operand: kernel::Symbol<W>| match operand.is_null() || operand.is_variable() {
        true => "*".to_owned(),
        false => Symbol::read(view, identifiers, operand).to_string(),
    };
    match operands {
        [_, attribute, value] if attribute == kernel::Symbol::goal() => {
            format!("(state {})", field(value))
        }
        [id, attribute, value] if attribute == kernel::Symbol::proposal() => {
            format!("({} ^operator {} +)", field(id), field(value))
        }
        [id, attribute, value] => format!("({} ^{} {})", field(id), field(attribute), field(value)),
    }
}

impl fmt::Display for Justification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sp {{{}\n    :justification", self.name())?;
        for wme in self.matched.iter() {
            write!(f, "\n    {}", wme.element)?;
        }
        let arrow = ["-->".to_owned()];
        for line in self.negations.iter().chain(&arrow).chain(&self.results) {
            write!(f, "\n    {line}")?;
        }
        f.write_str("}")
    }
}
