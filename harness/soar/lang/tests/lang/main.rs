//! Tests of the rule language through its public interface.

mod commands;
mod errors;
mod files;
mod limits;
mod order;
mod properties;
mod syntax;

use soarlet_lang::{Diagnostics, Program, Rule};

fn program(text: &str) -> Program {
    soarlet_lang::parse("test.soar", text).unwrap_or_else(|errors| panic!("{errors}"))
}

/// The last rule of `text`.
fn last_rule(text: &str) -> Rule {
    program(text).rules.pop().expect("a rule")
}

fn one_line(parts: impl Iterator<Item = impl ToString>) -> String {
    let text: Vec<_> = parts.map(|part| part.to_string()).collect();
    text.join(" ")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn conditions(rule: &Rule) -> String {
    one_line(rule.conditions.iter().map(|c| c.display(&rule.variables)))
}

fn messages(diagnostics: &Diagnostics) -> Vec<String> {
    diagnostics.iter().map(|d| d.message().to_owned()).collect()
}

fn refusal(text: &str) -> Diagnostics {
    soarlet_lang::parse("test.soar", text).expect_err("the text is refused")
}

fn names(program: &Program) -> String {
    one_line(program.rules.iter().map(|rule| &rule.name))
}
