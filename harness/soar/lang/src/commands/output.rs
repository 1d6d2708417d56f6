//! `output` and `trace`, as far as they change what an agent's rules write.

use super::Outcome;
use super::arguments::{Arguments, resolve};
use crate::Settings;

pub(super) fn output(settings: &mut Settings, mut arguments: Arguments<'_>) -> Outcome {
    match subcommand(&mut arguments)?.filter(|_| !arguments.is_empty()) {
        Some("agent-writes") => settings.writes = arguments.switch()?,
        Some("agent-logs") => {
            let is_channel = |channel: &i64| (1..=100).contains(channel);
            let channel = arguments.number("a channel from 1 to 100", is_channel)?;
            match arguments.optional(Arguments::switch)? {
                Some(true) => drop(settings.silent_logs.remove(&channel)),
                Some(false) => drop(settings.silent_logs.insert(channel)),
                None => {}
            }
        }
        _ => return Ok(()),
    }
    arguments.end()
}

/// Takes the word after `output`, and says which of its subcommands that is.
pub(super) fn subcommand(arguments: &mut Arguments<'_>) -> Outcome<Option<&'static str>> {
    const WORDS: &str = "agent-logs agent-writes callbacks command-to-file console echo-commands \
        enabled log print-depth warnings";
    let word = arguments.optional(|arguments| arguments.word("a setting"))?;
    Ok(word.and_then(|word| resolve(word.text, WORDS)))
}

/// Level 1 of the function `trace` goes with decisions, 2 with phases, and 3 to 5 with the firings
/// of user rules, default rules and chunks.
pub(super) fn trace(settings: &mut Settings, arguments: &Arguments<'_>) {
    const OPTIONS: &str = "--chunks --chunk-warnings --decisions --default-productions --learning \
        --level --none --nowmes --phases --preferences --productions --user-productions";
    let words = arguments.texts();
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied().unwrap_or_default();
        let option = resolve(word, OPTIONS).unwrap_or(word);
        let level = match option {
            "--level" | "-l" => next.parse().ok(),
            "--none" | "-N" => Some(0),
            _ => word.parse().ok().filter(|_| at == 0),
        };
        if let Some(level) = level {
            settings.trace_levels = (1..=if level < 3 { level } else { 5 }).collect();
        }
        let levels = match option {
            "--decisions" | "-d" => 1..=1,
            "--phases" | "-p" => 2..=2,
            "--user-productions" | "-u" => 3..=3,
            "--default-productions" | "-D" => 4..=4,
            "--chunks" | "-c" => 5..=5,
            "--productions" | "-P" => 3..=5,
            _ => continue,
        };
        settings.trace_levels.retain(|it| !levels.contains(it));
        if !matches!(next, "remove" | "0") {
            settings.trace_levels.extend(levels);
        }
    }
}
