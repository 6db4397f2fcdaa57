//! Safe faces for two objects of the library.

pub mod case_map;
pub mod column;

use std::ffi::{c_char, c_int, c_void, CStr};
use std::ptr::{null, null_mut};

#[repr(C)]
struct Handle {
    _opaque: [u8; 0],
}

extern "C" {
    fn pb_status_message(status: c_int) -> *const c_char;
}

pub type Result<T> = std::result::Result<T, &'static str>;

/// # Safety
/// `text` must be one of the library's static strings.
unsafe fn message(text: *const c_char) -> &'static str {
    CStr::from_ptr(text).to_str().expect("the library's messages are ASCII")
}

fn check(status: c_int) -> Result<()> {
    match status {
        0 => Ok(()),
        _ => Err(unsafe { message(pb_status_message(status)) }),
    }
}

type Loader = unsafe extern "C" fn(*const u8, usize, *const c_void, *mut *mut Handle, *mut *const c_char) -> c_int;

fn load(loader: Loader, bytes: &[u8]) -> Result<*mut Handle> {
    let (mut handle, mut reason) = (null_mut(), null());
    let status = unsafe { loader(bytes.as_ptr(), bytes.len(), null(), &mut handle, &mut reason) };
    if !reason.is_null() {
        return Err(unsafe { message(reason) });
    }
    check(status).map(|()| handle)
}
