//! `print` of identifiers, timetags and patterns.

use std::collections::{HashSet, VecDeque};

use soarlet_inspect::{Id, Symbol, Wme};
use soarlet_model::Error;

use super::line::constant;
use super::moment::Moment;

/// Where the line of an identifier is broken.
const WIDTH: usize = 100;

/// How elements are laid out.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub depth: u64,
    /// One a line, each above those of its value.
    pub tree: bool,
    /// One a line, with its timetag.
    pub internal: bool,
    /// Identifiers as variables.
    pub variables: bool,
}

impl Layout {
    fn symbol(self, symbol: &Symbol) -> String {
        match symbol {
            Symbol::Id(id) if self.variables => format!("<{id}>"),
            _ => symbol.to_string(),
        }
    }

    fn pair(self, Wme { element, .. }: &Wme) -> String {
        let plus = if element.acceptable { " +" } else { "" };
        format!(
            " ^{} {}{plus}",
            self.symbol(&element.attribute),
            self.symbol(&element.value)
        )
    }

    fn line(self, wme: &Wme) -> String {
        let timetag = self.internal.then(|| format!("{}: ", wme.timetag));
        let id = self.symbol(&Symbol::Id(wme.element.id));
        format!("({}{id}{})", timetag.unwrap_or_default(), self.pair(wme))
    }
}

impl Moment {
    /// `first` and what it leads to, each once.
    pub fn objects(&self, first: Id, layout: Layout) -> String {
        // Level by level, so that each identifier is shown under its nearest parent.
        let (mut queue, mut seen) = (VecDeque::from([(first, 1)]), HashSet::from([first]));
        let (mut objects, mut links) = (Vec::new(), HashSet::new());
        while let Some((id, level)) = queue.pop_front() {
            objects.push(id);
            for wme in self
                .memory
                .wmes_of(id)
                .iter()
                .filter(|_| level < layout.depth)
            {
                if let Some(child) = wme.element.value.id().filter(|&child| seen.insert(child)) {
                    queue.push_back((child, level + 1));
                    links.insert(wme.timetag);
                }
            }
        }
        let lines: Vec<_> = if layout.tree {
            self.tree(first, &links, layout)
        } else if layout.internal {
            let wmes = objects.into_iter().flat_map(|id| self.memory.wmes_of(id));
            wmes.map(|wme| layout.line(wme)).collect()
        } else {
            objects
                .into_iter()
                .map(|id| self.object(id, layout))
                .collect()
        };
        lines.join("\n")
    }

    /// Follows the elements whose timetags are in `links`.
    fn tree(&self, first: Id, links: &HashSet<u64>, layout: Layout) -> Vec<String> {
        let (mut lines, mut stack) = (Vec::new(), vec![self.memory.wmes_of(first).iter()]);
        while let Some(wmes) = stack.last_mut() {
            let Some(wme) = wmes.next() else {
                stack.pop();
                continue;
            };
            lines.push("  ".repeat(stack.len() - 1) + &layout.line(wme));
            let child = wme
                .element
                .value
                .id()
                .filter(|_| links.contains(&wme.timetag));
            stack.extend(child.map(|child| self.memory.wmes_of(child).iter()));
        }
        lines
    }

    fn object(&self, id: Id, layout: Layout) -> String {
        let mut text = format!("({}", layout.symbol(&Symbol::Id(id)));
        let (margin, mut line_start) = (text.len(), 0);
        for wme in self.memory.wmes_of(id) {
            let pair = layout.pair(wme);
            let length = text.len() - line_start;
            if length > margin && length + pair.len() >= WIDTH {
                line_start = text.len() + 1;
                text += &format!("\n{:margin$}", "");
            }
            text += &pair;
        }
        text + ")"
    }

    /// As in Soar, the element itself if the layout is internal, and otherwise its identifier.
    pub fn timetag(&self, timetag: u64, layout: Layout) -> Result<String, Error> {
        let wme = self.wme(timetag)?;
        Ok(match layout.internal {
            true => layout.line(wme),
            false => self.objects(wme.element.id, layout),
        })
    }

    /// The elements that fit a pattern, in which `*` stands for anything.
    pub fn elements(&self, words: &[String], layout: Layout) -> Result<String, Error> {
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
            _ => self.symbol(word).map(Some),
        };
        let (attribute, value) = (wanted(attribute.trim_start_matches('^'))?, wanted(value)?);
        let ids = match id {
            "*" => self.memory.identifiers().collect(),
            id => vec![self.identifier(id)?],
        };
        let wmes = ids.into_iter().flat_map(|id| self.memory.wmes_of(id));
        let fitting = wmes.filter(|wme| {
            attribute.iter().all(|only| wme.element.attribute == *only)
                && value.iter().all(|only| wme.element.value == *only)
                && (wme.element.acceptable || fields.len() == 3)
        });
        let lines = Vec::from_iter(fitting.map(|wme| layout.line(wme)));
        Ok(match lines.is_empty() {
            true => "No element fits.".to_owned(),
            false => lines.join("\n"),
        })
    }

    /// The identifier or the constant that `word` spells.
    pub fn symbol(&self, word: &str) -> Result<Symbol, Error> {
        match Self::is_identifier(word) {
            true => self.identifier(word).map(Symbol::Id),
            false => constant(word).map(Symbol::from),
        }
    }
}
