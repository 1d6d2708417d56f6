//! Where rules could fire.

use rstest::rstest;
use soarlet_foresight::{fires_in_substates, idle_rules};

use crate::program;

#[rstest]
#[case::top("(state <s> ^superstate nil)", false)]
#[case::input("(state <s> ^io.input-link <i>)", false)]
#[case::made_by_rules("(state <s> ^type state ^name task)", false)]
#[case::proposal("(state <s> ^operator <o> +)", false)]
#[case::any_state("(state <s> ^type state)", true)]
#[case::through_the_superstate("(state <s> ^superstate.type state)", true)]
#[case::only_negated("(state <s> ^superstate <above> -^name task)", true)]
#[case::any_attribute("(state <s> ^<any> task)", true)]
#[case::either_attribute("(state <s> ^<< name impasse >> tie)", true)]
#[case::a_second_state("(state <s> ^superstate nil) (state <t> ^impasse tie)", true)]
#[case::any_object("(state <s> ^superstate nil) (<t> ^quiescence t)", true)]
fn a_rule_fires_in_a_substate_if_a_bare_one_could_match(
    #[case] conditions: &str,
    #[case] could: bool,
) {
    let program = program(&format!("sp {{a {conditions} --> (<s> ^seen yes)}}"));
    assert_eq!(fires_in_substates(&program), could);
}

#[rstest]
#[case::unmade_attribute("(<s> ^task one)", "(state <s> ^job one)", "b c")]
#[case::unmade_value("(<s> ^task one)", "(state <s> ^task two)", "b c")]
#[case::made("(<s> ^task one)", "(state <s> ^task one)", "")]
#[case::computed("(<s> ^task (+ 1 1))", "(state <s> ^task 2)", "")]
#[case::only_by_itself("(<s> ^task one)", "(state <s> ^done yes)", "b c")]
#[case::negated("(<s> ^task one)", "(state <s> ^type state -^job one)", "")]
#[case::operator(
    "(<s> ^operator <o> +) (<o> ^name go)",
    "(state <s> ^operator.name stop)",
    "b c"
)]
#[case::item(
    "(<s> ^operator <o> +) (<o> ^name go)",
    "(state <s> ^item.name stop)",
    "b c"
)]
#[case::superstate("(<s> ^task one)", "(state <s> ^superstate.job one)", "b c")]
#[case::input("(<s> ^task one)", "(state <s> ^io.input-link.job one)", "")]
#[case::input_handed_on("(<s> ^task <i>)", "(state <s> ^task.job one)", "")]
#[case::input_proposed("(<s> ^operator <i> +)", "(state <s> ^item.job one)", "")]
#[case::status("(<s> ^task <new>)", "(state <s> ^task.status complete)", "")]
#[case::any_attribute("(<s> ^<i> one)", "(state <s> ^job one)", "")]
fn a_rule_is_idle_if_nothing_makes_what_it_tests(
    #[case] made: &str,
    #[case] tested: &str,
    #[case] idle: &str,
) {
    let program = program(&format!(
        "sp {{c (state <s> ^done yes) --> (halt)}}
        sp {{b {tested} --> (<s> ^done yes)}}
        sp {{a (state <s> ^io.input-link <i>) --> {made}}}"
    ));
    let names = idle_rules(&program)
        .into_iter()
        .rev()
        .map(|(rule, _)| rule.name.as_str());
    assert_eq!(Vec::from_iter(names).join(" "), idle);
}
