//! Derivations: what a firing in a substate tested, kept for as long as it may be backtraced.
//!
//! A derivation copies the symbols that it needs, so it outlasts the tokens and the elements.

use super::backtrace::MAX_GENERATION;
use crate::clause::Operands;
use crate::fire::Instantiation;
use crate::heap::{Count, Globals};
use crate::memory::{identifier_flag, preference_flag};
use crate::settings::option;
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Clause, Element, Identifier, Kind, Level, Machine, Node, NodeKind};
use crate::{PreferenceKind, Production, Symbol, Token, Word, clause};

pub(super) mod flag {
    /// It rests on `^quiescence t`, so nothing may be learned from it.
    pub const QUIESCENT: i16 = 1;
    /// The backtrace in hand has reached it.
    pub const TRACED: i16 = 2;
    /// What it rests on is in the goal dependency set.
    pub const IN_DEPENDENCIES: i16 = 4;
}

record! {
    /// The conditions of one firing, with the symbols that they matched.
    pub(crate) Derivation {
        pub level: Level = 1,
        holds: Count<W> = 3,
        /// The length of the longest chain of local derivations behind it, up to the most allowed.
        pub(super) generation: i16 = 4,
        pub(super) flags: i16 = 5,
        /// The rule that fired, or null for a result's justification or chunk.
        pub(super) production: Production<W> = 6,
        /// The instantiation. It is there only while it fires or has i-supported preferences.
        pub(super) instantiation: Instantiation<W> = 7,
    }
    lists {
        /// The sources of its local elements, the higher elements, the negations, and the `<>`
        /// tests between identifiers.
        pub(super) conditions: Clause<W> = 2 by clause::NEXT,
    }
    links {
        pub(crate) DERIVATIONS = 0,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// A derivation with no conditions, held once.
    pub(super) fn new_derivation(&mut self, level: Level) -> Derivation<W> {
        let derivation: Derivation<W> = self.allocate();
        self.set(derivation.level(), level);
        self.add(derivation.holds(), 1);
        derivation
    }

    #[inline(always)]
    pub(crate) fn hold_derivation(&mut self, derivation: Derivation<W>) {
        if !derivation.is_null() {
            self.add(derivation.holds(), 1);
        }
    }

    #[inline(always)]
    pub(crate) fn release_derivation(&mut self, derivation: Derivation<W>) {
        if !derivation.is_null() && self.add(derivation.holds(), -1) {
            self.push(Globals::forgotten(), derivation);
        }
    }

    pub(crate) fn free_derivations(&mut self) {
        while let Some(derivation) = self.pop(Globals::<W>::forgotten()) {
            self.free_clauses(derivation.conditions().head());
            self.free(derivation);
        }
    }

    /// The derivation of an instantiation that is about to fire at `level`.
    #[inline(never)]
    pub(crate) fn derive(
        &mut self,
        instantiation: Instantiation<W>,
        level: Level,
    ) -> Derivation<W> {
        let derivation = self.new_derivation(level);
        self.set(
            derivation.production(),
            self.get(instantiation.production()),
        );
        self.set(derivation.instantiation(), instantiation);
        let mut token = instantiation.token();
        loop {
            let parent = self.get(token.parent());
            if parent.is_null() {
                return derivation;
            }
            let (node, element) = (
                self.get(self.get(token.node()).parent()),
                self.get(token.element()),
            );
            if !element.is_null() {
                self.note_element(derivation, element);
                self.note_inequalities(derivation, node, parent, element);
            } else {
                self.note_negation(derivation, node, parent);
            }
            token = parent;
        }
    }

    /// Notes a higher element itself, and of a local one only where it came from.
    pub(super) fn note_element(&mut self, derivation: Derivation<W>, mut element: Element<W>) {
        let level = self.get(derivation.level());
        let mut id = self.get(element.id());
        let (mut attribute, value) = (self.get(element.attribute()), self.get(element.value()));
        let mut reasons = option::PROHIBITS;
        if self.get(id.level()) >= level && self.is_given(element) {
            if attribute == Symbol::quiescence() {
                return self.raise(derivation.flags(), flag::QUIESCENT);
            } else if attribute == Symbol::item() || attribute == Symbol::non_numeric() {
                id = self.get(self.state_at(level.above()).id());
                attribute = Symbol::proposal();
            } else if attribute == Symbol::operator() {
                attribute = Symbol::proposal();
                element = self.find_element(id, attribute, value, false);
                reasons |= option::ADD_OSK;
            }
        }
        if self.get(id.level()) >= level {
            if attribute == Symbol::proposal() && self.has(Globals::options(), reasons) {
                self.run_filters(self.state_at(level), derivation);
                self.drop_candidates();
            }
            return self.note_source(derivation, self.source_of(element, level));
        }
        if attribute != Symbol::goal() {
            let condition = self.new_clause(Kind::POSITIVE, id.symbol(), attribute, value);
            // If the grounds do not lead to a returned object, its origin is traced instead.
            if self.has(id.flags(), identifier_flag::RETURNED) {
                self.set_source(condition, self.source_of(element, level));
            }
            self.push(derivation.conditions(), condition);
        }
    }

    /// The newest firing at `level`, before this wave, that supports `element`.
    fn source_of(&self, element: Element<W>, level: Level) -> Derivation<W> {
        self.iter(element.preferences())
            .find(|&preference| {
                self.get(preference.kind())
                    .meets(PreferenceKind::ACCEPTABLE | PreferenceKind::REQUIRE)
                    && !self.has(preference.flags(), preference_flag::IN_WAVE)
                    && self.level_of(preference) == level
            })
            .map_or(Derivation::NULL, |preference| {
                self.get(preference.derivation())
            })
    }

    fn note_source(&mut self, derivation: Derivation<W>, source: Derivation<W>) {
        if source.is_null() {
            return;
        }
        let generation = self.get(source.generation());
        if generation >= self.get(derivation.generation()) {
            self.set(derivation.generation(), MAX_GENERATION.min(generation + 1));
        }
        let condition: Clause<W> = self.allocate();
        self.set(condition.kind(), Kind::LOCAL);
        self.set_source(condition, source);
        self.add_unique(derivation.conditions().head(), condition);
    }

    /// Notes the candidates' preferences of these kinds, as reasons for the choice of operator.
    pub(crate) fn note_choices(&mut self, derivation: Derivation<W>, kinds: PreferenceKind) {
        if derivation.is_null() {
            return;
        }
        let mut candidates = self.walk(Globals::<W>::candidates());
        while let Some(candidate) = candidates.next(self) {
            let mut preferences = self.walk(self.get(candidate.proposal()).preferences());
            while let Some(preference) = preferences.next(self) {
                let kind = self.get(preference.kind());
                if kind.meets(kinds)
                    && (kind == PreferenceKind::PROHIBIT
                        || self.has(Globals::options(), option::ADD_OSK))
                    && !self.has(preference.flags(), preference_flag::IN_WAVE)
                    && self.level_of(preference) == self.get(derivation.level())
                {
                    self.note_source(derivation, self.get(preference.derivation()));
                }
            }
        }
    }

    fn note_inequalities(
        &mut self,
        derivation: Derivation<W>,
        join: Node<W>,
        token: Token<W>,
        element: Element<W>,
    ) {
        let mut tests = self.walk(join.clauses());
        while let Some(test) = tests.next(self) {
            if self.get(test.kind()) != Kind::NOT_EQUAL {
                continue;
            }
            let left = self.resolve(self.get(test.id()), token, element);
            let right = self.resolve(self.get(test.value()), token, element);
            if left.as_identifier().is_some() && right.as_identifier().is_some() {
                let inequality = self.new_clause(Kind::NOT_EQUAL, left, Symbol::NULL, right);
                self.push(derivation.conditions(), inequality);
            }
        }
    }

    fn note_negation(&mut self, derivation: Derivation<W>, node: Node<W>, token: Token<W>) {
        if self.node_kind(node) == NodeKind::NEGATIVE {
            let id = self.bound(self.awaited(node), token).as_identifier();
            if id.is_none_or(|id| self.get(id.level()) >= self.get(derivation.level())) {
                return;
            }
        }
        let negation = self.negation_of(node);
        self.instantiate(negation, W::ZERO, token);
        self.push(derivation.conditions(), negation);
    }

    /// Replaces each binding that reaches out of a negation with its value. `inside` is how far
    /// into the negation `clause` lies, as a difference of bindings.
    fn instantiate(&mut self, clause: Clause<W>, mut inside: W, token: Token<W>) {
        for at in Operands::SIDES {
            let place = clause.operand(at);
            let operand = self.get(place);
            let outer = Symbol(operand.0.minus(inside));
            if operand.is_variable() && outer.0 >= DEPTH_STEP.into() {
                self.set_operand(place, self.bound(outer, token));
            }
        }
        let mut clauses = self.walk(clause.inner());
        while let Some(inner) = clauses.next(self) {
            if self.get(clause.kind()) == Kind::CONJUNCTION {
                inside = inside.offset(DEPTH_STEP);
            }
            self.instantiate(inner, inside, token);
        }
    }

    /// The element in working memory that a positive condition names, or null.
    pub(super) fn element_of(&self, condition: Clause<W>) -> Element<W> {
        let id = Identifier::from_symbol(self.get(condition.id()));
        let (attribute, value) = (self.get(condition.attribute()), self.get(condition.value()));
        match self.find_element(id, attribute, value, false) {
            element if !element.is_null() && self.in_working_memory(element) => element,
            _ => self.find_element(id, attribute, value, true),
        }
    }
}
