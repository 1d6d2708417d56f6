//! Conditions: variables become bindings, and `state` becomes a join with the root's `^goal`.
//! An identifier that nothing leads to is joined with the root's list of objects.

use soarlet_kernel::{Field, Kind, Symbol, brick};
use soarlet_lang::{Condition, Constant, Pattern, Relation, Term, Test, Variable};
use soarlet_symbols::{Unrepresentable, most};

use super::{Compiler, Draft, Result};
use crate::view::HostWord;

/// The longest rule whose bindings fit in any word.
const MAX_POSITION: i64 = 1020;

/// Where a variable's value is found.
#[derive(Clone, Copy)]
pub(super) enum Source<W> {
    /// In a field of the condition at this position.
    Condition(i64, Field),
    Operand(Symbol<W>),
}

/// What is known at one point of a rule.
#[derive(Clone)]
pub(super) struct Scope<W> {
    /// The position of the next condition, from 1.
    position: i64,
    /// The latest mention of each variable, since that is the quickest to look up.
    sources: Vec<Option<Source<W>>>,
    states: Vec<Variable>,
    /// The position of the latest join with the root.
    root: i64,
}

impl<W: HostWord> Scope<W> {
    pub fn new(variables: usize) -> Self {
        Self {
            position: 1,
            sources: vec![None; variables],
            states: Vec::new(),
            root: 1,
        }
    }

    pub fn bind(&mut self, variable: Variable, source: Source<W>) {
        self.sources[variable.0] = Some(source);
    }

    pub fn look_up(&self, variable: Variable) -> Option<Symbol<W>> {
        self.sources[variable.0].map(|source| self.operand(source))
    }

    fn operand(&self, source: Source<W>) -> Symbol<W> {
        match source {
            Source::Condition(position, field) => {
                Symbol::binding(W::truncate(self.position - position), field)
            }
            Source::Operand(operand) => operand,
        }
    }

    fn here(&self, field: Field) -> Source<W> {
        Source::Condition(self.position, field)
    }

    fn needs_root_join(&self, pattern: &Pattern) -> bool {
        let mut ids = variables(&pattern.id);
        match pattern.id.contains(&Test::State) {
            true => !ids.any(|id| self.states.contains(&id)),
            false => ids.all(|id| self.look_up(id).is_none()),
        }
    }
}

/// The variables that a field equals.
fn variables(tests: &[Test]) -> impl Iterator<Item = Variable> {
    tests.iter().filter_map(|test| match test {
        Test::Compare(Relation::Equal, Term::Variable(variable)) => Some(*variable),
        _ => None,
    })
}

/// The kernel's test for each relation.
pub(crate) const RELATIONS: [(Relation, Kind); 7] = [
    (Relation::Equal, Kind::EQUAL),
    (Relation::NotEqual, Kind::NOT_EQUAL),
    (Relation::Less, Kind::LESS),
    (Relation::LessOrEqual, Kind::LESS_OR_EQUAL),
    (Relation::Greater, Kind::GREATER),
    (Relation::GreaterOrEqual, Kind::GREATER_OR_EQUAL),
    (Relation::SameType, Kind::SAME_TYPE),
];

fn kind_of(relation: Relation) -> Kind {
    let pair = RELATIONS.iter().find(|(known, _)| *known == relation);
    pair.expect("every relation is listed").1
}

/// For an ordering or `<=>` against a number that has no word in firmware, the test that passes
/// the same values there.
fn among_integers<W: HostWord>(
    relation: Relation,
    number: &Constant,
) -> Option<(Relation, Constant)> {
    use Relation::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, SameType};
    let (least, most) = (-most::<W>() - 1, most::<W>());
    let value = match (number, relation) {
        (_, Equal | NotEqual) => return None,
        (Constant::Float(_), SameType) => return Some((Equal, number.clone())),
        (Constant::Float(value), _) => *value,
        (Constant::Integer(value), _) if !(least..=most).contains(value) => *value as f64,
        _ => return None,
    };
    let bound = match relation {
        Less | GreaterOrEqual => value.ceil() as i64,
        _ => value.floor() as i64,
    };
    let relation = match relation {
        Less if bound > most => LessOrEqual,
        GreaterOrEqual if bound > most => Greater,
        LessOrEqual if bound < least => Less,
        Greater if bound < least => GreaterOrEqual,
        _ => relation,
    };
    Some((relation, Constant::Integer(bound.clamp(least, most))))
}

