//! The committed images.

use rstest::rstest;
use soarlet_elf::{Firmware, Kind, Part};
use soarlet_images::{CORTEX_M0, RCX, SOURCES, Stale, check_fresh};

#[rstest]
fn an_image_is_fresh(#[values(RCX, CORTEX_M0)] image: &[u8]) {
    check_fresh(image).unwrap_or_else(|stale| panic!("{stale}"));
}

#[test]
fn an_image_of_other_sources_is_stale() {
    assert!(SOURCES.is_some(), "this test needs a checkout");
    let [a, b, c, d] = Firmware::parse(RCX).unwrap().build_id.to_le_bytes();
    let mut other = RCX.to_vec();
    other[RCX.windows(4).position(|id| id == [b, a, d, c]).unwrap()] ^= 1;
    assert!(Firmware::parse(&other).is_ok());
    assert_eq!(check_fresh(&other), Err(Stale));
}

#[rstest]
fn the_symbols_add_up_to_the_image(#[values(RCX, CORTEX_M0)] image: &[u8]) {
    let firmware = Firmware::parse(image).unwrap();
    let data = firmware
        .symbols
        .iter()
        .filter(|symbol| symbol.kind == Kind::Data);
    let text = [Part::Kernel, Part::Monitor, Part::Board].map(|part| firmware.text(part));
    assert!(
        text[0] > text[1] && text[1] > text[2] && text[2] > 0,
        "{text:?}"
    );
    let bytes: u32 = data.map(|symbol| symbol.size).chain(text).sum();
    assert_eq!(bytes as usize, firmware.image.len());
}

#[rstest]
fn the_kernel_pays_for_its_division(#[values(RCX, CORTEX_M0)] image: &[u8]) {
    let firmware = Firmware::parse(image).unwrap();
    let helpers = firmware
        .functions()
        .filter(|symbol| symbol.name.contains("div"));
    let parts: Vec<_> = helpers.map(|symbol| symbol.part).collect();
    assert!(
        !parts.is_empty() && parts.iter().all(|&part| part == Part::Kernel),
        "{parts:?}"
    );
}

#[test]
fn the_brick_has_less_code_than_tinysoar_and_room_for_an_agent() {
    let firmware = Firmware::parse(RCX).unwrap();
    assert!(firmware.text(Part::Kernel) < 16_388);
    assert!(firmware.heap.len() >= 12_000);
}
