//! `chunk`, `decide` and `soar`: the agent's settings, and those of a run.

use std::hash::{BuildHasher, RandomState};

use soarlet_inspect::Phase;
use soarlet_lang::{Learning, NumericMode, Policy, Selection, Settings, SymbolType};
use soarlet_model::Error;

use super::command::{Chunk, Decide, Setting, Soar, StopPhase, Switch};
use super::{Debugger, Say, trace};

/// Soar's default for `max-elaborations` and `max-goal-depth`.
const DEFAULT_LIMIT: u32 = 100;

fn switch(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

fn type_name(pattern: SymbolType) -> &'static str {
    match pattern {
        SymbolType::Any => "any",
        SymbolType::State => "state",
        SymbolType::Operator => "operator",
        SymbolType::Identifier => "identifier",
        SymbolType::Constant => "constant",
    }
}

/// The commands that would make these settings.
pub(super) fn commands(settings: &Settings) -> Vec<String> {
    let learning = match settings.learning {
        Some(Learning::Always) => "always",
        Some(Learning::Only) => "only",
        Some(Learning::Except) => "except",
        Some(Learning::Never) | None => "never",
    };
    let selection = match settings.selection {
        Selection::Random(Policy::Softmax) => "softmax",
        Selection::Random(Policy::EpsilonGreedy) => "epsilon-greedy",
        Selection::Random(Policy::Boltzmann) => "boltzmann",
        Selection::First => "first",
        Selection::Last => "last",
    };
    let mode = match settings.numeric_mode {
        NumericMode::Sum => "sum",
        NumericMode::Average => "avg",
    };
    let mut lines = vec![
        format!("chunk {learning}"),
        format!("chunk bottom-only {}", switch(settings.bottom_only)),
        format!("chunk add-osk {}", switch(settings.add_osk == Some(true))),
        format!(
            "chunk allow-local-negations {}",
            switch(settings.allow_local_negations)
        ),
        format!("chunk max-chunks {}", settings.max_chunks),
        format!("chunk max-dupes {}", settings.max_dupes),
        format!(
            "chunk automatically-create-singletons {}",
            switch(settings.automatic_singletons)
        ),
        format!("decide indifferent-selection --{selection}"),
        format!(
            "decide indifferent-selection --epsilon {}",
            settings.epsilon
        ),
        format!(
            "decide indifferent-selection --temperature {}",
            settings.temperature
        ),
        format!("decide numeric-indifferent-mode --{mode}"),
        format!("decide srand {}", settings.seed.unwrap_or(0)),
        format!(
            "soar max-elaborations {}",
            settings.max_elaborations.unwrap_or(DEFAULT_LIMIT)
        ),
        format!(
            "soar max-goal-depth {}",
            settings.max_goal_depth.unwrap_or(DEFAULT_LIMIT)
        ),
        format!("soar wait-snc {}", switch(settings.wait_snc)),
        format!("output agent-writes {}", switch(settings.writes)),
    ];
    lines.extend(
        settings
            .silent_logs
            .iter()
            .map(|channel| format!("output agent-logs {channel} off")),
    );
    lines.extend(settings.singletons.iter().map(|it| {
        let [id, value] = [it.id, it.value].map(type_name);
        format!("chunk singleton {id} {{{}}} {value}", it.attribute)
    }));
    // These decide what the function `trace` writes.
    let levels = (1..).zip(["decisions", "phases", "user", "default", "chunks"]);
    let traced = levels.filter(|(level, _)| settings.trace_levels.contains(level));
    lines.extend(traced.map(|(_, option)| format!("trace --{option}")));
    lines
}

