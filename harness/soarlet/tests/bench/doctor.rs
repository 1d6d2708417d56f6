//! What `doctor` makes of bricks that answer.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use soarlet::bench::{RcxPort, diagnose};
use soarlet_link::Port;
use soarlet_tower::Kind;

use crate::support::{Desk, firmware};

/// A serial tower before a brick that answers the ROM's ping and version as LEGO's firmware 3.9 does.
#[derive(Default)]
struct Lego {
    unread: VecDeque<u8>,
    now: Duration,
}

impl Port for Lego {
    fn kind(&self) -> Kind {
        Kind::Serial
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unread.extend(bytes);
        let reply: &[u8] = match bytes {
            [0x55, 0xff, 0, 0x10, ..] => &[0xef, 0xef],
            [0x55, 0xff, 0, 0x15, ..] => &[0xea, 0, 3, 0, 1, 0, 3, 0, 9, 0xfa],
            _ => return Ok(()),
        };
        self.unread.extend([0x55, 0xff, 0]);
        self.unread
            .extend(reply.iter().flat_map(|&byte| [byte, !byte]));
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.now += timeout;
        }
        io::Read::read(&mut self.unread, buffer)
    }

    fn now(&self) -> Duration {
        self.now
    }
}

#[test]
fn foreign_firmware_is_named_by_its_version() {
    let finding = diagnose(Lego::default(), &firmware()).unwrap();
    assert!(finding.contains("foreign firmware (3.9)"), "{finding}");
}

#[test]
fn low_batteries_are_pointed_out() {
    let desk = Desk::resident(RcxPort::usb);
    assert!(
        diagnose(desk.clone(), &firmware())
            .unwrap()
            .ends_with("nothing\n")
    );
    desk.state().port.brick_mut().set_battery(6200);
    let finding = diagnose(desk, &firmware()).unwrap();
    assert!(
        finding.contains("6.2 V") && finding.contains("are low"),
        "{finding}"
    );
}
