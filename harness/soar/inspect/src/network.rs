//! The Rete, with each join described by a condition that it serves.

use std::collections::HashMap;
use std::iter::successors;

use soarlet_agent::observe::{HostWord, View};
use soarlet_kernel::inspect::{self, Inspect};
use soarlet_kernel::{self as kernel, Symbol};
use soarlet_lang::{Condition, Rule};

/// A node of the beta network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// What it does.
    pub kind: NodeKind,
    /// The index of the node above. Only the top node has none.
    pub parent: Option<usize>,
    /// A production's name, or a join's condition in the words of the first rule that has it.
    pub label: String,
    /// The elements that a join is offered, such as `^name move`.
    pub alpha: Option<String>,
}

/// What a node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// Stores partial matches for several joins.
    Memory,
    /// Extends partial matches with elements.
    Join,
    /// Passes on the partial matches that no element extends.
    Negative,
    /// Passes on the partial matches that do not reach its partner.
    Conjunctive,
    /// Ends the subnetwork of the conjunctive node at this index.
    Partner(usize),
    /// Ends a rule.
    Production,
}

pub(crate) fn read<W: HostWord>(view: &View<W>, rules: &[&Rule]) -> Vec<Node> {
    let productions = view.machine.names.iter().map(|(it, name)| (name, it));
    let productions: HashMap<_, _> = productions.collect();
    let mut reader = Reader {
        view,
        nodes: Vec::new(),
        indices: HashMap::new(),
    };
    for &rule in rules {
        let last = productions.get(&*rule.name).map(|it| it.node());
        let above =
            |node: &kernel::Node<W>| Some(view.get(node.parent())).filter(|it| !it.is_null());
        let mut path = Vec::from_iter(successors(last, above));
        path.reverse();
        reader.path(&path, rule, &rule.conditions);
    }
    reader.nodes
}

struct Reader<'a, W: HostWord> {
    view: &'a View<'a, W>,
    nodes: Vec<Node>,
    indices: HashMap<kernel::Node<W>, usize>,
}

impl<W: HostWord> Reader<'_, W> {
    /// Adds the nodes that match `conditions`, from the top down.
    fn path(&mut self, path: &[kernel::Node<W>], rule: &Rule, conditions: &[Condition]) {
        let view = self.view;
        let mut conditions = conditions.iter();
        for &node in path {
            let kind = match view.node_kind(node) {
                inspect::NodeKind::MEMORY => NodeKind::Memory,
                inspect::NodeKind::NEGATIVE => NodeKind::Negative,
                inspect::NodeKind::CONJUNCTIVE => NodeKind::Conjunctive,
                inspect::NodeKind::PRODUCTION => NodeKind::Production,
                inspect::NodeKind::PARTNER => {
                    NodeKind::Partner(self.indices[&view.get(node.owner())])
                }
                _ => NodeKind::Join,
            };
            let alpha = view.node_kind(node).joins().then(|| view.pattern(node));
            let finds_state = alpha.is_some_and(|[_, attribute, _]| attribute == Symbol::goal());
            let joins_root = alpha.is_some() && view.joins_root(node);
            let has_condition = kind == NodeKind::Conjunctive || alpha.is_some() && !joins_root;
            let condition = has_condition.then(|| conditions.next()).flatten();
            if self.indices.contains_key(&node) {
                continue;
            }
            self.indices.insert(node, self.nodes.len());
            self.nodes.push(Node {
                kind,
                parent: self.indices.get(&view.get(node.parent())).copied(),
                label: match (kind, condition) {
                    (NodeKind::Production, _) => rule.name.clone(),
                    (_, Some(condition)) => condition.display(&rule.variables).to_string(),
                    _ if finds_state => "state".to_owned(),
                    _ if joins_root => "any identifier".to_owned(),
                    _ => String::new(),
                },
                alpha: alpha.map(|alpha| self.alpha(alpha)),
            });
            if let (NodeKind::Conjunctive, Some(condition)) = (kind, condition) {
                self.subnetwork(node, rule, condition);
            }
        }
    }

    fn subnetwork(&mut self, node: kernel::Node<W>, rule: &Rule, condition: &Condition) {
        let view = self.view;
        let below = |node: &kernel::Node<W>| view.iter(node.children()).next();
        let path = Vec::from_iter(successors(Some(view.get(node.subnetwork())), below));
        match condition {
            Condition::NegatedConjunction(inner) => self.path(&path, rule, inner),
            // A negation that must find a state takes two joins.
            Condition::Negative(pattern) | Condition::Positive(pattern) => {
                self.path(&path, rule, &[Condition::Positive(pattern.clone())]);
            }
        }
    }

    fn alpha(&self, [_, attribute, value]: [Symbol<W>; 3]) -> String {
        let view = self.view;
        let text = |symbol| match view.machine.constant(symbol) {
            Some(constant) => constant.to_string(),
            None => "*".to_owned(),
        };
        let value = text(value);
        match attribute {
            attribute if attribute == Symbol::goal() => "goal stack".to_owned(),
            attribute if attribute == Symbol::proposal() => format!("^operator {value} +"),
            attribute => format!("^{} {value}", text(attribute)),
        }
    }
}
