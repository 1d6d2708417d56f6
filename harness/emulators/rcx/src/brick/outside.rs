//! The motors, the speaker, the pins and the infrared window, as the world around a brick has them.

use super::Brick;
use crate::line::{Format, Frame};
use crate::{Effort, Flash, Motor, Sign};

impl Brick {
    /// Motors A, B and C at this moment.
    pub fn motors(&self) -> [Motor; 3] {
        self.board.motors.map(|output| output.now)
    }

    /// What each motor has been given since the last call, by the widths of its pulses.
    pub fn take_efforts(&mut self) -> [Effort; 3] {
        let (now, outputs) = (self.board.now, self.board.motors.each_mut());
        outputs.map(|output| output.take_effort(now))
    }

    /// What each motor is being given. Power takes a fifth of a second to measure.
    pub fn steady_efforts(&self) -> Option<[Effort; 3]> {
        let [a, b, c] = self.board.motors.map(|it| it.steady_effort(self.board.now));
        Some([a?, b?, c?])
    }

    /// The hertz at which the speaker is sounding.
    pub fn tone(&self) -> Option<u64> {
        self.board.chip.tone()
    }

    /// The tones that it has begun, and the messages that a tower or a caller has been given, since
    /// the last call.
    pub fn take_signs(&mut self) -> Vec<Sign> {
        std::mem::take(&mut self.board.chip.signs)
    }

    /// The pins of port 6 that are outputs, and those of them that are high. They are the sensors'
    /// power, the speaker, the display's two lines and the infrared carrier.
    pub fn port_6(&self) -> (u8, u8) {
        self.board.chip.ports.outputs(6)
    }

    /// Whether the display's controller is switched on, whatever it shows.
    pub fn display_is_on(&self) -> bool {
        self.board.chip.lcd.is_on()
    }

    /// Whether a character is on its way out.
    pub fn is_sending(&self) -> bool {
        self.board.now < self.board.chip.sci.last_sent + Format::SLOW.frame_states()
    }

    /// What it has sent since the last call, for other bricks to [see](Brick::see). `epoch` is its
    /// own count of states at the moment that they share.
    pub fn take_flashes(&mut self, epoch: u64) -> Vec<Flash> {
        let frames = std::iter::from_fn(|| self.next_sent());
        frames.filter_map(|frame| Flash::of(frame, epoch)).collect()
    }

    /// Lets light fall on its receiver. Flashes that overlap garble each other.
    pub fn see(&mut self, flash: Flash, epoch: u64) {
        self.hear(flash.frame(epoch));
    }

    pub(super) fn next_sent(&mut self) -> Option<Frame> {
        let frame = self.board.chip.sci.sent.pop_front()?;
        if let Some(message) = self.listener.hear(frame.byte) {
            Sign::Message(message).add_to(&mut self.board.chip.signs);
        }
        Some(frame)
    }
}
