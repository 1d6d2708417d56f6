//! An agent, its links and its decisions.

use core::{fmt, iter};

use soarlet_kernel::{Fault, Word, brick};

use crate::escape;
use crate::memory::{Event, Memory};
use crate::value::{Name, Value};

type Kernel<'a> = soarlet_kernel::Agent<Memory<'a>>;

/// An agent as it is before its first decision.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a> {
    /// The version of the kernel that made it.
    pub kernel: u32,
    /// The top of its heap.
    pub words: &'a [u16],
}

/// Why an agent cannot be loaded, or cannot do what it is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The image is from another version of the kernel.
    Version,
    /// The buffer must have at least so many words.
    TooSmall(usize),
    /// The path is empty, or the integer is out of range. Nothing has changed.
    BadInput,
    /// The agent has met a limit, and stays stopped until it is loaded again.
    Fault(Fault),
}

/// What came of a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The `^name` of the operator that it selected, in any state.
    pub operator: Option<Value>,
    /// Whether the agent halted or interrupted itself.
    pub halted: bool,
}

/// An agent that lives in a buffer.
pub struct Agent<'a> {
    heap: &'a mut [u16],
    fault: Option<Fault>,
}

impl<'a> Agent<'a> {
    /// The most words of a buffer that an agent can use.
    pub const MOST_WORDS: usize = (brick::TOP as usize - 0x8000) / 2;

    /// Copies `image` into `heap`, and makes the top state. The rest is for working memory and chunks.
    pub fn load(image: &Image, heap: &'a mut [u16]) -> Result<Self, Error> {
        if image.kernel != brick::VERSION {
            return Err(Error::Version);
        }
        let length = heap.len().min(Self::MOST_WORDS);
        let free = length.checked_sub(image.words.len());
        let free = free.ok_or(Error::TooSmall(image.words.len()))?;
        let heap = &mut heap[..length];
        heap[free..].copy_from_slice(image.words);
        let mut agent = Self { heap, fault: None };
        agent.call(&mut drop, |kernel| {
            kernel.set_floor(i16::TOP - 2 * length as i16);
            kernel.start();
        })?;
        Ok(agent)
    }

    /// Leaves the input at `path` with this one value. Identifiers on the way are made as needed.
    pub fn set(&mut self, path: &[Name], value: impl Into<Value>) -> Result<(), Error> {
        self.change(path, Some(value.into()), true)
    }

    /// Gives the input at `path` one more value, unless it has that.
    pub fn add(&mut self, path: &[Name], value: impl Into<Value>) -> Result<(), Error> {
        self.change(path, Some(value.into()), false)
    }

    /// Removes every value of the input at `path`.
    pub fn remove(&mut self, path: &[Name]) -> Result<(), Error> {
        self.change(path, None, true)
    }

    /// Answers the oldest command at `path` on the output link that has no answer yet, as with
    /// `agent.answer(&[MOVE], STATUS, COMPLETE)`. Tells whether there was one.
    pub fn answer(
        &mut self,
        path: &[Name],
        attribute: Name,
        value: impl Into<Value>,
    ) -> Result<bool, Error> {
        let value = value.into().word().or(Err(Error::BadInput))?;
        self.call(&mut drop, |kernel| {
            let is_open = |&word: &i16| {
                Value::of(word) == Value::Object && kernel.value_after(word, attribute.0, 0) == 0
            };
            let command = outputs(kernel, path).find(is_open);
            command
                .map(|command| kernel.add_input(command, attribute.0, value))
                .is_some()
        })
    }

    /// Runs one decision.
    pub fn decide(&mut self) -> Result<Decision, Error> {
        self.decide_with(drop)
    }

    /// Runs one decision, and tells `on_event` of what it does.
    pub fn decide_with(&mut self, mut on_event: impl FnMut(Event)) -> Result<Decision, Error> {
        let mut operator = None;
        let on_event = &mut |event| {
            if let Event::Select { name, .. } = event {
                operator = name;
            }
            on_event(event);
        };
        let halted = !self.call(on_event, |kernel| kernel.decide())?;
        Ok(Decision { operator, halted })
    }

