//! Splits the body of a rule into tokens.

use crate::diagnostic::{Problem, quoted};
use crate::{Constant, Span};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// A bracket, an operator or any other mark of the grammar.
    Sign(&'a str),
    /// A name without its angle brackets.
    Variable(&'a str),
    /// A symbol without bars, which may be a keyword.
    Word(&'a str),
    /// A number, or a symbol in bars.
    Constant(Constant),
    Documentation(String),
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Lexeme<'a> {
    pub token: Token<'a>,
    pub text: &'a str,
    pub span: Span,
}

/// The signs that are spelled with a symbol's characters, and so need space around them.
const WORD_SIGNS: [&str; 14] = [
    "-->", "+", "-", "=", "<", ">", "<=", ">=", "<>", "<=>", "<<", ">>", "@", "&",
];

fn is_constituent(c: char) -> bool {
    matches!(
        c,
        '$' | '%' | '&' | '*' | '+' | '-' | '/' | ':' | '<' | '=' | '>' | '?' | '_' | '@'
    ) || c.is_alphanumeric()
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The symbol that Soar 9.6.5 makes of a word shaped like an identifier: `b07` is `|B7|`.
pub(crate) fn identifier_spelling(word: &str) -> Option<String> {
    let number = word.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    let significant = number.trim_start_matches('0');
    let significant = if significant.is_empty() {
        "0"
    } else {
        significant
    };
    is_digits(number).then(|| word[..1].to_ascii_uppercase() + significant)
}

/// The tokens of `text`, which lies at `span`. The last is [`Token::End`].
pub(crate) fn tokenize(text: &str, span: Span) -> Result<Vec<Lexeme<'_>>, Problem> {
    let mut lexemes = Vec::new();
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        if c == '#' {
            at += rest.find('\n').unwrap_or(rest.len());
        } else if c == ';' || c.is_whitespace() {
            at += c.len_utf8();
        } else {
            let after_space = text[..at].ends_with(char::is_whitespace);
            let (token, length) = token(rest, after_space, span.part(at..text.len()))?;
            lexemes.push(Lexeme {
                token,
                text: &rest[..length],
                span: span.part(at..at + length),
            });
            at += length;
        }
    }
    lexemes.push(Lexeme {
        token: Token::End,
        text: "",
        span: span.part(at..at + 1),
    });
    Ok(lexemes)
}

/// The token that `text` starts with, and its length.
fn token(text: &str, after_space: bool, span: Span) -> Result<(Token<'_>, usize), Problem> {
    // A dot that touches what precedes it is a step of a path, as in `^row.1`.
    if let Some(length) = float_length(text).filter(|_| after_space || !text.starts_with('.')) {
        return match text[..length].parse::<f64>() {
            Ok(number) if number.is_finite() => {
                Ok((Token::Constant(Constant::Float(number)), length))
            }
            _ => Err(out_of_range(span.part(0..length), "floats have 64 bits")),
        };
    }
    let first = text.chars().next().unwrap_or_default();
    match first {
        '(' | ')' | '{' | '}' | '^' | '.' | ',' | '!' | '~' => Ok((Token::Sign(&text[..1]), 1)),
        '|' => delimited(text, '|', span)
            .map(|(name, length)| (Token::Constant(Constant::Symbol(name)), length))
            .and_then(|(token, length)| match text[..length].find(UNDECODED) {
                Some(at) => Err(unexpected(UNDECODED, span.part(at..length))),
                None => Ok((token, length)),
            }),
        '"' => delimited(text, '"', span).map(|(doc, length)| (Token::Documentation(doc), length)),
        _ if is_constituent(first) => {
            let length = text.find(|c| !is_constituent(c)).unwrap_or(text.len());
            Ok((word(&text[..length], span.part(0..length))?, length))
        }
        _ => Err(unexpected(first, span)),
    }
}

fn word(text: &str, span: Span) -> Result<Token<'_>, Problem> {
    let variable = text.strip_prefix('<').and_then(|t| t.strip_suffix('>'));
    if WORD_SIGNS.contains(&text) {
        Ok(Token::Sign(text))
    } else if let Some(name) = variable {
        Ok(Token::Variable(name))
    } else if is_digits(text.strip_prefix(['+', '-']).unwrap_or(text)) {
        let number = text.parse();
        let number = number.map_err(|_| out_of_range(span, "integers have 64 bits"))?;
        Ok(Token::Constant(Constant::Integer(number)))
    } else {
        Ok(Token::Word(text))
    }
}

/// The length of the float that `text` starts with. A float has a point: `1e3` is a symbol.
fn float_length(text: &str) -> Option<usize> {
    fn skip_digits(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    }
    fn skip_sign(text: &str) -> &str {
        text.strip_prefix(['+', '-']).unwrap_or(text)
    }
    let mantissa = skip_sign(text);
    let mut rest = skip_digits(skip_digits(mantissa).strip_prefix('.')?);
    let has_digits = mantissa.len() - rest.len() > 1;
    if let Some(exponent) = rest.strip_prefix(['e', 'E']).map(skip_sign)
        && exponent.starts_with(|c: char| c.is_ascii_digit())
    {
        rest = skip_digits(exponent);
    }
    let length = text.len() - rest.len();
    let path_goes_on = text[..length].ends_with('.') && rest.starts_with(['|', '{']);
    (has_digits && !path_goes_on && !rest.starts_with(is_constituent)).then_some(length)
}

/// The text between two delimiters, in which a backslash makes the next character ordinary.
fn delimited(text: &str, delimiter: char, span: Span) -> Result<(String, usize), Problem> {
    let mut inside = String::new();
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => inside.extend(chars.next().map(|(_, escaped)| escaped)),
            _ if c == delimiter => return Ok((inside, at + 1)),
            _ => inside.push(c),
        }
    }
    let message = format!("this `{delimiter}` is never closed");
    Err(Problem::error(span.part(0..1), message).help(format!("add the missing `{delimiter}`")))
}

/// What decoding leaves in place of bytes that are not UTF-8.
const UNDECODED: char = char::REPLACEMENT_CHARACTER;

fn unexpected(c: char, from: Span) -> Problem {
    let span = from.part(0..c.len_utf8());
    if c == UNDECODED {
        return Problem::error(span, "this text is not UTF-8").help("save the file as UTF-8");
    }
    let shown = quoted(&c.escape_debug().to_string());
    Problem::error(span, format!("unexpected character {shown}"))
        .help("put a symbol that holds it between bars, as in `|it's|`")
}

fn out_of_range(span: Span, limit: &str) -> Problem {
    Problem::error(span, "this number is out of range")
        .help(format!("{limit}; put it between bars if it is a symbol"))
}
