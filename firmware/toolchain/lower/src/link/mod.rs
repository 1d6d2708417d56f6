//! Puts code in a line, gives everything an address, and writes the image.

mod brick;
mod dwarf;
mod elf;
mod layout;
mod line;
mod listing;
mod optional;
mod order;
mod relax;
mod stack;

use std::collections::BTreeMap;

use self::elf::{Definition, Kind, Section};
use self::line::Routine;
use self::relax::Placed;
use crate::ir::Datum;
use crate::origin::Metadata;
use crate::plan::Plan;
use crate::profile::Probes;
use crate::program::Program;
use crate::symbol::{Constant, Symbol, Symbols};
use crate::{Error, Image, Options};

struct Linker<'a> {
    symbols: &'a mut Symbols,
    metadata: &'a Metadata<'a>,
    /// The instructions of each routine.
    pieces: Vec<Vec<dwarf::Piece<'a>>>,
    probes: Probes,
    addresses: BTreeMap<Symbol, usize>,
    definitions: Vec<Definition>,
    /// Each section, and its words before their addresses are known.
    sections: Vec<(Section, Vec<Constant>)>,
}

pub fn link(
    program: Program,
    symbols: &mut Symbols,
    metadata: &Metadata,
    options: Options,
    mut plan: Plan,
    probes: Probes,
) -> Result<Image, Error> {
    let Program {
        functions,
        data,
        page,
    } = program;
    let mut routines: Vec<_> = functions.iter().map(Routine::of).collect();
    routines.push(Routine::of(&brick::start_up(symbols)));
    let handlers: Vec<_> = functions
        .iter()
        .filter(|function| function.is_handler)
        .map(|function| function.symbol)
        .collect();
    let deepest = stack::deepest(&routines, &handlers, symbols, &options.tuning)?;
    let stack = stack::depth(&deepest);
    let page_start = brick::ON_CHIP.end - page.len().next_multiple_of(2).max(brick::PREFETCHED);
    let stack_room = page_start - brick::ON_CHIP.start - brick::WATCHED;
    let room = stack_room.checked_sub(stack).ok_or_else(|| {
        let steps = deepest
            .iter()
            .map(|&(symbol, bytes)| format!("{} ({bytes})", symbols.demangled(symbol)));
        Error::TooDeep {
            excess: stack - stack_room,
            path: steps.collect::<Vec<_>>().join(", "),
        }
    })?;
    let roots = [&handlers[..], &[routines[functions.len()].symbol]].concat();
    let (sections, entries): (Vec<_>, Vec<_>) = options.tuning.optional.iter().copied().unzip();
    let members = optional::sections(&routines, &roots, &entries, symbols)?;
    let start = Vec::from_iter(routines.pop());
    let is_wanted = |routine: &Routine| {
        let mut names = options.tuning.on_chip.iter();
        names.any(|name| symbols.is_named(routine.symbol, name))
    };
    let fast = order::take_hottest(&mut routines, room, is_wanted);
    let optional = Vec::from_iter(members.iter().map(|members| {
        let own = routines.extract_if(.., |routine| members.contains(&routine.symbol));
        order::order(own.collect(), &plan.order, symbols)
    }));
    let routines = order::order(routines, &plan.order, symbols);
    let names = routines
        .iter()
        .chain(optional.iter().flatten())
        .chain(&fast)
        .map(|it| symbols.name(it.symbol).to_owned());
    plan.order = names.collect();
    let (overlay, text) = order::split(routines, brick::OVERLAY.len());
    let entry = vec![Routine::of(&brick::entry(symbols))];
    let [entry, start, text, overlay, fast] =
        [&entry, &start, &text, &overlay, &fast].map(|routines| Placed::new(routines));
    let optional = Vec::from_iter(optional.iter().map(|routines| Placed::new(routines)));

    let (mut constants, mut variables, mut zeroed) =
        (brick::constants(symbols), Vec::new(), Vec::new());
    for datum in data {
        match datum.writable {
            false => constants.push(datum),
            true if datum.words.iter().all(|&word| word == Constant::ZERO) => zeroed.push(datum),
            true => variables.push(datum),
        }
    }
    let mut linker = Linker {
        symbols,
        metadata,
        pieces: Vec::new(),
        probes,
        addresses: BTreeMap::new(),
        definitions: Vec::new(),
        sections: Vec::new(),
    };
    let end = linker.add_code(".init", &entry, brick::ENTRY, brick::ENTRY);
    let end = linker.add_data(".rodata", Kind::Constants, &constants, end);
    let end = linker.add_data(".data", Kind::Variables, &variables, end);
    let copy = linker.add_code(".text", &text, end, end);
    let fast_copy = linker.add_code(".overlay", &overlay, brick::OVERLAY.start, copy);
    let stack_end = page_start - fast.size();
    let page_copy = linker.add_code(".fast", &fast, stack_end, fast_copy);
    let optional_copy = linker.add_page(&page, page_start, page_copy);
    let heap = linker.add_data(".bss", Kind::Zeroed, &zeroed, copy);
    let mut loaded_end = optional_copy;
    for (name, code) in sections.into_iter().zip(&optional) {
        let address = heap + loaded_end - optional_copy;
        loaded_end = linker.add_code(name, code, address, loaded_end);
        loaded_end += linker.pad(address + code.size());
    }
    let loaded_end = linker.add_code(".start", &start, loaded_end, loaded_end);
    let limit = usize::from(options.heap_end).min(brick::LOAD_LIMIT);
    // The start-up code can move the optional code only downward, and must not clear itself.
    let excess = (loaded_end.saturating_sub(limit)).max(heap.saturating_sub(optional_copy));
    if excess > 0 {
        return Err(Error::TooLarge { excess });
    }
    // `.bss` and then the heap reuse the loaded copies of the code that moves.
    for (name, address) in [
        ("__bss_start", copy),
        ("__fast_copy", fast_copy),
        ("__optional_copy", optional_copy),
        ("__heap_start", heap),
        ("__heap_end", options.heap_end.into()),
        ("__stack_start", brick::ON_CHIP.start),
        ("__stack_end", stack_end),
    ] {
        let symbol = linker.symbols.intern(name);
        linker.define(symbol, address, 0, None);
    }
    let listing = listing::write(
        &Vec::from_iter(
            [&entry, &text, &overlay, &fast]
                .into_iter()
                .chain(&optional)
                .chain([&start]),
        ),
        &linker.addresses,
        &deepest,
        linker.symbols,
    );
    Ok(Image {
        probes: std::mem::take(&mut linker.probes),
        elf: linker.finish()?,
        plan,
        listing,
        stack,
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
        for (routine, offsets) in code.routines() {
            if let Some(probe) = self.probes.0.get_mut(&routine.symbol) {
                probe.extent = address + offsets[0]..address + offsets[routine.items.len()];
                probe.instructions.extend(routine.branches.iter().map(
                    |&(number, item, is_inverse)| {
                        // A long branch starts with its inverse.
                        let is_long = offsets[item + 1] - offsets[item] > 2;
                        (number, address + offsets[item], is_inverse != is_long)
                    },
                ));
            }
            let spans = offsets
                .windows(2)
                .map(|ends| address + ends[0]..address + ends[1]);
            let frames = routine.origins.iter().map(|&it| self.metadata.frames(it));
            let known = spans
                .zip(frames)
                .filter(|(span, frames)| !span.is_empty() && !frames.is_empty());
            self.pieces.push(known.collect());
        }
        self.add_section(name, Kind::Code, address, loaded_at, code.encode(address))
    }

    /// Lengthens the last routine, which ends at `end`, to the end of a cell. Gives the bytes added.
    fn pad(&mut self, end: usize) -> usize {
        let bytes = end.next_multiple_of(brick::CELL) - end;
        if let (Some(routine), Some((_, words))) =
            (self.definitions.last_mut(), self.sections.last_mut())
        {
            routine.size += bytes;
            words.resize(words.len() + bytes / 2, Constant::ZERO);
        }
        bytes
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

    /// Variables of one byte, from the top of on-chip RAM down. Their zeros are copied with `.fast`.
    fn add_page(&mut self, page: &[Symbol], start: usize, loaded_at: usize) -> usize {
        for (&symbol, address) in page.iter().zip(brick::ON_CHIP.rev()) {
            self.define(symbol, address, 1, Some(self.sections.len()));
        }
        let words = vec![Constant::ZERO; (brick::ON_CHIP.end - start) / 2];
        self.add_section(".page", Kind::Variables, start, loaded_at, words)
    }

    fn finish(self) -> Result<Vec<u8>, Error> {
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
        let notes = dwarf::write(&self.pieces)?;
        Ok(elf::write(
            brick::ENTRY,
            sections.collect(),
            &self.definitions,
            notes,
        )?)
    }
}
