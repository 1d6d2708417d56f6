//! Carrying out the actions of a rule.

use super::{Instantiation, Work};
use crate::cycle::signal;
use crate::heap::Globals;
use crate::learn::Derivation;
use crate::memory::preference_flag;
use crate::rete::PER_NEW_IDENTIFIER;
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Clause, Event, Fault, Identifier, Kind, Level, Machine, Observation};
use crate::{List, Place, Preference, PreferenceKind, Symbol, Word};

/// What the actions of one firing share.
#[derive(Clone, Copy)]
pub(crate) struct Firing<W> {
    /// The owner of i-supported preferences. Without one there are none.
    pub instantiation: Instantiation<W>,
    pub work: Work,
    /// Null in the top state, where nothing is backtraced.
    pub derivation: Derivation<W>,
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    #[inline(never)]
    pub(super) fn fire(&mut self, instantiation: Instantiation<W>) {
        let production = self.get(instantiation.production());
        let work = Work(self.get(instantiation.status()));
        self.mark_fired(instantiation, work);
        self.machine
            .observe(Observation::Matched(instantiation.token()));
        self.machine.observe(Observation::Fired(production));
        let derivation = if work.level() == Level::TOP {
            Derivation::NULL
        } else {
            self.derive(instantiation, work.level())
        };
        let firing = Firing {
            instantiation,
            work,
            derivation,
        };

        let mut wanted = self.get(production.new_identifiers()).0;
        while wanted >= PER_NEW_IDENTIFIER.into() {
            self.new_identifier();
            wanted = wanted.offset(-PER_NEW_IDENTIFIER);
        }
        self.carry_out(production.actions(), firing);
        if !derivation.is_null() {
            self.return_results(work);
        }
    }

    /// Carries out the actions of a firing, which has made its new identifiers.
    #[inline(never)]
    pub(crate) fn carry_out(&mut self, actions: List<W, Clause<W>>, firing: Firing<W>) {
        let newest = self.get(Globals::unsettled().head());
        // Actions on one identifier come together, so it is found once for all of them.
        let (mut operand, mut id) = (Symbol::NULL, Symbol::NULL);
        let mut action = self.get(actions.head());
        while !action.is_null() {
            if self.get(action.id()) != operand {
                operand = self.get(action.id());
                id = self.evaluate(operand, firing.instantiation, newest);
            }
            self.act(action, id, firing, newest);
            action = self.get(action.rest().head());
        }
    }

    #[inline(always)]
    fn act(&mut self, action: Clause<W>, id: Symbol<W>, firing: Firing<W>, newest: Identifier<W>) {
        let mut value = self.evaluate_at(action.value(), firing.instantiation, newest);
        let kind = self.get(action.preference());
        if kind == PreferenceKind::INNATE && firing.derivation.is_null() {
            if !value.is_null() {
                let (id, attribute) = (Identifier::from_symbol(id), self.get(action.attribute()));
                self.endow(id, [attribute, value], firing.work.is_o_supported());
            }
            return;
        }
        let attribute = self.evaluate_at(action.attribute(), firing.instantiation, newest);
        let Some(id) = id.as_identifier() else {
            return self.perform(self.get(action.kind()), value);
        };
        let mut referent = self.referent_of(action);
        if !referent.is_null() {
            referent = self.evaluate(referent, firing.instantiation, newest);
            if referent.is_null() {
                return;
            }
            if !W::HOST
                && referent.as_integer().is_some()
                && kind == PreferenceKind::BINARY_INDIFFERENT
            {
                self.machine.fault(Fault::NeedsHost);
            }
        }
        if W::HOST
            && self.deep_copy_in(action).is_some()
            && let Some(original) = value.as_identifier()
        {
            value = self.deep_copy(original, firing).symbol();
        }
        if !attribute.is_null() && !value.is_null() {
            let preference = self.prefer(
                firing,
                kind.without_hints(),
                id,
                [attribute, value, referent],
            );
            if !firing.derivation.is_null() {
                if self.learns() {
                    self.note_action(action, preference, newest);
                }
            } else if kind == PreferenceKind::BEARER && !firing.work.is_o_supported() {
                self.bear(preference, value);
            }
        }
    }

    /// Carries out an action that augments no identifier.
    #[inline(never)]
    fn perform(&mut self, kind: Kind, value: Symbol<W>) {
        match kind {
            Kind::WRITE => self.machine.report(Event::Write, value.0),
            Kind::END_WRITE => self.machine.report(Event::WriteEnd, W::ZERO),
            Kind::HALT => self.raise(Globals::signals(), signal::HALTED),
            Kind::INTERRUPT => self.raise(Globals::signals(), signal::INTERRUPTED),
            Kind::MARK_STATE => self.mark_state(value),
            _ => {}
        }
    }

