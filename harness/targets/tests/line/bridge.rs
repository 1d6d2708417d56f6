//! An emulated tower on a pseudo-terminal, which answers at once and keeps each request.

use serialport::{SerialPort, TTYPort};
use soarlet_link::{Port, Speed};
use soarlet_targets::bench::RcxPort;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

/// Serves `port` at a link called `name` for as long as `client` runs. Returns what it wrote.
pub fn serve(port: &mut RcxPort, name: &str, client: impl FnOnce(&Path) + Send) -> Vec<Vec<u8>> {
    let (mut master, slave) = TTYPort::pair().unwrap();
    master.set_timeout(Duration::from_millis(5)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join(name);
    std::os::unix::fs::symlink(slave.name().unwrap(), &link).unwrap();

    let (mut requests, mut buffer) = (Vec::new(), [0; 1024]);
    std::thread::scope(|scope| {
        let client = scope.spawn(|| client(&link));
        while !client.is_finished() {
            let Ok(length) = master.read(&mut buffer) else {
                continue;
            };
            let fast = slave.baud_rate().unwrap() == 4800;
            port.set_speed(if fast { Speed::Fast } else { Speed::Slow })
                .unwrap();
            port.write(&buffer[..length]).unwrap();
            requests.push(buffer[..length].to_vec());
            while let length @ 1.. = port.read(&mut buffer, Duration::from_millis(400)).unwrap() {
                master.write_all(&buffer[..length]).unwrap();
            }
        }
    });
    requests
}
