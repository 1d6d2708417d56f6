//! Random agents: elaborations, operators and preferences for each state, and results between them.

mod actions;
mod builder;
mod conditions;
mod dice;
mod inputs;
mod schema;

use std::fmt;

use crate::Case;
use crate::case::Rule;
use builder::{Builder, state};
use dice::Dice;
use schema::{DEEPEST, Kind, OPERATORS, Schema, Type};

/// How much of Soar an agent uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Family {
    /// Rules for the top state only. Impasses arise, but nothing works on them.
    Flat,
    /// Also rules for one or two levels of substate, with local memory and results.
    Substates,
    /// The same, with learning on.
    Chunking,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The case of this family that has this seed.
pub fn generate(family: Family, seed: u64) -> Case {
    let mut dice = Dice::new(seed);
    let decisions = dice.between(8, 20);
    let pace = if family == Family::Flat { 70 } else { 25 };
    let mut generator = Generator {
        case: Case {
            inputs: inputs::inputs(&mut dice, decisions, pace),
            decisions,
            init: Vec::from_iter(dice.percent(10).then_some(decisions / 2)),
            learn: family == Family::Chunking,
            ..Case::default()
        },
        schema: Schema::new(),
        dice,
    };
    generator.agent(family);
    generator.settings();
    generator.case
}

struct Generator {
    dice: Dice,
    schema: Schema,
    case: Case,
}

impl Generator {
    fn settings(&mut self) {
        let learning = u32::from(self.case.learn);
        let commands = [
            // Lower than Soar's own limit, so that an agent whose phases never settle stays small.
            (100, "soar max-elaborations 16"),
            (5, "decide indifferent-selection --first"),
            (5, "decide indifferent-selection --last"),
            (30, "chunk add-osk on"),
            (10 * learning, "chunk allow-local-negations off"),
            (15 * learning, "chunk automatically-create-singletons off"),
            (5 * learning, "chunk singleton identifier size constant"),
            (5 * learning, "chunk bottom-only on"),
            (3 * learning, "chunk max-chunks 3"),
            (5 * learning, "chunk max-dupes 1"),
        ];
        for (chance, command) in commands {
            if self.dice.percent(chance) {
                self.case.commands.push(command.to_owned());
            }
        }
    }

    fn agent(&mut self, family: Family) {
        let deepest = match family {
            Family::Flat => 1,
            _ => self.dice.pick(&[2, 2, DEEPEST]),
        };
        // What changes memory comes first, so that proposals have something to test.
        self.repeat(1, 3, |g| g.elaboration(1));
        for name in OPERATORS {
            let least = u32::from(family == Family::Flat);
            self.repeat(least, least + 1, |g| g.application(1, name));
        }
        for depth in 2..=deepest {
            self.substate(depth);
        }
        self.repeat(0, 2, |g| g.elaboration(1));
        self.repeat(2, 4, |g| g.proposal(1, 1));
        self.repeat(0, 3, |g| g.preference(1));
        if self
            .dice
            .percent(if family == Family::Flat { 70 } else { 35 })
        {
            self.ranking(1);
        }
        if self.dice.percent(20) {
            self.rivalry();
        }
        self.monitors();
    }

    fn substate(&mut self, depth: usize) {
        self.repeat(0, 3, |g| g.elaboration(depth));
        if self.dice.percent(40) {
            self.local_memory(depth);
        }
        if self.dice.percent(50) {
            self.hand_over(depth);
        }
        self.repeat(1, 3, |g| g.result(depth));
        if self.dice.percent(50) {
            self.repeat(1, 2, |g| g.tie_break(depth));
        }
        if self.dice.percent(15) {
            self.proposal(depth, depth - 1);
        }
        if self.dice.percent(45) {
            self.repeat(1, 2, |g| g.proposal(depth, depth));
            self.repeat(0, 1, |g| g.preference(depth));
            for name in OPERATORS {
                self.repeat(0, 1, |g| g.application(depth, name));
            }
        }
    }

    fn repeat(&mut self, least: u32, most: u32, mut add: impl FnMut(&mut Self)) {
        for _ in 0..self.dice.between(least, most) {
            add(self);
        }
    }

