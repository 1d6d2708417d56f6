//! One habit of real rooms, towers and adapters at a time, in emulated time.

use crate::firmware;
use crate::flash::{assert_runs, flash, sample};
use crate::resident::{downloads, examine};
use rstest::rstest;
use soarlet_link::{Contact, Error, Found, Kind, Link, Port, Resident, Speed};
use soarlet_rcx::{Adapter, Brick, Faults};
use soarlet_targets::bench::RcxPort;
use soarlet_tower::{Error as TowerError, Line};
use std::collections::VecDeque;
use std::io;
use std::time::Duration;

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

fn new_brick(faults: Faults) -> RcxPort {
    let mut port = RcxPort::serial(Brick::new());
    port.set_faults(faults);
    port
}

fn behind(adapter: Adapter) -> RcxPort {
    new_brick(Faults {
        adapter,
        ..Faults::default()
    })
}

/// A port on which `meddle` sees each request first. If it gives bytes, the host gets the echo and
/// those, and the brick gets nothing.
struct Meddled<F> {
    port: RcxPort,
    meddle: F,
    noise: VecDeque<u8>,
}

fn meddled<F: FnMut(&[u8], &mut RcxPort) -> Option<Vec<u8>>>(
    port: RcxPort,
    meddle: F,
) -> Meddled<F> {
    Meddled {
        port,
        meddle,
        noise: VecDeque::new(),
    }
}

impl<F: FnMut(&[u8], &mut RcxPort) -> Option<Vec<u8>>> Port for Meddled<F> {
    fn kind(&self) -> Kind {
        Kind::Serial
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match (self.meddle)(bytes, &mut self.port) {
            Some(noise) => self.noise.extend([bytes, &noise].concat()),
            None => self.port.write(bytes)?,
        }
        Ok(())
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        match self.noise.is_empty() {
            true => self.port.read(buffer, timeout),
            false => io::Read::read(&mut self.noise, buffer),
        }
    }

    fn set_speed(&mut self, speed: Speed) -> io::Result<()> {
        self.port.set_speed(speed)
    }

    fn now(&self) -> Duration {
        self.port.now()
    }
}

/// The arguments of a request at 4800 baud, if it has this opcode.
fn arguments(request: &[u8], opcode: u8) -> Option<&[u8]> {
    let start = request.iter().position(|&byte| byte != 0xff)?;
    (start > 0 && request[start] & !8 == opcode).then(|| &request[start + 1..])
}

fn is_fast(request: &[u8], opcode: u8) -> bool {
    arguments(request, opcode).is_some()
}

#[test]
fn a_rom_that_loses_every_request_without_padding_takes_a_fast_download() {
    let (image, mut fast_blocks) = (sample(500), 0);
    let mut port = meddled(RcxPort::serial(Brick::new()), |request, _| {
        fast_blocks += usize::from(is_fast(request, 0x45));
        matches!(request, [0xff, 0x10 | 0x45 | 0x4d | 0x65 | 0x75 | 0xa5, ..]).then(Vec::new)
    });
    flash(&mut port, &image, Speed::Fast).unwrap();
    assert_runs(port.port.brick(), &image);
    assert!(fast_blocks >= 3);
}

#[rstest]
fn a_burst_of_light_is_not_taken_for_a_reply(
    #[values(0x45, 0x75, 0xa5)] opcode: u8,
    #[values(1, 3)] mut bursts: usize,
) {
    let (image, port) = (sample(500), RcxPort::serial(Brick::new()));
    let mut port = meddled(port, |request, _| {
        (is_fast(request, opcode) && bursts > 0).then(|| {
            bursts -= 1;
            vec![0xfe; 40]
        })
    });
    flash(&mut port, &image, Speed::Fast).unwrap();
    assert_runs(port.port.brick(), &image);
}

#[test]
fn a_start_that_was_never_heard_of_is_no_success() {
    let mut is_gone = false;
    let port = meddled(RcxPort::serial(Brick::new()), |request, _| {
        is_gone |= is_fast(request, 0xa5);
        is_gone.then(|| vec![0xfe; 20])
    });
    let outcome = flash(port, &sample(500), Speed::Fast);
    assert!(matches!(outcome, Err(TowerError::Unstarted)), "{outcome:?}");
}

