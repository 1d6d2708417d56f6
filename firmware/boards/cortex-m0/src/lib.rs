//! A Cortex-M0 with a serial port and a cycle counter, as a board for the monitor.
//!
//! `memory.ld` has its memory map. It takes no interrupts.

#![no_std]
#![cfg_attr(target_os = "none", no_main)]

mod device;
mod start;

use core::cell::Cell;

use soarlet_monitor::{Board, globals};

globals! {
    /// The cycle counter when the timer was started.
    static STARTED: Cell<u32> = Cell::new(0);
}

struct CortexM0;

impl Board for CortexM0 {
    const CYCLES_PER_TICK: u8 = 1;

    fn send(byte: u8) {
        device::send(byte);
    }

    fn receive(wait: bool) -> Option<u8> {
        if wait && !device::has_byte() {
            start::firmware_sleep();
        }
        device::has_byte().then(device::take_byte)
    }

    #[inline(always)]
    fn start_timer() {
        STARTED.set(device::cycles());
    }

    #[inline(always)]
    fn stop_timer() -> u32 {
        device::cycles().wrapping_sub(STARTED.get())
    }

    fn restart() -> ! {
        start::firmware_restart()
    }
}

/// The start-up code comes here with statics set and the stack empty.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn firmware_main() -> ! {
    soarlet_monitor::run::<CortexM0>()
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    soarlet_monitor::abort::<CortexM0>()
}
