//! The right-hand side. Each action comes out as one preference or one call.

use super::{Parsed, Parser, semantic_memory, too_large};
use crate::diagnostic::{Problem, quoted};
use crate::function::Place;
use crate::lexer::Token;
use crate::{Action, Call, Constant, Function, Preference, Span, Term, Value, Variable, limits};

const ACTION_HELP: &str = "an action is `(<id> ^attribute value ...)` or `(function ...)`";

/// Each preference without a referent, and what its sign means with one.
const PREFERENCES: [(Preference, Option<Preference>); 8] = [
    (Preference::Acceptable, None),
    (Preference::Reject, None),
    (Preference::Require, None),
    (Preference::Prohibit, None),
    (Preference::Reconsider, None),
    (Preference::Best, Some(Preference::Better)),
    (Preference::Worst, Some(Preference::Worse)),
    (Preference::Indifferent, Some(Preference::Indifferent)),
];

impl Parser<'_, '_> {
    /// Everything up to the end of the rule.
    pub(super) fn actions(&mut self) -> Parsed<Vec<Action>> {
        let mut actions = Vec::new();
        while *self.peek() != Token::End {
            let start = self.span();
            self.expect("(", ACTION_HELP)?;
            if let Token::Variable(name) = *self.peek() {
                let id = self.variable(name);
                self.advance();
                self.attribute_makes(id, &mut actions)?;
                while !self.eat(")") {
                    self.attribute_makes(id, &mut actions)?;
                }
            } else {
                let call = self.call(start, false)?;
                add(&mut actions, Action::Call(call), start)?;
            }
        }
        Ok(actions)
    }

    /// `^path.to.attribute value preference... value preference...`
    fn attribute_makes(&mut self, mut id: Variable, actions: &mut Vec<Action>) -> Parsed<()> {
        let start = self.span();
        self.expect("^", ACTION_HELP)?;
        let mut attribute = self.value()?;
        while self.sees(&["."]) {
            let (link, span) = (self.hidden_variable(), self.since(start));
            let make = Action::Make {
                id,
                attribute,
                value: Value::Term(Term::Variable(link)),
                preference: Preference::Acceptable,
                referent: None,
                span,
            };
            add(actions, make, span)?;
            self.advance();
            (id, attribute) = (link, self.value()?);
        }
        let is_operator = attribute.term().and_then(Term::symbol) == Some("operator");
        loop {
            let value = self.value()?;
            let preferences = self.preferences(is_operator)?;
            let span = self.since(start);
            for (preference, referent) in preferences {
                self.charge(weight(&attribute) + weight(&value), span)?;
                let make = Action::Make {
                    id,
                    attribute: attribute.clone(),
                    value: value.clone(),
                    preference,
                    referent,
                    span,
                };
                add(actions, make, span)?;
            }
            if self.sees(&["^", ")"]) {
                return Ok(());
            }
        }
    }

    /// The preferences after a value: acceptable, if none is written.
    fn preferences(&mut self, is_operator: bool) -> Parsed<Vec<(Preference, Option<Value>)>> {
        let mut preferences = Vec::new();
        loop {
            let start = self.span();
            if self.eat(",") {
                continue;
            }
            let Some((unary, binary)) = PREFERENCES.into_iter().find(|p| self.eat(p.0.sign()))
            else {
                break;
            };
            let has_referent = self.sees(&["("]) || !matches!(self.peek(), Token::Sign(_));
            let (preference, referent) = match binary {
                Some(binary) if has_referent => (binary, Some(self.value()?)),
                _ => (unary, None),
            };
            if is_operator || matches!(preference, Preference::Acceptable | Preference::Reject) {
                preferences.push((preference, referent));
                continue;
            }
            let span = self.since(start);
            let problem = match referent {
                Some(_) => Problem::error(span, "only `^operator` takes a binary preference"),
                None => Problem::warning(span, "only `^operator` takes this preference"),
            };
            let help = "remove it: other attributes take only `+` and `-`";
            self.problems.push(problem.help(help));
        }
        if preferences.is_empty() {
            preferences.push((Preference::Acceptable, None));
        }
        Ok(preferences)
    }

    fn value(&mut self) -> Parsed<Value> {
        let start = self.span();
        if self.eat("(") {
            return self.nested(|p| p.call(start, true)).map(Value::Call);
        }
        let help = "a value is a constant, a variable or a function call; \
                    look for a missing `)`, or put a sign between bars";
        let term = self.term()?;
        term.map(Value::Term)
            .ok_or_else(|| self.expected("a value", help))
    }

    /// The rest of a call whose `(` was at `start`.
    fn call(&mut self, start: Span, as_value: bool) -> Parsed<Call> {
        let name = match self.peek() {
            Token::Sign("@") => return Err(semantic_memory(self.span())),
            Token::Word("state") => {
                return Err(self.expected("a variable", "leave `state` out of an action"));
            }
            Token::Word(name) | Token::Sign(name @ ("+" | "-")) => (*name).to_owned(),
            Token::Constant(Constant::Symbol(name)) => name.clone(),
            _ => return Err(self.expected("a function's name", ACTION_HELP)),
        };
        let mut arguments = Vec::new();
        let function = Function::named(&name).unwrap_or_else(|| {
            self.problems.push(unknown_function(&name, self.span()));
            arguments.push(Value::Term(Term::Constant(Constant::Symbol(name))));
            Function::Exec
        });
        self.advance();
        while !self.eat(")") {
            arguments.push(self.value()?);
        }
        let call = Call {
            function,
            arguments,
            span: self.since(start),
        };
        self.problems.extend(misuse(&call, as_value));
        Ok(call)
    }
}

fn add(actions: &mut Vec<Action>, action: Action, span: Span) -> Parsed<()> {
    if actions.len() == limits::ACTIONS {
        return Err(too_large(span, limits::ACTIONS, "actions"));
    }
    actions.push(action);
    Ok(())
}

/// About how many bytes a value takes to write.
fn weight(value: &Value) -> usize {
    match value {
        Value::Term(term) => 1 + term.symbol().map_or(0, str::len),
        Value::Call(call) => 1 + call.arguments.iter().map(weight).sum::<usize>(),
    }
}

fn unknown_function(name: &str, span: Span) -> Problem {
    let message = format!("{} is not one of Soar's functions", quoted(name));
    Problem::warning(span, message)
        .help("it is read as a call of `exec`, and faults unless the program provides it")
}

fn misuse(call: &Call, as_value: bool) -> Option<Problem> {
    let (name, arity) = (call.function.name(), call.function.arity());
    let wrong_place = if as_value {
        Place::Action
    } else {
        Place::Value
    };
    let (message, help) = if !arity.contains(&call.arguments.len()) {
        let least = *arity.start();
        let bound = if *arity.end() > least {
            "at least "
        } else {
            ""
        };
        let plural = if least == 1 { "" } else { "s" };
        let given = call.arguments.len();
        let message = format!("`{name}` takes {bound}{least} argument{plural}, not {given}");
        (message, "check the arguments and their parentheses")
    } else if call.function.place() != wrong_place {
        return None;
    } else if as_value {
        let message = format!("`{name}` returns no value");
        (message, "make it an action of its own")
    } else {
        let message = format!("the value of `{name}` is not used");
        (message, "put it after an attribute, or inside `write`")
    };
    Some(Problem::error(call.span, message).help(help))
}
