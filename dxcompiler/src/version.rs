//! `IDxcVersionInfo` and its successors, which the compiler and the validator share.

use std::ffi::{CStr, c_char};
use std::ptr::NonNull;

use crate::abi::{HResult, Out, answer, string_for_client};
use crate::object::Face;

/// The release of DXC whose behaviour we follow. Engines test it to see what they may ask for.
const DXC_VERSION: [u32; 2] = [1, 9];

const fn c_string(text: &str) -> &CStr {
    let Ok(text) = CStr::from_bytes_with_nul(text.as_bytes()) else { panic!("it must end in its only NUL") };
    text
}

pub const VERSION: &CStr = c_string(concat!(env!("CARGO_PKG_VERSION"), "\0"));
/// The compiler's name and version. Engines key their caches on it, so it differs from anything that DXC says.
const NAME: &CStr = c_string(concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\0"));

pub extern "system" fn get_version<T>(_: &Face<T>, major: Out<u32>, minor: Out<u32>) -> HResult {
    answer(|| {
        major.set(HResult::INVALID_ARGUMENT, DXC_VERSION[0])?;
        minor.set(HResult::INVALID_ARGUMENT, DXC_VERSION[1])
    })
}

/// `GetFlags`, which gives none: this is neither a debug build nor an internal validator.
pub extern "system" fn get_flags<T>(_: &Face<T>, flags: Out<u32>) -> HResult {
    answer(|| flags.set(HResult::INVALID_ARGUMENT, 0))
}

/// `GetCommitInfo`. Our name and version stand in for the hash of a commit.
pub extern "system" fn get_commit<T>(
    this: &Face<T>,
    count: Out<u32>,
    hash: Out<Option<NonNull<c_char>>>,
) -> HResult {
    match count.set(HResult::INVALID_ARGUMENT, 0) {
        Ok(()) => get_name(this, hash),
        Err(failure) => failure,
    }
}

pub extern "system" fn get_name<T>(_: &Face<T>, name: Out<Option<NonNull<c_char>>>) -> HResult {
    name.answer(HResult::INVALID_ARGUMENT, || string_for_client(NAME))
}
