//! Symbols as people read them, with identifiers named as in Soar.

use std::collections::HashMap;
use std::fmt;

use soarlet_kernel::{self as kernel, Level, PreferenceKind};
use soarlet_lang::Constant;

use super::Element;
use crate::host::{HostWord, View};

/// The name of an identifier, such as `S1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    letter: char,
    number: u64,
}

impl Id {
    /// The input link, which follows `I1` for `^io`.
    pub const INPUT_LINK: Self = Self {
        letter: 'I',
        number: 2,
    };

    /// The identifier that `text` spells, in either letter case.
    pub fn parse(text: &str) -> Option<Self> {
        let (letter, digits) = text.split_at_checked(1)?;
        let letter = letter.chars().find(char::is_ascii_alphabetic)?;
        Some(Self {
            letter: letter.to_ascii_uppercase(),
            number: digits.parse().ok().filter(|_| !digits.starts_with('+'))?,
        })
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter, self.number)
    }
}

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
    pub fn read(view: &View<W>, preference: kernel::Preference<W>, o_supported: bool) -> Self {
        Self {
            triple: view.triple(view.get(preference.element())),
            kind: view.get(preference.kind()),
            referent: view.get(preference.referent()),
            o_supported,
        }
    }
}

/// The names of identifiers. Each has the first letter of the attribute that first led to it, and
/// the next number for that letter, so every configuration agrees on them.
pub(crate) struct Identifiers<W> {
    names: HashMap<kernel::Symbol<W>, Id>,
    counts: HashMap<char, u64>,
}

impl<W: HostWord> Identifiers<W> {
    /// Names what is in working memory already.
    pub fn new(view: &View<W>) -> Self {
        let mut identifiers = Self {
            names: HashMap::new(),
            counts: HashMap::new(),
        };
        let states = view.iter(view.states()).map(|state| view.get(state.id()));
        let mut unvisited = Vec::from_iter(states);
        for state in &unvisited {
            identifiers.name(state.symbol(), 'S');
        }
        while let Some(id) = unvisited.pop() {
            let mut triples = Vec::from_iter(view.iter(id.elements()).map(|it| view.triple(it)));
            triples.sort_by_key(|&[_, attribute, _]| attribute);
            for triple @ [_, _, value] in triples {
                if !identifiers.names.contains_key(&value) {
                    identifiers.introduce(view, triple);
                    unvisited.extend(value.as_identifier());
                }
            }
        }
        identifiers
    }

    /// Hears that the cell of `id` holds a new identifier.
    pub fn forget(&mut self, id: kernel::Identifier<W>) {
        self.names.remove(&id.symbol());
    }

    /// Names the value of an element or a preference, if that is a new identifier.
    pub fn introduce(&mut self, view: &View<W>, [_, attribute, value]: [kernel::Symbol<W>; 3]) {
        let Some(id) = value.as_identifier() else {
            return;
        };
        let letter = if attribute == kernel::Symbol::goal() {
            if view.get(id.level()) == Level::TOP {
                self.names.clear();
                self.counts.clear();
            }
            'S'
        } else if attribute == kernel::Symbol::proposal() {
            'O'
        } else if attribute == kernel::Symbol::output_link() {
            'I'
        } else {
            let name = view.machine.symbols.name(attribute).unwrap_or_default();
            let first = name.chars().next().filter(char::is_ascii_alphabetic);
            first.map_or('I', |letter| letter.to_ascii_uppercase())
        };
        self.name(value, letter);
    }

    fn name(&mut self, id: kernel::Symbol<W>, letter: char) -> Id {
        *self.names.entry(id).or_insert_with(|| {
            let count = self.counts.entry(letter).or_default();
            *count += 1;
            Id {
                letter,
                number: *count,
            }
        })
    }

    pub fn id(&mut self, id: kernel::Symbol<W>) -> Id {
        self.name(id, 'I')
    }

    pub fn symbol(&mut self, view: &View<W>, symbol: kernel::Symbol<W>) -> Symbol {
        match view.machine.symbols.constant(symbol) {
            Some(constant) => constant.into(),
            None => Symbol::Id(self.id(symbol)),
        }
    }

    /// `symbol` as a trace or a `write` shows it.
    pub fn text(&mut self, view: &View<W>, symbol: kernel::Symbol<W>) -> String {
        match symbol.as_identifier() {
            Some(_) => self.id(symbol).to_string(),
            None => view.machine.symbols.text(symbol),
        }
    }

    pub fn element(
        &mut self,
        view: &View<W>,
        [id, attribute, value]: [kernel::Symbol<W>; 3],
    ) -> Element {
        let acceptable = attribute == kernel::Symbol::proposal();
        Element {
            id: self.id(id),
            attribute: match acceptable {
                true => "operator".into(),
                false => self.symbol(view, attribute),
            },
            value: self.symbol(view, value),
            acceptable,
        }
    }
}
