//! What the debugger shows, held against what the kernel does, in every conformance scenario.

use std::collections::HashMap;

use soarlet::Scenario;
use soarlet_agent::{Configuration, End};
use soarlet_inspect::{Element, Event, Memory, NodeKind, Pauses, Recorded};
use soarlet_lang::{Condition, Rule};

use crate::support::checkout;

const MAX_DECISIONS: u64 = 30;

fn scenarios() -> impl Iterator<Item = Scenario> {
    let folders = ["conformance", "baseline", "notes", "commands"].into_iter();
    let files = folders.flat_map(|name| checkout("scenarios").join(name).read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "toml"));
    paths.map(|path| Scenario::load(&path).unwrap())
}

fn record(scenario: &Scenario, pauses: Pauses, with: Configuration) -> (Recorded, Vec<Event>) {
    let mut recorded = Recorded::new(scenario.whole_agent(with).unwrap());
    recorded.pause_at(pauses);
    let mut inputs = scenario.inputs().unwrap();
    for decision in 1..=scenario.decisions.min(MAX_DECISIONS) {
        inputs.feed(decision, &mut recorded.agent).unwrap();
        if let Some(End::Halt | End::Fault(_)) = recorded.agent.decide().end {
            break;
        }
    }
    let events = recorded.take_events();
    (recorded, events)
}

fn every_wave(scenario: &Scenario) -> (Recorded, Vec<Event>) {
    let pauses = Pauses {
        always: true,
        ..Pauses::default()
    };
    record(scenario, pauses, Configuration::Host)
}

fn complete(memory: &Memory, rule: &Rule) -> u64 {
    *memory.matches(rule, 0).counts.last().unwrap()
}

#[test]
fn a_rule_has_a_match_for_each_firing_and_none_that_never_fires() {
    let mut firings = 0;
    for scenario in scenarios() {
        let (mut recorded, events) = every_wave(&scenario);
        let rules = [scenario.program.rules.clone(), recorded.agent.chunks()].concat();
        let path = scenario.path.display();
        let (mut unfired, mut memory) = (HashMap::new(), None);
        let mut standing = HashMap::<&str, i64>::new();
        for event in &events {
            match event {
                Event::Pause(before) => (unfired, memory) = (HashMap::new(), Some(&**before)),
                Event::Fired(name, _) => {
                    let rule = rules.iter().find(|rule| rule.name == *name).unwrap();
                    let left = unfired.entry(name);
                    let left = left.or_insert_with(|| complete(memory.unwrap(), rule));
                    assert!(*left > 0, "{path}: {name} fires without a match");
                    *left -= 1;
                    *standing.entry(name).or_default() += 1;
                    firings += 1;
                }
                Event::Retracted(name) => *standing.entry(name).or_default() -= 1,
                _ => {}
            }
        }
        // A halt, or an operator that is taken back, leaves matches that have yet to fire.
        let memory = recorded.memory();
        recorded.pause_at(Pauses::default());
        let halted = !matches!(events.last(), Some(Event::Phase(_)));
        let decision = recorded.agent.decide();
        let is_settled = !halted && decision.end.is_none();
        let next = recorded.take_events();
        if is_settled && !next.contains(&Event::Wave) {
            for rule in &scenario.program.rules {
                let standing = standing.get(&*rule.name).copied().unwrap_or(0);
                let found = complete(&memory, rule) as i64;
                assert_eq!(found, standing, "{path}: {}", rule.name);
            }
        }
    }
    assert!(firings > 1000);
}

#[test]
fn a_breakpoint_sees_the_memory_from_before_its_wave() {
    for scenario in scenarios() {
        let pauses = Pauses {
            always: false,
            rules: scenario
                .program
                .rules
                .iter()
                .map(|it| it.name.clone())
                .collect(),
        };
        let (_, at_breakpoints) = record(&scenario, pauses, Configuration::Host);
        let (_, always) = every_wave(&scenario);
        let mut always = always.iter();
        for event in &at_breakpoints {
            let other = always.find(|it| *it == event || !matches!(it, Event::Pause(_)));
            assert_eq!(other, Some(event), "{}", scenario.path.display());
        }
    }
}

#[test]
fn the_brick_gives_the_same_journal_with_the_same_names() {
    for scenario in scenarios() {
        let brick = Configuration::Brick { floor: 0x8000 };
        let [host, brick] =
            [Configuration::Host, brick].map(|with| record(&scenario, Pauses::default(), with).1);
        assert_eq!(host, brick, "{}", scenario.path.display());
    }
}

#[test]
fn a_chunk_is_explained_by_elements_that_it_matches_and_rules_that_fired() {
    let mut chunks = 0;
    for scenario in scenarios() {
        let (mut recorded, events) = every_wave(&scenario);
        let path = scenario.path.display();
        for chunk in recorded.agent.chunks() {
            let learned = Event::Learned(chunk.name.clone());
            let before = &events[..events.iter().position(|it| *it == learned).unwrap()];
            let grounds = recorded.explain(&chunk.name).unwrap().grounds;
            assert_eq!(grounds.len(), chunk.conditions.len(), "{path}");
            for (ground, condition) in grounds.iter().zip(&chunk.conditions) {
                let fired = |rule: &String| {
                    before
                        .iter()
                        .any(|it| matches!(it, Event::Fired(name, _) if name == rule))
                };
                assert!(!ground.rules.is_empty(), "{path}: {ground:?}");
                assert!(ground.rules.iter().all(fired), "{path}: {ground:?}");
                let text = condition.display(&chunk.variables).to_string();
                let fits = |element: &Element| {
                    element.attribute.id().is_some()
                        || text.contains(&format!(" ^{} ", element.attribute))
                };
                let is_positive = matches!(condition, Condition::Positive(_));
                assert_eq!(ground.element.as_ref().is_some_and(fits), is_positive);
            }
            chunks += 1;
        }
    }
    assert!(chunks > 20);
}

#[test]
fn every_node_of_the_rete_has_a_parent_and_every_join_a_condition() {
    for scenario in scenarios() {
        let (mut recorded, _) = record(&scenario, Pauses::default(), Configuration::Host);
        let rules = [scenario.program.rules.clone(), recorded.agent.chunks()].concat();
        let nodes = recorded.network(&Vec::from_iter(&rules));
        let productions = nodes.iter().filter(|it| it.kind == NodeKind::Production);
        assert_eq!(productions.count(), rules.len());
        for node in nodes.iter().skip(1) {
            let path = scenario.path.display();
            assert!(node.parent.is_some(), "{path}: {node:?}");
            let attribute = node.alpha.iter().flat_map(|it| it.split(' ')).next();
            if let Some(attribute) = attribute.and_then(|it| it.strip_prefix('^')) {
                let fits = attribute == "*"
                    || node.label.contains(attribute)
                    || node.label.ends_with(" +)");
                assert!(fits, "{path}: {node:?}");
            }
        }
    }
}
