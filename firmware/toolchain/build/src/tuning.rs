//! What the lowering must be told about the RCX firmware.

use soarlet_kernel::brick::{MAX_EXPRESSION_NESTING, MAX_NEGATION_NESTING};
use soarlet_lower::Tuning;

/// Inside the negated conjunctions lie a condition, its tests, and the alternatives of a test.
const CLAUSE_NESTING: usize = MAX_NEGATION_NESTING + 3;

/// For `soarlet-board-rcx`.
pub const FIRMWARE: Tuning = Tuning {
    weights: &[
        ("soarlet_kernel::learn", 0.1),
        ("soarlet_kernel::clause", 0.3),
        ("soarlet_kernel::rete::build", 0.1),
        ("soarlet_kernel::rete::excise", 0.1),
        ("soarlet_kernel::decide", 0.5),
        ("soarlet_kernel", 2.0),
    ],
    // Those that take the most cycles for their bytes.
    on_chip: &[
        "join_from_left",
        "skip_to",
        "search_and_remove",
        "find_element",
        "evaluate_variable",
        "new_token",
        "show",
        "state_at",
    ],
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
        (&["evaluate_call"], MAX_EXPRESSION_NESTING),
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
