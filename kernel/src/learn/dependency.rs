//! The goal dependency set: the higher elements behind a substate's o-supported memory.

use super::Derivation;
use super::derivation::flag;
use crate::heap::Globals;
use crate::memory::{element_flag, preference_flag};
use crate::{Agent, Element, Kind, Machine, PreferenceKind, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Ties a substate to the grounds of an o-supported firing, if that added to local memory.
    pub(super) fn add_dependencies(&mut self, derivation: Derivation<W>) {
        let adds_locally = self.preferences_made_by(derivation).any(|preference| {
            self.get(preference.kind()) == PreferenceKind::ACCEPTABLE
                && !self.has(preference.flags(), preference_flag::RESULT)
                && self.get(self.get(preference.element()).attribute()) != Symbol::proposal()
        });
        if !adds_locally {
            return;
        }
        self.trace_locals(derivation, flag::IN_DEPENDENCIES);
        self.end_trace();
        let state = self.state_at(self.get(derivation.level()));
        while let Some(ground) = self.pop(Globals::<W>::grounds()) {
            let element = match self.get(ground.kind()) {
                Kind::POSITIVE => self.element_of(ground),
                _ => Element::NULL,
            };
            if element.is_null() {
                self.free_clause(ground);
            } else {
                self.raise(element.flags(), element_flag::DEPENDED_ON);
                self.add_unique(state.dependencies().head(), ground);
            }
        }
        self.summarize(derivation);
    }

    /// Hears that `element` is leaving working memory.
    pub(crate) fn doom_dependents(&mut self, element: Element<W>) {
        let mut states = self.walk(Globals::<W>::states());
        while let Some(state) = states.next(self) {
            let depends = self.iter(state.dependencies()).any(|ground| {
                self.get(ground.value()) == self.get(element.value())
                    && self.get(ground.attribute()) == self.get(element.attribute())
                    && self.get(ground.id()) == self.get(element.id()).symbol()
            });
            if depends {
                return self.cut_below(self.get(self.get(state.id()).level()).above());
            }
        }
    }
}
