//! Carries out the commands of an agent's files.
//!
//! This module finds the command, with the help of `alias`. `files` follows `source`, `generate`
//! expands `gp`, `settings` and `output` set what can be set, `modules` refuses the parts of Soar
//! that are not here, and `arguments` reads their words.

mod alias;
mod arguments;
mod files;
mod generate;
mod modules;
mod output;
mod settings;

use std::collections::HashSet;

use crate::diagnostic::{Problem, quoted};
use crate::rule_set::RuleSet;
use crate::script::{Script, Word};
use crate::source::Sources;
use crate::{Diagnostics, Kind, Program, Settings, Severity, Span, limits, parser};
pub(crate) use alias::Aliases;
use arguments::{Arguments, resolve};
use files::Files;

/// A command's one error or warning.
type Outcome<T = ()> = Result<T, Problem>;

/// The commands that `Loader::command` knows, which may be abbreviated.
const COMMANDS: &str = "alias cd chunk debug decide dirs echo epmem explain gp help learn load ls \
    output popd preferences print production pushd pwd rl run save smem soar sp stats svs trace \
    visualize wm";

#[derive(Default)]
pub(crate) struct Loader {
    sources: Sources,
    files: Files,
    aliases: Aliases,
    rules: RuleSet,
    settings: Settings,
    /// The rules that have fired, if the agent is running.
    fired: HashSet<String>,
    diagnostics: Diagnostics,
    errors: usize,
    /// The messages of the warnings so far. Each is given once.
    warned: HashSet<String>,
    /// Soar would have run the agent by now, and not have initialized it since.
    has_run: bool,
    /// A limit on the whole agent was passed.
    stopped: bool,
}

impl Loader {
    pub fn resume(program: Program, fired: HashSet<String>) -> Self {
        Self {
            sources: program.sources,
            aliases: program.aliases,
            rules: RuleSet::resume(program.rules),
            settings: program.settings,
            fired,
            ..Self::default()
        }
    }

