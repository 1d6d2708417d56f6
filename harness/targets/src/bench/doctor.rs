//! What a brick runs, in words.

use soarlet_agent::Fault;
use soarlet_link::{Identity, Port, Resident, examine};
use soarlet_model::Error;

use crate::firmware::Firmware;

/// Six alkaline cells are all but empty here.
const LOW_MILLIVOLTS: u16 = 6700;
const NEXT: &str = "`soarlet flash` downloads this build, and so do `run`, `test` and `deploy`";

/// Says what a brick runs and what to do next. A brick that cannot be reached is an error, which
/// says the same. Asking stops an agent that is running.
pub fn diagnose(port: impl Port, firmware: &Firmware) -> Result<String, Error> {
    let (found, advice) = match examine(port)? {
        Resident::Ours(identity) => return Ok(ours(identity, firmware.elf().build_id)),
        Resident::Rom(major, minor) => (format!("ROM only ({major}.{minor}), no firmware"), NEXT),
        Resident::Foreign(major, minor) => (format!("foreign firmware ({major}.{minor})"), NEXT),
        Resident::OtherRelease => ("the firmware of another release of soarlet".into(), NEXT),
        Resident::BrickOs => (
            "foreign firmware (brickOS)".into(),
            "hold Prgm while switching off, to remove it; then run `soarlet flash`",
        ),
    };
    Ok(format!("brick:   {found}\nto do:   {advice}\n"))
}

fn ours(identity: Identity, build_id: u32) -> String {
    let is_current = identity.build_id == build_id;
    let build = if is_current { "this" } else { "another" };
    let agent = match identity.fault.map(|code| (code, Fault::from_code(code))) {
        Some((code, Some(fault))) => format!("stopped on E{code}, {fault}"),
        Some((code, None)) => format!("stopped on E{code}, a failure of the firmware itself"),
        None if identity.deployed => "deployed; Run starts it".to_owned(),
        None => "none deployed".to_owned(),
    };
    let advice = match () {
        () if identity.millivolts < LOW_MILLIVOLTS => "the batteries are low: replace them",
        () if !is_current => NEXT,
        () if identity.fault.is_some() && identity.deployed => "deploy the agent again",
        () => "nothing",
    };
    format!(
        "brick:   soarlet's firmware, {build} build ({:08x})\n\
         battery: {:.1} V\n\
         agent:   {agent}\n\
         to do:   {advice}\n",
        identity.build_id,
        f64::from(identity.millivolts) / 1000.0,
    )
}
