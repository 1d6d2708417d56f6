//! Shares code between blocks.

use crate::h8::{End, Flags, Function, Inst, SP, price};

/// Makes the two blocks that end alike for the longest stretch share that stretch.
pub fn share_tails(function: &mut Function) -> bool {
    let frequencies = function.frequencies();
    let pairs = (0..function.blocks.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let shared = pairs.filter_map(|(a, b)| {
        let (first, second) = (&function.blocks[a], &function.blocks[b]);
        if first.end != second.end {
            return None;
        }
        let tail: Vec<_> = first
            .body
            .iter()
            .rev()
            .zip(second.body.iter().rev())
            .take_while(|(a, b)| a == b)
            .collect();
        let bytes: usize = tail.iter().map(|(inst, _)| inst.size()).sum();
        let is_whole = tail.len() == first.body.len().min(second.body.len());
        let is_same = tail.len() == first.body.len().max(second.body.len());
        // Unless the blocks jump anyway, sharing adds a jump, which must be worth its time.
        let pays = is_same
            || if matches!(first.end, End::Jump(_)) {
                bytes > 0
            } else {
                let jump = price(2, 12, frequencies[a].min(frequencies[b]));
                price(bytes as i64 + 2, 0, 0.0) > jump
                    && (bytes > 2 || is_whole && matches!(first.end, End::TailCall(_)))
            };
        pays.then_some((bytes, tail.len(), a, b))
    });
    let Some((_, length, a, b)) = shared.max() else {
        return false;
    };
    let (origin, end) = (
        function.blocks[b].end_origin,
        function.blocks[b].end.clone(),
    );
    let tail = function.new_block_at(origin, Vec::new(), end);
    function.blocks[tail].odds = function.blocks[b].odds;
    for index in [a, b] {
        let block = &mut function.blocks[index];
        block.end = End::Jump(tail);
        function.blocks[tail].body = block.body.split_off(block.body.len() - length);
    }
    true
}

/// Whether two instructions may change places, flags aside.
pub fn commute(a: &Inst, b: &Inst) -> bool {
    let disturbs = |a: &Inst, b: &Inst| {
        let touches_memory = matches!(b, Inst::Load(..)) || b.has_side_effect();
        a.has_side_effect() && touches_memory
            || a.writes().iter().any(|written| {
                b.reads()
                    .iter()
                    .chain(&b.writes())
                    .any(|part| part.overlaps(*written))
            })
    };
    !disturbs(a, b) && !disturbs(b, a)
}

/// Moves an instruction from after a branch to before its test: one that starts both arms, or a
/// lone move that is harmless on the other arm and leaves its own arm without a jump.
pub fn hoist(function: &mut Function) -> bool {
    let (liveness, predecessors) = (function.liveness(), function.predecessors());
    for (index, live) in liveness.iter().enumerate() {
        let End::Branch(_, yes, no) = function.blocks[index].end else {
            continue;
        };
        let Some(test) = live
            .iter()
            .rposition(|before| !before.has_flags(Flags::ALL))
        else {
            continue;
        };
        for (arm, other) in [(yes, no), (no, yes)] {
            let block = &function.blocks[arm];
            let Some(inst) = block.body.first().cloned() else {
                continue;
            };
            let can_move = |arm: usize| {
                predecessors[arm].len() == 1
                    && arm != 0
                    && !liveness[arm][..2]
                        .iter()
                        .any(|live| live.has_flags(Flags::ALL))
            };
            if !can_move(arm)
                || inst.mentions(SP)
                || matches!(inst.it, Inst::Call(_))
                || !function.blocks[index].body[test..]
                    .iter()
                    .all(|tested| commute(&inst, tested))
            {
                continue;
            }
            let is_common = function.blocks[other].body.first() == Some(&inst) && can_move(other);
            let saves_jump = match (block.body.len(), &inst.it, &block.end) {
                (1, Inst::Move(to, _) | Inst::Set(to, _), End::Jump(next))
                    if !liveness[other][0].has(*to) =>
                {
                    predecessors[*next].iter().any(|&rival| {
                        rival != arm && matches!(function.blocks[rival].end, End::Jump(_))
                    })
                }
                (1, Inst::Move(to, _) | Inst::Set(to, _), End::Return) => {
                    !liveness[other][0].has(*to)
                }
                _ => false,
            };
            if is_common || saves_jump {
                [arm, other][..1 + usize::from(is_common)]
                    .iter()
                    .for_each(|&arm| _ = function.blocks[arm].body.remove(0));
                function.blocks[index].body.insert(test, inst);
                return true;
            }
        }
    }
    false
}

/// Gives a block its own copy of the one that it jumps to, where the jump would cost more.
pub fn copy_tails(function: &mut Function) {
    let edges = function.edge_frequencies();
    for &(from, to, times) in &edges {
        // The most frequent way in will fall through.
        let has_rival = edges
            .iter()
            .any(|it| it.1 == to && (it.2, it.0) > (times, from));
        let tail = function.blocks[to].clone();
        let bytes: usize = tail.body.iter().map(|inst| inst.size()).sum();
        if function.blocks[from].end == End::Jump(to)
            && has_rival
            && !matches!(tail.end, End::Jump(_))
            && price(bytes as i64 + 1, -12, times) < 0
        {
            let block = &mut function.blocks[from];
            block.body.extend(tail.body);
            (block.end, block.end_origin, block.odds) = (tail.end, tail.end_origin, tail.odds);
        }
    }
    function.renumber_blocks();
}
