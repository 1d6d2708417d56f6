//! Sensors and motors under a host's control.

use std::fs;
use std::time::Duration;

use soarlet::Scenario;
use soarlet::bench::RcxPort;
use soarlet::targets::{self, Live, Rig, RunOptions, Target};
use soarlet_rcx::{Faults, Key, Motor, Sensor};

use crate::support::{BUMPER, Desk, Trace, agent, run};

const AHEAD: [Motor; 3] = [Motor::Forward, Motor::Off, Motor::Forward];
const OFF: [Motor; 3] = [Motor::Off; 3];
const DRIVE: &str = "sp {drive (state <s> ^io.output-link <out>)
    --> (<out> ^motor-a forward ^motor-c forward)}";
const MOTORS: Rig = Rig {
    motors: true,
    live: None,
};

/// The motors as each decision's report arrives.
fn motors_during(desk: &Desk, rig: Rig) -> Vec<[Motor; 3]> {
    let mut seen = Vec::new();
    let outcome = desk
        .target(rig)
        .run(&agent(DRIVE), &RunOptions::default(), &mut |_| {
            seen.push(desk.state().port.brick().motors());
            Ok(())
        });
    outcome.unwrap();
    seen
}

#[test]
fn motors_turn_only_when_asked_for_and_stop_at_the_end() {
    let desk = Desk::resident(RcxPort::serial);
    assert_eq!(motors_during(&desk, MOTORS), [AHEAD; 10]);
    assert_eq!(desk.state().port.brick().motors(), OFF);
    assert_eq!(motors_during(&desk, Rig::default()), [OFF; 10]);
}

#[test]
fn motors_stop_when_the_host_falls_silent() {
    let desk = Desk::resident(RcxPort::serial);
    let outcome = desk
        .target(MOTORS)
        .run(&agent(DRIVE), &RunOptions::default(), &mut |step| {
            let port = &mut desk.state().port;
            if step.decision == 1 {
                port.set_faults(Faults::die_after(0));
                port.wait(Duration::from_secs(3)).unwrap();
                assert_eq!(port.brick().motors(), AHEAD);
                port.wait(Duration::from_secs(1)).unwrap();
            }
            assert_eq!(port.brick().motors(), OFF);
            Ok(())
        });
    assert!(outcome.is_err());
}

#[test]
fn a_live_run_is_recorded_as_a_scenario_that_replays_everywhere() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("the \"bumper\".soar");
    fs::write(&rules, BUMPER).unwrap();
    let mut scenario = Scenario::load(&rules).unwrap();
    (scenario.decisions, scenario.options.seed) = (12, Some(5));
    let recording = folder.path().join("runs/first.toml");
    let live = Some(Live {
        powered: [false, true, false],
        recording: recording.clone(),
    });

    let (desk, mut trace) = (Desk::resident(RcxPort::serial), Trace::new());
    let target = desk.target(Rig { motors: true, live });
    let outcome = target.run(&scenario, &RunOptions::default(), &mut |step| {
        trace.push(step.rows.to_vec());
        assert_eq!(Scenario::load(&recording)?.decisions, step.decision);
        let mut state = desk.state();
        let brick = state.port.brick_mut();
        assert!(brick.sensor_powered(Sensor::Two) && !brick.sensor_powered(Sensor::One));
        assert_eq!(
            brick.motors() == AHEAD,
            matches!(step.decision, ..5 | 9..=10)
        );
        // The Run key stops the motors, and the run goes on without them.
        brick.set_key(Key::Run, step.decision == 10);
        let is_pressed = (4..8).contains(&step.decision);
        brick.set_sensor(Sensor::One, if is_pressed { 40 } else { 1023 });
        Ok(())
    });
    outcome.unwrap();

    let text = fs::read_to_string(&recording).unwrap();
    assert!(
        text.contains("agent = '../the \"bumper\".soar'\nseed = 5\n"),
        "{text}"
    );
    assert!(text.contains("at = 5\nset = { sensor-1 = 40 }\n"), "{text}");
    let replay = Scenario::load(&recording).unwrap();
    for &name in soarlet::targets::EMULATED {
        let target = targets::open(name, &Default::default()).unwrap();
        assert_eq!(run(&*target, &replay).0, trace, "{name}");
    }
    assert_eq!(run(&desk.target(Rig::default()), &replay).0, trace);
}
