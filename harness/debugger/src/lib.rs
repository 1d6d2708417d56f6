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

mod command;
mod complete;
mod graph;
mod input;
mod moment;
mod print;
mod run;
mod shell;
mod timeline;
mod trace;
mod why;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use soarlet_model::text::printable;
use soarlet_model::{Error, Scenario};
use soarlet_targets::RunOptions;

use command::{Command, Parsed};
use moment::Moment;
use run::Pause;
pub use shell::{interact, script};
use timeline::Timeline;

/// Takes what a command prints.
type Say<'a> = dyn FnMut(&str) + 'a;

/// A scenario's agent, somewhere in its run.
pub struct Debugger<'a> {
    scenario: &'a Scenario,
    timeline: Timeline<'a>,
    /// The place in the last decision, if it has not been shown to its end.
    pause: Option<Pause>,
    breakpoints: BTreeSet<String>,
    watch_level: u8,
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
        Ok(Self {
            scenario,
            timeline: Timeline::new(scenario, options.configuration(None)?)?,
            pause: None,
            breakpoints: BTreeSet::new(),
            watch_level: trace::DECISIONS,
            faulted: false,
            idle: Arc::new(AtomicBool::new(true)),
        })
    }

    /// A flag that is low while a command runs. Raising it stops a run after its decision.
    pub fn idle(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.idle)
    }

    /// Carries out a command, and gives `print` each line of its answer. Breaks on `quit`.
    pub fn execute(
        &mut self,
        line: &str,
        print: &mut dyn FnMut(&str),
    ) -> Result<ControlFlow<()>, Error> {
        let say = &mut |text: &str| text.lines().for_each(|line| print(&printable(line)));
        match command::parse(line)? {
            Parsed::Text(text) => say(&text),
            Parsed::Command(Command::Quit) => return Ok(ControlFlow::Break(())),
            Parsed::Command(command) => {
                self.idle.store(false, Ordering::Relaxed);
                let answer = self.answer(command, say);
                self.idle.store(true, Ordering::Relaxed);
                say(&answer?);
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn answer(&mut self, command: Command, say: &mut Say) -> Result<String, Error> {
        match command {
            Command::Step(length) => self.run(length.limit().or(Some(1)), length.elaboration, say),
            Command::Run(length) => self.run(length.limit(), length.elaboration, say),
            Command::Back { count } => self.back(count),
            Command::Init => self.init(say),
            Command::Break { rules, clear } => self.set_breakpoints(&rules, clear),
            Command::Watch { level } => {
                self.watch_level = level.unwrap_or(self.watch_level);
                Ok(level.map_or_else(|| trace::describe(self.watch_level), |_| String::new()))
            }
            Command::Print(what) => self.moment().print(&what),
            Command::Preferences { id, attribute, .. } => {
                self.moment().preferences(&id, attribute.as_deref())
            }
            Command::Matches { rule: None, .. } => Ok(self.moment().match_set()),
            Command::Matches {
                rule: Some(rule),
                wmes,
            } => self.moment().matches(&rule, wmes),
            Command::Explain { chunk } => self.explain(chunk.as_deref()),
            Command::Input { edit: None } => Ok(self.moment().input_link()),
            Command::Input { edit: Some(edit) } => self.edit(&edit),
            Command::Rete { file, rules } => self.save_rete(&file, &rules),
            Command::Quit => Ok(String::new()),
        }
    }

    fn moment(&mut self) -> Moment<'a> {
        let recorded = &mut self.timeline.recorded;
        let memory = match &self.pause {
            Some(pause) => pause.memory.clone(),
            None => recorded.memory(),
        };
        Moment::new(&self.scenario.program, memory, recorded.agent.chunks())
    }
}
