//! Symbols as people read them.

use std::fmt;

use soarlet_agent::observe::{HostWord, Id, Identifiers, View};
use soarlet_kernel::inspect::{Inspect, Preference};
use soarlet_kernel::{self as kernel, PreferenceKind};
use soarlet_lang::Constant;

/// A field of an element. It displays as Soar source.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Symbol {
    /// An integer.
    Integer(i64),
    /// A float.
    Float(f64),
    /// A symbolic constant, without bars.
    Name(String),
    /// An identifier.
    Id(Id),
}

impl Symbol {
    pub(crate) fn read<W: HostWord>(
        view: &View<W>,
        identifiers: &mut Identifiers<W>,
        symbol: kernel::Symbol<W>,
    ) -> Self {
        match view.machine.constant(symbol) {
            Some(constant) => constant.into(),
            None => Self::Id(identifiers.id(symbol)),
        }
    }

    /// The identifier that this is.
    pub fn id(&self) -> Option<Id> {
        match *self {
            Self::Id(id) => Some(id),
            _ => None,
        }
    }
}

impl From<Constant> for Symbol {
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Integer(number) => Self::Integer(number),
            Constant::Float(number) => Self::Float(number),
            Constant::Symbol(name) => Self::Name(name),
        }
    }
}

impl From<&str> for Symbol {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Float(number) => Constant::Float(*number).fmt(f),
            Self::Name(name) => Constant::Symbol(name.clone()).fmt(f),
            Self::Id(id) => id.fmt(f),
        }
    }
}

/// A preference in the kernel's words, copied because its record may soon be gone.
pub(crate) struct Made<W> {
    pub triple: [kernel::Symbol<W>; 3],
    pub kind: PreferenceKind,
    pub referent: kernel::Symbol<W>,
    pub o_supported: bool,
}

impl<W: HostWord> Made<W> {
    pub fn read(view: &View<W>, preference: Preference<W>, o_supported: bool) -> Self {
        Self {
            triple: view.triple(view.get(preference.element())),
            kind: view.get(preference.kind()),
            referent: match view.offspring(preference) {
                Some(_) => kernel::Symbol::NULL,
                None => view.get(preference.referent()),
            },
            o_supported,
        }
    }

    /// One of which the kernel keeps no record.
    pub fn acceptable(triple: [kernel::Symbol<W>; 3], o_supported: bool) -> Self {
        Self {
            triple,
            kind: PreferenceKind::ACCEPTABLE,
            referent: kernel::Symbol::NULL,
            o_supported,
        }
    }
}
