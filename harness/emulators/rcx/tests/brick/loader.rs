//! The ROM's download protocol, at the points where the real downloaders do not go.

use crate::ms;
use rstest::rstest;
use soarlet_rcx::{Brick, Cause, Format, Motor, Tower};

pub const PING: [u8; 7] = [0x55, 0xff, 0x00, 0x10, 0xef, 0x10, 0xef];
pub const PONG: [u8; 7] = [0x55, 0xff, 0x00, 0xef, 0x10, 0xef, 0x10];
const UNLOCK: &[u8] = b"\xa5LEGO\xae";
/// Runs motor A, and loops.
const IMAGE: &[u8] = b"\xf8\x80\x38\x80\x40\xfeDo you byte, when I knock?";

fn sum(bytes: &[u8]) -> u16 {
    bytes.iter().map(|&byte| u16::from(byte)).sum()
}

fn frame(message: &[u8]) -> Vec<u8> {
    let bytes = message.iter().copied().chain([sum(message) as u8]);
    [0x55, 0xff, 0x00]
        .into_iter()
        .chain(bytes.flat_map(|byte| [byte, !byte]))
        .collect()
}

/// All that arrives until the line has been quiet for 100 ms.
pub fn listen(tower: &mut Tower) -> Vec<u8> {
    let (mut heard, mut buffer) = (Vec::new(), [0; 64]);
    while let count @ 1.. = tower.read(&mut buffer, ms(100)).unwrap() {
        heard.extend(&buffer[..count]);
    }
    heard
}

/// The data of the reply to a request, if there is one.
fn ask(tower: &mut Tower, message: &[u8]) -> Option<Vec<u8>> {
    tower.write(&frame(message)).unwrap();
    let line = listen(tower).split_off(frame(message).len());
    let reply: Vec<_> = line.get(3..)?.iter().copied().step_by(2).collect();
    let data = &reply[1..reply.len() - 1];
    assert_eq!(line, frame(&[&[!message[0]], data].concat()));
    Some(data.into())
}

fn block(opcode: u8, number: u16, data: &[u8]) -> Vec<u8> {
    let header = [number.to_le_bytes(), (data.len() as u16).to_le_bytes()];
    [&[opcode], header.as_flattened(), data, &[sum(data) as u8]].concat()
}

fn started(image_sum: u16) -> Tower {
    let mut tower = Tower::serial(Brick::new());
    let [low, high] = image_sum.to_le_bytes();
    assert_eq!(
        ask(&mut tower, &[0x75, 0x00, 0x80, low, high, 0]),
        Some(vec![0])
    );
    tower
}

#[rstest]
#[case::ping(&[0x18], Some(&[][..]))]
#[case::version(&[0x15, 1, 3, 5, 7, 11], Some(&[0, 3, 0, 1, 0, 0, 0, 0][..]))]
#[case::delete(&[0x6d, 1, 3, 5, 7, 11], Some(&[][..]))]
#[case::wrong_key(&[0x65, 1, 3, 5, 7, 12], None)]
#[case::unknown(&[0x30], None)]
#[case::block_before_start(&block(0x45, 1, b"a"), None)]
#[case::nothing_to_unlock(UNLOCK, None)]
fn requests(#[case] message: &[u8], #[case] reply: Option<&[u8]>) {
    assert_eq!(
        ask(&mut Tower::serial(Brick::new()), message).as_deref(),
        reply
    );
}

#[rstest]
#[case::no_header(&[0x10, 0xef], 0, &[0x10, 0xef], true)]
#[case::short_gap(&[0x10, 0xef], 20, &[0x10, 0xef], true)]
#[case::long_gap(&[0x10, 0xef], 30, &[0x10, 0xef], false)]
#[case::bad_complement(&[0x10, 0xee], 0, &[0x10, 0xef], false)]
#[case::bad_checksum(&[0x10, 0xef], 0, &[0x11, 0xee], false)]
fn framing(#[case] first: &[u8], #[case] gap: u64, #[case] second: &[u8], #[case] answered: bool) {
    let mut tower = Tower::serial(Brick::new());
    tower.write(first).unwrap();
    tower.wait(ms(gap)).unwrap();
    tower.write(second).unwrap();
    assert_eq!(
        listen(&mut tower)[4..],
        *if answered { &PONG[..] } else { &[] }
    );
}

