//! `print`: which of rules, the goal stack and working memory are meant.

use soarlet_lang::Rule;
use soarlet_model::Error;

use super::command::Print;
use super::moment::Moment;
use super::objects::Layout;
use super::trace;

impl Moment {
    /// `depth` is for a command that gives none.
    pub fn print(&self, what: &Print, depth: u64) -> Result<String, Error> {
        let layout = Layout {
            depth: what.depth.unwrap_or(depth),
            tree: what.tree,
            internal: what.internal,
            variables: what.varprint,
        };
        let mut parts = Vec::new();
        if what.stack || what.states || what.operators {
            parts.push(self.stack(
                what.states || !what.operators,
                what.operators || !what.states,
            ));
        }
        parts.extend(what.gds.then(|| self.dependencies()));
        let kinds = &what.kinds;
        let has_kind = kinds.all || kinds.chunks || kinds.user || kinds.defaults;
        let is_bare = parts.is_empty() && what.names.is_empty() && !kinds.justifications;
        if has_kind || is_bare {
            let rules = self.rules_of(kinds);
            let listed = Vec::from_iter(rules.map(|rule| self.listing(rule, what.full, what)));
            parts.push(match (listed.is_empty(), kinds.chunks) {
                (true, true) => "No chunks.".to_owned(),
                (true, false) => "No rules.".to_owned(),
                (false, _) => listed.join(if what.full { "\n\n" } else { "\n" }),
            });
        }
        let justifications = &self.memory.justifications;
        if kinds.justifications {
            let listed = justifications.iter().map(|it| {
                if what.full {
                    format!("{it}\n")
                } else {
                    it.name()
                }
            });
            parts.push(match justifications.is_empty() {
                true => "No justifications.".to_owned(),
                false => Vec::from_iter(listed).join("\n"),
            });
        }
        if what.names.first().is_some_and(|word| word.starts_with('(')) {
            parts.push(self.elements(&what.names, layout)?);
            return Ok(parts.join("\n"));
        }
        for word in &what.names {
            parts.push(match self.rule(word) {
                Err(_) if let Some(it) = justifications.iter().find(|it| it.name() == *word) => {
                    it.to_string()
                }
                Err(_) if Self::is_identifier(word) => self.objects(self.identifier(word)?, layout),
                Err(_) if let Ok(timetag) = word.parse() => self.timetag(timetag, layout)?,
                rule => self.listing(rule?, !what.name, what),
            });
        }
        Ok(parts.join("\n"))
    }

    fn listing(&self, rule: &Rule, full: bool, what: &Print) -> String {
        match (self.location(rule.span), full) {
            (Some(location), true) => format!("# {location}\n{rule}"),
            (None, true) => rule.to_string(),
            (Some(location), false) if what.filename => format!("{location}: {}", rule.name),
            _ => rule.name.clone(),
        }
    }

    fn stack(&self, states: bool, operators: bool) -> String {
        let mut lines = Vec::new();
        for (depth, state) in (1..).zip(&self.memory.states) {
            lines.extend(states.then(|| trace::state_line(depth, state)));
            if let Some(operator) = state.operator.as_ref().filter(|_| operators) {
                lines.push(trace::operator_line(depth, operator, self.name(operator)));
            }
        }
        lines.join("\n")
    }

    fn dependencies(&self) -> String {
        let mut lines = Vec::new();
        for state in &self.memory.states {
            let ending = if state.dependencies.is_empty() {
                " nothing."
            } else {
                ":"
            };
            lines.push(format!("{} depends on{ending}", state.id));
            lines.extend(
                state
                    .dependencies
                    .iter()
                    .map(|element| format!("  {element}")),
            );
        }
        lines.join("\n")
    }
}
