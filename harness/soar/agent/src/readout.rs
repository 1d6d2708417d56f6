//! Reading the output link as an environment does, an attribute at a time.

use soarlet_kernel::inspect::{Identifier, Inspect};
use soarlet_kernel::{Stored, Word};

use crate::view::{HostWord, View};

/// A value below the output link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Datum {
    /// An integer.
    Integer(i64),
    /// An identifier, by its word. That can be another's once this one is gone.
    Identifier(i64),
    /// Anything else, as a trace shows it.
    Text(String),
}

/// The values of an attribute of `id`, or else of the output link, oldest first.
pub(crate) fn values<W: HostWord>(view: &View<W>, id: Option<i64>, attribute: &str) -> Vec<Datum> {
    let id = Identifier::from_word(id.map_or_else(|| view.output_link(), <W as Word>::truncate));
    let symbols = view.machine.symbols;
    let elements = view
        .iter(id.elements())
        .filter(|&it| view.in_working_memory(it));
    let triples = elements.map(|element| view.triple(element));
    let wanted = triples.filter(|&[_, name, _]| symbols.name(name) == Some(attribute));
    let mut values = Vec::from_iter(wanted.map(|[.., value]| match value.as_integer() {
        Some(integer) => Datum::Integer(integer.into()),
        None if value.as_identifier().is_some() => Datum::Identifier(value.0.into()),
        None => Datum::Text(symbols.text(value)),
    }));
    values.reverse();
    values
}
