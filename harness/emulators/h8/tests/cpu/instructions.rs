//! Moves, the stack, and the corners that compilers do not visit.

use crate::{Flat, START};
use rstest::rstest;
use soarlet_h8::{Bus, Cpu, Outcome};

fn cpu(r: [u16; 8], ccr: u8) -> Cpu {
    Cpu {
        r,
        ccr: ccr.into(),
        pc: 0,
    }
}

#[rstest]
#[case::indirect(&[0x6901], 0xff20, 0xff20)]
#[case::odd_address_loses_bit_0(&[0x6901], 0xff21, 0xff21)]
#[case::displacement_wraps(&[0x6f01, 0xff00], 0x0020, 0x0020)]
#[case::absolute(&[0x6b01, 0xff20], 0, 0)]
#[case::post_increment(&[0x6d01], 0xff20, 0xff22)]
fn a_load_sets_n_and_z_and_clears_v(#[case] words: &[u16], #[case] r0: u16, #[case] r0_after: u16) {
    let (mut memory, mut cpu) = (Flat::new(), cpu([r0, 0, 0, 0, 0, 0, 0, 0], 0x27));
    memory.write_word(0xff20, 0x8001);
    memory.step(&mut cpu, words);
    assert_eq!(
        (cpu.r[0], cpu.r[1], u8::from(cpu.ccr)),
        (r0_after, 0x8001, 0x29)
    );
}

#[rstest]
#[case::short(&[0x3120], 0, [0x80, 0])]
#[case::pre_decrement(&[0x6c81], 0xff22, [0, 0x80])]
#[case::word_at_an_odd_address(&[0x6981], 0xff21, [0x80, 0x01])]
fn a_store_sets_them_too(#[case] words: &[u16], #[case] r0: u16, #[case] stored: [u8; 2]) {
    let (mut memory, mut cpu) = (Flat::new(), cpu([r0, 0x8001, 0, 0, 0, 0, 0, 0], 0x27));
    memory.step(&mut cpu, words);
    assert_eq!(
        (&memory.0[0xff20..0xff22], u8::from(cpu.ccr)),
        (&stored[..], 0x29)
    );
}

#[rstest]
#[case::adds_1(0x0b00, 0xffff, 0)]
#[case::adds_2(0x0b80, 0x7fff, 0x8001)]
#[case::subs_1(0x1b00, 0, 0xffff)]
#[case::subs_2(0x1b80, 2, 0)]
fn adds_and_subs_leave_the_flags(#[case] word: u16, #[case] before: u16, #[case] after: u16) {
    for ccr in [0x00, 0xff] {
        let mut cpu = cpu([before; 8], ccr);
        Flat::new().step(&mut cpu, &[word]);
        assert_eq!((cpu.r[0], u8::from(cpu.ccr)), (after, ccr));
    }
}

#[rstest]
#[case::orc(0x04c3, 0xdb)]
#[case::xorc(0x05c3, 0x99)]
#[case::andc(0x06c3, 0x42)]
#[case::ldc(0x07c3, 0xc3)]
#[case::ldc_register(0x0300, 0x12)]
fn writing_ccr_defers_interrupts(#[case] word: u16, #[case] ccr: u8) {
    let (mut memory, mut cpu) = (Flat::new(), cpu([0x1234; 8], 0x5a));
    assert_eq!(memory.step(&mut cpu, &[word]), Outcome::CcrWritten);
    memory.step(&mut cpu, &[0x0209]);
    assert_eq!(cpu.r[1].to_be_bytes(), [0x12, ccr]);
}

#[rstest]
#[case::bsr(&[0x55f0], START - 14)]
#[case::register(&[0x5d00], 0x2000)]
#[case::absolute(&[0x5e00, 0x2000], 0x2000)]
#[case::vector_is_not_sign_extended(&[0x5ff0], 0x2000)]
fn rts_comes_back_from_a_call(#[case] words: &[u16], #[case] target: u16) {
    let (mut memory, mut cpu) = (Flat::new(), cpu([0x2000, 0, 0, 0, 0, 0, 0, 0xff00], 0));
    memory.write_word(0x00f0, 0x2000);
    assert_eq!(memory.step(&mut cpu, words), Outcome::Call);
    assert_eq!((cpu.pc, cpu.sp()), (target, 0xfefe));
    assert_eq!(memory.step(&mut cpu, &[0x5470]), Outcome::Return);
    assert_eq!((cpu.pc, cpu.sp()), (START + 2 * words.len() as u16, 0xff00));
}

#[test]
fn an_interrupt_stacks_pc_and_ccr_and_rte_takes_the_upper_byte() {
    let (mut memory, mut cpu) = (Flat::new(), cpu([0xff00; 8], 0x25));
    memory.write_word(2 * 16, 0x2000);
    cpu.pc = 0x1234;
    cpu.interrupt(&mut memory, 16);
    assert_eq!((cpu.pc, u8::from(cpu.ccr)), (0x2000, 0xa5));
    assert_eq!(memory.0[0xfefc..0xff00], [0x25, 0x25, 0x12, 0x34]);
    memory.0[0xfefd] = 0xff;
    assert_eq!(memory.step(&mut cpu, &[0x5670]), Outcome::ExceptionReturn);
    assert_eq!(
        (cpu.pc, cpu.sp(), u8::from(cpu.ccr)),
        (0x1234, 0xff00, 0x25)
    );
}

#[rstest]
#[case(0, b"\0\0\0\0")]
#[case(3, b"abc\0")]
fn eepmov_copies_r4l_bytes(#[case] count: u16, #[case] copied: &[u8]) {
    let (mut memory, mut cpu) = (
        Flat::new(),
        cpu([0, 0, 0, 0, 0x7700 | count, 0x20, 0x30, 0], 0x0f),
    );
    memory.0[0x20..0x24].copy_from_slice(b"abcd");
    memory.step(&mut cpu, &[0x7b5c, 0x598f]);
    assert_eq!(&memory.0[0x30..0x34], copied);
    assert_eq!(cpu.r[4..7], [0x7700, 0x20 + count, 0x30 + count]);
    assert_eq!(u8::from(cpu.ccr), 0x0f);
}
