//! The board as a whole: booting it, running it, and saying where it stopped.

use soarlet_elf::{Firmware, Machine};
use unicorn_engine::{RegisterARM, uc_error};

use crate::chip::{Button, Chip};
use crate::engine::{self, Engine, FLASH, RAM, State, Trouble};
use crate::instruction::Exit;
use crate::meter::{ERASED, Meter};
use crate::{Cause, Observer, Registers, Stop, exception};

const THUMB: u32 = 1;
const XPSR_THUMB: u32 = 1 << 24;
/// Unicorn runs until an address. No instruction lies at an odd one.
const NOWHERE: u32 = 1;

/// Why a board cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BootError {
    /// The firmware is not linked for this board, and what it should be.
    #[error("firmware for the micro:bit {0}")]
    Firmware(&'static str),
    /// Unicorn could not be set up.
    #[error("cannot start Unicorn: {0}")]
    Unicorn(String),
}

/// A micro:bit whose nRF51822 has 256 KB of flash and 32 KB of RAM.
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
        flash.resize(FLASH.len(), ERASED as u8);
        let state = State {
            meter: Meter::new(firmware, sp, observer),
            chip: Chip::default(),
            interrupt_due: u64::MAX,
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
        while self.cycles() < deadline {
            self.run_until_asleep(deadline)?;
        }
        Ok(())
    }

    /// Sleeps on until an interrupt is due, and then runs until it sleeps again or the deadline comes.
    pub(crate) fn run_until_asleep(&mut self, deadline: u64) -> Result<(), Box<Stop>> {
        let state = self.engine.get_data_mut();
        state.deadline = deadline;
        state.look_ahead();
        if self.asleep {
            state.meter.cycles = state.meter.cycles.max(state.interrupt_due.min(deadline));
            self.asleep = state.meter.cycles < state.interrupt_due;
        }
        while self.stop.is_none() && self.cycles() < deadline && !self.asleep {
            if let Err((cause, address)) = self.interrupt().and_then(|()| self.resume()) {
                self.stop = Some(self.stop_at(cause, address));
            }
        }
        self.stop.clone().map_or(Ok(()), |stop| Err(stop.into()))
    }

    /// Enters a handler, if it is time to.
    fn interrupt(&mut self) -> Result<(), (Cause, u32)> {
        let due = self.engine.get_data().chip.next_interrupt();
        let Some((_, number)) = due.filter(|_| engine::is_interrupted(&self.engine)) else {
            return Ok(());
        };
        let handler = exception::enter(&mut self.engine, self.pc, number);
        match self.cross(handler)? {
            handler if handler & THUMB == 0 => Err((Cause::NotThumb(handler), self.pc)),
            handler => {
                self.pc = handler & !THUMB;
                Ok(())
            }
        }
    }

    /// Goes on from stacking or unstacking a frame, which gave an address unless it failed.
    fn cross(&mut self, address: Option<u32>) -> Result<u32, (Cause, u32)> {
        let sp = engine::register(&self.engine, RegisterARM::SP);
        self.engine.get_data_mut().meter.cross(sp);
        address.ok_or((Cause::StackBelowFloor(self.firmware.stack.start), self.pc))
    }

    /// Runs the engine until it returns, and works out why it did.
    fn resume(&mut self) -> Result<(), (Cause, u32)> {
        let refused = self.start_engine(NOWHERE).is_err();
        let trouble = self.engine.get_data_mut().trouble.take();
        let block = self.meter().running;
        let is_thumb = engine::register(&self.engine, RegisterARM::XPSR) & XPSR_THUMB != 0;
        match trouble {
            Some(Trouble::Behind(cause)) => Err((cause, self.meter().came_from)),
            _ if self.pc == exception::RETURN && self.meter().in_handler => {
                self.end_block()?;
                let pc = exception::leave(&mut self.engine);
                self.pc = self.cross(pc)?;
                Ok(())
            }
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

    /// Presses a button, or lets it go.
    pub fn set_button(&mut self, button: Button, is_down: bool) {
        self.chip().gpio.set_button(button, is_down);
    }

    /// The LEDs that are lit at this moment, from the top left. Only one of three rows can be.
    pub fn leds(&self) -> [[bool; 5]; 5] {
        self.engine.get_data().chip.gpio.leds()
    }

    pub(crate) fn chip(&mut self) -> &mut Chip {
        &mut self.engine.get_data_mut().chip
    }
}

/// The stack pointer and the address that reset takes from the start of flash.
fn vectors(firmware: &Firmware) -> Result<[u32; 2], &'static str> {
    if firmware.machine != Machine::Arm || firmware.load_address != FLASH.start {
        return Err("is Thumb code, linked to load at 0");
    }
    if firmware.image.len() > FLASH.len() {
        return Err("must fit in 256 KB of flash");
    }
    let memory = [&firmware.heap, &firmware.stack];
    if (memory.iter()).any(|range| range.start < RAM.start || range.end > RAM.end) {
        return Err("has its heap and its stack in RAM, at 20000000-20007fff");
    }
    let words = firmware.image.as_chunks().0.first_chunk();
    match words.map(|words| words.map(u32::from_le_bytes)) {
        Some([sp, reset]) if sp == firmware.stack.end && reset == firmware.entry | THUMB => {
            Ok([sp, reset])
        }
        _ => Err("starts with a vector table: the end of its stack, then its entry with bit 0 set"),
    }
}
