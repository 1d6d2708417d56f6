//! Any file is refused with a message, or gives an image that reads the same when written out.

#![cfg_attr(fuzzing, no_main)]

use soarlet_tower::Image;

fn check(file: &[u8]) {
    match Image::from_srec(file) {
        Err(error) => assert!(!error.to_string().is_empty()),
        Ok(image) => assert_eq!(Image::from_srec(image.to_srec().as_bytes()), Ok(image)),
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

/// Without the fuzzer, checks the files that are named.
#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    let mut paths = std::env::args_os().skip(1);
    paths.try_for_each(|path| std::fs::read(path).map(|bytes| check(&bytes)))
}
