//! What each record of a 16-bit heap is, and whose.

use std::collections::BTreeMap;

use soarlet_agent::observe::{Engine, View};
use soarlet_agent::{Agent, Width};
use soarlet_kernel::inspect::{Element, Identifier, Inspect, Layout, NodeKind, Token};
use soarlet_kernel::{Clause, Node, Stored, Symbol};
use soarlet_model::text::printable;

use crate::network;

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub layout: Layout,
    /// The node that it is, belongs to or was made for. Null for the rest of working memory.
    pub owner: Node<i16>,
}

/// The records that can be reached between two decisions, by address. Derivations are left out.
pub(crate) struct Census<'a> {
    view: &'a View<'a, i16>,
    pub records: BTreeMap<u16, Record>,
}

impl<'a> Census<'a> {
    pub fn take(view: &'a View<'a, i16>) -> Self {
        let mut census = Self {
            view,
            records: BTreeMap::new(),
        };
        for (address, layout) in view.other_records() {
            census.add(Symbol(address), layout, Node::NULL);
        }
        census.add_network();
        census.add_tokens();
        census.add_memory();
        census
    }

    /// Notes a record, and tells whether it is new.
    fn add(&mut self, handle: impl Stored<i16>, layout: Layout, owner: Node<i16>) -> bool {
        let address = handle.word().cast_unsigned() + layout.start();
        let is_new = handle.word() != 0 && !self.records.contains_key(&address);
        if is_new {
            self.records.insert(address, Record { layout, owner });
        }
        is_new
    }

    /// The same for a part of a rule, which may be packed.
    fn add_part(&mut self, handle: impl Stored<i16>, layout: Layout, owner: Node<i16>) -> bool {
        self.add(handle, network::layout(self.view, handle, layout), owner)
    }

    fn add_network(&mut self) {
        let (view, mut pending) = (self.view, vec![self.view.top_node()]);
        while let Some(node) = pending.pop() {
            let kind = view.node_kind(node);
            self.add_part(node, Layout::node(kind), node);
            self.add_clauses(view.clauses(node).collect(), node);
            if kind != NodeKind::PRODUCTION {
                pending.extend(view.iter(node.children()));
            }
            if kind == NodeKind::CONJUNCTIVE {
                pending.push(view.get(node.subnetwork()));
            }
        }
    }

    fn add_clauses(&mut self, mut pending: Vec<Clause<i16>>, owner: Node<i16>) {
        while let Some(clause) = pending.pop() {
            if self.add_part(clause, Layout::CLAUSE, owner) {
                pending.extend(self.view.inside(clause));
            }
        }
    }

    fn add_tokens(&mut self) {
        let view = self.view;
        let mut pending: Vec<Token<i16>> = view.iter(view.top_node().tokens()).collect();
        while let Some(token) = pending.pop() {
            let node = view.get(token.node());
            if node.is_null() {
                // A witness.
                self.add(
                    token,
                    Layout::TOKEN,
                    view.get(view.get(token.parent()).node()),
                );
            } else if view.node_kind(node) != NodeKind::PRODUCTION {
                self.add(token, Layout::TOKEN, node);
                pending.extend(view.iter(view.longer_matches(token)));
            } else {
                self.add(token, Layout::INSTANTIATION, node);
                for preference in view.supported_by(token) {
                    self.add(preference, Layout::PREFERENCE, node);
                    self.add(view.get(preference.element()), Layout::ELEMENT, node);
                    let offspring = view.offspring(preference).into_iter();
                    let elements = offspring.flat_map(|id| view.iter(id.elements()));
                    for element in elements.filter(|&it| view.is_innate(it)) {
                        self.add(element, Layout::ELEMENT, node);
                    }
                }
            }
        }
    }

    fn add_memory(&mut self) {
        let (view, mut pending) = (self.view, Vec::<Identifier<i16>>::new());
        for state in view.iter(view.states()) {
            self.add(state, Layout::STATE, Node::NULL);
            pending.push(view.get(state.id()));
        }
        while let Some(id) = pending.pop() {
            if !self.add(id, Layout::IDENTIFIER, Node::NULL) {
                continue;
            }
            for element in view.iter(id.elements()) {
                self.add(element, Layout::ELEMENT, Node::NULL);
                pending.extend(view.get(element.value()).as_identifier());
                for preference in view.iter(element.preferences()) {
                    self.add(preference, Layout::PREFERENCE, Node::NULL);
                }
            }
        }
    }

