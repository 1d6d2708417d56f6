//! The way to a brick, and the habits of the towers on it.

use crate::Error;
use std::io;
use std::ops::DerefMut;
use std::time::Duration;

/// A serial adapter, or a busy host, may hold an echo back for this long.
const ECHO_PATIENCE: Duration = Duration::from_millis(300);
const QUIET: Duration = Duration::from_millis(100);
/// Outlasts the longest request, which an interrupted run may have left on its way.
const LONGEST_BACKLOG: Duration = Duration::from_secs(3);
/// Means nothing to the ROM, nor to any firmware that speaks its protocol.
const WAKE_UP: [u8; 4] = [0xff, 0x55, 0xff, 0xff];
const WAKE_UP_TRIES: usize = 5;

/// What is at the end of a [`Port`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A serial tower. It echoes, and hears the brick only for a few seconds after the host sent.
    Serial,
    /// A USB tower. It has one speed and no echo, and gives up bytes only when the line is quiet.
    Usb,
    /// A plain wire to a board.
    Wire,
}

/// The two settings of the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// 2400 baud with odd parity, as the ROM starts.
    Slow,
    /// 4800 baud without parity.
    Fast,
}

impl Speed {
    /// How long so many bytes take on the line.
    pub fn time(self, bytes: usize) -> Duration {
        let micros = match self {
            Self::Slow => 11 * 1_000_000 / 2400,
            Self::Fast => 10 * 1_000_000 / 4800,
        };
        Duration::from_micros(micros * bytes as u64)
    }
}

/// Bytes to and from a brick. All waiting is by the port's own clock, which may be an emulator's.
pub trait Port {
    /// What is at its end.
    fn kind(&self) -> Kind;

    /// Starts sending. It may return before the bytes have gone.
    fn write(&mut self, bytes: &[u8]) -> io::Result<()>;

    /// Waits up to `timeout` for a byte, and takes as many as are there and fit.
    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize>;

    /// Sets the line, which starts slow. Only a serial tower has the choice.
    fn set_speed(&mut self, _speed: Speed) -> io::Result<()> {
        Ok(())
    }

    /// The time since the port was opened.
    fn now(&self) -> Duration;

    /// Where the processor is, if the port can see into it.
    fn whereabouts(&self) -> Option<String> {
        None
    }
}

/// A reference to a port, or a box that holds one.
impl<P: DerefMut<Target: Port>> Port for P {
    fn kind(&self) -> Kind {
        (**self).kind()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        (**self).write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        (**self).read(buffer, timeout)
    }

    fn set_speed(&mut self, speed: Speed) -> io::Result<()> {
        (**self).set_speed(speed)
    }

    fn now(&self) -> Duration {
        (**self).now()
    }

    fn whereabouts(&self) -> Option<String> {
        (**self).whereabouts()
    }
}

/// Sends bytes, in place of anything unread, and returns their echo if the tower gives one.
pub fn send(port: &mut impl Port, bytes: &[u8]) -> io::Result<Vec<u8>> {
    listen(port, Duration::ZERO, ECHO_PATIENCE, |_| false)?;
    port.write(bytes)?;
    if port.kind() != Kind::Serial {
        return Ok(Vec::new());
    }
    let (mut echo, mut length) = (vec![0; bytes.len()], 0);
    while length < echo.len() {
        match port.read(&mut echo[length..], ECHO_PATIENCE)? {
            0 => break,
            count => length += count,
        }
    }
    echo.truncate(length);
    Ok(echo)
}

/// Gives each byte that comes to `enough`, until that says so, the line has been silent for
/// `patience`, or `limit` has passed. Returns whether it was enough.
pub fn listen(
    port: &mut impl Port,
    patience: Duration,
    limit: Duration,
    mut enough: impl FnMut(u8) -> bool,
) -> io::Result<bool> {
    let (mut buffer, end) = ([0; 128], port.now() + limit);
    while port.now() < end {
        let count = port.read(&mut buffer, patience)?;
        if count == 0 {
            break;
        }
        if buffer[..count].iter().any(|&byte| enough(byte)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Lets the line fall quiet, then wakes a serial tower and checks that it echoes.
pub fn wake(port: &mut impl Port) -> Result<(), Error> {
    port.set_speed(Speed::Slow)?;
    listen(port, QUIET, LONGEST_BACKLOG, |_| false)?;
    if port.kind() != Kind::Serial {
        return Ok(());
    }
    let mut heard = false;
    for _ in 0..WAKE_UP_TRIES {
        let echo = send(port, &WAKE_UP)?;
        if echo == WAKE_UP {
            return Ok(());
        }
        heard |= !echo.is_empty();
        listen(port, QUIET, 5 * QUIET, |_| false)?;
    }
    Err(if heard { Error::Noisy } else { Error::NoTower })
}
