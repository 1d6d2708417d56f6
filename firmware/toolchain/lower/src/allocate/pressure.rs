//! Chooses what to spill: the cheapest registers that leave at most seven live at every point.

use crate::h8::{Function, Inst, Live, REGISTERS, Reg, price};
use crate::random::Random;

const TRIES_FOR_EACH_CANDIDATE: usize = 200;

pub struct Pressure {
    /// What spilling each register costs.
    prices: Vec<i64>,
    /// For each register, the points at which it is live and not in use.
    idle: Vec<Vec<usize>>,
    /// For each point, how many registers too many are live.
    excess: Vec<i64>,
}

impl Pressure {
    /// Registers from `limit` on hold spilled values already.
    pub fn of(function: &Function, limit: usize) -> Self {
        let mut pressure = Self {
            prices: vec![0; function.registers],
            idle: vec![Vec::new(); function.registers],
            excess: Vec::new(),
        };
        let blocks = function.blocks.iter().zip(function.liveness());
        for ((block, live), frequency) in blocks.zip(function.frequencies()) {
            let mut previous = Vec::new();
            for (inst, live) in block.body.iter().zip(live.windows(2)) {
                let [reads, writes] = [inst.reads(), inst.writes()]
                    .map(|parts| Vec::from_iter(parts.iter().map(|part| part.reg)));
                let is_call = matches!(inst.it, Inst::Invoke { .. });
                // A move becomes the load or the store, and an argument often needs a move.
                let access = if is_call || inst.as_copy().is_some() {
                    price(3, 11, frequency)
                } else {
                    price(4, 14, frequency)
                };
                for reg in reads
                    .iter()
                    .filter(|reg| !previous.contains(*reg))
                    .chain(&writes)
                {
                    pressure.prices[reg.0] += access;
                }
                // About half of the registers that are live across a call must be saved for it.
                for part in live[1]
                    .parts()
                    .filter(|part| is_call && !writes.contains(&part.reg))
                {
                    pressure.prices[part.reg.0] -= price(2, 10, frequency);
                }
                pressure.add_point(&live[0], if is_call { &[] } else { &reads });
                pressure.add_point(&live[1], &writes);
                previous = [reads, writes].concat();
            }
        }
        for (reg, idle) in pressure.idle.iter_mut().enumerate() {
            idle.retain(|_| reg < limit && !function.is_interface(Reg(reg)));
        }
        pressure
    }

    fn add_point(&mut self, live: &Live, in_use: &[Reg]) {
        let dead = in_use.iter().filter(|reg| !live.has(reg.word())).count();
        for part in live.parts().filter(|part| !in_use.contains(&part.reg)) {
            self.idle[part.reg.0].push(self.excess.len());
        }
        self.excess
            .push((live.parts().count() + dead) as i64 - REGISTERS as i64);
    }

    /// The one of some registers that is cheapest for how long it lies idle.
    pub fn cheapest(&self, regs: &[Reg]) -> Option<Reg> {
        let useful = regs
            .iter()
            .copied()
            .filter(|reg| !self.idle[reg.0].is_empty());
        useful.min_by_key(|reg| self.prices[reg.0] * 64 / self.idle[reg.0].len() as i64)
    }

    /// Anneals over covers of the crowded points, and gives the best with its dearest first.
    pub fn spills(&self) -> Vec<Reg> {
        let crowded = |points: &Vec<usize>| {
            points
                .iter()
                .copied()
                .filter(|&point| self.excess[point] > 0)
                .collect()
        };
        let relief: Vec<Vec<_>> = self.idle.iter().map(crowded).collect();
        let candidates: Vec<_> = (0..relief.len())
            .filter(|&reg| !relief[reg].is_empty())
            .collect();
        let mut spilled = self.prune(&relief, candidates.clone());
        let cost = |regs: &[usize]| regs.iter().map(|&reg| self.prices[reg]).sum::<i64>();
        let (mut random, tries) = (
            Random::default(),
            candidates.len() * TRIES_FOR_EACH_CANDIDATE,
        );
        for left in (0..tries).rev() {
            let mut more = spilled.clone();
            (1..more.len()).for_each(|at| more.swap(at, random.below(at + 1)));
            for _ in 0..=random.below(3) {
                let reg = random.pick(&candidates);
                more.extend((!more.contains(&reg)).then_some(reg));
            }
            let new = self.prune(&relief, more);
            if random.tolerates(
                cost(&new) - cost(&spilled),
                price(4, 0, 0.0) * left as i64 / tries as i64,
            ) {
                spilled = new;
            }
        }
        spilled.sort_by_key(|&reg| -self.prices[reg]);
        spilled.into_iter().map(Reg).collect()
    }

    /// Leaves out, from the first on, each spill that the others make needless.
    fn prune(&self, relief: &[Vec<usize>], mut spilled: Vec<usize>) -> Vec<usize> {
        let mut excess = self.excess.clone();
        spilled
            .iter()
            .flat_map(|&reg| &relief[reg])
            .for_each(|&point| excess[point] -= 1);
        spilled.retain(|&reg| {
            let is_needed = relief[reg].iter().any(|&point| excess[point] >= 0);
            relief[reg]
                .iter()
                .for_each(|&point| excess[point] += i64::from(!is_needed));
            is_needed
        });
        spilled
    }
}
