//! Reading an agent's records, for a host's debugger and profiler. Running an agent needs none of
//! this.
//!
//! A handle such as an [`Element`] gives the [`Place`] of each field and the [`List`]s that it
//! heads, and [`Inspect`] reads them. [`Machine::observe`] hears each [`Observation`] as it happens.

pub use crate::decide::State;
use crate::fire::Instantiation;
pub use crate::fire::Pending;
use crate::heap::{Claim, GLOBAL_WORDS, Globals};
pub use crate::heap::{Count, List, Place};
pub use crate::machine::{Observation, Phase};
pub use crate::memory::{Element, Identifier, Preference};
use crate::memory::{element_flag, preference_flag};
pub use crate::rete::{NodeKind, Token};
use crate::{Agent, Clause, Machine, Node, Production, Stored, Symbol, Word};

/// What an onlooker may ask of an [`Agent`], even in the middle of a decision.
pub trait Inspect<W: Word> {
    /// Reads a field.
    fn get<T: Stored<W>>(&self, place: Place<W, T>) -> T;
    /// The records of `list`.
    fn iter<T: Stored<W>>(&self, list: List<W, T>) -> impl Iterator<Item = T>;

    /// The goal stack, from the top down.
    fn states(&self) -> List<W, State<W>>;
    /// The goal dependency set of `state`, in no order.
    fn dependencies(&self, state: State<W>) -> impl Iterator<Item = Element<W>>;
    /// The selected operator of `state`, or null.
    fn selected(&self, state: State<W>) -> Symbol<W>;

    /// The identifier, attribute and value of `element`.
    fn triple(&self, element: Element<W>) -> [Symbol<W>; 3];
    /// Whether rules can match `element`.
    fn in_working_memory(&self, element: Element<W>) -> bool;
    /// Whether `element` is a proposal, or says why its state exists.
    fn describes_state(&self, element: Element<W>) -> bool;
    /// Whether `id` is on the goal stack.
    fn is_state(&self, id: Identifier<W>) -> bool;
    /// Whether input or the architecture made `element`.
    fn is_given(&self, element: Element<W>) -> bool;
    /// Whether `element` has o-support from the top state, for which no preference is kept.
    fn is_persistent(&self, element: Element<W>) -> bool;
    /// Whether `element` has i-support from the firing that made its identifier, likewise.
    fn is_innate(&self, element: Element<W>) -> bool;
    /// The identifier whose innate elements go when `preference` does.
    fn offspring(&self, preference: Preference<W>) -> Option<Identifier<W>>;
    /// Whether `preference` outlasts its instantiation.
    fn is_o_supported(&self, preference: Preference<W>) -> bool;

    /// The rule of each instantiation that waits to fire or to retract.
    fn agenda(&self) -> impl Iterator<Item = (Production<W>, Pending<W>)>;
    /// The chunks, newest first.
    fn chunks(&self) -> List<W, Production<W>>;
    /// What `node` does.
    fn node_kind(&self, node: Node<W>) -> NodeKind;
    /// The node that stores the tokens which `node` joins.
    fn memory_of(&self, node: Node<W>) -> Node<W>;
    /// Whether a join finds a state or an unconnected identifier, and so is no written condition.
    fn joins_root(&self, join: Node<W>) -> bool;
    /// The identifier, attribute and value that `join` wants. The first is a binding, but in a
    /// justification, and the others are null for any.
    fn pattern(&self, join: Node<W>) -> [Symbol<W>; 3];
    /// The other tests of a join, or the conditions of a conjunctive node.
    fn tests(&self, node: Node<W>) -> impl Iterator<Item = Clause<W>>;
    /// All the clauses that a node has a list of, a production's actions included.
    fn clauses(&self, node: Node<W>) -> impl Iterator<Item = Clause<W>>;
    /// The identifier, attribute and value of `clause`.
    fn operands(&self, clause: Clause<W>) -> [Symbol<W>; 3];
    /// The referent of an action, which may be short, or null.
    fn referent_of(&self, action: Clause<W>) -> Symbol<W>;
    /// The clauses inside `clause`, which may be short.
    fn inside(&self, clause: Clause<W>) -> impl Iterator<Item = Clause<W>>;
    /// Whether `record` is never freed. Those of a brick's rules are then packed.
    fn is_permanent(&self, record: impl Stored<W>) -> bool;
    /// The symbol that an operand of a ground stood for. It differs from the operand if that is an
    /// identity: a variable of the rule that fired.
    fn matched(&self, operand: Symbol<W>) -> Symbol<W>;
    /// The tokens that extend `token`, which is not a production node's.
    fn longer_matches(&self, token: Token<W>) -> List<W, Token<W>>;
    /// The i-supported preferences that the token of a production node has made.
    fn supported_by(&self, token: Token<W>) -> impl Iterator<Item = Preference<W>>;
    /// The cells that have been used, and are free now.
    fn free_cells(&self) -> impl Iterator<Item = W>;
    /// On the brick: the top node, and the records that neither it nor a state leads to, but for those of learning.
    fn other_records(&self) -> impl Iterator<Item = (W, Layout)>;
}

