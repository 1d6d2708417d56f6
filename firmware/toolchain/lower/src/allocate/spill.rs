//! Moves a register's value to the frame.

use crate::h8::{Address, Argument, Function, Half, Inst, Live, Part, Reg, SP};
use crate::origin::Marked;

/// `slot` is the offset of a word in the frame.
pub fn spill(function: &mut Function, reg: Reg, slot: u16) {
    let liveness = function.liveness();
    for (index, live) in liveness.iter().enumerate() {
        let mut old = std::mem::take(&mut function.blocks[index].body);
        for inst in &mut old {
            if let Inst::Invoke { arguments, .. } = &mut inst.it {
                let spilled = |argument: &&mut Argument| matches!(argument, Argument::Reg(part) if part.reg == reg);
                arguments
                    .iter_mut()
                    .filter(spilled)
                    .for_each(|argument| *argument = Argument::Spilled(slot));
            }
        }
        // An argument read from the slot must find it up to date, so a call starts a new run.
        let same_run = |a: &Marked<Inst>, b: &Marked<Inst>| {
            a.mentions(reg) && b.mentions(reg) && !matches!(b.it, Inst::Invoke { .. })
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
fn through_slot(
    run: &[Marked<Inst>],
    live: &[Live],
    reg: Reg,
    scratch: Reg,
    slot: u16,
) -> Vec<Marked<Inst>> {
    let place = |part: Part| Address::indexed(SP, slot + u16::from(part.half == Half::Low));
    let origin = run[0].origin;
    match (run.len(), &run[0].it) {
        (1, &Inst::Move(to, from)) if from.reg != reg && from.reg != SP => {
            return origin.mark_all([Inst::Store(place(to), from)]);
        }
        (1, &Inst::Move(to, from)) if to.reg != reg => {
            return origin.mark_all([Inst::Load(to, place(from))]);
        }
        (1, Inst::Undefined(_)) => return Vec::new(),
        _ => {}
    }
    let among = |parts: Vec<Part>, live: &Live| {
        let has = |byte: Part| live.has(byte) && parts.iter().any(|part| part.overlaps(byte));
        Half::of(has(reg.low()), has(reg.high())).map(|half| scratch.part(half))
    };
    let loaded = among(run.iter().flat_map(|it| it.reads()).collect(), &live[0]);
    let stored = among(
        run.iter().flat_map(|it| it.writes()).collect(),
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
        let store = new[last.unwrap_or(0)]
            .origin
            .mark(Inst::Store(place(part), part));
        new.insert(last.map_or(0, |last| last + 1), store);
    }
    new.splice(
        ..0,
        loaded.map(|part| origin.mark(Inst::Load(part, place(part)))),
    );
    new
}
