//! A port with what has been learned of it: how late it is, how noisy, and when the far end last
//! showed that it is there.
//!
//! A room's light gives stray bytes, and adapters delay and chop what they carry. So a lone byte
//! proves nothing and makes nobody wait. Only what a caller recognizes is a sign of life.

use crate::{Error, Kind, Port, Speed};
use std::io;
use std::time::Duration;

/// An echo that is later than this is no echo.
const LONGEST_DELAY: Duration = Duration::from_secs(1);
/// Three bytes within this time are taken to be part of a message, whose end is worth waiting for.
const TRAIN: Duration = Duration::from_millis(40);
const QUIET: Duration = Duration::from_millis(100);
/// Outlasts the longest request, which an interrupted run may have left on its way.
const LONGEST_BACKLOG: Duration = Duration::from_secs(3);
/// Means nothing to the ROM, nor to any firmware that speaks its protocol.
const WAKE_UP: [u8; 4] = [0xff, 0x55, 0xff, 0xff];
const WAKE_UP_TRIES: usize = 6;
/// So many requests in a row without an echo mean that the tower is gone.
const MOST_UNECHOED: usize = 3;

/// How a line has behaved so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quality {
    /// The longest that an echo has taken, beyond its time on the line.
    pub echo_delay: Option<Duration>,
    /// The echoes that came damaged, or after stray bytes.
    pub spoiled_echoes: usize,
    /// The requests that were answered in the end.
    pub requests: usize,
    /// How often they had to be sent again.
    pub retries: usize,
}

/// How long to wait for a reply, beyond the line's own delay.
#[derive(Clone, Copy, Debug)]
pub struct Patience {
    /// While nothing comes but stray bytes.
    pub silence: Duration,
    /// In all.
    pub limit: Duration,
}

/// A byte that came after a request was written.
#[derive(Clone, Copy, Debug)]
pub struct Heard {
    /// The byte.
    pub byte: u8,
    /// When it was read.
    pub at: Duration,
    /// Whether it came where the echo should be. Stray and lost bytes make that a guess.
    pub is_echo: bool,
}

/// What a byte means to the one who asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Nothing, so far.
    Nothing,
    /// A reason to wait longer.
    Wait,
    /// It completes the reply.
    Reply,
}

/// What came of one request.
#[derive(Clone, Copy, Debug)]
pub struct Exchange {
    /// Whether the reply came.
    pub replied: bool,
    /// How many bytes came besides the echo.
    pub bytes: usize,
}

/// The line to one board.
pub struct Line<P> {
    port: P,
    speed: Speed,
    quality: Quality,
    last_sign_of_life: Option<Duration>,
    unechoed: usize,
}

impl<P> Line<P> {
    /// A line of which nothing is known yet.
    pub fn new(port: P) -> Self {
        Self {
            port,
            speed: Speed::Slow,
            quality: Quality::default(),
            last_sign_of_life: None,
            unechoed: 0,
        }
    }

    /// The port.
    pub fn port(&self) -> &P {
        &self.port
    }

    /// The port, to reach an emulator beneath it.
    pub fn port_mut(&mut self) -> &mut P {
        &mut self.port
    }

    /// Gives the port back.
    pub fn into_port(self) -> P {
        self.port
    }

    /// The present setting.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// How it has behaved so far.
    pub fn quality(&self) -> Quality {
        self.quality
    }
}

impl<P: Port> Line<P> {
    /// Changes the setting.
    pub fn set_speed(&mut self, speed: Speed) -> io::Result<()> {
        self.speed = speed;
        self.port.set_speed(speed)
    }

    /// Notes that the far end is certainly there.
    pub fn note_sign_of_life(&mut self) {
        self.last_sign_of_life = Some(self.port.now());
    }

    /// Notes that a request was answered, after it had been sent again so often.
    pub fn note_reply(&mut self, retries: usize) {
        self.note_sign_of_life();
        self.quality.requests += 1;
        self.quality.retries += retries;
    }

    /// The time since the last sign of life, or zero before the first.
    pub fn silence(&self) -> Duration {
        (self.last_sign_of_life).map_or(Duration::ZERO, |then| self.port.now() - then)
    }

    /// The error for a far end that is there, but gets too little of what is sent.
    pub fn too_poor(&self) -> Error {
        match (self.port.kind(), self.quality.spoiled_echoes) {
            (Kind::Serial, 0) => Error::Garbled,
            _ => Error::Noisy,
        }
    }

    /// Lets the line fall quiet at its first speed, and forgets who was there. Then wakes a serial
    /// tower and checks that it echoes.
    pub fn wake(&mut self) -> Result<(), Error> {
        self.set_speed(Speed::Slow)?;
        self.last_sign_of_life = None;
        let patience = Patience {
            silence: QUIET,
            limit: LONGEST_BACKLOG,
        };
        self.listen(&[], patience, |_| Meaning::Nothing)?;
        if self.port.kind() != Kind::Serial || self.echoes(WAKE_UP_TRIES)? {
            return Ok(());
        }
        Err(Error::Noisy)
    }

