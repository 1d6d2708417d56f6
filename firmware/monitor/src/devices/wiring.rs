//! The agent's words for the names of the robot's links. A device without its word is not in use.

use crate::names::Name;
use crate::protocol::{Source, Wiring};
use crate::{global, globals};
use core::cell::Cell;

// These change only while the devices are off.
globals! {
    pub static WORDS: [Cell<i16>; Name::ALL.len()] = [const { Cell::new(0) }; Name::ALL.len()];
    static FLAGS: Cell<u8> = Cell::new(0);
    /// There are words beyond those of a [`Wiring`].
    static NAMED: Cell<bool> = Cell::new(false);
}

#[inline(always)]
pub fn word(name: Name) -> i16 {
    WORDS[name as usize].get()
}

/// The word of a name that comes in threes, for port 0, 1 or 2.
#[inline(always)]
pub fn word_at(first: Name, port: usize) -> i16 {
    WORDS[first as usize + port].get()
}

pub fn flags() -> u8 {
    FLAGS.get()
}

pub fn is_deployed() -> bool {
    flags() & Wiring::DEPLOYED != 0
}

pub fn has_motors() -> bool {
    flags() & Wiring::MOTORS != 0
}

#[inline(always)]
pub fn has_names() -> bool {
    NAMED.get()
}

/// Reads a [`Wiring`].
pub fn take<S: Source>(source: &mut S) -> Result<(), S::Error> {
    let words = &WORDS[Name::Sensor1 as usize..=Name::Brake as usize];
    FLAGS.set(Wiring::parse(source, words)?);
    Ok(())
}

/// Reads the number of a name, and its word.
pub fn take_name<S: Source>(source: &mut S) -> Result<(), S::Error> {
    let (number, word) = (source.take()?, source.take_word()?);
    if let Some(place) = WORDS.get(usize::from(number)) {
        place.set(word as i16);
    }
    NAMED.set(true);
    Ok(())
}

pub fn clear() {
    FLAGS.set(0);
    NAMED.set(false);
    global::clear(&*WORDS);
}