    /// Adds the rule that `build` makes, unless it does nothing or repeats another.
    fn rule(&mut self, stem: &str, depth: usize, build: impl FnOnce(&mut Builder<'_>)) {
        let name = format!("{stem}*{}", self.case.rules.len() + 1);
        let mut builder = Builder::new(&mut self.dice, &mut self.schema, name, depth);
        build(&mut builder);
        if builder.dice.percent(40) || stem == "return" {
            builder.announce();
        }
        let rule: Rule = builder.rule;
        if !rule.actions.is_empty() {
            self.case.rules.push(rule);
            if !self.case.is_well_formed() {
                self.case.rules.pop();
            }
        }
    }

    fn elaboration(&mut self, depth: usize) {
        self.rule("elaborate", depth, |rule| {
            rule.conditions(1, 2);
            let is_persistent = rule.dice.percent(8) && depth == 1;
            rule.rule.flag = is_persistent.then_some(":o-support");
            if depth == 1 && rule.dice.percent(4) {
                rule.unconnected();
            }
            if rule.dice.percent(3) {
                let link = rule
                    .dice
                    .pick(&["reward-link", "smem.command", "epmem.result"]);
                rule.test(format!("({} ^{link})", state(depth)));
            }
            if depth == 1 && rule.dice.percent(15) {
                rule.use_output_link();
            }
            for _ in 0..rule.dice.between(1, 2) {
                rule.change(|kind| kind.depth() == depth);
            }
        });
    }

    fn application(&mut self, depth: usize, name: &str) {
        self.rule("apply", depth, |rule| {
            let operator = rule.bind(Type::Link(Kind::Operator(depth)));
            rule.test(format!("({} ^operator {operator})", state(depth)));
            rule.test(format!("({operator} ^name {name})"));
            rule.conditions(0, 1);
            if depth == 1 {
                rule.rule.flag = rule.dice.percent(6).then_some(":i-support");
            }
            if rule.dice.percent(20) {
                rule.use_output_link();
            }
            for _ in 0..rule.dice.between(1, 2) {
                match rule.dice.percent(35) {
                    true => rule.replace(|kind| kind.depth() <= depth),
                    false => rule.change(|kind| kind.depth() <= depth),
                }
            }
            if rule.dice.percent(2) {
                rule.act("(halt)".to_owned());
            }
        });
    }

    /// A rule of `depth` that proposes an operator for the state of depth `target`.
    fn proposal(&mut self, depth: usize, target: usize) {
        self.rule("propose", depth, |rule| {
            rule.sees_proposals = false;
            // A proposal that tests the clock retracts often, so its operator cannot stay for ever.
            let is_timed = depth == 1 && rule.dice.percent(70);
            if is_timed {
                rule.test("(<top> ^io.input-link.tick)".to_owned());
            }
            rule.conditions(u32::from(!is_timed), 1);
            let name = rule.dice.pick(OPERATORS);
            let preferences = [
                (40, "+"),
                (3, "+ >"),
                (3, "+ <"),
                (4, "+ ="),
                (1, "!"),
                (1, "+ !"),
            ];
            let preference = rule.dice.weighted(preferences).unwrap_or_default();
            rule.act(format!("({} ^operator <o> {preference})", state(target)));
            rule.act(format!("(<o> ^name {name})"));
            let amount = rule.number();
            rule.act(format!("(<o> ^amount {amount})"));
            if let Some(thing) = rule.dice.any(rule.variables(Type::Link(Kind::Thing))) {
                rule.act(format!("(<o> ^target {thing})"));
            }
        });
    }

    fn preference(&mut self, depth: usize) {
        self.rule("prefer", depth, |rule| {
            rule.compare(depth, |operator| {
                format!("({} ^operator {operator} +)", state(depth))
            });
        });
    }

    fn tie_break(&mut self, depth: usize) {
        self.rule("resolve", depth, |rule| {
            let item = rule.dice.pick(&["item", "item", "item", "non-numeric"]);
            rule.compare(depth - 1, |operator| {
                format!("({} ^{item} {operator})", state(depth))
            });
        });
    }

    /// Preferences that settle most choices.
    fn ranking(&mut self, depth: usize) {
        let s = state(depth);
        let pairs = [
            ("^name go", "^name <> go"),
            ("^name turn", "^name lift"),
            ("^name <name> ^amount <n>", "^name <name> ^amount > <n>"),
        ];
        for (better, worse) in pairs {
            self.rule("rank", depth, |rule| {
                rule.test(format!(
                    "({s} ^operator <a> + <b> +) (<a> {better}) (<b> {worse})"
                ));
                rule.act(format!("({s} ^operator <a> > <b>)"));
            });
        }
    }

    /// Preferences that set every two operators against each other, while some condition holds.
    fn rivalry(&mut self) {
        self.rule("rival", 1, |rule| {
            rule.conditions(1, 1);
            rule.test("(<top> ^operator <a> + { <b> <> <a> } +)".to_owned());
            rule.act("(<top> ^operator <a> > <b>)".to_owned());
        });
    }

    fn result(&mut self, depth: usize) {
        self.rule("return", depth, |rule| {
            if rule.dice.percent(35) {
                let above = rule.dice.between(1, depth as u32 - 1) as usize;
                let operator = rule.bind(Type::Link(Kind::Operator(above)));
                rule.test(format!("({} ^operator {operator})", state(above)));
                rule.conditions(0, 1);
            } else {
                rule.conditions(1, 2);
            }
            if rule.dice.percent(10) {
                rule.use_output_link();
            }
            for _ in 0..rule.dice.between(1, 2) {
                match rule.dice.percent(20) {
                    true => rule.replace(|kind| kind.depth() < depth),
                    false => rule.change(|kind| kind.depth() < depth),
                }
            }
        });
    }

    /// Rules that build a local object, add to it, and link it to a higher state.
    fn hand_over(&mut self, depth: usize) {
        let (s, object) = (state(depth), Type::Link(Kind::Object(depth)));
        let (mut local, mut stratum) = (String::new(), 0);
        self.rule("build", depth, |rule| {
            rule.conditions(0, 1);
            stratum = rule.stratum + 1;
            local = rule.schema.add(Kind::State(depth), object, stratum).name;
            let id = rule.object(Kind::Object(depth), stratum);
            rule.act(format!("({s} ^{local} {id})"));
        });
        let find = |rule: &mut Builder<'_>| {
            let id = rule.bind(object);
            rule.test(format!("({s} ^{local} {id})"));
            rule.stratum = stratum;
            rule.conditions(0, 1);
            id
        };
        self.repeat(0, 1, |g| {
            g.rule("extend", depth, |rule| {
                find(rule);
                rule.change(|kind| kind == Kind::Object(depth));
            });
        });
        self.rule("return", depth, |rule| {
            let id = find(rule);
            let above = rule.dice.between(1, depth as u32 - 1) as usize;
            let link = rule
                .schema
                .add(Kind::State(above), object, rule.stratum + 1);
            rule.act(format!("({} ^{} {id})", state(above), link.name));
        });
    }

