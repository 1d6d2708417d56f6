//! Reading a chunk out of the network, as a rule.

use std::collections::HashMap;

use soarlet_kernel::inspect::{Inspect, NodeKind};
use soarlet_kernel::{Clause, Field, Kind, Node, PreferenceKind, Production, Symbol};
use soarlet_lang::{Action, Condition, Constant, Pattern, Preference, Relation, Rule};
use soarlet_lang::{Span, Term, Test, Variable};

use crate::compile::{RELATIONS, read_value};
use crate::host::Kernel;
use crate::view::HostWord;

pub(crate) fn decompile<W: HostWord>(
    kernel: &Kernel<W>,
    chunk: Production<W>,
    name: String,
) -> Rule {
    let mut reader = Reader {
        kernel,
        variables: Vec::new(),
        matched: Vec::new(),
        new_identifiers: HashMap::new(),
    };
    let mut nodes = Vec::from_iter(std::iter::successors(Some(chunk.node()), |node| {
        Some(kernel.get(node.parent())).filter(|parent| !parent.is_null())
    }));
    nodes.reverse();
    let conditions =
        reader.conditions(nodes.iter().filter_map(|&node| Join::of_node(kernel, node)));
    let actions = kernel
        .iter(chunk.actions())
        .map(|action| reader.action(action));
    let actions = Vec::from_iter(actions);
    Rule {
        name,
        kind: soarlet_lang::Kind::Chunk,
        variables: reader.variables,
        conditions,
        actions,
        ..Rule::default()
    }
}

/// A condition, whether a node or a clause holds it.
struct Join<W> {
    kind: Kind,
    operands: [Symbol<W>; 3],
    inner: Vec<Clause<W>>,
}

impl<W: HostWord> Join<W> {
    fn of_node(kernel: &Kernel<W>, node: Node<W>) -> Option<Self> {
        let kind = match kernel.node_kind(node) {
            NodeKind::MEMORY_POSITIVE | NodeKind::POSITIVE => Kind::POSITIVE,
            NodeKind::NEGATIVE => Kind::NEGATIVE,
            NodeKind::CONJUNCTIVE => Kind::CONJUNCTION,
            _ => return None,
        };
        let operands = match kind {
            Kind::CONJUNCTION => [Symbol::NULL; 3],
            _ => kernel.pattern(node),
        };
        Some(Self {
            kind,
            operands,
            inner: kernel.tests(node).collect(),
        })
    }

    fn of_clause(kernel: &Kernel<W>, clause: Clause<W>) -> Self {
        Self {
            kind: kernel.get(clause.kind()),
            operands: kernel.operands(clause),
            inner: kernel.inside(clause).collect(),
        }
    }
}

struct Reader<'a, W: HostWord> {
    kernel: &'a Kernel<W>,
    variables: Vec<String>,
    /// The terms for the fields of each condition so far.
    matched: Vec<HashMap<Field, Term>>,
    new_identifiers: HashMap<Symbol<W>, Term>,
}

