//! The brick as its user sees it. `run` holds what happens as time passes.

mod outside;
mod run;

use crate::board::{Board, ROM_BYTES};
use crate::chip::BATTERY_CHANNEL;
use crate::infrared::Listener;
use crate::line::Frame;
use crate::rom::{self, IMAGE_BYTES, IMAGE_START, Rom};
use crate::stack::StackWatch;
use crate::time::{NEVER, after};
use crate::{Cause, Cpu, Key, Observer, Screen, Sensor, Stop};
use run::Mode;
use std::any::Any;

const FRESH_MILLIVOLTS: u16 = 9000;

/// An image that the brick cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    /// A firmware image of this many bytes.
    #[error("the firmware is {0} bytes long, and the ROM's loader has room for {IMAGE_BYTES}")]
    FirmwareTooLarge(usize),
    /// A ROM dump of this many bytes.
    #[error("a ROM dump must be the {ROM_BYTES} raw bytes at 0000-3fff, and this has {0}")]
    RomSize(usize),
}

/// An emulated RCX.
pub struct Brick {
    cpu: Cpu,
    board: Box<Board>,
    /// `None` with an owner's dump, which needs no help.
    rom: Option<Rom>,
    mode: Mode,
    /// The last instruction wrote CCR, so one more must run before any interrupt.
    interrupts_deferred: bool,
    /// The address of the last instruction that ran.
    last_pc: u16,
    /// Where and when the latest interrupt came.
    interrupted: Option<(u16, u64)>,
    stack: StackWatch,
    hang_limit: u64,
    /// States awake since the character that started at `busy_since`.
    busy: u64,
    busy_since: u64,
    symbols: Vec<(u16, u16, String)>,
    observer: Option<Box<dyn Observer>>,
    breakpoints: Vec<u16>,
    /// The last instruction was a call or a return that led to a breakpoint.
    at_breakpoint: bool,
    listener: Listener,
    stop: Option<Stop>,
}

impl Default for Brick {
    fn default() -> Self {
        Self::new()
    }
}

impl Brick {
    /// A brick without firmware, switched on and listening in the ROM's loader.
    pub fn new() -> Self {
        let mut brick = Self::power_up(&rom::image());
        brick.rom = Some(Rom::listening(&mut brick.cpu, &mut brick.board));
        brick.mode = Mode::Loader;
        brick
    }

    /// A brick that runs a dump of LEGO's own ROM, from reset.
    pub fn with_rom(dump: &[u8]) -> Result<Self, ImageError> {
        let dump = dump.try_into().or(Err(ImageError::RomSize(dump.len())))?;
        Ok(Self::power_up(dump))
    }

    /// A brick about to run `image`, as the ROM leaves it after a download with entry point 8000.
    pub fn boot(image: &[u8]) -> Result<Self, ImageError> {
        if image.len() > IMAGE_BYTES {
            return Err(ImageError::FirmwareTooLarge(image.len()));
        }
        let mut brick = Self::new();
        brick.write_memory(IMAGE_START, image);
        rom::enter_image(&mut brick.cpu, &mut brick.board);
        brick.mode = Mode::Running;
        brick.reset_lowest_stack();
        Ok(brick)
    }

    fn power_up(rom: &[u8; ROM_BYTES]) -> Self {
        let mut brick = Self {
            cpu: Cpu::default(),
            board: Box::new(Board::new(rom)),
            rom: None,
            mode: Mode::Running,
            interrupts_deferred: false,
            last_pc: 0,
            interrupted: None,
            stack: StackWatch::default(),
            hang_limit: NEVER,
            busy: 0,
            busy_since: 0,
            symbols: Vec::new(),
            observer: None,
            breakpoints: Vec::new(),
            at_breakpoint: false,
            listener: Listener::default(),
            stop: None,
        };
        brick.reset();
        brick.reset_lowest_stack();
        brick.set_battery(FRESH_MILLIVOLTS);
        brick.board.set_register(rom::WARM_START, 1);
        brick
    }

    /// Lets `states` pass. The last instruction may end a little after them.
    pub fn run(&mut self, states: u64) -> Result<(), Stop> {
        self.run_until(after(self.states(), states), false)
    }

    /// Runs until the brick starts to send a byte, but for no more than `states`. Bytes that it sent
    /// earlier come first.
    pub fn run_until_sent(&mut self, states: u64) -> Result<Option<u8>, Stop> {
        let frame = self.run_until_frame(after(self.states(), states))?;
        Ok(frame.map(|frame| frame.byte))
    }

    /// Runs until a call or a return leads to one of `addresses`, and tells which, but for no more
    /// than `states`.
    pub fn run_until_reached(
        &mut self,
        addresses: &[u16],
        states: u64,
    ) -> Result<Option<u16>, Stop> {
        self.breakpoints.extend(addresses);
        let result = self.run(states);
        self.breakpoints.clear();
        let reached = std::mem::take(&mut self.at_breakpoint);
        result.map(|()| reached.then_some(self.cpu.pc))
    }

