//! The words at fixed addresses: the heads of everything.

use core::marker::PhantomData;

use super::Count;
use crate::decide::{self, Candidate, Descriptions};
use crate::fire::Instantiation;
use crate::learn::{self, Derivation, Duplicate, Identity, MultiAttribute};
use crate::{Alpha, Clause, Identifier, Level, List, Node, Place, Preference, Production, State};
use crate::{Token, Word, clause, memory, rete};

/// A whole number of the brick's cells, since the low bits of an address are a tag.
pub(crate) const GLOBAL_WORDS: i16 = 56;

pub(crate) struct Globals<W>(PhantomData<W>);

macro_rules! globals {
    (
        $($(#[$doc:meta])* $name:ident: $type:ty = $index:literal $(over $owner:ident)? $(by $link:expr)?,)*
    ) => {
        impl<W: Word> Globals<W> {
            $(globals!(@one $(#[$doc])* $name: $type = $index $(by $link)?);)*
        }

        impl Globals<i64> {
            pub const CLAIMS: &[super::Claim] = &[$(claim!(Globals, $name, $index $(, $owner)?),)*];
        }

        const _: () = super::check(Globals::CLAIMS, &[], GLOBAL_WORDS);
    };
    (@one $(#[$doc:meta])* $name:ident: $type:ty = $index:literal) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name() -> Place<W, $type> {
            Place::at(W::TOP.offset(-2 * GLOBAL_WORDS), $index)
        }
    };
    (@one $(#[$doc:meta])* $name:ident: $type:ty = $index:literal by $link:expr) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name() -> List<W, $type> {
            List::at(W::TOP.offset(-2 * GLOBAL_WORDS), $index, $link)
        }
    };
}

globals! {
    /// The first free cell.
    free: Count<W> = 0,
    /// How many cells are free. Kept only where [`Word::INDEXED`] holds.
    free_cells: Count<W> = 1,
    /// The lowest cell that was ever allocated.
    frontier: Count<W> = 2,
    /// The lowest address that cells may take.
    floor: Count<W> = 3,
    /// With 16-bit words: the floor of the heap's [annex](crate::Agent::annex), or zero.
    annex: Count<W> = 1 over free_cells,
    /// The bytes between that and the rest of the heap.
    gap: Count<W> = 10 over joins,
    building_chunk: bool = 4,

    options: i16 = 5,
    random: i16 = 6,
    max_elaborations: Count<W> = 7,
    max_level: Level = 8,
    descriptions: Descriptions = 50,

    top_node: Node<W> = 9,
    /// The serial number of the newest join.
    joins: Count<W> = 10,
    /// Tokens that have yet to enter their node.
    pending: Token<W> = 11 by rete::QUEUED,
    /// Tokens of outermost negated conjunctions, which enter after all the others.
    undecided: Token<W> = 12 by rete::QUEUED,
    /// Instantiations that wait to fire or to retract.
    agenda: Instantiation<W> = 13 by rete::QUEUED,
    /// While a negation takes back its matches: the level that it is about.
    negated: Level = 51,
    chunks: Production<W> = 14 by rete::LISTED,
    /// Justifications that have retracted, and wait to be excised.
    retired: Production<W> = 15 by rete::LISTED,

    /// Preferences that were made or retracted in this wave.
    wave: Preference<W> = 16 by memory::IN_WAVE,
    /// Identifiers whose level must be found again.
    unsettled: Identifier<W> = 17 by memory::UNSETTLED,
    /// Identifiers that a walk over working memory has yet to visit.
    reached: Identifier<W> = 18 by memory::REACHED,

    /// The identifier whose `^goal` values are the states. Every rule's match starts here.
    root: Identifier<W> = 19,
    /// The attributes for which it [lists](crate::Agent::list_objects_with) an identifier too.
    listed: Clause<W> = 52 by clause::NEXT,
    /// The goal stack, from the top down.
    states: State<W> = 20 by decide::BELOW,
    bottom: Level = 21,
    /// The states below this level must go at the end of the wave.
    cut: Level = 22,
    candidates: Candidate<W> = 23 by decide::CANDIDATES,

    input_link: Identifier<W> = 24,
    output_link: Identifier<W> = 25,
    /// See [`crate::cycle::signal`].
    signals: i16 = 26,

    /// The results of the firing in hand, as actions.
    results: Clause<W> = 27 by clause::NEXT,
    /// What backtracing has found.
    grounds: Clause<W> = 28 by clause::NEXT,
    /// The conditions, and then the actions, of the rule being built.
    draft: Clause<W> = 29 by clause::NEXT,
    /// The derivations that backtracing has reached.
    traced: Derivation<W> = 30 by learn::DERIVATIONS,
    /// Derivations that nothing holds any longer.
    forgotten: Derivation<W> = 31 by learn::DERIVATIONS,

    /// The alpha memory for any attribute and value.
    wildcard: Alpha<W> = 32,
    /// With 16-bit words: the joins that take any attribute.
    wildcards: Node<W> = 32 over wildcard by rete::SUCCESSOR,
    /// With 16-bit words: all ones, but for the bits that pick a pair of buckets of joins.
    bucket_bits: Count<W> = 49,
    /// Retracted preferences of removed substates, whose elements have yet to hear of it.
    lingering: Preference<W> = 33 by memory::IN_WAVE,

    /// The [birth](crate::memory::identifier_flag) of the newest identifier.
    births: i16 = 38,
    /// See [`Agent::furnish_states`](crate::Agent::furnish_states).
    furniture: Clause<W> = 39 by clause::NEXT,
    /// In an agent that learns: the action behind each of the results, with its identities.
    actions: Clause<W> = 34 by clause::NEXT,
    /// The identities that the firing in hand has made, or that the backtrace has unified.
    identities: Identity<W> = 35 by learn::IDENTITIES,
    /// The patterns of singletons, newest first.
    singletons: Clause<W> = 36 by clause::NEXT,
    /// The duplicate chunks of this decision.
    duplicates: Duplicate<W> = 37 by learn::DUPLICATES,
    /// How many more chunks this decision may try to learn.
    chunks_left: Count<W> = 40,
    max_chunks: Count<W> = 41,
    max_dupes: i16 = 42,
    /// The derivation of the firing in hand, or null if that is in the top state.
    derivation: Derivation<W> = 43,
    /// The match from which that firing's bindings are counted.
    token: Token<W> = 44,
    /// The first of its new identifiers, which are unsettled ones.
    newest: Identifier<W> = 45,
    /// How many new identifiers the chunk being built has.
    new_identifiers: Count<W> = 46,
    /// The records from this address up are [permanent](crate::Agent::is_permanent).
    permanent: Count<W> = 47,
    multi_attributes: MultiAttribute<W> = 48 by learn::MULTI_ATTRIBUTES,

    /// Where [`Word::INDEXED`] holds: the low bits of a hash that play no part in its bucket.
    unused_bits: i16 = 54,
    /// Likewise: the frontier past which the hash tables are too small.
    crowded: Count<W> = 55,
}

impl<W: Word> Globals<W> {
    /// The lowest address of the globals and the tables.
    #[inline(always)]
    pub fn start() -> W {
        W::TOP.offset(-2 * GLOBAL_WORDS).minus(W::TABLES)
    }
}
