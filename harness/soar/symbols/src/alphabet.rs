//! Numbers for symbolic constants.
//!
//! Firmware has no names, and orders constants by number. So a new name takes the number midway
//! between those of its neighbours in the alphabet. Where none is left it takes any, and is then
//! out of order. Every configuration numbers alike.

use std::collections::BTreeMap;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use soarlet_kernel::Symbol;

/// The least number that the brick's words cannot hold.
const BRICK_NUMBERS: usize = 4096;

pub(crate) struct Alphabet {
    /// By number.
    names: Vec<Option<Arc<str>>>,
    numbers: FxHashMap<Arc<str>, usize>,
    /// The names whose numbers are in their order.
    ordered: BTreeMap<Arc<str>, usize>,
    /// Every number from 1 to this is taken.
    taken: usize,
}

impl Alphabet {
    /// The kernel's own names.
    pub fn new() -> Self {
        let mut alphabet = Self {
            names: vec![None; BRICK_NUMBERS],
            numbers: FxHashMap::default(),
            ordered: BTreeMap::new(),
            taken: 0,
        };
        for &(number, name) in Symbol::<i64>::RESERVED {
            alphabet.insert(name, number as usize, true);
        }
        alphabet
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub fn name(&self, number: usize) -> Option<&str> {
        self.names.get(number)?.as_deref()
    }

    /// Every name with its number, but for those that are the kernel's or the host's own.
    pub fn spellable(&self) -> impl Iterator<Item = (&str, usize)> {
        let names = (0..self.names.len()).filter_map(|number| Some((self.name(number)?, number)));
        names.filter(|(name, _)| !name.starts_with("\n\0"))
    }

    /// Adds sorted names from the middle out, which spreads them evenly.
    pub fn spread(&mut self, names: &[&str]) {
        let (before, rest) = names.split_at(names.len() / 2);
        if let Some((middle, after)) = rest.split_first() {
            self.add(middle);
            self.spread(before);
            self.spread(after);
        }
    }

    /// The number of `name`, which it is given now if it is new.
    pub fn add(&mut self, name: &str) -> usize {
        if let Some(number) = self.number(name) {
            return number;
        }
        let before = self
            .ordered
            .range::<str, _>((Unbounded, Excluded(name)))
            .next_back();
        let after = self
            .ordered
            .range::<str, _>((Excluded(name), Unbounded))
            .next();
        let low = before.map_or(0, |(_, &number)| number);
        let middle = low.midpoint(after.map_or(BRICK_NUMBERS, |(_, &number)| number));
        if middle > low && self.name(middle).is_none() {
            return self.insert(name, middle, true);
        }
        while self.name(self.taken + 1).is_some() {
            self.taken += 1;
        }
        self.insert(name, self.taken + 1, false)
    }

    fn insert(&mut self, name: &str, number: usize, in_order: bool) -> usize {
        let name = Arc::<str>::from(name);
        if in_order {
            self.ordered.insert(name.clone(), number);
        }
        self.numbers.insert(name.clone(), number);
        self.names.resize(self.names.len().max(number + 1), None);
        self.names[number] = Some(name);
        number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_the_alphabet() {
        let mut alphabet = Alphabet::new();
        let words = Vec::from_iter((0..200).map(|n| format!("door-{n:03}")));
        alphabet.spread(&Vec::from_iter(words.iter().map(String::as_str)));
        for name in ["zebra", "Apple", "noon", "door-100a"] {
            alphabet.add(name);
        }
        assert_eq!(alphabet.ordered.len(), alphabet.numbers.len());
        assert!(alphabet.names.iter().flatten().is_sorted());
    }
}
