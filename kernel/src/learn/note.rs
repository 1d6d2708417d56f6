//! Noting what the firing in hand has tested and made, in its derivation.

use super::Derivation;
use super::derivation::{MAX_GENERATION, flag};
use super::rewrite::Rewrite;
use crate::clause::Operands;
use crate::fire::Instantiation;
use crate::heap::Globals;
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Clause, Element, Field, Kind, Level, Machine, Node, NodeKind};
use crate::{Preference, Symbol, Token, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Starts the derivation of an instantiation that is about to fire at `level`.
    #[inline(never)]
    pub(crate) fn derive(&mut self, instantiation: Instantiation<W>, level: Level) {
        let derivation = self.new_derivation(instantiation, level);
        if W::INDEXED {
            self.set(
                derivation.production(),
                self.get(instantiation.production()),
            );
        }
        let mut token = instantiation.token();
        while !self.get(token.parent()).is_null() {
            let element = self.get(token.element());
            if element.is_null() {
                self.note_negation(token);
            } else if self.learns() {
                self.note_condition(token);
            } else {
                self.note_matched(element);
            }
            token = self.get(token.parent());
        }
    }

    /// The node of the last condition that `token` has matched.
    #[inline(always)]
    pub(super) fn join_of(&self, token: Token<W>) -> Node<W> {
        self.get(self.get(token.node()).parent())
    }

    #[cfg_attr(for_size, inline(never))]
    pub(super) fn note(&mut self, condition: Clause<W>) {
        self.push(self.get(Globals::derivation()).conditions(), condition);
    }

    /// Notes the positive condition that `token` ends in, with its identities and its tests.
    #[inline(never)]
    fn note_condition(&mut self, token: Token<W>) {
        let join = self.join_of(token);
        if W::HOST && self.is_empty(join.clauses()) {
            return self.note_plain_condition(join, token);
        }
        let condition = self.condition_of(join);
        if self.get(condition.attribute()).is_null() {
            self.set(
                condition.attribute(),
                Symbol::binding(W::ZERO, Field::Attribute),
            );
        }
        if self.get(condition.value()).is_null() {
            self.set(condition.value(), Symbol::binding(W::ZERO, Field::Value));
        }
        // Its own element is the last of the token, so it lies one step before the token's end.
        self.set(Globals::token(), token);
        self.rewrite(condition, (-DEPTH_STEP).into(), Rewrite::Identify);
        while let Some(test) = self.pop(condition.inner()) {
            // A test of an operand against itself would pass wherever it is made.
            match self.get(test.id()) == self.get(test.value()) {
                true => self.free_clause(test),
                false => self.note(test),
            }
        }
        self.note_ground(self.get(token.element()), condition);
    }

    /// The same for a condition with no tests, which is quicker without a copy of it.
    #[inline(always)]
    fn note_plain_condition(&mut self, join: Node<W>, token: Token<W>) {
        self.set(Globals::token(), token);
        let id = self.identify(Symbol(self.awaited(join).0.offset(DEPTH_STEP)));
        let (attribute, value) = (self.attribute_of(join), self.value_of(join));
        let mut operand = |constant: Symbol<W>, field| match constant {
            any if any.is_null() => self.identify(Symbol::binding(1.into(), field)),
            constant => constant,
        };
        let attribute = operand(attribute, Field::Attribute);
        let value = operand(value, Field::Value);
        self.note_element(self.get(token.element()), id, attribute, value);
    }

    /// Notes that `condition` matched `element`, and frees it.
    pub(super) fn note_ground(&mut self, element: Element<W>, condition: Clause<W>) {
        let [id, attribute, value] = self.operands(condition);
        self.note_element(element, id, attribute, value);
        self.free_clause(condition);
    }

    /// Notes `element`, with its own symbols for operands.
    #[inline(always)]
    pub(crate) fn note_matched(&mut self, element: Element<W>) {
        let [id, attribute, value] = self.triple(element);
        self.note_element(element, id, attribute, value);
    }

    /// Notes a higher element itself, and of a local one where it came from.
    fn note_element(
        &mut self,
        element: Element<W>,
        mut id: Symbol<W>,
        mut attribute: Symbol<W>,
        value: Symbol<W>,
    ) {
        let owner = self.get(element.id());
        if self.is_local(owner) {
            self.note_local(element, attribute, value);
            let found = self.get(element.attribute());
            if !self.is_given(element) || found != Symbol::item() && found != Symbol::non_numeric()
            {
                // If the object is returned before the backtrace, this becomes a ground after all.
                let source = self.source_of(element);
                return match self.learns() && !self.is_state(owner) {
                    true => self.note_source(source, id, attribute, value),
                    false => self.note_reason(source),
                };
            }
            id = self
                .get(self.state_at(self.firing_level().above()).id())
                .symbol();
            attribute = Symbol::proposal();
        } else if owner == self.get(Globals::root()) {
            return;
        }
        let ground = self.new_clause(Kind::POSITIVE, id, attribute, value);
        self.note(ground);
    }

    /// Notes what follows from a test of a local element, apart from its source.
    #[inline(always)]
    fn note_local(&mut self, element: Element<W>, attribute: Symbol<W>, value: Symbol<W>) {
        if self.learns() {
            self.note_origin(element, Field::Attribute, attribute);
            self.note_origin(element, Field::Value, value);
        }
        let attribute = self.get(element.attribute());
        let is_given = self.is_given(element);
        if attribute == Symbol::proposal() || is_given && attribute == Symbol::operator() {
            self.note_operator_test(is_given);
        } else if is_given && attribute == Symbol::quiescence() {
            self.raise(self.get(Globals::derivation()).flags(), flag::QUIESCENT);
        }
    }

    /// Notes that `operand` is what an earlier firing put in `field` of a local element. If that
    /// was computed, the chunk holds only for the same arguments.
    fn note_origin(&mut self, element: Element<W>, field: Field, operand: Symbol<W>) {
        let mut origin = self.handed_down(element, field);
        if let Some(call) = Clause::from_operand(origin) {
            if self.machine.pins_arguments(self.get(call.kind())) {
                self.rewrite(call, W::ZERO, Rewrite::Pin);
                self.rewrite_all(call.rest(), W::ZERO, Rewrite::Pin);
            }
            origin = self.get(element.field(field));
        }
        if !origin.is_null() {
            self.equate(operand, origin);
        }
    }

    /// Notes that two operands are equal, unless that says nothing.
    pub(super) fn equate(&mut self, a: Symbol<W>, b: Symbol<W>) {
        if a != b && (self.is_identity(a) || self.is_identity(b)) {
            let test = self.new_clause(Kind::EQUAL, a, Symbol::NULL, b);
            self.note(test);
        }
    }

    /// Notes that the firing in hand rests on `source`, unless that is null.
    pub(super) fn note_reason(&mut self, source: Derivation<W>) {
        self.note_source(source, Symbol::NULL, Symbol::NULL, Symbol::NULL);
    }

    /// The same, with the operands of the element that it made.
    fn note_source(
        &mut self,
        source: Derivation<W>,
        id: Symbol<W>,
        attribute: Symbol<W>,
        value: Symbol<W>,
    ) {
        if source.is_null() {
            return;
        }
        let condition = self.new_clause(Kind::LOCAL, id, attribute, value);
        let derivation = self.get(Globals::derivation());
        self.set_source(condition, source);
        let generation = self.get(source.generation());
        if generation >= self.get(derivation.generation()) {
            self.set(derivation.generation(), MAX_GENERATION.min(generation + 1));
        }
        self.add_unique(derivation.conditions().head(), condition);
    }

    /// Notes the negation that `token` ends in, unless it is plainly about local memory.
    fn note_negation(&mut self, token: Token<W>) {
        let (node, token) = (self.join_of(token), self.get(token.parent()));
        if self.is_local_negation(node, token) {
            let derivation = self.get(Globals::derivation());
            return self.raise(derivation.flags(), flag::LOCAL_NEGATION);
        }
        let negation = self.condition_of(node);
        self.set(Globals::token(), token);
        self.rewrite(negation, W::ZERO, Rewrite::Identify);
        self.note(negation);
    }

    /// Whether `node` negates an element of a local identifier, or a group that starts from the
    /// substate itself. Any other group might yet be about an object that is returned.
    fn is_local_negation(&self, node: Node<W>, token: Token<W>) -> bool {
        let is_group = self.node_kind(node) == NodeKind::CONJUNCTIVE;
        let mut id = self.awaited(node);
        if is_group {
            id = self.get(self.get(node.clauses().head()).id());
            if id.is_variable() {
                id = Symbol(id.0.offset(-DEPTH_STEP));
            }
        }
        match self.bound(id, token).as_identifier() {
            Some(id) => self.is_local(id) && (!is_group || self.is_state(id)),
            None => !is_group,
        }
    }

    /// Saves a cell for each condition that has nothing but a source, by having another carry that
    /// source: one with none of its own, or with the same. A referent marks the carrier.
    #[inline(never)]
    pub(super) fn tuck_sources(&mut self, derivation: Derivation<W>) {
        let mut rest = derivation.conditions();
        while let Some(bare) = self.first(rest) {
            let Some(carrier) = self.carrier_for(bare, derivation) else {
                rest = bare.rest();
                continue;
            };
            let source = self.get(bare.source());
            self.set(bare.source(), self.get(carrier.source()));
            self.set(carrier.source(), source);
            self.set(carrier.referent(), Symbol::t());
            self.pop(rest);
            self.free_clause(bare);
        }
    }

    fn carrier_for(&self, bare: Clause<W>, derivation: Derivation<W>) -> Option<Clause<W>> {
        if self.kind_of(bare) != Kind::LOCAL || !self.get(bare.id()).is_null() {
            return None;
        }
        self.iter(derivation.conditions()).find(|&other| {
            let own = self.get(other.source());
            other != bare && (own.is_null() || own == self.get(bare.source()))
        })
    }

    /// Hears that `action` has made `preference`.
    #[inline(never)]
    pub(crate) fn note_action(&mut self, action: Clause<W>, preference: Preference<W>) {
        // A result that is made again has its action from the backtrace.
        if let Some(general) = self.pop(Globals::actions()) {
            return self.keep_action(general, preference);
        }
        let action = self.copy_clause(action);
        self.rewrite(action, W::ZERO, Rewrite::Identify);
        if W::HOST && self.deep_copy_in(action).is_some() {
            // A chunk tests what was copied, and makes that structure itself.
            self.replace_calls(action, preference);
        }
        self.keep_action(action, preference);
    }

    /// Pins the arguments of an action's calls, and puts what they made in their place.
    fn replace_calls(&mut self, action: Clause<W>, preference: Preference<W>) {
        self.rewrite_all(action.inner(), W::ZERO, Rewrite::Pin);
        self.free_clauses(action.inner().head());
        let [id, attribute, value] = self.triple(self.get(preference.element()));
        let made = [id, attribute, value, self.get(preference.referent())];
        for (at, symbol) in Operands::ALL.zip(made) {
            if Clause::from_operand(self.get(action.operand(at))).is_some() {
                self.hold(symbol);
                self.set(action.operand(at), symbol);
            }
        }
    }

    /// Gives `action` to the derivation, or frees it if a chunk would get nothing from it that
    /// `preference` does not say.
    fn keep_action(&mut self, action: Clause<W>, preference: Preference<W>) {
        let is_general = Operands::ALL.into_iter().any(|at| {
            let operand = self.get(action.operand(at));
            operand.is_variable() || self.is_identity(operand)
        });
        if !is_general {
            return self.free_clause(action);
        }
        self.set(action.made(), preference);
        self.push(self.get(Globals::derivation()).actions(), action);
    }
}
