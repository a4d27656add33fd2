//! The plain types of DXC's ABI, and the pointers that clients pass.
//!
//! Only a client can make a value of a pointer type here, by passing it to a method, and it then promises what the
//! type's comment says. That is why reading one is safe.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;

use widestring::{WideCStr, WideChar};

/// `BOOL` where a client reads it from memory. DXC's headers for other systems make it one byte.
#[cfg(windows)]
pub type Bool = i32;
#[cfg(not(windows))]
pub type Bool = u8;

/// `HRESULT`.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HResult(pub u32);

impl HResult {
    pub const OK: Self = Self(0);
    pub const FALSE: Self = Self(1);
    pub const BOUNDS: Self = Self(0x8000_000B);
    pub const NOT_IMPLEMENTED: Self = Self(0x8000_4001);
    pub const NO_INTERFACE: Self = Self(0x8000_4002);
    pub const POINTER: Self = Self(0x8000_4003);
    pub const FAIL: Self = Self(0x8000_4005);
    pub const UNEXPECTED: Self = Self(0x8000_FFFF);
    pub const UNKNOWN_CLASS: Self = Self(0x8004_0154);
    pub const OUT_OF_MEMORY: Self = Self(0x8007_000E);
    pub const INVALID_ARGUMENT: Self = Self(0x8007_0057);
    pub const INVALID_STATE: Self = Self(0x8007_139F);
    /// Outside Windows, DXC makes this one from `ENOTSUP`.
    pub const NOT_FOUND: Self = Self(if cfg!(windows) { 0x8007_0490 } else { 0x8007_005F });
    pub const INVALID_CONTAINER: Self = Self(0x80AA_000D);
    pub const MISSING_PART: Self = Self(0x80AA_0012);
    pub const INTERNAL_ERROR: Self = Self(0x80AA_0018);

    pub fn check(self) -> Fallible {
        if self.0.cast_signed() < 0 { Err(self) } else { Ok(()) }
    }
}

impl From<std::io::Error> for HResult {
    fn from(error: std::io::Error) -> Self {
        const FROM_THE_SYSTEM: u32 = 0x8007_0000;
        error.raw_os_error().map_or(Self::FAIL, |code| Self(FROM_THE_SYSTEM | u32::from(code as u16)))
    }
}

pub type Fallible<T = ()> = Result<T, HResult>;

/// Runs the body of a method. A panic becomes a failure.
pub fn answer(body: impl FnOnce() -> Fallible) -> HResult {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(HResult::UNEXPECTED)).err().unwrap_or(HResult::OK)
}

/// The id of a class or an interface.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Guid(u32, u16, u16, [u8; 8]);

impl Guid {
    /// The id that is written with the digits of `id`.
    pub const fn new(id: u128) -> Self {
        Self((id >> 96) as u32, (id >> 80) as u16, (id >> 64) as u16, (id as u64).to_be_bytes())
    }
}

/// Null, or room for a method to put a `T`.
#[repr(transparent)]
pub struct Out<'a, T>(Option<&'a mut MaybeUninit<T>>);

impl<T> Out<'_, T> {
    pub fn unwanted() -> Self {
        Out(None)
    }

    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// Writes `value` for the client. Fails with `if_null` if the pointer is null.
    pub fn set(self, if_null: HResult, value: T) -> Fallible {
        self.0.ok_or(if_null)?.write(value);
        Ok(())
    }

    pub fn set_if_wanted(self, value: T) {
        _ = self.set(HResult::OK, value);
    }
}

impl<T> Out<'_, Option<T>> {
    /// Writes what `make` makes for the client, or null if that fails. Fails with `if_null` if the pointer is null.
    pub fn give(self, if_null: HResult, make: impl FnOnce() -> Fallible<T>) -> Fallible {
        let room = self.0.ok_or(if_null)?.write(None);
        *room = Some(make()?);
        Ok(())
    }

    /// Runs a method whose whole body is to [`give`](Self::give) what `make` makes.
    pub fn answer(self, if_null: HResult, make: impl FnOnce() -> Fallible<T>) -> HResult {
        answer(|| self.give(if_null, make))
    }
}

/// Null, or a string of wide characters that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct WideText<'a>(*const WideChar, PhantomData<&'a WideCStr>);

impl WideText<'_> {
    pub fn read(self) -> Option<String> {
        // SAFETY: the client's promise.
        (!self.0.is_null()).then(|| unsafe { WideCStr::from_ptr_str(self.0) }.to_string_lossy())
    }
}

/// Null, or a string of UTF-8 that ends in a NUL.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct NarrowText<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> NarrowText<'a> {
    pub fn get(self) -> Option<&'a CStr> {
        // SAFETY: the client's promise.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    pub fn read(self) -> Option<String> {
        self.get().map(|text| text.to_string_lossy().into_owned())
    }
}

/// The first of as many items as another argument counts. It may be null if there are none.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Items<'a, T>(*const T, PhantomData<&'a [T]>);

impl<'a, T> Items<'a, T> {
    /// Null, for a client to replace.
    pub const NONE: Self = Items(std::ptr::null(), PhantomData);

    pub fn address(&self) -> *mut T {
        self.0.cast_mut()
    }

    /// The items as a slice. `count` must be the one that the client gave with this pointer.
    pub fn counted(&self, count: usize) -> Fallible<&'a [T]> {
        match count {
            0 => Ok(&[]),
            _ if self.0.is_null() => Err(HResult::INVALID_ARGUMENT),
            // SAFETY: the client's promise.
            _ => Ok(unsafe { std::slice::from_raw_parts(self.0, count) }),
        }
    }
}

/// `DxcBuffer`.
#[repr(C)]
pub struct ClientBuffer<'a> {
    start: Items<'a, u8>,
    size: usize,
    pub code_page: u32,
}

impl<'a> ClientBuffer<'a> {
    /// The buffer's bytes, which are empty if its pointer is null.
    pub fn bytes(&self) -> &'a [u8] {
        self.start.counted(self.size).unwrap_or_default()
    }
}

/// `DxcDefine`.
#[repr(C)]
pub struct Define<'a> {
    pub name: WideText<'a>,
    pub value: WideText<'a>,
}

pub fn string_for_client(text: &CStr) -> Fallible<NonNull<c_char>> {
    copy_for_client(text.to_bytes_with_nul()).map(NonNull::cast)
}

/// A copy of `bytes` that the client frees with `CoTaskMemFree`, which outside Windows is `free`.
pub fn copy_for_client(bytes: &[u8]) -> Fallible<NonNull<u8>> {
    #[cfg_attr(windows, link(name = "ole32"))]
    unsafe extern "system" {
        #[cfg_attr(windows, link_name = "CoTaskMemAlloc")]
        safe fn malloc(size: usize) -> *mut c_void;
    }
    let copy = NonNull::new(malloc(bytes.len()).cast::<u8>()).ok_or(HResult::OUT_OF_MEMORY)?;
    // SAFETY: the block is new, and has room for the bytes.
    unsafe { copy.as_ptr().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_method_is_a_failure() {
        assert_eq!(answer(|| panic!("a fault")), HResult::UNEXPECTED);
    }
}
