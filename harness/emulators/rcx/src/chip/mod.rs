//! The H8/3292's on-chip units, at ff88-ffff, and what the RCX wires to their pins.
//!
//! No unit is ticked. Each catches up when it is touched, and says when it will next need the
//! CPU's attention, so that the CPU can run or sleep undisturbed until then.

pub mod adc;
mod counter;
mod flags;
pub mod ports;
pub mod sci;
pub mod timer16;
pub mod timer8;
mod watchdog;

use crate::Sign;
use crate::lcd::Lcd;
use adc::Adc;
use counter::Counter;
use flags::Flags;
use ports::Ports;
use sci::{Sci, Transceiver};
use timer8::Timer8;
use timer16::Timer16;
use watchdog::Watchdog;

pub const FIRST_REGISTER: u16 = 0xff88;
const WSCR: u16 = 0xffc2;
const STCR: u16 = 0xffc3;
pub const SYSCR: u16 = 0xffc4;

/// In SYSCR: `sleep` means standby.
const SSBY: u8 = 0x80;

pub const NMI: u8 = 3;
pub const BATTERY_CHANNEL: usize = 3;

/// The carriers that a tower's 38 kHz receiver is taken to accept.
const CARRIER_HERTZ: std::ops::RangeInclusive<u64> = 33_000..=43_000;

#[derive(Clone)]
pub struct Chip {
    timer16: Timer16,
    timer8: [Timer8; 2],
    watchdog: Watchdog,
    adc: Adc,
    pub sci: Sci,
    pub ports: Ports,
    pub lcd: Lcd,
    /// What nobody has taken yet.
    pub signs: Vec<Sign>,
    analog: [u16; 4],
    wscr: u8,
    stcr: u8,
    syscr: u8,
}

/// The vector of the first of `sources` that is in `raised`, counting from `first`.
fn first_vector(first: u8, sources: [u8; 3], raised: u8) -> Option<u8> {
    let place = sources.iter().position(|flag| raised & flag != 0)?;
    Some(first + place as u8)
}

impl Chip {
    pub fn new() -> Self {
        let mut chip = Self {
            timer16: Timer16::new(0),
            timer8: [0, 1].map(|number| Timer8::new(number, 0, 0)),
            watchdog: Watchdog::new(0),
            adc: Adc::default(),
            sci: Sci::default(),
            ports: Ports::default(),
            lcd: Lcd::default(),
            signs: Vec::new(),
            analog: [adc::OPEN; 4],
            wscr: 0,
            stcr: 0,
            syscr: 0,
        };
        chip.reset(0);
        chip
    }

    pub fn reset(&mut self, now: u64) {
        (self.wscr, self.stcr, self.syscr) = (0x08, 0, 0x0b);
        self.ports.reset();
        self.reset_units(now);
    }

    /// What standby does. The ports and the system registers keep their state.
    pub fn reset_units(&mut self, now: u64) {
        self.timer16 = Timer16::new(now);
        self.timer8 = [0, 1].map(|number| Timer8::new(number, self.stcr, now));
        self.watchdog = Watchdog::new(now);
        self.adc = Adc::default();
        self.sci.reset();
    }

    pub fn sleep_is_standby(&self) -> bool {
        self.syscr & SSBY != 0
    }

    /// The states that the clock is given to settle after standby.
    pub fn settling_states(&self) -> u64 {
        8192 << (self.syscr >> 4 & 7).min(4)
    }

    pub fn can_wake_masked(&self) -> bool {
        self.watchdog.is_watching()
    }

    pub fn reset_requested(&self) -> bool {
        self.watchdog.reset
    }

    pub fn set_analog(&mut self, channel: usize, reading: u16, now: u64) {
        self.advance_adc(now);
        self.analog[channel] = reading.min(adc::OPEN);
    }

    fn advance_adc(&mut self, now: u64) {
        // The supply to an active sensor shares its wire, and swamps the reading while it is on.
        let inputs = std::array::from_fn(|channel| match self.ports.sensor_powered(channel) {
            true => adc::OPEN,
            false => self.analog[channel],
        });
        self.adc.advance(inputs, now);
    }