    /// Such as "the `parent` of a token of `drive` at d3a0".
    fn describe(&self, address: u16) -> String {
        let holder = self.records.range(..=address).next_back();
        let Some((&start, record)) =
            holder.filter(|(start, it)| address - **start < it.layout.bytes())
        else {
            return "a word of a derivation or of another record that working memory does not reach".into();
        };
        let word = (address - start + record.layout.start()).cast_signed() / 2;
        let names = Vec::from_iter(
            record
                .layout
                .fields(word)
                .map(|name| format!("`{}`", name.to_lowercase())),
        );
        let field = match names.is_empty() {
            true => format!("word {word}"),
            false => format!("the field {}", names.join(" or ")),
        };
        format!(
            "{field} of {} at {start:04x}{}",
            record.layout.name,
            self.holding(start, record) + &self.whose(record.owner)
        )
    }

    /// The attribute and value of an element.
    fn holding(&self, address: u16, record: &Record) -> String {
        if record.layout.name != Layout::ELEMENT.name {
            return String::new();
        }
        let [_, attribute, value] = self.view.triple(Element::from_word(address.cast_signed()));
        let text = |symbol| {
            self.view
                .machine
                .constant(symbol)
                .map_or("*".into(), |it| it.to_string())
        };
        printable(&format!(" (^{} {})", text(attribute), text(value)))
    }

    fn whose(&self, owner: Node<i16>) -> String {
        let has_it = |&(rule, _): &(_, &str)| {
            network::conditions(self.view, rule)
                .concat()
                .contains(&owner)
                || owner == rule.node()
        };
        let rules = self.view.machine.names.iter().filter(has_it);
        let first = rules.map(|(_, name)| name).min();
        first.map_or(String::new(), |name| {
            format!(", of the rule {}", printable(name))
        })
    }
}

/// A word in which a board's heap differs from its twin's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Where it is.
    pub address: u16,
    /// Its record and field on the host, and both values.
    pub description: String,
}

/// How many words of `board` differ from the heap of `twin`, and the `most` that come first by
/// `rank`. `board` starts where the twin's image does.
pub fn differences<K: Ord>(
    twin: &mut Agent,
    board: &[u16],
    most: usize,
    rank: impl Fn(u16) -> K,
) -> (usize, Vec<Difference>) {
    let (Some(host), Width::Brick(engine)) = (twin.image(), twin.engine()) else {
        return (0, Vec::new());
    };
    let words = (host.start..).step_by(2).zip(board.iter().zip(&host.words));
    let mut words = Vec::from_iter(words.filter(|(_, (board, host))| board != host));
    words.sort_by_key(|&(address, _)| rank(address));
    let view = Engine::view(engine);
    let census = Census::take(&view);
    let first = words
        .iter()
        .take(most)
        .map(|&(address, (board, host))| Difference {
            address,
            description: format!(
                "{} is {board:04x}, and {host:04x} on the host",
                census.describe(address)
            ),
        });
    (words.len(), first.collect())
}

#[cfg(test)]
mod tests {
    use soarlet_agent::{Configuration, Options};

    use super::*;

    fn twin() -> Agent {
        let rules = "sp {count (state <s> ^superstate nil -^done) -{(<s> ^a 1) (<s> ^b << 1 2 >>)}
            --> (<s> ^operator <o> +) (<o> ^name go ^n (+ 1 (* 2 3)))}
            sp {apply (state <s> ^operator.n <n>) --> (<s> ^a <n>)}";
        let program = soarlet_lang::parse("a.soar", rules).unwrap();
        let brick = Configuration::Brick { floor: 0xc000 };
        let mut twin = Agent::new(&program, &Options::default(), brick).unwrap();
        twin.decide();
        twin
    }

    #[test]
    fn the_records_of_a_top_state_cover_its_heap_once() {
        let mut twin = twin();
        let (image, Width::Brick(engine)) = (twin.image().unwrap(), twin.engine()) else {
            unreachable!()
        };
        let (view, mut end) = (Engine::view(engine), image.start);
        for (address, record) in Census::take(&view).records {
            let between =
                usize::from(end - image.start) / 2..usize::from(address - image.start) / 2;
            let padding = &image.words[between];
            assert!(
                padding.len() < 8 && padding.iter().all(|&word| word == 0),
                "{address:x}"
            );
            end = address + record.layout.bytes();
        }
        assert_eq!(end, soarlet_kernel::brick::TOP);
    }

    #[test]
    fn a_wrong_word_is_named_by_its_field_and_its_rule() {
        let mut twin = twin();
        let wrong = Vec::from_iter(twin.image().unwrap().words.iter().map(|word| !word));
        let (count, all) = differences(&mut twin, &wrong, usize::MAX, |address| address);
        assert_eq!(count, wrong.len());
        for (start, end) in [
            (
                "the field `production` of an instantiation",
                "of the rule apply",
            ),
            ("the field `parent` of a token", "of the rule count"),
            ("the field `frontier` of the globals", ""),
            ("the field `flags` of an element", "(^superstate nil)"),
        ] {
            let is_it =
                |it: &Difference| it.description.starts_with(start) && it.description.contains(end);
            assert!(all.iter().any(is_it), "{start}");
        }
    }
}
