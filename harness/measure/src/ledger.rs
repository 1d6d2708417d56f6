//! Charges what a run did and cost to its rules and their conditions.

use std::collections::{HashMap, HashSet};

use soarlet_agent::observe::{Engine, HostWord, Observer, View};
use soarlet_agent::{Agent, Row, RowKind, Width};
use soarlet_elf::SourceMap;
use soarlet_kernel::inspect::{Inspect, Observation};
use soarlet_kernel::{self as kernel, Production, Stored};
use soarlet_lang::{Action, Condition, Program, Rule, Span};
use soarlet_model::measure::{Cycles, Phase};

use crate::census::Census;
use crate::charges::{Charges, ConditionCost, Matches, RuleCost, Source, Total};
use crate::network::{self, Node};
use crate::recorder::{Cost, name_of};

/// No more characters of a line of source are kept.
const LONGEST_LINE: usize = 160;

/// The partial matches that have reached a node.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    matches: Matches,
    /// The latest wave in which any came, and how many did.
    latest: (u64, u64),
}

/// Counts on the host.
struct Counter<W> {
    tokens: HashMap<kernel::Node<W>, Arrivals>,
    firings: HashMap<Production<W>, u64>,
    wave: u64,
}

impl<W: HostWord> Counter<W> {
    fn arrive(&mut self, node: kernel::Node<W>) {
        let Arrivals { matches, latest } = self.tokens.entry(node).or_default();
        *latest = (
            self.wave,
            if latest.0 == self.wave {
                latest.1 + 1
            } else {
                1
            },
        );
        *matches = Matches {
            all: matches.all + 1,
            at_once: matches.at_once.max(latest.1),
        };
    }
}

impl<W: HostWord> Observer<W> for Counter<W> {
    fn observe(&mut self, observation: Observation<W>, _: &View<W>) {
        match observation {
            Observation::Token(node) => self.arrive(node),
            Observation::Wave | Observation::Phase(_) => self.wave += 1,
            Observation::Fired(rule) => *self.firings.entry(rule).or_default() += 1,
            Observation::Excised(node) => {
                self.tokens.remove(&node);
                self.firings.remove(&node.production());
            }
            _ => {}
        }
    }
}

fn count<W: HostWord>(engine: &mut Engine<W>) {
    engine.observe(|view| {
        let mut counter = Counter {
            tokens: HashMap::new(),
            firings: HashMap::new(),
            wave: 0,
        };
        // The matches of the first state are there before anyone can listen.
        let rules = view.machine.names.iter();
        let nodes = rules.flat_map(|(rule, _)| network::conditions(view, rule).concat());
        for node in HashSet::<_>::from_iter(nodes.filter(|&it| view.node_kind(it).stores())) {
            view.iter(node.tokens()).for_each(|_| counter.arrive(node));
        }
        counter
    });
}

/// What one node has been charged.
#[derive(Clone, Copy, Default)]
struct Account {
    cycles: Cycles,
    in_worst: u64,
    in_worst_match: u64,
    heap_bytes: u64,
}

/// Follows a run, and gives its [`Charges`]. A node that rules share is split evenly among them.
#[derive(Default)]
pub struct Ledger {
    known: HashSet<u16>,
    nodes: HashMap<u16, Cycles>,
    all: Cost,
    decisions: u64,
    worst: Cost,
    worst_match: Cost,
    /// The most bytes of heap in use, and those of each node then.
    fullest: (u64, HashMap<u16, u64>),
}

impl Ledger {
    /// Becomes the observer of an agent that has yet to decide.
    pub fn new(agent: &mut Agent) -> Self {
        match agent.engine() {
            Width::Host(engine) => count(engine),
            Width::Brick(engine) => count(engine),
        }
        Self::default()
    }

    /// Looks at a twin before its first decision and after each, which gave `rows`. Gives the
    /// nodes that a recorder has yet to hear of.
    pub fn look(&mut self, agent: &mut Agent, rows: &[Row]) -> Vec<Node> {
        let (heap_bytes, Width::Brick(engine)) = (agent.heap_bytes(), agent.engine()) else {
            return Vec::new();
        };
        let view = engine.view();
        if heap_bytes > self.fullest.0 {
            self.fullest = (heap_bytes, HashMap::new());
            for record in Census::take(&view).records.values() {
                let bytes = self
                    .fullest
                    .1
                    .entry(record.owner.word().cast_unsigned())
                    .or_default();
                *bytes += u64::from(record.layout.bytes());
            }
        }
        let has_grown = self.known.is_empty() || rows.iter().any(|it| it.event == RowKind::Learn);
        let mut nodes = if has_grown {
            network::lasting(&view)
        } else {
            Vec::new()
        };
        nodes.retain(|node| self.known.insert(node.address));
        nodes
    }

    /// Takes in what a recorder found for the next decision.
    pub fn charge(&mut self, cost: Cost) {
        self.decisions += 1;
        self.all.cycles += cost.cycles;
        self.all.functions.resize(cost.functions.len(), 0);
        self.all
            .functions
            .iter_mut()
            .zip(&cost.functions)
            .for_each(|(sum, more)| *sum += more);
        for &(node, cycles) in &cost.nodes {
            *self.nodes.entry(node).or_default() += cycles;
        }
        if cost.cycles.of(Phase::Match) > self.worst_match.cycles.of(Phase::Match) {
            self.worst_match = cost.clone();
        }
        if cost.cycles.total() > self.worst.cycles.total() {
            self.worst = cost;
        }
    }

