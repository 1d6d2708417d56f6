//! The devices of a deployed agent, at the emulated chip's pins and in its time.

use std::time::Duration;

use rstest::rstest;
use soarlet::Scenario;
use soarlet::bench::RcxPort;
use soarlet::bench::Untethered;
use soarlet::targets::{Live, Native, Rig, RunOptions, Target};
use soarlet_rcx::{Flash, Key, Motor, Sensor, Sign};
use soarlet_world::QUADRATURE;

use crate::support::{Desk, Trace, run};
use crate::untethered::started;

pub const WAIT: &str = "sp {wait (state <s> ^superstate nil -^operator.name wait) --> (<s> ^operator <o> + <) (<o> ^name wait)}\n";

/// Spends seconds in one decision, when `^sensor-2` reads low.
pub const DAWDLE: &str = "soar max-elaborations 30000
    sp {dawdle*start :o-support (state <s> ^io.input-link.sensor-2 < 512) --> (<s> ^count 0)}
    sp {dawdle :o-support (state <s> ^count { <n> < 2000 }) --> (<s> ^count <n> - (+ <n> 1))}\n";

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// Shows an input on the display.
fn showing(input: &str) -> String {
    format!(
        "{WAIT} sp {{show (state <s> ^io <io>) (<io> ^input-link.{input} <v> ^output-link <out>) --> (<out> ^display <v>)}}\n"
    )
}

fn asking(output: &str) -> String {
    format!("{WAIT} sp {{ask (state <s> ^io.output-link <out>) --> (<out> {output})}}\n")
}

fn shown(robot: &mut Untethered) -> String {
    robot.run(ms(60)).unwrap();
    robot.brick().screen().text().replace(' ', "")
}

#[rstest]
#[case(0, "0")]
#[case(7, "7")]
#[case(-60, "-60")]
#[case(1234, "1234")]
#[case(-5678, "-5678")]
#[case(9090, "9090")]
#[case(16_383, "9999")]
fn the_display_shows_a_number(#[case] number: i16, #[case] text: &str) {
    assert_eq!(
        shown(&mut started(&asking(&format!("^display {number}")))),
        text
    );
}

#[rstest]
#[case(1023, "0")]
#[case(840, "26")]
#[case(700, "46")]
#[case(0, "100")]
fn light_rises_as_the_reading_falls(#[case] reading: u16, #[case] text: &str) {
    let mut robot = started(&showing("light-3"));
    robot.brick_mut().set_sensor(Sensor::Three, reading);
    assert_eq!(shown(&mut robot), text);
}

#[test]
fn a_switch_that_bounces_is_pressed_once() {
    let mut robot = started(&format!(
        "{WAIT} sp {{go (state <s> ^io <io>) (<io> ^input-link.touch-1 pressed ^output-link <out>) --> (<out> ^motor-a forward)}}"
    ));
    for (reading, time) in [
        (50, 3),
        (1023, 4),
        (50, 7),
        (1023, 5),
        (50, 90),
        (1023, 7),
        (50, 40),
        (1023, 60),
    ] {
        robot.brick_mut().set_sensor(Sensor::One, reading);
        robot.run(ms(time)).unwrap();
    }
    let mut motor = Vec::from_iter(robot.take_decisions().iter().map(|it| it.motors[0]));
    motor.dedup();
    assert_eq!(motor, [Motor::Off, Motor::Forward, Motor::Off]);
}

#[rstest]
fn no_step_is_lost_in_a_long_decision(#[values(500, -500, 900)] rpm: i32) {
    let mut robot = started(&(showing("rotation-3") + DAWDLE));
    robot.brick_mut().set_sensor(Sensor::Two, 0);
    robot.run(ms(50)).unwrap();
    robot.take_decisions();
    let (steps, level) = (rpm * 16 / 60, |step: i32| {
        QUADRATURE[step.rem_euclid(4) as usize]
    });
    for step in (1..=steps.abs()).map(|it| it * rpm.signum()) {
        robot.brick_mut().set_sensor(Sensor::Three, level(step));
        robot
            .run(Duration::from_secs(60) / 16 / rpm.unsigned_abs())
            .unwrap();
    }
    assert_eq!(
        robot.take_decisions(),
        [],
        "one decision is to last the whole second"
    );
    assert!(robot.end_decision(ms(10_000)).unwrap());
    assert_eq!(shown(&mut robot), steps.to_string());

    robot.press(Key::Run).unwrap();
    robot.press(Key::Run).unwrap();
    assert_eq!(shown(&mut robot), "0");
}

