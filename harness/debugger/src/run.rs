//! Moving through a run: `step`, `run`, `back`, `init`, `predict` and breakpoints.

use std::sync::atomic::Ordering;

use soarlet_agent::End;
use soarlet_inspect::{Event, Id, Pauses, Phase};
use soarlet_model::Error;
use soarlet_model::text::counted;

use super::command::{self, Break};
use super::timeline::Place;
use super::{Debugger, Say, trace};

const PHASES: u64 = 5;

/// What a run counts.
#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Decision,
    Wave,
    Phase,
    Output,
    /// The loss of this state.
    Goal(Id),
}

impl Debugger<'_> {
    /// Runs `count` units, or else to the end of the scenario. As in Soar, a unit without a count
    /// means one of it.
    pub(super) fn run(
        &mut self,
        count: Option<u64>,
        flags: &command::Unit,
        say: &mut Say,
    ) -> Result<String, Error> {
        let is_over = matches!(self.timeline.end, Some(End::Halt | End::Fault(_)));
        if is_over && self.timeline.is_between_decisions() {
            return Ok(format!("{} `back` and `init` lead on.", self.place()));
        }
        let (unit, count) = match flags {
            _ if flags.goal => (Unit::Goal(self.moment().identifier("<s>")?), None),
            _ if flags.elaboration => (Unit::Wave, count.or(Some(1))),
            _ if flags.phase => (Unit::Phase, count.or(Some(1))),
            _ if flags.output => (Unit::Output, count.or(Some(1))),
            _ => (Unit::Decision, count.or(flags.decision.then_some(1))),
        };
        let mut pauses = Pauses {
            always: false,
            rules: self.breakpoints.clone(),
        };
        let (mut left, mut silent) = (count, 0);
        let (chunks, mut goal_is_gone) = (self.timeline.tally.chunks, false);
        while left != Some(0) {
            // Memory is copied only in a decision that the count may end in.
            pauses.always = match (unit, left) {
                (Unit::Wave, _) | (Unit::Phase, Some(..=PHASES)) => true,
                (Unit::Decision, Some(1)) => self.stop_phase != Phase::Input,
                _ => false,
            };
            let events = self.advance(&pauses, say)?;
            goal_is_gone |= events.iter().any(|event| match event {
                Event::Popped(state) => unit == Unit::Goal(*state),
                _ => false,
            });
            let (timeline, next) = (&self.timeline, self.timeline.next_phase());
            let is_between = timeline.is_between_decisions();
            let counts = match unit {
                Unit::Decision => next == Some(self.stop_phase),
                Unit::Wave => next.is_none() || is_between,
                Unit::Phase => next.is_some(),
                Unit::Output => is_between && !timeline.outputs.is_empty(),
                Unit::Goal(_) => false,
            };
            left = left.map(|left| left - u64::from(counts));
            silent = if counts {
                0
            } else {
                silent + u64::from(is_between)
            };
            let place = || self.place();
            if let Some(rule) = self.breakpoint() {
                return Ok(format!("Breakpoint on {rule}.\n{}", place()));
            } else if !is_between {
                continue;
            } else if timeline.end.is_some() || goal_is_gone {
                return Ok(place());
            } else if self.idle.load(Ordering::Relaxed) {
                return Ok(format!("Stopped. {}", place()));
            } else if self.stop_on_chunks && timeline.tally.chunks > chunks {
                return Ok(format!("Stopped for a new chunk. {}", place()));
            } else if unit == Unit::Output && silent == self.max_nil_output_cycles {
                return Ok(format!(
                    "No output in {}. {}",
                    counted(silent, "decision"),
                    place()
                ));
            } else if count.is_none() && timeline.decisions.is_multiple_of(self.scenario.decisions)
            {
                let more = counted(self.scenario.decisions, "decision");
                return Ok(format!("{} Another `run` adds {more}.", place()));
            }
        }
        Ok(
            match self.timeline.is_between_decisions() && unit != Unit::Phase {
                true => String::new(),
                false => self.place(),
            },
        )
    }

    /// Goes to the next stop, and shows what is watched on the way.
    fn advance(&mut self, pauses: &Pauses, say: &mut Say) -> Result<Vec<Event>, Error> {
        let events = self.timeline.advance(pauses)?;
        for event in &events {
            self.watch.show(event, &self.timeline, say);
        }
        if self.timeline.is_between_decisions() {
            self.watch.show_outputs(&self.timeline.outputs, say);
            self.faulted |= matches!(self.timeline.end, Some(End::Fault(_)));
        }
        Ok(events)
    }

    /// A rule with a breakpoint that fires in the next wave. One that was set in the middle of a
    /// decision finds its memory copied, as is all memory after a pause.
    fn breakpoint(&self) -> Option<&str> {
        self.timeline.pause.as_ref()?;
        let mut rules = self.timeline.next_firings().into_iter();
        rules.find(|&rule| self.breakpoints.contains(rule))
    }

    /// Where the run stands, as sentences.
    pub(super) fn place(&self) -> String {
        let timeline = &self.timeline;
        let decision = timeline.decisions;
        match (timeline.next_phase(), timeline.end) {
            (None, _) => {
                let phase = trace::phase_name(timeline.phase);
                let next = match &timeline.next_firings()[..] {
                    [] => "Only retractions are next.".to_owned(),
                    rules => format!("About to fire: {}", rules.join(" ")),
                };
                format!("In the {phase} phase of decision {decision}. {next}")
            }
            (Some(phase), _) if phase != Phase::Input => {
                format!(
                    "Before the {} phase of decision {decision}.",
                    trace::phase_name(phase)
                )
            }
            (_, Some(End::Halt)) => format!("The agent halted in decision {decision}."),
            (_, Some(End::Interrupt)) => {
                format!("The agent interrupted itself in decision {decision}.")
            }
            (_, Some(End::Fault(fault))) => {
                let cause = timeline
                    .recorded
                    .agent
                    .cause()
                    .map(|cause| format!(" ({cause})"));
                format!(
                    "Fault at decision {decision}: {fault}{}.",
                    cause.unwrap_or_default()
                )
            }
            (_, None) if decision == 0 => "Before decision 1.".to_owned(),
            (_, None) => format!("After decision {decision}."),
        }
    }

    pub(super) fn back(&mut self, count: u64) -> Result<String, Error> {
        let decisions = self.timeline.decisions.saturating_sub(count);
        self.timeline.rewind(Place::after(decisions))?;
        Ok(self.place())
    }

    pub(super) fn init(&mut self, say: &mut Say) -> Result<String, Error> {
        while !self.timeline.is_between_decisions() {
            self.advance(&Pauses::default(), say)?;
        }
        self.timeline.initialize()?;
        let chunks = counted(self.timeline.learned_at.len() as u64, "chunk");
        Ok(format!("Before decision 1, with {chunks}."))
    }

    /// Runs on to the next decide phase, and comes back.
    pub(super) fn predict(&mut self) -> Result<String, Error> {
        let (timeline, mut decided) = (&mut self.timeline, None);
        let here = timeline.place();
        while decided.is_none()
            && !(timeline.is_between_decisions()
                && matches!(timeline.end, Some(End::Halt | End::Fault(_))))
        {
            let events = timeline.advance(&Pauses::default())?;
            decided = events.iter().find_map(trace::decision_line);
        }
        timeline.rewind(here)?;
        Ok(
            decided.map_or("The run ends before that.".to_owned(), |it| {
                it.trim().to_owned()
            }),
        )
    }

    pub(super) fn set_breakpoints(&mut self, what: &Break) -> Result<String, Error> {
        let (moment, rules) = (self.moment(), &mut self.breakpoints);
        moment.choose(rules, &what.rules, what.clear, ["breakpoint", "break"])
    }
}
