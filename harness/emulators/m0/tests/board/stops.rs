use rstest::rstest;
use soarlet_m0::Cause::*;
use soarlet_m0::{BootError, Cause};

use crate::*;

/// `movs r7, #1` before the fault and `movs r7, #2` after it.
const BEFORE: u16 = 0x2701;
const AFTER: u16 = 0x2702;

/// Each case puts `base << shift` in r0 and then does wrong.
#[rstest]
#[case::udf(0, 0, &[0xdefe], IllegalInstruction(0xdefe))]
#[case::cbz(0, 0, &[0xb100], IllegalInstruction(0xb100))]
#[case::it(0, 0, &[0xbf08], IllegalInstruction(0xbf08))]
#[case::udiv(0, 0, &[0xfbb0, 0xf0f1], IllegalInstruction(0xfbb0))]
#[case::movw(0, 0, &[0xf240, 0x0001], IllegalInstruction(0xf240))]
#[case::bx_with_spare_bits_set(0, 0, &[0x4701], IllegalInstruction(0x4701))]
#[case::svc(0, 0, &[0xdf01], Exception(0xdf01))]
#[case::bkpt(0, 0, &[0xbe00], Exception(0xbe00))]
#[case::branch_to_itself(0, 0, &[0xe7fe], Hang)]
#[case::ldr_from_a_hole(0x30, 24, &[0x6841], Hole(0x3000_0004))]
#[case::str_past_flash(4, 16, &[0x6001], Hole(0x4_0000))]
#[case::ldr_from_no_register(0x40, 24, &[0x68c1], Hole(0x4000_000c))]
#[case::str_to_no_register(0x40, 24, &[0x6081], Hole(0x4000_0008))]
#[case::str_to_flash(0x40, 0, &[0x6001], WriteToFlash(0x40))]
#[case::unaligned_ldr(2, 0, &[0x6801], Unaligned)]
#[case::unaligned_strh(0x81, 0, &[0x8001], Unaligned)]
fn a_fault_stops_at_its_instruction(
    #[case] base: u16,
    #[case] shift: u16,
    #[case] code: &[u16],
    #[case] cause: Cause,
) {
    let stop = stop(&[&[0x2000 | base, shift << 6, BEFORE], code, &[AFTER, WFI]].concat());
    assert_eq!((stop.cause, stop.address), (cause, START + 6));
    assert_eq!((stop.registers.r[7], stop.cycles), (1, 3));
}

#[rstest]
#[case::ram(0x20, 24, 1, OutsideFlash(0x2000_0000))]
#[case::a_hole(0x30, 24, 1, OutsideFlash(0x3000_0000))]
#[case::the_device(0x40, 24, 1, OutsideFlash(0x4000_0000))]
#[case::an_exception_return(0xff, 24, 1, OutsideFlash(0xff00_0000))]
#[case::an_even_address(0x08, 0, 0, NotThumb(8))]
#[case::erased_flash_at_an_even_address(0x40, 4, 0, NotThumb(0x400))]
fn a_wild_jump_names_the_instruction_that_jumped(
    #[case] base: u16,
    #[case] shift: u16,
    #[case] thumb: u16,
    #[case] cause: Cause,
) {
    // movs r0, #base; lsls r0, r0, #shift; adds r0, #thumb; bx r0
    let stop = stop(&[0x2000 | base, shift << 6, 0x3000 | thumb, 0x4700]);
    assert_eq!((stop.cause, stop.address), (cause, START + 6));
}

#[test]
fn the_first_of_two_faults_in_a_block_is_the_one_reported() {
    // movs r0, #1; ldr r1, [r0]; udf
    let stop = stop(&[0x2001, 0x6801, 0xde00]);
    assert_eq!((stop.cause, stop.address), (Unaligned, START + 2));
}

#[test]
fn running_off_the_end_meets_erased_flash() {
    let stop = stop(&[NOP]);
    assert_eq!(
        (stop.cause, stop.function),
        (IllegalInstruction(0xffff), None)
    );
}

#[test]
fn a_stop_reads_well_and_lasts() {
    let mut board = boot(&[0x212a, 0xdefe]);
    let stop = board.run(100).unwrap_err();
    assert_eq!(
        stop.to_string(),
        "illegal instruction defe: stopped at 0000000a in main after 1 cycles; r0=00000000 \
         r1=0000002a r2=00000000 r3=00000000 r4=00000000 r5=00000000 r6=00000000 r7=00000000 \
         r8=00000000 r9=00000000 r10=00000000 r11=00000000 r12=00000000 sp=20000800 lr=00000000 \
         pc=0000000a xpsr=01000000"
    );
    assert_eq!(board.run(100), Err(stop));
}

#[rstest]
#[case::for_the_rcx(|it: &mut Firmware| it.machine = Machine::H8, "Thumb")]
#[case::linked_elsewhere(|it: &mut Firmware| it.load_address = 0x0800_0000, "load at 0")]
#[case::too_large(|it: &mut Firmware| it.image.resize(0x4_0001, 0), "256 KB")]
#[case::other_ram(|it: &mut Firmware| it.heap.end = 0x2000_9000, "20000000-20007fff")]
#[case::too_short(|it: &mut Firmware| it.image.truncate(7), "vector table")]
#[case::no_thumb_bit(|it: &mut Firmware| it.image[4] ^= 1, "vector table")]
fn firmware_for_another_board_is_refused(#[case] spoil: fn(&mut Firmware), #[case] hint: &str) {
    let mut firmware = firmware(&[WFI]);
    spoil(&mut firmware);
    let refusal = Board::boot(&firmware, ()).err();
    assert!(matches!(refusal, Some(BootError::Firmware(why)) if why.contains(hint)));
}

/// Wherever the model and Unicorn might differ over an instruction, a run must still end.
#[test]
fn any_code_runs_to_the_deadline_or_stops() {
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..300 {
        let code = Vec::from_iter((0..24).map(|_| random.u16(..)));
        let mut board = boot(&code);
        match board.run(2000) {
            Ok(()) => assert!(board.cycles() >= 2000, "{code:04x?}"),
            Err(stop) => assert!(stop.address < 0x4_0000, "{code:04x?}: {stop}"),
        }
    }
}
