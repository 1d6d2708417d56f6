//! Entering and leaving an interrupt handler, which Unicorn leaves to its user. Handlers do not nest.

use unicorn_engine::RegisterARM::{self, LR, PC, R0, R1, R2, R3, R12, SP, XPSR};

use crate::engine::{Engine, register};

/// Where a handler returns to, with the Thumb bit, for thread mode on the main stack.
pub const RETURN: u32 = 0xffff_fff8;
/// The processor's own exceptions come before the chip's interrupts.
const FIRST_INTERRUPT: u32 = 16;

const FRAME: [RegisterARM; 8] = [R0, R1, R2, R3, R12, LR, PC, XPSR];
/// The bit of a stacked xPSR which says that a word was skipped, to align the frame.
const REALIGNED: u32 = 1 << 9;

/// Stacks the registers of a program that is at `pc`, and gives the handler, unless the frame has no
/// memory.
pub fn enter<O>(engine: &mut Engine<O>, pc: u32, interrupt: u32) -> Option<u32> {
    let sp = register(engine, SP);
    let frame = FRAME.map(|name| match name {
        PC => pc,
        XPSR if !sp.is_multiple_of(8) => register(engine, XPSR) | REALIGNED,
        _ => register(engine, name),
    });
    let sp = sp.wrapping_sub(size_of_val(&frame) as u32) & !7;
    engine
        .mem_write(sp.into(), frame.map(u32::to_le_bytes).as_flattened())
        .ok()?;
    engine.reg_write(SP, sp.into()).ok()?;
    engine.reg_write(LR, (RETURN | 1).into()).ok()?;
    let mut vector = [0; 4];
    engine
        .mem_read((4 * (FIRST_INTERRUPT + interrupt)).into(), &mut vector)
        .ok()?;
    Some(u32::from_le_bytes(vector))
}

/// Takes the registers back, and gives where the program goes on.
pub fn leave<O>(engine: &mut Engine<O>) -> Option<u32> {
    let (sp, mut frame) = (register(engine, SP), [[0; 4]; 8]);
    engine.mem_read(sp.into(), frame.as_flattened_mut()).ok()?;
    let frame @ [.., pc, xpsr] = frame.map(u32::from_le_bytes);
    for (name, word) in FRAME.into_iter().zip(frame) {
        match name {
            PC => Ok(()),
            XPSR => engine.reg_write(RegisterARM::APSR_NZCV, word.into()),
            _ => engine.reg_write(name, word.into()),
        }
        .ok()?;
    }
    let skipped = if xpsr & REALIGNED != 0 { 4 } else { 0 };
    engine
        .reg_write(SP, (sp + size_of_val(&frame) as u32 + skipped).into())
        .ok()?;
    Some(pc)
}
