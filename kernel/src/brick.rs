//! The figures of the 16-bit configuration.

/// The address just above the kernel's memory, which grows down from here.
pub const TOP: u16 = 0xf000;

/// Tells this kernel from any whose code differs. An image is only for the kernel that made it.
pub const VERSION: u32 = match u32::from_str_radix(env!("KERNEL_VERSION"), 10) {
    Ok(version) => version,
    Err(_) => panic!("the build script gives a number"),
};

/// How deeply negated conjunctions may nest. Building, copying and comparing them recurses.
pub const MAX_NEGATION_NESTING: usize = 4;

/// How deeply arithmetic may nest, when each call takes two arguments. Evaluating it recurses.
pub const MAX_EXPRESSION_NESTING: usize = 12;
