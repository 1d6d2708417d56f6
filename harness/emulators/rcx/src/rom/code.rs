//! The stand-in's entry points, and those of its parts that are H8/300 code.

use super::arithmetic;
use crate::board::ROM_BYTES;

// Addresses that firmware knows.
pub const RESTART: u16 = 0x03ae;
const COPY: u16 = 0x042a;
pub const RTS: u16 = 0x046a;
const DISPATCHERS: u16 = 0x046c;
pub const MAIN_LOOP: u16 = 0x05ee;
pub const INIT_DEVICES: u16 = 0x0688;
pub const SHOW_ICON: u16 = 0x1b62;
pub const HIDE_ICON: u16 = 0x1e4a;
pub const SHOW_NUMBER: u16 = 0x1ff2;
pub const CLEAR_DISPLAY: u16 = 0x27ac;
pub const REFRESH_DISPLAY: u16 = 0x27c8;
pub const INIT_POWER: u16 = 0x2964;
pub const PLAY_SOUND: u16 = 0x299a;
pub const POWER_OFF: u16 = 0x2a62;
pub const INIT_TIMER: u16 = 0x3b9a;
pub const GET_SOUND_PLAYING: u16 = 0x3ccc;

// Addresses of the stand-in's own choosing.
pub const WAKE: u16 = 0x3f00;
pub const ON_OFF_HANDLER: u16 = 0x3f02;
pub const STANDBY: u16 = 0x3f04;
pub const AFTER_STANDBY: u16 = 0x3f06;
/// Goes round r6 times, [`DELAY_STATES`] each, and returns with r6 = 0.
pub const DELAY: u16 = 0x3f08;
pub const DELAY_STATES: u16 = 8;

pub const RAM_VECTORS: std::ops::Range<u16> = 0xfd90..0xfdc0;

const ILLEGAL: u8 = 0x57;

/// The 16 KiB at address 0.
pub fn image() -> [u8; ROM_BYTES] {
    let mut rom = [ILLEGAL; ROM_BYTES];
    let mut put = |address: u16, words: &[u16]| {
        let bytes = words.iter().flat_map(|word| word.to_be_bytes());
        let place = rom[usize::from(address)..].iter_mut();
        place.zip(bytes).for_each(|(at, byte)| *at = byte);
    };

    put(0, &[RESTART]);
    put(0x004a, &arithmetic::ENTRIES);
    let sources = (3..=6).chain(12..=24).chain(27..=30).chain(35..=36);
    for (n, cpu_vector) in (0..).zip(sources) {
        let (dispatcher, ram_vector) = (DISPATCHERS + 12 * n, RAM_VECTORS.start + 2 + 2 * n);
        put(2 * cpu_vector, &[dispatcher]);
        // push r6; mov.w @ram_vector,r6; jsr @r6; pop r6; rte
        let code = [0x6df6, 0x6b06, ram_vector, 0x5d60, 0x6d76, 0x5670];
        put(dispatcher, &code);
    }
    // rts
    put(RTS, &[0x5470]);
    // 1: cmp.w r1,r0; bcc 2f; mov.b @r0+,r3l; mov.b r3l,@r2; adds #1,r2; bra 1b; 2: rts
    let code = [0x1d10, 0x4408, 0x6c0b, 0x68ab, 0x0b02, 0x40f4, 0x5470];
    put(COPY, &code);
    // sleep
    put(STANDBY, &[0x0180]);
    // 1: subs #1,r6; mov.w r6,r6; bne 1b; rts
    put(DELAY, &[0x1b06, 0x0d66, 0x46fa, 0x5470]);
    rom
}
