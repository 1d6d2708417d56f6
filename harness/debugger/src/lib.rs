//! A debugger for an agent on the host, in Soar's own words.
//!
//! A [`Debugger`] carries out one command at a time. [`interact`] gives it the lines that someone
//! types, and [`script`] those of a file or a pipe.
//!
//! ```
//! use soarlet_debugger::Debugger;
//! use soarlet_model::Scenario;
//!
//! let rules = "sp {greet (state <s> ^superstate nil) --> (<s> ^greeting hello)}";
//! let program = soarlet_lang::parse("greet.soar", rules)?;
//! let scenario = Scenario::new("greet.soar".as_ref(), program, 10);
//!
//! let mut debugger = Debugger::new(&scenario, None)?;
//! let mut lines = Vec::new();
//! for command in ["step", "print S1"] {
//!     let _ = debugger.execute(command, &mut |line| lines.push(line.to_owned()))?;
//! }
//! assert_eq!(lines[1], "(S1 ^greeting hello ^io I1 ^superstate nil ^type state)");
//! # Ok::<(), soarlet_model::Error>(())
//! ```

mod agenda;
mod alias;
mod command;
mod complete;
mod directories;
mod explain;
mod find;
mod graph;
mod input;
mod line;
mod moment;
mod objects;
mod parse;
mod preferences;
mod print;
mod refusal;
mod rules;
mod run;
mod save;
mod settings;
mod shell;
mod stats;
mod tally;
mod timeline;
mod trace;
mod watch;
mod why;

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use soarlet_inspect::{Id, Phase};
use soarlet_lang::Program;
use soarlet_model::text::printable;
use soarlet_model::{Error, Scenario};
use soarlet_targets::RunOptions;

use alias::Aliases;
use command::{Command, Debug, Load, Matches, Output, Production};
use directories::Directories;
use moment::Moment;
use objects::Layout;
use parse::{Parsed, parse};
pub use shell::{interact, script};
use timeline::Timeline;
use trace::Detail;
use watch::Watch;

/// The most bytes in a rule that is typed over several lines.
const MAX_RULE: usize = 1 << 16;

/// Takes what a command prints.
type Say<'a> = dyn FnMut(&str) + 'a;

/// A scenario's agent, somewhere in its run.
pub struct Debugger<'a> {
    scenario: &'a Scenario,
    /// The rules and settings as they are now, without the chunks that were learned.
    program: Arc<Program>,
    timeline: Timeline<'a>,
    breakpoints: BTreeSet<String>,
    watch: Watch,
    aliases: Aliases,
    directories: Directories,
    /// The files of no kind that this session wrote, as it left them.
    written: HashMap<PathBuf, String>,
    stop_phase: Phase,
    stop_on_chunks: bool,
    max_nil_output_cycles: u64,
    print_depth: u64,
    /// The chunk that `explain` was last asked about.
    explained: Option<String>,
    /// The lines so far of a rule whose braces are still open.
    unfinished: String,
    /// Whether the command in hand was given by another.
    is_nested: bool,
    faulted: bool,
    idle: Arc<AtomicBool>,
}

impl<'a> Debugger<'a> {
    /// Compiles the agent. With `heap_bytes` it has that much heap, and the brick's words.
    pub fn new(scenario: &'a Scenario, heap_bytes: Option<u16>) -> Result<Self, Error> {
        let options = RunOptions {
            heap_bytes,
            ..RunOptions::default()
        };
        let mut program = scenario.program.clone();
        program.settings = scenario.options.over(&program.settings);
        Ok(Self {
            scenario,
            timeline: Timeline::new(scenario, options.configuration(scenario, None)?)?,
            breakpoints: BTreeSet::new(),
            watch: Watch::new(&program),
            aliases: Aliases::of(&program),
            program: program.into(),
            directories: Directories::default(),
            written: HashMap::new(),
            stop_phase: Phase::Input,
            stop_on_chunks: false,
            max_nil_output_cycles: 15,
            print_depth: 1,
            explained: None,
            unfinished: String::new(),
            is_nested: false,
            faulted: false,
            idle: Arc::new(AtomicBool::new(true)),
        })
    }

