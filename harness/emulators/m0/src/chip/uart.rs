//! UART0, on a line that takes no time. Bytes cross only while it is set as the micro:bit's
//! interface chip needs it.

use std::collections::VecDeque;

const STARTRX: u32 = 0x000;
const STARTTX: u32 = 0x008;
const RXDRDY: u32 = 0x108;
const TXDRDY: u32 = 0x11c;
const INTENSET: u32 = 0x304;
const RXD: u32 = 0x518;
const TXD: u32 = 0x51c;
const RXDRDY_INTERRUPT: u32 = 1 << 2;

/// ENABLE, PSELTXD, PSELRXD and BAUDRATE, with what they must hold: 115,200 baud on pins 24 and 25.
const SETTINGS: [(u32, u32); 4] = [(0x500, 4), (0x50c, 24), (0x514, 25), (0x524, 0x01d7_e000)];

#[derive(Default)]
pub struct Uart {
    pub to_host: VecDeque<u8>,
    from_host: VecDeque<u8>,
    settings: [u32; 4],
    receiving: bool,
    sending: bool,
    /// The events RXDRDY and TXDRDY.
    has_received: bool,
    has_sent: bool,
    interrupts: u32,
}

impl Uart {
    /// Takes bytes from the host. They wait for the receiver to be started.
    pub fn hear(&mut self, bytes: &[u8]) {
        self.has_received |= self.receiving && self.from_host.is_empty() && !bytes.is_empty();
        self.from_host.extend(bytes);
    }

    pub fn interrupts(&self) -> bool {
        self.has_received && self.interrupts & RXDRDY_INTERRUPT != 0
    }

    pub fn read(&mut self, offset: u32) -> Option<u32> {
        match offset {
            RXDRDY => Some(self.has_received.into()),
            TXDRDY => Some(self.has_sent.into()),
            RXD => {
                let byte = self.from_host.pop_front();
                self.has_received |= self.receiving && !self.from_host.is_empty();
                Some(byte.unwrap_or(0).into())
            }
            _ => None,
        }
    }

    pub fn write(&mut self, offset: u32, value: u32, has_crystal: bool) -> Option<()> {
        let is_set = has_crystal && self.settings == SETTINGS.map(|(_, value)| value);
        match offset {
            STARTRX => {
                self.receiving = is_set;
                self.has_received = is_set && !self.from_host.is_empty();
            }
            STARTTX => self.sending = true,
            RXDRDY => self.has_received = value != 0,
            TXDRDY => self.has_sent = value != 0,
            INTENSET => self.interrupts |= value,
            TXD => {
                self.to_host
                    .extend((self.sending && is_set).then_some(value as u8));
                self.has_sent = self.sending;
            }
            _ => self.settings[SETTINGS.iter().position(|&(own, _)| own == offset)?] = value,
        }
        Some(())
    }
}
