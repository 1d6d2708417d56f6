//! Writes where each instruction came from as DWARF: a line table, and the calls that were inlined.

use std::collections::HashMap;
use std::ops::Range;

use gimli::write::{self, Address, AttributeValue, DwarfUnit, FileId, LineProgram, LineString};
use gimli::write::{EndianVec, RangeList, Sections, UnitEntryId};

use crate::origin::Frame;

const ENCODING: gimli::Encoding = gimli::Encoding {
    format: gimli::Format::Dwarf32,
    version: 4,
    address_size: 4,
};

/// An instruction's addresses, and its frames from the outermost.
pub type Piece<'a> = (Range<usize>, Vec<Frame<'a>>);

struct Writer<'a> {
    dwarf: DwarfUnit,
    /// The entry that names each function.
    names: HashMap<&'a str, UnitEntryId>,
    /// Each copy of a function, by the entry that holds it, the call and the function.
    copies: HashMap<(UnitEntryId, usize, &'a str), UnitEntryId>,
    addresses: HashMap<UnitEntryId, Vec<Range<usize>>>,
}

fn text(text: &str) -> LineString {
    LineString::String(text.into())
}

fn address(address: usize) -> Address {
    Address::Constant(address as u64)
}

/// The name and contents of each section that describes these routines.
pub fn write(routines: &[Vec<Piece>]) -> write::Result<Vec<(&'static str, Vec<u8>)>> {
    let mut writer = Writer {
        dwarf: DwarfUnit::new(ENCODING),
        names: HashMap::new(),
        copies: HashMap::new(),
        addresses: HashMap::new(),
    };
    let (folder, name) = (text("."), text("firmware"));
    writer.dwarf.unit.line_program =
        LineProgram::new(ENCODING, Default::default(), folder, None, name, None);
    let root = writer.dwarf.unit.root();
    writer.set(
        root,
        gimli::DW_AT_name,
        AttributeValue::String("firmware".into()),
    );
    writer.set(
        root,
        gimli::DW_AT_language,
        AttributeValue::Language(gimli::DW_LANG_Rust),
    );
    for (number, pieces) in routines.iter().enumerate() {
        writer.add_lines(pieces);
        pieces
            .iter()
            .for_each(|piece| writer.add_frames(number, piece));
    }
    let mut covered = Vec::from_iter(std::mem::take(&mut writer.addresses));
    // Equal lists are written once, so this order gives the same bytes in every run.
    covered.sort_by_key(|(_, ranges)| Vec::from_iter(ranges.iter().map(|it| (it.start, it.end))));
    for (entry, ranges) in covered {
        writer.set_addresses(entry, &ranges);
    }
    let (mut sections, mut written) = (Sections::new(EndianVec::new(gimli::BigEndian)), Vec::new());
    writer.dwarf.write(&mut sections)?;
    sections.for_each_mut(|id, bytes| {
        written.push((id.name(), bytes.take()));
        write::Result::Ok(())
    })?;
    written.retain(|(_, bytes)| !bytes.is_empty());
    Ok(written)
}

impl<'a> Writer<'a> {
    fn set(&mut self, entry: UnitEntryId, name: gimli::DwAt, value: AttributeValue) {
        self.dwarf.unit.get_mut(entry).set(name, value);
    }

    fn file(&mut self, frame: &Frame) -> FileId {
        let lines = &mut self.dwarf.unit.line_program;
        lines.add_file(text(frame.file), lines.default_directory(), None)
    }

    fn add_lines(&mut self, pieces: &[Piece]) {
        let (Some((first, _)), Some((last, _))) = (pieces.first(), pieces.last()) else {
            return;
        };
        let lines = &mut self.dwarf.unit.line_program;
        lines.begin_sequence(Some(address(first.start)));
        for (addresses, frames) in pieces {
            let Some(frame) = frames.last() else { continue };
            let file = self.file(frame);
            let lines = &mut self.dwarf.unit.line_program;
            let row = lines.row();
            (row.file, row.line) = (file, frame.line as u64);
            row.address_offset = (addresses.start - first.start) as u64;
            lines.generate_row();
        }
        let lines = &mut self.dwarf.unit.line_program;
        lines.end_sequence((last.end - first.start) as u64);
    }

    /// Gives a piece of a routine to the unit, its function and each call that was inlined there.
    fn add_frames(&mut self, routine: usize, (addresses, frames): &Piece<'a>) {
        let (mut entry, mut call) = (self.dwarf.unit.root(), None::<&Frame>);
        self.cover(entry, addresses);
        for frame in frames {
            let key = (entry, call.map_or(routine, |call| call.id), frame.function);
            entry = match self.copies.get(&key) {
                Some(&copy) => copy,
                None => self.add_copy(entry, call, frame.function),
            };
            self.copies.insert(key, entry);
            self.cover(entry, addresses);
            call = Some(frame);
        }
    }

    fn add_copy(
        &mut self,
        holder: UnitEntryId,
        call: Option<&Frame>,
        function: &'a str,
    ) -> UnitEntryId {
        let DwarfUnit { unit, .. } = &mut self.dwarf;
        let name = *self.names.entry(function).or_insert_with(|| {
            let name = unit.add(unit.root(), gimli::DW_TAG_subprogram);
            let symbol = AttributeValue::String(function.into());
            unit.get_mut(name).set(gimli::DW_AT_linkage_name, symbol);
            name
        });
        let tag = call.map_or(gimli::DW_TAG_subprogram, |_| {
            gimli::DW_TAG_inlined_subroutine
        });
        let copy = unit.add(holder, tag);
        self.set(
            copy,
            gimli::DW_AT_abstract_origin,
            AttributeValue::UnitRef(name),
        );
        if let Some(call) = call {
            let file = AttributeValue::FileIndex(Some(self.file(call)));
            self.set(copy, gimli::DW_AT_call_file, file);
            self.set(
                copy,
                gimli::DW_AT_call_line,
                AttributeValue::Udata(call.line as u64),
            );
        }
        copy
    }

    fn cover(&mut self, entry: UnitEntryId, addresses: &Range<usize>) {
        let ranges = self.addresses.entry(entry).or_default();
        match ranges.last_mut() {
            Some(last) if last.end == addresses.start => last.end = addresses.end,
            _ => ranges.push(addresses.clone()),
        }
    }

    fn set_addresses(&mut self, entry: UnitEntryId, ranges: &[Range<usize>]) {
        if let [only] = ranges {
            self.set(
                entry,
                gimli::DW_AT_low_pc,
                AttributeValue::Address(address(only.start)),
            );
            return self.set(
                entry,
                gimli::DW_AT_high_pc,
                AttributeValue::Udata(only.len() as u64),
            );
        }
        let ranges = ranges.iter().map(|range| write::Range::StartEnd {
            begin: address(range.start),
            end: address(range.end),
        });
        let list = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
        self.set(
            entry,
            gimli::DW_AT_ranges,
            AttributeValue::RangeListRef(list),
        );
    }
}
