//! The board as a whole: booting it, running it, and saying where it stopped.

use soarlet_elf::{Firmware, Machine};
use unicorn_engine::{RegisterARM, uc_error};

use crate::device::Device;
use crate::engine::{self, Engine, FLASH, RAM, State, Trouble};
use crate::instruction::Exit;
use crate::meter::Meter;
use crate::{Cause, Observer, Registers, Stop};

/// What unprogrammed flash holds. It is no instruction.
const ERASED: u8 = 0xff;
const THUMB: u32 = 1;
const XPSR_THUMB: u32 = 1 << 24;
/// Unicorn runs until an address. No instruction lies at an odd one.
const NOWHERE: u32 = 1;

/// Why a board cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BootError {
    /// The firmware is not linked for this board, and what it should be.
    #[error("firmware for the Cortex-M0 board {0}")]
    Firmware(&'static str),
    /// Unicorn could not be set up.
    #[error("cannot start Unicorn: {0}")]
    Unicorn(String),
}

/// A Cortex-M0 with 32 KB of flash at 0, 32 KB of RAM above that, and a serial port.
pub struct Board<O: Observer = ()> {
    engine: Engine<O>,
    firmware: Firmware,
    pc: u32,
    asleep: bool,
    stop: Option<Stop>,
}

impl<O: Observer> Board<O> {
    /// A board that has `firmware` in flash, and has just been reset.
    pub fn boot(firmware: &Firmware, observer: O) -> Result<Self, BootError> {
        let [sp, reset] = vectors(firmware).map_err(BootError::Firmware)?;
        let mut flash = firmware.image.clone();
        flash.resize(FLASH.len(), ERASED);
        let state = State {
            meter: Meter::new(firmware, &flash, sp, observer),
            device: Device::default(),
            deadline: 0,
            trouble: None,
        };
        let engine = engine::new(state, &flash, sp);
        Ok(Self {
            engine: engine.map_err(|error| BootError::Unicorn(error.to_string()))?,
            firmware: firmware.clone(),
            pc: reset & !THUMB,
            asleep: false,
            stop: None,
        })
    }

    /// Lets `cycles` pass, and the rest of the basic block in which they end.
    pub fn run(&mut self, cycles: u64) -> Result<(), Box<Stop>> {
        let deadline = self.cycles().saturating_add(cycles);
        self.run_awake(deadline)?;
        let meter = &mut self.engine.get_data_mut().meter;
        meter.cycles = meter.cycles.max(deadline);
        Ok(())
    }

    /// Runs until the deadline, or until the processor sleeps with no byte to wake it.
    pub(crate) fn run_awake(&mut self, deadline: u64) -> Result<(), Box<Stop>> {
        self.engine.get_data_mut().deadline = deadline;
        while self.stop.is_none() && self.cycles() < deadline && !self.is_idle() {
            if let Err((cause, address)) = self.resume() {
                self.stop = Some(self.stop_at(cause, address));
            }
        }
        self.stop.clone().map_or(Ok(()), |stop| Err(stop.into()))
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.asleep && self.engine.get_data().device.from_host.is_empty()
    }

    /// Runs the engine until it returns, and works out why it did.
    fn resume(&mut self) -> Result<(), (Cause, u32)> {
        let refused = self.start_engine(NOWHERE).is_err();
        let trouble = self.engine.get_data_mut().trouble.take();
        let block = self.meter().running;
        let is_thumb = engine::register(&self.engine, RegisterARM::XPSR) & XPSR_THUMB != 0;
        match trouble {
            Some(Trouble::Behind(cause)) => Err((cause, self.meter().came_from)),
            _ if !FLASH.contains(&self.pc) => {
                self.end_block()?;
                Err((Cause::OutsideFlash(self.pc), self.meter().came_from))
            }
            _ if !is_thumb => Err((Cause::NotThumb(self.pc), self.meter().came_from)),
            Some(Trouble::Ahead(cause, address)) => Err(self.run_up_to(cause, address)),
            Some(Trouble::Access(cause)) => Err(self.break_off(cause)),
            // Unicorn also refuses to go on after `yield` and `wfe`, but at the end of the block.
            None if refused && self.pc < block.end => {
                let halfword = self.meter().halfword(self.pc);
                Err(self.break_off(Cause::IllegalInstruction(halfword)))
            }
            None => {
                self.asleep = block.exit == Exit::Sleep;
                self.end_block()
            }
        }
    }

