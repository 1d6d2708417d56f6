//! The commands and options of Soar 9.6.5 that cannot work here, each with its reason.

use soarlet_model::Error;

const RL: &str = "soarlet has no reinforcement learning";
const TEMPLATES: &str = "templates are part of reinforcement learning, which soarlet does not have";
const COST: &str = "`soarlet profile` and `soarlet run --metrics` measure each decision";
const EXPLAIN: &str = "`explain CHUNK` names the elements and rules behind each condition";
const FIRINGS: &str = "`watch 5` shows each firing and its preferences";
const INTERNALS: &str = "it is about the insides of Soar's own kernel";
const SCENARIO: &str = "a scenario holds the input, and `soarlet run --record` writes one";
const IMAGE: &str = "rules are compiled each time that they load";
const SMEM: &str = "soarlet has no semantic memory";

/// A command, the subcommands or options of it that are meant (none for all), and why not.
const REFUSALS: &[(&str, &str, &str)] = &[
    ("smem", "", SMEM),
    ("epmem", "", "soarlet has no episodic memory"),
    ("rl", "", RL),
    ("svs", "", "soarlet has no spatial visual system"),
    (
        "visualize",
        "",
        "`rete FILE.dot` draws the network, and `print --tree` shows memory",
    ),
    (
        "chunk",
        "naming-style",
        "chunks are numbered: chunk*1, chunk*2",
    ),
    (
        "chunk",
        "explain-interrupt warning-interrupt",
        "`chunk interrupt on` stops at each chunk",
    ),
    ("chunk", "add-ltm-links allow-opaque", SMEM),
    ("chunk", "timers", COST),
    ("debug", "allocate internal-symbols port", INTERNALS),
    (
        "decide",
        "select",
        "prefer the operator with a rule, which `sp` adds at any time",
    ),
    ("explain", "instantiation justifications", EXPLAIN),
    ("load", "percepts", SCENARIO),
    ("load", "rete-network", IMAGE),
    ("load", "library", "the debugger loads no native code"),
    (
        "output",
        "log",
        "`command-to-file` saves one answer, and `tee` a whole script's",
    ),
    (
        "output",
        "callbacks console echo-commands enabled warnings",
        "answers and warnings are always shown, and `watch` chooses the rest",
    ),
    (
        "output",
        "agent-logs agent-writes",
        "what a rule writes is settled as it loads: put this in the agent's file",
    ),
    ("print", "--rl -r", RL),
    ("print", "--templates -T", TEMPLATES),
    (
        "production",
        "optimize-attribute",
        "conditions are ordered as they load: put it in the file",
    ),
    ("production", "--rl --templates -T", RL),
    (
        "run",
        "--noupdate -n",
        "the scenario's input is part of each decision",
    ),
    ("save", "percepts", SCENARIO),
    ("save", "rete-network", IMAGE),
    ("soar", "max-gp", "set it in the file that has the `gp`"),
    ("soar", "tcl", "the debugger has no Tcl"),
    ("soar", "timers max-dc-time", COST),
    (
        "soar",
        "max-memory-usage",
        "`soarlet debug --heap` limits the heap",
    ),
    (
        "soar",
        "keep-all-top-oprefs",
        "an o-supported preference always replaces its equal",
    ),
    (
        "stats",
        "--max -M --track -t --stop-track -T --cycle -c --cycle-csv -C --sort -S --reset -R",
        COST,
    ),
    ("watch", "--backtracing -b --chunk-warnings -C", EXPLAIN),
    ("watch", "--rl -R", RL),
    ("watch", "--template -T", TEMPLATES),
    ("watch", "--epmem -e", "soarlet has no episodic memory"),
    ("watch", "--smem -s", SMEM),
    ("watch", "--wma -a", "elements have no activation"),
    (
        "watch",
        "--gds-wmes -G",
        "`print --gds` shows each set, and `watch --gds` what it removes",
    ),
    (
        "watch",
        "--indifferent-selection -i",
        "`preferences` shows each operator's numbers",
    ),
    (
        "watch",
        "--assertions -A --waterfall -W --consistency -o",
        FIRINGS,
    ),
    ("wm", "activation", "elements have no activation"),
    (
        "wm",
        "watch",
        "`watch --wmes` shows every change, with no filter",
    ),
];

/// Why `words`, which are no command here, cannot be. `command` is the first of them in full.
pub(super) fn of(command: &str, words: &[String]) -> Option<Error> {
    let (what, reason) = REFUSALS.iter().find_map(|&(name, parts, reason)| {
        let what = match parts {
            "" => is_short_for(command, name).then(|| name.to_owned())?,
            _ if command != name => return None,
            _ => {
                let is_option = |word: &&String| word.starts_with('-');
                let mut given = words.iter().take(1).chain(words.iter().filter(is_option));
                let part =
                    given.find_map(|word| parts.split(' ').find(|it| is_short_for(word, it)));
                format!("{name} {}", part?)
            }
        };
        Some((what, reason))
    })?;
    Some(Error::input(format_args!("`{what}` is not supported")).help(reason))
}

fn is_short_for(word: &str, name: &str) -> bool {
    word == name || word.trim_start_matches('-').len() > 2 && name.starts_with(word)
}
