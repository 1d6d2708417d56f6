//! Adding rules to the network, while it runs or before.

use super::node::{PER_NEW_IDENTIFIER, shape};
use super::{Node, NodeKind, Production, ProductionKind, Token};
use crate::heap::{Count, Globals};
use crate::{Agent, Clause, Element, Identifier, Kind, Machine, Stored, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    pub(crate) fn add_top_node(&mut self, root: Identifier<W>) {
        if W::INDEXED {
            self.add_wildcard();
        }
        let node: Node<W> = self.allocate();
        self.set(Globals::top_node(), node);
        self.set(Globals::permanent(), Count(node.word()));
        let token: Token<W> = self.allocate();
        self.set(token.node(), node);
        self.set(token.key(), root.symbol());
        if W::INDEXED {
            self.index_token(node, token);
        }
        self.push(node.tokens(), token);
    }

    /// The parent of every rule's first condition, which must test the root's `^goal`.
    pub fn top_node(&self) -> Node<W> {
        self.get(Globals::top_node())
    }

    /// The node for `condition` below `parent`, shared with other rules if they have one.
    /// The condition is used up.
    pub fn add_condition(&mut self, parent: Node<W>, condition: Clause<W>) -> Node<W> {
        self.add_nested_condition(parent, condition, false)
    }

    /// Ends a rule at `parent`. `actions` is the first of its actions, which it keeps.
    pub fn add_production(
        &mut self,
        parent: Node<W>,
        kind: ProductionKind,
        actions: Clause<W>,
        new_identifiers: W,
    ) -> Production<W> {
        let shape = new_identifiers.times(PER_NEW_IDENTIFIER.into()) | kind.word();
        let node = self.new_node(parent, Symbol(shape), self.key_of(actions));
        let production = node.production();
        self.set(production.actions().head(), actions);
        self.catch_up(node);
        self.propagate();
        production
    }

    /// The newest rule with these actions that ends at `parent`, or null.
    pub(crate) fn find_production(&self, parent: Node<W>, actions: Clause<W>) -> Production<W> {
        let node = self.find_child(parent, self.key_of(actions), |node| {
            self.node_kind(node) == NodeKind::PRODUCTION
                && self.same_clauses(self.get(node.production().actions().head()), actions)
        });
        node.production()
    }

    fn add_nested_condition(
        &mut self,
        mut parent: Node<W>,
        condition: Clause<W>,
        nested: bool,
    ) -> Node<W> {
        let id = self.get(condition.id());
        let mut kind = match self.kind_of(condition) {
            Kind::NEGATIVE => NodeKind::NEGATIVE,
            Kind::CONJUNCTION => NodeKind::CONJUNCTIVE,
            _ => NodeKind::MEMORY_POSITIVE,
        };
        let mut key = self.key_of_condition(condition);
        if kind == NodeKind::MEMORY_POSITIVE {
            let memory = self.find_memory(parent, id);
            if memory.is_null() {
                key = id.0;
            } else {
                if self.node_kind(memory) == NodeKind::MEMORY_POSITIVE {
                    if self.tests_the_same(memory, condition) {
                        self.free_clause(condition);
                        return memory;
                    }
                    self.split(memory);
                }
                (parent, kind) = (memory, NodeKind::POSITIVE);
            }
        }
        let shape = shape(kind, id);
        let mut node = self.find_child(parent, key, |node| {
            self.get(node.shape()) == shape && self.tests_the_same(node, condition)
        });
        if node.is_null() {
            node = self.new_node(parent, shape, key);
            self.equip(node, condition, nested);
            self.catch_up(node);
        }
        self.free_clause(condition);
        node
    }

    /// The memory below `parent` whose tokens wait on `id`, merged or not.
    fn find_memory(&self, parent: Node<W>, id: Symbol<W>) -> Node<W> {
        if parent == self.top_node() {
            return parent;
        }
        self.find_child(parent, id.0, |node| {
            self.node_kind(node) <= NodeKind::MEMORY_POSITIVE && self.awaited(node) == id
        })
    }

    /// The newest child of `parent` that has `key` and is `wanted`, or null.
    #[inline(always)]
    fn find_child(&self, parent: Node<W>, key: W, wanted: impl Fn(Node<W>) -> bool) -> Node<W> {
        self.find(self.children_like(parent, key), |node| {
            (!W::INDEXED || self.get(node.parent()) == parent) && wanted(node)
        })
    }

    fn tests_the_same(&self, node: Node<W>, condition: Clause<W>) -> bool {
        let inside = if self.node_kind(node) == NodeKind::CONJUNCTIVE {
            self.get(node.clauses().head())
        } else if self.attribute_of(node) == self.get(condition.attribute())
            && self.value_of(node) == self.get(condition.value())
        {
            self.first_test(node)
        } else {
            return false;
        };
        self.same_clauses(inside, self.get(condition.inner().head()))
    }

    fn new_node(&mut self, parent: Node<W>, shape: Symbol<W>, key: W) -> Node<W> {
        let node: Node<W> = self.allocate();
        self.set(node.shape(), shape);
        self.hold(self.awaited(node));
        self.adopt(parent, node, key);
        node
    }

    #[cfg_attr(for_size, inline(never))]
    fn adopt(&mut self, parent: Node<W>, node: Node<W>, key: W) {
        self.set(node.parent(), parent);
        self.push(parent.children(), node);
        if W::INDEXED {
            self.make_room_in_tables();
            self.set(node.key(), Count(key));
            self.push(self.children_like(parent, key), node);
            self.add(parent.fan_out(), 1);
        }
    }

    /// Gives a new node the clauses of `condition`, and its pattern or its subnetwork.
    fn equip(&mut self, node: Node<W>, condition: Clause<W>, nested: bool) {
        self.set(node.clauses().head(), self.get(condition.inner().head()));
        self.set(condition.inner().head(), Clause::NULL);
        if self.node_kind(node) != NodeKind::CONJUNCTIVE {
            self.set_pattern(
                node,
                self.get(condition.attribute()),
                self.get(condition.value()),
            );
            return self.subscribe(node);
        }
        self.set(node.nested(), nested);
        let mut last = node;
        let mut conditions = node.clauses();
        while let Some(inner) = conditions.next(self) {
            let copy = self.copy_clause(inner);
            last = self.add_nested_condition(last, copy, true);
        }
        let partner = self.new_node(last, shape(NodeKind::PARTNER, Symbol::NULL), W::ZERO);
        self.set(partner.owner(), node);
        let first = self.get(node.children().head());
        self.disown(first);
        self.set(node.subnetwork(), first);
    }

    /// Makes `join` the first that an element with its pattern activates.
    fn subscribe(&mut self, join: Node<W>) {
        self.push(self.successors_with(join), join);
        if W::INDEXED {
            self.add(Globals::joins(), 1);
            self.set(join.serial(), self.get(Globals::joins()));
            self.unlink_new(join);
        }
    }

    /// Turns a merged node into a memory, with a new positive node below it that has its join.
    fn split(&mut self, memory: Node<W>) {
        let id = self.awaited(memory);
        let join: Node<W> = self.allocate();
        self.set(join.shape(), shape(NodeKind::POSITIVE, id));
        self.hold(id);
        self.set(join.attribute(), self.get(memory.attribute()));
        self.set(join.detail(), self.get(memory.detail()));
        self.unlink_right(memory);
        self.set(memory.shape(), shape(NodeKind::MEMORY, id));
        self.set(memory.clauses().head(), Clause::NULL);
        while let Some(child) = self.first(memory.children()) {
            self.disown(child);
            self.adopt(join, child, self.stored_key(child));
        }
        self.adopt(memory, join, self.key_of_join(join));
        self.subscribe(join);
    }

    /// Shows a new node the matches that its parent has already.
    fn catch_up(&mut self, node: Node<W>) {
        let parent = self.get(node.parent());
        let positive = self.node_kind(node) == NodeKind::POSITIVE;
        let join = if positive { node } else { parent };
        // The parent emits to all of its children, so the older ones are hidden meanwhile.
        let elders = parent.children().after(node).head();
        let hidden = self.get(elders);
        self.set(elders, Node::NULL);
        let mut tokens = self.memory_of(join).tokens();
        while let Some(token) = tokens.next(self) {
            if !matches!(
                self.node_kind(join),
                NodeKind::NEGATIVE | NodeKind::CONJUNCTIVE
            ) {
                self.join_from_left(join, token);
            } else if self.is_free(join, token) {
                self.emit(join, token, Element::NULL);
            }
        }
        self.set(elders, hidden);
    }
}
