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
        SIBLING = 0 back 8,
        pub(crate) OF_ELEMENT = 5 back 9,
        /// A token is in its node's memory or in one of the queues.
        pub(crate) QUEUED = 6 back 10,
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
    pub(crate) fn look_up(
        &self,
        binding: Symbol<W>,
        mut token: Token<W>,
        mut element: Element<W>,
    ) -> Symbol<W> {
        let mut distance = binding.0.offset(-DEPTH_STEP);
        if distance >= W::ZERO {
            loop {
                distance = distance.offset(-DEPTH_STEP);
                if distance < W::ZERO {
                    break;
                }
                token = self.get(token.parent());
            }
            element = self.get(token.element());
        }
        self.get(Place::at(element.word().offset(binding.field_offset()), 0))
    }

    /// Passes the match of `token` and `element` to the nodes below `node`.
    pub(super) fn emit(&mut self, node: Node<W>, token: Token<W>, element: Element<W>) {
        let mut children = self.walk(node.children());
        while let Some(child) = children.next(self) {
            self.queue_token(child, token, element);
        }
    }

    fn queue_token(&mut self, node: Node<W>, parent: Token<W>, element: Element<W>) {
        let kind = self.node_kind(node);
        if kind == NodeKind::PRODUCTION
            && self.get(node.production().kind()) == ProductionKind::JUSTIFICATION
        {
            return;
        }
        self.machine.observe(Observation::Token(node));
        let token = self.new_token(node, parent, element);
        match kind {
            NodeKind::PRODUCTION => self.push(Globals::agenda(), Instantiation::of(token)),
            NodeKind::PARTNER => self.count_blocker(token, 1),
            NodeKind::CONJUNCTIVE => {
                self.requeue(token);
                self.queue_token(self.get(node.subnetwork()), token, Element::NULL);
            }
            _ => self.push(Globals::pending(), token),
        }
    }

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
        self.withdraw(token);
        let node = self.get(token.node());
        let outermost = self.node_kind(node) == NodeKind::CONJUNCTIVE && !self.get(node.nested());
        let queue = if outermost {
            Globals::undecided()
        } else {
            Globals::pending()
        };
        self.push(queue, token);
    }

    /// Takes a token out of its memory or its queue.
    fn withdraw(&mut self, token: Token<W>) {
        let node = self.get(token.node());
        if !self.remove(node.tokens(), token) && !self.remove(Globals::pending(), token) {
            self.remove(Globals::undecided(), token);
        }
        if W::INDEXED {
            self.unindex_token(node, token);
        }
    }

    /// Deletes `top` and every token below it, leaves first.
    pub(crate) fn delete_tokens(&mut self, top: Token<W>) {
        let mut token = top;
        loop {
            let node = self.get(token.node());
            let kind = if node.is_null() {
                NodeKind::POSITIVE
            } else {
                self.node_kind(node)
            };
            if kind != NodeKind::PRODUCTION
                && let Some(child) = self.first(token.children())
            {
                token = child;
                continue;
            }
            let (parent, element) = (self.get(token.parent()), self.get(token.element()));
            self.take(parent.children(), token);
            if !element.is_null() {
                self.take(element.tokens(), token);
            }
            if kind == NodeKind::PRODUCTION {
                self.unmatch(Instantiation::of(token));
            } else {
                match kind {
                    NodeKind::PARTNER => self.count_blocker(token, -1),
                    NodeKind::POSITIVE => {}
                    _ => self.withdraw(token),
                }
                self.free(token);
            }
            if token == top {
                return;
            }
            token = parent;
        }
    }
}
