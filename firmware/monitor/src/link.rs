//! A stream of commands and a stream of answers, carried by requests and their replies.
//!
//! The monitor works on a request until it has used all of it or filled the reply. The reply says
//! how much was used, and the host sends the rest again. A request with the number of the last one
//! gets the same reply and does nothing, so a retry never runs twice.

use crate::frame::{BUSY, Frame, MAX_LENGTH};
use crate::protocol::{REPLY, RESET, SEQUENCE, Sink, Source};
use crate::{Board, globals, safety};
use core::cell::Cell;
use core::convert::Infallible;
use core::marker::PhantomData;

globals! {
    static REQUEST: Frame = Frame::new();
    static ANSWER: Frame = Frame::new();
    /// The payload bytes of the request that have been taken.
    static USED: Cell<u8> = Cell::new(0);
    /// The request has not had its reply yet.
    static OWED: Cell<bool> = Cell::new(false);
}

/// The two streams. Either may wait for the host.
pub struct Link<B>(PhantomData<B>);

pub fn link<B>() -> Link<B> {
    Link(PhantomData)
}

impl<B: Board> Sink for Link<B> {
    #[inline(never)]
    fn put(&mut self, byte: u8) {
        if ANSWER.length() == MAX_LENGTH {
            exchange::<B>();
        }
        ANSWER.push(byte);
    }
}

impl<B: Board> Source for Link<B> {
    type Error = Infallible;

    #[inline(never)]
    fn take(&mut self) -> Result<u8, Infallible> {
        while !has_more() {
            exchange::<B>();
        }
        USED.set(USED.get() + 1);
        Ok(REQUEST.get(USED.get().into()))
    }
}

/// Whether a reset is waiting for its answer.
pub fn was_reset() -> bool {
    OWED.get() && ANSWER.get(0) == RESET | REPLY
}

/// Whether the present request has bytes that have not been taken.
#[inline(never)]
pub fn has_more() -> bool {
    OWED.get() && usize::from(USED.get()) + 1 < REQUEST.length()
}

/// Forgets the host, which is not heard again until it sends a reset.
pub fn close() {
    OWED.set(false);
    ANSWER.set(0, 0);
    REQUEST.clear();
}

/// Replies to the present request, and waits for the next.
#[inline(never)]
fn exchange<B: Board>() {
    loop {
        poll::<B>(true);
        if OWED.get() {
            return;
        }
    }
}

/// Replies to the present request, then takes a byte from the line and tells whether there was one.
/// If that completes a reset, or if the board must sleep, it restarts the monitor instead.
#[inline(never)]
pub fn poll<B: Board>(wait: bool) -> bool {
    if OWED.replace(false) {
        ANSWER.set(1, USED.get());
        reply::<B>();
    }
    if safety::must_sleep() {
        B::restart();
    }
    let Some(byte) = B::receive(wait) else {
        return false;
    };
    if REQUEST.receive(byte) {
        // Before the first reset `last` is no request's header, and nor is the one after it.
        let (header, last) = (REQUEST.get(0), ANSWER.get(0) ^ REPLY);
        match header {
            REPLY.. => REQUEST.clear(),
            _ if header == RESET || header == last.wrapping_add(1) & (SEQUENCE | REPLY) => {
                accept::<B>(header);
            }
            _ if header == last => reply::<B>(),
            _ => REQUEST.clear(),
        }
    }
    true
}

#[inline(never)]
fn reply<B: Board>() {
    ANSWER.emit(B::send);
    REQUEST.clear();
    safety::host_answered();
}

fn accept<B: Board>(header: u8) {
    B::send(BUSY);
    USED.set(0);
    OWED.set(true);
    ANSWER.clear();
    ANSWER.push(header | REPLY);
    ANSWER.push(0);
    if header == RESET {
        B::restart();
    }
}
