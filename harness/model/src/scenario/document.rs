//! A TOML file whose values are read one by one, with errors that underline their place.

use std::fmt::Display;
use std::io::Read;
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Error;
use crate::files::open_text;

pub(super) const MAX_BYTES: u64 = 64 << 20;

/// A value and its place in the file.
pub(super) type Item<'a> = Spanned<DeValue<'a>>;

pub(super) struct Document {
    pub path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        open_text(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::reading(path, cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            let help = "move its inputs to a sensor log, which may be of any length";
            return Err(Error::reading(path, "a scenario may hold 64 MiB").help(help));
        }
        let text = String::from_utf8(bytes).map_err(|cause| {
            let valid = &cause.as_bytes()[..cause.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            let problem = format!("{}:{line}: this line is not UTF-8", path.display());
            Error::input(problem).help("save the file as UTF-8")
        })?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let later_lines = text.match_indices('\n').map(|(at, _)| at + 1);
        Ok(Self {
            path: path.to_owned(),
            line_starts: [0].into_iter().chain(later_lines).collect(),
            text,
        })
    }

    pub fn parse(&self) -> Result<Item<'_>, Error> {
        match DeTable::parse(&self.text) {
            Ok(root) => Ok(Spanned::new(0..0, DeValue::Table(root.into_inner()))),
            Err(cause) => Err(self
                .error(cause.span().unwrap_or_default(), cause.message())
                .help("a scenario is a TOML file")),
        }
    }

    /// A complete message about something on a line that is accepted.
    pub fn warning(&self, line: usize, slip: impl Display) -> String {
        format!("warning: {}:{line}: {slip}", self.path.display())
    }

    pub fn first_line(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    pub fn line(&self, span: &Range<usize>) -> usize {
        self.line_starts.partition_point(|&at| at <= span.start)
    }

    pub fn error(&self, span: Range<usize>, problem: impl Display) -> Error {
        let line = self.line(&span);
        let from = self.line_starts[line - 1];
        let source = self.text[from..].lines().next().unwrap_or_default();
        let within = |offset: usize| source.floor_char_boundary(offset.saturating_sub(from));
        let snippet = Snippet::source(source)
            .path(self.path.to_string_lossy())
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(within(span.start)..within(span.end)));
        let title = Level::ERROR.primary_title(problem.to_string());
        Error::diagnostic(Renderer::plain().render(&[Group::with_title(title).element(snippet)]))
    }

    pub fn mistyped(&self, item: &Item, wanted: &str) -> Error {
        let found = item.get_ref().type_str();
        self.error(item.span(), format!("expected {wanted}, not this {found}"))
    }

    pub fn table<'a>(&self, item: &'a Item<'a>) -> Result<&'a DeTable<'a>, Error> {
        let table = item.get_ref().as_table();
        table.ok_or_else(|| self.mistyped(item, "a table"))
    }

    /// A table that may hold only these keys.
    pub fn fields<'a>(&'a self, item: &'a Item<'a>, keys: &[&str]) -> Result<Fields<'a>, Error> {
        let table = self.table(item)?;
        match table.keys().find(|key| !keys.contains(&&**key.get_ref())) {
            Some(key) => Err(self
                .error(key.span(), format!("unknown key `{}`", key.get_ref()))
                .help(format_args!("the keys here are {}", keys.join(", ")))),
            None => Ok(Fields {
                document: self,
                span: item.span(),
                table,
            }),
        }
    }

    pub fn string<'a>(&self, item: &'a Item) -> Result<&'a str, Error> {
        let string = item.get_ref().as_str();
        string.ok_or_else(|| self.mistyped(item, "a string in quotes"))
    }

    pub fn boolean(&self, item: &Item) -> Result<bool, Error> {
        let boolean = item.get_ref().as_bool();
        boolean.ok_or_else(|| self.mistyped(item, "`true` or `false`"))
    }

    pub fn integer(&self, item: &Item, range: RangeInclusive<i64>) -> Result<i64, Error> {
        let DeValue::Integer(digits) = item.get_ref() else {
            return Err(self.mistyped(item, "an integer"));
        };
        let (least, most) = (range.start(), range.end());
        let problem = match i64::from_str_radix(digits.as_str(), digits.radix()) {
            Ok(number) if range.contains(&number) => return Ok(number),
            Ok(number) if number < *least => format!("this must be at least {least}"),
            _ => format!("this integer is out of the range {least} to {most}"),
        };
        Err(self.error(item.span(), problem))
    }

    /// An integer from `least` up.
    pub fn count(&self, item: &Item, least: i64) -> Result<u64, Error> {
        Ok(self.integer(item, least..=i64::MAX)?.unsigned_abs())
    }

    /// A file that is named relative to this one, with either slash.
    pub fn file(&self, item: &Item) -> Result<PathBuf, Error> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let path = folder.join(self.string(item)?.replace('\\', "/"));
        match path.is_file() {
            true => Ok(path),
            false => Err(self
                .error(item.span(), format!("there is no file {}", path.display()))
                .help("the name is relative to the scenario's folder")),
        }
    }
}

/// The values of a table whose keys have been checked.
pub(super) struct Fields<'a> {
    document: &'a Document,
    span: Range<usize>,
    table: &'a DeTable<'a>,
}

impl<'a> Fields<'a> {
    pub fn required(&self, key: &str) -> Result<&'a Item<'a>, Error> {
        self.table.get(key).ok_or_else(|| {
            let problem = format!("the key `{key}` is missing");
            self.document.error(self.span.clone(), problem)
        })
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&'a Item<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.table.get(key).map(read).transpose()
    }

    /// The members of an array, which are none if the key is absent.
    pub fn list<T>(
        &self,
        key: &str,
        read: impl FnMut(&'a Item<'a>) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let Some(item) = self.table.get(key) else {
            return Ok(Vec::new());
        };
        match item.get_ref() {
            DeValue::Array(members) => members.iter().map(read).collect(),
            DeValue::Table(_) => Err(self.document.mistyped(item, "an array").help(format_args!(
                "a table that can repeat starts with [[{key}]]"
            ))),
            _ => Err(self.document.mistyped(item, "an array in [brackets]")),
        }
    }
}
