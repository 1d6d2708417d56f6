//! The nodes of the Rete that serve each condition of a rule.

use std::iter::successors;

use soarlet_agent::observe::{HostWord, View};
use soarlet_kernel::inspect::{Inspect, Layout, NodeKind};
use soarlet_kernel::{self as kernel, Production, Stored};

/// A node of the Rete, as it lies in a 16-bit heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    /// Its handle.
    pub address: u16,
    /// From there to its first word.
    pub(crate) start: u16,
    pub(crate) bytes: u16,
    pub(crate) ends_rule: bool,
}

/// The nodes of each of a rule's conditions, in join order. A memory and a join that only finds a
/// state or an object go with the condition after them, and a subnetwork with its negation.
pub(crate) fn conditions<W: HostWord>(
    view: &View<W>,
    rule: Production<W>,
) -> Vec<Vec<kernel::Node<W>>> {
    let above = |node: &kernel::Node<W>| Some(view.get(node.parent())).filter(|it| !it.is_null());
    let path = Vec::from_iter(successors(above(&rule.node()), above));
    let (mut conditions, mut nodes) = (Vec::new(), Vec::new());
    for &node in path.iter().rev() {
        add_with_subnetwork(view, node, &mut nodes);
        if is_written(view, node) {
            conditions.push(std::mem::take(&mut nodes));
        }
    }
    conditions
}

/// Whether a node stands for a condition of the source.
pub(crate) fn is_written<W: HostWord>(view: &View<W>, node: kernel::Node<W>) -> bool {
    match view.node_kind(node) {
        kind if kind.joins() => !view.joins_root(node),
        kind => kind == NodeKind::CONJUNCTIVE,
    }
}

fn add_with_subnetwork<W: HostWord>(
    view: &View<W>,
    node: kernel::Node<W>,
    nodes: &mut Vec<kernel::Node<W>>,
) {
    nodes.push(node);
    if view.node_kind(node) == NodeKind::CONJUNCTIVE {
        let below = |node: &kernel::Node<W>| view.iter(node.children()).next();
        for inner in successors(Some(view.get(node.subnetwork())), below) {
            add_with_subnetwork(view, inner, nodes);
        }
    }
}

/// How a part of a rule is laid out, if `cell` is how it is before it is packed.
pub(crate) fn layout(view: &View<i16>, part: impl Stored<i16>, cell: Layout) -> Layout {
    if view.is_permanent(part) {
        cell.packed()
    } else {
        cell
    }
}

/// The nodes of all rules and chunks. Those of justifications come and go within a decision.
pub(crate) fn lasting(view: &View<i16>) -> Vec<Node> {
    let rules = view.machine.names.iter().map(|(rule, _)| rule);
    let nodes = rules.flat_map(|rule| {
        conditions(view, rule)
            .into_iter()
            .flatten()
            .chain([rule.node()])
    });
    let is_last = |node| view.node_kind(node) == NodeKind::PRODUCTION;
    Vec::from_iter(nodes.map(|node| {
        let layout = layout(view, node, Layout::node(view.node_kind(node)));
        Node {
            address: node.word().cast_unsigned(),
            start: layout.start(),
            bytes: layout.bytes(),
            ends_rule: is_last(node),
        }
    }))
}
