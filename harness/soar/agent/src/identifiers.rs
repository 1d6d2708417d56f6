//! Names for identifiers, as in Soar.

use std::collections::HashMap;
use std::fmt;

use soarlet_kernel::inspect::{Inspect, Observation};
use soarlet_kernel::{Level, Symbol};

use crate::view::{HostWord, View};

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

/// Whether this is one of the kernel's own elements, by which rules find states and identifiers.
pub fn is_of_root<W: HostWord>([_, attribute, value]: [Symbol<W>; 3]) -> bool {
    attribute == Symbol::goal() || value == Symbol::object()
}

/// The names of identifiers. Each has the first letter of the attribute that first led to it, and
/// the next number for that letter, so every configuration agrees on them.
pub struct Identifiers<W> {
    names: HashMap<Symbol<W>, Id>,
    counts: HashMap<char, u64>,
    /// The latest preferences. A chunk may augment an identifier before it links to it.
    unnamed: Vec<[Symbol<W>; 3]>,
}

impl<W: HostWord> Identifiers<W> {
    /// Names what is in working memory already.
    pub fn new(view: &View<W>) -> Self {
        let mut identifiers = Self {
            names: HashMap::new(),
            counts: HashMap::new(),
            unnamed: Vec::new(),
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

    /// Follows the kernel. The identifiers of a run of preferences are named when it ends.
    pub fn observe(&mut self, observation: Observation<W>, view: &View<W>) {
        let preferred = match observation {
            Observation::Preferred(preference, _) => Some(view.get(preference.element())),
            Observation::Endowed(element) => Some(element),
            _ => None,
        };
        if let Some(element) = preferred {
            return self.unnamed.push(view.triple(element));
        }
        self.settle(view);
        match observation {
            // Its cell may have held another.
            Observation::Identifier(id) => drop(self.names.remove(&id.symbol())),
            Observation::Added(element) => self.introduce(view, element),
            _ => {}
        }
    }

    /// Names the identifiers in the latest preferences.
    pub fn settle(&mut self, view: &View<W>) {
        for triple in std::mem::take(&mut self.unnamed) {
            self.introduce(view, triple);
        }
    }

    /// Names the value of an element or a preference, if that is a new identifier.
    fn introduce(&mut self, view: &View<W>, [_, attribute, value]: [Symbol<W>; 3]) {
        let Some(id) = value.as_identifier() else {
            return;
        };
        let letter = if attribute == Symbol::goal() {
            if view.get(id.level()) == Level::TOP {
                self.names.clear();
                self.counts.clear();
            }
            'S'
        } else if attribute == Symbol::proposal() {
            'O'
        } else if attribute == Symbol::output_link() {
            'I'
        } else {
            let name = view.machine.symbols.name(attribute).unwrap_or_default();
            // As in Soar, where the link to semantic memory is not taken for a state.
            let name = if name == "smem" { "link" } else { name };
            let first = name.chars().next().filter(char::is_ascii_alphabetic);
            first.map_or('I', |letter| letter.to_ascii_uppercase())
        };
        self.name(value, letter);
    }

    fn name(&mut self, id: Symbol<W>, letter: char) -> Id {
        *self.names.entry(id).or_insert_with(|| {
            let count = self.counts.entry(letter).or_default();
            *count += 1;
            Id {
                letter,
                number: *count,
            }
        })
    }

    /// The name of `id`.
    pub fn id(&mut self, id: Symbol<W>) -> Id {
        self.name(id, 'I')
    }

    /// The identifier that has this name, or had it last.
    pub fn find(&self, name: Id) -> Option<Symbol<W>> {
        self.names
            .iter()
            .find(|(_, known)| **known == name)
            .map(|(id, _)| *id)
    }

    /// `symbol` as a trace or a `write` shows it.
    pub fn text(&mut self, view: &View<W>, symbol: Symbol<W>) -> String {
        match symbol.as_identifier() {
            Some(_) => self.id(symbol).to_string(),
            None => view.machine.symbols.text(symbol),
        }
    }
}
