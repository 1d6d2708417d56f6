//! What stops the motors and saves the batteries, in emulated time.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rstest::rstest;
use soarlet::bench::{Download, RcxPort, Untethered};
use soarlet::targets::{Rig, RunOptions, Serial, Target};
use soarlet_link::{Kind, Port, Stoppable};
use soarlet_rcx::{Brick, Key, Motor, Sensor, states_in};

use crate::devices::{DAWDLE, WAIT, ms};
use crate::support::{Desk, agent, benchmark, firmware, run};
use crate::untethered::{deployment, started};

const OFF: [Motor; 3] = [Motor::Off; 3];
const MINUTE: Duration = Duration::from_secs(60);

fn driving(more: &str) -> String {
    format!(
        "{WAIT}{DAWDLE} sp {{drive (state <s> ^io.output-link <out>) --> (<out> ^motor-a forward {more})}}\n"
    )
}

/// Whether the motors get nothing at all in this time.
fn stays_still(robot: &mut Untethered, time: Duration) -> bool {
    robot.brick_mut().take_efforts();
    robot.run(time).unwrap();
    robot
        .brick_mut()
        .take_efforts()
        .iter()
        .all(|it| it.power == 0.0)
}

#[rstest]
fn a_key_stops_the_motors_in_the_middle_of_a_decision(
    #[values(Key::Run, Key::OnOff)] key: Key,
    #[values("", "^power-a 90")] power: &str,
    #[values(100, 111, 122)] after: u64,
) {
    let mut robot = started(&driving(power));
    robot.brick_mut().set_sensor(Sensor::Two, 0);
    assert!(!stays_still(&mut robot, ms(after)));
    robot.take_decisions();
    robot.brick_mut().set_key(key, true);
    robot.run(ms(35)).unwrap();
    robot.brick_mut().set_key(key, false);
    assert!(stays_still(&mut robot, ms(500)));
    assert_eq!(robot.take_decisions(), []);

    // Nor does the end of that decision start them again.
    assert!(stays_still(&mut robot, ms(5000)));
    assert_eq!(robot.take_decisions().len(), 1);
    assert_eq!(robot.brick().is_off(), key == Key::OnOff);
}

#[test]
fn run_stops_the_motors_for_the_rest_of_a_hosts_run() {
    let desk = Desk::resident(RcxPort::serial);
    let target = desk.target(Rig {
        motors: true,
        live: None,
    });
    let mut scenario = agent(&driving(""));
    scenario.decisions = 40;
    let outcome = target.run(&scenario, &RunOptions::default(), &mut |step| {
        let port = &mut desk.state().port;
        assert_eq!(port.brick().motors() == OFF, step.decision > 1);
        port.brick_mut().set_key(Key::Run, step.decision == 1);
        port.wait(ms(35)).unwrap();
        assert_eq!(port.brick().motors(), OFF);
        Ok(())
    });
    assert_eq!(outcome.unwrap().decisions, 40);
}

#[test]
fn no_pulse_at_start_up_lasts_a_microsecond() {
    let image = soarlet::bench::image(None).unwrap();
    let mut brick = Brick::boot(image.image().bytes()).unwrap();
    let (mut since, mut longest) = (0, 0);
    while brick.states() < states_in(ms(30)) {
        let was_off = brick.motors() == OFF;
        brick.run(1).unwrap();
        if was_off {
            since = brick.states();
        }
        longest = longest.max(brick.states() - since);
    }
    assert!(brick.screen().figure().is_some());
    assert!(
        (1..states_in(Duration::from_micros(1))).contains(&longest),
        "{longest}"
    );
}

#[test]
fn a_low_battery_stops_the_motors_and_a_flat_one_is_slept_through() {
    let mut robot = started(&driving(""));
    // A motor's start pulls the voltage down for a moment.
    for (millivolts, time) in [(5500, 100), (6800, 2000)] {
        robot.brick_mut().set_battery(millivolts);
        robot.run(ms(time)).unwrap();
        assert_ne!(robot.brick().motors(), OFF);
    }
    robot.brick_mut().set_sensor(Sensor::Two, 0);
    robot.brick_mut().set_battery(6600);
    robot.run(ms(500)).unwrap();
    assert!(robot.is_deciding() && stays_still(&mut robot, ms(5000)));
    assert_eq!(
        robot.brick().screen().segments()[4],
        1,
        "the battery's icon"
    );
    robot.brick_mut().take_efforts();
    robot.press(Key::Run).unwrap();
    assert_eq!(robot.brick_mut().take_efforts()[0].power, 0.0);

    robot.brick_mut().set_battery(6200);
    robot.run(ms(1000)).unwrap();
    assert!(robot.brick().is_off());
    robot.brick_mut().set_battery(9000);
    robot.press(Key::OnOff).unwrap();
    robot.press(Key::Run).unwrap();
    assert_eq!(robot.brick().motors()[0], Motor::Forward);
}