#[test]
fn seconds_pass_in_a_long_decision_and_not_while_it_is_stopped() {
    let mut robot = started(&(showing("seconds") + DAWDLE));
    robot.brick_mut().set_sensor(Sensor::Two, 0);
    robot.run(ms(5400)).unwrap();
    assert_eq!(shown(&mut robot), "5");
    robot.press(Key::Run).unwrap();
    robot.run(ms(30_000)).unwrap();
    robot.press(Key::Run).unwrap();
    assert_eq!(shown(&mut robot), "5");
}

#[test]
fn the_battery_is_steady_under_noise_and_follows_a_fall() {
    let mut robot = started(&showing("battery"));
    for turn in 0..40 {
        robot.brick_mut().set_battery([8850, 9150][turn % 2]);
        assert_eq!(shown(&mut robot), "8995");
    }
    robot.brick_mut().set_battery(7500);
    robot.run(ms(2000)).unwrap();
    assert!(shown(&mut robot).parse::<i16>().unwrap().abs_diff(7500) <= 110);
}

#[rstest]
#[case(Key::View, "view")]
#[case(Key::Prgm, "prgm")]
fn a_key_is_there_while_it_is_held(#[case] key: Key, #[case] name: &str) {
    let mut robot = started(&format!(
        "{WAIT} sp {{show (state <s> ^io <io>) (<io> ^input-link.key {name} ^output-link <out>) --> (<out> ^display 1)}}"
    ));
    for (is_down, text) in [(false, ""), (true, "1"), (true, "1"), (false, "")] {
        robot.brick_mut().set_key(key, is_down);
        assert_eq!(shown(&mut robot), text);
    }
}

#[rstest]
#[case("0", 0.0)]
#[case("1", 0.01)]
#[case("37", 0.37)]
#[case("50", 0.5)]
#[case("100", 1.0)]
#[case("250", 1.0)]
#[case("-20", 0.0)]
#[case("fast", 0.0)]
fn power_is_the_share_of_time_even_in_a_long_decision(#[case] power: &str, #[case] share: f64) {
    let output =
        format!("^motor-a forward ^motor-b brake ^power-b 10 ^motor-c reverse ^power-c {power}");
    let mut robot = started(&(asking(&output) + DAWDLE));
    robot.brick_mut().set_sensor(Sensor::Two, 0);
    robot.brick_mut().take_efforts();
    robot.run(ms(1024)).unwrap();
    let [a, b, c] = robot.brick_mut().take_efforts();
    assert_eq!(
        (a.motor, a.power, b.motor),
        (Motor::Forward, 1.0, Motor::Brake)
    );
    assert!((c.power - share).abs() < 0.004, "{c:?}");
}

#[rstest]
fn a_tone_has_its_pitch_and_ends_on_time_in_a_long_decision(
    #[values(31, 262, 440, 489, 490, 2000, 8000)] hertz: u64,
) {
    let mut robot = started(&(asking(&format!("^tone <t>) (<t> ^hz {hertz} ^ms 300")) + DAWDLE));
    let decisions = robot.take_decisions();
    robot.brick_mut().set_sensor(Sensor::Two, 0);
    assert!(robot.brick().tone().unwrap().abs_diff(hertz) * 100 <= 3 * hertz + 50);
    while robot.brick().tone().is_some() {
        robot.run(ms(1)).unwrap();
    }
    let length = soarlet_rcx::duration_of(robot.brick().states()) - decisions[0].at;
    assert!(length.abs_diff(ms(300)) < ms(5), "{length:?}");
}

