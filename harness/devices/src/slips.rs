//! Attributes and values that rules expect of a robot, and that it lacks.

use std::collections::BTreeSet;

use soarlet_lang::{Constant, Program, Relation};

use super::links::{Holder, Mention, Reach, is_of_a_port, mentions};
use super::{Name, Role, Values};

/// A warning for each, with its place and what would be right. `lacks` can tell why this robot is
/// without an attribute that others have.
pub fn slips(program: &Program, lacks: impl Fn(Name) -> Option<String>) -> Vec<String> {
    let (mentions, mut told) = (mentions(program, Reach::Named), BTreeSet::new());
    // Rules may keep notes of their own on a link or a command, and test them.
    let actions = mentions.iter().filter(|it| it.is_action);
    let made = BTreeSet::from_iter(actions.map(|it| (it.holder, it.attribute)));
    let mut warnings = Vec::new();
    for mention in &mentions {
        let (Some(attribute), known) = (mention.attribute, mention.holder.attributes()) else {
            continue;
        };
        let slip = match known.iter().find(|name| name.text() == attribute) {
            Some(&name) => wrong_value(mention, name)
                .or_else(|| Some((format!("this robot has no `^{attribute}`"), lacks(name)?)))
                .or_else(|| missing_parameter(mention, name, &made)),
            None => unknown(mention, attribute, &known, &made),
        };
        if let Some((problem, help)) = slip
            && told.insert((program.location(mention.span), problem.clone()))
        {
            warnings.push(program.warning(mention.span, problem, help).to_string());
        }
    }
    warnings
}

/// Whether the rules name any of a robot's attributes on their links, or what is nearly one. An agent
/// for some other environment has links of its own.
pub fn is_for_a_robot(program: &Program) -> bool {
    mentions(program, Reach::Named).iter().any(|mention| {
        let mut ports = mention.holder.attributes();
        ports.retain(|&name| is_of_a_port(name));
        let is_near = |text: &str| ports.iter().any(|name| distance(text, name.text()) <= 1);
        mention.attribute.is_some_and(is_near)
    })
}

/// What is wrong, and what to do.
type Slip = (String, String);
type Made<'a> = BTreeSet<(Holder, Option<&'a str>)>;

fn unknown(mention: &Mention, attribute: &str, known: &[Name], made: &Made) -> Option<Slip> {
    let nearest = nearest(attribute, known);
    let place = match mention.holder {
        Holder::State | Holder::Io => return None,
        Holder::InputLink if made.contains(&(Holder::InputLink, Some(attribute))) => return None,
        Holder::InputLink => "the robot's input link".to_owned(),
        Holder::OutputLink => "the robot's output link".to_owned(),
        // What is made on a command is the rule's own affair, if the parameters are there too.
        Holder::Command(_)
            if nearest.is_none() || made.contains(&(mention.holder, Some(attribute))) =>
        {
            return None;
        }
        Holder::Command(command) => format!("a `^{}`", command.text()),
    };
    let help = nearest.map_or_else(
        || format!("it has {}", listed(known, "^")),
        |name| format!("did you mean `^{}`?", name.text()),
    );
    Some((format!("{place} has no `^{attribute}`"), help))
}

fn wrong_value(mention: &Mention, name: Name) -> Option<Slip> {
    let attribute = name.text();
    let Some(values) = name.values() else {
        mention.constants.first()?;
        let problem = format!("`^{attribute}` is a command, so its value must be an identifier");
        return Some((problem, form(name)));
    };
    let mut constants = mention.constants.iter();
    let &(relation, constant) =
        constants.find(|&&(relation, it)| !can_hold(&values, relation, it))?;
    let problem = match relation {
        Relation::Equal | Relation::NotEqual => format!("`^{attribute}` is never `{constant}`"),
        _ => format!("`^{attribute}` is never `{} {constant}`", relation.sign()),
    };
    let help = match values {
        Values::Range(range) => {
            format!("it is an integer from {} to {}", range.start(), range.end())
        }
        Values::OneOf(symbols) => match nearest(&constant.to_string(), symbols) {
            Some(symbol) => format!("did you mean `{}`?", symbol.text()),
            None => format!("it is one of {}", listed(symbols, "")),
        },
    };
    Some((problem, help))
}

fn can_hold(values: &Values, relation: Relation, constant: &Constant) -> bool {
    let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
    match (values, constant) {
        _ if relation == Relation::SameType => true,
        (Values::OneOf(symbols), Constant::Symbol(text)) => {
            !is_equality || symbols.iter().any(|it| it.text() == text)
        }
        (Values::Range(_), Constant::Float(_)) => !is_equality,
        (Values::Range(range), &Constant::Integer(number)) => {
            let (least, most) = (i64::from(*range.start()), i64::from(*range.end()));
            match relation {
                Relation::Equal => (least..=most).contains(&number),
                Relation::Less => least < number,
                Relation::LessOrEqual => least <= number,
                Relation::Greater => most > number,
                Relation::GreaterOrEqual => most >= number,
                Relation::NotEqual | Relation::SameType => true,
            }
        }
        _ => false,
    }
}

/// A command that a rule makes, and to which no rule gives one of its parameters.
fn missing_parameter(mention: &Mention, command: Name, made: &Made) -> Option<Slip> {
    let (Role::Command(parameters), true) = (command.role(), mention.is_action) else {
        return None;
    };
    let has = |attribute| made.contains(&(Holder::Command(command), attribute));
    // One that has nothing at all is built elsewhere, and only linked here.
    let mut given = made.iter().filter(|it| it.0 == Holder::Command(command));
    given.next().filter(|_| !has(None))?;
    let missing = parameters.iter().find(|it| !has(Some(it.text())))?;
    let problem = format!(
        "no rule gives a `^{}` its `^{}`",
        command.text(),
        missing.text()
    );
    Some((problem, form(command)))
}

fn form(command: Name) -> String {
    let mut parameters = Holder::Command(command).attributes();
    parameters.retain(|&it| it != Name::Status);
    let parameters = String::from_iter(parameters.iter().map(|it| format!(" ^{} N", it.text())));
    format!("write `(<out> ^{} <c>) (<c>{parameters})`", command.text())
}

fn nearest(text: &str, names: &[Name]) -> Option<Name> {
    let nearest = names
        .iter()
        .min_by_key(|name| distance(text, name.text()))?;
    (distance(text, nearest.text()) <= text.len().div_ceil(3)).then_some(*nearest)
}

fn distance(text: &str, name: &str) -> usize {
    // No name is that long, and the comparison takes time.
    let text = String::from_iter(text.chars().take(32)).to_lowercase();
    strsim::osa_distance(&text, name)
}

fn listed(names: &[Name], mark: &str) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{mark}{}`", name.text()))).join(", ")
}
