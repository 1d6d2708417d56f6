//! Agents in several files, and files as people save them.

use std::fs;
use std::path::Path;

use rstest::rstest;
use soarlet_lang::{Diagnostics, Program};

use crate::{conditions, messages, names};

/// Writes the files, and loads the first.
pub fn load(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<Program, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    soarlet_lang::load(&folder.path().join(&files[0].0))
}

#[test]
fn paths_are_relative_to_the_file_or_its_pushd() {
    let main = r#"
        source top\first.soar
        pushd "with space"; pushd ../top; source -v ./third.soar; popd
        load file {fourth.soar}
        popd
        source last.soar"#;
    let program = load(&[
        ("main.soar", main),
        (
            "top/first.soar",
            "sp {first (state <s> ^a 1) -->}\nsource next/second.soar\ncd next",
        ),
        ("top/next/second.soar", "sp {second (state <s> ^a 2) -->}"),
        ("top/third.soar", "sp {third (state <s> ^a 3) -->}"),
        ("with space/fourth.soar", "sp {fourth (state <s> ^a 4) -->}"),
        ("last.soar", "sp {last (state <s> ^a 5) -->}"),
    ])
    .unwrap();
    assert_eq!(names(&program), "first second third fourth last");
    let (file, line) = program.location(program.rules[1].span).unwrap();
    assert!(file.ends_with("top/next/second.soar") && line == 1);
}

#[rstest]
#[case("source sub/../main.soar", "sources itself")]
#[case("source sub/back.soar", "sources itself")]
#[case("source missing.soar", "cannot read")]
#[case("source sub", "`sub` is not a file")]
#[case("pushd missing; popd", "there is no directory")]
#[case("popd", "has no `pushd`")]
fn bad_paths_are_located(#[case] main: &str, #[case] message: &str) {
    let errors = load(&[
        ("main.soar", main),
        ("sub/back.soar", "source ../main.soar"),
    ])
    .unwrap_err();
    assert!(
        matches!(&messages(&errors)[..], [only] if only.contains(message)),
        "{errors}"
    );
    assert!(errors.iter().all(|error| error.location().is_some()));
}

#[test]
fn a_missing_agent_is_named() {
    let errors = soarlet_lang::load(Path::new("no/such.soar")).unwrap_err();
    assert!(
        errors
            .to_string()
            .starts_with("error: cannot read `no/such.soar`")
    );
}

#[test]
fn an_empty_agent_is_warned_of() {
    let program = load(&[("main.soar", "")]).unwrap();
    assert!(messages(&program.warnings)[0].ends_with("main.soar` has no rules"));
}

const CLEAN: &str = "# café\nchunk always\nsp {r (state <s> # one\n ^a |é\nx|) -->}\n";

#[rstest]
#[case::crlf(CLEAN.replace('\n', "\r\n").into_bytes())]
#[case::cr(CLEAN.replace('\n', "\r").into_bytes())]
#[case::byte_order_mark(format!("\u{feff}{CLEAN}").into_bytes())]
#[case::utf16(format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect())]
#[case::no_break_spaces(CLEAN.replace(' ', "\u{a0}").into_bytes())]
#[case::latin1_comment([b"# caf\xe9\n", CLEAN.as_bytes()].concat())]
fn saved_forms_read_alike(#[case] bytes: Vec<u8>) {
    let program = load(&[("main.soar", bytes)]).unwrap();
    assert_eq!(conditions(&program.rules[0]), "(state <s> ^a |é x|)");
    assert!(program.rules[0].to_string().contains("|é\nx|"));
}

#[test]
fn a_symbol_in_another_encoding_is_not_guessed_at() {
    let errors = load(&[("main.soar", b"sp {r (state <s> ^a |caf\xe9|) -->}")]).unwrap_err();
    assert_eq!(messages(&errors), ["this text is not UTF-8"]);
}
