//! [`Block`] compares 64 bytes at once with SIMD, and returns a mask with one bit per byte.

use sonic_simd::{Mask, Simd, u8x64};

pub struct Block(u8x64);

impl Block {
    /// Loads the first 64 of `bytes`, padded with zeros.
    #[inline(always)]
    pub fn load(bytes: &[u8]) -> Self {
        // SAFETY: the array has the 64 bytes that are loaded.
        let load = |bytes: &[u8; 64]| Self(unsafe { u8x64::loadu(bytes.as_ptr()) });
        match bytes.first_chunk() {
            Some(chunk) => load(chunk),
            None => {
                let mut padded = [0; 64];
                padded[..bytes.len()].copy_from_slice(bytes);
                load(&padded)
            }
        }
    }

    #[inline(always)]
    pub fn find_byte(&self, byte: u8) -> u64 {
        self.0.eq(&u8x64::splat(byte)).bitmask()
    }
}
