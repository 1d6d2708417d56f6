//! Limits of size and nesting. An agent that passes one is refused at that point.

/// Bytes in all the files of an agent. A file counts each time it is sourced.
pub const AGENT_BYTES: usize = 64 << 20;
/// Files sourced by an agent. A file counts each time it is sourced.
pub const FILES: usize = 50_000;
/// Files open at once through `source`.
pub const SOURCE_DEPTH: usize = 64;
/// Bytes in one rule.
pub const RULE_BYTES: usize = 1 << 20;
/// Conditions in one rule, after dot paths and multiple values are expanded.
pub const CONDITIONS: usize = 1_000;
/// Actions in one rule, after expansion.
pub const ACTIONS: usize = 20_000;
/// Depth of condition groups, structured values and function calls.
pub const NESTING: usize = 64;
/// Errors reported before reading stops, and warnings kept.
pub const DIAGNOSTICS: usize = 1_000;
