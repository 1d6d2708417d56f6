//! A drive on emulated bricks. Each agent is deployed and started with the Run key, and its firmware
//! meets the world only through the chip's pins: the A/D converter, the motor latch, and the rest.

use std::collections::VecDeque;
use std::time::Duration;

use soarlet_agent::{Agent, Change, End};
use soarlet_measure::Recorder;
use soarlet_model::device::Name;
use soarlet_model::scenario::{Rigging, Trial};
use soarlet_model::{Error, Scenario};
use soarlet_rcx::{Flash, Key, Screen, Sensor, duration_of, states_in};
use soarlet_world::{Effort, Motor, Outputs};

use super::field::{Controller, Field, Partner};
use super::orders;
use super::watch::Watch;
use crate::bench::{Deployment, Seen, Untethered};
use crate::firmware::Firmware;
use crate::run::{Decided, OnStep, Outcome, RunOptions, run};

/// How long the Run key is held. The world's clock starts as it is let go.
const KEY_DOWN: Duration = Duration::from_millis(50);
/// How long the firmware takes to be sure of a battery's voltage.
const SETTLING: Duration = Duration::from_secs(2);
/// How long the last decision may go on after the world has ended.
const LONGEST_DECISION: Duration = Duration::from_secs(120);

pub(crate) fn drive_on_brick(
    firmware: &Firmware,
    scenario: &Scenario,
    trial: &Trial,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let (first, twin) = OnBrick::start(firmware, scenario, &trial.riggings[0], options)?;
    let (mut controllers, mut partners) = (vec![first], Vec::new());
    for (other, rigging) in trial.others.iter().zip(&trial.riggings[1..]) {
        let (controller, twin) = OnBrick::start(firmware, other, rigging, &options.for_partner())?;
        controllers.push(controller);
        partners.push(Partner::new(twin));
    }
    let field = Field::new(scenario, trial, Some(firmware), controllers, partners);
    run(twin, field, scenario, options, on_step)
}

/// The brick goes first, and the twin makes each decision again with the input that it saw.
struct OnBrick<'a> {
    firmware: &'a Firmware,
    rigging: &'a Rigging,
    robot: Untethered,
    /// The brick's clock as the world's started.
    epoch: u64,
    /// The decisions that the brick has ended and the twin has not.
    seen: VecDeque<Seen>,
    /// What the display showed when it was last looked at, and that as text.
    screen: (Screen, String),
    /// The input of the decision in hand made no sense.
    is_garbled: bool,
    pins: [Pin; 3],
    /// When the pin changed that brought about that input, by the brick's clock.
    cause: u64,
}

/// When a sensor port has changed, by the brick's clock.
#[derive(Default)]
struct Pin {
    reading: Option<u16>,
    unread: VecDeque<u64>,
    last_read: u64,
}

impl Pin {
    fn set(&mut self, reading: u16, now: u64) {
        if self.reading.replace(reading) != Some(reading) {
            self.unread.push_back(now);
        }
    }

    /// The first change that an input phase at `now` is the first to follow. With none it is the
    /// last before, which debouncing may have held up.
    fn read(&mut self, now: u64) -> u64 {
        let first = self.unread.front().copied().filter(|&it| it <= now);
        while let Some(change) = self.unread.pop_front_if(|it| *it <= now) {
            self.last_read = change;
        }
        first.unwrap_or(self.last_read)
    }
}

impl<'a> OnBrick<'a> {
    /// Gives the brick and its twin.
    fn start(
        firmware: &'a Firmware,
        scenario: &Scenario,
        rigging: &'a Rigging,
        options: &RunOptions,
    ) -> Result<(Self, Agent), Error> {
        let twin = options.agent(scenario, Some(firmware))?;
        let deployment = Deployment::of(twin, scenario, firmware, [true; 3])?;
        let mut robot = deployment.emulate()?;
        let failed = |cause| firmware.failure(cause);
        robot.brick_mut().set_battery(rigging.millivolts);
        robot.run(SETTLING).map_err(failed)?;
        if let Some(recorder) = options.recorder(firmware) {
            robot.brick_mut().observe(Watch::of(firmware, recorder));
        }
        robot.brick_mut().set_key(Key::Run, true);
        robot.run(KEY_DOWN).map_err(failed)?;
        robot.brick_mut().set_key(Key::Run, false);
        robot.brick_mut().take_efforts();
        let this = Self {
            firmware,
            rigging,
            epoch: robot.brick().states(),
            robot,
            seen: VecDeque::new(),
            screen: Default::default(),
            is_garbled: false,
            pins: Default::default(),
            cause: 0,
        };
        Ok((this, deployment.into_twin()))
    }

    fn look(&mut self) {
        self.seen.extend(self.robot.take_decisions());
        let screen = self.robot.brick().screen();
        if screen != self.screen.0 {
            self.screen = (screen, screen.text());
        }
    }

    /// A decision that faults never ends, and only the display tells of it.
    fn fault_shown(&self) -> Option<&str> {
        Some(self.screen.1.as_str()).filter(|text| text.starts_with('E'))
    }
}

