//! hlslc as a shared library that takes the place of DXC's. `docs/dxcompiler.md` is its manual.
//!
//! No other crate of the compiler has `unsafe`. This one keeps it in a few types: `abi` has the arguments that
//! clients pass, `object` our COM objects, and `client` the calls to theirs. Methods are safe `extern` functions
//! whose parameter types state what the caller must pass. Those that can fail work inside [`abi::answer`], which
//! stops panics.

mod abi;
mod arguments;
mod blob;
mod c_api;
mod client;
mod compiler;
mod encoding;
mod ids;
mod includes;
mod job;
mod object;
mod parts;
mod process;
mod reflection;
mod result;
mod utils;
mod validator;
mod version;

use abi::{Guid, HResult, Out};
use client::{AllocatorMethods, Com, Interface};

/// Makes an object of the class `class`, and gives its interface `interface`.
#[unsafe(export_name = "DxcCreateInstance")]
extern "system" fn create_instance(
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Com>>,
) -> HResult {
    out.answer(HResult::POINTER, || {
        let object = match *class.ok_or(HResult::POINTER)? {
            ids::COMPILER_CLASS => object::create(compiler::Compiler),
            ids::ARGUMENTS_CLASS => object::create(arguments::ArgumentList::default()),
            ids::UTILS_CLASS => object::create(utils::Utils),
            ids::PARTS_CLASS => object::create(parts::PartReader::default()),
            ids::VALIDATOR_CLASS => object::create(validator::Validator),
            _ => return Err(HResult::UNKNOWN_CLASS),
        };
        object.query(interface.ok_or(HResult::POINTER)?)
    })
}

/// As `DxcCreateInstance`. The allocator is not used.
#[unsafe(export_name = "DxcCreateInstance2")]
extern "system" fn create_instance_with_allocator(
    _allocator: Option<&Interface<AllocatorMethods>>,
    class: Option<&Guid>,
    interface: Option<&Guid>,
    out: Out<Option<Com>>,
) -> HResult {
    create_instance(class, interface, out)
}
