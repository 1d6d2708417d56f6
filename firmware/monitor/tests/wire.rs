//! Frames and records, on literal bytes and on a damaged line.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use soarlet_monitor::frame::{FLAG, Frame, MAX_LENGTH};
use soarlet_monitor::protocol::{Group, Identity, Sink, Source, Status, Summary};
use std::collections::VecDeque;

fn emit(bytes: &[u8]) -> Vec<u8> {
    let (frame, mut line) = (Frame::new(), Vec::new());
    bytes.iter().for_each(|&byte| frame.push(byte));
    frame.emit(|byte| line.push(byte));
    line
}

fn receive(line: &[u8]) -> Vec<Vec<u8>> {
    let (frame, mut frames) = (Frame::new(), Vec::new());
    for &byte in line {
        if frame.receive(byte) {
            frames.push((0..frame.length()).map(|index| frame.get(index)).collect());
            frame.clear();
        }
    }
    frames
}

#[test]
fn a_frame_is_whitened_and_ends_in_the_standard_crc() {
    // CRC-32's check value, for the digits 1 to 9, is cbf43926.
    let plain = b"123456789\x26\x39\xf4\xcb".map(|byte| byte ^ 0x55);
    let line = [&[FLAG], &plain[..], &[FLAG]].concat();
    assert_eq!(emit(b"123456789"), line);
    assert_eq!(receive(&line), [b"123456789"]);
}

#[test]
fn flags_and_escapes_are_escaped() {
    assert_eq!(
        emit(&[0, 0xaa, 0xa8])[..6],
        [FLAG, 0x55, 0xfd, 0x00, 0xfd, 0x02]
    );
}

fn contents() -> impl Strategy<Value = Vec<u8>> {
    vec(
        prop_oneof![any::<u8>(), Just(0), Just(0xaa), Just(0xa8)],
        1..=MAX_LENGTH,
    )
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_frame_is_found_after_any_noise(noise in vec(any::<u8>(), 0..300), bytes in contents()) {
        prop_assert_eq!(receive(&[noise, emit(&bytes)].concat()), [bytes]);
    }

    #[test]
    fn no_lost_changed_or_repeated_byte_gives_another_frame(bytes in contents(), other: u8) {
        let line = emit(&bytes);
        for at in 0..line.len() {
            for instead in [&[][..], &[other], &[line[at]; 2]] {
                let damaged = [&line[..at], instead, &line[at + 1..], &[FLAG]].concat();
                prop_assert!(receive(&damaged).iter().all(|frame| *frame == bytes));
            }
        }
    }
}

#[derive(Default)]
struct Stream(VecDeque<u8>);

impl Sink for Stream {
    fn put(&mut self, byte: u8) {
        self.0.push_back(byte);
    }
}

impl Source for Stream {
    type Error = ();

    fn take(&mut self) -> Result<u8, ()> {
        self.0.pop_front().ok_or(())
    }
}

#[test]
fn an_identity_is_written_and_read() {
    let identity = Identity {
        build_id: 0x1234_5678,
        floor: 0xbf00,
        cycles_per_tick: 8,
        battery: 0x13f,
        deployed: true,
        running: false,
        status: Status::faulted(2),
    };
    let mut stream = Stream::default();
    identity.emit(&mut stream);
    assert_eq!(
        stream.0,
        [
            2, 0x78, 0x56, 0x34, 0x12, 0x00, 0xbf, 8, 0x3f, 0x01, 1, 0, 0x42
        ]
    );
    assert_eq!(Identity::parse(&mut stream), Ok(Some(identity)));
    assert_eq!(Identity::parse(&mut Stream([1].into())), Ok(None));
}

#[test]
fn a_summary_is_written_and_read() {
    let summary = Summary {
        status: Status::HALTED,
        ticks: 0x01_0203,
        heap_bytes: 0x0a10,
        checksum: 0xbeef,
    };
    let mut stream = Stream::default();
    summary.emit(&mut stream);
    assert_eq!(stream.0, [0x81, 3, 2, 1, 0, 0x10, 0x0a, 0xef, 0xbe]);
    assert_eq!(
        Summary::parse(stream.take().unwrap(), &mut stream),
        Ok(summary)
    );
}

#[test]
fn a_group_leaves_out_its_zeros() {
    let (words, mut stream, mut read) = (
        [0x0102, 0, 0, 3, 0, 0, 0, 0xef00],
        Stream::default(),
        Vec::new(),
    );
    Group::emit(&words, &mut stream);
    assert_eq!(stream.0, [0x89, 2, 1, 3, 0, 0, 0xef]);
    Group::parse(&mut stream, |word| read.push(word)).unwrap();
    assert_eq!(read, words);
}
