//! Snapshots of the output link, as pairs of a dotted path and a value.

use rustc_hash::{FxHashMap, FxHashSet};
use soarlet_kernel::{Fault, Symbol};
use soarlet_symbols::Symbols;

/// The most that a decision's events, its writes or its snapshot may take. Shared structure is
/// listed under every path to it, which can be exponentially many.
pub(crate) const MAX_BYTES: usize = 64 << 20;

/// Sorted pairs of a path and a value.
pub(crate) type Snapshot = Vec<(String, String)>;

/// The identifiers that the output link reaches, as the kernel reports them.
#[derive(Clone, Default)]
pub(crate) struct Graph {
    /// The output link is first.
    pub objects: Vec<(i64, Vec<[Symbol<i64>; 2]>)>,
}

impl Graph {
    pub fn snapshot(&self, symbols: &Symbols) -> Result<Snapshot, Fault> {
        self.pairs(symbols, |text, _| text)
    }

    /// Walks down from the output link, never entering an identifier twice on one path. Each value
    /// is what `keep` makes of its text and its symbol.
    pub fn pairs<T: Ord>(
        &self,
        symbols: &Symbols,
        keep: impl Fn(String, Symbol<i64>) -> T,
    ) -> Result<Vec<(String, T)>, Fault> {
        let objects: FxHashMap<_, _> = self.objects.iter().map(|(id, all)| (*id, all)).collect();
        let (link, elements) = &self.objects[0];
        let mut stack = vec![(*link, elements.iter(), 0)];
        let mut entered = FxHashSet::from_iter([*link]);
        let (mut pairs, mut path, mut bytes) = (Vec::new(), String::new(), 0);
        while let Some((id, elements, length)) = stack.last_mut() {
            let Some(&[attribute, value]) = elements.next() else {
                entered.remove(id);
                stack.pop();
                continue;
            };
            if attribute == Symbol::proposal() {
                continue;
            }
            path.truncate(*length);
            symbols.print(attribute, &mut path);
            let text = symbols.text(value);
            bytes += path.len() + text.len() + size_of::<(String, String)>();
            if bytes > MAX_BYTES {
                return Err(Fault::TooMuchOutput);
            }
            pairs.push((path.clone(), keep(text, value)));
            if let Some(elements) = objects.get(&value.0)
                && entered.insert(value.0)
            {
                path.push('.');
                stack.push((value.0, elements.iter(), path.len()));
            }
        }
        pairs.sort();
        Ok(pairs)
    }
}

/// The pairs that `a` has more often than `b`.
pub(crate) fn surplus<'a>(
    a: &'a Snapshot,
    b: &'a Snapshot,
) -> impl Iterator<Item = &'a (String, String)> {
    let mut others = b.iter().peekable();
    a.iter().filter(move |&pair| {
        while others.next_if(|&other| other < pair).is_some() {}
        others.next_if_eq(&pair).is_none()
    })
}
