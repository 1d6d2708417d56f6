//! Rules as source that loads again, here and in Soar.

use std::fmt::{self, Display, Write};

use rustc_hash::FxHashMap;

use crate::lexer::identifier_spelling;
use crate::{
    Action, Call, Condition, Constant, Kind, Pattern, Relation, Rule, Support, Term, Test, Value,
    Variable,
};

const INDENT: usize = 4;

/// Writes `text` between delimiters, with a backslash before each of `special`.
fn escape(f: &mut dyn Write, text: &str, delimiter: char, special: &str) -> fmt::Result {
    f.write_char(delimiter)?;
    for c in text.chars() {
        if c == delimiter || c == '\\' || special.contains(c) {
            f.write_char('\\')?;
        }
        f.write_char(c)?;
    }
    f.write_char(delimiter)
}

fn symbol(f: &mut dyn Write, name: &str) -> fmt::Result {
    let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .bytes()
            .all(|it| it.is_ascii_alphanumeric() || matches!(it, b'-' | b'_' | b'*'))
        && identifier_spelling(name).is_none();
    match is_plain {
        true => f.write_str(name),
        false => escape(f, name, '|', "{}"),
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Symbol(name) => symbol(f, name),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) => match format!("{number:?}") {
                text if text.contains('.') => f.write_str(&text),
                text => f.write_str(&text.replace('e', ".0e")),
            },
        }
    }
}

enum Names<'a> {
    Given(&'a [String]),
    /// Numbers in order of appearance.
    Numbered(FxHashMap<Variable, usize>),
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    names: Names<'a>,
    /// Variables made up so far for fields that have no test.
    blanks: usize,
}

impl<'a> Printer<'a> {
    fn new(out: &'a mut dyn Write, names: Names<'a>) -> Self {
        Self {
            out,
            names,
            blanks: 0,
        }
    }

    fn variable(&mut self, variable: Variable) -> fmt::Result {
        match &mut self.names {
            Names::Given(names) => match names.get(variable.0) {
                Some(name) => write!(self.out, "<{name}>"),
                None => write!(self.out, "<unnamed*{}>", variable.0),
            },
            Names::Numbered(numbers) => {
                let next = numbers.len();
                let number = *numbers.entry(variable).or_insert(next);
                self.out.write_char('<')?;
                self.out.write_str(itoa::Buffer::new().format(number))?;
                self.out.write_char('>')
            }
        }
    }

    fn term(&mut self, term: &Term) -> fmt::Result {
        match term {
            Term::Variable(variable) => self.variable(*variable),
            Term::Constant(Constant::Symbol(name)) => symbol(self.out, name),
            Term::Constant(constant) => write!(self.out, "{constant}"),
        }
    }

    fn test(&mut self, test: &Test) -> fmt::Result {
        match test {
            Test::Compare(Relation::Equal, term) => self.term(term),
            Test::Compare(relation, term) => {
                write!(self.out, "{} ", relation.sign())?;
                self.term(term)
            }
            Test::OneOf(constants) => {
                self.out.write_str("<<")?;
                constants
                    .iter()
                    .try_for_each(|c| write!(self.out, " {c}"))?;
                self.out.write_str(" >>")
            }
            Test::State => Ok(()),
        }
    }

    fn field(&mut self, tests: &[Test]) -> fmt::Result {
        let tests = tests.iter().filter(|test| !matches!(test, Test::State));
        let mut first_two = tests.clone();
        match [first_two.next(), first_two.next()] {
            [None, _] => {
                self.blanks += 1;
                write!(self.out, "<any*{}>", self.blanks)
            }
            [Some(test), None] => self.test(test),
            _ => {
                self.out.write_str("{ ")?;
                for test in tests {
                    self.test(test)?;
                    self.out.write_char(' ')?;
                }
                self.out.write_char('}')
            }
        }
    }

    fn pattern(&mut self, pattern: &Pattern) -> fmt::Result {
        let is_state = pattern.id.contains(&Test::State);
        self.out.write_str(if is_state { "(state " } else { "(" })?;
        self.field(&pattern.id)?;
        self.out.write_str(" ^")?;
        self.field(&pattern.attribute)?;
        self.out.write_char(' ')?;
        self.field(&pattern.value)?;
        self.out
            .write_str(if pattern.acceptable { " +)" } else { ")" })
    }

