//! The agent at one moment, and what the words of a command name in it.

use std::collections::BTreeSet;
use std::sync::Arc;

use soarlet_inspect::{Id, Memory, Symbol, Wme};
use soarlet_lang::{Kind, Program, Rule, Span};
use soarlet_model::Error;

use super::command::Kinds;
use super::line::unquoted;

/// Soar's names for the bottom state, the two above it and the top state, and for their operators.
pub(super) const CONTEXT: [&str; 8] = [
    "<s>", "<o>", "<ss>", "<so>", "<sss>", "<sso>", "<ts>", "<to>",
];

pub(super) struct Moment {
    pub program: Arc<Program>,
    pub memory: Memory,
    /// Those learned so far, oldest first.
    pub chunks: Vec<Rule>,
}

impl Moment {
    pub fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.program.rules.iter().chain(&self.chunks)
    }

    /// Those of these kinds, or all if none is named.
    pub fn rules_of(&self, kinds: &Kinds) -> impl Iterator<Item = &Rule> {
        let named = kinds.chunks || kinds.defaults || kinds.user || kinds.justifications;
        self.rules().filter(move |rule| {
            kinds.all
                || !named
                || match rule.kind {
                    Kind::User => kinds.user,
                    Kind::Default => kinds.defaults,
                    Kind::Chunk => kinds.chunks,
                }
        })
    }

    /// Puts the rules that `words` name into `chosen`, or takes them out. Without words it lists
    /// them, or takes out all. Messages call such a rule's mark a `noun`, which `command` lists.
    pub fn choose(
        &self,
        chosen: &mut BTreeSet<String>,
        words: &[String],
        remove: bool,
        [noun, command]: [&str; 2],
    ) -> Result<String, Error> {
        let mut rules = chosen.clone();
        for word in words {
            if !remove {
                rules.insert(self.rule(word)?.name.clone());
            } else if !rules.remove(&unquoted(word)) {
                let error = Error::input(format_args!("there is no {noun} on `{word}`"));
                return Err(error.help(format_args!("`{command}` lists them")));
            }
        }
        if remove && words.is_empty() {
            rules.clear();
        }
        *chosen = rules;
        Ok(match (words, remove) {
            ([], false) if chosen.is_empty() => format!("No {noun}s."),
            ([], false) => chosen.iter().map(|it| format!("{it}\n")).collect(),
            _ => String::new(),
        })
    }

    pub fn wme(&self, timetag: u64) -> Result<&Wme, Error> {
        let found = self.memory.wmes.iter().find(|wme| wme.timetag == timetag);
        found.map(Arc::as_ref).ok_or_else(|| {
            Error::input(format_args!("no element has the timetag {timetag}"))
                .help("`print --internal <s>` shows some that do")
        })
    }

    pub fn rule(&self, word: &str) -> Result<&Rule, Error> {
        let name = unquoted(word);
        self.rules().find(|rule| rule.name == name).ok_or_else(|| {
            let error = Error::input(format_args!("there is no rule or chunk `{word}`"));
            let likeness = |rule: &Rule| strsim::sorensen_dice(&rule.name, &name);
            let nearest = self.rules().map(|rule| (likeness(rule), &rule.name));
            match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((0.6.., name)) => error.help(format_args!("did you mean `{name}`?")),
                _ => error.help("`print --all` lists them"),
            }
        })
    }

    /// Whether `word` has the form of an identifier or of a name for one.
    pub fn is_identifier(word: &str) -> bool {
        word.starts_with('<') || Id::parse(word).is_some()
    }

    pub fn identifier(&self, word: &str) -> Result<Id, Error> {
        let states = &self.memory.states;
        let operator = |depth: usize| states.iter().nth_back(depth)?.operator.as_ref()?.id();
        let found = match word {
            "<s>" => states.last().map(|state| state.id),
            "<o>" => operator(0),
            "<ss>" => states.iter().nth_back(1).map(|state| state.id),
            "<so>" => operator(1),
            "<sss>" => states.iter().nth_back(2).map(|state| state.id),
            "<sso>" => operator(2),
            "<ts>" => states.first().map(|state| state.id),
            "<to>" => operator(states.len().saturating_sub(1)),
            _ => Id::parse(word).filter(|&id| self.memory.contains(id)),
        };
        found.ok_or_else(|| match CONTEXT.contains(&word) {
            true => Error::input(format_args!("there is no {word} now"))
                .help("`print --stack` shows the states and their operators"),
            false => Error::input(format_args!("no identifier `{word}` is in working memory"))
                .help("`print <ts> --depth 3` shows some that are"),
        })
    }

    /// The `^name` of an object.
    pub fn name(&self, object: &Symbol) -> Option<&Symbol> {
        let names = self.memory.slot(object.id()?, &"name".into());
        names.first().map(|element| &element.value)
    }

    /// The file and line, such as `robot.soar:12`. A chunk has none.
    pub fn location(&self, span: Span) -> Option<String> {
        let (file, line) = self.program.location(span)?;
        Some(format!("{file}:{line}"))
    }

    /// A rule's name, and where it is written.
    pub fn citation(&self, name: &str) -> String {
        let rule = self.rules().find(|rule| rule.name == name);
        match rule.and_then(|rule| self.location(rule.span)) {
            Some(location) => format!("{name} ({location})"),
            None => name.to_owned(),
        }
    }
}
