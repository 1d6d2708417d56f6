//! `gp`: a rule with lists of values in square brackets stands for a rule with each combination.

use super::arguments::Arguments;
use super::{Loader, Outcome};
use crate::diagnostic::Problem;
use crate::limits;

/// The stretches of a rule, each with its alternatives. Plain text has one.
type Pieces = Vec<Vec<String>>;

impl Loader {
    pub(super) fn gp(&mut self, mut arguments: Arguments<'_>) -> Outcome {
        let body = arguments.word("a rule in braces, starting on this line")?;
        arguments.end()?;
        let text = body.substituted();
        let text = text.trim_start();
        let (name, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
        let start = body.text.len() - body.text.trim_start().len();
        let span = body.span.part(start..start + name.len());
        let pieces = split(rest).ok_or_else(|| {
            Problem::error(span, "a list of values in this `gp` is empty or not closed")
                .help("write each list as `[a b c]`")
        })?;
        let count = pieces.iter().map(Vec::len).fold(1, usize::saturating_mul);
        let most = match self.settings.max_gp {
            0 => usize::MAX,
            most => most as usize,
        };
        let most = most.min(limits::AGENT_BYTES / text.len().max(1));
        if count > most {
            return Err(
                Problem::error(span, format!("this `gp` makes more than {most} rules"))
                    .help("shorten its lists, or raise `soar max-gp`"),
            );
        }
        self.admit(count * text.len(), span)?;
        let file = self
            .sources
            .location(span)
            .map(|(file, line)| format!("{file}:{line}, expanded"));
        let errors = self.errors;
        for number in 0..count {
            let mut rule = format!("{name}*{}", number + 1);
            // The first list changes fastest.
            let mut rest = number;
            for alternatives in &pieces {
                rule += &alternatives[rest % alternatives.len()];
                rest /= alternatives.len();
            }
            let (rule, expansion) = self.sources.add(file.as_deref().unwrap_or_default(), &rule);
            self.add_rule(&rule, expansion, Some(span));
            if self.errors > errors {
                break;
            }
        }
        Ok(())
    }
}

fn split(text: &str) -> Option<Pieces> {
    let (mut pieces, mut list, mut value) = (Pieces::new(), None::<Vec<String>>, String::new());
    let mut in_bars = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, &mut list) {
            // A backslash keeps a space within one value.
            ('\\', _) if chars.next_if_eq(&' ').is_some() => value.push(' '),
            ('\\', _) => value.extend([c].into_iter().chain(chars.next())),
            ('|', list) => {
                value.push(c);
                in_bars = !in_bars;
                if let Some(list) = list.as_mut().filter(|_| !in_bars) {
                    list.push(std::mem::take(&mut value));
                }
            }
            _ if in_bars => value.push(c),
            ('#', _) => while chars.next_if(|&c| c != '\n').is_some() {},
            ('[', None) => {
                pieces.push(vec![std::mem::take(&mut value)]);
                list = Some(Vec::new());
            }
            (_, Some(values)) if c == ']' || c.is_whitespace() => {
                values.extend(Some(std::mem::take(&mut value)).filter(|it| !it.is_empty()));
                if c == ']' {
                    pieces.push(list.take().filter(|it| !it.is_empty())?);
                }
            }
            _ => value.push(c),
        }
    }
    pieces.push(vec![value]);
    list.is_none().then_some(pieces)
}