/// A kind of record, as the brick lays it out.
#[derive(Clone, Copy)]
pub struct Layout {
    /// Such as `a token`.
    pub name: &'static str,
    words: i16,
    /// How many words at its start are left off.
    skipped: i16,
    /// The first word that a permanent one keeps, and the first after those.
    kept: [i16; 2],
    /// Its own, and those of the record that it is a view of.
    claims: [&'static [Claim]; 2],
}

#[allow(missing_docs, reason = "each is the record of its name")]
impl Layout {
    pub const CLAUSE: Self = Self::cell("a clause", Clause::CLAIMS, &[]).packs_to([0, 5]);
    pub const ELEMENT: Self = Self::cell("an element", Element::CLAIMS, &[]);
    pub const IDENTIFIER: Self = Self::cell("an identifier", Identifier::CLAIMS, &[]);
    pub const INSTANTIATION: Self =
        Self::cell("an instantiation", Instantiation::CLAIMS, Token::CLAIMS);
    pub const PREFERENCE: Self = Self::cell("a preference", Preference::CLAIMS, &[]);
    pub const STATE: Self = Self::cell("a state", State::CLAIMS, &[]);
    pub const TOKEN: Self = Self::cell("a token", Token::CLAIMS, &[]);
}

impl Layout {
    const FREE: Self = Self::cell("a free cell", &[], &[]);
    const GLOBALS: Self = Self {
        words: GLOBAL_WORDS,
        ..Self::cell("the globals", Globals::CLAIMS, &[])
    };
    const JOINS: Self = Self::cell("the table of joins", &[], &[]);

    const fn cell(name: &'static str, own: &'static [Claim], base: &'static [Claim]) -> Self {
        Self {
            name,
            words: i16::CELL_WORDS,
            skipped: 0,
            kept: [0, i16::CELL_WORDS],
            claims: [own, base],
        }
    }

    const fn packs_to(self, kept: [i16; 2]) -> Self {
        Self { kept, ..self }
    }

    /// A node of this kind.
    pub fn node(kind: NodeKind) -> Self {
        let node = Self::cell("a node", Node::CLAIMS, &[]);
        match kind {
            NodeKind::PRODUCTION => {
                Self::cell("a production", Production::CLAIMS, Node::CLAIMS).packs_to([1, 5])
            }
            NodeKind::MEMORY => node.packs_to([0, 5]),
            NodeKind::PARTNER => node.packs_to([1, 6]),
            NodeKind::POSITIVE => node.packs_to([1, 8]),
            _ => node,
        }
    }

    /// The same without the words at its ends that a permanent one does not use.
    #[must_use]
    pub fn packed(self) -> Self {
        Self {
            skipped: self.kept[0],
            words: self.kept[1] - self.kept[0],
            ..self
        }
    }

    /// Its size.
    pub fn bytes(self) -> u16 {
        2 * self.words.cast_unsigned()
    }

    /// The distance from its handle to its first word.
    pub fn start(self) -> u16 {
        2 * self.skipped.cast_unsigned()
    }

    /// The names of the fields that share a word.
    pub fn fields(self, word: i16) -> impl Iterator<Item = &'static str> {
        let claims = self
            .claims
            .into_iter()
            .find(|claims| claims.iter().any(|it| it.word == word));
        claims
            .into_iter()
            .flatten()
            .filter(move |it| it.word == word)
            .map(|it| it.name)
    }
}

/// Where the kernel has a method of the same name for its own use, that is the one called.
impl<W: Word, M: Machine<Word = W>> Inspect<W> for Agent<M> {
    #[inline(always)]
    fn get<T: Stored<W>>(&self, place: Place<W, T>) -> T {
        self.get(place)
    }

    #[inline(always)]
    fn iter<T: Stored<W>>(&self, list: List<W, T>) -> impl Iterator<Item = T> {
        self.iter(list)
    }

    fn states(&self) -> List<W, State<W>> {
        Globals::states()
    }

    fn dependencies(&self, state: State<W>) -> impl Iterator<Item = Element<W>> {
        let places = self.iter(state.dependencies()).flat_map(|it| it.places());
        places.map(|it| self.get(it)).filter(|it| !it.is_null())
    }

    fn selected(&self, state: State<W>) -> Symbol<W> {
        self.selected(state)
    }

    fn triple(&self, element: Element<W>) -> [Symbol<W>; 3] {
        self.triple(element)
    }

    fn in_working_memory(&self, element: Element<W>) -> bool {
        self.in_working_memory(element)
    }

