//! What a run may choose about an agent, and how that combines with the agent's own commands.

use soarlet_kernel::{self as kernel, Word};
use soarlet_lang as lang;

/// Soar's default for both `max-elaborations` and `max-goal-depth`.
const DEFAULT_LIMIT: u32 = 100;

/// The width of the kernel's words, and the size of its heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Configuration {
    /// 64-bit words, with floats.
    Host,
    /// The firmware's 16-bit words.
    Brick {
        /// The lowest address of the heap, which ends at [`kernel::brick::TOP`].
        floor: u16,
    },
}

/// What a scenario chooses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Whether to learn at all levels, if the agent's commands do not say.
    pub learn: Option<bool>,
    /// Whether to backtrace the preferences that chose an operator. It overrides the agent.
    pub add_osk: Option<bool>,
    /// The seed of indifferent choices. It overrides the agent.
    pub seed: Option<u32>,
}

impl Options {
    /// The agent's settings, with these options in them.
    pub fn over(&self, agent: &lang::Settings) -> lang::Settings {
        let always = (self.learn == Some(true)).then_some(lang::Learning::Always);
        lang::Settings {
            learning: agent.learning.or(always),
            add_osk: self.add_osk.or(agent.add_osk),
            seed: self.seed.or(agent.seed),
            ..agent.clone()
        }
    }

    pub(crate) fn seed(&self, agent: &lang::Settings) -> u32 {
        self.seed.or(agent.seed).unwrap_or(0)
    }

    pub(crate) fn settings<W: Word>(
        &self,
        program: &lang::Program,
        uses: &soarlet_foresight::Uses,
    ) -> kernel::Settings {
        let agent = &self.over(&program.settings);
        let limit = |limit: Option<u32>| limit.unwrap_or(DEFAULT_LIMIT);
        let most_waves = if W::HOST { i64::MAX } else { i16::MAX.into() };
        kernel::Settings {
            learning: match agent.learning {
                Some(lang::Learning::Always) => kernel::Learning::Always,
                Some(lang::Learning::Only) => kernel::Learning::Only,
                Some(lang::Learning::Except) => kernel::Learning::Except,
                None | Some(lang::Learning::Never) => kernel::Learning::Never,
            },
            bottom_only: agent.bottom_only,
            add_osk: agent.add_osk.unwrap_or(false),
            allow_local_negations: agent.allow_local_negations,
            automatic_singletons: agent.automatic_singletons,
            max_chunks: agent.max_chunks,
            max_dupes: agent.max_dupes.try_into().unwrap_or(i16::MAX),
            prohibits: uses.prohibits,
            descriptions: kernel::Descriptions::named(|name| {
                uses.description(name) || name == "item-count" && uses.non_numeric()
            }),
            non_numeric: uses.non_numeric(),
            conditions: 0,
            wait_snc: agent.wait_snc,
            selection: match agent.selection {
                lang::Selection::Random(_) => kernel::Selection::Random,
                lang::Selection::First => kernel::Selection::First,
                lang::Selection::Last => kernel::Selection::Last,
            },
            // Neighbouring seeds must lead to unrelated choices. Stored traces depend on this.
            seed: (self.seed(agent).wrapping_add(1).wrapping_mul(0x9e37_79b9) >> 16) as u16,
            max_elaborations: most_waves.min(limit(agent.max_elaborations).into()),
            max_goal_depth: limit(agent.max_goal_depth).try_into().unwrap_or(i16::MAX),
        }
    }
}
