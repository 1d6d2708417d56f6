//! Commands: identifiers below the output link, which wait for `^status complete`.

use std::collections::HashSet;

use soarlet_kernel::inspect::{Identifier, Inspect};
use soarlet_kernel::{Stored, Symbol};

use crate::view::{HostWord, View};

pub(crate) const STATUS: &str = "status";
pub(crate) const COMPLETE: &str = "complete";

/// A `^status` for a command below the output link, if that is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    /// Its dotted path.
    pub command: String,
    /// Its place among the identifiers at that path, from 1 for the oldest.
    pub number: usize,
    /// Such as `complete` or `error`.
    pub value: String,
}

/// The commands that the input has not completed, oldest first: those at the dotted `path`, or
/// else all that are directly on the output link.
pub(crate) fn open<W: HostWord>(view: &View<W>, path: Option<&str>) -> Vec<Identifier<W>> {
    let mut commands = commands(view, path);
    commands.retain(|&command| !is_complete(view, command));
    commands
}

/// The command that `answer` is for.
pub(crate) fn find<W: HostWord>(view: &View<W>, answer: &Status) -> Option<Identifier<W>> {
    let commands = commands(view, Some(&answer.command));
    commands.get(answer.number.checked_sub(1)?).copied()
}

/// What completes each command at the dotted `path` that is still open, oldest first.
pub(crate) fn completions<W: HostWord>(view: &View<W>, path: &str) -> Vec<Status> {
    let numbered = (1..).zip(commands(view, Some(path)));
    let open = numbered.filter(|&(_, command)| !is_complete(view, command));
    open.map(|(number, _)| Status {
        command: path.to_owned(),
        number,
        value: COMPLETE.to_owned(),
    })
    .collect()
}

fn commands<W: HostWord>(view: &View<W>, path: Option<&str>) -> Vec<Identifier<W>> {
    let link = vec![Identifier::from_word(view.output_link())];
    match path {
        Some(path) => path
            .split('.')
            .fold(link, |parents, name| children(view, &parents, Some(name))),
        None => children(view, &link, None),
    }
}

/// The identifiers to which `attribute`, or any, leads from `parents`, each once.
fn children<W: HostWord>(
    view: &View<W>,
    parents: &[Identifier<W>],
    attribute: Option<&str>,
) -> Vec<Identifier<W>> {
    let (mut children, mut seen) = (Vec::new(), HashSet::new());
    for parent in parents {
        let newest_first = Vec::from_iter(view.iter(parent.elements()));
        for element in newest_first.into_iter().rev() {
            let [_, name, value] = view.triple(element);
            if let Some(child) = value.as_identifier()
                && view.in_working_memory(element)
                && name != Symbol::proposal()
                && attribute.is_none_or(|wanted| view.machine.symbols.text(name) == wanted)
                && seen.insert(child)
            {
                children.push(child);
            }
        }
    }
    children
}

/// A status that a rule has made does not count.
fn is_complete<W: HostWord>(view: &View<W>, command: Identifier<W>) -> bool {
    let name = |symbol| view.machine.symbols.name(symbol);
    view.iter(command.elements()).any(|element| {
        let [_, attribute, value] = view.triple(element);
        view.is_given(element) && name(attribute) == Some(STATUS) && name(value) == Some(COMPLETE)
    })
}
