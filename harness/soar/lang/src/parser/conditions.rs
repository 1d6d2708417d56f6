//! The left-hand side. Each field comes out with an equality test, on a hidden variable if need be.

use super::{Parsed, Parser, semantic_memory, too_large};
use crate::diagnostic::Problem;
use crate::lexer::Token;
use crate::rule::{binders, equalities};
use crate::{Condition, Pattern, Relation, Span, Term, Test, limits};

const CLAUSE_HELP: &str = "a condition is `(<id> ^attribute value ...)`";

/// The tests on a field that several patterns share. The first pattern takes them all, and the
/// others only one equality.
struct Shared {
    tests: Option<Vec<Test>>,
    equality: Vec<Test>,
}

impl Shared {
    fn new(tests: Vec<Test>) -> Self {
        let variable = binders(&tests).next().map(Term::Variable);
        let term = variable.or_else(|| equalities(&tests).next().cloned());
        Self {
            equality: term.into_iter().map(Test::equal).collect(),
            tests: Some(tests),
        }
    }

    fn take(&mut self) -> Vec<Test> {
        self.tests.take().unwrap_or_else(|| self.equality.clone())
    }
}

/// As in Soar, a double negation cancels, so that its variables become the rule's.
fn negate(conditions: Vec<Condition>) -> Vec<Condition> {
    match <[Condition; 1]>::try_from(conditions) {
        Ok([Condition::Positive(pattern)]) => vec![Condition::Negative(pattern)],
        Ok([Condition::Negative(pattern)]) => vec![Condition::Positive(pattern)],
        Ok([Condition::NegatedConjunction(inner)]) => inner,
        Err(conditions) => vec![Condition::NegatedConjunction(conditions)],
    }
}

/// Puts a clause's whole identifier test on its first positive pattern about that identifier or,
/// failing that, inside each of its negations.
fn test_identifier(conditions: &mut [Condition], equality: &[Test], whole: &[Test]) {
    let first_positive = conditions.iter_mut().find_map(|condition| match condition {
        Condition::Positive(pattern) if pattern.id == equality => Some(pattern),
        _ => None,
    });
    if let Some(pattern) = first_positive {
        pattern.id = whole.to_vec();
        return;
    }
    for condition in conditions {
        match condition {
            Condition::Negative(pattern) if pattern.id == equality => pattern.id = whole.to_vec(),
            Condition::NegatedConjunction(inner) => test_identifier(inner, equality, whole),
            _ => {}
        }
    }
}

impl Parser<'_, '_> {
    /// One or more conditions.
    pub(super) fn conditions(&mut self) -> Parsed<Vec<Condition>> {
        let mut conditions = self.condition()?;
        while self.sees(&["(", "{", "-"]) {
            conditions.extend(self.condition()?);
        }
        Ok(conditions)
    }

    fn condition(&mut self) -> Parsed<Vec<Condition>> {
        let negated = self.eat("-");
        let conditions = if self.eat("{") {
            let group = self.nested(Self::conditions)?;
            self.expect("}", "close the group of conditions")?;
            group
        } else {
            self.clause()?.1
        };
        Ok(if negated {
            negate(conditions)
        } else {
            conditions
        })
    }

    /// `(state <id> ^attribute value ...)`: an equality test on its identifier, and its conditions.
    fn clause(&mut self) -> Parsed<(Vec<Test>, Vec<Condition>)> {
        let start = self.span();
        self.expect("(", CLAUSE_HELP)?;
        let whole = self.identifier_tests()?;
        let id_bytes = (self.span().start - start.start) as usize;
        let id = Shared::new(whole.clone()).equality;
        let mut conditions = Vec::new();
        while self.sees(&["^", "-"]) {
            conditions.extend(self.attribute_tests(&id)?);
        }
        if !self.eat(")") {
            return Err(self.expected("`^` or `)`", CLAUSE_HELP));
        }
        if conditions.is_empty() {
            let span = self.since(start);
            if whole.contains(&Test::State) {
                return Err(Problem::error(span, "this state has no attribute test")
                    .help("add `^type state`, or `^superstate nil` for the top state"));
            }
            let fields = [id.clone(), self.anything(), self.anything()];
            conditions.push(self.pattern(fields, false, span)?);
        }
        if conditions.iter().all(|c| c.positive().is_none()) {
            self.charge(id_bytes * conditions.len(), self.since(start))?;
        }
        test_identifier(&mut conditions, &id, &whole);
        Ok((id, conditions))
    }

