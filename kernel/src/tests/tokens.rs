//! The match: which tokens a change makes, and that its undoing frees them.

use rstest::rstest;

use super::{Tiny, toy};
use crate::{Fault, Word};

/// Matches each colour that is both seen and wanted.
const FOUND: &str = "(state <s> ^io <io>) (<io> ^input-link <in>) (<in> ^see <c>) (<in> ^want <c>)
    --> (<s> ^found <c>)";
const CLEAR: &str = "(state <s> ^io <io>) (<io> ^input-link <in>) -(<in> ^wall <w>)
    --> (<s> ^way clear)";

fn forget<W: Word>(agent: &mut Tiny<W>, attribute: &str, value: &str) {
    let [attribute, value] = [attribute, value].map(|name| toy::word(agent, name));
    agent.remove_input(agent.input_link(), attribute, value);
}

/// How many tokens the changes so far lead to.
fn match_changes<W: Word>(agent: &mut Tiny<W>) -> usize {
    agent.commit();
    std::mem::take(&mut agent.machine.tokens)
}

/// How many rules fire in a decision.
fn firings<W: Word>(agent: &mut Tiny<W>) -> usize {
    agent.decide();
    std::mem::take(&mut agent.machine.firings)
}

#[rstest]
fn a_change_makes_only_the_matches_that_are_new<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let mut agent = toy::agent::<W>(&[FOUND]);
    match_changes(&mut agent);
    for (attribute, value, tokens) in [
        ("want", "red", 0),
        ("see", "blue", 1),
        ("see", "red", 2),
        ("want", "blue", 1),
        ("hear", "red", 0),
    ] {
        toy::sense(&mut agent, attribute, value);
        assert_eq!(match_changes(&mut agent), tokens, "^{attribute} {value}");
    }
    assert_eq!(firings(&mut agent), 2);
}

#[rstest]
fn rules_share_the_tokens_of_their_first_conditions<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let other = FOUND.replace("want", "fear");
    let mut agent = toy::agent::<W>(&[FOUND, &other]);
    match_changes(&mut agent);
    toy::sense(&mut agent, "see", "red");
    assert_eq!(match_changes(&mut agent), 1);
}

#[rstest]
fn an_element_takes_its_tokens_with_it<W: Word>(
    #[values(["see", "want"], ["want", "see"])] order: [&str; 2],
    #[values(0_i16, 0_i64)] _width: W,
) {
    let mut agent = toy::agent::<W>(&[FOUND]);
    agent.leave(8);
    let before = agent.cells_in_use();
    for _ in 0..10 {
        for attribute in order {
            toy::sense(&mut agent, attribute, "red");
        }
        assert!(match_changes(&mut agent) >= 2);
        forget(&mut agent, "see", "red");
        forget(&mut agent, "want", "red");
        agent.commit();
        assert_eq!(agent.cells_in_use(), before);
    }
    agent.leave(20);
    assert_eq!(firings(&mut agent), 0);
}

#[rstest]
fn a_negation_waits_for_its_last_blocker<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let mut agent = toy::agent::<W>(&[CLEAR]);
    toy::sense(&mut agent, "wall", "left");
    toy::sense(&mut agent, "wall", "right");
    assert_eq!(firings(&mut agent), 0);
    forget(&mut agent, "wall", "left");
    assert_eq!(firings(&mut agent), 0);
    forget(&mut agent, "wall", "right");
    assert_eq!(firings(&mut agent), 1);

    // A blocker that comes and goes between two waves is never seen.
    toy::sense(&mut agent, "wall", "left");
    forget(&mut agent, "wall", "left");
    assert_eq!(firings(&mut agent), 0);
}

#[rstest]
fn a_late_rule_finds_what_is_there_and_no_older_rule_fires_again<W: Word>(
    #[values(0_i16, 0_i64)] _width: W,
) {
    let mut agent = toy::agent::<W>(&[CLEAR]);
    toy::sense(&mut agent, "see", "red");
    toy::sense(&mut agent, "want", "red");
    assert_eq!(firings(&mut agent), 1);
    toy::add_rule(&mut agent, FOUND);
    assert_eq!(firings(&mut agent), 1);
}

#[rstest]
fn too_few_cells_are_a_named_fault<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let fits = |cells| {
        let mut agent = toy::agent::<W>(&[FOUND, CLEAR]);
        agent.leave(cells);
        let fault = agent.fault_of(|agent| {
            toy::sense(agent, "see", "red");
            toy::sense(agent, "want", "red");
            assert_eq!(firings(agent), 2);
        });
        assert!(matches!(fault, None | Some(Fault::OutOfMemory)));
        fault.is_none()
    };
    let least = (0..60).find(|&cells| fits(cells)).unwrap();
    assert!(least > 4 && fits(least + 1));
}
