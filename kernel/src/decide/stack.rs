//! The goal stack.

use crate::cycle::signal;
use crate::heap::Globals;
use crate::learn::{DEPENDENCIES, Dependencies, Derivation};
use crate::memory::identifier_flag;
use crate::{Agent, Element, Fault, Identifier, Level, Machine, Preference};
use crate::{Symbol, Word, memory};

code! {
    /// Why a state exists, or what the decision procedure found.
    Impasse in 0xff {
        /// The top state; a choice that can be made.
        NONE = 0,
        /// Nothing is proposed.
        STATE_NO_CHANGE = 1,
        /// The operator stays selected.
        OPERATOR_NO_CHANGE = 2,
        /// Several candidates are left, and not all are indifferent.
        TIE = 3,
        /// Every candidate is worse than another.
        CONFLICT = 4,
        /// Requirements contradict each other.
        CONSTRAINT_FAILURE = 5,
    }
}

impl Impasse {
    /// The impasse in the word of an [`Event::Impasse`](crate::Event::Impasse).
    pub const fn in_word(word: i16) -> Self {
        Self(word & 7)
    }
}

pub(crate) mod flag {
    /// Its operator preferences have changed since it was last decided.
    pub const CHANGED: i16 = 1;
    /// `force-learn` or `dont-learn` has named it.
    pub const MARKED: i16 = 2;
    /// A state below it has returned a result.
    pub const RETURNED_BELOW: i16 = 4;
    /// A wave has begun its goal dependency set.
    pub const TYING: i16 = 8;
    /// That wave is over, and no other adds to the set.
    pub const TIED: i16 = 16;
}

record! {
    /// A state on the goal stack.
    pub State {
        /// The next state down, or null.
        pub below: State<W> = 0,
        /// Its identifier.
        pub id: Identifier<W> = 1,
        /// The `^operator` element, or null.
        pub operator: Element<W> = 2,
        /// Why it exists.
        pub impasse: Impasse = 3,
        pub(crate) flags: i16 = 4,
        /// With `add-osk`: why its preferences last chose an operator, or null if they did not.
        pub(crate) selection: Derivation<W> = 7,
    }
    lists {
        /// The o-supported preferences made in this substate, which go when it does.
        pub(crate) persistent: Preference<W> = 5 by memory::OF_OWNER,
        /// The goal dependency set.
        pub(crate) dependencies: Dependencies<W> = 6 by DEPENDENCIES,
    }
    links {
        pub(crate) BELOW = 0 over below,
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// The state of `level`, which must exist. Above the top state, the stack's own head stands
    /// in for one, and only what is below it may be used.
    pub(crate) fn state_at(&self, mut level: Level) -> State<W> {
        let mut state = State(Globals::<W>::states().head().address());
        while level != Level::TOP.above() {
            state = self.get(state.below());
            level = level.above();
        }
        state
    }

    /// Adds a state at the bottom of the stack.
    pub(crate) fn push_state(&mut self, impasse: Impasse) -> State<W> {
        let superstate = self.state_at(self.get(Globals::bottom()));
        let level = self.get(Globals::bottom()).below();
        if level > self.get(Globals::max_level()) {
            self.machine.fault(Fault::GoalDepth);
        }
        let id = self.allocate_identifier(level, identifier_flag::STATE);
        let state: State<W> = self.allocate();
        self.set(state.id(), id);
        self.set(state.impasse(), impasse);
        self.set(state.flags(), flag::CHANGED);
        self.set(superstate.below(), state);
        self.set(Globals::bottom(), level);

        let goal = self.give(self.get(Globals::root()), Symbol::goal(), id.symbol());
        self.set(id.anchor(), goal);
        self.furnish(id);
        self.describe(id, impasse, superstate);
        state
    }

    /// Removes the states below `level`, and has all that they made retracted.
    pub(crate) fn remove_states_below(&mut self, level: Level) {
        while self.get(Globals::bottom()) > level {
            let bottom = self.get(Globals::bottom());
            let state = self.state_at(bottom);
            let id = self.get(state.id());
            self.lower(id.flags(), identifier_flag::STATE);
            self.delete_element(self.get(id.anchor()));
            self.free_all(state.dependencies().head().address());
            while let Some(preference) = self.first(state.persistent()) {
                self.retract(preference);
            }
            self.forget_selection(state);
            self.clear(id);
            self.unsettle(id);
            self.retract_instantiations(bottom, bottom);
            self.free(state);
            self.set(Globals::bottom(), bottom.above());
            self.set(self.state_at(bottom.above()).below(), State::NULL);
        }
        // As in Soar, a tie that loses its substate to the goal dependency set is found again
        // only if no state's operator preferences have changed. Otherwise it is a no-change.
        if level != Level::TOP.above() && !self.has(Globals::signals(), signal::PROPOSALS_CHANGED) {
            self.raise(self.state_at(level).flags(), flag::CHANGED);
        }
    }

    /// Has the states below `level` removed with the next changes.
    pub(crate) fn cut_below(&mut self, level: Level) {
        self.set(Globals::cut(), level.min(self.get(Globals::cut())));
    }

    /// Takes back what was decided for `state`: its operator, and its substates.
    pub(super) fn overturn(&mut self, state: State<W>) {
        let operator = self.get(state.operator());
        if !operator.is_null() {
            self.raise(state.flags(), flag::CHANGED);
            self.set(state.operator(), Element::NULL);
            self.delete_element(operator);
        }
        self.cut_below(self.get(self.get(state.id()).level()));
    }

    /// The state whose identifier is `id`, if any.
    #[inline(always)]
    fn state_of(&self, id: Identifier<W>) -> Option<State<W>> {
        let mut state = self
            .is_state(id)
            .then(|| self.get(Globals::<W>::states().head()))?;
        while self.get(state.id()) != id {
            state = self.get(state.below());
        }
        Some(state)
    }

    /// Hears that an operator preference of `id` has come or gone.
    pub(crate) fn proposals_changed(&mut self, id: Identifier<W>) {
        if let Some(state) = self.state_of(id) {
            self.raise(state.flags(), flag::CHANGED);
            self.raise(Globals::signals(), signal::PROPOSALS_CHANGED);
        }
    }

    /// Hears that an operator is no longer proposed.
    pub(crate) fn proposal_lost(&mut self, proposal: Element<W>) {
        if let Some(state) = self.state_of(self.get(proposal.id()))
            && self.selected(state) == self.get(proposal.value())
        {
            self.overturn(state);
        }
    }

    /// The selected operator of `state`, or null.
    pub(crate) fn selected(&self, state: State<W>) -> Symbol<W> {
        match self.get(state.operator()) {
            operator if operator.is_null() => Symbol::NULL,
            operator => self.get(operator.value()),
        }
    }

    pub(crate) fn mark_state(&mut self, symbol: Symbol<W>) {
        if let Some(id) = symbol.as_identifier().filter(|&id| self.is_state(id)) {
            self.raise(self.state_at(self.get(id.level())).flags(), flag::MARKED);
        }
    }
}
