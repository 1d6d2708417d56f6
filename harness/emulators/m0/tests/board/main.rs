//! The board, running programs that are given as halfwords of Thumb code.

mod port;
mod stack;
mod stops;
mod timing;

use soarlet_elf::{Firmware, Kind, Machine, Part, Symbol};
use soarlet_m0::{Board, Observer, Step, Stop};

/// Programs start just after the vector table.
const START: u32 = 8;
const STACK_END: u32 = 0x1_0000;
const STACK_FLOOR: u32 = 0xf000;

const NOP: u16 = 0xbf00;
const WFI: u16 = 0xbf30;
/// `movs r0, #0x40; lsls r0, r0, #24`
const DEVICE_IN_R0: [u16; 2] = [0x2040, 0x0600];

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
        heap: 0x8000..STACK_FLOOR,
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
