//! Serves the test. The heap starts with a flag, a case and its two arguments; the result replaces
//! the first argument, and then the flag is cleared.

#![allow(unsafe_code)]

unsafe extern "C" {
    static mut __heap_start: u32;
    safe fn h8_sleep();
}

#[unsafe(no_mangle)]
extern "C" fn firmware_main() -> ! {
    let [flag, index, a, b] = [0, 1, 2, 3].map(|at| (&raw mut __heap_start).wrapping_add(at));
    // SAFETY: only the test shares the heap, and it waits for the flag.
    unsafe {
        loop {
            flag.write_volatile(0);
            while flag.read_volatile() == 0 {}
            let index = index.read_volatile() as u16;
            a.write_volatile(crate::run(index, a.read_volatile(), b.read_volatile()));
        }
    }
}

/// Interrupts are masked, so the emulator stops here.
#[unsafe(no_mangle)]
extern "C" fn firmware_abort() -> ! {
    loop {
        h8_sleep();
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    firmware_abort()
}
