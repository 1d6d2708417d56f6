//! Any bytes on the line give only frames that fit, and the next good frame is still received.

#![cfg_attr(fuzzing, no_main)]

use soarlet_monitor::frame::{Frame, MAX_LENGTH};

fn check(bytes: &[u8]) {
    let length = bytes.last().map_or(0, |&last| bytes.len().min(last.into()));
    let (mut contents, mut line) = (bytes[..length].to_vec(), bytes[length..].to_vec());
    contents.truncate(MAX_LENGTH - 1);
    contents.push(1);
    let sent = Frame::new();
    contents.iter().for_each(|&byte| sent.push(byte));
    sent.emit(|byte| line.push(byte));

    let (frame, mut last) = (Frame::new(), Vec::new());
    for byte in line {
        if frame.receive(byte) {
            assert!((1..=MAX_LENGTH).contains(&frame.length()));
            last = (0..frame.length()).map(|index| frame.get(index)).collect();
            frame.clear();
        }
    }
    assert_eq!(last, contents);
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

/// Without the fuzzer, checks the files that are named.
#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    let mut paths = std::env::args_os().skip(1);
    paths.try_for_each(|path| std::fs::read(path).map(|bytes| check(&bytes)))
}