    fn start_engine(&mut self, until: u32) -> Result<(), uc_error> {
        let result = (self.engine).emu_start((self.pc | THUMB).into(), until.into(), 0, 0);
        self.pc = engine::register(&self.engine, RegisterARM::PC);
        result
    }

    fn end_block(&mut self) -> Result<(), (Cause, u32)> {
        let ended = engine::end_block(&mut self.engine, self.pc);
        ended.map_err(|cause| (cause, self.meter().came_from))
    }

    /// Runs the instructions before one that must not run, so that the stop has its registers.
    fn run_up_to(&mut self, cause: Cause, address: u32) -> (Cause, u32) {
        // A block that is already translated would run past the address.
        (self.engine.ctl_flush_tb()).expect("an idle engine can be flushed");
        let _ = self.start_engine(address);
        match self.engine.get_data().trouble {
            Some(Trouble::Access(earlier)) => self.break_off(earlier),
            _ => self.break_off(cause),
        }
    }

    fn break_off(&mut self, cause: Cause) -> (Cause, u32) {
        self.engine.get_data_mut().meter.break_off(self.pc);
        (cause, self.pc)
    }

    fn meter(&self) -> &Meter<O> {
        &self.engine.get_data().meter
    }

    fn stop_at(&self, cause: Cause, address: u32) -> Stop {
        let function = self.firmware.function_at(address);
        Stop {
            cause,
            address,
            function: function.map(|function| function.name.clone()),
            registers: self.registers(),
            cycles: self.cycles(),
        }
    }

    /// Where the board is, for a caller that has waited long enough.
    pub fn as_hung(&self) -> Stop {
        (self.stop.clone()).unwrap_or_else(|| self.stop_at(Cause::Hang, self.pc))
    }

    /// The cycles since reset, asleep or awake.
    pub fn cycles(&self) -> u64 {
        self.meter().cycles
    }

    /// The processor's registers.
    pub fn registers(&self) -> Registers {
        Registers {
            pc: self.pc,
            ..engine::registers(&self.engine)
        }
    }

    /// The lowest value that the stack pointer has had.
    pub fn lowest_stack(&self) -> u32 {
        self.meter().lowest_sp
    }

    /// The observer that it was booted with.
    pub fn observer_mut(&mut self) -> &mut O {
        &mut self.engine.get_data_mut().meter.observer
    }

    pub(crate) fn device(&mut self) -> &mut Device {
        &mut self.engine.get_data_mut().device
    }
}

/// The stack pointer and the address that reset takes from the start of flash.
fn vectors(firmware: &Firmware) -> Result<[u32; 2], &'static str> {
    if firmware.machine != Machine::Arm || firmware.load_address != FLASH.start {
        return Err("is Thumb code, linked to load at 0");
    }
    if firmware.image.len() > FLASH.len() {
        return Err("must fit in 32 KB of flash");
    }
    let memory = [&firmware.heap, &firmware.stack];
    if (memory.iter()).any(|range| range.start < RAM.start || range.end > RAM.end) {
        return Err("has its heap and its stack in RAM, at 8000-ffff");
    }
    let words = firmware.image.as_chunks().0.first_chunk();
    match words.map(|words| words.map(u32::from_le_bytes)) {
        Some([sp, reset]) if sp == firmware.stack.end && reset == firmware.entry | THUMB => {
            Ok([sp, reset])
        }
        _ => Err("starts with a vector table: the end of its stack, then its entry with bit 0 set"),
    }
}
