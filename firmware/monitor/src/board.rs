//! What the monitor needs of the hardware.

/// A board that the monitor runs on. One without sensors, motors, keys or display leaves those out.
///
/// It must have RAM from the linker's `__heap_start` up to the top of the kernel's heap, and the
/// monitor must be its only thread.
pub trait Board {
    /// The processor's cycles in one tick of the timer.
    const CYCLES_PER_TICK: u8;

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

    /// Reads sensor port 0, 1 or 2, from 0 to 1023.
    fn sensor(_port: u8) -> u16 {
        0
    }

    /// Supplies active sensors: bit 2 for the first port, down to bit 0 for the third.
    fn power_sensors(_ports: u8) {}

    /// Sets the motors, in the form of the RCX's motor latch.
    fn drive(_latch: u8) {}

    /// Changes the display.
    fn show(_what: Show) {}

    /// A key that is down, or has been since the last call.
    fn key() -> Option<Key> {
        None
    }

    /// Waits until all keys are up.
    fn await_release() {}

    /// Switches off with memory kept, and returns when switched on again.
    fn power_off() {}
}

/// A key that the monitor acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Starts and stops a deployed agent.
    Run,
    /// Switches off and on.
    OnOff,
}

/// What the display tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Show {
    /// No agent is running untethered.
    Stopped,
    /// The deployed agent is running.
    Running,
    /// The agent stopped on the fault with this number.
    Fault(u8),
}
