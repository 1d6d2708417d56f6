//! What a board's memory holds.

use soarlet_agent::Configuration;
use soarlet_elf::Kind;
use soarlet_model::text::{columns, grouped, percent};
use soarlet_model::{Error, Scenario};

use super::Firmware;

impl Firmware {
    /// A warning for each rule at which this firmware faults if it fires. An agent that does not
    /// fit has none.
    pub fn host_only(&self, scenario: &Scenario) -> Vec<String> {
        let agent = scenario.agent(Configuration::Brick {
            floor: self.floor(),
        });
        let warnings = agent.iter().flat_map(|agent| agent.host_only());
        warnings.map(|warning| warning.to_string()).collect()
    }

    /// A table of the board's memory, with the agent of `scenario` loaded if there is one.
    pub fn memory(&self, scenario: Option<&Scenario>) -> Result<String, Error> {
        let of_kind = |kind| {
            let symbols = self.elf.symbols.iter().filter(|it| it.kind == kind);
            symbols.map(|symbol| u64::from(symbol.size)).sum()
        };
        let heap = self.elf.heap.len() as u64;
        let mut uses = vec![
            ("code", of_kind(Kind::Code)),
            ("constants and data", of_kind(Kind::Data)),
            ("variables", of_kind(Kind::Zeroed)),
        ];
        let mut agent_bytes = 0;
        if let Some(scenario) = scenario {
            let floor = self.floor();
            agent_bytes = scenario.agent(Configuration::Brick { floor })?.heap_bytes();
            uses.push(("agent image", agent_bytes));
        }
        uses.push(("free heap", heap - agent_bytes));
        uses.push(("stack", self.elf.stack.len() as u64));

        let total = uses.iter().map(|(_, bytes)| bytes).sum();
        let rows = uses.into_iter().chain([("total", total)]);
        let rows = rows.map(|(name, bytes)| [grouped(bytes), percent(bytes, total), name.into()]);
        let heading = format!("memory on {}", self.board().target);
        Ok(columns([">bytes", ">share", &heading], rows))
    }
}
