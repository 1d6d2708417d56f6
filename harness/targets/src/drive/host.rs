//! A drive on the host, which has no clock worth having: every decision is given the same time.
//! The devices do what the firmware has them do, in whole milliseconds.

use std::time::Duration;

use soarlet_agent::{Agent, Change, Value};
use soarlet_model::device::names::{self, QUIET_MS, REST_MS};
use soarlet_model::device::{Devices, Name};
use soarlet_model::scenario::{Rigging, Trial};
use soarlet_model::{Error, Scenario};
use soarlet_world::Outputs;

use super::field::{Controller, Field, Partner};
use super::jobs::Jobs;
use super::orders;
use crate::run::{Decided, OnStep, Outcome, RunOptions, run};

/// Nine bytes at 2400 baud, and the first of them, by which others know that the line is taken.
const MESSAGE_TIME: Duration = Duration::from_millis(41);
const BYTE_TIME: Duration = Duration::from_millis(5);
const QUIET: Duration = Duration::from_millis(QUIET_MS as u64);
const REST: Duration = Duration::from_millis(REST_MS as u64);
/// How long a switch must keep its new state.
const DEBOUNCE_MS: u32 = 10;

pub(crate) fn drive_on_host(
    scenario: &Scenario,
    trial: &Trial,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let mut partners = Vec::new();
    for other in &trial.others {
        partners.push(Partner::new(options.for_partner().agent(other, None)?));
    }
    let crew = [scenario]
        .into_iter()
        .chain(&trial.others)
        .zip(&trial.riggings);
    let controllers = crew
        .map(|(it, rigging)| Likeness::new(it, rigging, trial))
        .collect();
    let field = Field::new(scenario, trial, None, controllers, partners);
    run(
        options.agent(scenario, None)?,
        field,
        scenario,
        options,
        on_step,
    )
}

/// A message on the air.
#[derive(Clone, Copy, PartialEq)]
struct Burst {
    start: Duration,
    message: u8,
}

enum Doing {
    /// It is ready for an input phase.
    Nothing,
    /// The decision that ends then leaves these outputs, and perhaps ends the agent.
    Deciding(Duration, Outputs, bool),
    Sending(Duration),
    Stopped,
}

/// A sensor port, as the firmware follows it between decisions.
#[derive(Clone, Copy, Default)]
struct Port {
    level: u8,
    steps: i16,
    is_pressed: bool,
    /// For how long the switch has been otherwise.
    otherwise_ms: u32,
}

impl Port {
    fn at_rest(reading: u16) -> Self {
        let level = names::level(reading);
        Self {
            level,
            is_pressed: level == names::PRESSED,
            ..Self::default()
        }
    }

    fn follow(&mut self, reading: u16) {
        let level = names::level(reading);
        self.steps = self.steps.wrapping_add(names::step(self.level, level));
        self.level = level;
        let is_otherwise = (level == names::PRESSED) != self.is_pressed;
        self.otherwise_ms = if is_otherwise {
            self.otherwise_ms + 1
        } else {
            0
        };
        if self.otherwise_ms == DEBOUNCE_MS {
            (self.is_pressed, self.otherwise_ms) = (!self.is_pressed, 0);
        }
    }
}

struct Likeness<'a> {
    trial: &'a Trial,
    rigging: &'a Rigging,
    /// Each input that the agent has, with its value on the link.
    inputs: Vec<(Name, Option<Value>)>,
    jobs: Jobs,
    now: Duration,
    doing: Doing,
    outputs: Outputs,
    ports: Option<[Port; 3]>,
    /// The messages that are on the air or were lately, and whether each is its own.
    air: Vec<(Burst, bool)>,
    unsent: Vec<Burst>,
    message: Option<u8>,
}

impl<'a> Likeness<'a> {
    fn new(scenario: &Scenario, rigging: &'a Rigging, trial: &'a Trial) -> Self {
        let devices = Devices::used_by(&scenario.program);
        Self {
            trial,
            rigging,
            inputs: devices.inputs().map(|name| (name, None)).collect(),
            jobs: Jobs::new(&devices),
            now: Duration::ZERO,
            doing: Doing::Nothing,
            outputs: Outputs::default(),
            ports: None,
            air: Vec::new(),
            unsent: Vec::new(),
            message: None,
        }
    }

