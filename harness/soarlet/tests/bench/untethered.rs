//! A deployed agent, through the A/D converter, the keys, the motor latch and the display.

use std::time::Duration;

use rstest::rstest;
use soarlet::bench::Untethered;
use soarlet::bench::{Deployment, Download, diagnose};
use soarlet::targets::{Native, Rig};
use soarlet_agent::{RowKind, Value};
use soarlet_rcx::Motor::{Brake, Forward, Off, Reverse};
use soarlet_rcx::{Key, Sensor, states_in};

use crate::support::{BUMPER, Desk, agent, benchmark, firmware, run};

const MOMENT: Duration = Duration::from_millis(50);

pub fn deployment(rules: &str) -> Deployment {
    Deployment::new(&agent(rules), &firmware(), [false, true, true]).unwrap()
}

pub fn started(rules: &str) -> Untethered {
    let mut robot = deployment(rules).emulate().unwrap();
    robot.press(Key::Run).unwrap();
    robot
}

fn sense(robot: &mut Untethered, sensor: Sensor, reading: u16) {
    robot.brick_mut().set_sensor(sensor, reading);
    robot.run(MOMENT).unwrap();
}

#[track_caller]
fn assert_stopped(robot: &mut Untethered, display: &str) {
    robot.take_decisions();
    robot.run(MOMENT).unwrap();
    assert_eq!(robot.take_decisions(), []);
    assert_eq!(
        robot.brick().screen().to_string(),
        format!("[{display:>5}] standing")
    );
    assert_eq!(robot.brick().motors(), [Off; 3]);
    assert!(!robot.brick().sensor_powered(Sensor::Two));
}

#[test]
fn the_bumper_backs_away_while_it_is_pressed() {
    let deployment = deployment(BUMPER);
    let mut robot = deployment.emulate().unwrap();
    assert_stopped(&mut robot, "");

    robot.press(Key::Run).unwrap();
    assert_eq!(robot.brick().screen().to_string(), "[     ] walking");
    assert_eq!(robot.brick().motors(), [Forward, Off, Forward]);
    sense(&mut robot, Sensor::One, 30);
    assert_eq!(robot.brick().motors(), [Reverse, Off, Off]);
    sense(&mut robot, Sensor::Two, 700);
    sense(&mut robot, Sensor::Three, 0);
    sense(&mut robot, Sensor::One, 1023);
    assert_eq!(robot.brick().motors(), [Forward, Off, Forward]);
    robot.press(Key::Run).unwrap();

    let (decisions, mut twin) = (robot.take_decisions(), deployment.into_twin());
    assert!(decisions.len() > 50);
    let mut readings = Vec::new();
    for seen in decisions {
        let input = robot.input(Some(&seen), &twin).unwrap();
        twin.apply(&input);
        readings.extend(input.set);
        twin.decide();
        assert_eq!(twin.checksum(), Some(seen.checksum));
        assert_eq!(seen.motors[0] == Reverse, readings.len() == 2);
    }
    // No rule tests the other two ports.
    let reading = |value| ("sensor-1".to_owned(), vec![Value::Integer(value)]);
    assert_eq!(readings, [1023, 30, 1023].map(reading));
    assert_stopped(&mut robot, "");
    robot.press(Key::Run).unwrap();
    assert_eq!(robot.brick().motors(), [Forward, Off, Forward]);
}

#[test]
fn only_active_sensors_have_power() {
    let (mut robot, mut powered) = (started(BUMPER), [0; 2]);
    for _ in 0..100 {
        robot.run(Duration::from_micros(333)).unwrap();
        for (count, sensor) in powered.iter_mut().zip([Sensor::One, Sensor::Two]) {
            *count += u32::from(robot.brick().sensor_powered(sensor));
        }
    }
    assert!(matches!(powered, [0, 70..=100]), "{powered:?}");
}

#[test]
fn only_the_output_links_own_motors_are_driven() {
    let robot = started(
        "sp {wait (state <s> ^superstate nil -^operator) --> (<s> ^operator <o>)}
         sp {drive (state <s> ^io.output-link <out>)
         --> (<out> ^motor-a brake ^motor-b reverse ^motor-c sideways ^arm.motor-c forward)}",
    );
    assert_eq!(robot.brick().motors(), [Brake, Reverse, Off]);
}

/// Drives, and does this when sensor 1 reads low.
fn driving_until(action: &str) -> Untethered {
    let robot = started(&format!(
        "sp {{wait (state <s> ^superstate nil -^operator) --> (<s> ^operator <o>)}}
         sp {{drive (state <s> ^io.output-link <out>) --> (<out> ^motor-b forward)}}
         sp {{end (state <s> ^io.input-link.sensor-1 {{<v> < 512}}) --> {action}}}"
    ));
    assert_eq!(robot.brick().motors(), [Off, Forward, Off]);
    robot
}

