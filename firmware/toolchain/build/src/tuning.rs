//! What the lowering must be told about the RCX firmware.

use soarlet_kernel::brick::{MAX_EXPRESSION_NESTING, MAX_NEGATION_NESTING};
use soarlet_lower::Tuning;

/// Inside the negated conjunctions lie a condition, its tests, and the alternatives of a test.
const CLAUSE_NESTING: usize = MAX_NEGATION_NESTING + 3;

/// The scenarios that `cargo firmware --train` makes the profile of. Each counts the same.
pub const TRAINING: [&str; 8] = [
    "scenarios/baseline/counter.toml",
    "scenarios/baseline/follower.toml",
    "scenarios/baseline/hanoi.toml",
    "scenarios/baseline/sorter.toml",
    "scenarios/baseline/sorter-learn.toml",
    "scenarios/examples/blocks-world/blocks-world.toml",
    "scenarios/examples/route/route.toml",
    "scenarios/examples/water-jug/water-jug.toml",
];

/// For `soarlet-board-rcx`.
pub const FIRMWARE: Tuning = Tuning {
    // For the functions that the profile does not know yet.
    weights: &[
        ("soarlet_kernel::learn", 0.1),
        ("soarlet_kernel::clause", 0.3),
        ("soarlet_kernel::rete::build", 0.1),
        ("soarlet_kernel::rete::excise", 0.1),
        ("soarlet_kernel::decide", 0.5),
        ("soarlet_kernel", 2.0),
        ("report", 2.0),
    ],
    profile: include_str!("rcx.profile"),
    // Its time grows with an identifier's elements, of which the profile's agents have few.
    on_chip: &["skip_to"],
    // The firmware enters these only as `soarlet_elf::Need` says.
    optional: &[
        (".arithmetic", &["evaluate_call"]),
        (
            ".devices",
            &[
                "devices::advance",
                "on_beat",
                "outputs::follow",
                "robot::sense",
                "robot::start",
                "switch_on",
            ],
        ),
        (
            ".substates",
            &[
                "derive",
                "doom_dependents",
                "free_clause",
                "forget_dependency",
                "note_action",
                "note_preferences",
                "note_selection",
                "prune",
                "return_results",
                "revive",
                "suspend",
            ],
        ),
        (
            ".chunking",
            &[
                "draft_chunk",
                "drop_results",
                "end_chunk",
                "equate",
                "handed_down",
                "identity_for",
                "merge_grounds",
                "note_action",
                "note_condition",
                "note_origin",
                "representative",
                "tuck_sources",
                "unify",
                "unify_singleton",
            ],
        ),
    ],
    recursion: &[
        // A withdrawn proposal takes the selected operator with it, which is no proposal.
        (&["overturn"], 1),
        (&["evaluate_call"], MAX_EXPRESSION_NESTING + 1),
        // Each goes one clause further in, and may hand its own clause to another of them.
        (
            &[
                "add_nested_condition",
                "copy_clause",
                "free_clause",
                "is_about_grounds",
                "rewrite",
                "same_clause",
            ],
            CLAUSE_NESTING + 1,
        ),
    ],
};
