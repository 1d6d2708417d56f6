//! Puts conditions and actions in an order in which every variable is bound before it is needed.
//!
//! `conditions` and `actions` know which orders are possible, and `cost` which is cheapest.
//! `profile` is what the whole program tells about each attribute.

mod actions;
mod conditions;
mod cost;
mod profile;

pub(crate) use profile::Profile;

use crate::diagnostic::{Problem, quoted};
use crate::parser::Draft;
use crate::{Action, Condition, Span, Variable};

/// A variable that no order binds in time, and the pattern or action that needs it.
struct Fault {
    variable: Variable,
    span: Span,
    kind: FaultKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FaultKind {
    UnconnectedCondition,
    UnboundReferent,
    UnconnectedAction,
    UnboundArgument,
}

/// The two sides of the rule, in order. Whether there are errors does not depend on `profile`.
pub(crate) fn order(
    draft: &Draft,
    profile: &Profile,
) -> Result<(Vec<Condition>, Vec<Action>), Vec<Problem>> {
    let rule = &draft.rule;
    if rule.conditions.iter().all(|c| c.positive().is_none()) {
        return Err(vec![
            Problem::error(rule.span, "this rule has no positive condition")
                .help("test the state for `^type state`, or `^superstate nil` for the top state"),
        ]);
    }
    let mut faults = Vec::new();
    let conditions = conditions::order(rule, profile, &mut faults);
    let actions = actions::order(rule, &mut faults);
    if faults.is_empty() {
        return Ok((conditions, actions));
    }
    faults.sort_by_key(|fault| fault.span.end);
    let mut reported = std::collections::HashSet::new();
    faults.retain(|fault| reported.insert((fault.variable, fault.kind)));
    faults.truncate(crate::limits::DIAGNOSTICS);
    Err(faults.iter().map(|fault| explain(fault, draft)).collect())
}

fn explain(fault: &Fault, draft: &Draft) -> Problem {
    let mention = draft
        .mentions
        .iter()
        .rfind(|(variable, span)| *variable == fault.variable && span.end <= fault.span.end);
    let (span, name) = match mention {
        Some((variable, span)) => (
            *span,
            quoted(&format!("<{}>", draft.rule.variables[variable.0])),
        ),
        None => (fault.span, "this identifier".to_owned()),
    };
    let (complaint, help) = match fault.kind {
        FaultKind::UnconnectedCondition => (
            "is not connected to a state",
            "make it a value in a positive condition that leads from a state, \
             or write `state` before it",
        ),
        FaultKind::UnboundReferent | FaultKind::UnboundArgument => (
            "is not bound",
            "bind it in a positive condition; a variable that only a negation tests is local to it",
        ),
        FaultKind::UnconnectedAction => (
            "is neither bound nor linked to an identifier that is",
            "bind it in a positive condition, or make it the value of another action",
        ),
    };
    Problem::error(span, format!("{name} {complaint}")).help(help)
}
