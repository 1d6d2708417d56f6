//! The first BBC micro:bit, an nRF51822, as a board for the monitor.
//!
//! `memory.ld` has its memory map. TIMER0 counts cycles, and TIMER1 gives the tick.

#![no_std]
#![cfg_attr(target_os = "none", no_main)]

mod chip;
mod display;
mod serial;
mod start;

use core::cell::Cell;

use soarlet_monitor::frame::BUSY;
use soarlet_monitor::{Board, Key, Shared, Show, globals};

use chip::{clock, ficr, gpio, nvic, timer0, timer1};

/// Each is low while it is pressed.
const BUTTONS: [(usize, Key); 2] = [(17, Key::View), (26, Key::Prgm)];
/// So many ticks are about a thirtieth of a second.
const TICKS_A_LOOK: u8 = 16;
/// How often a host that waits for a long decision is told so.
const TICKS_A_BUSY: u8 = 64;

globals! {
    /// TIMER0 when the monitor's timer was started.
    static STARTED: Cell<u32> = Cell::new(0);
    /// The kernel is at work, and so nothing else is being sent.
    static TIMING: Shared<bool> = Shared::new(false);
    static LAST_SENT: Shared<u8> = Shared::new(0);
    static BEATING: Shared<bool> = Shared::new(false);
    static TICKS: Shared<u8> = Shared::new(0);
}

struct Microbit;

impl Board for Microbit {
    const CYCLES_PER_TICK: u8 = 1;
    const HAS_RUN_KEY: bool = false;

    #[inline(always)]
    fn base() -> usize {
        start::base()
    }

    fn send(byte: u8) {
        LAST_SENT.set(byte);
        serial::send(byte);
    }

    fn receive(wait: bool) -> Option<u8> {
        // An interrupt that is held back still ends the sleep, so none is slept through.
        Self::atomically(|| {
            if wait && !serial::has_byte() {
                start::firmware_sleep();
            }
        });
        serial::has_byte().then(serial::take_byte)
    }

    #[inline(always)]
    fn start_timer() {
        TIMING.set(true);
        STARTED.set(cycles());
    }

    #[inline(always)]
    fn stop_timer() -> u32 {
        let ticks = cycles().wrapping_sub(STARTED.get());
        TIMING.set(false);
        ticks
    }

    fn restart() -> ! {
        start::firmware_restart()
    }

    #[inline(always)]
    fn atomically<T>(work: impl FnOnce() -> T) -> T {
        start::firmware_hold_interrupts();
        let result = work();
        start::firmware_take_interrupts();
        result
    }

    fn set_beating(on: bool) {
        BEATING.set(on);
    }

    fn show(what: Show) {
        display::show(what);
    }

    fn key() -> Option<Key> {
        let pins = gpio::IN.read();
        BUTTONS
            .into_iter()
            .find_map(|(pin, key)| (pins >> pin & 1 == 0).then_some(key))
    }
}

#[inline(always)]
fn cycles() -> u32 {
    timer0::CAPTURE0.trigger();
    timer0::CC0.read()
}

/// Reset comes here once, with statics set. It gives the end of the chip's RAM.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn firmware_start() -> usize {
    const BITS_32: u32 = 3;
    const ONE_MEGAHERTZ: u32 = 4;
    const COMPARE0_CLEAR: u32 = 1;
    const COMPARE0_INTERRUPT: u32 = 1 << 16;

    // Only the crystal is exact enough for the serial port.
    clock::HFCLKSTART.trigger();
    while clock::HFCLKSTARTED.read() == 0 {}
    serial::start();
    display::start();
    BUTTONS
        .into_iter()
        .for_each(|(pin, _)| chip::make_input(pin));
    timer0::BITMODE.write(BITS_32);
    timer0::PRESCALER.write(0);
    timer0::START.trigger();
    timer1::PRESCALER.write(ONE_MEGAHERTZ);
    timer1::CC0.write(Microbit::BEAT_MICROSECONDS.into());
    timer1::SHORTS.write(COMPARE0_CLEAR);
    timer1::INTENSET.write(COMPARE0_INTERRUPT);
    timer1::START.trigger();
    nvic::ISER.write(chip::UART0_INTERRUPT | chip::TIMER1_INTERRUPT);

    // A block has 8 KB. QEMU leaves this register unprogrammed.
    match ficr::NUMRAMBLOCK.read() {
        4 => 0x2000_8000,
        _ => 0x2000_4000,
    }
}

/// The start-up code comes here with the stack empty.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn firmware_main() -> ! {
    soarlet_monitor::run::<Microbit>()
}

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn firmware_uart0() {
    serial::gather();
}

#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn firmware_timer1() {
    // The interrupt can come again before the clearing of its event has reached the timer.
    if !timer1::COMPARE0.take() {
        return;
    }
    display::tick();
    if BEATING.get() {
        soarlet_monitor::beat::<Microbit>();
    }
    TICKS.set(TICKS.get().wrapping_add(1));
    if TICKS.get().is_multiple_of(TICKS_A_LOOK) {
        soarlet_monitor::watch::<Microbit>();
    }
    if TICKS.get().is_multiple_of(TICKS_A_BUSY) && TIMING.get() && LAST_SENT.get() == BUSY {
        serial::send(BUSY);
    }
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    soarlet_monitor::abort::<Microbit>()
}
