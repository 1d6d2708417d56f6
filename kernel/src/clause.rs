//! Clauses: the conditions, tests, actions and function calls that rules are made of.

use crate::learn::Derivation;
use crate::symbol::VARIABLE_TAG;
use crate::{Agent, Field, List, Machine, Place, Preference, PreferenceKind, Stored, Symbol, Word};

code! {
    /// What a clause is. An action that makes a preference has a [`PreferenceKind`] in its place.
    Kind {
        /// The test `id < value`. In this and the next five, each bit is an order that passes.
        LESS = 1,
        /// The test that `id` and `value` are one symbol.
        EQUAL = 2,
        /// The test `id <= value`.
        LESS_OR_EQUAL = 3,
        /// The test `id > value`.
        GREATER = 4,
        /// The test that `id` and `value` are different symbols.
        NOT_EQUAL = 5,
        /// The test `id >= value`.
        GREATER_OR_EQUAL = 6,
        /// The test that `id` and `value` are both integers, floats, constants or identifiers.
        SAME_TYPE = 7,
        /// A test that `id` is the `value` of one of the inner clauses.
        ONE_OF = 8,

        /// A condition. `id` is a binding, `attribute` and `value` are constants or null, and the
        /// inner clauses are its other tests.
        POSITIVE = 9,
        /// A condition like the positive one, which no element may match.
        NEGATIVE = 10,
        /// A condition that holds while its inner conditions have no match. It counts as one
        /// condition for the bindings after it, and as one before the first inner condition.
        CONJUNCTION = 11,
        /// In a derivation: a local element or preference, of which only the source matters.
        LOCAL = 12,

        /// The call `id + value`.
        ADD = 14,
        /// The call `id - value`.
        SUBTRACT = 15,
        /// The call `id * value`.
        MULTIPLY = 16,
        /// The call that divides `id` by `value`, and rounds toward zero.
        DIV = 17,
        /// The call for the remainder of that division.
        MOD = 18,
        /// The call for the size of `id`; `value` is any integer.
        ABS = 19,
        /// As the value of an action on the host, the call that copies all that `id` leads to.
        DEEP_COPY = 20,

        /// The action that adds `value` to the text being written.
        WRITE = -1,
        /// The action that ends that text.
        END_WRITE = -2,
        /// The action that ends the run after this wave.
        HALT = -3,
        /// The action that pauses the run after this decision.
        INTERRUPT = -4,
        /// The action that marks the state `value` for [`Learning`](crate::Learning).
        MARK_STATE = -5,
        /// The action that evaluates the call `value`, and drops the result.
        EVALUATE = -6,
    }
}

impl Kind {
    /// A call that only the [`Machine`] knows, by a number of its own. In firmware it faults.
    pub const fn machine_call(number: u8) -> Self {
        assert!(number < 100, "a kind must fit in a byte");
        Self(Self::DEEP_COPY.0 + 1 + number as i16)
    }

    /// Whether an action of this kind makes a preference.
    #[inline(always)]
    pub fn makes_preference(self) -> bool {
        self.0 > 0
    }
}

record! {
    /// A piece of a rule. It holds the identifiers among its operands.
    ///
    /// A permanent one is *short*: it ends after its `value`, and has no referent and nothing inside.
    pub Clause {
        /// What this is.
        pub kind: Kind = 1,
        /// The preference that this action makes.
        pub preference: PreferenceKind = 1 over kind,
        /// Of an action in a derivation: the preference that it made.
        pub(crate) made: Preference<W> = 1 over kind,
        /// The identifier, or the left operand.
        pub id: Symbol<W> = 2,
        /// The attribute.
        pub attribute: Symbol<W> = 3,
        /// The value, or the right operand.
        pub value: Symbol<W> = 4,
        /// The other operator of a binary preference, or the number of a numeric one.
        pub referent: Symbol<W> = 5,
        /// The firing behind this element or result.
        pub(crate) source: Derivation<W> = 6,
    }
    lists {
        /// The tests, alternatives or conditions inside. In an action it is all the calls, breadth
        /// first, so that nothing but evaluation recurses over them.
        pub inner: Clause<W> = 7 by NEXT,
        /// The clauses after this one.
        pub(crate) rest: Clause<W> = 0 by NEXT,
    }
    links {
        pub(crate) NEXT = 0 over rest,
    }
}

impl<W: Word> Clause<W> {
    /// In an action, the operand that stands for the value of this call.
    pub fn as_operand(self) -> Symbol<W> {
        Symbol(self.0.offset(VARIABLE_TAG))
    }

    /// The call that an action's operand stands for.
    #[inline(always)]
    pub fn from_operand(operand: Symbol<W>) -> Option<Self> {
        (operand.0 < W::ZERO && operand.is_variable()).then(|| Self::of_call(operand))
    }

    /// The same for an operand that is known to be a call.
    #[inline(always)]
    pub(crate) fn of_call(operand: Symbol<W>) -> Self {
        Self(operand.0.offset(-VARIABLE_TAG))
    }

    /// A stand-in for a clause before all of `list`. Only its `rest` may be used, which is `list`.
    #[inline(always)]
    pub(crate) fn before(list: List<W, Self>) -> Self {
        Self(list.head().address())
    }

