//! Orders actions so that a new identifier is linked in before it is augmented or passed on.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, FaultKind};
use crate::rule::binders;
use crate::{Action, Call, Condition, Pattern, Rule, Term, Value, Variable};

/// The actions as written, except that each waits for the variables it needs.
pub(super) fn order(rule: &Rule, faults: &mut Vec<Fault>) -> Vec<Action> {
    let positives = rule.conditions.iter().filter_map(Condition::positive);
    let mut known: FxHashSet<_> = positives
        .flat_map(Pattern::fields)
        .flat_map(binders)
        .collect();
    let mut waiting: FxHashMap<Variable, Vec<(&Action, Vec<Fault>)>> = FxHashMap::default();
    let mut ordered = Vec::new();
    for action in &rule.actions {
        let mut ready = VecDeque::from([(action, needs(action))]);
        while let Some((action, mut needs)) = ready.pop_front() {
            while needs
                .pop_if(|need| known.contains(&need.variable))
                .is_some()
            {}
            if let Some(need) = needs.last() {
                waiting
                    .entry(need.variable)
                    .or_default()
                    .push((action, needs));
                continue;
            }
            ordered.push(action.clone());
            for variable in names(action).filter(|variable| known.insert(*variable)) {
                ready.extend(waiting.remove(&variable).unwrap_or_default());
            }
        }
    }
    // An identifier that a stuck action would have linked in is not a fault of its own.
    let mut stuck: Vec<_> = waiting.into_values().flatten().collect();
    let linked: FxHashSet<_> = stuck.iter().flat_map(|(action, _)| names(action)).collect();
    let mut unmet: Vec<_> = stuck.drain(..).flat_map(|(_, needs)| needs).collect();
    unmet.retain(|need| !known.contains(&need.variable));
    if unmet.iter().any(|need| !linked.contains(&need.variable)) {
        unmet.retain(|need| !linked.contains(&need.variable));
    }
    unmet.sort_by_key(|need| need.variable);
    faults.extend(unmet);
    ordered
}

fn fields(action: &Action) -> impl Iterator<Item = &Value> {
    let fields = match action {
        Action::Make {
            attribute,
            value,
            referent,
            ..
        } => [Some(attribute), Some(value), referent.as_ref()],
        Action::Call(_) => [None; 3],
    };
    fields.into_iter().flatten()
}

/// The variables that an action makes new identifiers for, unless they are known.
fn names(action: &Action) -> impl Iterator<Item = Variable> {
    fields(action)
        .filter_map(Value::term)
        .filter_map(Term::variable)
}

/// The variables that an action needs, each as the fault to report if it stays unknown.
fn needs(action: &Action) -> Vec<Fault> {
    let mut needs = Vec::new();
    match action {
        Action::Make { id, span, .. } => needs.push(Fault {
            variable: *id,
            span: *span,
            kind: FaultKind::UnconnectedAction,
        }),
        Action::Call(call) => arguments(call, &mut needs),
    }
    for field in fields(action) {
        if let Value::Call(call) = field {
            arguments(call, &mut needs);
        }
    }
    needs
}

fn arguments(call: &Call, needs: &mut Vec<Fault>) {
    for argument in &call.arguments {
        match argument {
            Value::Call(inner) => arguments(inner, needs),
            Value::Term(term) => needs.extend(term.variable().map(|variable| Fault {
                variable,
                span: call.span,
                kind: FaultKind::UnboundArgument,
            })),
        }
    }
}
