//! The agenda, and which of its instantiations fire together in a wave.

use crate::cycle::signal;
use crate::heap::{Count, Globals};
use crate::{Agent, Element, Level, Machine, Observation, Preference, Production, ProductionKind};
use crate::{Stored, Symbol, Token, Word, memory};

/// The low bits of an instantiation's status. The rest is its level, once that is known.
mod status {
    pub const O_SUPPORTED: i16 = 1;
    pub const FIRED: i16 = 2;
    pub const UNMATCHED: i16 = 4;
}

record! {
    /// A match of a whole rule: a token of a production node. Once it has fired, the record
    /// outlives the match until it has retracted.
    pub(crate) Instantiation over Token {
        pub production: Production<W> = 3 over node,
        pub(super) status: i16 = 7 over key,
        /// Once it is [suspended](super::revival): an odd word, which no element is.
        pub(super) fingerprint: Count<W> = 2 over element,
    }
    lists {
        /// The i-supported preferences that it made, while it has fired and still matches.
        pub preferences: Preference<W> = 0 over QUEUED by memory::OF_OWNER,
        /// The same once it is on the agenda again. Until then it has no children, like any leaf.
        pub(super) withdrawn: Preference<W> = 4 over children by memory::OF_OWNER,
    }
}

impl<W: Word> Instantiation<W> {
    #[inline(always)]
    pub fn of(token: Token<W>) -> Self {
        Self(token.word())
    }

    #[inline(always)]
    pub fn token(self) -> Token<W> {
        Token::from_word(self.0)
    }
}

/// A level and a kind of support: what one wave fires. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Work(u16);

impl Work {
    pub const NONE: Self = Self::elaborating(Level::UNKNOWN);

    /// The i-supported work of `level`.
    #[inline(always)]
    pub(super) const fn elaborating(level: Level) -> Self {
        Self(level.0)
    }

    /// The o-supported work of the same level.
    #[inline(always)]
    pub(super) const fn applying(self) -> Self {
        Self(self.0 | status::O_SUPPORTED.cast_unsigned())
    }

    #[inline(always)]
    pub(super) const fn of_status(status: i16) -> Self {
        Self(status.cast_unsigned())
    }

    #[inline(always)]
    const fn status(self) -> i16 {
        self.0.cast_signed()
    }

    #[inline(always)]
    pub fn is_none(self) -> bool {
        Level(self.0).is_unknown()
    }

    #[inline(always)]
    pub fn level(self) -> Level {
        Level::in_word(self.status())
    }

    /// Whether this is the o-supported work of the state that has the i-supported `elaborations`.
    #[inline(always)]
    pub fn applies_after(self, elaborations: Self) -> bool {
        self.status() == elaborations.status() + status::O_SUPPORTED
    }

    /// Whether the two differ in level at most.
    #[inline(always)]
    fn is_like(self, other: Self) -> bool {
        (self.status() ^ other.status()) & (status::O_SUPPORTED | status::UNMATCHED) == 0
    }

    #[inline(always)]
    pub fn is_o_supported(self) -> bool {
        self.status() & status::O_SUPPORTED != 0
    }
}

