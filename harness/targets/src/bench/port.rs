//! The emulated brick as a port, in emulated time.

use soarlet_link::{Error, Firmware, Kind, Port, Speed};
use soarlet_rcx::{Brick, Format, Tower};
use std::io;
use std::time::Duration;

/// The RAM from 8000 up to the ROM's own variables.
const LOADER_ROOM: usize = 0xee5e - 0x8000;
/// A real brick's heap holds what the last agent left, so an emulated one must not start as zeros.
const LEFTOVER: u8 = 0xa5;

/// An emulated tower with its brick.
pub struct RcxPort {
    tower: Tower,
    kind: Kind,
    /// The line is perfect, so silence is the firmware's doing.
    perfect: bool,
}

impl RcxPort {
    /// A serial tower, and a brick that has just been given `firmware`.
    pub fn boot(firmware: &Firmware) -> Result<Self, Error> {
        let image = firmware.image();
        let mut memory = image.bytes().to_vec();
        memory.resize(LOADER_ROOM, LEFTOVER);
        let mut brick = Brick::boot(&memory).map_err(|e| Error::Firmware(e.to_string()))?;
        brick.cpu_mut().pc = image.entry();
        brick.set_symbols(firmware.functions());
        let mut port = Self::serial(brick);
        port.perfect = true;
        port.wait(Duration::from_millis(20))?;
        Ok(port)
    }

    /// A serial tower in front of this brick.
    pub fn serial(brick: Brick) -> Self {
        Self {
            tower: Tower::serial(brick),
            kind: Kind::Serial,
            perfect: false,
        }
    }

    /// A USB tower in front of this brick.
    pub fn usb(brick: Brick) -> Self {
        Self {
            tower: Tower::usb(brick),
            kind: Kind::Usb,
            perfect: false,
        }
    }

    /// The brick.
    pub fn brick(&self) -> &Brick {
        self.tower.brick()
    }

    /// The brick, to observe it or to change its inputs.
    pub fn brick_mut(&mut self) -> &mut Brick {
        self.tower.brick_mut()
    }

    /// Makes the line lose, change or repeat bytes, or die.
    pub fn set_faults(&mut self, faults: soarlet_rcx::Faults) {
        self.perfect = false;
        self.tower.set_faults(faults);
    }

    /// How many bytes the present faults have struck.
    pub fn faults_injected(&self) -> u64 {
        self.tower.faults_injected()
    }

    /// Lets emulated time pass.
    pub fn wait(&mut self, duration: Duration) -> Result<(), Error> {
        Ok(self.tower.wait(duration).map_err(io::Error::other)?)
    }
}

impl Port for RcxPort {
    fn kind(&self) -> Kind {
        self.kind
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.tower.write(bytes).map_err(io::Error::other)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.tower.read(buffer, timeout).map_err(io::Error::other)
    }

    fn set_speed(&mut self, speed: Speed) -> io::Result<()> {
        self.tower.set_format(match speed {
            Speed::Slow => Format::SLOW,
            Speed::Fast => Format::FAST,
        });
        Ok(())
    }

    fn now(&self) -> Duration {
        self.tower.elapsed()
    }

    fn whereabouts(&self) -> Option<String> {
        let brick = self.brick();
        (self.perfect && !brick.in_loader()).then(|| brick.as_hung().to_string())
    }
}
