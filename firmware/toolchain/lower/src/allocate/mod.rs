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

use crate::h8::Function;

/// Replaces virtual registers by real ones and sets each function's clobbers. The functions come
/// callees first. Fails with the index of a function that spilling cannot help.
pub fn allocate(functions: &mut [Function]) -> Result<(), usize> {
    let colorings = functions
        .iter_mut()
        .enumerate()
        .map(|(index, function)| color::color(function).ok_or(index));
    let colorings = colorings.collect::<Result<Vec<_>, _>>()?;
    let mut model = cost::Model::new(functions, &colorings);
    search::improve(&mut model);
    for (index, function) in functions.iter_mut().enumerate() {
        function.clobbers = model.clobbers(index);
        function.rename(|reg| model.color_of(index, reg));
        function.registers = crate::h8::SP.0 + 1;
    }
    rewrite::expand_calls(functions);
    Ok(())
}
