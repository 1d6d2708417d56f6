//! Both ends of the link, against the emulated brick and against Debian's downloaders.

#[cfg(unix)]
mod bridge;
#[cfg(unix)]
mod downloaders;
mod flash;
mod resident;
mod rooms;

const BRICKOS: &str = "/usr/lib/brickos/brickOS.srec";

fn firmware() -> soarlet_link::Firmware {
    soarlet_link::Firmware::parse(soarlet_images::RCX).unwrap()
}
