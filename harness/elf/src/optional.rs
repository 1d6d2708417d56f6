//! The code that only some agents run. To the others it is heap.

use std::ops::Range;

use goblin::elf::Elf;

use crate::{Error, malformed};

/// How much of the firmware an agent can run. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Only what every agent does.
    Nothing,
    /// Its actions call functions.
    Arithmetic,
    /// It is wired to sensors or motors.
    Devices,
    /// Its rules fire in substates, so results are backtraced and justified.
    Substates,
    /// It learns.
    Chunking,
}

/// A section of such code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optional {
    /// An agent that needs less never runs it.
    pub need: Need,
    /// Where it runs.
    pub addresses: Range<u32>,
    /// Its instructions.
    pub bytes: Vec<u8>,
}

impl Optional {
    /// The same as the brick reads them.
    pub fn words(&self) -> Vec<u16> {
        let pairs = self.bytes.as_chunks().0.iter();
        pairs.map(|&pair| u16::from_be_bytes(pair)).collect()
    }

    pub(crate) fn all(elf: &Elf, file: &[u8]) -> Result<Vec<Self>, Error> {
        let mut all = Vec::<Self>::new();
        for header in &elf.section_headers {
            let need = match elf.shdr_strtab.get_at(header.sh_name) {
                Some(".arithmetic") => Need::Arithmetic,
                Some(".devices") => Need::Devices,
                Some(".substates") => Need::Substates,
                Some(".chunking") => Need::Chunking,
                _ => continue,
            };
            let start = header.sh_addr as u32;
            let follows = all.last().is_none_or(|it| it.addresses.end == start);
            let bytes = header.file_range().and_then(|range| file.get(range));
            let bytes =
                bytes.filter(|it| follows && (0x8000..0xf000).contains(&start) && it.len() >= 16);
            let bytes = bytes.ok_or_else(|| malformed("its optional code is out of place"))?;
            all.push(Self {
                need,
                addresses: start..start + bytes.len() as u32,
                bytes: bytes.to_vec(),
            });
        }
        Ok(all)
    }
}