    /// A flag that is low while a command runs. Raising it stops a run after its decision.
    pub fn idle(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.idle)
    }

    /// Carries out the commands on a line, and gives `print` each line of their answers. Breaks on
    /// `quit`. A rule whose braces are still open waits for the next lines.
    pub fn execute(
        &mut self,
        line: &str,
        print: &mut dyn FnMut(&str),
    ) -> Result<ControlFlow<()>, Error> {
        let say = &mut |text: &str| text.lines().for_each(|line| print(&printable(line)));
        let may_end = self.unfinished.is_empty() || line.contains(['}', '"']);
        let text = std::mem::take(&mut self.unfinished) + line;
        let Some(commands) = may_end.then(|| line::commands(&text)).flatten() else {
            if text.len() > MAX_RULE {
                let error = Error::input("a rule that is typed may have at most 64 KiB");
                return Err(error.help("look for a missing `}`"));
            }
            self.unfinished = text + "\n";
            return Ok(ControlFlow::Continue(()));
        };
        self.idle.store(false, Ordering::Relaxed);
        let mut outcomes = commands
            .into_iter()
            .map(|command| self.carry_out(command, say));
        let last = outcomes.find(|outcome| *outcome != Ok(ControlFlow::Continue(())));
        self.idle.store(true, Ordering::Relaxed);
        last.unwrap_or(Ok(ControlFlow::Continue(())))
    }

    fn carry_out(&mut self, text: &str, say: &mut Say) -> Result<ControlFlow<()>, Error> {
        let text = self.aliases.expand(text);
        let answer = match parse(&text, &self.aliases)? {
            Parsed::Help(help) => help,
            Parsed::Command(Command::Quit) => return Ok(ControlFlow::Break(())),
            Parsed::Command(command) => self.answer(command, &text, say)?,
        };
        say(&answer);
        Ok(ControlFlow::Continue(()))
    }

    /// Carries out the command that another has for its argument.
    fn nested(&mut self, text: &str, say: &mut Say) -> Result<(), Error> {
        if std::mem::replace(&mut self.is_nested, true) {
            return Err(Error::input(
                "`time` and `command-to-file` cannot hold each other",
            ));
        }
        let outcome = self.carry_out(text, say);
        self.is_nested = false;
        outcome.map(drop)
    }

    /// `text` is the command as it was typed, for those that the loader reads.
    fn answer(&mut self, command: Command, text: &str, say: &mut Say) -> Result<String, Error> {
        match command {
            Command::Step { count, unit } => self.run(Some(count), &unit, say),
            Command::Run(run) if run.forever => self.run(None, &Default::default(), say),
            Command::Run(run) => self.run(run.count, &run.unit, say),
            Command::Back { count } => self.back(count),
            Command::Init => self.init(say),
            Command::Break(what) => self.set_breakpoints(&what),
            Command::Watch(what) => Ok(self.watch.set(&what)),
            Command::Print(what) => self.moment().print(&what, self.print_depth),
            Command::Preferences(what) => self.moment().preferences(&what),
            Command::Matches(what) => self.matches(&what),
            Command::Explain { words } => self.explain_as_in_soar(&words),
            Command::Stats(what) => Ok(self.stats(&what)),
            Command::Sp { .. } => self.sp(text, say),
            Command::Source(how) | Command::Load(Load::File(how)) => self.source(&how, say),
            Command::Production { command: None } => Ok(self.moment().census()),
            Command::Production { command: Some(it) } => self.production(&it, say),
            Command::Chunk { setting: None } => Ok(self.settings("chunk")),
            Command::Chunk { setting: Some(it) } => self.chunk(&it, text, say),
            Command::Learn(setting) => self.learn(&setting, say),
            Command::Decide { setting: None } => Ok(self.settings("decide")),
            Command::Decide { setting: Some(it) } => self.decide(&it, say),
            Command::Soar { setting: None } => Ok(self.settings("soar")),
            Command::Soar { setting: Some(it) } => self.soar(&it, say),
            Command::Input { edit: None } => {
                let layout = Layout {
                    depth: u64::MAX,
                    ..Layout::default()
                };
                Ok(self.moment().objects(Id::INPUT_LINK, layout))
            }
            Command::Input { edit: Some(edit) } => self.edit(&edit),
            Command::Wm(what) => self.edit_element(&what),
            Command::Rete { file, rules } => self.save_rete(&file, &rules),
            Command::Save(what) => self.save(&what),
            Command::Output { setting: None } => Ok(self.settings("output")),
            Command::Output {
                setting: Some(Output::PrintDepth { depth }),
            } => {
                self.print_depth = depth.unwrap_or(self.print_depth);
                Ok(self.settings("output print-depth"))
            }
            Command::Output {
                setting:
                    Some(Output::CommandToFile {
                        append,
                        file,
                        command,
                    }),
            } => self.command_to_file(&file, append, &command.join(" ")),
            Command::Debug(Debug::Time { command }) => {
                let start = Instant::now();
                self.nested(&command.join(" "), say)?;
                Ok(format!("{:.3} s", start.elapsed().as_secs_f64()))
            }
            Command::Alias { remove, words } => self.alias(&words, remove),
            Command::Cd { directory } => self.directories.change(directory.as_deref(), false),
            Command::Pushd { directory } => self.directories.change(Some(&directory), true),
            Command::Popd => self.directories.pop(),
            Command::Pwd => self.directories.show(0),
            Command::Dirs => self.directories.show(usize::MAX),
            Command::Ls => self.directories.list(),
            Command::Echo { words, .. } => Ok(line::unquoted(&words.join(" ")) + "\n"),
            Command::Quit => Ok(String::new()),
        }
    }

    fn production(&mut self, command: &Production, say: &mut Say) -> Result<String, Error> {
        match command {
            Production::Excise(what) => self.excise(what, say),
            Production::FiringCounts(what) => self.firing_counts(what),
            Production::MemoryUsage(what) => self.moment().memory_usage(what),
            Production::Find(what) => self.moment().find(what),
            Production::Watch { rules, disable, .. } => {
                let (moment, watched) = (self.moment(), &mut self.watch.rules);
                moment.choose(watched, rules, *disable, ["trace", "production watch"])
            }
            Production::Break(what) => self.set_breakpoints(what),
            Production::Matches(what) => self.matches(what),
        }
    }

    fn matches(&mut self, what: &Matches) -> Result<String, Error> {
        match &what.rule {
            Some(rule) => self
                .moment()
                .matches(rule, Detail::of(what.timetags, what.wmes)),
            None => Ok(self.moment().match_set(what)),
        }
    }

    fn moment(&mut self) -> Moment {
        let Timeline {
            recorded,
            pause,
            learned_at,
            ..
        } = &mut self.timeline;
        // The agent is at the end of the decision, and may have learned more.
        let mut chunks = recorded.agent.chunks();
        chunks.retain(|chunk| learned_at.contains_key(&chunk.name));
        Moment {
            program: Arc::clone(&self.program),
            memory: pause
                .as_deref()
                .cloned()
                .unwrap_or_else(|| recorded.memory()),
            chunks,
        }
    }
}
