//! What a board's memory holds.

use soarlet_elf::Kind;
use soarlet_model::text::{columns, grouped, percent};
use soarlet_model::{Error, Scenario};

use super::Firmware;

impl Firmware {
    /// A warning for each rule at which this firmware faults if it fires. An agent that does not
    /// fit has none.
    pub fn host_only(&self, scenario: &Scenario) -> Vec<String> {
        let agent = scenario.agent(self.configuration(scenario));
        let warnings = agent.iter().flat_map(|agent| agent.host_only());
        warnings.map(|warning| warning.to_string()).collect()
    }

    /// A table of the board's memory, with the agent of `scenario` loaded if there is one.
    pub fn memory(&self, scenario: Option<&Scenario>) -> Result<String, Error> {
        let least = self.elf.heap.len() as u64;
        let heap = scenario.map_or(least, |it| self.heap_bytes(it).into());
        let taken = self.elf.heap.end - heap as u32..self.elf.heap.end;
        let of_kind = |kind| -> u64 {
            let symbols = self.elf.symbols.iter();
            let kept = symbols.filter(|it| it.kind == kind && !taken.contains(&it.address));
            kept.map(|symbol| u64::from(symbol.size)).sum()
        };
        let mut uses = vec![
            ("code", of_kind(Kind::Code)),
            ("constants and data", of_kind(Kind::Data)),
            ("variables", of_kind(Kind::Zeroed)),
        ];
        let (mut agent_bytes, mut annex) = (0, 0);
        if let Some(scenario) = scenario {
            let agent = scenario.agent(self.configuration(scenario))?;
            let words = agent.first_image().map_or(0, |image| image.words.len());
            (agent_bytes, annex) = (2 * words as u64, self.annex(&agent).len() as u64);
            uses.push(("agent image", agent_bytes));
        }
        uses.push(("free heap", heap - agent_bytes));
        uses.push(("stack", self.elf.stack.len() as u64));

        let total = uses.iter().map(|(_, bytes)| bytes).sum();
        let rows = uses.into_iter().chain([("total", total)]);
        let rows = rows.map(|(name, bytes)| [grouped(bytes), percent(bytes, total), name.into()]);
        let heading = format!("memory on {}", self.board().target);
        let mut table = columns([">bytes", ">share", &heading], rows);
        if heap > least {
            let spare = grouped(heap - least);
            table +=
                &format!("The heap takes in {spare} bytes of code that this agent never runs.\n");
        }
        if annex > 0 {
            let annex = grouped(annex);
            table += &format!(
                "Without sensors and motors, its working memory has {annex} bytes more.\n"
            );
        }
        Ok(table)
    }
}
