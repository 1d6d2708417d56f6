//! A build that is tuned by a run of the last one.

use std::collections::BTreeMap;

use rstest::rstest;
use soarlet_lower::{Image, Options, Tuning, compile};

const ON_CHIP: usize = 0xfdc0;

/// Either `left` or `right` is called. Only one of them fits on the chip.
fn build(profile: &str, on_chip: &[&str]) -> Image {
    let stores = "store volatile i16 0, ptr inttoptr (i16 -4096 to ptr), align 2\n".repeat(70);
    let program = format!(
        "define void @firmware_main() {{
            %n = load volatile i16, ptr null, align 2
            %zero = icmp eq i16 %n, 0
            br i1 %zero, label %a, label %b
        a:
            call void @left()
            ret void
        b:
            call void @right()
            ret void
        }}
        define void @left() {{\n{stores}ret void\n}}
        define void @right() {{\n{stores}ret void\n}}"
    );
    let tuning = Tuning {
        weights: &[("left", 1.0), ("right", 1.0)],
        profile,
        on_chip,
        ..Tuning::default()
    };
    let options = Options {
        plan: None,
        heap_end: 0xf000,
        tuning,
    };
    compile(&program, options).unwrap()
}

fn address(image: &Image, function: &str) -> usize {
    let (_, code) = image
        .listing
        .split_once(&format!("\n{function}: ;"))
        .unwrap();
    usize::from_str_radix(&code.lines().nth(1).unwrap()[2..6], 16).unwrap()
}

#[rstest]
#[case("left", "right")]
#[case("right", "left")]
fn the_function_that_a_run_called_goes_on_the_chip(#[case] called: &str, #[case] other: &str) {
    let first = build("", &[]);
    let call = (address(&first, "firmware_main"), address(&first, called));
    let profile = first.probes.profile(&BTreeMap::from([(call, 3.0)]));
    assert!(profile.contains(&format!("{called} 3.00\n")), "{profile}");

    let tuned = build(&profile, &[]);
    assert!(address(&tuned, called) >= ON_CHIP);
    assert!(address(&tuned, other) < ON_CHIP);
    assert!(address(&build(&profile, &[other]), other) >= ON_CHIP);
}
