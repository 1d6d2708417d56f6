//! Downloads into the emulated ROM, in emulated time.

use rstest::rstest;
use soarlet_link::{Port, RcxPort, Speed};
use soarlet_rcx::{Brick, Faults};
use soarlet_tower::{Error, Image, Outcome, flash};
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

pub fn assert_runs(brick: &Brick, image: &Image) {
    assert!(!brick.in_loader());
    let mut pairs = brick.memory()[0x8000..].iter().zip(image.bytes());
    assert_eq!(pairs.position(|(held, sent)| held != sent), None);
}

#[rstest]
#[case::slow(RcxPort::serial, Speed::Slow, 270..300)]
#[case::fast(RcxPort::serial, Speed::Fast, 60..75)]
#[case::usb_is_always_slow(RcxPort::usb, Speed::Fast, 270..300)]
fn the_largest_image_arrives(
    #[case] tower: fn(Brick) -> RcxPort,
    #[case] speed: Speed,
    #[case] seconds: std::ops::Range<u64>,
) {
    let (mut port, image, mut reports) = (tower(Brick::new()), sample(28_254), Vec::new());
    flash(&mut port, &image, speed, &mut |report| reports.push(report)).unwrap();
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
fn a_download_survives_one_bad_byte_in_2000(#[values(Speed::Slow, Speed::Fast)] speed: Speed) {
    let image = sample(19_456);
    for seed in 0..10 {
        let mut port = RcxPort::serial(Brick::new());
        port.set_faults(Faults {
            echo: seed % 2 == 0,
            ..Faults::one_in(2000, seed)
        });
        let outcome = flash(&mut port, &image, speed, &mut |_| {});
        assert!(
            matches!(outcome, Ok(Outcome::Checked)),
            "seed {seed}: {outcome:?}"
        );
        assert_runs(port.brick(), &image);
        assert!(port.faults_injected() > 0);
    }
}

#[test]
fn a_retry_beyond_the_roms_sum_is_reported() {
    let mut port = RcxPort::serial(Brick::new());
    port.set_faults(Faults::one_in(2000, 1));
    let outcome = flash(&mut port, &sample(24_000), Speed::Fast, &mut |_| {});
    assert_eq!(outcome.unwrap(), Outcome::Doubtful);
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
    for bytes_left in (0..).step_by(13) {
        let port = tower(Brick::new());
        let mut watch = Deathwatch {
            port,
            bytes_left,
            with_echo,
            died: None,
        };
        let Err(error) = flash(&mut watch, &image, speed, &mut |_| {}) else {
            assert_runs(watch.port.brick(), &image);
            return assert!(bytes_left > 1000);
        };
        assert!(
            matches!(
                error,
                Error::Silent | Error::Lost | Error::NoTower | Error::Noisy
            ),
            "{error}"
        );
        watch.assert_noticed();
        if watch.port.brick().in_loader() {
            watch.port.set_faults(Faults::default());
            flash(&mut watch.port, &image, Speed::Slow, &mut |_| {}).unwrap();
        }
        assert_runs(watch.port.brick(), &image);
    }
}