    /// The operand for the attribute or the value of an element.
    #[inline(always)]
    pub(crate) fn field(self, field: Field) -> Place<W, Symbol<W>> {
        self.operand(2 * (field as i16 + 2))
    }

    /// The operand that [`Operands`] has reached.
    #[inline(always)]
    pub(crate) fn operand(self, distance: i16) -> Place<W, Symbol<W>> {
        Place::at(self.0.offset(distance), 0)
    }
}

/// Some of a clause's operands. It counts in addresses, which makes the brick's loops short.
pub(crate) struct Operands {
    distance: i16,
    step: i16,
    last: i16,
}

impl Operands {
    /// The identifier, attribute, value and referent.
    pub const ALL: Self = Self::words(2, 5, 1);
    /// The identifier and the value.
    pub const SIDES: Self = Self::words(2, 4, 2);
    /// Those of a short clause, last first, since values differ most often.
    const SHORT: Self = Self::words(4, 2, -1);
    pub const ATTRIBUTE_AND_VALUE: Self = Self::words(3, 4, 1);

    const fn without_referent(self) -> Self {
        Self {
            last: self.last - 2,
            ..self
        }
    }

    const fn words(first: i16, last: i16, step: i16) -> Self {
        Self {
            distance: 2 * (first - step),
            step: 2 * step,
            last: 2 * last,
        }
    }
}

impl Iterator for Operands {
    type Item = i16;

    #[inline(always)]
    fn next(&mut self) -> Option<i16> {
        if self.distance == self.last {
            return None;
        }
        self.distance += self.step;
        Some(self.distance)
    }
}

/// Rules out the calls, which would pass for identifiers, and most other operands.
#[inline(always)]
fn is_held<W: Word>(operand: Symbol<W>) -> bool {
    operand.may_be_identifier() && !operand.is_variable()
}

/// Whether two operands are the same, or are both calls, which are compared with their actions.
#[inline(always)]
fn is_like<W: Word>(a: Symbol<W>, b: Symbol<W>) -> bool {
    a == b || are_calls(a, b)
}

