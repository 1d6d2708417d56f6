//! The tree of a run's calls.

use soarlet_elf::SourceMap;

use super::name_of;
use crate::profile::Profile;

pub const ROOT: usize = 0;

/// A symbol, as one chain of calls reaches it.
#[derive(Default)]
struct Call {
    /// The index of its first stretch.
    symbol: usize,
    caller: usize,
    /// Which of the caller's stretches made the call.
    made_at: usize,
    /// For each of its own stretches.
    cycles: Vec<u64>,
    /// The stretch, the symbol and the call, which for recursion is not a child.
    callees: Vec<(usize, usize, usize)>,
}

pub struct Calls(Vec<Call>);

impl Default for Calls {
    fn default() -> Self {
        Self(vec![Call::default()])
    }
}

impl Calls {
    #[inline]
    pub fn charge(&mut self, call: usize, place: usize, cycles: u64) {
        let own = &mut self.0[call].cycles;
        if place >= own.len() {
            own.resize(place + 1, 0);
        }
        own[place] += cycles;
    }

    /// The call of `symbol` from a stretch of `caller`. A recursive one is folded into the outermost.
    pub fn callee(&mut self, caller: usize, made_at: usize, symbol: usize) -> usize {
        let mut known = self.0[caller].callees.iter();
        if let Some(&(.., call)) = known.find(|it| (it.0, it.1) == (made_at, symbol)) {
            return call;
        }
        let mut call = caller;
        while call != ROOT && self.0[call].symbol != symbol {
            call = self.0[call].caller;
        }
        if call == ROOT {
            call = self.0.len();
            self.0.push(Call {
                symbol,
                caller,
                made_at,
                ..Call::default()
            });
        }
        self.0[caller].callees.push((made_at, symbol, call));
        call
    }

    /// The same tree by function, with the calls that were inlined put back.
    pub fn profile(&self, map: &SourceMap) -> Profile {
        let with = |mut path: Vec<usize>, stretch: usize| {
            let frames = map.stretches.get(stretch).map(|it| &it.frames);
            let functions = frames.map_or(vec![map.functions.len()], |all| {
                all.iter().map(|it| it.function).collect()
            });
            for function in functions {
                path.truncate(
                    path.iter()
                        .position(|&it| it == function)
                        .unwrap_or(path.len()),
                );
                path.push(function);
            }
            path
        };
        let (mut profile, mut paths) = (Profile::named("all"), vec![Vec::new()]);
        for call in &self.0[1..] {
            let path = match call.caller {
                ROOT => Vec::new(),
                caller => with(paths[caller].clone(), self.0[caller].symbol + call.made_at),
            };
            for (place, &cycles) in call.cycles.iter().enumerate().filter(|it| *it.1 > 0) {
                let functions = with(path.clone(), call.symbol + place).into_iter();
                profile.charge(functions.map(|it| name_of(map, it)), cycles);
            }
            paths.push(path);
        }
        profile
    }
}
