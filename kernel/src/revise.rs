//! Meddling with an agent that has started. Only a host's debugger and its tests do this.

use crate::fire::Pending;
use crate::heap::Globals;
use crate::memory::Maker;
use crate::{Agent, Identifier, Machine, Production, Stored, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Finishes matching the input so far. Rules may be added or removed only after this.
    pub fn match_input(&mut self) {
        self.propagate();
    }

    /// Removes a rule or chunk. Its instantiations retract in the next wave.
    ///
    /// Its own cell is kept, since those and the derivations of its firings still name it.
    pub fn remove_production(&mut self, production: Production<W>) {
        let node = production.node();
        let parent = self.get(node.parent());
        let mut partial_matches = self.walk(self.memory_of(parent).tokens());
        while let Some(token) = partial_matches.next(self) {
            let mut children = self.walk(token.children());
            while let Some(child) = children.next(self) {
                if self.get(child.node()) == node {
                    self.delete_tokens(child);
                }
            }
        }
        self.remove(Globals::chunks(), production);
        if !self.is_permanent(production) {
            self.free_clauses(production.actions().head());
        }
        self.disown(node);
        self.prune(parent);
    }

    /// Changes the order in which the waiting instantiations fire, which Soar leaves open. Each
    /// for which `chosen` says so moves to the front.
    pub fn shuffle_agenda(&mut self, mut chosen: impl FnMut() -> bool) {
        let mut agenda = self.walk(Globals::<W>::agenda());
        while let Some(instantiation) = agenda.next(self) {
            if matches!(self.pending(instantiation), Pending::Assertion(..)) && chosen() {
                self.take(Globals::agenda(), instantiation);
                self.push(Globals::agenda(), instantiation);
            }
        }
    }

    /// Forgets all that [`Agent::add_singleton`] has said.
    pub fn remove_singletons(&mut self) {
        self.free_clauses(Globals::singletons().head());
    }

    /// Removes an element that rules made, with all its preferences, if there is one.
    pub fn remove_element(&mut self, id: W, attribute: W, value: W) {
        let id = Identifier::from_word(id);
        let element = self.find_element(id, Symbol(attribute), Symbol(value), Maker::Rules);
        if !element.is_null() {
            self.delete_element(element);
        }
    }
}
