//! Completing commands, flags, rules and identifiers.

use clap::CommandFactory;
use soarlet_inspect::{Id, Symbol};

use super::alias::Aliases;
use super::command::Command;
use super::moment::{CONTEXT, Moment};

/// The names that a command could use at one moment.
pub(super) struct Vocabulary {
    rules: Vec<String>,
    chunks: Vec<String>,
    identifiers: Vec<String>,
    inputs: Vec<String>,
    aliases: Aliases,
}

impl Vocabulary {
    pub fn of(moment: &Moment, aliases: &Aliases) -> Self {
        let word = |name: &str| Symbol::from(name).to_string();
        let identifiers = moment.memory.identifiers().map(|id| id.to_string());
        let inputs = moment.memory.elements(Id::INPUT_LINK).iter();
        Self {
            rules: moment.rules().map(|rule| word(&rule.name)).collect(),
            chunks: moment.chunks.iter().map(|it| word(&it.name)).collect(),
            identifiers: identifiers.chain(CONTEXT.map(String::from)).collect(),
            aliases: aliases.clone(),
            inputs: inputs.map(|input| input.attribute.to_string()).collect(),
        }
    }

    /// Where the last word of `line` starts, and what it could become.
    pub fn complete(&self, line: &str) -> (usize, Vec<String>) {
        let before = line.trim_end_matches(|it: char| !it.is_whitespace());
        let word = &line[before.len()..];
        let expanded = self.aliases.expand(before);
        let mut earlier = expanded.split_whitespace().peekable();
        let mut all = Command::command();
        all.build();
        let (mut command, is_first) = (&all, earlier.peek().is_none());
        while let Some(inner) = earlier
            .peek()
            .and_then(|name| command.find_subcommand(name))
        {
            (command, _) = (inner, earlier.next());
        }
        let names = command.get_subcommands().map(|it| it.get_name().to_owned());
        let arguments = earlier.filter(|word| !word.starts_with('-')).count();
        let mut candidates = match (command.get_name(), arguments) {
            // The shortest aliases need no completing.
            _ if is_first => names
                .chain(self.aliases.names().filter(|it| it.len() > 4).cloned())
                .collect(),
            _ if word.starts_with('-') => {
                let flags = command.get_arguments().filter(|it| !it.is_hide_set());
                Vec::from_iter(flags.filter_map(|it| Some(format!("--{}", it.get_long()?))))
            }
            (_, 0) if command.has_subcommands() => names.collect(),
            ("set" | "add" | "remove", 0) if expanded.starts_with("input") => self.inputs.clone(),
            ("print", _) => [&self.rules[..], &self.identifiers].concat(),
            ("preferences" | "add", 0) => self.identifiers.clone(),
            ("break" | "matches" | "excise" | "firing-counts" | "memory-usage", _)
            | ("rete", 1..) => self.rules.clone(),
            ("watch", _) if expanded.starts_with("production") => self.rules.clone(),
            ("explain", _) => self.chunks.clone(),
            _ => Vec::new(),
        };
        let wanted = word.to_lowercase();
        candidates.retain(|candidate| candidate.to_lowercase().starts_with(&wanted));
        candidates.sort();
        candidates.dedup();
        (before.len(), candidates)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::Debugger;
    use soarlet_model::Scenario;

    #[rstest]
    #[case("pre", 0, &["predict", "preferences"])]
    #[case("production ex", 11, &["excise"])]
    #[case("fc i", 3, &["idle"])]
    #[case("help ma", 5, &["matches"])]
    #[case("p --d", 2, &["--defaults", "--depth"])]
    #[case("print i", 6, &["I1", "I2", "I3", "idle"])]
    #[case("matches  i", 9, &["idle"])]
    #[case("break |", 6, &["|two words|"])]
    #[case("preferences <t", 12, &["<to>", "<ts>"])]
    #[case("input r", 6, &["remove"])]
    #[case("input set s", 10, &["sensor-1"])]
    #[case("é é", 3, &[])]
    fn a_word_completes_by_its_place(
        #[case] line: &str,
        #[case] start: usize,
        #[case] expected: &[&str],
    ) {
        let rules = "sp {idle (state <s> ^a 1) --> (halt)}
                     sp {|two words| (state <s> ^b 1) --> (halt)}";
        let program = soarlet_lang::parse("a.soar", rules).unwrap();
        let scenario = Scenario::new("a.soar".as_ref(), program, 1);
        let mut debugger = Debugger::new(&scenario, None).unwrap();
        let _ = debugger.execute("input set sensor-1 5", &mut |_| {});
        let (at, candidates) = Vocabulary::of(&debugger.moment(), &debugger.aliases).complete(line);
        assert_eq!(at, start);
        assert_eq!(candidates, expected);
    }
}
