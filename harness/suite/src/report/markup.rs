//! What HTML, SVG and XML need beyond the escaping that `maud` does.

use maud::Markup;

/// The text of a document, with the characters spelled out that XML cannot hold even as references.
pub(super) fn document(markup: Markup) -> String {
    let mut text = String::new();
    for character in markup.0.chars() {
        match character {
            '\n' | '\t' => text.push(character),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => text.extend(character.escape_default()),
            _ => text.push(character),
        }
    }
    text + "\n"
}
