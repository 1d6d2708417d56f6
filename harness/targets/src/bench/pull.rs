//! Reading back what a deployed agent has done and learned.

use std::collections::BTreeSet;

use soarlet_agent::{Agent, Fault};
use soarlet_inspect::{Element, Recorded};
use soarlet_lang::Rule;
use soarlet_link::{Identity, Link, Port, Signature};
use soarlet_model::{Error, Scenario};

/// What a board knows an agent by. `twin` has every name that the board will be given.
pub(super) fn signature(scenario: &Scenario, twin: &Agent) -> Signature {
    let symbols = BTreeSet::from_iter(twin.symbols());
    let names = symbols
        .iter()
        .map(|(name, word)| format!("{word} {name}\0"));
    let rules = scenario.program.rules.iter().map(Rule::to_string);
    Signature {
        names: crc32fast::hash(String::from_iter(names).as_bytes()),
        rules: crc32fast::hash(String::from_iter(rules).as_bytes()) as u16,
        pulled: 0,
    }
}

/// Refuses to lose chunks that only this board has.
pub fn check_pulled(identity: &Identity) -> Result<(), Error> {
    match identity.unpulled_chunks() {
        0 => Ok(()),
        count => Err(Error::input(format_args!(
            "the deployed agent has chunks that have not been pulled ({count}), and this would erase them"
        ))
        .help("save them with `soarlet pull AGENT --port DEV --chunks FILE`, or give --replace")),
    }
}

/// A deployed agent, stopped and read.
pub struct Pull<P> {
    link: Link<P>,
    twin: Agent,
    /// Whether it was running until now.
    pub was_running: bool,
    /// Whether the rules that were named have been edited since they were deployed.
    pub is_edited: bool,
}

impl<P: Port> Pull<P> {
    /// Reads the board's heap into `twin`, which is compiled as it was deployed.
    pub(super) fn read(
        mut link: Link<P>,
        mut twin: Agent,
        signature: Signature,
        build_id: Option<u32>,
    ) -> Result<Self, Error> {
        let found = link.identity();
        if !found.deployed {
            return Err(Error::input(
                "no agent is deployed, so there is nothing to pull",
            ));
        }
        if Some(found.build_id) != build_id {
            let problem = format!("the board runs another build ({:08x})", found.build_id);
            let help =
                "name its ELF file with --firmware, or pull with the soarlet that deployed it";
            return Err(Error::input(problem).help(help));
        }
        if found.logbook.signature.names != signature.names {
            let help = "name the file that was deployed, as it was then; the board holds no names";
            return Err(Error::input("another agent is deployed").help(help));
        }
        // A Run key that is pressed meanwhile would tear the copy, and shows in the count.
        link.read(found.floor, 1)?;
        link.reset()?;
        let decisions = link.identity().logbook.decisions;
        twin.adopt(|start, count| link.read(start, count))?;
        link.reset()?;
        if link.identity().logbook.decisions != decisions {
            return Err(Error::target("the agent was started while it was read").help("pull again"));
        }
        Ok(Self {
            link,
            twin,
            was_running: found.running,
            is_edited: found.logbook.signature.rules != signature.rules,
        })
    }

    /// All that it has learned since it was deployed, oldest first.
    pub fn chunks(&self) -> Vec<Rule> {
        self.twin.chunks()
    }

    /// The decisions that it has begun since then.
    pub fn decisions(&self) -> u32 {
        self.link.identity().logbook.decisions
    }

    /// What stopped it, if that was a fault.
    pub fn fault(&self) -> Option<String> {
        self.link.identity().fault.map(describe_fault)
    }

    /// Tells the board that these chunks are safe, so that its agent may be replaced.
    pub fn mark_saved(&mut self) -> Result<(), Error> {
        let logbook = self.link.identity().logbook;
        Ok(self.link.sign(Signature {
            pulled: logbook.chunks,
            ..logbook.signature
        })?)
    }

    /// All that its states reach. After a fault, that is from the middle of a decision.
    pub fn into_working_memory(self) -> Vec<Element> {
        let memory = Recorded::new(self.twin).memory();
        let states = Vec::from_iter(memory.states.iter().map(|state| state.id));
        let others = memory.identifiers().filter(|id| !states.contains(id));
        let ids = states.iter().copied().chain(others);
        ids.flat_map(|id| memory.elements(id)).cloned().collect()
    }
}

/// A fault by its number on the display, and its name.
pub(super) fn describe_fault(code: u8) -> String {
    match Fault::from_code(code) {
        Some(fault) => format!("E{code}, {fault}"),
        None => format!("E{code}, a failure of the firmware itself"),
    }
}
