//! The Rete against a matcher that tries every element for every condition.
//!
//! Each rule puts its variables' values on the output link, so the output link's objects are the
//! Rete's matches. Rules share nodes, and the input gains and loses elements at every decision.

use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use soarlet_agent::{Change, Configuration, RowKind, Value};

use crate::support::{BRICK, of_rules};

const OBJECTS: [&str; 2] = ["p", "q"];
const ATTRIBUTES: [&str; 2] = ["a", "b"];
const RELATIONS: [&str; 5] = ["<>", "<", "<=", ">", ">="];
const VARIABLES: usize = 3;

/// An object under the input link, an attribute and a value.
type Element = (&'static str, &'static str, i64);
type Bindings = [Option<i64>; VARIABLES];

#[derive(Clone, Debug)]
enum Test {
    Constant(i64),
    OneOf(i64, i64),
    /// Binds the variable, or tests it if it is bound.
    Variable(usize),
    /// Passes anything if the variable is not bound.
    Compare(&'static str, usize),
}

/// An object, an attribute or any, and a test.
#[derive(Clone, Debug)]
struct Pattern(&'static str, Option<&'static str>, Test);

#[derive(Clone, Debug)]
enum Condition {
    Positive(Pattern),
    Negative(Pattern),
    Conjunction(Vec<Condition>),
}

fn pattern() -> impl Strategy<Value = Pattern> {
    let test = prop_oneof![
        1 => (0..3_i64).prop_map(Test::Constant),
        1 => (0..3_i64, 0..3_i64).prop_map(|(a, b)| Test::OneOf(a, b)),
        4 => (0..VARIABLES).prop_map(Test::Variable),
        2 => (select(&RELATIONS), 0..VARIABLES).prop_map(|(sign, v)| Test::Compare(sign, v)),
    ];
    let attribute = proptest::option::weighted(0.85, select(&ATTRIBUTES));
    (select(&OBJECTS), attribute, test).prop_map(|(o, a, test)| Pattern(o, a, test))
}

/// Negations come last, since in Soar a later condition would bind their variables.
fn conditions(nesting: u32) -> BoxedStrategy<Vec<Condition>> {
    let mut negation = pattern().prop_map(Condition::Negative).boxed();
    if nesting > 0 {
        let conjunction = conditions(nesting - 1).prop_map(Condition::Conjunction);
        negation = prop_oneof![negation, conjunction].boxed();
    }
    let positives = vec(pattern().prop_map(Condition::Positive), 1..3);
    (positives, vec(negation, 0..3))
        .prop_map(|(a, b)| [a, b].concat())
        .boxed()
}

/// The source of `conditions`. `bound` gains the variables that they bind.
fn source(conditions: &[Condition], bound: &mut BTreeSet<usize>, blanks: &mut u32) -> String {
    let mut text = String::new();
    for condition in conditions {
        text += &match condition {
            Condition::Positive(pattern) => pattern.source(bound, blanks),
            Condition::Negative(pattern) => {
                format!("-{}", pattern.source(&mut bound.clone(), blanks))
            }
            Condition::Conjunction(inner) => {
                format!("-{{{}}}", source(inner, &mut bound.clone(), blanks))
            }
        };
    }
    text
}

impl Pattern {
    fn source(&self, bound: &mut BTreeSet<usize>, blanks: &mut u32) -> String {
        let Self(object, attribute, test) = self;
        *blanks += 1;
        let attribute = attribute.map_or(format!("<any{blanks}>"), str::to_owned);
        let test = match *test {
            Test::Constant(value) => value.to_string(),
            Test::OneOf(a, b) => format!("<< {a} {b} >>"),
            Test::Variable(variable) => {
                bound.insert(variable);
                format!("<v{variable}>")
            }
            Test::Compare(sign, variable) if bound.contains(&variable) => {
                format!("{sign} <v{variable}>")
            }
            Test::Compare(..) => format!("<blank{blanks}>"),
        };
        format!("(<{object}> ^{attribute} {test}) ")
    }

