//! The stand-in ROM's services, and an owner's dump in its place.

use crate::MS;
use crate::peripherals::tap;
use crate::toolchain::{boot, finish};
use rstest::rstest;
use soarlet_rcx::{Brick, Cause, Figure, Key};

#[test]
fn firmware_is_entered_by_a_call() {
    let brick = boot("nop");
    let cpu = brick.cpu();
    assert_eq!(
        (cpu.pc, cpu.r[6], cpu.sp(), cpu.ccr.masked()),
        (0x8000, 0x8000, 0xff78, false)
    );
    assert_eq!(brick.memory()[0xff78..0xff7a], [0x05, 0xee]);
    assert_eq!(brick.screen().segments(), [0; 9]);
}

#[test]
fn firmware_that_returns_is_started_again() {
    assert_eq!(
        finish("inc r1l; cmp.b #3,r1l; beq 1f; rts; 1: nop").cpu().r[1],
        3
    );
}

#[rstest]
#[case(0x3001, 42, 0x3002, "42")]
#[case(0x3001, 0, 0x3002, "0")]
#[case(0x3001, -1234, 0x3003, "-123.4")]
#[case(0x3001, 5, 0x3004, "0.05")]
#[case(0x3001, 5678, 0x3005, "5.678")]
#[case(0x3001, -32768, 0x3002, "-9999")]
#[case(0x301f, 90, 0x3002, "0090")]
#[case(0x3017, 3, 0, "3")]
fn numbers(#[case] format: u16, #[case] value: i16, #[case] point: u16, #[case] text: &str) {
    let brick = finish(&format!(
        "mov.w #{point},r6; push r6; mov.w #{value},r6; push r6; mov.w #{format},r6
        jsr @0x1ff2; jsr @0x27c8"
    ));
    assert_eq!(brick.screen().text(), text);
}

#[rstest]
#[case("jsr @0x27c8", Some(Figure::Walking))]
#[case("mov.w #0x3006,r6; jsr @0x1b62; jsr @0x27c8", Some(Figure::Standing))]
#[case("mov.w #0x3007,r6; jsr @0x1e4a; jsr @0x27c8", None)]
#[case("jsr @0x27ac; jsr @0x27c8", None)]
#[case::not_refreshed("nop", None)]
fn the_figure(#[case] then: &str, #[case] figure: Option<Figure>) {
    let brick = finish(&format!("mov.w #0x3007,r6; jsr @0x1b62; {then}"));
    assert_eq!(brick.screen().figure(), figure);
}

#[rstest]
#[case(0x4a, -300, 7, -2100)]
#[case(0x4c, 65_000, 7, 5)]
#[case(0x4e, 65_000, 7, 9285)]
#[case(0x50, -300, 7, -6)]
#[case(0x52, -300, 7, -42)]
fn word_arithmetic(#[case] pointer: u8, #[case] a: i32, #[case] b: i32, #[case] result: i32) {
    let brick = finish(&format!("mov.w #{a},r6; mov.w #{b},r5; jsr @@{pointer}"));
    assert_eq!(brick.cpu().r[6], result as u16);
}

#[rstest]
#[case(0x54, -100_000, 7000, -700_000_000, None)]
#[case(0x56, -1, 100_000, 42_949, Some(67_295))]
#[case(0x58, -1_000_001, 10, -100_000, Some(-1))]
fn long_arithmetic(
    #[case] pointer: u8,
    #[case] a: i32,
    #[case] b: i32,
    #[case] result: i32,
    #[case] remainder: Option<i32>,
) {
    let mut brick = boot(&format!("jsr @@{pointer}; idle"));
    brick.cpu_mut().r[3..7].copy_from_slice(&[b >> 16, b, a >> 16, a].map(|half| half as u16));
    brick.run(MS).unwrap();
    let long = |n: usize| i32::from(brick.cpu().r[n]) << 16 | i32::from(brick.cpu().r[n + 1]);
    assert_eq!((long(5), remainder.map(|_| long(3))), (result, remainder));
}

#[test]
fn copy() {
    let brick = finish("mov.w #0x8000,r0; mov.w #0x8003,r1; mov.w #0x9000,r2; jsr @0x042a");
    assert_eq!(brick.memory()[0x9000..0x9004], [0x79, 0x00, 0x80, 0]);
}

#[rstest]
fn a_restart_listens_at_once_only_if_it_is_warm(#[values(0, 1)] warm: u8) {
    let mut brick = finish(&format!("put 0xffcc,{warm}; jmp @0x03ae"));
    assert_eq!(brick.memory()[0x8000..0x8002], [1, 2]);
    assert_eq!((brick.in_loader(), brick.is_off()), (warm == 1, warm == 0));
    tap(&mut brick, Key::OnOff);
    assert_eq!((brick.in_loader(), brick.is_off()), (warm == 0, warm == 1));
}

#[test]
fn the_loader_switches_off_after_15_idle_minutes() {
    let mut brick = Brick::new();
    brick.run(899_000 * MS).unwrap();
    assert!(brick.in_loader());
    brick.run(2000 * MS).unwrap();
    assert!(brick.is_off());
}

#[test]
fn a_dump_runs_from_its_reset_vector_without_the_stand_in() {
    let mut dump = [0; 0x4000];
    dump[..2].copy_from_slice(&[0x03, 0xac]);
    // mov.b #42,r0l, and an illegal word where the stand-in would restart.
    dump[0x03ac..0x03b0].copy_from_slice(&[0xf8, 42, 0x57, 0x57]);
    let stop = Brick::with_rom(&dump).unwrap().run(MS).unwrap_err();
    assert_eq!(
        (stop.cause, stop.cpu.r[0]),
        (Cause::IllegalInstruction(0x5757), 42)
    );
}
