//! Where code was written, as rustc's debug metadata tells it.

use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

/// A line of source and the calls that were inlined to reach it: the number of a metadata node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin(pub Option<usize>);

impl Origin {
    /// Notes that `it` was written here.
    pub fn mark<T>(self, it: T) -> Marked<T> {
        Marked { it, origin: self }
    }

    pub fn mark_all<T>(self, all: impl IntoIterator<Item = T>) -> Vec<Marked<T>> {
        all.into_iter().map(|it| self.mark(it)).collect()
    }
}

/// Code and its origin. Comparisons ignore the origin, so that it cannot change what is compiled.
#[derive(Clone, Debug, Default)]
pub struct Marked<T> {
    pub it: T,
    pub origin: Origin,
}

impl<T> Deref for Marked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.it
    }
}

impl<T> DerefMut for Marked<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.it
    }
}

impl<T: PartialEq> PartialEq for Marked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.it == other.it
    }
}

/// The fields that matter in a location, a block, a function or a file.
#[derive(Default)]
pub struct Node<'a> {
    pub is_function: bool,
    /// The symbol of a function, or the path of a file.
    pub name: &'a str,
    pub line: usize,
    pub scope: Option<usize>,
    pub file: Option<usize>,
    pub inlined_at: Option<usize>,
}

/// A module's debug metadata, by number.
#[derive(Default)]
pub struct Metadata<'a>(pub HashMap<usize, Node<'a>>);

/// A line of one function.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    /// Tells apart two calls on one line.
    pub id: usize,
    pub function: &'a str,
    pub file: &'a str,
    pub line: usize,
}

impl<'a> Metadata<'a> {
    /// The function that holds the code, then each that was inlined on the way to it.
    pub fn frames(&self, origin: Origin) -> Vec<Frame<'a>> {
        let calls = self.chain(origin.0, |node| node.inlined_at);
        let mut frames = Vec::from_iter(calls.filter_map(|(id, location)| {
            let scopes = || self.chain(Some(id), |node| node.scope).map(|it| it.1);
            Some(Frame {
                id,
                function: scopes().find(|scope| scope.is_function)?.name,
                file: self.0.get(&scopes().find_map(|scope| scope.file)?)?.name,
                line: location.line,
            })
        }));
        frames.reverse();
        frames
    }

    fn chain(
        &self,
        first: Option<usize>,
        next: fn(&Node) -> Option<usize>,
    ) -> impl Iterator<Item = (usize, &Node<'a>)> {
        let node = |id: Option<usize>| Some((id?, self.0.get(&id?)?));
        std::iter::successors(node(first), move |(_, last)| node(next(last))).take(self.0.len())
    }
}
