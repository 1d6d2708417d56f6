//! Why a rule does not match, and why a chunk has its conditions: `matches` and `explain`.

use std::collections::BTreeSet;

use soarlet_inspect::{Element, Match, Reason};
use soarlet_lang::{Condition, Pattern, Rule, Term, Test};
use soarlet_model::Error;
use soarlet_model::text::{counted, grouped};

use super::Debugger;
use super::moment::Moment;
use super::trace::Detail;

/// How many matches are shown, and how many of the elements that a condition finds.
const EXAMPLES: usize = 5;

impl Moment {
    pub fn matches(&self, word: &str, detail: Detail) -> Result<String, Error> {
        let rule = self.rule(word)?;
        let matches = self.memory.matches(rule, EXAMPLES);
        let failing = matches.counts.iter().position(|&count| count == 0);
        let mut lines = Vec::new();
        for (index, (condition, &count)) in rule.conditions.iter().zip(&matches.counts).enumerate()
        {
            let margin = match count {
                0 if failing == Some(index) => ">>>>".to_owned(),
                0 => String::new(),
                _ => count.to_string(),
            };
            lines.push(beside(&margin, condition, rule));
        }

        let reached = &matches.counts[..failing.unwrap_or(matches.counts.len())];
        let total = reached.last().copied().unwrap_or(1);
        let failing = failing.map(|index| &rule.conditions[index]);
        lines.push(match (failing, total) {
            (Some(condition), _) => format!("No match: {}", self.blame(condition, rule)),
            (None, 1) => "1 complete match:".to_owned(),
            (None, _) => format!("{} complete matches:", grouped(total)),
        });
        for example in &matches.furthest {
            let wmes = example.elements.iter().filter_map(|element| {
                let mut wmes = self.memory.wmes_of(element.id).iter();
                wmes.find(|wme| wme.element == *element).cloned()
            });
            let matched = detail.show(&wmes.collect());
            lines.push(format!("  {}{matched}", describe(example, failing, rule)));
        }
        if let left @ 1.. = total - matches.furthest.len() as u64 {
            lines.push(format!("  and {} more", grouped(left)));
        }
        Ok(lines.join("\n"))
    }

    /// Where a condition that fails is written, and in which words.
    fn blame(&self, condition: &Condition, rule: &Rule) -> String {
        let span = patterns(condition).first().map(|pattern| pattern.span);
        let span = span.unwrap_or_default();
        let words = match (condition, self.program.text(span)) {
            (Condition::NegatedConjunction(_), _) => "the negated conditions match".to_owned(),
            (_, Some(text)) => {
                let words = Vec::from_iter(text.split_whitespace());
                format!("`{}` fails", words.join(" "))
            }
            (_, None) => format!("`{}` fails", condition.display(&rule.variables)),
        };
        match self.location(span) {
            Some(location) => format!("{words} at {location}"),
            None => words,
        }
    }
}

/// A condition with a count or a mark to its left.
fn beside(margin: &str, condition: &Condition, rule: &Rule) -> String {
    let text = condition.display(&rule.variables).to_string();
    format!("{margin:>6} {}", text.replace('\n', "\n       "))
}

/// The variables of a match that matter, and what stands in its way.
fn describe(example: &Match, failing: Option<&Condition>, rule: &Rule) -> String {
    let variables = match failing {
        Some(condition) => variables(condition),
        // Hidden variables have a `*` in their names.
        None => BTreeSet::from_iter(
            (0..rule.variables.len()).filter(|&index| !rule.variables[index].contains('*')),
        ),
    };
    let bindings = variables.into_iter().filter_map(|index| {
        let value = example.bindings[index].as_ref()?;
        Some(format!("<{}> = {value}", rule.variables[index]))
    });
    let bindings = Vec::from_iter(bindings).join(", ");
    let found = match (failing, &example.found[..]) {
        (None, _) => return bindings,
        (Some(Condition::Positive(_)), []) if bindings.is_empty() => {
            "no state has that attribute".to_owned()
        }
        (Some(Condition::Positive(_)), []) => "it has no such attribute".to_owned(),
        (Some(Condition::Positive(_)), found) => format!("there is only {}", list(found)),
        (Some(_), []) => "nothing contradicts them".to_owned(),
        (Some(_), found) => format!("there is {}", list(found)),
    };
    match bindings.is_empty() {
        true => found,
        false => format!("{bindings}: {found}"),
    }
}

fn list(elements: &[Element]) -> String {
    let mut shown = Vec::from_iter(elements.iter().take(EXAMPLES).map(Element::to_string));
    if elements.len() > EXAMPLES {
        shown.push(format!("and {} more", elements.len() - EXAMPLES));
    }
    shown.join(" ")
}

fn patterns(condition: &Condition) -> Vec<&Pattern> {
    match condition {
        Condition::Positive(pattern) | Condition::Negative(pattern) => vec![pattern],
        Condition::NegatedConjunction(inner) => inner.iter().flat_map(patterns).collect(),
    }
}

fn variables(condition: &Condition) -> BTreeSet<usize> {
    let patterns = patterns(condition).into_iter();
    let tests = patterns.flat_map(|it| it.id.iter().chain(&it.attribute).chain(&it.value));
    let variables = tests.filter_map(|test| match test {
        Test::Compare(_, Term::Variable(variable)) => Some(variable.0),
        _ => None,
    });
    variables.collect()
}

impl Debugger<'_> {
    pub(super) fn explain(&mut self, word: Option<&str>) -> Result<String, Error> {
        let moment = self.moment();
        let chunk = match word {
            Some(word) => moment.rule(word)?,
            None => moment.chunks.last().ok_or_else(|| {
                Error::input("no chunk has been learned yet")
                    .help("`learn = true` in a scenario, or --learn, switches learning on")
            })?,
        };
        let name = &chunk.name;
        let explanation = self.timeline.recorded.explain(name);
        let Some(explanation) = explanation.filter(|_| self.timeline.learned_at.contains_key(name))
        else {
            let error = Error::input(format_args!("`{name}` was loaded, not learned"));
            return Err(error.help("`print --chunks` lists the chunks"));
        };
        let mut lines = vec![format!(
            "{name} was learned in decision {} from {} of {}.",
            self.timeline.learned_at[name],
            counted(chunk.actions.len() as u64, "result"),
            moment.citation(&explanation.rule),
        )];
        let grounds = chunk.conditions.iter().zip(&explanation.grounds);
        for (number, (condition, ground)) in (1..).zip(grounds) {
            lines.push(beside(&format!("{number}:"), condition, chunk));
            let what = ground.element.as_ref();
            let what = what.map_or("this absence".to_owned(), Element::to_string);
            let rules = ground.rules.iter().map(|rule| moment.citation(rule));
            lines.extend(rules.map(|rule| format!("{:11}{what} was tested by {rule}", "")));
            lines.extend(ground.reasons.iter().map(|(reason, rule)| {
                let why = match reason {
                    Reason::Compared(test) => format!("{test} was tested by"),
                    Reason::Equated(value) => format!("{value} had to be the same elsewhere for"),
                    Reason::Pinned(value) => format!("{value} stays a constant, since it or a value computed from it was tested by"),
                };
                format!("{:11}{why} {}", "", moment.citation(rule))
            }));
        }
        lines.push(format!("{:7}-->", ""));
        let actions = chunk.actions.iter();
        lines.extend(actions.map(|it| format!("{:7}{}", "", it.display(&chunk.variables))));
        Ok(lines.join("\n"))
    }
}
