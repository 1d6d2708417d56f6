//! Carries out the commands of an agent's files.
//!
//! This module finds the command. `files` follows `source`, `settings` sets what can be set,
//! `modules` refuses the parts of Soar that are not here, and `arguments` reads their words.

mod arguments;
mod files;
mod modules;
mod settings;

use std::collections::HashSet;

use crate::diagnostic::{Problem, quoted};
use crate::rule_set::RuleSet;
use crate::script::{Script, Word};
use crate::source::Sources;
use crate::{Diagnostics, Kind, Program, Settings, Severity, limits, parser};
use arguments::{Arguments, resolve};
use files::Files;

/// A command's one error or warning.
type Outcome<T = ()> = Result<T, Problem>;

/// The commands that `Loader::command` knows, which may be abbreviated.
const COMMANDS: &str = "alias cd chunk debug decide dirs echo epmem explain gp help learn load ls \
    output popd preferences print production pushd pwd rl run save smem soar sp stats svs trace \
    visualize wm";

/// Older spellings, and the commands that they stand for.
const ALIASES: [(&str, &[&str]); 27] = [
    ("add-wme", &["wm", "add"]),
    ("chdir", &["cd"]),
    ("chunk-name-format", &["chunk", "naming-style"]),
    ("ex", &["production", "excise"]),
    ("excise", &["production", "excise"]),
    ("gp-max", &["soar", "max-gp"]),
    (
        "indifferent-selection",
        &["decide", "indifferent-selection"],
    ),
    ("inds", &["decide", "indifferent-selection"]),
    ("init", &["soar", "init"]),
    ("init-soar", &["soar", "init"]),
    ("max-chunks", &["chunk", "max-chunks"]),
    ("max-dc-time", &["soar", "max-dc-time"]),
    ("max-elaborations", &["soar", "max-elaborations"]),
    ("max-goal-depth", &["soar", "max-goal-depth"]),
    ("max-memory-usage", &["soar", "max-memory-usage"]),
    ("max-nil-output-cycles", &["soar", "max-nil-output-cycles"]),
    ("multi-attributes", &["production", "optimize-attribute"]),
    (
        "numeric-indifferent-mode",
        &["decide", "numeric-indifferent-mode"],
    ),
    ("pbreak", &["production", "break"]),
    ("remove-wme", &["wm", "remove"]),
    ("set-stop-phase", &["soar", "stop-phase"]),
    ("source", &["load", "file"]),
    ("srand", &["decide", "srand"]),
    ("step", &["run"]),
    ("tcl", &["soar", "tcl"]),
    ("waitsnc", &["soar", "wait-snc"]),
    ("wma", &["wm", "activation"]),
];

/// Commands that only show something or set Soar's display, and Tcl's `set`.
const WITHOUT_EFFECT: &str = "alias clog debug default-wme-depth dirs echo echo-commands explain \
    fc firing-counts help ls matches memories output p preferences print pw pwatch pwd \
    save-backtraces set set-default-depth stats timers trace unalias verbose version visualize w \
    warnings watch watch-wmes";

#[derive(Default)]
pub(crate) struct Loader {
    sources: Sources,
    files: Files,
    rules: RuleSet,
    settings: Settings,
    diagnostics: Diagnostics,
    errors: usize,
    /// The messages of the warnings so far. Each is given once.
    warned: HashSet<String>,
    /// A limit on the whole agent was passed.
    stopped: bool,
}

impl Loader {
    pub fn finish(self) -> Result<Program, Diagnostics> {
        if self.errors > 0 {
            return Err(self.diagnostics);
        }
        Ok(Program {
            rules: self.rules.finish(),
            settings: self.settings,
            warnings: self.diagnostics,
            sources: self.sources,
        })
    }

    fn report(&mut self, problem: Problem) {
        let is_wanted = match problem.severity {
            Severity::Error => {
                self.errors += 1;
                self.errors <= limits::DIAGNOSTICS
            }
            Severity::Warning => {
                self.warned.len() < limits::DIAGNOSTICS
                    && self.warned.insert(problem.message.clone())
            }
        };
        if is_wanted {
            self.diagnostics.push(problem.locate(&self.sources));
        } else if self.errors > limits::DIAGNOSTICS && !self.stopped {
            self.stopped = true;
            let message = format!("stopped after {} errors", limits::DIAGNOSTICS);
            let last = Problem::error(Default::default(), message);
            self.diagnostics.push(last.locate(&self.sources));
        }
    }

