//! Drops or shortens instructions whose work is known to be done already.

use super::facts::Facts;
use crate::h8::{ALL, Condition, End, Flags, Function, Inst, Live, Part, Role, members};
use crate::symbol::Constant;

/// Replaces each instruction by what `rewrite` makes of it, given what is known before it and
/// what is live from after it on.
fn rewrite_all(
    function: &mut Function,
    rewrite: impl Fn(Inst, &Facts, &[Live]) -> Option<Inst>,
) -> bool {
    let (entries, liveness, mut changed) =
        (Facts::at_entries(function), function.liveness(), false);
    for ((block, mut facts), live) in function.blocks.iter_mut().zip(entries).zip(liveness) {
        for (at, old) in std::mem::take(&mut block.body).into_iter().enumerate() {
            let new = rewrite(old.it.clone(), &facts, &live[at + 1..]);
            changed |= new.as_ref() != Some(&old.it);
            new.iter().for_each(|inst| facts.step(inst));
            block.body.extend(old.origin.mark_all(new));
        }
    }
    changed
}

/// Leaves every register with the value that it had, so that the facts stay true throughout.
pub fn reuse_values(function: &mut Function) -> bool {
    rewrite_all(function, |mut inst, facts, live| {
        inst.visit(|part, role| {
            *part = if role == Role::Read {
                facts.origin(*part)
            } else {
                *part
            }
        });
        let is_done = |to: Part, from: Part| {
            facts.origin(to) == from
                || facts
                    .constant(to)
                    .is_some_and(|value| facts.constant(from) == Some(value))
        };
        match inst {
            Inst::Load(to, address) => Some(
                facts
                    .holder(address, to)
                    .map_or(inst, |from| Inst::Move(to, from)),
            ),
            Inst::Move(to, from) if to == from => Some(Inst::Test(to)),
            _ if live[0].has_flags(inst.flags_written()) => Some(inst),
            Inst::Move(to, from) if is_done(to, from) => None,
            Inst::Store(address, from) if facts.holder(address, from) == Some(from) => None,
            Inst::Set(to, value) if facts.constant(to) == Some(value) => None,
            Inst::Set(to, value) => {
                let is_brief = live.get(1).is_some_and(|later| !later.has(to));
                Some(
                    cheaper_set(to, value, facts)
                        .filter(|new| {
                            new.size() < inst.size() || is_brief && new.as_copy().is_some()
                        })
                        .unwrap_or(inst),
                )
            }
            _ => Some(inst),
        }
    })
}

/// A one-word instruction that gives a register a constant, starting from what is known.
fn cheaper_set(to: Part, value: Constant, facts: &Facts) -> Option<Inst> {
    if let Some(from) = members(ALL)
        .map(|reg| reg.part(to.half))
        .find(|&from| facts.constant(from) == Some(value) && from != to)
    {
        return Some(Inst::Move(to, from));
    }
    let [low, high] = value
        .as_number()
        .filter(|_| to.is_word())?
        .to_le_bytes()
        .map(|byte| Constant::number(byte.into()));
    if let Some(from) = members(ALL)
        .map(|reg| reg.word())
        .find(|&from| facts.constant(from) == Some(value))
    {
        Some(Inst::Move(to, from))
    } else if facts.constant(to.reg.high()) == Some(high) {
        Some(Inst::Set(to.reg.low(), low))
    } else {
        (facts.constant(to.reg.low()) == Some(low)).then_some(Inst::Set(to.reg.high(), high))
    }
}

pub fn reuse_flags(function: &mut Function) -> bool {
    rewrite_all(function, |inst, facts, live| match inst {
        Inst::Test(part) if facts.has_tested(part, &live[0]) => None,
        _ => Some(inst),
    })
}

/// Sends an edge past a block that only tests something whose outcome is known on that edge.
pub fn skip_known_tests(function: &mut Function) -> bool {
    let (entries, liveness) = (Facts::at_entries(function), function.liveness());
    for (index, entry) in entries.into_iter().enumerate() {
        for (edge, (next, facts)) in entry
            .leaving(&function.blocks[index])
            .into_iter()
            .enumerate()
        {
            let End::Branch(Condition::EQUAL, yes, no) = function.blocks[next].end else {
                continue;
            };
            let is_equal = facts.is_equal(&function.blocks[next].body);
            let target = is_equal.map(|is_equal| if is_equal { yes } else { no });
            if let Some(target) =
                target.filter(|&target| target > next && !liveness[target][0].has_flags(Flags::ALL))
            {
                *function.blocks[index].end.successors_mut()[edge] = target;
                function.renumber_blocks();
                return true;
            }
        }
    }
    false
}

/// Replaces a branch whose outcome is known by a jump.
pub fn drop_known_branches(function: &mut Function) -> bool {
    let (entries, mut changed) = (Facts::at_entries(function), false);
    for (block, mut facts) in function.blocks.iter_mut().zip(entries) {
        block.body.iter().for_each(|inst| facts.step(inst));
        if let (End::Branch(Condition::EQUAL, yes, no), Some(is_equal)) =
            (&block.end, facts.is_equal(&[]))
        {
            (block.end, changed) = (End::Jump(if is_equal { *yes } else { *no }), true);
        }
    }
    changed
}

/// Moves a test from the start of a block to the one way in that does not set the flags anyway,
/// which usually takes it out of a loop.
pub fn lift_tests(function: &mut Function) -> bool {
    let (entries, liveness, predecessors) = (
        Facts::at_entries(function),
        function.liveness(),
        function.predecessors(),
    );
    for (index, ways_in) in predecessors.iter().enumerate().skip(1) {
        let Some(&Inst::Test(part)) = function.blocks[index].body.first().map(|it| &it.it) else {
            continue;
        };
        let lacks = |&&from: &&usize| {
            let mut edges = entries[from]
                .clone()
                .leaving(&function.blocks[from])
                .into_iter();
            edges.any(|(to, facts)| to == index && !facts.has_tested(part, &liveness[index][1]))
        };
        if let [&from] = ways_in.iter().filter(lacks).collect::<Vec<_>>()[..]
            && ways_in.len() > 1
            && from != index
            && function.blocks[from].end == End::Jump(index)
        {
            let test = function.blocks[index].body.remove(0);
            function.blocks[from].body.push(test);
            return true;
        }
    }
    false
}