impl<W: HostWord> Reader<'_, W> {
    fn conditions(&mut self, joins: impl Iterator<Item = Join<W>>) -> Vec<Condition> {
        let mut conditions = Vec::new();
        // Each waits for the first positive condition on its state.
        let mut goal_tests: Vec<Vec<Test>> = Vec::new();
        for join in joins {
            self.matched.push(HashMap::new());
            if join.kind == Kind::CONJUNCTION {
                let (kernel, outer) = (self.kernel, self.matched.len());
                let inner = join
                    .inner
                    .iter()
                    .map(|&clause| Join::of_clause(kernel, clause));
                let inner = self.conditions(Vec::from_iter(inner).into_iter());
                conditions.push(Condition::NegatedConjunction(inner));
                self.matched.truncate(outer);
                continue;
            }
            let mut pattern = self.pattern(&join);
            if join.operands[1] == Symbol::goal() {
                goal_tests.push(pattern.value);
            } else if join.kind == Kind::NEGATIVE {
                conditions.push(Condition::Negative(pattern));
            } else {
                for tests in goal_tests
                    .extract_if(.., |tests| tests[0] == pattern.id[0])
                    .collect::<Vec<_>>()
                {
                    pattern
                        .id
                        .extend(tests.into_iter().skip(1).chain([Test::State]));
                }
                conditions.push(Condition::Positive(pattern));
            }
        }
        conditions
    }

    fn pattern(&mut self, join: &Join<W>) -> Pattern {
        let [id, attribute, value] = join.operands;
        let mut pattern = Pattern {
            acceptable: attribute == Symbol::proposal(),
            ..Pattern::default()
        };
        let mut tests = join.inner.clone();
        let id = if attribute == Symbol::goal() {
            Symbol::goal()
        } else {
            id
        };
        let attribute = if pattern.acceptable {
            Symbol::operator()
        } else {
            attribute
        };
        for (field, mut operand) in [
            (Field::Id, id),
            (Field::Attribute, attribute),
            (Field::Value, value),
        ] {
            // A field that must equal something earlier takes that for its own term.
            let this = Symbol::binding(W::ZERO, field);
            let equality = |test: &mut Clause<W>| {
                self.kernel.get(test.kind()) == Kind::EQUAL && self.kernel.get(test.id()) == this
            };
            if operand.is_null()
                && let Some(test) = tests.extract_if(.., equality).next()
            {
                operand = self.kernel.get(test.value());
            }
            let term = match operand {
                operand if operand.is_null() => self.new_variable(attribute),
                operand => self.term(operand),
            };
            tests_on(&mut pattern, field).push(Test::Compare(Relation::Equal, term.clone()));
            self.matched
                .last_mut()
                .expect("this condition is there")
                .insert(field, term);
        }
        for test in tests {
            let [mut left, _, mut right] = self.kernel.operands(test);
            let kind = self.kernel.get(test.kind());
            // A chunk's test may have this condition's field on either side.
            let turned = right.is_variable() && (!left.is_variable() || right < left);
            if turned {
                (left, right) = (right, left);
            }
            let field = if left.is_variable() {
                left.field()
            } else {
                Field::Attribute
            };
            let test = match relation_of(kind) {
                Some(relation) if turned => Test::Compare(relation.converse(), self.term(right)),
                Some(relation) => Test::Compare(relation, self.term(right)),
                None => {
                    let options = self.kernel.iter(test.inner());
                    Test::OneOf(
                        options
                            .map(|option| self.constant(self.kernel.get(option.value())))
                            .collect(),
                    )
                }
            };
            tests_on(&mut pattern, field).push(test);
        }
        pattern
    }

    fn action(&mut self, action: Clause<W>) -> Action {
        let [id, attribute, value] = self.kernel.operands(action);
        let referent = Some(self.kernel.referent_of(action)).filter(|word| !word.is_null());
        // An action comes one place after the last condition.
        self.matched.push(HashMap::new());
        for operand in [id, attribute, value].into_iter().chain(referent) {
            if Clause::from_operand(operand).is_none()
                && operand.is_new_identifier()
                && !self.new_identifiers.contains_key(&operand)
            {
                let variable = self.new_variable(attribute);
                self.new_identifiers.insert(operand, variable);
            }
        }
        let Term::Variable(id) = self.term(id) else {
            unreachable!("a result augments an identifier")
        };
        let read = |operand| read_value(self.kernel, operand, &|operand| self.term(operand));
        let action = Action::Make {
            id,
            attribute: read(attribute),
            value: read(value),
            referent: referent.map(read),
            preference: preference_of(self.kernel.get(action.preference())),
            span: Span::default(),
        };
        self.matched.pop();
        action
    }

    fn term(&self, operand: Symbol<W>) -> Term {
        if operand.is_new_identifier() {
            self.new_identifiers[&operand].clone()
        } else if operand.is_variable() {
            let position = self.matched.len() - 1 - operand.depth().into() as usize;
            self.matched[position][&operand.field()].clone()
        } else {
            Term::Constant(self.constant(operand))
        }
    }

    fn constant(&self, symbol: Symbol<W>) -> Constant {
        let constant = self.kernel.machine.symbols.constant(symbol);
        constant.expect("a chunk has variables for all identifiers")
    }

    /// A variable that is named, as in Soar, by the first letter of its attribute.
    fn new_variable(&mut self, attribute: Symbol<W>) -> Term {
        let name = self
            .kernel
            .machine
            .symbols
            .name(attribute)
            .unwrap_or_default();
        let letter = match name.chars().next() {
            _ if attribute == Symbol::goal() => 's',
            Some(letter @ 'a'..='z') => letter,
            _ => 'v',
        };
        self.variables
            .push(format!("{letter}{}", self.variables.len() + 1));
        Term::Variable(Variable(self.variables.len() - 1))
    }
}

/// A kind of preference, as the language has it.
pub fn preference_of(kind: PreferenceKind) -> Preference {
    match kind {
        PreferenceKind::ACCEPTABLE => Preference::Acceptable,
        PreferenceKind::REQUIRE => Preference::Require,
        PreferenceKind::REJECT => Preference::Reject,
        PreferenceKind::PROHIBIT => Preference::Prohibit,
        PreferenceKind::BETTER => Preference::Better,
        PreferenceKind::BEST => Preference::Best,
        PreferenceKind::WORST => Preference::Worst,
        PreferenceKind::RECONSIDER => Preference::Reconsider,
        _ => Preference::Indifferent,
    }
}

/// The relation that a test of this kind makes. A disjunction has none.
pub fn relation_of(kind: Kind) -> Option<Relation> {
    let found = RELATIONS.iter().find(|&&(_, known)| known == kind);
    found.map(|&(relation, _)| relation)
}

fn tests_on(pattern: &mut Pattern, field: Field) -> &mut Vec<Test> {
    match field {
        Field::Id => &mut pattern.id,
        Field::Attribute => &mut pattern.attribute,
        Field::Value => &mut pattern.value,
    }
}
