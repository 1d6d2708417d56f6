//! A firmware file for the RCX.

use crate::Error;
use goblin::elf::{Elf, header::EM_H8_300, program_header::PT_LOAD};
use soarlet_tower::Image;

const ELF_MAGIC: &[u8] = b"\x7fELF";

/// An image to download, with what its file tells of it.
#[derive(Clone, Debug)]
pub struct Firmware {
    image: Image,
    /// Only for an ELF file of soarlet's firmware.
    ours: Option<soarlet_elf::Firmware>,
}

impl Firmware {
    /// Reads an ELF file or S-records, and checks that the ROM would accept the image.
    pub fn parse(file: &[u8]) -> Result<Self, Error> {
        if !file.starts_with(ELF_MAGIC) {
            let image = Image::from_srec(file)?;
            return Ok(Self { image, ours: None });
        }
        let invalid = |why: &str| Error::Firmware(format!("not a valid ELF file: {why}"));
        let elf = Elf::parse(file).map_err(|error| invalid(&error.to_string()))?;
        if elf.header.e_machine != EM_H8_300 || elf.is_64 {
            let problem = "firmware for the RCX is H8/300 code, linked to load at 8000";
            return Err(Error::Firmware(problem.to_owned()));
        }
        let segments = elf.program_headers.iter().filter(|it| it.p_type == PT_LOAD);
        let parts = segments.map(|it| Some((it.p_paddr as u32, file.get(it.file_range())?.into())));
        let parts = parts.collect::<Option<_>>();
        let parts = parts.ok_or_else(|| invalid("a segment lies past the end of the file"))?;
        Ok(Self {
            image: Image::from_parts(parts, elf.entry as u32)?,
            ours: soarlet_elf::Firmware::parse(file).ok(),
        })
    }

    /// What the ROM is given.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The build id, which only an ELF file of soarlet's firmware has.
    pub fn build_id(&self) -> Option<u32> {
        self.ours.as_ref().map(|elf| elf.build_id)
    }

    /// Where a function or a variable of soarlet's firmware is.
    pub fn address_of(&self, name: &str) -> Result<u16, Error> {
        let mut symbols = self.ours.iter().flat_map(|elf| &elf.symbols);
        let missing = || Error::Firmware(format!("the firmware has no symbol `{name}`"));
        let symbol = symbols.find(|it| it.name == name).ok_or_else(missing)?;
        Ok(symbol.address as u16)
    }

    /// The address, size and name of each function.
    pub fn functions(&self) -> impl Iterator<Item = (u16, u16, String)> {
        let functions = self.ours.iter().flat_map(|elf| elf.functions());
        functions.map(|it| (it.address as u16, it.size as u16, it.name.clone()))
    }
}
