//! Function calls. A call in the kernel has two operands.

use soarlet_kernel::inspect::Inspect;
use soarlet_kernel::{Clause, Kind, Learning, Symbol, brick};
use soarlet_lang::{Call, Constant, Function, Span, Term, Value};
use soarlet_symbols::{Unrepresentable, integer};

use super::{Compiler, Draft, Result};
use crate::functions::{ARGUMENT, function_of, kind_of};
use crate::host::Kernel;
use crate::view::HostWord;

/// How deeply calls may nest on the host.
const MAX_HOST_NESTING: usize = 1000;

/// An operand, and how deeply calls nest in it.
pub(super) type Nested<W> = (Symbol<W>, usize);

impl<W: HostWord> Compiler<'_, W> {
    /// Drafts the actions for a call that stands alone.
    pub(super) fn effect(&mut self, call: &Call, drafts: &mut Vec<Draft<W>>) -> Result<()> {
        self.span = call.span;
        let writes = self.program.settings.writes;
        let (each, last) = match (call.function, self.learning) {
            (Function::Exec | Function::Cmd, _) => {
                drafts.push(Draft::binary(
                    Kind::EVALUATE,
                    Symbol::NULL,
                    self.call(call)?.0,
                ));
                return Ok(());
            }
            (Function::Write, _) if writes => (Kind::WRITE, Some(Kind::END_WRITE)),
            (Function::Trace | Function::Log, _) if writes && self.is_on(call)? => {
                (Kind::WRITE, Some(Kind::END_WRITE))
            }
            (Function::Halt, _) => (Kind::EVALUATE, Some(Kind::HALT)),
            (Function::Interrupt, _) => (Kind::EVALUATE, Some(Kind::INTERRUPT)),
            (Function::ForceLearn, Learning::Only) | (Function::DontLearn, Learning::Except) => {
                (Kind::MARK_STATE, None)
            }
            _ => (Kind::EVALUATE, None),
        };
        let has_channel = matches!(call.function, Function::Trace | Function::Log);
        for argument in &call.arguments[has_channel.into()..] {
            if each != Kind::EVALUATE || has_effect(argument) {
                drafts.push(Draft::binary(each, Symbol::NULL, self.value(argument)?.0));
            }
        }
        drafts.extend(last.map(Draft::bare));
        Ok(())
    }

    /// Whether the level of a `trace`, or the channel of a `log`, is one that writes.
    fn is_on(&self, call: &Call) -> Result<bool> {
        let settings = &self.program.settings;
        match (&call.arguments[0], call.function) {
            (Value::Term(Term::Constant(Constant::Integer(level))), Function::Trace) => {
                Ok(settings.trace_levels.contains(level))
            }
            (Value::Term(Term::Constant(Constant::Integer(channel))), _) => {
                Ok((1..=100).contains(channel) && !settings.silent_logs.contains(channel))
            }
            (_, function) => Err(self.problem(format_args!(
                "the first argument of `{}` must be written as a whole number",
                function.name()
            ))),
        }
    }

    pub(super) fn value(&mut self, value: &Value) -> Result<Nested<W>> {
        match value {
            Value::Term(Term::Variable(variable)) => Ok((self.variable(*variable), 0)),
            Value::Term(Term::Constant(constant)) => {
                match self.kernel.machine.symbols.word(constant) {
                    Ok(word) => Ok((word, 0)),
                    Err(reason) if W::HOST || reason == Unrepresentable::Symbol => {
                        Err(self.problem(reason))
                    }
                    Err(reason) => Ok(self.needs_host(reason)),
                }
            }
            Value::Call(call) => self.call(call),
        }
    }

    fn call(&mut self, call: &Call) -> Result<Nested<W>> {
        self.span = call.span;
        let kind = kind_of(call.function);
        if call.function == Function::Crlf {
            return Ok((self.constant(&Constant::Symbol("\n".to_owned()))?, 0));
        }
        if !W::HOST && kind > Kind::ABS {
            let name = call.function.name();
            return Ok(self.needs_host(format_args!("the function `{name}` needs the host")));
        }
        let is_copy =
            |value: &Value| matches!(value, Value::Call(it) if it.function == Function::DeepCopy);
        if call.arguments.iter().any(is_copy) {
            return Err(self.problem("`deep-copy` must be the whole value of an action"));
        }
        let arguments = call.arguments.iter().map(|argument| self.value(argument));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        self.span = call.span;
        let zero = small(0);
        match (kind, &arguments[..]) {
            (Kind::ABS | Kind::DEEP_COPY, &[only]) => self.apply(kind, only, zero),
            // With fewer than two arguments, the neutral value takes the place of the first.
            (Kind::ADD | Kind::SUBTRACT, [] | [_]) => self.fold(kind, zero, &arguments),
            (Kind::MULTIPLY, [] | [_]) => self.fold(kind, small(1), &arguments),
            (_, [first, rest @ ..]) if kind < Kind::ABS => self.fold(kind, *first, rest),
            _ => {
                let count = self.fold(ARGUMENT, zero, &arguments)?;
                self.apply(kind, count, zero)
            }
        }
    }

    fn fold(&mut self, kind: Kind, first: Nested<W>, rest: &[Nested<W>]) -> Result<Nested<W>> {
        rest.iter()
            .try_fold(first, |left, &right| self.apply(kind, left, right))
    }

    fn apply(&mut self, kind: Kind, left: Nested<W>, right: Nested<W>) -> Result<Nested<W>> {
        let nesting = left.1.max(right.1) + 1;
        let limit = if W::HOST {
            MAX_HOST_NESTING
        } else {
            brick::MAX_EXPRESSION_NESTING
        };
        if nesting > limit {
            let reason = format!(
                "calls nest at most {limit} deep on this target, taking two arguments at a time"
            );
            return match W::HOST {
                true => Err(self.problem(reason)),
                false => Ok(self.needs_host(reason)),
            };
        }
        let call = self.store(vec![Draft::binary(kind, left.0, right.0)]);
        Ok((call.as_operand(), nesting))
    }

    /// An operand on which firmware faults, if the rule ever fires.
    fn needs_host(&mut self, reason: impl ToString) -> Nested<W> {
        self.note_host_only(reason);
        let call = Draft::binary(ARGUMENT, small(0).0, small(0).0);
        (self.store(vec![call]).as_operand(), 1)
    }
}