    /// The oldest value at `path` on the output link. An agent that has faulted has none.
    pub fn output(&mut self, path: &[Name]) -> Option<Value> {
        self.nth_output(path, 0)
    }

    /// The value there that has `n` older ones.
    pub fn nth_output(&mut self, path: &[Name], n: usize) -> Option<Value> {
        let word = self.call(&mut drop, |kernel| outputs(kernel, path).nth(n));
        word.ok()?.map(Value::of)
    }

    /// The words of the buffer that are in use.
    pub fn words_in_use(&mut self) -> Result<usize, Error> {
        self.call(&mut drop, |kernel| {
            usize::from(kernel.heap_bytes().cast_unsigned() / 2)
        })
    }

    fn change(&mut self, path: &[Name], value: Option<Value>, alone: bool) -> Result<(), Error> {
        let (&Name(attribute), way) = path.split_last().ok_or(Error::BadInput)?;
        let new = value
            .map(Value::word)
            .transpose()
            .or(Err(Error::BadInput))?;
        self.call(&mut drop, |kernel| {
            let mut id = kernel.input_link();
            for &name in way {
                id = match child(kernel, id, name) {
                    Some(child) => child,
                    None if new.is_some() => kernel.add_input(id, name.0, 0),
                    None => return,
                };
            }
            let (mut has_it, mut old) = (false, kernel.value_after(id, attribute, 0));
            while old != 0 {
                let next = kernel.value_after(id, attribute, old);
                has_it |= Some(old) == new;
                if alone && Some(old) != new {
                    kernel.remove_input(id, attribute, old);
                }
                old = next;
            }
            if let Some(new) = new.filter(|_| !has_it) {
                kernel.add_input(id, attribute, new);
            }
        })
    }

    /// Calls the kernel, and takes note of a fault.
    fn call<T: Copy>(
        &mut self,
        on_event: &mut dyn FnMut(Event),
        work: impl Fn(&mut Kernel) -> T + Copy,
    ) -> Result<T, Error> {
        let mut result = None;
        if self.fault.is_none() {
            let code = escape::catch(&mut |exit| {
                let memory = Memory {
                    words: self.heap,
                    exit,
                    on_event,
                    name: None,
                };
                result = Some(work(&mut Kernel::new(memory)));
            });
            self.fault = code.and_then(|code| Fault::from_code(code.get()));
        }
        result.ok_or_else(|| Error::Fault(self.fault.expect("only a fault cuts the kernel short")))
    }
}

/// Those of one attribute of an identifier, from the oldest.
fn values<'a>(
    kernel: &'a Kernel,
    id: i16,
    Name(attribute): Name,
) -> impl Iterator<Item = i16> + 'a {
    let after = move |&previous: &i16| {
        Some(kernel.value_after(id, attribute, previous)).filter(|&word| word != 0)
    };
    iter::successors(after(&0), after)
}

/// The oldest identifier among them.
fn child(kernel: &Kernel, id: i16, attribute: Name) -> Option<i16> {
    values(kernel, id, attribute).find(|&word| Value::of(word) == Value::Object)
}

/// The values at the end of a path from the output link, which goes through the oldest identifiers.
fn outputs<'a>(kernel: &'a Kernel, path: &[Name]) -> impl Iterator<Item = i16> + 'a {
    let values = path.split_last().and_then(|(&attribute, way)| {
        let id = way
            .iter()
            .try_fold(kernel.output_link(), |id, &name| child(kernel, id, name))?;
        Some(values(kernel, id, attribute))
    });
    values.into_iter().flatten()
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version => {
                f.write_str("the image is from another version of the kernel: build it again")
            }
            Self::TooSmall(words) => write!(f, "the buffer needs at least {words} words"),
            Self::BadInput => {
                f.write_str("an input needs a path, and an integer from -16,384 to 16,383")
            }
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}

impl core::error::Error for Error {}
