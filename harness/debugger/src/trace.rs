//! How the things in a run are spelt.

use soarlet_inspect::{Event, Matched, Phase, Preference, State, Symbol, Wme};

/// How much is shown of the elements that a rule matched.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    None,
    Timetags,
    Elements,
}

impl Detail {
    pub fn of(timetags: bool, elements: bool) -> Self {
        match (timetags, elements) {
            (_, true) => Self::Elements,
            (true, _) => Self::Timetags,
            _ => Self::None,
        }
    }

    /// What follows the name of the rule.
    pub fn show(self, matched: &Matched) -> String {
        let each = matched.iter().map(|wme| match self {
            Self::None => String::new(),
            Self::Timetags => format!(" {}", wme.timetag),
            Self::Elements => format!("\n    {wme}"),
        });
        each.collect()
    }

    /// An element, with its timetag if timetags are shown at all.
    pub fn element(self, wme: &Wme) -> String {
        match self {
            Self::None => wme.element.to_string(),
            _ => wme.to_string(),
        }
    }
}

/// What a decide phase did, if `event` is that.
pub(super) fn decision_line(event: &Event) -> Option<String> {
    match event {
        Event::Selected(depth, operator, name) => {
            Some(operator_line(*depth, operator, name.as_ref()))
        }
        Event::Impasse(depth, state) => Some(state_line(*depth, state)),
        _ => None,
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
