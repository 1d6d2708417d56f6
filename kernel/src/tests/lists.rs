//! Cells, and the lists that run through them.

use std::vec::Vec;

use rstest::rstest;

use super::{Tiny, toy};
use crate::heap::Link;
use crate::{Fault, List, Stored, Word};

record! {
    Item {
        number: i16 = 1,
    }
    links {
        SINGLE = 0,
        DOUBLE = 2 back 8,
    }
}

type Items<W> = List<W, Item<W>>;

/// The list 1, 2, 3 and its items, which with its head fill the heap.
fn three<W: Word>(link: Link) -> (Tiny<W>, Items<W>, [Item<W>; 3]) {
    let mut agent = toy::agent(&[]);
    agent.leave(4);
    let list = List::at(agent.allocate::<Item<W>>().word(), 0, link);
    let [c, b, a] = [3, 2, 1].map(|number| {
        let item: Item<W> = agent.allocate();
        agent.set(item.number(), number);
        agent.push(list, item);
        item
    });
    (agent, list, [a, b, c])
}

fn numbers<W: Word>(agent: &Tiny<W>, list: Items<W>) -> Vec<i16> {
    Vec::from_iter(agent.iter(list).map(|item| agent.get(item.number())))
}

#[rstest]
#[case::first(0, [2, 3])]
#[case::middle(1, [1, 3])]
#[case::last(2, [1, 2])]
fn a_record_leaves_from_any_place<W: Word>(
    #[case] place: usize,
    #[case] rest: [i16; 2],
    #[values(SINGLE, DOUBLE)] link: Link,
    #[values(0_i16, 0_i64)] _width: W,
) {
    let (mut agent, list, items) = three::<W>(link);
    assert!(agent.remove(list, items[place]));
    assert!(!agent.remove(list, items[place]));
    assert_eq!(numbers(&agent, list), rest);

    // The others' links are still right.
    agent.push(list, items[place]);
    for item in items {
        agent.take(list, item);
    }
    assert!(agent.is_empty(list));
}

#[rstest]
fn a_walk_survives_freeing_the_record_in_hand<W: Word>(
    #[values(SINGLE, DOUBLE)] link: Link,
    #[values(0_i16, 0_i64)] _width: W,
) {
    let (mut agent, list, items) = three::<W>(link);
    let (mut walk, mut seen) = (agent.walk(list), Vec::new());
    while let Some(item) = walk.next(&agent) {
        agent.take(list, item);
        agent.free(item);
        seen.push(item);
    }
    assert_eq!(seen, items);
    assert_eq!(agent.pop(list), None);
}

#[rstest]
fn the_rest_of_a_list_is_a_list<W: Word>(
    #[values(SINGLE, DOUBLE)] link: Link,
    #[values(0_i16, 0_i64)] _width: W,
) {
    let (mut agent, list, [a, b, c]) = three::<W>(link);
    assert_eq!(agent.pop(list.after(a)), Some(b));
    agent.push(list.after(c), b);
    assert_eq!(numbers(&agent, list), [1, 3, 2]);
}

#[rstest]
fn a_full_heap_faults_until_a_cell_is_freed<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let (mut agent, list, [a, ..]) = three::<W>(SINGLE);
    let fault = agent.fault_of(|agent| agent.allocate::<Item<W>>());
    assert_eq!(fault, Some(Fault::OutOfMemory));

    agent.pop(list);
    agent.free(a);
    assert_eq!(agent.allocate::<Item<W>>(), a);
    assert_eq!(agent.get(a.number()), 0);
}