impl Controller for OnBrick<'_> {
    type Light = Flash;

    fn remote(message: u8, at: Duration) -> Vec<Flash> {
        Flash::message(message, states_in(at)).collect()
    }

    fn take_light(&mut self) -> Vec<Flash> {
        self.robot.brick_mut().take_flashes(self.epoch)
    }

    fn see(&mut self, flash: &Flash) {
        self.robot.brick_mut().see(*flash, self.epoch);
    }

    fn outputs(&mut self) -> Outputs {
        let brick = self.robot.brick_mut();
        Outputs {
            motors: brick.take_efforts().map(|it| Effort {
                motor: motor(it.motor),
                power: it.power,
            }),
            display: self.screen.1.replace(' ', "").parse().ok(),
            is_sounding: brick.tone().is_some(),
            is_sending: brick.is_sending(),
        }
    }

    fn pass(&mut self, readings: [u16; 3], until: Duration) -> Result<(), Error> {
        let brick = self.robot.brick_mut();
        for (sensor, reading) in [Sensor::One, Sensor::Two, Sensor::Three]
            .into_iter()
            .zip(readings)
        {
            brick.set_sensor(sensor, reading);
            self.pins[sensor as usize].set(reading, brick.states());
        }
        // The last instruction of a tick ends a little after it, and that must not add up.
        let now = duration_of(brick.states() - self.epoch);
        let key = self.rigging.key(now);
        brick.set_key(Key::View, key == Some(Name::View));
        brick.set_key(Key::Prgm, key == Some(Name::Prgm));
        let result = self.robot.run(until.saturating_sub(now));
        self.look();
        result.map_err(|cause| self.firmware.failure(cause))
    }

    fn is_due(&self) -> bool {
        !self.seen.is_empty() || self.fault_shown().is_some()
    }

    fn overrun(&mut self) -> Result<(), Error> {
        let has_ended = self.robot.end_decision(LONGEST_DECISION);
        self.look();
        if has_ended.map_err(|cause| self.firmware.failure(cause))? || self.fault_shown().is_some()
        {
            return Ok(());
        }
        let seconds = LONGEST_DECISION.as_secs();
        let problem =
            format!("the brick's last decision has not ended {seconds} s after the world did");
        Err(Error::target(problem))
    }

    fn input(&mut self, twin: &Agent, _: impl FnOnce() -> [u16; 3]) -> Change {
        let change = self.robot.input(self.seen.front(), twin);
        self.is_garbled = change.is_none();
        let change = change.unwrap_or_default();
        let began = self.seen.front().map_or(0, |seen| states_in(seen.began));
        let pins = self.pins.each_mut().map(|pin| pin.read(began));
        // The attributes of a port end in its number.
        let has_changed = |number| {
            change
                .set
                .iter()
                .any(|(attribute, _)| attribute.ends_with(number))
        };
        let causes = pins
            .into_iter()
            .zip(['1', '2', '3'])
            .filter(|&(_, number)| has_changed(number));
        self.cause = causes.map(|(at, _)| at).min().unwrap_or(began);
        change
    }

    fn follow(&mut self, decided: &mut Decided, twin: &Agent) {
        let Some(seen) = self.seen.pop_front() else {
            let shown = self.fault_shown().unwrap_or_default();
            if !matches!(decided.end, Some(End::Fault(fault)) if shown == format!("E{}", fault as u8))
            {
                let how = format!("it stops with {shown}, unlike the same kernel on the host");
                decided.departure = Some(how);
            }
            decided.is_whole = false;
            return;
        };
        decided.pin_to_latch = Some(self.cause..states_in(seen.at));
        if self.is_garbled {
            decided.departure = Some("it gives the agent an input that no device has".to_owned());
        } else if decided.is_whole {
            decided.departure = decided
                .other_heap(seen.checksum)
                .or_else(|| other_motors(&seen, decided, twin));
        }
    }

    fn recorder(&mut self) -> Option<&mut Recorder> {
        Watch::recorder(self.robot.brick_mut())
    }
}

/// How the latch at the end of a decision departs from what the twin's output link asks.
fn other_motors(seen: &Seen, decided: &Decided, twin: &Agent) -> Option<String> {
    // The motors of an agent that has ended are off, and so is one between two pulses.
    let asked = decided
        .end
        .map_or_else(|| orders::read(twin), |_| Outputs::default());
    let mut pairs = seen.motors.map(motor).into_iter().zip(asked.motors);
    let is_right =
        pairs.all(|(it, asked)| it == asked.motor || it == Motor::Off && asked.power < 1.0);
    let [a, b, c] = seen.motors;
    (!is_right)
        .then(|| format!("its motors are {a}, {b} and {c}, which is not what the output link asks"))
}

fn motor(latched: soarlet_rcx::Motor) -> Motor {
    match latched {
        soarlet_rcx::Motor::Off => Motor::Off,
        soarlet_rcx::Motor::Forward => Motor::Forward,
        soarlet_rcx::Motor::Reverse => Motor::Reverse,
        soarlet_rcx::Motor::Brake => Motor::Brake,
    }
}
