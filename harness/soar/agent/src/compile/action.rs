//! Actions, and the function calls in them. A call in the kernel has two arguments.

use soarlet_kernel::{Kind, Learning, PreferenceKind, Symbol, brick};
use soarlet_lang::{Action, Call, Constant, Function, Preference, Rule, Term, Value, Variable};

use super::condition::Source;
use super::{Compiler, Draft, Result};
use crate::functions;
use crate::host::HostWord;

/// How deeply calls may nest on the host.
const MAX_HOST_NESTING: usize = 1000;
/// The most new identifiers of one rule whose operands fit in any word.
const MAX_NEW_IDENTIFIERS: i64 = 1000;

/// An operand, and how deeply calls nest in it.
type Nested<W> = (Symbol<W>, usize);

impl<W: HostWord> Compiler<'_, W> {
    pub(super) fn actions(&mut self, rule: &Rule) -> Result<Vec<Draft<W>>> {
        let mut drafts = Vec::new();
        for action in &rule.actions {
            match action {
                Action::Call(call) => self.effect(call, &mut drafts)?,
                Action::Make {
                    id,
                    attribute,
                    value,
                    preference,
                    referent,
                    span,
                } => {
                    self.span = *span;
                    let kind = self.preference(*preference, referent.as_ref())?;
                    let id = self.variable(*id)?;
                    let (attribute, value) = (self.value(attribute)?.0, self.value(value)?.0);
                    let mut draft = Draft::new(kind, id, attribute, value);
                    if let Some(referent) = referent {
                        draft.operands[3] = self.value(referent)?.0;
                    }
                    if *preference == Preference::Worse {
                        draft.operands.swap(2, 3);
                    }
                    drafts.push(draft);
                }
            }
        }
        if rule.interrupt {
            drafts.push(Draft::bare(Kind::INTERRUPT));
        }
        Ok(drafts)
    }

    fn preference(
        &self,
        preference: Preference,
        referent: Option<&Value>,
    ) -> Result<PreferenceKind> {
        Ok(match (preference, referent) {
            (Preference::Acceptable, _) => PreferenceKind::ACCEPTABLE,
            (Preference::Require, _) => PreferenceKind::REQUIRE,
            (Preference::Reject, _) => PreferenceKind::REJECT,
            (Preference::Prohibit, _) => PreferenceKind::PROHIBIT,
            (Preference::Best, _) => PreferenceKind::BEST,
            (Preference::Worst, _) => PreferenceKind::WORST,
            (Preference::Better | Preference::Worse, _) => PreferenceKind::BETTER,
            (Preference::Reconsider, _) => PreferenceKind::RECONSIDER,
            (Preference::Indifferent, None) => PreferenceKind::INDIFFERENT,
            (
                Preference::Indifferent,
                Some(Value::Call(_) | Value::Term(Term::Constant(Constant::Integer(_)))),
            ) if !W::NUMERIC => {
                return Err(self.problem("a numeric-indifferent preference needs the host"));
            }
            (Preference::Indifferent, Some(_)) => PreferenceKind::BINARY_INDIFFERENT,
        })
    }

    fn effect(&mut self, call: &Call, drafts: &mut Vec<Draft<W>>) -> Result<()> {
        self.span = call.span;
        let (each, last) = match (call.function, self.learning) {
            (Function::Write, _) => (Kind::WRITE, Some(Kind::END_WRITE)),
            (Function::Halt, _) => (Kind::WRITE, Some(Kind::HALT)),
            (Function::Interrupt, _) => (Kind::WRITE, Some(Kind::INTERRUPT)),
            (Function::ForceLearn, Learning::Only) | (Function::DontLearn, Learning::Except) => {
                (Kind::MARK_STATE, None)
            }
            _ => return Ok(()),
        };
        for argument in &call.arguments {
            drafts.push(Draft::binary(each, Symbol::NULL, self.value(argument)?.0));
        }
        drafts.extend(last.map(Draft::bare));
        Ok(())
    }

    /// A variable that no condition binds stands for a new identifier.
    fn variable(&mut self, variable: Variable) -> Result<Symbol<W>> {
        if let Some(operand) = self.scope.look_up(variable) {
            return Ok(operand);
        }
        if !W::INDEXED && self.new_identifiers == MAX_NEW_IDENTIFIERS {
            return Err(self.problem("this rule makes too many identifiers for firmware"));
        }
        let operand = Symbol::new_identifier(W::truncate(self.new_identifiers));
        self.new_identifiers += 1;
        self.scope.bind(variable, Source::Operand(operand));
        Ok(operand)
    }

    fn value(&mut self, value: &Value) -> Result<Nested<W>> {
        match value {
            Value::Term(Term::Variable(variable)) => Ok((self.variable(*variable)?, 0)),
            Value::Term(Term::Constant(constant)) => Ok((self.constant(constant)?, 0)),
            Value::Call(call) => self.call(call),
        }
    }

    fn call(&mut self, call: &Call) -> Result<Nested<W>> {
        let arguments = call.arguments.iter().map(|argument| self.value(argument));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        self.span = call.span;
        let text = |text: &str| Constant::Symbol(text.to_owned());
        // With fewer than two arguments, the neutral value takes the place of the first.
        let (kind, neutral) = match call.function {
            Function::Crlf => return Ok((self.constant(&text("\n"))?, 0)),
            Function::Add => (Kind::ADD, Some(Constant::Integer(0))),
            Function::Subtract => (Kind::SUBTRACT, Some(Constant::Integer(0))),
            Function::Multiply => (Kind::MULTIPLY, Some(Constant::Integer(1))),
            Function::Div => (Kind::DIV, None),
            Function::Mod => (Kind::MOD, None),
            Function::Abs => (Kind::ABS, None),
            function if !W::NUMERIC => {
                let name = function.name();
                return Err(self.problem(format_args!("the function `{name}` needs the host")));
            }
            Function::Divide => (functions::DIVIDE, Some(Constant::Integer(1))),
            Function::Int => (functions::INT, None),
            Function::Float => (functions::FLOAT, None),
            Function::Min => (functions::MIN, None),
            Function::Max => (functions::MAX, None),
            Function::MakeConstantSymbol if arguments.is_empty() => {
                (functions::CONCAT, Some(text("constant")))
            }
            Function::Concat | Function::MakeConstantSymbol => (functions::CONCAT, Some(text(""))),
            function => {
                let name = function.name();
                return Err(self.problem(format_args!("the function `{name}` has no value")));
            }
        };
        let unused = (self.constant(&Constant::Integer(0))?, 0);
        let (mut result, rest) = match (&arguments[..], neutral) {
            ([] | [_], Some(neutral)) => ((self.constant(&neutral)?, 0), &arguments[..]),
            ([only], None) if matches!(kind, functions::MIN | functions::MAX) => return Ok(*only),
            ([only], None) => return self.apply(kind, *only, unused),
            _ => (arguments[0], &arguments[1..]),
        };
        for &argument in rest {
            result = self.apply(kind, result, argument)?;
        }
        if call.function == Function::MakeConstantSymbol {
            result = self.apply(functions::NEW_CONSTANT, result, unused)?;
        }
        Ok(result)
    }

    fn apply(&mut self, kind: Kind, left: Nested<W>, right: Nested<W>) -> Result<Nested<W>> {
        let nesting = left.1.max(right.1) + 1;
        let limit = if W::INDEXED {
            MAX_HOST_NESTING
        } else {
            brick::MAX_EXPRESSION_NESTING
        };
        if nesting > limit {
            return Err(self.problem(format_args!(
                "calls nest at most {limit} deep on this target, taking two arguments at a time"
            )));
        }
        Ok((
            self.store(vec![Draft::binary(kind, left.0, right.0)])
                .as_operand(),
            nesting,
        ))
    }
}
