//! Turning grounds and results into a chunk or a justification, in the running network.
//!
//! An identifier's variable is the binding of its first mention as seen from before the first
//! condition, which is negative. Adding a condition's position gives the binding as seen from it.

use crate::clause::Operands;
use crate::fire::{Instantiation, Work};
use crate::heap::Globals;
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Clause, Event, Field, Identifier, Kind, Machine, Node, Observation};
use crate::{Place, Production, ProductionKind, Symbol, Word};

/// How soon a condition should be matched, least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// It binds nothing new.
    Filter,
    /// It leads to a new identifier.
    Step,
    /// It leads to a state that nothing else does.
    Root,
    Negation,
    /// It cannot be placed, or not yet.
    Unready,
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Adds a rule for [`Globals::grounds`] and [`Globals::results`]. Returns its instantiation
    /// on those grounds, as one that has fired; or null if they no longer hold, or if the chunk
    /// is a duplicate.
    pub(super) fn learn_rule(&mut self, chunk: bool, work: Work) -> Instantiation<W> {
        self.set(Globals::building_chunk(), chunk);
        self.add_goal_tests();
        let (mut node, mut position) = (self.top_node(), W::from(DEPTH_STEP));
        while let Some(ground) = self.next_ground() {
            self.place(ground);
            let condition = self.copy_clause(ground);
            if self.variablize_condition(condition, position, chunk) {
                self.machine.observe(Observation::Condition(ground));
                node = self.add_condition(node, condition);
                position = position.offset(DEPTH_STEP);
            } else {
                self.free_clause(condition);
            }
        }
        while let Some(ground) = self.pop(Globals::<W>::placed()) {
            self.push(Globals::grounds(), ground);
        }

        let instantiation = self.end_rule(node, position, chunk, work);
        self.set(Globals::building_chunk(), false);
        instantiation
    }

    /// Gives the conditions that end at `node` their actions.
    fn end_rule(
        &mut self,
        node: Node<W>,
        position: W,
        chunk: bool,
        work: Work,
    ) -> Instantiation<W> {
        let new_identifiers = self.variablize_results(position, chunk);
        let actions = self.get(Globals::placed().head());
        if let Some(equal) = self.find_production(node, actions) {
            if chunk {
                self.free_clauses(Globals::placed().head());
                self.propagate();
                return Instantiation::NULL;
            }
            // A justification replaces its equal, or each new substate would leave one more.
            let token = self.match_of(self.get(equal.instantiation()));
            if !token.is_null() {
                self.delete_tokens(token);
            }
        }
        self.set(Globals::placed().head(), Clause::NULL);
        let kind = match chunk {
            true => ProductionKind::PLAIN,
            false => ProductionKind::NEW_JUSTIFICATION,
        };
        let production = self.add_production(node, kind, actions, new_identifiers);
        self.machine.observe(Observation::Learned(production));
        let instantiation = self.claim_instantiation(production, position, work, chunk);
        if chunk {
            self.push(Globals::chunks(), production);
            self.machine.report(Event::Learn, W::ZERO);
        } else {
            self.set(production.kind(), ProductionKind::JUSTIFICATION);
            self.set(production.instantiation(), instantiation);
            if instantiation.is_null() {
                self.push(Globals::retired(), production);
            }
        }
        instantiation
    }

    /// Adds `(root ^goal <s>)` for each state that the grounds augment.
    fn add_goal_tests(&mut self) {
        let root = self.get(Globals::root()).symbol();
        let mut states = self.walk(Globals::<W>::states());
        while let Some(state) = states.next(self) {
            let id = self.get(state.id()).symbol();
            let tested = self.iter(Globals::<W>::grounds()).any(|ground| {
                self.get(ground.id()) == id && self.get(ground.kind()) == Kind::POSITIVE
            });
            if tested {
                let test = self.new_clause(Kind::POSITIVE, root, Symbol::goal(), id);
                self.push(Globals::grounds(), test);
            }
        }
    }

    fn place(&mut self, ground: Clause<W>) {
        self.remove(Globals::grounds(), ground);
        self.push(Globals::placed(), ground);
    }

    fn is_bound(&self, symbol: Symbol<W>) -> bool {
        self.variable_for(symbol).0 < W::ZERO
    }

    /// The ground to match next. The order depends on the conditions and hardly on how they were
    /// found, so that equal chunks share their nodes and are seen to be duplicates.
    fn next_ground(&self) -> Option<Clause<W>> {
        let (mut best, mut best_rank) = (None, Rank::Unready);
        for ground in self.iter(Globals::<W>::grounds()) {
            let rank = self.rank(ground);
            if rank < best_rank
                || rank == best_rank && best.is_some_and(|best| self.precedes(ground, best))
            {
                (best, best_rank) = (Some(ground), rank);
            }
        }
        best
    }

    fn rank(&self, ground: Clause<W>) -> Rank {
        let value = self.get(ground.value());
        let binds = value.as_identifier().is_some() && !self.is_bound(value);
        match self.get(ground.kind()) {
            Kind::NOT_EQUAL => Rank::Unready,
            Kind::POSITIVE if self.get(ground.attribute()) == Symbol::goal() && binds => Rank::Root,
            Kind::POSITIVE if !self.is_bound(self.get(ground.id())) => Rank::Unready,
            Kind::POSITIVE if binds => Rank::Step,
            Kind::POSITIVE => Rank::Filter,
            _ => Rank::Negation,
        }
    }

    /// Orders conditions by their operands, the most recently bound identifier first.
    fn precedes(&self, a: Clause<W>, b: Clause<W>) -> bool {
        let key = |place| match self.get(place) {
            symbol if Symbol::as_identifier(symbol).is_some() => self.variable_for(symbol),
            constant => constant,
        };
        Operands::ALL
            .map(|at| (key(a.operand(at)), key(b.operand(at))))
            .find(|(a, b)| a != b)
            .is_some_and(|(a, b)| a < b)
    }

    /// The binding of `symbol` as seen from `position`.
    fn binding_for(&self, symbol: Symbol<W>, position: W) -> Symbol<W> {
        Symbol(self.variable_for(symbol).0.plus(position))
    }

    /// Replaces the identifiers in a condition with bindings. Returns false for a negation that
    /// is not about the grounds.
    fn variablize_condition(&mut self, condition: Clause<W>, position: W, chunk: bool) -> bool {
        if self.get(condition.kind()) != Kind::POSITIVE {
            return self.variablize_negation(condition, position, chunk);
        }
        let id = self.get(condition.id());
        self.bind(id, Field::Id, position);
        self.set_operand(condition.id(), self.binding_for(id, position));
        self.variablize_field(
            condition,
            condition.attribute(),
            Field::Attribute,
            position,
            chunk,
        );
        self.variablize_field(condition, condition.value(), Field::Value, position, chunk);

        let mut grounds = self.walk(Globals::<W>::grounds());
        while let Some(ground) = grounds.next(self) {
            let (a, b) = (self.get(ground.id()), self.get(ground.value()));
            if self.get(ground.kind()) == Kind::NOT_EQUAL && self.is_bound(a) && self.is_bound(b) {
                self.place(ground);
                let (a, b) = (self.binding_for(a, position), self.binding_for(b, position));
                self.add_test(condition, Kind::NOT_EQUAL, a.min(b), a.max(b));
            }
        }
        true
    }

    /// Makes `field` of the condition at `position` the binding of `symbol`, if it has none.
    fn bind(&mut self, symbol: Symbol<W>, field: Field, position: W) -> bool {
        let unbound = !self.is_bound(symbol);
        if unbound {
            let variable = Symbol(Symbol::binding(W::ZERO, field).0.minus(position));
            self.set(Identifier::from_symbol(symbol).variable(), variable);
        }
        unbound
    }

    fn variablize_field(
        &mut self,
        condition: Clause<W>,
        place: Place<W, Symbol<W>>,
        field: Field,
        position: W,
        chunk: bool,
    ) {
        let symbol = self.get(place);
        let equal = if symbol.as_identifier().is_none() {
            // No alpha memory has a value but no attribute.
            if !self.get(condition.attribute()).is_null() {
                return;
            }
            symbol
        } else if !self.bind(symbol, field, position) {
            self.binding_for(symbol, position)
        } else if chunk {
            Symbol::NULL
        } else {
            symbol
        };
        if !equal.is_null() {
            let this = Symbol::binding(W::ZERO, field);
            self.add_test(condition, Kind::EQUAL, this, equal);
        }
        self.set_operand(place, Symbol::NULL);
    }

    fn add_test(&mut self, condition: Clause<W>, kind: Kind, left: Symbol<W>, right: Symbol<W>) {
        let test = self.new_clause(kind, left, Symbol::NULL, right);
        self.add_unique(condition.inner().head(), test);
    }

    /// Returns false if `clause` must be left out: a condition on something that the grounds do
    /// not bind, or in a chunk a test against such an identifier.
    fn variablize_negation(&mut self, clause: Clause<W>, mut position: W, chunk: bool) -> bool {
        let conjunction = self.get(clause.kind()) == Kind::CONJUNCTION;
        for at in Operands::SIDES {
            let place = clause.operand(at);
            let operand = self.get(place);
            if self.is_bound(operand) {
                self.set_operand(place, self.binding_for(operand, position));
            }
        }
        if !conjunction && !self.get(clause.id()).is_variable()
            || chunk && self.get(clause.value()).as_identifier().is_some()
        {
            return false;
        }
        if self.get(clause.kind()) == Kind::ONE_OF {
            return true;
        }
        let mut clauses = self.walk(clause.inner());
        while let Some(inner) = clauses.next(self) {
            if conjunction {
                position = position.offset(DEPTH_STEP);
            }
            if !self.variablize_negation(inner, position, chunk) {
                if conjunction {
                    return false;
                }
                self.remove(clause.inner(), inner);
                self.free_clause(inner);
            }
        }
        true
    }

    /// Lists the actions in [`Globals::placed`], and counts a chunk's new identifiers.
    fn variablize_results(&mut self, position: W, chunk: bool) -> W {
        let mut new_identifiers = W::ZERO;
        let mut results = self.walk(Globals::<W>::results());
        while let Some(result) = results.next(self) {
            let action: Clause<W> = self.allocate();
            self.set(action.kind(), self.get(result.kind()));
            for at in Operands::ALL {
                let mut operand = self.get(result.operand(at));
                if self.is_bound(operand) {
                    operand = self.binding_for(operand, position);
                } else if chunk && let Some(id) = operand.as_identifier() {
                    if !self.get(id.variable()).is_new_identifier() {
                        self.set(id.variable(), Symbol::new_identifier(new_identifiers));
                        new_identifiers = new_identifiers.offset(1);
                    }
                    operand = self.get(id.variable());
                }
                self.set_operand(action.operand(at), operand);
            }
            self.push(Globals::placed(), action);
        }
        new_identifiers
    }

    /// Finds the new rule's match on the grounds themselves, and keeps it from firing. A
    /// justification loses any other match.
    fn claim_instantiation(
        &mut self,
        production: Production<W>,
        position: W,
        work: Work,
        chunk: bool,
    ) -> Instantiation<W> {
        let mut own = Instantiation::NULL;
        let mut agenda = self.walk(Globals::<W>::agenda());
        while let Some(instantiation) = agenda
            .next(self)
            .filter(|new| self.get(new.production()) == production)
        {
            let on_grounds = self.iter(Globals::<W>::grounds()).all(|ground| {
                Operands::ATTRIBUTE_AND_VALUE.into_iter().all(|at| {
                    let symbol = self.get(ground.operand(at));
                    !self.is_bound(symbol)
                        || self.bound(self.binding_for(symbol, position), instantiation.token())
                            == symbol
                })
            });
            if on_grounds && own.is_null() {
                own = instantiation;
                self.mark_fired(own, work);
            } else if !chunk {
                self.delete_tokens(instantiation.token());
            }
        }
        own
    }
}
