//! When a committed image counts as up to date.

use rstest::rstest;
use soarlet_build::stamp::{Standing, stamp, standing};
use soarlet_elf::Firmware;
use soarlet_lower::{Options, Tuning, compile};

/// The image of a program that stores `number`.
fn build(sources: &str, rustc: &str, number: u16) -> Vec<u8> {
    let program = format!(
        "define void @firmware_main() {{\nstore volatile i16 {number}, ptr null, align 2\nret void\n}}"
    );
    let options = Options {
        plan: None,
        heap_end: 0xf000,
        tuning: Tuning::default(),
    };
    let image = compile(&program, options).unwrap();
    stamp(
        &image.elf,
        &format!("sources {sources}"),
        rustc,
        &image.plan,
    )
    .unwrap()
}

#[rstest]
#[case("a", "1.95", 1, Standing::Same)]
#[case("a", "1.95", 2, Standing::Different)]
#[case("b", "1.95", 1, Standing::Stale)]
#[case("a", "1.96", 2, Standing::OtherCompiler("1.95"))]
#[case("b", "1.96", 2, Standing::Stale)]
fn only_the_compiler_may_differ(
    #[case] sources: &str,
    #[case] rustc: &str,
    #[case] number: u16,
    #[case] expected: Standing,
) {
    let (committed, new) = (build("a", "1.95", 1), build(sources, rustc, number));
    assert_eq!(standing(&committed, &new).unwrap(), expected);
}

#[test]
fn any_compiler_sees_that_an_image_was_altered() {
    let mut committed = build("a", "1.95", 0x1234);
    let at = committed
        .windows(2)
        .position(|it| it == [0x12, 0x34])
        .unwrap();
    committed[at] = 0;
    assert_eq!(
        standing(&committed, &build("a", "1.96", 0x1234)).unwrap(),
        Standing::Different
    );
}

#[test]
fn the_build_id_follows_the_loaded_bytes() {
    let id = |sources, number| {
        Firmware::parse(&build(sources, "1.95", number))
            .unwrap()
            .build_id
    };
    assert_eq!(id("a", 1), id("b", 1));
    assert_ne!(id("a", 1), id("a", 2));
}
