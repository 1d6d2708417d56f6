//! An infrared tower in front of a brick, as the host's port sees it.

use crate::faults::{Glare, Injector, Path, Room};
use crate::line::{Frame, Receiver};
use crate::time::{MILLISECOND, NEVER, after, duration_of, states_in};
use crate::{Brick, Faults, Format, Stop};
use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

/// A serial tower switches off this long after the host last sent.
const SERIAL_AWAKE: u64 = 4000 * MILLISECOND;
/// What a terminal driver holds for a host that does not read.
const SERIAL_BUFFER: usize = 4096;
/// Linux's USB driver holds bytes back until the line has been quiet for this long.
const USB_QUIET: u64 = 50 * MILLISECOND;
const USB_BUFFER: usize = 480;

/// A tower and the brick in front of it. Emulated time passes only within its calls.
///
/// The link is half duplex: bytes that overlap garble each other. A receiver loses bytes from a
/// long run of zeros, or of bytes with few ones. Each call that runs the brick fails with its
/// [`Stop`] if it has one.
pub struct Tower {
    brick: Brick,
    usb: bool,
    format: Format,
    receiver: Receiver,
    /// Bytes that the adapter still holds, each with the time at which it lets go.
    in_adapter: VecDeque<(u64, u8)>,
    inbox: VecDeque<u8>,
    last_heard: Option<u64>,
    /// The latest unbroken stretch of the host's bytes.
    sending: Range<u64>,
    awake_until: u64,
    injector: Injector,
    room: Room,
    to_brick: (Path, Glare),
    from_brick: (Path, Glare),
    echo: Path,
}

impl Tower {
    /// A serial tower. It echoes what the host sends, and hears the brick only for four seconds
    /// after that.
    pub fn serial(brick: Brick) -> Self {
        Self::new(brick, false)
    }

    /// A USB tower behind Linux's driver. It has no echo and one speed, holds bytes back until
    /// 50 ms of quiet, and loses a 55 that starts a reply.
    pub fn usb(brick: Brick) -> Self {
        Self::new(brick, true)
    }

    fn new(brick: Brick, usb: bool) -> Self {
        // A little over the runs at which nqc, which knows real towers, ends a block.
        let way = || (Path::default(), Glare::new(if usb { 27 } else { 34 }));
        Self {
            brick,
            usb,
            format: Format::SLOW,
            receiver: Receiver::default(),
            in_adapter: VecDeque::new(),
            inbox: VecDeque::new(),
            last_heard: None,
            sending: 0..0,
            awake_until: 0,
            injector: Injector::new(Faults::default()),
            room: Room::new(&Faults::default(), 0),
            to_brick: way(),
            from_brick: way(),
            echo: Path::default(),
        }
    }

    /// The brick.
    pub fn brick(&self) -> &Brick {
        &self.brick
    }

    /// The brick, to change its inputs. Let time pass through the tower, or the tower hears late.
    pub fn brick_mut(&mut self) -> &mut Brick {
        &mut self.brick
    }

    /// The emulated time since the brick was made.
    pub fn elapsed(&self) -> Duration {
        duration_of(self.brick.states())
    }

    /// Sets the host's line speed, which starts as [`Format::SLOW`]. A USB tower keeps that.
    pub fn set_format(&mut self, format: Format) {
        if !self.usb {
            self.format = format;
        }
    }

    /// Replaces the line's faults, and starts their counts again.
    pub fn set_faults(&mut self, faults: Faults) {
        self.injector = Injector::new(faults);
        self.room = Room::new(&faults, self.brick.states());
    }

    /// How many bytes the present [`Faults`] have dropped, corrupted or repeated.
    pub fn faults_injected(&self) -> u64 {
        self.injector.injected
    }

    /// Sends bytes, and returns when the last has gone.
    pub fn write(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.enqueue(bytes);
        self.run_until(self.sending.end)
    }

    /// Waits up to `timeout` for a byte, then takes as many as are there and fit. Returns how many
    /// that was: zero if the time ran out.
    pub fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> Result<usize, Stop> {
        let deadline = after(self.brick.states(), states_in(timeout));
        while self.readable() == 0 && self.brick.states() < deadline {
            self.advance(deadline)?;
        }
        let count = self.readable().min(buffer.len());
        let taken = self.inbox.drain(..count);
        buffer
            .iter_mut()
            .zip(taken)
            .for_each(|(to, byte)| *to = byte);
        Ok(count)
    }

    /// Throws away what has been received and not read.
    pub fn discard_input(&mut self) {
        self.inbox.clear();
    }

