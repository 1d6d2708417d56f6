//! The bound on the stack, and the code that gets the rest of on-chip RAM.

use rstest::rstest;
use soarlet_lower::{Error, Image, Options, Tuning, compile};

/// `ping` and `pong` call each other. With the return address, `ping` takes 22 bytes and `pong` 2.
const PROGRAM: &str = "
define void @firmware_main() {
  call void @ping()
  store volatile i16 0, ptr null, align 2
  unreachable
}
define void @ping() {
  %frame = alloca [20 x i8], align 2
  store volatile i16 0, ptr %frame, align 2
  %again = load volatile i1, ptr null
  br i1 %again, label %deeper, label %done
deeper:
  call void @pong()
  br label %done
done:
  ret void
}
define void @pong() {
  call void @ping()
  store volatile i16 0, ptr null, align 2
  ret void
}";

fn build(recursion: &[(&[&str], usize)], weights: &[(&str, f32)]) -> Result<Image, Error> {
    let tuning = Tuning {
        recursion,
        weights,
        ..Tuning::default()
    };
    compile(
        PROGRAM,
        Options {
            plan: None,
            heap_end: 0xf000,
            tuning,
        },
    )
}

#[rstest]
#[case(&["ping"], 1, 26)]
#[case(&["ping"], 10, 242)]
#[case(&["ping", "pong"], 10, 122)]
fn the_bound_follows_the_limit(#[case] names: &[&str], #[case] limit: usize, #[case] bytes: usize) {
    assert_eq!(build(&[(names, limit)], &[]).unwrap().stack, bytes);
}

#[test]
fn a_recursion_needs_a_limit() {
    assert!(matches!(build(&[], &[]), Err(Error::Recursion { name }) if name == "ping"));
}

#[test]
fn a_stack_that_could_overrun_is_refused() {
    assert!(matches!(
        build(&[(&["ping"], 18)], &[]),
        Err(Error::TooDeep { excess: 4, .. })
    ));
}

#[test]
fn code_goes_on_the_chip_only_where_the_stack_leaves_room() {
    let is_on_chip = |limit, name: &str| {
        let listing = build(&[(&["ping"], limit)], &[("ping", 1.0), ("pong", 1.0)])
            .unwrap()
            .listing;
        let mut lines = listing
            .lines()
            .skip_while(|line| !line.starts_with(&format!("{name}:")));
        lines.nth(1).unwrap().starts_with("  ff")
    };
    assert!(is_on_chip(1, "ping") && is_on_chip(1, "pong"));
    assert!(!is_on_chip(17, "ping") && is_on_chip(17, "pong"));
}

#[test]
fn the_entry_of_a_section_must_be_a_whole_name() {
    let tuning = Tuning {
        recursion: &[(&["ping"], 1)],
        optional: &[(".game", &["pin"])],
        ..Tuning::default()
    };
    let options = Options {
        plan: None,
        heap_end: 0xf000,
        tuning,
    };
    assert!(matches!(compile(PROGRAM, options), Err(Error::Tuning { name }) if name == "pin"));
}
