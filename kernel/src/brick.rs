//! The figures of the 16-bit configuration.

/// The address just above the kernel's memory, which grows down from here.
pub const TOP: u16 = 0xf000;

/// How deeply negated conjunctions may nest. Building, copying and comparing them recurses.
pub const MAX_NEGATION_NESTING: usize = 4;

/// How deeply arithmetic may nest, when each call takes two arguments. Evaluating it recurses.
pub const MAX_EXPRESSION_NESTING: usize = 12;