/// A ROM that a fast-download stub has set to 4800 baud without complements.
fn fast() -> Tower {
    let mut tower = Tower::serial(crate::toolchain::boot(
        "jsr @0x0688; put 0xffd9,103; put 0xffd8,0; put 0xef51,0; put 0xee5e,13; rts",
    ));
    tower.set_format(Format::FAST);
    tower.wait(ms(50)).unwrap();
    tower
}

const FAST_PING: [u8; 3] = [0xff, 0x10, 0x10];
const FAST_PONG: [u8; 5] = [0x55, 0xff, 0x00, 0xef, 0xef];

#[rstest]
#[case::at_once(1, false)]
#[case::after_a_silence(31, true)]
fn a_fast_rom_takes_its_own_last_byte_for_an_opcode(#[case] pause: u64, #[case] answered: bool) {
    let mut tower = fast();
    tower.write(&FAST_PING).unwrap();
    let mut bytes = 0;
    while bytes < FAST_PING.len() + FAST_PONG.len() {
        bytes += tower.read(&mut [0; 8], ms(100)).unwrap();
    }
    tower.wait(ms(pause)).unwrap();
    tower.write(&FAST_PING).unwrap();
    assert_eq!(listen(&mut tower).ends_with(&FAST_PONG), answered);
}

#[rstest]
#[case::the_right_sum_later(&[0xff, 0x10, 0x11, 0x12, 0x10], true)]
#[case::another_request(&[0xff, 0x10, 0x11, 0xff, 0x18, 0x18], false)]
fn a_fast_rom_goes_on_waiting_after_a_bad_checksum(#[case] line: &[u8], #[case] answered: bool) {
    let mut tower = fast();
    tower.write(line).unwrap();
    let reply = listen(&mut tower).split_off(line.len());
    assert_eq!(reply, if answered { &FAST_PONG[..] } else { &[] });
}

#[test]
fn a_retried_block_is_stored_once_and_the_image_starts() {
    let mut tower = started(sum(IMAGE));
    let (first, last) = (block(0x4d, 1, &IMAGE[..10]), block(0x45, 0, &IMAGE[10..]));
    tower.write(&frame(&first)[..20]).unwrap();
    listen(&mut tower);
    for request in [&first, &first, &last, &last] {
        assert_eq!(ask(&mut tower, request), Some(vec![0]));
    }
    assert_eq!(
        ask(&mut tower, UNLOCK).unwrap(),
        b"Just a bit off the block!"
    );
    assert_eq!(tower.brick().memory()[0x8000..][..IMAGE.len()], *IMAGE);
    assert_eq!(tower.brick().motors()[0], Motor::Forward);
}

#[test]
fn a_bad_block_sum_or_number_spoils_the_download() {
    let mut tower = started(0);
    let mut bad = block(0x4d, 1, b"abc");
    bad[5] ^= 1;
    assert_eq!(ask(&mut tower, &bad), Some(vec![3]));
    assert_eq!(ask(&mut tower, &block(0x45, 1, b"abc")), None);
    assert_eq!(ask(&mut tower, &block(0x45, 2, b"abc")), None);
}

#[rstest]
#[case::wrong_sum(IMAGE, 1, 4)]
#[case::no_text(b"Do you bite, when I knock?", 0, 0)]
#[case::text_after_a_d(b"DDo you byte, when I knock?", 0, 0)]
fn a_bad_image_stays_locked(#[case] image: &[u8], #[case] sum_error: u16, #[case] status: u8) {
    let mut tower = started(sum(image) + sum_error);
    assert_eq!(ask(&mut tower, &block(0x4d, 0, image)), Some(vec![status]));
    assert_eq!(ask(&mut tower, UNLOCK), None);
}

#[test]
fn a_download_past_the_loaders_variables_stops_the_brick() {
    let mut tower = started(0);
    for (number, opcode) in (1..=141).zip([0x4d, 0x45].into_iter().cycle()) {
        assert_eq!(
            ask(&mut tower, &block(opcode, number, &[1; 200])),
            Some(vec![0])
        );
    }
    assert_eq!(ask(&mut tower, &block(0x45, 142, &[1; 54])), Some(vec![0]));
    let stop = tower.write(&frame(&block(0x4d, 143, &[1]))).unwrap_err();
    assert_eq!(stop.cause, Cause::LoaderOverrun);
}
