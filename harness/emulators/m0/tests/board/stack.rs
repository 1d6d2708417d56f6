use rstest::rstest;
use soarlet_m0::Cause;

use crate::*;

#[rstest]
#[case::untouched(&[NOP], 0)]
// push {r0, r1, lr}; sub sp, #16; add sp, #16; pop {r0, r1, r2}
#[case::within_a_block(&[0xb503, 0xb084, 0xb004, 0xbc07], 28)]
// push {r0}; b 1f; nop; 1: push {r0, r1}; add sp, #12
#[case::across_blocks(&[0xb401, 0xe000, NOP, 0xb403, 0xb003], 12)]
// mov r0, sp; subs r0, #200; mov sp, r0; b 1f; nop; 1: push {r0}; pop {r0}
#[case::after_a_move(&[0x4668, 0x38c8, 0x4685, 0xe000, NOP, 0xb401, 0xbc01], 204)]
// movs r0, #100; rsbs r0, r0, #0; add sp, r0
#[case::after_an_add(&[0x2064, 0x4240, 0x4485], 100)]
fn the_low_water_mark_is_the_deepest_point(#[case] code: &[u16], #[case] depth: u32) {
    assert_eq!(run(code).lowest_stack(), STACK_END - depth);
}

#[test]
fn endless_recursion_stops_at_the_floor() {
    // 1: push {r4, lr}; bl 1b
    let stop = stop(&[0xb510, 0xf7ff, 0xfffd]);
    assert_eq!(stop.cause, Cause::StackBelowFloor(STACK_FLOOR));
    assert_eq!(stop.registers.sp, STACK_FLOOR - 8);
    assert_eq!(stop.function.as_deref(), Some("main"));
}
