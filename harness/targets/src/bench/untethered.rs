//! An emulated brick that runs its deployed agent with no host, watched from outside.

use std::io;
use std::time::Duration;

use soarlet_agent::Change;
use soarlet_kernel::{Agent, Event, Fault, Machine};
use soarlet_link::{Error, Firmware};
use soarlet_rcx::{Brick, Key, Motor, duration_of, states_in};

use super::{RcxPort, Wires};

const DECIDE: &str = "soarlet_monitor::robot::decide";
/// On entry to this function, that array has a change to the agent's input.
const ANNOUNCE: &str = "soarlet_monitor::agent::announce_change";
const ELEMENT: &str = "soarlet_monitor::agent::ELEMENT";

/// A quick press of a key, and the time that the firmware takes to be sure of its release.
const KEY_DOWN: Duration = Duration::from_millis(50);
const KEY_UP: Duration = Duration::from_millis(100);

/// A decision that the agent made by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seen {
    /// When its input phase was over, by the brick's clock.
    pub began: Duration,
    /// When it ended.
    pub at: Duration,
    /// What motors A, B and C did from then on.
    pub motors: [Motor; 3],
    /// The heap's checksum afterwards.
    pub checksum: u16,
    /// What its input phase changed, in the brick's words.
    changes: Vec<[i16; 3]>,
}

/// An emulated brick, out of its tower's sight. Watching it changes none of its timing.
pub struct Untethered {
    port: RcxPort,
    decide: u16,
    announce: u16,
    element: u16,
    wires: Wires,
    /// Where the decision in hand will return to, when it began, and the changes to its input.
    caller: Option<u16>,
    began: Duration,
    changes: Vec<[i16; 3]>,
    seen: Vec<Seen>,
}

impl Untethered {
    /// Takes a brick that runs `firmware`, once an agent has been deployed through `port`.
    pub(crate) fn new(port: RcxPort, firmware: &Firmware, wires: Wires) -> Result<Self, Error> {
        Ok(Self {
            port,
            decide: firmware.address_of(DECIDE)?,
            announce: firmware.address_of(ANNOUNCE)?,
            element: firmware.address_of(ELEMENT)?,
            wires,
            caller: None,
            began: Duration::ZERO,
            changes: Vec::new(),
            seen: Vec::new(),
        })
    }

    /// The brick, with its motors and its display.
    pub fn brick(&self) -> &Brick {
        self.port.brick()
    }

    /// The brick, to set its sensors.
    pub fn brick_mut(&mut self) -> &mut Brick {
        self.port.brick_mut()
    }

    /// Puts the brick back in front of its tower.
    pub fn into_port(self) -> RcxPort {
        self.port
    }

    /// Presses a key and lets go, which takes 150 ms. After Run, the agent has started within them.
    pub fn press(&mut self, key: Key) -> Result<(), Error> {
        self.brick_mut().set_key(key, true);
        self.run(KEY_DOWN)?;
        self.brick_mut().set_key(key, false);
        self.run(KEY_UP)
    }

    /// Lets emulated time pass.
    pub fn run(&mut self, duration: Duration) -> Result<(), Error> {
        self.run_while(duration, |_| true)
    }

    /// Whether it is in the middle of a decision.
    pub fn is_deciding(&self) -> bool {
        self.caller.is_some()
    }

    /// Lets time pass until the decision in hand ends, and tells whether it did within `most`.
    pub fn end_decision(&mut self, most: Duration) -> Result<bool, Error> {
        self.run_while(most, Self::is_deciding)?;
        Ok(!self.is_deciding())
    }

    fn run_while(&mut self, most: Duration, goes_on: fn(&Self) -> bool) -> Result<(), Error> {
        let end = self.brick().states() + states_in(most);
        while goes_on(self)
            && let Some(left @ 1..) = end.checked_sub(self.brick().states())
        {
            let stops = [self.decide, self.caller.unwrap_or(self.announce)];
            let reached = self.brick_mut().run_until_reached(&stops, left);
            let (memory, sp) = (Memory(self.port.brick()), self.brick().cpu().sp());
            let now = duration_of(self.brick().states());
            match reached.map_err(io::Error::other)? {
                Some(address) if address == self.decide => {
                    (self.caller, self.began) = (Some(memory.word(sp)), now);
                }
                Some(address) if address == self.announce => {
                    let words = [0, 2, 4].map(|offset| memory.word(self.element + offset));
                    self.changes.push(words.map(u16::cast_signed));
                }
                Some(_) => {
                    self.seen.push(Seen {
                        began: self.began,
                        at: now,
                        changes: std::mem::take(&mut self.changes),
                        motors: self.brick().motors(),
                        checksum: Agent::new(memory).checksum() as u16,
                    });
                    self.caller = None;
                }
                None => {}
            }
        }
        Ok(())
    }

    /// The decisions that have ended since the last call. One that a fault cut short is not among
    /// them: the display has the fault, and [`Untethered::input`] what led to it.
    pub fn take_decisions(&mut self) -> Vec<Seen> {
        std::mem::take(&mut self.seen)
    }

    /// The input of a decision, or else of the one in hand, for a twin that has made all before it.
    /// None means that the firmware has gone wrong.
    pub fn input(&self, seen: Option<&Seen>, twin: &soarlet_agent::Agent) -> Option<Change> {
        self.wires
            .change(twin, seen.map_or(&self.changes, |it| &it.changes))
    }
}

/// The brick's RAM, for the kernel to read.
struct Memory<'a>(&'a Brick);

impl Memory<'_> {
    fn word(&self, address: u16) -> u16 {
        let (bytes, at) = (self.0.memory(), usize::from(address & !1));
        u16::from_be_bytes([bytes[at], bytes[at + 1]])
    }
}

impl Machine for Memory<'_> {
    type Word = i16;

    fn load(&self, address: i16) -> i16 {
        self.word(address as u16) as i16
    }

    fn store(&mut self, _: i16, _: i16) {
        unreachable!("a checksum only reads")
    }

    fn report(&mut self, _: Event, _: i16) {
        unreachable!("a checksum only reads")
    }

    fn fault(&mut self, _: Fault) -> ! {
        unreachable!("a checksum only reads")
    }
}
