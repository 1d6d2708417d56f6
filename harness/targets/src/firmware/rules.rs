//! What an agent's rules take of a board's heap.

use std::cmp::Reverse;
use std::collections::HashMap;

use soarlet_agent::Configuration;
use soarlet_lang::Condition;
use soarlet_model::Scenario;
use soarlet_model::text::{columns, grouped};

use super::LOWEST_FLOOR;

/// How many of the largest rules are listed.
const LARGEST: usize = 5;

/// The bytes of a 16-bit image that each of a scenario's rules shares with no other. They are known
/// for an agent that is too large for its board as well, as far as 16 bits can address it.
pub struct RuleSizes<'a> {
    scenario: &'a Scenario,
    bytes: HashMap<&'a str, u64>,
}

impl<'a> RuleSizes<'a> {
    /// Compiles the scenario's agent.
    pub fn of(scenario: &'a Scenario) -> Self {
        let agent = scenario.agent(Configuration::Brick {
            floor: LOWEST_FLOOR,
        });
        let names = scenario.program.rules.iter().map(|rule| &*rule.name);
        let bytes = names.filter_map(|name| Some((name, agent.as_ref().ok()?.rule_bytes(name)?)));
        Self {
            scenario,
            bytes: bytes.collect(),
        }
    }

    /// A table of the rules that take the most, if their sizes are known.
    pub fn largest(&self) -> Option<String> {
        let mut rules = Vec::from_iter(&self.bytes);
        rules.sort_by_key(|&(name, bytes)| (Reverse(bytes), name));
        let rows = rules.iter().take(LARGEST);
        let rows = rows.map(|&(&name, &bytes)| [grouped(bytes), name.to_owned()]);
        (!rules.is_empty()).then(|| columns([">bytes", "rules that take the most"], rows))
    }

    /// A table of the rules that can never fire, if there are any.
    pub fn idle(&self) -> Option<String> {
        let idle = soarlet_foresight::idle_rules(&self.scenario.program);
        let rows = idle.iter().map(|&(rule, pattern)| {
            let unmet = Condition::Positive(pattern.clone());
            let unmet = unmet.display(&rule.variables).to_string();
            [rule.name.clone(), unmet]
        });
        let header = [
            "rules that can never fire, and are left out",
            "since no rule that can makes",
        ];
        (!idle.is_empty()).then(|| columns(header, rows))
    }
}
