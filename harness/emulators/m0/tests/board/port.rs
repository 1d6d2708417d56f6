use std::time::Duration;

use rstest::rstest;
use soarlet_tower::Port;

use crate::*;

const PATIENCE: Duration = Duration::from_millis(50);

fn hear(board: &mut Board<Steps>) -> Vec<u8> {
    let mut buffer = [0; 8];
    let count = board.read(&mut buffer, PATIENCE).unwrap();
    buffer[..count].to_vec()
}

/// HFCLKSTART, PSELTXD, PSELRXD, BAUDRATE, ENABLE, STARTTX and STARTRX.
const SET_UP: [(u32, u32); 7] = [
    (0x4000_0000, 1),
    (0x4000_250c, 24),
    (0x4000_2514, 25),
    (0x4000_2524, 0x01d7_e000),
    (0x4000_2500, 4),
    (0x4000_2008, 1),
    (0x4000_2000, 1),
];

/// Answers each byte with the next.
fn answerer(set_up: &[(u32, u32)]) -> Board<Steps> {
    // 1: ldr r1, [r2]; cmp r1, #0; beq 1b; str r4, [r2]; ldr r1, [r3]; adds r1, #1; str r1, [r3, #4]; b 1b
    let answer = vec![
        0x6811, 0x2900, 0xd0fc, 0x6014, 0x6819, 0x3101, 0x6059, 0xe7f7,
    ];
    let mut board = boot(
        &[
            write(set_up),
            put(2, 0x4000_2108),
            put(3, 0x4000_2518),
            answer,
        ]
        .concat(),
    );
    assert_eq!(hear(&mut board), b"");
    assert_eq!(board.now().as_millis(), PATIENCE.as_millis());
    board.write(b"HAL").unwrap();
    board
}

#[test]
fn bytes_go_both_ways_at_once() {
    let mut board = answerer(&SET_UP);
    assert_eq!(hear(&mut board), b"IBM");
    assert!(board.now() < PATIENCE + Duration::from_millis(2));
}

#[rstest]
fn a_port_that_is_not_wholly_set_up_is_silent(#[values(0, 1, 2, 3, 4, 5, 6)] left_out: usize) {
    let mut set_up = SET_UP.to_vec();
    set_up.remove(left_out);
    assert_eq!(hear(&mut answerer(&set_up)), b"");
}

#[test]
fn a_silent_board_says_where_it_is() {
    // nop; 1: adds r0, #1; b 1b
    let mut board = boot(&[NOP, 0x3001, 0xe7fd]);
    assert_eq!(hear(&mut board), b"");
    let whereabouts = board.whereabouts().unwrap();
    assert!(whereabouts.starts_with("hang: stopped at 0000000a in main after 80000"));
}

#[test]
fn a_fault_is_the_error_of_the_read() {
    let error = boot(&[0xde00]).read(&mut [0], PATIENCE).unwrap_err();
    assert!(error.to_string().starts_with("illegal instruction de00"));
}