    fn read(&self, name: Name, readings: [u16; 3], ports: [Port; 3]) -> Option<Value> {
        let port = |first: Name| name as usize - first as usize;
        let symbol = |name: Name| Some(Value::Symbol(name.text().to_owned()));
        let integer: i16 = match name {
            Name::Sensor1 | Name::Sensor2 | Name::Sensor3 => readings[port(Name::Sensor1)] as i16,
            Name::Light1 | Name::Light2 | Name::Light3 => {
                names::light(readings[port(Name::Light1)]) as i16
            }
            Name::Rotation1 | Name::Rotation2 | Name::Rotation3 => {
                ports[port(Name::Rotation1)].steps
            }
            Name::Touch1 | Name::Touch2 | Name::Touch3 => {
                match ports[port(Name::Touch1)].is_pressed {
                    true => return symbol(Name::Pressed),
                    false => return symbol(Name::Free),
                }
            }
            Name::Seconds => self.now.as_secs() as i16,
            Name::Battery => self.rigging.millivolts as i16,
            Name::Key => return symbol(self.rigging.key(self.now)?),
            Name::Message => self.message?.into(),
            _ => unreachable!("`{}` is an input that the world lacks", name.text()),
        };
        // A count wraps as the brick's 15-bit integers do.
        Some(Value::Integer((integer << 1 >> 1).into()))
    }

    /// Takes in a message that has just ended, unless another has garbled it.
    fn listen(&mut self) {
        for &(burst, is_own) in &self.air {
            let overlapping = self
                .air
                .iter()
                .filter(|(it, _)| it.start.abs_diff(burst.start) < MESSAGE_TIME);
            if burst.start + MESSAGE_TIME == self.now && !is_own && overlapping.count() == 1 {
                self.message = Some(burst.message);
            }
        }
        self.air
            .retain(|(it, _)| self.now < it.start + MESSAGE_TIME + REST);
    }

    fn is_line_quiet(&self) -> bool {
        !self.air.iter().any(|&(it, is_own)| {
            let wait = if is_own { REST } else { QUIET };
            (BYTE_TIME..MESSAGE_TIME + wait).contains(&(self.now - it.start))
        })
    }

    /// What follows a decision: a message if one waits and the line is quiet, or else the next.
    fn next(&mut self) -> Doing {
        let Some(message) = self.is_line_quiet().then(|| self.jobs.send()).flatten() else {
            return Doing::Nothing;
        };
        let burst = Burst {
            start: self.now,
            message,
        };
        self.air.push((burst, true));
        self.unsent.push(burst);
        Doing::Sending(self.now + MESSAGE_TIME)
    }
}

impl Controller for Likeness<'_> {
    type Light = Burst;

    fn remote(message: u8, start: Duration) -> Vec<Burst> {
        vec![Burst { start, message }]
    }

    fn take_light(&mut self) -> Vec<Burst> {
        std::mem::take(&mut self.unsent)
    }

    fn see(&mut self, burst: &Burst) {
        self.air.push((*burst, false));
    }

    fn outputs(&mut self) -> Outputs {
        Outputs {
            is_sounding: self.jobs.is_sounding(self.now) && !matches!(self.doing, Doing::Stopped),
            is_sending: matches!(self.doing, Doing::Sending(_)),
            ..self.outputs
        }
    }

    fn pass(&mut self, readings: [u16; 3], until: Duration) -> Result<(), Error> {
        let ports = self
            .ports
            .get_or_insert_with(|| readings.map(Port::at_rest));
        ports
            .iter_mut()
            .zip(readings)
            .for_each(|(port, it)| port.follow(it));
        self.now = until;
        self.listen();
        match self.doing {
            Doing::Deciding(end, _, true) if end <= until => {
                (self.outputs, self.doing) = (Outputs::default(), Doing::Stopped);
            }
            Doing::Deciding(end, outputs, false) if end <= until => {
                (self.outputs, self.doing) = (outputs, self.next());
            }
            Doing::Sending(end) if end <= until => self.doing = Doing::Nothing,
            _ => {}
        }
        Ok(())
    }

    fn is_due(&self) -> bool {
        matches!(self.doing, Doing::Nothing) && self.now < self.trial.duration
    }

    fn is_behind(&self) -> bool {
        matches!(self.doing, Doing::Deciding(..))
    }

    /// The sensors are read as a decision starts, and the motors change as it ends.
    fn input(&mut self, agent: &Agent, readings: impl FnOnce() -> [u16; 3]) -> Change {
        let readings = readings();
        let ports = self.ports.unwrap_or_else(|| readings.map(Port::at_rest));
        let mut change = Change {
            status: self.jobs.serve(agent, self.now),
            ..Change::default()
        };
        for index in 0..self.inputs.len() {
            let name = self.inputs[index].0;
            let value = self.read(name, readings, ports);
            if value != self.inputs[index].1 {
                change
                    .set
                    .push((name.text().to_owned(), Vec::from_iter(value.clone())));
                self.inputs[index].1 = value;
            }
        }
        change
    }

    fn follow(&mut self, decided: &mut Decided, agent: &Agent) {
        let end = self.now + self.trial.pace;
        self.doing = Doing::Deciding(end, orders::read(agent), decided.end.is_some());
        self.jobs.follow(agent);
    }
}
