//! The seconds of running, and what is counted down: timers, a tone, and a pause on the line.

use crate::names::MOST_TIMERS;
use crate::{Board, Shared, globals};
use core::cell::Cell;

/// Parts of a second are counted in units of so many microseconds.
const UNIT: u16 = 16;
const SECOND: u16 = (1_000_000 / UNIT as u32) as u16;

pub struct Countdown {
    /// The command that it belongs to, or 0.
    pub command: Cell<i16>,
    beats: Shared<u16>,
}

globals! {
    pub static SECONDS: Shared<i16> = Shared::new(0);
    static FRACTION: Shared<u16> = Shared::new(0);
    static COUNTDOWNS: [Countdown; MOST_TIMERS + 2] =
        [const { Countdown { command: Cell::new(0), beats: Shared::new(0) } }; MOST_TIMERS + 2];
}

/// The speaker sounds for as long as this one runs.
pub fn tone() -> &'static Countdown {
    &COUNTDOWNS[MOST_TIMERS]
}

/// No message is sent for as long as this one runs.
pub fn pause() -> &'static Countdown {
    &COUNTDOWNS[MOST_TIMERS + 1]
}

/// The countdown of a command. That of 0 is a free one, and a timer's if there is any.
#[inline(never)]
pub fn of(command: i16) -> Option<&'static Countdown> {
    COUNTDOWNS.iter().find(|it| it.command.get() == command)
}

/// Frees the countdown of a command, if it has one.
#[inline(never)]
pub fn cancel(command: i16) {
    if let Some(countdown) = of(command) {
        countdown.free();
    }
}

impl Countdown {
    /// It ends within one beat of the time, early or late.
    #[inline(never)]
    pub fn start<B: Board>(&self, command: i16, ms: u16) {
        self.command.set(command);
        let beats_in_256_ms = const { (256_000 / B::BEAT_MICROSECONDS as u32) as u8 };
        let beats = (u32::from(ms) * u32::from(beats_in_256_ms)) >> 8;
        self.beats.set(beats as u16 + 1);
    }

    pub fn is_running(&self) -> bool {
        self.beats.get() != 0
    }

    pub fn is_for_timers(&self) -> bool {
        core::ptr::from_ref(self) < tone()
    }

    #[inline(never)]
    pub fn free(&self) {
        self.command.set(0);
        self.beats.set(0);
    }
}

pub fn reset() {
    SECONDS.set(0);
    FRACTION.set(0);
    COUNTDOWNS.iter().for_each(Countdown::free);
}

pub fn advance<B: Board>() {
    let beat = B::BEAT_MICROSECONDS / UNIT;
    let mut fraction = FRACTION.get();
    if fraction >= SECOND - beat {
        fraction = fraction.wrapping_sub(SECOND);
        SECONDS.set(SECONDS.get().wrapping_add(1));
    }
    FRACTION.set(fraction.wrapping_add(beat));
    for countdown in COUNTDOWNS.iter() {
        if let Some(beats) = countdown.beats.get().checked_sub(1) {
            countdown.beats.set(beats);
        }
    }
    if !tone().is_running() {
        B::hush();
    }
}
