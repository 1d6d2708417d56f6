//! What Rust cannot say: the vector table, the way from reset to `firmware_main`, and sleep.

#![allow(unsafe_code)]

unsafe extern "C" {
    /// Empties the stack and goes to `firmware_main`.
    pub safe fn firmware_restart() -> !;

    /// Sleeps until the serial port has a byte.
    pub safe fn firmware_sleep();
}

#[cfg(target_os = "none")]
core::arch::global_asm!(
    r#"
    .section .vectors, "a"
    .balign 4
vector_table:
    .word __stack_end, firmware_reset
    .size vector_table, . - vector_table

    .global __build_id
__build_id:
    .word BUILD_ID
    .size __build_id, 4

    .section .text.start, "ax"
    .global firmware_reset, firmware_restart, firmware_sleep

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
    "#
);
