//! A stream of commands and a stream of answers, carried by requests and their replies.
//!
//! The monitor works on a request until it has used all of it or filled the reply. The reply says
//! how much was used, and the host sends the rest again. A request with the number of the last one
//! gets the same reply and does nothing, so a retry never runs twice.

use crate::frame::{BUSY, Frame, MAX_LENGTH};
use crate::protocol::{REPLY, RESET, SEQUENCE, Sink, Source};
use crate::{Board, globals, robot};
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
        while !OWED.get() || usize::from(USED.get()) + 1 >= REQUEST.length() {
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

/// Replies to the present request, and waits for the next. If that is a reset, it restarts the
/// monitor instead of returning.
#[inline(never)]
fn exchange<B: Board>() {
    let mut reply = OWED.replace(false);
    if reply {
        ANSWER.set(1, USED.get());
    }
    loop {
        if reply {
            ANSWER.emit(B::send);
        }
        let header = receive::<B>();
        // Before the first reset this is no reply's header, and so matches no request.
        let last = ANSWER.get(0) ^ REPLY;
        if header == RESET || header == last.wrapping_add(1) & (SEQUENCE | REPLY) {
            return accept::<B>(header);
        }
        reply = header == last;
    }
}

/// Waits for a request, and returns its header. The robot has the time between.
fn receive<B: Board>() -> u8 {
    loop {
        REQUEST.clear();
        loop {
            match B::receive(!robot::is_running()) {
                Some(byte) if REQUEST.receive(byte) => break,
                Some(_) => {}
                None => robot::turn::<B>(),
            }
        }
        if REQUEST.get(0) & REPLY == 0 {
            return REQUEST.get(0);
        }
    }
}

fn accept<B: Board>(header: u8) {
    B::send(BUSY);
    robot::host_spoke::<B>();
    USED.set(0);
    OWED.set(true);
    ANSWER.clear();
    ANSWER.push(header | REPLY);
    ANSWER.push(0);
    if header == RESET {
        B::restart();
    }
}
