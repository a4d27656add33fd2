//! The plain C API. `include/hlslc.h` declares and describes it.

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use hlslc::{FileSystem, Files, Shader};

use crate::abi::{HResult, Items, NarrowText, Out};
use crate::job::{self, Outcome};
use crate::result::OutputKind;
use crate::{encoding, process, version};

type IncludeCallback = extern "C" fn(*mut c_void, *const c_char, &mut Items<u8>, &mut usize) -> c_int;

/// `hlslc_result`.
struct CResult {
    has_succeeded: bool,
    output: Vec<u8>,
    diagnostics: CString,
    shader: Option<Arc<Shader>>,
    /// The JSON, once it has been asked for.
    reflection: OnceLock<Option<CString>>,
}

/// Converts `text` for C. A NUL, which only a quoted line of source could hold, becomes a space.
fn c_string(text: impl Into<Vec<u8>>) -> CString {
    let text = text.into().into_iter().map(|byte| if byte == 0 { b' ' } else { byte });
    CString::new(text.collect::<Vec<_>>()).unwrap_or_default()
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_compile(
    arguments: Items<NarrowText>,
    argument_count: usize,
    source: Items<u8>,
    size: usize,
    include: Option<IncludeCallback>,
    context: *mut c_void,
) -> Box<CResult> {
    let arguments = arguments.counted(argument_count).unwrap_or_default();
    let arguments = Vec::from_iter(arguments.iter().filter_map(|argument| argument.read()));
    let source = text(source.counted(size).unwrap_or_default());
    let work = move |files: &dyn Files| {
        job::compile(&arguments, &source, if include.is_some() { files } else { &FileSystem })
    };
    let load = |path: &Path| {
        let (path, mut start, mut size) = (c_string(path.to_string_lossy().as_bytes()), Items::NONE, 0);
        let is_found = include?(context, path.as_ptr(), &mut start, &mut size) != 0;
        is_found.then(|| text(start.counted(size).unwrap_or_default()))
    };
    let mut outcome = process::run_with_files(work, load).unwrap_or_else(Outcome::fault);
    Box::new(CResult {
        has_succeeded: outcome.status == HResult::OK,
        output: outcome.take(outcome.primary),
        diagnostics: c_string(outcome.take(OutputKind::Errors)),
        shader: outcome.shader.map(Arc::new),
        reflection: OnceLock::new(),
    })
}

fn text(bytes: &[u8]) -> Vec<u8> {
    encoding::to_utf8(bytes, encoding::UNSTATED).into_owned()
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_succeeded(result: &CResult) -> c_int {
    result.has_succeeded.into()
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_output(result: &CResult, size: Out<usize>) -> *const u8 {
    size.set_if_wanted(result.output.len());
    result.output.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_diagnostics(result: &CResult) -> *const c_char {
    result.diagnostics.as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_reflection(result: &CResult) -> *const c_char {
    let describe = || {
        let shader = result.shader.clone()?;
        process::run(move || c_string(shader.reflection())).ok()
    };
    result.reflection.get_or_init(describe).as_ref().map_or(std::ptr::null(), |json| json.as_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn hlslc_free(_result: Option<Box<CResult>>) {}

#[unsafe(no_mangle)]
extern "C" fn hlslc_version() -> *const c_char {
    version::VERSION.as_ptr()
}
