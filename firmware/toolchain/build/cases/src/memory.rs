//! Bytes and words in memory, which must look little-endian.

use crate::Sum;

#[inline(never)]
fn add_bytes(sum: &mut Sum, bytes: &[u8]) {
    bytes.iter().for_each(|&byte| sum.word(byte.into()));
}

#[inline(never)]
fn scramble(bytes: &mut [u8], seed: u32) {
    for (index, byte) in bytes.iter_mut().enumerate() {
        *byte = (seed >> (index % 4 * 8)) as u8 ^ index as u8;
    }
}

#[inline(never)]
pub fn bytes(a: u32, b: u32) -> u32 {
    let (mut first, mut second, mut sum) = ([0; 21], [b as u8; 21], Sum::default());
    let (from, to, length) = (a as usize % 8, b as usize % 8, (a >> 8) as usize % 8);
    scramble(&mut first, a);
    second[to..to + length].copy_from_slice(&first[from..from + length]);
    first.copy_within(from..from + length, to);
    second[from + 6..][..length].fill(3);
    add_bytes(&mut sum, &first[1..]);
    add_bytes(&mut sum, &second);
    sum.word(first[from..from + length].cmp(&second[to..to + length]) as u16);
    sum.0
}

#[inline(never)]
pub fn unaligned(a: u32, b: u32) -> u32 {
    let (mut buffer, mut sum) = ([0; 12], Sum::default());
    scramble(&mut buffer, a);
    buffer[a as usize % 8..][..4].copy_from_slice(&b.to_le_bytes());
    buffer[b as usize % 8..][..2].copy_from_slice(&(a as u16).to_be_bytes());
    buffer[3..5].copy_from_slice(&(b as u16).to_le_bytes());
    add_bytes(&mut sum, &buffer);
    let tail = &buffer[(a >> 3) as usize % 8..];
    sum.long(
        tail.first_chunk()
            .map_or(0, |&bytes| u32::from_le_bytes(bytes)),
    );
    sum.word(
        tail.first_chunk()
            .map_or(0, |&bytes| u16::from_be_bytes(bytes)),
    );
    sum.0
}

#[inline(never)]
pub fn tables(a: u32, b: u32) -> u32 {
    static TEXTS: [(&str, u8); 4] = [("odd", 1), ("\"\\\n", 2), ("", 3), ("even", 255)];
    static LONGS: [u32; 4] = [1, 0x0102_0304, 0xffff_0000, 0x8000_00ff];
    static WORDS: [[i16; 3]; 2] = [[-1, 2, -300], [0x1234, 0, 9]];
    let ((text, byte), mut sum) = (TEXTS[a as usize % 4], Sum::default());
    add_bytes(&mut sum, text.as_bytes());
    sum.word(byte.into());
    sum.long(LONGS[b as usize % 4]);
    sum.word(WORDS[a as usize % 2][usize::from(b as u8 % 3)] as u16);
    sum.0
}

#[allow(unsafe_code)]
#[inline(never)]
pub fn statics(a: u32, b: u32) -> u32 {
    static mut WORDS: [u16; 4] = [0x1122, 0x3344, 0x5566, 0x7788];
    static mut ZEROS: [u8; 5] = [0; 5];
    let (words, zeros, mut sum) = (
        (&raw mut WORDS).cast::<u16>(),
        (&raw mut ZEROS).cast::<u8>(),
        Sum::default(),
    );
    // SAFETY: the offsets are in bounds, and only one thread runs this case.
    unsafe {
        let (byte, zero) = (
            words.cast::<u8>().add(a as usize % 8),
            zeros.add(b as usize % 4),
        );
        let old = byte.read_volatile();
        byte.write_volatile(b as u8);
        zero.write_volatile(a as u8);
        (0..4).for_each(|index| sum.word(words.add(index).read_volatile()));
        sum.word(words.cast::<u8>().add(2).read_volatile().into());
        sum.word(zeros.add(3).read_volatile().into());
        byte.write_volatile(old);
        zero.write_volatile(0);
    }
    sum.0
}

#[derive(Clone, Copy)]
struct Record {
    flag: bool,
    small: [u8; 3],
    word: i16,
    long: u32,
}

#[inline(never)]
fn record(a: u32, b: u32) -> Record {
    Record {
        flag: a > b,
        small: rotate([a as u8, b as u8, (a >> 9) as u8]),
        word: (b >> 4) as i16,
        long: a ^ b,
    }
}

#[inline(never)]
fn rotate([first, second, third]: [u8; 3]) -> [u8; 3] {
    [second, third, first]
}

#[inline(never)]
pub fn records(a: u32, b: u32) -> u32 {
    let (mut records, mut sum) = ([record(a, b), record(b, 7), record(9, a)], Sum::default());
    records.swap(a as usize % 2, 1 + b as usize % 2);
    for record in &records {
        add_bytes(&mut sum, &record.small);
        sum.long(if record.flag {
            record.long
        } else {
            record.word as u32
        });
    }
    sum.0
}

#[inline(never)]
fn peek(words: &[u16; 4], index: u16) -> u16 {
    words[usize::from(index % 4)]
}

#[inline(never)]
fn poke(words: &mut [u16; 4], index: u16) {
    words[usize::from(index % 4)] ^= 0x0110;
}

/// Loads whose values are wanted only after something may have changed what they read.
#[inline(never)]
fn stale_loads(words: &mut [u16; 4], a: u16, b: u16) -> u16 {
    let (first, second, third) = (words[0], words[1], words[2]);
    if peek(words, a) & 1 == 0 {
        return first;
    }
    words[usize::from(b % 4)] = a;
    if b & 4 == 0 {
        return second;
    }
    (0..a % 3).for_each(|index| poke(words, index + b % 4));
    words[3] |= 0x40;
    words[1] &= !0x0200;
    if b & 8 == 0 { third } else { words[2] }
}

#[inline(never)]
pub fn aliasing(a: u32, b: u32) -> u32 {
    let mut words = [a as u16, (a >> 16) as u16, !b as u16, (b >> 16) as u16];
    let mut sum = Sum::default();
    sum.word(stale_loads(&mut words, a as u16, b as u16));
    words.iter().for_each(|&word| sum.word(word));
    sum.0
}

#[inline(never)]
fn low_byte_of(address: *const u8) -> u8 {
    address.addr() as u8
}

#[inline(never)]
pub fn addresses(a: u32, _: u32) -> u32 {
    static BYTES: [u8; 16] = [1; 16];
    let start = BYTES.as_ptr();
    let distance =
        low_byte_of(start.wrapping_add(a as usize % 16)).wrapping_sub(start.addr() as u8);
    distance.into()
}
