//! Functions that cover the IR subset of the lowering. Each gives the same result on every
//! machine, so `usize` only ever holds small numbers.

#![no_std]

mod control;
mod integers;
mod memory;
#[cfg(target_os = "none")]
mod start;

macro_rules! cases {
    ($($case:path),* $(,)?) => {
        /// The name of each case.
        pub const NAMES: &[&str] = &[$(stringify!($case)),*];

        /// Runs the case with this index.
        pub fn run(index: u16, a: u32, b: u32) -> u32 {
            let mut indices = 0..;
            $(if indices.next() == Some(index) {
                return $case(a, b);
            })*
            0
        }
    };
}

cases![
    integers::unsigned8::arithmetic,
    integers::unsigned8::shifts,
    integers::unsigned8::comparisons,
    integers::unsigned8::intrinsics,
    integers::signed8::arithmetic,
    integers::signed8::shifts,
    integers::signed8::comparisons,
    integers::signed8::intrinsics,
    integers::unsigned16::arithmetic,
    integers::unsigned16::shifts,
    integers::unsigned16::comparisons,
    integers::unsigned16::intrinsics,
    integers::signed16::arithmetic,
    integers::signed16::shifts,
    integers::signed16::comparisons,
    integers::signed16::intrinsics,
    integers::unsigned32::arithmetic,
    integers::unsigned32::shifts,
    integers::signed32::arithmetic,
    integers::signed32::shifts,
    integers::signed32::comparisons,
    integers::wide,
    integers::bits,
    integers::masks,
    memory::aliasing,
    memory::addresses,
    memory::bytes,
    memory::unaligned,
    memory::tables,
    memory::statics,
    memory::records,
    control::switches,
    control::conditions,
    control::recursion,
    control::permuted_arguments,
    control::crowded_loop,
    control::lists,
    control::operations,
];

/// A checksum of a case's results, which depends on their order.
#[derive(Default)]
struct Sum(u32);

impl Sum {
    #[inline(never)]
    fn word(&mut self, word: u16) {
        self.0 = self.0.rotate_left(1).wrapping_add(word.into()) ^ (self.0 & 0xff00) << 8;
    }

    #[inline(never)]
    fn long(&mut self, long: u32) {
        self.word(long as u16);
        self.word((long >> 16) as u16);
    }
}
