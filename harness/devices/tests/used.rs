//! Which inputs some rule could test.

use rstest::rstest;
use soarlet_devices::{Devices, Name};

const COPY: &str = "sp {add (state <s> ^operator.set.<a> <new>) --> (<s> ^<a> <new>)}
    sp {remove (state <s> ^operator.set.<a> <new> ^<a> { <old> <> <new> }) --> (<s> ^<a> <old> -)}";
const ALIAS: &str = "sp {alias (state <s> ^io.input-link <in>) --> (<s> ^senses <in>)}";

#[rstest]
#[case::named("^io.input-link.<< key seconds >>", "", 2)]
#[case::negated("-^io.input-link.key", "", 1)]
#[case::elsewhere("^note.key", "", 0)]
#[case::by_alias("^superstate.senses.key", ALIAS, 1)]
#[case::by_unnamed_steps("^<a>.<b>.key", "", 1)]
#[case::any("^io.input-link.<a>", "", Name::INPUTS)]
#[case::beside_rules_that_copy_any_attribute("^io.input-link.key", COPY, 1)]
fn only_what_could_be_tested_is_an_input(
    #[case] test: &str,
    #[case] more: &str,
    #[case] count: usize,
) {
    let rules = format!("sp {{test (state <s> ^type state {test}) --> (halt)}}\n{more}");
    let program = soarlet_lang::parse("agent.soar", &rules).unwrap();
    assert_eq!(Devices::used_by(&program).inputs().count(), count);
}
