//! Keeping what a deployed agent has learned.

use std::time::Duration;

use rstest::rstest;
use soarlet::bench::{self, Deployment, Download, Flashed, RcxPort, diagnose};
use soarlet::targets::{Native, Rig, RunOptions, Target};
use soarlet::{Error, Scenario, Status};
use soarlet_agent::{Row, RowKind};
use soarlet_link::Firmware;
use soarlet_rcx::{Brick, Figure, Key, Motor};

use crate::support::{BUMPER, Desk, agent, firmware, run};

/// The firmware of the first release, commit 241d597.
const RELEASE: &[u8] = include_bytes!("rcx-241d597.elf");

const LEARNER: &str = include_str!("learner.soar");

fn deployment(scenario: &Scenario) -> Deployment {
    Deployment::new(scenario, &firmware(), [true; 3]).unwrap()
}

fn press_run(desk: &Desk) {
    let port = &mut desk.state().port;
    for (pressed, milliseconds) in [(true, 100), (false, 1000)] {
        port.brick_mut().set_key(Key::Run, pressed);
        port.wait(Duration::from_millis(milliseconds)).unwrap();
    }
}

/// A brick on which these rules have been running for a second.
fn running(rules: &str) -> Desk {
    let desk = Desk::resident(RcxPort::serial);
    let sent = deployment(&agent(rules)).send(desk.clone(), Download::default());
    sent.unwrap();
    press_run(&desk);
    desk
}

fn is_driving(desk: &Desk) -> bool {
    let state = desk.state();
    let brick = state.port.brick();
    brick.motors()[0] == Motor::Forward && brick.screen().figure() == Some(Figure::Walking)
}

fn impasses(rules: &str) -> usize {
    let mut scenario = agent(rules);
    scenario.decisions = 30;
    let is_impasse = |row: &&Row| row.event == RowKind::Impasse;
    let trace = run(&Native, &scenario).0;
    trace.iter().flatten().filter(is_impasse).count()
}

#[test]
fn pulled_chunks_are_the_hosts_and_load_again_with_the_same_effect() {
    let (desk, mut learner) = (running(LEARNER), agent(LEARNER));
    let pull = deployment(&learner).pull(desk.clone()).unwrap();
    assert!(pull.was_running && !pull.is_edited && !is_driving(&desk));
    assert_eq!(pull.fault(), None);

    learner.decisions = pull.decisions().into();
    let options = RunOptions {
        chunks: true,
        ..RunOptions::default()
    };
    let on_host = Native.run(&learner, &options, &mut |_| Ok(())).unwrap();
    let source = String::from_iter(pull.chunks().iter().map(|it| format!("{it}\n")));
    let expected = String::from_iter(on_host.chunks.iter().map(|it| format!("{it}\n")));
    assert_eq!((on_host.chunks.len(), &source), (3, &expected));
    assert_eq!(
        (impasses(LEARNER), impasses(&(LEARNER.to_owned() + &source))),
        (3, 0)
    );

    let memory = Vec::from_iter(pull.into_working_memory().iter().map(ToString::to_string));
    assert!(
        memory.iter().any(|it| it.starts_with("(S1 ^colour ")),
        "{memory:?}"
    );
    assert!(memory.iter().any(|it| it.ends_with("^motor-a forward)")));
    press_run(&desk);
    assert!(is_driving(&desk));
}

type Replacement = fn(&Desk, Download) -> Result<(), Error>;

const DEPLOY: Replacement =
    |desk, download| deployment(&agent(BUMPER)).send(desk.clone(), download);
const FLASH: Replacement =
    |desk, download| bench::flash(desk.clone(), &bench::image(None)?, download, true).map(drop);
const RUN: Replacement = |desk, download| {
    let target = soarlet::targets::Serial::new(desk.clone(), firmware(), download, Rig::default())?;
    run(&target, &agent(BUMPER)).1.map(drop)
};

#[rstest]
fn chunks_are_replaced_only_once_pulled_or_on_request(
    #[values(DEPLOY, FLASH, RUN)] replace: Replacement,
    #[values(false, true)] is_pulled: bool,
) {
    let desk = running(LEARNER);
    let refusal = replace(&desk, Download::default()).unwrap_err();
    assert_eq!(refusal.status(), Status::BadInput);
    assert!(refusal.to_string().contains("--replace"), "{refusal}");
    assert!(is_driving(&desk));

    let mut pull = deployment(&agent(LEARNER)).pull(desk.clone()).unwrap();
    assert!(replace(&desk, Download::default()).is_err());
    if is_pulled {
        pull.mark_saved().unwrap();
    }
    let download = Download {
        replace: !is_pulled,
        ..Download::default()
    };
    replace(&desk, download).unwrap();
    replace(&desk, Download::default()).unwrap();
}

