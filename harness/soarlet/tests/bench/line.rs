//! Scripted runs over a line that is slow, noisy or dead.

use std::sync::mpsc;
use std::time::Duration;

use rstest::rstest;
use soarlet::bench::{Download, RcxPort};
use soarlet::targets::{Ending, Native, Rig, RunOptions, Serial, Step, Target};
use soarlet::{Error, Status};
use soarlet_link::Port;
use soarlet_rcx::{Brick, Faults};

use crate::support::{Desk, Tower, agent, benchmark, firmware, run};

#[test]
fn follower_takes_at_most_a_minute_of_line_time() {
    let (desk, follower) = (Desk::resident(RcxPort::serial), benchmark("follower"));
    let ran = run(&desk.target(Rig::default()), &follower);
    assert_eq!(ran, run(&Native, &follower));
    assert_eq!(ran.0.len(), 200);
    println!("line time: {:?}", desk.now());
    assert!(desk.now() <= Duration::from_secs(60));
}

#[rstest]
#[case::serial(RcxPort::serial, 100)]
#[case::usb(RcxPort::usb, 10)]
fn one_bad_byte_in_200_changes_no_trace(#[case] tower: Tower, #[case] seeds: u64) {
    let follower = benchmark("follower");
    let expected = run(&Native, &follower);
    let mut line_time = Duration::ZERO;
    for seed in 0..seeds {
        let desk = Desk::resident(tower);
        desk.state().port.set_faults(Faults {
            echo: seed % 2 == 1,
            ..Faults::one_in(200, seed)
        });
        let ran = run(&desk.target(Rig::default()), &follower);
        assert_eq!(ran.1, expected.1, "seed {seed}");
        assert_eq!(ran.0, expected.0, "seed {seed}");
        assert!(desk.state().port.faults_injected() > 20);
        line_time += desk.now();
    }
    println!("mean line time: {:?}", line_time / seeds as u32);
}

#[rstest]
fn a_link_that_dies_is_an_error_within_ten_seconds_and_the_next_run_works(
    #[values(RcxPort::serial, RcxPort::usb)] tower: Tower,
    #[values(false, true)] with_echo: bool,
) {
    let mut follower = benchmark("follower");
    follower.decisions = 12;
    let expected = run(&Native, &follower);
    for step in 0.. {
        let (desk, time) = (Desk::resident(tower), Duration::from_millis(170) * step);
        let dead = Faults {
            echo: with_echo,
            ..Faults::die_after(u64::from(step % 7))
        };
        desk.state().death = Some((time, dead));
        let target = desk.target(Rig::default());
        let (trace, Err(error)) = run(&target, &follower) else {
            return assert!(step > 20);
        };
        assert_eq!(error.status(), Status::TargetFailed, "{error}");
        assert!(expected.0.starts_with(&trace));

        // The rest of a suite does not wait again.
        assert_eq!(run(&target, &follower), (Vec::new(), Err(error)));
        let delay = desk.now() - time;
        assert!(delay < Duration::from_secs(10), "{delay:?} from {time:?}");

        desk.state().port.set_faults(Faults::default());
        assert_eq!(run(&desk.target(Rig::default()), &follower), expected);
    }
}

#[test]
fn a_run_that_was_abandoned_does_not_disturb_the_next() {
    let (desk, hanoi) = (Desk::resident(RcxPort::serial), benchmark("hanoi"));
    let target = desk.target(Rig::default());
    let abandon = &mut |_: &Step| Err(Error::input("abandoned"));
    assert!(target.run(&hanoi, &RunOptions::default(), abandon).is_err());
    assert_eq!(
        run(&desk.target(Rig::default()), &hanoi),
        run(&Native, &hanoi)
    );
}

