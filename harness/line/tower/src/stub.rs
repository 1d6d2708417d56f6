//! Two tiny firmwares, which change the ROM's line speed and hand control back to it.

use crate::image::{START, UNLOCK_TEXT};
use crate::{Image, Speed};

#[rustfmt::skip]
const TO_FAST: &[u16] = &[
    // The ROM shut its devices down before it called us.
    0x7906, 0xee64, // mov.w #0xee64, r6
    0x6df6,         // push  r6
    0x7906, 0xee74, // mov.w #0xee74, r6
    0x5e00, 0x3b9a, // jsr   @0x3b9a        start the tick
    0x0b87,         // adds  #2, sp
    0x7906, 0xee5e, // mov.w #0xee5e, r6
    0x5e00, 0x0688, // jsr   @0x0688        start keys, display and serial port
    0xfe67,         // mov.b #103, r6l
    0x3ed9,         // mov.b r6l, @BRR      4800 baud
    0x18ee,         // sub.b r6l, r6l
    0x3ed8,         // mov.b r6l, @SMR      no parity
    0x6a8e, 0xef51, // mov.b r6l, @0xef51   no complements
    0xfe02,         // mov.b #2, r6l
    0x6a8e, 0xef06, // mov.b r6l, @0xef06   the loader's state: ready for a download
    0xfe0d,         // mov.b #13, r6l
    0x6a8e, 0xee5e, // mov.b r6l, @0xee5e   the main loop's state: serve the tower
    0x5470,         // rts
];

#[rustfmt::skip]
const TO_SLOW: &[u16] = &[
    0xfe01,         // mov.b #1, r6l
    0x3ecc,         // mov.b r6l, @0xffcc   the batteries are not new, so stay on
    0x5a00, 0x03ae, // jmp   @0x03ae        restart the ROM
];

/// The firmware that leaves the ROM listening at `speed`.
pub fn stub(speed: Speed) -> Image {
    let code = if speed == Speed::Fast {
        TO_FAST
    } else {
        TO_SLOW
    };
    let code = code.iter().flat_map(|word| word.to_be_bytes());
    let bytes = code.chain(UNLOCK_TEXT.bytes()).collect();
    Image::new(bytes, START).expect("a stub is small and holds the unlock text")
}
