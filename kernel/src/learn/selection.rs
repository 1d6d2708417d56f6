//! Operator selection knowledge: the preferences that chose a substate's operator.
//!
//! With `add-osk`, a *selection* is a derivation whose first source is the operator's proposal, and
//! whose others are those preferences. A backtrace reaches it from a firing that tested the
//! operator, and until the state's next decision from the proposal too. Prohibits need no option.

use super::Derivation;
use super::derivation::flag;
use crate::fire::Instantiation;
use crate::heap::Globals;
use crate::settings::option;
use crate::{Agent, Level, List, Machine, Preference, PreferenceKind, State, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Notes why the substate of `level` has just selected its operator.
    #[inline(never)]
    pub(crate) fn note_selection(&mut self, level: Level) {
        let (state, selection) = (
            self.state_at(level),
            self.new_derivation(Instantiation::NULL, level),
        );
        self.set(state.selection(), selection);
        self.note_reason(self.source_of(self.get(state.operator())));
        self.run_filters(state, selection);
        self.drop_candidates();
    }

    #[inline(never)]
    pub(crate) fn forget_selection(&mut self, state: State<W>) {
        self.release_derivation(self.get(state.selection()));
        self.set(state.selection(), Derivation::NULL);
    }

    /// Notes what lies behind a test of a local proposal, or of the operator that is `selected`.
    #[inline(always)]
    pub(super) fn note_operator_test(&mut self, selected: bool) {
        let state = self.firing_state();
        if selected {
            self.note_reason(self.get(state.selection()));
        }
        if self.has(Globals::options(), option::PROHIBITS) {
            self.gather_candidates(state);
            self.note_preferences(PreferenceKind::PROHIBIT);
            self.drop_candidates();
        }
    }

    /// Adds the latest selection to `traced`, if `derivation` proposed its operator.
    #[inline(always)]
    pub(super) fn reach_selection(
        &mut self,
        traced: List<W, Derivation<W>>,
        derivation: Derivation<W>,
    ) {
        let selection = self.get(self.firing_state().selection());
        if !selection.is_null()
            && let Some(proposal) = self.first(selection.conditions())
            && self.get(proposal.source()) == derivation
        {
            self.reach(traced, selection, flag::TRACED);
        }
    }

    /// Notes the candidates' preferences of these kinds, if there is a selection to note them in.
    #[cfg_attr(for_size, inline(never))]
    pub(crate) fn note_choices(&mut self, selection: Derivation<W>, kinds: PreferenceKind) {
        if !selection.is_null() {
            self.note_preferences(kinds);
        }
    }

    #[inline(never)]
    fn note_preferences(&mut self, kinds: PreferenceKind) {
        let mut candidates = Globals::<W>::candidates();
        while let Some(candidate) = candidates.next(self) {
            let mut preferences = self.get(candidate.proposal()).preferences();
            while let Some(preference) = preferences.next(self) {
                if self.is(preference, kinds) && self.is_reason(preference) {
                    self.note_reason(self.get(preference.derivation()));
                }
            }
        }
    }

    /// Indifference counts where it concerns the winner. Of equal preferences the newest counts,
    /// but every prohibit and every number does.
    fn is_reason(&self, preference: Preference<W>) -> bool {
        let (kind, element) = (self.get(preference.kind()), self.get(preference.element()));
        let referent = self.get(preference.referent());
        let winner = self.selected(self.firing_state());
        if kind > PreferenceKind::INDIFFERENT
            && winner != referent
            && winner != self.get(element.value())
        {
            return false;
        }
        let each_counts =
            kind.meets(PreferenceKind::PROHIBIT | PreferenceKind::NUMERIC_INDIFFERENT);
        self.iter(element.preferences()).find(|&other| {
            self.is_earlier_local(other)
                && (other == preference
                    || !each_counts
                        && self.get(other.kind()) == kind
                        && self.get(other.referent()) == referent)
        }) == Some(preference)
    }
}
