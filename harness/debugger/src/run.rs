//! Moving through a run: `step`, `run`, `back`, `init` and breakpoints.

use std::sync::atomic::Ordering;

use soarlet_agent::End;
use soarlet_inspect::{Event, Memory, Pauses, Phase};
use soarlet_model::Error;
use soarlet_model::text::counted;

use super::command::unquoted;
use super::timeline::Decided;
use super::{Debugger, Say, trace};

/// A place before a wave. The agent has finished that decision, but the rest is yet to be shown.
pub(super) struct Pause {
    pub memory: Memory,
    phase: Phase,
    rest: Decided,
}

impl Pause {
    /// The firings and retractions of the wave.
    fn wave(&self) -> impl Iterator<Item = &Event> {
        let events = self.rest.events.iter();
        events.take_while(|event| !matches!(event, Event::Wave(_) | Event::Phase(_)))
    }

    /// The rules that are about to fire, each once.
    fn firing(&self) -> Vec<&str> {
        let mut rules = Vec::from_iter(self.wave().filter_map(|event| match event {
            Event::Fired(rule) => Some(rule.as_str()),
            _ => None,
        }));
        rules.sort_unstable();
        rules.dedup();
        rules
    }
}

impl Debugger<'_> {
    /// Runs `count` decisions or waves, or else to the end of the scenario.
    pub(super) fn run(
        &mut self,
        count: Option<u64>,
        by_wave: bool,
        say: &mut Say,
    ) -> Result<String, Error> {
        if let (None, Some(End::Halt | End::Fault(_))) = (&self.pause, self.timeline.end) {
            return Ok(format!("{} `back` and `init` lead on.", self.place()));
        }
        self.timeline.recorded.pause_at(Pauses {
            always: by_wave,
            rules: self.breakpoints.clone(),
        });
        for done in 1.. {
            self.advance(by_wave, true, say)?;
            let at_breakpoint = self.pause.as_ref().and_then(|it| self.breakpoint_in(it));
            let is_over = self.pause.is_none();
            if let Some(rule) = at_breakpoint {
                return Ok(format!("Breakpoint on {rule}.\n{}", self.place()));
            } else if is_over && self.timeline.end.is_some() || !is_over && count == Some(done) {
                return Ok(self.place());
            } else if self.idle.load(Ordering::Relaxed) {
                return Ok(format!("Stopped. {}", self.place()));
            } else if count == Some(done) {
                break;
            } else if is_over && count.is_none() && self.is_at_limit() {
                let more = counted(self.scenario.decisions, "decision");
                return Ok(format!("{} Another `run` adds {more}.", self.place()));
            }
        }
        Ok(String::new())
    }

    fn is_at_limit(&self) -> bool {
        let decisions = self.timeline.decisions;
        decisions.is_multiple_of(self.scenario.decisions)
    }

    /// Shows a decision as far as its end, or its next wave if that is wanted or has a breakpoint.
    fn advance(&mut self, by_wave: bool, breaking: bool, say: &mut Say) -> Result<(), Error> {
        let (mut phase, mut rest) = match self.pause.take() {
            Some(pause) => (pause.phase, pause.rest),
            None => {
                let mut decided = self.timeline.decide()?;
                decided.events.push_front(Event::Phase(Phase::Input));
                (Phase::Input, decided)
            }
        };
        while let Some(event) = rest.events.pop_front() {
            match event {
                Event::Wave(Some(memory)) => {
                    let memory = *memory;
                    let pause = Pause {
                        memory,
                        phase,
                        rest,
                    };
                    if by_wave || breaking && self.breakpoint_in(&pause).is_some() {
                        self.pause = Some(pause);
                        return Ok(());
                    }
                    rest = pause.rest;
                }
                event => {
                    if let Event::Phase(next) = event {
                        phase = next;
                    }
                    trace::event(&event, self.timeline.decisions, self.watch_level, say);
                }
            }
        }
        trace::outputs(&rest.outputs, self.watch_level, say);
        self.faulted |= matches!(self.timeline.end, Some(End::Fault(_)));
        Ok(())
    }

    fn breakpoint_in<'p>(&self, pause: &'p Pause) -> Option<&'p str> {
        let mut rules = pause.firing().into_iter();
        rules.find(|&rule| self.breakpoints.contains(rule))
    }

    /// Where the run stands, as sentences.
    fn place(&self) -> String {
        let decision = self.timeline.decisions;
        if let Some(pause) = &self.pause {
            let phase = trace::phase_name(pause.phase);
            let next = match &pause.firing()[..] {
                [] => "Only retractions are next.".to_owned(),
                rules => format!("About to fire: {}", rules.join(" ")),
            };
            return format!("In the {phase} phase of decision {decision}. {next}");
        }
        match self.timeline.end {
            Some(End::Halt) => format!("The agent halted in decision {decision}."),
            Some(End::Interrupt) => format!("The agent interrupted itself in decision {decision}."),
            Some(End::Fault(fault)) => format!("Fault at decision {decision}: {fault}."),
            None if decision == 0 => "Before decision 1.".to_owned(),
            None => format!("After decision {decision}."),
        }
    }

    pub(super) fn back(&mut self, count: u64) -> Result<String, Error> {
        let decisions = self.timeline.decisions;
        self.timeline.rewind(decisions.saturating_sub(count))?;
        self.pause = None;
        Ok(self.place())
    }

    pub(super) fn init(&mut self, say: &mut Say) -> Result<String, Error> {
        if self.pause.is_some() {
            self.advance(false, false, say)?;
        }
        self.timeline.initialize()?;
        let chunks = counted(self.timeline.learned_at.len() as u64, "chunk");
        Ok(format!("Before decision 1, with {chunks}."))
    }

    pub(super) fn set_breakpoints(
        &mut self,
        words: &[String],
        clear: bool,
    ) -> Result<String, Error> {
        let mut breakpoints = self.breakpoints.clone();
        let moment = self.moment();
        for word in words {
            if !clear {
                breakpoints.insert(moment.rule(word)?.name.clone());
            } else if !breakpoints.remove(&unquoted(word)) {
                let error = Error::input(format_args!("there is no breakpoint on `{word}`"));
                return Err(error.help("`break` lists them"));
            }
        }
        if clear && words.is_empty() {
            breakpoints.clear();
        }
        self.breakpoints = breakpoints;
        Ok(match (words, clear) {
            ([], false) if self.breakpoints.is_empty() => "No breakpoints.".to_owned(),
            ([], false) => String::from_iter(self.breakpoints.iter().map(|it| format!("{it}\n"))),
            _ => String::new(),
        })
    }
}
