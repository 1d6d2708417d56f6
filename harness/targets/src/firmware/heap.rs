//! The heap that a firmware leaves to one agent.

use std::ops::Range;

use soarlet_agent::{Agent, Configuration};
use soarlet_elf::{Need, Optional};
use soarlet_kernel::brick;
use soarlet_lang::Learning;
use soarlet_link::{Link, Port};
use soarlet_model::Scenario;
use soarlet_rcx::Brick;

use super::Firmware;

/// How much of the firmware a scenario's agent can run, if it is wired.
fn need(scenario: &Scenario) -> Need {
    match scenario.options.over(&scenario.program.settings).learning {
        _ if !soarlet_foresight::fires_in_substates(&scenario.program) => Need::Devices,
        None | Some(Learning::Never) => Need::Substates,
        _ => Need::Chunking,
    }
}

impl Firmware {
    /// The bytes of heap for a scenario's agent, with the code that it never runs.
    pub fn heap_bytes(&self, scenario: &Scenario) -> u16 {
        self.elf.heap_for(need(scenario)).len() as u16
    }

    /// The configuration with all of that heap.
    pub fn configuration(&self, scenario: &Scenario) -> Configuration {
        let floor = brick::TOP - self.heap_bytes(scenario);
        Configuration::Brick { floor }
    }

    /// The code that a run without devices gives to the heap of `twin`, once the rest is full.
    pub(super) fn annex(&self, twin: &Agent) -> Range<u32> {
        let need = match twin.has_calls() {
            true => Need::Arithmetic,
            false => Need::Nothing,
        };
        self.elf.heap_for(need).start..self.elf.heap_for(Need::Devices).start
    }

    /// Gives it, to a twin that has all of its heap and will not be wired.
    pub(crate) fn lend_annex(&self, twin: &mut Agent) {
        let annex = self.annex(twin);
        let kept = (self.elf.optional.iter())
            .filter(|code| code.addresses.start >= annex.end && !is_spare(code, twin));
        let between = Vec::from_iter(kept.flat_map(Optional::words));
        if !annex.is_empty() {
            twin.annex(annex.start as u16, &between);
        }
    }

    /// Wipes the code that is heap to `twin` from an emulated brick, so that each run there shows
    /// that the agent does without it.
    pub(crate) fn wipe_spare_code(&self, twin: &Agent, brick: &mut Brick) {
        for code in self.elf.optional.iter().filter(|code| is_spare(code, twin)) {
            brick.write_memory(code.addresses.start as u16, &vec![0; code.bytes.len()]);
        }
    }

    /// Gives a board that runs this firmware the image of `twin`, and any code that it lacks for it.
    pub(crate) fn load(
        &self,
        twin: &Agent,
        link: &mut Link<impl Port>,
    ) -> Result<(), soarlet_link::Error> {
        let image = twin.first_image().expect("a twin has 16-bit words");
        for code in &self.elf.optional {
            if !is_spare(code, twin) {
                link.restore(code)?;
            } else if code.addresses.end > image.start.into() {
                link.give_up(code)?;
            }
        }
        link.load(image.start, &image.words)?;
        link.start()
    }
}

fn is_spare(code: &Optional, twin: &Agent) -> bool {
    twin.may_take(code.addresses.end as u16 - 1)
}
