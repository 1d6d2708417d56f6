//! Identities: which symbols in a substate's firings came through the same variable.
//!
//! An operand of a derivation is one of three things.
//!
//! | Operand | Stands for | In a chunk |
//! |---|---|---|
//! | an identity | whatever a variable matched in a higher state | a variable |
//! | an identifier | itself: it is local, or the architecture handed it down | a variable |
//! | a constant | itself: a rule spelt it out or computed it | that constant |
//!
//! A variable that matches a local element takes over the operand of the action that made it.
//! Where two operands must be equal, the derivation says so, and a backtrace that meets this
//! unifies them. An identity that is unified with a constant is thereby pinned.
//!
//! An agent that does not learn has no identities.

use crate::heap::{Count, Globals};
use crate::memory::identifier_flag;
use crate::settings::option;
use crate::symbol::DEPTH_STEP;
use crate::{
    Agent, Clause, Element, Field, Identifier, Level, Machine, Stored, Symbol, Token, Word,
};

record! {
    /// A variable of one firing. It passes for an identifier that no state reaches, so clauses
    /// hold it, and rules bind it, as they do any other.
    pub(crate) Identity over Identifier {
        /// What the variable matched. The identity holds it.
        pub(crate) symbol: Symbol<W> = 2 over elements,
        /// While its firing is noted: the token that bound it, plus the field.
        origin: Count<W> = 3 over links,
        /// During a backtrace: the operand that it was unified with, or null.
        equal: Symbol<W> = 4 over anchor,
    }
    links {
        pub(crate) IDENTITIES = 0 over UNSETTLED,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Whether any state may learn.
    #[inline(always)]
    pub(crate) fn learns(&self) -> bool {
        self.has(
            Globals::options(),
            option::LEARN_IN_MARKED | option::LEARN_IN_UNMARKED,
        )
    }

    pub(super) fn is_identity(&self, operand: Symbol<W>) -> bool {
        operand
            .as_identifier()
            .is_some_and(|id| self.has(id.flags(), identifier_flag::IDENTITY))
    }

    /// The symbol that `operand` stood for in its firing.
    pub(crate) fn matched(&self, operand: Symbol<W>) -> Symbol<W> {
        match operand.as_identifier() {
            Some(id) if self.has(id.flags(), identifier_flag::IDENTITY) => {
                self.get(Identity(operand.0).symbol())
            }
            _ => operand,
        }
    }

    /// The same for an operand of `clause`.
    #[cfg_attr(for_size, inline(never))]
    pub(super) fn matched_at(&self, clause: Clause<W>, at: i16) -> Symbol<W> {
        self.matched(self.get(clause.operand(at)))
    }

    /// The operand for `binding` in the firing in hand, as seen from after [`Globals::token`].
    #[inline(always)]
    pub(super) fn identify(&mut self, mut binding: Symbol<W>) -> Symbol<W> {
        let mut token = self.get(Globals::token());
        let symbol = self.bound(binding, token);
        if !self.learns()
            || symbol
                .as_identifier()
                .is_some_and(|id| self.is_local(id) || id == self.get(Globals::root()))
        {
            return symbol;
        }
        // Back to the attribute or value that bound the variable.
        loop {
            binding = Symbol(binding.0.offset(-DEPTH_STEP));
            if binding.0 < DEPTH_STEP.into() {
                if binding != Symbol::binding(W::ZERO, Field::Id) {
                    break;
                }
                binding = self.awaited(self.join_of(token));
            }
            token = self.get(token.parent());
        }
        let field = match binding == Symbol::binding(W::ZERO, Field::Value) {
            true => Field::Value,
            false => Field::Attribute,
        };
        match self.handed_down(self.get(token.element()), field) {
            free if free.is_null() => self.identity_for(token, field, symbol),
            call if call.is_variable() => symbol,
            operand => operand,
        }
    }

    /// The operand or the call that made `field` of a local element. It is null for what a chunk
    /// must find for itself: a part of a higher element, or a constant of the architecture's.
    pub(super) fn handed_down(&self, element: Element<W>, field: Field) -> Symbol<W> {
        if !self.is_local(self.get(element.id())) {
            return Symbol::NULL;
        }
        let symbol = self.get(element.field(field));
        let support = self.support_of(element);
        if support.is_null() {
            return symbol.as_identifier().map_or(Symbol::NULL, |_| symbol);
        }
        match self.action_of(support) {
            plain if plain.is_null() => symbol,
            action => self.get(action.field(field)),
        }
    }

    /// The one identity of the firing in hand for `field` of the last element of `token`.
    #[inline(never)]
    fn identity_for(&mut self, token: Token<W>, field: Field, symbol: Symbol<W>) -> Symbol<W> {
        let origin = Count(token.word().offset(field as i16));
        let known = self
            .iter(Globals::<W>::identities())
            .find(|identity| self.get(identity.origin()) == origin);
        if let Some(identity) = known {
            return Symbol(identity.0);
        }
        let id: Identifier<W> = self.allocate();
        self.set(id.level(), Level::UNKNOWN);
        self.set(id.flags(), identifier_flag::IDENTITY);
        let identity = Identity(id.word());
        self.set(identity.origin(), origin);
        self.set_operand(identity.symbol(), symbol);
        self.remember(identity);
        id.symbol()
    }

    /// The operand that stands for all those that were unified with `operand`.
    pub(super) fn representative(&self, mut operand: Symbol<W>) -> Symbol<W> {
        while self.is_identity(operand) {
            match self.get(Identity(operand.0).equal()) {
                equal if equal.is_null() => break,
                equal => operand = equal,
            }
        }
        operand
    }

    /// Makes two operands that matched the same symbol one, for the backtrace in hand.
    pub(super) fn unify(&mut self, a: Symbol<W>, b: Symbol<W>) {
        let (mut a, mut b) = (self.representative(a), self.representative(b));
        if !self.is_identity(a) {
            (a, b) = (b, a);
        }
        if a != b && self.is_identity(a) {
            self.set(Identity(a.0).equal(), b);
            self.remember(Identity(a.0));
        }
    }

    fn remember(&mut self, identity: Identity<W>) {
        self.hold(Symbol(identity.0));
        self.push(Globals::identities(), identity);
    }

    /// Ends a firing or a backtrace. Its identities are apart again, and those unused are freed.
    pub(super) fn forget_identities(&mut self) {
        while let Some(identity) = self.pop(Globals::<W>::identities()) {
            self.set(identity.equal(), Symbol::NULL);
            self.release(Symbol(identity.0));
        }
    }
}
