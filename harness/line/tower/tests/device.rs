//! Opening ports, on paths and pseudo-terminals that the tests make.
#![cfg(unix)]

use rstest::rstest;
use serialport::{SerialPort, TTYPort};
use soarlet_tower::{Device, Error, Kind, Line, Port};
use std::path::PathBuf;

fn pty() -> (TTYPort, PathBuf) {
    let (master, slave) = TTYPort::pair().unwrap();
    (master, slave.name().unwrap().into())
}

#[rstest]
fn a_path_that_is_no_port_is_named(#[values("tower", "legousbtower0")] name: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    assert!(matches!(Device::open(&path), Err(Error::NoSuchPort(_))));
    std::fs::write(&path, "notes").unwrap();
    assert!(matches!(Device::open(&path), Err(Error::NotAPort(..))));
    assert_eq!(std::fs::read(&path).unwrap(), b"notes");
}

#[test]
fn a_port_has_one_user_at_a_time() {
    let (_master, path) = pty();
    let first = Device::open(&path).unwrap();
    assert!(matches!(Device::open(&path), Err(Error::InUse(_))));
    drop(first);
    assert_eq!(Device::open(&path).unwrap().kind(), Kind::Serial);
}

#[test]
fn a_port_without_echo_has_no_tower() {
    let (_master, path) = pty();
    let mut line = Line::new(Device::open(&path).unwrap());
    assert!(matches!(line.wake(), Err(Error::NoTower)));
}

#[test]
fn an_unplugged_port_fails() {
    let (master, path) = pty();
    let mut line = Line::new(Device::open(&path).unwrap());
    drop(master);
    assert!(matches!(line.wake(), Err(Error::Port(_))));
}
