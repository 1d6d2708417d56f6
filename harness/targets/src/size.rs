//! The bytes of a firmware image, by part, section, module and function.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use soarlet_elf::{Kind, Part, SourceMap};
use soarlet_model::sheet::to_csv;
use soarlet_model::text::{change, columns, first_few, grouped, percent};

/// A piece of data, or the code in one section that was written in one function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// `kernel`, `monitor` or `board`.
    pub part: &'static str,
    /// Where the linker put it.
    pub section: String,
    /// Where it was written.
    pub module: String,
    /// Its full name.
    pub symbol: String,
    /// Its size.
    pub bytes: u64,
    is_code: bool,
}

/// Every byte of a firmware image.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pieces: Vec<Piece>,
    fingerprints: Fingerprints,
}

/// A figure for each function.
pub type ByFunction = BTreeMap<String, u64>;

/// For each function or rule, a number that changes with any edit to it.
pub type Fingerprints = BTreeMap<String, u32>;

impl Size {
    pub(crate) fn of(elf: &soarlet_elf::Firmware, map: &SourceMap) -> Self {
        let piece = |part, section: &str, module: &str, name: &str, bytes, is_code| Piece {
            part: match part {
                Part::Kernel => "kernel",
                Part::Monitor => "monitor",
                Part::Board => "board",
            },
            section: section.to_owned(),
            module: module.to_owned(),
            symbol: name.to_owned(),
            bytes,
            is_code,
        };
        let mut code = BTreeMap::<_, u64>::new();
        for stretch in &map.stretches {
            let key = (
                stretch.written_at().function,
                &elf.symbols[stretch.symbol].section,
            );
            *code.entry(key).or_default() += stretch.addresses.len() as u64;
        }
        let code = code.into_iter().map(|((function, section), bytes)| {
            let it = &map.functions[function];
            piece(it.part, section, &it.module, &it.name, bytes, true)
        });
        let data = elf.symbols.iter().filter(|it| it.kind == Kind::Data);
        let data = data.map(|it| {
            piece(
                it.part,
                &it.section,
                &it.module,
                &it.name,
                it.size.into(),
                false,
            )
        });
        let fingerprints = map
            .functions
            .iter()
            .filter_map(|it| Some((it.name.clone(), it.fingerprint?)));
        Self {
            pieces: code.chain(data).collect(),
            fingerprints: fingerprints.collect(),
        }
    }

    /// Those of the functions whose sources the image lists.
    pub fn fingerprints(&self) -> &Fingerprints {
        &self.fingerprints
    }

    /// The bytes of code.
    pub fn text(&self) -> u64 {
        self.code().map(|piece| piece.bytes).sum()
    }

    /// The bytes of code in one part: `kernel`, `monitor` or `board`.
    pub fn text_of(&self, part: &str) -> u64 {
        let pieces = self.code().filter(|piece| piece.part == part);
        pieces.map(|piece| piece.bytes).sum()
    }

    /// The bytes of code in each function.
    pub fn functions(&self) -> ByFunction {
        let mut functions = ByFunction::new();
        for piece in self.code() {
            *functions.entry(piece.symbol.clone()).or_default() += piece.bytes;
        }
        functions
    }

    fn code(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| piece.is_code)
    }

    /// The bytes of each group of pieces, the largest first.
    pub fn by<'a, K: Ord>(&'a self, key: impl Fn(&'a Piece) -> K) -> Vec<(K, u64)> {
        let mut groups = BTreeMap::new();
        for piece in &self.pieces {
            *groups.entry(key(piece)).or_default() += piece.bytes;
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|&(_, bytes)| Reverse(bytes));
        groups
    }

    /// A row of CSV for each symbol. All code is `.text` here, wherever the linker put it.
    pub fn to_csv(&self) -> String {
        let rows = self.pieces.iter().map(|piece| {
            let section = if piece.is_code {
                ".text"
            } else {
                &piece.section
            };
            [piece.part, section, &piece.symbol, &piece.bytes.to_string()].map(String::from)
        });
        to_csv(["part", "section", "symbol", "bytes"], rows)
    }

    /// Tables by part and section, by module, and by symbol.
    pub fn describe(&self) -> String {
        let total = self.pieces.iter().map(|piece| piece.bytes).sum();
        let table = |heading: &str, name: fn(&Piece) -> &str| {
            let groups = self.by(|piece| (piece.part, name(piece))).into_iter();
            let rows = groups.chain([(("", "total"), total)]).map(|(key, bytes)| {
                let share = percent(bytes, total);
                [grouped(bytes), share, key.0.to_owned(), key.1.to_owned()]
            });
            columns([">bytes", ">share", "part", heading], rows)
        };
        [
            table("symbol", |piece| &piece.symbol),
            table("module", |piece| &piece.module),
            table("section", |piece| &piece.section),
        ]
        .join("\n")
    }
}

/// The functions whose figures differ, with both figures, from the one that grew most.
pub fn changes<'a>(before: &'a ByFunction, after: &'a ByFunction) -> Vec<(&'a str, u64, u64)> {
    let figure = |side: &ByFunction, name| side.get(name).copied().unwrap_or(0);
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let mut changes: Vec<_> = names
        .into_iter()
        .map(|name| (name.as_str(), figure(before, name), figure(after, name)))
        .filter(|(_, before, after)| before != after)
        .collect();
    changes.sort_by_key(|&(_, before, after)| i128::from(before) - i128::from(after));
    changes
}

/// The functions whose bytes of code differ most between two images, in a line, if any do.
pub fn list_changes(before: &ByFunction, after: &ByFunction) -> Option<String> {
    let mut changes = changes(before, after);
    changes.sort_by_key(|&(_, before, after)| Reverse(before.abs_diff(after)));
    let described = |(name, before, after)| format!("{name} ({} bytes)", change(before, after));
    first_few(changes.into_iter().map(described).collect())
}

/// A table of the functions whose bytes of code differ between two images.
pub fn describe_changes(before: &ByFunction, after: &ByFunction) -> String {
    let total = ("total .text", before.values().sum(), after.values().sum());
    let rows = changes(before, after).into_iter().chain([total]);
    let rows = rows.map(|(name, before, after)| {
        let step = change(before, after);
        [step, grouped(before), grouped(after), name.to_owned()]
    });
    columns([">change", ">before", ">after", "function"], rows)
}