    pub(crate) fn run_until_frame(&mut self, deadline: u64) -> Result<Option<Frame>, Stop> {
        self.run_until(deadline, true)?;
        Ok(self.next_sent())
    }

    pub(crate) fn hear(&mut self, frame: Frame) {
        self.board.chip.sci.receiver.shine(frame);
    }

    /// The states that have passed since the brick was made, asleep or awake.
    pub fn states(&self) -> u64 {
        self.board.now
    }

    /// The CPU's registers.
    pub fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    /// The CPU's registers, to set up a call or another entry point after [`Brick::boot`].
    pub fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    /// ROM and RAM by address. Holes and registers show as zeros.
    pub fn memory(&self) -> &[u8; 0x10000] {
        &self.board.memory
    }

    /// Changes memory without a bus cycle, so that neither motors nor registers notice.
    pub fn write_memory(&mut self, address: u16, bytes: &[u8]) {
        let memory = &mut self.board.memory[usize::from(address)..];
        memory.iter_mut().zip(bytes).for_each(|(m, &b)| *m = b);
    }

    /// Sets what a sensor port reads while its power is off, from 0 to 1023. Powered or with
    /// nothing on it, it reads 1023.
    pub fn set_sensor(&mut self, sensor: Sensor, reading: u16) {
        let now = self.states();
        self.board.chip.set_analog(sensor.channel(), reading, now);
    }

    /// Whether a port is supplying an active sensor at this moment.
    pub fn sensor_powered(&self, sensor: Sensor) -> bool {
        self.board.chip.ports.sensor_powered(sensor.channel())
    }

    /// Sets the battery's voltage, which starts at 9,000 mV.
    pub fn set_battery(&mut self, millivolts: u16) {
        let reading = (u32::from(millivolts) * 1560 + 43988 / 2) / 43988;
        let now = self.states();
        let chip = &mut self.board.chip;
        chip.set_analog(BATTERY_CHANNEL, reading as u16, now);
    }

    /// Presses or releases a key. It does not bounce.
    pub fn set_key(&mut self, key: Key, pressed: bool) {
        self.board.chip.ports.set_key(key, pressed);
    }

    /// What the display shows.
    pub fn screen(&self) -> Screen {
        self.board.chip.lcd.screen()
    }

    /// Whether the brick is switched off, that is, in standby.
    pub fn is_off(&self) -> bool {
        self.mode == Mode::Standby
    }

    /// Whether the stand-in ROM's loader has control, and no firmware.
    pub fn in_loader(&self) -> bool {
        self.mode == Mode::Loader
    }

    /// Keeps the stand-in ROM's loader from switching off after 15 idle minutes.
    #[cfg(unix)]
    pub(crate) fn stay_on(&mut self) {
        if let Some(rom) = &mut self.rom {
            rom.stay_on = true;
        }
    }

    /// Gives the address, size and name of each function, so that a [`Stop`] can name one.
    pub fn set_symbols(&mut self, symbols: impl IntoIterator<Item = (u16, u16, String)>) {
        self.symbols = symbols.into_iter().collect();
    }

    /// Stops the brick if its stack pointer goes below `floor`.
    pub fn set_stack_floor(&mut self, floor: u16) {
        self.stack.set_floor(floor);
    }

    /// The lowest value of the stack pointer since [`Brick::reset_lowest_stack`], or the start.
    pub fn lowest_stack(&self) -> u16 {
        self.stack.lowest()
    }

    /// Starts a new measurement of [`Brick::lowest_stack`] from the present stack pointer.
    pub fn reset_lowest_stack(&mut self) {
        self.stack.reset(self.cpu.sp());
    }

    /// Stops the brick as hung once it has been awake for `states`, from now or from the last byte
    /// it sent. There is no limit at first, since firmware need not be talkative.
    pub fn set_hang_limit(&mut self, states: Option<u64>) {
        (self.hang_limit, self.busy) = (states.unwrap_or(NEVER), 0);
    }

    /// Where the brick is now, as a hang: for a caller that has given up waiting for it.
    pub fn as_hung(&self) -> Stop {
        let hung = || self.describe(Cause::Hang, self.busy_at());
        self.stop.clone().unwrap_or_else(hung)
    }

    /// Has `observer` told of each step from now on, in place of any other.
    pub fn observe(&mut self, observer: impl Observer) {
        self.observer = Some(Box::new(observer));
    }

    /// The observer, if there is one and it is a `T`.
    pub fn observer<T: Observer>(&mut self) -> Option<&mut T> {
        (self.observer.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    fn describe(&self, cause: Cause, address: u16) -> Stop {
        let holds = |symbol: &&(u16, u16, String)| address.wrapping_sub(symbol.0) < symbol.1;
        let words = [address, address.wrapping_add(2)].map(|at| self.board.word(at));
        Stop {
            cause,
            address,
            function: self.symbols.iter().find(holds).map(|s| s.2.clone()),
            instruction: soarlet_h8::disassemble(words).map(|(text, _)| text),
            cpu: self.cpu.clone(),
            states: self.states(),
        }
    }
}
