//! Keeping a user's text text in XML, HTML and SVG.

use std::fmt::{self, Display, Write};

/// Displays as its contents, escaped for an element or a quoted attribute.
pub(super) struct Escaped<T>(pub T);

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match c {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            '\'' => f.write_str("&#39;"),
            '\n' | '\t' => f.write_char(c),
            // XML cannot hold these, even as references.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => c.escape_default().fmt(f),
            _ => f.write_char(c),
        })
    }
}
