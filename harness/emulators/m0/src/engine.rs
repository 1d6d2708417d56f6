//! Unicorn, set up as the board: its processor, its memory map and its hooks.

use std::ops::Range;

use unicorn_engine::{
    Arch, ArmCpuModel, HookType, MemType, Mode, Prot, RegisterARM, TlbEntry, TlbType, Unicorn,
    uc_error,
};

use crate::device::{self, Device};
use crate::meter::Meter;
use crate::{Cause, Observer, Registers};

pub const FLASH: Range<u32> = 0..0x8000;
pub const RAM: Range<u32> = 0x8000..0x1_0000;
const DEVICE: Range<u32> = device::ADDRESS..device::ADDRESS + 0x1000;

pub type Engine<O> = Unicorn<'static, State<O>>;

/// What the hooks work on.
pub struct State<O> {
    pub meter: Meter<O>,
    pub device: Device,
    /// No block begins once the cycles have reached this.
    pub deadline: u64,
    pub trouble: Option<Trouble>,
}

/// Why a hook stopped the engine, other than the deadline.
#[derive(Clone, Copy)]
pub enum Trouble {
    /// The instruction at the PC failed.
    Access(Cause),
    /// The block that has just ended did wrong.
    Behind(Cause),
    /// The block at the PC has an instruction that must not run, at this address.
    Ahead(Cause, u32),
}

pub fn new<O: Observer>(state: State<O>, flash: &[u8], sp: u32) -> Result<Engine<O>, uc_error> {
    // `Mode::MCLASS` would override the model with a Cortex-M33.
    let mut engine = Unicorn::new_with_data(Arch::ARM, Mode::THUMB, state)?;
    engine.ctl_set_cpu_model(ArmCpuModel::CORTEX_M0.into())?;
    for (region, right) in [(FLASH, Prot::EXEC), (RAM, Prot::WRITE)] {
        engine.mem_map(region.start.into(), region.len() as u64, Prot::READ | right)?;
    }
    let (read, write) = (Some(read_device), Some(write_device));
    engine.mmio_map(DEVICE.start.into(), DEVICE.len() as u64, read, write)?;
    engine.mem_write(FLASH.start.into(), flash)?;
    engine.reg_write(RegisterARM::SP, sp.into())?;

    // The processor's own map lets RAM hold code, so each store would search for code to discard.
    engine.ctl_set_tlb_type(TlbType::VIRTUAL)?;
    engine.add_tlb_hook(0, u64::MAX, |_, paddr, access| {
        let perms = match access == MemType::FETCH || paddr < FLASH.end.into() {
            true => Prot::ALL,
            false => Prot::READ | Prot::WRITE,
        };
        Some(TlbEntry { paddr, perms })
    })?;
    engine.add_block_hook(FLASH.start.into(), (FLASH.end - 1).into(), on_block)?;
    engine.add_mem_hook(HookType::MEM_INVALID, 0, u64::MAX, on_bad_access)?;
    let ram = (RAM.start.into(), (RAM.end - 1).into());
    let [reads, writes] = engine.get_data().meter.observer.watches();
    if reads {
        engine.add_mem_hook(
            HookType::MEM_READ,
            ram.0,
            ram.1,
            |engine, _, address, _, _| {
                engine.get_data_mut().meter.observer.read(address as u32);
                true
            },
        )?;
    }
    if writes {
        engine.add_mem_hook(
            HookType::MEM_WRITE,
            ram.0,
            ram.1,
            |engine, _, address, _, _| {
                let pc = register(engine, RegisterARM::PC);
                engine
                    .get_data_mut()
                    .meter
                    .observer
                    .wrote(address as u32, pc);
                true
            },
        )?;
    }
    // No other exception is left: `svc` and the like never get to run.
    engine.add_intr_hook(|engine, _| halt(engine, Trouble::Access(Cause::Unaligned)))?;
    Ok(engine)
}

fn on_block<O: Observer>(engine: &mut Unicorn<State<O>>, address: u64, size: u32) {
    let start = address as u32;
    if let Err(cause) = end_block(engine, start) {
        return halt(engine, Trouble::Behind(cause));
    }
    let state = engine.get_data_mut();
    if state.meter.cycles >= state.deadline {
        stop(engine);
    } else if let Err((cause, address)) = state.meter.begin(start, start + size) {
        halt(engine, Trouble::Ahead(cause, address));
    }
}

#[inline(always)]
pub fn end_block<O: Observer>(engine: &mut Unicorn<State<O>>, next_pc: u32) -> Result<(), Cause> {
    // Reading a register is slow, and most blocks' instructions tell the stack pointer.
    let sp = engine.get_data().meter.sp_at_end();
    let sp = sp.unwrap_or_else(|| register(engine, RegisterARM::SP));
    engine.get_data_mut().meter.end(next_pc, sp)
}

fn on_bad_access<O>(
    engine: &mut Unicorn<State<O>>,
    kind: MemType,
    address: u64,
    _size: usize,
    _value: i64,
) -> bool {
    let cause = match kind {
        MemType::WRITE_PROT => Cause::WriteToFlash(address as u32),
        _ => Cause::Hole(address as u32),
    };
    halt(engine, Trouble::Access(cause));
    false
}

fn read_device<O>(engine: &mut Unicorn<State<O>>, offset: u64, _size: usize) -> u64 {
    let state = engine.get_data_mut();
    let value = state.device.read(offset, state.meter.cycles);
    if value.is_none() {
        no_register(engine, offset);
    }
    value.unwrap_or(0).into()
}

fn write_device<O>(engine: &mut Unicorn<State<O>>, offset: u64, _size: usize, value: u64) {
    let device = &mut engine.get_data_mut().device;
    if device.write(offset, value as u32).is_none() {
        no_register(engine, offset);
    }
}

fn no_register<O>(engine: &mut Unicorn<State<O>>, offset: u64) {
    let cause = Cause::Hole(DEVICE.start + offset as u32);
    halt(engine, Trouble::Access(cause));
}

#[cold]
fn halt<O>(engine: &mut Unicorn<State<O>>, trouble: Trouble) {
    engine.get_data_mut().trouble.get_or_insert(trouble);
    stop(engine);
}

fn stop<O>(engine: &mut Unicorn<State<O>>) {
    engine.emu_stop().expect("a running engine can be stopped");
}

pub fn register<O>(engine: &Unicorn<State<O>>, name: impl Into<i32>) -> u32 {
    engine.reg_read(name).expect("ARM has this register") as u32
}

pub fn registers<O>(engine: &Engine<O>) -> Registers {
    Registers {
        r: std::array::from_fn(|n| register(engine, RegisterARM::R0 as i32 + n as i32)),
        sp: register(engine, RegisterARM::SP),
        lr: register(engine, RegisterARM::LR),
        pc: register(engine, RegisterARM::PC),
        xpsr: register(engine, RegisterARM::XPSR),
    }
}
