//! A build that starts from the plan of the last one.

use soarlet_lower::{Image, Options, Plan, Tuning, compile};

/// Twelve functions, each of which calls the next twice. The fifth does `extra` too.
fn build(extra: &str, plan: Option<&Plan>) -> Image {
    let mut program = "define void @firmware_main() {
        %n = load volatile i16, ptr null, align 2
        %a = call i16 @f0(i16 %n, i16 3)
        store volatile i16 %a, ptr null, align 2
        ret void
    }
    define i16 @f12(i16 %a, i16 %b) {
        ret i16 %b
    }
    "
    .to_owned();
    for (index, next) in (0..12).zip(1..) {
        let extra = if index == 4 { extra } else { "" };
        program += &format!(
            "define i16 @f{index}(i16 %a, i16 %b) {{
                %c = call i16 @f{next}(i16 %b, i16 {index})
                {extra}
                %d = call i16 @f{next}(i16 %c, i16 %a)
                %e = sub i16 %d, %b
                ret i16 %e
            }}\n"
        );
    }
    let options = Options {
        plan,
        heap_end: 0xf000,
        tuning: Tuning::default(),
    };
    compile(&program, options).unwrap()
}

/// The functions whose instructions differ.
fn changed(before: &Image, after: &Image) -> usize {
    let functions = |image: &Image| {
        let line = |line: &str| {
            line.strip_prefix("  ")
                .map_or(line, |it| &it[5..])
                .to_owned()
        };
        let all = image.listing.split("\n\n").skip(1);
        Vec::from_iter(all.map(|function| Vec::from_iter(function.lines().map(line))))
    };
    let before = functions(before);
    functions(after)
        .iter()
        .filter(|it| !before.contains(it))
        .count()
}

const EDIT: &str =
    "%x = load volatile i16, ptr null, align 2\nstore volatile i16 %x, ptr %c, align 2";

#[test]
fn its_own_plan_gives_an_image_again() {
    let first = build("", None);
    let edited = build(EDIT, Some(&first.plan));
    for (extra, image) in [("", first), (EDIT, edited)] {
        let again = build(extra, Some(&Plan::parse(&image.plan.to_string())));
        assert_eq!((again.elf, again.plan), (image.elf, image.plan));
    }
}

#[test]
fn an_edit_leaves_the_other_functions_as_they_were() {
    let first = build("", None);
    assert!(changed(&first, &build(EDIT, None)) > 6);
    assert!((1..=2).contains(&changed(&first, &build(EDIT, Some(&first.plan)))));
}

#[test]
fn a_plan_that_does_not_fit_is_no_advice() {
    let first = build("", None);
    let text = first.plan.to_string().replace(['1', '2', '3'], "0");
    assert_eq!(build("", Some(&Plan::parse(&text))).elf, first.elf);
}