    /// Lets time pass. What arrives meanwhile is kept for [`Tower::read`].
    pub fn wait(&mut self, duration: Duration) -> Result<(), Stop> {
        self.run_until(after(self.brick.states(), states_in(duration)))
    }

    /// Puts bytes on the line behind any that are still going out. No time passes.
    pub(crate) fn enqueue(&mut self, bytes: &[u8]) {
        for (count, &byte) in bytes.iter().enumerate() {
            let pause = match self.injector.faults.adapter.pause {
                Some((every, pause)) if count > 0 && count.is_multiple_of(every) => pause,
                _ => Duration::ZERO,
            };
            let start = after(self.sending.end.max(self.brick.states()), states_in(pause));
            let format = self.format;
            let frame = Frame {
                byte,
                format,
                start,
            };
            if start > self.sending.end {
                self.sending.start = start;
            }
            self.sending.end = frame.end();
            self.awake_until = frame.end() + SERIAL_AWAKE;

            let (path, glare) = &mut self.to_brick;
            let carried = self.injector.carry(byte);
            if !glare.blinds(&frame) {
                path.deliver(frame, carried, |frame| self.brick.hear(frame));
            }
            let echo = if self.usb {
                vec![byte]
            } else {
                self.injector.echo(byte)
            };
            self.echo
                .deliver(frame, echo, |frame| self.receiver.shine(frame));
        }
    }

    /// How long the bytes already written will take to go out.
    #[cfg(unix)]
    pub(crate) fn backlog(&self) -> Duration {
        duration_of(self.sending.end.saturating_sub(self.brick.states()))
    }

    pub(crate) fn is_awake(&self) -> bool {
        self.usb || self.brick.states() < self.awake_until
    }

    /// When a USB driver will let go of what it holds, if that is still to come.
    fn held_until(&self) -> Option<u64> {
        let quiet = self.last_heard? + USB_QUIET;
        (self.usb && self.inbox.len() < USB_BUFFER && self.brick.states() < quiet).then_some(quiet)
    }

    fn readable(&self) -> usize {
        self.held_until().map_or(self.inbox.len(), |_| 0)
    }

    fn run_until(&mut self, deadline: u64) -> Result<(), Stop> {
        while self.brick.states() < deadline {
            self.advance(deadline)?;
        }
        Ok(())
    }

    /// Runs until the next thing that the tower notices.
    fn advance(&mut self, deadline: u64) -> Result<(), Stop> {
        let events = [
            self.receiver.due(self.format),
            self.held_until().unwrap_or(NEVER),
            self.in_adapter.front().map_or(NEVER, |&(due, _)| due),
            self.room.next_flash,
        ];
        let due = events.into_iter().fold(deadline, u64::min);
        if let Some(frame) = self.brick.run_until_frame(due)? {
            let (path, glare) = &mut self.from_brick;
            let carried = self.injector.carry(frame.byte);
            let too_fast = self.injector.faults.slow_ear && self.format != Format::SLOW;
            if !glare.blinds(&frame) && !too_fast && (self.usb || frame.start < self.awake_until) {
                path.deliver(frame, carried, |frame| self.receiver.shine(frame));
            }
        }
        let now = self.brick.states();
        if now >= self.room.next_flash {
            self.flash(now);
        }
        self.receive(now);
        while let Some((_, byte)) = self.in_adapter.pop_front_if(|(due, _)| *due <= now) {
            if self.inbox.len() < if self.usb { USB_BUFFER } else { SERIAL_BUFFER } {
                self.inbox.push_back(byte);
            }
        }
        Ok(())
    }

    fn flash(&mut self, start: u64) {
        let ((byte, reaches_brick), format) = (self.room.flash(start), self.format);
        let frame = Frame {
            byte,
            format,
            start,
        };
        if self.is_awake() {
            self.receiver.shine(frame);
        }
        if reaches_brick {
            self.brick.hear(frame);
        }
    }

    /// A port that is not asked to check parity and framing passes bad bytes on.
    fn receive(&mut self, now: u64) {
        while let Some(received) = self.receiver.receive(self.format, now) {
            if self.usb && received.start < self.sending.end && received.end > self.sending.start {
                continue;
            }
            let previous = self.last_heard.replace(received.end);
            let leads = previous.is_none_or(|heard| received.start >= heard + USB_QUIET);
            if !(self.usb && leads && received.byte == 0x55) {
                let adapter = self.injector.faults.adapter;
                let due = after(received.end, states_in(adapter.delay));
                let due = due.next_multiple_of(after(0, states_in(adapter.batch)).max(1));
                self.in_adapter.push_back((due, received.byte));
            }
        }
    }
}
