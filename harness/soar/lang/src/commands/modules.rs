//! The parts of Soar that are not here. An agent may tune them or switch them off, but not use them.

use super::Outcome;
use super::arguments::Arguments;
use crate::diagnostic::Problem;

pub(super) fn check(command: &str, mut arguments: Arguments<'_>) -> Outcome {
    if command == "wm" {
        let subcommand = arguments.optional(|a| a.keyword("activation add remove watch help ?"))?;
        if let Some("add" | "remove") = subcommand {
            return Err(arguments.unsupported("change memory with a rule or a scenario's input"));
        }
    }
    let words = arguments.texts();
    let sets = |setting: &str| {
        words
            .windows(2)
            .any(|pair| pair[0] == setting && pair[1] != "off")
    };
    let starts = |options: &[&str]| words.first().is_some_and(|word| options.contains(word));
    let is_on = sets("learning") || sets("enabled") || starts(&["--enable", "--on", "-e"]);
    let (module, is_used) = match command {
        "smem" => ("semantic memory", is_on || starts(&["--add", "-a"])),
        "epmem" => ("episodic memory", is_on),
        "rl" => {
            let excises = words
                .windows(2)
                .any(|pair| pair[0] == "apoptosis" && pair[1] != "none");
            ("reinforcement learning", is_on || excises)
        }
        "svs" => (
            "SVS, the spatial visual system,",
            !words.is_empty() && !starts(&["--disable", "--off", "-d", "--disable-in-substates"]),
        ),
        _ => (
            "forgetting by working-memory activation",
            sets("forgetting"),
        ),
    };
    if !is_used {
        return Ok(());
    }
    Err(
        Problem::error(arguments.span, format!("{module} is not supported"))
            .help("remove this command, and the rules that depend on it"),
    )
}
