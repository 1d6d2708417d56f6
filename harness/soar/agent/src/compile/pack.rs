//! Packing the rules of a 16-bit agent, before its first decision.
//!
//! The kernel builds them in cells. Most of their records use only some words of one, and
//! equal lists of tests or actions can be the same list. So each record that is still needed moves
//! up against the one before, and every word that leads to it is corrected.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::successors;

use soarlet_kernel::inspect::{Inspect, Layout, NodeKind};
use soarlet_kernel::{Clause, Kind, Machine, Node, Production, Settings, Stored, Word};

use crate::host::Kernel;
use crate::view::HostWord;

const CELL: i64 = 2 * i16::CELL_WORDS as i64;
/// A call's operand is its address with a tag in the bits below this.
const CALL_ALIGNMENT: i64 = 8;

/// The part that each of some records will keep, by the address of its cell.
type Records = BTreeMap<i64, Part>;

/// Some bytes of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Part {
    start: i64,
    bytes: i64,
}

const WHOLE: Part = Part {
    start: 0,
    bytes: CELL,
};

/// The records that some rules need.
pub(super) struct Packing {
    /// What lies from here up was made before the rules, and stays.
    end: i64,
    /// Those of each rule, shared ones included.
    rules: Vec<Records>,
    /// For each clause, the first that was found to be equal to it.
    equals: HashMap<i64, i64>,
    by_words: HashMap<Vec<i64>, i64>,
    calls: HashSet<i64>,
}

impl Packing {
    pub fn of<W: HostWord>(kernel: &Kernel<W>, rules: &[Production<W>], end: W) -> Self {
        let mut packing = Self {
            end: end.into(),
            rules: Vec::new(),
            equals: HashMap::new(),
            by_words: HashMap::new(),
            calls: HashSet::new(),
        };
        for rule in rules {
            let mut records = Records::new();
            let above = |node: &Node<W>| Some(kernel.get(node.parent()));
            for node in
                successors(Some(rule.node()), above).take_while(|&it| it != kernel.top_node())
            {
                packing.add_node(kernel, node, &mut records);
            }
            packing.rules.push(records);
        }
        packing
    }

    fn add_node<W: HostWord>(&mut self, kernel: &Kernel<W>, node: Node<W>, records: &mut Records) {
        let kind = kernel.node_kind(node);
        records.insert(node.word().into(), packed(Layout::node(kind)));
        for clause in Vec::from_iter(kernel.clauses(node)).into_iter().rev() {
            self.add_clause(kernel, clause, records);
        }
        if kind == NodeKind::CONJUNCTIVE {
            let below = |node: &Node<W>| kernel.iter(node.children()).next();
            for inner in successors(Some(kernel.get(node.subnetwork())), below) {
                self.add_node(kernel, inner, records);
            }
        }
    }

    /// The clauses after `clause` must have been added.
    fn add_clause<W: HostWord>(
        &mut self,
        kernel: &Kernel<W>,
        clause: Clause<W>,
        records: &mut Records,
    ) {
        let inside = Vec::from_iter(kernel.inside(clause));
        for &inner in inside.iter().rev() {
            self.add_clause(kernel, inner, records);
        }
        let address = clause.word().into();
        let words = words(kernel, address, CELL, &self.equals);
        let equal = *self.by_words.entry(words).or_insert(address);
        self.equals.insert(address, equal);
        let (kind, referent) = (kernel.get(clause.kind()), kernel.referent_of(clause));
        let operands = kernel.operands(clause).into_iter().chain([referent]);
        let calls = operands.filter_map(Clause::from_operand);
        self.calls
            .extend(calls.map(|call| self.equals[&call.word().into()]));
        // A match looks inside a disjunction, even one of nothing.
        let is_disjunction = kind == Kind::ONE_OF && kernel.get(clause.value()).is_null();
        let is_short = inside.is_empty() && referent.is_null() && !is_disjunction;
        records.insert(
            equal,
            if is_short {
                packed(Layout::CLAUSE)
            } else {
                WHOLE
            },
        );
    }

    pub fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    /// The bytes that each rule shares with no other.
    pub fn own_bytes(&self) -> Vec<u64> {
        let mut users = HashMap::<_, usize>::new();
        for address in self.rules.iter().flat_map(Records::keys) {
            *users.entry(address).or_default() += 1;
        }
        let own = |records: &Records| {
            let own = records.iter().filter(|(address, _)| users[address] == 1);
            own.map(|(_, part)| part.bytes.cast_unsigned()).sum()
        };
        self.rules.iter().map(own).collect()
    }