impl Debugger<'_> {
    /// The settings whose commands start with `start`.
    pub(super) fn settings(&self, start: &str) -> String {
        let mut lines = commands(&self.program.settings);
        lines.extend([
            format!("chunk interrupt {}", switch(self.stop_on_chunks)),
            format!("soar max-nil-output-cycles {}", self.max_nil_output_cycles),
            format!("soar stop-phase {}", trace::phase_name(self.stop_phase)),
            format!("output print-depth {}", self.print_depth),
        ]);
        lines.retain(|line| line.starts_with(start));
        lines.join("\n")
    }

    /// Gives the agent's setting `name` its value if there is one, and shows it.
    fn set(&mut self, name: &str, setting: &Setting, say: &mut Say) -> Result<String, Error> {
        if !setting.value.is_empty() {
            self.amend(&format!("{name} {}", setting.value.join(" ")), say)?;
        }
        Ok(self.settings(name))
    }

    pub(super) fn learn(&mut self, setting: &Setting, say: &mut Say) -> Result<String, Error> {
        self.set("learn", setting, say)?;
        Ok(self.settings("chunk"))
    }

    /// `text` is the whole command.
    pub(super) fn chunk(
        &mut self,
        setting: &Chunk,
        text: &str,
        say: &mut Say,
    ) -> Result<String, Error> {
        match setting {
            Chunk::Always => {
                self.amend(text, say)?;
                Ok(commands(&self.program.settings).swap_remove(0))
            }
            Chunk::BottomOnly(value) => self.set("chunk bottom-only", value, say),
            Chunk::AddOsk(value) => self.set("chunk add-osk", value, say),
            Chunk::AllowLocalNegations(value) => {
                self.set("chunk allow-local-negations", value, say)
            }
            Chunk::MaxChunks(value) => self.set("chunk max-chunks", value, say),
            Chunk::MaxDupes(value) => self.set("chunk max-dupes", value, say),
            Chunk::Singleton(value) => self.set("chunk singleton", value, say),
            Chunk::AutomaticallyCreateSingletons(value) => {
                self.set("chunk automatically-create-singletons", value, say)
            }
            Chunk::Interrupt { switch } => {
                self.stop_on_chunks = switch.map_or(self.stop_on_chunks, |it| it == Switch::On);
                Ok(self.settings("chunk interrupt"))
            }
            Chunk::Stats => Ok(self.learning_stats()),
        }
    }

    pub(super) fn decide(&mut self, setting: &Decide, say: &mut Say) -> Result<String, Error> {
        match setting {
            Decide::IndifferentSelection(value) => {
                self.set("decide indifferent-selection", value, say)
            }
            Decide::NumericIndifferentMode(value) => {
                self.set("decide numeric-indifferent-mode", value, say)
            }
            Decide::Srand { seed } => {
                let any = || i64::from(RandomState::new().hash_one(()) as u32);
                let value = vec![seed.unwrap_or_else(any).to_string()];
                self.set("decide srand", &Setting { value }, say)
            }
            Decide::Predict => self.predict(),
        }
    }

    pub(super) fn soar(&mut self, setting: &Soar, say: &mut Say) -> Result<String, Error> {
        match setting {
            Soar::MaxElaborations(value) => self.set("soar max-elaborations", value, say),
            Soar::MaxGoalDepth(value) => self.set("soar max-goal-depth", value, say),
            Soar::WaitSnc(value) => self.set("soar wait-snc", value, say),
            Soar::MaxNilOutputCycles { count } => {
                self.max_nil_output_cycles = count.unwrap_or(self.max_nil_output_cycles);
                Ok(self.settings("soar max-nil-output-cycles"))
            }
            Soar::StopPhase { phase } => {
                self.stop_phase = phase.map_or(self.stop_phase, |phase| match phase {
                    StopPhase::Input => Phase::Input,
                    StopPhase::Propose => Phase::Propose,
                    StopPhase::Decide => Phase::Decide,
                    StopPhase::Apply => Phase::Apply,
                    StopPhase::Output => Phase::Output,
                });
                Ok(self.settings("soar stop-phase"))
            }
            Soar::Init => self.init(say),
            Soar::Stop { .. } => Ok(self.place()),
            Soar::Version => Ok(format!(
                "soarlet {}, after Soar 9.6.5",
                env!("CARGO_PKG_VERSION")
            )),
        }
    }
}
