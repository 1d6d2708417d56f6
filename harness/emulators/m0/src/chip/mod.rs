//! The peripherals of the nRF51822 that are modelled, by the names of its reference manual.
//! Any other register is a hole.

mod gpio;
mod timer;
mod uart;

use std::ops::Range;

pub use gpio::{Button, Gpio};
use timer::Timer;
use uart::Uart;

const FICR: u32 = 0x1000_0000;
const CLOCK: u32 = 0x4000_0000;
const UART0: u32 = 0x4000_2000;
const TIMER0: u32 = 0x4000_8000;
const TIMER2: u32 = 0x4000_a000;
const GPIO: u32 = 0x5000_0000;
const NVIC: u32 = 0xe000_e000;
const PAGE: u32 = 0x1000;

pub const REGIONS: [Range<u32>; 4] = [
    FICR..FICR + PAGE,
    CLOCK..TIMER2 + PAGE,
    GPIO..GPIO + PAGE,
    NVIC..NVIC + PAGE,
];

const NUMRAMBLOCK: u32 = 0x034;
const HFCLKSTART: u32 = 0x000;
const HFCLKSTARTED: u32 = 0x100;
const ISER: u32 = 0x100;

/// Of 8 KB each.
const RAM_BLOCKS: u32 = 4;

#[derive(Default)]
pub struct Chip {
    pub uart: Uart,
    pub gpio: Gpio,
    timers: [Timer; 3],
    /// Whether the crystal has been started, without which the serial port is off its speed.
    crystal: bool,
    /// The interrupts that the NVIC lets through.
    enabled: u32,
}

impl Chip {
    /// Reads a register, if there is one at `address`.
    pub fn read(&mut self, address: u32, now: u64) -> Option<u32> {
        match (address / PAGE * PAGE, address % PAGE) {
            (FICR, NUMRAMBLOCK) => Some(RAM_BLOCKS),
            (CLOCK, HFCLKSTARTED) => Some(self.crystal.into()),
            (UART0, offset) => self.uart.read(offset),
            (base @ TIMER0..=TIMER2, offset) => self.timer(base, now).read(offset),
            (GPIO, offset) => self.gpio.read(offset),
            (NVIC, ISER) => Some(self.enabled),
            _ => None,
        }
    }

    /// Writes a register, if one at `address` can be written.
    pub fn write(&mut self, address: u32, value: u32, now: u64) -> Option<()> {
        match (address / PAGE * PAGE, address % PAGE) {
            (CLOCK, HFCLKSTART) => self.crystal |= value == 1,
            (UART0, offset) => self.uart.write(offset, value, self.crystal)?,
            (base @ TIMER0..=TIMER2, offset) => self.timer(base, now).write(offset, value)?,
            (GPIO, offset) => self.gpio.write(offset, value)?,
            (NVIC, ISER) => self.enabled |= value,
            _ => return None,
        }
        Some(())
    }

    /// The next interrupt if the program does nothing: the cycle from which it is due, and its
    /// number, which is that of its peripheral's page.
    pub fn next_interrupt(&self) -> Option<(u64, u32)> {
        let timers = (TIMER0..).step_by(PAGE as usize).zip(&self.timers);
        let timers = timers.filter_map(|(base, timer)| Some((timer.next_interrupt()?, base)));
        let due = self
            .uart
            .interrupts()
            .then_some((0, UART0))
            .into_iter()
            .chain(timers);
        let numbered = due.map(|(cycle, base)| (cycle, (base - CLOCK) / PAGE));
        numbered
            .filter(|(_, number)| self.enabled >> number & 1 != 0)
            .min()
    }

    fn timer(&mut self, base: u32, now: u64) -> &mut Timer {
        let timer = &mut self.timers[((base - TIMER0) / PAGE) as usize];
        timer.advance(now);
        timer
    }
}
