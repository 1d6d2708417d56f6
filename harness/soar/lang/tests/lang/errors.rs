//! Faulty rules, and how their errors are shown.

use rstest::rstest;
use soarlet_lang::Span;

use crate::{messages, program, refusal};

/// The text above the first diagnostic's carets.
fn underlined(shown: &str) -> &str {
    let lines: Vec<_> = shown.lines().collect();
    &lines[3][lines[4].find('^').unwrap()..=lines[4].rfind('^').unwrap()]
}

#[rstest]
#[case("(state <s> ^a > <x>) -->", "<x>", "`<x>` is not bound")]
#[case("(state <s> ^a 1 -^b <x> -^c > <x>) -->", "<x>", "`<x>` is not bound")]
#[case(
    "(state <s> ^a 1 -^b <x>) --> (write <x>)",
    "<x>",
    "`<x>` is not bound"
)]
#[case(
    "(state <s> ^a 1) --> (<s> ^b (+ 1 (abs <x>)))",
    "<x>",
    "`<x>` is not bound"
)]
#[case(
    "(state <s> ^a 1) --> (<x> ^b.c 1)",
    "<x>",
    "`<x>` is neither bound nor linked to an identifier that is"
)]
#[case(
    "(state <s> ^a 1) --> (<x> ^b <x>)",
    "<x>",
    "`<x>` is neither bound nor linked to an identifier that is"
)]
#[case("(state <s> -^a 1) -->", "r", "this rule has no positive condition")]
#[case("(state <s>) -->", "(state <s>)", "this state has no attribute test")]
#[case("(state top ^a 1) -->", "top", "a constant is never an identifier")]
#[case(
    "(state <s> ^a 1 --> (halt)",
    "-->",
    "expected `^` or `)`, found `-->`"
)]
#[case("(state <s> ^a 1) (halt)", "halt", "a constant is never an identifier")]
#[case(
    "(state <s> ^a 1) -> (halt)",
    "->",
    "expected a condition or `-->`, found `->`"
)]
#[case(
    "(state <s> ^a << <x> >>) -->",
    "<x>",
    "expected a constant or `>>`, found `<x>`"
)]
#[case(
    "(state <s> ^a {}) -->",
    "}",
    "expected a variable or a constant, found `}`"
)]
#[case("(state <s> ^a it's) -->", "'", "unexpected character `\\'`")]
#[case(
    "(state <s> ^a 99999999999999999999) -->",
    "99999999999999999999",
    "this number is out of range"
)]
#[case("(state <s> ^a 1.0e999) -->", "1.0e999", "this number is out of range")]
#[case("(state <s> ^a @1) -->", "@1", "semantic memory is not supported")]
#[case(
    ":template (state <s> ^a 1) -->",
    ":template",
    "reinforcement learning is not supported"
)]
#[case(
    ":osupport (state <s> ^a 1) -->",
    ":osupport",
    "unknown flag `:osupport`"
)]
#[case("(state <s> ^a 1) --> (<s> ^b)", ")", "expected a value, found `)`")]
#[case(
    "(state <s> ^a 1) --> (<s> ^b 1",
    "}",
    "expected a value, found the end of the rule"
)]
#[case(
    "(state <s> ^a 1) --> (<s> ^b 1 > 2)",
    "> 2",
    "only `^operator` takes a binary preference"
)]
#[case(
    "(state <s> ^a 1) --> (<s> ^b (div 1))",
    "(div 1)",
    "`div` takes 2 arguments, not 1"
)]
#[case(
    "(state <s> ^a 1) --> (<s> ^b (min))",
    "(min)",
    "`min` takes at least 1 argument, not 0"
)]
#[case(
    "(state <s> ^a 1) --> (<s> ^b (halt))",
    "(halt)",
    "`halt` returns no value"
)]
#[case(
    "(state <s> ^a 1) --> (crlf)",
    "(crlf)",
    "the value of `crlf` is not used"
)]
#[case("(state <s> ^a |x) -->", "|", "this `|` is never closed")]
#[case("(state <s> ^a { 1) -->", "{", "this `{` is never closed")]
fn the_fault_is_underlined(#[case] body: &str, #[case] place: &str, #[case] message: &str) {
    let errors = refusal(&format!("sp {{r {body}}}"));
    assert_eq!(messages(&errors), [message]);
    assert_eq!(underlined(&errors.to_string()), place);
}

#[rstest]
#[case(
    "(state <s> ^a 1) (<x> ^b <y>) (<y> ^c 1) -->",
    "<x>",
    "`<x>` in `r` is not connected to a state"
)]
#[case("(<s> ^a 1) -->", "<s>", "`<s>` in `r` is not connected to a state")]
#[case(
    "(state <s> ^a 1) -(<x> ^b 1) -->",
    "<x>",
    "`<x>` in `r` is not connected to a state"
)]
#[case(
    "(state <s> ^a 1 -^b <x>) (<x> ^c 1) -->",
    "<x>",
    "`<x>` in `r` is not connected to a state"
)]
#[case(
    "(state <s> ^a 1) --> (wirte x)",
    "wirte",
    "`wirte` is not one of Soar's functions"
)]
fn a_likely_slip_is_warned_of(#[case] body: &str, #[case] place: &str, #[case] message: &str) {
    let warnings = program(&format!("sp {{r {body}}}")).warnings;
    assert_eq!(messages(&warnings), [message]);
    assert_eq!(underlined(&warnings.to_string()), place);
}

#[test]
fn an_error_has_its_file_line_and_remedy() {
    let errors =
        refusal("# Counts.\r\nsp {count (state <s> ^n <n>)\r\n  --> (<s> ^n (+ <m> 1))}\r\n");
    let expected = "\
error: `<m>` is not bound
 --> test.soar:3:18
  |
3 |   --> (<s> ^n (+ <m> 1))}
  |                  ^^^
  |
  = help: bind it in a positive condition; a variable that only a negation tests is local to it";
    assert_eq!(errors.to_string(), expected);
}

#[test]
fn every_error_is_reported_at_once() {
    let errors = refusal(
        "sp {open-brace (state <s> ^a 1) --> (halt)
sp {open-bar (state <s> ^a |x) --> (halt)}
sp {good (state <s> ^a |x|) --> (halt)}
sp {three (state <s> ^a > <x>)
   (<y> ^b 1)
   --> (frobnicate)}
smem --enable
nonsense",
    );
    let mut lines: Vec<_> = errors
        .iter()
        .map(|error| error.location().unwrap().1)
        .collect();
    lines.sort();
    assert_eq!(lines, [1, 2, 4, 5, 6, 7, 8]);
}

#[test]
fn a_compiler_can_point_at_a_rule() {
    let program = program("\nsp {wide (state <s> ^a 1.5) -->}");
    let span = program.rules[0].span;
    assert_eq!(program.location(span), Some(("test.soar", 2)));
    assert_eq!(
        underlined(&program.error(span, "needs floats", "").to_string()),
        "wide"
    );
    assert_eq!(
        program.error(Span::default(), "too large", "").to_string(),
        "error: too large"
    );
}
