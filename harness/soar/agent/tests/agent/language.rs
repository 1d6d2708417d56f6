//! What no trace from Soar can show.

use rstest::rstest;
use soarlet_agent::{Agent, Configuration, Options, RowKind};

use crate::support::BRICK;

fn agent(rules: &str, configuration: Configuration) -> Agent {
    let program = soarlet_lang::parse("test.soar", rules).unwrap();
    Agent::new(&program, &Options::default(), configuration).unwrap()
}

/// What each of so many decide phases did: an operator's name, or the depth of a new substate.
fn decisions(agent: &mut Agent, count: usize) -> Vec<String> {
    let decide = |_| match &agent.decide().rows[0] {
        row if row.event == RowKind::Select => row.subject.clone(),
        row => row.depth.unwrap().to_string(),
    };
    (0..count).map(decide).collect()
}

#[rstest]
#[case::is_selected_again("(state <s> ^operator <o>) --> (<s> ^operator <o> @)", "go go go go")]
#[case::with_its_proposal("(state <s> ^operator <o> +) --> (<s> ^operator <o> @)", "go go go go")]
#[case::has_i_support_in_an_application(
    "(state <s> ^operator <o> -^done) --> (<s> ^operator <o> @ ^done yes)",
    "go 2 3 4"
)]
#[case::has_i_support_despite_the_flag(
    ":o-support (state <s> ^operator <o> + -^done) --> (<s> ^operator <o> @ ^done yes)",
    "go 2 3 4"
)]
#[case::removes_the_substates(
    "(state <s> ^superstate.superstate <t>) (<t> ^operator <o>) --> (<t> ^operator <o> @)",
    "go 2 3 go 2 3"
)]
#[case::concerns_only_the_selected_operator(
    "(state <s> ^superstate nil) --> (<s> ^operator <p> + < @) (<p> ^name idle)",
    "go 2 3 4"
)]
fn reconsider(
    #[case] rule: &str,
    #[case] expected: &str,
    #[values(Configuration::Host, BRICK)] configuration: Configuration,
) {
    let propose = "(state <s> ^superstate nil) --> (<s> ^operator <o> +) (<o> ^name go)";
    let mut agent = agent(
        &format!("sp {{propose {propose}}} \n sp {{reconsider {rule}}}"),
        configuration,
    );
    let expected = Vec::from_iter(expected.split(' '));
    assert_eq!(decisions(&mut agent, expected.len()), expected);
}

#[test]
fn the_heap_grows_in_proportion_to_the_rules() {
    let heap_for = |count: u64| {
        let rule = |n| {
            format!(
                "sp {{rule*{n} (state <s> ^operator <o> ^task task-{} -^done-{n})
                   (<o> ^name step-{n} ^size {{ <x> > {n} }}) --> (<s> ^done-{n} (+ <x> 1))}}\n",
                n % 100
            )
        };
        agent(
            &String::from_iter((0..count).map(rule)),
            Configuration::Host,
        )
        .heap_bytes()
    };
    let [none, some, many] = [0, 1_000, 10_000].map(heap_for);
    assert!(
        many - none <= (some - none) * 21 / 2,
        "{none}, {some}, {many}"
    );
}

#[test]
fn random_numbers_cover_their_range_and_follow_the_seed() {
    let drawn = |seed: u32| {
        let calls = "(write (rand-int 2) | | (int (rand-float 2))) ".repeat(100);
        let rules = format!("srand {seed}; sp {{draw (state <s> ^superstate nil) --> {calls}}}");
        let mut agent = agent(&rules, Configuration::Host);
        Vec::from_iter(agent.decide().rows[1..].iter().map(|row| row.value.clone()))
    };
    assert_eq!(drawn(1), drawn(1));
    assert_ne!(drawn(1), drawn(2));
    let mut kinds = drawn(1);
    kinds.dedup();
    assert_eq!(kinds, ["0 0", "0 1", "1 0", "1 1", "2 0", "2 1"]);
}
