//! Functions that read working memory. As in Soar, they do not see input.

use soarlet_kernel::inspect::Inspect;
use soarlet_kernel::{Fault, Symbol};
use soarlet_lang::{Constant, Function};

use super::{Failure, Outcome};
use crate::view::{HostWord, View};

/// The attributes and values of `symbol`, if it is an identifier.
fn elements<W: HostWord>(symbol: Symbol<W>, view: &View<W>) -> Option<Vec<[Symbol<W>; 2]>> {
    let id = symbol.as_identifier()?;
    let seen = view.iter(id.elements()).filter_map(|element| {
        let [_, attribute, value] = view.triple(element);
        let is_input = view.is_given(element) && (!view.is_state(id) || attribute == Symbol::io());
        (view.in_working_memory(element) && !view.describes_state(element) && !is_input)
            .then_some([attribute, value])
    });
    Some(seen.collect())
}

/// `size`, `sum` or `product`. Soar works those out in 32 bits.
pub(super) fn of_elements<W: HostWord>(
    function: Function,
    id: Symbol<W>,
    view: &View<W>,
) -> Outcome {
    let elements = elements(id, view).ok_or(Failure::Undefined)?;
    if function == Function::Size {
        return Ok(Constant::Integer(elements.len() as i64));
    }
    let mut result = i32::from(function == Function::Product);
    for [_, value] in elements {
        let value: i64 = value.as_integer().ok_or(Failure::Undefined)?.into();
        let next = i32::try_from(value).ok().and_then(|value| match function {
            Function::Product => result.checked_mul(value),
            _ => result.checked_add(value),
        });
        result = next.ok_or(Failure::Fault(Fault::Overflow))?;
    }
    Ok(Constant::Integer(result.into()))
}

/// One of the `set-` functions, of the values at the end of `path`.
pub(super) fn of_path<W: HostWord>(
    function: Function,
    id: Symbol<W>,
    path: &[Symbol<W>],
    view: &View<W>,
) -> Constant {
    if id.as_identifier().is_none() {
        return Constant::Symbol("|ERROR: First parameter needs to be an identifier.|".to_owned());
    }
    let start = Vec::from_iter(path.first().map(|_| id));
    let members = path.iter().take(3).fold(start, |ids, &step| {
        let below = ids.into_iter().flat_map(|id| elements(id, view)).flatten();
        Vec::from_iter(below.filter_map(|[attribute, value]| (attribute == step).then_some(value)))
    });
    let numbers = || {
        members
            .iter()
            .filter_map(|&it| view.machine.symbols.number(it))
    };
    let (least, most) = (numbers().reduce(f64::min), numbers().reduce(f64::max));
    let count = numbers().count() as f64;
    let mean = numbers().sum::<f64>() / count;
    Constant::Float(match (function, least.zip(most)) {
        (Function::SetCount, _) => return Constant::Integer(members.len() as i64),
        (_, None) => return Constant::Symbol("NaN".to_owned()),
        (Function::SetMin, Some((least, _))) => least,
        (Function::SetMax, Some((_, most))) => most,
        (Function::SetRange, Some((least, most))) => most - least,
        (Function::SetSum, _) => numbers().sum(),
        (Function::SetMultiply, _) => numbers().product(),
        (Function::SetMean, _) => mean,
        _ => (numbers().map(|it| (it - mean) * (it - mean)).sum::<f64>() / count).sqrt(),
    })
}
