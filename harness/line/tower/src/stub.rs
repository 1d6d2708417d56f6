//! Tiny firmwares that serve a download: they change the ROM's line speed, carry bytes to where its
//! sum does not reach, and check an image before it starts.

use crate::image::{MAX_BYTES, START, UNLOCK_TEXT};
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

/// Bytes for a place above cc00, which a download does not clear.
pub struct Cargo {
    pub address: u16,
    pub bytes: Vec<u8>,
}

#[rustfmt::skip]
fn copy(start: u16, end: u16, to: u16) -> [u16; COPY_WORDS] {
    [
        0x7900, start, //    mov.w #start, r0
        0x7901, end,   //    mov.w #end, r1
        0x7902, to,    //    mov.w #to, r2
        0x6c0b,        // 1: mov.b @r0+, r3l
        0x68ab,        //    mov.b r3l, @r2
        0x0b02,        //    adds  #1, r2
        0x1d10,        //    cmp.w r1, r0
        0x45f6,        //    blo   1b
    ]
}
const COPY_WORDS: usize = 11;

/// Goes to `entry` if the words from 8000 to `end` have these sums, and else on to what follows.
#[rustfmt::skip]
fn check(end: u16, [sum, sum_of_sums]: [u16; 2], entry: u16) -> [u16; 22] {
    [
        0x7900, START,       //    mov.w #0x8000, r0
        0x7901, end,         //    mov.w #end, r1
        0x1922,              //    sub.w r2, r2
        0x1933,              //    sub.w r3, r3
        0x6d04,              // 1: mov.w @r0+, r4
        0x0942,              //    add.w r4, r2
        0x0923,              //    add.w r2, r3
        0x1d10,              //    cmp.w r1, r0
        0x45f6,              //    blo   1b
        0x7904, sum,         //    mov.w #sum, r4
        0x1d42,              //    cmp.w r4, r2
        0x460e,              //    bne   2f
        0x7904, sum_of_sums, //    mov.w #sum_of_sums, r4
        0x1d43,              //    cmp.w r4, r3
        0x4606,              //    bne   2f
        0x7906, entry,       //    mov.w #entry, r6     as the ROM leaves it
        0x5960,              //    jmp   @r6
    ]                        // 2:
}

fn bytes_of(code: &[u16]) -> Vec<u8> {
    code.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// The firmware that puts `cargo` in its place, and leaves the ROM listening at `speed`.
pub fn stub(speed: Speed, cargo: &[Cargo]) -> Image {
    let back_to_rom = match speed {
        Speed::Slow => TO_SLOW,
        Speed::Fast => TO_FAST,
    };
    let code_bytes = 2 * (cargo.len() * COPY_WORDS + back_to_rom.len());
    let (mut code, mut data) = (Vec::new(), UNLOCK_TEXT.as_bytes().to_vec());
    for Cargo { address, bytes } in cargo {
        let start = START + (code_bytes + data.len()) as u16;
        code.extend(copy(start, start + bytes.len() as u16, *address));
        data.extend(bytes);
    }
    code.extend(back_to_rom);
    Image::unchecked([bytes_of(&code), data].concat(), START)
}

/// The routine that starts `image` if it is whole, and else restarts the ROM. Its place is the top
/// of the loader's room, unless the image reaches there.
pub fn guard(image: &Image) -> Option<Cargo> {
    // The ROM's own sum covers an odd last byte.
    let (words, _odd_byte) = image.bytes().as_chunks();
    let sums = words.iter().fold([0u16; 2], |[sum, sum_of_sums], &word| {
        let sum = sum.wrapping_add(u16::from_be_bytes(word));
        [sum, sum_of_sums.wrapping_add(sum)]
    });
    let end = START + 2 * words.len() as u16;
    let bytes = bytes_of(&[&check(end, sums, image.entry()), TO_SLOW].concat());
    let offset = MAX_BYTES - bytes.len();
    (image.bytes().len() <= offset).then(|| Cargo {
        address: START + offset as u16,
        bytes,
    })
}