#[test]
fn one_download_serves_many_scenarios() {
    let (sender, reports) = mpsc::channel();
    let download = Download {
        progress: Box::new(move |progress| sender.send(progress).unwrap()),
        ..Download::default()
    };
    let port = RcxPort::serial(Brick::new());
    let target = Serial::new(port, firmware(), download, Rig::default()).unwrap();
    for scenario in ["counter", "hanoi", "sorter-learn"].map(benchmark) {
        assert_eq!(run(&target, &scenario), run(&Native, &scenario));
    }
    assert_eq!(reports.try_iter().filter(|it| it.sent == 0).count(), 1);
}

#[rstest]
fn the_bricks_timer_is_within_two_percent_of_the_emulators_count(
    #[values("counter", "follower", "hanoi", "sorter-learn")] name: &str,
) {
    let target = Desk::resident(RcxPort::serial).target(Rig::default());
    let options = RunOptions {
        measure: true,
        ..RunOptions::default()
    };
    let mut worst = 0f64;
    let outcome = target.run(&benchmark(name), &options, &mut |step| {
        let (timed, counted) = (step.metrics.cycles, step.metrics.emulated_cycles);
        assert_eq!(timed, step.metrics.timer_cycles);
        worst = worst.max((timed.unwrap() as f64 / counted.unwrap() as f64 - 1.0).abs());
        Ok(())
    });
    assert_eq!(outcome.unwrap().failure(), None);
    println!("{name}: at worst {:.2}%", 100.0 * worst);
    assert!(worst > 0.0 && worst < 0.02);
}

/// The decision outlasts both the host's patience and a serial tower's wakefulness.
#[rstest]
fn a_long_decision_is_not_taken_for_a_dead_link(
    #[values(RcxPort::serial, RcxPort::usb)] tower: Tower,
) {
    let mut scenario = agent(
        "max-elaborations 16000
         sp {propose (state <s> ^superstate nil) --> (<s> ^operator <o>)}
         sp {start (state <s> ^operator <o> -^n) --> (<s> ^n 0)}
         sp {count (state <s> ^operator <o> ^n {<n> < 7900})
             --> (<s> ^n <n> - ^n (+ <n> 1))}
         sp {done (state <s> ^n 7900) --> (write done) (halt)}",
    );
    scenario.decisions = 1;
    let desk = Desk::resident(tower);
    let ran = run(&desk.target(Rig::default()), &scenario);
    assert_eq!(ran, run(&Native, &scenario));
    assert_eq!(ran.1, Ok(Ending::Halt));
    assert!(desk.now() > Duration::from_secs(8), "{:?}", desk.now());
}

#[test]
fn a_stack_overrun_ends_the_run() {
    let (desk, follower) = (Desk::resident(RcxPort::serial), benchmark("follower"));
    let target = desk.target(Rig::default());
    let outcome = target.run(&follower, &RunOptions::default(), &mut |step| {
        if step.decision == 1 {
            desk.state().port.brick_mut().write_memory(0xfdce, &[0, 0]);
        }
        Ok(())
    });
    let error = outcome.unwrap_err();
    assert_eq!(error.status(), Status::TargetFailed);
    assert!(error.to_string().contains("ran out of stack"), "{error}");
    assert_eq!(
        run(&desk.target(Rig::default()), &follower),
        run(&Native, &follower)
    );
}

#[test]
fn a_brick_that_loses_a_bit_is_told_from_faulty_firmware() {
    let desk = Desk::resident(RcxPort::serial);
    let mut spoil = |step: &Step| {
        // The globals lie at the top, and one of them is the limit of 100 waves.
        let (mut state, top) = (desk.state(), soarlet_kernel::brick::TOP);
        let brick = state.port.brick_mut();
        let is_limit = |&at: &u16| brick.memory()[at.into()..][..2] == [0, 100];
        if step.decision == 1 {
            let limit = (0..top).step_by(2).rfind(is_limit).unwrap();
            brick.write_memory(limit, &[0, 101]);
        }
        Ok(())
    };
    let outcome =
        desk.target(Rig::default())
            .run(&benchmark("follower"), &RunOptions::default(), &mut spoil);
    let failure = outcome.unwrap().failure().unwrap();
    assert!(
        failure.contains("on the emulator this firmware leaves no wrong word"),
        "{failure}"
    );
}
