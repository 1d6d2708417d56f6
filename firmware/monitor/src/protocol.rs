//! What host and monitor say to each other: `docs/protocol.md` in code.
//!
//! Each record has its writer and its reader side by side. Words go low byte first.

/// Changes with any change to this protocol. It is always the first byte of an [`Identity`].
pub const VERSION: u8 = 2;

/// What every release answers to the ROM's version request, as its major and minor number. Zero
/// would mean no firmware, and LEGO's own are 3.x.
pub const FIRMWARE_VERSION: (u16, u16) = (0, 1);

/// The header of the request that abandons a host's work and asks for an [`Identity`] and a
/// [`Logbook`]. An untethered agent runs on until a command comes. The next request's number is 1.
pub const RESET: u8 = 0x40;
/// Any other request's header is its sequence number, which wraps within these bits.
pub const SEQUENCE: u8 = 0x3f;
/// Set in the header of a reply, which is otherwise that of its request.
pub const REPLY: u8 = 0x80;
/// A reply starts with its header, then the number of the request's payload bytes that it used.
pub const REPLY_PAYLOAD: usize = 2;

/// The first byte of each command.
pub mod opcode {
    /// An address and a count of groups, then each [`Group`](super::Group). Ends any deployment,
    /// wiring and fault.
    pub const LOAD: u8 = 1;
    /// An address and a count. Answered with that many words.
    pub const READ: u8 = 2;
    /// Starts the agent again, keeping its chunks.
    pub const INITIALIZE: u8 = 3;
    /// Identifier, attribute and value of an element to add to the input.
    pub const ADD: u8 = 4;
    /// Identifier, attribute and value of an element to remove from the input.
    pub const REMOVE: u8 = 5;
    /// Runs one decision. Answered with a code and a word for each of its events, then
    /// [`SUMMARY`](super::SUMMARY) and a [`Summary`](super::Summary).
    pub const DECIDE: u8 = 6;
    /// Answered with a word for each of the three sensors.
    pub const SENSE: u8 = 7;
    /// The words of a [`Wiring`](super::Wiring).
    pub const WIRE: u8 = 8;
    /// The number of a [`Name`](crate::names::Name) as a byte, and the agent's word for it. These
    /// come before [`WIRE`], and only for the devices that the agent uses.
    pub const NAME: u8 = 9;
    /// Answered with identifier, attribute and new value for each change that the devices have for
    /// the agent, and then with a zero word. A new value of zero is none. The host makes the changes.
    pub const SAMPLE: u8 = 10;
    /// A [`Signature`](super::Signature), for the logbook.
    pub const SIGN: u8 = 11;
    /// Makes the top state of the image that was loaded, unless it has one. This is not timed.
    pub const START: u8 = 12;
}

/// Where bytes go.
pub trait Sink {
    /// Writes a byte.
    fn put(&mut self, byte: u8);

    /// Writes a word.
    fn put_word(&mut self, word: u16) {
        self.put(word as u8);
        self.put((word >> 8) as u8);
    }

    /// Writes two words, the low one first.
    fn put_long(&mut self, long: u32) {
        self.put_word(long as u16);
        self.put_word((long >> 16) as u16);
    }
}

/// Where bytes come from. It waits for them.
pub trait Source {
    /// Why no more will come.
    type Error;

    /// Reads a byte.
    fn take(&mut self) -> Result<u8, Self::Error>;

    /// Reads a word.
    fn take_word(&mut self) -> Result<u16, Self::Error> {
        Ok(u16::from_le_bytes([self.take()?, self.take()?]))
    }

    /// Reads two words, the low one first.
    fn take_long(&mut self) -> Result<u32, Self::Error> {
        Ok(u32::from(self.take_word()?) | u32::from(self.take_word()?) << 16)
    }
}

/// Whether the loaded agent can go on. It fits in seven bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub u8);

impl Status {
    /// It can.
    pub const READY: Self = Self(0);
    /// Its last decision halted or interrupted it.
    pub const HALTED: Self = Self(1);
    /// A check in the firmware failed.
    pub const ABORTED: Self = Self::faulted(0);
    /// The stack outgrew its memory.
    pub const STACK_OVERRUN: Self = Self::faulted(9);
    const FAULT: u8 = 0x40;

    /// Stopped by the kernel fault with this code.
    pub const fn faulted(code: u8) -> Self {
        Self(Self::FAULT | code)
    }

    /// The code given to [`Status::faulted`].
    pub fn fault(self) -> Option<u8> {
        (self.0 & Self::FAULT != 0).then_some(self.0 & !Self::FAULT)
    }
}

/// What firmware says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Tells one build from another.
    pub build_id: u32,
    /// The lowest address that the heap may use.
    pub floor: u16,
    /// The processor's cycles in one tick of a [`Summary`].
    pub cycles_per_tick: u8,
    /// The A/D converter's reading of the battery, or 0 without one.
    pub battery: u16,
    /// Whether the Run key will start an agent.
    pub deployed: bool,
    /// Whether that agent is running.
    pub running: bool,
    /// The state of the loaded agent.
    pub status: Status,
}

impl Identity {
    /// Writes [`VERSION`] and the record.
    pub fn emit(&self, sink: &mut impl Sink) {
        sink.put(VERSION);
        sink.put_long(self.build_id);
        sink.put_word(self.floor);
        sink.put(self.cycles_per_tick);
        sink.put_word(self.battery);
        sink.put(self.deployed.into());
        sink.put(self.running.into());
        sink.put(self.status.0);
    }

