//! The watch on the stack.
//!
//! Below the stack lie the ROM's vectors and variables, and nothing stops a push from reaching them.
//! So they are summed, with a margin above them. Together they are larger than any stack frame, so
//! that a stack cannot pass them without leaving a return address there.

use crate::chip::{read_word, write_word};
use core::cell::Cell;
use core::ops::Range;
use soarlet_monitor::globals;

const ON_CHIP_RAM: u16 = 0xfd80;
/// The lowest bytes of the stack, which can be overrun without harm.
const MARGIN: Range<u16> = 0xfdc0..0xfdd0;
/// Neither a return address nor a handle, since it is odd, and an unlikely integer.
const PAINT: u16 = 0x5aa5;

globals! {
    static SUM: Cell<u16> = Cell::new(0);
}

/// Takes the vectors as they are to be right.
pub fn guard() {
    for word in 0..(MARGIN.end - MARGIN.start) / 2 {
        write_word(MARGIN.start + 2 * word, PAINT);
    }
    SUM.set(sum());
}

pub fn overran() -> bool {
    sum() != SUM.get()
}

#[inline(never)]
fn sum() -> u16 {
    let (mut sum, mut address) = (0, ON_CHIP_RAM);
    while address != MARGIN.end {
        // Four words at a time, since the loop would cost more than the words do.
        let word = |place: u16| read_word(address + 2 * place);
        sum = word(0).wrapping_add(sum);
        sum = word(1).wrapping_add(sum);
        sum = word(2).wrapping_add(sum);
        sum = word(3).wrapping_add(sum);
        address += 8;
    }
    sum
}
