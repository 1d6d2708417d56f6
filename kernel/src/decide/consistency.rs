//! Checking between waves that earlier decisions still stand.
//!
//! A state's preferences are in flux while its rules fire, so its decision is checked only when
//! its elaborations have settled.

use super::{Impasse, State, state_flag};
use crate::fire::Work;
use crate::heap::Globals;
use crate::learn::Derivation;
use crate::{Agent, Level, Machine, Word};

/// Lies below every state.
const WHOLE_STACK: Level = Level::UNKNOWN;

/// What the waves of a phase have done so far.
pub(crate) struct Progress {
    last: Work,
    /// The work on which a higher state last broke in.
    interrupted: Work,
}

impl Progress {
    pub const START: Self = Self {
        last: Work::NONE,
        interrupted: Work::NONE,
    };

    /// Moves on to the wave that does `next`, which may be no state's work. Returns the lowest state
    /// whose decision must be checked first.
    #[inline(always)]
    pub fn advance(&mut self, next: Work) -> Option<Level> {
        let mut last = core::mem::replace(&mut self.last, next);
        // More of the same elaborations have yet to settle.
        if last.is_none() || next == last || next.is_none() {
            return None;
        }
        if next < last && next.level() != last.level() {
            // A higher state breaks in, and is checked before it fires.
            self.interrupted = last;
            return Some(next.level());
        }
        if next.applies_after(self.interrupted) && next.level() != last.level() {
            // It broke in before those elaborations were seen to have settled.
            last = self.interrupted;
        }
        // An application has yet to be elaborated.
        (!last.is_o_supported()).then(|| last.level())
    }

    /// The same at the end of the phase.
    #[inline(always)]
    pub fn end(&self) -> Option<Level> {
        (!self.last.is_o_supported()).then_some(WHOLE_STACK)
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Takes back the highest decision, down to `level`, that the preferences no longer bear
    /// out. Tells whether all stood.
    #[inline(never)]
    pub(crate) fn check_decisions(&mut self, level: Level) -> bool {
        let mut states = Globals::<W>::states();
        while let Some(state) = states
            .next(self)
            .filter(|state| self.get(self.get(state.id()).level()) <= level)
        {
            if self.has(state.flags(), state_flag::CHANGED) && !self.stands(state) {
                self.overturn(state);
                self.commit();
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
            impasse == Impasse::NONE && !self.candidate_for(operator).is_null()
        };
        self.drop_candidates();
        stands
    }
}
