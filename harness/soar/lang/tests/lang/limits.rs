//! The stated limits: an agent at each loads, and one past it is refused.

use rstest::rstest;
use soarlet_lang::limits::*;

use crate::files::load;
use crate::{messages, program, refusal};

fn rule(conditions: &str, actions: &str) -> String {
    format!("sp {{r (state <s> ^a 0) {conditions} --> {actions}}}")
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

#[rstest]
#[case(NESTING, "levels of nesting", |n| rule(&nest("-{(<s> ^b 1)", "", "}", n), ""))]
#[case(NESTING, "levels of nesting", |n| rule(&nest("(<s> ^b ", "1", ")", n + 1), ""))]
#[case(NESTING, "levels of nesting", |n| rule("", &format!("(write {})", nest("(- ", "1", ")", n))))]
#[case(CONDITIONS, "conditions", |n| rule(&format!("(<s> ^b{} 1)", ".b".repeat(n - 2)), ""))]
#[case(ACTIONS, "actions", |n| rule("", &format!("(<s> ^b{})", " 1".repeat(n))))]
#[case(RULE_BYTES, "bytes", |n: usize| rule("", &" ".repeat(n + "sp {}".len() - rule("", "").len())))]
fn rules_are_limited(
    #[case] limit: usize,
    #[case] things: &str,
    #[case] make: fn(usize) -> String,
) {
    assert_eq!(program(&make(limit)).rules.len(), 1);
    let expected = format!("this rule has more than {limit} {things}");
    assert_eq!(messages(&refusal(&make(limit + 1))), [expected]);
}

#[test]
fn expansion_cannot_multiply_a_rule() {
    let text = rule(
        "",
        &format!("(<s> ^{} {})", "a".repeat(100_000), "1 ".repeat(10_000)),
    );
    assert!(messages(&refusal(&text))[0].ends_with("bytes when expanded"));
}

#[test]
fn an_agent_is_limited_in_bytes() {
    let expected = format!("the agent has more than {AGENT_BYTES} bytes");
    assert_eq!(messages(&refusal(&" ".repeat(AGENT_BYTES + 1))), [expected]);
}

/// Files of which each sources the next `times` times.
fn chain(length: usize, times: usize) -> Vec<(String, String)> {
    let sources = |n| format!("source {n}\n").repeat(if n < length { times } else { 0 });
    (0..length)
        .map(|n| (n.to_string(), sources(n + 1)))
        .collect()
}

#[test]
fn sourcing_is_limited() {
    assert!(load(&chain(SOURCE_DEPTH, 1)).is_ok());
    let deep = load(&chain(SOURCE_DEPTH + 1, 1)).unwrap_err();
    assert_eq!(
        messages(&deep),
        [format!(
            "the agent has more than {SOURCE_DEPTH} levels of `source`"
        )]
    );
    let doubling = load(&chain(40, 2)).unwrap_err();
    assert_eq!(
        messages(&doubling),
        [format!("the agent has more than {FILES} files")]
    );
}

#[test]
fn reading_stops_after_many_errors() {
    let messages = messages(&refusal(&"nonsense\n".repeat(5 * DIAGNOSTICS)));
    assert_eq!(
        messages[DIAGNOSTICS..],
        [format!("stopped after {DIAGNOSTICS} errors")]
    );
}

#[test]
fn ten_thousand_rules_load() {
    let text: String = (0..10_000)
        .map(|n| format!("sp {{r*{n} (state <s> ^a.b {n}) --> (<s> ^c {n})}}\n"))
        .collect();
    assert_eq!(program(&text).rules.len(), 10_000);
}
