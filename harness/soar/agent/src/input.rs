//! Changes to the input link, and the copy of it against which they are worked out.

use std::collections::BTreeMap;

use soarlet_kernel::inspect::Identifier;
use soarlet_kernel::{Fault, Machine, Symbol, Word};
use soarlet_lang::Constant;
use soarlet_symbols::{Unrepresentable, check_float, integer};

use crate::host::Kernel;
use crate::status::{STATUS, Status};
use crate::view::HostWord;

/// A value on the input link.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// An integer.
    Integer(i64),
    /// A float, which only the host has.
    Float(f64),
    /// A symbolic constant.
    Symbol(String),
    /// An identifier, with its elements.
    Object(Table),
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<&str> for Value {
    fn from(name: &str) -> Self {
        Self::Symbol(name.to_owned())
    }
}

impl From<Constant> for Value {
    fn from(constant: Constant) -> Self {
        match constant {
            Constant::Integer(number) => Self::Integer(number),
            Constant::Float(number) => Self::Float(number),
            Constant::Symbol(name) => Self::Symbol(name),
        }
    }
}

/// Attributes, each with its values.
pub type Table = Vec<(String, Vec<Value>)>;

/// One change to the input link. Its parts apply in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    /// Answers to commands on the output link.
    pub status: Vec<Status>,
    /// Dotted paths, whose last attribute loses all its values.
    pub remove: Vec<String>,
    /// Attributes that end up with exactly these values. An object is set on the oldest child.
    pub set: Table,
    /// Values that are added unless they are there. An object is always new.
    pub add: Table,
}

impl Change {
    pub(crate) fn check<W: Word>(&self) -> Result<(), Unrepresentable> {
        check::<W>(&self.set).and_then(|()| check::<W>(&self.add))
    }
}

fn check<W: Word>(table: &Table) -> Result<(), Unrepresentable> {
    let mut values = table.iter().flat_map(|(_, values)| values);
    values.try_for_each(|value| match value {
        Value::Integer(number) => integer::<W>(*number).map(drop),
        Value::Float(number) => check_float::<W>(*number),
        Value::Symbol(_) => Ok(()),
        Value::Object(table) => check::<W>(table),
    })
}

/// A call that firmware must make on its kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Start over from a bare top state.
    Initialize,
    /// Add this identifier, attribute and value. A value of zero makes an identifier.
    Add([i16; 3]),
    /// Remove this identifier, attribute and value.
    Remove([i16; 3]),
}

/// A value of the input link, and its elements if it is an identifier.
pub(crate) struct Object<W> {
    word: W,
    /// By attribute, the oldest first.
    slots: BTreeMap<W, Vec<Self>>,
}

impl<W: Word> Object<W> {
    pub fn new(word: W) -> Self {
        Self {
            word,
            slots: BTreeMap::new(),
        }
    }

    fn find(&mut self, id: W) -> Option<&mut Self> {
        if self.word == id {
            return Some(self);
        }
        self.slots.values_mut().flatten().find_map(|it| it.find(id))
    }
}

/// Makes changes in the kernel and in the copy alike.
pub(crate) struct Editor<'a, W: HostWord> {
    pub kernel: &'a mut Kernel<W>,
    pub commands: &'a mut Vec<Command>,
}

