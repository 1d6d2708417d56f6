//! What a run shows at each watch level.

use soarlet_agent::{Row, RowKind};
use soarlet_inspect::{Event, Phase, Preference, State, Symbol};

use super::Say;

pub(super) const DECISIONS: u8 = 1;
const PHASES: u8 = 2;
const FIRINGS: u8 = 3;
const ELEMENTS: u8 = 4;
pub(super) const PREFERENCES: u8 = 5;

pub(super) fn describe(level: u8) -> String {
    let shown = [
        "writes",
        "decisions",
        "phases",
        "firings",
        "elements",
        "preferences",
    ];
    format!("Level {level}: {}.", shown[..=level.into()].join(", "))
}

pub(super) fn event(event: &Event, decision: u64, level: u8, say: &mut Say) {
    let line = match event {
        Event::Wrote(text) => return text.lines().filter(|line| !line.is_empty()).for_each(say),
        Event::Selected(depth, operator, name) if level >= DECISIONS => {
            let line = operator_line(*depth, operator, name.as_ref());
            format!("{decision:>6}: {line}")
        }
        Event::Impasse(depth, state) if level >= DECISIONS => {
            format!("{decision:>6}: {}", state_line(*depth, state))
        }
        Event::Learned(chunk) if level >= DECISIONS => format!("Learned {chunk}"),
        Event::Phase(phase) if level >= PHASES => format!("--- {} phase ---", phase_name(*phase)),
        Event::Fired(rule) if level >= FIRINGS => format!("Firing {rule}"),
        Event::Retracted(rule) if level >= FIRINGS => format!("Retracting {rule}"),
        Event::Added(element) if level >= ELEMENTS => format!("=>WM: {element}"),
        Event::Removed(element) if level >= ELEMENTS => format!("<=WM: {element}"),
        Event::Preferred(made) if level >= PREFERENCES => {
            format!(
                " --> {} {}",
                preference(made, Symbol::to_string),
                support(made)
            )
        }
        _ => return,
    };
    say(&line);
}

pub(super) fn outputs(rows: &[Row], level: u8, say: &mut Say) {
    for row in rows.iter().filter(|_| level >= DECISIONS) {
        let arrow = if row.event == RowKind::Output {
            "=>"
        } else {
            "<="
        };
        say(&format!("{arrow}output: ^{} {}", row.subject, row.value));
    }
}

pub(super) fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Input => "input",
        Phase::Propose => "propose",
        Phase::Decide => "decide",
        Phase::Apply => "apply",
        Phase::Output => "output",
    }
}

pub(super) fn state_line(depth: usize, state: &State) -> String {
    let margin = "   ".repeat(depth - 1);
    match &state.impasse {
        Some(impasse) => format!("{margin}==>S: {} ({impasse})", state.id),
        None => format!("{margin}==>S: {}", state.id),
    }
}

pub(super) fn operator_line(depth: usize, operator: &Symbol, name: Option<&Symbol>) -> String {
    format!("{}O: {}", "   ".repeat(depth), named(operator, name))
}

/// An operator with its name, such as `O1 (move)`.
pub(super) fn named(operator: &Symbol, name: Option<&Symbol>) -> String {
    name.map_or_else(
        || operator.to_string(),
        |name| format!("{operator} ({name})"),
    )
}

/// A preference as an action, with its value and referent as `show` gives them.
pub(super) fn preference(preference: &Preference, show: impl Fn(&Symbol) -> String) -> String {
    let element = &preference.element;
    let referent = preference.referent.as_ref();
    format!(
        "({} ^{} {} {}{})",
        element.id,
        element.attribute,
        show(&element.value),
        preference.kind.sign(),
        referent.map_or(String::new(), |it| format!(" {}", show(it))),
    )
}

pub(super) fn support(preference: &Preference) -> &'static str {
    if preference.o_supported { ":O" } else { ":I" }
}
