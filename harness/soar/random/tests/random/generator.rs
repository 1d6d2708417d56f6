//! The generator and the shrinker.

use std::convert::Infallible;

use rstest::rstest;
use soarlet_random::{Case, Family, generate, shrink};

#[rstest]
fn a_seed_gives_one_well_formed_agent(
    #[values(Family::Flat, Family::Substates, Family::Chunking)] family: Family,
) {
    for seed in 0..10 {
        let case = generate(family, seed);
        assert!(case.is_well_formed() && case.shuffled(1).is_well_formed());
        assert_eq!(case, generate(family, seed));
        assert_ne!(case, generate(family, seed + 1));
    }
}

#[test]
fn shrinking_leaves_only_what_matters() {
    let proposes = |case: &Case| Ok::<_, Infallible>(case.agent().contains("^operator <o>"));
    let Ok(smallest) = shrink(generate(Family::Flat, 1), proposes);
    let text = smallest.agent();
    let rules = soarlet_lang::parse("smallest", &text).unwrap().rules;
    // One condition and one action, which may give its operator a second preference.
    let sizes = (
        rules.len(),
        rules[0].conditions.len(),
        text.matches('^').count(),
    );
    assert_eq!(sizes, (1, 1, 2), "{text}");
}
