//! What a run has done since its start or its last `init`.

use std::collections::HashMap;

use soarlet_inspect::{Event, Phase};

#[derive(Default)]
pub(super) struct Tally {
    /// Of each rule that has fired and is still there.
    pub firings: HashMap<String, u64>,
    pub all_firings: u64,
    pub waves: u64,
    pub chunks: u64,
    pub additions: u64,
    pub removals: u64,
    /// The most elements at the start of any phase or wave.
    pub largest: u64,
    /// Those of the bare top state.
    first: u64,
}

impl Tally {
    pub fn new(elements: usize) -> Self {
        let first = elements as u64;
        Self {
            first,
            largest: first,
            ..Self::default()
        }
    }

    pub fn count(&mut self, event: &Event) {
        match event {
            Event::Fired(rule, _) => {
                self.all_firings += 1;
                *self.firings.entry(rule.clone()).or_default() += 1;
            }
            Event::Learned(_) => self.chunks += 1,
            Event::Added(_) => self.additions += 1,
            Event::Removed(_) => self.removals += 1,
            Event::Phase(Phase::Input) => {}
            Event::Wave | Event::Phase(_) => {
                self.waves += u64::from(*event == Event::Wave);
                self.largest = self
                    .largest
                    .max(self.first + self.additions - self.removals);
            }
            _ => {}
        }
    }
}
