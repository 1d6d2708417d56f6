//! The cycles and heap of each rule and condition.

use rstest::rstest;
use soarlet::Scenario;
use soarlet::measure::Phase;
use soarlet::targets::{EMULATED, RunOptions, TargetName};

use super::{measured, run};
use crate::support::{ECHO, Project, checkout};

#[rstest]
fn the_shares_add_up_and_measuring_changes_no_count(#[values("hanoi", "sorter-learn")] name: &str) {
    let mut scenario =
        Scenario::load(&checkout(&format!("scenarios/baseline/{name}.toml"))).unwrap();
    scenario.decisions = 40;
    for &target in &EMULATED[1..] {
        let (summary, charges) = measured(&scenario, target);
        let total = charges.all.cycles.total();
        assert_eq!(Some(total.div_ceil(40)), summary.per_decision.mean());
        assert_eq!(
            Some(charges.worst.cycles.total()),
            summary.per_decision.worst()
        );
        assert_eq!(charges.all.functions.values().sum::<u64>(), total);
        let rules: u64 = charges.rules.iter().map(|it| it.cycles.total()).sum();
        assert_eq!(
            rules
                + Phase::ALL
                    .map(|it| charges.remainder(it))
                    .iter()
                    .sum::<u64>(),
            total
        );
        assert!(charges.remainder(Phase::Match) * 3 < charges.all.cycles.of(Phase::Match));
        for rule in &charges.rules {
            assert!(
                rule.cycles.of(Phase::Firing) >= 100 * rule.firings,
                "{}",
                rule.name
            );
            assert!(
                rule.conditions.iter().map(|it| it.cycles).sum::<u64>()
                    <= rule.cycles.of(Phase::Match)
            );
        }

        // The firmware's own timer is all that an unwatched run has.
        let timed = |options| {
            let mut cycles = Vec::new();
            let target = soarlet::targets::open(target, &Default::default()).unwrap();
            let mut note = |step: &soarlet::targets::Step| {
                cycles.push(step.metrics.timer_cycles.unwrap());
                Ok(())
            };
            target.run(&scenario, &options, &mut note).unwrap();
            cycles
        };
        let measure = RunOptions {
            measure: true,
            ..RunOptions::default()
        };
        assert_eq!(
            timed(RunOptions::default()),
            timed(RunOptions {
                rules: true,
                ..measure
            })
        );
        assert_eq!(run(&scenario, target, measure).0, summary);
    }
}

const PAIRS: &str = "
sp {pairs
    (state <s> ^io.input-link <in>)
    (<in> ^sensor-1 <v>)
    (<in> ^item <a>)
    (<in> ^item { <b> <> <v> })
    (<in> -^item { > <a> > <b> > <v> } ^sensor-1 > <b>)
    --> (<s> ^pair <a>)}
";

#[test]
fn a_rule_is_charged_what_it_adds_and_its_cross_product_is_named() {
    let inputs = "[[input]]\nat = 2\nset = { sensor-1 = 0, item = [1, 2, 3, 4, 5, 6, 7, 8] }";
    let project = Project::echo(inputs);
    let load = || Scenario::load(&project.path("echo.toml")).unwrap();
    let before = measured(&load(), TargetName::Rcx).1;
    project.write("echo.soar", format!("{ECHO}{PAIRS}"));
    let after = measured(&load(), TargetName::Rcx).1;
    let rule = after.ranked()[0];
    assert_eq!(rule.name, "pairs");
    for (charged, added) in [
        (
            rule.cycles.total(),
            after.all.cycles.total() - before.all.cycles.total(),
        ),
        (rule.heap_bytes, after.heap_bytes - before.heap_bytes),
    ] {
        assert!(charged.abs_diff(added) * 5 < added, "{charged} of {added}");
    }

    project.replace("echo.soar", " ^sensor-1 > <b>", "");
    for target in ["rcx", "native"] {
        let ran = project.soarlet(&format!("profile echo.toml --target {target}"));
        let ran = ran
            .exits(0)
            .prints("pairs (echo.soar:8)")
            .prints("   11 |     (<in> ^item <a>)\n");
        ran.prints("multiplies the matches, from 8 to 64 in one wave. That is a cross product");
    }
}
