//! What Rust cannot say: the vector table, the way from reset to `firmware_main`, and sleep.

#![allow(unsafe_code)]

unsafe extern "C" {
    /// Empties the stack and goes to `firmware_main`.
    pub safe fn firmware_restart() -> !;

    /// Sleeps until an interrupt is due.
    pub safe fn firmware_sleep();

    pub safe fn firmware_hold_interrupts();
    pub safe fn firmware_take_interrupts();
}

/// The address that the kernel's handles count from. It depends on how much RAM the chip has, so
/// reset leaves it in r9, the procedure call standard's static base, which no other code may use.
#[inline(always)]
pub fn base() -> usize {
    #[allow(unused_mut, unused_assignments)]
    let mut base = 0;
    // SAFETY: it only copies a register that never changes.
    #[cfg(target_os = "none")]
    unsafe {
        core::arch::asm!("mov {}, r9", out(reg) base, options(pure, nomem, nostack, preserves_flags));
    }
    base
}

#[cfg(target_os = "none")]
core::arch::global_asm!(
    r#"
    .section .vectors, "a"
    .balign 4
vector_table:
    .word __stack_end, firmware_reset
    @ NMI and HardFault, and the rest of the processor's own exceptions, which nothing raises.
    .word firmware_fault, firmware_fault
    .space 4 * 12
    @ The chip's interrupts 0 to 9.
    .word 0, 0, firmware_uart0, 0, 0, 0, 0, 0, 0, firmware_timer1
    .size vector_table, . - vector_table

    .global __build_id
__build_id:
    .word BUILD_ID
    .size __build_id, 4

    .section .text.start, "ax"
    .global firmware_reset, firmware_restart, firmware_sleep
    .global firmware_hold_interrupts, firmware_take_interrupts

    .thumb_func
firmware_reset:
    ldr r0, =__data_image
    ldr r1, =__data_start
    ldr r2, =__data_end
    b 2f
1:  ldm r0!, {{r3}}
    stm r1!, {{r3}}
2:  cmp r1, r2
    blo 1b
    @ The statics that start as zero lie between those and the heap.
    ldr r2, =__heap_start
    movs r3, #0
    b 4f
3:  stm r1!, {{r3}}
4:  cmp r1, r2
    blo 3b
    @ The top of the kernel's memory is the end of the heap, or else that of the RAM.
    bl firmware_start
    ldr r1, =__heap_end
    cmp r0, r1
    bls 5f
    mov r0, r1
5:  ldr r1, ={TOP}
    subs r0, r1
    mov r9, r0
    b firmware_restart
    .ltorg
    .size firmware_reset, . - firmware_reset

    .thumb_func
firmware_restart:
    ldr r0, =__stack_end
    mov sp, r0
    bl firmware_main
    .ltorg
    .size firmware_restart, . - firmware_restart

    .thumb_func
firmware_sleep:
    wfi
    bx lr
    .size firmware_sleep, . - firmware_sleep

    .thumb_func
firmware_hold_interrupts:
    cpsid i
    bx lr
    .size firmware_hold_interrupts, . - firmware_hold_interrupts

    .thumb_func
firmware_take_interrupts:
    cpsie i
    bx lr
    .size firmware_take_interrupts, . - firmware_take_interrupts

    @ Has the chip reset itself, through AIRCR.
    .thumb_func
firmware_fault:
    ldr r0, =0xe000ed0c
    ldr r1, =0x05fa0004
    str r1, [r0]
    b .
    .ltorg
    .size firmware_fault, . - firmware_fault
    "#,
    TOP = const soarlet_kernel::brick::TOP,
);
