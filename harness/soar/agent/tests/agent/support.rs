//! Just enough of scenarios and traces to test agents without the harness.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use soarlet_agent::{Agent, Change, Configuration, End, Error, Options, Row, Table, Value};
use soarlet_lang::Program;

pub const HEADER: &str = "decision,event,depth,subject,value\n";
/// The largest heap that the brick's words can address.
pub const BRICK: Configuration = Configuration::Brick { floor: 0x8000 };

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..")
}

pub struct Scenario {
    pub program: Program,
    pub options: Options,
    pub decisions: u64,
    pub inputs: Vec<(u64, Change)>,
}

pub struct Run {
    pub agent: Agent,
    pub trace: String,
    pub end: Option<End>,
}

impl Scenario {
    pub fn of(rules: &str, decisions: u64) -> Self {
        let program = soarlet_lang::parse("test.soar", rules).unwrap_or_else(|e| panic!("{e}"));
        Self {
            program,
            options: Options::default(),
            decisions,
            inputs: Vec::new(),
        }
    }

    pub fn load(path: impl AsRef<Path>) -> Self {
        let path = root().join(path);
        let file: toml::Table = std::fs::read_to_string(&path).unwrap().parse().unwrap();
        let agent = path.with_file_name(file["agent"].as_str().unwrap());
        let flag = |key| file.get(key).and_then(toml::Value::as_bool);
        let inputs = file.get("input").and_then(toml::Value::as_array);
        let inputs = inputs.into_iter().flatten().map(|entry| {
            let paths = entry.get("remove").and_then(toml::Value::as_array);
            let change = Change {
                remove: paths
                    .into_iter()
                    .flatten()
                    .map(|path| path.as_str().unwrap().to_owned())
                    .collect(),
                set: entry.get("set").map(table).unwrap_or_default(),
                add: entry.get("add").map(table).unwrap_or_default(),
            };
            (entry["at"].as_integer().unwrap() as u64, change)
        });
        Self {
            program: soarlet_lang::load(&agent).unwrap_or_else(|error| panic!("{error}")),
            options: Options {
                learn: flag("learn"),
                add_osk: flag("add_osk"),
                seed: None,
            },
            decisions: file["decisions"].as_integer().unwrap() as u64,
            inputs: inputs.collect(),
        }
    }

    pub fn start(&self, configuration: Configuration) -> Result<Agent, Error> {
        Agent::new(&self.program, &self.options, configuration)
    }

    pub fn feed(&self, decision: u64, agent: &mut Agent) {
        let due = self.inputs.iter().filter(|(at, _)| *at == decision);
        due.for_each(|(_, change)| agent.apply(change));
    }

    pub fn run(&self, configuration: Configuration) -> Result<Run, Error> {
        let mut run = Run {
            agent: self.start(configuration)?,
            trace: HEADER.to_owned(),
            end: None,
        };
        for number in 1..=self.decisions {
            self.feed(number, &mut run.agent);
            let decision = run.agent.decide();
            decision
                .rows
                .iter()
                .for_each(|row| print(number, row, &mut run.trace));
            run.end = decision.end;
            if run.end.is_some() {
                break;
            }
        }
        Ok(run)
    }
}

pub fn print(decision: u64, row: &Row, trace: &mut String) {
    let quoted = |field: &str| match field.contains([',', '"', '\r', '\n']) {
        true => format!("\"{}\"", field.replace('"', "\"\"")),
        false => field.to_owned(),
    };
    let depth = row.depth.map(|depth| depth.to_string()).unwrap_or_default();
    let (event, subject, value) = (row.event.as_str(), quoted(&row.subject), quoted(&row.value));
    writeln!(trace, "{decision},{event},{depth},{subject},{value}").unwrap();
}

fn table(item: &toml::Value) -> Table {
    let entries = item.as_table().unwrap().iter();
    Vec::from_iter(entries.map(|(key, item)| match item {
        toml::Value::Array(items) => (key.clone(), items.iter().map(value).collect()),
        item => (key.clone(), vec![value(item)]),
    }))
}

fn value(item: &toml::Value) -> Value {
    match item {
        toml::Value::Integer(number) => Value::Integer(*number),
        toml::Value::String(name) => Value::Symbol(name.clone()),
        item => Value::Object(table(item)),
    }
}
