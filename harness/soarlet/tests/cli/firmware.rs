//! Firmware that has been altered, slowed or grown is caught, and the cause is named.

use rstest::rstest;

use crate::image::{Image, NOP};
use crate::support::{Project, Ran};

fn test(project: &Project, image: &Image, options: &str) -> Ran {
    project.write("my.elf", &image.file);
    project.soarlet(&format!(
        "test --target native,rcx --firmware my.elf{options}"
    ))
}

fn blessed() -> Project {
    let project = Project::starter();
    project.soarlet("test --target rcx --bless").exits(0);
    project
}

#[test]
fn a_copy_of_the_built_in_firmware_passes() {
    test(&blessed(), &Image::new(), " --tolerance 0").exits(0);
}

#[rstest]
#[case::illegal([0x01, 0x00], "illegal instruction")]
#[case::branch_to_itself([0x40, 0xfe], "hang")]
fn an_instruction_that_stops_the_brick_is_located(#[case] word: [u8; 2], #[case] cause: &str) {
    let (project, mut image) = (Project::starter(), Image::new());
    let function = &image.by_cycles(&project)[0];
    image.code(function)[0] = word;
    let place = format!("at {:04x} in {}", function.address, function.name);
    let ran = test(&project, &image, "").exits(3).says(cause);
    ran.says(&format!("stopped {place}")).says("r0=");
}

/// Takes out one store after another, until one has changed only the heap and one the trace.
#[test]
fn a_lost_store_is_caught_by_the_checksum_or_the_trace_and_never_blessed() {
    const STORE_INDIRECT: u8 = 0x69;
    let project = Project::starter();
    let (mut by_checksum, mut by_trace, mut is_named) = (false, false, false);
    for function in &Image::new().by_cycles(&project) {
        for (index, &[opcode, operand]) in Image::new().code(function).iter().enumerate() {
            if opcode != STORE_INDIRECT || operand < 0x80 {
                continue;
            }
            let mut image = Image::new();
            image.code(function)[index] = NOP;
            let ran = test(&project, &image, "");
            if ran.status != Some(1) {
                continue;
            }
            let address = function.address + 2 * index as u32;
            let ran = ran.prints(&format!("at {address:04x} in {}", function.name));
            let ran = ran
                .prints("diverges at decision")
                .prints("1 passed, 1 failed");
            if ran.stdout.contains("heap checksum") {
                let (_, words) = ran.stdout.split_once("its heap differs in").unwrap();
                assert!(words.contains(" on the host\n"), "{words}");
                let map = soarlet_images::source_map(&image.file).unwrap();
                let lost = map.describe(map.stretch_at(address).unwrap().written_at());
                is_named |=
                    lost.contains(".rs:") && words.contains(&format!("writes it in {lost}"));
            }
            match ran.stdout.contains("rcx differs from native at decision") {
                true => by_trace = true,
                false => by_checksum |= ran.stdout.contains("heap checksum"),
            }
            if by_checksum && by_trace && is_named {
                test(&project, &image, " --bless").exits(1);
                assert!(!project.path("traces/baseline.csv").exists());
                let run = "run scenarios/bumper.toml --firmware my.elf";
                project.soarlet(run).exits(1).says("diverges");
                return;
            }
        }
    }
    panic!(
        "caught by the checksum alone: {by_checksum}; by the trace: {by_trace}; named: {is_named}"
    );
}

/// The status and both reports fail, and each names `cause` and `function`.
fn fails_everywhere(project: &Project, image: &Image, cause: &str, function: &str) {
    let ran = test(project, image, " --junit r.xml --html r.html").exits(1);
    assert!(project.read("r.xml").contains(r#"failures="1""#));
    for report in [ran.stdout, project.read("r.xml"), project.read("r.html")] {
        let (_, growth) = report.rsplit_once(cause).expect(&report);
        assert!(
            growth.lines().nth(2).unwrap().contains(function),
            "{growth}"
        );
    }
}

#[test]
fn a_slowed_firmware_fails_with_the_function_that_grew() {
    let (project, mut image) = (Project::starter(), Image::new().without_lines());
    test(&project, &image, " --bless").exits(0);
    let functions = image.by_cycles(&project);
    // The longest function that this agent never calls.
    let detour = functions.last().unwrap();
    image.slow(&functions[0], detour);
    fails_everywhere(&project, &image, "mean_cycles grew by", &detour.name);
}

#[test]
fn a_grown_firmware_fails_with_the_function_that_grew() {
    let (project, mut image) = (blessed(), Image::new());
    let function = image.grow(1000);
    fails_everywhere(&project, &image, "text grew by", &function);
    let note = format!("since the baseline in {function} (+1,000 bytes)\n");
    test(&project, &image, "").prints(&note);
    test(&project, &image, " --tolerance 10").exits(0);

    project.write("old.elf", Image::new().file);
    for against in ["--diff old.elf", "--baseline"] {
        let ran = project.soarlet(&format!("size --firmware my.elf {against}"));
        let table = ran.exits(0).stdout;
        let rows = Vec::from_iter(table.lines().skip(1));
        assert!(rows.iter().all(|row| row.starts_with("+1,000")), "{table}");
        assert!(rows.len() == 2 && rows[0].ends_with(&function), "{table}");
    }
}

#[test]
fn firmware_for_a_board_that_is_not_run_is_refused() {
    let project = Project::starter();
    project.write("my.elf", Image::new().file);
    let ran = project.soarlet("test --target native --firmware my.elf");
    ran.exits(2).says("not among the targets");
}
