//! Hashed memories and unlinking, which exist only where [`Word::INDEXED`] holds.
//!
//! A join is right-unlinked from its alpha memory while it has no tokens. A positive node is
//! left-unlinked from its memory while its alpha memory is empty, unless it is right-unlinked
//! already. Both lists stay sorted by serial number, so the activations that remain happen in the
//! order that they have without unlinking, and every configuration fires rules in one order.

use super::{Alpha, Node, NodeKind, Token, node, token};
use crate::heap::{Count, Table};
use crate::{
    Agent, Clause, Element, Field, Identifier, Kind, List, Machine, Place, Stored, Symbol, Word,
};

fn mix<W: Word>(digest: W, word: W) -> W {
    digest.times(32_749.into()).times(32_719.into()).plus(word)
}

/// Which bit of [`Identifier::awaited_in`] stands for `memory`.
#[inline(always)]
fn bit_of<W: Word>(memory: Node<W>) -> W {
    let cell = memory.word().into() >> (2 * W::CELL_WORDS).ilog2();
    W::truncate(1 << (cell & 63))
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Call before a record enters a table, and never during a walk along a bucket.
    #[inline(always)]
    pub(crate) fn make_room_in_tables(&mut self) {
        if self.is_crowded() {
            self.grow_tables();
        }
    }

    #[cold]
    #[inline(never)]
    fn grow_tables(&mut self) {
        self.double_tables();
        self.split_buckets(Table::Alphas, |agent, it: Alpha<W>| {
            agent.alpha_bucket(agent.get(it.attribute()), agent.get(it.value()))
        });
        self.split_buckets(Table::Slots, |agent, it: Element<W>| {
            agent.slot_bucket(agent.get(it.id()), agent.get(it.attribute()))
        });
        self.split_buckets(Table::Elements, |agent, it| {
            agent.element_bucket(agent.triple(it))
        });
        self.split_buckets(Table::Tokens, |agent, it: Token<W>| {
            agent.waiting(agent.get(it.node()), agent.get(it.key()))
        });
        self.split_buckets(Table::Nodes, |agent, it: Node<W>| {
            agent.children_like(agent.get(it.parent()), agent.stored_key(it))
        });
    }

    /// Whether any token has waited on `id`. None has on a new identifier.
    #[inline(always)]
    pub(super) fn is_awaited(&self, id: Identifier<W>) -> bool {
        self.get(id.awaited_in()).0 != W::ZERO
    }

    /// Whether a token of `memory` may be waiting on `id`.
    #[inline(always)]
    pub(super) fn may_await(&self, memory: Node<W>, id: Identifier<W>) -> bool {
        self.get(id.awaited_in()).0 & bit_of(memory) != W::ZERO
    }

    /// A list with every token of `memory` that waits on `id`.
    #[inline(always)]
    pub(super) fn waiting(&self, memory: Node<W>, id: Symbol<W>) -> List<W, Token<W>> {
        if W::INDEXED {
            self.bucket(Table::Tokens, [memory.word(), W::ZERO, id.0], token::HASHED)
        } else {
            memory.tokens()
        }
    }

    /// Joins `token` with the elements of its identifier. The tests of equality pick the bucket,
    /// and if there are no others none is made again.
    #[inline(always)]
    pub(super) fn join_by_index(&mut self, join: Node<W>, token: Token<W>) {
        let id = self.get(token.key()).as_identifier();
        let Some(id) = id.filter(|_| !self.alpha_is_empty(join)) else {
            return;
        };
        let alpha = self.get(join.alpha());
        let (mut attribute, mut value) = (self.get(alpha.attribute()), self.get(alpha.value()));
        let (is_wildcard, mut has_other_tests) = (attribute.is_null(), false);
        for test in self.iter(join.clauses()) {
            let (left, right) = (self.get(test.id()), self.get(test.value()));
            let is_known = self.kind_of(test) == Kind::EQUAL
                && (!right.is_variable() || right.depth() != W::ZERO);
            let is_open = |known: Symbol<W>, field| {
                is_known && known.is_null() && left == Symbol::binding(W::ZERO, field)
            };
            if is_open(value, Field::Value) {
                value = self.resolve(right, token, Element::NULL);
            } else if is_open(attribute, Field::Attribute) {
                attribute = self.resolve(right, token, Element::NULL);
            } else {
                has_other_tests = true;
            }
        }
        let mut elements = self.walk(self.elements_with(id, attribute, value));
        while let Some(element) = elements.next(self) {
            let found = self.get(element.attribute());
            if self.get(element.id()) == id
                && attribute.admits(found)
                && value.admits(self.get(element.value()))
                && self.in_working_memory(element)
                && !(is_wildcard && found == Symbol::proposal())
                && (!has_other_tests || self.passes_tests(join, token, element))
                && !self.extend(join, token, element)
            {
                return;
            }
        }
    }

    /// A list with every child of `parent` that has this key.
    #[inline(always)]
    pub(super) fn children_like(&self, parent: Node<W>, key: W) -> List<W, Node<W>> {
        if W::INDEXED {
            self.bucket(Table::Nodes, [parent.word(), key, W::ZERO], node::HASHED)
        } else {
            parent.children()
        }
    }

    #[inline(always)]
    pub(super) fn stored_key(&self, node: Node<W>) -> W {
        if W::INDEXED {
            self.get(node.key()).0
        } else {
            W::ZERO
        }
    }

    #[inline(always)]
    pub(super) fn key_of_condition(&self, condition: Clause<W>) -> W {
        self.key_of_tests(condition.attribute(), condition.value(), condition.inner())
    }

    #[inline(always)]
    pub(super) fn key_of_join(&self, join: Node<W>) -> W {
        let alpha = self.get(join.alpha());
        self.key_of_tests(alpha.attribute(), alpha.value(), join.clauses())
    }

    #[inline(always)]
    fn key_of_tests(
        &self,
        attribute: Place<W, Symbol<W>>,
        value: Place<W, Symbol<W>>,
        tests: List<W, Clause<W>>,
    ) -> W {
        if !W::INDEXED {
            return W::ZERO;
        }
        let words = [self.get(attribute).0, self.get(value).0];
        words
            .into_iter()
            .fold(self.digest(self.get(tests.head())), mix)
    }

    /// The key of a production whose actions start with `clause`.
    #[inline(always)]
    pub(super) fn key_of(&self, clause: Clause<W>) -> W {
        if W::INDEXED {
            self.digest(clause)
        } else {
            W::ZERO
        }
    }

    fn digest(&self, mut clause: Clause<W>) -> W {
        let mut digest = W::ZERO;
        while !clause.is_null() {
            let operands = [clause.id(), clause.attribute(), clause.value()];
            let inner = self.digest(self.get(clause.inner().head()));
            let words = operands.map(|place| {
                let operand = self.get(place);
                Clause::from_operand(operand).map_or(operand.0, |_| W::ZERO)
            });
            digest = words.into_iter().fold(mix(digest, inner), mix);
            clause = self.get(clause.rest().head());
        }
        digest
    }

    /// Call before `token` enters `memory`.
    #[inline(always)]
    pub(super) fn index_token(&mut self, memory: Node<W>, token: Token<W>) {
        self.make_room_in_tables();
        let key = self.get(token.key());
        self.push(self.waiting(memory, key), token);
        if let Some(id) = key.as_identifier() {
            let bits = self.get(id.awaited_in()).0;
            self.set(id.awaited_in(), Count(bits | bit_of(memory)));
        }
        if !self.is_empty(memory.tokens()) {
            return;
        }
        if self.node_kind(memory) != NodeKind::MEMORY {
            return self.link_right(memory);
        }
        let mut joins = self.walk(memory.children());
        while let Some(join) = joins.next(self) {
            self.link_right(join);
            if self.alpha_is_empty(join) {
                self.remove(memory.children(), join);
            }
        }
    }

    /// Call after `token` has left `memory` or a queue.
    #[inline(always)]
    pub(super) fn unindex_token(&mut self, memory: Node<W>, token: Token<W>) {
        let had_entered = self.remove(self.waiting(memory, Symbol::NULL), token);
        if !had_entered || !self.is_empty(memory.tokens()) {
            return;
        }
        if self.node_kind(memory) != NodeKind::MEMORY {
            return self.unlink_right(memory);
        }
        let mut joins = self.walk(memory.children());
        while let Some(join) = joins.next(self) {
            self.unlink_right(join);
        }
    }

    pub(super) fn alpha_filled(&mut self, alpha: Alpha<W>) {
        let mut joins = self.walk(alpha.successors());
        while let Some(join) = joins.next(self) {
            if self.node_kind(join) == NodeKind::POSITIVE {
                let memory = self.get(join.parent());
                self.insert_by_serial(memory.children(), join);
                if self.is_empty(memory.tokens()) {
                    self.unlink_right(join);
                }
            }
        }
    }

    pub(super) fn alpha_emptied(&mut self, alpha: Alpha<W>) {
        let mut joins = self.walk(alpha.successors());
        while let Some(join) = joins.next(self) {
            if self.node_kind(join) == NodeKind::POSITIVE {
                self.remove(self.get(join.parent()).children(), join);
            }
        }
    }

    /// Unlinks a new join, which is linked on both sides, as far as the rules above allow.
    pub(super) fn unlink_new(&mut self, join: Node<W>) {
        let memory = self.memory_of(join);
        if memory != join && self.alpha_is_empty(join) {
            self.remove(memory.children(), join);
        } else if self.is_empty(memory.tokens()) {
            self.unlink_right(join);
        }
    }

    #[inline(always)]
    fn alpha_is_empty(&self, join: Node<W>) -> bool {
        self.get(self.get(join.alpha()).elements()).0 == W::ZERO
    }

    #[inline(always)]
    fn link_right(&mut self, join: Node<W>) {
        self.insert_by_serial(self.get(join.alpha()).successors(), join);
    }

    #[inline(always)]
    pub(super) fn unlink_right(&mut self, join: Node<W>) {
        self.remove(self.successors_with(join), join);
    }

    #[inline(always)]
    fn insert_by_serial(&mut self, mut list: List<W, Node<W>>, join: Node<W>) {
        let serial = self.get(join.serial());
        while let Some(other) = self
            .first(list)
            .filter(|other| self.get(other.serial()) > serial)
        {
            list = list.after(other);
        }
        self.push(list, join);
    }
}
