//! What a host may choose about an agent, and the making of one in blank memory.

use crate::heap::{Count, Globals};
use crate::{Agent, Descriptions, Level, Machine, Word};

/// In which states results become chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Learning {
    /// In none.
    Never,
    /// In all.
    Always,
    /// In those that a rule has marked.
    Only,
    /// In those that no rule has marked.
    Except,
}

/// How an indifferent choice is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// By the seeded generator.
    Random,
    /// The candidate that was proposed first.
    First,
    /// The candidate that was proposed last.
    Last,
}

/// An agent's settings.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// In which states results become chunks.
    pub learning: Learning,
    /// Whether a state learns no chunks once a state below it has returned a result.
    pub bottom_only: bool,
    /// Whether backtracing includes the preferences that chose an operator.
    pub add_osk: bool,
    /// Whether a chunk may rest on the absence of something in a substate.
    pub allow_local_negations: bool,
    /// Whether an element is a singleton if no [pattern](Agent::add_singleton) names its attribute.
    pub automatic_singletons: bool,
    /// The most chunks that a decision tries to learn. Later results get no justification either.
    pub max_chunks: u32,
    /// The most duplicate chunks from one rule in a decision, with the same consequence.
    pub max_dupes: i16,
    /// Whether any rule prohibits. Backtracing includes such preferences even without `add_osk`.
    pub prohibits: bool,
    /// Whether a state with nothing proposed waits, without a substate.
    pub wait_snc: bool,
    /// Those that states have. `ITEM_COUNT` stands for `^non-numeric-count` too.
    pub descriptions: Descriptions,
    /// Whether a substate lists the items that have no numeric preference as `^non-numeric`.
    pub non_numeric: bool,
    /// About how many conditions the rules have. The brick sizes its table of joins by it.
    pub conditions: usize,
    /// How an indifferent choice is made.
    pub selection: Selection,
    /// The start of the random sequence. Zero counts as one.
    pub seed: u16,
    /// The most waves in a phase, which must fit in a word.
    pub max_elaborations: i64,
    /// The most states on the goal stack, up to [`Level::MAX_DEPTH`].
    pub max_goal_depth: i16,
}

/// The bits of [`Globals::options`].
pub(crate) mod option {
    pub const LEARN_IN_UNMARKED: i16 = 1;
    pub const LEARN_IN_MARKED: i16 = 2;
    pub const BOTTOM_ONLY: i16 = 4;
    pub const ADD_OSK: i16 = 8;
    pub const WAIT_SNC: i16 = 0x100;
    pub const SELECT_FIRST: i16 = 32;
    pub const SELECT_LAST: i16 = 64;
    pub const PROHIBITS: i16 = 128;
    pub const NON_NUMERIC: i16 = 0x2000;
    pub const NO_LOCAL_NEGATIONS: i16 = 16;
    pub const ALL_SINGLETONS: i16 = 0x200;
}

impl Settings {
    fn options(&self) -> i16 {
        use Learning::{Always, Except, Only};
        [
            (
                matches!(self.learning, Always | Except),
                option::LEARN_IN_UNMARKED,
            ),
            (
                matches!(self.learning, Always | Only),
                option::LEARN_IN_MARKED,
            ),
            (self.bottom_only, option::BOTTOM_ONLY),
            (self.add_osk, option::ADD_OSK),
            (self.prohibits, option::PROHIBITS),
            (!self.allow_local_negations, option::NO_LOCAL_NEGATIONS),
            (self.automatic_singletons, option::ALL_SINGLETONS),
            (self.wait_snc, option::WAIT_SNC),
            (self.non_numeric, option::NON_NUMERIC),
            (self.selection == Selection::First, option::SELECT_FIRST),
            (self.selection == Selection::Last, option::SELECT_LAST),
        ]
        .iter()
        .filter_map(|&(chosen, bit)| chosen.then_some(bit))
        .sum()
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Makes an agent with no rules and no state, in zeroed memory that ends at `floor`.
    pub fn format(&mut self, floor: W, settings: &Settings) {
        let table = self.format_joins(settings);
        self.format_heap(floor, table);
        self.configure(settings);
        self.seed(settings.seed);
        self.set(Globals::cut(), Level::UNKNOWN);
        self.set(Globals::negated(), Level::UNKNOWN);
        let root = self.allocate();
        self.set(Globals::root(), root);
        self.add_top_node(root);
    }

    /// Hears that a host has packed the rules before the first decision, and has corrected every
    /// word that looks like an address, which may have spoilt the settings. The records from
    /// `permanent` up are packed, and cells lie from `frontier` to there. None of them is free.
    pub fn take_packed(&mut self, permanent: W, frontier: W, settings: &Settings) {
        self.set(Globals::permanent(), Count(permanent));
        self.set(Globals::frontier(), Count(frontier));
        self.set(Globals::free(), Count(W::ZERO));
        self.configure(settings);
        self.seed(settings.seed);
    }

    /// Takes all of `settings` but the seed.
    pub fn configure(&mut self, settings: &Settings) {
        self.set(Globals::options(), settings.options());
        self.set(Globals::descriptions(), settings.descriptions);
        let waves = W::truncate(settings.max_elaborations);
        self.set(Globals::max_elaborations(), Count(waves));
        // A 16-bit count that starts at -1 has 65,535 steps to zero.
        let most = if W::HOST { u32::MAX } else { u16::MAX.into() };
        let max_chunks = W::truncate(settings.max_chunks.min(most).into());
        self.set(Globals::max_chunks(), Count(max_chunks));
        self.set(Globals::max_dupes(), settings.max_dupes);
        let depth = settings.max_goal_depth.clamp(1, Level::MAX_DEPTH);
        self.set(Globals::max_level(), Level::at_depth(depth));
    }

    /// Starts the random sequence anew.
    pub fn seed(&mut self, seed: u16) {
        self.set(Globals::random(), seed.max(1).cast_signed());
    }
}
