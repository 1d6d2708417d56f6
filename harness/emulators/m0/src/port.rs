//! The board as the end of a wire, in emulated time.

use std::io;
use std::time::Duration;

use soarlet_tower::{Kind, Port};

use crate::{Board, CLOCK_HZ, Observer};

/// How often a host that is waiting looks for bytes.
const POLL_CYCLES: u64 = CLOCK_HZ / 1000;

impl<O: Observer> Port for Board<O> {
    fn kind(&self) -> Kind {
        Kind::Wire
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.chip().uart.hear(bytes);
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let cycles = (timeout.as_secs_f64() * CLOCK_HZ as f64).round() as u64;
        let deadline = self.cycles().saturating_add(cycles);
        while self.chip().uart.to_host.is_empty() && self.cycles() < deadline {
            let ran = self.run_until_asleep(deadline.min(self.cycles() + POLL_CYCLES));
            ran.map_err(|stop| io::Error::other(*stop))?;
        }
        io::Read::read(&mut self.chip().uart.to_host, buffer)
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(self.cycles() as f64 / CLOCK_HZ as f64)
    }

    fn whereabouts(&self) -> Option<String> {
        Some(self.as_hung().to_string())
    }
}
