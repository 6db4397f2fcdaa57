//! A safe face for `pb_column`. The declarations follow `pybrain/column.h` and `pybrain/saved.h`.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

use crate::{check, load, Handle, Result};

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub location: u32,
    pub last_seen: u64,
    pub score: f64,
}

extern "C" {
    fn pb_column_destroy(column: *mut Handle);
    fn pb_column_extend(column: *mut Handle, tokens: *const u32, count: usize) -> c_int;
    fn pb_column_localize(
        column: *const Handle,
        window: *const u32,
        length: usize,
        places: *mut Place,
        limit: usize,
        count: *mut usize,
    ) -> c_int;
    fn pb_column_save(column: *const Handle, bytes: *mut u8, capacity: usize, size: *mut usize) -> c_int;
    fn pb_column_load(
        bytes: *const u8,
        size: usize,
        hooks: *const c_void,
        column: *mut *mut Handle,
        reason: *mut *const c_char,
    ) -> c_int;
}

pub struct Column(*mut Handle);

// The library's rule for threads is Rust's: many calls on a const handle, or one on a mutable handle.
unsafe impl Send for Column {}
unsafe impl Sync for Column {}

impl Column {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        load(pb_column_load, bytes).map(Self)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut size = 0;
        check(unsafe { pb_column_save(self.0, null_mut(), 0, &mut size) })?;
        let mut bytes = vec![0; size];
        check(unsafe { pb_column_save(self.0, bytes.as_mut_ptr(), bytes.len(), &mut size) })?;
        Ok(bytes)
    }

    pub fn extend(&mut self, tokens: &[u32]) -> Result<()> {
        check(unsafe { pb_column_extend(self.0, tokens.as_ptr(), tokens.len()) })
    }

    pub fn localize(&self, window: &[u32], limit: usize) -> Result<Vec<Place>> {
        let (mut places, mut count) = (vec![Place::default(); limit], 0);
        let room = places.as_mut_ptr();
        check(unsafe { pb_column_localize(self.0, window.as_ptr(), window.len(), room, limit, &mut count) })?;
        places.truncate(count);
        Ok(places)
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        unsafe { pb_column_destroy(self.0) }
    }
}
