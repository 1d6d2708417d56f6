//! A whole download.
//!
//! The ROM's checks are weak. It stores data before it checks it, so a damaged block can shift all
//! that follows, and only its sum of the image shows that. The sum ends at cc00, so what lies beyond
//! goes ahead as the cargo of a stub. Nor does it show a shift by zeros, or errors that cancel out. So
//! once a block has had to be repeated, the image is started through a guard that checks it again.

use crate::blocks::Blocks;
use crate::image::{START, SUMMED_BYTES};
use crate::rom::{DEAD, Rom};
use crate::stub::{Cargo, guard, stub};
use crate::{Error, Found, Image, Kind, Line, Port, Round, Speed, packet};
use std::ops::Range;
use std::time::Duration;

const PASSES: usize = 12;
/// After so many passes the rest are slow.
const FAST_PASSES: usize = 6;
/// How long new firmware is asked whether it runs.
const START_PATIENCE: Duration = Duration::from_secs(3);

/// How far a download has got. It goes back to zero if the download has to start again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The image's bytes that the brick has taken.
    pub sent: usize,
    /// The image's size.
    pub total: usize,
    /// An estimate, from the pace so far.
    pub left: Duration,
    /// Whether 4800 baud was asked for, and has failed.
    pub fell_back: bool,
}

/// What was seen of the firmware after its download.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It answered.
    Running,
    /// The ROM agreed to start it, and nothing has answered since. Much firmware never does.
    Unconfirmed,
}

/// Replaces the brick's firmware, and starts the new one. The line is slow afterwards.
///
/// A fast download turns slow on a USB tower, and if it keeps failing.
pub fn flash(
    line: &mut Line<impl Port>,
    image: &Image,
    speed: Speed,
    progress: &mut dyn FnMut(Progress),
) -> Result<Outcome, Error> {
    line.wake()?;
    let could_be_fast = speed == Speed::Fast && line.port().kind() == Kind::Serial;
    let fast = could_be_fast && {
        line.set_speed(Speed::Fast)?;
        line.echoes(3)?
    };
    let mut answers = Round::ALL.into_iter().map(|round| round.ask(line));
    if answers.find_map(Result::transpose).ok_or(Error::Silent)?? == Found::BrickOs {
        return Err(Error::BrickOs);
    }
    let mut download = Download {
        is_doubted: line.quality().spoiled_echoes > 0,
        rom: Rom::new(line),
        blocks: Blocks::default(),
        image,
        could_be_fast,
        fast,
        progress,
    };
    let outcome = download.run();
    line.set_speed(Speed::Slow)?;
    outcome
}

struct Download<'a, P> {
    rom: Rom<'a, P>,
    blocks: Blocks,
    image: &'a Image,
    could_be_fast: bool,
    /// The next pass is to be fast.
    fast: bool,
    /// The line has shown noise.
    is_doubted: bool,
    progress: &'a mut dyn FnMut(Progress),
}

