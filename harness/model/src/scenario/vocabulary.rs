//! What an agent's rules test and make, against which a scenario's names and values are read.

use std::collections::BTreeSet;

use soarlet_lang::{
    Action, Condition, Constant, Pattern, Program, Relation, Term, Test, Value, Variable,
};

use crate::text::printable;

#[derive(Default)]
pub(super) struct Vocabulary<'a> {
    attributes: BTreeSet<&'a str>,
    /// Whether some condition can match an attribute that it does not name.
    open: bool,
    /// The attributes whose values are compared with numbers.
    numeric: BTreeSet<&'a str>,
    /// The symbols that values are compared with.
    values: BTreeSet<&'a str>,
    /// The attributes that actions make, unless one makes an attribute that it does not name.
    made: Option<BTreeSet<&'a str>>,
}

/// What a word of a header stands for.
pub(super) enum Meaning<'a> {
    Attribute(&'a str),
    /// No rule can match it.
    Untested,
    /// It is either of these, in another spelling.
    Ambiguous(&'a str, &'a str),
}

impl<'a> Vocabulary<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut vocabulary = Self::default();
        for rule in &program.rules {
            let mut patterns = Vec::new();
            gather(&rule.conditions, &mut patterns);
            let ordered =
                BTreeSet::from_iter(patterns.iter().flat_map(|it| ordered_variables(&it.value)));
            for pattern in patterns {
                vocabulary.add(pattern, &ordered);
            }
        }
        let actions = program.rules.iter().flat_map(|rule| &rule.actions);
        let made = actions.filter_map(|action| match action {
            Action::Make {
                attribute: Value::Term(Term::Constant(constant)),
                ..
            } => symbol(constant).map(Some),
            Action::Make { .. } => Some(None),
            Action::Call(_) => None,
        });
        Self {
            made: made.collect(),
            ..vocabulary
        }
    }

    fn add(&mut self, pattern: &'a Pattern, ordered: &BTreeSet<Variable>) {
        let named = pattern.attribute.iter().flat_map(|test| match test {
            Test::Compare(Relation::Equal, _) | Test::OneOf(_) => constants(test),
            _ => &[],
        });
        self.open |= named.clone().next().is_none();
        let named = named.filter_map(symbol);
        let compared = pattern.value.iter().flat_map(constants);
        if compared.clone().any(|constant| symbol(constant).is_none())
            || variables(&pattern.value).any(|variable| ordered.contains(&variable))
        {
            self.numeric.extend(named.clone());
        }
        self.attributes.extend(named);
        self.values.extend(compared.filter_map(symbol));
    }

    /// Reads `Sensor 1` as `sensor-1`, if that is what the rules test.
    pub fn meaning<'w>(&'w self, word: &'w str) -> Meaning<'w> {
        if self.attributes.contains(word) {
            return Meaning::Attribute(word);
        }
        let mut alike = self.spelt_like(word);
        match (alike.next(), alike.next()) {
            (Some(one), Some(other)) => Meaning::Ambiguous(one, other),
            (Some(name), None) => Meaning::Attribute(name),
            (None, _) if self.open => Meaning::Attribute(word),
            (None, _) => Meaning::Untested,
        }
    }

    /// Whether a dotted path starts with an attribute that the rules name.
    pub fn starts_path(&self, path: &str) -> bool {
        let first = path.trim_start_matches('^').split('.').next();
        first.is_some_and(|word| self.spelt_like(word).next().is_some())
    }

    /// Whether the rules compare some value with this symbol.
    pub fn is_value(&self, symbol: &str) -> bool {
        self.values.contains(symbol)
    }

    /// Says so, if no rule tests this attribute. Where rules test attributes that they do not name,
    /// only a near miss is taken for a slip.
    pub fn untested(&self, attribute: &str) -> Option<String> {
        let hint = (!self.attributes.contains(attribute)).then(|| self.hint(attribute))?;
        let name = printable(attribute);
        (!self.open || !hint.is_empty()).then(|| format!("no rule tests ^{name}{hint}"))
    }

    /// Says so, if no rule makes this attribute.
    pub fn unmade(&self, attribute: &str) -> Option<String> {
        let made = self
            .made
            .as_ref()
            .filter(|made| !made.contains(attribute))?;
        Some(format!(
            "no rule makes ^{}{}",
            printable(attribute),
            hint(made, attribute)
        ))
    }

    /// Says so, if this symbol stands where the rules expect a number.
    pub fn text_for_number(&self, attribute: &str, symbol: &str) -> Option<String> {
        (self.numeric.contains(attribute) && !self.is_value(symbol)).then(|| {
            let symbol = printable(&symbol[..symbol.floor_char_boundary(80)]);
            format!("`{symbol}` is text, and the rules compare ^{attribute} with numbers; give the number alone")
        })
    }

    /// The end of a message about a name, if the rules test one that it may be a slip for.
    pub fn hint(&self, name: &str) -> String {
        hint(&self.attributes, name)
    }

    fn spelt_like(&self, word: &str) -> impl Iterator<Item = &'a str> {
        let wanted = plain(word);
        self.attributes
            .iter()
            .copied()
            .filter(move |name| plain(name) == wanted)
    }
}

fn plain(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-'], "")
}

/// Another number, as in `sensor-2` beside `sensor-1`, is another thing and no slip.
fn hint(known: &BTreeSet<&str>, name: &str) -> String {
    let digits = |name: &str| String::from_iter(name.matches(char::is_numeric));
    let (wanted, most) = (plain(name), name.len().min(8) / 4);
    let alike = known.iter().filter(|known| digits(known) == digits(name));
    let distances = alike.map(|known| (strsim::osa_distance(&plain(known), &wanted), known));
    let nearest = distances.filter(|&(distance, _)| distance <= most).min();
    nearest.map_or_else(String::new, |(_, known)| format!(" (is ^{known} meant?)"))
}

fn gather<'a>(conditions: &'a [Condition], patterns: &mut Vec<&'a Pattern>) {
    for condition in conditions {
        match condition {
            Condition::NegatedConjunction(inner) => gather(inner, patterns),
            Condition::Positive(pattern) | Condition::Negative(pattern) => patterns.push(pattern),
        }
    }
}

fn constants(test: &Test) -> &[Constant] {
    match test {
        Test::Compare(_, Term::Constant(constant)) => std::slice::from_ref(constant),
        Test::OneOf(constants) => constants,
        _ => &[],
    }
}

fn symbol(constant: &Constant) -> Option<&str> {
    match constant {
        Constant::Symbol(name) => Some(name),
        _ => None,
    }
}

fn variables(tests: &[Test]) -> impl Iterator<Item = Variable> {
    tests.iter().filter_map(|test| match test {
        Test::Compare(_, Term::Variable(variable)) => Some(*variable),
        _ => None,
    })
}

/// The variables of a field that is tested for being less or greater than something.
fn ordered_variables(tests: &[Test]) -> impl Iterator<Item = Variable> {
    use Relation::{Greater, GreaterOrEqual, Less, LessOrEqual};
    let orders = |test: &Test| {
        matches!(
            test,
            Test::Compare(Less | LessOrEqual | Greater | GreaterOrEqual, _)
        )
    };
    variables(if tests.iter().any(orders) { tests } else { &[] })
}
