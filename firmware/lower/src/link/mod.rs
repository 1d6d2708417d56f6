//! Puts code in a line, gives everything an address, and writes the image.

mod brick;
mod elf;
mod layout;
mod line;
mod listing;
mod order;
mod relax;

use std::collections::BTreeMap;

use self::elf::{Definition, Kind, Section};
use self::line::Routine;
use self::relax::Placed;
use crate::h8::Function;
use crate::ir::Datum;
use crate::symbol::{Constant, Symbol, Symbols};
use crate::{Error, Image, Options};

/// The symbols that a program may use without defining them.
pub const PROVIDED: [&str; 3] = ["__heap_start", "__heap_end", "__build_id"];

struct Linker<'a> {
    symbols: &'a mut Symbols,
    addresses: BTreeMap<Symbol, usize>,
    definitions: Vec<Definition>,
    /// Each section, and its words before their addresses are known.
    sections: Vec<(Section, Vec<Constant>)>,
}

pub fn link(
    functions: &[Function],
    data: Vec<Datum>,
    symbols: &mut Symbols,
    options: Options,
) -> Result<Image, Error> {
    let routines = functions.iter().map(Routine::of).collect();
    let (overlay, text) = order::arrange(routines, brick::OVERLAY.len());
    let start = [Routine::of(&brick::start_up(symbols))];
    let (start, overlay, text) = (
        Placed::new(&start),
        Placed::new(&overlay),
        Placed::new(&text),
    );

    let (mut constants, mut variables, mut zeroed) = (
        brick::constants(symbols, options.build_id),
        Vec::new(),
        Vec::new(),
    );
    for datum in data {
        match datum.writable {
            false => constants.push(datum),
            true if datum.words.iter().all(|&word| word == Constant::ZERO) => zeroed.push(datum),
            true => variables.push(datum),
        }
    }
    let mut linker = Linker {
        symbols,
        addresses: BTreeMap::new(),
        definitions: Vec::new(),
        sections: Vec::new(),
    };
    let end = linker.add_code(".init", &start, brick::ENTRY, brick::ENTRY);
    let end = linker.add_data(".rodata", Kind::Constants, &constants, end);
    let end = linker.add_data(".data", Kind::Variables, &variables, end);
    let copy = linker.add_code(".text", &text, end, end);
    let loaded_end = linker.add_code(".overlay", &overlay, brick::OVERLAY.start, copy);
    let heap = linker.add_data(".bss", Kind::Zeroed, &zeroed, copy);
    let limit = usize::from(options.heap_end).min(brick::LOAD_LIMIT);
    if loaded_end.max(heap) > limit {
        return Err(Error::TooLarge {
            excess: loaded_end.max(heap) - limit,
        });
    }
    for (name, address) in brick::boundaries(copy, loaded_end, heap, options.heap_end.into()) {
        let symbol = linker.symbols.intern(name);
        linker.define(symbol, address, 0, None);
    }
    let listing = listing::write(
        &[&start, &text, &overlay],
        &linker.addresses,
        linker.symbols,
    );
    Ok(Image {
        elf: linker.finish(),
        listing,
    })
}

impl Linker<'_> {
    fn define(&mut self, symbol: Symbol, address: usize, size: usize, section: Option<usize>) {
        self.addresses.insert(symbol, address);
        self.definitions.push(Definition {
            name: self.symbols.name(symbol).to_owned(),
            address,
            size,
            section,
        });
    }

    /// Adds a section, and gives the end of where it is loaded.
    fn add_section(
        &mut self,
        name: &'static str,
        kind: Kind,
        address: usize,
        loaded_at: usize,
        words: Vec<Constant>,
    ) -> usize {
        let end = loaded_at + 2 * words.len();
        self.sections.push((
            Section {
                name,
                kind,
                address,
                loaded_at,
                bytes: Vec::new(),
            },
            words,
        ));
        end
    }

    fn add_code(
        &mut self,
        name: &'static str,
        code: &Placed,
        address: usize,
        loaded_at: usize,
    ) -> usize {
        for (routine, extent) in code.extents() {
            self.define(
                routine.symbol,
                address + extent.start,
                extent.len(),
                Some(self.sections.len()),
            );
        }
        self.add_section(name, Kind::Code, address, loaded_at, code.encode(address))
    }

    fn add_data(
        &mut self,
        name: &'static str,
        kind: Kind,
        data: &[Datum],
        address: usize,
    ) -> usize {
        let mut words = Vec::new();
        for datum in data {
            self.define(
                datum.symbol,
                address + 2 * words.len(),
                2 * datum.words.len(),
                Some(self.sections.len()),
            );
            words.extend(&datum.words);
        }
        self.add_section(name, kind, address, address, words)
    }

    fn finish(self) -> Vec<u8> {
        let resolve = |word: &Constant| {
            word.offset
                .wrapping_add(
                    word.symbol
                        .map_or(0, |symbol| self.addresses[&symbol] as u16),
                )
                .to_be_bytes()
        };
        let sections = self.sections.into_iter().map(|(section, words)| Section {
            bytes: words.iter().flat_map(resolve).collect(),
            ..section
        });
        elf::write(
            brick::ENTRY,
            &sections.collect::<Vec<_>>(),
            &self.definitions,
        )
    }
}
