//! The monitor's commands.

use crate::channel::{Channel, DEAD};
use crate::{Error, Logbook, Port, Signature, Wiring};
use soarlet_kernel::{Event, Fault, brick};
use soarlet_monitor::names::Name;
use soarlet_monitor::protocol::{self, Group, SUMMARY, Sink, Source, Status, Summary, opcode};
use std::collections::HashMap;
use std::time::Duration;

/// With this many decisions queued, every frame is full.
pub const LOOKAHEAD: usize = 32;
/// Far more than a heap of 16-bit addresses can give in one decision.
const MOST_EVENTS: usize = 1 << 20;
const GROUP_BYTES: u16 = 2 * Group::WORDS as u16;
/// The same for commands that get their status at once.
const MOST_CHANGES: usize = 1 << 12;

/// What firmware says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Tells one build from another.
    pub build_id: u32,
    /// The lowest address that the heap may use.
    pub floor: u16,
    /// The battery's voltage, or 0 on a board without one.
    pub millivolts: u16,
    /// Whether the Run key will start an agent.
    pub deployed: bool,
    /// Whether that agent is running.
    pub running: bool,
    /// What the agent has done since it was loaded.
    pub logbook: Logbook,
    /// The number of the fault that stopped the agent, as the display shows it.
    pub fault: Option<u8>,
    cycles_per_tick: u8,
}

impl Identity {
    /// How many chunks only this board has. Those of a scripted run can be learned again.
    pub fn unpulled_chunks(&self) -> u16 {
        let Logbook {
            chunks, signature, ..
        } = self.logbook;
        chunks.saturating_sub(signature.pulled) * u16::from(self.deployed)
    }
}

/// A call of the kernel in a decision's input phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Starts the agent again, keeping its chunks.
    Initialize,
    /// Adds the element with this identifier, attribute and value.
    Add([i16; 3]),
    /// Removes it.
    Remove([i16; 3]),
}

/// Why a decision was the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// A halt or an interrupt: the events tell which.
    Halt,
    /// One of the kernel's limits.
    Fault(Fault),
}

/// The firmware's report of one decision.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// What the kernel reported.
    pub events: Vec<(Event, i16)>,
    /// Whether it ended the run.
    pub end: Option<End>,
    /// The kernel's work on it and on its inputs, by the chip's own timer.
    pub cycles: u64,
    /// The heap in use afterwards, or 0 after a fault.
    pub heap_bytes: u16,
    /// The heap's checksum, or 0 after a fault.
    pub checksum: u16,
}

/// Firmware that answers.
pub struct Link<P> {
    channel: Channel<P>,
    identity: Identity,
    queued: usize,
    /// The groups of words that the heap is known to hold, by address.
    held: HashMap<u16, [u16; Group::WORDS]>,
}

/// Resets the firmware's end of a channel, and reads who it is.
pub(crate) fn greet(channel: &mut Channel<impl Port>, dead: Duration) -> Result<Identity, Error> {
    channel.reset(dead)?;
    let identity = protocol::Identity::parse(channel)?.ok_or(Error::Version)?;
    Ok(Identity {
        build_id: identity.build_id,
        floor: identity.floor,
        millivolts: (u32::from(identity.battery) * 43988 / 1560) as u16,
        deployed: identity.deployed,
        running: identity.running,
        logbook: Logbook::parse(channel)?,
        fault: identity.status.fault(),
        cycles_per_tick: identity.cycles_per_tick,
    })
}

/// An image's groups, each with its address.
fn groups_of(start: u16, words: &[u16]) -> impl Iterator<Item = (u16, [u16; Group::WORDS])> {
    let filled = |group: &[u16]| std::array::from_fn(|at| group.get(at).copied().unwrap_or(0));
    let addresses = (start..=u16::MAX).step_by(GROUP_BYTES.into());
    addresses.zip(words.chunks(Group::WORDS).map(filled))
}