    /// Reads the record, or gives `None` if it is of another version.
    pub fn parse<S: Source>(source: &mut S) -> Result<Option<Self>, S::Error> {
        if source.take()? != VERSION {
            return Ok(None);
        }
        Ok(Some(Self {
            build_id: source.take_long()?,
            floor: source.take_word()?,
            cycles_per_tick: source.take()?,
            battery: source.take_word()?,
            deployed: source.take()? != 0,
            running: source.take()? != 0,
            status: Status(source.take()?),
        }))
    }
}

/// What a host has noted of the loaded agent. Firmware only keeps it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// A hash of the agent's names, without which its memory cannot be read.
    pub names: u32,
    /// A hash of its rules.
    pub rules: u16,
    /// How many of its chunks have been saved.
    pub pulled: u16,
}

impl Signature {
    /// Writes the record.
    pub fn emit(&self, sink: &mut impl Sink) {
        sink.put_long(self.names);
        sink.put_word(self.rules);
        sink.put_word(self.pulled);
    }
}

/// What has happened since the agent was loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Logbook {
    /// The latest, or zeros.
    pub signature: Signature,
    /// The chunks that it has learned.
    pub chunks: u16,
    /// The decisions that it has begun.
    pub decisions: u32,
}

impl Logbook {
    /// The number of words, and where each count starts among them.
    pub(crate) const WORDS: usize = 7;
    pub(crate) const CHUNKS: usize = 4;
    pub(crate) const DECISIONS: usize = 5;

    /// Reads the record.
    pub fn parse<S: Source>(source: &mut S) -> Result<Self, S::Error> {
        Ok(Self {
            signature: Signature {
                names: source.take_long()?,
                rules: source.take_word()?,
                pulled: source.take_word()?,
            },
            chunks: source.take_word()?,
            decisions: source.take_long()?,
        })
    }
}

/// Set in the first byte of a [`Summary`], and in no event's code.
pub const SUMMARY: u8 = 0x80;

/// The end of a decision's report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Summary {
    /// How the decision left the agent.
    pub status: Status,
    /// The time spent in the kernel on this decision and its inputs.
    pub ticks: u32,
    /// The heap in use, or 0 after a fault.
    pub heap_bytes: u16,
    /// The heap's checksum, or 0 after a fault.
    pub checksum: u16,
}

impl Summary {
    /// Writes the record.
    pub fn emit(&self, sink: &mut impl Sink) {
        sink.put(SUMMARY | self.status.0);
        sink.put_long(self.ticks);
        sink.put_word(self.heap_bytes);
        sink.put_word(self.checksum);
    }

    /// Reads the record whose first byte has been taken.
    pub fn parse<S: Source>(first: u8, source: &mut S) -> Result<Self, S::Error> {
        Ok(Self {
            status: Status(first & !SUMMARY),
            ticks: source.take_long()?,
            heap_bytes: source.take_word()?,
            checksum: source.take_word()?,
        })
    }
}

/// Eight words of an agent image: a byte with a bit for each that is not zero, then only those.
pub struct Group;

impl Group {
    /// The words in a group.
    pub const WORDS: usize = 8;

    /// Writes the words.
    pub fn emit(words: &[u16; Self::WORDS], sink: &mut impl Sink) {
        let present = words.iter().rev().map(|&word| u8::from(word != 0));
        sink.put(present.fold(0, |mask, bit| mask << 1 | bit));
        for &word in words.iter().filter(|&&word| word != 0) {
            sink.put_word(word);
        }
    }

    /// Reads the words, and gives each in turn to `store`.
    pub fn parse<S: Source>(source: &mut S, mut store: impl FnMut(u16)) -> Result<(), S::Error> {
        let mut mask = source.take()?;
        for _ in 0..Self::WORDS as u8 {
            store(if mask & 1 != 0 {
                source.take_word()?
            } else {
                0
            });
            mask >>= 1;
        }
        Ok(())
    }
}

/// How an agent meets sensors and motors. Firmware knows no names, so the host gives it the
/// agent's words for them. The fields go on the line in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wiring {
    /// `sensor-1` to `sensor-3`, or zero for one that is to stay off the input link.
    pub sensors: [i16; 3],
    /// `motor-a` to `motor-c`.
    pub motors: [i16; 3],
    /// `forward`, `reverse` and `brake`. Any other value lets a motor float.
    pub modes: [i16; 3],
    /// Which of the flags below are set.
    pub flags: u8,
}

impl Wiring {
    /// Power for an active sensor on ports 1, 2 and 3.
    pub const POWER: [u8; 3] = [4, 2, 1];
    /// The motors follow the output link.
    pub const MOTORS: u8 = 0x08;
    /// The Run key starts the agent, with the sensors as its input.
    pub const DEPLOYED: u8 = 0x10;

    /// Writes the record.
    pub fn emit(&self, sink: &mut impl Sink) {
        for &word in [self.sensors, self.motors, self.modes].as_flattened() {
            sink.put_word(word as u16);
        }
        sink.put(self.flags);
    }

    /// Reads the words into their final place, and returns the flags.
    pub(crate) fn parse<S: Source>(
        source: &mut S,
        words: &[core::cell::Cell<i16>],
    ) -> Result<u8, S::Error> {
        for word in words {
            word.set(source.take_word()? as i16);
        }
        source.take()
    }
}