impl<P: Port> Download<'_, P> {
    fn run(&mut self) -> Result<Outcome, Error> {
        for pass in 0..PASSES {
            self.fast &= pass < FAST_PASSES && (!self.is_doubted || guard(self.image).is_some());
            let speed = if self.fast { Speed::Fast } else { Speed::Slow };
            if self.rom.line.speed() != speed {
                let stub = stub(speed, &[]);
                let is_sent = self.blocks.send(&mut self.rom, &stub, &mut |_| true)?;
                if is_sent {
                    self.rom.unlock()?;
                }
                self.reach(if is_sent { speed } else { speed.other() })?;
            }
            if self.rom.line.speed() == speed {
                match self.pass()? {
                    Some(outcome) => return Ok(outcome),
                    None => self.reach(self.rom.line.speed())?,
                }
            }
        }
        Err(self.rom.line.too_poor())
    }

    /// Finds the ROM again, and sets the line to its speed.
    fn reach(&mut self, likely: Speed) -> Result<(), Error> {
        let mut is_found = self.rom.ping(likely, 3)? || self.rom.ping(likely.other(), 1)?;
        while !is_found {
            self.rom.check_alive()?;
            self.rom.rescue()?;
            self.fast = false;
            is_found = self.rom.ping(Speed::Slow, 1)?;
        }
        Ok(())
    }

    /// Sends the image once through, and starts it. Gives `None` if the ROM does not hold it.
    fn pass(&mut self) -> Result<Option<Outcome>, Error> {
        let (speed, bytes) = (self.rom.line.speed(), self.image.bytes());
        let (head, tail) = bytes.split_at(bytes.len().min(SUMMED_BYTES));
        let wants_guard = !tail.is_empty() || self.is_doubted;
        let guard = guard(self.image).filter(|_| wants_guard);
        let entry = guard.as_ref().map_or(self.image.entry(), |it| it.address);
        let pass = Pass {
            started: self.rom.line.port().now(),
            is_guarded: guard.is_some(),
        };
        let left = speed.time(packet::emit(bytes, speed).len());
        let nothing_yet = self.progress_at(0, left);
        (self.progress)(nothing_yet);

        let beyond_sum = (!tail.is_empty()).then(|| Cargo {
            address: START + SUMMED_BYTES as u16,
            bytes: tail.to_vec(),
        });
        let cargo = Vec::from_iter(beyond_sum.into_iter().chain(guard));
        let is_delivered = cargo.is_empty()
            || self.send(&stub(speed, &cargo), 0..tail.len(), &pass)? && self.rom.unlock()?;
        let head = Image::unchecked(head.to_vec(), entry);
        if !is_delivered || !self.send(&head, tail.len()..bytes.len(), &pass)? {
            return Ok(None);
        }
        self.start(&pass)
    }

    /// Sends one stage of a pass, which stands for `share` of the image's bytes.
    fn send(&mut self, stage: &Image, share: Range<usize>, pass: &Pass) -> Result<bool, Error> {
        // An image that leaves no room for the guard is safest slow, with complements.
        let could_be_safer = self.rom.line.speed() == Speed::Fast || guard(self.image).is_some();
        let must_be_clean = could_be_safer && !pass.is_guarded;
        let mut progress = self.progress_at(0, Duration::ZERO);
        self.blocks.send(&mut self.rom, stage, &mut |sent| {
            progress.sent = share.start + share.len() * sent.bytes / stage.bytes().len();
            if progress.sent > 0 {
                let to_come = (progress.total - progress.sent) as f64 / progress.sent as f64;
                progress.left = (sent.at - pass.started).mul_f64(to_come);
                (self.progress)(progress);
            }
            self.is_doubted |= sent.was_repeated;
            !(must_be_clean && self.is_doubted)
        })
    }

    /// Unlocks the image, and asks who is there now.
    fn start(&mut self, pass: &Pass) -> Result<Option<Outcome>, Error> {
        let (was_fast, agreed) = (self.rom.line.speed() == Speed::Fast, self.rom.unlock()?);
        loop {
            return match self.rom.look(1, was_fast && !agreed)? {
                Some(Found::Firmware(_) | Found::BrickOs) => Ok(Some(Outcome::Running)),
                Some(_) if agreed && !pass.is_guarded => Err(Error::HandedBack),
                Some(_) => Ok(None),
                None if self.rom.line.silence() < START_PATIENCE => continue,
                None if agreed => Ok(Some(Outcome::Unconfirmed)),
                None if self.rom.line.silence() < DEAD => continue,
                None => Err(Error::Unstarted),
            };
        }
    }

    fn progress_at(&self, sent: usize, left: Duration) -> Progress {
        Progress {
            sent,
            total: self.image.bytes().len(),
            left,
            fell_back: self.could_be_fast && self.rom.line.speed() == Speed::Slow,
        }
    }
}

/// One try at sending the whole image.
struct Pass {
    started: Duration,
    is_guarded: bool,
}
