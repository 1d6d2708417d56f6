//! Limits: each is an error at load time or a named fault, never a crash or a wrong value.

use rstest::rstest;
use soarlet_agent::{Configuration, End, Fault};

use crate::support::{BRICK, of_rules, run};

const HOST: Configuration = Configuration::Host;

fn at_top(actions: &str) -> String {
    format!("sp {{rule (state <s> ^superstate nil ^io.output-link <out>) --> {actions}}}")
}

/// Every level of this structure doubles the paths through it.
fn ladder() -> String {
    let rungs = (0..40).map(|n| format!("(<n{n}> ^left <n{0}> ^right <n{0}>)", n + 1));
    at_top(&format!("(<out> ^top <n0>) {}", rungs.collect::<String>()))
}

#[rstest]
#[case(BRICK, at_top("(write (+ 16383 1))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (- -16384 1))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (* 256 256))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (div -16384 -1))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (abs -16384))"), Fault::Overflow)]
#[case(HOST, at_top("(write (* 4294967296 4294967296))"), Fault::Overflow)]
#[case(HOST, at_top("(write (* 1.0e70 1.0e70))"), Fault::Overflow)]
#[case(HOST, ladder(), Fault::TooMuchOutput)]
#[case(HOST, at_top("(<s> ^idle yes)"), Fault::GoalDepth)]
#[case(BRICK, "sp {flicker (state <s> ^type state -^on) --> (<s> ^on yes)}".into(), Fault::RunawayElaboration)]
fn a_limit_ends_the_run(
    #[case] configuration: Configuration,
    #[case] rules: String,
    #[case] fault: Fault,
) {
    let mut run = run(&of_rules(&rules, 200), configuration).unwrap();
    assert_eq!(run.end, Some(End::Fault(fault)));
    assert_eq!(run.agent.decide().end, run.end);
}

#[rstest]
#[case("(write 16384)", "out of this target's range, -16384 to 16383")]
#[case("(write 0.5)", "needs the host")]
#[case("(write (/ 1 2))", "`/` needs the host")]
#[case("(<s> ^operator <o> + = 3)", "numeric-indifferent")]
#[case("(write (+ 1 2 3 4 5 6 7 8 9 10 11 12 13 14))", "nest at most 12 deep")]
fn firmware_refuses_what_only_the_host_has(#[case] actions: &str, #[case] message: &str) {
    let scenario = of_rules(&at_top(actions), 1);
    assert!(scenario.agent(HOST).is_ok());
    let error = scenario.agent(BRICK).err().unwrap().to_string();
    assert!(
        error.contains(message) && error.contains("test.soar:1"),
        "{error}"
    );
}
