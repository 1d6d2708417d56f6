//! Making a decision.

use super::procedure::WITHOUT;
use super::{Descriptions, Impasse, State, state_flag};
use crate::cycle::signal;
use crate::heap::Globals;
use crate::learn::Derivation;
use crate::memory::Maker;
use crate::memory::element_flag;
use crate::settings::option;
use crate::{Agent, Event, Identifier, Level, Machine, PreferenceKind, Stored, Symbol, Word};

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
        let proposal = self.find_element(
            self.get(state.id()),
            Symbol::proposal(),
            operator,
            Maker::Rules,
        );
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
        if impasse != Impasse::OPERATOR_NO_CHANGE {
            self.forget_selection(state);
        }
        if impasse == Impasse::NONE {
            let operator = self.choose();
            self.drop_candidates();
            let element = self.give(id, Symbol::operator(), operator);
            self.set(state.operator(), element);
            if level > Level::TOP && self.has(Globals::options(), option::ADD_OSK) {
                self.note_selection(level);
            }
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
            .report(Event::Impasse, level.with(impasse.0).into());
    }

    fn report_names(&mut self, operator: Symbol<W>) {
        let Some(id) = operator.as_identifier() else {
            return;
        };
        let mut rest = self.elements_with(id, Symbol::name(), Symbol::NULL);
        while let element = self.first_in_slot(rest, id, Symbol::name())
            && !element.is_null()
        {
            rest = rest.after(element);
            if self.in_working_memory(element) {
                self.machine
                    .report(Event::Name, self.get(element.value()).0);
            }
        }
    }

    /// Makes the candidates the `^item`s of `substate`, and drops them.
    fn update_items(&mut self, substate: State<W>) {
        let id = self.get(substate.id());
        self.list_candidates(id, Symbol::item(), Symbol::item_count());
        if self.has(Globals::options(), option::NON_NUMERIC) {
            if W::HOST && !self.keep(PreferenceKind::NUMERIC_INDIFFERENT, WITHOUT) {
                self.drop_candidates();
            }
            self.list_candidates(id, Symbol::non_numeric(), Symbol::non_numeric_count());
        }
        self.drop_candidates();
    }

    /// Leaves `id` with the candidates for its values of `each`, and counts them anew.
    #[inline(never)]
    fn list_candidates(&mut self, id: Identifier<W>, each: Symbol<W>, counted: Symbol<W>) {
        let mut elements = self.walk(id.elements());
        while let Some(element) = elements.next(self) {
            let attribute = self.get(element.attribute());
            let stale = attribute == counted
                || attribute == each && self.candidate_for(self.get(element.value())).is_null();
            if stale && self.is_given(element) {
                // As with a proposal, losing it costs no substate.
                if self.has(element.flags(), element_flag::DEPENDED_ON) {
                    self.forget_dependency(element);
                }
                self.delete_element(element);
            }
        }
        let mut count = W::ZERO;
        let mut candidates = Globals::<W>::candidates();
        while let Some(candidate) = candidates.next(self) {
            let operator = self.get(candidate.operator());
            if self
                .find_element(id, each, operator, Maker::Architecture)
                .is_null()
            {
                self.give(id, each, operator);
            }
            count = count.offset(1);
        }
        if count != W::ZERO && self.describes(Descriptions::ITEM_COUNT) {
            self.give(id, counted, Symbol::small_integer(count));
        }
    }
}
