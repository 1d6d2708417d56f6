//! The inputs that an agent's rules test, and the values near those that they test for.

use std::collections::{BTreeMap, BTreeSet};

use soarlet_agent::Value;
use soarlet_lang::{
    self as lang, Action, Condition, Constant, Pattern, Program, Relation, Rule, Term, Test,
    Variable,
};

use crate::script::{Edit, Path, Script};

/// No longer path is followed, and no attribute is taken to hold more inputs.
const LONGEST_PATH: usize = 4;
const MOST_PATHS: usize = 16;
/// How often a copy of an input is followed through a further rule.
const COPIES: usize = 4;

type Paths = BTreeSet<Path>;

/// An input, and what it may be set to.
pub type Choices = (Path, Vec<Vec<Value>>);

/// For each input that a rule tests, the values that pass its tests against constants.
pub type Aim = Vec<Choices>;

#[derive(Debug, Default)]
pub struct Alphabet {
    /// What each input may be set to. An empty list of values takes it away.
    pub inputs: Aim,
    /// One for each rule that tests any input.
    pub aims: Vec<Aim>,
}

/// One condition on one input.
struct Use<'a> {
    path: Path,
    tests: &'a [Test],
    is_negated: bool,
}

impl Alphabet {
    /// `given` has the scenario's own inputs, and `allows` says what an input can be.
    pub fn of(program: &Program, given: &Script, allows: impl Fn(&Path, &[Value]) -> bool) -> Self {
        let mut copies = BTreeMap::from([("input-link", Paths::from([Path::new()]))]);
        for rule in std::iter::repeat_n(&program.rules, COPIES).flatten() {
            note_copies(rule, &mut copies);
        }
        let uses = Vec::from_iter(program.rules.iter().map(|rule| uses(rule, &copies).1));
        let mut inputs = BTreeMap::<Path, Vec<Vec<Value>>>::new();
        for of_rule in &uses {
            for it in of_rule {
                // A variable that two inputs share brings each the values of the other.
                let shares = |other: &&Use| {
                    variables(other.tests)
                        .any(|shared| variables(it.tests).any(|own| own == shared))
                };
                let tests = of_rule
                    .iter()
                    .filter(shares)
                    .chain([it])
                    .flat_map(|it| it.tests);
                let values = inputs.entry(it.path.clone()).or_default();
                values.extend(tests.flat_map(near).map(|value| vec![value]));
                values.extend(it.is_negated.then(Vec::new));
            }
        }
        let paths = Paths::from_iter(inputs.keys().cloned());
        inputs.retain(|path, _| {
            !paths
                .iter()
                .any(|other| other.len() > path.len() && other.starts_with(path))
        });
        for edit in given.edits() {
            if let Edit::Set(path, values) = edit
                && let Some(known) = inputs.get_mut(path)
            {
                known.push(values.clone());
            }
        }
        for (path, values) in &mut inputs {
            if !values
                .iter()
                .flatten()
                .any(|it| matches!(it, Value::Symbol(_)))
            {
                values.extend([0, 1, 2, 100, 1023].map(|it| vec![Value::Integer(it)]));
            }
            let mut seen = BTreeSet::new();
            values.retain(|it| allows(path, it) && seen.insert(format!("{it:?}")));
            // Any other value, so that a test of a lone symbol can fail.
            values.extend((values.len() == 1 && allows(path, &[])).then(Vec::new));
        }
        inputs.retain(|_, values| !values.is_empty());
        let aim = |of_rule: &Vec<Use>| {
            let paths = Paths::from_iter(of_rule.iter().map(|it| it.path.clone()));
            Aim::from_iter(paths.into_iter().filter_map(|path| {
                let suits = |values: &&Vec<Value>| {
                    let mut own = of_rule.iter().filter(|it| it.path == path);
                    own.all(|it| {
                        values
                            .iter()
                            .any(|value| it.tests.iter().all(|test| passes(test, value)))
                            != it.is_negated
                    })
                };
                let values = Vec::from_iter(inputs.get(&path)?.iter().filter(suits).cloned());
                (!values.is_empty()).then_some((path, values))
            }))
        };
        Self {
            aims: uses.iter().map(aim).filter(|it| !it.is_empty()).collect(),
            inputs: inputs.into_iter().collect(),
        }
    }
}

fn patterns<'a>(conditions: &'a [Condition], is_negated: bool, all: &mut Vec<(&'a Pattern, bool)>) {
    for condition in conditions {
        match condition {
            Condition::Positive(pattern) => all.push((pattern, is_negated)),
            Condition::Negative(pattern) => all.push((pattern, !is_negated)),
            Condition::NegatedConjunction(inner) => patterns(inner, !is_negated, all),
        }
    }
}

/// The inputs that each variable of a rule may stand for, and its conditions on inputs.
fn uses<'a>(
    rule: &'a Rule,
    copies: &BTreeMap<&str, Paths>,
) -> (BTreeMap<Variable, Paths>, Vec<Use<'a>>) {
    let (mut all, mut bound, mut uses) = (Vec::new(), BTreeMap::<_, Paths>::new(), Vec::new());
    patterns(&rule.conditions, false, &mut all);
    for (pattern, is_negated) in all {
        let above = Vec::from_iter(equals(&pattern.id).flat_map(|it| bound.get(&it)).flatten());
        let names = pattern
            .attribute
            .iter()
            .flat_map(near)
            .filter_map(|it| match it {
                Value::Symbol(name) => Some(name),
                _ => None,
            });
        let paths = names.flat_map(|name| match above.is_empty() {
            true => Vec::from_iter(copies.get(&*name).into_iter().flatten().cloned()),
            false => Vec::from_iter(
                above
                    .iter()
                    .map(|path| [path, std::slice::from_ref(&name)].concat()),
            ),
        });
        let paths = Paths::from_iter(
            paths
                .filter(|path| path.len() <= LONGEST_PATH)
                .take(MOST_PATHS),
        );
        for variable in equals(&pattern.value).filter(|_| !paths.is_empty()) {
            bound.entry(variable).or_insert(paths.clone());
        }
        let paths = paths.into_iter().filter(|path| !path.is_empty());
        uses.extend(paths.map(|path| Use {
            path,
            tests: &pattern.value,
            is_negated,
        }));
    }
    (bound, uses)
}

