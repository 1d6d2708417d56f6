//! The board, running programs that are given as halfwords of Thumb code.

mod chip;
mod port;
mod stack;
mod stops;
mod timing;

use soarlet_elf::{Firmware, Kind, Machine, Part, Symbol};
use soarlet_m0::{Board, Observer, Step, Stop};

/// Programs start just after the vector table.
const START: u32 = 8;
const STACK_END: u32 = 0x2000_0800;
const STACK_FLOOR: u32 = 0x2000_0100;

const NOP: u16 = 0xbf00;
const WFI: u16 = 0xbf30;

/// Puts a word in a low register, a byte at a time.
fn put(register: u16, word: u32) -> Vec<u16> {
    let (movs, lsls, adds) = (
        0x2000 | register << 8,
        0x0200 | (register * 9),
        0x3000 | register << 8,
    );
    let bytes = word
        .to_be_bytes()
        .into_iter()
        .flat_map(|byte| [lsls, adds | u16::from(byte)]);
    [movs].into_iter().chain(bytes).collect()
}

/// Writes registers of the chip, through r0 and r1.
fn write(registers: &[(u32, u32)]) -> Vec<u16> {
    let write = |&(address, value)| [put(0, address), put(1, value), vec![0x6001]].concat();
    registers.iter().flat_map(write).collect()
}

#[derive(Default)]
struct Steps(Vec<Step>);

impl Observer for Steps {
    fn step(&mut self, step: &Step) {
        self.0.push(*step);
    }
}

/// A firmware whose code is all one function, `main`.
fn firmware(code: &[u16]) -> Firmware {
    let vectors = [STACK_END, START | 1].map(u32::to_le_bytes).concat();
    let bytes = code.iter().flat_map(|halfword| halfword.to_le_bytes());
    Firmware {
        optional: Vec::new(),
        machine: Machine::Arm,
        entry: START,
        load_address: 0,
        image: vectors.into_iter().chain(bytes).collect(),
        symbols: vec![Symbol {
            name: "main".to_owned(),
            module: String::new(),
            part: Part::Board,
            kind: Kind::Code,
            section: ".text".to_owned(),
            address: START,
            size: 2 * code.len() as u32,
        }],
        build_id: 0,
        heap: STACK_END..0x2000_8000,
        stack: STACK_FLOOR..STACK_END,
    }
}

fn boot(code: &[u16]) -> Board<Steps> {
    Board::boot(&firmware(code), Steps::default()).unwrap()
}

/// Runs a program up to a `wfi` put after it.
fn run(code: &[u16]) -> Board<Steps> {
    let mut board = boot(&[code, &[WFI]].concat());
    board.run(1_000_000).unwrap();
    assert_eq!(board.registers().pc, START + 2 * code.len() as u32 + 2);
    board
}

fn stop(code: &[u16]) -> Stop {
    *boot(code).run(1_000_000).unwrap_err()
}
