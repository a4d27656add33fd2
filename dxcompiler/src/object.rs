//! Makes a Rust value a COM object, with `IUnknown` and a reference count.
//!
//! The crates that do this follow Windows, where `AddRef` returns four bytes. Elsewhere DXC's returns eight, and a
//! blob's interfaces depend on its contents.

use std::ffi::c_void;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use crate::abi::{Guid, HResult, Out};
use crate::client::Com;
use crate::ids;

/// An `extern "system"` function whose first parameter is the object.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Method(pub *const c_void);

// SAFETY: it points to code.
unsafe impl Sync for Method {}

/// A table of methods, in the order of the interface's header.
macro_rules! methods {
    ($($method:expr),* $(,)?) => { &[$($crate::object::Method($method as *const std::ffi::c_void)),*] };
}

/// A [`View`] of `Self` with these ids, whose table is that of `IUnknown` and then these methods.
macro_rules! view {
    ($ids:expr, [$($method:expr),* $(,)?]) => {
        $crate::object::View {
            ids: &$ids,
            methods: $crate::object::methods![
                $crate::object::query::<Self>,
                $crate::object::add_ref::<Self>,
                $crate::object::release::<Self>,
                $($method),*
            ],
        }
    };
}

pub(crate) use {methods, view};

/// Interfaces that share one table, because each extends the one before.
pub struct View {
    pub ids: &'static [Guid],
    pub methods: &'static [Method],
}

/// The state of a COM object. Any thread may call it at any time, so it changes only under a lock.
pub trait ComClass: Sized + 'static {
    const VIEWS: &'static [View];

    /// Whether this very object has an interface that is among its class's.
    fn offers(&self, _id: &Guid) -> bool {
        true
    }
}

struct Object<T> {
    /// A [`Face`] for each view. The first is also the object's `IUnknown`.
    faces: Box<[Face<T>]>,
    state: T,
}

/// What the client's pointer to one of our objects points to.
#[repr(C)]
pub struct Face<T> {
    methods: *const Method,
    /// The object. Each reference that the client holds is a strong count of its `Arc`.
    object: *const Object<T>,
}

impl<T> Face<T> {
    fn object(&self) -> &Object<T> {
        // SAFETY: a face is part of its object.
        unsafe { &*self.object }
    }

    /// Gives the client one more reference, and returns their number.
    fn count_up(&self) -> usize {
        // SAFETY: the pointer is an `Arc`'s, which the caller's reference keeps alive.
        let object = unsafe {
            Arc::increment_strong_count(self.object);
            Arc::from_raw(self.object)
        };
        Arc::strong_count(&std::mem::ManuallyDrop::new(object))
    }

    fn new_reference(&self) -> Com {
        self.count_up();
        // SAFETY: a face starts with its table, and the reference was just counted.
        unsafe { Com::from_raw(NonNull::from(self).cast()) }
    }
}

impl<T> Deref for Face<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object().state
    }
}

/// A new object, as its first view.
pub fn create<T: ComClass>(state: T) -> Com {
    let object = Arc::new_cyclic(|itself| {
        let face = |view: &View| Face { methods: view.methods.as_ptr(), object: itself.as_ptr() };
        Object { faces: T::VIEWS.iter().map(face).collect(), state }
    });
    object.faces[0].new_reference()
}

pub extern "system" fn query<T: ComClass>(
    this: &Face<T>,
    id: Option<&Guid>,
    out: Out<Option<Com>>,
) -> HResult {
    out.answer(HResult::POINTER, || {
        let id = id.ok_or(HResult::POINTER)?;
        let has_it = |view: &View| *id == ids::UNKNOWN || view.ids.contains(id) && this.offers(id);
        let index = T::VIEWS.iter().position(has_it).ok_or(HResult::NO_INTERFACE)?;
        Ok(this.object().faces[index].new_reference())
    })
}

/// `AddRef`. It returns a count as wide as a register, which suits clients whose `ULONG` has either size.
pub extern "system" fn add_ref<T>(this: &Face<T>) -> usize {
    this.count_up()
}

/// # Safety
/// The caller gives up a reference to `this`.
pub unsafe extern "system" fn release<T>(this: NonNull<Face<T>>) -> usize {
    // SAFETY: that reference is one strong count.
    let object = unsafe { Arc::from_raw(this.as_ref().object) };
    Arc::strong_count(&object) - 1
}
