//! What the monitor needs of the hardware.

/// A board that the monitor runs on. It implements only the devices that it has.
///
/// One with keys, motors or a battery calls [`watch`](crate::watch) from an interrupt, about 30
/// times a second.
///
/// It must have RAM from the linker's `__heap_start` up to the top of the kernel's heap, and the
/// monitor must be its only thread.
pub trait Board {
    /// The processor's cycles in one tick of the timer.
    const CYCLES_PER_TICK: u8;

    /// The time between two calls of [`beat`](crate::beat): a multiple of 16, near 2,000.
    const BEAT_MICROSECONDS: u16 = 2000;

    /// Without one, a deployed agent runs whenever no host has spoken for a second.
    const HAS_RUN_KEY: bool = true;

    /// The address that the kernel's 16-bit handles count from.
    #[inline(always)]
    fn base() -> usize {
        0
    }

    /// Sends a byte to the host.
    ///
    /// If a board's line can fail, then from [`BUSY`](crate::frame::BUSY) until the next frame it
    /// repeats that byte several times a second while its timer runs.
    fn send(byte: u8);

    /// Takes a byte from the host. With `wait` it first sleeps until there is one, or for about
    /// 30 ms on a board with keys or motors.
    fn receive(wait: bool) -> Option<u8>;

    /// Starts the timer from zero.
    fn start_timer();

    /// The ticks since [`Board::start_timer`].
    fn stop_timer() -> u32;

    /// Empties the stack and calls [`run`](crate::run) again. Statics keep their values.
    fn restart() -> !;

    /// Whether the stack has outgrown its memory since the last call. A board on which that stops
    /// the processor need not look.
    fn stack_overran() -> bool {
        false
    }

    /// The battery's reading, from 0 to 1023.
    fn battery() -> u16 {
        0
    }

    /// The battery's voltage, if the board can measure it.
    fn millivolts() -> Option<i16> {
        None
    }

    /// Runs `work` with the interrupts held back that call [`beat`](crate::beat) and
    /// [`watch`](crate::watch). Outside those, sensors and battery are read only through this.
    #[inline(always)]
    fn atomically<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    /// Starts or stops an interrupt that calls [`beat`](crate::beat) every
    /// [`Board::BEAT_MICROSECONDS`]. Without it there are no timers, seconds or powers.
    fn set_beating(_on: bool) {}

    /// Reads sensor port 0, 1 or 2, from 0 to 1023.
    fn sensor(_port: u8) -> u16 {
        0
    }

    /// Supplies active sensors: bit 2 for the first port, down to bit 0 for the third.
    fn power_sensors(_ports: u8) {}

    /// Sets the motors, in the form of the RCX's motor latch.
    fn drive(_latch: u8) {}

    /// Sounds the speaker until [`Board::hush`].
    fn sound(_hertz: u16) {}

    /// Silences the speaker.
    fn hush() {}

    /// Sends a message to other robots, and returns when it is out. The board gives those that it
    /// receives to [`hear`](crate::hear).
    fn broadcast(_message: u8) {}

    /// Changes the display.
    fn show(_what: Show) {}

    /// The first [`Key`] that is down at this moment. The monitor deals with bounce.
    fn key() -> Option<Key> {
        None
    }

    /// Switches off with memory kept, and returns when switched on again.
    fn power_off() {}
}

/// A key of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Switches off and on.
    OnOff = 1,
    /// Starts and stops a deployed agent.
    Run,
    /// The agent's `^key view`.
    View,
    /// The agent's `^key prgm`.
    Prgm,
}

/// What the display tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Show {
    /// No agent is running untethered.
    Stopped,
    /// The same, and the battery is too low for the motors.
    LowBattery,
    /// The agent stopped on the fault with this number.
    Fault(u16),
    /// The agent is running.
    Running,
    /// It is running, and has this `^display`.
    Number(i16),
}
