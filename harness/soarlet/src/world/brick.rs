//! A drive on the emulated brick. The agent is deployed and started with the Run key, and the
//! firmware meets the world only through the A/D converter and the motor latch.

use std::time::Duration;

use soarlet_link::{Seen, Untethered};
use soarlet_rcx::{Key, Sensor};
use soarlet_world::{Motor, Simulation};

use super::Trial;
use super::driver::Driver;
use super::watch::Watch;
use crate::bench::Deployment;
use crate::firmware::Firmware;
use crate::measure::{Metrics, Recorder};
use crate::targets::{Ending, OnStep, Outcome, RunOptions};
use crate::{Error, Scenario};

/// How long the Run key is held. The world's clock starts as it is let go.
const KEY_DOWN: Duration = Duration::from_millis(50);

pub(crate) fn drive_on_brick(
    firmware: &Firmware,
    scenario: &Scenario,
    trial: &Trial,
    options: &RunOptions,
    on_step: &mut OnStep,
) -> Result<Outcome, Error> {
    let failed = |cause| firmware.failure(cause);
    let floor = firmware.elf().heap.start as u16;
    let agent = options.agent(scenario, options.on_board(floor)?)?;
    let deployment = Deployment::of(agent, firmware, [true; 3])?;
    let mut robot = deployment.emulate()?;
    let mut twin = Driver::new(deployment.into_twin(), scenario, options);
    if options.measure {
        robot.brick_mut().observe(Watch::of(firmware));
    }
    robot.brick_mut().set_key(Key::Run, true);
    robot.run(KEY_DOWN).map_err(failed)?;
    robot.brick_mut().set_key(Key::Run, false);

    let mut simulation = Simulation::new(&trial.world);
    let start = robot.brick().states();
    while twin.goes_on() && simulation.time() < trial.duration {
        let sensors = [Sensor::One, Sensor::Two, Sensor::Three];
        for (sensor, reading) in sensors.into_iter().zip(simulation.readings()) {
            robot.brick_mut().set_sensor(sensor, reading);
        }
        simulation.tick(robot.brick().motors().map(motor));
        // The last instruction of a tick ends a little after it, and that must not add up.
        let elapsed = soarlet_rcx::duration_of(robot.brick().states() - start);
        let left = simulation.time().saturating_sub(elapsed);
        robot.run(left).map_err(failed)?;
        follow(&mut robot, &mut twin, on_step)?;
    }

    if twin.decisions() == 0 {
        let seconds = trial.duration.as_secs_f64();
        let problem = format!("the brick ended no decision in the world's {seconds} s");
        return Err(Error::target(problem));
    }
    if let (Ending::Diverged(how), Some(alterations)) = (&mut twin.ending, firmware.alterations()) {
        *how += &format!("\n{alterations}");
    }
    Ok(Outcome {
        profile: Watch::recorder(robot.brick_mut()).map(|recorder| recorder.profile()),
        ..twin.finish(trial, simulation.into_journey())
    })
}

/// Has the twin make the brick's latest decisions, and holds the brick to them.
fn follow(robot: &mut Untethered, twin: &mut Driver, on_step: &mut OnStep) -> Result<(), Error> {
    for seen in robot.take_decisions() {
        if twin.goes_on() {
            let cost = Watch::recorder(robot.brick_mut()).and_then(Recorder::next_cost);
            let metrics = Metrics {
                cycles: cost.map(|cost| cost.cycles.total()),
                phases: cost.map(|cost| cost.cycles),
                stack_bytes: cost.map(|cost| cost.stack_bytes.into()),
                ..Metrics::default()
            };
            twin.decide(seen.sensors, metrics, on_step)?;
            if let Some(how) = departure(&seen, twin) {
                twin.ending = Ending::Diverged(how);
            }
        }
    }
    // A decision that faults never ends, and only the display tells of it.
    let display = robot.brick().screen().text();
    if twin.goes_on() && display.starts_with('E') {
        twin.decide(robot.sensors(), Metrics::default(), &mut |_| Ok(()))?;
        if !matches!(twin.ending, Ending::Fault(fault) if display == format!("E{}", fault as u8)) {
            let how = format!("it stops with {display}, unlike the same kernel on the host");
            twin.ending = Ending::Diverged(how);
        }
    }
    Ok(())
}

/// How a decision that the brick has ended departs from the twin's.
fn departure(seen: &Seen, twin: &Driver) -> Option<String> {
    let (board, host) = (seen.checksum, twin.agent.checksum()?);
    if let Ending::Fault(_) = twin.ending {
        None
    } else if board != host {
        Some(format!(
            "its heap checksum is {board:04x}, and {host:04x} on the host"
        ))
    } else {
        let [a, b, c] = seen.motors;
        (seen.motors.map(motor) != twin.motors()).then(|| {
            format!("its motors are {a}, {b} and {c}, which is not what the output link asks")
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
