//! Rules, with all shorthand expanded.

use crate::{Function, Span};

/// A production.
///
/// A rule that was read from source keeps these promises, in which a variable is *bound* by the
/// first [`Relation::Equal`] test on it (in the order identifier, attribute, value), until the
/// end of the negation that holds that test, if any:
///
/// - The first condition is positive.
/// - Every field of a pattern has an equality test, and a field's equality tests precede its
///   other comparisons.
/// - A pattern's identifier is bound before it, unless the pattern has a [`Test::State`] or is
///   connected to no state.
/// - Any other comparison refers to a constant or a bound variable.
/// - A negation follows every positive condition that binds one of its outer variables. A negated
///   conjunction may start with a negation.
/// - An action's identifier and the variables among function arguments are bound by a positive
///   condition or named by an earlier action. Any other variable stands for a new identifier.
/// - Preferences other than acceptable and reject are for the constant attribute `operator`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    /// The name, without bars.
    pub name: String,
    /// The documentation string, without quotes.
    pub documentation: Option<String>,
    /// The support that a flag declares.
    pub support: Option<Support>,
    /// Where the rule says it came from.
    pub kind: Kind,
    /// Whether the rule has the `:interrupt` flag.
    pub interrupt: bool,
    /// The name of each [`Variable`], without angle brackets. Hidden ones are named as `v*1`.
    pub variables: Vec<String>,
    /// The left-hand side, in join order.
    pub conditions: Vec<Condition>,
    /// The right-hand side.
    pub actions: Vec<Action>,
    /// Where the name is written.
    pub span: Span,
}

/// Support declared by a flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Support {
    /// `:o-support`
    O,
    /// `:i-support`
    I,
}

/// The classes of rule that `excise` tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// No flag.
    #[default]
    User,
    /// `:default`
    Default,
    /// `:chunk`
    Chunk,
}

/// An index into [`Rule::variables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub usize);

/// A value that is not an identifier.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// A symbol, without bars.
    Symbol(String),
    /// An integer.
    Integer(i64),
    /// A finite floating-point number.
    Float(f64),
}

/// What a test compares with, and the simplest value of an action.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A variable.
    Variable(Variable),
    /// A constant.
    Constant(Constant),
}

/// One part of a left-hand side.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// Some element matches.
    Positive(Pattern),
    /// No element matches.
    Negative(Pattern),
    /// These conditions have no match together.
    NegatedConjunction(Vec<Condition>),
}

/// The tests on one working-memory element.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    /// Tests on the identifier.
    pub id: Vec<Test>,
    /// Tests on the attribute.
    pub attribute: Vec<Test>,
    /// Tests on the value.
    pub value: Vec<Test>,
    /// Whether the element is an acceptable preference, as in `^operator <o> +`.
    pub acceptable: bool,
    /// Where the attribute and value are written.
    pub span: Span,
}

/// A test on one field of an element.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The field, on the left, has this relation to the term.
    Compare(Relation, Term),
    /// `<< a b >>`
    OneOf(Vec<Constant>),
    /// The field is a state on the goal stack.
    State,
}

/// How a field is compared with a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// No sign, or `=`
    Equal,
    /// `<>`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `<=>`
    SameType,
}

/// One part of a right-hand side.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Makes one preference.
    Make {
        /// The identifier.
        id: Variable,
        /// The attribute.
        attribute: Value,
        /// The value.
        value: Value,
        /// The type of preference.
        preference: Preference,
        /// The second value of a binary or numeric preference.
        referent: Option<Value>,
        /// Where the attribute, value and preference are written.
        span: Span,
    },
    /// Calls a function for its effect.
    Call(Call),
}

/// The types of preference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preference {
    /// `+`
    Acceptable,
    /// `!`
    Require,
    /// `-`
    Reject,
    /// `~`
    Prohibit,
    /// `>` alone
    Best,
    /// `<` alone
    Worst,
    /// `>` with a referent
    Better,
    /// `<` with a referent
    Worse,
    /// `=`: unary without a referent, and binary or numeric with one.
    Indifferent,
    /// `@`
    Reconsider,
}

/// A field of an action, or an argument.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A variable or constant.
    Term(Term),
    /// What a function returns.
    Call(Call),
}

/// A function call.
#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// The function.
    pub function: Function,
    /// As many arguments as the function takes.
    pub arguments: Vec<Value>,
    /// Where the call is written.
    pub span: Span,
}

impl Relation {
    pub(crate) const ALL: [Self; 7] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
        Self::SameType,
    ];

    /// How a rule spells it.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Equal => "=",
            Self::NotEqual => "<>",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::SameType => "<=>",
        }
    }

    /// The relation that holds with the two sides exchanged.
    pub fn converse(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            symmetric => symmetric,
        }
    }
}

impl Preference {
    /// How an action writes it.
    pub fn sign(self) -> &'static str {
        match self {
            Self::Acceptable => "+",
            Self::Require => "!",
            Self::Reject => "-",
            Self::Prohibit => "~",
            Self::Best | Self::Better => ">",
            Self::Worst | Self::Worse => "<",
            Self::Indifferent => "=",
            Self::Reconsider => "@",
        }
    }
}

impl Term {
    /// The variable, if it is one.
    pub fn variable(&self) -> Option<Variable> {
        match self {
            Self::Variable(variable) => Some(*variable),
            Self::Constant(_) => None,
        }
    }

    /// The symbolic constant, if it is one.
    pub fn symbol(&self) -> Option<&str> {
        match self {
            Self::Constant(Constant::Symbol(name)) => Some(name),
            _ => None,
        }
    }
}

impl Value {
    /// The term, unless it is a call.
    pub fn term(&self) -> Option<&Term> {
        match self {
            Self::Term(term) => Some(term),
            Self::Call(_) => None,
        }
    }
}

impl Test {
    pub(crate) fn equal(term: Term) -> Self {
        Self::Compare(Relation::Equal, term)
    }

    /// The variable that this test mentions, in any relation.
    pub fn variable(&self) -> Option<Variable> {
        match self {
            Self::Compare(_, term) => term.variable(),
            _ => None,
        }
    }
}

/// The terms that a field's tests say it equals.
pub fn equalities(field: &[Test]) -> impl Iterator<Item = &Term> {
    field.iter().filter_map(|test| match test {
        Test::Compare(Relation::Equal, term) => Some(term),
        _ => None,
    })
}

/// The variables that a field binds, if nothing has bound them before.
pub fn binders(field: &[Test]) -> impl Iterator<Item = Variable> {
    equalities(field).filter_map(Term::variable)
}

impl Pattern {
    /// The tests of the identifier, of the attribute and of the value.
    pub fn fields(&self) -> [&[Test]; 3] {
        [&self.id, &self.attribute, &self.value]
    }

    /// The symbol that the attribute must equal.
    pub fn attribute_name(&self) -> Option<&str> {
        equalities(&self.attribute).find_map(Term::symbol)
    }
}

impl Condition {
    /// The pattern, unless it is negated.
    pub fn positive(&self) -> Option<&Pattern> {
        match self {
            Self::Positive(pattern) => Some(pattern),
            _ => None,
        }
    }

    /// Every pattern in this condition, at any depth.
    pub fn patterns(&self) -> Vec<&Pattern> {
        match self {
            Self::Positive(pattern) | Self::Negative(pattern) => vec![pattern],
            Self::NegatedConjunction(inner) => inner.iter().flat_map(Self::patterns).collect(),
        }
    }
}
