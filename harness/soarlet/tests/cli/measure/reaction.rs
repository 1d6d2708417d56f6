//! From an input to the change of output that depends on it.

use soarlet::Scenario;
use soarlet::targets::TargetName;

use super::measured;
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
