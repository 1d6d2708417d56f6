//! `soarlet brick`

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use soarlet::{Error, Status, bench};
use soarlet_rcx::{Adapter, Brick, Faults, ServeError, Server, Tower};

use crate::output::{print, tell};
use crate::panel::{Panel, describe};

#[derive(clap::Args)]
pub struct Args {
    /// Where to link the pseudo-terminal; give this path as the port
    #[arg(long, value_name = "PATH")]
    link: PathBuf,
    /// Run at N times real time
    #[arg(long, value_name = "N", default_value_t = 1.0)]
    speed: f64,
    /// Drop, corrupt or repeat one byte in N
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    faults: Option<u32>,
    /// Let the room's light give N stray bytes a second
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32).range(..=1000))]
    strays: u32,
    /// Let the adapter hold back what the tower hears, for so many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 0)]
    delay: u16,
    /// Let the adapter pause for so many milliseconds after each 64 bytes that it sends
    #[arg(long, value_name = "MS", default_value_t = 0)]
    pause: u16,
    /// Let the tower hear the brick only at 2400 baud
    #[arg(long)]
    slow_ear: bool,
    /// Seed the faults and the stray bytes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Let the line go dead after N bytes
    #[arg(long, value_name = "N")]
    die_after: Option<u64>,
    /// A ROM to run instead of the stand-in: your own dump, or a build of BrickBot/FOSS-RCX-ROM
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    /// Take keys, sensors, messages and the battery from standard input; `help` lists them
    #[arg(long)]
    panel: bool,
}

pub fn main(args: Args) -> Result<Status, Error> {
    let brick = match &args.rom {
        Some(path) => bench::brick_with_rom(path)?,
        None => Brick::new(),
    };
    let mut tower = Tower::serial(brick);
    tower.set_faults(Faults {
        die_after: args.die_after,
        strays: args.strays,
        slow_ear: args.slow_ear,
        adapter: Adapter {
            delay: Duration::from_millis(args.delay.into()),
            pause: Some((64, Duration::from_millis(args.pause.into()))),
            ..Adapter::default()
        },
        ..Faults::one_in(args.faults.unwrap_or(0), args.seed)
    });

    // Ending by a flag lets the server remove its link.
    let quit = Arc::new(AtomicBool::new(false));
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, quit.clone()).map_err(Error::target)?;
    }
    let (sender, lines) = mpsc::channel();
    if args.panel {
        thread::spawn(move || {
            let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
    }

    let mut server = Server::new(tower, &args.link, args.speed).map_err(failure)?;
    let link = args.link.display();
    tell(format_args!(
        "a brick is listening at {link}; Ctrl-C ends it"
    ));
    let mut panel = Panel::default();
    while !quit.load(Ordering::Relaxed) {
        let mut changes = String::new();
        let turn = server.turn(|change| changes += &describe(change));
        print(changes)?;
        turn.map_err(failure)?;
        if let Some(lag) = server.take_lag() {
            tell(format_args!(
                "warning: the brick has fallen {:.1} s behind real time at --speed {}, as this \
                 machine cannot keep up. A client may take it for silent",
                lag.as_secs_f64(),
                args.speed
            ));
        }
        if let Ok(line) = lines.try_recv() {
            panel
                .obey(&mut server, &String::from_utf8_lossy(&line))
                .map_err(failure)?;
        }
    }
    Ok(Status::Held)
}

fn failure(cause: ServeError) -> Error {
    match cause {
        ServeError::Pty(_) | ServeError::Stopped(_) => Error::target(cause),
        _ => Error::input(cause),
    }
}
