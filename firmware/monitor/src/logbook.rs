//! What the loaded agent has done, for a host that was not there: the words of a [`Logbook`].

use crate::globals;
use crate::protocol::{Logbook, Sink, Source};
use core::cell::Cell;

globals! {
    static WORDS: [Cell<u16>; Logbook::WORDS] = [const { Cell::new(0) }; Logbook::WORDS];
}

pub fn clear() {
    WORDS.iter().for_each(|word| word.set(0));
}

#[inline(always)]
pub fn count_chunk() {
    count(Logbook::CHUNKS);
}

#[inline(always)]
pub fn count_decision() {
    if count(Logbook::DECISIONS) == 0 {
        count(Logbook::DECISIONS + 1);
    }
}

#[inline(always)]
fn count(index: usize) -> u16 {
    let count = WORDS[index].get().wrapping_add(1);
    WORDS[index].set(count);
    count
}

/// Takes the words of a [`Signature`](crate::protocol::Signature), which come first.
pub fn sign<S: Source>(source: &mut S) -> Result<(), S::Error> {
    for word in &WORDS[..Logbook::CHUNKS] {
        word.set(source.take_word()?);
    }
    Ok(())
}

pub fn emit(sink: &mut impl Sink) {
    WORDS.iter().for_each(|word| sink.put_word(word.get()));
}
