//! Cuts the sections into symbols, and finds the part that each belongs to.

use goblin::elf::{Elf, SectionHeader, section_header, sym};

use crate::references::references;
use crate::{Error, Kind, Machine, Part, Symbol, malformed, name};

/// The name of bytes that no symbol covers.
const UNNAMED: &str = "(unnamed)";

pub fn index_at(symbols: &[Symbol], address: u32) -> Option<usize> {
    let index = symbols
        .partition_point(|symbol| symbol.address <= address)
        .checked_sub(1)?;
    (address - symbols[index].address < symbols[index].size).then_some(index)
}

pub fn symbols(
    elf: &Elf,
    file: &[u8],
    machine: Machine,
    image_size: usize,
) -> Result<Vec<Symbol>, Error> {
    let mut found = Vec::new();
    for (index, section) in elf
        .section_headers
        .iter()
        .enumerate()
        .filter(|(_, section)| section.is_alloc())
    {
        let bytes = section
            .file_range()
            .map_or(Some(&[][..]), |range| file.get(range));
        let bytes = bytes.filter(|_| section.sh_addr + section.sh_size <= u32::MAX.into());
        let bytes = bytes
            .ok_or_else(|| malformed("a section lies past the end of the file or of memory"))?;
        for symbol in cut(elf, index, section) {
            let start = (symbol.address - section.sh_addr as u32) as usize;
            let code = bytes
                .get(start..start + symbol.size as usize)
                .filter(|_| symbol.kind == Kind::Code);
            found.push((
                code.map_or(Vec::new(), |code| references(machine, symbol.address, code)),
                symbol,
            ));
        }
    }
    found.sort_by_key(|(_, symbol)| symbol.address);
    let (references, mut symbols): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    let loaded: u64 = symbols
        .iter()
        .filter(|symbol| symbol.kind != Kind::Zeroed)
        .map(|symbol| u64::from(symbol.size))
        .sum();
    if loaded != image_size as u64 {
        return Err(malformed("its sections do not add up to its segments"));
    }
    share_out(&mut symbols, &references);
    Ok(symbols)
}

/// Covers a section with symbols. Of several names for the same bytes, the first is kept.
fn cut(elf: &Elf, index: usize, section: &SectionHeader) -> Vec<Symbol> {
    let kind = match section.sh_type {
        section_header::SHT_NOBITS => Kind::Zeroed,
        _ if section.is_executable() => Kind::Code,
        _ => Kind::Data,
    };
    let named = elf
        .syms
        .iter()
        .filter(|symbol| symbol.st_shndx == index && symbol.st_size > 0)
        .map(|symbol| {
            // Bit 0 of a function's address only marks it as Thumb.
            let start = symbol.st_value & !u64::from(symbol.st_type() == sym::STT_FUNC);
            (
                start,
                start + symbol.st_size,
                elf.strtab.get_at(symbol.st_name).unwrap_or(UNNAMED),
            )
        });
    let mut named: Vec<_> = named.collect();
    named.sort_unstable();
    let (mut symbols, mut cursor, end) = (
        Vec::new(),
        section.sh_addr,
        section.sh_addr + section.sh_size,
    );
    for (start, stop, mangled) in named.into_iter().chain([(end, end, UNNAMED)]) {
        for (until, mangled) in [(start.min(end), UNNAMED), (stop.min(end), mangled)] {
            if until > cursor {
                let name = name::demangle(mangled);
                symbols.push(Symbol {
                    module: name::module(&name),
                    part: name::part(&name).unwrap_or(Part::Board),
                    name,
                    kind,
                    section: elf
                        .shdr_strtab
                        .get_at(section.sh_name)
                        .unwrap_or(UNNAMED)
                        .to_owned(),
                    address: cursor as u32,
                    size: (until - cursor) as u32,
                });
                cursor = until;
            }
        }
    }
    symbols
}

/// Gives each symbol whose name tells no part to the first part that uses it.
fn share_out(symbols: &mut [Symbol], references: &[Vec<u32>]) {
    let mut pending: Vec<_> = (0..symbols.len()).collect();
    while let Some(user) = pending.pop() {
        for &address in &references[user] {
            if let Some(used) = index_at(symbols, address)
                && symbols[user].part < symbols[used].part
                && name::part(&symbols[used].name).is_none()
            {
                symbols[used].part = symbols[user].part;
                pending.push(used);
            }
        }
    }
}
