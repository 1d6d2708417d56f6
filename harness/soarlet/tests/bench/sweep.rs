//! Seeded lines with stray light, delay and loss together, under every command that uses a line.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use rstest::rstest;
use soarlet::bench::{self, Deployment, Download, Flashed, RcxPort, diagnose};
use soarlet::targets::{Native, Rig};
use soarlet::{Error, Status};
use soarlet_link::{Firmware, Port, Speed};
use soarlet_rcx::{Adapter, Brick, Faults};

use crate::support::{BUMPER, Desk, agent, benchmark, firmware, run};

const BRICKOS: &str = "/usr/lib/brickos/brickOS.srec";

/// How often each command succeeded and failed.
type Tally = BTreeMap<&'static str, [u32; 2]>;

struct Room {
    desk: Desk,
    faults: Faults,
    random: fastrand::Rng,
    seed: u64,
}

impl Room {
    fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let ms = Duration::from_millis;
        let is_usb = random.u8(..6) == 0;
        let faults = Faults {
            echo: random.bool(),
            strays: random.u32(1..=4),
            slow_ear: random.u8(..8) == 0,
            adapter: Adapter {
                delay: ms(random.u64(1..=if is_usb { 100 } else { 400 })),
                batch: ms(random.u64(..=32)),
                pause: (!is_usb && random.u8(..8) == 0).then_some((64, ms(60))),
            },
            ..Faults::one_in(500 << random.u8(..5), seed)
        };
        let tower = if is_usb {
            RcxPort::usb
        } else {
            RcxPort::serial
        };
        let desk = match random.bool() {
            true => Desk::resident(tower),
            false => Desk::new(tower(Brick::new())),
        };
        desk.state().port.set_faults(faults);
        Self {
            desk,
            faults,
            random,
            seed,
        }
    }

    fn download(&mut self) -> Download {
        Download {
            speed: [Speed::Slow, Speed::Fast][usize::from(self.random.u8(..4) > 0)],
            ..Download::default()
        }
    }

    /// Runs a command. One time in four the line dies within `seconds`, and comes back afterwards.
    fn command<T>(
        &mut self,
        (name, seconds): (&'static str, u64),
        tally: &mut Tally,
        command: impl FnOnce(Desk, Download) -> Result<T, Error>,
    ) -> Option<T> {
        let death = self.desk.now() + Duration::from_millis(self.random.u64(..1000 * seconds));
        let dead = Faults {
            die_after: Some(0),
            ..self.faults
        };
        let may_die = self.random.u8(..4) == 0;
        self.desk.state().death = may_die.then_some((death, dead));
        let result = command(self.desk.clone(), self.download());
        let has_died = may_die && self.desk.state().death.take().is_none();
        self.faults.seed = self.random.u64(..);
        self.desk.state().port.set_faults(self.faults);

        let context = format!("seed {}, {name}", self.seed);
        if let Err(error) = &result {
            assert_eq!(error.status(), Status::TargetFailed, "{context}: {error}");
            assert!(
                !error.to_string().contains("stopped at"),
                "{context}: {error}"
            );
            if !has_died {
                println!("{context}, {:?}: {error}", self.faults);
            }
        }
        if !has_died {
            tally.entry(name).or_default()[usize::from(result.is_err())] += 1;
        }
        result.ok()
    }

    /// `doctor` must reach the brick over the same poor line, and say what it runs.
    fn assert_reachable(&self) {
        let seed = self.seed;
        let finding = diagnose(self.desk.clone(), &firmware());
        let in_loader = self.desk.state().port.brick().in_loader();
        let finding = finding.unwrap_or_else(|error| {
            panic!(
                "seed {seed}, in the ROM: {in_loader}, {:?}: {error}",
                self.faults
            )
        });
        assert_eq!(finding.contains("ROM only"), in_loader, "seed {seed}");
        if finding.contains("firmware, this build") {
            self.assert_runs_ours();
        }
    }

    fn assert_runs_ours(&self) {
        let elf = soarlet_elf::Firmware::parse(soarlet_images::RCX).unwrap();
        let (state, right) = (self.desk.state(), Desk::resident(RcxPort::serial));
        // Its start-up code is still moving functions to their places.
        right.state().port.wait(Duration::from_millis(100)).unwrap();
        for function in elf.functions() {
            let range = function.address as usize..(function.address + function.size) as usize;
            let right = &right.state().port.brick().memory()[range.clone()].to_vec();
            let held = &state.port.brick().memory()[range];
            assert_eq!(held, right, "seed {}: {}", self.seed, function.name);
        }
        assert!(!state.port.brick().in_loader(), "seed {}", self.seed);
    }
}

fn visit(seed: u64, tally: &mut Tally) {
    let (mut room, ours) = (Room::new(seed), bench::image(None).unwrap());
    room.command(("doctor", 3), tally, |desk, _| diagnose(desk, &firmware()));
    room.assert_reachable();

    let flash = |desk, download| bench::flash(desk, &ours, download, seed.is_multiple_of(3));
    if room.command(("flash", 80), tally, flash).is_some() {
        room.assert_runs_ours();
    }
    room.assert_reachable();

    let mut follower = benchmark("follower");
    follower.decisions = 30;
    let expected = run(&Native, &follower);
    room.command(("run", 30), tally, |desk, _| {
        let (trace, ending) = run(&desk.target(Rig::default()), &follower);
        assert!(expected.0.starts_with(&trace), "seed {seed}");
        assert!(ending.is_err() || (&trace, &ending) == (&expected.0, &expected.1));
        ending
    });
    room.assert_reachable();

    let deployment = Deployment::new(&agent(BUMPER), &firmware(), [true; 3]).unwrap();
    let deploy = |desk, download| deployment.send(desk, download);
    if room.command(("deploy", 20), tally, deploy).is_some() {
        let image = deployment.into_twin().image().unwrap();
        let bytes = Vec::from_iter(image.words.iter().flat_map(|word| word.to_be_bytes()));
        let state = room.desk.state();
        let heap = &state.port.brick().memory()[image.start.into()..];
        assert!(heap.starts_with(&bytes), "seed {seed}");
    }
    room.assert_reachable();

    let brickos = Firmware::parse(&std::fs::read(BRICKOS).unwrap()).unwrap();
    let flash = |desk, download| bench::flash(desk, &brickos, download, false);
    if let Some(flashed) = room.command(("flash brickOS", 50), tally, flash) {
        // Its code comes first, and it does not write to that.
        let code = &brickos.image().bytes()[..8000];
        let is_held = room.desk.state().port.brick().memory()[0x8000..].starts_with(code);
        assert!(is_held && flashed != Flashed::Resident, "seed {seed}");
    }
    room.assert_reachable();
}

/// A command may fail on a line that lives, if it says so, but not often.
fn sweep(seeds: std::ops::Range<u64>) {
    let mut tally = Tally::new();
    let fails = |&seed: &u64| catch_unwind(AssertUnwindSafe(|| visit(seed, &mut tally))).is_err();
    let wrong = Vec::from_iter(seeds.filter(fails));
    println!("[succeeded, failed] on a live line: {tally:?}");
    assert!(wrong.is_empty(), "seeds {wrong:?}");
    assert!(tally.values().all(|[good, bad]| *bad <= good / 50));
}

#[test]
fn a_few_poor_lines() {
    sweep(0..4);
}

#[rstest]
#[ignore = "takes minutes"]
fn a_thousand_poor_lines(#[values(0, 250, 500, 750)] first: u64) {
    sweep(first..first + 250);
}
