//! An object of reflection that has no `IUnknown`.

use std::ffi::CString;

use crate::abi::{HResult, Out, answer};
use crate::object::Method;

/// An object of the reflection's tree. A look-up that misses gives a node with no state, never null: its `GetDesc`
/// fails, and its own look-ups miss.
#[repr(C)]
pub struct Node<T> {
    methods: &'static Method,
    pub state: Option<T>,
}

// SAFETY: a node never changes, and the pointers in its description are to strings that it owns.
unsafe impl<T> Sync for Node<T> {}
// SAFETY: as above.
unsafe impl<T> Send for Node<T> {}

impl<T> Node<T> {
    pub const fn new(methods: &'static [Method], state: Option<T>) -> Self {
        Node { methods: &methods[0], state }
    }

    /// The body of `GetDesc`.
    pub fn describe<D>(&self, out: Out<D>, description: impl FnOnce(&T) -> D) -> HResult {
        answer(|| out.set(HResult::POINTER, description(self.state.as_ref().ok_or(HResult::FAIL)?)))
    }
}

/// A name for a description to point to. It stays where it is when its owner moves.
pub fn name(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}