impl<W: HostWord> Editor<'_, W> {
    pub fn apply(&mut self, link: &mut Object<W>, change: &Change) {
        for path in &change.remove {
            self.remove(link, path);
        }
        self.set(link, &change.set);
        self.add(link, &change.add);
    }

    /// Makes a new top state, and gives it the same input.
    pub fn initialize(&mut self, link: &mut Object<W>) {
        self.note(Command::Initialize);
        self.kernel.initialize();
        link.word = self.kernel.input_link();
        self.restore(link);
    }

    pub fn answer(&mut self, command: Identifier<W>, status: &str) {
        let [attribute, value] = [STATUS, status].map(|name| self.symbol(name));
        self.add_element([command.symbol().0, attribute, value]);
    }

    /// The copy is a tree, so a second link to an identifier stays out of it.
    pub fn add_anywhere(&mut self, link: &mut Object<W>, element @ [id, attribute, value]: [W; 3]) {
        match link.find(id) {
            Some(object) if Symbol(value).as_identifier().is_none() => {
                self.insert(object, attribute, value);
            }
            _ => drop(self.add_element(element)),
        }
    }

    pub fn remove_anywhere(&mut self, link: &mut Object<W>, [id, attribute, value]: [W; 3]) {
        if let Some(object) = link.find(id) {
            self.retain(object, attribute, |old| old.word != value);
        }
        self.kernel.remove_input(id, attribute, value);
        self.kernel.remove_element(id, attribute, value);
    }

    fn restore(&mut self, object: &mut Object<W>) {
        let mut slots = Vec::from_iter(&mut object.slots);
        // The order of input decides random choices, and stored traces depend on this one.
        slots.sort_by_key(|&(&attribute, _)| self.kernel.machine.symbols.age(Symbol(attribute)));
        for (&attribute, values) in slots {
            for value in values {
                let word = if is_identifier(value) {
                    W::ZERO
                } else {
                    value.word
                };
                value.word = self.add_element([object.word, attribute, word]);
                self.restore(value);
            }
        }
    }

    fn remove(&mut self, object: &mut Object<W>, path: &str) {
        let (name, rest) = path
            .split_once('.')
            .map_or((path, None), |(a, b)| (a, Some(b)));
        let attribute = self.symbol(name);
        let Some(rest) = rest else {
            return self.retain(object, attribute, |_| false);
        };
        for child in object.slots.get_mut(&attribute).into_iter().flatten() {
            self.remove(child, rest);
        }
    }

    fn set(&mut self, object: &mut Object<W>, table: &Table) {
        for (name, values) in table {
            let attribute = self.symbol(name);
            if let [Value::Object(table)] = &values[..] {
                let mut wanted = true;
                self.retain(object, attribute, |old| {
                    is_identifier(old) && std::mem::take(&mut wanted)
                });
                if wanted {
                    self.insert(object, attribute, W::ZERO);
                }
                self.set(&mut object.slots.entry(attribute).or_default()[0], table);
            } else {
                let words = Vec::from_iter(values.iter().map(|value| self.word(value)));
                self.retain(object, attribute, |old| words.contains(&old.word));
                self.add_values(object, attribute, values);
            }
        }
    }

    fn add(&mut self, object: &mut Object<W>, table: &Table) {
        for (name, values) in table {
            let attribute = self.symbol(name);
            self.add_values(object, attribute, values);
        }
    }

    fn add_values(&mut self, object: &mut Object<W>, attribute: W, values: &[Value]) {
        for value in values {
            let word = self.word(value);
            let present = || object.slots.get(&attribute).into_iter().flatten();
            if let Value::Object(table) = value {
                let child = self.insert(object, attribute, word);
                self.add(child, table);
            } else if present().all(|old| old.word != word) {
                self.insert(object, attribute, word);
            }
        }
    }

    fn insert<'a>(
        &mut self,
        object: &'a mut Object<W>,
        attribute: W,
        value: W,
    ) -> &'a mut Object<W> {
        let value = self.add_element([object.word, attribute, value]);
        object
            .slots
            .entry(attribute)
            .or_default()
            .push_mut(Object::new(value))
    }

    fn retain(
        &mut self,
        object: &mut Object<W>,
        attribute: W,
        mut keep: impl FnMut(&Object<W>) -> bool,
    ) {
        let Some(values) = object.slots.get_mut(&attribute) else {
            return;
        };
        for old in values.extract_if(.., |old| !keep(old)) {
            self.note(Command::Remove(
                [object.word, attribute, old.word].map(W::low),
            ));
            self.kernel.remove_input(object.word, attribute, old.word);
        }
    }

    fn add_element(&mut self, element @ [id, attribute, value]: [W; 3]) -> W {
        self.note(Command::Add(element.map(W::low)));
        self.kernel.add_input(id, attribute, value)
    }

    fn note(&mut self, command: Command) {
        if !W::HOST {
            self.commands.push(command);
        }
    }

    /// The word of a scalar, or zero for an object.
    fn word(&mut self, value: &Value) -> W {
        let number = match value {
            Value::Object(_) => return W::ZERO,
            Value::Symbol(name) => return self.symbol(name),
            Value::Integer(number) => integer(*number),
            Value::Float(number) => self.kernel.machine.symbols.float(*number),
        };
        number
            .unwrap_or_else(|_| self.kernel.machine.fault(Fault::Overflow))
            .0
    }

    fn symbol(&mut self, name: &str) -> W {
        let symbol = self.kernel.machine.symbols.intern(name);
        symbol
            .unwrap_or_else(|_| self.kernel.machine.fault(Fault::TooManySymbols))
            .0
    }
}

fn is_identifier<W: Word>(object: &Object<W>) -> bool {
    Symbol(object.word).as_identifier().is_some()
}
