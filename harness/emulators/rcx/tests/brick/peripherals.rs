//! The on-chip units and what is wired to them.

use crate::MS;
use crate::toolchain::{SERIAL_ON, boot, finish};
use rstest::rstest;
use soarlet_rcx::{Brick, Flow, Key, Motor, Observer, Sensor, Step};

/// When each interrupt was taken.
struct Interrupts(Vec<u64>);

impl Observer for Interrupts {
    fn step(&mut self, step: &Step) {
        self.0
            .extend((step.flow == Flow::Interrupt).then_some(step.now));
    }
}

#[rstest]
#[case::as_the_rom_leaves_it(0xfda2, "put 0xff90,8", "bclr #3,@0x91:8", 501 * 32)]
#[case::compare_a(
    0xfda2,
    "putw 0xff94,999; put 0xff96,1; put 0xff90,8",
    "bclr #3,@0x91:8",
    8000
)]
#[case::compare_b(0xfda4, "put 0xff97,0x10; putw 0xff94,99; put 0xff90,4", "bclr #2,@0x91:8", 501 * 32)]
#[case::overflow(0xfda6, "put 0xff91,0; put 0xff96,0; put 0xff90,2", "bclr #1,@0x91:8", 2 << 16)]
#[case::timer_0(0xfda8, "put 0xffca,99; put 0xffc8,0x4a", "bclr #6,@0xc9:8", 6400)]
#[case::timer_0_stcr(
    0xfdaa,
    "put 0xffc3,1; put 0xffcb,99; put 0xffc8,0x92",
    "bclr #7,@0xc9:8",
    3200
)]
#[case::timer_1_stcr(0xfdb2, "put 0xffc3,2; put 0xffd0,0x22", "bclr #5,@0xd1:8", 256 * 128)]
#[case::watchdog_nmi(0xfd92, "putw 0xffa8,0xa562; orc #0x80,ccr", "nop", 256 * 64)]
#[case::watchdog_interval(0xfdbe, "putw 0xffa8,0xa521", "mov.b @0xa8:8,r0l; putw 0xffa8,0xa521", 256 * 32)]
#[case::scan(0xfdbc, "put 0xffe8,0x73", "bclr #7,@0xe8:8", 4 * 266)]
#[case::fast_scan(0xfdbc, "put 0xffe8,0x7a", "bclr #7,@0xe8:8", 3 * 134)]
#[case::sci_slow(
    0xfdb8,
    "put 0xffd8,0x30; put 0xffd9,0xcf; put 0xffda,0xa0",
    "bclr #7,@0xdc:8",
    73_216
)]
#[case::sci_fast(
    0xfdb8,
    "put 0xffd8,0; put 0xffd9,0x67; put 0xffda,0xa0",
    "bclr #7,@0xdc:8",
    33_280
)]
fn periods(#[case] vector: u16, #[case] setup: &str, #[case] clear: &str, #[case] period: u64) {
    let mut brick = boot(&format!(
        "putw {vector},handler; {setup}; idle; handler: {clear}; rts"
    ));
    brick.observe(Interrupts(Vec::new()));
    brick.run(10 * period).unwrap();
    let times = &brick.observer::<Interrupts>().unwrap().0;
    let periods: Vec<_> = times[3..8]
        .windows(2)
        .map(|pair| pair[1] - pair[0])
        .collect();
    assert_eq!(periods, [period; 4]);
}

#[test]
fn the_16_bit_counter_reads_as_one_word() {
    let brick = finish(
        "put 0xff91,0; put 0xff96,0; putw 0xff92,0x00f0
        mov.w @0xff92,r1; mulxu r0l,r0; mov.w @0xff92,r2",
    );
    assert_eq!(brick.cpu().r[1..3], [0x00f0 + 18 / 2, 0x00f0 + 3 * 18 / 2]);
}