impl<W: HostWord> Compiler<'_, W> {
    /// `nesting` is the number of negated conjunctions around them.
    pub(super) fn conditions(
        &mut self,
        conditions: &[Condition],
        nesting: usize,
    ) -> Result<Vec<Draft<W>>> {
        let mut drafts = Vec::new();
        for condition in conditions {
            let draft = match condition {
                Condition::Positive(pattern) => {
                    self.span = pattern.span;
                    let root_join = self.scope.needs_root_join(pattern);
                    if root_join {
                        drafts.push(self.root_join(pattern)?);
                    }
                    self.join(Kind::POSITIVE, pattern, !root_join)?
                }
                Condition::Negative(pattern) if self.scope.needs_root_join(pattern) => {
                    self.conjunction(&[Condition::Positive(pattern.clone())], nesting)?
                }
                Condition::Negative(pattern) => {
                    self.span = pattern.span;
                    self.apart(|compiler| compiler.join(Kind::NEGATIVE, pattern, true))?
                }
                Condition::NegatedConjunction(inner) => self.conjunction(inner, nesting)?,
            };
            drafts.push(draft);
            self.scope.position += 1;
            if !W::HOST && self.scope.position > MAX_POSITION {
                return Err(self.problem("this rule has too many conditions for firmware"));
            }
        }
        Ok(drafts)
    }

    /// Compiles a negation, whose variables are not seen after it.
    fn apart(&mut self, compile: impl FnOnce(&mut Self) -> Result<Draft<W>>) -> Result<Draft<W>> {
        let outer = self.scope.clone();
        let draft = compile(self);
        self.scope = outer;
        draft
    }

    fn conjunction(&mut self, conditions: &[Condition], nesting: usize) -> Result<Draft<W>> {
        if !W::HOST && nesting == brick::MAX_NEGATION_NESTING {
            return Err(self.problem(format_args!(
                "negated conjunctions nest at most {nesting} deep in firmware"
            )));
        }
        self.apart(|compiler| {
            compiler.scope.position += 1;
            Ok(
                Draft::bare(Kind::CONJUNCTION)
                    .around(compiler.conditions(conditions, nesting + 1)?),
            )
        })
    }

    /// `(root ^goal <id>)` or `(root ^<id> object)`, with all the tests on the pattern's identifier.
    fn root_join(&mut self, pattern: &Pattern) -> Result<Draft<W>> {
        let root = self
            .scope
            .operand(Source::Condition(self.scope.root, Field::Id));
        let mut tests = Vec::new();
        let (attribute, field) = if pattern.id.contains(&Test::State) {
            self.scope.states.extend(variables(&pattern.id));
            (Symbol::goal(), Field::Value)
        } else {
            let value = Symbol::binding(W::ZERO, Field::Value);
            tests.push(Draft::binary(Kind::EQUAL, value, Symbol::object()));
            (Symbol::NULL, Field::Attribute)
        };
        self.tests(
            &pattern.id,
            self.scope.here(field),
            Symbol::NULL,
            &mut tests,
        )?;
        self.scope.root = self.scope.position;
        self.scope.position += 1;
        Ok(Draft::new(Kind::POSITIVE, root, attribute, Symbol::NULL).around(tests))
    }

    fn join(&mut self, kind: Kind, pattern: &Pattern, test_id: bool) -> Result<Draft<W>> {
        let id = variables(&pattern.id).find_map(|variable| self.scope.look_up(variable));
        let id = id.expect("an earlier condition or the root leads to it");
        let mut tests = Vec::new();
        if test_id {
            self.tests(&pattern.id, self.scope.here(Field::Id), id, &mut tests)?;
        }

        let attribute = if pattern.acceptable {
            let operator = Symbol::operator();
            self.tests(
                &pattern.attribute,
                Source::Operand(operator),
                operator,
                &mut tests,
            )?;
            Symbol::proposal()
        } else {
            let attribute = self.alpha_key(&pattern.attribute)?;
            let field = self.scope.here(Field::Attribute);
            self.tests(&pattern.attribute, field, attribute, &mut tests)?;
            attribute
        };

        // No alpha memory has a value but no attribute.
        let value = match attribute {
            attribute if attribute.is_null() => Symbol::NULL,
            _ => self.alpha_key(&pattern.value)?,
        };
        self.tests(
            &pattern.value,
            self.scope.here(Field::Value),
            value,
            &mut tests,
        )?;
        Ok(Draft::new(kind, id, attribute, value).around(tests))
    }

    /// The constant that a field must equal, or null.
    fn alpha_key(&mut self, tests: &[Test]) -> Result<Symbol<W>> {
        let constant = tests.iter().find_map(|test| match test {
            Test::Compare(Relation::Equal, Term::Constant(constant)) => Some(constant),
            _ => None,
        });
        constant.map_or(Ok(Symbol::NULL), |constant| self.comparand(constant))
    }

    /// The word to compare with. In firmware, nothing equals a number that has no word.
    fn comparand(&mut self, constant: &Constant) -> Result<Symbol<W>> {
        let symbols = &mut self.kernel.machine.symbols;
        let word = match symbols.word(constant) {
            Err(Unrepresentable::Integer(..) | Unrepresentable::HostOnly(_)) if !W::HOST => {
                symbols.stand_in(constant)
            }
            word => word,
        };
        word.map_err(|problem| self.problem(problem))
    }

    /// Binds the variables of a field that is `known` to equal an operand, and drafts its other
    /// tests.
    fn tests(
        &mut self,
        tests: &[Test],
        field: Source<W>,
        known: Symbol<W>,
        drafts: &mut Vec<Draft<W>>,
    ) -> Result<()> {
        let left = self.scope.operand(field);
        for test in tests {
            match test {
                Test::State => {}
                Test::OneOf(constants) => {
                    let options = constants.iter().map(|constant| {
                        Ok(Draft::binary(
                            Kind::EQUAL,
                            Symbol::NULL,
                            self.comparand(constant)?,
                        ))
                    });
                    let options = options.collect::<Result<_>>()?;
                    drafts.push(Draft::binary(Kind::ONE_OF, left, Symbol::NULL).around(options));
                }
                Test::Compare(relation, Term::Constant(number))
                    if !W::HOST
                        && let Some((relation, number)) =
                            among_integers::<W>(*relation, number) =>
                {
                    drafts.push(Draft::binary(
                        kind_of(relation),
                        left,
                        self.comparand(&number)?,
                    ));
                }
                Test::Compare(relation, term) => {
                    let right = match term {
                        Term::Constant(constant) => self.comparand(constant)?,
                        Term::Variable(variable) => self.scope.look_up(*variable).unwrap_or(left),
                    };
                    if *relation != Relation::Equal || right != left && right != known {
                        drafts.push(Draft::binary(kind_of(*relation), left, right));
                    }
                    if let (Relation::Equal, Term::Variable(variable)) = (relation, term) {
                        self.scope.bind(*variable, field);
                    }
                }
            }
        }
        Ok(())
    }
}
