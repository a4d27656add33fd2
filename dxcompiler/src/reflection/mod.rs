//! Direct3D's reflection interfaces, as views of [`hlslc::reflection::Reflection`].
//!
//! Only the shader and the library are `IUnknown`s. Functions, buffers, variables and types are nodes, which
//! live as long as they do.

mod bindings;
mod buffers;
mod descriptions;
mod library;
mod node;
mod shader;
mod types;

use hlslc::reflection::Container;

use crate::abi::{Fallible, HResult};
use crate::client::Com;
use crate::{object, process};

/// Reflects a container, or the reflection output of a compilation.
pub fn create(bytes: &[u8]) -> Fallible<Com> {
    if Container::parse(bytes)
        .is_ok_and(|it| [b"STAT", b"ILDB", b"DXIL"].iter().all(|name| it.part(name).is_none()))
    {
        return Err(HResult::MISSING_PART);
    }
    let bytes = bytes.to_vec();
    let work = move || {
        let reflection = hlslc::reflection::read(&bytes).map_err(|_| HResult::INVALID_ARGUMENT)?;
        let view = match reflection.is_library {
            true => library::LibraryView::new(&reflection).map(object::create),
            false => shader::ShaderView::new(&reflection).map(object::create),
        };
        view.ok_or(HResult::INVALID_ARGUMENT)
    };
    process::run(work).map_err(|_| HResult::INTERNAL_ERROR)?
}
