//! The kinds of file that are written, and how each is known again.

/// A kind of file. A new one takes the place of an earlier one of its kind, and of nothing else.
pub struct Kind {
    /// What it is called, with its article.
    pub name: &'static str,
    /// Whether a file that starts with this text is one.
    pub is_one: fn(&str) -> bool,
}

/// What follows `decisions` in a recorded scenario, on its first line.
pub(crate) const RECORDED: &str = "# recorded from a robot's sensors";

/// The page of a suite's results.
pub const HTML: Kind = Kind {
    name: "a page of soarlet's",
    is_one: |text| text.starts_with("<!DOCTYPE html>") && text.contains("<title>soarlet "),
};

/// A suite's results as JUnit XML.
pub const JUNIT: Kind = Kind {
    name: "a JUnit report of soarlet's",
    is_one: |text| text.starts_with("<?xml") && text.contains("<testsuites name=\"soarlet\""),
};

/// A suite's results for a pull request.
pub const MARKDOWN: Kind = Kind {
    name: "a summary of soarlet's",
    is_one: |text| text.starts_with("## soarlet "),
};

/// All the results of a suite.
pub const JSON: Kind = Kind {
    name: "a file of soarlet's results",
    is_one: |text| text.starts_with("{\"soarlet\":"),
};

/// The rules that a suite fired.
pub const COVERAGE: Kind = Kind {
    name: "a coverage file of soarlet's",
    is_one: |text| text.starts_with("TN:soarlet\n"),
};

/// What the comment in the first line of a [`WORST`] starts with.
pub const WORST_FOUND: &str = "The worst found (not a bound)";

/// What a search for the worst case found, with no gate or comment that someone has added.
pub const WORST: Kind = Kind {
    name: "a worst case as it was found",
    is_one: |text| {
        let rest = text
            .strip_prefix("# ")
            .filter(|it| it.starts_with(WORST_FOUND));
        let mut lines = rest.into_iter().flat_map(str::lines).skip(1);
        text.contains("\ntrace = false")
            && rest.is_some()
            && !lines.any(|it| it != "trace = false" && is_added(it))
    },
};

/// The cost of each decision.
pub const METRICS: Kind = Kind {
    name: "a file of metrics",
    is_one: |text| text.starts_with("decision,cycles,"),
};

/// Learned rules, with no rule, command or comment of a person's among them.
pub const CHUNKS: Kind = Kind {
    name: "a file of chunks alone",
    is_one: |text| {
        let is_chunk = |rule: &soarlet_lang::Rule| rule.kind == soarlet_lang::Kind::Chunk;
        let is_printed =
            |line: &str| line.is_empty() || line.starts_with("sp {") || line.starts_with(' ');
        text.lines().all(is_printed)
            && soarlet_lang::parse("", text).is_ok_and(|program| program.rules.iter().all(is_chunk))
    },
};

/// A recorded scenario to which nobody has added a gate or a comment.
pub const RECORDING: Kind = Kind {
    name: "a recording as it was made",
    is_one: |text| {
        let mut lines = text.lines();
        lines.next().is_some_and(|first| first.ends_with(RECORDED)) && !lines.any(is_added)
    },
};

/// An image for another downloader, with no header record of another tool's.
pub const S_RECORDS: Kind = Kind {
    name: "a file of S-records as soarlet writes them",
    is_one: |text| {
        text.lines()
            .all(|line| line.starts_with("S1") || line.starts_with("S9"))
    },
};

/// A robot's path, or a flame graph.
pub const PICTURE: Kind = Kind {
    name: "a picture of soarlet's",
    is_one: |text| text.starts_with("<svg xmlns=") && text.contains("font-size=\"11\""),
};

/// An agent's image and names.
pub const RUST: Kind = Kind {
    name: "an agent that soarlet has built",
    is_one: |text| text.starts_with("// Written by soarlet "),
};

/// Firmware to copy onto a board's drive.
pub const HEX: Kind = Kind {
    name: "Intel HEX as soarlet writes it",
    is_one: |text| text.starts_with(":10000000") && text.lines().all(|line| line.starts_with(':')),
};

/// The Rete, for Graphviz.
pub const NETWORK: Kind = Kind {
    name: "a graph of the Rete",
    is_one: |text| text.starts_with("digraph rete {"),
};

/// A decision trace, however it has been saved since.
pub const TRACE: Kind = Kind {
    name: "a trace",
    is_one: |text| has_header(text, &["decision", "event", "depth", "subject", "value"]),
};

/// The figures that were last blessed.
pub const BASELINE: Kind = Kind {
    name: "a baseline",
    is_one: |text| has_header(text, &["target", "scenario", "function"]),
};

/// What is the user's own from the start, and so takes the place of nothing.
pub const NEW: Kind = Kind {
    name: "empty",
    is_one: |_| false,
};

/// Whether a line of a scenario is a gate or a comment.
fn is_added(line: &str) -> bool {
    let added = ["#", "[[expect", "expect", "[budget", "budget", "trace"];
    added.iter().any(|start| line.trim().starts_with(start))
}

fn has_header(text: &str, columns: &[&str]) -> bool {
    text.split(['\r', '\n']).any(|line| {
        let names = || {
            line.split([',', ';', '\t'])
                .map(|name| name.trim().trim_matches('"'))
        };
        columns
            .iter()
            .all(|column| names().any(|name| name.eq_ignore_ascii_case(column)))
    })
}
