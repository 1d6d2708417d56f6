//! Finds the routines that can be reached only through certain entries.

use std::collections::BTreeSet;

use super::line::{Routine, Target};
use crate::Error;
use crate::symbol::{Symbol, Symbols};

/// Gives, for each set of `entries`, the routines that no root leads to except through it. Where
/// that holds of several sets, the last has the routine.
pub fn sections(
    routines: &[Routine],
    roots: &[Symbol],
    entries: &[&[&str]],
    symbols: &Symbols,
) -> Result<Vec<BTreeSet<Symbol>>, Error> {
    let find = |&name: &&str| {
        let mut all = routines.iter().map(|routine| routine.symbol);
        all.find(|&symbol| symbols.is_named(symbol, name))
            .ok_or_else(|| Error::Tuning { name: name.into() })
    };
    let mut unclaimed = reachable(routines, roots, &[]);
    let mut sections = Vec::new();
    for names in entries.iter().rev() {
        let closed = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let section = &unclaimed - &reachable(routines, roots, &closed);
        unclaimed = &unclaimed - &section;
        sections.insert(0, section);
    }
    Ok(sections)
}

fn reachable(routines: &[Routine], roots: &[Symbol], closed: &[Symbol]) -> BTreeSet<Symbol> {
    let (mut reached, mut pending) = (BTreeSet::new(), roots.to_vec());
    while let Some(symbol) = pending.pop() {
        if closed.contains(&symbol) || !reached.insert(symbol) {
            continue;
        }
        let routine = routines.iter().filter(|routine| routine.symbol == symbol);
        for item in routine.flat_map(|routine| &routine.items) {
            if let Some(Target::Address(target)) = item.target() {
                pending.extend(target.symbol);
            }
        }
    }
    reached
}
