//! Proposing in Soar's order, for `indifferent-selection --first` and `--last`.
//!
//! Those take operators in the order of their proposal. Within a wave, Soar makes the preferences
//! of its oldest match first, last action first, and the kernel fires its newest match first. So
//! for such an agent the match is run as a mirror image of Soar's: the rules are added last to
//! first, after the top state as in Soar, and the kernel takes its tokens oldest first.
//!
//! Other agents keep the plain order, on which their seeded random choices depend.

use soarlet_lang::{Action, Program, Selection};

use super::call::has_effect;

/// `program` back to front, if it selects by order.
pub(crate) fn mirror(program: &Program) -> Option<Program> {
    if let Selection::Random(_) = program.settings.selection {
        return None;
    }
    let mut program = program.clone();
    program.rules.reverse();
    for rule in &mut program.rules {
        // The calls that have effects keep their order.
        let plain = rule.actions.extract_if(.., |action| match action {
            Action::Make {
                attribute, value, ..
            } => !has_effect(attribute) && !has_effect(value),
            Action::Call(_) => false,
        });
        let plain = Vec::from_iter(plain);
        rule.actions.extend(plain.into_iter().rev());
    }
    Some(program)
}
