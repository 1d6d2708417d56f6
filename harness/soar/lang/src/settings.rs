//! What an agent's commands set.

use std::collections::BTreeSet;

/// The settings of an agent. `None` means that no command gave a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// In which states chunks are learned.
    pub learning: Option<Learning>,
    /// Whether chunks are learned only from the lowest state.
    pub bottom_only: bool,
    /// Whether the preferences that chose an operator are backtraced.
    pub add_osk: Option<bool>,
    /// Whether a chunk may rest on the absence of something in a substate.
    pub allow_local_negations: bool,
    /// The most chunks that a decision tries to learn; 50 by default.
    pub max_chunks: u32,
    /// The most duplicate chunks from one rule in a decision; 3 by default.
    pub max_dupes: u32,
    /// Whether an element is a singleton if no pattern names its attribute.
    pub automatic_singletons: bool,
    /// The patterns that `chunk singleton` gave, one for each attribute.
    pub singletons: Vec<Singleton>,
    /// The seed for indifferent choices.
    pub seed: Option<u32>,
    /// How one of several indifferent operators is chosen.
    pub selection: Selection,
    /// The chance that [`Policy::EpsilonGreedy`] ignores the operators' values; 0.1 by default.
    pub epsilon: f64,
    /// The temperature of [`Policy::Boltzmann`]; 25 by default.
    pub temperature: f64,
    /// How an operator's numeric preferences make its value.
    pub numeric_mode: NumericMode,
    /// The most waves of firings in a phase.
    pub max_elaborations: Option<u32>,
    /// The most states on the goal stack.
    pub max_goal_depth: Option<u32>,
    /// Whether the agent waits instead of reaching a state no-change impasse.
    pub wait_snc: bool,
    /// Whether the functions `write`, `trace` and `log` write anything.
    pub writes: bool,
    /// The levels, from 1 to 5, at which the function `trace` writes.
    pub trace_levels: BTreeSet<i64>,
    /// The channels, from 1 to 100, on which the function `log` does not write.
    pub silent_logs: BTreeSet<i64>,
    /// The most rules that one `gp` may make, or 0 for any number; 20,000 by default.
    pub max_gp: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            learning: None,
            bottom_only: false,
            add_osk: None,
            allow_local_negations: true,
            max_chunks: 50,
            max_dupes: 3,
            automatic_singletons: true,
            singletons: Vec::new(),
            seed: None,
            selection: Selection::default(),
            epsilon: 0.1,
            temperature: 25.0,
            numeric_mode: NumericMode::default(),
            max_elaborations: None,
            max_goal_depth: None,
            wait_snc: false,
            writes: true,
            trace_levels: BTreeSet::new(),
            silent_logs: BTreeSet::new(),
            max_gp: 20_000,
        }
    }
}

/// In which states chunks are learned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learning {
    /// In all.
    Always,
    /// In none.
    Never,
    /// In those given to `force-learn`.
    Only,
    /// In all but those given to `dont-learn`.
    Except,
}

/// Elements that chunking takes to be the only ones of their identifier and attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Singleton {
    /// What the identifier must be.
    pub id: SymbolType,
    /// The attribute.
    pub attribute: String,
    /// What the value must be.
    pub value: SymbolType,
}

/// What a part of a [`Singleton`] must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolType {
    /// Anything.
    Any,
    /// A state.
    State,
    /// A selected operator.
    Operator,
    /// Any other identifier.
    Identifier,
    /// A number or a symbolic constant.
    Constant,
}

/// How one of several indifferent operators is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// By chance, weighted by numeric preferences.
    Random(Policy),
    /// The first candidate.
    First,
    /// The last candidate.
    Last,
}

impl Default for Selection {
    fn default() -> Self {
        Self::Random(Policy::Softmax)
    }
}

/// How operators' values weight a random choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// In proportion to the values that are positive; evenly if none is.
    Softmax,
    /// The highest value, except with a chance of [`Settings::epsilon`].
    EpsilonGreedy,
    /// In proportion to e to the power of value over [`Settings::temperature`].
    Boltzmann,
}

/// How an operator's numeric preferences make its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NumericMode {
    /// Their sum.
    #[default]
    Sum,
    /// Their mean.
    Average,
}
