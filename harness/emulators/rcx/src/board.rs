//! The RCX's memory map, and what each access costs.

use crate::chip::{Chip, FIRST_REGISTER};
use crate::motors::Output;
use crate::{Cause, Motor};
use soarlet_h8::Bus;

pub const ROM_BYTES: usize = 0x4000;

#[derive(Clone, Copy, PartialEq)]
enum Region {
    Rom,
    Hole,
    ExternalRam,
    /// External RAM in which a write also drives the motors.
    MotorLatch,
    OnChipRam,
    Registers,
}

fn region(address: u16) -> Region {
    match address {
        0x0000..0x4000 => Region::Rom,
        0x4000..0x8000 | 0xfb80..0xfd80 => Region::Hole,
        0x8000..0xf000 => Region::ExternalRam,
        0xf000..0xfb80 | 0xff80..FIRST_REGISTER => Region::MotorLatch,
        0xfd80..0xff80 => Region::OnChipRam,
        FIRST_REGISTER.. => Region::Registers,
    }
}

/// The map is uniform within pages of 128 bytes, but for the last, which is never plain.
const PAGE_BITS: u16 = 7;
const PAGES: usize = 0x10000 >> PAGE_BITS;

#[derive(Clone, Copy, Default)]
struct Page {
    byte_states: u8,
    word_states: u8,
    /// Whether a read, or a write, does no more than reach memory.
    plain_read: bool,
    plain_write: bool,
}

#[derive(Clone)]
pub struct Board {
    pub memory: [u8; 0x10000],
    pages: [Page; PAGES],
    ram_asleep: bool,
    pub chip: Chip,
    pub motors: [Output; 3],
    pub now: u64,
    /// The CPU runs until this time. An access that may change what is due next brings it to 0.
    pub horizon: u64,
    pub fault: Option<Cause>,
}

impl Board {
    pub fn new(rom: &[u8; ROM_BYTES]) -> Self {
        let mut board = Self {
            memory: [0; 0x10000],
            pages: [Page::default(); PAGES],
            ram_asleep: false,
            chip: Chip::new(),
            motors: [Output::new(); 3],
            now: 0,
            horizon: 0,
            fault: None,
        };
        board.memory[..ROM_BYTES].copy_from_slice(rom);
        board.map_pages();
        board
    }

    fn map_pages(&mut self) {
        let awake = !self.ram_asleep;
        for (number, page) in (1u32..).zip(&mut self.pages) {
            let region = region(((number << PAGE_BITS) - 1) as u16);
            // On-chip memory has a 16-bit bus. The rest has 8 bits, and the RCX adds no waits.
            let on_chip = matches!(region, Region::Rom | Region::OnChipRam);
            let external = matches!(region, Region::ExternalRam | Region::MotorLatch);
            *page = Page {
                byte_states: if on_chip { 2 } else { 3 },
                word_states: if on_chip { 2 } else { 6 },
                plain_read: on_chip || external && awake,
                plain_write: region == Region::OnChipRam || region == Region::ExternalRam && awake,
            };
        }
    }

    /// Puts external RAM in or out of power save, as port 5 now says.
    pub fn follow_ports(&mut self) {
        if self.ram_asleep != self.chip.ports.ram_power_save() {
            self.ram_asleep = !self.ram_asleep;
            self.map_pages();
        }
    }

    #[inline(always)]
    fn page(&self, address: u16) -> &Page {
        &self.pages[usize::from(address >> PAGE_BITS)]
    }

    /// A word of memory, free of charge and of side effects.
    #[inline(always)]
    pub fn word(&self, address: u16) -> u16 {
        let at = usize::from(address & !1);
        u16::from_be_bytes([self.memory[at], self.memory[at + 1]])
    }

    #[inline(always)]
    pub fn set_word(&mut self, address: u16, value: u16) {
        let at = usize::from(address & !1);
        self.memory[at..at + 2].copy_from_slice(&value.to_be_bytes());
    }

    /// A register, free of charge: for the ROM's routines.
    pub fn register(&mut self, address: u16) -> u8 {
        self.chip.read(address, self.now)
    }

    pub fn set_register(&mut self, address: u16, value: u8) {
        self.chip.write(address, value, self.now);
        self.follow_ports();
    }

