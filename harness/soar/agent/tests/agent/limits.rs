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

/// Makes a symbol twice as long so many times, and then writes.
fn doubling(rest: &str, times: u32, written: &str) -> String {
    at_top("(<s> ^step.text x)")
        + &format!(
            "
sp {{first (state <s> ^step <x>) --> (<x> ^n 0)}}
sp {{grow (state <s> ^<< step more >> <x>) (<x> ^text <t> ^n {{ <n> < {times} }})
    --> (<s> ^more <y>) (<y> ^text (concat <t> {rest}) ^n (+ <n> 1))}}
sp {{say (state <s> ^more <x>) (<x> ^n {times} ^text <t>) --> (write {written})}}"
        )
}

/// Writes five million words in one wave.
fn chatter() -> String {
    let numbers = String::from_iter((0..50).map(|n| format!("{n} ")));
    let say = format!("(state <s> ^n <a> <b>) --> (write {})", "<a> ".repeat(2000));
    format!(
        "{}\nsp {{say {say}}}",
        at_top(&format!("(<s> ^n {numbers})"))
    )
}

#[rstest]
#[case(BRICK, at_top("(write (+ 16383 1))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (- -16384 1))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (* 256 256))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (div -16384 -1))"), Fault::Overflow)]
#[case(BRICK, at_top("(write (abs -16384))"), Fault::Overflow)]
#[case(HOST, at_top("(write (* 4294967296 4294967296))"), Fault::Overflow)]
#[case(HOST, at_top("(write (* 1.0e170 1.0e170))"), Fault::Overflow)]
#[case(HOST, ladder(), Fault::TooMuchOutput)]
#[case(HOST, at_top("(<s> ^idle yes)"), Fault::GoalDepth)]
#[case(HOST, at_top("(write (sqrt -1))"), Fault::Overflow)]
#[case(HOST, at_top("(write (int |9000000000000000000|))"), Fault::Overflow)]
#[case(HOST, at_top("(write (int 1.0e30))"), Fault::Overflow)]
#[case(HOST, at_top("(write (float infinity))"), Fault::Overflow)]
#[case::long_lines(HOST, doubling("<t>", 21, &"<t> ".repeat(10_000)), Fault::TooMuchOutput)]
#[case::many_lines(HOST, doubling("(crlf) <t>", 20, &"<t> ".repeat(9)), Fault::TooMuchOutput)]
#[case::many_writes(HOST, chatter(), Fault::TooMuchOutput)]
#[case::long_symbols(HOST, doubling("<t>", 60, ""), Fault::OutOfMemory)]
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
#[case("(write 0.5)", "the float 0.5 needs the host")]
#[case("(write (+ 1 2 3 4 5 6 7 8 9 10 11 12 13 14))", "nest at most 12 deep")]
#[case("(write (/ 1 2))", "`/` needs the host")]
#[case("(<s> ^operator <o> + = 3)", "numeric-indifferent")]
fn what_only_the_host_has_faults_firmware_if_it_fires(
    #[case] actions: &str,
    #[case] message: &str,
) {
    let idle = of_rules(
        &format!("sp {{rule (state <s> ^io.input-link.never 1) --> {actions}}}"),
        3,
    );
    let idle = run(&idle, BRICK).unwrap();
    assert_eq!(idle.end, None);
    let warning = idle.agent.host_only()[0].to_string();
    assert!(
        warning.contains(message) && warning.contains("test.soar:1"),
        "{warning}"
    );

    let scenario = of_rules(&at_top(actions), 1);
    assert_eq!(run(&scenario, HOST).unwrap().end, None);
    let fired = run(&scenario, BRICK).unwrap();
    assert_eq!(fired.end, Some(End::Fault(Fault::NeedsHost)));
    let cause = fired.agent.cause().unwrap();
    assert!(
        cause.contains(message) && cause.contains("`rule`"),
        "{cause}"
    );
}

#[rstest]
#[case(
    HOST,
    "(<s> ^x (exec look up))",
    Fault::NoFunction,
    "`rule` calls `look`"
)]
#[case(HOST, "(cmd stats)", Fault::NoFunction, "`rule` calls `cmd`")]
#[case(
    BRICK,
    "(<s> ^weight 3)",
    Fault::NeedsHost,
    "in `weigh`, a numeric-indifferent"
)]
#[case(BRICK, "(<s> ^first <z>)", Fault::Inexact, "identifiers by age")]
fn a_fault_has_its_cause(
    #[case] configuration: Configuration,
    #[case] actions: &str,
    #[case] fault: Fault,
    #[case] cause: &str,
) {
    let others = "
        sp {weigh (state <s> ^weight <w>) --> (<s> ^operator <o> + = <w>)}
        sp {follow (state <s> ^first <z>) --> (<s> ^second <a>)}
        sp {compare (state <s> ^first <z> ^second < <z>) --> (write less)}";
    let run = run(&of_rules(&(at_top(actions) + others), 1), configuration).unwrap();
    assert_eq!(run.end, Some(End::Fault(fault)));
    assert!(run.agent.cause().unwrap().contains(cause));
}
