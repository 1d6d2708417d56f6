//! The way to a board.

use std::io;
use std::ops::DerefMut;
use std::time::Duration;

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
    pub(crate) fn other(self) -> Self {
        match self {
            Self::Slow => Self::Fast,
            Self::Fast => Self::Slow,
        }
    }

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
