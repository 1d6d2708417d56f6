//! `soarlet pull`

use std::path::PathBuf;

use soarlet::bench::Deployment;
use soarlet::output::{kind, save_chunks};
use soarlet::targets::TargetName;
use soarlet::{Error, Scenario, Status};

use crate::options::Bench;
use crate::output::{print, tell};
use crate::tower::open;

#[derive(clap::Args)]
pub struct Args {
    /// The rule file (.soar) or scenario (.toml) that was deployed
    agent: PathBuf,
    /// The tower's device, such as /dev/ttyUSB0 or /dev/usb/legousbtower0
    #[arg(long, value_name = "DEV")]
    port: PathBuf,
    /// Save the learned rules as Soar source
    #[arg(long, value_name = "FILE")]
    chunks: Option<PathBuf>,
    #[command(flatten)]
    bench: Bench,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let scenario = Scenario::load(&args.agent)?;
    let firmwares = args.bench.firmwares(&[TargetName::Serial])?;
    let firmware = firmwares.get(TargetName::Serial)?;
    let mut outputs = args.bench.outputs(scenario.files());
    let output = outputs.optional(args.chunks.as_deref(), &kind::CHUNKS)?;
    let deployment = Deployment::new(&scenario, &firmware, [true; 3])?;

    let mut pull = deployment.pull(open(&args.port, firmware.board())?)?;
    if pull.is_edited {
        tell(format_args!(
            "warning: {} has been edited since it was deployed. The chunks are of the rules as they \
             were then",
            args.agent.display()
        ));
    }
    let chunks = pull.chunks();
    let fate = match output {
        Some(output) => {
            tell(save_chunks(output, &chunks)?.unwrap_or_default());
            pull.mark_saved()?;
            ", saved"
        }
        None => "; --chunks FILE saves them",
    };
    let state = match pull.fault() {
        Some(fault) => format!("stopped on {fault}"),
        None if pull.was_running => "stopped to be read; Run lets it go on".to_owned(),
        None => "stopped".to_owned(),
    };
    print(format_args!(
        "agent:     {state}\ndecisions: {}\nchunks:    {}{}\nworking memory:\n",
        pull.decisions(),
        chunks.len(),
        if chunks.is_empty() { "" } else { fate },
    ))?;
    let elements = pull.into_working_memory().into_iter();
    print(String::from_iter(elements.map(|it| format!("  {it}\n"))))?;
    Ok(Status::Held)
}
