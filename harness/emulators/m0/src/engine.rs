//! Unicorn, set up as the board: its processor, its memory map and its hooks.

use std::ops::Range;

use unicorn_engine::{
    Arch, ArmCpuModel, HookType, MemType, Mode, Prot, RegisterARM, TlbEntry, TlbType, Unicorn,
    uc_error,
};

use crate::chip::{self, Chip};
use crate::meter::Meter;
use crate::{Cause, Observer, Registers};

pub const FLASH: Range<u32> = 0..0x4_0000;
pub const RAM: Range<u32> = 0x2000_0000..0x2000_8000;

pub type Engine<O> = Unicorn<'static, State<O>>;

/// What the hooks work on.
pub struct State<O> {
    pub meter: Meter<O>,
    pub chip: Chip,
    /// The cycle from which the chip asks for an interrupt.
    pub interrupt_due: u64,
    /// No block begins once the cycles have reached this.
    pub deadline: u64,
    pub trouble: Option<Trouble>,
}

impl<O> State<O> {
    /// Must follow any change to the chip.
    pub fn look_ahead(&mut self) {
        self.interrupt_due = self
            .chip
            .next_interrupt()
            .map_or(u64::MAX, |(cycle, _)| cycle);
    }
}

/// Why a hook stopped the engine, other than the deadline or an interrupt.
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
    for Range { start, end } in chip::REGIONS {
        let read = move |engine: &mut Unicorn<State<O>>, offset, _| {
            read_chip(engine, start + offset as u32)
        };
        let write = move |engine: &mut Unicorn<State<O>>, offset, _, value| {
            write_chip(engine, start + offset as u32, value)
        };
        engine.mmio_map(start.into(), (end - start).into(), Some(read), Some(write))?;
    }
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
    let state = engine.get_data();
    if state.meter.cycles >= state.deadline || is_interrupted(engine) {
        stop(engine);
    } else if let Err((cause, address)) = engine.get_data_mut().meter.begin(start, start + size) {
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

fn read_chip<O>(engine: &mut Unicorn<State<O>>, address: u32) -> u64 {
    let state = engine.get_data_mut();
    let value = state.chip.read(address, state.meter.cycles);
    after_access(engine, address, value.is_some());
    value.unwrap_or(0).into()
}

fn write_chip<O>(engine: &mut Unicorn<State<O>>, address: u32, value: u64) {
    let state = engine.get_data_mut();
    let written = state.chip.write(address, value as u32, state.meter.cycles);
    after_access(engine, address, written.is_some());
}

fn after_access<O>(engine: &mut Unicorn<State<O>>, address: u32, is_register: bool) {
    engine.get_data_mut().look_ahead();
    if !is_register {
        halt(engine, Trouble::Access(Cause::Hole(address)));
    }
}

/// Whether an interrupt is to be taken before the next instruction.
#[inline(always)]
pub fn is_interrupted<O>(engine: &Unicorn<State<O>>) -> bool {
    let state = engine.get_data();
    state.meter.cycles >= state.interrupt_due
        && !state.meter.in_handler
        && register(engine, RegisterARM::PRIMASK) == 0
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
