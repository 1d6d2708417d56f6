//! Register allocation for the whole program at once.
//!
//! There is no fixed calling convention. Any colouring of each function is correct, since
//! [`rewrite`] moves arguments to wherever the callee's colouring put its parameters, and saves
//! whatever the callee changes. [`color`] finds one, and [`search`] then looks for the colouring
//! that [`cost`] finds cheapest.

mod color;
mod cost;
mod pressure;
mod rewrite;
mod search;
mod spill;

use crate::h8::{Function, Reg};
use crate::plan::Plan;
use crate::symbol::Symbols;

/// A plan that fits no more than this share of the functions would only hamper the search.
const LEAST_USEFUL_SHARE: f32 = 0.75;

/// Replaces virtual registers by real ones and sets each function's clobbers. The functions come
/// callees first. Those that `plan` fits keep their colours, and it is brought up to date. Fails
/// with the index of a function that spilling cannot help.
pub fn allocate(
    functions: &mut [Function],
    symbols: &Symbols,
    plan: &mut Plan,
) -> Result<(), usize> {
    let colorings = functions
        .iter_mut()
        .enumerate()
        .map(|(index, function)| color::color(function).ok_or(index));
    let mut colorings = colorings.collect::<Result<Vec<_>, _>>()?;
    let names = Vec::from_iter(
        functions
            .iter()
            .map(|it| symbols.name(it.symbol).to_owned()),
    );
    let fitting = names
        .iter()
        .zip(&colorings)
        .filter(|(name, coloring)| plan.colors.get(*name).is_some_and(|it| coloring.admits(it)));
    if fitting.count() as f32 <= LEAST_USEFUL_SHARE * names.len() as f32 {
        *plan = Plan::default();
    }
    for (name, coloring) in names.iter().zip(&mut colorings) {
        if let Some(colors) = plan.colors.remove(name).filter(|it| coloring.admits(it)) {
            (coloring.colors, coloring.is_settled) = (colors, true);
        }
    }
    let mut model = cost::Model::new(functions, &colorings);
    search::improve(&mut model);
    let colors = functions.iter().enumerate().map(|(index, function)| {
        Vec::from_iter((0..function.registers).map(|reg| model.color_of(index, Reg(reg)).0))
    });
    plan.colors = names.into_iter().zip(colors).collect();
    for (index, function) in functions.iter_mut().enumerate() {
        function.clobbers = model.clobbers(index);
        function.rename(|reg| model.color_of(index, reg));
        function.registers = crate::h8::SP.0 + 1;
    }
    rewrite::expand_calls(functions);
    Ok(())
}
