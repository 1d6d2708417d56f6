//! Several bricks that share a suite, and one that keeps its agent from run to run.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Barrier;
use std::time::Duration;

use soarlet::Status;
use soarlet::bench::{Download, RcxPort, Station};
use soarlet::suite::{self, Results, Shard, Suite, Verdict};
use soarlet::targets::{Native, Rig, RunOptions, Serial, Target};
use soarlet_link::Port;
use soarlet_rcx::Faults;

use crate::support::{Desk, benchmark, firmware, run};

fn desks<const N: usize>() -> [Desk; N] {
    std::array::from_fn(|_| Desk::resident(RcxPort::serial))
}

fn bench_of(desks: &[Desk]) -> Serial {
    let station = |(number, desk): (usize, &Desk)| Station {
        name: format!("tower{number}"),
        tower: Ok(Box::new(desk.clone())),
        download: Download::default(),
    };
    let stations = desks.iter().enumerate().map(station).collect();
    Serial::of_stations(stations, firmware(), Rig::default()).unwrap()
}

/// Each emulated brick has its own clock, and the one that has worked least is the one that would
/// come free first. So one job at a time gives each brick the line time that it would really take.
fn test(desks: &[Desk]) -> (Results, Duration) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios");
    let scenarios = suite::find(&[folder], &["impasse-".into(), "io-".into()]).unwrap();
    let suite = Suite {
        targets: &[Box::new(bench_of(desks))],
        shard: Shard::WHOLE,
        jobs: NonZeroUsize::MIN,
        tolerance: Suite::TOLERANCE,
        bless: false,
    };
    let results = suite.run(&scenarios, &|_, _| {}).unwrap();
    (results, desks.iter().map(Port::now).max().unwrap())
}

fn verdicts(results: &Results) -> Vec<(&str, Verdict)> {
    let entries = results.entries.iter();
    Vec::from_iter(entries.map(|it| (&*it.name, it.cases[0].verdict())))
}

#[test]
fn three_bricks_take_under_half_the_time_of_one_and_survive_the_loss_of_one() {
    let (alone, time_alone) = test(&desks::<1>());
    let (shared, time_shared) = test(&desks::<3>());
    println!(
        "{} scenarios: {time_alone:?} on one, {time_shared:?} on three",
        alone.entries.len()
    );
    assert_eq!(alone.status(), Status::Held);
    assert_eq!(verdicts(&shared), verdicts(&alone));
    assert!(time_shared < time_alone / 2);

    let desks = desks::<3>();
    desks[1].state().death = Some((time_shared / 2, Faults::die_after(0)));
    let (unplugged, _) = test(&desks);
    assert_eq!(verdicts(&unplugged), verdicts(&alone));
    let report = soarlet::report::console(&unplugged).to_string();
    assert!(report.contains("tower1 failed, and"), "{report}");
}

#[test]
fn a_run_that_is_taken_over_gives_each_decision_once() {
    let (desks, follower) = (desks::<2>(), benchmark("follower"));
    desks[0].state().death = Some((Duration::from_secs(25), Faults::die_after(0)));
    let (bench, mut trace) = (bench_of(&desks), Vec::new());
    let mut on_first = 0;
    let outcome = bench.run(&follower, &RunOptions::default(), &mut |step| {
        on_first += usize::from(desks[1].now() < Duration::from_secs(1));
        trace.push(step.rows.to_vec());
        Ok(())
    });
    assert_eq!(trace, run(&Native, &follower).0);
    assert!((1..trace.len()).contains(&on_first));
    let provenance = outcome.unwrap().provenance.unwrap();
    assert_eq!(
        (&*provenance.port, &*provenance.taken_over[0].0),
        ("tower1", "tower0")
    );

    desks[1].state().port.set_faults(Faults::die_after(0));
    let error = run(&bench, &follower).1.unwrap_err().to_string();
    assert!(
        error.contains("tower0") && error.contains("tower1"),
        "{error}"
    );
}

#[test]
fn bricks_work_at_the_same_time() {
    let (bench, counter, all_there) = (
        bench_of(&desks::<3>()),
        benchmark("counter"),
        Barrier::new(3),
    );
    let work = || {
        let outcome = bench.run(&counter, &RunOptions::default(), &mut |step| {
            if step.decision == 1 {
                all_there.wait();
            }
            Ok(())
        });
        outcome.unwrap().provenance.unwrap().port
    };
    let mut ports = std::thread::scope(|scope| {
        [(); 3]
            .map(|()| scope.spawn(work))
            .map(|it| it.join().unwrap())
    });
    ports.sort();
    assert_eq!(ports, ["tower0", "tower1", "tower2"]);
}

#[test]
fn an_agent_that_is_loaded_is_not_sent_again() {
    let (desk, mut hanoi) = (Desk::resident(RcxPort::serial), benchmark("hanoi"));
    hanoi.decisions = 3;
    let target = desk.target(Rig::default());
    let [first, second] = [(); 2].map(|()| {
        let start = desk.now();
        assert_eq!(run(&target, &hanoi), run(&Native, &hanoi));
        desk.now() - start
    });
    println!("{first:?}, then {second:?}");
    assert!(second < first / 2);
}
