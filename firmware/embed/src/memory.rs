//! The kernel's machine, made of the caller's buffer.

use core::num::NonZeroU8;

use soarlet_kernel::{self as kernel, Fault, Impasse, Level, Machine, Word};

use crate::escape::Exit;
use crate::value::Value;

/// Something that a decision does, as a row of a trace has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// An operator is installed.
    Select {
        /// That of its state, from 1 at the top.
        depth: u16,
        /// Its `^name`.
        name: Option<Value>,
    },
    /// A substate is made.
    Impasse {
        /// Its own, from 2.
        depth: u16,
        /// `state` or `operator`.
        attribute: Value,
        /// `tie`, `conflict`, `constraint-failure` or `no-change`.
        kind: Value,
    },
    /// One argument of a `write`.
    Write(Value),
    /// A chunk is added.
    Learn,
}

/// The heap ends with the buffer's last word.
pub struct Memory<'a> {
    pub words: &'a mut [u16],
    pub exit: Exit<'a>,
    pub on_event: &'a mut dyn FnMut(Event),
    /// That of the operator which is about to be selected.
    pub name: Option<i16>,
}

impl Memory<'_> {
    #[inline(always)]
    fn index(&self, address: i16) -> usize {
        let below_top = i16::TOP.wrapping_sub(address).cast_unsigned();
        self.words.len().wrapping_sub(usize::from(below_top / 2))
    }
}

impl Machine for Memory<'_> {
    type Word = i16;

    #[inline]
    fn load(&self, address: i16) -> i16 {
        self.words[self.index(address)].cast_signed()
    }

    #[inline]
    fn store(&mut self, address: i16, word: i16) {
        self.words[self.index(address)] = word.cast_unsigned();
    }

    fn report(&mut self, event: kernel::Event, word: i16) {
        let depth = Level::in_word(word).depth().unsigned_abs();
        let impasse = Impasse::in_word(word);
        let event = match event {
            kernel::Event::Name => return self.name = self.name.into_iter().chain([word]).min(),
            kernel::Event::Select => Event::Select {
                depth,
                name: self.name.take().map(Value::of),
            },
            // A top state that waits makes no substate.
            kernel::Event::Impasse if impasse != Impasse::NONE => Event::Impasse {
                depth,
                attribute: Value::of(impasse.attribute().0),
                kind: Value::of(impasse.name().0),
            },
            kernel::Event::Write if word != 0 => Event::Write(Value::of(word)),
            kernel::Event::Learn => Event::Learn,
            _ => return,
        };
        (self.on_event)(event);
    }

    #[allow(unsafe_code)]
    fn fault(&mut self, fault: Fault) -> ! {
        let code = NonZeroU8::new(fault as u8).expect("faults count from 1");
        // SAFETY: the kernel has no value that needs to be dropped, and nor has what calls it here.
        unsafe { self.exit.take(code) }
    }
}
