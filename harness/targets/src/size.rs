//! The bytes of a firmware image, by part, section, module and function.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use soarlet_elf::{Kind, Part, SourceMap};
use soarlet_model::sheet::to_csv;
use soarlet_model::text::{change, columns, first_few, grouped, percent};

/// A piece of data, or the code in one section that was written in one function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// `kernel`, `monitor` or `board`.
    pub part: String,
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    pieces: Vec<Piece>,
    fingerprints: Fingerprints,
    checksum: u32,
}

/// A figure for each function.
pub type ByFunction = BTreeMap<String, u64>;

/// For each function, a number that changes with any edit to it.
pub type Fingerprints = BTreeMap<String, u32>;

impl Size {
    pub(crate) fn of(elf: &soarlet_elf::Firmware, map: &SourceMap) -> Self {
        let piece = |part, section: &str, module: &str, name: &str, bytes, is_code| Piece {
            part: Part::to_string(&part),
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
            checksum: crc32fast::hash(&elf.image),
        }
    }

    /// Those of the functions whose sources the image lists.
    pub fn fingerprints(&self) -> &Fingerprints {
        &self.fingerprints
    }

    /// That of the image.
    pub fn checksum(&self) -> u32 {
        self.checksum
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
            [
                &*piece.part,
                section,
                &piece.symbol,
                &piece.bytes.to_string(),
            ]
            .map(String::from)
        });
        to_csv(["part", "section", "symbol", "bytes"], rows)
    }

    /// A table of the few functions that have most of the code.
    pub fn largest(&self) -> String {
        let mut functions = Vec::from_iter(self.functions());
        functions.sort_by_key(|&(_, bytes)| Reverse(bytes));
        let rows = functions
            .into_iter()
            .take(8)
            .map(|(name, bytes)| [grouped(bytes), name]);
        columns([">text", "function"], rows)
    }

    /// Tables by part and section, by module, and by symbol.
    pub fn describe(&self) -> String {
        let total = self.pieces.iter().map(|piece| piece.bytes).sum();
        let table = |heading: &str, name: fn(&Piece) -> &str| {
            let groups = self.by(|piece| (&*piece.part, name(piece))).into_iter();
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

/// The bytes and the fingerprints of an image's functions.
pub type Functions<'a> = (&'a ByFunction, &'a Fingerprints);

/// Whether the source of a function that both images have is not the same.
pub fn is_edited(name: &str, before: &Fingerprints, after: &Fingerprints) -> bool {
    before
        .get(name)
        .zip(after.get(name))
        .is_some_and(|(before, after)| before != after)
}

/// The functions that were edited, and then those whose bytes differ most, with both figures.
fn changes(before: Functions, after: Functions) -> Vec<(String, u64, u64)> {
    let names = BTreeSet::from_iter(before.0.keys().chain(after.0.keys()).chain(after.1.keys()));
    let changes = names
        .into_iter()
        .filter(|name| !name.is_empty())
        .map(|name| {
            let [was, is] = [before.0, after.0].map(|side| side.get(name).copied().unwrap_or(0));
            (is_edited(name, before.1, after.1), name, was, is)
        });
    let mut changes =
        Vec::from_iter(changes.filter(|&(is_edited, _, was, is)| is_edited || was != is));
    changes.sort_by_key(|&(is_edited, _, was, is)| Reverse((is_edited, was.abs_diff(is))));
    let label = |name: &String, is_edited| {
        if is_edited {
            format!("{name} (edited)")
        } else {
            name.clone()
        }
    };
    Vec::from_iter(
        changes
            .into_iter()
            .map(|(is_edited, name, was, is)| (label(name, is_edited), was, is)),
    )
}

/// The first functions that differ between two images, in a line, if any do.
pub fn list_changes(before: Functions, after: Functions) -> Option<String> {
    let described = |(name, before, after)| format!("{name} ({} bytes)", change(before, after));
    first_few(changes(before, after).into_iter().map(described).collect())
}

/// A table of the functions that differ between two images.
pub fn describe_changes(before: Functions, after: Functions) -> String {
    let total = (
        "total .text".to_owned(),
        before.0.values().sum(),
        after.0.values().sum(),
    );
    let rows = changes(before, after).into_iter().chain([total]);
    let rows = rows.map(|(name, before, after)| {
        [change(before, after), grouped(before), grouped(after), name]
    });
    columns([">change", ">before", ">after", "function"], rows)
}
