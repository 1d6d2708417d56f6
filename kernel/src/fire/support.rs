//! The level of an instantiation, and whether it has i-support or o-support.

use super::{Instantiation, Work};
use crate::heap::Globals;
use crate::{Agent, Clause, Identifier, Level, List, Machine, PreferenceKind, ProductionKind};
use crate::{Symbol, Token, Word};

/// The lowest state among some conditions, and its operator if they test that.
#[derive(Clone, Copy)]
pub(crate) struct Tested<W> {
    level: Level,
    operator: Symbol<W>,
}

impl<W: Word> Tested<W> {
    pub const NOTHING: Self = Self {
        level: Level(0),
        operator: Symbol::NULL,
    };

    /// Conditions that test no state fire at `level`.
    #[inline(always)]
    pub fn or_at(&mut self, level: Level) {
        if self.level == Self::NOTHING.level {
            self.level = level;
        }
    }

    /// Soar judges a new chunk by its variables, so it never sees one augment the operator.
    #[inline(always)]
    pub fn hide_operator(&mut self) {
        if !self.operator.is_null() {
            self.operator = Symbol::proposal();
        }
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Adds the element that one more condition matched.
    #[inline(always)]
    pub(crate) fn note_tested(
        &self,
        tested: &mut Tested<W>,
        [id, attribute, value]: [Symbol<W>; 3],
    ) {
        let id = Identifier::from_symbol(if attribute == Symbol::goal() {
            value
        } else {
            id
        });
        if !self.is_state(id) {
            return;
        }
        let level = self.get(id.level());
        if level > tested.level {
            *tested = Tested {
                level,
                ..Tested::NOTHING
            };
        }
        if level == tested.level && attribute == Symbol::operator() {
            tested.operator = value;
        }
    }

    /// While there is no substate, most rules need no look at their match.
    #[inline(always)]
    pub(super) fn classify(&self, instantiation: Instantiation<W>) -> Work {
        if self.get(Globals::bottom()) == Level::TOP {
            match self.get(self.get(instantiation.production()).kind()) {
                ProductionKind::I_SUPPORTED => return Work::elaborating(Level::TOP),
                ProductionKind::APPLICATION if self.is_only_an_operator() => {
                    return Work::elaborating(Level::TOP).applying();
                }
                _ => {}
            }
        }
        self.classify_match(instantiation)
    }

    /// Whether the top state's operator is an identifier to which only its proposal and its
    /// selection lead. No application can then be elaborating it.
    #[inline(always)]
    fn is_only_an_operator(&self) -> bool {
        let selection = self.get(self.get(Globals::<W>::states().head()).operator());
        !selection.is_null()
            && (self.get(selection.value()).as_identifier())
                .is_some_and(|it| self.has_two_links(it))
    }

    #[inline(never)]
    pub(super) fn classify_match(&self, instantiation: Instantiation<W>) -> Work {
        let mut tested = Tested {
            level: Level::TOP,
            ..Tested::NOTHING
        };
        let mut token = instantiation.token();
        while !token.is_null() {
            let element = self.get(token.element());
            // Once the lowest state is known to be tested, only its operator can matter.
            if !element.is_null()
                && (self.get(element.attribute()) == Symbol::operator()
                    || tested.level != self.get(Globals::bottom()))
            {
                self.note_tested(&mut tested, self.triple(element));
            }
            token = self.get(token.parent());
        }
        let production = self.get(instantiation.production());
        match self.get(production.kind()) {
            ProductionKind::I_SUPPORTED => Work::elaborating(tested.level),
            ProductionKind::O_SUPPORTED => Work::elaborating(tested.level).applying(),
            _ => self.work_of(tested, production.actions(), instantiation.token()),
        }
    }

    /// Actions have o-support if they follow from the operator and make a preference, unless one
    /// of them elaborates that operator or proposes another.
    pub(crate) fn work_of(
        &self,
        tested: Tested<W>,
        actions: List<W, Clause<W>>,
        token: Token<W>,
    ) -> Work {
        let i_supported = Work::elaborating(tested.level);
        let mut work = i_supported;
        if tested.operator.is_null() {
            return work;
        }
        for action in self.iter(actions) {
            if !self.get(action.kind()).makes_preference() {
                continue;
            }
            let target = self.target(action, token);
            let proposes = self.get(action.attribute()) == Symbol::operator()
                && self.get(action.preference()).without_hints() == PreferenceKind::ACCEPTABLE
                && target.as_identifier().is_some_and(|id| self.is_state(id));
            if proposes || target == tested.operator {
                return i_supported;
            }
            work = work.applying();
        }
        work
    }

    /// The symbol that an action augments, or null if that is new or there is none.
    pub(super) fn target(&self, action: Clause<W>, token: Token<W>) -> Symbol<W> {
        match self.get(action.id()) {
            id if id.is_new_identifier() => Symbol::NULL,
            id => self.bound(id, token),
        }
    }
}
