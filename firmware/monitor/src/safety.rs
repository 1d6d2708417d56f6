//! The watch on the keys, the battery and the host. It runs in an interrupt, about 30 times a
//! second, so it can cut the motors in the middle of any decision.

use crate::devices::{self, motors, wiring};
use crate::frame::WHITENING;
use crate::protocol::RESET;
use crate::{Board, Flag, Key, Shared, globals};

/// While the devices are on, every so many beats are a look.
const BEATS_A_LOOK: u8 = 16;
const LOOKS_A_SECOND: u16 = 32;
/// Motors under a host's control coast when it has been silent for so many looks: three seconds.
const PATIENCE: u16 = 100;
/// A board with nothing to do switches off after so many looks: fifteen minutes.
const IDLE_LIMIT: u16 = 27_500;
/// Below these voltages LEGO's own firmware stops the motors, and sleeps to keep its memory.
const LOW_MILLIVOLTS: i16 = 6700;
const FLAT_MILLIVOLTS: i16 = 6300;

globals! {
    /// The deployed agent is running by itself.
    static UNTETHERED: Flag = Flag::new();
    static BEATS: Shared<u8> = Shared::new(0);
    /// The key that was down at the last look. Looks are far enough apart to miss a key's bounce.
    pub static HELD: Shared<Option<Key>> = Shared::new(None);
    /// The last press of On-Off or Run.
    static PRESSED: Shared<Option<Key>> = Shared::new(None);
    /// The looks since a host, a key or a running agent last had a use for the board.
    static IDLE: Shared<u16> = Shared::new(0);
    /// The mean of about a quarter of a second, which a motor's start hardly moves. 0 is unknown.
    pub static MILLIVOLTS: Shared<i16> = Shared::new(0);
}

/// The devices' work for one beat. A board calls it from the interrupt of [`Board::set_beating`].
#[inline(always)]
pub fn beat<B: Board>() {
    let beats = BEATS.get().wrapping_add(1);
    BEATS.set(beats);
    // An agent that has only raw sensors and motors at full power pays for nothing but the looks.
    if beats.is_multiple_of(BEATS_A_LOOK) {
        look::<B>();
    } else if wiring::has_names() {
        motors::pulse::<B>();
    }
    if wiring::has_names() {
        devices::advance::<B>();
    }
}

/// Looks at the keys and the battery, unless the beat does. A board calls it from an interrupt.
#[inline(always)]
pub fn watch<B: Board>() {
    if !devices::are_on() {
        look::<B>();
    }
}

/// Takes a byte that came while the monitor was at work, and so would be lost. A host that does not
/// wait for its reply is sending a reset, and wants the motors stopped.
#[inline(always)]
pub fn interject(byte: u8) {
    if byte == RESET ^ WHITENING {
        motors::ALLOWED.set(false);
    }
}

#[inline(never)]
fn look<B: Board>() {
    if let Some(now) = B::millivolts() {
        let mean = MILLIVOLTS.get();
        MILLIVOLTS.set(if mean == 0 {
            now
        } else {
            mean + ((now - mean) >> 3)
        });
    }
    let mut idle = IDLE.get().wrapping_add(1);
    let key = B::key();
    if matches!(key, Some(Key::OnOff | Key::Run)) {
        motors::ALLOWED.set(false);
        if HELD.get().is_none() {
            PRESSED.set(key);
            idle = 0;
        }
    }
    HELD.set(key);
    if is_battery_low() {
        motors::ALLOWED.set(false);
    }
    if is_untethered() {
        idle = 0;
    }
    IDLE.set(idle);
    motors::ABANDONED.set(idle >= PATIENCE);
    motors::pulse::<B>();
}

pub fn is_untethered() -> bool {
    UNTETHERED.is_raised()
}

pub fn set_untethered(untethered: bool) {
    UNTETHERED.set(untethered);
}

pub fn is_host_gone() -> bool {
    IDLE.get() >= LOOKS_A_SECOND
}

pub fn host_answered() {
    IDLE.set(0);
}

#[inline(always)]
pub fn is_battery_low() -> bool {
    is_battery_below(LOW_MILLIVOLTS)
}

#[inline(never)]
fn is_battery_below(millivolts: i16) -> bool {
    let mean = MILLIVOLTS.get();
    mean != 0 && mean < millivolts
}

/// The key of the last press, once it has been let go.
#[inline(never)]
fn released() -> Option<Key> {
    PRESSED.get().filter(|_| HELD.get().is_none())
}

/// Whether Run has been pressed and let go since the last call.
#[inline(never)]
pub fn take_run() -> bool {
    let is_released = released() == Some(Key::Run);
    if is_released {
        PRESSED.set(None);
    }
    is_released
}

#[inline(never)]
pub fn must_sleep() -> bool {
    released() == Some(Key::OnOff) || IDLE.get() >= IDLE_LIMIT || is_battery_below(FLAT_MILLIVOLTS)
}

/// Switches off, and returns when switched on again.
pub fn sleep<B: Board>() {
    B::power_off();
    // The key that woke the board is still down, and that is no new press.
    HELD.set(Some(Key::OnOff));
    PRESSED.set(None);
    IDLE.set(0);
    MILLIVOLTS.set(0);
}
