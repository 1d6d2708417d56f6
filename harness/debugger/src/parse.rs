//! From a command's words to the command, its help, or what is wrong with it.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};
use soarlet_model::Error;
use soarlet_model::text::printable;

use super::alias::Aliases;
use super::command::Command;
use super::{line, refusal};

pub(super) enum Parsed {
    Command(Command),
    Help(String),
}

/// `text` is one command, with its alias expanded.
pub(super) fn parse(text: &str, aliases: &Aliases) -> Result<Parsed, Error> {
    if line::is_rule(text) {
        let rule = text.to_owned();
        return Ok(Parsed::Command(Command::Sp { rule }));
    }
    let mut words = line::words(text)?;
    match &words[..] {
        [help, topic @ ..] if help == "help" && !topic.is_empty() => {
            let topic = line::words(&aliases.expand(&topic.join(" ")))?;
            let topic = topic.into_iter().take_while(|word| !word.starts_with('-'));
            words = ["help".to_owned()].into_iter().chain(topic).collect();
        }
        [topic, mark] if mark == "?" && topic != "echo" => {
            words = vec!["help".into(), topic.clone()]
        }
        _ => {}
    }
    match Command::try_parse_from(&words) {
        Ok(command) => Ok(Parsed::Command(command)),
        Err(problem) if problem.kind() == ErrorKind::DisplayHelp => {
            Ok(Parsed::Help(problem.to_string()))
        }
        Err(problem) => {
            let asked = usize::from(words.len() > 1 && words[0] == "help");
            Err(mistake(&problem, &words[asked..]))
        }
    }
}

fn mistake(problem: &clap::Error, words: &[String]) -> Error {
    let (first, rest) = words
        .split_first()
        .map_or(("", words), |(it, rest)| (it, rest));
    let all = Command::command();
    let mut longer = all
        .get_subcommands()
        .filter(|it| it.get_name().starts_with(first));
    let only = longer.next().filter(|_| longer.next().is_none());
    let name = all.find_subcommand(first).or(only).map(|it| it.get_name());
    if let Some(refusal) = refusal::of(name.unwrap_or(first), rest) {
        return refusal;
    }
    let Some(name) = name else {
        let error = Error::input(format_args!("there is no command `{}`", printable(first)));
        // The most similar comes last. Any word is like an alias of one or two letters.
        let similar = match problem.get(ContextKind::SuggestedSubcommand) {
            Some(ContextValue::Strings(names)) => names.iter().rfind(|name| name.len() > 2),
            _ => None,
        };
        return match similar {
            Some(name) => error.help(format_args!("did you mean `{name}`?")),
            None => error.help("`help` lists the commands"),
        };
    };
    let text = problem.to_string();
    let first_paragraph = text.lines().take_while(|line| !line.is_empty());
    let message = Vec::from_iter(first_paragraph.map(str::trim)).join(" ");
    let message = match problem.kind() {
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => "a subcommand is missing",
        _ => message.trim_start_matches("error: "),
    };
    Error::input(printable(message)).help(format_args!("see `help {name}`"))
}