/// Two bytes change places, which none of the ROM's sums can see.
#[rstest]
#[case::beyond_the_sum(21_000, 0, 0xcd10)]
#[case::on_a_line_that_loses_blocks(2000, 1, 0x8040)]
fn damage_that_the_rom_misses_is_found_before_the_start(
    #[case] length: usize,
    #[case] mut losses: usize,
    #[case] address: u16,
) {
    let (image, mut is_struck) = (sample(length), false);
    let right = &image.bytes()[usize::from(address - 0x8000)..][..2];
    assert_ne!(right[0], right[1]);
    let mut port = meddled(RcxPort::serial(Brick::new()), |request, port| {
        let is_there = port.brick().memory()[address.into()..].starts_with(right);
        if is_fast(request, 0xa5) && is_there && !std::mem::replace(&mut is_struck, true) {
            (port.brick_mut()).write_memory(address, &[right[1], right[0]]);
        }
        let is_lost = arguments(request, 0x45).is_some_and(|it| it[0] == 2) && losses > 0;
        losses -= usize::from(is_lost);
        is_lost.then(Vec::new)
    });
    flash(&mut port, &image, Speed::Fast).unwrap();
    assert_runs(port.port.brick(), &image);
    assert!(is_struck);
}

#[rstest]
fn a_tower_that_cannot_hear_at_4800_baud_falls_back(#[values(0, 400)] delay: u64) {
    let mut port = new_brick(Faults {
        slow_ear: true,
        adapter: Adapter {
            delay: ms(delay),
            ..Adapter::default()
        },
        ..Faults::default()
    });
    let (image, mut fell_back) = (sample(500), false);
    let progress = &mut |it: soarlet_link::Progress| fell_back = it.fell_back;
    soarlet_tower::flash(&mut Line::new(&mut port), &image, Speed::Fast, progress).unwrap();
    assert_runs(port.brick(), &image);
    assert!(fell_back);
}

#[rstest]
#[case::heard(false, Found::FastRom)]
#[case::unheard(true, Found::Rom((3, 1)))]
fn a_brick_that_was_left_fast_is_found(#[case] slow_ear: bool, #[case] found: Found) {
    let mut is_gone = false;
    let mut port = meddled(RcxPort::serial(Brick::new()), |request, _| {
        is_gone |= is_fast(request, 0x45);
        is_gone.then(Vec::new)
    });
    assert!(flash(&mut port, &sample(500), Speed::Fast).is_err());
    port.port.set_faults(Faults {
        slow_ear,
        ..Faults::default()
    });
    assert_eq!(examine(port.port).unwrap(), Resident::Other(found));
}

#[rstest]
fn a_late_echo_is_measured_and_waited_for(#[values(330, 900)] delay: u64) {
    let mut port = behind(Adapter {
        delay: ms(delay),
        batch: ms(16),
        pause: None,
    });
    assert!(downloads(&mut port, Speed::Fast));
    let quality = Contact::new(port).unwrap().quality();
    assert!(quality.echo_delay.unwrap().abs_diff(ms(delay)) <= ms(16));
    assert_eq!(quality.retries, 0);
}

#[rstest]
fn an_adapter_that_pauses_gets_shorter_blocks(
    #[values(32, 64, 256)] every: usize,
    #[values(Speed::Slow, Speed::Fast)] speed: Speed,
) {
    let mut port = behind(Adapter {
        pause: Some((every, ms(60))),
        ..Adapter::default()
    });
    let image = sample(1500);
    flash(&mut port, &image, speed).unwrap();
    assert_runs(port.brick(), &image);
}

#[test]
fn an_adapter_that_pauses_in_every_request_is_blamed_and_not_the_light() {
    let port = behind(Adapter {
        pause: Some((20, ms(60))),
        ..Adapter::default()
    });
    let error = flash(port, &sample(500), Speed::Fast).unwrap_err();
    assert!(error.to_string().contains("another adapter"), "{error}");
}

#[rstest]
fn stray_light_is_no_sign_of_life(
    #[values(RcxPort::serial, RcxPort::usb)] tower: fn(Brick) -> RcxPort,
    #[values(1, 5, 50)] strays: u32,
) {
    for seed in 0..10 {
        let mut port = tower(Brick::boot(firmware().image().bytes()).unwrap());
        port.wait(ms(20)).unwrap();
        let mut link = Link::open(port).unwrap();
        let died = link.port().now();
        link.port_mut().set_faults(Faults {
            strays,
            seed,
            ..Faults::die_after(0)
        });
        assert!(matches!(link.reset(), Err(Error::Tower(_))));
        assert!(link.port().now() - died < ms(10_000), "seed {seed}");
        assert!(examine(link.into_port()).is_err());
    }
}

#[test]
fn the_byte_of_busy_firmware_is_no_sign_of_life_when_it_comes_alone() {
    let mut port = meddled(new_brick(Faults::default()), |_, _| Some(vec![0xb5]));
    assert!(Link::open(&mut port).is_err());
    assert!(port.now() < ms(10_000));
}
