//! A drive on the emulated brick. The agent is deployed and started with the Run key, and the
//! firmware meets the world only through the A/D converter and the motor latch.

use std::collections::VecDeque;
use std::time::Duration;

use soarlet_agent::{Agent, End};
use soarlet_measure::Recorder;
use soarlet_model::scenario::Trial;
use soarlet_model::{Error, Scenario};
use soarlet_rcx::{Key, Sensor};
use soarlet_world::Motor;

use super::Driver;
use super::watch::Watch;
use crate::bench::{Deployment, Seen, Untethered};
use crate::firmware::Firmware;
use crate::run::{Decided, OnStep, Outcome, RunOptions, Stage, run};

/// How long the Run key is held. The world's clock starts as it is let go.
const KEY_DOWN: Duration = Duration::from_millis(50);
/// How long the last decision may go on after the world has ended.
const LONGEST_DECISION: Duration = Duration::from_secs(120);

pub(crate) fn drive_on_brick(
    firmware: &Firmware,
    scenario: &Scenario,
    trial: &Trial,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let agent = options.agent(scenario, Some(firmware))?;
    let deployment = Deployment::of(agent, firmware, [true; 3])?;
    let mut robot = deployment.emulate()?;
    if let Some(recorder) = options.recorder(firmware) {
        robot.brick_mut().observe(Watch::of(firmware, recorder));
    }
    robot.brick_mut().set_key(Key::Run, true);
    robot
        .run(KEY_DOWN)
        .map_err(|cause| firmware.failure(cause))?;
    robot.brick_mut().set_key(Key::Run, false);
    let stage = OnBrick {
        driver: Driver::new(scenario, trial),
        firmware,
        start: robot.brick().states(),
        robot,
        seen: VecDeque::new(),
    };
    run(deployment.into_twin(), stage, scenario, options, on_step)
}

/// The brick goes first, and the twin makes each decision again with the readings that it saw.
struct OnBrick<'a> {
    driver: Driver<'a>,
    firmware: &'a Firmware,
    robot: Untethered,
    /// The brick's clock as the world's started.
    start: u64,
    /// The decisions that the brick has ended and the twin has not.
    seen: VecDeque<Seen>,
}

impl OnBrick<'_> {
    fn tick(&mut self) -> Result<(), Error> {
        let (robot, simulation) = (&mut self.robot, &mut self.driver.simulation);
        let sensors = [Sensor::One, Sensor::Two, Sensor::Three];
        for (sensor, reading) in sensors.into_iter().zip(simulation.readings()) {
            robot.brick_mut().set_sensor(sensor, reading);
        }
        simulation.tick(robot.brick().motors().map(motor));
        // The last instruction of a tick ends a little after it, and that must not add up.
        let elapsed = soarlet_rcx::duration_of(robot.brick().states() - self.start);
        let left = simulation.time().saturating_sub(elapsed);
        robot
            .run(left)
            .map_err(|cause| self.firmware.failure(cause))?;
        self.seen.extend(robot.take_decisions());
        Ok(())
    }

    /// Lets the decision in which the world's time ran out go on to its end, where the brick stays.
    fn end_decision(&mut self) -> Result<(), Error> {
        let has_ended = self.robot.end_decision(LONGEST_DECISION);
        if !has_ended.map_err(|cause| self.firmware.failure(cause))? && self.fault_shown().is_none()
        {
            let seconds = LONGEST_DECISION.as_secs();
            let problem =
                format!("the brick's last decision has not ended {seconds} s after the world did");
            return Err(Error::target(problem));
        }
        self.seen.extend(self.robot.take_decisions());
        Ok(())
    }

    /// A decision that faults never ends, and only the display tells of it.
    fn fault_shown(&self) -> Option<String> {
        Some(self.robot.brick().screen().text()).filter(|text| text.starts_with('E'))
    }

    /// How a decision that the brick has ended departs from the twin's.
    fn departure(&self, seen: &Seen, twin: &Decided) -> Option<String> {
        // The motors of an agent that has ended are off.
        let asked = twin
            .end
            .map_or(self.driver.motors.asked(), |_| [Motor::Off; 3]);
        let [a, b, c] = seen.motors;
        twin.other_heap(seen.checksum).or_else(|| {
            (seen.motors.map(motor) != asked).then(|| {
                format!("its motors are {a}, {b} and {c}, which is not what the output link asks")
            })
        })
    }
}

impl Stage for OnBrick<'_> {
    fn firmware(&self) -> Option<&Firmware> {
        Some(self.firmware)
    }

    fn recorder(&mut self) -> Option<&mut Recorder> {
        Watch::recorder(self.robot.brick_mut())
    }

    fn feed(&mut self, _: u64, agent: &mut Agent) -> Result<Option<bool>, Error> {
        while self.seen.is_empty() && self.fault_shown().is_none() {
            match self.driver.is_over() {
                false => self.tick()?,
                true if self.robot.is_deciding() => self.end_decision()?,
                true => return Ok(None),
            }
        }
        let readings = self
            .seen
            .front()
            .map_or_else(|| self.robot.sensors(), |seen| seen.sensors);
        Ok(Some(self.driver.show(readings, agent)))
    }

    fn follow(&mut self, decided: &mut Decided, _: &Agent) -> Result<(), Error> {
        let Some(seen) = self.seen.pop_front() else {
            let shown = self.fault_shown().unwrap_or_default();
            if !matches!(decided.end, Some(End::Fault(fault)) if shown == format!("E{}", fault as u8))
            {
                let how = format!("it stops with {shown}, unlike the same kernel on the host");
                decided.departure = Some(how);
            }
            decided.is_whole = false;
            return Ok(());
        };
        if decided.is_whole {
            self.driver.motors.follow(&decided.rows);
            decided.departure = self.departure(&seen, decided);
        }
        Ok(())
    }

    fn finish(self, _: &mut Agent, outcome: Outcome) -> Result<Outcome, Error> {
        if outcome.decisions == 0 {
            let seconds = self.driver.trial.duration.as_secs_f64();
            let problem = format!("the brick began no decision in the world's {seconds} s");
            return Err(Error::target(problem));
        }
        Ok(Outcome {
            drive: Some(self.driver.finish()),
            ..outcome
        })
    }
}

fn motor(latched: soarlet_rcx::Motor) -> Motor {
    match latched {
        soarlet_rcx::Motor::Off => Motor::Off,
        soarlet_rcx::Motor::Forward => Motor::Forward,
        soarlet_rcx::Motor::Reverse => Motor::Reverse,
        soarlet_rcx::Motor::Brake => Motor::Brake,
    }
}
