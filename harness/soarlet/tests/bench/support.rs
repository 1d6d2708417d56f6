//! An emulated tower that a target can own while a test looks on.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use soarlet::bench::{Download, RcxPort};
use soarlet::firmware::Firmware;
use soarlet::targets::{Ending, Rig, RunOptions, Serial, Target, TargetName};
use soarlet::{Error, Scenario};
use soarlet_agent::Row;
use soarlet_link::{Port, Speed};
use soarlet_rcx::{Brick, Faults};
use soarlet_tower::Kind;

pub const BUMPER: &str = include_str!("../../src/starter/bumper.soar");

pub type Tower = fn(Brick) -> RcxPort;
/// The rows of each decision.
pub type Trace = Vec<Vec<Row>>;

pub fn firmware() -> Firmware {
    Firmware::built_in(TargetName::Serial).unwrap()
}

pub fn benchmark(name: &str) -> Scenario {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios/baseline");
    Scenario::load(&folder.join(name).with_extension("toml")).unwrap()
}

pub fn agent(rules: &str) -> Scenario {
    let program = soarlet_lang::parse("agent.soar", rules).unwrap();
    Scenario::new("agent.soar".as_ref(), program, 10)
}

/// What a run gave before it ended, and how it ended.
pub fn run(target: &dyn Target, scenario: &Scenario) -> (Trace, Result<Ending, Error>) {
    let mut trace = Trace::new();
    let outcome = target.run(scenario, &RunOptions::default(), &mut |step| {
        trace.push(step.rows.to_vec());
        Ok(())
    });
    (trace, outcome.map(|outcome| outcome.ending))
}

#[derive(Clone)]
pub struct Desk(Arc<Mutex<State>>);

pub struct State {
    pub port: RcxPort,
    /// The line dies at the first write or read after this time.
    pub death: Option<(Duration, Faults)>,
}

impl Desk {
    pub fn new(port: RcxPort) -> Self {
        Self(Arc::new(Mutex::new(State { port, death: None })))
    }

    /// A brick that has soarlet's firmware.
    pub fn resident(tower: Tower) -> Self {
        let image = soarlet::bench::image(None).unwrap();
        let mut port = tower(Brick::boot(image.image().bytes()).unwrap());
        port.wait(Duration::from_millis(20)).unwrap();
        Self::new(port)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        let mut state = self.0.lock().unwrap();
        let now = state.port.now();
        if let Some((_, faults)) = state.death.take_if(|(time, _)| *time <= now) {
            state.port.set_faults(faults);
        }
        state
    }

    pub fn target(&self, rig: Rig) -> Serial {
        Serial::new(self.clone(), firmware(), Download::default(), rig).unwrap()
    }
}

impl Port for Desk {
    fn kind(&self) -> Kind {
        self.state().port.kind()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.state().port.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.state().port.read(buffer, timeout)
    }

    fn set_speed(&mut self, speed: Speed) -> io::Result<()> {
        self.state().port.set_speed(speed)
    }

    fn now(&self) -> Duration {
        self.state().port.now()
    }
}
