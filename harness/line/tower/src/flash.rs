//! A whole download.

use crate::image::SUMMED_BYTES;
use crate::rom::Delivery;
use crate::stub::stub;
use crate::{Error, Image, Kind, Port, Rom, Speed, packet, wake};
use std::time::Duration;

const BLOCK_BYTES: usize = 200;
// Without complements, these runs are about all that a brick's receiver bears.
const MOST_ZEROS: usize = 30;
const MOST_SPARSE: usize = 90;

const FAST_PASSES: usize = 3;
const PASSES: usize = 7;

/// How far a download has got. It goes back to zero if the download has to start again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The image's bytes that the brick has taken.
    pub sent: usize,
    /// The image's size.
    pub total: usize,
    /// An estimate, from the pace so far.
    pub left: Duration,
}

/// How sure a finished download is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Every block came at the first try, or lies within the ROM's sum of the image.
    Checked,
    /// The image goes beyond the 19,456 bytes that the ROM sums, and the line failed out there.
    /// About one such failure in a hundred leaves the rest of the image misplaced.
    Doubtful,
}

/// Replaces the brick's firmware, and starts the new one. The line is slow afterwards.
///
/// A fast download turns slow on a USB tower, and if it keeps failing.
pub fn flash(
    port: &mut impl Port,
    image: &Image,
    speed: Speed,
    progress: &mut dyn FnMut(Progress),
) -> Result<Outcome, Error> {
    wake(port)?;
    let fast = speed == Speed::Fast && port.kind() == Kind::Serial;
    let mut rom = Rom::find(port)?;
    for pass in 0..PASSES {
        let speed = if fast && pass < FAST_PASSES {
            Speed::Fast
        } else {
            Speed::Slow
        };
        if rom.speed() != speed && download(&mut rom, &stub(speed), &mut |_| {})?.is_some() {
            rom.unlock()?;
            rom.find_speed(speed)?.then_some(()).ok_or(Error::Lost)?;
        }
        if let Some(outcome) = download(&mut rom, image, progress)? {
            let started = rom.unlock()? || {
                rom.find_speed(Speed::Slow)?
                    .then_some(())
                    .ok_or(Error::Lost)?;
                rom.versions()?.firmware.is_some()
            };
            if started {
                rom.set_speed(Speed::Slow)?;
                return Ok(outcome);
            }
        }
    }
    rom.set_speed(Speed::Slow)?;
    Err(Error::Noisy)
}

/// Sends an image once through. Gives `None` if the ROM does not hold it.
fn download(
    rom: &mut Rom<impl Port>,
    image: &Image,
    progress: &mut dyn FnMut(Progress),
) -> Result<Option<Outcome>, Error> {
    if !rom.start(image)? {
        return Ok(None);
    }
    let (speed, started, total) = (rom.speed(), rom.now(), image.bytes().len());
    let left = speed.time(packet::emit(image.bytes(), speed).len());
    let (mut sent, mut number, mut outcome) = (0, 0, Outcome::Checked);
    progress(Progress { sent, total, left });
    while sent < total {
        let block = next_block(&image.bytes()[sent..], speed);
        sent += block.len();
        number = if sent == total { 0 } else { number + 1 };
        match rom.transfer(number, block)? {
            Delivery::Spoiled => return Ok(None),
            // The ROM stores data before it checks it, so a damaged block header can shift all that
            // follows. The image's sum shows that, unless the shift is by zeros or lies beyond it.
            Delivery::Likely if speed == Speed::Fast && block.iter().all(|&byte| byte == 0) => {
                return Ok(None);
            }
            Delivery::Likely if sent > SUMMED_BYTES => outcome = Outcome::Doubtful,
            _ => {}
        }
        let left = (rom.now() - started).mul_f64((total - sent) as f64 / sent as f64);
        progress(Progress { sent, total, left });
    }
    Ok(Some(outcome))
}

/// The next block. The pause between two blocks lets a dazzled receiver recover.
fn next_block(rest: &[u8], speed: Speed) -> &[u8] {
    let block = &rest[..rest.len().min(BLOCK_BYTES)];
    let (mut zeros, mut sparse) = (0, 0);
    let dazzling = block.iter().position(|byte| {
        zeros = if *byte == 0 { zeros + 1 } else { 0 };
        sparse = if byte.count_ones() < 3 { sparse + 1 } else { 0 };
        speed == Speed::Fast && (zeros > MOST_ZEROS || sparse > MOST_SPARSE)
    });
    &block[..dazzling.unwrap_or(block.len())]
}
