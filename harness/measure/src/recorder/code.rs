//! What running each stretch of the firmware means for the count.

use std::ops::Range;

use soarlet_elf::{Function, SourceMap};
use soarlet_model::measure::Phase;

/// What being in a function means, whether it was called or inlined, by the start of its name.
const ROLES: [(&str, Role); 9] = [
    ("soarlet_monitor::agent::call_kernel", Role::Starts),
    ("soarlet_monitor::agent::make_room", Role::Pauses),
    ("soarlet_monitor::agent::end_decision", Role::EndsDecision),
    ("soarlet_monitor::agent::fail", Role::EndsDecision),
    ("soarlet_kernel::learn::", Role::Works(Phase::Learning)),
    ("soarlet_kernel::rete::", Role::Works(Phase::Match)),
    ("soarlet_kernel::decide::", Role::Works(Phase::Deciding)),
    ("soarlet_kernel::fire::action::", Role::Fires),
    ("soarlet_kernel::fire::support::", Role::Fires),
];

/// These read the Rete's records for anyone, so they work for their callers.
const HELPERS: [&str; 4] = ["::look_up", "::resolve", "::node_kind", "::joins"];

#[derive(Clone, Copy)]
enum Role {
    /// Its cycles count, and those of what it calls.
    Starts,
    /// Its cycles are the link's.
    Pauses,
    EndsDecision,
    Works(Phase),
    /// It works for one rule.
    Fires,
}

fn role(function: &Function) -> Option<Role> {
    let (is_operator, function) = (
        function.is_operator(),
        function.name.trim_start_matches('<'),
    );
    let known = ROLES.iter().find(|(start, _)| function.starts_with(start));
    let is_helper = is_operator || HELPERS.iter().any(|end| function.ends_with(end));
    known.filter(|_| !is_helper).map(|&(_, role)| role)
}

/// What the functions that are under way are doing.
#[derive(Clone, Copy, PartialEq)]
pub struct Context {
    /// None where cycles do not count.
    pub phase: Option<Phase>,
    /// Whether a rule is firing, or is being given its support.
    pub fires: bool,
}

impl Context {
    pub const OUTSIDE: Self = Self {
        phase: None,
        fires: false,
    };
}

/// What the functions of one stretch make of their caller's context.
#[derive(Clone, Copy, Default)]
pub struct Effect {
    /// Whether they start or stop the count.
    counts: Option<bool>,
    phase: Option<Phase>,
    fires: bool,
    pub ends_decision: bool,
}

impl Effect {
    fn and(mut self, role: Role) -> Self {
        match role {
            Role::Starts => (self.counts, self.phase) = (Some(true), Some(Phase::Firing)),
            Role::Pauses => self.counts = Some(false),
            Role::EndsDecision => (self.counts, self.ends_decision) = (Some(false), true),
            Role::Works(phase) => self.phase = self.phase.max(Some(phase)),
            Role::Fires => self.fires = true,
        }
        self
    }

    #[inline]
    pub fn on(self, caller: Context) -> Context {
        match self.counts.unwrap_or(caller.phase.is_some()) {
            true => Context {
                phase: caller.phase.max(self.phase),
                fires: caller.fires || self.fires,
            },
            false => Context::OUTSIDE,
        }
    }
}

pub struct Stretch {
    pub addresses: Range<u32>,
    /// The index of its symbol's first stretch, and how far after that it comes.
    pub symbol: usize,
    pub place: usize,
    /// Where it was written.
    pub function: usize,
    pub effect: Effect,
}

/// The stretches of a [`SourceMap`] in its order, and one more for addresses that have none.
pub struct Code {
    pub stretches: Vec<Stretch>,
    start: u32,
    /// For each even address from `start`.
    indices: Vec<u32>,
}

impl Code {
    pub fn new(map: &SourceMap) -> Self {
        let roles = Vec::from_iter(map.functions.iter().map(role));
        let start = map.stretches.first().map_or(0, |it| it.addresses.start);
        let (mut stretches, mut indices) = (Vec::new(), Vec::new());
        for of_symbol in map.stretches.chunk_by(|a, b| a.symbol == b.symbol) {
            let symbol = stretches.len();
            for (place, stretch) in of_symbol.iter().enumerate() {
                let Range { start: first, end } = stretch.addresses;
                indices.resize((first - start) as usize / 2, map.stretches.len() as u32);
                indices.resize((end - start).div_ceil(2) as usize, stretches.len() as u32);
                let roles = stretch.frames.iter().filter_map(|it| roles[it.function]);
                stretches.push(Stretch {
                    addresses: first..end,
                    symbol,
                    place,
                    function: stretch.written_at().function,
                    effect: roles.fold(Effect::default(), Effect::and),
                });
            }
        }
        stretches.push(Stretch {
            addresses: 0..0,
            symbol: stretches.len(),
            place: 0,
            function: map.functions.len(),
            effect: Effect::default(),
        });
        Self {
            stretches,
            start,
            indices,
        }
    }

    pub fn unknown(&self) -> usize {
        self.stretches.len() - 1
    }

    #[inline]
    pub fn index_at(&self, pc: u32) -> usize {
        let index = self.indices.get(pc.wrapping_sub(self.start) as usize / 2);
        index.map_or(self.unknown(), |&index| index as usize)
    }
}
