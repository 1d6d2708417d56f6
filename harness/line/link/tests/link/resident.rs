//! Finding out what a brick runs, and replacing it.

use crate::flash::{assert_runs, sample};
use crate::{BRICKOS, firmware};
use rstest::rstest;
use soarlet_link::{Error, Firmware, Link, Port, RcxPort, Resident, Speed, examine};
use soarlet_rcx::{Brick, Faults, Figure, Motor};
use soarlet_tower::{Error as TowerError, flash};

/// Connects, and tells whether that took a download.
fn downloads(port: &mut RcxPort, speed: Speed) -> bool {
    let mut downloaded = false;
    let link = Link::connect(port, &firmware(), speed, &mut |_| downloaded = true).unwrap();
    assert_eq!(Some(link.identity().build_id), firmware().build_id());
    downloaded
}

#[rstest]
fn firmware_is_sent_once(
    #[values(RcxPort::serial, RcxPort::usb)] tower: fn(Brick) -> RcxPort,
    #[values(Speed::Slow, Speed::Fast)] speed: Speed,
) {
    let mut port = tower(Brick::new());
    assert_eq!(examine(&mut port).unwrap(), Resident::Rom(3, 1));
    assert!(downloads(&mut port, speed));
    assert!(!downloads(&mut port, speed));
    assert_eq!(port.brick().screen().figure(), Some(Figure::Standing));
    assert_eq!(port.brick().motors(), [Motor::Off; 3]);
}

#[test]
fn another_build_is_replaced() {
    let mut port = RcxPort::boot(&firmware()).unwrap();
    let elf = soarlet_elf::Firmware::parse(soarlet_images::RCX).unwrap();
    let id = elf.symbols.iter().find(|it| it.name == "__build_id");
    let address = id.unwrap().address as u16;
    port.brick_mut().write_memory(address, b"else");
    assert!(downloads(&mut port, Speed::Fast));
}

#[rstest]
fn other_firmware_replaces_ours(#[values(Speed::Slow, Speed::Fast)] speed: Speed) {
    let (mut port, image) = (RcxPort::serial(Brick::new()), sample(500));
    assert!(downloads(&mut port, Speed::Fast));
    flash(&mut port, &image, speed, &mut |_| {}).unwrap();
    assert_runs(port.brick(), &image);
    let silence = examine(&mut port);
    assert!(matches!(silence, Err(Error::Tower(TowerError::Silent))));
}

#[rstest]
fn our_firmware_arrives_with_one_bad_byte_in_2000(
    #[values(Speed::Slow, Speed::Fast)] speed: Speed,
) {
    let elf = soarlet_elf::Firmware::parse(soarlet_images::RCX).unwrap();
    let booted = RcxPort::boot(&firmware()).unwrap();
    for seed in 0..5 {
        let mut port = RcxPort::serial(Brick::new());
        port.set_faults(Faults::one_in(2000, seed));
        assert!(downloads(&mut port, speed));
        assert!(port.faults_injected() > 0);
        for function in elf.functions() {
            let range = function.address as usize..(function.address + function.size) as usize;
            let [sent, right] = [&port, &booted].map(|it| &it.brick().memory()[range.clone()]);
            assert_eq!(sent, right, "{}", function.name);
        }
    }
}

#[rstest]
fn the_battery_is_read(#[values(6500, 9000)] millivolts: u16) {
    let mut port = RcxPort::boot(&firmware()).unwrap();
    port.brick_mut().set_battery(millivolts);
    let Ok(Resident::Ours(identity)) = examine(&mut port) else {
        panic!("the firmware was not recognized");
    };
    assert!(identity.millivolts.abs_diff(millivolts) < 30);
    assert!(!identity.deployed);
    assert!(port.now().as_millis() < 500);
}

#[test]
fn a_port_without_echo_has_no_tower() {
    let mut port = RcxPort::serial(Brick::new());
    port.set_faults(Faults {
        echo: true,
        ..Faults::die_after(0)
    });
    let finding = examine(port);
    assert!(matches!(finding, Err(Error::Tower(TowerError::NoTower))));
}

#[rstest]
fn brickos_is_recognized(#[values(RcxPort::serial, RcxPort::usb)] tower: fn(Brick) -> RcxPort) {
    let brickos = Firmware::parse(&std::fs::read(BRICKOS).unwrap()).unwrap();
    let mut port = tower(Brick::new());
    flash(&mut port, brickos.image(), Speed::Fast, &mut |_| {}).unwrap();
    assert_eq!(examine(&mut port).unwrap(), Resident::BrickOs);
    let refusal = Link::connect(port, &firmware(), Speed::Fast, &mut |_| {});
    assert!(matches!(refusal, Err(Error::Tower(TowerError::BrickOs))));
}