/// What an instantiation on the agenda waits to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pending<W> {
    /// To fire on this match, with o-support or not.
    Assertion(Token<W>, bool),
    /// To retract.
    Retraction,
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    pub(crate) fn pending(&self, instantiation: Instantiation<W>) -> Pending<W> {
        if self.has(instantiation.status(), status::UNMATCHED) {
            return Pending::Retraction;
        }
        let work = self.classify(instantiation);
        Pending::Assertion(instantiation.token(), work.is_o_supported())
    }

    /// Hears from the match that an instantiation no longer holds.
    #[inline(always)]
    pub(crate) fn unmatch(&mut self, instantiation: Instantiation<W>) {
        if self.has(instantiation.status(), status::FIRED) {
            let level = Level::in_word(self.get(instantiation.status()));
            if level > self.get(Globals::negated()) {
                self.suspend(instantiation);
            }
            self.set(instantiation.status(), level.with(status::UNMATCHED));
            let preferences = self.get(instantiation.preferences().head());
            self.set(instantiation.withdrawn().head(), preferences);
            self.push(Globals::agenda(), instantiation);
        } else {
            self.remove(Globals::agenda(), instantiation);
            self.free(instantiation);
        }
    }

    /// The i-supported preferences of an instantiation that still matches.
    pub(crate) fn supported_by(&self, it: Instantiation<W>) -> impl Iterator<Item = Preference<W>> {
        let has_fired = self.has(it.status(), status::FIRED);
        has_fired
            .then(|| self.iter(it.preferences()))
            .into_iter()
            .flatten()
    }

    /// The token of an instantiation that has fired, or null if it has none or no longer holds.
    #[inline(always)]
    pub(crate) fn match_of(&self, instantiation: Instantiation<W>) -> Token<W> {
        if !instantiation.is_null() && self.has(instantiation.status(), status::FIRED) {
            instantiation.token()
        } else {
            Token::NULL
        }
    }

    /// The work of the highest state that has any. Retractions count as i-supported.
    pub(crate) fn next_work(&mut self, applying: bool) -> Work {
        let mut first = Work::NONE;
        let mut agenda = Globals::agenda();
        while let Some(instantiation) = agenda.next(self) {
            if self.get(instantiation.status()) == 0 {
                let work = self.classify(instantiation);
                self.set(instantiation.status(), work.status());
            }
            let work = Work::of_status(self.get(instantiation.status()) & !status::UNMATCHED);
            if work < first && (applying || !work.is_o_supported()) {
                first = work;
            }
        }
        first
    }

    /// Fires `work`. Lower states fire with it, from the top down, as far as they leave alone
    /// the levels that have fired already.
    pub(crate) fn run_wave(&mut self, work: Work) {
        let mut current = work;
        let mut protected = Level(0);
        while !current.is_none() {
            let mut lower = Work::NONE;
            let mut agenda = self.walk(Globals::agenda());
            while let Some(instantiation) = agenda.next(self) {
                let waiting = Work::of_status(self.get(instantiation.status()));
                if waiting == current {
                    if current == work || !self.acts_on(instantiation, protected) {
                        self.fire(instantiation);
                    }
                } else if waiting > current && waiting < lower && waiting.is_like(work) {
                    lower = waiting;
                }
            }
            if self.has(Globals::signals(), signal::LEARNED) {
                // The other matches of a new chunk join the wave.
                self.lower(Globals::signals(), signal::LEARNED);
                continue;
            }
            protected = current.level();
            current = lower;
        }
        self.retract_instantiations(work.level(), work.level());
    }

    /// Whether an action would change an identifier of `level` or a higher one.
    fn acts_on(&self, instantiation: Instantiation<W>, level: Level) -> bool {
        let actions = self.get(instantiation.production()).actions();
        self.iter(actions).any(|action| {
            let target = self.target(action, instantiation.token());
            target
                .as_identifier()
                .is_some_and(|id| self.get(id.level()) <= level)
        })
    }

    /// Classifies another match of a chunk that was learned for `work`. As in Soar, one in a
    /// different state shares that o-support.
    #[inline(always)]
    pub(crate) fn classify_beside(&mut self, instantiation: Instantiation<W>, work: Work) {
        let mut own = self.classify_match(instantiation);
        if work.is_o_supported() && own.level() != work.level() {
            own = own.applying();
        }
        self.set(instantiation.status(), own.status());
    }

    /// Takes an instantiation off the agenda, as one that has done its `work`.
    pub(crate) fn mark_fired(&mut self, instantiation: Instantiation<W>, work: Work) {
        self.take(Globals::agenda(), instantiation);
        self.set(instantiation.preferences().head(), Preference::NULL);
        self.set(instantiation.status(), work.status() | status::FIRED);
    }

    /// Retracts what no longer matches in the states from `highest` down to `lowest`.
    pub(crate) fn retract_instantiations(&mut self, highest: Level, lowest: Level) {
        let mut agenda = self.walk(Globals::agenda());
        while let Some(instantiation) = agenda.next(self) {
            let status = self.get(instantiation.status());
            if status & status::UNMATCHED == 0
                || !(highest..=lowest).contains(&Level::in_word(status))
            {
                continue;
            }
            self.take(Globals::agenda(), instantiation);
            let mut preferences = self.walk(instantiation.withdrawn());
            while let Some(preference) = preferences.next(self) {
                self.retract(preference);
            }
            let production = self.get(instantiation.production());
            self.machine.observe(Observation::Retracted(production));
            if self.get(production.kind()) == ProductionKind::JUSTIFICATION {
                self.push(Globals::retired(), production);
            }
            self.free(instantiation);
        }
    }

    /// The value of an operand in a match of a whole rule.
    #[inline(always)]
    pub(crate) fn bound(&self, operand: Symbol<W>, token: Token<W>) -> Symbol<W> {
        self.resolve(operand, token, Element::NULL)
    }
}
