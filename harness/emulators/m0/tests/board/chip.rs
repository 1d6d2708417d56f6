//! Timers, and their interrupts.

use rstest::rstest;

use crate::*;

const TIMER0: u32 = 0x4000_8000;
const TIMER1: u32 = 0x4000_9000;

#[rstest]
#[case::every_cycle(0, 3, 0)]
#[case::a_megahertz(4, 3, 4)]
#[case::eight_bits(0, 1, 0)]
fn a_timer_counts_cycles(#[case] prescaler: u32, #[case] bitmode: u32, #[case] shift: u32) {
    // movs r2, #N; 1: subs r2, #1; bne 1b
    let [short, long] = [1, 201].map(|turns| {
        let start = write(&[
            (TIMER0 + 0x510, prescaler),
            (TIMER0 + 0x508, bitmode),
            (TIMER0, 1),
        ]);
        let wait = vec![0xe7ff, 0x2200 | turns, 0x3a01, 0xd1fd];
        let capture = [
            write(&[(TIMER0 + 0x40, 1)]),
            put(0, TIMER0 + 0x540),
            vec![0x6801],
        ];
        run(&[start, wait, capture.concat()].concat()).registers().r[1]
    });
    let wrap = if bitmode == 1 { 256 } else { u32::MAX };
    assert_eq!(long, (short + (800 >> shift)) % wrap);
}

/// Has TIMER1 interrupt every 1,000 cycles, with a handler that counts in r7 and spoils r0, r1 and
/// the flags, and then goes on with `code`.
fn interrupted(code: &[u16]) -> Board<Steps> {
    const VECTOR: u32 = 4 * (16 + 9);
    let over_the_vectors = 0xe000 | ((VECTOR - START) / 2) as u16;
    let mut program = vec![over_the_vectors];
    program.resize(((VECTOR + 4 - START) / 2) as usize, 0);
    let timer = [
        (0x510, 0),
        (0x540, 1000),
        (0x200, 1),
        (0x304, 1 << 16),
        (0, 1),
    ];
    program.extend(write(
        &timer.map(|(offset, value)| (TIMER1 + offset, value)),
    ));
    program.extend([write(&[(0xe000_e100, 1 << 9)]), code.to_vec()].concat());
    let handler = START + 2 * program.len() as u32;
    program[((VECTOR - START) / 2) as usize] = handler as u16 | 1;
    program.extend([write(&[(TIMER1 + 0x140, 0)]), vec![0x3701, 0x4770]].concat());
    boot(&program)
}

#[rstest]
// 1: wfi; b 1b
#[case::asleep(&[WFI, 0xe7fd], 100)]
// cpsid i; 1: wfi; b 1b
#[case::held_back(&[0xb672, WFI, 0xe7fd], 0)]
fn an_interrupt_is_taken_unless_it_is_held_back(#[case] code: &[u16], #[case] count: u32) {
    let mut board = interrupted(code);
    board.run(100_500).unwrap();
    assert_eq!(board.registers().r[7], count);
}

#[test]
fn a_handler_leaves_no_mark_on_the_program_or_on_its_steps() {
    // push {r0}; movs r0, #200; lsls r0, r0, #6; movs r1, #0; 1: adds r1, #1; subs r0, #1; b 2f;
    // 2: bne 1b; cpsid i; 3: wfi; b 3b
    let mut board = interrupted(&[
        0xb401, 0x20c8, 0x0180, 0x2100, 0x3101, 0x3801, 0xe7ff, 0xd1fb, 0xb672, WFI, 0xe7fd,
    ]);
    board.run(200_000).unwrap();
    let registers = board.registers();
    assert_eq!((registers.r[1], registers.sp), (12_800, STACK_END - 4));
    assert!(registers.r[7] > 100);
    assert_eq!(board.lowest_stack(), STACK_END - 40);
    assert!(
        board
            .observer_mut()
            .0
            .iter()
            .all(|step| step.lowest_sp >= STACK_END - 4)
    );
}
