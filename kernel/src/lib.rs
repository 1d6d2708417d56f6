//! A Soar kernel.

#![no_std]
#![forbid(unsafe_code)]
