// The least that a host must do, for the kernel's examples and tests: lend it an array, give its
// symbols names, and turn rules into clauses. `soarlet-agent` is the real host.

use std::collections::HashMap;
use std::{borrow::ToOwned, boxed::Box, string::String, vec::Vec};
use std::{format, vec};

use soarlet_kernel::inspect::Observation;
use soarlet_kernel::{
    Agent, Clause, Descriptions, Event, Fault, Field, Impasse, Kind, Learning, Machine,
};
use soarlet_kernel::{PreferenceKind, ProductionKind, Selection, Settings, Symbol, Word};

/// The size of the heap.
const CELLS: i16 = 200;

pub struct Toy<W> {
    /// From the top of memory down.
    words: Vec<W>,
    /// The symbolic constants, with their numbers.
    names: Vec<(i16, String)>,
    /// What has happened since the last decision began.
    trace: Vec<String>,
    /// How many partial matches have been made.
    pub tokens: usize,
    /// How many rules have fired.
    pub firings: usize,
}

impl<W: Word> Toy<W> {
    fn index(address: W) -> usize {
        W::TOP.minus(address).into() as usize / 2 - 1
    }

    fn name(&self, symbol: Symbol<W>) -> &str {
        let mut names = self.names.iter();
        let found = names.find(|&&(number, _)| Symbol::constant(number.into()) == symbol);
        found.map_or("*", |(_, name)| name)
    }
}

impl<W: Word> Machine for Toy<W> {
    type Word = W;

    fn load(&self, address: W) -> W {
        self.words[Self::index(address)]
    }

    fn store(&mut self, address: W, word: W) {
        self.words[Self::index(address)] = word;
    }

    fn report(&mut self, event: Event, word: W) {
        let impasse = Impasse::in_word(word.low());
        let line = match event {
            Event::Name => format!("select {}", self.name(Symbol(word))),
            Event::Impasse => {
                let words = [impasse.attribute(), impasse.name()];
                words.map(|word| self.name(word)).join(" ")
            }
            Event::Learn => "learn".to_owned(),
            Event::OutputAttribute => format!("output ^{}", self.name(Symbol(word))),
            Event::OutputValue => {
                let attribute = self.trace.pop().unwrap();
                format!("{attribute} {}", self.name(Symbol(word)))
            }
            _ => return,
        };
        self.trace.push(line);
    }

    fn fault(&mut self, fault: Fault) -> ! {
        std::panic::resume_unwind(Box::new(fault))
    }

    fn observe(&mut self, observation: Observation<W>) {
        match observation {
            Observation::Token(_) => self.tokens += 1,
            Observation::Fired(_) => self.firings += 1,
            _ => {}
        }
    }
}

/// An agent that learns, with these rules and a top state.
pub fn agent<W: Word>(rules: &[&str]) -> Agent<Toy<W>> {
    let floor = W::TOP.minus(W::TABLES).offset(-2 * W::CELL_WORDS * CELLS);
    let reserved = Symbol::<W>::RESERVED.iter();
    let mut agent = Agent::new(Toy {
        words: vec![W::ZERO; Toy::index(floor) + 1],
        names: Vec::from_iter(reserved.map(|&(number, name)| (number, name.to_owned()))),
        trace: Vec::new(),
        tokens: 0,
        firings: 0,
    });
    let settings = Settings {
        learning: Learning::Always,
        bottom_only: false,
        allow_local_negations: true,
        automatic_singletons: true,
        max_chunks: 50,
        max_dupes: 3,
        add_osk: false,
        prohibits: true,
        wait_snc: false,
        descriptions: Descriptions::named(|_| true),
        non_numeric: false,
        conditions: 0,
        selection: Selection::Random,
        seed: 1,
        max_elaborations: 100,
        max_goal_depth: 100,
    };
    agent.format(floor, &settings);
    rules.iter().for_each(|rule| add_rule(&mut agent, rule));
    agent.initialize();
    agent
}

/// The word for a symbolic constant.
pub fn word<W: Word>(agent: &mut Agent<Toy<W>>, name: &str) -> W {
    let names = &mut agent.machine.names;
    let known = names.iter().find(|(_, known)| known == name);
    let number = known.map(|&(number, _)| number).unwrap_or_else(|| {
        names.push((names.len() as i16, name.to_owned()));
        names.len() as i16 - 1
    });
    Symbol::constant(W::from(number)).0
}

