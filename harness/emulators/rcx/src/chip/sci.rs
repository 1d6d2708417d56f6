//! The serial communication interface, in asynchronous mode.

use super::Flags;
use crate::line::{Format, Frame, Parity, Receiver};
use crate::time::NEVER;
use std::collections::VecDeque;

pub const SMR: u16 = 0xffd8;
pub const BRR: u16 = 0xffd9;
pub const SCR: u16 = 0xffda;
pub const TDR: u16 = 0xffdb;
pub const SSR: u16 = 0xffdc;
pub const RDR: u16 = 0xffdd;

// SCR
const TIE: u8 = 0x80;
const RIE: u8 = 0x40;
pub const TE: u8 = 0x20;
pub const RE: u8 = 0x10;
const TEIE: u8 = 0x04;

// SSR
pub const TDRE: u8 = 0x80;
pub const RDRF: u8 = 0x40;
const ORER: u8 = 0x20;
const FER: u8 = 0x10;
const PER: u8 = 0x08;
pub const TEND: u8 = 0x04;
pub const ERRORS: u8 = ORER | FER | PER;

/// What lies between the SCI's pins and the air.
#[derive(Clone, Copy)]
pub struct Transceiver {
    pub can_send: bool,
    pub can_hear: bool,
}

#[derive(Clone, Default)]
pub struct Sci {
    smr: u8,
    brr: u8,
    scr: u8,
    tdr: u8,
    rdr: u8,
    flags: Flags,
    /// When the character in the shift register will reach its last stop bit. That is when the
    /// chip takes the next from TDR, or else raises TEND.
    sending_until: Option<u64>,
    /// When that stop bit ends.
    line_free: u64,
    pub receiver: Receiver,
    /// Characters that have gone on the air, for the tower to pick up.
    pub sent: VecDeque<Frame>,
    /// When the latest of them started.
    pub last_sent: u64,
}

impl Sci {
    /// Resets the registers. What is on the air stays there.
    pub fn reset(&mut self) {
        (self.smr, self.brr, self.scr, self.tdr, self.rdr) = (0, 0xff, 0, 0xff, 0);
        self.flags = Flags::default();
        self.flags.raise(TDRE);
        self.sending_until = None;
    }

    fn format(&self) -> Format {
        let bit = |number: u8| u32::from(self.smr >> number & 1);
        Format {
            bit_states: (32 << (2 * (self.smr & 3))) * (u64::from(self.brr) + 1),
            data_bits: 8 - bit(6),
            parity: (bit(5) == 1).then_some([Parity::Even, Parity::Odd][bit(4) as usize]),
            stop_bits: 1 + bit(3),
        }
    }

    fn transmit_end(&self) -> bool {
        self.sending_until.is_none()
    }

    /// Moves a waiting character from TDR to the shift register, which is empty at `now`.
    fn shift_out(&mut self, transceiver: Transceiver, now: u64) {
        self.sending_until = None;
        if self.flags.has(TDRE) {
            return;
        }
        self.flags.raise(TDRE);
        let frame = Frame {
            byte: self.tdr,
            format: self.format(),
            start: now.max(self.line_free),
        };
        self.line_free = frame.end();
        self.sending_until = Some(frame.end() - frame.format.bit_states);
        if transceiver.can_send {
            // The brick hears itself.
            self.receiver.shine(frame);
            self.sent.push_back(frame);
            self.last_sent = frame.start;
        }
    }

    pub fn advance(&mut self, transceiver: Transceiver, now: u64) {
        while let Some(end) = self.sending_until.filter(|&end| end <= now) {
            self.shift_out(transceiver, end);
        }
        if self.scr & RE == 0 || !transceiver.can_hear {
            return self.receiver.skip_to(now);
        }
        while let Some(received) = self.receiver.receive(self.format(), now) {
            // Reception stands still until an error has been cleared.
            if self.flags.has(ERRORS) {
                continue;
            }
            let flag = |raised: bool, flag: u8| if raised { flag } else { 0 };
            let overrun = self.flags.has(RDRF);
            let errors = flag(overrun, ORER)
                | flag(received.framing_error, FER)
                | flag(received.parity_error, PER);
            self.flags.raise(errors | flag(errors == 0, RDRF));
            if !overrun {
                self.rdr = received.byte;
            }
        }
    }

    /// Every character is an event, interrupt or not, so [`Self::read`] is always up to date.
    pub fn next_event(&self) -> u64 {
        let received = match self.scr & RE {
            0 => NEVER,
            _ => self.receiver.due(self.format()),
        };
        received.min(self.sending_until.unwrap_or(NEVER))
    }

    pub fn interrupt(&self) -> Option<u8> {
        let sources = [
            (RIE, self.flags.has(ERRORS)),
            (RIE, self.flags.has(RDRF)),
            (TIE, self.flags.has(TDRE)),
            (TEIE, self.transmit_end()),
        ];
        let wanted = |&(enable, raised): &(u8, bool)| raised && self.scr & enable != 0;
        sources.iter().position(wanted).map(|n| 27 + n as u8)
    }

    pub fn read(&mut self, address: u16) -> u8 {
        match address {
            SMR => self.smr,
            BRR => self.brr,
            SCR => self.scr,
            TDR => self.tdr,
            SSR => self.flags.read() | if self.transmit_end() { TEND } else { 0 },
            _ => self.rdr,
        }
    }

    pub fn write(&mut self, address: u16, value: u8, transceiver: Transceiver, now: u64) {
        self.advance(transceiver, now);
        match address {
            SMR => self.smr = value,
            BRR => self.brr = value,
            SCR => self.scr = value,
            TDR => self.tdr = value,
            SSR => self.flags.write(value),
            _ => {}
        }
        if self.scr & TE == 0 {
            self.flags.raise(TDRE);
            // Turning the transmitter off cuts short the character that it is sending, which the
            // line does not model: that character arrives whole.
            self.sending_until = None;
        } else if self.sending_until.is_none() {
            self.shift_out(transceiver, now);
        }
    }
}
