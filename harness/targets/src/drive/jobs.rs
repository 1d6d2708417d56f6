//! The commands of a robot that the host drives: messages, tones and timers.

use std::time::Duration;

use soarlet_agent::{Agent, Datum, Status};
use soarlet_model::device::names::MOST_TIMERS;
use soarlet_model::device::{Devices, Name, Values};

/// A command that is in hand.
struct Job {
    kind: Name,
    command: i64,
    end: Duration,
}

pub(super) struct Jobs {
    kinds: Vec<Name>,
    running: Vec<Job>,
    /// The oldest command to send a message that waits for the line, and that message.
    outbox: Option<(i64, u8)>,
}

impl Jobs {
    pub fn new(devices: &Devices) -> Self {
        Self {
            kinds: devices.commands().collect(),
            running: Vec::new(),
            outbox: None,
        }
    }

    pub fn is_sounding(&self, now: Duration) -> bool {
        self.running
            .iter()
            .any(|job| job.kind == Name::Tone && now < job.end)
    }

    /// Takes note of what a decision has cancelled, and of what it wants sent.
    pub fn follow(&mut self, agent: &Agent) {
        self.running
            .retain(|job| !agent.withdrawn().contains(&job.command));
        let mut messages = open(agent, Name::Send).filter_map(|(_, command)| {
            Some((command, parameter(agent, command, Name::SentMessage)? as u8))
        });
        self.outbox = messages.next();
    }

    /// Takes the message that waits. Its command is complete in the next input phase.
    pub fn send(&mut self) -> Option<u8> {
        let (command, message) = self.outbox.take()?;
        self.running.push(Job {
            kind: Name::Send,
            command,
            end: Duration::ZERO,
        });
        Some(message)
    }

    /// Starts the new commands, oldest first, and gives a status to those that are done.
    pub fn serve(&mut self, agent: &Agent, now: Duration) -> Vec<Status> {
        let (mut statuses, mut answered) = (Vec::new(), Vec::new());
        for kind in self.kinds.clone() {
            for (number, command) in open(agent, kind) {
                let status = match self.advance(agent, kind, command, now) {
                    _ if answered.contains(&command) => continue,
                    Some(false) => continue,
                    Some(true) => Name::Complete,
                    None => Name::Error,
                };
                answered.push(command);
                statuses.push(Status {
                    command: kind.text().to_owned(),
                    number,
                    value: status.text().to_owned(),
                });
            }
        }
        statuses
    }

    /// Whether a command is done, or `None` if it cannot be.
    fn advance(&mut self, agent: &Agent, kind: Name, command: i64, now: Duration) -> Option<bool> {
        if let Some(place) = self.running.iter().position(|job| job.command == command) {
            let is_done = self.running[place].end <= now;
            if is_done {
                self.running.remove(place);
            }
            return Some(is_done);
        }
        if kind == Name::Send {
            return parameter(agent, command, Name::SentMessage).map(|_| false);
        }
        let end = now + Duration::from_millis(parameter(agent, command, Name::Ms)? as u64);
        let alike = self.running.iter().filter(|job| job.kind == kind).count();
        let has_room = match kind {
            // There is one speaker, so tones take turns.
            Name::Tone => parameter(agent, command, Name::Hz).map(|_| alike == 0)?,
            _ => (alike < MOST_TIMERS).then_some(true)?,
        };
        self.running
            .extend(has_room.then_some(Job { kind, command, end }));
        Some(false)
    }
}

/// The commands of a kind that have no status, each with its number among all of that kind.
fn open(agent: &Agent, kind: Name) -> impl Iterator<Item = (usize, i64)> {
    let commands = agent
        .values(None, kind.text())
        .into_iter()
        .filter_map(|it| match it {
            Datum::Identifier(command) => Some(command),
            _ => None,
        });
    (1..)
        .zip(commands)
        .filter(|&(_, it)| agent.values(Some(it), Name::Status.text()).is_empty())
}

fn parameter(agent: &Agent, command: i64, name: Name) -> Option<i16> {
    match (
        agent.values(Some(command), name.text()).first()?,
        name.values()?,
    ) {
        (&Datum::Integer(value), Values::Range(range)) => {
            i16::try_from(value).ok().filter(|it| range.contains(it))
        }
        _ => None,
    }
}
