//! Recognizing brickOS, the common firmware that ignores the ROM's requests.

use crate::{Port, listen, send};
use std::io;
use std::time::Duration;

/// A packet of brickOS's own protocol, which asks the brick with address 0 to take address 0.
const REQUEST: [u8; 7] = [0xf1, 0x04, 0x00, 0x80, 0x07, 0x00, 0x7b];
const ACKNOWLEDGEMENT: [u8; 6] = [0xf1, 0x03, 0x80, 0x00, 0x00, 0x73];
const PATIENCE: Duration = Duration::from_millis(400);
const TRIES: usize = 2;

/// Whether brickOS answers at its default address. Asking changes nothing on the brick.
pub fn runs_brickos(port: &mut impl Port) -> io::Result<bool> {
    for _ in 0..TRIES {
        send(port, &REQUEST)?;
        let mut heard = Vec::new();
        if listen(port, PATIENCE, PATIENCE, |byte| {
            heard.push(byte);
            heard.ends_with(&ACKNOWLEDGEMENT)
        })? {
            return Ok(true);
        }
    }
    Ok(false)
}