#[rstest]
fn an_agent_that_stopped_itself_runs_again(#[values("(halt)", "(interrupt)")] action: &str) {
    let mut robot = driving_until(action);
    sense(&mut robot, Sensor::One, 100);
    assert_stopped(&mut robot, "");
    sense(&mut robot, Sensor::One, 1000);
    robot.press(Key::Run).unwrap();
    assert_eq!(robot.brick().motors(), [Off, Forward, Off]);
}

#[test]
fn a_fault_stops_the_motors_and_shows_its_number() {
    let mut robot = driving_until("(<s> ^cube (* <v> <v> <v>))");
    sense(&mut robot, Sensor::One, 100);
    assert_stopped(&mut robot, "E2");
    robot.press(Key::Run).unwrap();
    assert_stopped(&mut robot, "E2");
    let finding = diagnose(robot.into_port(), &firmware()).unwrap();
    assert!(
        finding.contains("stopped on E2, integer overflow"),
        "{finding}"
    );
}

#[test]
fn a_decision_that_reaches_the_stacks_margin_is_a_fault() {
    let mut robot = started(BUMPER);
    let elf = soarlet_elf::Firmware::parse(firmware().file()).unwrap();
    let entry = elf
        .functions()
        .find(|it| it.name.ends_with("::call_kernel"));
    let (entry, brick) = (entry.unwrap().address as u16, robot.brick_mut());
    let limit = states_in(MOMENT);

    // Each call of the kernel is made further down the stack, until the firmware notices.
    for depth in (0..448).step_by(8) {
        if brick.run_until_reached(&[entry], limit).unwrap().is_none() {
            break;
        }
        let sp = brick.cpu().sp();
        let caller = [sp, sp + 1].map(|at| brick.memory()[usize::from(at)]);
        brick.write_memory(sp - depth, &caller);
        brick.cpu_mut().r[7] -= depth;
        // A beat at the deepest point would leap the margin, and stop the emulator.
        brick.cpu_mut().ccr.set_masked(true);
        brick
            .run_until_reached(&[u16::from_be_bytes(caller)], limit)
            .unwrap();
        brick.cpu_mut().r[7] += depth;
    }
    assert!((0xfdc0..0xfdd0).contains(&brick.lowest_stack()));
    assert_stopped(&mut robot, "E9");
}

#[test]
fn on_off_sleeps_and_wakes_with_learned_rules_kept() {
    let learner = "chunk always
        sp {propose (state <s> ^superstate nil -^done) --> (<s> ^operator <o>) (<o> ^name think)}
        sp {think (state <s> ^superstate <top>) (<top> ^operator.name think) --> (<top> ^done yes)}
        sp {drive (state <s> ^io.output-link <out>) --> (<out> ^motor-a forward)}
        sp {wait (state <s> ^done yes -^operator) --> (<s> ^operator <o>)}
        sp {end (state <s> ^done yes ^io.input-link.sensor-1 < 512) --> (halt)}";
    let deployment = deployment(learner);
    let mut robot = deployment.emulate().unwrap();
    robot.press(Key::Run).unwrap();
    assert_eq!(robot.brick().motors(), [Forward, Off, Off]);

    robot.press(Key::OnOff).unwrap();
    robot.run(Duration::from_secs(3600)).unwrap();
    assert!(robot.brick().is_off());
    assert_eq!(robot.brick().screen().segments(), [0; 9]);
    assert_eq!(robot.brick().motors(), [Off; 3]);
    let mut decisions = robot.take_decisions();
    robot.press(Key::OnOff).unwrap();
    assert_stopped(&mut robot, "");

    // It goes on to its halt, and then starts again and needs no substate.
    robot.brick_mut().set_sensor(Sensor::One, 0);
    for _ in 0..2 {
        robot.press(Key::Run).unwrap();
    }
    decisions.extend(robot.take_decisions());
    let (mut twin, mut learned, mut halts) = (deployment.into_twin(), 0, 0);
    for seen in decisions {
        twin.apply(&robot.input(Some(&seen), &twin).unwrap());
        let decision = twin.decide();
        let (rows, halted) = (decision.rows.iter(), decision.end.is_some());
        learned += rows.filter(|row| row.event == RowKind::Learn).count();
        assert_eq!(twin.checksum(), Some(seen.checksum));
        if halted {
            halts += 1;
            twin.initialize();
        }
    }
    assert_eq!((learned, halts), (1, 2));
}

#[test]
fn a_host_takes_over_from_a_running_agent() {
    let (desk, counter) = (Desk::new(started(BUMPER).into_port()), benchmark("counter"));
    assert_eq!(
        run(&desk.target(Rig::default()), &counter),
        run(&Native, &counter)
    );
    assert!(
        diagnose(desk, &firmware())
            .unwrap()
            .contains("none deployed")
    );

    let (mut port, image) = (
        started(BUMPER).into_port(),
        soarlet::bench::image(None).unwrap(),
    );
    soarlet::bench::flash(&mut port, &image, Download::default(), true).unwrap();
    assert!(
        diagnose(port, &firmware())
            .unwrap()
            .contains("none deployed")
    );
}