#[test]
fn every_message_is_heard_and_none_of_its_own() {
    let mut robot = started(
        &(showing("message")
            + "sp {send (state <s> ^io.output-link <out>) --> (<out> ^send.message 77)}"),
    );
    assert_eq!(shown(&mut robot), "");
    robot.brick_mut().take_flashes(0);
    assert_eq!(robot.brick_mut().take_signs(), [Sign::Message(77)]);
    // These have bytes in their packets that mean something else to the line.
    for message in [1, 2, 8, 9, 0x55, 0xb5, 0xf7, 0xfd, 0xff] {
        let now = robot.brick().states();
        Flash::message(message, 0).for_each(|flash| robot.brick_mut().see(flash, now));
        robot.run(ms(20)).unwrap();
        assert_eq!(shown(&mut robot), message.to_string());
    }
}

#[test]
fn a_host_gets_through_to_an_agent_that_never_stops_sending() {
    let rules = "sp {propose (state <s> ^io.output-link <out>) (<out> -^send) --> (<s> ^operator <o> +) (<o> ^name send)}
        sp {send (state <s> ^operator.name send ^io.output-link <out>) --> (<out> ^send.message 255)}
        sp {done (state <s> ^io.output-link.send.status) --> (<s> ^operator <o> +) (<o> ^name clean)}
        sp {clean (state <s> ^operator.name clean ^io.output-link <out>) (<out> ^send <c>) (<c> ^status) --> (<out> ^send <c> -)}";
    let mut robot = started(&format!("{WAIT}{rules}"));
    robot.run(ms(1000)).unwrap();
    robot.brick_mut().take_flashes(0);
    assert!(robot.brick_mut().take_signs().len() > 5);
    let (desk, counter) = (
        Desk::new(robot.into_port()),
        crate::support::benchmark("counter"),
    );
    assert_eq!(
        run(&desk.target(Rig::default()), &counter),
        run(&Native, &counter)
    );
}

#[test]
fn a_live_run_has_every_device_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let rules = asking(
        "^motor-a forward ^power-a 50 ^display 42 ^send.message 9 ^tone <t> ^timer.ms 900 ^timer.ms never) (<t> ^hz 500 ^ms 50",
    ) + "sp {all (state <s> ^io.input-link <in>) (<in> ^<attribute> <value>) --> (<s> ^seen <attribute>)}";
    std::fs::write(folder.path().join("all.soar"), rules).unwrap();
    let mut scenario = Scenario::load(&folder.path().join("all.soar")).unwrap();
    scenario.decisions = 8;
    let recording = folder.path().join("all.toml");
    let live = Some(Live {
        powered: [true; 3],
        recording: recording.clone(),
    });

    let (desk, mut trace) = (Desk::resident(RcxPort::serial), Trace::new());
    let outcome = desk.target(Rig { motors: true, live }).run(
        &scenario,
        &RunOptions::default(),
        &mut |step| {
            trace.push(step.rows.to_vec());
            let port = &mut desk.state().port;
            let brick = port.brick_mut();
            brick.set_key(Key::View, step.decision == 2);
            brick.set_sensor(Sensor::One, QUADRATURE[step.decision as usize % 4]);
            if step.decision == 3 {
                let now = brick.states();
                Flash::message(200, 0).for_each(|flash| brick.see(flash, now + 160_000));
                assert_eq!(brick.screen().text(), "42");
                assert_eq!(
                    brick.steady_efforts().unwrap()[0].to_string(),
                    "forward 50%"
                );
                assert_eq!(brick.take_signs(), [Sign::Message(9), Sign::Tone(500)]);
                port.wait(ms(60)).unwrap();
            }
            Ok(())
        },
    );
    outcome.unwrap();

    let text = std::fs::read_to_string(&recording).unwrap();
    for part in [
        "rotation-1 = 7",
        "touch-1 = \"pressed\"",
        "light-1 = 27",
        "seconds = 1",
        "battery = 8995",
        "key = \"view\"",
        "key = []",
        "message = 200",
        "send = \"complete\"",
        "tone = \"complete\"",
        "= \"error\"",
        "\"timer#2\"",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let replay = Scenario::load(&recording).unwrap();
    for &name in soarlet::targets::EMULATED {
        let target = soarlet::targets::open(name, &Default::default()).unwrap();
        assert_eq!(run(&*target, &replay).0, trace, "{name}");
    }
}
