//! Firmware, from a file to a brick.

use std::path::Path;

use soarlet_link::{Contact, Firmware, Link, Outcome, Port, Progress, Resident, Speed};
use soarlet_model::Error;
use soarlet_model::TargetName;
use soarlet_model::board::Line;
use soarlet_model::files::read_binary;
use soarlet_rcx::Brick;

use super::check_pulled;

/// How a board on a wire gets its firmware.
pub(super) const COPY: &str =
    "copy what `soarlet flash --board microbit --hex FILE` writes onto the board's drive";

/// How a brick is taken over, and how firmware is sent to one that needs it.
pub struct Download {
    /// The speed to try first.
    pub speed: Speed,
    /// Whether chunks that have not been pulled may be erased.
    pub replace: bool,
    /// Is told of each block.
    pub progress: Box<dyn FnMut(Progress) + Send>,
}

impl Default for Download {
    fn default() -> Self {
        Self {
            speed: Speed::Fast,
            replace: false,
            progress: Box::new(drop),
        }
    }
}

impl Download {
    /// The link to this build, which is downloaded if it is missing and the board's line can carry it.
    pub(crate) fn connect<P: Port>(
        mut self,
        port: P,
        firmware: &crate::firmware::Firmware,
    ) -> Result<Link<P>, Error> {
        let mut contact = Contact::new(port)?;
        self.check_may_replace(contact.resident())?;
        if !matches!(contact.resident(), Resident::Ours(it) if it.build_id == firmware.elf().build_id)
        {
            if firmware.board().line != Line::Tower {
                return Err(
                    Error::target("the board runs another build of soarlet's firmware").help(COPY),
                );
            }
            contact.flash(
                &Firmware::parse(firmware.file())?,
                self.speed,
                &mut self.progress,
            )?;
        }
        Ok(contact.into_link()?)
    }

    fn check_may_replace(&self, resident: Resident) -> Result<(), Error> {
        match resident {
            _ if self.replace => Ok(()),
            Resident::Ours(identity) => check_pulled(&identity),
            Resident::OtherRelease {
                may_have_chunks: true,
            } => Err(Error::input(
                "the brick holds chunks under another release of soarlet, and this would erase them",
            )
            .help("this release cannot read them. Give --replace to go on")),
            _ => Ok(()),
        }
    }
}

/// What [`flash`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flashed {
    /// Nothing, as the brick has this build.
    Resident,
    /// It downloaded the image, which has answered since.
    Running,
    /// It downloaded the image and the ROM agreed to start it, but it does not answer.
    Unconfirmed,
}

/// The image in an ELF or S-record file, or else soarlet's own, if the brick's ROM would take it.
pub fn image(path: Option<&Path>) -> Result<Firmware, Error> {
    let Some(path) = path else {
        let built_in = crate::firmware::Firmware::built_in(TargetName::Serial)?;
        return Ok(Firmware::parse(built_in.file())?);
    };
    Firmware::parse(&read_binary(path)?)
        .map_err(|cause| Error::input(format_args!("{}: {cause}", path.display())))
}

/// Downloads firmware. Without `force`, a build of soarlet's that the brick has is left alone.
pub fn flash(
    port: impl Port,
    firmware: &Firmware,
    mut download: Download,
    force: bool,
) -> Result<Flashed, Error> {
    let mut contact = Contact::new(port)?;
    if contact.runs(firmware) && !force {
        return Ok(Flashed::Resident);
    }
    download.check_may_replace(contact.resident())?;
    match contact.flash(firmware, download.speed, &mut download.progress)? {
        Outcome::Running => Ok(Flashed::Running),
        Outcome::Unconfirmed => Ok(Flashed::Unconfirmed),
    }
}

/// An emulated brick that runs an owner's dump of LEGO's ROM.
pub fn brick_with_rom(path: &Path) -> Result<Brick, Error> {
    Brick::with_rom(&read_binary(path)?).map_err(|cause| Error::reading(path, cause))
}
