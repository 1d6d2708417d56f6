//! `watch`: which of a run's events are shown.

use std::collections::{BTreeSet, HashMap};

use soarlet_agent::{Row, RowKind};
use soarlet_inspect::{Event, Symbol};
use soarlet_lang::{Kind, Program};

use super::Say;
use super::command::{self, Learning, Switch};
use super::timeline::Timeline;
use super::trace::{self, Detail};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Decisions,
    Gds,
    Phases,
    User,
    Default,
    Chunks,
    Justifications,
    Wmes,
    Preferences,
}

/// Each topic with its option, and the lowest level that shows it.
const TOPICS: [(Topic, &str, u8); 9] = [
    (Topic::Decisions, "decisions", 1),
    (Topic::Gds, "gds", 1),
    (Topic::Phases, "phases", 2),
    (Topic::User, "user", 3),
    (Topic::Default, "default", 3),
    (Topic::Chunks, "chunks", 3),
    (Topic::Justifications, "justifications", 3),
    (Topic::Wmes, "wmes", 4),
    (Topic::Preferences, "preferences", 5),
];

pub(super) struct Watch {
    topics: BTreeSet<Topic>,
    learning: Learning,
    detail: Detail,
    /// Those whose firings are shown whatever their kind.
    pub rules: BTreeSet<String>,
    /// The kind of every rule that was ever loaded. One that is excised may still retract.
    kinds: HashMap<String, Kind>,
}

impl Watch {
    pub fn new(program: &Program) -> Self {
        let mut watch = Self {
            topics: at_level(1),
            learning: Learning::Names,
            detail: Detail::None,
            rules: BTreeSet::new(),
            kinds: HashMap::new(),
        };
        watch.note_kinds(program);
        watch
    }

    pub fn note_kinds(&mut self, program: &Program) {
        let rules = program.rules.iter();
        self.kinds
            .extend(rules.map(|rule| (rule.name.clone(), rule.kind)));
    }

    /// The `watch` command. With no options it tells what is shown.
    pub fn set(&mut self, what: &command::Watch) -> String {
        let level = what.level.or(what.named_level).or(what.none.then_some(0));
        if let Some(level) = level {
            self.topics = at_level(level);
            if level == 0 {
                self.learning = Learning::Nothing;
            } else if self.learning == Learning::Nothing {
                self.learning = Learning::Names;
            }
        }
        let all = what.productions;
        let switches = [
            (Topic::Decisions, what.decisions),
            (Topic::Gds, what.gds),
            (Topic::Phases, what.phases),
            (Topic::User, what.user.or(all)),
            (Topic::Default, what.default.or(all)),
            (Topic::Chunks, what.chunks.or(all)),
            (Topic::Justifications, what.justifications.or(all)),
            (Topic::Wmes, what.wmes),
            (Topic::Preferences, what.preferences),
        ];
        for (topic, switch) in switches {
            match switch {
                Some(Some(Switch::Off)) => drop(self.topics.remove(&topic)),
                Some(_) => drop(self.topics.insert(topic)),
                None => {}
            }
        }
        self.learning = what.learning.unwrap_or(self.learning);
        let has_detail = what.nowmes || what.timetags || what.fullwmes;
        if has_detail {
            self.detail = Detail::of(what.timetags, what.fullwmes);
        }
        let has_switch = switches.iter().any(|(_, switch)| switch.is_some());
        match level.is_some() || has_switch || has_detail || what.learning.is_some() {
            true => String::new(),
            false => self.describe(),
        }
    }

    fn describe(&self) -> String {
        let level = (0..=5).find(|&level| at_level(level) == self.topics);
        let topics = TOPICS
            .iter()
            .filter(|(topic, ..)| self.topics.contains(topic));
        let mut shown = Vec::from_iter(["writes"].into_iter().chain(topics.map(|it| it.1)));
        shown.extend([None, Some("learning 1"), Some("learning 2")][self.learning as usize]);
        shown.extend([None, Some("timetags"), Some("fullwmes")][self.detail as usize]);
        let head = level.map_or("Watching".to_owned(), |level| format!("Level {level}"));
        format!("{head}: {}.", shown.join(", "))
    }

    fn shows_firings_of(&self, rule: &str) -> bool {
        let topic = match self.kinds.get(rule) {
            Some(Kind::User) => Topic::User,
            Some(Kind::Default) => Topic::Default,
            None if rule.starts_with("justify*") => Topic::Justifications,
            _ => Topic::Chunks,
        };
        self.topics.contains(&topic) || self.rules.contains(rule)
    }

    pub fn show(&self, event: &Event, timeline: &Timeline, say: &mut Say) {
        let on = |topic| self.topics.contains(&topic);
        let no_firings = || {
            self.topics
                .range(Topic::User..=Topic::Chunks)
                .next()
                .is_none()
        };
        say(&match event {
            Event::Wrote(text) => {
                return text.lines().filter(|line| !line.is_empty()).for_each(say);
            }
            _ if on(Topic::Decisions)
                && let Some(line) = trace::decision_line(event) =>
            {
                format!("{:>6}: {line}", timeline.decisions)
            }
            Event::MaxElaborations => {
                "Warning: the phase ends at max-elaborations, with rules yet to fire.".to_owned()
            }
            Event::Doomed(state, element) if on(Topic::Gds) => {
                format!("Removed {state}, because {element} of its goal dependency set is gone")
            }
            Event::Learned(name) if self.learning == Learning::Rules => {
                let chunks = timeline.recorded.agent.chunks();
                let chunk = chunks.iter().find(|chunk| chunk.name == *name);
                format!(
                    "Learned {name}\n{}",
                    chunk.map_or(String::new(), ToString::to_string)
                )
            }
            Event::Learned(name) if self.learning == Learning::Names => format!("Learned {name}"),
            Event::Justified(name)
                if on(Topic::Justifications) || self.learning == Learning::Rules =>
            {
                format!("Learned {name}")
            }
            Event::Phase(phase) if on(Topic::Phases) => {
                format!("--- {} phase ---", trace::phase_name(*phase))
            }
            Event::Fired(rule, matched) if self.shows_firings_of(rule) => {
                format!("Firing {rule}{}", self.detail.show(matched))
            }
            Event::Retracted(rule) if self.shows_firings_of(rule) => format!("Retracting {rule}"),
            Event::Added(wme) if on(Topic::Wmes) => format!("=>WM: {}", self.detail.element(wme)),
            Event::Removed(wme) if on(Topic::Wmes) => format!("<=WM: {}", self.detail.element(wme)),
            Event::Preferred(made)
                if on(Topic::Preferences)
                    && (self.shows_firings_of(&made.rule) || no_firings()) =>
            {
                let preference = trace::preference(made, Symbol::to_string);
                format!(" --> {preference} {}", trace::support(made))
            }
            _ => return,
        });
    }

    pub fn show_outputs(&self, rows: &[Row], say: &mut Say) {
        for row in rows
            .iter()
            .filter(|_| self.topics.contains(&Topic::Decisions))
        {
            let arrow = match row.event {
                RowKind::Output => "=>",
                _ => "<=",
            };
            say(&format!("{arrow}output: ^{} {}", row.subject, row.value));
        }
    }
}

fn at_level(level: u8) -> BTreeSet<Topic> {
    let topics = TOPICS.iter().filter(|(.., lowest)| *lowest <= level);
    topics.map(|(topic, ..)| *topic).collect()
}
