//! Which rules could find the links of a state, and so have to pay for them.

use rstest::rstest;
use soarlet_foresight::Uses;

use crate::program;

#[rstest]
#[case::named("(state <s> ^smem) -->", true)]
#[case::named_as_data("(state <s> ^wanted <a> ^<a>) --> (<s> ^wanted smem)", true)]
#[case::any_attribute("(state <s> ^<a> <v>) -->", true)]
#[case::any_attribute_above("(state <s> ^superstate.<a>.command) -->", true)]
#[case::any_attribute_denied("(state <s> ^a -^{ <> a }) -->", true)]
#[case::any_object("(state <s> ^a) (<x> ^<a> <v>) -->", true)]
#[case::through_a_rule("(state <s> ^top.<a>) --> (<s> ^top <s>)", true)]
#[case::on_the_output_link("(state <s> ^io.output-link <o>) --> (<o> ^a.b <s>)", true)]
#[case::counted("(state <s> ^a) --> (write (size <s>))", true)]
#[case::another_link("(state <s> ^reward-link) -->", false)]
#[case::below_the_input("(state <s> ^io.input-link.<a>.<b> <v>) -->", false)]
#[case::constant_value("(state <s> ^<a> yes) -->", false)]
#[case::value_with_other_attributes("(state <s> ^<a>.open yes) -->", false)]
#[case::listed_attributes("(state <s> ^<< a b >> <v>) -->", false)]
#[case::attribute_from_data("(state <s> ^wanted <a> ^<a> <v>) -->", false)]
fn smem_is_there_if_a_rule_could_test_it(#[case] rule: &str, #[case] is_there: bool) {
    let program = program(&format!("sp {{r {rule}}}"));
    assert_eq!(Uses::of(&program.rules).link("smem"), is_there);
}
