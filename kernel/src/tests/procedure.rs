//! The operator decision procedure, on the operators `a`, `b` and `c`.

use std::collections::BTreeSet;
use std::format;
use std::string::String;
use std::vec::Vec;

use rstest::rstest;

use super::{Tiny, toy};
use crate::heap::Globals;
use crate::{Symbol, Word};

/// One rule proposes all three, and adds `preferences` such as `a > b, c -`.
fn agent<W: Word>(preferences: &str) -> Tiny<W> {
    let mut rule = String::from("(state <s> ^superstate nil) -->");
    for name in ["a", "b", "c"] {
        rule += &format!("(<s> ^operator <{name}> +) (<{name}> ^name {name})");
    }
    for preference in preferences.split_terminator(", ") {
        let words = preference.split(' ').map(|word| match word {
            "a" | "b" | "c" => format!("<{word}>"),
            sign => sign.into(),
        });
        rule += &format!("(<s> ^operator {})", Vec::from_iter(words).join(" "));
    }
    let mut agent = toy::agent(&[&rule]);
    agent.leave(60);
    agent
}

#[rstest]
#[case::nothing_to_go_by("", "operator tie", 3)]
#[case::best("b >", "select b", 0)]
#[case::two_best("a >, b >", "operator tie", 2)]
#[case::worst("a <, b <", "select c", 0)]
#[case::all_worst("a <, b <, c <", "operator tie", 3)]
#[case::best_before_worst("a >, a <", "select a", 0)]
#[case::rejected("a -, c -", "select b", 0)]
#[case::prohibited("a ~, b ~", "select c", 0)]
#[case::none_left("a -, b ~, c -", "state no-change", 0)]
#[case::a_chain("a > b, b > c", "select a", 0)]
#[case::better_before_best("a > b, b >, c -", "select a", 0)]
#[case::the_rejected_beat_nobody("a > b, a -, c <", "select b", 0)]
#[case::a_circle("a > b, b > c, c > a", "operator conflict", 3)]
#[case::a_bystander("a > b, b > a", "select c", 0)]
#[case::required("c !, a >, b > c, c -", "select c", 0)]
#[case::two_required("a !, b !", "operator constraint-failure", 2)]
#[case::required_and_prohibited("a !, a ~", "operator constraint-failure", 1)]
#[case::one_not_indifferent("a =, b =", "operator tie", 3)]
#[case::a_pair_missing("a = b, b = c", "operator tie", 3)]
fn the_preferences_decide<W: Word>(
    #[case] preferences: &str,
    #[case] outcome: &str,
    #[case] items: usize,
    #[values(0_i16, 0_i64)] _width: W,
) {
    let mut agent = agent::<W>(preferences);
    assert_eq!(toy::decide(&mut agent), [outcome]);
    let bottom = agent.state_at(agent.get(Globals::bottom()));
    let elements = agent.iter(agent.get(bottom.id()).elements());
    let is_item = |element: &_| agent.triple(*element)[1] == Symbol::item();
    assert_eq!(elements.filter(is_item).count(), items);
    assert!(agent.is_empty(Globals::candidates()));
}

#[rstest]
#[case("a =, b =, c =", "abc")]
#[case("a = b, c = a, b = c", "abc")]
#[case("a =, b =, c <", "ab")]
fn each_indifferent_operator_gets_its_turn_in_the_same_order_in_both_widths(
    #[case] preferences: &str,
    #[case] chosen: &str,
) {
    fn choices<W: Word>(preferences: &str) -> Vec<String> {
        let mut agent = agent::<W>(preferences);
        let choose = |_| {
            agent.initialize();
            toy::decide(&mut agent)[0].replace("select ", "")
        };
        (0..30).map(choose).collect()
    }
    let on_the_brick = choices::<i16>(preferences);
    assert_eq!(on_the_brick, choices::<i64>(preferences));
    assert_eq!(String::from_iter(BTreeSet::from_iter(on_the_brick)), chosen);
}