/// Notes the attributes to which a rule copies inputs, or what it computes from them.
fn note_copies<'a>(rule: &'a Rule, copies: &mut BTreeMap<&'a str, Paths>) {
    let bound = uses(rule, copies).0;
    for action in &rule.actions {
        let Action::Make {
            attribute: lang::Value::Term(Term::Constant(Constant::Symbol(name))),
            value,
            ..
        } = action
        else {
            continue;
        };
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match value {
                lang::Value::Call(call) => pending.extend(&call.arguments),
                lang::Value::Term(Term::Variable(variable)) => {
                    let known = copies.entry(name).or_default();
                    let room = MOST_PATHS.saturating_sub(known.len());
                    known.extend(
                        bound
                            .get(variable)
                            .into_iter()
                            .flatten()
                            .take(room)
                            .cloned(),
                    );
                }
                lang::Value::Term(Term::Constant(_)) => {}
            }
        }
    }
}

fn variables(tests: &[Test]) -> impl Iterator<Item = Variable> {
    tests.iter().filter_map(|test| match test {
        Test::Compare(_, Term::Variable(variable)) => Some(*variable),
        _ => None,
    })
}

fn equals(tests: &[Test]) -> impl Iterator<Item = Variable> {
    tests.iter().filter_map(|test| match test {
        Test::Compare(Relation::Equal, Term::Variable(variable)) => Some(*variable),
        _ => None,
    })
}

/// The constants of a test, and the integers on both sides of its numbers.
fn near(test: &Test) -> Vec<Value> {
    let constants = match test {
        Test::Compare(_, Term::Constant(constant)) => std::slice::from_ref(constant),
        Test::OneOf(constants) => constants,
        _ => &[],
    };
    let around =
        |number: i64| Vec::from([-1, 0, 1].map(|step| Value::Integer(number.saturating_add(step))));
    Vec::from_iter(constants.iter().flat_map(|constant| match constant {
        Constant::Symbol(name) => vec![Value::Symbol(name.clone())],
        Constant::Integer(number) => around(*number),
        Constant::Float(number) => around(*number as i64),
    }))
}

/// Whether a value may pass a test. One against a variable is left to chance.
fn passes(test: &Test, value: &Value) -> bool {
    let order = |constant: &Constant| match (value, constant) {
        (Value::Integer(value), Constant::Integer(number)) => Some(value.cmp(number)),
        (Value::Symbol(value), Constant::Symbol(name)) => Some(value.cmp(name)),
        _ => None,
    };
    match test {
        Test::OneOf(constants) => constants
            .iter()
            .any(|it| order(it).is_some_and(|it| it.is_eq())),
        Test::Compare(relation, Term::Constant(constant)) => match order(constant) {
            None => *relation == Relation::NotEqual,
            Some(order) => match relation {
                Relation::Equal => order.is_eq(),
                Relation::NotEqual => order.is_ne(),
                Relation::Less => order.is_lt(),
                Relation::LessOrEqual => order.is_le(),
                Relation::Greater => order.is_gt(),
                Relation::GreaterOrEqual => order.is_ge(),
                Relation::SameType => true,
            },
        },
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    /// The aim of the last rule.
    #[rstest]
    #[case("sp {a (state <s> ^io.input-link.x { > 5 < 7 }) --> (halt)}", "x: 6")]
    #[case(
        "sp {a (state <s> ^io.input-link <i>) (<i> ^ball.color << red blue >> -^y) --> (halt)}",
        "ball.color: red blue; y: none"
    )]
    #[case::through_a_copy_of_the_link(
        "sp {a (state <s> ^io.input-link <i>) --> (<s> ^in <i>)}\nsp {b (state <s> ^in.x 40) --> (halt)}",
        "x: 40"
    )]
    #[case::through_a_copy_of_the_value(
        "sp {a (state <s> ^io.input-link.x <v>) --> (<s> ^left <v>)}\nsp {b (state <s> ^left 40) --> (halt)}",
        "x: 40"
    )]
    fn a_rule_is_aimed_at_with_the_values_that_pass(#[case] rules: &str, #[case] expected: &str) {
        let program = soarlet_lang::parse("a.soar", rules).unwrap();
        let alphabet = Alphabet::of(&program, &Script::default(), |_, _| true);
        let spelt = |values: &Vec<Value>| match &values[..] {
            [Value::Integer(number)] => number.to_string(),
            [Value::Symbol(name)] => name.clone(),
            _ => "none".to_owned(),
        };
        let inputs = alphabet.aims.last().unwrap().iter().map(|(path, values)| {
            format!(
                "{}: {}",
                path.join("."),
                Vec::from_iter(values.iter().map(spelt)).join(" ")
            )
        });
        assert_eq!(Vec::from_iter(inputs).join("; "), expected);
    }
}
