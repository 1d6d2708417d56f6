//! Branches that reach no target by themselves.

use soarlet_lower::{Options, Tuning, compile};

#[test]
fn a_section_may_start_with_a_jump_that_others_go_through() {
    let stores = "store volatile i16 0, ptr inttoptr (i16 -4096 to ptr), align 2\n".repeat(40);
    let program = format!(
        "define void @firmware_main() {{\ncall void @long()\ncall void @second()\ncall void @first()\ncall void @far()\nunreachable\n}}
        define void @first() {{\ncall void @far()\nret void\n}}
        define void @second() {{\ncall void @far()\nret void\n}}
        define void @long() {{\n{stores}ret void\n}}
        define void @far() {{\nret void\n}}"
    );
    let tuning = Tuning {
        weights: &[("first", 1.0), ("second", 1.0), ("long", 1.0)],
        ..Tuning::default()
    };
    let listing = compile(
        &program,
        Options {
            plan: None,
            heap_end: 0xf000,
            tuning,
        },
    )
    .unwrap()
    .listing;
    assert!(
        listing.contains("first: ; 4 bytes") && listing.contains("second: ; 2 bytes"),
        "{listing}"
    );
}
