//! A pseudo-terminal with a symbolic link to it, made to pass for a serial port.

use crate::Format;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::io::{Errno, FdFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{ControlModes, OptionalActions, ioctl_tiocnxcl, tcgetattr, tcsetattr};
use std::ffi::OsString;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

/// How long a client is given to finish setting the port up, if it sends nothing.
const SETTLED: Duration = Duration::from_millis(100);

pub struct Pty {
    master: OwnedFd,
    /// Held open, so that the terminal outlives each client.
    slave: OwnedFd,
    device: PathBuf,
    link: PathBuf,
    odd_parity_since: Option<Instant>,
}

fn open_pair() -> io::Result<(OwnedFd, OwnedFd, PathBuf)> {
    let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&master, FdFlags::CLOEXEC)?;
    rustix::fs::fcntl_setfl(&master, OFlags::NONBLOCK)?;
    grantpt(&master)?;
    unlockpt(&master)?;
    let device = PathBuf::from(OsString::from_vec(ptsname(&master, [])?.into_bytes()));
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let slave = rustix::fs::open(&device, flags, Mode::empty())?;
    let mut settings = tcgetattr(&slave)?;
    settings.make_raw();
    settings.set_speed(2400)?;
    tcsetattr(&slave, OptionalActions::Now, &settings)?;
    Ok((master, slave, device))
}

/// A device's path without its number, which all pseudo-terminals share.
fn family(device: &Path) -> Option<&str> {
    Some(device.to_str()?.trim_end_matches(char::is_numeric))
}

impl Pty {
    pub fn open() -> io::Result<Self> {
        let (master, slave, device) = open_pair()?;
        Ok(Self {
            master,
            slave,
            device,
            link: PathBuf::new(),
            odd_parity_since: None,
        })
    }

    /// Makes the link, in place of one that a killed server left behind but of nothing else.
    pub fn link_at(&mut self, link: &Path) -> io::Result<()> {
        if fs::read_link(link).is_ok_and(|old| family(&old) == family(&self.device)) {
            fs::remove_file(link)?;
        }
        std::os::unix::fs::symlink(&self.device, link)?;
        self.link = link.into();
        Ok(())
    }

    /// What the client has written, waiting up to `timeout` for it.
    pub fn read(&self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        let ready = poll(
            &mut [PollFd::new(&self.master, PollFlags::IN)],
            Some(&timeout),
        );
        match ready.and_then(|_| rustix::io::read(&self.master, buffer)) {
            Err(Errno::AGAIN | Errno::INTR) => Ok(0),
            result => Ok(result?),
        }
    }

    /// Bytes that find the terminal's buffer full are lost, as on a real port.
    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        match rustix::io::write(&self.master, bytes) {
            Ok(_) | Err(Errno::AGAIN) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// The client's line format. A pseudo-terminal keeps the speed but not the parity, which is
    /// taken to be odd at 2400 baud and absent otherwise.
    ///
    /// This also undoes two things that would lock the next client out. A killed client leaves
    /// the terminal exclusive. And the C library fails a request for parity that changes nothing
    /// else, so PARODD is cleared for it to change.
    pub fn format(&mut self, client_wrote: bool) -> io::Result<Format> {
        ioctl_tiocnxcl(&self.slave)?;
        let mut settings = tcgetattr(&self.slave)?;
        let since = self.odd_parity_since.take().unwrap_or_else(Instant::now);
        if settings.control_modes.contains(ControlModes::PARODD) {
            if client_wrote || since.elapsed() > SETTLED {
                settings.control_modes.remove(ControlModes::PARODD);
                tcsetattr(&self.slave, OptionalActions::Now, &settings)?;
            } else {
                self.odd_parity_since = Some(since);
            }
        }
        let baud = settings.output_speed();
        Ok(Format::new(baud, baud == 2400))
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        // Something else may have taken the path since, and a failure here has no remedy.
        if fs::read_link(&self.link).is_ok_and(|target| target == self.device) {
            let _ = fs::remove_file(&self.link);
        }
    }
}
