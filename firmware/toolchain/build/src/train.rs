//! Makes the profile by which the RCX firmware is tuned.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use soarlet_lower::Probes;

use crate::tuning::TRAINING;
use crate::{Error, root};

/// Where it is kept, from the root of the checkout.
pub const PROFILE: &str = "firmware/toolchain/build/src/rcx.profile";

/// Runs the scenarios on an image, in a process of their own: the harness embeds the images, so the
/// builder cannot be linked with it.
pub fn profile(elf: &Path, probes: &Probes) -> Result<String, Error> {
    let output = Command::new(env!("CARGO"))
        .current_dir(root())
        .args(["run", "--quiet", "--package", "soarlet-targets"])
        .args(["--example", "steps", "--"])
        .arg(elf)
        .args(TRAINING)
        .stderr(Stdio::inherit())
        .output()?;
    if !output.status.success() {
        return Err("cannot run the scenarios that the firmware is trained on".into());
    }
    let mut steps = BTreeMap::new();
    for line in str::from_utf8(&output.stdout)?.lines() {
        if let [from, to, times] = Vec::from_iter(line.split(' '))[..] {
            let share = times.parse::<f32>()? / TRAINING.len() as f32;
            *steps.entry((from.parse()?, to.parse()?)).or_default() += share;
        }
    }
    Ok(probes.profile(&steps))
}
