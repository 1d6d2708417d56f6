//! Orders conditions, scope by scope, and moves each test to where it can be made.
//!
//! A scope is a rule's left-hand side or the inside of a negation. It binds the variables of its
//! own positive patterns, except for those that a scope around it binds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cost::Costs;
use super::{Fault, FaultKind, Profile};
use crate::rule::{binders, equalities};
use crate::{Condition, Pattern, Relation, Rule, Span, Term, Test, Variable};

pub(super) fn order(rule: &Rule, profile: &Profile, faults: &mut Vec<Fault>) -> Vec<Condition> {
    let mut orderer = Orderer {
        profile,
        bindings: Bindings::default(),
        faults,
    };
    orderer.scope(&rule.conditions)
}

/// What is known of the variables at one point of a left-hand side.
#[derive(Default)]
pub(super) struct Bindings {
    /// When each variable was bound.
    times: FxHashMap<Variable, usize>,
    /// The bound variables, oldest first.
    bound: Vec<Variable>,
    /// The variables that have been tested to be states.
    states: Vec<Variable>,
}

impl Bindings {
    pub fn when(&self, variable: Variable) -> Option<usize> {
        self.times.get(&variable).copied()
    }

    pub fn has(&self, variable: Variable) -> bool {
        self.times.contains_key(&variable)
    }

    fn bind(&mut self, variable: Variable) {
        self.times.entry(variable).or_insert_with(|| {
            self.bound.push(variable);
            self.bound.len()
        });
    }

    /// Forgets all but the oldest bindings and states.
    fn truncate(&mut self, bound: usize, states: usize) {
        for variable in self.bound.drain(bound..) {
            self.times.remove(&variable);
        }
        self.states.truncate(states);
    }
}

/// Comparisons that wait for a variable, turned round to be made on the field that binds it.
type Deferred = FxHashMap<Variable, Vec<(Test, Span)>>;

struct Orderer<'a> {
    profile: &'a Profile,
    bindings: Bindings,
    faults: &'a mut Vec<Fault>,
}

/// The variables that these patterns test to be states.
fn states<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> FxHashSet<Variable> {
    patterns
        .filter(|pattern| pattern.id.contains(&Test::State))
        .flat_map(|pattern| binders(&pattern.id))
        .collect()
}

