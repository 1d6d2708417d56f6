//! Reading an agent's records, for a host's debugger and profiler. Running an agent needs none of
//! this.
//!
//! A handle such as an [`Element`] gives the [`Place`] of each field and the [`List`]s that it
//! heads, and [`Inspect`] reads them. [`Machine::observe`] hears each [`Observation`] as it happens.

pub use crate::decide::State;
use crate::heap::Globals;
pub use crate::heap::{Count, List, Place};
pub use crate::machine::{Observation, Phase};
pub use crate::memory::{Element, Identifier, Preference};
pub use crate::rete::{Alpha, NodeKind, Token};
use crate::{Agent, Clause, Machine, Node, Production, Stored, Symbol, Word};

/// What an onlooker may ask of an [`Agent`], even in the middle of a decision.
pub trait Inspect<W: Word> {
    /// Reads a field.
    fn get<T: Stored<W>>(&self, place: Place<W, T>) -> T;
    /// The records of `list`.
    fn iter<T: Stored<W>>(&self, list: List<W, T>) -> impl Iterator<Item = T>;

    /// The goal stack, from the top down.
    fn states(&self) -> List<W, State<W>>;
    /// The selected operator of `state`, or null.
    fn selected(&self, state: State<W>) -> Symbol<W>;

    /// The identifier, attribute and value of `element`.
    fn triple(&self, element: Element<W>) -> [Symbol<W>; 3];
    /// Whether rules can match `element`.
    fn in_working_memory(&self, element: Element<W>) -> bool;
    /// Whether input or the architecture made `element`.
    fn is_given(&self, element: Element<W>) -> bool;
    /// Whether `element` has o-support from the top state, for which no preference is kept.
    fn is_persistent(&self, element: Element<W>) -> bool;
    /// Whether `preference` outlasts its instantiation.
    fn is_o_supported(&self, preference: Preference<W>) -> bool;

    /// The chunks, newest first.
    fn chunks(&self) -> List<W, Production<W>>;
    /// What `node` does.
    fn node_kind(&self, node: Node<W>) -> NodeKind;
    /// The binding of the identifier that the tokens of `memory` wait on.
    fn awaited(&self, memory: Node<W>) -> Symbol<W>;
    /// The identifier, attribute and value of `clause`.
    fn operands(&self, clause: Clause<W>) -> [Symbol<W>; 3];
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

    fn selected(&self, state: State<W>) -> Symbol<W> {
        self.selected(state)
    }

    fn triple(&self, element: Element<W>) -> [Symbol<W>; 3] {
        self.triple(element)
    }

    fn in_working_memory(&self, element: Element<W>) -> bool {
        self.in_working_memory(element)
    }

    fn is_given(&self, element: Element<W>) -> bool {
        self.is_given(element)
    }

    fn is_persistent(&self, element: Element<W>) -> bool {
        self.is_persistent(element)
    }

    fn is_o_supported(&self, preference: Preference<W>) -> bool {
        self.is_o_supported(preference)
    }

    fn chunks(&self) -> List<W, Production<W>> {
        Globals::chunks()
    }

    fn node_kind(&self, node: Node<W>) -> NodeKind {
        self.node_kind(node)
    }

    fn awaited(&self, memory: Node<W>) -> Symbol<W> {
        self.awaited(memory)
    }

    fn operands(&self, clause: Clause<W>) -> [Symbol<W>; 3] {
        self.operands(clause)
    }
}