#[test]
fn an_idle_brick_switches_off_and_lets_go_of_its_display_and_pins() {
    let mut robot = deployment(&driving("")).emulate().unwrap();
    robot.run(14 * MINUTE).unwrap();
    assert!(robot.brick().display_is_on() && !robot.brick().is_off());
    robot.run(2 * MINUTE).unwrap();
    assert!(!robot.brick().display_is_on() && robot.brick().is_off());
    // Only the display's two lines are still driven, and they are low.
    assert_eq!(robot.brick().port_6(), (0x60, 0));

    robot.press(Key::OnOff).unwrap();
    robot.press(Key::Run).unwrap();
    assert_eq!(robot.brick().screen().to_string(), "[     ] walking");
    assert_eq!(robot.brick().motors()[0], Motor::Forward);
}

#[test]
fn on_off_works_when_a_host_has_gone_in_the_middle_of_a_command() {
    let desk = Desk::resident(RcxPort::serial);
    let counter = benchmark("counter");
    desk.state()
        .port
        .set_faults(soarlet_rcx::Faults::die_after(400));
    assert!(run(&desk.target(Rig::default()), &counter).1.is_err());
    for is_off in [true, false] {
        let port = &mut desk.state().port;
        for is_down in [true, false] {
            port.brick_mut().set_key(Key::OnOff, is_down);
            port.wait(ms(100)).unwrap();
        }
        assert_eq!(port.brick().is_off(), is_off);
    }
    desk.state().port.set_faults(soarlet_rcx::Faults::default());
    assert!(run(&desk.target(Rig::default()), &counter).1.is_ok());
}

/// Raises a flag when the brick's motors have been on for a time.
struct Impatient {
    desk: Desk,
    flag: Arc<AtomicBool>,
    after: Duration,
    /// The times at which they were seen to run.
    running: Arc<Mutex<Vec<Duration>>>,
}

impl Port for Impatient {
    fn kind(&self) -> Kind {
        self.desk.kind()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.desk.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let (read, mut running) = (
            self.desk.read(buffer, timeout),
            self.running.lock().unwrap(),
        );
        if self.desk.state().port.brick().motors() != OFF {
            running.push(self.now());
            self.flag
                .store(self.now() - running[0] >= self.after, Ordering::Relaxed);
        }
        read
    }

    fn now(&self) -> Duration {
        self.desk.now()
    }
}

#[rstest]
fn an_interrupted_host_stops_the_motors(
    #[values(0, 2000)] count: u32,
    #[values(500, 570, 640)] after: u64,
) {
    let long = format!(
        "sp {{first (state <s> ^superstate nil -^seen) --> (<s> ^operator <o> +) (<o> ^name first)}}
        sp {{see (state <s> ^operator.name first) --> (<s> ^seen yes)}}
        sp {{second (state <s> ^seen -^done) --> (<s> ^operator <o> +) (<o> ^name second)}}
        sp {{long (state <s> ^operator.name second) --> (<s> ^done yes ^count {})}}",
        2000 - count
    );
    let mut scenario = agent(&(driving("") + &long));
    scenario.decisions = 1000;
    let (desk, flag, running) = (
        Desk::resident(RcxPort::serial),
        Arc::default(),
        Arc::default(),
    );
    let port = Impatient {
        desk: desk.clone(),
        flag: Arc::clone(&flag),
        after: ms(after),
        running: Arc::clone(&running),
    };
    let rig = Rig {
        motors: true,
        live: None,
    };
    let target = Serial::new(
        Stoppable::new(port, flag),
        firmware(),
        Download::default(),
        rig,
    )
    .unwrap();
    let error = run(&target, &scenario).1.unwrap_err();
    assert!(error.to_string().contains("interrupted"), "{error}");
    assert_eq!(desk.state().port.brick().motors(), OFF);
    let running = running.lock().unwrap();
    let late = running[running.len() - 1] - running[0] - ms(after);
    println!("{late:?} after Ctrl-C");
    assert!(late < ms(300), "{late:?}");
}