/// Reads an action's operand back. `term` reads one that is no call.
pub(crate) fn read_value<W: HostWord>(
    kernel: &Kernel<W>,
    operand: Symbol<W>,
    term: &impl Fn(Symbol<W>) -> Term,
) -> Value {
    let Some(call) = Clause::from_operand(operand) else {
        return Value::Term(term(operand));
    };
    let (kind, [mut left, _, right]) = (kernel.get(call.kind()), kernel.operands(call));
    let mut operands = Vec::new();
    match kind {
        Kind::ABS | Kind::DEEP_COPY => operands.push(left),
        _ if kind < Kind::ABS => operands.extend([right, left]),
        _ => {
            while let Some(argument) = Clause::from_operand(left) {
                operands.push(kernel.get(argument.value()));
                left = kernel.get(argument.id());
            }
        }
    }
    let arguments = operands.into_iter().rev();
    Value::Call(Call {
        function: function_of(kind),
        arguments: Vec::from_iter(arguments.map(|it| read_value(kernel, it, term))),
        span: Span::default(),
    })
}

fn small<W: HostWord>(value: i64) -> Nested<W> {
    (integer(value).expect("it has a word on every target"), 0)
}

/// Whether evaluating `value` can change what a later call does.
pub(super) fn has_effect(value: &Value) -> bool {
    use Function::{Accept, Cmd, Exec, MakeConstantSymbol};
    matches!(value, Value::Call(call)
        if matches!(call.function, Exec | Cmd | Accept | MakeConstantSymbol)
            || call.arguments.iter().any(has_effect))
}
