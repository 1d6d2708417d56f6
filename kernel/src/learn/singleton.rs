//! Singletons: elements that are taken to be the only ones of their identifier and attribute.
//!
//! Two grounds that matched the same singleton share a variable in the chunk. Otherwise each has
//! its own, and the chunk also matches where they find different elements.

use crate::clause::Operands;
use crate::heap::Globals;
use crate::settings::option;
use crate::{Agent, Clause, Kind, Machine, Stored, Symbol, Word};

code! {
    /// A set of the types of symbol that a singleton's pattern tells apart.
    SymbolTypes {
        /// A state.
        STATE = 1,
        /// A selected operator.
        OPERATOR = 2,
        /// Any other identifier.
        IDENTIFIER = 4,
        /// A number or a symbolic constant.
        CONSTANT = 8,
        /// All of these.
        ANY = 15,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Says that elements with `attribute` are singletons if their identifier and value have these
    /// types, and otherwise are not. It overrides what was said of that attribute before.
    pub fn add_singleton(&mut self, id: SymbolTypes, attribute: Symbol<W>, value: SymbolTypes) {
        let [id, value] = [id, value].map(|types| Symbol(types.word()));
        let pattern = self.new_clause(Kind::POSITIVE, id, attribute, value);
        self.push(Globals::singletons(), pattern);
    }

    /// Unifies the value of a new ground with that of an earlier one for the same singleton.
    #[inline(never)]
    pub(super) fn unify_singleton(&mut self, ground: Clause<W>) {
        let twin = self.iter(Globals::<W>::grounds()).find(|&other| {
            self.kind_of(other) == Kind::POSITIVE
                && Operands::ALL
                    .into_iter()
                    .all(|at| self.matched_at(other, at) == self.matched_at(ground, at))
        });
        if let Some(twin) = twin
            && self.is_singleton(ground)
        {
            self.unify(self.get(ground.value()), self.get(twin.value()));
        }
    }

    fn is_singleton(&self, ground: Clause<W>) -> bool {
        let attribute = self.matched(self.get(ground.attribute()));
        let pattern = self
            .iter(Globals::<W>::singletons())
            .find(|pattern| self.get(pattern.attribute()) == attribute);
        match pattern {
            Some(pattern) => Operands::SIDES.into_iter().all(|at| {
                let symbol = self.matched_at(ground, at);
                self.type_of(symbol).0 & self.get(pattern.operand(at)).0.low() != 0
            }),
            None => {
                self.has(Globals::options(), option::ALL_SINGLETONS)
                    && attribute.has_type_of(Symbol::t())
            }
        }
    }

    fn type_of(&self, symbol: Symbol<W>) -> SymbolTypes {
        let selects = |state| self.selected(state) == symbol;
        match symbol.as_identifier() {
            None => SymbolTypes::CONSTANT,
            Some(id) if self.is_state(id) => SymbolTypes::STATE,
            Some(_) if self.iter(Globals::states()).any(selects) => SymbolTypes::OPERATOR,
            Some(_) => SymbolTypes::IDENTIFIER,
        }
    }
}
