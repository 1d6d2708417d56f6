//! Reads a soarlet firmware from its ELF file, and accounts for every byte of it.

mod account;
mod name;
mod optional;
mod references;
mod source_map;
mod sources;

use std::fmt;
use std::ops::Range;

use goblin::elf::{Elf, header, program_header};

pub use optional::{Need, Optional};
pub use source_map::{Frame, Function, SourceMap, Stretch};
pub use sources::Sources;

/// The most bytes that an image may span. Real ones have about 20,000.
const LARGEST_IMAGE: u64 = 1 << 20;

/// The instruction set of a firmware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Machine {
    /// The RCX's H8/300.
    H8,
    /// Thumb, for the Cortex-M0.
    Arm,
}

/// Whose bytes a [`Symbol`] counts among. A compiler helper or a constant belongs to the first of
/// these that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// Soar.
    Kernel,
    /// The link protocol and the run loop.
    Monitor,
    /// Start-up and drivers.
    Board,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kernel => "kernel",
            Self::Monitor => "monitor",
            Self::Board => "board",
        })
    }
}

/// What a [`Symbol`]'s bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Instructions, in whatever section.
    Code,
    /// Constants, and variables with initial values.
    Data,
    /// Variables that start as zero. They take memory, but are not in the image.
    Zeroed,
}

/// A function, a datum, or a stretch of a section that has no name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Demangled, without its hash. Copies of a generic function share a name.
    pub name: String,
    /// Such as `soarlet_kernel::rete::join`, and empty for a name without a path.
    pub module: String,
    /// Whose it is.
    pub part: Part,
    /// What it is.
    pub kind: Kind,
    /// The section that holds it.
    pub section: String,
    /// Where it is while the firmware runs, which need not be where it is loaded.
    pub address: u32,
    /// In bytes.
    pub size: u32,
}

/// A firmware that has been read and checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Firmware {
    /// What it runs on.
    pub machine: Machine,
    /// The address of its first instruction.
    pub entry: u32,
    /// Where [`Firmware::image`] goes.
    pub load_address: u32,
    /// The bytes to download.
    pub image: Vec<u8>,
    /// By address and without overlaps. Those not [`Kind::Zeroed`] add up to the image.
    pub symbols: Vec<Symbol>,
    /// Tells it from other builds: a checksum of its image.
    pub build_id: u32,
    /// The memory left for any agent.
    pub heap: Range<u32>,
    /// The code just below the heap that only some agents run, from the lowest address up.
    pub optional: Vec<Optional>,
    /// The memory left for the stack, which grows down from its end.
    pub stack: Range<u32>,
}

/// Why a file is no firmware.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It is not ELF, or is damaged.
    #[error("not a valid ELF file: {0}")]
    Malformed(String),
    /// It is for another processor.
    #[error("an ELF file for {0}, where firmware is for the H8/300 or for 32-bit ARM")]
    OtherMachine(&'static str),
    /// It lacks a symbol that every firmware has.
    #[error("no symbol `{0}`: give an unstripped image that `cargo firmware` built")]
    MissingSymbol(&'static str),
}

fn malformed(what: &str) -> Error {
    Error::Malformed(what.to_owned())
}

impl Firmware {
    /// Reads the contents of an ELF file.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        let elf = Elf::parse(file).map_err(|error| Error::Malformed(error.to_string()))?;
        let machine = match elf.header.e_machine {
            header::EM_H8_300 if !elf.is_64 => Machine::H8,
            header::EM_ARM if !elf.is_64 => Machine::Arm,
            other => return Err(Error::OtherMachine(header::machine_to_str(other))),
        };
        let address = |name| {
            let symbol = elf
                .syms
                .iter()
                .find(|symbol| elf.strtab.get_at(symbol.st_name) == Some(name));
            symbol
                .map(|symbol| symbol.st_value as u32)
                .ok_or(Error::MissingSymbol(name))
        };
        let optional = Optional::all(&elf, file)?;
        let ends = optional.iter().map(|code| code.addresses.end);
        let (heap, stack) = (
            ends.fold(address("__heap_start")?, u32::max)..address("__heap_end")?,
            address("__stack_start")?..address("__stack_end")?,
        );
        if heap.is_empty()
            || stack.is_empty()
            || machine == Machine::H8 && heap.end.max(stack.end) > 0xffff
        {
            return Err(malformed(
                "its heap or its stack is empty or outside memory",
            ));
        }
        let (load_address, image) = load(&elf, file)?;
        let id = address("__build_id")?
            .checked_sub(load_address)
            .and_then(|at| image.get(at as usize..)?.first_chunk());
        let &[a, b, c, d] = id.ok_or_else(|| malformed("`__build_id` lies outside the image"))?;
        // The H8/300 firmware keeps the low word first, each word big-endian.
        let build_id = u32::from_le_bytes(if machine == Machine::H8 {
            [b, a, d, c]
        } else {
            [a, b, c, d]
        });
        let symbols = account::symbols(&elf, file, machine, image.len())?;
        Ok(Self {
            machine,
            entry: elf.entry as u32 & !1,
            load_address,
            image,
            symbols,
            build_id,
            heap,
            optional,
            stack,
        })
    }

    /// The heap of an agent with this need, which takes in the code that it never runs.
    pub fn heap_for(&self, need: Need) -> Range<u32> {
        let spare = self.optional.iter().find(|code| code.need > need);
        spare.map_or(self.heap.start, |code| code.addresses.start)..self.heap.end
    }

    /// The function that holds an address while the firmware runs.
    pub fn function_at(&self, address: u32) -> Option<&Symbol> {
        account::index_at(&self.symbols, address)
            .map(|index| &self.symbols[index])
            .filter(|symbol| symbol.kind == Kind::Code)
    }

    /// All functions, by address.
    pub fn functions(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.kind == Kind::Code)
    }
}

/// The contents of the section of this name in an ELF file, if it has one.
pub fn section<'a>(file: &'a [u8], name: &str) -> Option<&'a [u8]> {
    let elf = Elf::parse(file).ok()?;
    let mut headers = elf.section_headers.iter();
    let header = headers.find(|it| elf.shdr_strtab.get_at(it.sh_name) == Some(name))?;
    file.get(header.file_range()?)
}

/// Joins the loadable segments, and gives where they start.
fn load(elf: &Elf, file: &[u8]) -> Result<(u32, Vec<u8>), Error> {
    let segments = || {
        elf.program_headers
            .iter()
            .filter(|segment| segment.p_type == program_header::PT_LOAD && segment.p_filesz > 0)
    };
    let start = segments()
        .map(|segment| segment.p_paddr)
        .min()
        .ok_or_else(|| malformed("it has nothing to load"))?;
    let end = segments()
        .map(|segment| segment.p_paddr + segment.p_filesz)
        .max()
        .unwrap_or(start);
    if end - start > LARGEST_IMAGE {
        return Err(malformed("its segments span more than 1 MiB"));
    }
    let mut image = vec![0; (end - start) as usize];
    for segment in segments() {
        let bytes = file
            .get(segment.file_range())
            .ok_or_else(|| malformed("a segment lies past the end of the file"))?;
        image[(segment.p_paddr - start) as usize..][..bytes.len()].copy_from_slice(bytes);
    }
    Ok((start as u32, image))
}
