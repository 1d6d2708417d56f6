//! The nodes of the beta network.

use super::token::QUEUED;
use super::{Alpha, Token};
use crate::fire::Instantiation;
use crate::heap::Count;
use crate::{Agent, Clause, Kind, Machine, Stored, Symbol, Word, clause};

code! {
    /// What a node does.
    NodeKind {
        /// Stores tokens for the positive nodes below it. The top node is one.
        MEMORY = 0,
        /// A memory and its only positive node in one.
        MEMORY_POSITIVE = 1,
        /// Stores tokens, and passes on those that no element joins.
        NEGATIVE = 2,
        /// Joins the tokens of its parent with elements.
        POSITIVE = 3,
        /// Stores tokens, and passes on those for which its subnetwork has no match.
        CONJUNCTIVE = 4,
        /// Ends a subnetwork, and counts its matches for the conjunctive node.
        PARTNER = 5,
        /// Ends a rule.
        PRODUCTION = 6,
    }
}

const KIND_MASK: i16 = 7;

impl NodeKind {
    /// Whether a node of this kind has a list of tokens.
    pub fn stores(self) -> bool {
        self <= Self::NEGATIVE || self == Self::CONJUNCTIVE
    }

    /// Whether a node of this kind joins tokens with elements.
    pub fn joins(self) -> bool {
        (Self::MEMORY_POSITIVE..=Self::POSITIVE).contains(&self)
    }
}

record! {
    /// A node of the beta network.
    pub Node {
        /// The identifier that its tokens wait on, or its binding, with the node's kind for a tag.
        /// The node holds it.
        pub(super) shape: Symbol<W> = 1,
        /// The node above.
        pub parent: Node<W> = 2,
        /// Of a join on the brick: the attribute that it wants, or null for any.
        pub(super) attribute: Symbol<W> = 5,
        /// Of a join on the brick: the rest of its [pattern](super::pattern).
        pub(super) detail: Symbol<W> = 7 over clauses,
        /// Of a join on the host: its alpha memory.
        pub(super) alpha: Alpha<W> = 5 over attribute,
        /// Of a conjunctive node: the first node of its subnetwork.
        pub subnetwork: Node<W> = 5 over attribute,
        /// Of a partner: its conjunctive node.
        pub owner: Node<W> = 5 over attribute,
        /// Of a conjunctive node: whether it lies in the subnetwork of another.
        pub(super) nested: bool = 6 over SUCCESSOR,
        /// Of a join: its place in the order of activation, highest first.
        pub(super) serial: Count<W> = 12,
        /// The number of children, unlinked ones included.
        pub(super) fan_out: Count<W> = 13,
        /// The key by which a rule that could share this node finds it.
        pub(super) key: Count<W> = 14,
    }
    lists {
        /// The nodes below, apart from those that are left-unlinked.
        pub children: Node<W> = 3 by SIBLING,
        /// The tokens stored here.
        pub tokens: Token<W> = 0 by QUEUED,
        /// The tests of a join, or the conditions of a conjunctive node.
        pub(crate) clauses: Clause<W> = 7 by clause::NEXT,
    }
    links {
        pub(super) SIBLING = 4 back 8,
        /// Of a join: among those that an element may activate.
        pub(crate) SUCCESSOR = 6 back 9,
        pub(super) HASHED = 10 back 11,
    }
}

code! {
    /// The origin of a production, as far as the kernel cares. The last octal digit is the node's kind.
    ProductionKind in 0o77 {
        /// A rule whose support follows from what it tests.
        PLAIN = 0o06,
        /// A rule with the `:i-support` flag, or one that no match gives o-support.
        I_SUPPORTED = 0o16,
        /// A rule with the `:o-support` flag.
        O_SUPPORTED = 0o26,
        /// A justification that has yet to find its instantiation.
        NEW_JUSTIFICATION = 0o36,
        /// A justification, which matches once only.
        JUSTIFICATION = 0o46,
        /// A plain rule that tests a state's operator, makes a preference and proposes nothing. It
        /// augments only states, new identifiers, and the values of attributes but `^operator`.
        APPLICATION = 0o56,
    }
}

/// What each identifier that a firing makes adds to the shape of its production.
pub(crate) const PER_NEW_IDENTIFIER: i16 = 0o100;

record! {
    /// A rule: the node at which its conditions end.
    pub Production over Node {
        /// Where it came from.
        pub kind: ProductionKind = 1 over shape,
        /// That, and [`PER_NEW_IDENTIFIER`] for each identifier that a firing makes.
        pub(crate) new_identifiers: Count<W> = 1 over shape,
        /// Of a justification, which never fires: its one instantiation.
        pub(crate) instantiation: Instantiation<W> = 0 over tokens,
    }
    lists {
        /// Its actions.
        pub actions: Clause<W> = 3 over children by clause::NEXT,
    }
    links {
        /// Among the chunks, or the retired justifications.
        pub(crate) LISTED = 6 over SUCCESSOR,
    }
}

impl<W: Word> Production<W> {
    /// The same record, seen as a node.
    #[inline(always)]
    pub fn node(self) -> Node<W> {
        Node::from_word(self.0)
    }
}

impl<W: Word> Node<W> {
    /// The same record, which must be a production node, seen as a rule.
    #[inline(always)]
    pub fn production(self) -> Production<W> {
        Production(self.0)
    }
}

/// The word of a node that has this kind and whose tokens wait on `id`.
pub(super) fn shape<W: Word>(kind: NodeKind, id: Symbol<W>) -> Symbol<W> {
    Symbol(id.0 & (!KIND_MASK).into() | kind.word())
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// What `node` does.
    #[inline(always)]
    pub(crate) fn node_kind(&self, node: Node<W>) -> NodeKind {
        NodeKind(self.get(node.shape()).0.low() & KIND_MASK)
    }

    /// The node that stores the tokens which `node` joins.
    #[inline(always)]
    pub(crate) fn memory_of(&self, node: Node<W>) -> Node<W> {
        if self.node_kind(node) == NodeKind::POSITIVE {
            self.get(node.parent())
        } else {
            node
        }
    }

    /// The identifier that the tokens of `memory` wait on: a binding, but in a justification.
    #[cfg_attr(for_size, inline(never))]
    pub(crate) fn awaited(&self, memory: Node<W>) -> Symbol<W> {
        let untagged = self.get(memory.shape()).0 & (!KIND_MASK).into();
        if untagged < W::ZERO {
            return Symbol(untagged);
        }
        Symbol(untagged | Symbol::new_identifier(W::ZERO).0)
    }

    /// A copy of the condition that a join or a conjunctive node was built from.
    pub(crate) fn condition_of(&mut self, node: Node<W>) -> Clause<W> {
        let (condition, inside) = match self.node_kind(node) {
            NodeKind::CONJUNCTIVE => {
                let none = Symbol::NULL;
                let conjunction = self.new_clause(Kind::CONJUNCTION, none, none, none);
                (conjunction, self.get(node.clauses().head()))
            }
            kind => {
                let kind = match kind {
                    NodeKind::NEGATIVE => Kind::NEGATIVE,
                    _ => Kind::POSITIVE,
                };
                let (attribute, value) = (self.attribute_of(node), self.value_of(node));
                let condition = self.new_clause(kind, self.awaited(node), attribute, value);
                (condition, self.first_test(node))
            }
        };
        self.copy_clauses(inside, condition.inner().head());
        condition
    }
}
