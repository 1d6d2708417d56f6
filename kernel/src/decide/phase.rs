//! Making a decision, and checking that earlier ones still stand.

use super::{Impasse, State, state_flag};
use crate::cycle::signal;
use crate::heap::Globals;
use crate::learn::Derivation;
use crate::memory::element_flag;
use crate::settings::option;
use crate::{Agent, Event, Level, Machine, PreferenceKind, Stored, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Selects an operator or makes a substate, for the highest state that needs either.
    #[inline(never)]
    pub(crate) fn decide_phase(&mut self) {
        let mut state = self.get(Globals::states().head());
        loop {
            self.reconsider(state);
            let below = self.get(state.below());
            let has_operator = !self.get(state.operator()).is_null();
            let impasse = if !has_operator && self.has(state.flags(), state_flag::CHANGED) {
                self.lower(state.flags(), state_flag::CHANGED);
                self.run_filters(state, Derivation::NULL)
            } else if !below.is_null() {
                state = below;
                continue;
            } else if has_operator {
                Impasse::OPERATOR_NO_CHANGE
            } else {
                Impasse::STATE_NO_CHANGE
            };
            if below.is_null() || self.get(below.impasse()) != impasse {
                return self.install(state, impasse);
            }
            self.update_items(below);
            state = below;
        }
    }

    /// Removes the operator of `state` if it has a reconsider preference.
    fn reconsider(&mut self, state: State<W>) {
        let operator = self.selected(state);
        if operator.is_null() {
            return;
        }
        let proposal = self.find_element(self.get(state.id()), Symbol::proposal(), operator, false);
        if self
            .preference_kinds(proposal)
            .meets(PreferenceKind::RECONSIDER)
        {
            self.overturn(state);
            self.raise(Globals::signals(), signal::CUT_AT_ONCE);
            self.commit();
        }
    }

    /// Replaces whatever is below `state` with the chosen operator, or with a new substate.
    fn install(&mut self, state: State<W>, mut impasse: Impasse) {
        let id = self.get(state.id());
        let mut level = self.get(id.level());
        if !self.get(state.below()).is_null() {
            self.remove_states_below(level);
            self.lower(state.flags(), state_flag::CHANGED);
        }
        if impasse == Impasse::NONE {
            let operator = self.choose();
            self.drop_candidates();
            let element = self.give(id, Symbol::operator(), operator);
            self.set(state.operator(), element);
            self.report_names(operator);
            return self.machine.report(Event::Select, level.word());
        }
        if impasse == Impasse::STATE_NO_CHANGE && self.has(Globals::options(), option::WAIT_SNC) {
            impasse = self.get(state.impasse());
        } else {
            let substate = self.push_state(impasse);
            self.update_items(substate);
            level = level.below();
        }
        self.machine
            .report(Event::Impasse, (level.0 | impasse.0).into());
    }

    fn report_names(&mut self, operator: Symbol<W>) {
        let Some(id) = operator.as_identifier() else {
            return;
        };
        let mut elements = self.walk(Self::elements_with(id, Symbol::name(), Symbol::NULL));
        while let Some(element) = elements.next(self) {
            if self.is_in_slot(element, id, Symbol::name()) && self.in_working_memory(element) {
                self.machine
                    .report(Event::Name, self.get(element.value()).0);
            }
        }
    }

    /// Makes the candidates the `^item`s of `substate`, and counts them anew.
    fn update_items(&mut self, substate: State<W>) {
        let id = self.get(substate.id());
        let mut elements = self.walk(id.elements());
        while let Some(element) = elements.next(self) {
            let attribute = self.get(element.attribute());
            let stale = attribute == Symbol::item_count()
                || attribute == Symbol::item()
                    && self.candidate_for(self.get(element.value())).is_none();
            if stale && self.is_given(element) {
                // As with a proposal, losing it costs no substate.
                self.lower(element.flags(), element_flag::DEPENDED_ON);
                self.delete_element(element);
            }
        }
        let mut count = W::ZERO;
        while let Some(candidate) = self.pop(Globals::candidates()) {
            let operator = self.get(candidate.operator());
            self.free(candidate);
            if self
                .find_element(id, Symbol::item(), operator, true)
                .is_null()
            {
                self.give(id, Symbol::item(), operator);
            }
            count = count.offset(1);
        }
        if let Some(count) = Symbol::integer(count).filter(|_| count != W::ZERO) {
            self.give(id, Symbol::item_count(), count);
        }
    }

    /// Takes back the highest decision, down to `level`, that the preferences no longer bear
    /// out. Tells whether all stood; if not, the change has yet to be committed.
    #[inline(never)]
    pub(crate) fn check_decisions(&mut self, level: Level) -> bool {
        let mut states = self.walk(Globals::<W>::states());
        while let Some(state) = states
            .next(self)
            .filter(|state| self.get(self.get(state.id()).level()) <= level)
        {
            if self.has(state.flags(), state_flag::CHANGED) && !self.stands(state) {
                self.overturn(state);
                return false;
            }
        }
        true
    }

    fn stands(&mut self, state: State<W>) -> bool {
        let (operator, below) = (self.selected(state), self.get(state.below()));
        if operator.is_null() && below.is_null() {
            return true;
        }
        let impasse = self.run_filters(state, Derivation::NULL);
        let stands = if operator.is_null() {
            // Any change ends a state no-change, even one that leaves nothing proposed.
            impasse == self.get(below.impasse()) && impasse != Impasse::STATE_NO_CHANGE
        } else {
            self.lower(state.flags(), state_flag::CHANGED);
            impasse == Impasse::NONE && self.candidate_for(operator).is_some()
        };
        self.drop_candidates();
        stands
    }
}