#[test]
fn chunks_that_are_learned_after_a_pull_are_kept_too() {
    let (desk, learner) = (Desk::resident(RcxPort::serial), agent(LEARNER));
    let sent = deployment(&learner).send(desk.clone(), Download::default());
    sent.unwrap();
    let mut pull = deployment(&learner).pull(desk.clone()).unwrap();
    assert_eq!((pull.decisions(), pull.chunks().len()), (0, 0));
    pull.mark_saved().unwrap();
    press_run(&desk);
    assert!(DEPLOY(&desk, Download::default()).is_err());
}

#[test]
fn doctor_leaves_an_agent_running() {
    let desk = running(LEARNER);
    let finding = diagnose(desk.clone(), &firmware()).unwrap();
    for part in ["running", "chunks 3, not pulled 3", "soarlet pull"] {
        assert!(finding.contains(part), "{finding}");
    }
    assert!(is_driving(&desk));
    assert_ne!(diagnose(desk, &firmware()).unwrap(), finding);
}

#[rstest]
#[case::overflow("(<s> ^n <n> - ^n (* <n> 2))", "E2", "^n 8192)")]
#[case::full_heap("(<s> ^n <n> - ^n (+ <n> 1) ^seen <n>)", "E1", "^seen 100)")]
fn a_fault_is_read_with_its_decision_and_working_memory(
    #[case] actions: &str,
    #[case] fault: &str,
    #[case] element: &str,
) {
    let rules = format!(
        "sp {{start (state <s> ^superstate nil -^n) --> (<s> ^operator <o>) (<o> ^first yes)}}
         sp {{one (state <s> ^operator.first) --> (<s> ^n 1)}}
         sp {{step (state <s> ^n <n>) --> (<s> ^operator <o>) (<o> ^n <n>)}}
         sp {{apply (state <s> ^operator.n <n>) --> {actions}}}"
    );
    let (desk, mut scenario) = (running(&rules), agent(&rules));
    desk.state().port.wait(Duration::from_secs(20)).unwrap();
    let pull = deployment(&scenario).pull(desk).unwrap();
    assert!(pull.fault().unwrap().starts_with(fault));

    scenario.decisions = 5000;
    let emulated = soarlet::targets::open(soarlet::targets::TargetName::Rcx, &Default::default());
    // A scripted run would also have the devices' code for its heap.
    let options = RunOptions {
        heap_bytes: Some(firmware().heap_bytes(&scenario)),
        ..RunOptions::default()
    };
    let outcome = (emulated.unwrap()).run(&scenario, &options, &mut |_| Ok(()));
    // The sensors' elements, which a scripted run lacks, take a few cells.
    assert!(outcome.unwrap().decisions.abs_diff(pull.decisions().into()) <= 3);
    let memory = pull.into_working_memory();
    assert!(memory.iter().any(|it| it.to_string().ends_with(element)));
}

#[rstest]
#[case::another_agent(BUMPER, Err("another agent is deployed"))]
#[case::another_name(&LEARNER.replace("green", "amber"), Err("another agent is deployed"))]
#[case::an_edit(&LEARNER.replace("^to red", "^to green"), Ok(true))]
#[case::a_comment(&format!("{LEARNER} # later"), Ok(false))]
fn the_names_must_be_those_that_were_deployed(
    #[case] rules: &str,
    #[case] is_edited: Result<bool, &str>,
) {
    let desk = running(LEARNER);
    match (deployment(&agent(rules)).pull(desk.clone()), is_edited) {
        (Ok(pull), Ok(is_edited)) => assert_eq!(pull.is_edited, is_edited),
        (Err(error), Err(text)) => assert!(error.to_string().contains(text) && is_driving(&desk)),
        (pull, _) => panic!("{:?}", pull.err()),
    }
}

fn released() -> Desk {
    let (desk, release) = (
        Desk::new(RcxPort::serial(Brick::new())),
        Firmware::parse(RELEASE),
    );
    let flashed = bench::flash(desk.clone(), &release.unwrap(), Download::default(), false);
    assert_eq!(flashed, Ok(Flashed::Running));
    desk
}

#[test]
fn the_first_release_is_recognized_and_upgraded() {
    let (desk, bumper) = (released(), agent(BUMPER));
    let finding = diagnose(desk.clone(), &firmware()).unwrap();
    assert!(finding.contains("another release of soarlet"), "{finding}");
    assert_eq!(
        run(&desk.target(Rig::default()), &bumper),
        run(&Native, &bumper)
    );
    assert!(
        diagnose(desk, &firmware())
            .unwrap()
            .contains("firmware, this build")
    );
}

#[rstest]
fn chunks_under_the_first_release_are_not_erased_unasked(#[values(0, 0xe000)] newest_chunk: u16) {
    // The monitor's flags, set to say that an agent is deployed, and the head of its list of chunks.
    let (desk, words) = (released(), [(0xb452, 0x1010), (0xefcc, newest_chunk)]);
    for (address, word) in words {
        let bytes = &u16::to_be_bytes(word);
        desk.state().port.brick_mut().write_memory(address, bytes);
    }
    assert_eq!(
        DEPLOY(&desk, Download::default()).is_ok(),
        newest_chunk == 0
    );
}
