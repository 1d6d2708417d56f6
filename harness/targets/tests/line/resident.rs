//! Finding out what a brick runs, and replacing it.

use crate::flash::{assert_runs, flash, sample};
use crate::{BRICKOS, firmware};
use rstest::rstest;
use soarlet_link::{Contact, Error, Firmware, Found, Outcome, Port, Resident, Speed};
use soarlet_rcx::{Brick, Faults, Figure, Motor};
use soarlet_targets::bench::RcxPort;
use soarlet_tower::Error as TowerError;

pub fn examine(port: impl Port) -> Result<Resident, Error> {
    Contact::new(port).map(|contact| contact.resident())
}

/// Makes a brick run our firmware, and tells whether that took a download.
pub fn downloads(port: impl Port, speed: Speed) -> bool {
    let (mut contact, firmware) = (Contact::new(port).unwrap(), firmware());
    let is_needed = !contact.runs(&firmware);
    if is_needed {
        contact.flash(&firmware, speed, &mut drop).unwrap();
    }
    let identity = contact.into_link().unwrap().identity();
    assert_eq!(Some(identity.build_id), firmware.build_id());
    is_needed
}

#[rstest]
fn firmware_is_sent_once(
    #[values(RcxPort::serial, RcxPort::usb)] tower: fn(Brick) -> RcxPort,
    #[values(Speed::Slow, Speed::Fast)] speed: Speed,
) {
    let mut port = tower(Brick::new());
    assert_eq!(
        examine(&mut port).unwrap(),
        Resident::Other(Found::Rom((3, 1)))
    );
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
    flash(&mut port, &image, speed).unwrap();
    assert_runs(port.brick(), &image);
    let silence = examine(&mut port);
    assert!(matches!(silence, Err(Error::Tower(TowerError::Silent))));
}

#[rstest]
fn our_firmware_arrives_with_one_bad_byte_in_2000(
    #[values(Speed::Slow, Speed::Fast)] speed: Speed,
) {
    let elf = soarlet_elf::Firmware::parse(soarlet_images::RCX).unwrap();
    let mut booted = RcxPort::boot(&firmware()).unwrap();
    // Its start-up code is still moving functions to their places.
    booted.wait(std::time::Duration::from_millis(100)).unwrap();
    for seed in 0..2 {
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
    let outcome = flash(&mut port, brickos.image(), Speed::Fast);
    assert_eq!(outcome.unwrap(), Outcome::Running);
    let mut contact = Contact::new(port).unwrap();
    assert_eq!(contact.resident(), Resident::Other(Found::BrickOs));
    let refusal = contact.flash(&firmware(), Speed::Fast, &mut drop);
    assert!(matches!(refusal, Err(Error::Tower(TowerError::BrickOs))));
}
