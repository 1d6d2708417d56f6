//! Why a brick could not be reached.

use std::io;
use std::path::PathBuf;

/// A failure of the port, the tower or the brick. Each message says what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has this path.
    #[error(
        "no such port: {}. Plug the tower in; a serial one is usually /dev/ttyUSB0 or /dev/ttyS0, \
         and a USB one /dev/usb/legousbtower0",
        .0.display()
    )]
    NoSuchPort(PathBuf),
    /// The user may not open the port.
    #[error(
        "no permission to open {}. Join the group that owns it (usually dialout) and log in again, \
         or add a udev rule",
        .0.display()
    )]
    NoPermission(PathBuf),
    /// Another program has the port.
    #[error("{} is in use. Close the program that has it", .0.display())]
    InUse(PathBuf),
    /// The path is not that of a port.
    #[error("{} is neither a serial port nor a USB tower ({}). Name the tower's device", .0.display(), .1)]
    NotAPort(PathBuf, String),
    /// Nothing echoes on a serial port.
    #[error(
        "no tower: nothing echoes on this port within a second. Check the cable and the tower's \
         9 V battery"
    )]
    NoTower,
    /// The tower works, as far as can be told, and nothing answers.
    #[error(
        "the brick is silent. Switch it on, face it to the tower from 10 to 20 cm, shade both \
         and set the tower to short range. After an interrupted download, switch it off and on. If \
         it runs firmware that ignores the ROM's requests, take the batteries out to remove that"
    )]
    Silent,
    /// The brick runs firmware that no downloader can replace.
    #[error("the brick runs brickOS. To remove it, hold Prgm while switching off, then switch on")]
    BrickOs,
    /// The brick answered before, and no longer does.
    #[error(
        "the brick stopped answering. Check that it is on and in the tower's sight, and run again"
    )]
    Lost,
    /// Too much of what is sent arrives damaged.
    #[error(
        "the link is too noisy. Shade the brick and the tower, set the tower to short range, or \
         change their distance"
    )]
    Noisy,
    /// The same, though the tower's echo shows no noise.
    #[error(
        "too few requests reach the brick whole, though the tower sees no stray light. Change their \
         distance, or try another adapter: some pause while they send, above all in a virtual machine"
    )]
    Garbled,
    /// The ROM was not heard to agree to start an image, and nothing has answered since.
    #[error(
        "the image was sent, but its start could not be confirmed: neither the ROM nor the firmware \
         answers. Check that the brick is on and in the tower's sight, and run again"
    )]
    Unstarted,
    /// The firmware gave the brick back to its ROM at once.
    #[error("the image was started, but it is the ROM that answers: the firmware has ended itself")]
    HandedBack,
    /// The port itself failed, or the emulator behind it stopped.
    #[error("{0}")]
    Port(#[from] io::Error),
}
