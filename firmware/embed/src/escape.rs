//! The way out of the kernel at a fault, where there is no unwinding: a long jump.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::num::NonZeroU8;

/// Leads back to the [`catch`] that gave it.
#[derive(Clone, Copy)]
pub struct Exit<'a>(*mut (), PhantomData<&'a ()>);

impl Exit<'_> {
    /// Makes that `catch` return `code`.
    ///
    /// # Safety
    /// No function that is left on the way may hold a value that needs to be dropped.
    pub unsafe fn take(self, code: NonZeroU8) -> ! {
        // SAFETY: the lifetime shows that `catch` is still running, and the caller does the rest.
        unsafe { jump::out(self.0, code.get().into()) }
    }
}

/// Calls `work`, and gives the code with which it took the exit, if it did.
pub fn catch(work: &mut dyn FnMut(Exit)) -> Option<NonZeroU8> {
    NonZeroU8::new(jump::around(&mut |place| work(Exit(place, PhantomData))) as u8)
}

#[cfg(not(target_arch = "arm"))]
mod jump {
    use sjlj2::{JumpPoint, catch_long_jump};

    pub fn around(work: &mut dyn FnMut(*mut ())) -> usize {
        let flow = catch_long_jump(|point| work(point.as_raw()));
        flow.break_value().unwrap_or(0)
    }

    pub unsafe fn out(place: *mut (), code: usize) -> ! {
        // SAFETY: `place` is from `around`.
        unsafe { JumpPoint::from_raw(place).long_jump(code) }
    }
}

/// `sjlj2` has instructions that Thumb lacks. These are all in ARMv6-M.
#[cfg(target_arch = "arm")]
mod jump {
    use core::arch::naked_asm;

    type Work<'a> = &'a mut dyn FnMut(*mut ());

    #[inline(never)]
    pub fn around(mut work: Work) -> usize {
        extern "C" fn call(work: &mut Work, place: *mut ()) {
            work(place);
        }
        // SAFETY: it has no effect but to make this function keep the registers that it names.
        #[cfg(target_abi = "eabihf")]
        unsafe {
            core::arch::asm!("", out("d8") _, out("d9") _, out("d10") _, out("d11") _);
            core::arch::asm!("", out("d12") _, out("d13") _, out("d14") _, out("d15") _);
        }
        // SAFETY: `enter` keeps the procedure call standard, whichever way it returns.
        unsafe { enter(&mut work, call) }
    }

    /// Stacks the registers that a function must keep. The place to go back to is the stack pointer.
    #[unsafe(naked)]
    unsafe extern "C" fn enter(work: &mut Work, call: extern "C" fn(&mut Work, *mut ())) -> usize {
        naked_asm!(
            "push {{r4-r7, lr}}",
            "mov r4, r8",
            "mov r5, r9",
            "mov r6, r10",
            "mov r7, r11",
            "push {{r3-r7}}",
            "mov r2, r1",
            "mov r1, sp",
            "blx r2",
            "mov r0, sp",
            "movs r1, #0",
            "bl {out}",
            out = sym out,
        )
    }

    #[unsafe(naked)]
    pub unsafe extern "C" fn out(place: *mut (), code: usize) -> ! {
        naked_asm!(
            "mov sp, r0",
            "mov r0, r1",
            "pop {{r3-r7}}",
            "mov r8, r4",
            "mov r9, r5",
            "mov r10, r6",
            "mov r11, r7",
            "pop {{r4-r7, pc}}",
        )
    }
}
