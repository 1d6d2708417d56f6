//! The serial port, which the board's interface chip carries over USB.

use soarlet_monitor::{Shared, globals};

use crate::chip::{self, gpio, uart0};

const TX_PIN: usize = 24;
const RX_PIN: usize = 25;
const BAUD_115200: u32 = 0x01d7_e000;
const ENABLED: u32 = 4;
const RXDRDY_INTERRUPT: u32 = 1 << 2;

globals! {
    /// The chip holds only six bytes. This holds a whole frame, for as long as a decision takes.
    static RECEIVED: [Shared<u8>; 256] = [const { Shared::new(0) }; 256];
    static FIRST: Shared<u8> = Shared::new(0);
    static END: Shared<u8> = Shared::new(0);
}

pub fn start() {
    gpio::OUTSET.write(1 << TX_PIN);
    gpio::DIRSET.write(1 << TX_PIN);
    chip::make_input(RX_PIN);
    uart0::PSELTXD.write(TX_PIN as u32);
    uart0::PSELRXD.write(RX_PIN as u32);
    uart0::BAUDRATE.write(BAUD_115200);
    uart0::ENABLE.write(ENABLED);
    uart0::INTENSET.write(RXDRDY_INTERRUPT);
    uart0::STARTTX.trigger();
    uart0::STARTRX.trigger();
}

pub fn send(byte: u8) {
    uart0::TXD.write(byte.into());
    while !uart0::TXDRDY.take() {}
}

/// The interrupt's work. What does not fit is lost, and the host sends its frame again.
pub fn gather() {
    while uart0::RXDRDY.take() {
        let end = END.get();
        RECEIVED[usize::from(end)].set(uart0::RXD.read() as u8);
        if end.wrapping_add(1) != FIRST.get() {
            END.set(end.wrapping_add(1));
        }
    }
}

pub fn has_byte() -> bool {
    FIRST.get() != END.get()
}

pub fn take_byte() -> u8 {
    let first = FIRST.get();
    let byte = RECEIVED[usize::from(first)].get();
    FIRST.set(first.wrapping_add(1));
    byte
}
