//! Calls to COM objects through their tables of methods. The objects may be a client's or our own.

use std::ffi::c_void;
use std::ops::Deref;
use std::ptr::NonNull;

use widestring::{WideCString, WideChar};

use crate::abi::{Bool, Fallible, Guid, HResult};
use crate::ids;

/// What an interface pointer points to. `M` holds the methods that follow those of `IUnknown`.
#[repr(C)]
pub struct Interface<M: 'static = ()>(&'static MethodTable<M>);

/// The methods of `IUnknown`, and then `M`. The counts that `AddRef` and `Release` return differ in size between
/// clients, and are never needed.
#[repr(C)]
struct MethodTable<M: 'static> {
    query: extern "system" fn(&Interface<M>, &Guid, &mut *mut c_void) -> HResult,
    add_ref: extern "system" fn(&Interface<M>),
    release: unsafe extern "system" fn(NonNull<Interface<M>>),
    own: M,
}

/// The methods of the interface that has this id.
pub trait Methods: 'static {
    const ID: Guid;
}

/// One reference to an interface.
#[repr(transparent)]
pub struct Com<M: 'static = ()>(NonNull<Interface<M>>);

impl<M> Interface<M> {
    /// Gives a new reference to the interface `id`, which must have the methods `N`.
    fn query_as<N>(&self, id: &Guid) -> Fallible<Com<N>> {
        let mut found = std::ptr::null_mut();
        (self.0.query)(self, id, &mut found).check()?;
        NonNull::new(found.cast()).map(Com).ok_or(HResult::NO_INTERFACE)
    }

    /// `QueryInterface`, for a pointer that goes to the client.
    pub fn query(&self, id: &Guid) -> Fallible<Com> {
        self.query_as(id)
    }

    /// `QueryInterface`, for a pointer that we call.
    pub fn cast<N: Methods>(&self) -> Fallible<Com<N>> {
        self.query_as(&N::ID)
    }

    /// A reference that lasts beyond the current call.
    pub fn keep(&self) -> Com<M> {
        (self.0.add_ref)(self);
        Com(self.into())
    }
}

impl Com {
    /// # Safety
    /// `interface` must point to a COM interface, and its owner must give up one reference.
    pub unsafe fn from_raw(interface: NonNull<c_void>) -> Self {
        Com(interface.cast())
    }
}

impl<M> Deref for Com<M> {
    type Target = Interface<M>;

    fn deref(&self) -> &Interface<M> {
        // SAFETY: this reference keeps the object alive.
        unsafe { self.0.as_ref() }
    }
}

impl<M> Drop for Com<M> {
    fn drop(&mut self) {
        let release = (**self).0.release;
        // SAFETY: this reference is ours to give up, and is not used again.
        unsafe { release(self.0) }
    }
}

/// `IDxcBlob`.
#[repr(C)]
pub struct BlobMethods {
    start: extern "system" fn(&Interface<BlobMethods>) -> *mut u8,
    size: extern "system" fn(&Interface<BlobMethods>) -> usize,
}

/// `IDxcBlobEncoding`.
#[repr(C)]
struct EncodingMethods {
    blob: BlobMethods,
    /// `GetEncoding`. Its `BOOL` has room for either of that type's sizes.
    encoding: extern "system" fn(&Interface<EncodingMethods>, &mut [Bool; 4], &mut u32) -> HResult,
}

impl Methods for BlobMethods {
    const ID: Guid = ids::BLOB;
}

impl Methods for EncodingMethods {
    const ID: Guid = ids::BLOB_ENCODING;
}

impl Interface<BlobMethods> {
    /// Its memory, which may be written through this pointer.
    pub fn memory(&self) -> *mut [u8] {
        let start = (self.0.own.start)(self);
        match NonNull::new(start) {
            Some(_) => std::ptr::slice_from_raw_parts_mut(start, (self.0.own.size)(self)),
            None => NonNull::slice_from_raw_parts(NonNull::dangling(), 0).as_ptr(),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        // SAFETY: a blob's memory lasts as long as the blob.
        unsafe { &*self.memory() }
    }

    /// The code page that it states, if any.
    pub fn code_page(&self) -> Option<u32> {
        let (encoded, mut is_known, mut code_page) = (self.cast::<EncodingMethods>().ok()?, [0; 4], 0);
        (encoded.deref().0.own.encoding)(&encoded, &mut is_known, &mut code_page).check().ok()?;
        (is_known != [0; 4]).then_some(code_page)
    }
}

/// `IDxcIncludeHandler`.
#[repr(C)]
pub struct HandlerMethods {
    load: extern "system" fn(&Interface<HandlerMethods>, *const WideChar, &mut *mut c_void) -> HResult,
}

impl Interface<HandlerMethods> {
    /// The file at `path`. A handler that lacks it may fail, or may succeed and give null.
    pub fn load(&self, path: &str) -> Option<Com<BlobMethods>> {
        let (path, mut blob) = (WideCString::from_str_truncate(path), std::ptr::null_mut());
        (self.0.own.load)(self, path.as_ptr(), &mut blob).check().ok()?;
        NonNull::new(blob.cast()).map(Com)
    }
}

/// `IMalloc`, as far as `Free`.
#[repr(C)]
pub struct AllocatorMethods {
    allocate_and_reallocate: [*const c_void; 2],
    free: unsafe extern "system" fn(&Interface<AllocatorMethods>, *mut u8),
}

/// Memory that a client has handed over, to be freed by its allocator.
pub struct ClientBlock {
    pub start: *mut u8,
    pub allocator: Com<AllocatorMethods>,
}

impl Drop for ClientBlock {
    fn drop(&mut self) {
        // SAFETY: the client promised that this allocator made the block.
        unsafe { (self.allocator.deref().0.own.free)(&self.allocator, self.start) }
    }
}
