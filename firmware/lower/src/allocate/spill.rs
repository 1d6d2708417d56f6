//! Moves a register's value to the frame.

use crate::h8::{Address, Argument, Function, Half, Inst, Live, Part, REGISTERS, Reg, SP, price};

/// The register whose spilling relieves the most pressure for its price. Where no point has too
/// many live registers, it is one of the `crowded`. Registers from `limit` on are spills already.
pub fn cheapest_spill(function: &Function, crowded: &[Reg], limit: usize) -> Option<Reg> {
    let (mut prices, mut relief, mut spans) = (
        vec![0; function.registers],
        vec![0; function.registers],
        vec![0; function.registers],
    );
    for ((block, live), frequency) in function
        .blocks
        .iter()
        .zip(function.liveness())
        .zip(function.frequencies())
    {
        for (inst, after) in block.body.iter().zip(&live[1..]) {
            let operands = [inst.reads(), inst.writes()].concat();
            operands
                .iter()
                .for_each(|part| prices[part.reg.0] += price(4, 14, frequency));
            let is_tight = after.parts().count() > REGISTERS;
            for idle in after
                .parts()
                .filter(|part| operands.iter().all(|operand| operand.reg != part.reg))
            {
                spans[idle.reg.0] += 1;
                relief[idle.reg.0] += i64::from(is_tight);
            }
        }
    }
    let best = |candidates: Vec<Reg>, gain: &[i64]| {
        let useful = candidates
            .into_iter()
            .filter(|&reg| reg.0 < limit && gain[reg.0] > 0 && !function.is_interface(reg));
        useful.min_by_key(|reg| prices[reg.0] * 64 / gain[reg.0])
    };
    best((0..limit).map(Reg).collect(), &relief).or_else(|| best(crowded.to_vec(), &spans))
}

pub fn spill(function: &mut Function, reg: Reg) {
    let (slot, liveness) = (function.reserve(2), function.liveness());
    for (index, live) in liveness.iter().enumerate() {
        let mut old = std::mem::take(&mut function.blocks[index].body);
        for inst in &mut old {
            if let Inst::Invoke { arguments, .. } = inst {
                let spilled = |argument: &&mut Argument| matches!(argument, Argument::Reg(part) if part.reg == reg);
                arguments
                    .iter_mut()
                    .filter(spilled)
                    .for_each(|argument| *argument = Argument::Spilled(slot));
            }
        }
        // An argument read from the slot must find it up to date, so a call starts a new run.
        let same_run = |a: &Inst, b: &Inst| {
            a.mentions(reg) && b.mentions(reg) && !matches!(b, Inst::Invoke { .. })
        };
        let mut at = 0;
        for run in old.chunk_by(same_run) {
            let new = if run[0].mentions(reg) {
                through_slot(
                    run,
                    &live[at..=at + run.len()],
                    reg,
                    function.new_reg(),
                    slot,
                )
            } else {
                run.to_vec()
            };
            function.blocks[index].body.extend(new);
            at += run.len();
        }
    }
}

/// Rewrites neighbouring instructions that all mention `reg` to share one load and one store.
fn through_slot(run: &[Inst], live: &[Live], reg: Reg, scratch: Reg, slot: u16) -> Vec<Inst> {
    let place = |part: Part| Address::indexed(SP, slot + u16::from(part.half == Half::Low));
    match *run {
        [Inst::Move(to, from)] if from.reg != reg && from.reg != SP => {
            return vec![Inst::Store(place(to), from)];
        }
        [Inst::Move(to, from)] if to.reg != reg => return vec![Inst::Load(to, place(from))],
        [Inst::Undefined(_)] => return Vec::new(),
        _ => {}
    }
    let among = |parts: Vec<Part>, live: &Live| {
        let has = |byte: Part| live.has(byte) && parts.iter().any(|part| part.overlaps(byte));
        Half::of(has(reg.low()), has(reg.high())).map(|half| scratch.part(half))
    };
    let loaded = among(run.iter().flat_map(Inst::reads).collect(), &live[0]);
    let stored = among(
        run.iter().flat_map(Inst::writes).collect(),
        &live[run.len()],
    );
    let mut new = run.to_vec();
    new.iter_mut().for_each(|inst| {
        inst.visit(|part, _| part.reg = if part.reg == reg { scratch } else { part.reg })
    });
    if let Some(part) = stored {
        // Straight after the last write that matters, which is before any test that sets flags.
        let last = new
            .iter()
            .rposition(|inst| inst.writes().iter().any(|written| written.overlaps(part)));
        new.insert(
            last.map_or(0, |last| last + 1),
            Inst::Store(place(part), part),
        );
    }
    new.splice(..0, loaded.map(|part| Inst::Load(part, place(part))));
    new
}
