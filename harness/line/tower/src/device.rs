//! Real ports.

use crate::{Error, Kind, Port, Speed};
use serialport::{ErrorKind, Parity, SerialPort};
use std::fs::{File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// How Linux's driver names its devices.
const USB_NAME: &str = "legousbtower";
/// The USB driver's blocking calls have time limits of their own, so it is polled instead.
const USB_POLL: Duration = Duration::from_millis(5);
/// Longer than any request takes to leave.
const WRITE_PATIENCE: Duration = Duration::from_secs(3);

/// A serial tower, on Linux a USB tower, or a plain serial port.
pub struct Device {
    end: End,
    opened: Instant,
}

enum End {
    Serial(Box<dyn SerialPort>, Speed),
    Usb(File),
    Wire(Box<dyn SerialPort>),
}

impl Device {
    /// Opens this path and no other. It is a USB tower if its name, or that of the file it links
    /// to, starts with `legousbtower`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let named = |path: &Path| {
            let name = path.file_name().unwrap_or_default();
            name.to_string_lossy().starts_with(USB_NAME)
        };
        let end = if named(path) || path.canonicalize().is_ok_and(|target| named(&target)) {
            End::Usb(open_usb(path).map_err(|error| explain(path, error))?)
        } else {
            End::Serial(open_serial(path, 2400, Parity::Odd)?, Speed::Slow)
        };
        let opened = Instant::now();
        Ok(Self { end, opened })
    }

    /// Opens a full-duplex serial port with no tower on it, for 8 data bits without parity.
    pub fn wire(path: &Path, baud: u32) -> Result<Self, Error> {
        Ok(Self {
            end: End::Wire(open_serial(path, baud, Parity::None)?),
            opened: Instant::now(),
        })
    }
}

fn open_serial(path: &Path, baud: u32, parity: Parity) -> Result<Box<dyn SerialPort>, Error> {
    let builder = serialport::new(path.to_string_lossy(), baud).parity(parity);
    let mut port = builder.open().map_err(|error| match error.kind() {
        ErrorKind::NoDevice if path.exists() => Error::InUse(path.into()),
        _ => explain(path, error.into()),
    })?;
    // A tower may need these high, and Windows leaves them low. A port without them refuses.
    let _ = port.write_request_to_send(true);
    let _ = port.write_data_terminal_ready(true);
    Ok(port)
}

fn open_usb(path: &Path) -> io::Result<File> {
    if path.metadata()?.is_file() {
        return Err(io::Error::other("it is an ordinary file"));
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    options.read(true).write(true).open(path)
}

fn explain(path: &Path, error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::NoSuchPort(path.into()),
        io::ErrorKind::PermissionDenied => Error::NoPermission(path.into()),
        io::ErrorKind::ResourceBusy => Error::InUse(path.into()),
        _ => Error::NotAPort(path.into(), error.to_string()),
    }
}

/// Repeats a call until it moves some bytes, but for no longer than `timeout`.
fn persist(timeout: Duration, mut call: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    use io::ErrorKind::{Interrupted, TimedOut, WouldBlock};
    let start = Instant::now();
    loop {
        match call() {
            Ok(count @ 1..) => return Ok(count),
            Err(error) if !matches!(error.kind(), WouldBlock | TimedOut | Interrupted) => {
                let message = format!("the port failed ({error}). Is the tower still plugged in?");
                return Err(io::Error::new(error.kind(), message));
            }
            _ if start.elapsed() >= timeout => return Ok(0),
            _ => std::thread::sleep(USB_POLL),
        }
    }
}

impl Port for Device {
    fn kind(&self) -> Kind {
        match self.end {
            End::Serial(..) => Kind::Serial,
            End::Usb(_) => Kind::Usb,
            End::Wire(_) => Kind::Wire,
        }
    }

    fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        let writer: &mut dyn Write = match &mut self.end {
            End::Serial(port, _) | End::Wire(port) => {
                port.set_timeout(WRITE_PATIENCE)?;
                port
            }
            End::Usb(file) => file,
        };
        while !bytes.is_empty() {
            match persist(WRITE_PATIENCE, || writer.write(bytes))? {
                0 => {
                    return Err(io::Error::other(
                        "the port takes no bytes. Plug it in again",
                    ));
                }
                count => bytes = &bytes[count..],
            }
        }
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let reader: &mut dyn Read = match &mut self.end {
            End::Serial(port, _) | End::Wire(port) => {
                port.set_timeout(timeout)?;
                port
            }
            End::Usb(file) => file,
        };
        persist(timeout, || reader.read(buffer))
    }

    fn set_speed(&mut self, speed: Speed) -> io::Result<()> {
        if let End::Serial(port, present) = &mut self.end
            && *present != speed
        {
            let (baud, parity) = match speed {
                Speed::Slow => (2400, Parity::Odd),
                Speed::Fast => (4800, Parity::None),
            };
            port.set_parity(parity)?;
            port.set_baud_rate(baud)?;
            *present = speed;
        }
        Ok(())
    }

    fn now(&self) -> Duration {
        self.opened.elapsed()
    }
}