    fn identifier_tests(&mut self) -> Parsed<Vec<Test>> {
        if *self.peek() == Token::Word("impasse") {
            let message = "`impasse` tests are not supported: only states have impasses";
            return Err(
                Problem::error(self.span(), message).help("write `(state <s> ^impasse ...)`")
            );
        }
        let mut tests = Vec::new();
        if *self.peek() == Token::Word("state") {
            self.advance();
            tests.push(Test::State);
        }
        let start = self.span();
        tests.extend(match self.sees(&["^", "-", ")"]) {
            true => self.anything(),
            false => self.tests()?,
        });
        if equalities(&tests).any(|term| term.variable().is_none()) {
            let message = "a constant is never an identifier";
            return Err(Problem::error(self.since(start), message)
                .help("start a condition with a variable, as in `(<x> ...` or `(state <s> ...`"));
        }
        Ok(tests)
    }

    /// `-^path.to.attribute value...`
    fn attribute_tests(&mut self, id: &[Test]) -> Parsed<Vec<Condition>> {
        let start = self.span();
        let negated = self.eat("-");
        self.expect("^", "a negated attribute is `-^attribute`")?;
        let mut conditions = Vec::new();
        let mut id = id.to_vec();
        let mut attribute = self.tests()?;
        while self.sees(&["."]) {
            let (link, span) = (self.anything(), self.since(start));
            conditions.push(self.pattern([id, attribute, link.clone()], false, span)?);
            self.advance();
            (id, attribute) = (link, self.tests()?);
        }
        let mut attribute = Shared::new(attribute);
        loop {
            let (value, structure) = if self.ends_values() {
                (self.anything(), Vec::new())
            } else if self.sees(&["("]) {
                self.nested(Self::clause)?
            } else {
                (self.tests()?, Vec::new())
            };
            let acceptable = self.eat("+");
            let fields = [id.clone(), attribute.take(), value];
            conditions.push(self.pattern(fields, acceptable, self.since(start))?);
            conditions.extend(structure);
            if self.ends_values() {
                return Ok(if negated {
                    negate(conditions)
                } else {
                    conditions
                });
            }
        }
    }

    /// The arrow and the end are here so that a missing `)` is reported as such.
    fn ends_values(&self) -> bool {
        self.sees(&["^", "-", ")", "-->"]) || *self.peek() == Token::End
    }

    fn pattern(
        &mut self,
        fields: [Vec<Test>; 3],
        acceptable: bool,
        span: Span,
    ) -> Parsed<Condition> {
        self.patterns += 1;
        if self.patterns > limits::CONDITIONS {
            return Err(too_large(span, limits::CONDITIONS, "conditions"));
        }
        let [id, attribute, value] = fields;
        let symbols = equalities(&attribute).filter_map(Term::symbol);
        self.charge(symbols.map(str::len).sum(), span)?;
        Ok(Condition::Positive(Pattern {
            id,
            attribute,
            value,
            acceptable,
            span,
        }))
    }

    fn anything(&mut self) -> Vec<Test> {
        vec![Test::equal(Term::Variable(self.hidden_variable()))]
    }

    /// One test, or several in braces.
    fn tests(&mut self) -> Parsed<Vec<Test>> {
        let braced = self.eat("{");
        let mut tests = vec![self.test()?];
        while braced && !self.eat("}") {
            tests.push(self.test()?);
        }
        if equalities(&tests).next().is_none() {
            tests.extend(self.anything());
        }
        Ok(tests)
    }

    fn test(&mut self) -> Parsed<Test> {
        if self.eat("<<") {
            return self.disjunction();
        }
        if self.sees(&["@"]) {
            return Err(semantic_memory(self.span()));
        }
        let relation = Relation::ALL.into_iter().find(|r| self.eat(r.sign()));
        match self.term()? {
            Some(term) => Ok(Test::Compare(relation.unwrap_or(Relation::Equal), term)),
            None => Err(self.expected(
                "a variable or a constant",
                "a test is like `red`, `<x>`, `> 3`, `<< a b >>` or `{ <x> <> 0 }`",
            )),
        }
    }

    fn disjunction(&mut self) -> Parsed<Test> {
        let mut constants = Vec::new();
        while !self.eat(">>") {
            let unexpected = self.expected(
                "a constant or `>>`",
                "a disjunction lists constants, with spaces around them: `<< a b >>`",
            );
            match self.term()? {
                Some(Term::Constant(constant)) => constants.push(constant),
                _ => return Err(unexpected),
            }
        }
        Ok(Test::OneOf(constants))
    }
}