    /// Makes one preference of a firing, or returns null if nothing would own it.
    #[inline(always)]
    pub(super) fn prefer(
        &mut self,
        firing: Firing<W>,
        mut kind: PreferenceKind,
        id: Identifier<W>,
        [attribute, value, referent]: [Symbol<W>; 3],
    ) -> Preference<W> {
        let o_supported = firing.work.is_o_supported() && kind != PreferenceKind::RECONSIDER;
        if !o_supported && firing.instantiation.is_null() {
            return Preference::NULL;
        }
        if W::HOST && kind == PreferenceKind::BINARY_INDIFFERENT && referent.is_number() {
            kind = PreferenceKind::NUMERIC_INDIFFERENT;
        }
        let preference = self.new_preference(id, attribute, value);
        self.set(preference.kind(), kind);
        self.set(preference.referent(), referent);
        self.machine
            .observe(Observation::Preferred(preference, o_supported));
        self.hold(referent);
        self.set(preference.derivation(), firing.derivation);
        self.hold_derivation(firing.derivation);
        if !o_supported {
            self.push(firing.instantiation.preferences(), preference);
            return preference;
        }
        self.raise(preference.flags(), preference_flag::O_SUPPORTED);
        self.raise(Globals::signals(), signal::O_SUPPORTED);
        if !firing.derivation.is_null() {
            self.push(self.state_at(firing.work.level()).persistent(), preference);
        }
        preference
    }

    #[inline(always)]
    fn evaluate_at(
        &mut self,
        place: Place<W, Symbol<W>>,
        instantiation: Instantiation<W>,
        newest: Identifier<W>,
    ) -> Symbol<W> {
        self.evaluate(self.get(place), instantiation, newest)
    }

    /// The value of an action's operand, or null if a function fails. The firing's new
    /// identifiers are the unsettled ones from `newest` on.
    #[inline(always)]
    fn evaluate(
        &mut self,
        operand: Symbol<W>,
        instantiation: Instantiation<W>,
        newest: Identifier<W>,
    ) -> Symbol<W> {
        match operand.is_variable() {
            true => self.evaluate_variable(operand, instantiation, newest),
            false => operand,
        }
    }

    #[cfg_attr(for_size, inline(never))]
    fn evaluate_variable(
        &mut self,
        variable: Symbol<W>,
        instantiation: Instantiation<W>,
        newest: Identifier<W>,
    ) -> Symbol<W> {
        if variable.0 < W::ZERO {
            return self.evaluate_call(Clause::of_call(variable), instantiation, newest);
        }
        match variable.is_new_identifier() {
            true => self.made_for(variable, newest),
            false => self.look_back(variable, instantiation.token()),
        }
    }

    /// The new identifier that `variable` stands for.
    #[cfg_attr(for_size, inline(never))]
    pub(crate) fn made_for(&self, variable: Symbol<W>, newest: Identifier<W>) -> Symbol<W> {
        let (mut id, mut distance) = (newest, variable.0.offset(-DEPTH_STEP));
        while distance >= W::ZERO {
            id = self.get(Globals::unsettled().after(id).head());
            distance = distance.offset(-DEPTH_STEP);
        }
        id.symbol()
    }

    #[inline(never)]
    fn evaluate_call(
        &mut self,
        call: Clause<W>,
        instantiation: Instantiation<W>,
        newest: Identifier<W>,
    ) -> Symbol<W> {
        let left = self.evaluate_at(call.id(), instantiation, newest);
        let right = self.evaluate_at(call.value(), instantiation, newest);
        self.calculate(self.get(call.kind()), left, right)
    }

    #[inline(never)]
    fn calculate(&mut self, function: Kind, left: Symbol<W>, right: Symbol<W>) -> Symbol<W> {
        let (Some(a), Some(b), true) = (
            left.as_integer(),
            right.as_integer(),
            !W::HOST || function <= Kind::ABS,
        ) else {
            return self.machine.call(function, [left, right]);
        };
        // Integers are a bit narrower than words, so only a product can wrap.
        let result = match function {
            Kind::ADD => a.plus(b),
            Kind::SUBTRACT => a.minus(b),
            Kind::ABS => a.max(W::ZERO.minus(a)),
            Kind::MULTIPLY => match a.times(b) {
                product if a == W::ZERO || product.over(a) == Some(b) => product,
                _ => self.machine.fault(Fault::Overflow),
            },
            _ if function > Kind::ABS => self.machine.fault(Fault::NeedsHost),
            _ => match a.over(b) {
                Some(quotient) if function == Kind::DIV => quotient,
                Some(quotient) => a.minus(quotient.times(b)),
                None => return Symbol::NULL,
            },
        };
        Symbol::integer(result).unwrap_or_else(|| self.machine.fault(Fault::Overflow))
    }
}
