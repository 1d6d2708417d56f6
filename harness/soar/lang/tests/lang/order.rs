//! The order of conditions.

use rstest::rstest;

use crate::{conditions, last_rule};

#[rstest]
#[case::operator_and_name_first(
    "(state <s> ^name task ^operator <o>) (<o> ^arg <a> ^name go)",
    "(state <s> ^operator <o>) (<o> ^name go) (<s> ^name task) (<o> ^arg <a>)"
)]
#[case::proposals_last_with_their_filters(
    "(state <s> ^operator <a> + <b> + ^limit <l>) (<b> ^name y) (<a> ^name x)",
    "(state <s> ^limit <l>) (<s> ^operator <a> +) (<a> ^name x) (<s> ^operator <b> +) (<b> ^name y)"
)]
#[case::variable_attribute_last(
    "(state <s> ^<a> <v> ^item <i> ^zone <z>)",
    "(state <s> ^zone <z>) (<s> ^item <i>) (<s> ^<a> <v>)"
)]
#[case::early_comparison_is_turned_round(
    "(state <s> ^a { <x> > 0 <= <y> } ^b <y>)",
    "(state <s> ^a { <x> > 0 }) (<s> ^b { <y> >= <x> })"
)]
#[case::within_one_element("(state <s> ^{ <a> <> <v> } <v>)", "(state <s> ^<a> { <v> <> <a> })")]
#[case::against_a_constant(
    "(state <s> ^a { 3 < <y> } ^b <y>)",
    "(state <s> ^a 3) (<s> ^b { <y> > 3 })"
)]
#[case::negation_waits_for_its_variables(
    "(state <s> -^seen <i> ^type state ^item <i>)",
    "(state <s> ^type state) (<s> ^item <i>) -(<s> ^seen <i>)"
)]
#[case::inner_negation_waits_too(
    "(state <s> ^type state) -{(<s> ^a <x>) -(<x> ^b <i>)} (<s> ^item <i>)",
    "(state <s> ^type state) (<s> ^item <i>) -{(<s> ^a <x>) -(<x> ^b <i>)}"
)]
#[case::one_root_is_enough(
    "(state <top> ^superstate nil) (state <s> ^superstate <top>)",
    "(state <s> ^superstate <top>) (<top> ^superstate nil)"
)]
#[case::two_roots(
    "(state <t> ^impasse tie) (state <s> ^superstate nil)",
    "(state <t> ^impasse tie) (state <s> ^superstate nil)"
)]
#[case::root_in_a_negation(
    "-(state <t> ^superstate <s>) (state <s> ^type state)",
    "(state <s> ^type state) -(state <t> ^superstate <s>)"
)]
#[case::state_test_beside_a_negation(
    "(state <s> -^a 1) (<s> ^b 2)",
    "(state <s> ^b 2) -(<s> ^a 1)"
)]
fn conditions_are_ordered(#[case] written: &str, #[case] expected: &str) {
    assert_eq!(
        conditions(&last_rule(&format!("sp {{r {written} -->}}"))),
        expected
    );
}

#[rstest]
#[case::nothing_known("", "a")]
#[case::declared("multi-attributes a 4", "b")]
#[case::declared_with_more("multi-attributes a 4; production optimize-attribute b", "a")]
#[case::made_twice("sp {m (state <s> ^z 0) --> (<s> ^a 1 2)}", "b")]
#[case::tested_twice("sp {m (state <s> ^a <x> <y>) -->}", "b")]
#[case::two_paths_prove_nothing("sp {m (state <s> ^a.x 1 ^a.y 2) -->}", "a")]
#[case::rejected("sp {m (state <s> ^z 0) --> (<s> ^a 1 ^a 0 - ^b 1)}", "b")]
#[case::input_changes("sp {m (state <s> ^z 0) --> (<s> ^b 1)}", "b")]
fn the_program_decides_among_equals(#[case] rest: &str, #[case] first: &str) {
    let rule = last_rule(&format!("{rest}\nsp {{r (state <s> ^a <a> ^b <b>) -->}}"));
    assert!(
        conditions(&rule).starts_with(&format!("(state <s> ^{first} ")),
        "{rule}"
    );
}
