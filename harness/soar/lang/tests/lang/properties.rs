//! Ordering random rules keeps its promises, and does not change what they match.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use soarlet_lang::{Condition, Constant, Pattern, Relation, Term, Test};

/// Values are numbers below this. Every one may be an identifier, and those below `STATES` are states.
const VALUES: i64 = 3;
const STATES: i64 = 2;
const VARIABLES: usize = 4;

type Element = [i64; 3];
type Comparison = fn(&i64, &i64) -> bool;
const RELATIONS: [(&str, Relation, Comparison); 5] = [
    ("<>", Relation::NotEqual, i64::ne),
    ("<", Relation::Less, i64::lt),
    ("<=", Relation::LessOrEqual, i64::le),
    (">", Relation::Greater, i64::gt),
    (">=", Relation::GreaterOrEqual, i64::ge),
];

/// A condition as written. Variables are numbers, and those below `STATES` are tested to be states.
#[derive(Clone, Debug)]
enum Written {
    Pattern {
        id: usize,
        attribute: i64,
        value: usize,
        comparison: Option<(usize, usize)>,
    },
    /// Starts with a pattern, so that it is never a double negation.
    Negation(Vec<Written>),
}

fn pattern() -> impl Strategy<Value = Written> {
    let id = prop_oneof![0..STATES as usize, 0..VARIABLES];
    let comparison = prop::option::weighted(0.3, (0..RELATIONS.len(), 0..VARIABLES));
    (id, 0..2_i64, 0..VARIABLES, comparison).prop_map(|(id, attribute, value, comparison)| {
        Written::Pattern {
            id,
            attribute,
            value,
            comparison,
        }
    })
}

fn scope(depth: u32) -> BoxedStrategy<Vec<Written>> {
    let other = match depth {
        0 => pattern().boxed(),
        _ => prop_oneof![2 => pattern(), 1 => scope(depth - 1).prop_map(Written::Negation)].boxed(),
    };
    (
        pattern(),
        prop::collection::vec(other, 0..=1 + 2 * depth as usize),
    )
        .prop_map(|(first, rest)| [vec![first], rest].concat())
        .boxed()
}

fn source(scope: &[Written]) -> String {
    let condition = |written: &Written| match written {
        Written::Negation(inner) => format!("-{{{}}}", source(inner)),
        Written::Pattern {
            id,
            attribute,
            value,
            comparison,
        } => {
            let state = if *id < STATES as usize { "state" } else { "" };
            let comparison = comparison.map(|(r, other)| format!("{} <{other}>", RELATIONS[r].0));
            format!(
                "({state} <{id}> ^{attribute} {{ {} <{value}> }})",
                comparison.unwrap_or_default()
            )
        }
    };
    scope.iter().map(condition).collect()
}

type Bindings = BTreeMap<usize, i64>;

/// The meaning of a scope, in no order: every assignment to its variables that satisfies it.
fn solutions(
    scope: &[Written],
    outer: &Bindings,
    memory: &BTreeSet<Element>,
) -> BTreeSet<Bindings> {
    let mut assignments = BTreeSet::from([outer.clone()]);
    for written in scope {
        let Written::Pattern { id, value, .. } = written else {
            continue;
        };
        for variable in [*id, *value] {
            let extend = |bindings: Bindings| {
                (0..VALUES).map(move |value| {
                    let mut bindings = bindings.clone();
                    bindings.entry(variable).or_insert(value);
                    bindings
                })
            };
            assignments = assignments.into_iter().flat_map(extend).collect();
        }
    }
    assignments.retain(|b| {
        scope.iter().all(|written| match written {
            Written::Negation(inner) => solutions(inner, b, memory).is_empty(),
            Written::Pattern {
                id,
                attribute,
                value,
                comparison,
            } => {
                memory.contains(&[b[id], *attribute, b[value]])
                    && (*id >= STATES as usize || b[id] < STATES)
                    && comparison.is_none_or(|(r, other)| RELATIONS[r].2(&b[value], &b[&other]))
            }
        })
    });
    assignments
}

/// Matches ordered conditions from left to right, and panics where a promise is broken.
struct Matcher<'a> {
    variables: &'a [String],
    memory: &'a BTreeSet<Element>,
}

impl Matcher<'_> {
    fn scope(&self, conditions: &[Condition], bindings: Bindings) -> BTreeSet<Bindings> {
        conditions
            .iter()
            .fold(BTreeSet::from([bindings]), |matches, condition| {
                let each = matches.into_iter();
                match condition {
                    Condition::Positive(p) => each.flat_map(|b| self.pattern(p, &b)).collect(),
                    Condition::Negative(p) => {
                        each.filter(|b| self.pattern(p, b).is_empty()).collect()
                    }
                    Condition::NegatedConjunction(inner) => each
                        .filter(|b| self.scope(inner, b.clone()).is_empty())
                        .collect(),
                }
            })
    }

    fn pattern(&self, pattern: &Pattern, bindings: &Bindings) -> Vec<Bindings> {
        let matches = self.memory.iter().filter_map(|element| {
            let mut bindings = bindings.clone();
            let mut fields = [&pattern.id, &pattern.attribute, &pattern.value]
                .into_iter()
                .zip(element);
            fields
                .all(|(tests, field)| {
                    tests
                        .iter()
                        .all(|test| self.test(test, field, &mut bindings))
                })
                .then_some(bindings)
        });
        matches.collect()
    }

    fn test(&self, test: &Test, field: &i64, bindings: &mut Bindings) -> bool {
        match test {
            Test::State => *field < STATES,
            Test::Compare(Relation::Equal, Term::Constant(Constant::Integer(n))) => field == n,
            Test::Compare(Relation::Equal, Term::Variable(v)) => {
                bindings.entry(self.number(v.0)).or_insert(*field) == field
            }
            Test::Compare(relation, Term::Variable(v)) => {
                let (_, _, holds) = RELATIONS.iter().find(|r| r.1 == *relation).unwrap();
                holds(field, &bindings[&self.number(v.0)])
            }
            other => panic!("{other:?} was not written"),
        }
    }

    fn number(&self, index: usize) -> usize {
        self.variables[index].parse().unwrap()
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 1_000,
        max_global_rejects: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn ordering_and_printing_keep_the_meaning(
        written in scope(2),
        memory in prop::collection::btree_set([0..VALUES, 0..2, 0..VALUES], 4..14),
    ) {
        // Outside negations, `state` is dropped where a condition leads to the identifier.
        let leads_to_state = |w: &Written| matches!(w, Written::Pattern { value, .. } if *value < STATES as usize);
        prop_assume!(!written.iter().any(leads_to_state));
        let loaded = soarlet_lang::parse("random", &format!("sp {{r {} -->}}", source(&written)));
        prop_assume!(loaded.is_ok());
        let rule = loaded.unwrap().rules.remove(0);
        let expected = solutions(&written, &Bindings::new(), &memory);
        for rule in [crate::last_rule(&rule.to_string()), rule] {
            let matcher = Matcher { variables: &rule.variables, memory: &memory };
            prop_assert_eq!(&matcher.scope(&rule.conditions, Bindings::new()), &expected, "{}", rule);
        }
    }
}
