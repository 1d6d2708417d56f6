//! Taking a justification, or a rule that cannot fire, out of the network again.

use super::{Node, NodeKind, Production};
use crate::{Agent, Machine, Observation, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Removes a production that has no instantiation, and the nodes that only it used.
    /// No token may be queued.
    #[inline(always)]
    pub fn excise(&mut self, production: Production<W>) {
        self.free_clauses(production.actions().head());
        self.prune(production.node());
    }

    /// Removes `node` and those above it, as far as they have no children and are not permanent.
    #[inline(never)]
    pub(crate) fn prune(&mut self, mut node: Node<W>) {
        while !self.is_permanent(node) && self.is_childless(node) {
            let kind = self.node_kind(node);
            if kind != NodeKind::PRODUCTION {
                while let Some(token) = self.first(node.tokens()) {
                    self.delete_tokens(token);
                }
            }
            if kind == NodeKind::CONJUNCTIVE && !self.get(node.subnetwork()).is_null() {
                node = self.open_subnetwork(node);
                continue;
            }
            if kind.joins() {
                self.unlink_right(node);
                if W::INDEXED {
                    self.release_alpha(self.get(node.alpha()));
                }
            }
            if !self.first_clause(node).is_null() {
                self.free_clauses(node.clauses().head());
            }
            self.release(self.awaited(node));
            self.disown(node);
            let parent = self.get(node.parent());
            self.machine.observe(Observation::Excised(node));
            self.free(node);
            node = parent;
        }
    }

    /// Detaches a conjunctive node's subnetwork and finds its end. Excising upward from there
    /// leads back to the conjunctive node.
    fn open_subnetwork(&mut self, conjunctive: Node<W>) -> Node<W> {
        let mut node = self.get(conjunctive.subnetwork());
        self.set(conjunctive.subnetwork(), Node::NULL);
        if W::INDEXED {
            self.add(conjunctive.fan_out(), 1);
        }
        while let Some(child) = self.first(node.children()) {
            node = child;
        }
        node
    }

    /// Takes `node` from among the children of its parent, which it still points to.
    pub(crate) fn disown(&mut self, node: Node<W>) {
        let parent = self.get(node.parent());
        self.remove(parent.children(), node);
        if W::INDEXED {
            self.remove(self.children_like(parent, W::ZERO), node);
            self.add(parent.fan_out(), -1);
        }
    }

    fn is_childless(&self, node: Node<W>) -> bool {
        if W::INDEXED {
            self.get(node.fan_out()).0 == W::ZERO
        } else {
            self.is_empty(node.children())
        }
    }
}