    /// The index of the first rule that does not fit above `floor` with those before it.
    pub fn first_beyond(&self, floor: i64) -> Option<usize> {
        let (mut seen, mut start) = (HashSet::new(), self.end);
        self.rules.iter().position(|records| {
            let new = records.iter().filter(|&(address, _)| seen.insert(address));
            start -= new.map(|(_, part)| part.bytes).sum::<i64>();
            start < floor
        })
    }

    /// Moves the records and all other cells that are in use, and gives the new address of each.
    pub fn apply<W: HostWord>(
        self,
        kernel: &mut Kernel<W>,
        settings: &Settings,
    ) -> HashMap<i64, i64> {
        let mut records =
            Records::from_iter(self.rules.iter().flatten().map(|(&at, &part)| (at, part)));
        let (mut moves, permanent) = self.arrange(&records);
        let mut frontier = permanent;
        let free = HashSet::<i64>::from_iter(kernel.free_cells().map(Into::into));
        for cell in (kernel.heap_start().into()..self.end).step_by(CELL as usize) {
            let is_duplicate = self.equals.get(&cell).is_some_and(|&equal| equal != cell);
            if !is_duplicate
                && !free.contains(&cell)
                && let Entry::Vacant(place) = moves.entry(cell)
            {
                frontier -= CELL;
                place.insert(frontier);
                records.insert(cell, WHOLE);
            }
        }
        for (&clause, equal) in &self.equals {
            moves.insert(clause, moves[equal]);
        }
        let older = (
            self.end,
            words(kernel, self.end, W::TOP.into() - self.end, &moves),
        );
        let blank = (frontier, vec![0; (self.end - frontier) as usize / 2]);
        let moved = records.iter().map(|(&at, &Part { start, bytes })| {
            (moves[&at] + start, words(kernel, at + start, bytes, &moves))
        });
        for (start, words) in Vec::from_iter([older, blank].into_iter().chain(moved)) {
            for (address, word) in (start..).step_by(2).zip(words) {
                kernel
                    .machine
                    .store(W::truncate(address), W::truncate(word));
            }
        }
        kernel.take_packed(W::truncate(permanent), W::truncate(frontier), settings);
        moves
    }

    /// Gives each permanent record its place, and tells where they start. A clause that is not
    /// short keeps a cell, since the kernel tells the two apart by address.
    fn arrange(&self, records: &Records) -> (HashMap<i64, i64>, i64) {
        let is_long =
            |address: &i64| records[address] == WHOLE && self.equals.contains_key(address);
        let permanent = records.keys().copied().filter(|address| !is_long(address));
        let (mut calls, mut others): (Vec<_>, Vec<_>) =
            permanent.partition(|it| self.calls.contains(it));
        // Those whose sizes lead to a place for a call are taken first.
        others.sort_by_key(|address| records[address].bytes % CALL_ALIGNMENT);
        let (mut moves, mut at) = (HashMap::new(), self.end);
        while !(calls.is_empty() && others.is_empty()) {
            let suits_call = (at - packed(Layout::CLAUSE).bytes) % CALL_ALIGNMENT == 0;
            let next = calls.pop_if(|_| suits_call).or_else(|| others.pop());
            at -= next.map_or(2, |address| records[&address].bytes);
            moves.extend(next.map(|address| (address, at - records[&address].start)));
        }
        let lowest = moves.values().copied().fold(at, i64::min);
        (moves, lowest & -CELL)
    }
}

fn packed(layout: Layout) -> Part {
    Part {
        start: layout.packed().start().into(),
        bytes: layout.packed().bytes().into(),
    }
}

/// Some words of memory, with each address among them changed as `moves` says. Before the first
/// decision, the only other words in the heap's range are integers, which are odd, and settings.
fn words<W: HostWord>(
    kernel: &Kernel<W>,
    start: i64,
    bytes: i64,
    moves: &HashMap<i64, i64>,
) -> Vec<i64> {
    let addresses = (start..start + bytes).step_by(2);
    let words = addresses.map(|address| kernel.machine.load(W::truncate(address)).into());
    Vec::from_iter(words.map(|word: i64| match moves.get(&(word & -CELL)) {
        Some(cell) if word % 2 == 0 => cell + word.rem_euclid(CELL),
        _ => word,
    }))
}
