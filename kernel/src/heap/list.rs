//! Lists that run through the records themselves.

use core::marker::PhantomData;

use crate::{Agent, Machine, Place, Stored, Word};

/// The words by which a record belongs to a list.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    next: i16,
    back: Option<i16>,
}

impl Link {
    /// Word `next` leads to the next record. Removal searches the list.
    pub const fn by(next: i16) -> Self {
        Self { next, back: None }
    }

    /// Where [`Word::INDEXED`] holds, word `back` also has the address of the word that leads
    /// here, so that removal needs no search.
    pub const fn and_back(self, back: i16) -> Self {
        Self {
            back: Some(back),
            ..self
        }
    }

    #[inline(always)]
    fn back<W: Word>(self) -> Option<i16> {
        self.back.filter(|_| W::INDEXED)
    }
}

/// A list of records, newest first.
#[derive(Clone, Copy)]
pub struct List<W, T> {
    head: Place<W, T>,
    link: Link,
}

impl<W: Word, T: Stored<W>> List<W, T> {
    #[inline(always)]
    pub(crate) fn at(record: W, index: i16, link: Link) -> Self {
        Self {
            head: Place::at(record, index),
            link,
        }
    }

    /// The word that holds the first record.
    #[inline(always)]
    pub fn head(self) -> Place<W, T> {
        self.head
    }

    /// The part of this list that follows `record`.
    #[inline(always)]
    pub(crate) fn after(self, record: T) -> Self {
        Self::at(record.word(), self.link.next, self.link)
    }

    /// Gives the first record, and becomes the part after it. That record must then stay in the list.
    #[inline(always)]
    pub(crate) fn next<M: Machine<Word = W>>(&mut self, agent: &Agent<M>) -> Option<T> {
        let record = agent.first(*self)?;
        *self = self.after(record);
        Some(record)
    }
}

/// A walk along a list. It keeps one record ahead, so the current one may be removed.
pub(crate) struct Cursor<W, T> {
    ahead: W,
    next: i16,
    record: PhantomData<T>,
}

impl<W: Word, T: Stored<W>> Cursor<W, T> {
    /// The next record.
    #[inline(always)]
    pub fn next<M: Machine<Word = W>>(&mut self, agent: &Agent<M>) -> Option<T> {
        let record = self.ahead;
        if record == W::ZERO {
            return None;
        }
        self.ahead = agent.machine.load_field(record, self.next);
        Some(T::from_word(record))
    }
}

impl<W: Word, M: Machine<Word = W>> Agent<M> {
    /// Starts a walk along `list`.
    #[inline(always)]
    pub(crate) fn walk<T: Stored<W>>(&self, list: List<W, T>) -> Cursor<W, T> {
        Cursor {
            ahead: self.get(list.head).word(),
            next: list.link.next,
            record: PhantomData,
        }
    }

    /// The records of `list`.
    #[inline(always)]
    pub(crate) fn iter<T: Stored<W>>(&self, mut list: List<W, T>) -> impl Iterator<Item = T> {
        core::iter::from_fn(
            #[inline(always)]
            move || list.next(self),
        )
    }

    /// The first record of `list` that is `wanted`, or null.
    #[inline(always)]
    pub(crate) fn find<T: Stored<W>>(&self, mut list: List<W, T>, wanted: impl Fn(T) -> bool) -> T {
        loop {
            let record = self.get(list.head);
            if record.word() == W::ZERO || wanted(record) {
                return record;
            }
            list = list.after(record);
        }
    }

    #[inline(always)]
    pub(crate) fn first<T: Stored<W>>(&self, list: List<W, T>) -> Option<T> {
        Some(self.get(list.head)).filter(|record| record.word() != W::ZERO)
    }

    #[inline(always)]
    pub(crate) fn is_empty<T: Stored<W>>(&self, list: List<W, T>) -> bool {
        self.get(list.head).word() == W::ZERO
    }

    #[inline(always)]
    pub(crate) fn push<T: Stored<W>>(&mut self, list: List<W, T>, record: T) {
        let rest = self.get(list.head);
        let next = list.after(record).head;
        self.set(next, rest);
        self.set(list.head, record);
        if let Some(back) = list.link.back::<W>() {
            self.set_backs(
                back,
                (record.word(), list.head.address()),
                (rest.word(), next.address()),
            );
        }
    }

    #[inline(always)]
    pub(crate) fn pop<T: Stored<W>>(&mut self, list: List<W, T>) -> Option<T> {
        let record = self.first(list)?;
        self.bypass(list.head.address(), record.word(), list.link);
        Some(record)
    }

    /// Takes `record` out of `list`, in which it must be. This is quicker than [`Agent::remove`].
    #[inline(always)]
    pub(crate) fn take<T: Stored<W>>(&mut self, mut list: List<W, T>, record: T) {
        let leader = if let Some(back) = list.link.back::<W>() {
            self.machine.load_field(record.word(), back)
        } else {
            while self.get(list.head).word() != record.word() {
                list = list.after(self.get(list.head));
            }
            list.head.address()
        };
        self.bypass(leader, record.word(), list.link);
    }

    /// Takes `record` out of `list`, and tells whether it was there. A record with a back link
    /// leaves whichever list it is in.
    #[inline(always)]
    pub(crate) fn remove<T: Stored<W>>(&mut self, list: List<W, T>, record: T) -> bool {
        let record = record.word();
        let Some(back) = list.link.back::<W>() else {
            return self.search_and_remove(list.head.address(), record, 2 * list.link.next);
        };
        let leader = self.machine.load_field(record, back);
        if leader != W::ZERO {
            self.bypass(leader, record, list.link);
        }
        leader != W::ZERO
    }

    /// The same, with the search written out where it is called.
    #[inline(always)]
    pub(crate) fn remove_quickly<T: Stored<W>>(&mut self, list: List<W, T>, record: T) -> bool {
        match list.link.back::<W>() {
            Some(_) => self.remove(list, record),
            None => self.search(list.head.address(), record.word(), 2 * list.link.next),
        }
    }

    #[inline(always)]
    fn bypass(&mut self, leader: W, record: W, link: Link) {
        let rest = self.machine.load_field(record, link.next);
        self.machine.store(leader, rest);
        if let Some(back) = link.back::<W>() {
            self.set_backs(back, (record, W::ZERO), (rest, leader));
        }
    }

    /// Gives `record` and `rest` their leaders. If `rest` is null its store goes to `record` and is
    /// overwritten, which is quicker than a branch that cannot be predicted.
    #[inline(always)]
    fn set_backs(&mut self, back: i16, (record, own): (W, W), (rest, leader): (W, W)) {
        let rest = core::hint::select_unpredictable(rest == W::ZERO, record, rest);
        self.machine.store_field(rest, back, leader);
        self.machine.store_field(record, back, own);
    }

    #[inline(never)]
    fn search_and_remove(&mut self, leader: W, record: W, next: i16) -> bool {
        self.search(leader, record, next)
    }

    #[inline(always)]
    fn search(&mut self, mut leader: W, record: W, next: i16) -> bool {
        loop {
            let member = self.machine.load(leader);
            if member == record {
                let rest = self.machine.load(record.offset(next));
                self.machine.store(leader, rest);
                return true;
            }
            if member == W::ZERO {
                return false;
            }
            leader = member.offset(next);
        }
    }
}
