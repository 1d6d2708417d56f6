//! Several bricks that share the runs of a suite.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use soarlet_link::{Link, Port};
use soarlet_model::text::indented;
use soarlet_model::{Error, Provenance};

use super::Download;
use crate::firmware::Firmware;

/// The way to any brick.
pub type Tower = Box<dyn Port + Send>;

/// A place on the bench.
pub struct Station {
    /// What results call it.
    pub name: String,
    /// Its tower, or why that could not be opened.
    pub tower: Result<Tower, Error>,
    /// How its brick gets the firmware.
    pub download: Download,
}

/// Nothing is sent to a brick before it is first needed.
enum Connection {
    Unused(Result<Tower, Error>, Download),
    Open(Box<Link<Tower>>),
}

struct Brick {
    name: String,
    /// How long its line has been in use.
    line_time: Duration,
    connection: Connection,
}

struct Roster {
    idle: Vec<Brick>,
    at_work: usize,
    /// A failure stays, so that a suite does not wait for a dead link again in each scenario.
    failed: Vec<(String, Error)>,
}

/// Lends each run the idle brick that has worked least.
pub(crate) struct Bricks {
    firmware: Firmware,
    roster: Mutex<Roster>,
    changed: Condvar,
}

impl Bricks {
    pub fn new(stations: Vec<Station>, firmware: Firmware) -> Self {
        let brick = |station: Station| Brick {
            name: station.name,
            line_time: Duration::ZERO,
            connection: Connection::Unused(station.tower, station.download),
        };
        let roster = Roster {
            idle: stations.into_iter().map(brick).collect(),
            at_work: 0,
            failed: Vec::new(),
        };
        Self {
            firmware,
            roster: Mutex::new(roster),
            changed: Condvar::new(),
        }
    }

    /// Does `work` on a brick. If the line to that one fails, it does it again on another.
    pub fn lend<T>(
        &self,
        mut work: impl FnMut(&mut Link<Tower>) -> Result<T, Error>,
    ) -> Result<(T, Provenance), Error> {
        let mut taken_over = Vec::new();
        loop {
            let (brick, _loan) = (self.take()?, Loan(self));
            let cause = match self.connect(brick.connection) {
                Err(cause) => cause,
                Ok((mut link, since)) => match work(&mut link) {
                    Err(cause) if link.is_broken() => cause,
                    result => {
                        let provenance = Provenance {
                            port: brick.name.clone(),
                            build_id: link.identity().build_id,
                            millivolts: link.identity().millivolts,
                            taken_over,
                        };
                        self.roster().idle.push(Brick {
                            name: brick.name,
                            line_time: brick.line_time + (link.port().now() - since),
                            connection: Connection::Open(link),
                        });
                        return result.map(|done| (done, provenance));
                    }
                },
            };
            taken_over.push((brick.name.clone(), cause.to_string()));
            self.roster().failed.push((brick.name, cause));
        }
    }

    fn roster(&self) -> MutexGuard<'_, Roster> {
        self.roster.lock().expect("nothing panics with the roster")
    }

    /// Waits for an idle brick, unless all have failed.
    fn take(&self) -> Result<Brick, Error> {
        let must_wait = |roster: &mut Roster| roster.idle.is_empty() && roster.at_work > 0;
        let roster = self.changed.wait_while(self.roster(), must_wait);
        let mut roster = roster.expect("nothing panics with the roster");
        let least_worked = (0..roster.idle.len()).min_by_key(|&it| roster.idle[it].line_time);
        match (least_worked, &roster.failed[..]) {
            (Some(index), _) => {
                roster.at_work += 1;
                Ok(roster.idle.remove(index))
            }
            (None, [(_, cause)]) => Err(cause.clone()),
            (None, failed) => {
                let each = |(name, cause): &(String, Error)| format!("{name}: {cause}\n");
                let causes = indented(&String::from_iter(failed.iter().map(each)), "  ");
                Err(Error::target(format_args!(
                    "no brick is left\n{}",
                    causes.trim_end()
                )))
            }
        }
    }

    /// The link, and the time on its port before any download.
    fn connect(&self, connection: Connection) -> Result<(Box<Link<Tower>>, Duration), Error> {
        match connection {
            Connection::Open(link) => {
                let now = link.port().now();
                Ok((link, now))
            }
            Connection::Unused(tower, download) => {
                let tower = tower?;
                let now = tower.now();
                Ok((download.connect(tower, &self.firmware)?.into(), now))
            }
        }
    }
}

/// Wakes those who wait for a brick, also if the work on it panics.
struct Loan<'a>(&'a Bricks);

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.0.roster().at_work -= 1;
        self.0.changed.notify_all();
    }
}
