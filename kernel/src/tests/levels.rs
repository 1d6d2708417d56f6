//! An identifier has the level of the highest state that reaches it, or else is collected.

use rstest::rstest;

use super::{Tiny, toy};
use crate::heap::Globals;
use crate::{Identifier, Impasse, Level, Stored, Symbol, Word};

/// An agent with three states and a dozen free cells, and those states from the top down.
fn stack<W: Word>() -> (Tiny<W>, [W; 3]) {
    let mut agent = toy::agent::<W>(&[]);
    let top = agent.get(Globals::states().head());
    let [middle, bottom] = [(); 2].map(|()| agent.push_state(Impasse::STATE_NO_CHANGE));
    let ids = [top, middle, bottom].map(|state| agent.get(state.id()).word());
    agent.commit();
    agent.leave(12);
    (agent, ids)
}

impl<W: Word> Tiny<W> {
    fn join_up(&mut self, id: W, value: W) -> W {
        self.add_input(id, Symbol::<W>::item().0, value)
    }

    fn child(&mut self, id: W) -> W {
        self.join_up(id, W::ZERO)
    }

    fn cut(&mut self, id: W, value: W) {
        self.remove_input(id, Symbol::<W>::item().0, value);
    }

    /// Where these identifiers are once the changes have settled.
    fn depths<const N: usize>(&mut self, ids: [W; N]) -> [i16; N] {
        self.commit();
        ids.map(|id| self.get(Identifier::from_word(id).level()).depth())
    }
}

#[rstest]
fn a_higher_link_promotes_all_below_it_until_it_goes<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let (mut agent, [top, middle, bottom]) = stack::<W>();
    let a = agent.child(bottom);
    let b = agent.child(a);
    assert_eq!(agent.depths([a, b]), [3, 3]);
    agent.join_up(middle, a);
    assert_eq!(agent.depths([a, b]), [2, 2]);
    agent.join_up(top, b);
    assert_eq!(agent.depths([a, b]), [2, 1]);
    agent.cut(middle, a);
    assert_eq!(agent.depths([a, b]), [3, 1]);
    agent.cut(top, b);
    assert_eq!(agent.depths([a, b]), [3, 3]);
}

#[rstest]
fn a_state_keeps_its_level<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let (mut agent, [top, _, bottom]) = stack::<W>();
    let local = agent.child(bottom);
    agent.join_up(top, bottom);
    assert_eq!(agent.depths([bottom, local]), [3, 3]);
}

#[rstest]
fn a_ring_lives_by_any_link_and_goes_with_the_last<W: Word>(#[values(0_i16, 0_i64)] _width: W) {
    let (mut agent, [top, middle, _]) = stack::<W>();
    let before = agent.cells_in_use();
    let a = agent.child(top);
    let b = agent.child(a);
    agent.join_up(b, a);
    agent.join_up(middle, b);
    assert_eq!(agent.depths([a, b]), [1, 1]);
    agent.cut(top, a);
    assert_eq!(agent.depths([a, b]), [2, 2]);
    agent.cut(middle, b);
    agent.commit();
    assert_eq!(agent.cells_in_use(), before);
}

#[rstest]
fn a_substate_takes_with_it_only_what_no_higher_state_reaches<W: Word>(
    #[values(0_i16, 0_i64)] _width: W,
) {
    let (mut agent, [top, _, bottom]) = stack::<W>();
    let (result, local) = (agent.child(bottom), agent.child(bottom));
    agent.join_up(top, result);
    // Held, its record stays to be read.
    agent.hold(Symbol(local));
    agent.cut_below(Level::TOP);
    assert_eq!(agent.depths([result, local]), [1, Level::UNKNOWN.depth()]);
}
