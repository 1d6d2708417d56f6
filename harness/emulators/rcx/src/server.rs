//! A tower and brick in real time, for programs that want a serial port.

use crate::pty::Pty;
use crate::{Brick, Effort, Flash, Key, Motor, Screen, Sign, Stop, Tower};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const SPEEDS: std::ops::RangeInclusive<f64> = 0.01..=1000.0;
/// The most emulated time in one turn. A machine that cannot keep up loses the rest.
const LONGEST_TURN: Duration = Duration::from_millis(250);
/// A client that writes further ahead than this is made to wait.
const LONGEST_BACKLOG: Duration = Duration::from_secs(5);
/// The least wall-clock time between reports.
const REPORT_INTERVAL: Duration = Duration::from_millis(20);
/// Falling behind is reported once this much wall-clock time has been lost, and at most this often.
const NOTABLE_LAG: Duration = Duration::from_millis(100);
const LAG_INTERVAL: Duration = Duration::from_secs(10);
/// How long a key is held, in emulated time.
const KEY_PRESS: Duration = Duration::from_millis(100);
/// A motor's power is told again when it has changed by more than this.
const NOTABLE_POWER: f64 = 0.015;

/// Something that a person looking at the brick would see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// The display now shows this.
    Screen(Screen),
    /// Motors A, B and C now do this.
    Motors([Effort; 3]),
    /// It has sounded a tone or sent a message.
    Sign(Sign),
}

/// Why a [`Server`] could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum ServeError {
    /// The speed factor is out of range.
    #[error("the speed must be from {} to {}, and {speed} is not", SPEEDS.start(), SPEEDS.end())]
    Speed {
        /// The factor asked for.
        speed: f64,
    },
    /// The link's path holds something other than a link to a pseudo-terminal.
    #[error("{} is there already and is no link to a pseudo-terminal; name another path", .0.display())]
    Occupied(PathBuf),
    /// The link could not be made.
    #[error("cannot make the link {}: {}", .0.display(), .1)]
    Link(PathBuf, io::Error),
    /// The pseudo-terminal failed.
    #[error("the pseudo-terminal failed: {0}")]
    Pty(#[from] io::Error),
    /// The brick stopped.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

/// Serves a [`Tower`] on a pseudo-terminal. Dropping it removes its link.
pub struct Server {
    tower: Tower,
    pty: Pty,
    speed: f64,
    last_turn: Instant,
    last_report: Instant,
    screen: Screen,
    motors: [Effort; 3],
    /// Someone has pressed On-Off to switch it off.
    is_left_off: bool,
    lag: Lag,
}

/// How far the brick's clock has fallen behind the wall's.
#[derive(Default)]
struct Lag {
    lost: Duration,
    told: Option<Instant>,
}

impl Server {
    /// Opens a pseudo-terminal and makes `link` a symbolic link to it. Emulated time will pass
    /// `speed` times as fast as the wall clock's. The ROM's loader does not switch off when idle,
    /// since nobody is there to press On-Off. For the same reason firmware that has switched itself
    /// off is switched on again when a client writes.
    pub fn new(mut tower: Tower, link: &Path, speed: f64) -> Result<Self, ServeError> {
        if !SPEEDS.contains(&speed) {
            return Err(ServeError::Speed { speed });
        }
        let mut pty = Pty::open()?;
        pty.link_at(link).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => ServeError::Occupied(link.into()),
            _ => ServeError::Link(link.into(), error),
        })?;
        tower.brick_mut().stay_on();
        Ok(Self {
            tower,
            pty,
            speed,
            last_turn: Instant::now(),
            last_report: Instant::now(),
            screen: Screen::default(),
            motors: [Effort {
                motor: Motor::Off,
                power: 1.0,
            }; 3],
            is_left_off: false,
            lag: Lag::default(),
        })
    }

    /// The brick, to look at or to change its inputs between turns.
    pub fn brick_mut(&mut self) -> &mut Brick {
        self.tower.brick_mut()
    }

    /// Presses a key and lets go. The brick does not wait for the wall clock meanwhile.
    pub fn press(&mut self, key: Key) -> Result<(), ServeError> {
        if key == Key::OnOff {
            self.is_left_off = !self.tower.brick().is_off();
        }
        for pressed in [true, false] {
            self.tower.brick_mut().set_key(key, pressed);
            self.tower.wait(KEY_PRESS)?;
        }
        Ok(())
    }

    /// The wall-clock time by which the brick has fallen behind its speed since this last gave any.
    /// It gives none for ten seconds after that.
    pub fn take_lag(&mut self) -> Option<Duration> {
        let Lag { lost, told } = &mut self.lag;
        let is_due = *lost >= NOTABLE_LAG && told.is_none_or(|it| it.elapsed() >= LAG_INTERVAL);
        is_due.then(|| {
            *told = Some(Instant::now());
            std::mem::take(lost)
        })
    }

    /// Lets emulated time pass without the wall clock.
    pub fn wait(&mut self, duration: Duration) -> Result<(), ServeError> {
        Ok(self.tower.wait(duration)?)
    }

    /// Sends the brick a message as a remote control would, and waits until it is over.
    pub fn send_message(&mut self, message: u8) -> Result<(), ServeError> {
        let (now, brick) = (self.tower.brick().states(), self.tower.brick_mut());
        Flash::message(message, 0).for_each(|flash| brick.see(flash, now));
        self.wait(KEY_PRESS)
    }

    /// Serves for a few milliseconds.
    pub fn turn(&mut self, mut report: impl FnMut(Change)) -> Result<(), ServeError> {
        let pause = Duration::from_millis(if self.tower.is_awake() { 1 } else { 10 });
        let pause = pause.min(LONGEST_TURN.div_f64(2.0 * self.speed));
        let pause = pause.saturating_sub(self.last_turn.elapsed());
        let mut buffer = [0; 1024];
        let written = match self.tower.backlog() < LONGEST_BACKLOG {
            true => self.pty.read(&mut buffer, pause)?,
            false => {
                std::thread::sleep(pause);
                0
            }
        };
        let format = self.pty.format(written > 0)?;

        let now = Instant::now();
        let owed = (now - self.last_turn).mul_f64(self.speed);
        self.lag.lost += owed.saturating_sub(LONGEST_TURN).div_f64(self.speed);
        self.last_turn = now;
        self.tower.wait(owed.min(LONGEST_TURN))?;
        if written > 0 && self.tower.brick().is_off() && !self.is_left_off {
            self.press(Key::OnOff)?;
        }
        self.tower.set_format(format);
        self.tower.enqueue(&buffer[..written]);
        while let heard @ 1.. = self.tower.read(&mut buffer, Duration::ZERO)? {
            self.pty.write(&buffer[..heard])?;
        }

        if now - self.last_report >= REPORT_INTERVAL {
            self.last_report = now;
            let brick = self.tower.brick();
            if std::mem::replace(&mut self.screen, brick.screen()) != self.screen {
                report(Change::Screen(self.screen));
            }
            let differs = |(now, told): (&Effort, &Effort)| {
                now.motor != told.motor || (now.power - told.power).abs() > NOTABLE_POWER
            };
            let efforts = brick.steady_efforts();
            if let Some(efforts) = efforts.filter(|it| it.iter().zip(&self.motors).any(differs)) {
                self.motors = efforts;
                report(Change::Motors(efforts));
            }
            let signs = self.tower.brick_mut().take_signs();
            signs.into_iter().map(Change::Sign).for_each(report);
        }
        Ok(())
    }
}
