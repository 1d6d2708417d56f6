//! The H8/300 instructions that Rust has no word for. The lowering supplies each in line.
//!
//! Device bytes must go through here: ordinary byte accesses have bit 0 of their address flipped,
//! which makes big-endian memory look little-endian to Rust.

#![allow(unsafe_code)]

// SAFETY: this crate gives them only the addresses of registers and ROM routines.
unsafe extern "C" {
    #[link_name = "h8_read_byte"]
    pub safe fn read(address: u16) -> u8;
    #[link_name = "h8_write_byte"]
    pub safe fn write(address: u16, value: u8);
    #[link_name = "h8_set_bit"]
    pub safe fn set_bit(address: u16, bit: u8);
    #[link_name = "h8_clear_bit"]
    pub safe fn clear_bit(address: u16, bit: u8);
    #[link_name = "h8_mask_interrupts"]
    pub safe fn mask_interrupts();
    #[link_name = "h8_unmask_interrupts"]
    pub safe fn unmask_interrupts();
    #[link_name = "h8_call_rom"]
    pub safe fn call_rom(address: u16, r6: u16) -> u16;
    fn h8_sleep();
    fn h8_set_stack(address: *const u16);
    static __stack_end: u16;
}

#[inline(always)]
pub fn read_word(address: u16) -> u16 {
    // SAFETY: the address is that of a 16-bit register, or in the on-chip RAM below the stack.
    unsafe { core::ptr::with_exposed_provenance::<u16>(address.into()).read_volatile() }
}

#[inline(always)]
pub fn write_word(address: u16, word: u16) {
    // SAFETY: the address is that of a 16-bit register, or in the on-chip RAM below the stack.
    unsafe { core::ptr::with_exposed_provenance_mut::<u16>(address.into()).write_volatile(word) }
}

/// Points one of the ROM's RAM vectors at a handler.
#[inline(always)]
pub fn set_vector(vector: u16, handler: extern "C" fn()) {
    write_word(vector, handler as usize as u16);
}

/// Sleeps until an interrupt has been served. None can slip in before the `sleep`, because the
/// chip takes no interrupt directly after the instruction that unmasks them.
#[inline(always)]
pub fn idle() {
    unmask_interrupts();
    // SAFETY: it touches no memory.
    unsafe { h8_sleep() };
    mask_interrupts();
}

/// The caller must neither return nor use a local afterwards.
#[inline(always)]
pub fn empty_stack() {
    // SAFETY: its one caller goes straight on to a function that never returns.
    unsafe { h8_set_stack(&raw const __stack_end) }
}
