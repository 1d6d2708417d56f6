//! Any bytes on the line give only frames that fit, and the next good frame is still received.

#![no_main]

use libfuzzer_sys::fuzz_target;
use soarlet_monitor::frame::{Frame, MAX_LENGTH};

fuzz_target!(|input: (Vec<u8>, Vec<u8>)| {
    let (mut line, mut contents) = input;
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
});