    /// Sets the motor latch.
    pub fn latch(&mut self, value: u8, now: u64) {
        let outputs = self.motors.iter_mut().zip(Motor::from_latch(value));
        outputs.for_each(|(output, motor)| output.set(motor, now));
    }

    /// The region of an address, unless the access is a fault.
    fn reach(&mut self, address: u16) -> Option<Region> {
        let cause = match region(address) {
            Region::Hole => Cause::Hole(address),
            // The latch at ff80 is no part of the RAM chip's business.
            Region::ExternalRam | Region::MotorLatch if self.ram_asleep && address < 0xff80 => {
                Cause::RamAsleep(address)
            }
            region => return Some(region),
        };
        self.fault.get_or_insert(cause);
        self.horizon = 0;
        None
    }

    #[cold]
    fn read_device(&mut self, address: u16, now: u64) -> u8 {
        match self.reach(address) {
            Some(Region::Registers) => self.chip.read(address, now),
            Some(_) => self.memory[usize::from(address)],
            None => 0,
        }
    }

    #[cold]
    fn read_device_word(&mut self, address: u16, now: u64) -> u16 {
        u16::from_be_bytes([address, address | 1].map(|at| self.read_device(at, now)))
    }

    #[cold]
    fn write_device(&mut self, address: u16, value: u8, now: u64) {
        match self.reach(address) {
            Some(Region::Registers) => {
                self.chip.write(address, value, now);
                self.follow_ports();
                self.horizon = 0;
            }
            Some(Region::MotorLatch) => {
                self.memory[usize::from(address)] = value;
                self.latch(value, now);
            }
            // ROM, or a fault.
            _ => {}
        }
    }

    #[cold]
    fn write_device_word(&mut self, address: u16, value: u16, now: u64) {
        if address >= FIRST_REGISTER {
            self.chip.write_word(address, value, now);
            self.follow_ports();
            self.horizon = 0;
        } else {
            let [high, low] = value.to_be_bytes();
            self.write_device(address, high, now);
            self.write_device(address | 1, low, now);
        }
    }
}

/// The board as the running CPU sees it. It carries the time, which can so stay in a host register.
pub struct Clocked<'a> {
    pub board: &'a mut Board,
    pub now: u64,
    /// The addresses of the last four reads, the latest in the lowest bits, and of the last write.
    pub reads: u64,
    pub written: u16,
}

impl<'a> Clocked<'a> {
    pub fn new(board: &'a mut Board, now: u64) -> Self {
        Self {
            board,
            now,
            reads: 0,
            written: 0,
        }
    }
}

impl Bus for Clocked<'_> {
    #[inline(always)]
    fn read_byte(&mut self, address: u16) -> u8 {
        self.reads = self.reads << 16 | u64::from(address);
        self.internal(self.board.page(address).byte_states);
        match self.board.page(address).plain_read {
            true => self.board.memory[usize::from(address)],
            false => self.board.read_device(address, self.now),
        }
    }

    #[inline(always)]
    fn read_word(&mut self, address: u16) -> u16 {
        self.reads = self.reads << 16 | u64::from(address);
        self.internal(self.board.page(address).word_states);
        match self.board.page(address).plain_read {
            true => self.board.word(address),
            false => self.board.read_device_word(address, self.now),
        }
    }

    #[inline(always)]
    fn write_byte(&mut self, address: u16, value: u8) {
        self.written = address;
        self.internal(self.board.page(address).byte_states);
        match self.board.page(address).plain_write {
            true => self.board.memory[usize::from(address)] = value,
            false => self.board.write_device(address, value, self.now),
        }
    }

    #[inline(always)]
    fn write_word(&mut self, address: u16, value: u16) {
        self.written = address;
        self.internal(self.board.page(address).word_states);
        match self.board.page(address).plain_write {
            true => self.board.set_word(address, value),
            false => self.board.write_device_word(address, value, self.now),
        }
    }

    #[inline(always)]
    fn peek_word(&self, address: u16) -> u16 {
        self.board.word(address)
    }

    #[inline(always)]
    fn prefetch(&mut self, address: u16) {
        self.internal(self.board.page(address).word_states);
        if !self.board.page(address).plain_read {
            self.board.read_device_word(address, self.now);
        }
    }

    #[inline(always)]
    fn internal(&mut self, states: u8) {
        self.now += u64::from(states);
    }
}