    /// Whether a serial tower gives a true echo at the present speed, in so many tries.
    pub(crate) fn echoes(&mut self, tries: usize) -> Result<bool, Error> {
        let patience = Patience {
            silence: LONGEST_DELAY,
            limit: LONGEST_DELAY,
        };
        let mut bytes = 0;
        for _ in 0..tries {
            let mut heard = Vec::new();
            let exchange = self.exchange(&WAKE_UP, patience, |Heard { byte, .. }| {
                heard.push(byte);
                Meaning::reply_if(heard.ends_with(&WAKE_UP))
            })?;
            if exchange.replied {
                return Ok(true);
            }
            bytes += heard.len();
        }
        match bytes < tries * WAKE_UP.len() / 2 && self.speed == Speed::Slow {
            true => Err(Error::NoTower),
            false => Ok(false),
        }
    }

    /// Lets time pass, and counts the bytes that come unasked. A serial tower hears them only for a
    /// few seconds after the last request.
    pub fn pause(&mut self, duration: Duration) -> io::Result<usize> {
        let (end, mut bytes) = (self.port.now() + duration, 0);
        loop {
            let left = end.saturating_sub(self.port.now());
            let count = self.port.read(&mut [0; 4096], left)?;
            bytes += count;
            if count == 0 || left.is_zero() {
                return Ok(bytes);
            }
        }
    }

    /// Sends a request in place of anything unread, and gives `hear` each byte that comes, the echo
    /// included, until that has its reply or patience runs out.
    pub fn exchange(
        &mut self,
        request: &[u8],
        patience: Patience,
        hear: impl FnMut(Heard) -> Meaning,
    ) -> Result<Exchange, Error> {
        self.pause(Duration::ZERO)?;
        let exchange = self.listen(request, patience, hear)?;
        if self.unechoed >= MOST_UNECHOED {
            self.unechoed = 0;
            return Err(Error::NoTower);
        }
        Ok(exchange)
    }

    fn listen(
        &mut self,
        request: &[u8],
        patience: Patience,
        mut hear: impl FnMut(Heard) -> Meaning,
    ) -> io::Result<Exchange> {
        let kind = self.port.kind();
        let gone = self.port.now() + self.speed.time(request.len());
        self.port.write(request)?;
        let gone = gone.max(self.port.now());
        let mut echo = Echo::new(if kind == Kind::Serial { request } else { &[] });

        // An echo shows when the request has gone. A USB tower leaves that to be worked out.
        let delay = self.quality.echo_delay.unwrap_or_default();
        let from = if kind == Kind::Usb {
            gone
        } else {
            self.port.now()
        };
        let mut until = from + delay + patience.silence;
        let mut limit = gone + delay + patience.limit;
        let (mut buffer, mut recent, mut replied) = ([0; 512], [None; 2], false);
        while !replied {
            let end = match echo.is_missing() {
                true => gone + LONGEST_DELAY,
                false => until.min(limit),
            };
            let count = (self.port).read(&mut buffer, end.saturating_sub(self.port.now()))?;
            let at = self.port.now();
            for &byte in &buffer[..count] {
                let is_echo = echo.take(byte, at);
                let meaning = hear(Heard { byte, at, is_echo });
                if meaning == Meaning::Wait || recent[0].is_some_and(|then| at - then < TRAIN) {
                    until = until.max(at + patience.silence);
                }
                if echo.is_on_its_way() {
                    limit = limit.max(at + patience.limit);
                }
                recent = [recent[1], Some(at)];
                replied = meaning == Meaning::Reply;
                if replied {
                    break;
                }
            }
            if count == 0 || at > limit.max(end) {
                break;
            }
        }
        self.learn_from(&echo, gone);
        let bytes = echo.heard.len().saturating_sub(echo.request.len());
        Ok(Exchange { replied, bytes })
    }

    fn learn_from(&mut self, echo: &Echo, gone: Duration) {
        if echo.request.is_empty() {
            return;
        }
        if let Some(ended) = echo.ended {
            let delay = ended.saturating_sub(gone).min(LONGEST_DELAY);
            self.quality.echo_delay = self.quality.echo_delay.max(Some(delay));
        }
        // Some towers hear nothing at the higher speed, not even themselves.
        if self.speed == Speed::Slow {
            self.quality.spoiled_echoes += usize::from(!echo.heard.starts_with(echo.request));
            self.unechoed = (self.unechoed + 1) * usize::from(echo.is_missing());
        }
    }
}

impl Meaning {
    /// [`Meaning::Reply`] or [`Meaning::Nothing`].
    pub fn reply_if(is_complete: bool) -> Self {
        if is_complete {
            Self::Reply
        } else {
            Self::Nothing
        }
    }
}

/// Looks for a request among the bytes that come back.
struct Echo<'a> {
    request: &'a [u8],
    heard: Vec<u8>,
    /// When it came, if it came undamaged.
    ended: Option<Duration>,
}

impl<'a> Echo<'a> {
    fn new(request: &'a [u8]) -> Self {
        Self {
            request,
            heard: Vec::new(),
            ended: None,
        }
    }

    /// Tells whether the byte is in the echo's place.
    fn take(&mut self, byte: u8, at: Duration) -> bool {
        self.heard.push(byte);
        if self.ended.is_none() && self.heard.ends_with(self.request) {
            self.ended = Some(at);
        }
        self.heard.len() <= self.request.len()
    }

    /// Whether a true echo is still coming, however often an adapter has paused.
    fn is_on_its_way(&self) -> bool {
        self.request.starts_with(&self.heard)
    }

    fn is_missing(&self) -> bool {
        2 * self.heard.len() < self.request.len()
    }
}