#[test]
fn a_flag_is_cleared_only_after_it_has_been_read() {
    let brick = finish(
        "put 0xffe8,0x20; mov.b #50,r1l; 1: dec r1l; bne 1b
        put 0xffe8,0; mov.b @0xe8:8,r1h; put 0xffe8,0; mov.b @0xe8:8,r1l",
    );
    assert_eq!(brick.cpu().r[1], 0x8000);
}

#[test]
fn one_instruction_runs_after_unmasking_and_the_lowest_vector_wins() {
    let brick = finish(
        "orc #0x80,ccr; putw 0xfda2,timer; putw 0xfdbc,adc; put 0xffe8,0x60; put 0xff90,8
        await 3,0x91; andc #0x7f,ccr; mov.b #1,r1l; mov.b #2,r1l; idle
        timer: inc r1l; mov.b r1l,r2h; put 0xff90,0; rts
        adc: inc r1l; mov.b r1l,r2l; put 0xffe8,0; rts",
    );
    assert_eq!(brick.cpu().r[2], 0x0203);
}

#[rstest]
#[case::unpowered(0, [300, 200, 100, 255])]
#[case::port_1_powered(4, [300, 200, 1023, 255])]
fn sensors_and_battery(#[case] power: u8, #[case] readings: [u16; 4]) {
    let mut brick = boot(&format!(
        "put 0xffbb,{power}; put 0xffe8,0x33; await 7,0xe8
        mov.w @0xffe0,r1; mov.w @0xffe2,r2; mov.w @0xffe4,r3; mov.w @0xffe6,r4; idle"
    ));
    brick.set_sensor(Sensor::One, 100);
    brick.set_sensor(Sensor::Two, 200);
    brick.set_sensor(Sensor::Three, 300);
    brick.set_battery(7200);
    brick.run(MS).unwrap();
    assert_eq!(brick.cpu().r[1..5], readings.map(|reading| reading << 6));
    assert_eq!(brick.sensor_powered(Sensor::One), power != 0);
}

#[rstest]
#[case(0xf000, 0x87, [Motor::Forward, Motor::Reverse, Motor::Brake])]
#[case(0xfb7f, 0x48, [Motor::Reverse, Motor::Forward, Motor::Off])]
#[case(0xff80, 0xc2, [Motor::Brake, Motor::Off, Motor::Forward])]
#[case(0xefff, 0xff, [Motor::Off; 3])]
fn the_motor_latch_is_also_memory(
    #[case] address: u16,
    #[case] byte: u8,
    #[case] motors: [Motor; 3],
) {
    let brick = finish(&format!("put {address},{byte}; mov.b @{address},r1h"));
    assert_eq!(
        (brick.motors(), brick.cpu().r[1]),
        (motors, u16::from(byte) << 8)
    );
}

#[rstest]
#[case(Key::OnOff, 0x0200)]
#[case(Key::Run, 0x0400)]
#[case(Key::View, 0x0040)]
#[case(Key::Prgm, 0x0080)]
fn a_pressed_key_reads_as_zero(#[case] key: Key, #[case] bit: u16) {
    let mut brick = boot("mov.b @0xb7:8,r1h; mov.b @0xbe:8,r1l; idle");
    brick.set_key(key, true);
    brick.run(MS).unwrap();
    assert_eq!(!brick.cpu().r[1] & 0x06c0, bit);
}

pub fn tap(brick: &mut Brick, key: Key) {
    for pressed in [true, false] {
        brick.set_key(key, pressed);
        brick.run(50 * MS).unwrap();
    }
}

#[rstest]
#[case::edge(1, 1..2)]
#[case::level(0, 1000..u16::MAX)]
fn the_run_key_interrupts(#[case] iscr: u8, #[case] times: std::ops::Range<u16>) {
    let mut brick = finish(&format!(
        "putw 0xfd94,key; put 0xffc6,{iscr}; put 0xffc7,1; idle; key: adds #1,r5; rts"
    ));
    tap(&mut brick, Key::Run);
    assert!(times.contains(&brick.cpu().r[5]));
}

