//! Any file is refused with a message, or gives an image that reads the same when written out.

#![no_main]

use libfuzzer_sys::fuzz_target;
use soarlet_tower::Image;

fuzz_target!(|file: &[u8]| {
    match Image::from_srec(file) {
        Err(error) => assert!(!error.to_string().is_empty()),
        Ok(image) => assert_eq!(Image::from_srec(image.to_srec().as_bytes()), Ok(image)),
    }
});
