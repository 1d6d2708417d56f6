//! The deepest that the stack can get, over all paths through the program.

use std::collections::BTreeMap;

use super::line::{Item, Routine, Target};
use crate::h8::{Alu, Condition, Inst, SP};
use crate::symbol::{Symbol, Symbols};
use crate::{Error, Tuning};

/// An allowance for a routine of the ROM, whose use of stack is not documented.
const ROM_ROUTINE: usize = 32;
/// The chip pushes PC and CCR, and the ROM's dispatcher r6 and a return address.
const INTERRUPT: usize = 8;

/// Routines that call each other, each with the bytes that it has pushed by then.
pub type Path = Vec<(Symbol, usize)>;

pub fn depth(path: &Path) -> usize {
    path.iter().map(|(_, bytes)| bytes).sum()
}

#[derive(Default)]
struct Frame {
    /// The most bytes that the routine pushes itself.
    deepest: usize,
    /// The most that are pushed when each callee starts.
    calls: BTreeMap<Symbol, usize>,
    /// Whether it throws the stack away before it goes on.
    restarts: bool,
}

impl Frame {
    fn of(routine: &Routine) -> Self {
        let (mut frame, mut seen) = (Self::default(), vec![false; routine.items.len()]);
        let mut pending = vec![(0, 0)];
        while let Some((at, mut depth)) = pending.pop() {
            let Some(item) = routine
                .items
                .get(at)
                .filter(|_| !std::mem::replace(&mut seen[at], true))
            else {
                continue;
            };
            match (item, &routine.items[at.saturating_sub(1)]) {
                (Item::Inst(Inst::Push(_)), _) => depth += 2,
                (Item::Inst(Inst::Pop(_)), _) => depth -= 2,
                (Item::Inst(Inst::Step(SP, step)), _) => depth -= isize::from(*step),
                (Item::Inst(Inst::Set(to, _)), _) if to.reg == SP => frame.restarts = true,
                (Item::Inst(Inst::Alu(op, to, _)), Item::Inst(Inst::Set(_, bytes)))
                    if to.reg == SP =>
                {
                    depth += bytes.offset as isize * if *op == Alu::Sub { 1 } else { -1 };
                }
                _ => {}
            }
            let pushed = depth.max(0) as usize
                + if matches!(item, Item::Inst(Inst::Call(_))) {
                    2
                } else {
                    0
                };
            frame.deepest = frame.deepest.max(pushed);
            match item.target() {
                Some(Target::Label(_, label)) => {
                    let target = routine
                        .items
                        .iter()
                        .position(|item| *item == Item::Label(label));
                    pending.extend(target.map(|at| (at, depth)));
                }
                Some(Target::Address(target)) => match target.symbol {
                    Some(callee) => {
                        _ = frame
                            .calls
                            .entry(callee)
                            .and_modify(|most| *most = pushed.max(*most))
                            .or_insert(pushed)
                    }
                    None => frame.deepest = frame.deepest.max(pushed + ROM_ROUTINE),
                },
                None => {}
            }
            if !matches!(item, Item::Return | Item::Branch(Condition::ALWAYS, _)) {
                pending.push((at + 1, depth));
            }
        }
        frame
    }
}

/// How many more times the functions of each row of [`Tuning::recursion`] may be entered.
type Allowance = Vec<usize>;

struct Search<'a> {
    frames: &'a BTreeMap<Symbol, Frame>,
    rows: BTreeMap<Symbol, usize>,
    /// None while the answer is being sought.
    known: BTreeMap<(Symbol, Allowance), Option<Path>>,
}

impl Search<'_> {
    /// Fails with a routine that is part of a recursion without a limit.
    fn deepest(&mut self, symbol: Symbol, mut allowance: Allowance) -> Result<Path, Symbol> {
        match self.rows.get(&symbol).map(|&row| &mut allowance[row]) {
            Some(0) => return Ok(Vec::new()),
            Some(left) => *left -= 1,
            None => {}
        }
        let key = (symbol, allowance);
        if let Some(known) = self.known.get(&key) {
            return known.clone().ok_or(symbol);
        }
        self.known.insert(key.clone(), None);
        let frame = &self.frames[&symbol];
        let mut deepest = vec![(symbol, frame.deepest)];
        for (&callee, &pushed) in frame
            .calls
            .iter()
            .filter(|(callee, _)| !self.frames[callee].restarts)
        {
            let path = [vec![(symbol, pushed)], self.deepest(callee, key.1.clone())?].concat();
            deepest = std::cmp::max_by_key(path, deepest, depth);
        }
        self.known.insert(key, Some(deepest.clone()));
        Ok(deepest)
    }
}

/// The deepest path from an empty stack, and then through the deepest interrupt handler.
pub fn deepest(
    routines: &[Routine],
    handlers: &[Symbol],
    symbols: &Symbols,
    tuning: &Tuning,
) -> Result<Path, Error> {
    let frames: BTreeMap<_, _> = routines
        .iter()
        .map(|routine| (routine.symbol, Frame::of(routine)))
        .collect();
    let row = |&symbol: &Symbol| {
        let fits =
            |(names, _): &(&[&str], _)| names.iter().any(|name| symbols.is_named(symbol, name));
        Some((symbol, tuning.recursion.iter().position(fits)?))
    };
    let allowance: Allowance = tuning.recursion.iter().map(|row| row.1).collect();
    let mut search = Search {
        frames: &frames,
        rows: frames.keys().filter_map(row).collect(),
        known: BTreeMap::new(),
    };
    let mut deepest_of = |roots: Vec<Symbol>| {
        let paths = roots
            .into_iter()
            .map(|root| search.deepest(root, allowance.clone()));
        let paths: Vec<_> = paths
            .collect::<Result<_, _>>()
            .map_err(|symbol| Error::Recursion {
                name: symbols.demangled(symbol),
            })?;
        Ok::<_, Error>(paths.into_iter().max_by_key(depth).unwrap_or_default())
    };
    let program = deepest_of(
        frames
            .keys()
            .copied()
            .filter(|symbol| frames[symbol].restarts)
            .collect(),
    )?;
    let mut interrupt = deepest_of(handlers.to_vec())?;
    interrupt
        .iter_mut()
        .take(1)
        .for_each(|(_, bytes)| *bytes += INTERRUPT);
    Ok([program, interrupt].concat())
}
