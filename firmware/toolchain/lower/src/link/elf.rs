//! Writes a big-endian 32-bit ELF executable.

const EM_H8_300: u16 = 46;
const HEADER_SIZE: usize = 52;
const SEGMENT_SIZE: usize = 32;
const SECTION_SIZE: usize = 40;
const SYMBOL_SIZE: usize = 16;
const SHN_ABS: usize = 0xfff1;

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

fn longs<const N: usize>(fields: [usize; N]) -> impl Iterator<Item = u8> {
    fields
        .into_iter()
        .flat_map(|field| (field as u32).to_be_bytes())
}

pub fn write(entry: usize, sections: &[Section], definitions: &[Definition]) -> Vec<u8> {
    let mut strings = vec![0];
    let mut string = |text: &str| {
        strings.extend(text.bytes().chain([0]));
        strings.len() - text.len() - 1
    };
    let loaded = sections
        .iter()
        .filter(|section| section.kind != Kind::Zeroed)
        .count();
    let start = HEADER_SIZE + loaded * SEGMENT_SIZE;
    let (mut segments, mut contents, mut headers) = (Vec::new(), Vec::new(), vec![0; SECTION_SIZE]);
    for section in sections {
        // sh_type, sh_flags and p_flags.
        let (ty, flags, access) = match section.kind {
            Kind::Code => (1, 6, 5),
            Kind::Constants => (1, 2, 4),
            Kind::Variables => (1, 3, 6),
            Kind::Zeroed => (8, 3, 6),
        };
        let (offset, size) = (start + contents.len(), section.bytes.len());
        headers.extend(longs([
            string(section.name),
            ty,
            flags,
            section.address,
            offset,
            size,
            0,
            0,
            2,
            0,
        ]));
        if section.kind != Kind::Zeroed {
            segments.extend(longs([
                1,
                offset,
                section.address,
                section.loaded_at,
                size,
                size,
                access,
                2,
            ]));
            contents.extend(&section.bytes);
        }
    }
    contents.resize(contents.len().next_multiple_of(4), 0);

    let table = start + contents.len();
    contents.extend([0; SYMBOL_SIZE]);
    for definition in definitions {
        // Global, and of no type, a function or an object.
        let info = 0x10
            | definition.section.map_or(0, |section| {
                if sections[section].kind == Kind::Code {
                    2
                } else {
                    1
                }
            });
        let section = definition.section.map_or(SHN_ABS, |section| section + 1);
        contents.extend(longs([
            string(&definition.name),
            definition.address,
            definition.size,
            info << 24 | section,
        ]));
    }
    let (names, strings_index) = ([".symtab", ".strtab"].map(string), sections.len() + 2);
    headers.extend(longs([
        names[0],
        2,
        0,
        0,
        table,
        start + contents.len() - table,
        strings_index,
        1,
        4,
        SYMBOL_SIZE,
    ]));
    headers.extend(longs([
        names[1],
        3,
        0,
        0,
        start + contents.len(),
        strings.len(),
        0,
        0,
        1,
        0,
    ]));
    contents.extend(strings);
    contents.resize(contents.len().next_multiple_of(4), 0);

    let mut file = b"\x7fELF\x01\x02\x01\0\0\0\0\0\0\0\0\0".to_vec();
    file.extend([2, EM_H8_300].into_iter().flat_map(u16::to_be_bytes));
    file.extend(longs([1, entry, HEADER_SIZE, start + contents.len(), 0]));
    let counts = [
        HEADER_SIZE,
        SEGMENT_SIZE,
        loaded,
        SECTION_SIZE,
        strings_index + 1,
        strings_index,
    ];
    file.extend(
        counts
            .into_iter()
            .flat_map(|count| (count as u16).to_be_bytes()),
    );
    [file, segments, contents, headers].concat()
}
