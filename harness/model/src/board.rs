//! The boards that run firmware, and the names of the targets.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use soarlet_elf::Machine;

/// All that the harness knows of a board, but for its emulator.
#[derive(Debug)]
pub struct Board {
    /// The target that emulates it. Scenarios, budgets and the baseline know it by that name.
    pub target: TargetName,
    /// What `--board` calls it.
    pub name: &'static str,
    /// The instruction set, by which an ELF file is known to be for it.
    pub machine: Machine,
    /// The committed firmware. Its symbols say where the heap and the stack lie.
    pub image: &'static [u8],
    /// Where a real one's RAM ends, and with it the heap.
    pub ram_end: u32,
    /// How a host reaches a real one.
    pub line: Line,
    /// The frequency of its clock.
    pub hertz: u64,
    /// Where its emulator's cycles come from, as the end of "cycles are …".
    pub cycle_source: &'static str,
    /// Whether those are the chip's own count, to which a real one can be held.
    pub is_exact: bool,
    /// Whether its emulator has sensors and motors, with which to drive through a world.
    pub drives: bool,
}

/// The way between a host and a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Line {
    /// One of LEGO's IR towers, through which firmware is downloaded too.
    Tower,
    /// A serial port. Firmware is copied onto the board's drive, as Intel HEX.
    Wire {
        /// Its speed, with 8 data bits and no parity.
        baud: u32,
    },
}

/// Every board. The first is the usual one.
pub static BOARDS: [Board; 2] = [
    Board {
        target: TargetName::Rcx,
        name: "rcx",
        machine: Machine::H8,
        image: soarlet_images::RCX,
        ram_end: 0xf000,
        line: Line::Tower,
        hertz: 16_000_000,
        cycle_source: "emulated states",
        is_exact: true,
        drives: true,
    },
    Board {
        target: TargetName::CortexM0,
        name: "microbit",
        machine: Machine::Arm,
        image: soarlet_images::CORTEX_M0,
        ram_end: 0x2000_4000,
        line: Line::Wire { baud: 115_200 },
        hertz: 16_000_000,
        cycle_source: "modelled",
        is_exact: false,
        drives: false,
    },
];

/// A place where a scenario can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub enum TargetName {
    /// The kernel on the host, which is the reference.
    Native,
    /// The H8/300 firmware on the emulated brick.
    Rcx,
    /// The micro:bit's firmware on Unicorn.
    CortexM0,
    /// Firmware on a real board.
    Serial,
}

impl Board {
    /// The one that `--board` calls so.
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let board = BOARDS
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(&name.replace(':', "")));
        board.ok_or_else(|| {
            format!(
                "the boards are {}",
                BOARDS.each_ref().map(|it| it.name).join(", ")
            )
        })
    }
}

impl TargetName {
    /// From `native` to `serial`.
    pub fn all() -> impl Iterator<Item = Self> {
        let emulated = BOARDS.iter().map(|board| board.target);
        [Self::Native]
            .into_iter()
            .chain(emulated)
            .chain([Self::Serial])
    }

    /// Its name in options, scenarios and reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Rcx => "rcx",
            Self::CortexM0 => "cortex-m0",
            Self::Serial => "serial",
        }
    }

    /// The board that it emulates. Only such a target's counts are exact.
    pub fn emulates(self) -> Option<&'static Board> {
        BOARDS.iter().find(|board| board.target == self)
    }

    /// The board whose firmware and budgets it has, unless `serial` is given another.
    pub fn board(self) -> Option<&'static Board> {
        match self {
            Self::Serial => Some(&BOARDS[0]),
            _ => self.emulates(),
        }
    }

    /// Where its cycles come from, as the end of "cycles are …".
    pub fn cycle_source(self) -> Option<&'static str> {
        match self {
            Self::Serial => Some("timed by the brick"),
            _ => Some(self.emulates()?.cycle_source),
        }
    }
}

impl fmt::Display for TargetName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl From<TargetName> for &str {
    fn from(name: TargetName) -> Self {
        name.as_str()
    }
}

impl TryFrom<String> for TargetName {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl FromStr for TargetName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_it = |name: &Self| name.as_str().eq_ignore_ascii_case(text.trim());
        Self::all().find(is_it).ok_or_else(|| {
            let all = Vec::from_iter(Self::all().map(Self::as_str)).join(", ");
            format!("there is no target `{text}`; the targets are {all}")
        })
    }
}