impl<P: Port> Link<P> {
    /// Greets the firmware that is running, whatever its build. It drops any work in hand.
    pub fn open(port: P) -> Result<Self, Error> {
        let mut channel = Channel::new(port);
        let identity = greet(&mut channel, DEAD)?;
        Ok(Self::greeted(channel, identity))
    }

    pub(crate) fn greeted(channel: Channel<P>, identity: Identity) -> Self {
        Self {
            channel,
            identity,
            queued: 0,
            held: HashMap::new(),
        }
    }

    /// What the firmware said when it was last greeted.
    pub fn identity(&self) -> Identity {
        self.identity
    }

    /// The port.
    pub fn port(&self) -> &P {
        self.channel.line.port()
    }

    /// The port, to reach an emulator beneath it.
    pub fn port_mut(&mut self) -> &mut P {
        self.channel.line.port_mut()
    }

    /// Gives the port back.
    pub fn into_port(self) -> P {
        self.channel.line.into_port()
    }

    /// Greets the firmware again. That drops the queue and stops the motors, unless they are an
    /// untethered agent's. Any command stops that.
    pub fn reset(&mut self) -> Result<(), Error> {
        self.queued = 0;
        self.identity = greet(&mut self.channel, DEAD)?;
        Ok(())
    }

    /// Replaces the agent with an image whose words start at `start`. The motors are off, and stay
    /// so until [`Link::wire`].
    pub fn load(&mut self, start: u16, words: &[u16]) -> Result<(), Error> {
        let floor = self.identity.floor;
        let end = usize::from(start) + 2 * words.len().next_multiple_of(Group::WORDS);
        if start < floor || end > brick::TOP.into() {
            return Err(Error::OutsideHeap { start, floor });
        }
        let held = std::mem::take(&mut self.held);
        self.reset()?;
        let mut groups = Vec::from_iter(groups_of(start, words));
        groups.retain(|(address, group)| held.get(address) != Some(group));
        // Even a load of nothing ends the last agent's wiring and fault.
        let runs = groups.chunk_by(|(low, _), (high, _)| high - low == GROUP_BYTES);
        for run in runs.chain(groups.is_empty().then_some(&[][..])) {
            let address = run.first().map_or(start, |&(address, _)| address);
            self.command(opcode::LOAD, &[address, run.len() as u16]);
            (run.iter()).for_each(|(_, group)| Group::emit(group, &mut self.channel));
        }
        self.channel.flush()
    }

    /// Has the agent that was loaded make its top state.
    pub fn start(&mut self) -> Result<(), Error> {
        self.command(opcode::START, &[]);
        self.channel.flush()
    }

    /// Notes that the heap now holds these words, so that the next load need send only the others.
    /// The firmware must run nothing in between.
    pub fn holds(&mut self, start: u16, words: &[u16]) {
        self.held = groups_of(start, words).collect();
    }

    /// Leaves a note of the loaded agent in its logbook.
    pub fn sign(&mut self, signature: Signature) -> Result<(), Error> {
        self.command(opcode::SIGN, &[]);
        signature.emit(&mut self.channel);
        self.channel.flush()
    }

    /// Whether the line has failed, and not merely the agent or the firmware on it.
    pub fn is_broken(&self) -> bool {
        self.channel.is_broken
    }

    /// Gives the loaded agent's word for a name that no [`Wiring`] has. It goes with [`Link::wire`].
    pub fn name(&mut self, name: Name, word: i16) {
        self.command(opcode::NAME, &[]);
        self.channel.put(name as u8);
        self.channel.put_word(word as u16);
    }

    /// Connects the loaded agent to sensors, motors and the Run key, as its flags say.
    pub fn wire(&mut self, wiring: &Wiring) -> Result<(), Error> {
        self.command(opcode::WIRE, &[]);
        wiring.emit(&mut self.channel);
        self.channel.flush()
    }

