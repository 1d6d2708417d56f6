//! The values of an action's operands, in the firing in hand.

use crate::heap::Globals;
use crate::symbol::DEPTH_STEP;
use crate::{Agent, Clause, Fault, Kind, Machine, Symbol, Word};

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// The value of `operand`, or null if a function fails.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, operand: Symbol<W>) -> Symbol<W> {
        match operand.is_variable() {
            true => self.evaluate_variable(operand),
            false => operand,
        }
    }

    #[cfg_attr(for_size, inline(never))]
    fn evaluate_variable(&mut self, variable: Symbol<W>) -> Symbol<W> {
        if variable.0 < W::ZERO {
            return self.evaluate_call(variable);
        }
        match variable.is_new_identifier() {
            true => self.made_for(variable),
            false => self.look_back(variable, self.get(Globals::token())),
        }
    }

    /// The new identifier that `variable` stands for.
    #[cfg_attr(for_size, inline(never))]
    pub(crate) fn made_for(&self, variable: Symbol<W>) -> Symbol<W> {
        let (mut id, mut distance) = (self.get(Globals::newest()), variable.0.offset(-DEPTH_STEP));
        while distance >= W::ZERO {
            id = self.get(Globals::unsettled().after(id).head());
            distance = distance.offset(-DEPTH_STEP);
        }
        id.symbol()
    }

    /// The value of a call, or of an argument. It is the one function here that recurses.
    #[inline(never)]
    fn evaluate_call(&mut self, operand: Symbol<W>) -> Symbol<W> {
        let Some(call) = Clause::from_operand(operand) else {
            return match operand.is_new_identifier() {
                true => self.made_for(operand),
                false => self.bound(operand, self.get(Globals::token())),
            };
        };
        let left = self.evaluate_call(self.get(call.id()));
        let right = self.evaluate_call(self.get(call.value()));
        self.calculate(self.kind_of(call), left, right)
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
            Kind::ABS => signed_by(a, a),
            _ if function > Kind::ABS => self.machine.fault(Fault::NeedsHost),
            Kind::MULTIPLY if b == W::ZERO => b,
            _ if b == W::ZERO => return Symbol::NULL,
            _ => self.scale(function, a, b),
        };
        Symbol::integer(result).unwrap_or_else(|| self.machine.fault(Fault::Overflow))
    }

    /// A product, a quotient or a remainder, from the sizes of its operands. `b` is not zero.
    #[inline(always)]
    fn scale(&mut self, function: Kind, a: W, b: W) -> W {
        let (size, factor) = (signed_by(a, a), signed_by(b, b));
        let dividend = if function == Kind::MULTIPLY {
            W::MAX
        } else {
            size
        };
        let (quotient, remainder) = dividend.divide(factor);
        match function {
            Kind::MOD => signed_by(remainder, a),
            Kind::DIV => signed_by(signed_by(quotient, a), b),
            _ if size > quotient => self.machine.fault(Fault::Overflow),
            _ => a.times(b),
        }
    }
}

/// `number`, negated if `sign` is negative.
#[cfg_attr(for_size, inline(never))]
fn signed_by<W: Word>(number: W, sign: W) -> W {
    if sign < W::ZERO {
        W::ZERO.minus(number)
    } else {
        number
    }
}
