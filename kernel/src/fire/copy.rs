//! `deep-copy`, which only the host has.

use super::Work;
use crate::heap::Globals;
use crate::{Agent, Clause, Element, Identifier, Kind, Machine, PreferenceKind, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// The call of `deep-copy` that is the value of `action`, if there is one.
    #[inline(always)]
    pub(crate) fn deep_copy_in(&self, action: Clause<W>) -> Option<Clause<W>> {
        let call = Clause::from_operand(self.get(action.value()));
        call.filter(|&call| self.kind_of(call) == Kind::DEEP_COPY)
    }

    /// Has the firing in hand make a copy of all that `original` leads to, shared parts and rings included.
    ///
    /// Meanwhile each original and its copy have each other for their `variable`. The copies are
    /// the newest unsettled identifiers, so that list is also the work that is left.
    #[cold]
    #[inline(never)]
    pub(super) fn deep_copy(&mut self, original: Identifier<W>, work: Work) -> Identifier<W> {
        let older = self.get(Globals::unsettled().head());
        let top = Identifier::from_symbol(self.copy_of(original.symbol()));
        let mut done = older;
        while self.get(Globals::unsettled().head()) != done {
            let newest = self.get(Globals::unsettled().head());
            let mut copies = self.walk(Globals::unsettled());
            while let Some(copy) = copies.next(self).filter(|&copy| copy != done) {
                self.copy_elements(copy, work);
            }
            done = newest;
        }
        let mut copies = self.walk(Globals::<W>::unsettled());
        while let Some(copy) = copies.next(self).filter(|&copy| copy != older) {
            let original = Identifier::from_symbol(self.get(copy.variable()));
            self.set(original.variable(), Symbol::NULL);
            self.set(copy.variable(), Symbol::NULL);
        }
        top
    }

    fn copy_elements(&mut self, copy: Identifier<W>, work: Work) {
        let original = Identifier::from_symbol(self.get(copy.variable()));
        let mut elements = self.walk(original.elements());
        while let Some(element) = elements.next(self) {
            if self.in_working_memory(element) && !self.describes_state(element) {
                if !self.fires_on_top() {
                    self.note_matched(element);
                }
                let attribute = self.copy_of(self.get(element.attribute()));
                let value = self.copy_of(self.get(element.value()));
                let element = self.element_for(copy, attribute, value);
                self.prefer(element, PreferenceKind::ACCEPTABLE, Symbol::NULL, work);
            }
        }
    }

    /// A constant itself, or the copy of an identifier.
    fn copy_of(&mut self, symbol: Symbol<W>) -> Symbol<W> {
        let Some(original) = symbol.as_identifier() else {
            return symbol;
        };
        if self.get(original.variable()).is_null() {
            let copy = self.new_identifier();
            self.set(copy.variable(), symbol);
            self.set(original.variable(), copy.symbol());
        }
        self.get(original.variable())
    }

    /// Whether `element` is a proposal, or says why its state exists. Soar keeps those apart from
    /// the state's other elements, and its functions do not see them.
    pub(crate) fn describes_state(&self, element: Element<W>) -> bool {
        let attribute = self.get(element.attribute());
        let descriptions = [
            Symbol::state_type(),
            Symbol::superstate(),
            Symbol::impasse(),
            Symbol::attribute(),
            Symbol::choices(),
            Symbol::quiescence(),
            Symbol::item(),
            Symbol::item_count(),
            Symbol::non_numeric(),
            Symbol::non_numeric_count(),
        ];
        attribute == Symbol::proposal()
            || self.is_given(element)
                && self.is_state(self.get(element.id()))
                && descriptions.contains(&attribute)
    }
}
