//! Downloads into the emulated ROM, in emulated time.

use rstest::rstest;
use soarlet_link::{Port, Speed};
use soarlet_rcx::{Brick, Faults};
use soarlet_targets::bench::RcxPort;
use soarlet_tower::{Error, Image, Line, Outcome};
use std::time::Duration;

/// An endless loop, followed by noise with long runs of zeros and of nearly empty bytes.
pub fn sample(length: usize) -> Image {
    let mut bytes = b"\x40\xfeDo you byte, when I knock?".to_vec();
    bytes.extend((bytes.len()..length).map(|n| match n {
        300..700 => 0,
        900..1200 => 1 << (n % 8),
        _ => (n * n / 7) as u8,
    }));
    Image::new(bytes, 0x8000).unwrap()
}

pub fn flash(port: impl Port, image: &Image, speed: Speed) -> Result<Outcome, Error> {
    soarlet_tower::flash(&mut Line::new(port), image, speed, &mut |_| {})
}

#[track_caller]
pub fn assert_runs(brick: &Brick, image: &Image) {
    assert_eq!(brick.cpu().pc, 0x8000);
    let mut pairs = brick.memory()[0x8000..].iter().zip(image.bytes());
    assert_eq!(pairs.position(|(held, sent)| held != sent), None);
}

#[rstest]
#[case::slow(RcxPort::serial, Speed::Slow, 280..310)]
#[case::fast(RcxPort::serial, Speed::Fast, 70..85)]
#[case::usb_is_always_slow(RcxPort::usb, Speed::Fast, 280..310)]
fn the_largest_image_arrives(
    #[case] tower: fn(Brick) -> RcxPort,
    #[case] speed: Speed,
    #[case] seconds: std::ops::Range<u64>,
) {
    let (mut port, image, mut reports) = (tower(Brick::new()), sample(28_254), Vec::new());
    let mut line = Line::new(&mut port);
    let outcome = soarlet_tower::flash(&mut line, &image, speed, &mut |it| reports.push(it));
    assert_eq!(outcome.unwrap(), Outcome::Unconfirmed);
    assert_eq!(line.quality().retries, 0, "no block is repeated");
    assert_runs(port.brick(), &image);
    assert!(seconds.contains(&port.now().as_secs()), "{:?}", port.now());

    let (halfway, last) = (reports[reports.len() / 2], reports[reports.len() - 1]);
    assert!(reports.is_sorted_by_key(|report| report.sent));
    assert_eq!(
        (last.sent, last.total, last.left),
        (28_254, 28_254, Duration::ZERO)
    );
    assert!(halfway.left.abs_diff(port.now() / 2) < port.now() / 20);
}

#[rstest]
fn a_download_survives_one_bad_byte_in_2000(
    #[values(Speed::Slow, Speed::Fast)] speed: Speed,
    #[values(19_456, 24_001)] length: usize,
) {
    let image = sample(length);
    for seed in 0..4 {
        let mut port = RcxPort::serial(Brick::new());
        port.set_faults(Faults {
            echo: seed % 2 == 0,
            ..Faults::one_in(2000, seed)
        });
        let outcome = flash(&mut port, &image, speed);
        assert!(outcome.is_ok(), "seed {seed}: {outcome:?}");
        assert_runs(port.brick(), &image);
        assert!(port.faults_injected() > 0);
    }
}

#[rstest]
#[case::slow(Speed::Slow, [0x00, 0xff, 0xb2, 0x00, 0xb2])]
#[case::fast(Speed::Fast, [0xff, 0x00, 0xba, 0x00, 0xba])]
fn the_echo_of_a_block_is_not_taken_for_its_reply(#[case] speed: Speed, #[case] reply: [u8; 5]) {
    let bytes = [sample(28).bytes(), &reply.repeat(100)].concat();
    let (mut port, image) = (
        RcxPort::serial(Brick::new()),
        Image::new(bytes, 0x8000).unwrap(),
    );
    flash(&mut port, &image, speed).unwrap();
    assert_runs(port.brick(), &image);
}

#[test]
fn firmware_that_ends_at_once_is_not_called_running() {
    let ends = b"\xfe\x01\x3e\xcc\x5a\x00\x03\xaeDo you byte, when I knock?";
    let image = Image::new(ends.to_vec(), 0x8000).unwrap();
    let outcome = flash(RcxPort::serial(Brick::new()), &image, Speed::Fast);
    assert!(matches!(outcome, Err(Error::HandedBack)), "{outcome:?}");
}

/// A port whose line dies, and which notes when.
pub struct Deathwatch {
    pub port: RcxPort,
    /// The line dies once so many more bytes have been written or read.
    pub bytes_left: usize,
    pub with_echo: bool,
    pub died: Option<Duration>,
}

impl Deathwatch {
    fn count(&mut self, bytes: usize) {
        if self.died.is_none() && bytes > self.bytes_left {
            self.died = Some(self.port.now());
            let faults = Faults::die_after(self.bytes_left as u64);
            self.port.set_faults(Faults {
                echo: self.with_echo,
                ..faults
            });
        }
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }

    pub fn assert_noticed(&self) {
        let delay = self.port.now() - self.died.unwrap();
        assert!(delay < Duration::from_secs(10), "noticed after {delay:?}");
    }
}

impl Port for Deathwatch {
    fn kind(&self) -> soarlet_tower::Kind {
        self.port.kind()
    }

    fn write(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        self.count(bytes.len());
        self.port.write(bytes)
    }

    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> std::io::Result<usize> {
        let count = self.port.read(buffer, timeout)?;
        self.count(count);
        Ok(count)
    }

    fn set_speed(&mut self, speed: Speed) -> std::io::Result<()> {
        self.port.set_speed(speed)
    }

    fn now(&self) -> Duration {
        self.port.now()
    }
}

#[rstest]
fn a_link_that_dies_is_noticed_in_ten_seconds_and_the_next_download_works(
    #[values(RcxPort::serial, RcxPort::usb)] tower: fn(Brick) -> RcxPort,
    #[values(Speed::Slow, Speed::Fast)] speed: Speed,
    #[values(false, true)] with_echo: bool,
) {
    let image = sample(500);
    for bytes_left in (0..).step_by(47) {
        let port = tower(Brick::new());
        let mut watch = Deathwatch {
            port,
            bytes_left,
            with_echo,
            died: None,
        };
        let Err(error) = flash(&mut watch, &image, speed) else {
            assert_runs(watch.port.brick(), &image);
            return assert!(bytes_left > 1000);
        };
        assert!(
            matches!(
                error,
                Error::Silent | Error::Lost | Error::NoTower | Error::Noisy | Error::Unstarted
            ),
            "{error}"
        );
        watch.assert_noticed();
        if watch.port.brick().in_loader() {
            watch.port.set_faults(Faults::default());
            flash(&mut watch.port, &image, Speed::Slow).unwrap();
        }
        assert_runs(watch.port.brick(), &image);
    }
}
