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

#[rstest]
#[case::sleeping(WFI)]
#[case::polling(NOP)]
fn bytes_go_both_ways_at_once(#[case] wait: u16) {
    // 1: wait; ldr r1, [r0, #4]; cmp r1, #0; beq 1b; ldr r1, [r0]; adds r1, #1; str r1, [r0]; b 1b
    let answer = [wait, 0x6841, 0x2900, 0xd0fb, 0x6801, 0x3101, 0x6001, 0xe7f7];
    let mut board = boot(&[&DEVICE_IN_R0[..], &answer].concat());
    assert_eq!(hear(&mut board), b"");
    assert_eq!(board.now().as_millis(), PATIENCE.as_millis());

    board.write(b"HAL").unwrap();
    assert_eq!(hear(&mut board), b"IBM");
    assert!(board.now() < PATIENCE + Duration::from_millis(2));
}

#[test]
fn a_silent_board_says_where_it_is() {
    // nop; 1: adds r0, #1; b 1b
    let mut board = boot(&[NOP, 0x3001, 0xe7fd]);
    assert_eq!(hear(&mut board), b"");
    let whereabouts = board.whereabouts().unwrap();
    assert!(whereabouts.starts_with("hang: stopped at 0000000a in main after 800001 cycles; r0="));
}

#[test]
fn a_fault_is_the_error_of_the_read() {
    let error = boot(&[0xde00]).read(&mut [0], PATIENCE).unwrap_err();
    assert!(error.to_string().starts_with("illegal instruction de00"));
}
