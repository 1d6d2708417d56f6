//! From the kernel's events to the rows of a decision trace.

use soarlet_kernel::{Event, Fault, Impasse, Level, Symbol};
use soarlet_symbols::Symbols;

use crate::output::{Graph, MAX_BYTES, Snapshot, surplus};

/// The `event` column. The rows of a decision come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum RowKind {
    /// A detail: a rule fired.
    Fire,
    /// A detail: an instantiation retracted.
    Unfire,
    /// A detail: an element entered working memory.
    Add,
    /// A detail: an element left working memory.
    Remove,
    /// An operator was installed.
    Select,
    /// A substate was made.
    Impasse,
    /// A line was written.
    Write,
    /// A chunk was added.
    Learn,
    /// A pair left the output snapshot.
    Retract,
    /// A pair joined the output snapshot.
    Output,
    /// The agent halted.
    Halt,
}

impl RowKind {
    /// The text in a trace.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Fire => "fire",
            Self::Unfire => "unfire",
            Self::Add => "add",
            Self::Remove => "remove",
            Self::Select => "select",
            Self::Impasse => "impasse",
            Self::Write => "write",
            Self::Learn => "learn",
            Self::Retract => "retract",
            Self::Output => "output",
            Self::Halt => "halt",
        }
    }
}

/// A row of a trace, without its decision.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row {
    /// What happened.
    pub event: RowKind,
    /// The state in which it happened, from 1 at the top.
    pub depth: Option<u32>,
    /// The operator, attribute, path or rule.
    pub subject: String,
    /// The impasse, line or value.
    pub value: String,
}

impl Row {
    pub(crate) fn new(
        event: RowKind,
        subject: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        Self {
            event,
            depth: None,
            subject: subject.into(),
            value: value.into(),
        }
    }

    fn at(self, level: i64) -> Self {
        let depth = Level::in_word(level as i16).depth().unsigned_abs();
        Self {
            depth: Some(depth.into()),
            ..self
        }
    }
}

/// The strings of earlier rows, so that a decision seldom allocates.
#[derive(Clone, Default)]
struct Texts(Vec<String>);

impl Texts {
    const MOST: usize = 64;

    fn empty(&mut self) -> String {
        self.0.pop().unwrap_or_default()
    }

    fn of(&mut self, symbol: Symbol<i64>, symbols: &Symbols) -> String {
        let mut text = self.empty();
        symbols.print(symbol, &mut text);
        text
    }

    fn keep(&mut self, mut text: String) {
        if text.capacity() > 0 && self.0.len() < Self::MOST {
            text.clear();
            self.0.push(text);
        }
    }
}

/// Turns the events of one run into rows, a decision at a time.
#[derive(Clone, Default)]
pub struct Decoder {
    pub(crate) rows: Vec<Row>,
    texts: Texts,
    output: Snapshot,
    /// What that was made of.
    graph: Graph,
}

impl Decoder {
    pub(crate) fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The paths and the symbols of the output snapshot, in its order.
    pub(crate) fn output(&self, symbols: &Symbols) -> impl Iterator<Item = (String, Symbol<i64>)> {
        let pairs = (!self.graph.objects.is_empty())
            .then(|| self.graph.pairs(symbols, |text, symbol| (text, symbol)));
        pairs
            .into_iter()
            .flatten()
            .flatten()
            .map(|(path, (_, symbol))| (path, symbol))
    }

    /// Makes the rows of the next decision. After a fault they lack its output.
    pub(crate) fn decode(
        &mut self,
        events: impl Iterator<Item = (Event, i64)>,
        symbols: &Symbols,
    ) -> Option<Fault> {
        let Self { rows, texts, .. } = self;
        while let Some(row) = rows.pop() {
            texts.keep(row.subject);
            texts.keep(row.value);
        }
        let mut name = None;
        // A write is skipped whole if one of its arguments failed.
        let mut written = Some(String::new());
        let mut room = MAX_BYTES;
        let (mut graph, mut attribute) = (Graph::default(), Symbol::NULL);
        for (event, word) in events {
            let symbol = Symbol(word);
            match event {
                Event::Name => {
                    let text = texts.of(symbol, symbols);
                    if name.as_ref().is_none_or(|least| text < *least) {
                        name = Some(text);
                    }
                }
                Event::Select => {
                    let name = name.take().unwrap_or_default();
                    rows.push(Row::new(RowKind::Select, name, "").at(word));
                }
                Event::Impasse => {
                    let impasse = Impasse::in_word(word as i16);
                    // A top state that waits has no impasse of its own to name.
                    let [subject, value] = match impasse {
                        Impasse::NONE => Default::default(),
                        _ => [impasse.attribute(), impasse.name()].map(|s| texts.of(s, symbols)),
                    };
                    rows.push(Row::new(RowKind::Impasse, subject, value).at(word));
                }
                Event::Write => match &mut written {
                    Some(text) if text.len() > room => return Some(Fault::TooMuchOutput),
                    Some(text) if !symbol.is_null() => symbols.print(symbol, text),
                    _ => written = None,
                },
                Event::WriteEnd => {
                    let text = written.replace(String::new()).unwrap_or_default();
                    for line in text.split('\n').filter(|line| !line.is_empty()) {
                        let Some(left) = room.checked_sub(size_of::<Row>() + line.len()) else {
                            return Some(Fault::TooMuchOutput);
                        };
                        room = left;
                        rows.push(Row::new(RowKind::Write, "", line));
                    }
                }
                Event::Learn => rows.push(Row::new(RowKind::Learn, "", "")),
                Event::Halt => rows.push(Row::new(RowKind::Halt, "", "")),
                Event::Interrupt => {}
                Event::OutputObject => graph.objects.push((word, Vec::new())),
                Event::OutputAttribute => attribute = symbol,
                Event::OutputValue => {
                    if let Some((_, elements)) = graph.objects.last_mut() {
                        elements.push([attribute, symbol]);
                    }
                }
            }
        }
        let mut fault = None;
        if !graph.objects.is_empty() {
            fault = graph
                .snapshot(symbols)
                .map(|new| self.change_output(new))
                .err();
            self.graph = graph;
        }
        self.rows.sort();
        fault
    }

    fn change_output(&mut self, new: Snapshot) {
        let old = &self.output;
        for (kind, a, b) in [(RowKind::Retract, old, &new), (RowKind::Output, &new, old)] {
            self.rows
                .extend(surplus(a, b).map(|(path, value)| Row::new(kind, path, value)));
        }
        self.output = new;
    }
}
