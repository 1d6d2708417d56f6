//! Timetags: the numbers that elements get as they enter working memory.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use soarlet_agent::observe::{HostWord, Identifiers, View};
use soarlet_kernel::Symbol;
use soarlet_kernel::inspect::{Inspect, Token};

use crate::element::Element;

/// An element with its timetag. It displays as `(18: S1 ^box B1)`.
#[derive(Debug, PartialEq, PartialOrd)]
pub struct Wme {
    /// What it says.
    pub element: Element,
    /// From 1 at the making of the top state.
    pub timetag: u64,
}

impl fmt::Display for Wme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}: {}", self.timetag, &self.element.to_string()[1..])
    }
}

/// The elements that an instantiation matched, in the order of its conditions.
pub type Matched = Arc<[Arc<Wme>]>;

pub(crate) struct Timetags<W> {
    /// Input and rules may each make an element of the same words.
    wmes: HashMap<[Symbol<W>; 3], Vec<Arc<Wme>>>,
    last: u64,
}

impl<W: HostWord> Timetags<W> {
    /// Numbers the elements of a bare top state.
    pub fn new(view: &View<W>, identifiers: &mut Identifiers<W>) -> Self {
        let mut timetags = Self {
            wmes: HashMap::new(),
            last: 0,
        };
        let mut unvisited = vec![view.get(view.get(view.states().head()).id())];
        while let Some(id) = unvisited.pop() {
            let newest_first = Vec::from_iter(view.iter(id.elements()));
            for triple in newest_first.into_iter().rev().map(|it| view.triple(it)) {
                timetags.add(triple, Element::read(view, identifiers, triple));
                unvisited.extend(triple[2].as_identifier());
            }
        }
        timetags
    }

    pub fn add(&mut self, triple: [Symbol<W>; 3], element: Element) -> Arc<Wme> {
        // Only a new top state finds working memory empty.
        self.last = if self.wmes.is_empty() {
            1
        } else {
            self.last + 1
        };
        let timetag = self.last;
        let wme = Arc::new(Wme { element, timetag });
        self.wmes.entry(triple).or_default().push(Arc::clone(&wme));
        wme
    }

    pub fn remove(&mut self, triple: [Symbol<W>; 3]) -> Option<Arc<Wme>> {
        let mut equals = self.wmes.remove(&triple)?;
        let wme = equals.pop();
        if !equals.is_empty() {
            self.wmes.insert(triple, equals);
        }
        wme
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Wme>> {
        self.wmes.values().flatten()
    }

    pub fn matched(&self, view: &View<W>, mut token: Token<W>) -> Matched {
        let mut wmes = Vec::new();
        while !token.is_null() {
            let element = view.get(token.element());
            if !element.is_null() {
                let equals = self.wmes.get(&view.triple(element));
                wmes.extend(equals.map(|equals| Arc::clone(&equals[0])));
            }
            token = view.get(token.parent());
        }
        wmes.into_iter().rev().collect()
    }
}
