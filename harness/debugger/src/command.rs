//! The commands, and how a line is split into their words.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};
use soarlet_model::Error;
use soarlet_model::text::printable;

use super::trace;

#[derive(Parser)]
#[command(
    no_binary_name = true,
    help_template = "{subcommands}\n\n`help COMMAND` says more. Tab completes, and Ctrl-C stops a run."
)]
pub(super) enum Command {
    /// Run one decision, or COUNT of them
    #[command(visible_alias = "s", alias = "d")]
    Step(Length),
    /// Run to a breakpoint, a halt or the end of the scenario
    #[command(visible_alias = "r")]
    Run(Length),
    /// Take back one decision, or COUNT of them
    Back {
        /// How many
        #[arg(default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
        count: u64,
    },
    /// Start the scenario over, keeping the chunks
    #[command(alias = "init-soar")]
    Init,
    /// Stop before these rules fire, or list the breakpoints
    #[command(visible_alias = "b", alias = "pbreak")]
    Break {
        /// Rules or chunks
        rules: Vec<String>,
        /// Remove these breakpoints, or all
        #[arg(short, long)]
        clear: bool,
    },
    /// Set how much a run shows
    #[command(visible_alias = "w", alias = "trace")]
    Watch {
        /// 0 writes, 1 decisions, 2 phases, 3 firings, 4 elements, 5 preferences
        #[arg(value_parser = value_parser!(u8).range(0..=i64::from(trace::PREFERENCES)))]
        level: Option<u8>,
    },
    /// Show identifiers, elements, rules, chunks or the goal stack
    #[command(visible_alias = "p")]
    Print(Print),
    /// Show the preferences in a slot, and the rules that made them
    #[command(alias = "pref")]
    Preferences {
        /// An identifier
        #[arg(default_value = "<s>")]
        id: String,
        /// Its attribute [default: operator for a state, and otherwise all]
        attribute: Option<String>,
        /// Soar's flag for the rules' names, which are always shown
        #[arg(short, long, hide = true)]
        names: bool,
    },
    /// Show which condition of a rule fails, or list the rules that match
    #[command(visible_alias = "m")]
    Matches {
        /// A rule or chunk
        rule: Option<String>,
        /// Show the elements that are matched
        #[arg(short, long, requires = "rule")]
        wmes: bool,
    },
    /// Show why a chunk has each of its conditions
    Explain {
        /// A chunk [default: the newest]
        chunk: Option<String>,
    },
    /// Change the input link, or show it
    Input {
        #[command(subcommand)]
        edit: Option<Edit>,
    },
    /// Write the Rete as a Graphviz file
    Rete {
        /// A name that ends in .dot or .gv
        file: String,
        /// Only the nodes of these rules or chunks
        rules: Vec<String>,
    },
    /// Leave the debugger
    #[command(visible_alias = "q", alias = "exit")]
    Quit,
}

#[derive(Args)]
pub(super) struct Length {
    /// Stop after this many
    #[arg(value_parser = value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Count waves of firings, and the end of each decision
    #[arg(short, long)]
    pub elaboration: bool,
    /// Count decisions, which is the default
    #[arg(short, long, conflicts_with = "elaboration")]
    decision: bool,
}

impl Length {
    /// As in Soar, a unit without a count means one of it.
    pub fn limit(&self) -> Option<u64> {
        self.count
            .or((self.elaboration || self.decision).then_some(1))
    }
}

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub(super) struct Print {
    #[arg(help = "Rules, chunks, identifiers, <s> <o> <ss> <so> <ts> <to>, or (* ^name *)")]
    pub names: Vec<String>,
    /// Follow identifiers this many levels down
    #[arg(short, long, value_name = "N", default_value_t = 1, requires = "names")]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub depth: u64,
    /// The goal stack
    #[arg(short, long)]
    pub stack: bool,
    /// The names of all rules and chunks
    #[arg(short, long)]
    pub all: bool,
    /// The names of the chunks
    #[arg(short, long)]
    pub chunks: bool,
    /// Whole rules in place of those names
    #[arg(short, long)]
    pub full: bool,
}

