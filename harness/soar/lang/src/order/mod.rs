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

/// The two sides of the rule, in order, unless it has errors. Those and its warnings are added to
/// `problems`, and do not depend on `profile`.
pub(crate) fn order(
    draft: &Draft,
    profile: &Profile,
    problems: &mut Vec<Problem>,
) -> Option<(Vec<Condition>, Vec<Action>)> {
    let rule = &draft.rule;
    if rule.conditions.iter().all(|c| c.positive().is_none()) {
        problems.push(
            Problem::error(rule.span, "this rule has no positive condition")
                .help("test the state for `^type state`, or `^superstate nil` for the top state"),
        );
        return None;
    }
    let mut faults = Vec::new();
    let conditions = conditions::order(rule, profile, &mut faults);
    let actions = actions::order(rule, &mut faults);
    let is_sound = faults
        .iter()
        .all(|it| it.kind == FaultKind::UnconnectedCondition);
    faults.sort_by_key(|fault| fault.span.end);
    let mut reported = std::collections::HashSet::new();
    faults.retain(|fault| reported.insert((fault.variable, fault.kind)));
    faults.truncate(crate::limits::DIAGNOSTICS);
    problems.extend(faults.iter().map(|fault| explain(fault, draft)));
    is_sound.then_some((conditions, actions))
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
        FaultKind::UnconnectedCondition => {
            let rule = quoted(&draft.rule.name);
            let message = format!("{name} in {rule} is not connected to a state");
            return Problem::warning(span, message).help(
                "it is tried against every identifier that could match, which is slow; \
                 make it a value in a condition that leads from a state",
            );
        }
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
