//! The registers of the nRF51822 that the firmware uses, by the names of its reference manual.

#![allow(unsafe_code)]

use core::ptr::{with_exposed_provenance, with_exposed_provenance_mut};

/// A task, an event or a register: an aligned word that may be read or written at any time.
#[derive(Clone, Copy)]
pub struct Register(usize);

impl Register {
    #[inline(always)]
    pub fn read(self) -> u32 {
        // SAFETY: only this module makes registers.
        unsafe { with_exposed_provenance::<u32>(self.0).read_volatile() }
    }

    #[inline(always)]
    pub fn write(self, value: u32) {
        // SAFETY: as for `read`.
        unsafe { with_exposed_provenance_mut::<u32>(self.0).write_volatile(value) }
    }

    /// Starts a task.
    #[inline(always)]
    pub fn trigger(self) {
        self.write(1);
    }

    /// Whether an event has happened, which it then forgets.
    #[inline(always)]
    pub fn take(self) -> bool {
        let has_happened = self.read() != 0;
        if has_happened {
            self.write(0);
        }
        has_happened
    }
}

macro_rules! peripherals {
    ($($name:ident at $base:literal { $($register:ident = $offset:literal,)* })*) => {$(
        pub mod $name {
            $(pub const $register: super::Register = super::Register($base + $offset);)*
        }
    )*};
}

peripherals! {
    ficr at 0x1000_0000 { NUMRAMBLOCK = 0x034, }
    clock at 0x4000_0000 { HFCLKSTART = 0x000, HFCLKSTARTED = 0x100, }
    uart0 at 0x4000_2000 {
        STARTRX = 0x000, STARTTX = 0x008, RXDRDY = 0x108, TXDRDY = 0x11c, INTENSET = 0x304,
        ENABLE = 0x500, PSELTXD = 0x50c, PSELRXD = 0x514, RXD = 0x518, TXD = 0x51c, BAUDRATE = 0x524,
    }
    timer0 at 0x4000_8000 {
        START = 0x000, CAPTURE0 = 0x040, BITMODE = 0x508, PRESCALER = 0x510, CC0 = 0x540,
    }
    timer1 at 0x4000_9000 {
        START = 0x000, COMPARE0 = 0x140, SHORTS = 0x200, INTENSET = 0x304, PRESCALER = 0x510, CC0 = 0x540,
    }
    gpio at 0x5000_0000 { OUTSET = 0x508, OUTCLR = 0x50c, IN = 0x510, DIRSET = 0x518, }
    nvic at 0xe000_e000 { ISER = 0x100, }
}

/// The interrupts, as bits of [`nvic::ISER`].
pub const UART0_INTERRUPT: u32 = 1 << 2;
pub const TIMER1_INTERRUPT: u32 = 1 << 9;

/// Connects a pin's input buffer, with no pull-up of the chip's own.
pub fn make_input(pin: usize) {
    const PIN_CNF: usize = 0x5000_0700;
    Register(PIN_CNF + 4 * pin).write(0);
}
