//! How the ROM sets the chip's units up, and shuts them down.

use super::code::ON_OFF_HANDLER;
use super::{COMPLEMENTS, display};
use crate::board::Board;
use crate::chip::ports::{IER, IRQ1, ISCR, P4DDR, P5DDR, P5DR, P6DDR, P6DR, RAM_POWER_SAVE};
use crate::chip::timer8::{self, TIMER_0, TIMER_1};
use crate::chip::{SYSCR, adc, sci, timer16};

const IRQ1_VECTOR: u16 = 0xfd96;

// Direction registers are write-only, so the ROM and firmware share copies of them.
const DIRECTION_COPIES: std::ops::Range<usize> = 0xfd80..0xfd87;
const PORT_4: (u16, usize) = (P4DDR, 0xfd83);
const PORT_5: (u16, usize) = (P5DDR, 0xfd84);
const PORT_6: (u16, usize) = (P6DDR, 0xfd85);

fn direct(board: &mut Board, (register, copy): (u16, usize), inputs: u8, outputs: u8) {
    board.memory[copy] = board.memory[copy] & !inputs | outputs;
    board.set_register(register, board.memory[copy]);
}

fn modify(board: &mut Board, register: u16, clear: u8, set: u8) {
    let value = board.register(register);
    board.set_register(register, value & !clear | set);
}

fn set_all(board: &mut Board, settings: &[(u16, u8)]) {
    for &(register, value) in settings {
        // The read lets the write clear any status flags.
        modify(board, register, 0xff, value);
    }
}

/// Starts the 16-bit timer on its 1 ms period. The stand-in has no use for the interrupt.
pub fn init_timer(board: &mut Board) {
    board.memory[DIRECTION_COPIES].fill(0);
    let [high, low] = 500u16.to_be_bytes();
    let settings = [
        (timer16::TIER, 0),
        (timer16::TCSR, 1),
        (timer16::TCR, 2),
        (timer16::TOCR, 0),
        (timer16::OCR_HIGH, high),
        (timer16::OCR_LOW, low),
        (adc::ADCSR, 0),
    ];
    set_all(board, &settings);
}

/// Sensors, keys, display, power, and the serial port at 2400 baud with odd parity.
pub fn init_devices(board: &mut Board) {
    init_power(board);
    direct(board, PORT_4, 0x06, 0x01);
    direct(board, PORT_5, 0x03, 0);
    board.set_register(P6DR, 0x68);
    direct(board, PORT_6, 0, 0xff);
    let settings = [
        (IER, 0),
        (TIMER_0 + timer8::TCR, 0),
        (TIMER_1 + timer8::TCR, 0x09),
        (TIMER_1 + timer8::TCSR, 0x13),
        (TIMER_1 + timer8::TCORA, 0x1a),
        (sci::SCR, 0),
        (sci::SMR, 0x30),
        (sci::BRR, 0xcf),
        (sci::SSR, 0),
        (sci::SCR, sci::TE | sci::RE),
    ];
    set_all(board, &settings);
    board.memory[usize::from(COMPLEMENTS)] = 1;
    display::clear(board);
    display::icon(board, display::STAND, true);
    display::refresh(board);
}

/// Leaves only the 16-bit timer counting, and the serial pins as outputs.
pub fn shut_down_devices(board: &mut Board) {
    let units = [timer16::TIER, sci::SCR, adc::ADCSR, IER];
    let timers = [TIMER_0, TIMER_1].map(|timer| timer + timer8::TCR);
    for register in units.into_iter().chain(timers) {
        board.set_register(register, 0);
    }
    direct(board, PORT_5, 0, 0x03);
    board.latch(0, board.now);
    display::clear(board);
    display::refresh(board);
}

pub fn init_power(board: &mut Board) {
    board.set_word(IRQ1_VECTOR, ON_OFF_HANDLER);
    direct(board, PORT_4, 0x02, 0);
    disable_on_off(board);
    after_standby(board);
    direct(board, PORT_5, 0, RAM_POWER_SAVE);
    // Standby, with the longest time for the clock to settle.
    modify(board, SYSCR, 0, 0xc0);
}

pub fn disable_on_off(board: &mut Board) {
    modify(board, IER, IRQ1, 0);
}

pub fn before_standby(board: &mut Board) {
    modify(board, ISCR, 0, IRQ1);
    modify(board, IER, 0, IRQ1);
    modify(board, P5DR, 0, RAM_POWER_SAVE);
}

pub fn after_standby(board: &mut Board) {
    modify(board, P5DR, RAM_POWER_SAVE, 0);
}