impl Orderer<'_> {
    fn scope(&mut self, conditions: &[Condition]) -> Vec<Condition> {
        let outer = (self.bindings.bound.len(), self.bindings.states.len());
        let positives = || conditions.iter().filter_map(Condition::positive);
        let own: FxHashSet<_> = positives()
            .flat_map(Pattern::fields)
            .flat_map(binders)
            .collect();
        // In `(state <s> -^a) (<s> ^b)` the test sits in the negation, but is meant for both.
        let all_states = states(conditions.iter().flat_map(Condition::patterns));
        // Outside negations, Soar drops `state` from an identifier that a condition leads to.
        let own_states = states(positives().filter(|_| outer.0 > 0));
        let awaited: Vec<_> = conditions.iter().map(|c| awaited(c, &own)).collect();
        let costs = Costs::new(conditions, self.profile);
        let mut pending: Vec<_> = (0..conditions.len()).collect();
        let mut deferred = Deferred::default();
        let mut ordered = Vec::new();
        while !pending.is_empty() {
            let cost = |&index: &usize| costs.of(index, &self.bindings);
            let roots = || self.roots(conditions, &pending, &all_states);
            // Where each identifier is tried, a test against what is bound stops the most.
            let root_cost = |&index: &usize| (!self.tests_bound(&conditions[index]), cost(&index));
            let ready = pending.iter().copied();
            let ready = ready.filter(|&i| self.is_ready(&conditions[i], &awaited[i]));
            let next = ready
                .min_by_key(cost)
                .or_else(|| roots().into_iter().min_by_key(root_cost))
                .unwrap_or(pending[0]);
            pending.retain(|&index| index != next);
            ordered.push(match &conditions[next] {
                Condition::Positive(pattern) => {
                    let is_root = !binders(&pattern.id).any(|id| self.bindings.has(id));
                    let states = if is_root { &all_states } else { &own_states };
                    let placed = self.place(pattern, states, &mut deferred);
                    if is_root && !placed.id.contains(&Test::State) {
                        self.note_unconnected(pattern);
                    }
                    Condition::Positive(placed)
                }
                Condition::Negative(pattern) => {
                    match self.scope(&[Condition::Positive(pattern.clone())]).pop() {
                        Some(Condition::Positive(pattern)) => Condition::Negative(pattern),
                        _ => unreachable!("a scope keeps its conditions"),
                    }
                }
                Condition::NegatedConjunction(inner) => {
                    Condition::NegatedConjunction(self.scope(inner))
                }
            });
        }
        let mut unbound: Vec<_> = deferred.into_iter().collect();
        unbound.sort_by_key(|(variable, _)| *variable);
        self.faults
            .extend(unbound.into_iter().map(|(variable, tests)| Fault {
                variable,
                span: tests[0].1,
                kind: FaultKind::UnboundReferent,
            }));
        self.bindings.truncate(outer.0, outer.1);
        ordered
    }

    fn is_ready(&self, condition: &Condition, awaited: &[Variable]) -> bool {
        match condition {
            Condition::Positive(pattern) => binders(&pattern.id).any(|v| self.bindings.has(v)),
            _ => !self.bindings.bound.is_empty() && awaited.iter().all(|&v| self.bindings.has(v)),
        }
    }

    fn tests_bound(&self, condition: &Condition) -> bool {
        let fields = condition.positive().into_iter().flat_map(Pattern::fields);
        fields.flat_map(binders).any(|it| self.bindings.has(it))
    }

    /// The pending patterns that are best to start from when none is ready: those that lead to
    /// the most states, since nothing else leads to them. Otherwise a state is the cheaper start.
    fn roots(
        &self,
        conditions: &[Condition],
        pending: &[usize],
        states: &FxHashSet<Variable>,
    ) -> Vec<usize> {
        let patterns = || {
            pending
                .iter()
                .filter_map(|&i| Some((i, conditions[i].positive()?)))
        };
        let mut links: FxHashMap<Variable, Vec<Variable>> = FxHashMap::default();
        for (_, pattern) in patterns() {
            // Several names for one identifier lead to each other through the first.
            let mut ids = binders(&pattern.id);
            let Some(first) = ids.next() else { continue };
            ids.for_each(|id| links.entry(id).or_default().push(first));
            links
                .entry(first)
                .or_default()
                .extend(pattern.fields().into_iter().flat_map(binders));
        }
        let values: FxHashSet<_> = patterns().flat_map(|(_, p)| binders(&p.value)).collect();
        let mut merits = FxHashMap::default();
        let mut merit = |pattern: &Pattern| {
            let id = binders(&pattern.id).min_by_key(|id| !states.contains(id))?;
            Some(*merits.entry(id).or_insert_with(|| {
                let (is_state, is_head) = (states.contains(&id), !values.contains(&id));
                let reach = (is_state || is_head).then(|| reach(id, &links, states));
                (reach, !is_state)
            }))
        };
        let candidates: Vec<_> = patterns().map(|(i, p)| (i, merit(p))).collect();
        let most = candidates.iter().map(|(_, merit)| *merit).max();
        candidates
            .into_iter()
            .filter(|(_, merit)| Some(*merit) == most)
            .map(|(i, _)| i)
            .collect()
    }

    fn note_unconnected(&mut self, pattern: &Pattern) {
        self.faults
            .extend(binders(&pattern.id).take(1).map(|variable| Fault {
                variable,
                span: pattern.span,
                kind: FaultKind::UnconnectedCondition,
            }));
    }

    /// The pattern with the tests that can be made at this point.
    fn place(
        &mut self,
        pattern: &Pattern,
        states: &FxHashSet<Variable>,
        deferred: &mut Deferred,
    ) -> Pattern {
        let ids: Vec<_> = binders(&pattern.id).collect();
        let tests_state = ids.iter().any(|id| states.contains(id))
            && !ids.iter().any(|id| self.bindings.states.contains(id));
        let [mut id, attribute, value] = pattern
            .fields()
            .map(|field| self.field(field, pattern.span, deferred));
        if tests_state {
            id.insert(0, Test::State);
            self.bindings.states.extend(ids.first());
        }
        Pattern {
            id,
            attribute,
            value,
            ..*pattern
        }
    }

    fn field(&mut self, written: &[Test], span: Span, deferred: &mut Deferred) -> Vec<Test> {
        let mut tests = Vec::new();
        for variable in binders(written) {
            self.bindings.bind(variable);
            let waiting = deferred.remove(&variable).unwrap_or_default();
            tests.extend(waiting.into_iter().map(|(test, _)| test));
        }
        let variable = binders(written).next().map(Term::Variable);
        let this = variable.as_ref().or_else(|| equalities(written).next());
        for test in written {
            match (test, this) {
                (Test::State, _) => {}
                (Test::Compare(relation, Term::Variable(referent)), Some(this))
                    if !self.bindings.has(*referent) =>
                {
                    let converse = Test::Compare(relation.converse(), this.clone());
                    deferred
                        .entry(*referent)
                        .or_default()
                        .push((converse, span));
                }
                _ => tests.push(test.clone()),
            }
        }
        tests.sort_by_key(|test| {
            let relation = match test {
                Test::Compare(relation, _) => Some(*relation),
                _ => None,
            };
            let when = test
                .variable()
                .and_then(|variable| self.bindings.when(variable));
            (relation != Some(Relation::Equal), when, relation)
        });
        tests.dedup();
        tests
    }
}

/// The variables of its own scope that a negation must wait for.
fn awaited(condition: &Condition, own: &FxHashSet<Variable>) -> Vec<Variable> {
    if condition.positive().is_some() {
        return Vec::new();
    }
    let tests = condition
        .patterns()
        .into_iter()
        .flat_map(Pattern::fields)
        .flatten();
    tests
        .filter_map(Test::variable)
        .filter(|variable| own.contains(variable))
        .collect()
}

/// How many states can be reached from `start`.
fn reach(
    start: Variable,
    links: &FxHashMap<Variable, Vec<Variable>>,
    states: &FxHashSet<Variable>,
) -> usize {
    let mut seen = FxHashSet::from_iter([start]);
    let mut frontier = vec![start];
    while let Some(variable) = frontier.pop() {
        let next = links.get(&variable).into_iter().flatten();
        frontier.extend(next.filter(|&&next| seen.insert(next)));
    }
    seen.iter()
        .filter(|variable| states.contains(variable))
        .count()
}
