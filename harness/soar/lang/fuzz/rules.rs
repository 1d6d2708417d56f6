//! Any text gives diagnostics that can be shown, or rules that load again when printed.

#![cfg_attr(fuzzing, no_main)]

fn check(bytes: &[u8]) {
    let text = &*String::from_utf8_lossy(bytes);
    match soarlet_lang::parse("fuzz.soar", text) {
        Err(errors) => assert!(errors.to_string().contains("error")),
        Ok(program) => {
            assert_eq!(
                program.warnings.to_string().is_empty(),
                program.warnings.is_empty()
            );
            for rule in &program.rules {
                let printed = rule.to_string();
                let again = soarlet_lang::parse("printed.soar", &printed)
                    .unwrap_or_else(|errors| panic!("{printed}\n{errors}"));
                let again = &again.rules[0];
                assert_eq!(again.name, rule.name);
                assert_eq!(again.documentation, rule.documentation);
                assert_eq!(again.conditions.len(), rule.conditions.len());
                assert_eq!(again.actions.len(), rule.actions.len());
            }
        }
    }
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| check(bytes));

/// Without the fuzzer, checks the files that are named.
#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    let mut paths = std::env::args_os().skip(1);
    paths.try_for_each(|path| std::fs::read(path).map(|bytes| check(&bytes)))
}
