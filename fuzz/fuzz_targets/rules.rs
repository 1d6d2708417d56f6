//! Any text gives diagnostics that can be shown, or rules that load again when printed.

#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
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
});
