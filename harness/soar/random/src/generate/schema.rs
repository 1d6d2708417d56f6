//! The attributes of a random agent: who has them, what they hold, and who may change them.
//!
//! Types keep arithmetic and `<` away from symbols. Strata keep rules from feeding each other for
//! ever: a rule changes only attributes of a higher stratum than those it tests.

/// A class of identifiers. The top state's depth is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    State(usize),
    /// Proposed for the state of this depth.
    Operator(usize),
    /// Made by a rule of this depth.
    Object(usize),
    InputLink,
    /// Under the input link.
    Thing,
    OutputLink,
}

impl Kind {
    pub fn depth(self) -> usize {
        match self {
            Self::State(depth) | Self::Operator(depth) | Self::Object(depth) => depth,
            Self::InputLink | Self::Thing | Self::OutputLink => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    /// Mostly below [`NUMBERS`].
    Number,
    Symbol(&'static [&'static str]),
    Link(Kind),
}

pub(super) const NUMBERS: i32 = 3;
pub(super) const COLOURS: &[&str] = &["red", "blue"];
pub(super) const OPERATORS: &[&str] = &["go", "turn", "lift"];
pub(super) const DEEPEST: usize = 3;

#[derive(Clone, Debug)]
pub(super) struct Attribute {
    pub owner: Kind,
    /// May be a dot path.
    pub name: String,
    pub value: Type,
    /// Zero for what input, the architecture or a proposal makes, which no other rule changes.
    pub stratum: u32,
    /// How often it is tested, against the others.
    pub weight: u32,
    /// Tested as an acceptable preference.
    pub acceptable: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Schema(pub Vec<Attribute>);

impl Schema {
    /// What every agent has.
    pub fn new() -> Self {
        use Kind::*;
        use Type::*;
        let mut given = vec![
            (State(1), "io.input-link", Link(InputLink), 4),
            (InputLink, "x", Number, 6),
            (InputLink, "y", Number, 3),
            (InputLink, "light", Symbol(COLOURS), 6),
            (InputLink, "thing", Link(Thing), 8),
            (Thing, "size", Number, 6),
            (Thing, "colour", Symbol(COLOURS), 6),
            (Thing, "part", Link(Thing), 2),
        ];
        for depth in 1..=DEEPEST {
            given.extend([
                (Operator(depth), "name", Symbol(OPERATORS), 6),
                (Operator(depth), "amount", Number, 6),
                (Operator(depth), "target", Link(Thing), 3),
                (State(depth), "operator", Link(Operator(depth)), 1),
                (State(depth), "operator +", Link(Operator(depth)), 1),
            ]);
        }
        for depth in 2..=DEEPEST {
            given.extend([
                (
                    State(depth),
                    "impasse",
                    Symbol(&["tie", "no-change", "no-change"]),
                    2,
                ),
                (State(depth), "attribute", Symbol(&["operator", "state"]), 2),
                (State(depth), "choices", Symbol(&["none", "multiple"]), 1),
                (State(depth), "item", Link(Operator(depth - 1)), 2),
                (State(depth), "item-count", Number, 1),
                (State(depth), "quiescence", Symbol(&["t"]), 1),
            ]);
        }
        let attribute = |(owner, name, value, weight): (_, &str, _, _)| Attribute {
            owner,
            name: name.trim_end_matches(" +").to_owned(),
            value,
            stratum: 0,
            weight,
            acceptable: name.ends_with(" +"),
        };
        Self(given.into_iter().map(attribute).collect())
    }

    /// Makes up an attribute.
    pub fn add(&mut self, owner: Kind, value: Type, stratum: u32) -> Attribute {
        let stem = match value {
            Type::Number => "number",
            Type::Symbol(_) => "symbol",
            Type::Link(_) => "link",
        };
        let number = 1 + self
            .0
            .iter()
            .filter(|attribute| attribute.stratum > 0)
            .count();
        let attribute = Attribute {
            owner,
            name: format!("{stem}-{number}"),
            value,
            stratum,
            weight: 8,
            acceptable: false,
        };
        self.0.push(attribute.clone());
        attribute
    }
}
