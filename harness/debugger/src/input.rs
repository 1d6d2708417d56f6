//! `input` and `wm`: the user's own changes to working memory.

use soarlet_agent::{Change, Table, Value};
use soarlet_inspect::{ElementEdit, Symbol};
use soarlet_lang::Constant;
use soarlet_model::Error;

use super::Debugger;
use super::command::{Edit, Values, Wm};
use super::line::{constant, parts};

/// The most attributes in a path, as deep as a scenario's tables may nest.
const MAX_PATH: usize = 80;
/// The attributes of the elements that the kernel keeps hold of.
const ARCHITECTURE: [&str; 4] = ["operator", "io", "input-link", "output-link"];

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
        self.timeline.change_input(change)?;
        Ok(self.delay().unwrap_or_default())
    }

    pub(super) fn edit_element(&mut self, what: &Wm) -> Result<String, Error> {
        let moment = self.moment();
        let edit = match what {
            Wm::Add {
                id,
                attribute,
                value,
            } => ElementEdit::Add(
                moment.identifier(id)?,
                moment.symbol(attribute.trim_start_matches('^'))?,
                (value != "*").then(|| moment.symbol(value)).transpose()?,
            ),
            Wm::Remove { timetag } => {
                let element = moment.wme(*timetag)?.element.clone();
                ElementEdit::Remove(element.id, element.attribute, element.value)
            }
        };
        let (ElementEdit::Add(_, attribute, _) | ElementEdit::Remove(_, attribute, _)) = &edit;
        if ARCHITECTURE.map(Symbol::from).contains(attribute) {
            let error = Error::input(format_args!("^{attribute} is the architecture's to change"));
            return Err(error.help("`sp` and `excise` change what is proposed"));
        }
        if !self.timeline.change_element(edit)? {
            return Err(Error::input(
                "that identifier is gone by the next input phase",
            ));
        }
        Ok(match (self.delay(), what) {
            (Some(delay), _) => delay,
            (None, Wm::Add { .. }) => self
                .moment()
                .memory
                .wmes
                .iter()
                .max_by_key(|it| it.timetag)
                .map_or(String::new(), ToString::to_string),
            (None, Wm::Remove { .. }) => String::new(),
        })
    }

    /// What to say of a change to memory that is made in the middle of a decision.
    fn delay(&self) -> Option<String> {
        let timeline = &self.timeline;
        (!timeline.is_between_decisions())
            .then(|| format!("That waits for decision {}.", timeline.decisions + 1))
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
