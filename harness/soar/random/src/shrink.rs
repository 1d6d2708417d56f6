//! Makes a case as small as it can be while something stays true of it.

use crate::Case;
use crate::case::{Condition, Rule};

/// A well-formed case that `is_interesting` holds of, and of no case one step smaller.
pub fn shrink<E>(
    mut case: Case,
    mut is_interesting: impl FnMut(&Case) -> Result<bool, E>,
) -> Result<Case, E> {
    loop {
        let before = case.clone();
        // After a step succeeds, the ones before it are unlikely to, until the next round.
        let mut step = 0;
        while let Some(smaller) = smaller_cases(&case).into_iter().nth(step) {
            if smaller.is_well_formed() && is_interesting(&smaller)? {
                case = smaller;
            } else {
                step += 1;
            }
        }
        if case == before {
            return Ok(case);
        }
    }
}

/// The list without each of its members in turn.
fn without_one<T: Clone>(list: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..list.len()).map(|index| [&list[..index], &list[index + 1..]].concat())
}

/// The list with each of its members in turn replaced by each of that member's smaller forms.
fn with_one_smaller<T: Clone>(list: &[T], smaller: fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let replace = |index: usize, member| [&list[..index], &[member], &list[index + 1..]].concat();
    (0..list.len())
        .flat_map(|index| {
            smaller(&list[index])
                .into_iter()
                .map(move |m| replace(index, m))
        })
        .collect()
}

fn smaller_cases(case: &Case) -> Vec<Case> {
    let with = |change: &dyn Fn(&mut Case)| {
        let mut smaller = case.clone();
        change(&mut smaller);
        smaller
    };
    let mut cases = vec![
        with(&|case| case.decisions = case.decisions.div_ceil(2)),
        with(&|case| case.decisions = case.decisions.max(2) - 1),
        with(&|case| case.learn = false),
        with(&|case| case.init.clear()),
        with(&|case| case.inputs.retain(|input| input.at <= case.decisions)),
    ];
    let quarter = case.rules.len().div_ceil(4).max(2);
    cases.extend((0..case.rules.len()).step_by(quarter).map(|start| {
        with(&|case| {
            drop(
                case.rules
                    .drain(start..case.rules.len().min(start + quarter)),
            )
        })
    }));
    cases.extend(without_one(&case.rules).map(|rules| Case {
        rules,
        ..case.clone()
    }));
    cases.extend(without_one(&case.chunks).map(|chunks| case.with_chunks(chunks)));
    cases.extend(without_one(&case.inputs).map(|inputs| Case {
        inputs,
        ..case.clone()
    }));
    cases.extend((2..=case.decisions).map(|skipped| {
        with(&|case| {
            case.decisions -= 1;
            let later = case.inputs.iter_mut().filter(|input| input.at >= skipped);
            later.for_each(|input| input.at -= 1);
        })
    }));
    let rules = with_one_smaller(&case.rules, smaller_rules).into_iter();
    cases.extend(rules.map(|rules| Case {
        rules,
        ..case.clone()
    }));
    cases.retain(|smaller| smaller != case);
    cases
}

fn smaller_rules(rule: &Rule) -> Vec<Rule> {
    let actions = without_one(&rule.actions).map(|actions| Rule {
        actions,
        ..rule.clone()
    });
    let conditions = smaller_scopes(&rule.conditions).into_iter();
    let conditions = conditions.map(|conditions| Rule {
        conditions,
        ..rule.clone()
    });
    let flag = rule.flag.map(|_| Rule {
        flag: None,
        ..rule.clone()
    });
    let smaller = actions.chain(conditions).chain(flag);
    smaller.filter(binds_its_values).collect()
}

/// A value that lost its condition would become a new identifier, whatever its attribute's type.
fn binds_its_values(rule: &Rule) -> bool {
    let actions = rule.actions.concat();
    let mut numbers = actions
        .split("<v")
        .skip(1)
        .filter_map(|rest| rest.split_once('>'));
    numbers.all(|(number, _)| {
        let variable = format!("<v{number}>");
        let binds =
            |c: &Condition| matches!(c, Condition::Clause(text) if text.contains(&variable));
        rule.conditions.iter().any(binds)
    })
}

fn smaller_scopes(scope: &[Condition]) -> Vec<Vec<Condition>> {
    let smaller_negations = |condition: &Condition| match condition {
        Condition::Clause(_) => Vec::new(),
        Condition::Negation(inner) => smaller_scopes(inner)
            .into_iter()
            .map(Condition::Negation)
            .collect(),
    };
    without_one(scope)
        .chain(with_one_smaller(scope, smaller_negations))
        .collect()
}
