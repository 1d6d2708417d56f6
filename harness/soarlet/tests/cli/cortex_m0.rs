//! What is particular to the Cortex-M0. The other modules run their cases on every emulated target.

use goblin::elf::Elf;
use rstest::rstest;
use soarlet_elf::Firmware;
use soarlet_images::CORTEX_M0;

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