/// Puts an element on the input link.
pub fn sense<W: Word>(agent: &mut Agent<Toy<W>>, attribute: &str, value: &str) {
    let [attribute, value] = [attribute, value].map(|name| word(agent, name));
    agent.add_input(agent.input_link(), attribute, value);
}

/// Runs a decision, and tells what the kernel reported.
pub fn decide<W: Word>(agent: &mut Agent<Toy<W>>) -> Vec<String> {
    agent.decide();
    std::mem::take(&mut agent.machine.trace)
}

/// Adds a rule in Soar's syntax, with one element between each pair of parentheses. It starts with
/// `(state <s>`, and its only tests are for equality.
pub fn add_rule<W: Word>(agent: &mut Agent<Toy<W>>, rule: &str) {
    let (conditions, actions) = rule.split_once("-->").unwrap();
    // A variable is known by how many conditions back it was the value.
    let binding = |back: usize, field| Symbol::binding(W::truncate(back as i64), field);
    let (none, null) = (Clause::NULL, Symbol::NULL);
    let root = [binding(0, Field::Id), Symbol::goal(), null, null];
    let find_state = agent.clause(Kind::POSITIVE, root, none, none);
    let mut node = agent.add_condition(agent.top_node(), find_state);
    let mut values = vec!["<s>"];
    let look_up = |values: &[&str], variable: &str| {
        let back = values.iter().rev().position(|&value| value == variable)?;
        Some(binding(back + 1, Field::Value))
    };

    for (negated, words) in elements(&conditions.trim_start()["(state".len()..]) {
        let (attribute, value) = match words[1..] {
            ["operator", value, "+"] => (Symbol::proposal(), value),
            _ => (Symbol(word(agent, words[1])), words[2]),
        };
        let (constant, test) = match look_up(&values, value) {
            Some(earlier) => {
                let sides = [binding(0, Field::Value), null, earlier, null];
                (null, agent.clause(Kind::EQUAL, sides, none, none))
            }
            None if value.starts_with('<') => (null, none),
            None => (Symbol(word(agent, value)), none),
        };
        let kind = if negated {
            Kind::NEGATIVE
        } else {
            Kind::POSITIVE
        };
        let id = look_up(&values, words[0]).unwrap();
        let condition = agent.clause(kind, [id, attribute, constant, null], test, none);
        node = agent.add_condition(node, condition);
        values.push(if negated || constant != null {
            ""
        } else {
            value
        });
    }

    // Any other variable is a new identifier of each firing.
    let (mut new, mut drafts) = (HashMap::new(), Vec::new());
    for (_, words) in elements(actions) {
        let (kind, referent) = match words[3..] {
            [] | ["+"] => (PreferenceKind::ACCEPTABLE, None),
            ["-"] => (PreferenceKind::REJECT, None),
            ["!"] => (PreferenceKind::REQUIRE, None),
            ["~"] => (PreferenceKind::PROHIBIT, None),
            [">"] => (PreferenceKind::BEST, None),
            ["<"] => (PreferenceKind::WORST, None),
            ["="] => (PreferenceKind::INDIFFERENT, None),
            [">", other] => (PreferenceKind::BETTER, Some(other)),
            ["=", other] => (PreferenceKind::BINARY_INDIFFERENT, Some(other)),
            _ => panic!("no such preference: {words:?}"),
        };
        let mut operands = [null; 4];
        for (operand, term) in operands
            .iter_mut()
            .zip(words[..3].iter().copied().chain(referent))
        {
            let unused = Symbol::new_identifier(W::truncate(new.len() as i64));
            *operand = match term.starts_with('<') {
                true => {
                    look_up(&values, term).unwrap_or_else(|| *new.entry(term).or_insert(unused))
                }
                false => Symbol(word(agent, term)),
            };
        }
        drafts.push((kind, operands));
    }
    let actions = drafts.into_iter().rfold(none, |next, (kind, operands)| {
        agent.clause(kind, operands, none, next)
    });
    let count = W::truncate(new.len() as i64);
    agent.add_production(node, ProductionKind::PLAIN, actions, count);
}

/// The words of each condition or action, and whether it is negated.
fn elements(text: &str) -> impl Iterator<Item = (bool, Vec<&str>)> {
    text.trim().split_terminator(')').map(|element| {
        let (sign, words) = element.split_once('(').unwrap_or(("", element));
        let words = words.split([' ', '^']).filter(|word| !word.is_empty());
        (sign.ends_with('-'), words.collect())
    })
}
