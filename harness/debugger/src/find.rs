//! `production find`: the rules that have conditions or actions like a pattern.

use soarlet_lang::{Action, Condition, Constant, Kind, Relation, Rule, Term, Test, Value};
use soarlet_model::Error;

use super::command::Find;
use super::line::{constant, parts, words};
use super::moment::Moment;

/// The most elements in a pattern. The search may try each against all of a rule's.
const MAX_ELEMENTS: usize = 8;

/// A field of a pattern, or of a rule.
#[derive(Clone, PartialEq)]
enum Field {
    /// In a pattern it fits anything. In a rule it is any other test, or a call.
    Any,
    Variable(String),
    Constant(Constant),
}

/// Whether it is negated, and its identifier, attribute and value.
type Triple = (bool, [Field; 3]);

/// Each variable of the pattern, with the rule's that it stands for.
type Bindings<'a> = Vec<(&'a str, &'a str)>;

impl Moment {
    pub fn find(&self, what: &Find) -> Result<String, Error> {
        let pattern = pattern(&what.pattern.join(" "))?;
        let is_wanted = |rule: &&Rule| match rule.kind {
            Kind::Chunk => !what.nochunks,
            _ => !what.chunks,
        };
        let mut lines = Vec::new();
        for rule in self.rules().filter(is_wanted) {
            let left = (what.lhs || !what.rhs).then(|| conditions(&rule.conditions, rule, false));
            let sides = Vec::from_iter(left.into_iter().chain(what.rhs.then(|| actions(rule))));
            let Some(mut bindings) = sides
                .iter()
                .find_map(|side| fit(&pattern, side, Vec::new()))
            else {
                continue;
            };
            bindings.retain(|(ours, _)| what.show_bindings && ours.starts_with('<'));
            let shown = bindings
                .iter()
                .map(|(ours, theirs)| format!("  {ours} = <{theirs}>"));
            lines.push(rule.name.clone() + &String::from_iter(shown));
        }
        Ok(match lines.is_empty() {
            true => "No rule fits.".to_owned(),
            false => lines.join("\n"),
        })
    }
}

fn fit<'a>(
    pattern: &'a [Triple],
    side: &'a [Triple],
    bindings: Bindings<'a>,
) -> Option<Bindings<'a>> {
    let Some(((negated, wanted), rest)) = pattern.split_first() else {
        return Some(bindings);
    };
    let mut tried = Vec::new();
    side.iter()
        .filter(|it| it.0 == *negated)
        .find_map(|(_, fields)| {
            let mut bindings = bindings.clone();
            let fits = wanted.iter().zip(fields).all(|pair| match pair {
                (Field::Any, _) => true,
                (Field::Variable(ours), Field::Variable(theirs)) => {
                    let known = bindings.iter().find(|(it, _)| it == ours).map(|it| it.1);
                    bindings.extend(known.is_none().then_some((&**ours, &**theirs)));
                    known.is_none_or(|known| known == theirs)
                }
                (ours, theirs) => ours == theirs,
            });
            (fits && !tried.contains(&bindings)).then(|| tried.push(bindings.clone()))?;
            fit(rest, side, bindings)
        })
}

/// Reads such as `(<s> ^operator.name move -^done) (<s> ^a * ^b 1 2)`.
fn pattern(text: &str) -> Result<Vec<Triple>, Error> {
    let field = |word: &str| match word {
        "*" | "<*>" => Ok(Field::Any),
        _ if word.starts_with('<') && word.ends_with('>') => Ok(Field::Variable(word.to_owned())),
        _ => constant(word).map(Field::Constant),
    };
    let mut triples: Vec<Triple> = Vec::new();
    let (mut id, mut all_negated, mut has_value) = (None, false, false);
    for word in words(text)? {
        let mut word = word.trim_end_matches(')');
        if let Some((sign @ ("" | "-"), rest)) = word.split_once('(') {
            (id, all_negated, word) = (None, sign == "-", rest);
        }
        match (&id, word.split_once('^'), triples.last_mut()) {
            _ if matches!(word, "" | "+") => {}
            (None, ..) if word == "state" => {}
            (None, None, _) => id = Some(field(word)?),
            (Some(id), Some((sign @ ("" | "-"), path)), _) => {
                let mut id = id.clone();
                for attribute in parts(path, Some('.')) {
                    let step = Field::Variable(triples.len().to_string());
                    let from = std::mem::replace(&mut id, step.clone());
                    triples.push((all_negated || sign == "-", [from, field(&attribute)?, step]));
                }
                triples.last_mut().expect("a path has a part").1[2] = Field::Any;
                has_value = false;
            }
            (Some(_), None, Some(last)) => {
                let mut triple = last.clone();
                triple.1[2] = field(word)?;
                match std::mem::replace(&mut has_value, true) {
                    true => triples.push(triple),
                    false => *last = triple,
                }
            }
            _ => return Err(malformed()),
        }
    }
    match triples.len() {
        1..=MAX_ELEMENTS => Ok(triples),
        _ => Err(malformed()),
    }
}

fn malformed() -> Error {
    Error::input(format_args!(
        "a pattern has an identifier and 1 to {MAX_ELEMENTS} attributes"
    ))
    .help("write it like (<s> ^operator.name move -^done *)")
}

fn term(term: &Term, rule: &Rule) -> Field {
    match term {
        Term::Variable(variable) => Field::Variable(rule.variables[variable.0].clone()),
        Term::Constant(constant) => Field::Constant(constant.clone()),
    }
}

/// A field that equals several things gives a triple for each.
fn conditions(all: &[Condition], rule: &Rule, negated: bool) -> Vec<Triple> {
    let equals = |tests: &[Test]| {
        let fields = tests.iter().flat_map(|test| match test {
            Test::Compare(Relation::Equal, it) => vec![term(it, rule)],
            Test::OneOf(options) => options.iter().cloned().map(Field::Constant).collect(),
            _ => Vec::new(),
        });
        Vec::from_iter(fields.chain([Field::Any]))
    };
    let mut triples = Vec::new();
    for condition in all {
        let (pattern, negated) = match condition {
            Condition::Positive(pattern) => (pattern, negated),
            Condition::Negative(pattern) => (pattern, true),
            Condition::NegatedConjunction(inner) => {
                triples.extend(conditions(inner, rule, true));
                continue;
            }
        };
        for id in equals(&pattern.id) {
            for attribute in equals(&pattern.attribute) {
                let with = |value| (negated, [id.clone(), attribute.clone(), value]);
                triples.extend(equals(&pattern.value).into_iter().map(with));
            }
        }
    }
    triples
}

fn actions(rule: &Rule) -> Vec<Triple> {
    let field = |value: &Value| match value {
        Value::Term(it) => term(it, rule),
        Value::Call(_) => Field::Any,
    };
    let triples = rule.actions.iter().filter_map(|action| match action {
        Action::Make {
            id,
            attribute,
            value,
            ..
        } => Some((
            false,
            [
                term(&Term::Variable(*id), rule),
                field(attribute),
                field(value),
            ],
        )),
        Action::Call(_) => None,
    });
    triples.collect()
}
