//! The firmware's variables.

#![allow(unsafe_code)]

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

/// Declares [`Global`]s, in firmware with one thread whose interrupts are masked while it uses them.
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
