//! Ending a run at once, with the motors stopped.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use soarlet_monitor::frame::Frame;
use soarlet_monitor::protocol::RESET;

use crate::{Kind, Port, Speed};

/// A brick is deaf while it replies, and in a long decision it hears a reset but cannot answer. So
/// resets are sent unasked, for longer than any reply lasts.
const RESETS: usize = 8;
const INTERVAL: Duration = Duration::from_millis(90);

/// A port that fails once a flag is raised, as by Ctrl-C, and first tells the brick to stop.
pub struct Stoppable<P> {
    port: P,
    flag: Arc<AtomicBool>,
    has_stopped: bool,
}

impl<P: Port> Stoppable<P> {
    /// It is `port` for as long as `flag` is false.
    pub fn new(port: P, flag: Arc<AtomicBool>) -> Self {
        Self {
            port,
            flag,
            has_stopped: false,
        }
    }

    fn check(&mut self) -> io::Result<()> {
        if !self.flag.load(Ordering::Relaxed) {
            return Ok(());
        }
        if !std::mem::replace(&mut self.has_stopped, true) {
            self.send_resets()?;
        }
        Err(io::Error::other(
            "the run was interrupted, and the brick told to stop",
        ))
    }

    fn send_resets(&mut self) -> io::Result<()> {
        let (frame, mut bytes) = (Frame::new(), Vec::new());
        frame.push(RESET);
        frame.emit(|byte| bytes.push(byte));
        for _ in 0..RESETS {
            let next = self.port.now() + INTERVAL;
            self.port.write(&bytes)?;
            while self.port.now() < next {
                self.port.read(&mut [0; 64], INTERVAL / 9)?;
            }
        }
        Ok(())
    }
}

impl<P: Port> Port for Stoppable<P> {
    fn kind(&self) -> Kind {
        self.port.kind()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.check()?;
        self.port.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        self.check()?;
        self.port.read(buffer, timeout)
    }

    fn set_speed(&mut self, speed: Speed) -> io::Result<()> {
        self.port.set_speed(speed)
    }

    fn now(&self) -> Duration {
        self.port.now()
    }

    fn whereabouts(&self) -> Option<String> {
        self.port.whereabouts()
    }
}
