//! The commands on the output link: messages, tones and timers. Each is in hand until it has a
//! `^status`, or until the kernel tells the clock that it has been taken off the link.

use crate::devices::clock;
use crate::devices::wiring::word;
use crate::names::{Name, REST_MS};
use crate::{Board, agent};
use soarlet_kernel::Symbol;

/// Starts the new commands, oldest first, and gives a status to those that are done.
pub fn serve<B: Board>() {
    serve_all::<B>(Name::Send, word(Name::Send));
    serve_all::<B>(Name::Tone, word(Name::Tone));
    serve_all::<B>(Name::Timer, word(Name::Timer));
}

#[inline(never)]
fn serve_all<B: Board>(kind: Name, attribute: i16) {
    let mut command = 0;
    loop {
        command = super::outputs::value_after::<B>(attribute, command);
        if command == 0 {
            return;
        }
        if Symbol(command).as_identifier().is_some()
            && value::<B>(command, word(Name::Status)) == 0
            && let status @ 1.. = advance::<B>(kind, command) as u16
        {
            agent::change_input::<B>(command, word(Name::Status), 0, status as i16);
        }
    }
}

/// Gives the word of the status that a command has come to, or 0 for none yet.
#[inline(never)]
fn advance<B: Board>(kind: Name, command: i16) -> i16 {
    if let Some(countdown) = clock::of(command) {
        if countdown.is_running() {
            return 0;
        }
        countdown.free();
    } else if kind == Name::Send {
        let message = integer::<B>(command, word(Name::SentMessage));
        if !is_within(message, const { Name::SentMessage.bounds() }) {
            return word(Name::Error);
        } else if clock::pause().is_running() {
            return 0;
        }
        B::broadcast(message as u8);
        super::give_way::<B>(REST_MS);
    } else {
        return start::<B>(kind, command).map_or(word(Name::Error), |()| 0);
    }
    word(Name::Complete)
}

/// Starts a timer, or a tone if it is that tone's turn. It fails for one that is malformed.
#[inline(always)]
fn start<B: Board>(kind: Name, command: i16) -> Option<()> {
    let ms = u16::try_from(integer::<B>(command, word(Name::Ms))).ok()?;
    if kind == Name::Timer {
        let timer = clock::of(0).filter(|it| it.is_for_timers())?;
        timer.start::<B>(command, ms);
    } else {
        let hertz = integer::<B>(command, word(Name::Hz));
        is_within(hertz, const { Name::Hz.bounds() }).then_some(())?;
        if clock::tone().command.get() == 0 {
            clock::tone().start::<B>(command, ms);
            B::sound(hertz as u16);
        }
    }
    Some(())
}

#[inline(always)]
fn is_within(value: i16, (least, most): (i16, i16)) -> bool {
    least <= value && value <= most
}

#[inline(never)]
fn value<B: Board>(command: i16, attribute: i16) -> i16 {
    agent::value_after::<B>(command, attribute, 0)
}

/// The value of an attribute if that is an integer, or else -1, which no parameter can be.
#[inline(never)]
fn integer<B: Board>(command: i16, attribute: i16) -> i16 {
    let value = Symbol(value::<B>(command, attribute));
    value.as_integer().unwrap_or(-1)
}
