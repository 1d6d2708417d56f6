//! Typed views of words: records, their fields, and the values in them.

use core::marker::PhantomData;

use crate::{Agent, Machine, Word};

/// A value that takes one word.
pub trait Stored<W>: Copy {
    /// The value that `word` holds.
    fn from_word(word: W) -> Self;
    /// The word that holds this value.
    fn word(self) -> W;
}

impl<W: Word> Stored<W> for i16 {
    #[inline(always)]
    fn from_word(word: W) -> Self {
        word.low()
    }

    #[inline(always)]
    fn word(self) -> W {
        self.into()
    }
}

impl<W: Word> Stored<W> for bool {
    #[inline(always)]
    fn from_word(word: W) -> Self {
        word != W::ZERO
    }

    #[inline(always)]
    fn word(self) -> W {
        i16::from(self).into()
    }
}

/// A number as wide as a word.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count<W>(pub W);

impl<W: Word> Stored<W> for Count<W> {
    #[inline(always)]
    fn from_word(word: W) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn word(self) -> W {
        self.0
    }
}

/// The address of a word that holds a `T`.
#[derive(Clone, Copy)]
pub struct Place<W, T> {
    record: W,
    /// Zero unless [`Word::INDEXED`] holds, so that on the brick a place takes one register.
    index: i16,
    content: PhantomData<T>,
}

impl<W: Word, T> Place<W, T> {
    /// Word number `index` of the record at `record`.
    #[inline(always)]
    pub(crate) fn at(record: W, index: i16) -> Self {
        let (record, index) = match W::INDEXED {
            true => (record, index),
            false => (record.offset(2 * index), 0),
        };
        let content = PhantomData;
        Self {
            record,
            index,
            content,
        }
    }

    #[inline(always)]
    pub(crate) fn address(self) -> W {
        self.record.offset(2 * self.index())
    }

    #[inline(always)]
    fn index(self) -> i16 {
        if W::INDEXED { self.index } else { 0 }
    }
}

/// Declares a handle to a record: its fields, the lists that it heads and the [`Link`](super::Link)s
/// by which it belongs to lists, each with the number of its word. Words from 8 on exist only where
/// [`Word::INDEXED`] holds.
///
/// A second use of a word is declared `over` its owner, and a second view of a whole record `over`
/// that record. Any other collision fails to compile.
macro_rules! record {
    (
        $(#[$doc:meta])* $visibility:vis $name:ident $(over $base:ident)? {
            $(
                $(#[$field_doc:meta])*
                $field_visibility:vis $field:ident: $type:ty = $index:literal $(over $field_owner:ident)?,
            )*
        }
        $(lists {
            $(
                $(#[$list_doc:meta])*
                $list_visibility:vis $list:ident: $member:ty = $head:literal $(over $list_owner:ident)? by $link:expr,
            )*
        })?
        $(links {
            $(
                $(#[$link_doc:meta])*
                $link_visibility:vis $link_name:ident = $next:literal $(over $link_owner:ident)? $(back $back:literal)?,
            )*
        })?
    ) => {
        $($(
            $(#[$link_doc])*
            $link_visibility const $link_name: $crate::heap::Link =
                $crate::heap::Link::by($next)$(.and_back($back))?;
        )*)?

        impl $name<i64> {
            pub(crate) const CLAIMS: &[$crate::heap::Claim] = &[
                $(claim!($name, $field, $index $(, $field_owner)?),)*
                $($(claim!($name, $list, $head $(, $list_owner)?),)*)?
                $($(
                    claim!($name, $link_name, $next $(, $link_owner)?),
                    $(claim!($name, $link_name, $back),)?
                )*)?
            ];
        }

        const _: () = $crate::heap::check(
            $name::CLAIMS,
            [$($base::CLAIMS,)? &[]][0],
            <i64 as $crate::Word>::CELL_WORDS,
        );

        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility struct $name<W>(W);

        impl<W: $crate::Word> $name<W> {
            /// Whether this is the null handle.
            #[inline(always)]
            #[allow(dead_code, reason = "some records are never null")]
            pub fn is_null(self) -> bool {
                self == Self::NULL
            }

            /// No record.
            pub const NULL: Self = Self(W::ZERO);

            $(
                $(#[$field_doc])*
                #[inline(always)]
                $field_visibility fn $field(self) -> $crate::Place<W, $type> {
                    $crate::Place::at(self.0, $index)
                }
            )*

            $($(
                $(#[$list_doc])*
                #[inline(always)]
                $list_visibility fn $list(self) -> $crate::List<W, $member> {
                    $crate::List::at(self.0, $head, $link)
                }
            )*)?
        }

        impl<W: $crate::Word> $crate::Stored<W> for $name<W> {
            #[inline(always)]
            fn from_word(word: W) -> Self {
                Self(word)
            }

            #[inline(always)]
            fn word(self) -> W {
                self.0
            }
        }
    };
}

/// Declares a small number with named values. Unlike an enum, it is read without a check. One that
/// shares its word is `in` some of the bits.
macro_rules! code {
    (
        $(#[$doc:meta])* $name:ident $(in $bits:literal)? {
            $($(#[$constant_doc:meta])* $constant:ident = $value:expr,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) i16);

        impl $name {
            $($(#[$constant_doc])* pub const $constant: Self = Self($value);)*
        }

        impl<W: $crate::Word> $crate::Stored<W> for $name {
            #[inline(always)]
            fn from_word(word: W) -> Self {
                Self(word.low() $(& $bits)?)
            }

            #[inline(always)]
            fn word(self) -> W {
                self.0.into()
            }
        }
    };
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Reads a field.
    #[inline(always)]
    pub(crate) fn get<T: Stored<W>>(&self, place: Place<W, T>) -> T {
        T::from_word(self.machine.load_field(place.record, place.index()))
    }

    #[inline(always)]
    pub(crate) fn set<T: Stored<W>>(&mut self, place: Place<W, T>, value: T) {
        self.machine
            .store_field(place.record, place.index(), value.word());
    }

    /// Whether any of `flags` is raised.
    #[inline(always)]
    pub(crate) fn has(&self, place: Place<W, i16>, flags: i16) -> bool {
        self.get(place) & flags != 0
    }

    #[inline(always)]
    pub(crate) fn raise(&mut self, place: Place<W, i16>, flags: i16) {
        self.set(place, self.get(place) | flags);
    }

    #[inline(always)]
    pub(crate) fn lower(&mut self, place: Place<W, i16>, flags: i16) {
        self.set(place, self.get(place) & !flags);
    }

    /// Adds to a count, and tells whether it is now zero.
    #[inline(always)]
    pub(crate) fn add(&mut self, place: Place<W, Count<W>>, amount: i16) -> bool {
        let sum = self.get(place).0.offset(amount);
        self.set(place, Count(sum));
        sum == W::ZERO
    }
}
