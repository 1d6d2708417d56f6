//! What can go wrong with a byte between host and brick.

use crate::line::Frame;
use crate::time::{NEVER, STATES_PER_SECOND};
use std::time::Duration;

/// Seeded faults on the line, in both directions. The default is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Faults {
    /// The same seed and the same traffic give the same faults.
    pub seed: u64,
    /// One byte in this many, on average, suffers one of the kinds below. Zero means none.
    pub one_in: u32,
    /// A byte may be lost.
    pub drop: bool,
    /// A byte may arrive as any other, with good parity.
    pub corrupt: bool,
    /// A byte may arrive twice, which delays those behind it.
    pub repeat: bool,
    /// Nothing gets across after this many bytes, counting both directions.
    pub die_after: Option<u64>,
    /// A serial tower's echo suffers too, as if the fault lay in the cable. Otherwise the echo is
    /// true, and tells the host nothing of what the brick heard.
    pub echo: bool,
    /// The room's light gives the tower this many stray bytes a second, on average. They garble
    /// what they overlap, and go on when the link is dead. One in four reaches the brick too.
    pub strays: u32,
    /// The tower echoes at any speed, but hears the brick only at 2400 baud.
    pub slow_ear: bool,
    /// What lies between the host and the tower.
    pub adapter: Adapter,
}

/// The habits of a serial adapter, and of the machine that it is plugged into. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adapter {
    /// What the tower hears reaches the host this much later.
    pub delay: Duration,
    /// It is handed over in batches, this far apart.
    pub batch: Duration,
    /// After each so many bytes of one write, sending pauses for so long.
    pub pause: Option<(usize, Duration)>,
}

impl Default for Faults {
    fn default() -> Self {
        Self::one_in(0, 0)
    }
}

impl Faults {
    /// Drops, corrupts or repeats one byte in `one_in`.
    pub fn one_in(one_in: u32, seed: u64) -> Self {
        Self {
            seed,
            one_in,
            drop: true,
            corrupt: true,
            repeat: true,
            die_after: None,
            echo: false,
            strays: 0,
            slow_ear: false,
            adapter: Adapter::default(),
        }
    }

    /// A link that is perfect for `bytes` bytes, and then dead.
    pub fn die_after(bytes: u64) -> Self {
        Self {
            die_after: Some(bytes),
            ..Self::default()
        }
    }
}

/// Deals out [`Faults`].
pub struct Injector {
    pub faults: Faults,
    random: fastrand::Rng,
    carried: u64,
    pub injected: u64,
}

impl Injector {
    pub fn new(faults: Faults) -> Self {
        Self {
            faults,
            random: fastrand::Rng::with_seed(faults.seed),
            carried: 0,
            injected: 0,
        }
    }

    /// What arrives for a byte that crosses the line.
    pub fn carry(&mut self, byte: u8) -> Vec<u8> {
        self.carried += 1;
        self.damage(byte)
    }

    /// What arrives for the echo of the byte just carried.
    pub fn echo(&mut self, byte: u8) -> Vec<u8> {
        match self.faults.echo {
            true => self.damage(byte),
            false => vec![byte],
        }
    }

    fn damage(&mut self, byte: u8) -> Vec<u8> {
        let faults = self.faults;
        if faults.die_after.is_some_and(|limit| self.carried > limit) {
            return vec![];
        }
        if faults.one_in == 0 || self.random.u32(..faults.one_in) != 0 {
            return vec![byte];
        }
        let mut fates = Vec::new();
        fates.extend(faults.drop.then(Vec::new));
        fates.extend(faults.corrupt.then(|| vec![byte ^ self.random.u8(1..)]));
        fates.extend(faults.repeat.then(|| vec![byte, byte]));
        self.injected += u64::from(!fates.is_empty());
        self.random.choice(fates).unwrap_or(vec![byte])
    }
}

/// The flashes of light in a room, which come at random.
pub struct Room {
    per_second: u32,
    random: fastrand::Rng,
    pub next_flash: u64,
}

impl Room {
    pub fn new(faults: &Faults, now: u64) -> Self {
        let mut room = Self {
            per_second: faults.strays,
            random: fastrand::Rng::with_seed(!faults.seed),
            next_flash: NEVER,
        };
        if room.per_second > 0 {
            room.flash(now);
        }
        room
    }

    /// The byte that the flash at `now` looks like, and whether the brick sees it too. Half are
    /// one short pulse, which reads as a few zeros and then ones.
    pub fn flash(&mut self, now: u64) -> (u8, bool) {
        let seconds = -(1.0 - self.random.f64()).ln() / f64::from(self.per_second);
        self.next_flash = now + 1 + (seconds * STATES_PER_SECOND as f64) as u64;
        let byte = match self.random.bool() {
            true => 0xff << self.random.u8(..4),
            false => self.random.u8(..),
        };
        (byte, self.random.u8(..4) == 0)
    }
}

/// One transmitter's way to one receiver.
#[derive(Default)]
pub struct Path {
    /// When the last frame to take it ends.
    clear_at: u64,
}

impl Path {
    /// Sends `bytes` in place of `frame`, after whatever earlier repeats have held up.
    pub fn deliver(&mut self, frame: Frame, bytes: Vec<u8>, mut arrive: impl FnMut(Frame)) {
        for byte in bytes {
            let start = frame.start.max(self.clear_at);
            let frame = Frame {
                byte,
                start,
                ..frame
            };
            self.clear_at = frame.end();
            arrive(frame);
        }
    }
}

/// A receiver's gain control, which too much light for too long throws out.
pub struct Glare {
    zero_limit: u32,
    zeros: u32,
    sparse: u32,
    last_end: u64,
}

/// The longest run of bytes with fewer than three one bits that a receiver bears.
const SPARSE_LIMIT: u32 = 100;

impl Glare {
    /// A receiver that bears runs of `zero_limit` zero bytes.
    pub fn new(zero_limit: u32) -> Self {
        Self {
            zero_limit,
            zeros: 0,
            sparse: 0,
            last_end: 0,
        }
    }

    /// Whether the receiver misses this frame. A byte's time of darkness restores it.
    pub fn blinds(&mut self, frame: &Frame) -> bool {
        if frame.start >= self.last_end + frame.format.frame_states() {
            (self.zeros, self.sparse) = (0, 0);
        }
        self.last_end = frame.end();
        let lengthen = |run: u32, goes_on: bool| if goes_on { run + 1 } else { 0 };
        self.zeros = lengthen(self.zeros, frame.byte == 0);
        self.sparse = lengthen(self.sparse, frame.byte.count_ones() < 3);
        self.zeros > self.zero_limit || self.sparse > SPARSE_LIMIT
    }
}
