//! Orders routines so that many calls are within reach of `bsr`, and fills the chip and the overlay.

use std::collections::BTreeMap;

use super::line::{Item, Routine, Target};
use super::relax::{Placed, reaches};
use crate::h8::Condition;
use crate::random::Random;
use crate::symbol::Symbols;

const TRIES_FOR_EACH_ROUTINE: usize = 600;

/// A call or a jump from one routine to another.
struct Reference {
    from: usize,
    offset: usize,
    to: usize,
    /// Whether it is a jump that ends its routine, and so can fall through.
    is_last: bool,
}

/// Takes out the routines that fit in `room` bytes and have the most heat together. One that
/// `is_wanted` has more than all the others.
pub fn take_hottest(
    routines: &mut Vec<Routine>,
    room: usize,
    is_wanted: impl Fn(&Routine) -> bool,
) -> Vec<Routine> {
    let total: f32 = routines.iter().map(|routine| routine.heat).sum();
    // For each number of bytes, the best choice among the routines so far.
    let mut best = vec![(0.0, Vec::new()); room + 1];
    for routine in routines.iter() {
        let size = Placed::new(std::slice::from_ref(routine)).size();
        let own = routine.heat + if is_wanted(routine) { total } else { 0.0 };
        for bytes in (size..=room).rev() {
            let (heat, chosen) = &best[bytes - size];
            if heat + own > best[bytes].0 {
                best[bytes] = (heat + own, [chosen, &[routine.symbol][..]].concat());
            }
        }
    }
    let is_chosen = |routine: &mut Routine| best[room].1.contains(&routine.symbol);
    routines.extract_if(.., is_chosen).collect()
}

/// Finds an order. If `planned` names one, it is changed only where that saves bytes.
pub fn order(mut routines: Vec<Routine>, planned: &[String], symbols: &Symbols) -> Vec<Routine> {
    let place = |routine: &Routine| {
        planned
            .iter()
            .position(|it| it == symbols.name(routine.symbol))
    };
    routines.sort_by_key(|routine| place(routine).unwrap_or(planned.len()));
    let mut is_cold = !planned.is_empty();
    loop {
        // Until a search gains nothing, so that a build from this one's plan gives this order.
        let order = anneal(&routines, is_cold);
        if is_cold && order.is_sorted() {
            return routines;
        }
        routines = Vec::from_iter(order.into_iter().map(|index| routines[index].clone()));
        is_cold = true;
    }
}

/// Gives the routines of the overlay, which has room for `capacity` bytes, and the others.
pub fn split(mut text: Vec<Routine>, capacity: usize) -> (Vec<Routine>, Vec<Routine>) {
    let fitting = Placed::new(&text)
        .extents()
        .take_while(|(_, extent)| extent.end <= capacity)
        .count();
    let mut overlay: Vec<_> = text.drain(..fitting).collect();
    // Calls that now cross between the sections have grown.
    while Placed::new(&overlay).size() > capacity {
        text.splice(..0, overlay.pop());
    }
    let size = |routine: &Routine| Placed::new(std::slice::from_ref(routine)).size();
    loop {
        let room = capacity - Placed::new(&overlay).size();
        let Some(filler) = (0..text.len())
            .filter(|&index| size(&text[index]) <= room)
            .max_by_key(|&index| size(&text[index]))
        else {
            return (overlay, text);
        };
        overlay.push(text.remove(filler));
    }
}

/// A cold search takes only the moves that gain.
fn anneal(routines: &[Routine], is_cold: bool) -> Vec<usize> {
    let indices: BTreeMap<_, _> = routines
        .iter()
        .map(|routine| routine.symbol)
        .zip(0..)
        .collect();
    let (mut sizes, mut references) = (Vec::new(), Vec::new());
    for (from, (routine, offsets)) in Placed::new(routines).routines().enumerate() {
        sizes.push(offsets[routine.items.len()] - offsets[0]);
        for (at, item) in routine.items.iter().enumerate() {
            let Some(Target::Address(target)) = item.target() else {
                continue;
            };
            let is_last =
                at + 1 == routine.items.len() && matches!(item, Item::Branch(Condition::ALWAYS, _));
            let to = target.symbol.and_then(|symbol| indices.get(&symbol));
            references.extend(to.map(|&to| Reference {
                from,
                offset: offsets[at] - offsets[0],
                to,
                is_last,
            }));
        }
    }
    let bytes = |order: &[usize]| -> i64 {
        let mut starts = vec![0; order.len()];
        order.iter().fold(0, |start, &index| {
            starts[index] = start;
            start + sizes[index]
        });
        let size = |reference: &Reference| match (starts[reference.from], starts[reference.to]) {
            (from, to) if reference.is_last && from + sizes[reference.from] == to => 0,
            (from, to) if reaches(from + reference.offset, to) => 2,
            _ => 4,
        };
        references.iter().map(size).sum()
    };
    let (mut order, mut random) = (Vec::from_iter(0..routines.len()), Random::default());
    let (mut cost, tries) = (
        bytes(&order),
        references.len().min(routines.len()) * TRIES_FOR_EACH_ROUTINE / if is_cold { 8 } else { 1 },
    );
    for left in (0..tries).rev() {
        // Moves a few neighbours, one end of a reference among them, to near the other end.
        let reference = &references[random.below(references.len())];
        let (moved, anchor) = random.pick(&[
            (reference.from, reference.to),
            (reference.to, reference.from),
        ]);
        let position = |order: &[usize], routine| {
            order
                .iter()
                .position(|&index| index == routine)
                .unwrap_or(0)
        };
        let (mut new, at) = (order.clone(), position(&order, moved));
        let group: Vec<_> = new
            .drain(
                at.saturating_sub(random.pick(&[0, 0, 1, 2]))
                    ..order.len().min(at + random.pick(&[1, 1, 2, 3])),
            )
            .collect();
        let place = (position(&new, anchor) + random.below(4))
            .saturating_sub(1)
            .min(new.len());
        new.splice(place..place, group);
        let new_cost = bytes(&new);
        let temperature = (left * 100 / tries) as i64;
        if new_cost < cost || !is_cold && random.tolerates((new_cost - cost) * 100, temperature) {
            (order, cost) = (new, new_cost);
        }
    }
    order
}
