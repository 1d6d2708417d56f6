//! What a brick runs, in words.

use std::time::Duration;

use soarlet_link::{Contact, Found, Identity, Kind, Port, Resident};
use soarlet_model::Error;
use soarlet_model::board::Line;

use super::download::COPY;
use super::pull::describe_fault;
use crate::firmware::Firmware;

/// Six alkaline cells are all but empty here.
const LOW_MILLIVOLTS: u16 = 6700;
/// How long stray bytes are counted.
const LISTEN_SECONDS: u64 = 2;
const NEXT: &str = "`soarlet flash` downloads this build, and so do `run`, `test` and `deploy`";

/// Says what a brick runs, how good its line is, and what to do next. A brick that cannot be reached
/// is an error, which says the same. An agent that is running runs on.
pub fn diagnose(port: impl Port, firmware: &Firmware) -> Result<String, Error> {
    let is_serial = port.kind() == Kind::Serial;
    let mut contact = Contact::new(port)?;
    if firmware.board().line != Line::Tower {
        return Ok(on_a_wire(contact.resident(), firmware));
    }
    let (brick, advice) = match contact.resident() {
        Resident::Ours(identity) => ours(identity, firmware),
        Resident::OtherRelease { may_have_chunks } => (
            "the firmware of another release of soarlet".into(),
            match may_have_chunks {
                true => {
                    "`soarlet flash --replace` downloads this build, and erases the agent's chunks"
                }
                false => NEXT,
            },
        ),
        Resident::Other(found) => other(found),
    };
    let line = line(&mut contact)?;
    let tower = match is_serial {
        true => "tower:   keep its switch at short range; long range can burn it out\n",
        false => "",
    };
    Ok(format!(
        "brick:   {brick}\nline:    {line}\n{tower}to do:   {advice}\n"
    ))
}

fn on_a_wire(resident: Resident, firmware: &Firmware) -> String {
    let (board, advice) = match resident {
        Resident::Ours(identity) => ours(identity, firmware),
        _ => ("the firmware of another release of soarlet".into(), COPY),
    };
    format!("board:   {board}\nto do:   {advice}\n")
}

fn line(contact: &mut Contact<impl Port>) -> Result<String, Error> {
    let strays = contact.count_strays(Duration::from_secs(LISTEN_SECONDS))?;
    let quality = contact.quality();
    let echo = quality.echo_delay.map_or("no echo".into(), |delay| {
        format!("echo delay {} ms", delay.as_millis())
    });
    let advice = if strays > 0 { "; shade the tower" } else { "" };
    Ok(format!(
        "stray bytes {strays} in {LISTEN_SECONDS} s, {echo}, retries {}{advice}",
        quality.retries
    ))
}

fn other(found: Found) -> (String, &'static str) {
    match found {
        Found::Rom((major, minor)) => (format!("ROM only ({major}.{minor}), no firmware"), NEXT),
        Found::FastRom => ("ROM only, left at 4800 baud by a download".into(), NEXT),
        Found::Firmware(Some((major, minor))) => {
            (format!("foreign firmware ({major}.{minor})"), NEXT)
        }
        Found::Firmware(None) => ("foreign firmware, which gives no version".into(), NEXT),
        Found::BrickOs => (
            "foreign firmware (brickOS)".into(),
            "hold Prgm while switching off, to remove it; then run `soarlet flash`",
        ),
    }
}

fn ours(identity: Identity, firmware: &Firmware) -> (String, &'static str) {
    let is_current = identity.build_id == firmware.elf().build_id;
    let is_brick = firmware.board().line == Line::Tower;
    let build = if is_current { "this" } else { "another" };
    let state = match identity.fault {
        Some(code) => format!("stopped on {}", describe_fault(code)),
        None if identity.running => "running".to_owned(),
        None if identity.deployed && !is_brick => "deployed, and not running".to_owned(),
        None if identity.deployed => "deployed; Run starts it".to_owned(),
        None => "none deployed".to_owned(),
    };
    let (logbook, unpulled) = (identity.logbook, identity.unpulled_chunks());
    let agent = match identity.deployed {
        true => format!(
            "{state}\n         decisions {}, chunks {}, not pulled {unpulled}",
            logbook.decisions, logbook.chunks
        ),
        false => state,
    };
    let advice = match () {
        () if is_brick && identity.millivolts < LOW_MILLIVOLTS => {
            "the batteries are low: replace them"
        }
        () if unpulled > 0 => "`soarlet pull` saves its chunks",
        () if !is_current && is_brick => NEXT,
        () if !is_current => COPY,
        () if identity.fault.is_some() && identity.deployed => "deploy the agent again",
        () => "nothing",
    };
    let volts = f64::from(identity.millivolts) / 1000.0;
    let battery = if is_brick {
        format!("battery: {volts:.1} V\n")
    } else {
        String::new()
    };
    let id = identity.build_id;
    let brick = format!("soarlet's firmware, {build} build ({id:08x})\n{battery}agent:   {agent}");
    (brick, advice)
}
