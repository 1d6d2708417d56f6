//! A stand-in for LEGO's ROM, written from descriptions of what that ROM does.
//!
//! The vectors, the interrupt dispatchers and a few short routines are H8/300 code (`code`), so
//! their state counts are exact. Every other word is an illegal instruction. When the CPU meets
//! one at a known entry point, Rust does the routine's work and charges a modelled time.

mod arithmetic;
mod code;
mod display;
mod loader;
mod packet;
mod power;

pub use code::image;

use crate::board::Board;
use crate::time::MILLISECOND;
use crate::{Cause, Cpu};
use code::*;
use loader::{Action, Loader};

pub const IMAGE_START: u16 = 0x8000;
pub const IMAGE_BYTES: usize = (MAIN_STATE - IMAGE_START) as usize;
pub const STACK_TOP: u16 = 0xff7e;

/// Timer 0's counter. Zero at a restart means new batteries, and the ROM switches off.
pub const WARM_START: u16 = 0xffcc;

// The ROM's variables that firmware is known to use.
const MAIN_STATE: u16 = 0xee5e;
const ENTRY: u16 = 0xee62;
const COMPLEMENTS: u16 = 0xef51;
const SOUND_PLAYING: u16 = 0xefff;

// Values of MAIN_STATE.
const POWER_DOWN: u8 = 0x08;
const SERVE: u8 = 0x0d;
const START_FIRMWARE: u8 = 0x13;

/// Who has control after a routine.
#[derive(PartialEq)]
pub enum Next {
    Cpu,
    Loader,
}

#[derive(Default)]
pub struct Rom {
    loader: Loader,
    pub stay_on: bool,
}

impl Rom {
    /// The ROM as it is once it has started and has been switched on.
    pub fn listening(cpu: &mut Cpu, board: &mut Board) -> Self {
        let mut rom = Self::default();
        rom.restart(cpu, board);
        rom.wake(cpu, board);
        rom
    }

    /// Runs the routine at the program counter.
    pub fn call(&mut self, cpu: &mut Cpu, board: &mut Board) -> Result<Next, Cause> {
        let entry = std::mem::replace(&mut cpu.pc, RTS);
        let argument = |n: u16| board.word(cpu.sp().wrapping_add(2 * n));
        let arguments = [cpu.r[6], argument(1), argument(2)];
        let mut states = 200;
        match entry {
            RESTART => {
                let new_batteries = board.register(WARM_START) == 0;
                self.restart(cpu, board);
                cpu.pc = WAKE;
                if new_batteries {
                    power_down(cpu, board);
                }
                return Ok(Next::Cpu);
            }
            WAKE => {
                self.wake(cpu, board);
                return Ok(Next::Loader);
            }
            MAIN_LOOP => {
                cpu.pc = MAIN_LOOP;
                match board.memory[usize::from(MAIN_STATE)] {
                    START_FIRMWARE => start_firmware(cpu, board),
                    POWER_DOWN => power_down(cpu, board),
                    _ => return Ok(Next::Loader),
                }
                return Ok(Next::Cpu);
            }
            POWER_OFF => {
                power::before_standby(board);
                cpu.pc = STANDBY;
                return Ok(Next::Cpu);
            }
            AFTER_STANDBY => power::after_standby(board),
            ON_OFF_HANDLER => power::disable_on_off(board),
            INIT_POWER => power::init_power(board),
            INIT_TIMER => {
                power::init_timer(board);
                cpu.ccr.set_masked(false);
            }
            INIT_DEVICES => power::init_devices(board),
            SHOW_ICON => display::icon(board, arguments[0], true),
            HIDE_ICON => display::icon(board, arguments[0], false),
            SHOW_NUMBER => display::number(board, arguments),
            CLEAR_DISPLAY => display::clear(board),
            REFRESH_DISPLAY => {
                display::refresh(board);
                states = 23_700;
            }
            PLAY_SOUND => {}
            GET_SOUND_PLAYING => {
                let playing = board.memory[usize::from(SOUND_PLAYING)];
                if let IMAGE_START.. = arguments[1] {
                    board.memory[usize::from(arguments[1])] = playing;
                }
            }
            _ => {
                let Some(states) = arithmetic::call(entry, &mut cpu.r) else {
                    cpu.pc = entry;
                    return Err(Cause::UnknownRomRoutine);
                };
                board.now += states;
                return Ok(Next::Cpu);
            }
        }
        // The time is spent in real code, so that interrupts are served meanwhile.
        (cpu.pc, cpu.r[6]) = (DELAY, states / DELAY_STATES);
        Ok(Next::Cpu)
    }

    /// Gives the loader a turn. Returns when it next wants one, or `None` if the CPU has control.
    pub fn serve(&mut self, cpu: &mut Cpu, board: &mut Board) -> Result<Option<u64>, Cause> {
        let idle_limit = (!self.stay_on).then_some(15 * 60_000 * MILLISECOND);
        match self.loader.poll(board, idle_limit)? {
            Action::Wait(until) => return Ok(Some(until)),
            Action::StartFirmware => start_firmware(cpu, board),
            Action::PowerDown => power_down(cpu, board),
        }
        Ok(None)
    }

    fn restart(&mut self, cpu: &mut Cpu, board: &mut Board) {
        cpu.r[7] = STACK_TOP;
        board.set_word(IMAGE_START, 0x0102);
        board.memory[usize::from(MAIN_STATE)..0xf000].fill(0);
        for vector in RAM_VECTORS.step_by(2) {
            board.set_word(vector, RTS);
        }
    }

    fn wake(&mut self, cpu: &mut Cpu, board: &mut Board) {
        power::init_timer(board);
        power::init_devices(board);
        board.memory[usize::from(MAIN_STATE)] = SERVE;
        self.loader = Loader::new(board);
        (cpu.pc, cpu.r[7]) = (MAIN_LOOP, STACK_TOP - 4);
        cpu.ccr.set_masked(false);
    }
}

/// Starts the image at 8000 as if it had just been downloaded.
pub fn enter_image(cpu: &mut Cpu, board: &mut Board) {
    let sum = loader::image_sum(board);
    loader::expect_image(board, IMAGE_START, sum);
    start_firmware(cpu, board);
}

fn start_firmware(cpu: &mut Cpu, board: &mut Board) {
    power::shut_down_devices(board);
    board.memory[usize::from(MAIN_STATE)] = START_FIRMWARE;
    cpu.r[6] = board.word(ENTRY);
    call_from(MAIN_LOOP, cpu.r[6], cpu, board);
}

fn power_down(cpu: &mut Cpu, board: &mut Board) {
    power::shut_down_devices(board);
    power::init_power(board);
    call_from(WAKE, POWER_OFF, cpu, board);
}

/// Calls `routine` from the ROM's outermost level, to come back to `return_address`.
fn call_from(return_address: u16, routine: u16, cpu: &mut Cpu, board: &mut Board) {
    (cpu.pc, cpu.r[7]) = (routine, STACK_TOP - 6);
    board.set_word(cpu.sp(), return_address);
    cpu.ccr.set_masked(false);
}