    /// Starts at column `indent`, to which any further lines are indented.
    fn condition(&mut self, condition: &Condition, indent: usize) -> fmt::Result {
        match condition {
            Condition::Positive(pattern) => self.pattern(pattern),
            Condition::Negative(pattern) => {
                self.out.write_char('-')?;
                self.pattern(pattern)
            }
            Condition::NegatedConjunction(inner) => {
                self.out.write_str("-{")?;
                for (index, condition) in inner.iter().enumerate() {
                    if index > 0 {
                        self.new_line(indent + 2)?;
                    }
                    self.condition(condition, indent + 2)?;
                }
                self.out.write_char('}')
            }
        }
    }

    fn new_line(&mut self, indent: usize) -> fmt::Result {
        self.out.write_char('\n')?;
        (0..indent).try_for_each(|_| self.out.write_char(' '))
    }

    fn value(&mut self, value: &Value) -> fmt::Result {
        match value {
            Value::Term(term) => self.term(term),
            Value::Call(call) => self.call(call),
        }
    }

    fn call(&mut self, call: &Call) -> fmt::Result {
        write!(self.out, "({}", call.function.name())?;
        for argument in &call.arguments {
            self.out.write_char(' ')?;
            self.value(argument)?;
        }
        self.out.write_char(')')
    }

    fn action(&mut self, action: &Action) -> fmt::Result {
        match action {
            Action::Call(call) => self.call(call),
            Action::Make {
                id,
                attribute,
                value,
                preference,
                referent,
                ..
            } => {
                self.out.write_char('(')?;
                self.variable(*id)?;
                self.out.write_str(" ^")?;
                self.value(attribute)?;
                self.out.write_char(' ')?;
                self.value(value)?;
                write!(self.out, " {}", preference.sign())?;
                if let Some(referent) = referent {
                    self.out.write_char(' ')?;
                    self.value(referent)?;
                }
                self.out.write_char(')')
            }
        }
    }

    fn sides(&mut self, conditions: &[Condition], actions: &[Action]) -> fmt::Result {
        for condition in conditions {
            self.new_line(INDENT)?;
            self.condition(condition, INDENT)?;
        }
        self.new_line(INDENT)?;
        self.out.write_str("-->")?;
        for action in actions {
            self.new_line(INDENT)?;
            self.action(action)?;
        }
        Ok(())
    }
}

/// The whole `sp` command, without a final line end.
impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("sp {")?;
        symbol(f, &self.name)?;
        if let Some(documentation) = &self.documentation {
            f.write_str("\n    ")?;
            // Soar looks for the rule's closing brace before it knows that this is a string.
            escape(f, documentation, '"', "{}|#")?;
        }
        let flags = [
            (self.kind == Kind::Default, ":default"),
            (self.kind == Kind::Chunk, ":chunk"),
            (self.support == Some(Support::O), ":o-support"),
            (self.support == Some(Support::I), ":i-support"),
            (self.interrupt, ":interrupt"),
        ];
        for (_, flag) in flags.iter().filter(|(is_set, _)| *is_set) {
            write!(f, "\n    {flag}")?;
        }
        Printer::new(f, Names::Given(&self.variables)).sides(&self.conditions, &self.actions)?;
        f.write_char('}')
    }
}

impl Pattern {
    /// The pattern as source, given its rule's [`Rule::variables`].
    pub fn display(&self, variables: &[String]) -> impl Display {
        fmt::from_fn(|f| Printer::new(f, Names::Given(variables)).pattern(self))
    }
}

impl Condition {
    /// The condition as source, given its rule's [`Rule::variables`].
    pub fn display(&self, variables: &[String]) -> impl Display {
        fmt::from_fn(|f| Printer::new(f, Names::Given(variables)).condition(self, 0))
    }
}

impl Action {
    /// The action as source, given its rule's [`Rule::variables`].
    pub fn display(&self, variables: &[String]) -> impl Display {
        fmt::from_fn(|f| Printer::new(f, Names::Given(variables)).action(self))
    }
}

/// Text that is the same for conditions and actions that differ only in their variables' names.
pub(crate) fn shape(conditions: &[Condition], actions: &[Action]) -> String {
    shape_by(|printer| printer.sides(conditions, actions))
}

/// The same for one condition, as it stands among the others.
pub(crate) fn condition_shape(condition: &Condition) -> String {
    shape_by(|printer| printer.condition(condition, INDENT))
}

fn shape_by(print: impl FnOnce(&mut Printer) -> fmt::Result) -> String {
    let mut text = String::with_capacity(64);
    let _infallible = print(&mut Printer::new(
        &mut text,
        Names::Numbered(FxHashMap::default()),
    ));
    text
}