#[cfg_attr(for_size, inline(never))]
fn are_calls<W: Word>(a: Symbol<W>, b: Symbol<W>) -> bool {
    Clause::from_operand(a).is_some() && Clause::from_operand(b).is_some()
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Makes a clause of a rule, ahead of the clauses from `next` on. `kind` is a [`Kind`] or a
    /// [`PreferenceKind`], and the operands are identifier, attribute, value and referent.
    pub fn clause(
        &mut self,
        kind: impl Stored<W>,
        operands: [Symbol<W>; 4],
        inner: Clause<W>,
        next: Clause<W>,
    ) -> Clause<W> {
        let clause: Clause<W> = self.allocate();
        self.set(clause.kind(), Kind::from_word(kind.word()));
        for (at, operand) in Operands::ALL.zip(operands) {
            self.set(clause.operand(at), operand);
        }
        self.set(clause.inner().head(), inner);
        self.set(clause.rest().head(), next);
        clause
    }

    /// What a clause is that makes no preference. One byte tells that.
    #[inline(always)]
    pub(crate) fn kind_of(&self, clause: Clause<W>) -> Kind {
        Kind((self.get(clause.kind()).0 as i8).into())
    }

    /// The identifier, attribute and value of `clause`.
    #[inline(always)]
    pub(crate) fn operands(&self, clause: Clause<W>) -> [Symbol<W>; 3] {
        [
            self.get(clause.id()),
            self.get(clause.attribute()),
            self.get(clause.value()),
        ]
    }

    #[inline(always)]
    fn is_short(&self, clause: Clause<W>) -> bool {
        !W::INDEXED && self.is_permanent(clause)
    }

    /// The referent of an action, or null.
    #[inline(always)]
    pub(crate) fn referent_of(&self, action: Clause<W>) -> Symbol<W> {
        match self.is_short(action) {
            true => Symbol::NULL,
            false => self.get(action.referent()),
        }
    }

    /// The first of the clauses inside `clause`, or null.
    #[inline(always)]
    pub(crate) fn first_inside(&self, clause: Clause<W>) -> Clause<W> {
        match self.is_short(clause) {
            true => Clause::NULL,
            false => self.get(clause.inner().head()),
        }
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn new_clause(
        &mut self,
        kind: Kind,
        id: Symbol<W>,
        attribute: Symbol<W>,
        value: Symbol<W>,
    ) -> Clause<W> {
        let clause: Clause<W> = self.allocate();
        self.set(clause.kind(), kind);
        self.set(clause.id(), id);
        self.set(clause.attribute(), attribute);
        self.set(clause.value(), value);
        self.hold(id);
        self.hold(attribute);
        self.hold(value);
        clause
    }

    pub(crate) fn set_operand(&mut self, place: Place<W, Symbol<W>>, operand: Symbol<W>) {
        self.hold(operand);
        self.release(self.get(place));
        self.set(place, operand);
    }

    pub(crate) fn set_source(&mut self, clause: Clause<W>, source: Derivation<W>) {
        self.hold_derivation(source);
        self.set(clause.source(), source);
    }

    /// Gives each new action, from `action` on, the calls that its operands lead to. No call may be
    /// used twice.
    pub fn adopt_calls(&mut self, mut action: Clause<W>) {
        while !action.is_null() {
            self.list_calls(action, |_, call| call);
            action = self.get(action.rest().head());
        }
    }

    /// Lists the calls of `action` inside it, each replaced by what `take` makes of it.
    #[inline(always)]
    fn list_calls(&mut self, action: Clause<W>, take: impl Fn(&mut Self, Clause<W>) -> Clause<W>) {
        let (mut user, mut unread, mut end) = (action, action.inner(), action.inner());
        loop {
            for at in Operands::ALL {
                if let Some(call) = Clause::from_operand(self.get(user.operand(at))) {
                    let call = take(self, call);
                    self.set(user.operand(at), call.as_operand());
                    self.set(end.head(), call);
                    end = call.rest();
                }
            }
            let Some(call) = self.first(unread) else {
                return;
            };
            (user, unread) = (call, call.rest());
        }
    }

    /// A copy of one clause and all that is inside it, without its source.
    pub(crate) fn copy_clause(&mut self, original: Clause<W>) -> Clause<W> {
        let copy = self.copy_operands(original);
        if !self.first_inside(original).is_null() {
            self.copy_calls(copy);
            if self.is_empty(copy.inner()) {
                self.copy_clauses(self.get(original.inner().head()), copy.inner().head());
            }
        }
        copy
    }

    /// Kept apart, since its frame would be on the stack at each level of a nested clause.
    #[inline(never)]
    fn copy_calls(&mut self, copy: Clause<W>) {
        self.list_calls(copy, Self::copy_operands);
    }

    #[cfg_attr(for_size, inline(never))]
    fn copy_operands(&mut self, original: Clause<W>) -> Clause<W> {
        let copy: Clause<W> = self.allocate();
        self.set(copy.kind(), self.get(original.kind()));
        let operands = match self.is_short(original) {
            true => Operands::ALL.without_referent(),
            false => Operands::ALL,
        };
        for at in operands {
            let operand = self.get(original.operand(at));
            self.set(copy.operand(at), operand);
            if is_held(operand) {
                self.hold(operand);
            }
        }
        copy
    }

    /// Puts copies of the clauses from `original` on at the start of the list at `to`.
    pub(crate) fn copy_clauses(&mut self, mut original: Clause<W>, to: Place<W, Clause<W>>) {
        let mut to = Self::clauses_at(to);
        while !original.is_null() {
            let copy = self.copy_clause(original);
            self.push(to, copy);
            (original, to) = (self.get(original.rest().head()), copy.rest());
        }
    }

    /// Frees a clause that is in no list, and all that is inside it.
    pub(crate) fn free_clause(&mut self, clause: Clause<W>) {
        for at in Operands::ALL {
            let operand = self.get(clause.operand(at));
            if is_held(operand) {
                self.release(operand);
            }
        }
        self.release_derivation(self.get(clause.source()));
        while let Some(inner) = self.pop(clause.inner()) {
            self.free_clause(inner);
        }
        self.free(clause);
    }

    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn free_clauses(&mut self, head: Place<W, Clause<W>>) {
        while let Some(clause) = self.pop(Self::clauses_at(head)) {
            self.free_clause(clause);
        }
    }

    /// Appends `clause` to the list at `head`, or frees it and returns false if its equal is there.
    #[cfg_attr(for_speed, inline(always))]
    pub(crate) fn add_unique(&mut self, head: Place<W, Clause<W>>, clause: Clause<W>) -> bool {
        let mut list = Self::clauses_at(head);
        while let Some(other) = self.first(list) {
            if self.same_clause(other, clause) {
                self.free_clause(clause);
                return false;
            }
            list = other.rest();
        }
        self.push(list, clause);
        true
    }

    #[cfg_attr(for_speed, inline(always))]
    fn same_clause(&self, a: Clause<W>, b: Clause<W>) -> bool {
        for at in Operands::SHORT {
            if !is_like(self.get(a.operand(at)), self.get(b.operand(at))) {
                return false;
            }
        }
        (self.get(a.kind()).0 ^ self.get(b.kind()).0) & !PreferenceKind::HINTS == 0
            && is_like(self.referent_of(a), self.get(b.referent()))
            && (self.kind_of(a) != Kind::LOCAL || self.get(a.source()) == self.get(b.source()))
            && self.same_clauses(self.first_inside(a), self.get(b.inner().head()))
    }

    /// Whether the lists that start at `a` and at `b` are equal. Only the first may be short.
    pub(crate) fn same_clauses(&self, mut a: Clause<W>, mut b: Clause<W>) -> bool {
        while !a.is_null() && !b.is_null() && self.same_clause(a, b) {
            a = self.get(a.rest().head());
            b = self.get(b.rest().head());
        }
        a == b
    }

    #[inline(always)]
    pub(crate) fn clauses_at(head: Place<W, Clause<W>>) -> List<W, Clause<W>> {
        List::at(head.address(), 0, NEXT)
    }
}
