//! Activations: a token meets the elements of an identifier, or an element the waiting tokens.

use super::{Node, NodeKind, Token};
use crate::heap::Globals;
use crate::settings::option;
use crate::{Agent, Clause, Element, Identifier, Kind, Level, Machine, Symbol, Word};

/// Keeps the search for the oldest token short in a large wave.
const MOST_PASSED_OVER: u8 = 64;

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Brings the network, and so the agenda, up to date with working memory.
    ///
    /// Tokens may enter in any order. Where the order of proposals selects the operator, the oldest
    /// goes first, which is nearest to Soar's order; otherwise the newest, which is quickest.
    #[inline(never)]
    pub(crate) fn propagate(&mut self) {
        let in_order = self.has(
            Globals::options(),
            option::SELECT_FIRST | option::SELECT_LAST,
        );
        loop {
            let token = match self.first(Globals::<W>::pending()) {
                Some(newest) if !in_order => {
                    self.pop(Globals::<W>::pending());
                    newest
                }
                None if self.is_empty(Globals::<W>::undecided()) => return,
                _ => self.take_another(),
            };
            self.enter(token);
        }
    }

    /// The oldest pending token, or else the newest undecided one.
    #[inline(never)]
    fn take_another(&mut self) -> Token<W> {
        let mut queue = Globals::<W>::pending();
        if self.is_empty(queue) {
            queue = Globals::undecided();
        } else {
            for _ in 0..MOST_PASSED_OVER {
                let rest = queue.after(self.get(queue.head()));
                if self.is_empty(rest) {
                    break;
                }
                queue = rest;
            }
        }
        self.pop(queue).unwrap_or(Token::NULL)
    }

    #[inline(always)]
    fn enter(&mut self, token: Token<W>) {
        let node = self.get(token.node());
        let kind = self.node_kind(node);
        if kind == NodeKind::CONJUNCTIVE {
            self.push(node.tokens(), token);
            return self.gate(node, token);
        }
        let key = match self.get(node.shape()) {
            identifier if identifier.may_be_identifier() => self.awaited(node),
            binding => self.look_back(binding, token),
        };
        self.set(token.key(), key);
        if W::INDEXED {
            self.index_token(node, token);
        }
        self.push(node.tokens(), token);
        if W::INDEXED && kind == NodeKind::MEMORY_POSITIVE {
            // The commonest case, which is worth a copy of the join.
            self.join_by_index(node, token);
        } else if kind == NodeKind::MEMORY_POSITIVE {
            self.join_from_left(node, token);
        } else if kind == NodeKind::MEMORY {
            let mut joins = self.walk(node.children());
            while let Some(join) = joins.next(self) {
                self.join_from_left(join, token);
            }
        } else {
            self.join_from_left(node, token);
            self.gate(node, token);
        }
    }

    /// Whether nothing blocks a token of a negation.
    pub(super) fn is_free(&self, node: Node<W>, token: Token<W>) -> bool {
        if self.node_kind(node) == NodeKind::CONJUNCTIVE {
            return self.get(token.blockers()).0 == W::ZERO;
        }
        let first = self.first(token.children());
        first.is_none_or(|child| !self.get(child.node()).is_null())
    }

    /// Passes on a token of a negation if it is free, or takes back what it passed on before.
    #[inline(never)]
    fn gate(&mut self, node: Node<W>, token: Token<W>) {
        let free = self.is_free(node, token);
        let inside = match self.node_kind(node) {
            NodeKind::CONJUNCTIVE => self.get(node.subnetwork()),
            _ => Node::NULL,
        };
        let mut children = self.walk(token.children());
        while let Some(child) = children.next(self) {
            if self.get(child.node()) != inside {
                if free {
                    return;
                }
                // A conjunction may be about any state.
                let level = match inside.is_null() {
                    true => self.get(Identifier::from_symbol(self.get(token.key())).level()),
                    false => Level::TOP,
                };
                self.delete_blocked(child, level);
            }
        }
        if free {
            self.emit(node, token, Element::NULL);
        }
    }

    /// Joins `token` with the elements of its identifier.
    pub(super) fn join_from_left(&mut self, join: Node<W>, token: Token<W>) {
        if W::INDEXED {
            return self.join_by_index(join, token);
        }
        let Some(id) = self.get(token.key()).as_identifier() else {
            return;
        };
        let (attribute, elements) = (self.attribute_of(join), id.elements());
        let mut next = self.first(elements);
        while let Some(element) = next {
            let found = self.get(element.attribute());
            if (found == attribute || attribute.is_null() && found != Symbol::proposal())
                && self.in_working_memory(element)
                && self.passes(join, token, element)
                && !self.extend(join, token, element)
            {
                return;
            }
            next = self.first(elements.after(element));
        }
    }

    /// Hears that `element` joins `token`, and tells whether to look for more. A negative node needs
    /// one witness only.
    #[inline(always)]
    pub(super) fn extend(&mut self, join: Node<W>, token: Token<W>, element: Element<W>) -> bool {
        if self.node_kind(join) == NodeKind::NEGATIVE {
            self.new_token(Node::NULL, token, element);
            return false;
        }
        self.emit(join, token, element);
        true
    }

    /// Joins a new element with the tokens that wait on its identifier.
    #[inline(always)]
    pub(super) fn join_from_right(&mut self, join: Node<W>, element: Element<W>) {
        let memory = self.memory_of(join);
        let id = self.get(element.id()).symbol();
        if W::INDEXED && !self.may_await(memory, self.get(element.id())) {
            return;
        }
        let mut tokens = self.walk(self.waiting(memory, id));
        while let Some(token) = tokens.next(self) {
            if self.get(token.key()) == id
                && (!W::INDEXED || self.get(token.node()) == memory)
                && self.passes(join, token, element)
            {
                if self.node_kind(join) != NodeKind::NEGATIVE {
                    self.emit(join, token, element);
                } else if self.is_free(join, token) {
                    self.requeue(token);
                }
            }
        }
    }

    #[inline(always)]
    fn passes(&self, join: Node<W>, token: Token<W>, element: Element<W>) -> bool {
        let detail = self.get(join.detail());
        detail.is_null()
            || !W::INDEXED && detail == self.get(element.value())
            || !self.first_clause(join).is_null() && self.passes_tests(join, token, element)
    }

    pub(super) fn passes_tests(&self, join: Node<W>, token: Token<W>, element: Element<W>) -> bool {
        self.iter(join.clauses()).all(|test| {
            let left = self.resolve(self.get(test.id()), token, element);
            let right = self.resolve(self.get(test.value()), token, element);
            self.holds(test, left, right)
        })
    }

    #[inline(always)]
    fn holds(&self, test: Clause<W>, left: Symbol<W>, right: Symbol<W>) -> bool {
        match self.kind_of(test) {
            Kind::EQUAL => left == right,
            Kind::NOT_EQUAL => left != right,
            Kind::SAME_TYPE => left.has_type_of(right),
            Kind::ONE_OF => self
                .iter(test.inner())
                .any(|option| self.get(option.value()) == left),
            relation => self.in_order(relation, left, right),
        }
    }
}