    /// The hertz at which timer 0 toggles the speaker's pin.
    pub fn tone(&self) -> Option<u64> {
        self.timer8[0].hertz()
    }

    fn transceiver(&self) -> Transceiver {
        let carrier = self.timer8[1].hertz();
        Transceiver {
            can_send: carrier.is_some_and(|hertz| CARRIER_HERTZ.contains(&hertz)),
            can_hear: self.ports.rxd_is_input(),
        }
    }

    pub fn advance(&mut self, now: u64) {
        self.timer16.advance(now);
        self.timer8.iter_mut().for_each(|timer| timer.advance(now));
        self.watchdog.advance(now);
        self.advance_adc(now);
        self.sci.advance(self.transceiver(), now);
    }

    /// The time before which no interrupt can arise, unless a register is written.
    pub fn next_event(&self) -> u64 {
        (self.timer16.next_event())
            .min(self.timer8[0].next_event())
            .min(self.timer8[1].next_event())
            .min(self.watchdog.next_event())
            .min(self.adc.next_event())
            .min(self.sci.next_event())
    }

    /// The vector that the CPU must take now. The lowest number wins.
    pub fn take_interrupt(&mut self, masked: bool) -> Option<u8> {
        if std::mem::take(&mut self.watchdog.nmi) {
            return Some(NMI);
        }
        if masked {
            return None;
        }
        (self.ports.take_interrupt())
            .or_else(|| self.timer16.interrupt())
            .or_else(|| self.timer8.iter().find_map(Timer8::interrupt))
            .or_else(|| self.sci.interrupt())
            .or_else(|| self.adc.interrupt())
            .or_else(|| self.watchdog.interrupt())
    }

    fn timer8_at(&mut self, address: u16) -> &mut Timer8 {
        &mut self.timer8[usize::from(address >= timer8::TIMER_1)]
    }

    pub fn read(&mut self, address: u16, now: u64) -> u8 {
        match address {
            timer16::TIER..=timer16::LAST => self.timer16.read(address, now),
            watchdog::TCSR | watchdog::TCNT => self.watchdog.read(address, now),
            ports::FIRST..=ports::LAST | ports::ISCR | ports::IER => self.ports.read(address),
            WSCR => self.wscr,
            STCR => self.stcr,
            SYSCR => self.syscr,
            timer8::TIMER_0..=timer8::LAST => self.timer8_at(address).read(address & 7, now),
            sci::SMR..=sci::RDR => self.sci.read(address),
            adc::ADDRA..=adc::ADCR => {
                self.advance_adc(now);
                self.adc.read(address)
            }
            _ => 0xff,
        }
    }

    pub fn write(&mut self, address: u16, value: u8, now: u64) {
        match address {
            timer16::TIER..=timer16::LAST => self.timer16.write(address, value, now),
            ports::FIRST..=ports::LAST | ports::ISCR | ports::IER => {
                self.advance_adc(now);
                self.sci.advance(self.transceiver(), now);
                self.ports.write(address, value);
                self.lcd.set_pins(self.ports.i2c());
            }
            WSCR => self.wscr = value,
            STCR => {
                self.stcr = value;
                self.timer8.iter_mut().for_each(|t| t.set_stcr(value, now));
            }
            SYSCR => self.syscr = value,
            timer8::TIMER_0..=timer8::LAST => {
                let before = self.tone();
                self.timer8_at(address).write(address & 7, value, now);
                if let Some(hertz) = self.tone().filter(|&it| Some(it) != before) {
                    Sign::Tone(hertz).add_to(&mut self.signs);
                }
            }
            sci::SMR..=sci::RDR => self.sci.write(address, value, self.transceiver(), now),
            adc::ADDRA..=adc::ADCR => {
                self.advance_adc(now);
                self.adc.write(address, value, now);
            }
            _ => {}
        }
    }

    pub fn write_word(&mut self, address: u16, value: u16, now: u64) {
        if address == watchdog::TCSR {
            return self.watchdog.write_word(value, now);
        }
        let [high, low] = value.to_be_bytes();
        self.write(address, high, now);
        self.write(address + 1, low, now);
    }
}
