//! Tokens: partial matches, in a tree that follows the network.

use super::{Node, NodeKind, ProductionKind};
use crate::fire::Instantiation;
use crate::heap::{Count, Globals};
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Element, Machine, Observation, Place, Stored, Symbol, Word};

record! {
    /// A match of the conditions above a node.
    pub Token {
        /// The match of all but the last of them.
        pub parent: Token<W> = 1,
        /// The element that matched the last, or null if that is a negation.
        pub element: Element<W> = 2,
        /// The node. It is null in a witness: a child that only notes which element blocks its
        /// parent in a negative node.
        pub node: Node<W> = 3,
        /// In a memory: the identifier whose elements may extend this match.
        pub(super) key: Symbol<W> = 7,
        /// In a conjunctive node: the number of matches of the subnetwork.
        pub(super) blockers: Count<W> = 7 over key,
    }
    lists {
        /// The longer matches.
        pub(crate) children: Token<W> = 4 by SIBLING,
    }
    links {
        SIBLING = 6 back 8,
        pub(crate) OF_ELEMENT = 5 back 9,
        /// A token is in its node's memory or in one of the queues.
        pub(crate) QUEUED = 0 back 10,
        pub(super) HASHED = 11 back 12,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// The value of `operand` in the match that `element` adds to `token`.
    pub(crate) fn resolve(
        &self,
        operand: Symbol<W>,
        token: Token<W>,
        element: Element<W>,
    ) -> Symbol<W> {
        if operand.is_variable() {
            self.look_up(operand, token, element)
        } else {
            operand
        }
    }

    #[inline(always)]
    fn look_up(&self, binding: Symbol<W>, token: Token<W>, element: Element<W>) -> Symbol<W> {
        match binding.0 < DEPTH_STEP.into() {
            true => self.field_of(element, binding),
            false => self.look_back(binding, token),
        }
    }

    /// The value of a binding to one of the conditions that `token` has matched.
    #[inline(always)]
    pub(crate) fn look_back(&self, binding: Symbol<W>, mut token: Token<W>) -> Symbol<W> {
        let mut distance = binding.0.offset(-2 * DEPTH_STEP);
        while distance >= W::ZERO {
            token = self.get(token.parent());
            distance = distance.offset(-DEPTH_STEP);
        }
        self.field_of(self.get(token.element()), binding)
    }

    #[inline(always)]
    fn field_of(&self, element: Element<W>, binding: Symbol<W>) -> Symbol<W> {
        self.get(Place::at(element.word().offset(binding.field_offset()), 0))
    }

    /// Passes the match of `token` and `element` to the nodes below `node`.
    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn emit(&mut self, node: Node<W>, token: Token<W>, element: Element<W>) {
        let mut children = self.walk(node.children());
        while let Some(child) = children.next(self) {
            self.queue_token(child, token, element);
        }
    }

    #[inline(always)]
    fn queue_token(&mut self, node: Node<W>, parent: Token<W>, element: Element<W>) {
        let kind = self.node_kind(node);
        if kind <= NodeKind::NEGATIVE {
            let token = self.new_match(node, parent, element);
            self.push(Globals::pending(), token);
        } else if kind != NodeKind::PRODUCTION {
            self.queue_in_conjunction(node, parent, element);
        } else if self.get(node.production().kind()) != ProductionKind::JUSTIFICATION {
            let token = self.new_match(node, parent, element);
            self.push(Globals::agenda(), Instantiation::of(token));
        }
    }

    /// The same for a conjunctive node, whose subnetwork starts from its token, or a partner.
    #[inline(never)]
    fn queue_in_conjunction(&mut self, mut node: Node<W>, parent: Token<W>, element: Element<W>) {
        let mut token = self.new_match(node, parent, element);
        while self.node_kind(node) == NodeKind::CONJUNCTIVE {
            self.requeue(token);
            node = self.get(node.subnetwork());
            token = self.new_match(node, token, Element::NULL);
        }
        match self.node_kind(node) {
            NodeKind::PARTNER => self.count_blocker(token, 1),
            _ => self.push(Globals::pending(), token),
        }
    }

    #[inline(always)]
    fn new_match(&mut self, node: Node<W>, parent: Token<W>, element: Element<W>) -> Token<W> {
        self.machine.observe(Observation::Token(node));
        self.new_token(node, parent, element)
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(super) fn new_token(
        &mut self,
        node: Node<W>,
        parent: Token<W>,
        element: Element<W>,
    ) -> Token<W> {
        let token: Token<W> = self.allocate_unset();
        self.set(token.node(), node);
        self.set(token.parent(), parent);
        self.set(token.element(), element);
        self.set(token.children().head(), Token::NULL);
        self.set(token.blockers(), Count(W::ZERO));
        self.push(parent.children(), token);
        if !element.is_null() {
            self.push(element.tokens(), token);
        }
        token
    }

    /// Tells the owner of a partner's token that it has one blocker more, or one less.
    fn count_blocker(&mut self, mut token: Token<W>, change: i16) {
        let owner = self.get(self.get(token.node()).owner());
        while self.get(token.node()) != owner {
            token = self.get(token.parent());
        }
        let was_free = self.get(token.blockers()).0 == W::ZERO;
        if self.add(token.blockers(), change) || was_free {
            self.requeue(token);
        }
    }

    /// Has a token of a negation looked at afresh.
    pub(super) fn requeue(&mut self, token: Token<W>) {
        let node = self.get(token.node());
        self.withdraw(node, token);
        let outermost = self.node_kind(node) == NodeKind::CONJUNCTIVE && !self.get(node.nested());
        let queue = if outermost {
            Globals::undecided()
        } else {
            Globals::pending()
        };
        self.push(queue, token);
    }

    /// Takes a token of `node` out of its memory or its queue.
    #[inline(always)]
    fn withdraw(&mut self, node: Node<W>, token: Token<W>) {
        if !self.remove_quickly(node.tokens(), token) {
            self.dequeue(token);
        }
        if W::INDEXED {
            self.unindex_token(node, token);
        }
    }

    #[inline(never)]
    fn dequeue(&mut self, token: Token<W>) {
        if !self.remove(Globals::pending(), token) {
            self.remove(Globals::undecided(), token);
        }
    }

    /// Deletes `top` and every token below it, leaves first.
    pub(crate) fn delete_tokens(&mut self, top: Token<W>) {
        self.take(self.get(top.parent()).children(), top);
        let mut token = top;
        loop {
            while let Some(child) = self.first(token.children()) {
                token = child;
            }
            loop {
                self.delete_leaf(token);
                if token == top {
                    return;
                }
                // Neither of these words has changed, even if the record is free.
                if let Some(sibling) = self.first(token.children().after(token)) {
                    token = sibling;
                    break;
                }
                token = self.get(token.parent());
            }
        }
    }

    /// Deletes a token whose children are gone, and leaves it among those of its parent.
    #[inline(always)]
    fn delete_leaf(&mut self, token: Token<W>) {
        let (node, element) = (self.get(token.node()), self.get(token.element()));
        if !element.is_null() {
            self.take(element.tokens(), token);
        }
        match (!node.is_null()).then(|| self.node_kind(node)) {
            Some(NodeKind::PRODUCTION) => return self.unmatch(Instantiation::of(token)),
            Some(NodeKind::PARTNER) => self.count_blocker(token, -1),
            Some(_) => self.withdraw(node, token),
            None => {}
        }
        self.free(token);
    }
}
