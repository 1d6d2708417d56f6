//! The committed images.

use std::collections::BTreeSet;
use std::fs;

use rstest::rstest;
use soarlet_elf::{Firmware, Kind, Need, Part, SourceMap, Sources};
use soarlet_images::{CORTEX_M0, RCX, SOURCES, Stale, check_fresh, source_map};

#[rstest]
fn an_image_is_fresh(#[values(RCX, CORTEX_M0)] image: &[u8]) {
    check_fresh(image).unwrap_or_else(|stale| panic!("{stale}"));
}

#[test]
fn an_image_of_other_sources_is_stale() {
    assert!(SOURCES.is_some(), "this test needs a checkout");
    let mut other = RCX.to_vec();
    let fingerprint = Sources::of(RCX).unwrap().fingerprint.as_bytes();
    other[RCX.windows(8).position(|it| it == fingerprint).unwrap()] ^= 1;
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
    let map = source_map(image).unwrap();
    let text = [Part::Kernel, Part::Monitor, Part::Board].map(|part| map.text(part));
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
    // Only the micro:bit's display divides without a sign.
    let helpers = firmware
        .functions()
        .filter(|symbol| symbol.name.contains("div") && symbol.name != "__aeabi_uidiv");
    let parts: Vec<_> = helpers.map(|symbol| symbol.part).collect();
    assert!(
        !parts.is_empty() && parts.iter().all(|&part| part == Part::Kernel),
        "{parts:?}"
    );
}

#[test]
fn the_brick_has_less_code_than_tinysoar_and_room_for_an_agent() {
    let firmware = Firmware::parse(RCX).unwrap();
    assert!(source_map(RCX).unwrap().text(Part::Kernel) < 16_388);
    assert!(firmware.heap.len() >= 9_400);
    assert!(firmware.heap_for(Need::Devices).len() >= 17_500);
}

#[rstest]
fn each_line_lies_in_the_function_that_it_is_charged_to(#[values(RCX, CORTEX_M0)] image: &[u8]) {
    let map = source_map(image).unwrap();
    let frames = map.stretches.iter().flat_map(|stretch| &stretch.frames);
    let places = BTreeSet::from_iter(frames.map(|frame| (frame.function, frame.line as usize)));
    let mut checked = 0;
    for (function, line) in places {
        let function = &map.functions[function];
        if line == 0 || function.part != Part::Kernel || function.fingerprint.is_none() {
            continue;
        }
        let source = fs::read_to_string(format!("../../{}", function.file)).unwrap();
        let above = source
            .lines()
            .take(line)
            .filter(|it| !it.trim_start().starts_with("//"));
        let heading = above
            .filter_map(|it| it.split_once("fn "))
            .last()
            .unwrap()
            .1;
        let name = heading.split(['(', '<']).next().unwrap();
        assert!(
            function.name.ends_with(&format!("::{name}")),
            "{function:?}: {line}"
        );
        checked += 1;
    }
    assert!(checked > 500, "{checked}");
}

#[rstest]
fn inlined_code_is_charged_to_its_own_function(#[values(RCX, CORTEX_M0)] image: &[u8]) {
    let (firmware, map) = (Firmware::parse(image).unwrap(), source_map(image).unwrap());
    let bytes = map.bytes();
    assert!(2 * bytes.len() > 3 * firmware.functions().count());
    // Neither a function that took in its callees nor an accessor gathers the code of others.
    let (name, &most) = bytes.iter().max_by_key(|it| it.1).unwrap();
    assert!(
        (most as usize) < firmware.image.len() / 20,
        "{name}: {most}"
    );
}

#[test]
fn lines_follow_the_comments_that_move_them() {
    let (before, now) = (source_map(RCX).unwrap(), SOURCES.unwrap());
    let (mut after, commented) = (before.clone(), now.replace("\ncode ", "\ncode .."));
    after.renumber(&Sources::parse(now), &Sources::parse(&commented));
    let frames = |map: &SourceMap| Vec::from_iter(map.stretches.iter().map(|it| it.written_at()));
    let pairs = frames(&before).into_iter().zip(frames(&after));
    let ours =
        pairs.filter(|(it, _)| it.line > 0 && before.functions[it.function].fingerprint.is_some());
    assert_eq!(
        BTreeSet::from_iter(ours.map(|(old, new)| new.line - old.line)),
        [2].into()
    );
}
