//! What stops a brick, and what it then says.

use crate::MS;
use crate::toolchain::{SERIAL_ON, boot, finish};
use rstest::rstest;
use soarlet_rcx::{Brick, Cause, ImageError};

#[rstest]
#[case("nop; .word 0x0100", Cause::IllegalInstruction(0x0100), 0x8002)]
#[case("nop; mov.b @0x4000,r0l", Cause::Hole(0x4000), 0x8002)]
#[case("nop; mov.w @0x7ffe,r0", Cause::Hole(0x7ffe), 0x8002)]
#[case("nop; mov.w r0,@0xfb80", Cause::Hole(0xfb80), 0x8002)]
#[case("nop; mov.b r0l,@0xfd7f", Cause::Hole(0xfd7f), 0x8002)]
#[case("nop; jmp @0x5000", Cause::Hole(0x5000), 0x8002)]
#[case("nop; jsr @0x1234", Cause::UnknownRomRoutine, 0x1234)]
#[case("nop; 1: bsr 1b", Cause::StackInVectors, 0x8002)]
#[case(
    "mov.w #0x9000,r7; mov.w #0xfe00,r7; 1: bsr 1b",
    Cause::StackInVectors,
    0x8008
)]
#[case("bset #2,@0xba:8; nop", Cause::RamAsleep(0x8006), 0x8004)]
#[case::fetched_after_a_return(
    "putw 0xfb7e,0x5470; mov.w #0xfb7e,r1; jsr @r1",
    Cause::Hole(0xfb80),
    0xfb7e
)]
#[case("bclr #7,@0xc4:8; orc #0x80,ccr; sleep", Cause::Hang, 0x8006)]
#[case::standby_with_no_key_enabled("nop; sleep", Cause::Hang, 0x8002)]
fn causes(#[case] source: &str, #[case] cause: Cause, #[case] address: u16) {
    let mut brick = boot(source);
    let stop = brick.run(MS).unwrap_err();
    assert_eq!((stop.cause, stop.address), (cause, address));
    assert_eq!(brick.run(MS), Err(stop));
}

#[test]
fn the_message_has_address_function_and_registers() {
    let mut brick = boot("mov.w #0x4000,r1; mov.w @(2,r1),r2");
    brick.set_symbols([(0x8000, 4, "start".into()), (0x8004, 4, "lookup".into())]);
    assert_eq!(
        brick.run(MS).unwrap_err().to_string(),
        "access to the hole in the memory map at 4002: stopped at 8004 in lookup \
         (`mov.w @(0x2:16,r1),r2`) after 30 states; r0=0000 r1=4000 r2=0000 r3=0000 r4=0000 \
         r5=0000 r6=8000 sp=ff78 pc=8008 ccr=04"
    );
}

#[rstest]
fn a_missing_rom_routine_names_the_way_out(#[values(0x1498, 0x30d0)] routine: u16) {
    let stop = boot(&format!("jsr @{routine}")).run(MS).unwrap_err();
    let message = stop.to_string();
    assert!(message.contains("--rom") && message.contains("FOSS-RCX-ROM"));
}

#[test]
fn the_stack_may_reach_its_floor_but_not_pass_it() {
    let mut brick = boot("1: push r0; bra 1b");
    brick.set_stack_floor(0xff00);
    let stop = brick.run(MS).unwrap_err();
    assert_eq!(
        (stop.cause, stop.cpu.sp()),
        (Cause::StackBelowFloor(0xff00), 0xfefe)
    );
}

#[test]
fn the_lowest_stack_pointer_is_kept_until_reset() {
    let mut brick = finish("push r0; push r0; pop r0; pop r0");
    assert_eq!(brick.lowest_stack(), 0xff74);
    brick.reset_lowest_stack();
    brick.run(MS).unwrap();
    assert_eq!(brick.lowest_stack(), 0xff78);
}

#[test]
fn a_hang_is_time_awake_without_sending() {
    let talkative = format!("{SERIAL_ON}; 1: await 7,0xdc; bclr #7,@0xdc:8; bra 1b");
    let [silent, asleep, talkative] = ["nop; 1: bra 1b", "idle", &talkative].map(|source| {
        let mut brick = boot(source);
        brick.set_hang_limit(Some(10 * MS));
        brick
            .run(100 * MS)
            .map_err(|stop| (stop.cause, stop.address, stop.states / MS))
    });
    assert_eq!(
        [silent, asleep, talkative],
        [Err((Cause::Hang, 0x8002, 10)), Ok(()), Ok(())]
    );
}

#[test]
fn images_of_the_wrong_size_are_refused() {
    assert!(Brick::boot(&[0; 28_254]).is_ok());
    assert_eq!(
        Brick::boot(&[0; 28_255]).err(),
        Some(ImageError::FirmwareTooLarge(28_255))
    );
    assert_eq!(
        Brick::with_rom(&[0; 100]).err(),
        Some(ImageError::RomSize(100))
    );
}

/// Port 5 is spared, since it can put the program's own memory to sleep.
#[test]
fn any_values_may_be_written_to_the_registers() {
    let registers = (0x88..=0xff).filter(|register| ![0xb8, 0xba].contains(register));
    let registers: Vec<u8> = registers.collect();
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        // orc #0x80,ccr
        let mut image = vec![0x04, 0x80];
        for _ in 0..2000 {
            let [to, from] = [(); 2].map(|()| *random.choice(&registers).unwrap());
            // mov.b #value,r0l; mov.b r0l,@to:8; mov.b @from:8,r1l
            image.extend([0xf8, random.u8(..), 0x38, to, 0x29, from]);
        }
        // bra to itself
        image.extend([0x40, 0xfe]);
        let mut brick = Brick::boot(&image).unwrap();
        brick.run(20 * MS).unwrap();
        assert_eq!(usize::from(brick.cpu().pc), 0x8000 + image.len() - 2);
    }
}
