//! Scenarios run in any configuration, with the agent left to look at afterwards.

use std::path::{Path, PathBuf};

use soarlet_agent::{Agent, Configuration, End};
use soarlet_model::measure::Metrics;
use soarlet_model::{Error, Scenario, Step, trace};

/// The largest heap that the brick's words can address.
pub const BRICK: Configuration = Configuration::Brick { floor: 0x8000 };

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

pub fn load(path: impl AsRef<Path>) -> Scenario {
    Scenario::load(&root().join(path)).unwrap_or_else(|error| panic!("{error}"))
}

pub fn of_rules(rules: &str, decisions: u64) -> Scenario {
    let program = soarlet_lang::parse("test.soar", rules).unwrap_or_else(|e| panic!("{e}"));
    Scenario::new("test.soar".as_ref(), program, decisions)
}

pub struct Run {
    pub agent: Agent,
    pub trace: String,
    pub end: Option<End>,
}

pub fn run(scenario: &Scenario, configuration: Configuration) -> Result<Run, Error> {
    let (mut agent, mut inputs) = (scenario.agent(configuration)?, scenario.inputs()?);
    let (mut text, mut end) = (Vec::new(), None);
    let mut writer = trace::Writer::new(&mut text).unwrap();
    for decision in 1..=scenario.decisions {
        let had_input = inputs.feed(decision, &mut agent)?;
        let decided = agent.decide();
        let step = Step {
            decision,
            rows: decided.rows,
            details: &[],
            had_input,
            metrics: Metrics::default(),
        };
        writer.write(&step).unwrap();
        end = decided.end;
        if end.is_some() {
            break;
        }
    }
    drop(writer);
    let trace = String::from_utf8(text).unwrap();
    Ok(Run { agent, trace, end })
}