    /// `agent` runs `program`, and `map` is that of the firmware whose costs were charged.
    pub fn finish(&self, agent: &mut Agent, program: &Program, map: &SourceMap) -> Charges {
        let chunks = agent.chunks();
        let rules = Vec::from_iter(program.rules.iter().chain(&chunks));
        let by_function = |cost: &Cost| {
            let busy = cost.functions.iter().enumerate().filter(|it| *it.1 > 0);
            busy.map(|(index, &cycles)| (name_of(map, index).to_owned(), cycles))
                .collect()
        };
        let total = |cost: &Cost| Total {
            cycles: cost.cycles,
            functions: by_function(cost),
        };
        Charges {
            decisions: self.decisions,
            all: total(&self.all),
            worst: total(&self.worst),
            worst_match: self.worst_match.cycles.of(Phase::Match),
            heap_bytes: self.fullest.0,
            rules: match agent.engine() {
                Width::Host(engine) => self.rules(engine, program, &rules),
                Width::Brick(engine) => self.rules(engine, program, &rules),
            },
        }
    }

    fn rules<W: HostWord>(
        &self,
        engine: &mut Engine<W>,
        program: &Program,
        rules: &[&Rule],
    ) -> Vec<RuleCost> {
        let Some((counter, view)) = engine.observed::<Counter<W>>() else {
            return Vec::new();
        };
        let productions: HashMap<_, _> = view
            .machine
            .names
            .iter()
            .map(|(it, name)| (name, it))
            .collect();
        let paths = Vec::from_iter(rules.iter().map(|&rule| {
            // A rule that can never fire is not in the network.
            match productions.get(&*rule.name) {
                Some(&it) => (rule, it, network::conditions(&view, it)),
                None => (rule, Production::NULL, Vec::new()),
            }
        }));
        let mut users = HashMap::<_, u64>::new();
        for &node in paths
            .iter()
            .flat_map(|(.., conditions)| conditions.iter().flatten())
        {
            *users.entry(node).or_default() += 1;
        }
        let [in_worst, in_worst_match] = [&self.worst, &self.worst_match]
            .map(|it| HashMap::<_, _>::from_iter(it.nodes.iter().copied()));
        let share = |nodes: &[kernel::Node<W>]| {
            nodes.iter().fold(Account::default(), |mut sum, node| {
                let (address, users) = (
                    node.word().low().cast_unsigned(),
                    *users.get(node).unwrap_or(&1),
                );
                let cycles = self.nodes.get(&address).copied().unwrap_or_default();
                Phase::ALL
                    .into_iter()
                    .for_each(|it| sum.cycles.add(it, cycles.of(it) / users));
                sum.in_worst += in_worst.get(&address).map_or(0, Cycles::total) / users;
                sum.in_worst_match += in_worst_match
                    .get(&address)
                    .map_or(0, |it| it.of(Phase::Match))
                    / users;
                sum.heap_bytes += self.fullest.1.get(&address).unwrap_or(&0) / users;
                sum
            })
        };
        let tokens = |node: kernel::Node<W>| {
            counter
                .tokens
                .get(&node)
                .map_or(Matches::default(), |it| it.matches)
        };
        let cost = |(rule, production, conditions): (&Rule, Production<W>, Vec<Vec<_>>)| {
            let firings = counter.firings.get(&production).copied().unwrap_or(0);
            let mut matches = tokens(production.node());
            matches.all = matches.all.max(firings);
            let passed = conditions
                .iter()
                .skip(1)
                .map(|next| tokens(next[0]))
                .chain([matches]);
            let costs = conditions.iter().zip(&rule.conditions).zip(passed).map(
                |((nodes, condition), passed)| {
                    let own = nodes.iter().find(|&&it| network::is_written(&view, it));
                    ConditionCost {
                        text: condition.display(&rule.variables).to_string(),
                        line: program.location(span_of(condition)).map(|it| it.1),
                        cycles: share(nodes).cycles.total(),
                        reached: own.map_or(Matches::default(), |&it| tokens(view.memory_of(it))),
                        passed,
                    }
                },
            );
            let own = Some(production.node()).filter(|it| !it.is_null());
            let whole = share(&[conditions.concat(), Vec::from_iter(own)].concat());
            RuleCost {
                name: rule.name.clone(),
                source: source(program, rule),
                fingerprint: crc32fast::hash(rule.to_string().as_bytes()),
                firings,
                cycles: whole.cycles,
                cycles_in_worst: whole.in_worst,
                match_in_worst_match: whole.in_worst_match,
                heap_bytes: whole.heap_bytes,
                conditions: costs.collect(),
            }
        };
        paths.into_iter().map(cost).collect()
    }
}

fn span_of(condition: &Condition) -> Span {
    match condition {
        Condition::Positive(pattern) | Condition::Negative(pattern) => pattern.span,
        Condition::NegatedConjunction(inner) => inner.first().map(span_of).unwrap_or_default(),
    }
}

/// The lines from a rule's name to its last condition or action.
fn source(program: &Program, rule: &Rule) -> Option<Source> {
    let (file, line) = program.location(rule.span)?;
    let actions = rule.actions.iter().map(|action| match action {
        Action::Make { span, .. } => *span,
        Action::Call(call) => call.span,
    });
    let spans = rule.conditions.iter().map(span_of).chain(actions);
    let last = spans
        .filter_map(|it| program.location(it))
        .filter(|it| it.0 == file)
        .map(|it| it.1)
        .max();
    let lines = program
        .lines_from(rule.span)
        .take(last.unwrap_or(line).saturating_sub(line) + 1);
    Some(Source {
        file: file.to_owned(),
        line,
        lines: lines
            .map(|it| it.chars().take(LONGEST_LINE).collect())
            .collect(),
    })
}
