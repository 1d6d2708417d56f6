//! The framing of the ROM's protocol.

use crate::Speed;

const HEADER: [u8; 3] = [0x55, 0xff, 0x00];

/// Goes ahead of a fast request, to fill up whatever request a ROM believes it is hearing. One that
/// hears none skips it.
pub const PADDING: [u8; 6] = [0xff; 6];

pub fn sum(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte))
}

/// A request's opcode and arguments, as they go on the line.
pub fn emit(message: &[u8], speed: Speed) -> Vec<u8> {
    let bytes = message.iter().copied().chain([sum(message)]);
    match speed {
        Speed::Slow => (HEADER.into_iter().chain(bytes.flat_map(|b| [b, !b]))).collect(),
        Speed::Fast => [0xff].into_iter().chain(bytes).collect(),
    }
}

/// The longest message that takes no more than so many bytes on the line.
pub fn room(line_bytes: usize, speed: Speed) -> usize {
    match speed {
        Speed::Slow => (line_bytes - HEADER.len()) / 2 - 1,
        Speed::Fast => line_bytes - PADDING.len() - 2,
    }
}

/// Whether a part of a request's echo would pass for its reply, with `length` bytes of data.
pub fn holds_own_reply(message: &[u8], length: usize, speed: Speed) -> bool {
    let echo = emit(message, speed);
    (0..=echo.len()).any(|end| parse(&echo[..end], message[0], length, speed).is_some())
}

/// The bytes on the line of a reply with so much data.
pub fn reply_bytes(length: usize, speed: Speed) -> usize {
    HEADER.len() + (length + 2) * if speed == Speed::Slow { 2 } else { 1 }
}

/// The `length` bytes of data in a reply to `opcode`, if `heard` ends with one. A USB tower may
/// lose the header's first byte, so that is not required.
pub fn parse(heard: &[u8], opcode: u8, length: usize, speed: Speed) -> Option<Vec<u8>> {
    let start = heard.len().checked_sub(reply_bytes(length, speed) - 1)?;
    let line = heard[start..].strip_prefix(&HEADER[1..])?;
    let bytes: Vec<u8> = match speed {
        Speed::Slow => {
            (line.chunks(2).map(|p| (p[0] == !p[1]).then_some(p[0]))).collect::<Option<_>>()?
        }
        Speed::Fast => line.to_vec(),
    };
    let (&checksum, message) = bytes.split_last()?;
    (message[0] == !opcode && checksum == sum(message)).then(|| message[1..].to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case(Speed::Slow, &[0x55, 0xff, 0x00, 0x75, 0x8a, 0x1a, 0xe5, 0x80, 0x7f, 0x3b, 0xc4, 0x57, 0xa8, 0x00, 0xff, 0xa1, 0x5e])]
    #[case(Speed::Fast, &[0xff, 0x75, 0x1a, 0x80, 0x3b, 0x57, 0x00, 0xa1])]
    fn a_request_is_framed(#[case] speed: Speed, #[case] line: &[u8]) {
        assert_eq!(emit(&[0x75, 0x1a, 0x80, 0x3b, 0x57, 0x00], speed), line);
    }

    #[rstest]
    #[case::slow(Speed::Slow, &[0x55, 0xff, 0x00, 0xb2, 0x4d, 0x03, 0xfc, 0xb5, 0x4a], Some(3))]
    #[case::first_byte_lost(Speed::Slow, &[0xff, 0x00, 0xb2, 0x4d, 0x00, 0xff, 0xb2, 0x4d], Some(0))]
    #[case::bad_complement(Speed::Slow, &[0xff, 0x00, 0xb2, 0x4d, 0x00, 0xfe, 0xb2, 0x4d], None)]
    #[case::after_noise(Speed::Fast, &[0x12, 0x55, 0xff, 0x00, 0xb2, 0x00, 0xb2], Some(0))]
    #[case::bad_sum(Speed::Fast, &[0x55, 0xff, 0x00, 0xb2, 0x01, 0xb2], None)]
    #[case::other_toggle(Speed::Fast, &[0x55, 0xff, 0x00, 0xba, 0x00, 0xba], None)]
    #[case::short(Speed::Fast, &[0xb2, 0x00, 0xb2], None)]
    fn a_reply_is_checked(#[case] speed: Speed, #[case] line: &[u8], #[case] status: Option<u8>) {
        assert_eq!(parse(line, 0x4d, 1, speed), status.map(|s| vec![s]));
    }
}
