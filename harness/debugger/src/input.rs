//! `input`: the user's own changes to the input link.

use std::num::IntErrorKind;

use soarlet_agent::{Change, Table, Value};
use soarlet_lang::Constant;
use soarlet_model::Error;

use super::Debugger;
use super::command::{Edit, Values, parts, unquoted};

/// The most attributes in a path, as deep as a scenario's tables may nest.
const MAX_PATH: usize = 80;

impl Debugger<'_> {
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<String, Error> {
        let mut change = Change::default();
        match edit {
            Edit::Set(values) => change.set = table(values)?,
            Edit::Add(values) => change.add = table(values)?,
            Edit::Remove { paths } => {
                for word in paths {
                    // `remove` splits at every dot, so it cannot name an attribute that has one.
                    match &path(word)?[..] {
                        [attribute] => change.set.push((attribute.clone(), Vec::new())),
                        attributes => change.remove.push(attributes.join(".")),
                    }
                }
            }
        }
        self.timeline.edit(change)?;
        Ok(match self.pause {
            Some(_) => format!("That waits for decision {}.", self.timeline.decisions + 1),
            None => String::new(),
        })
    }
}

fn table(Values { path: word, values }: &Values) -> Result<Table, Error> {
    let value = |word: &String| match constant(word)? {
        Constant::Symbol(_) if word == "=" => {
            Err(Error::input("values follow the path without `=`").help("the symbol is |=|"))
        }
        Constant::Symbol(name) => Ok(Value::Symbol(name)),
        Constant::Integer(number) => Ok(Value::Integer(number)),
        Constant::Float(number) => Ok(Value::Float(number)),
    };
    let values = values.iter().map(value).collect::<Result<_, _>>()?;
    let mut path = path(word)?;
    let innermost = vec![(path.pop().unwrap_or_default(), values)];
    let nest = |inner, attribute| vec![(attribute, vec![Value::Object(inner)])];
    Ok(path.into_iter().rfold(innermost, nest))
}

fn path(word: &str) -> Result<Vec<String>, Error> {
    let attributes = parts(word.trim_start_matches('^'), Some('.'));
    if attributes.len() > MAX_PATH {
        let problem = format_args!("a path may have at most {MAX_PATH} attributes");
        return Err(Error::input(problem));
    }
    if attributes.iter().any(String::is_empty) {
        let error = Error::input(format_args!("`{word}` has an empty attribute"));
        return Err(error.help("write a path like ball.color"));
    }
    Ok(attributes)
}

/// A number, or else a symbol.
pub(super) fn constant(word: &str) -> Result<Constant, Error> {
    let too_large = || Error::input(format_args!("the number {word} is out of range"));
    match (word.parse::<i64>(), word.parse::<f64>()) {
        (Ok(integer), _) => Ok(Constant::Integer(integer)),
        (Err(cause), Ok(_)) if *cause.kind() != IntErrorKind::InvalidDigit => Err(too_large()),
        (_, Ok(float)) if float.is_finite() => Ok(Constant::Float(float)),
        (_, Ok(_)) if word.contains(|it: char| it.is_ascii_digit()) => Err(too_large()),
        _ => Ok(Constant::Symbol(unquoted(word))),
    }
}
