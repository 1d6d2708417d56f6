//! The names that Soar would give identifiers, as rules see them through `<` and in text.
//!
//! A name is a letter and the next number for that letter. The letter is that of the variable that
//! made the identifier, or else of the attribute that first led to it.

use rustc_hash::FxHashMap;
use soarlet_kernel::{Production, Symbol, Word};

/// The letter for an identifier that is named after `word`. Only states have `S`.
pub(crate) fn letter_for(word: &str) -> u8 {
    let first = word.bytes().next().map(|first| first.to_ascii_uppercase());
    let letter = first.filter(|&it| it.is_ascii_uppercase() && it != b'S');
    letter.unwrap_or(b'I')
}

/// Names are ordered by letter, and then by age.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Birth {
    /// Zero until it is known.
    letter: u8,
    serial: u64,
    number: u32,
}

impl Birth {
    pub fn name(self) -> String {
        match self.letter {
            // No element leads to it yet, so only its age tells it from the others.
            0 => format!("D{}", self.serial),
            letter => format!("{}{}", char::from(letter), self.number),
        }
    }
}

pub(crate) struct Births<W> {
    /// By cell, from the top of memory down.
    cells: Vec<Birth>,
    serial: u64,
    /// The last number for each letter.
    numbers: [u32; 26],
    /// The letters of each rule's new identifiers, in the order in which they are made.
    pub letters: FxHashMap<Production<W>, Vec<u8>>,
    /// The rule that fired last, and how many identifiers were made since.
    pub firing: (Production<W>, usize),
}

impl<W: Word> Births<W> {
    pub fn new() -> Self {
        Self {
            cells: Vec::new(),
            serial: 0,
            numbers: [0; 26],
            letters: FxHashMap::default(),
            firing: (Production::NULL, 0),
        }
    }

    fn cell(id: Symbol<W>) -> usize {
        W::TOP.minus(W::TABLES).minus(id.0).into() as usize / (2 * W::CELL_WORDS) as usize
    }

    /// Hears that the cells of all identifiers have moved.
    pub fn follow(&mut self, moved: impl Fn(W) -> W) {
        let born = (0..).zip(std::mem::take(&mut self.cells));
        for (cell, birth) in born.filter(|(_, birth)| birth.serial != 0) {
            let depth = W::truncate(cell * i64::from(2 * W::CELL_WORDS));
            self.put(Symbol(moved(W::TOP.minus(W::TABLES).minus(depth))), birth);
        }
    }

    fn put(&mut self, id: Symbol<W>, birth: Birth) {
        let cell = Self::cell(id);
        if cell >= self.cells.len() {
            self.cells.resize(cell + 1, Birth::default());
        }
        self.cells[cell] = birth;
    }

    /// Numbers names from 1 again, for a new top state.
    pub fn restart(&mut self) {
        self.numbers = [0; 26];
    }

    pub fn add(&mut self, id: Symbol<W>) {
        self.serial += 1;
        let birth = Birth {
            serial: self.serial,
            ..Birth::default()
        };
        self.put(id, birth);
        let (rule, made) = self.firing;
        self.firing.1 += 1;
        if let Some(&letter) = self.letters.get(&rule).and_then(|it| it.get(made)) {
            self.name(id, letter);
        }
    }

    #[inline(always)]
    pub fn is_named(&self, id: Symbol<W>) -> bool {
        self.of(id).letter != 0
    }

    pub fn name(&mut self, id: Symbol<W>, letter: u8) {
        let number = &mut self.numbers[usize::from(letter - b'A')];
        *number = number.wrapping_add(1);
        let birth = &mut self.cells[Self::cell(id)];
        (birth.letter, birth.number) = (letter, *number);
    }

    #[inline(always)]
    pub fn of(&self, id: Symbol<W>) -> Birth {
        self.cells[Self::cell(id)]
    }
}
