//! Firmware, from a file to a brick.

use std::path::Path;

use soarlet_link::{Firmware, Link, Outcome, Port, Progress, Resident, Speed, examine};
use soarlet_model::Error;
use soarlet_model::TargetName;
use soarlet_model::files::read_binary;
use soarlet_rcx::Brick;

/// How firmware is sent to a brick that needs it.
pub struct Download {
    /// The speed to try first.
    pub speed: Speed,
    /// Is told of each block.
    pub progress: Box<dyn FnMut(Progress) + Send>,
}

impl Default for Download {
    fn default() -> Self {
        Self {
            speed: Speed::Fast,
            progress: Box::new(drop),
        }
    }
}

impl Download {
    pub(crate) fn connect<P: Port>(
        mut self,
        port: P,
        firmware: &Firmware,
    ) -> Result<Link<P>, Error> {
        let progress = &mut self.progress;
        Ok(Link::connect(port, firmware, self.speed, progress)?)
    }
}

/// What [`flash`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flashed {
    /// Nothing, as the brick has this build.
    Resident,
    /// It downloaded and started the image.
    Checked,
    /// The same, but the line failed in a part of the image that the ROM does not sum.
    Doubtful,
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
    mut port: impl Port,
    firmware: &Firmware,
    mut download: Download,
    force: bool,
) -> Result<Flashed, Error> {
    if let Some(build_id) = firmware.build_id().filter(|_| !force)
        && matches!(examine(&mut port)?, Resident::Ours(it) if it.build_id == build_id)
    {
        return Ok(Flashed::Resident);
    }
    let (image, progress) = (firmware.image(), &mut download.progress);
    match soarlet_link::flash(&mut port, image, download.speed, progress) {
        Ok(Outcome::Checked) => Ok(Flashed::Checked),
        Ok(Outcome::Doubtful) => Ok(Flashed::Doubtful),
        Err(cause) => Err(Error::target(cause)),
    }
}

/// An emulated brick that runs an owner's dump of LEGO's ROM.
pub fn brick_with_rom(path: &Path) -> Result<Brick, Error> {
    Brick::with_rom(&read_binary(path)?).map_err(|cause| Error::reading(path, cause))
}
