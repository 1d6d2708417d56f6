//! What counts as an edit to the firmware's sources.

#[path = "../build/outline.rs"]
mod outline;

use outline::Outline;
use rstest::rstest;

const SOURCE: &str = "//! A file.
fn first(a: [u8; 2]) -> &'static str {
    \"one // two\"
}

/// Adds.
fn second(a: u8) -> u8 {
    a + b'\"' // A quote.
}
";

#[rstest]
#[case("A file.", "A file,\n//! in two lines.")]
#[case("/// Adds.\n", "")]
#[case(" // A quote.", "")]
#[case("a + ", "a /* and /* then */ */ + ")]
#[case("}\n\n", "}\n\n\n// More.\n")]
fn a_comment_is_no_edit(#[case] old: &str, #[case] new: &str) {
    let edited = SOURCE.replace(old, new);
    assert_ne!(edited, SOURCE);
    let [before, after] = [SOURCE, &edited].map(Outline::of);
    assert_eq!(
        (before.fingerprint, before.functions),
        (after.fingerprint, after.functions)
    );
    assert_eq!(before.lines, ".###..###.");
    assert_eq!(after.lines.matches('#').count(), 6);
}

#[rstest]
#[case("// two", "// three", "first")]
#[case("a + ", "a - ", "second")]
#[case("fn second", "#[inline(never)]\nfn second", "second")]
fn an_edit_changes_only_its_function(#[case] old: &str, #[case] new: &str, #[case] name: &str) {
    let edited = SOURCE.replace(old, new);
    let [before, after] = [SOURCE, &edited].map(Outline::of);
    assert_ne!(before.fingerprint, after.fingerprint);
    let changed = before
        .functions
        .iter()
        .filter(|(name, it)| after.functions[*name] != **it);
    assert_eq!(Vec::from_iter(changed.map(|it| *it.0)), [name]);
}
