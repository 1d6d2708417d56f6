//! `print` and `preferences`.

use std::collections::{HashSet, VecDeque};

use soarlet_inspect::{Id, Symbol};
use soarlet_lang::{Kind, Rule};
use soarlet_model::Error;
use soarlet_model::text::columns;

use super::command::Print;
use super::moment::Moment;
use super::{input, trace};

/// Where the line of an identifier is broken.
const WIDTH: usize = 100;

impl Moment<'_> {
    pub fn print(&self, what: &Print) -> Result<String, Error> {
        let mut parts = Vec::from_iter(what.stack.then(|| self.stack()));
        if what.all || what.chunks || what.full && what.names.is_empty() {
            let rules = self.rules();
            let rules = rules.filter(|rule| what.all || !what.chunks || rule.kind == Kind::Chunk);
            let listed = Vec::from_iter(rules.map(|rule| match what.full {
                true => self.source(rule),
                false => rule.name.clone(),
            }));
            parts.push(match (listed.is_empty(), what.chunks) {
                (true, true) => "No chunks.".to_owned(),
                (true, false) => "No rules.".to_owned(),
                (false, _) => listed.join(if what.full { "\n\n" } else { "\n" }),
            });
        }
        if what.names.first().is_some_and(|word| word.starts_with('(')) {
            parts.push(self.elements(&what.names)?);
            return Ok(parts.join("\n"));
        }
        for word in &what.names {
            parts.push(match self.rule(word) {
                Err(_) if Self::is_identifier(word) => {
                    self.objects(self.identifier(word)?, what.depth)
                }
                rule => self.source(rule?),
            });
        }
        Ok(parts.join("\n"))
    }

    pub fn input_link(&self) -> String {
        self.objects(Id::INPUT_LINK, u64::MAX)
    }

    /// The elements that fit a pattern, in which `*` stands for anything.
    fn elements(&self, words: &[String]) -> Result<String, Error> {
        let last = words.len() - 1;
        let fields = words.iter().enumerate().map(|(index, word)| {
            let word = word
                .strip_prefix('(')
                .filter(|_| index == 0)
                .unwrap_or(word);
            word.strip_suffix(')')
                .filter(|_| index == last)
                .unwrap_or(word)
        });
        let fields = Vec::from_iter(fields.filter(|field| !field.is_empty()));
        let ([id, attribute, value] | [id, attribute, value, "+"]) = fields[..] else {
            let error = Error::input("a pattern has an identifier, an attribute and a value");
            return Err(error.help("write it like (* ^name move) or (<s> ^operator * +)"));
        };
        let wanted = |word: &str| match word {
            "*" => Ok(None),
            _ if Self::is_identifier(word) => Ok(Some(Symbol::Id(self.identifier(word)?))),
            _ => input::constant(word).map(|constant| Some(constant.into())),
        };
        let (attribute, value) = (wanted(attribute.trim_start_matches('^'))?, wanted(value)?);
        let ids = match id {
            "*" => self.memory.identifiers().collect(),
            id => vec![self.identifier(id)?],
        };
        let elements = ids.into_iter().flat_map(|id| self.memory.elements(id));
        let fitting = elements.filter(|element| {
            attribute.iter().all(|only| element.attribute == *only)
                && value.iter().all(|only| element.value == *only)
                && (element.acceptable || fields.len() == 3)
        });
        let lines = Vec::from_iter(fitting.map(ToString::to_string));
        Ok(match lines.is_empty() {
            true => "No element fits.".to_owned(),
            false => lines.join("\n"),
        })
    }

    fn source(&self, rule: &Rule) -> String {
        match self.location(rule.span) {
            Some(location) => format!("# {location}\n{rule}"),
            None => rule.to_string(),
        }
    }

    fn stack(&self) -> String {
        let mut lines = Vec::new();
        for (depth, state) in (1..).zip(&self.memory.states) {
            lines.push(trace::state_line(depth, state));
            if let Some(operator) = &state.operator {
                lines.push(trace::operator_line(depth, operator, self.name(operator)));
            }
        }
        lines.join("\n")
    }

    /// `first` and what it leads to, level by level, each once.
    fn objects(&self, first: Id, depth: u64) -> String {
        let (mut queue, mut seen) = (VecDeque::from([(first, 1)]), HashSet::from([first]));
        let mut objects = Vec::new();
        while let Some((id, level)) = queue.pop_front() {
            objects.push(self.object(id));
            let children = self.memory.elements(id).iter();
            let children = children.filter_map(|element| element.value.id());
            let new = children.filter(|&child| level < depth && seen.insert(child));
            queue.extend(new.map(|child| (child, level + 1)));
        }
        objects.join("\n")
    }

    fn object(&self, id: Id) -> String {
        let mut text = format!("({id}");
        let (margin, mut line_start) = (text.len(), 0);
        for element in self.memory.elements(id) {
            let plus = if element.acceptable { " +" } else { "" };
            let pair = format!(" ^{} {}{plus}", element.attribute, element.value);
            let length = text.len() - line_start;
            if length > margin && length + pair.len() >= WIDTH {
                line_start = text.len() + 1;
                text += &format!("\n{:margin$}", "");
            }
            text += &pair;
        }
        text + ")"
    }

    pub fn preferences(&self, id: &str, attribute: Option<&str>) -> Result<String, Error> {
        let id = self.identifier(id)?;
        let is_state = self.memory.states.iter().any(|state| state.id == id);
        let attribute = match attribute {
            Some(word) => Some(input::constant(word.trim_start_matches('^'))?.into()),
            None => is_state.then(|| Symbol::from("operator")),
        };
        let mut preferences = Vec::from_iter(self.memory.preferences(id));
        preferences.retain(|it| attribute.iter().all(|only| it.element.attribute == *only));
        preferences.sort_by_key(|preference| preference.kind as u8);
        if preferences.is_empty() {
            return Ok(match attribute {
                None => format!("No preferences for {id}."),
                Some(attribute) if self.memory.slot(id, &attribute).is_empty() => {
                    format!("No preferences for {id} ^{attribute}.")
                }
                Some(attribute) => format!("{id} ^{attribute} is input, or the architecture's."),
            });
        }
        let rows = preferences.into_iter().map(|preference| {
            [
                trace::preference(preference, |value| trace::named(value, self.name(value))),
                trace::support(preference).to_owned(),
                preference.rule.clone(),
            ]
        });
        Ok(columns(["preference", "support", "from"], rows))
    }
}
