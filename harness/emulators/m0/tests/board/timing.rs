//! Each row of table 3-1 in the Cortex-M0 Technical Reference Manual.

use rstest::rstest;
use soarlet_m0::Flow;

use crate::*;

/// `sub sp, #64; mov r0, sp; movs r1, #0`, so that loads and stores have somewhere to go.
const SET_UP: [u16; 3] = [0xb090, 0x4668, 0x2100];
const WFI_CYCLES: u32 = 2;

fn cycles(code: &[u16]) -> u32 {
    let mut board = run(code);
    let steps = board.observer_mut().0.iter();
    steps.map(|step| step.cycles).sum::<u32>() - WFI_CYCLES
}

#[rstest]
#[case::movs_immediate(&[0x2305], 1)]
#[case::movs_register(&[0x000b], 1)]
#[case::mov_high(&[0x4688], 1)]
#[case::adds_registers(&[0x1843], 1)]
#[case::add_high(&[0x4488], 1)]
#[case::adcs(&[0x414b], 1)]
#[case::add_sp(&[0xb001], 1)]
#[case::add_from_sp(&[0xab01], 1)]
#[case::adr(&[0xa301], 1)]
#[case::subs_immediate(&[0x3b01], 1)]
#[case::sub_sp(&[0xb081], 1)]
#[case::rsbs(&[0x424b], 1)]
#[case::muls(&[0x434b], 1)]
#[case::cmp_immediate(&[0x2b01], 1)]
#[case::cmp_high(&[0x4588], 1)]
#[case::ands(&[0x400b], 1)]
#[case::lsls_immediate(&[0x00cb], 1)]
#[case::rors(&[0x41cb], 1)]
#[case::ldr_literal(&[0x4b00], 2)]
#[case::ldr_register(&[0x5843], 2)]
#[case::ldrsh(&[0x5e43], 2)]
#[case::ldr_immediate(&[0x6843], 2)]
#[case::ldrb(&[0x7843], 2)]
#[case::ldrh(&[0x8843], 2)]
#[case::ldr_sp(&[0x9b01], 2)]
#[case::str_register(&[0x5043], 2)]
#[case::strb(&[0x7043], 2)]
#[case::strh(&[0x8043], 2)]
#[case::str_sp(&[0x9301], 2)]
#[case::ldm_of_three(&[0xc80e], 4)]
#[case::ldm_of_two_with_base(&[0xc803], 3)]
#[case::stm_of_seven(&[0xc0fe], 8)]
#[case::push_of_two(&[0xb403], 3)]
#[case::push_of_two_and_lr(&[0xb503], 4)]
#[case::pop_of_three(&[0xbc07], 4)]
#[case::branch(&[0xe000, NOP], 3)]
#[case::beq_taken(&[0xd000, NOP], 3)]
#[case::bne_not_taken(&[0xd100], 1)]
#[case::bl(&[0xf000, 0xf800], 4)]
#[case::sxth(&[0xb20b], 1)]
#[case::uxtb(&[0xb2cb], 1)]
#[case::rev(&[0xba0b], 1)]
#[case::revsh(&[0xbacb], 1)]
#[case::cpsid(&[0xb672], 1)]
#[case::cpsie(&[0xb662], 1)]
#[case::mrs(&[0xf3ef, 0x8310], 4)]
#[case::msr(&[0xf381, 0x8810], 4)]
#[case::sev(&[0xbf40], 1)]
#[case::wfe(&[0xbf20], 2)]
#[case::yield_(&[0xbf10], 1)]
#[case::nop(&[NOP], 1)]
#[case::isb(&[0xf3bf, 0x8f6f], 4)]
#[case::dmb(&[0xf3bf, 0x8f5f], 4)]
#[case::dsb(&[0xf3bf, 0x8f4f], 4)]
fn an_instruction_takes_its_published_cycles(#[case] code: &[u16], #[case] expected: u32) {
    assert_eq!(cycles(&[&SET_UP, code].concat()), 3 + expected);
}

#[rstest]
#[case::bx_r2(0x4710, 3, Flow::Next)]
#[case::mov_pc_r2(0x4697, 3, Flow::Next)]
#[case::add_pc_r1(0x448f, 3, Flow::Next)]
#[case::blx_r2(0x4790, 3, Flow::Call)]
#[case::bx_lr(0x4770, 3, Flow::Return)]
#[case::mov_pc_lr(0x46f7, 3, Flow::Return)]
#[case::pop_of_one_and_pc(0xbd10, 6, Flow::Return)]
fn so_does_an_indirect_jump(#[case] jump: u16, #[case] expected: u32, #[case] flow: Flow) {
    // movs r1, #0; movs r2, #21; mov lr, r2; push {r1, r2}
    let mut firmware = firmware(&[0x2100, 0x2215, 0x4696, 0xb406, jump, NOP, WFI]);
    firmware.symbols[0].size -= 2;
    let mut board = Board::boot(&firmware, Steps::default()).unwrap();
    board.run(100).unwrap();
    let step = board.observer_mut().0[0];
    assert_eq!((step.cycles, step.flow), (6 + expected, flow));
    assert_eq!(step.next_pc, 20);
}

#[test]
fn a_bl_within_a_function_is_no_call() {
    let mut board = run(&[0xf000, 0xf800]);
    assert_eq!(board.observer_mut().0[0].flow, Flow::Next);
}

/// `movs r0, #200; 1: subs r0, #1; bne 1b`
const LOOP: [u16; 3] = [0x20c8, 0x3801, 0xd1fd];

#[test]
fn a_loop_pays_for_each_branch_that_is_taken() {
    assert_eq!(cycles(&LOOP), 1 + 199 * 4 + 2);
}

#[test]
fn code_that_unicorn_cuts_into_several_blocks_counts_once() {
    assert_eq!(cycles(&[NOP; 3000]), 3000);
}

#[test]
fn pausing_changes_no_step() {
    let mut paused = boot(&[&LOOP[..], &[WFI]].concat());
    for _ in 0..1000 {
        paused.run(1).unwrap();
    }
    assert_eq!(paused.observer_mut().0, run(&LOOP).observer_mut().0);
}
