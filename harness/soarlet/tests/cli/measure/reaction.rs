//! From an input to the change of output that depends on it.

use soarlet::Scenario;
use soarlet::measure::Summary;
use soarlet::targets::{RunOptions, TargetName};

use super::{measured, run};
use crate::support::{Project, checkout};

#[test]
fn noise_that_no_rule_tests_does_not_shorten_a_reaction() {
    let [quiet, noisy] = ["quiet", "noisy"].map(|name| {
        let path = checkout(&format!(
            "harness/soarlet/tests/cli/measure/slow-brake-{name}.toml"
        ));
        let summary = measured(&Scenario::load(&path).unwrap(), TargetName::Rcx).0;
        let reaction = summary.reaction.worst().unwrap();
        assert!(reaction > 15 * summary.per_decision.mean().unwrap());
        reaction
    });
    assert!(quiet.abs_diff(noisy) * 100 < quiet * 15, "{quiet}, {noisy}");
}

#[test]
fn an_agent_that_tests_no_input_has_no_reaction_time() {
    let project = Project::benchmarks();
    let input = "[[input]]\nat = 2\nset = { sensor-1 = 5 }";
    project.write(
        "deaf.toml",
        format!("agent = \"hanoi.soar\"\ndecisions = 20\n{input}"),
    );
    let rule = "sp {show (state <s> ^turn <t> ^io.output-link <o>) --> (<o> ^turn <t>)}";
    project.write("hanoi.soar", project.read("hanoi.soar") + rule);
    project.soarlet("run deaf.toml").exits(0).prints("9,output");
    assert!(
        !project
            .soarlet("profile deaf.toml")
            .exits(0)
            .stdout
            .contains("reaction")
    );
}

#[test]
fn in_a_world_a_reaction_runs_from_the_pin_to_the_latch() {
    let world = Scenario::load(&checkout("scenarios/robots/bumper.toml")).unwrap();
    let rcx = soarlet::targets::open(TargetName::Rcx, &Default::default()).unwrap();
    let options = RunOptions {
        measure: true,
        ..RunOptions::default()
    };
    let mut driven = Summary::default();
    let outcome = rcx.run(&world, &options, &mut |step| {
        driven.observe(step);
        Ok(())
    });
    // The replay has the same decisions, and neither waits for a sample nor sets a motor.
    let replayed = run(
        &outcome.unwrap().drive.unwrap().replay,
        TargetName::Rcx,
        options,
    )
    .0;
    let [driven, kernel] = [&driven, &replayed].map(|it| it.reaction.mean().unwrap());
    let slowest = replayed.per_decision.worst().unwrap();
    assert!(
        (kernel + 1000..kernel + 3 * slowest).contains(&driven),
        "{driven}, {kernel}"
    );
}
