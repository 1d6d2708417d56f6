//! The elements that the architecture gives a new state.

use super::{Impasse, State};
use crate::heap::Globals;
use crate::symbol::reserved;
use crate::{Agent, Clause, Identifier, Machine, Symbol, Word};

code! {
    /// Some of the attributes by which the architecture describes a state. Each is a bit.
    Descriptions {
        /// `^type`
        TYPE = 1,
        /// `^impasse`
        IMPASSE = 2,
        /// `^attribute`
        ATTRIBUTE = 4,
        /// `^choices`
        CHOICES = 8,
        /// `^quiescence`
        QUIESCENCE = 16,
        /// `^item-count`
        ITEM_COUNT = 32,
        /// `^superstate`, which every state has.
        SUPERSTATE = 64,
    }
}

impl Descriptions {
    /// Those whose names are `wanted`.
    pub fn named(wanted: impl Fn(&str) -> bool) -> Self {
        let all = [
            (Self::TYPE, "type"),
            (Self::IMPASSE, "impasse"),
            (Self::ATTRIBUTE, "attribute"),
            (Self::CHOICES, "choices"),
            (Self::QUIESCENCE, "quiescence"),
            (Self::ITEM_COUNT, "item-count"),
        ];
        Self(
            all.iter()
                .filter(|(_, name)| wanted(name))
                .map(|(it, _)| it.0)
                .fold(Self::SUPERSTATE.0, |all, bit| all | bit),
        )
    }
}

/// An element that the states of some impasses have.
struct Description {
    /// Its bit among the [`Descriptions`].
    which: u8,
    /// A bit for each of those impasses.
    impasses: u8,
    attribute: i16,
    /// Zero stands for the superstate.
    value: i16,
}

const fn of(impasse: Impasse) -> u8 {
    1 << impasse.0
}

const TOP: u8 = of(Impasse::NONE);
const OF_STATE: u8 = of(Impasse::STATE_NO_CHANGE);
const NO_CHANGE: u8 = OF_STATE | of(Impasse::OPERATOR_NO_CHANGE);
const SEVERAL: u8 = of(Impasse::TIE) | of(Impasse::CONFLICT);

macro_rules! descriptions {
    ($($which:ident $impasses:expr => $attribute:ident $value:expr,)*) => {
        &[$(Description {
            which: Descriptions::$which.0 as u8,
            impasses: $impasses,
            attribute: reserved::$attribute,
            value: $value,
        }),*]
    };
}

const DESCRIPTIONS: &[Description] = descriptions! {
    TYPE !0 => state_type reserved::state,
    SUPERSTATE TOP => superstate reserved::nil,
    SUPERSTATE !TOP => superstate 0,
    IMPASSE NO_CHANGE => impasse reserved::no_change,
    IMPASSE of(Impasse::TIE) => impasse reserved::tie,
    IMPASSE of(Impasse::CONFLICT) => impasse reserved::conflict,
    IMPASSE of(Impasse::CONSTRAINT_FAILURE) => impasse reserved::constraint_failure,
    ATTRIBUTE OF_STATE => attribute reserved::state,
    ATTRIBUTE !(TOP | OF_STATE) => attribute reserved::operator,
    CHOICES SEVERAL => choices reserved::multiple,
    CHOICES !(TOP | SEVERAL) => choices reserved::none,
    QUIESCENCE !TOP => quiescence reserved::t,
};

impl Impasse {
    /// The substate's `^attribute`.
    pub fn attribute<W: Word>(self) -> Symbol<W> {
        self.value_of(reserved::attribute)
    }

    /// The substate's `^impasse`.
    pub fn name<W: Word>(self) -> Symbol<W> {
        self.value_of(reserved::impasse)
    }

    fn value_of<W: Word>(self, attribute: i16) -> Symbol<W> {
        let mut all = DESCRIPTIONS.iter();
        let found = all.find(|it| it.attribute == attribute && it.impasses & of(self) != 0);
        Symbol(found.map_or(0, |it| it.value).into())
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Whether states have this description, which they do only if some rule could test it.
    #[inline(always)]
    pub(super) fn describes(&self, which: Descriptions) -> bool {
        self.get(Globals::descriptions()).0 & which.0 != 0
    }

    #[inline(always)]
    pub(super) fn describe(&mut self, id: Identifier<W>, impasse: Impasse, superstate: State<W>) {
        for it in DESCRIPTIONS {
            if it.impasses & of(impasse) != 0 && self.describes(Descriptions(it.which.into())) {
                let value = match it.value {
                    0 => self.get(superstate.id()).symbol(),
                    constant => Symbol(constant.into()),
                };
                self.give(id, Symbol(it.attribute.into()), value);
            }
        }
    }

    /// Has each new state given an element for every clause from `first` on, such as
    /// `^reward-link`. A null value is a new identifier. A clause whose `id` is not null puts its
    /// element on the value of the last one whose `id` was.
    pub fn furnish_states(&mut self, first: Clause<W>) {
        self.set(Globals::furniture().head(), first);
    }

    #[inline(always)]
    pub(super) fn furnish(&mut self, state: Identifier<W>) {
        let mut link = W::ZERO;
        let mut clauses = Globals::<W>::furniture();
        while let Some(clause) = clauses.next(self) {
            let on_state = self.get(clause.id()).is_null();
            let id = if on_state { state.symbol().0 } else { link };
            let value = self.add_input(
                id,
                self.get(clause.attribute()).0,
                self.get(clause.value()).0,
            );
            if on_state {
                link = value;
            }
        }
    }
}
