//! Writes a big-endian 32-bit ELF executable.

use object::build::elf::{Builder, SectionData, SectionId};
use object::{Endianness, elf};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Code,
    Constants,
    Variables,
    Zeroed,
}

pub struct Section {
    pub name: &'static str,
    pub kind: Kind,
    pub address: usize,
    pub loaded_at: usize,
    pub bytes: Vec<u8>,
}

pub struct Definition {
    pub name: String,
    pub address: usize,
    pub size: usize,
    /// None for a bare address.
    pub section: Option<usize>,
}

/// `notes` are the sections that are not loaded.
pub fn write(
    entry: usize,
    sections: Vec<Section>,
    definitions: &[Definition],
    notes: Vec<(&'static str, Vec<u8>)>,
) -> object::build::Result<Vec<u8>> {
    let mut file = Builder::new(Endianness::Big, false);
    (file.header.e_type, file.header.e_machine) = (elf::ET_EXEC, elf::EM_H8_300);
    (file.header.e_entry, file.header.e_phoff) = (entry as u64, file.file_header_size());
    let loaded = sections.iter().filter(|it| it.kind != Kind::Zeroed);
    let segments = Vec::from_iter(loaded.map(|_| file.segments.add().id()));
    let (mut segments, mut offset) = (
        segments.into_iter(),
        file.header.e_phoff + file.program_headers_size(),
    );
    let mut placed = Vec::new();
    for section in sections {
        let (size, kind) = (section.bytes.len() as u64, section.kind);
        let id = match kind {
            Kind::Zeroed => add(
                &mut file,
                section.name,
                elf::SHT_NOBITS,
                SectionData::UninitializedData(size),
            ),
            _ => add(
                &mut file,
                section.name,
                elf::SHT_PROGBITS,
                SectionData::Data(section.bytes.into()),
            ),
        };
        let header = file.sections.get_mut(id);
        header.sh_flags = match kind {
            Kind::Code => elf::SHF_ALLOC | elf::SHF_EXECINSTR,
            Kind::Constants => elf::SHF_ALLOC,
            Kind::Variables | Kind::Zeroed => elf::SHF_ALLOC | elf::SHF_WRITE,
        };
        (header.sh_addr, header.sh_addralign) = (section.address as u64, 2);
        (header.sh_offset, header.sh_size) = (offset, size);
        if kind != Kind::Zeroed
            && let Some(segment) = segments.next()
        {
            let segment = file.segments.get_mut(segment);
            segment.append_section_range(header);
            segment.sections.push(id);
            (segment.p_type, segment.p_flags) = (elf::PT_LOAD, header.p_flags());
            (segment.p_paddr, segment.p_align) = (section.loaded_at as u64, 2);
            offset += size;
        }
        placed.push((id, kind));
    }
    for definition in definitions {
        let (symbol, section) = (file.symbols.add(), definition.section.map(|it| placed[it]));
        symbol.name = definition.name.as_str().into();
        (symbol.st_value, symbol.st_size) = (definition.address as u64, definition.size as u64);
        symbol.section = section.map(|(id, _)| id);
        match section {
            Some((_, Kind::Code)) => symbol.set_st_info(elf::STB_GLOBAL, elf::STT_FUNC),
            Some(_) => symbol.set_st_info(elf::STB_GLOBAL, elf::STT_OBJECT),
            None => {
                symbol.set_st_info(elf::STB_GLOBAL, elf::STT_NOTYPE);
                symbol.st_shndx = elf::SHN_ABS;
            }
        }
    }
    for (name, bytes) in notes {
        add(
            &mut file,
            name,
            elf::SHT_PROGBITS,
            SectionData::Data(bytes.into()),
        );
    }
    let symbols = add(&mut file, ".symtab", elf::SHT_SYMTAB, SectionData::Symbol);
    file.sections.get_mut(symbols).sh_addralign = 4;
    add(&mut file, ".strtab", elf::SHT_STRTAB, SectionData::String);
    add(
        &mut file,
        ".shstrtab",
        elf::SHT_STRTAB,
        SectionData::SectionString,
    );
    let mut bytes = Vec::new();
    file.write(&mut bytes)?;
    Ok(bytes)
}

fn add<'a>(
    file: &mut Builder<'a>,
    name: &'a str,
    ty: elf::SectionType,
    data: SectionData<'a>,
) -> SectionId {
    let section = file.sections.add();
    (section.name, section.sh_type) = (name.into(), ty);
    (section.data, section.sh_addralign) = (data, 1);
    section.id()
}
