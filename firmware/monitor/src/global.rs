//! The firmware's variables.

#![allow(unsafe_code)]

use core::cell::Cell;
use core::ops::Deref;

/// A static that firmware may change.
///
/// The monitor's state cannot be passed down by reference: the kernel calls back into the link when
/// events overflow a frame, and a fault throws the whole stack away.
pub struct Global<T>(T);

// SAFETY: `new` binds its caller to one thread.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    /// Wraps a value made of cells.
    ///
    /// # Safety
    /// Only one thread may ever use it, and an interrupt handler only while that thread does not.
    /// The exception is what it holds as [`Shared`].
    pub const unsafe fn new(value: T) -> Self {
        Self(value)
    }
}

impl<T> Deref for Global<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A cell that an interrupt handler may use at any moment. Each access is made just where it is
/// written, and `T` must be no larger than what the processor moves in one instruction.
pub struct Shared<T>(Cell<T>);

impl<T: Copy> Shared<T> {
    /// A cell with this value.
    pub const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    /// Reads it.
    #[inline(always)]
    pub fn get(&self) -> T {
        // SAFETY: the pointer is to the cell's own value, to which there is no reference.
        unsafe { self.0.as_ptr().read_volatile() }
    }

    /// Writes it.
    #[inline(always)]
    pub fn set(&self, value: T) {
        // SAFETY: as for `get`.
        unsafe { self.0.as_ptr().write_volatile(value) }
    }
}

/// A [`Shared`] truth value. As a byte that is tested against zero it takes the least code.
pub(crate) struct Flag(Shared<u8>);

impl Flag {
    pub const fn new() -> Self {
        Self(Shared::new(0))
    }

    #[inline(always)]
    pub fn is_raised(&self) -> bool {
        self.0.get() != 0
    }

    #[inline(always)]
    pub fn set(&self, raised: bool) {
        self.0.set(raised.into());
    }
}

/// Declares [`Global`]s, in firmware with one thread.
#[macro_export]
macro_rules! globals {
    ($($(#[$doc:meta])* $visibility:vis static $name:ident: $type:ty = $value:expr;)*) => {$(
        $(#[$doc])*
        #[allow(unsafe_code)]
        $visibility static $name: $crate::Global<$type> = {
            let value = $value;
            // SAFETY: the firmware has one thread.
            unsafe { $crate::Global::new(value) }
        };
    )*};
}

/// Sets words to zero. One loop for all is smaller than one for each.
#[inline(never)]
pub fn clear(words: &[Cell<i16>]) {
    words.iter().for_each(|word| word.set(0));
}
