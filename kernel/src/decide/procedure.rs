//! The operator decision procedure.

use super::{Impasse, State};
use crate::heap::Globals;
use crate::learn::Derivation;
use crate::settings::option;
use crate::{Agent, Element, Kind, Machine, PreferenceKind, Symbol, Word};

record! {
    /// An operator that is still in the running.
    pub(crate) Candidate {
        pub proposal: Element<W> = 1,
        pub operator: Symbol<W> = 2,
        /// The kinds of its preferences. `BETTER` comes to mean that another is better.
        kinds: PreferenceKind = 3,
    }
    links {
        pub(crate) CANDIDATES = 0,
    }
}

type Kinds = PreferenceKind;

/// None of the kinds that a filter looks at.
pub(super) const WITHOUT: Kinds = Kinds::SPENT;

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Runs the filters on the operators of `state`, and leaves those concerned in
    /// [`Globals::candidates`]. The preferences that decide are noted in `reasons`, if not null.
    #[inline(never)]
    pub(crate) fn run_filters(&mut self, state: State<W>, reasons: Derivation<W>) -> Impasse {
        let present = self.gather_candidates(state);
        if present.meets(Kinds::REQUIRE) {
            self.keep(Kinds::REQUIRE, Kinds::REQUIRE);
            let first = self.get(Globals::candidates().head());
            return match self.several_left() || self.get(first.kinds()).meets(Kinds::PROHIBIT) {
                true => Impasse::CONSTRAINT_FAILURE,
                false => Impasse::NONE,
            };
        }
        let against = Kinds::REJECT | Kinds::PROHIBIT;
        if present.meets(against) {
            self.note_choices(reasons, against);
            if !self.keep(against, WITHOUT) {
                self.drop_candidates();
            }
        }
        if self.is_empty(Globals::candidates()) {
            return Impasse::STATE_NO_CHANGE;
        }
        if self.several_left() && present.meets(Kinds::BETTER) {
            self.mark_beaten();
            if !self.keep(Kinds::BETTER, WITHOUT) {
                return Impasse::CONFLICT;
            }
            self.note_choices(reasons, Kinds::BETTER);
        }
        if !self.several_left() {
            return Impasse::NONE;
        }
        self.note_choices(reasons, Kinds::BEST);
        self.keep(Kinds::BEST, Kinds::BEST);
        if self.several_left() && self.any_has(Kinds::WORST, WITHOUT) {
            self.note_choices(reasons, Kinds::WORST);
            self.keep(Kinds::WORST, WITHOUT);
        }
        if self.several_left() {
            let indifference = Kinds::BINARY_INDIFFERENT | Kinds::NUMERIC_INDIFFERENT;
            self.note_choices(reasons, indifference);
            if !self.all_indifferent() {
                return Impasse::TIE;
            }
        }
        Impasse::NONE
    }

    /// Lists the proposed operators, oldest first, and returns the kinds of their preferences.
    pub(crate) fn gather_candidates(&mut self, state: State<W>) -> Kinds {
        let id = self.get(state.id());
        let mut present = Kinds::SPENT;
        let mut rest = self.elements_with(id, Symbol::proposal(), Symbol::NULL);
        while let element = self.first_in_slot(rest, id, Symbol::proposal())
            && !element.is_null()
        {
            rest = rest.after(element);
            if self.in_working_memory(element) {
                let kinds = self.preference_kinds(element);
                present = present | kinds;
                let candidate: Candidate<W> = self.allocate_unset();
                self.set(candidate.proposal(), element);
                self.set(candidate.operator(), self.get(element.value()));
                self.set(
                    candidate.kinds(),
                    PreferenceKind(kinds.0 & !Kinds::BETTER.0),
                );
                self.push(Globals::candidates(), candidate);
            }
        }
        present
    }

    pub(crate) fn drop_candidates(&mut self) {
        self.free_all(Globals::<W>::candidates().head().address());
    }

    /// There must be one at least.
    #[inline(always)]
    fn several_left(&self) -> bool {
        let candidates = Globals::<W>::candidates();
        !self.is_empty(candidates.after(self.get(candidates.head())))
    }

    #[inline(always)]
    fn has_just(&self, candidate: Candidate<W>, among: Kinds, wanted: Kinds) -> bool {
        self.get(candidate.kinds()).0 & among.0 == wanted.0
    }

    /// Whether some candidate has just the `wanted` kinds from `among` these.
    fn any_has(&self, among: Kinds, wanted: Kinds) -> bool {
        self.iter(Globals::<W>::candidates())
            .any(|candidate| self.has_just(candidate, among, wanted))
    }

    /// Keeps only such candidates. If that would leave nobody, it keeps all and returns false.
    pub(super) fn keep(&mut self, among: Kinds, wanted: Kinds) -> bool {
        if !self.any_has(among, wanted) {
            return false;
        }
        let mut rest = Globals::candidates();
        while let Some(candidate) = self.first(rest) {
            if self.has_just(candidate, among, wanted) {
                rest = rest.after(candidate);
            } else {
                self.pop(rest);
                self.free(candidate);
            }
        }
        true
    }

    /// The candidate that is `operator`, or null.
    pub(super) fn candidate_for(&self, operator: Symbol<W>) -> Candidate<W> {
        self.find(Globals::<W>::candidates(), |it| {
            self.get(it.operator()) == operator
        })
    }

    fn mark_beaten(&mut self) {
        let mut candidates = Globals::<W>::candidates();
        while let Some(candidate) = candidates.next(self) {
            let mut preferences = self.get(candidate.proposal()).preferences();
            while let Some(preference) = preferences.next(self) {
                if self.is(preference, Kinds::BETTER)
                    && let loser = self.candidate_for(self.get(preference.referent()))
                    && !loser.is_null()
                    && loser != candidate
                {
                    self.set(loser.kinds(), self.get(loser.kinds()) | Kinds::BETTER);
                }
            }
        }
    }

    fn all_indifferent(&self) -> bool {
        let unary = |candidate: Candidate<W>| {
            self.get(candidate.kinds())
                .meets(Kinds::INDIFFERENT | Kinds::NUMERIC_INDIFFERENT)
        };
        self.iter(Globals::candidates())
            .filter(|&a| !unary(a))
            .all(|a| {
                self.iter(Globals::candidates())
                    .all(|b| a == b || self.indifferent_to(a, b) || self.indifferent_to(b, a))
            })
    }

    fn indifferent_to(&self, a: Candidate<W>, b: Candidate<W>) -> bool {
        self.iter(self.get(a.proposal()).preferences())
            .any(|preference| {
                self.is(preference, Kinds::BINARY_INDIFFERENT)
                    && self.get(preference.referent()) == self.get(b.operator())
            })
    }

    /// Picks one of the candidates, which are indifferent.
    pub(super) fn choose(&mut self) -> Symbol<W> {
        let mut winner = self.get(Globals::candidates().head());
        if !self.several_left() || self.has(Globals::options(), option::SELECT_FIRST) {
            return self.get(winner.operator());
        }
        let last = self.has(Globals::options(), option::SELECT_LAST);
        let numeric = W::HOST
            && self.iter(Globals::<W>::candidates()).any(|candidate| {
                self.get(candidate.kinds())
                    .meets(Kinds::NUMERIC_INDIFFERENT)
            });
        let mut seen = 0_u16;
        let mut candidates = Globals::candidates();
        while let Some(candidate) = candidates.next(self) {
            seen = seen.wrapping_add(1);
            // The nth candidate takes over with a chance of one in n, so all have equal chances.
            let takes_over = last
                || if numeric {
                    self.weigh_numerically(candidate, seen == 1)
                } else {
                    self.random().is_multiple_of(seen)
                };
            if takes_over {
                winner = candidate;
            }
        }
        self.get(winner.operator())
    }

    fn weigh_numerically(&mut self, candidate: Candidate<W>, first: bool) -> bool {
        let (mut sum, mut count) = (Symbol::NULL, 0);
        let mut preferences = self.get(candidate.proposal()).preferences();
        while let Some(preference) = preferences.next(self) {
            if self.is(preference, Kinds::NUMERIC_INDIFFERENT) {
                let number = self.get(preference.referent());
                count += 1;
                sum = if sum.is_null() {
                    number
                } else {
                    self.machine.call(Kind::ADD, [sum, number])
                };
            }
        }
        self.machine.accept(first, sum, count)
    }

    /// The next number of a 16-bit xorshift generator.
    fn random(&mut self) -> u16 {
        let mut x = self.get(Globals::random()).cast_unsigned();
        x ^= x << 7;
        x ^= x >> 9;
        x ^= x << 8;
        self.set(Globals::random(), x.cast_signed());
        x
    }
}