    /// An operator that starts a counter in the substate, and one that steps it.
    fn local_memory(&mut self, depth: usize) {
        let s = state(depth);
        let mut counter = String::new();
        self.rule("start", depth, |rule| {
            rule.conditions(1, 2);
            counter = rule
                .schema
                .add(Kind::State(depth), Type::Number, rule.stratum + 1)
                .name;
            rule.test(format!("({s} -^{counter})"));
            rule.act(format!("({s} ^operator <o> + >) (<o> ^name start)"));
        });
        self.rule("start*apply", depth, |rule| {
            rule.test(format!("({s} ^operator.name start)"));
            rule.act(format!("({s} ^{counter} 0)"));
        });
        for count in 0..self.dice.between(0, 2) {
            self.rule("step", depth, |rule| {
                rule.test(format!("({s} ^{counter} {count})"));
                rule.conditions(0, 1);
                rule.act(format!("({s} ^operator <o> + >) (<o> ^name step-{count})"));
            });
            self.rule("step*apply", depth, |rule| {
                rule.test(format!("({s} ^operator.name step-{count})"));
                rule.act(format!("({s} ^{counter} {count} - {})", count + 1));
            });
        }
    }

    /// Rules that copy the top state's attributes to the output link, where the trace shows them.
    fn monitors(&mut self) {
        let made = self
            .schema
            .0
            .iter()
            .filter(|a| a.owner == Kind::State(1) && a.stratum > 0);
        for name in made
            .map(|attribute| attribute.name.clone())
            .collect::<Vec<_>>()
        {
            if self.dice.percent(85) {
                self.rule("show", 1, |rule| {
                    rule.test(format!("(<top> ^{name} <value> ^io.output-link <out>)"));
                    rule.act(format!("(<out> ^{name} <value>)"));
                });
            }
        }
    }
}

impl Builder<'_> {
    fn use_output_link(&mut self) {
        let link = self.bind(Type::Link(Kind::OutputLink));
        self.test(format!("(<top> ^io.output-link {link})"));
    }

    /// A preference about one or two of the operators of the state of depth `target`.
    fn compare(&mut self, target: usize, candidate: impl Fn(&str) -> String) {
        let is_binary = self.dice.percent(45);
        let mut operators = Vec::new();
        for _ in 0..=u32::from(is_binary) {
            let operator = self.bind(Type::Link(Kind::Operator(target)));
            self.test(candidate(&operator));
            let test = match self.dice.percent(70) {
                true => format!("name {}", self.dice.pick(OPERATORS)),
                false => format!("amount {}", self.constant(Type::Number)),
            };
            self.test(format!("({operator} ^{test})"));
            operators.push(operator);
        }
        self.conditions(0, 1);
        let signs: &[&str] = match is_binary {
            true => &[">", ">", "<", "<", "="],
            false => &[">", ">", ">", "<", "<", "-", "-", "~", "!", "="],
        };
        let preference = format!("{} {}", self.dice.pick(signs), operators[1..].concat());
        self.act(format!(
            "({} ^operator {} {})",
            state(target),
            operators[0],
            preference.trim_end()
        ));
    }
}