    pub fn finish(self) -> Result<Program, Diagnostics> {
        if self.errors > 0 {
            return Err(self.diagnostics);
        }
        let (rules, profile) = self.rules.finish();
        Ok(Program {
            rules,
            multi_attributes: profile.multi_attributes(),
            settings: self.settings,
            warnings: self.diagnostics,
            sources: self.sources,
            aliases: self.aliases,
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
            if let Err(problem) = words.and_then(|words| self.command(&words, 0)) {
                self.report(problem);
            }
            if self.stopped {
                break;
            }
        }
    }

    /// `depth` counts the commands around this one, such as `time`.
    fn command(&mut self, written: &[Word<'_>], depth: usize) -> Outcome {
        let first = written[0];
        let meaning = self.aliases.meaning(first);
        let mut words = written.to_vec();
        if let Some(meaning) = &meaning {
            words.splice(..1, alias::words(meaning));
        }
        let name = resolve(words[0].text, COMMANDS).unwrap_or(words[0].text);
        let mut arguments = Arguments::new(first, &words[1..]);
        arguments.span = first.span.to(written[written.len() - 1].span);
        if let Some(inner) = inner_command(name, arguments.clone())? {
            return match depth {
                limits::NESTING => Err(arguments.unsupported("its commands nest without end")),
                _ => self.command(inner, depth + 1),
            };
        }
        match name {
            "sp" | "gp" if self.has_run => {
                Err(Problem::error(first.span, "this rule comes after a `run`")
                    .help("remove the `run`: every rule is loaded before the first decision"))
            }
            "sp" => self.sp(arguments),
            "gp" => self.gp(arguments),
            "alias" => self.aliases.define(arguments),
            "load" => self.load(arguments),
            "cd" | "pushd" | "popd" => self.files.change_directory(name, arguments),
            "production" => self.production(arguments),
            "chunk" => settings::chunk(&mut self.settings, arguments),
            "learn" => settings::learn(&mut self.settings, arguments),
            "decide" => settings::decide(&mut self.settings, arguments),
            "soar" => {
                self.has_run &= arguments.texts() != ["init"];
                settings::soar(&mut self.settings, arguments)
            }
            "output" => output::output(&mut self.settings, arguments),
            "trace" => {
                output::trace(&mut self.settings, &arguments);
                Ok(())
            }
            "smem" | "epmem" | "rl" | "svs" | "wm" => modules::check(name, arguments),
            "package" => arguments.keyword("require").map(drop),
            "run" | "save" => {
                self.has_run |= name == "run";
                Err(arguments.ignored("a scenario or the debugger runs the agent"))
            }
            // These only show something, apart from Tcl's `set`.
            "debug" | "dirs" | "echo" | "explain" | "help" | "ls" | "preferences" | "print"
            | "pwd" | "set" | "stats" | "visualize" => Ok(()),
            _ => Err(unknown_command(words[0])),
        }
    }

    fn sp(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        let body = arguments.word("a rule in braces, starting on this line")?;
        self.add_rule(&body.substituted(), body.span, None);
        arguments.end()
    }

    /// Adds the rule in `text`, which lies at `span`, or was generated by the `gp` at `origin`.
    fn add_rule(&mut self, text: &str, span: Span, origin: Option<Span>) {
        let mut problems = Vec::new();
        match parser::parse(text, span, &mut problems) {
            Ok(mut draft) => {
                draft.rule.span = origin.unwrap_or(draft.rule.span);
                self.rules.add(draft, &mut problems);
            }
            Err(problem) => problems.push(problem),
        }
        problems
            .into_iter()
            .for_each(|problem| self.report(problem));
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
            "break" => self.set_break(arguments),
            _ => Ok(()),
        }
    }

    fn set_break(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        let clears = arguments
            .options("c:clear p:print s:set")?
            .contains(&"clear");
        if let Some(name) = arguments.optional(|it| it.word("the name of a rule"))? {
            match self.rules.get_mut(name.text.trim_matches('|')) {
                Some(rule) => rule.interrupt = !clears,
                None => self.no_rule(name)?,
            }
        }
        arguments.end()
    }

    fn no_rule(&self, name: Word<'_>) -> Outcome {
        // After an error, the rule may be one that failed to load.
        if self.errors > 0 {
            return Ok(());
        }
        let message = format!("no rule is named {}", quoted(name.text));
        Err(Problem::error(name.span, message)
            .help("check the name, and that the rule is loaded before this line"))
    }

    fn excise(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        const OPTIONS: &str =
            "a:all c:chunks d:default n:never-fired r:rl t:task T:templates u:user";
        let options = arguments.options(OPTIONS)?;
        for option in &options {
            let kinds: &[Kind] = match *option {
                "all" => &[Kind::User, Kind::Default, Kind::Chunk],
                "task" => &[Kind::User, Kind::Chunk],
                "user" => &[Kind::User],
                "default" => &[Kind::Default],
                "chunks" => &[Kind::Chunk],
                _ => &[],
            };
            kinds.iter().for_each(|&kind| self.rules.excise_kind(kind));
        }
        if options.contains(&"rl") {
            self.rules.excise_numeric();
        }
        if options.contains(&"never-fired") {
            self.rules.excise_all_but(&self.fired);
        }
        if options.is_empty() || !arguments.is_empty() {
            let name = arguments.word("the name of a rule")?;
            if !self.rules.excise(name.text.trim_matches('|')) {
                self.no_rule(name)?;
            }
        }
        arguments.end()
    }
}

/// The command that `debug time` or `output command-to-file` carries out.
fn inner_command<'a>(name: &str, mut arguments: Arguments<'a>) -> Outcome<Option<&'a [Word<'a>]>> {
    if name == "output" && output::subcommand(&mut arguments)? == Some("command-to-file") {
        arguments.options("a:append")?;
        arguments.word("the name of a file")?;
    } else if name != "debug"
        || arguments
            .optional(|it| it.word("a word"))?
            .is_none_or(|it| it.text != "time")
    {
        return Ok(None);
    }
    Ok(Some(arguments.words()).filter(|words| !words.is_empty()))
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