    fn script(&mut self, name: &str, text: &str) {
        let (text, span) = self.sources.add(name, text);
        for words in Script::new(&text, span) {
            if let Err(problem) = words.and_then(|words| self.command(words)) {
                self.report(problem);
            }
            if self.stopped {
                break;
            }
        }
    }

    fn command(&mut self, mut words: Vec<Word<'_>>) -> Outcome {
        let first = words[0];
        if let Some((_, meaning)) = ALIASES.iter().find(|(alias, _)| *alias == first.text) {
            words.splice(..1, meaning.iter().map(|&text| Word { text, ..first }));
        }
        let is_without_effect = |name| WITHOUT_EFFECT.split(' ').any(|other| other == name);
        let name = match words[0].text {
            name if is_without_effect(name) => name,
            word => resolve(word, COMMANDS).unwrap_or(word),
        };
        let mut arguments = Arguments::new(first, &words[1..]);
        match name {
            "sp" => self.sp(arguments),
            "load" => self.load(arguments),
            "cd" | "pushd" | "popd" => self.files.change_directory(name, arguments),
            "production" => self.production(arguments),
            "chunk" => settings::chunk(&mut self.settings, arguments),
            "learn" => settings::learn(&mut self.settings, arguments),
            "decide" => settings::decide(&mut self.settings, arguments),
            "soar" => settings::soar(&mut self.settings, arguments),
            "smem" | "epmem" | "rl" | "svs" | "wm" => modules::check(name, arguments),
            "package" => arguments.keyword("require").map(drop),
            "run" | "save" => Err(arguments.ignored("a scenario or the debugger runs the agent")),
            "gp" => Err(arguments.unsupported("write out its rules with `sp`")),
            _ if is_without_effect(name) => Ok(()),
            _ => Err(unknown_command(first)),
        }
    }

    fn sp(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        let body = arguments.word("a rule in braces, starting on this line")?;
        let mut problems = Vec::new();
        match parser::parse(&body.substituted(), body.span, &mut problems) {
            Ok(draft) => problems.extend(self.rules.add(draft).err().into_iter().flatten()),
            Err(problem) => problems.push(problem),
        }
        problems
            .into_iter()
            .for_each(|problem| self.report(problem));
        arguments.end()
    }

    fn production(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        let subcommands =
            "break excise find firing-counts matches memory-usage optimize-attribute watch";
        match arguments.keyword(subcommands)? {
            "excise" => self.excise(arguments),
            "optimize-attribute" if !arguments.is_empty() => {
                let attribute = arguments.word("an attribute")?;
                let values = arguments.optional(Arguments::count)?;
                self.rules
                    .profile
                    .declare(attribute.text.trim_matches('|'), values);
                arguments.end()
            }
            "break" => Err(arguments.ignored("give the rule the `:interrupt` flag")),
            _ => Ok(()),
        }
    }

    fn excise(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        const OPTIONS: &str =
            "a:all c:chunks d:default n:never-fired r:rl t:task T:templates u:user";
        let options = arguments.options(OPTIONS)?;
        for option in &options {
            let kinds: &[Kind] = match *option {
                "all" | "never-fired" => &[Kind::User, Kind::Default, Kind::Chunk],
                "task" => &[Kind::User, Kind::Chunk],
                "user" => &[Kind::User],
                "default" => &[Kind::Default],
                "chunks" => &[Kind::Chunk],
                _ => &[],
            };
            kinds.iter().for_each(|&kind| self.rules.excise_kind(kind));
        }
        if options.is_empty() || !arguments.is_empty() {
            let name = arguments.word("the name of a rule")?;
            // After an error, the rule may be one that failed to load.
            if !self.rules.excise(name.text.trim_matches('|')) && self.errors == 0 {
                let message = format!("no rule is named {}", quoted(name.text));
                return Err(Problem::error(name.span, message)
                    .help("check the name, and that the rule is loaded before this line"));
            }
        }
        arguments.end()
    }
}

fn unknown_command(word: Word<'_>) -> Problem {
    let help = match word.text {
        text if text.contains(['\0', char::REPLACEMENT_CHARACTER]) => "save the file as UTF-8",
        text if text.contains('\u{1b}') => "remove the terminal's colour codes from the file",
        text if text.starts_with(['(', '}', '-', '^']) => "look for a stray `}` before this",
        _ => "start a comment with `#`; docs/language.md lists the commands",
    };
    Problem::error(word.span, format!("unknown command {}", quoted(word.text))).help(help)
}
