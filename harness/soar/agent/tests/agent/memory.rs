//! The brick's heap: it does not leak, and running out of it is always a named fault.

use std::collections::HashSet;

use rstest::rstest;
use soarlet_agent::{Configuration, End, Fault};

use crate::support::{BRICK, load, of_rules, root, run};

/// Every record takes one cell, so heaps that differ by less behave alike.
const CELL_BYTES: usize = 16;

#[rstest]
fn a_million_decisions_leak_nothing(#[values("sorter", "sorter-learn")] name: &str) {
    let scenario = load(format!("scenarios/baseline/{name}.toml"));
    let mut agent = scenario.agent(BRICK).unwrap();
    let mut warm = 0;
    let mut inputs = scenario.inputs().unwrap();
    for number in 1..=1_000_000 {
        inputs
            .feed((number - 1) % scenario.decisions + 1, &mut agent)
            .unwrap();
        if number % scenario.decisions == 0 {
            inputs = scenario.inputs().unwrap();
        }
        assert_eq!(agent.decide().end, None);
        agent.take_commands();
        if number == 2_000 {
            warm = agent.image().unwrap().words.len();
        }
    }
    // An image reaches down to the lowest cell that was ever in use.
    assert_eq!(agent.image().unwrap().words.len(), warm);
}

#[test]
fn a_result_that_each_substate_returns_again_leaks_nothing() {
    let scenario = load("scenarios/found/same-result-again.toml");
    let mut agent = scenario.agent(BRICK).unwrap();
    let [warm, later] = [100, 2_000].map(|decisions| {
        (0..decisions).for_each(|_| assert_eq!(agent.decide().end, None));
        agent.image().unwrap().words.len()
    });
    assert_eq!(warm, later);
}

/// Without `^lid`, none of the hundred boxes is tried against each of the others.
#[test]
fn an_unconnected_condition_is_tried_only_where_it_could_match() {
    let boxes = String::from_iter((0..100).map(|n| format!("(<s> ^box <b{n}>) (<b{n}> ^n {n})")));
    let heap_with = |negation: &str| {
        let rules = format!(
            "sp {{make (state <s> ^superstate nil) --> (<s> ^crate.lid 7) {boxes}}}
             sp {{open (state <s> ^box.n <n>) {negation} --> (write <n>)}}"
        );
        let run = run(&of_rules(&rules, 1), Configuration::Host).unwrap();
        assert_eq!(run.trace.matches(",write,").count(), 99);
        run.agent.heap_bytes()
    };
    assert!(heap_with("-(<any> ^lid <n>)") < 2 * heap_with("-(<s> ^crate.lid <n>)"));
}

/// Each substate derives the chunk again, with identities, tests and calls, and finds it a duplicate.
#[test]
fn duplicate_chunks_leak_nothing() {
    let rules = "chunk always
        sp {start (state <s> ^superstate nil -^n) --> (<s> ^operator <o> +) (<o> ^name start)}
        sp {started (state <s> ^operator.name start) --> (<s> ^n 0)}
        sp {count (state <s> ^superstate nil ^n <n>) --> (<s> ^operator <o> +) (<o> ^name count)}
        sp {copy (state <s> ^superstate.n <n>) --> (<s> ^copy <n> ^box <b>) (<b> ^next (+ <n> 1))}
        sp {note (state <s> ^superstate <top> ^copy { <n> >= 0 } ^box <b>) -(<top> ^n > <n>)
            --> (<top> ^seen <b>) (<s> ^noted yes)}
        sp {step (state <s> ^superstate <top> ^noted yes ^quiescence t)
            (<top> ^operator.name count ^n <n>) --> (<top> ^n <n> - (+ <n> 1))}";
    let mut agent = of_rules(rules, 1).agent(BRICK).unwrap();
    let [warm, later] = [100, 2_000].map(|decisions| {
        (0..decisions).for_each(|_| assert_eq!(agent.decide().end, None));
        agent.image().unwrap().words.len()
    });
    assert_eq!((agent.chunks().len(), warm), (1, later));
}

#[test]
fn a_substate_that_counts_and_carries_a_variable_does_not_grow() {
    let rules = std::fs::read_to_string(root().join("scenarios/learning/long-chain.soar")).unwrap();
    let endless = rules
        .replace("20", "9000")
        .replace("^io.input-link.tick <tick>", "");
    let given = "sp {x (state <s> ^superstate nil ^io.input-link <in>) --> (<in> ^x 4)}";
    let mut agent = of_rules(&(endless + given), 1).agent(BRICK).unwrap();
    let [warm, later] = [100, 2_000].map(|decisions| {
        (0..decisions).for_each(|_| assert_eq!(agent.decide().end, None));
        agent.image().unwrap().words.len()
    });
    assert_eq!(warm, later);
}

#[rstest]
#[case("baseline/sorter-learn", true)]
#[case("learning/tested-function-pins", true)]
#[case("learning/repair", true)]
#[case::learns_nothing("examples/water-jug/water-jug", false)]
#[case::is_fullest_before_its_chunk("learning/long-chain", false)]
fn every_heap_size_gives_a_fault_or_the_right_trace(
    #[case] name: &str,
    #[case] can_fill_in_a_chunk: bool,
) {
    let mut scenario = load(format!("scenarios/{name}.toml"));
    scenario.options.learn = Some(true);
    let roomy = run(&scenario, BRICK).unwrap();
    let enough = roomy.agent.image().unwrap().start;
    let mut faults = HashSet::new();
    for floor in (enough..=0xf000).step_by(CELL_BYTES) {
        let Ok(run) = run(&scenario, Configuration::Brick { floor }) else {
            continue;
        };
        let Some(End::Fault(fault)) = run.end else {
            assert_eq!((floor, &run.trace), (enough, &roomy.trace));
            continue;
        };
        faults.insert(fault as u8);
        // The rows of the last decision are those that came before the fault.
        let mut rest = roomy.trace.lines();
        assert!(
            run.trace.lines().all(|row| rest.any(|other| other == row)),
            "{floor:#x}"
        );
        assert!(
            roomy.agent.chunks().starts_with(&run.agent.chunks()),
            "{floor:#x}"
        );
    }
    assert!(faults.remove(&(Fault::OutOfMemory as u8)));
    assert_eq!(
        faults.into_iter().collect::<Vec<_>>() == [Fault::NoRoomForChunk as u8],
        can_fill_in_a_chunk
    );
}
