//! What an agent's links can hold.

use soarlet_kernel::{Fault, Symbol};

/// A symbolic constant of one agent, as an attribute or a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name(pub(crate) i16);

impl Name {
    /// The constant with this word. The code that is written for an agent calls it.
    pub const fn from_word(word: i16) -> Self {
        Self(word)
    }
}

/// The value of an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// From -16,384 to 16,383.
    Integer(i32),
    /// A symbolic constant.
    Name(Name),
    /// An identifier. As an input, a new one.
    Object,
}

impl Value {
    /// How it is spelt, if it is in the agent's table `NAMES`.
    pub fn text<'a>(self, names: &[(Name, &'a str)]) -> Option<&'a str> {
        Some(names.iter().find(|(name, _)| self == Self::Name(*name))?.1)
    }

    pub(crate) fn of(word: i16) -> Self {
        match Symbol(word).as_integer() {
            Some(number) => Self::Integer(number.into()),
            None if Symbol(word).as_identifier().is_some() => Self::Object,
            None => Self::Name(Name(word)),
        }
    }

    /// The word with which the kernel takes it as an input.
    pub(crate) fn word(self) -> Result<i16, Fault> {
        let symbol = match self {
            Self::Integer(number) => number.try_into().ok().and_then(Symbol::integer),
            Self::Name(name) => Some(Symbol(name.0)),
            Self::Object => Some(Symbol::NULL),
        };
        symbol.map(|symbol| symbol.0).ok_or(Fault::Overflow)
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Integer(number)
    }
}

impl From<Name> for Value {
    fn from(name: Name) -> Self {
        Self::Name(name)
    }
}
