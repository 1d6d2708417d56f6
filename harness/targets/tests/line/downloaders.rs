//! Our downloader beside Debian's, on pseudo-terminals.

use crate::BRICKOS;
use crate::bridge::serve;
use crate::flash::{assert_runs, flash, sample};
use rstest::rstest;
use soarlet_link::{Device, Speed};
use soarlet_rcx::Brick;
use soarlet_targets::bench::RcxPort;
use soarlet_tower::Image;
use std::path::Path;
use std::process::Command;

const START: u8 = 0x75;
const TRANSFER: u8 = 0x45;
const UNLOCK: u8 = 0xa5;

/// The start, data and unlock frames of the last download, without retries. What toggle bits
/// change is evened out.
fn download_frames(mut requests: Vec<Vec<u8>>, speed: Speed) -> Vec<Vec<u8>> {
    requests.dedup();
    let (header, step) = if speed == Speed::Slow { (3, 2) } else { (1, 1) };
    let opcode = |request: &[u8]| request.get(header).map(|opcode| opcode & !8);
    let start = requests
        .iter()
        .rposition(|r| opcode(r) == Some(START))
        .unwrap();
    requests.drain(..start);
    requests.retain(|r| matches!(opcode(r), Some(START | TRANSFER | UNLOCK)));
    let last_block = requests.len() - 2;
    for (index, request) in requests.iter_mut().enumerate() {
        let mut set = |at: usize, byte: u8| {
            let (place, sum) = (header + at * step, request.len() - step);
            let change = byte.wrapping_sub(request[place]);
            for at in [place, sum] {
                request[at] = request[at].wrapping_add(change);
                if step == 2 {
                    request[at + 1] = request[at + 1].wrapping_sub(change);
                }
            }
        };
        set(
            0,
            if index == 0 {
                START
            } else if index <= last_block {
                TRANSFER
            } else {
                UNLOCK
            },
        );
    }
    requests
}

fn run(command: &mut Command) {
    let output = command
        .output()
        .expect("Debian's brickos and nqc are needed: run ci/setup");
    assert!(output.status.success(), "{command:?}: {output:?}");
}

pub fn firmdl3(port: &Path, speed: Speed, file: &Path) {
    let speed = if speed == Speed::Slow {
        "--slow"
    } else {
        "--fast"
    };
    run(Command::new("firmdl3")
        .arg(format!("--tty={}", port.display()))
        .arg(speed)
        .arg(file));
}

#[rstest]
fn flash_sends_the_frames_that_firmdl3_sends(#[values(Speed::Slow, Speed::Fast)] speed: Speed) {
    let image = Image::from_srec(&std::fs::read(BRICKOS).unwrap()).unwrap();
    let theirs = serve(&mut RcxPort::serial(Brick::new()), "tower", |port| {
        firmdl3(port, speed, BRICKOS.as_ref());
    });
    let ours = serve(&mut RcxPort::serial(Brick::new()), "tower", |port| {
        flash(Device::open(port).unwrap(), &image, speed).unwrap();
    });
    let theirs = download_frames(theirs, speed);
    assert_eq!(theirs.len(), 1 + 56 + 1);
    assert_eq!(download_frames(ours, speed), theirs);
}

#[test]
fn a_usb_towers_device_is_driven_without_echo() {
    let (mut port, image) = (RcxPort::usb(Brick::new()), sample(1500));
    serve(&mut port, "legousbtower0", |path| {
        flash(Device::open(path).unwrap(), &image, Speed::Fast).unwrap();
    });
    assert_runs(port.brick(), &image);
}
