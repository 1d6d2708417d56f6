//! What is known of a rule before it fires.

use rstest::rstest;
use soarlet_foresight::{Birth, Outlook, births, outlook};
use soarlet_lang::Rule;

use crate::program;

fn rule(text: &str) -> Rule {
    program(&format!("sp {{rule {text}}}")).rules.remove(0)
}

#[rstest]
#[case("(state <s> ^a 1) --> (<s> ^b 1)", Outlook::Elaboration)]
#[case("(state <s> ^operator <o> +) --> (<o> ^b 1)", Outlook::Elaboration)]
#[case("(state <s> ^operator <o>) --> (write a)", Outlook::Elaboration)]
#[case(
    "(state <s> ^operator <o>) --> (<s> ^a 1 ^operator <p>)",
    Outlook::Elaboration
)]
#[case(
    "(state <s> ^operator <o>) --> (<s> ^a <x>) (<x> ^b 1)",
    Outlook::Application
)]
#[case("(state <s> ^operator.thing <t>) --> (<t> ^b 1)", Outlook::Application)]
#[case("(state <s> ^operator <o>) --> (<o> ^b 1)", Outlook::Open)]
#[case(
    "(state <s> ^operator <o> ^operator <p> +) --> (<p> ^b 1)",
    Outlook::Open
)]
#[case("(state <s> ^operator <o> ^<any> <x>) --> (<x> ^b 1)", Outlook::Open)]
#[case(
    "(state <s> ^operator <o> ^a <x>) --> (<x> ^operator <p>)",
    Outlook::Open
)]
#[case("(state <s> ^a.operator <o>) --> (<s> ^b 1)", Outlook::Open)]
#[case("(state <s> ^<any> <x>) --> (<s> ^b 1)", Outlook::Open)]
fn support_is_known_where_no_match_could_change_it(#[case] text: &str, #[case] expected: Outlook) {
    assert_eq!(outlook(&rule(text)), expected);
}

/// `B` is a bearer, `I` is innate, and `-` is neither.
#[rstest]
#[case("(<s> ^operator <o> + =) (<o> ^name go ^to <v>)", "B-II")]
#[case("(<s> ^a <x>) (<x> ^b <y> ^c <z>) (<y> ^d 1)", "BBII")]
#[case::distinct("(<s> ^a <x>) (<x> ^b 1 ^b one ^b <y>)", "BIII")]
#[case::perhaps_equal("(<s> ^a <x>) (<x> ^b 1 ^b <v> ^c 1)", "B--I")]
#[case::rejected("(<s> ^a <x>) (<x> ^b 1 ^b 1 -)", "---")]
#[case::any_attribute("(<s> ^a <x>) (<x> ^b 1 ^<v> 1)", "---")]
#[case::parent_may_be_a_constant("(<v> ^a <x>) (<x> ^b 1)", "--")]
#[case::never_acceptable("(<s> ^operator <o> !) (<o> ^name go)", "--")]
#[case::copied("(<s> ^a <x>) (<x> ^b (deep-copy <v>))", "--")]
fn an_element_is_innate_if_nothing_else_can_touch_it(
    #[case] actions: &str,
    #[case] expected: &str,
) {
    let births = births(&rule(&format!("(state <s> ^v <v>) --> {actions}")));
    let letters = births.iter().map(|birth| match birth {
        Some(Birth::Bearer) => 'B',
        Some(Birth::Innate) => 'I',
        None => '-',
    });
    assert_eq!(String::from_iter(letters), expected);
}
