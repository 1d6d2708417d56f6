//! What is particular to the Cortex-M0. The other modules run their cases on every emulated target.

use goblin::elf::Elf;
use rstest::rstest;
use soarlet::Scenario;
use soarlet::bench::{Deployment, Download};
use soarlet::targets::TargetName;
use soarlet_elf::Firmware;
use soarlet_images::CORTEX_M0;
use soarlet_m0::{Board, Button, CLOCK_HZ};

use crate::support::Project;

const RUN: &str = "run scenarios/bumper.toml --target cortex-m0";

/// The starter project, with a copy of the firmware as `my.elf` that has `halfword` at `address`.
fn with_altered(address: u32, halfword: u16) -> Project {
    let segments = Elf::parse(CORTEX_M0).unwrap().program_headers;
    let offset = (segments[0].p_offset + u64::from(address)) as usize;
    let mut file = CORTEX_M0.to_vec();
    file[offset..][..2].copy_from_slice(&halfword.to_le_bytes());
    let project = Project::starter();
    project.write("my.elf", file);
    project
}

#[rstest]
#[case::udf(0xdefe, "illegal instruction defe")]
#[case::branch_to_itself(0xe7fe, "hang")]
fn an_instruction_that_stops_the_board_is_located(#[case] halfword: u16, #[case] cause: &str) {
    let name = "soarlet_monitor::agent::call_kernel";
    let firmware = Firmware::parse(CORTEX_M0).unwrap();
    let address = firmware.functions().find(|it| it.name == name);
    let address = address.unwrap().address + 2;
    let ran = with_altered(address, halfword).soarlet(&format!("{RUN} --firmware my.elf"));
    let place = format!("{cause}: stopped at {address:08x} in {name}");
    ran.exits(3).says(&place).says("r0=");
}

#[test]
fn firmware_without_a_vector_table_is_bad_input() {
    let ran = with_altered(4, 0).soarlet(&format!("{RUN} --firmware my.elf"));
    ran.exits(2).says("vector table");
}

/// The LEDs that are lit in the next three ticks, a line at a time.
fn picture(board: &mut Board) -> String {
    let mut lit = [['.'; 5]; 5];
    for _ in 0..3 {
        board.run(CLOCK_HZ / 500).unwrap();
        let leds = lit.as_flattened_mut().iter_mut().zip(board.leds().concat());
        leds.filter(|(_, is_lit)| *is_lit)
            .for_each(|(led, _)| *led = '#');
    }
    lit.map(String::from_iter).join(" ")
}

#[test]
fn a_deployed_agent_sees_the_buttons_and_lights_the_display() {
    let rules = "soar wait-snc on
        sp {a (state <s> ^io <io>) (<io> ^input-link.key view ^output-link <out>) --> (<out> ^display 7)}
        sp {b (state <s> ^io <io>) (<io> ^input-link.key prgm ^output-link <out>) --> (<out> ^display -41)}";
    let scenario = Scenario::new(
        "a.soar".as_ref(),
        soarlet_lang::parse("a.soar", rules).unwrap(),
        1,
    );
    let firmware = soarlet::firmware::Firmware::built_in(TargetName::CortexM0).unwrap();
    let mut board = Board::boot(&Firmware::parse(CORTEX_M0).unwrap(), ()).unwrap();
    let deployment = Deployment::new(&scenario, &firmware, [false; 3]).unwrap();
    deployment.send(&mut board, Download::default()).unwrap();
    let mut after = |ms: u64, a, b| {
        board.set_button(Button::A, a);
        board.set_button(Button::B, b);
        board.run(CLOCK_HZ * ms / 1000).unwrap();
        picture(&mut board)
    };
    assert_eq!(after(500, false, false), "..... .#.#. .#.#. .#.#. .....");
    assert_eq!(after(600, false, false), "..... ..... ..#.. ..... .....");
    assert_eq!(after(80, true, false), ".###. ...#. ..#.. ..#.. ..#..");
    after(80, false, true);
    let mut shown = Vec::from_iter((0..8).map(|_| after(244, false, true)));
    shown.retain(|picture| picture.contains('#'));
    shown.dedup();
    let text = [
        "..... ..... .###. ..... .....",
        ".#.#. .#.#. .###. ...#. ...#.",
        "..#.. .##.. ..#.. ..#.. .###.",
    ];
    assert!(
        [&shown[..], &shown]
            .concat()
            .windows(3)
            .any(|it| it == text),
        "{shown:?}"
    );
}
