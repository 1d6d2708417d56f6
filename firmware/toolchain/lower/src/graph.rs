//! Walks over graphs of blocks and of functions.

use std::collections::BTreeSet;

/// The nodes that the roots lead to, each before its successors except around a cycle.
pub fn reverse_postorder<N: Copy + Ord>(
    roots: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> Vec<N>,
) -> Vec<N> {
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    let mut path = vec![(None, Vec::from_iter(roots))];
    while let Some((node, pending)) = path.last_mut() {
        match pending.pop() {
            Some(next) if seen.insert(next) => path.push((Some(next), successors(next))),
            Some(_) => {}
            None => {
                order.extend(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The roots and the nodes that they lead to.
pub fn reachable<N: Copy + Ord>(
    roots: impl IntoIterator<Item = N>,
    successors: impl Fn(N) -> Vec<N>,
) -> BTreeSet<N> {
    reverse_postorder(roots, successors).into_iter().collect()
}
