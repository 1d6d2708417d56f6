//! Short forms: Soar's, those of the agent's files, and those that are typed.

use std::collections::BTreeMap;

use clap::CommandFactory;
use soarlet_lang::Program;
use soarlet_model::Error;

use super::command::Command;
use super::line::first_word;

#[derive(Clone)]
pub(super) struct Aliases {
    meanings: BTreeMap<String, String>,
    /// Those of Soar's that are no commands of their own here.
    soar: BTreeMap<String, String>,
}

impl Aliases {
    pub fn of(program: &Program) -> Self {
        let commands = Command::command();
        let mut soar = Program::default().aliases();
        let mut meanings = program.aliases();
        for (name, meaning) in
            soar.extract_if(.., |name, _| commands.find_subcommand(name).is_some())
        {
            if meanings.get(&name) == Some(&meaning) {
                meanings.remove(&name);
            }
        }
        Self { meanings, soar }
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.meanings.keys()
    }

    /// `command` with the meaning of its first word, if that is an alias. The meaning may itself
    /// start with one of Soar's, and no further, so aliases cannot run in a circle.
    pub fn expand(&self, command: &str) -> String {
        let (name, rest) = first_word(command);
        let Some(meaning) = self.meanings.get(name) else {
            return command.to_owned();
        };
        let (name, more) = first_word(meaning);
        [self.soar.get(name).map_or(name, String::as_str), more, rest].concat()
    }

    /// The alias `name`, or all.
    pub fn show(&self, name: Option<&String>) -> Result<String, Error> {
        let wanted = self
            .meanings
            .iter()
            .filter(|(it, _)| name.is_none_or(|name| name == *it));
        let lines =
            String::from_iter(wanted.map(|(name, meaning)| format!("{name} = {meaning}\n")));
        match name {
            Some(name) if lines.is_empty() => {
                Err(Error::input(format_args!("there is no alias `{name}`"))
                    .help("`alias` lists them"))
            }
            _ => Ok(lines),
        }
    }
}
