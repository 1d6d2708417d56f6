//! The infrared port: the SCI at 2400 baud with odd parity, and timer 1 as its carrier.
//!
//! The brick hears itself, so the receiver is off from the first byte sent until the monitor next
//! asks for one. That also keeps it from interrupting a timed decision.

use crate::chip::{self, read, write};
use core::cell::Cell;
use soarlet_monitor::frame::BUSY;
use soarlet_monitor::globals;

const SMR: u16 = 0xffd8;
const BRR: u16 = 0xffd9;
const SCR: u16 = 0xffda;
const TDR: u16 = 0xffdb;
const SSR: u16 = 0xffdc;
const RDR: u16 = 0xffdd;
const STCR: u16 = 0xffc3;
const CARRIER_TCR: u16 = 0xffd0;
const CARRIER_TCSR: u16 = 0xffd1;
const CARRIER_TCORA: u16 = 0xffd2;
/// Those for error, receive, transmit empty and transmit end follow each other.
const FIRST_VECTOR: u16 = 0xfdb4;

// SCR
const TIE: u8 = 0x80;
const RIE: u8 = 0x40;
const TE: u8 = 0x20;
const RE: u8 = 0x10;
const TEIE: u8 = 0x04;

// SSR. TDRE and TEND are in the places of the bits that enable their interrupts.
const TDRE: u8 = TIE;
const RDRF: u8 = 0x40;
const TEND: u8 = TEIE;
const TDRE_BIT: u8 = 7;

/// Holds any request that can stop an untethered agent, however long its decision takes.
const QUEUE_BYTES: u8 = 32;

globals! {
    static QUEUE: [Cell<u8>; QUEUE_BYTES as usize] = [const { Cell::new(0) }; QUEUE_BYTES as usize];
    static HEARD: Cell<u8> = Cell::new(0);
    static TAKEN: Cell<u8> = Cell::new(0);
}

pub fn init() {
    for n in 0..4 {
        chip::set_vector(FIRST_VECTOR + 2 * n, on_interrupt);
    }
    // The clock over 8, toggling the pin at every 27th count: 37 kHz.
    write(STCR, 0);
    write(CARRIER_TCR, 0x09);
    write(CARRIER_TCSR, 0x13);
    write(CARRIER_TCORA, 26);
    write(SCR, 0);
    write(SMR, 0x30);
    write(BRR, 207);
    write(SCR, TE);
}

/// Lets the last byte go out, then stops the port and its carrier.
pub fn shut_down() {
    await_transmitter(TEND);
    write(SCR, 0);
    write(CARRIER_TCR, 0);
}

#[inline(never)]
pub fn send(byte: u8) {
    await_transmitter(TDRE);
    write(TDR, byte);
    chip::clear_bit(SSR, TDRE_BIT);
}

/// Tells a waiting host that the brick is alive. A brick that is listening has no such host, and
/// one that is sending need not say so.
#[inline(always)]
pub fn repeat_busy() {
    if read(SCR) & !RE == TE && read(SSR) & TEND != 0 {
        write(TDR, BUSY);
        chip::clear_bit(SSR, TDRE_BIT);
    }
}

/// Listens without interrupts while the monitor is at work on a request, and gives the last byte
/// heard in that way. It must be called more often than bytes come.
#[inline(always)]
pub fn eavesdrop() -> Option<u8> {
    if read(SCR) & !RE != TE {
        return None;
    }
    let status = read(SSR);
    if status & TEND != 0 {
        write(SCR, TE | RE);
    }
    write(SSR, TDRE | TEND);
    (status & RDRF != 0).then(|| read(RDR))
}

pub fn receive(wait: bool) -> Option<u8> {
    if read(SCR) & RIE == 0 {
        await_transmitter(TEND);
        write(SCR, TE | RE | RIE);
    }
    let taken = TAKEN.get();
    if wait && taken == HEARD.get() {
        chip::idle();
    }
    if taken == HEARD.get() {
        return None;
    }
    TAKEN.set(taken.wrapping_add(1));
    Some(slot(taken).get())
}

fn slot(count: u8) -> &'static Cell<u8> {
    &QUEUE[usize::from(count % QUEUE_BYTES)]
}

#[inline(never)]
fn await_transmitter(flag: u8) {
    while read(SSR) & flag == 0 {
        write(SCR, TE | flag);
        chip::idle();
    }
    write(SCR, TE);
}

/// Queues a byte, drops a damaged one, or only ends the sleep of `await_transmitter`.
extern "C" fn on_interrupt() {
    if read(SSR) & RDRF != 0 {
        slot(HEARD.get()).set(read(RDR));
        HEARD.set(HEARD.get().wrapping_add(1));
    }
    // Clears RDRF and the three error flags.
    write(SSR, TDRE | TEND);
    write(SCR, read(SCR) & !(TIE | TEIE));
}