#[test]
fn standby_keeps_ram_and_resets_the_units() {
    let mut brick = finish(
        "put 0x9000,42; put 0xffd9,1; jsr @0x2964; jsr @0x2a62
        mov.b @0x9000,r1h; mov.b @0xd9:8,r1l",
    );
    tap(&mut brick, Key::Run);
    assert!(brick.is_off());
    brick.set_key(Key::OnOff, true);
    brick.run(131_072).unwrap();
    assert_eq!(brick.cpu().r[1], 0, "the clock has only just settled");
    brick.run(MS).unwrap();
    assert_eq!((brick.is_off(), brick.cpu().r[1]), (false, 42 << 8 | 0xff));
}

#[rstest]
#[case::password("putw 0xffa8,0xa56a", true)]
#[case::no_password("put 0xffa8,0x6a", false)]
fn the_watchdog_can_reset_the_brick(#[case] source: &str, #[case] resets: bool) {
    // A reset clears timer 0's counter, which the ROM takes for new batteries.
    assert_eq!(finish(source).is_off(), resets);
}

#[test]
fn tend_rises_as_the_stop_bit_starts() {
    let brick = finish(&format!(
        "{SERIAL_ON}; put 0xff91,0; put 0xff96,2; put 0xffdb,0x5a; putw 0xff92,0
        bclr #7,@0xdc:8; await 2,0xdc; mov.w @0xff92,r1"
    ));
    // The timer counts 208 times in a bit, and the start, data and parity bits are ten.
    assert_eq!(brick.cpu().r[1] / 208, 10);
}

#[rstest]
#[case::echo("", 1, Some(0x5a), 0xc45a)]
#[case::overrun("", 2, Some(0x5a), 0xe45a)]
#[case::no_carrier("put 0xffd0,0", 1, None, 0x8400)]
#[case::rxd_left_an_output("put 0xffb8,7", 1, Some(0x5a), 0x8400)]
fn the_brick_hears_itself(
    #[case] twist: &str,
    #[case] count: usize,
    #[case] sent: Option<u8>,
    #[case] ssr_rdr: u16,
) {
    let send = "put 0xffdb,0x5a; bclr #7,@0xdc:8; await 2,0xdc;".repeat(count);
    let stop_bit = "mov.b #0,r1l; 1: mulxu r0l,r2; dec r1l; bne 1b";
    let mut brick = finish(&format!(
        "{SERIAL_ON}; {twist}; {send} {stop_bit}; mov.w @0xffdc,r1"
    ));
    assert_eq!(
        (brick.run_until_sent(MS), brick.cpu().r[1]),
        (Ok(sent), ssr_rdr)
    );
}

/// Sends the bytes from r1 up to r2 as one I2C transfer, by hand.
const I2C: &str = "i2c: bclr #6,@0xbb:8
    1: mov.b @r1+,r3l; mov.b #9,r3h
    2: bclr #5,@0xbb:8; shll r3l; bst #6,@0xbb:8; bset #5,@0xbb:8; dec r3h; bne 2b
    cmp.w r1,r2; bne 1b
    bclr #5,@0xbb:8; bclr #6,@0xbb:8; bset #5,@0xbb:8; bset #6,@0xbb:8; rts";

#[rstest]
#[case::seven("0x7c,0xc8,0,0x10,0,0,0,0x0a", "7")]
#[case::from_the_pointer("0x7c,0xc8,8,0x0a", "1")]
#[case::switched_off("0x7c,0xc0,8,0x0a", "")]
#[case::another_device("0x7e,0xc8,8,0x0a", "")]
fn the_display_listens_on_i2c(#[case] bytes: &str, #[case] text: &str) {
    let brick = finish(&format!(
        "mov.w #from,r1; mov.w #to,r2; bsr i2c; idle; {I2C}; from: .byte {bytes}; to: .align 1"
    ));
    assert_eq!(brick.screen().text(), text);
}