    fn extend(
        &self,
        mut bindings: Bindings,
        &(object, attribute, value): &Element,
    ) -> Option<Bindings> {
        let passes = match self.2 {
            Test::Constant(constant) => value == constant,
            Test::OneOf(a, b) => value == a || value == b,
            Test::Variable(variable) => *bindings[variable].get_or_insert(value) == value,
            Test::Compare(sign, variable) => bindings[variable].is_none_or(|other| match sign {
                "<>" => value != other,
                "<" => value < other,
                "<=" => value <= other,
                ">" => value > other,
                _ => value >= other,
            }),
        };
        (passes && self.0 == object && self.1.is_none_or(|wanted| wanted == attribute))
            .then_some(bindings)
    }
}

fn matches(
    conditions: &[Condition],
    bindings: Bindings,
    memory: &BTreeSet<Element>,
) -> Vec<Bindings> {
    let Some((first, rest)) = conditions.split_first() else {
        return vec![bindings];
    };
    let extensions = |pattern: &Pattern| {
        Vec::from_iter(
            memory
                .iter()
                .filter_map(|element| pattern.extend(bindings, element)),
        )
    };
    let longer = match first {
        Condition::Positive(pattern) => extensions(pattern),
        Condition::Negative(pattern) if extensions(pattern).is_empty() => vec![bindings],
        Condition::Conjunction(inner) if matches(inner, bindings, memory).is_empty() => {
            vec![bindings]
        }
        _ => Vec::new(),
    };
    longer
        .into_iter()
        .flat_map(|longer| matches(rest, longer, memory))
        .collect()
}

/// A match as one number, which the rule works out too.
fn code(bindings: Bindings) -> i64 {
    bindings
        .iter()
        .fold(0, |code, value| 10 * code + value.unwrap_or(9))
}

fn rule(number: usize, conditions: &[Condition]) -> String {
    let mut bound = BTreeSet::new();
    let conditions = source(conditions, &mut bound, &mut 0);
    let [a, b, c] = [0, 1, 2].map(|v| {
        if bound.contains(&v) {
            format!("<v{v}>")
        } else {
            "9".to_owned()
        }
    });
    format!(
        "sp {{rule{number} (state <s> ^io <io>) (<io> ^input-link <in> ^output-link <out>)
             (<in> ^p <p> ^q <q>) {conditions}
             --> (<out> ^rule{number}.code (+ (* 100 {a}) (* 10 {b}) {c}))}}\n"
    )
}

fn input(memory: &BTreeSet<Element>) -> Change {
    let slot = |object, attribute: &str| {
        let elements = memory
            .iter()
            .filter(|&&(o, a, _)| (o, a) == (object, attribute));
        (
            attribute.to_owned(),
            elements.map(|element| Value::Integer(element.2)).collect(),
        )
    };
    let object = |name: &'static str| {
        let slots = ATTRIBUTES.map(|attribute| slot(name, attribute));
        (name.to_owned(), vec![Value::Object(slots.into())])
    };
    Change {
        set: OBJECTS.map(object).into(),
        ..Change::default()
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_rete_finds_exactly_the_matches(
        rules in vec(conditions(2), 1..6),
        flips in vec(vec((select(&OBJECTS), select(&ATTRIBUTES), 0..3_i64), 1..5), 15),
        configuration in select(&[Configuration::Host, BRICK]),
    ) {
        let text: String = rules.iter().enumerate().map(|(n, conditions)| rule(n, conditions)).collect();
        let mut agent = of_rules(&text, 1).agent(configuration).unwrap();
        let mut memory = BTreeSet::new();
        let mut found = BTreeMap::<(String, String), i32>::new();
        for elements in flips {
            for element in elements {
                memory = &memory ^ &BTreeSet::from([element]);
                agent.apply(&input(&memory));
            }
            let decision = agent.decide();
            prop_assert_eq!(decision.end, None);
            for row in decision.rows.iter().filter(|row| row.subject.ends_with(".code")) {
                let change = if row.event == RowKind::Output { 1 } else { -1 };
                *found.entry((row.subject.clone(), row.value.clone())).or_default() += change;
            }
            found.retain(|_, count| *count != 0);

            let mut expected = BTreeMap::new();
            for (number, conditions) in rules.iter().enumerate() {
                for bindings in matches(conditions, Bindings::default(), &memory) {
                    let pair = (format!("rule{number}.code"), code(bindings).to_string());
                    *expected.entry(pair).or_default() += 1;
                }
            }
            prop_assert_eq!(&found, &expected, "{}", text);
        }
    }
}
