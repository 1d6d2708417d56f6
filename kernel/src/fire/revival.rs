//! Instantiations that lose their match, and get it back before they have retracted.
//!
//! A substate's retractions wait while a higher state has work, which may break one of their
//! negations and mend it again. As in Soar, the instantiation then goes on as if nothing had
//! happened. Its tokens are gone by that time, so it is *suspended*: it keeps a fingerprint of the
//! elements that it matched, and those are flagged for as long as they stay in working memory.

use super::{Instantiation, Work};
use crate::cycle::signal;
use crate::heap::{Count, Globals};
use crate::memory::element_flag;
use crate::{Agent, Level, Machine, Stored, Token, Word};

/// Any odd factor keeps apart two matches that differ in one element.
const FACTOR: i16 = 0x4d2b;

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Deletes `top`, which a negation about an identifier of `level` has just blocked.
    #[inline(always)]
    pub(crate) fn delete_blocked(&mut self, top: Token<W>, level: Level) {
        self.set(Globals::negated(), level);
        self.delete_tokens(top);
        self.set(Globals::negated(), Level::UNKNOWN);
    }

    /// Notes the match that `instantiation` is about to lose.
    #[inline(never)]
    pub(super) fn suspend(&mut self, instantiation: Instantiation<W>) {
        let digest = self.digest_match(instantiation, element_flag::SUSPENDED);
        self.set(instantiation.fingerprint(), Count(digest.offset(1)));
        self.raise(Globals::signals(), signal::SUSPENDED);
    }

    /// Raises `flags` on the elements of a match, and returns an even digest of them. If one is not
    /// suspended, the digest is odd.
    #[inline(never)]
    fn digest_match(&mut self, instantiation: Instantiation<W>, flags: i16) -> W {
        let (mut token, mut digest) = (instantiation.token(), W::ZERO);
        while !token.is_null() {
            let element = self.get(token.element());
            if !element.is_null() {
                self.raise(element.flags(), flags);
                if !self.has(element.flags(), element_flag::SUSPENDED) {
                    return 1.into();
                }
                digest = digest.times(FACTOR.into()).plus(element.word());
            }
            token = self.get(token.parent());
        }
        digest
    }

    /// Lets each suspended instantiation whose match is back hand its preferences to that.
    #[inline(never)]
    pub(crate) fn revive(&mut self) {
        self.lower(Globals::signals(), signal::SUSPENDED);
        let mut agenda = self.walk(Globals::<W>::agenda());
        while let Some(old) = agenda.next(self) {
            let fingerprint = self.get(old.fingerprint()).0;
            if fingerprint.low() & 1 == 0 {
                continue;
            }
            self.raise(Globals::signals(), signal::SUSPENDED);
            // Its match can only have come back since, so it lies before it.
            let mut newer = Globals::<W>::agenda();
            while let Some(new) = newer.next(self).filter(|&new| new != old) {
                if self.get(new.status()) == 0
                    && self.get(new.production()) == self.get(old.production())
                    && self.digest_match(new, 0).offset(1) == fingerprint
                {
                    self.hand_over(old, new);
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn hand_over(&mut self, old: Instantiation<W>, new: Instantiation<W>) {
        let level = Level::in_word(self.get(old.status()));
        self.mark_fired(new, Work::elaborating(level));
        self.set(new.preferences().head(), self.get(old.withdrawn().head()));
        if let Some(preference) = self.first(new.preferences()) {
            self.set(self.get(preference.derivation()).instantiation(), new);
        }
        self.take(Globals::agenda(), old);
        self.free(old);
    }
}
