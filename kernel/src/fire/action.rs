//! Carrying out the actions of a rule.

use super::{Instantiation, Work};
use crate::cycle::signal;
use crate::heap::Globals;
use crate::learn::Derivation;
use crate::memory::preference_flag;
use crate::rete::PER_NEW_IDENTIFIER;
use crate::{Agent, Clause, Event, Fault, Identifier, Kind, Level, Machine, Observation};
use crate::{Element, List, Preference, PreferenceKind, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    #[inline(never)]
    pub(super) fn fire(&mut self, instantiation: Instantiation<W>) {
        let production = self.get(instantiation.production());
        let work = Work::of_status(self.get(instantiation.status()));
        self.mark_fired(instantiation, work);
        self.machine
            .observe(Observation::Matched(instantiation.token()));
        self.machine.observe(Observation::Fired(production));
        self.set(Globals::derivation(), Derivation::NULL);
        if work.level() != Level::TOP {
            self.derive(instantiation, work.level());
        }
        self.set(Globals::token(), instantiation.token());

        let mut wanted = self.get(production.new_identifiers()).0;
        while wanted >= PER_NEW_IDENTIFIER.into() {
            self.new_identifier();
            wanted = wanted.offset(-PER_NEW_IDENTIFIER);
        }
        self.set(Globals::newest(), self.get(Globals::unsettled().head()));
        self.carry_out(production.actions(), work);
        match self.fires_on_top() {
            true => self.settle_newborn(),
            false => self.return_results(work),
        }
    }

    /// Whether the firing in hand is in the top state, where nothing is backtraced.
    #[inline(always)]
    pub(crate) fn fires_on_top(&self) -> bool {
        self.get(Globals::derivation()).is_null()
    }

    /// The owner of that firing's i-supported preferences. Without one there are none.
    #[inline(always)]
    fn firing(&self) -> Instantiation<W> {
        Instantiation::of(self.get(Globals::token()))
    }

    /// Carries out the actions of the firing in hand, which has made its new identifiers.
    #[inline(never)]
    pub(crate) fn carry_out(&mut self, mut actions: List<W, Clause<W>>, work: Work) {
        // Actions on one identifier come together, so it is found once for all of them.
        let (mut operand, mut id) = (Symbol::NULL, Symbol::NULL);
        while let Some(action) = actions.next(self) {
            if self.get(action.id()) != operand {
                operand = self.get(action.id());
                id = self.evaluate(operand);
            }
            let value = self.evaluate(self.get(action.value()));
            if self.get(action.preference()) != PreferenceKind::INNATE || !self.fires_on_top() {
                self.act(action, id, value, work);
            } else if !value.is_null() {
                let (id, attribute) = (Identifier::from_symbol(id), self.get(action.attribute()));
                self.endow(id, [attribute, value], work.is_o_supported());
            }
        }
    }

    #[cfg_attr(for_size, inline(never))]
    fn act(&mut self, action: Clause<W>, id: Symbol<W>, mut value: Symbol<W>, work: Work) {
        let attribute = self.evaluate(self.get(action.attribute()));
        let Some(id) = id.as_identifier() else {
            return self.perform(self.kind_of(action), value);
        };
        let mut referent = self.referent_of(action);
        if !referent.is_null() {
            referent = self.evaluate_referent(action);
            if referent.is_null() {
                return;
            }
        }
        if W::HOST
            && self.deep_copy_in(action).is_some()
            && let Some(original) = value.as_identifier()
        {
            value = self.deep_copy(original, work).symbol();
        }
        if attribute.is_null() || value.is_null() {
            return;
        }
        let mut preference = Preference::NULL;
        if !self.firing().is_null() || is_lasting(self.get(action.preference()), work) {
            let element = self.element_for(id, attribute, value);
            preference = self.prefer(element, self.get(action.preference()), referent, work);
        }
        if !self.fires_on_top() {
            if self.learns() {
                self.note_action(action, preference);
            }
        } else if self.get(action.preference()) == PreferenceKind::BEARER {
            self.bear(preference);
        }
    }

    #[cfg_attr(for_size, inline(never))]
    fn evaluate_referent(&mut self, action: Clause<W>) -> Symbol<W> {
        let referent = self.evaluate(self.get(action.referent()));
        let kind = self.get(action.preference());
        if !W::HOST && referent.is_number() && kind.meets(PreferenceKind::BINARY_INDIFFERENT) {
            self.machine.fault(Fault::NeedsHost);
        }
        referent
    }

    /// Carries out an action that augments no identifier.
    #[inline(never)]
    fn perform(&mut self, kind: Kind, value: Symbol<W>) {
        let signal = match kind {
            Kind::WRITE => return self.machine.report(Event::Write, value.0),
            Kind::END_WRITE => return self.machine.report(Event::WriteEnd, value.0),
            Kind::MARK_STATE => return self.mark_state(value),
            Kind::HALT => signal::HALTED,
            Kind::INTERRUPT => signal::INTERRUPTED,
            _ => return,
        };
        self.raise(Globals::signals(), signal);
    }

    /// Makes one preference of the firing in hand.
    #[inline(always)]
    pub(super) fn prefer(
        &mut self,
        element: Element<W>,
        mut kind: PreferenceKind,
        referent: Symbol<W>,
        work: Work,
    ) -> Preference<W> {
        if W::HOST && kind == PreferenceKind::BINARY_INDIFFERENT && referent.is_number() {
            kind = PreferenceKind::NUMERIC_INDIFFERENT;
        }
        let (preference, derivation) = (
            self.new_preference(element),
            self.get(Globals::derivation()),
        );
        self.set(preference.kind(), kind.without_hints());
        self.set(preference.referent(), referent);
        if referent.may_be_identifier() {
            self.hold(referent);
        }
        self.set(preference.derivation(), derivation);
        self.hold_derivation(derivation);
        self.machine
            .observe(Observation::Preferred(preference, is_lasting(kind, work)));
        if !is_lasting(kind, work) {
            self.push(self.firing().preferences(), preference);
            return preference;
        }
        self.set(
            preference.flags(),
            preference_flag::IN_WAVE | preference_flag::O_SUPPORTED,
        );
        self.raise(Globals::signals(), signal::O_SUPPORTED);
        if !derivation.is_null() {
            self.push(self.firing_state().persistent(), preference);
        }
        preference
    }
}

/// Whether a preference that is part of `work` has o-support.
#[inline(always)]
fn is_lasting(kind: PreferenceKind, work: Work) -> bool {
    work.is_o_supported() && !kind.meets(PreferenceKind::RECONSIDER)
}