#[derive(Subcommand)]
pub(super) enum Edit {
    /// Leave a path with exactly these values
    Set(Values),
    /// Add values to a path, under new identifiers if it has dots
    Add(Values),
    /// Remove all the values of these paths
    Remove {
        /// Attributes joined by dots, such as ball.color
        #[arg(required = true)]
        paths: Vec<String>,
    },
}

#[derive(Args)]
pub(super) struct Values {
    /// Attributes joined by dots, such as ball.color
    pub path: String,
    /// Numbers or symbols; |12| is a symbol
    #[arg(required = true, allow_negative_numbers = true)]
    pub values: Vec<String>,
}

pub(super) enum Parsed {
    Command(Command),
    /// Help, or nothing for a line with no command.
    Text(String),
}

pub(super) fn parse(line: &str) -> Result<Parsed, Error> {
    let words = words(line)?;
    let Some(first) = words.first() else {
        return Ok(Parsed::Text(String::new()));
    };
    let problem = match Command::try_parse_from(&words) {
        Ok(command) => return Ok(Parsed::Command(command)),
        Err(problem) => problem,
    };
    let is_known = Command::command().find_subcommand(first).is_some();
    Err(match problem.kind() {
        ErrorKind::DisplayHelp => return Ok(Parsed::Text(problem.to_string())),
        _ if !is_known => {
            let unknown = if first == "help" { words.last() } else { None };
            let unknown = printable(unknown.unwrap_or(first));
            let error = Error::input(format_args!("there is no command `{unknown}`"));
            // The most similar comes last. Any word is like an alias of one letter.
            let similar = match problem.get(ContextKind::SuggestedSubcommand) {
                Some(ContextValue::Strings(names)) => names.iter().rfind(|name| name.len() > 1),
                _ => None,
            };
            match similar {
                Some(name) => error.help(format_args!("did you mean `{name}`?")),
                None => error.help("`help` lists the commands"),
            }
        }
        kind => {
            let text = problem.to_string();
            let first_paragraph = text.lines().take_while(|line| !line.is_empty());
            let message = Vec::from_iter(first_paragraph.map(str::trim)).join(" ");
            let message = match kind {
                ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => "say what to print",
                _ => message.trim_start_matches("error: "),
            };
            Error::input(printable(message)).help(format_args!("see `help {first}`"))
        }
    })
}

/// Splits at spaces, up to a `#` that starts a word. Quoted words keep their bars or quotes.
fn words(line: &str) -> Result<Vec<String>, Error> {
    let mut words = Vec::new();
    let mut characters = line.chars().peekable();
    loop {
        while characters.next_if(|next| next.is_whitespace()).is_some() {}
        if characters.peek().is_none_or(|&next| next == '#') {
            return Ok(words);
        }
        let (mut word, mut open) = (String::new(), None);
        while let Some(next) = characters.next_if(|next| open.is_some() || !next.is_whitespace()) {
            word.push(next);
            match (open, next) {
                (Some('|'), '\\') => word.extend(characters.next()),
                (None, '|' | '"') => open = Some(next),
                (Some(mark), _) if next == mark => open = None,
                _ => {}
            }
        }
        if let Some(mark) = open {
            return Err(Error::input(format_args!("a `{mark}` is not closed")));
        }
        words.push(word);
    }
}

/// A word without its bars or quotes. Between bars a backslash makes the next character plain.
pub(super) fn unquoted(word: &str) -> String {
    parts(word, None).concat()
}

/// The same, cut at each `separator` that is not quoted.
pub(super) fn parts(word: &str, separator: Option<char>) -> Vec<String> {
    let (mut parts, mut part, mut open) = (Vec::new(), String::new(), None);
    let mut characters = word.chars();
    while let Some(next) = characters.next() {
        match (open, next) {
            (Some('|'), '\\') => part.extend(characters.next()),
            (None, '|' | '"') => open = Some(next),
            (Some(mark), _) if next == mark => open = None,
            (None, _) if Some(next) == separator => parts.push(std::mem::take(&mut part)),
            _ => part.push(next),
        }
    }
    parts.push(part);
    parts
}
