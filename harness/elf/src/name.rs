//! What a symbol's name tells.

use crate::Part;

/// Demangles a name, and shortens `module::<impl path::Type<T>>::method` to `module::Type::method`.
pub fn demangle(mangled: &str) -> String {
    let name = without_parameters(&format!("{:#}", rustc_demangle::demangle(mangled)));
    let Some((module, (implementor, method))) = name
        .split_once("<impl ")
        .and_then(|(module, rest)| Some((module, rest.rsplit_once(">::")?)))
    else {
        return name;
    };
    let path = implementor.rsplit(" for ").next();
    format!(
        "{module}{}::{method}",
        path.and_then(|path| path.rsplit("::").next())
            .unwrap_or(implementor)
    )
}

/// Drops the parameters of each generic type, and with them the commas that would trouble a table.
fn without_parameters(name: &str) -> String {
    let (mut kept, mut depth) = (String::new(), 0);
    for character in name.chars() {
        match character {
            '<' if depth > 0 || kept.ends_with(char::is_alphanumeric) => depth += 1,
            '>' if depth > 0 => depth -= 1,
            _ if depth == 0 => kept.push(character),
            _ => {}
        }
    }
    kept
}

/// The path up to the first type, or else up to the function.
pub fn module(name: &str) -> String {
    let mut path: Vec<_> = name
        .trim_start_matches(['<', '&'])
        .split("::")
        .take_while(|segment| !segment.starts_with('{'))
        .collect();
    path.pop();
    let is_module = |segment: &&str| {
        segment
            .chars()
            .all(|c| c.is_lowercase() || c.is_ascii_digit() || c == '_')
    };
    path.into_iter()
        .take_while(is_module)
        .collect::<Vec<_>>()
        .join("::")
}

/// The part of the first of this project's crates in a name.
pub fn part(name: &str) -> Option<Part> {
    let crates = [
        ("soarlet_kernel::", Part::Kernel),
        ("soarlet_monitor::", Part::Monitor),
        ("soarlet_board_", Part::Board),
        ("firmware_", Part::Board),
    ];
    crates
        .into_iter()
        .filter_map(|(prefix, part)| Some((name.find(prefix)?, part)))
        .min()
        .map(|(_, part)| part)
}
