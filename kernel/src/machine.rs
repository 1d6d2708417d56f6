//! What the kernel asks of the machine that it runs on.

use crate::{Agent, Clause, Element, Identifier, Kind, Node, Preference, Production};
use crate::{Symbol, Token, Word};

/// Memory for an agent, and a way out for what it does.
pub trait Machine {
    /// The width of memory, which selects the configuration.
    type Word: Word;

    /// Reads the word at `address`.
    fn load(&self, address: Self::Word) -> Self::Word;

    /// Writes the word at `address`.
    fn store(&mut self, address: Self::Word, word: Self::Word);

    /// Reads word number `index` of the record at `record`. Where [`Word::INDEXED`] holds the
    /// kernel asks this way, so that finding a record once can serve for all its words.
    #[inline(always)]
    fn load_field(&self, record: Self::Word, index: i16) -> Self::Word {
        self.load(record.offset(2 * index))
    }

    /// Writes word number `index` of the record at `record`.
    #[inline(always)]
    fn store_field(&mut self, record: Self::Word, index: i16, word: Self::Word) {
        self.store(record.offset(2 * index), word);
    }

    /// Zeroes the cell at `address`.
    #[inline(always)]
    fn clear(&mut self, address: Self::Word) {
        // Written out, since a loop would be most of the cost of an allocation on the brick.
        for half in 0..Self::Word::CELL_WORDS / 8 {
            let mut zero = |word: i16| self.store_field(address, 8 * half + word, Word::ZERO);
            zero(0);
            zero(1);
            zero(2);
            zero(3);
            zero(4);
            zero(5);
            zero(6);
            zero(7);
        }
    }

    /// Takes one piece of the decision trace.
    fn report(&mut self, event: Event, word: Self::Word);

    /// Hears that an element with this value has left the output link. A later identifier may get
    /// the same word, so this is how to tell a command that was cancelled from one that stays.
    #[inline(always)]
    fn withdraw(&mut self, _value: Self::Word) {}

    /// Leaves the kernel for good. Rules and chunks stay readable, but the agent cannot go on.
    fn fault(&mut self, fault: Fault) -> !;

    /// Hears of the kernel's inner workings, for a debugger or a profiler.
    #[inline(always)]
    fn observe(&mut self, _observation: Observation<Self::Word>) {}

    /// Lets a debugger change the rules or the settings before a phase or a wave begins. It tells
    /// whether it has, and is asked again if so.
    #[inline(always)]
    fn intervene(_agent: &mut Agent<Self>) -> bool
    where
        Self: Sized,
    {
        false
    }

    /// Evaluates what integer arithmetic does not cover. A null result skips the action.
    #[inline(always)]
    fn call(&mut self, _function: Kind, _arguments: [Symbol<Self::Word>; 2]) -> Symbol<Self::Word> {
        Symbol::NULL
    }

    /// Whether a chunk that rests on a value of `function` holds only for the same arguments.
    #[inline(always)]
    fn pins_arguments(&self, _function: Kind) -> bool {
        true
    }

    /// Orders two symbols that are not both integers. A machine that knows their names may
    /// correct the order that their words give, which is [`Kind::between`] them.
    #[inline(always)]
    fn compare(&self, _symbols: [Symbol<Self::Word>; 2], by_words: Kind) -> Kind {
        by_words
    }

    /// Is offered each indifferent candidate in turn, with the sum and the count of its numeric
    /// preferences. The last one that it accepts is selected; it must accept the first.
    #[inline(always)]
    fn accept(&mut self, first: bool, _sum: Symbol<Self::Word>, _count: u32) -> bool {
        first
    }
}

macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $code:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum $name {
            $($(#[$variant_doc])* $variant = $code,)*
        }

        impl $name {
            /// The inverse of `as u8`.
            pub const fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

coded! {
    /// A piece of the decision trace. Each comes with one word.
    Event {
        /// A `^name` of the operator that the next `Select` installs.
        Name = 0,
        /// An operator was installed. The word is the [`Level`](crate::Level) of its state.
        Select = 1,
        /// A substate was made. The word is its level plus its [`Impasse`](crate::Impasse).
        Impasse = 2,
        /// An argument of `write`, or null if it could not be evaluated.
        Write = 3,
        /// The end of one `write`.
        WriteEnd = 4,
        /// A chunk was added.
        Learn = 5,
        /// The agent halted.
        Halt = 6,
        /// The agent asked to stop after this decision.
        Interrupt = 7,
        /// The output has changed, and this identifier's elements follow. The output link is first.
        OutputObject = 8,
        /// The attribute of an output element.
        OutputAttribute = 9,
        /// The value of that element.
        OutputValue = 10,
    }
}

coded! {
    /// A limit that ended the run.
    Fault {
        /// The heap is full.
        OutOfMemory = 1,
        /// Arithmetic left the range of integers.
        Overflow = 2,
        /// The goal stack would pass its limit.
        GoalDepth = 3,
        /// The heap filled while a chunk was being built. That chunk was not added.
        NoRoomForChunk = 5,
        /// The input needs more symbolic constants than a word can number. The host finds this.
        TooManySymbols = 6,
        /// A decision's trace is too long to hold. The host finds this.
        TooMuchOutput = 7,
        /// A rule fired that needs what only the host has.
        NeedsHost = 8,
        /// A rule called a function that no program has provided. The host finds this.
        NoFunction = 10,
        /// Firmware has not done as Soar does. The host finds this.
        Inexact = 11,
    }
}

impl core::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter.write_str(match self {
            Self::OutOfMemory => "out of memory: the heap is full",
            Self::Overflow => "integer overflow: a result is too large for this target",
            Self::GoalDepth => "goal depth: the goal stack passed max-goal-depth",
            Self::NeedsHost => "needs the host: a rule fired that firmware cannot carry out",
            Self::NoRoomForChunk => "out of memory: the heap has no room for a new chunk",
            Self::TooManySymbols => "too many symbols: this target has at most 4,095",
            Self::TooMuchOutput => "too much output: a decision's writes or output pass 64 MiB",
            Self::NoFunction => "no such function: a rule called one that nothing provides",
            Self::Inexact => "needs the host: firmware cannot give Soar's result",
        })
    }
}

impl core::error::Error for Fault {}

/// A phase of the decision cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The input link changes.
    Input,
    /// Rules with i-support fire.
    Propose,
    /// An operator is selected, or a substate is made.
    Decide,
    /// All rules fire.
    Apply,
    /// The output link is reported.
    Output,
}

/// Something that happened inside the kernel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Observation<W> {
    /// A phase after the input phase begins.
    Phase(Phase),
    /// A wave of firings and retractions begins.
    Wave,
    /// A phase ends with rules yet to fire, since it has had `max-elaborations` waves.
    MaxElaborations,
    /// An identifier was made, perhaps in the cell of an earlier one.
    Identifier(Identifier<W>),
    /// An identifier, attribute and value entered working memory.
    Added([Symbol<W>; 3]),
    /// An identifier, attribute and value left working memory.
    Removed([Symbol<W>; 3]),
    /// This substate is to go, because this element of its goal dependency set is leaving.
    Doomed(Identifier<W>, [Symbol<W>; 3]),
    /// A partial match reached this node.
    Token(Node<W>),
    /// This node left the network.
    Excised(Node<W>),
    /// This match of a whole rule is about to fire.
    Matched(Token<W>),
    /// An instantiation fired.
    Fired(Production<W>),
    /// The firing in hand made this preference, which has o-support or not.
    Preferred(Preference<W>, bool),
    /// The firing in hand gave this element to one of its new identifiers. It is in working memory
    /// at once, with its support, and is neither `Preferred` nor `Added`.
    Endowed(Element<W>),
    /// An instantiation retracted.
    Retracted(Production<W>),
    /// A backtrace found that this rule tested this higher element or negation, or made this test.
    /// The rule is null where an earlier backtrace found that: for a result, or for a long chain.
    Ground(Clause<W>, Production<W>),
    /// This ground is the next condition of the chunk being built, or a test in the last one.
    Condition(Clause<W>),
    /// That ground was a negation of something that the chunk does not bind, and is left out.
    ConditionDropped,
    /// A chunk or a justification joined the network.
    Learned(Production<W>),
}
