//! Actions, and the identifiers that they make.

use soarlet_foresight::{Birth, births};
use soarlet_kernel::{Kind, PreferenceKind, Symbol};
use soarlet_lang::{Action, Constant, Preference, Rule, Term, Value, Variable};

use super::condition::Source;
use super::{Compiler, Draft, Result};
use crate::births::letter_for;
use crate::view::HostWord;

/// The most new identifiers that a production can count in any word.
const MAX_NEW_IDENTIFIERS: usize = 500;

impl<W: HostWord> Compiler<'_, W> {
    pub(super) fn actions(&mut self, rule: &Rule) -> Result<Vec<Draft<W>>> {
        let mut drafts = Vec::new();
        for (action, birth) in rule.actions.iter().zip(births(rule)) {
            match action {
                Action::Call(call) => self.effect(call, &mut drafts)?,
                Action::Make {
                    id,
                    attribute,
                    value,
                    preference,
                    referent,
                    span,
                } => {
                    self.span = *span;
                    let kind = match birth.filter(|_| !self.kernel.lists_objects()) {
                        Some(Birth::Bearer) => PreferenceKind::BEARER,
                        Some(Birth::Innate) => PreferenceKind::INNATE,
                        None => self.preference(*preference, referent.as_ref()),
                    };
                    let id = self.variable(*id);
                    let (attribute, value) = (self.value(attribute)?.0, self.value(value)?.0);
                    let mut draft = Draft::new(kind, id, attribute, value);
                    if let Some(referent) = referent {
                        draft.operands[3] = self.value(referent)?.0;
                    }
                    if *preference == Preference::Worse {
                        draft.operands.swap(2, 3);
                    }
                    drafts.push(draft);
                }
            }
        }
        if rule.interrupt {
            drafts.push(Draft::bare(Kind::INTERRUPT));
        }
        Ok(drafts)
    }

    fn preference(&mut self, preference: Preference, referent: Option<&Value>) -> PreferenceKind {
        match (preference, referent) {
            (Preference::Acceptable, _) => PreferenceKind::ACCEPTABLE,
            (Preference::Require, _) => PreferenceKind::REQUIRE,
            (Preference::Reject, _) => PreferenceKind::REJECT,
            (Preference::Prohibit, _) => PreferenceKind::PROHIBIT,
            (Preference::Best, _) => PreferenceKind::BEST,
            (Preference::Worst, _) => PreferenceKind::WORST,
            (Preference::Better | Preference::Worse, _) => PreferenceKind::BETTER,
            (Preference::Reconsider, _) => PreferenceKind::RECONSIDER,
            (Preference::Indifferent, None) => PreferenceKind::INDIFFERENT,
            (Preference::Indifferent, Some(referent)) => {
                if !W::HOST
                    && matches!(
                        referent,
                        Value::Call(_) | Value::Term(Term::Constant(Constant::Integer(_)))
                    )
                {
                    self.note_host_only("a numeric-indifferent preference needs the host");
                }
                PreferenceKind::BINARY_INDIFFERENT
            }
        }
    }

    /// Binds the variables that no condition has to new identifiers, and returns their letters in
    /// the order in which they are made. That is the order of their names, since firmware compares
    /// identifiers by age.
    pub(super) fn bind_new_identifiers(&mut self, rule: &Rule) -> Result<Vec<u8>> {
        let mut new = Vec::new();
        for action in &rule.actions {
            let Action::Make {
                attribute,
                value,
                referent,
                ..
            } = action
            else {
                continue;
            };
            for field in [attribute, value].into_iter().chain(referent) {
                if let Value::Term(Term::Variable(variable)) = *field
                    && self.scope.look_up(variable).is_none()
                {
                    self.scope.bind(variable, Source::Operand(Symbol::NULL));
                    // A step of a dot path has no variable of its own to be named after.
                    let name = match attribute {
                        Value::Term(Term::Constant(Constant::Symbol(name)))
                            if rule.variables[variable.0].starts_with("v*") =>
                        {
                            name
                        }
                        _ => &rule.variables[variable.0],
                    };
                    new.push((letter_for(name), variable));
                }
            }
        }
        if !W::HOST && new.len() > MAX_NEW_IDENTIFIERS {
            return Err(self.problem("this rule makes too many identifiers for firmware"));
        }
        new.sort();
        // The kernel numbers them from the last one made.
        for (number, &(_, variable)) in (0..).zip(new.iter().rev()) {
            let operand = Symbol::new_identifier(W::truncate(number));
            self.scope.bind(variable, Source::Operand(operand));
        }
        Ok(new.into_iter().map(|(letter, _)| letter).collect())
    }

    pub(super) fn variable(&self, variable: Variable) -> Symbol<W> {
        let operand = self.scope.look_up(variable);
        operand.expect("a condition binds it, or it is a new identifier")
    }
}