    /// Queues a decision with its inputs. Nothing is sent before [`Link::next_decision`].
    pub fn queue(&mut self, inputs: &[Input]) {
        for input in inputs {
            match *input {
                Input::Initialize => self.command(opcode::INITIALIZE, &[]),
                Input::Add(element) => self.command(opcode::ADD, &element.map(|w| w as u16)),
                Input::Remove(element) => self.command(opcode::REMOVE, &element.map(|w| w as u16)),
            }
        }
        self.command(opcode::DECIDE, &[]);
        self.queued += 1;
    }

    /// The decisions queued whose reports have not been taken.
    pub fn queued(&self) -> usize {
        self.queued
    }

    /// The report of the oldest queued decision. With none queued, it runs one without inputs.
    pub fn next_decision(&mut self) -> Result<Decision, Error> {
        if self.queued == 0 {
            self.queue(&[]);
        }
        let mut events = Vec::new();
        let summary = loop {
            let code = self.channel.take()?;
            if code & SUMMARY != 0 {
                break Summary::parse(code, &mut self.channel)?;
            }
            if events.len() == MOST_EVENTS {
                return Err(Error::Protocol("a decision's events do not end"));
            }
            let event = Event::from_code(code).ok_or(Error::Protocol("an unknown event"))?;
            events.push((event, self.channel.take_word()? as i16));
        };
        self.queued -= 1;
        let end = match summary.status.fault() {
            _ if summary.status == Status::STACK_OVERRUN => return Err(Error::StackOverrun),
            Some(code) => Some(End::Fault(Fault::from_code(code).ok_or(Error::Aborted)?)),
            None => (summary.status == Status::HALTED).then_some(End::Halt),
        };
        Ok(Decision {
            events,
            end,
            cycles: u64::from(summary.ticks) * u64::from(self.identity.cycles_per_tick),
            heap_bytes: summary.heap_bytes,
            checksum: summary.checksum,
        })
    }

    /// Reads `count` words from the even address `start`. It drops any queued decisions.
    pub fn read(&mut self, start: u16, count: usize) -> Result<Vec<u16>, Error> {
        let floor = self.identity.floor;
        if start < floor || count > usize::from(brick::TOP.saturating_sub(start) / 2) {
            return Err(Error::OutsideHeap { start, floor });
        }
        self.ask(opcode::READ, &[start, count as u16])?;
        (0..count).map(|_| self.channel.take_word()).collect()
    }

    /// Reads the three sensors, each from 0 to 1023. It drops any queued decisions.
    pub fn sense(&mut self) -> Result<[u16; 3], Error> {
        self.ask(opcode::SENSE, &[])?;
        let channel = &mut self.channel;
        Ok([
            channel.take_word()?,
            channel.take_word()?,
            channel.take_word()?,
        ])
    }

    /// The changes that the wired devices have for the next decision's input, each an identifier, an
    /// attribute and a new value or zero. It drops any queued decisions.
    pub fn sample(&mut self) -> Result<Vec<[i16; 3]>, Error> {
        self.ask(opcode::SAMPLE, &[])?;
        let (channel, mut changes) = (&mut self.channel, Vec::new());
        while let id @ 1.. = channel.take_word()? {
            if changes.len() == MOST_CHANGES {
                return Err(Error::Protocol("a sample's changes do not end"));
            }
            changes.push([id, channel.take_word()?, channel.take_word()?].map(|word| word as i16));
        }
        Ok(changes)
    }

    /// Sends a command whose answer will be the next to come.
    fn ask(&mut self, opcode: u8, words: &[u16]) -> Result<(), Error> {
        if self.queued > 0 {
            self.reset()?;
        }
        self.command(opcode, words);
        Ok(())
    }

    fn command(&mut self, opcode: u8, words: &[u16]) {
        self.channel.put(opcode);
        words.iter().for_each(|&word| self.channel.put_word(word));
    }
}