    fn describes_state(&self, element: Element<W>) -> bool {
        self.describes_state(element)
    }

    fn is_state(&self, id: Identifier<W>) -> bool {
        self.is_state(id)
    }

    fn is_given(&self, element: Element<W>) -> bool {
        self.is_given(element)
    }

    fn is_persistent(&self, element: Element<W>) -> bool {
        self.has(element.flags(), element_flag::PERSISTENT)
    }

    fn is_innate(&self, element: Element<W>) -> bool {
        self.has(element.flags(), element_flag::INNATE)
    }

    fn offspring(&self, preference: Preference<W>) -> Option<Identifier<W>> {
        let bears = self.has(preference.flags(), preference_flag::BEARS);
        self.get(preference.referent())
            .as_identifier()
            .filter(|_| bears)
    }

    fn is_o_supported(&self, preference: Preference<W>) -> bool {
        self.is_o_supported(preference)
    }

    fn agenda(&self) -> impl Iterator<Item = (Production<W>, Pending<W>)> {
        self.iter(Globals::<W>::agenda())
            .map(|it| (self.get(it.production()), self.pending(it)))
    }

    fn chunks(&self) -> List<W, Production<W>> {
        Globals::chunks()
    }

    fn node_kind(&self, node: Node<W>) -> NodeKind {
        self.node_kind(node)
    }

    fn memory_of(&self, node: Node<W>) -> Node<W> {
        self.memory_of(node)
    }

    fn joins_root(&self, join: Node<W>) -> bool {
        let first_test = self.tests(join).next();
        self.attribute_of(join) == Symbol::goal()
            || first_test.is_some_and(|test| self.get(test.value()) == Symbol::object())
    }

    fn pattern(&self, join: Node<W>) -> [Symbol<W>; 3] {
        [
            self.awaited(join),
            self.attribute_of(join),
            self.value_of(join),
        ]
    }

    fn tests(&self, node: Node<W>) -> impl Iterator<Item = Clause<W>> {
        self.clauses_from(match self.node_kind(node) {
            NodeKind::CONJUNCTIVE => self.first_clause(node),
            _ => self.first_test(node),
        })
    }

    fn clauses(&self, node: Node<W>) -> impl Iterator<Item = Clause<W>> {
        self.clauses_from(match self.node_kind(node) {
            NodeKind::PRODUCTION => self.get(node.production().actions().head()),
            NodeKind::MEMORY | NodeKind::PARTNER => Clause::NULL,
            _ => self.first_clause(node),
        })
    }

    fn operands(&self, clause: Clause<W>) -> [Symbol<W>; 3] {
        self.operands(clause)
    }

    fn referent_of(&self, action: Clause<W>) -> Symbol<W> {
        self.referent_of(action)
    }

    fn inside(&self, clause: Clause<W>) -> impl Iterator<Item = Clause<W>> {
        self.clauses_from(self.first_inside(clause))
    }

    fn is_permanent(&self, record: impl Stored<W>) -> bool {
        self.is_permanent(record)
    }

    fn matched(&self, operand: Symbol<W>) -> Symbol<W> {
        self.matched(operand)
    }

    fn longer_matches(&self, token: Token<W>) -> List<W, Token<W>> {
        token.children()
    }

    fn supported_by(&self, token: Token<W>) -> impl Iterator<Item = Preference<W>> {
        self.supported_by(Instantiation::of(token))
    }

    fn free_cells(&self) -> impl Iterator<Item = W> {
        let cell = |cell: W| Some(cell).filter(|&it| it != W::ZERO);
        let first = cell(self.get(Globals::free()).0);
        core::iter::successors(first, move |&it| cell(self.machine.load(it)))
    }

    fn other_records(&self) -> impl Iterator<Item = (W, Layout)> {
        let (globals, root) = (Globals::<W>::start(), self.get(Globals::root()));
        let joins = Layout {
            words: self.table_of_joins() / 2,
            ..Layout::JOINS
        };
        let of_root = self
            .iter(root.elements())
            .map(|it| (it.word(), Layout::ELEMENT));
        [
            (globals.offset(-self.table_of_joins()), joins),
            (globals, Layout::GLOBALS),
            (root.word(), Layout::IDENTIFIER),
            (self.top_node().word(), Layout::node(NodeKind::MEMORY)),
        ]
        .into_iter()
        .chain(of_root)
        .chain(self.free_cells().map(|it| (it, Layout::FREE)))
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    fn clauses_from(&self, first: Clause<W>) -> impl Iterator<Item = Clause<W>> {
        let found = |clause: Clause<W>| Some(clause).filter(|it| !it.is_null());
        let next = move |it: &Clause<W>| found(self.get(it.rest().head()));
        core::iter::successors(found(first), next)
    }
}
