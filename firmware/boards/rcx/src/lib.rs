//! The LEGO RCX as a board for the monitor.
//!
//! Interrupts are masked only within the drivers, and there not while the chip sleeps. So none races
//! with a handler, and no beat is lost. Register names are those of the H8/3297 series hardware manual.

#![no_std]

mod adc;
mod beat;
mod chip;
mod keys;
mod lcd;
mod loader;
mod message;
mod power;
mod serial;
mod speaker;
mod stack;
mod timer;

use soarlet_monitor::{Board, Key, Show};

/// The motor latch also answers at f000-fb7f, but that is where code lives.
const MOTOR_LATCH: u16 = 0xff80;

struct Rcx;

impl Board for Rcx {
    const CYCLES_PER_TICK: u8 = timer::STATES_PER_TICK;
    const BEAT_MICROSECONDS: u16 = beat::MICROSECONDS;

    #[inline(never)]
    fn send(byte: u8) {
        Self::atomically(|| serial::send(byte));
    }

    fn receive(wait: bool) -> Option<u8> {
        Self::atomically(|| {
            let byte = serial::receive(wait)?;
            loader::overhear(byte);
            message::overhear(byte);
            Some(byte)
        })
    }

    #[inline(always)]
    fn start_timer() {
        timer::start();
    }

    #[inline(always)]
    fn stop_timer() -> u32 {
        timer::stop()
    }

    #[inline(never)]
    fn restart() -> ! {
        chip::empty_stack();
        soarlet_monitor::run::<Self>()
    }

    fn stack_overran() -> bool {
        let overran = stack::overran();
        if overran {
            start_devices();
        }
        overran
    }

    fn battery() -> u16 {
        adc::convert(adc::BATTERY)
    }

    fn millivolts() -> Option<i16> {
        // A count is 28.2 mV.
        Some((Self::battery().wrapping_mul(141) / 5) as i16)
    }

    #[inline(always)]
    fn atomically<T>(work: impl FnOnce() -> T) -> T {
        chip::mask_interrupts();
        let result = work();
        chip::unmask_interrupts();
        result
    }

    fn set_beating(on: bool) {
        beat::set(on);
    }

    fn sensor(port: u8) -> u16 {
        adc::sensor(port)
    }

    fn power_sensors(ports: u8) {
        adc::power_sensors(ports);
    }

    fn drive(latch: u8) {
        chip::write(MOTOR_LATCH, latch);
    }

    fn sound(hertz: u16) {
        speaker::sound(hertz);
    }

    fn hush() {
        speaker::hush();
    }

    fn broadcast(message: u8) {
        message::send(message);
        // Asking for a byte turns the receiver on again.
        Self::atomically(|| serial::receive(false));
    }

    #[inline(always)]
    fn show(what: Show) {
        lcd::show(what);
    }

    fn key() -> Option<Key> {
        keys::down()
    }

    fn power_off() {
        lcd::switch_off();
        power::stand_by();
        start_devices();
    }
}

/// At entry, after standby, which resets the on-chip units, and when the vectors may be damaged.
#[inline(never)]
fn start_devices() {
    Rcx::atomically(|| {
        power::init();
        timer::init();
        beat::init();
        serial::init();
        stack::guard();
    });
}

/// The start-up code comes here with interrupts masked, the motors off and statics cleared.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn firmware_main() -> ! {
    start_devices();
    Rcx::restart()
}

/// Every panic is compiled to a call of this.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn firmware_abort() -> ! {
    soarlet_monitor::abort::<Rcx>()
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    firmware_abort()
}
