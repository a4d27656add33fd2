//! `IDxcCompiler3`, and `IDxcCompiler` and `IDxcCompiler2`, which take their arguments apart.

use std::ffi::c_void;

use crate::abi::{ClientBuffer, Define, Fallible, Guid, HResult, Items, Out, WideText, copy_for_client};
use crate::arguments::{self, SplitArguments};
use crate::blob::{self, Blob};
use crate::client::{BlobMethods, Com, HandlerMethods, Interface};
use crate::job::{self, Outcome};
use crate::object::{ComClass, Face, View, view};
use crate::result::{OperationResult, OutputKind};
use crate::{encoding, ids, includes, process, version};

/// The compiler object. It has no state: what compilations share belongs to the process.
pub struct Compiler;

type This<'a> = &'a Face<Compiler>;
type AnyBlob<'a> = Option<&'a Interface<BlobMethods>>;
type Handler<'a> = Option<&'a Interface<HandlerMethods>>;

impl ComClass for Compiler {
    const VIEWS: &'static [View] = &[
        view!([ids::COMPILER_3], [compile, disassemble]),
        view!(
            [ids::COMPILER, ids::COMPILER_2],
            [compile_blob, preprocess, disassemble_blob, compile_with_debug]
        ),
        view!(
            [ids::VERSION_INFO, ids::VERSION_INFO_2],
            [version::get_version::<Self>, version::get_flags::<Self>, version::get_commit::<Self>]
        ),
        view!([ids::VERSION_INFO_3], [version::get_name::<Self>]),
    ];
}

/// Runs one compilation. One that fails is a result like any other, and says so in its status.
fn run(arguments: Vec<String>, source: Vec<u8>, handler: Handler) -> Outcome {
    let work =
        move |files: &dyn hlslc::Files| job::compile(&arguments, &source, files).with_container_outputs();
    let outcome = process::run_with_files(work, |path| includes::load(handler, path));
    outcome.unwrap_or_else(Outcome::fault)
}

fn result(Outcome { status, primary, outputs, .. }: Outcome) -> Com {
    let add = |result: OperationResult, job::Product { kind, bytes, name }| {
        result.with(kind, if kind.is_text() { Blob::utf8(bytes) } else { Blob::owning(bytes, None) }, name)
    };
    outputs.into_iter().fold(OperationResult::new(status, primary), add).into_object()
}

/// The id of either kind of result.
fn result_id(id: Option<&Guid>) -> Fallible<&Guid> {
    id.filter(|id| [ids::RESULT, ids::OPERATION_RESULT].contains(id)).ok_or(HResult::INVALID_ARGUMENT)
}

extern "system" fn compile(
    _: This,
    source: Option<&ClientBuffer>,
    flags: Items<WideText>,
    flag_count: u32,
    handler: Handler,
    id: Option<&Guid>,
    out: Out<Option<Com>>,
) -> HResult {
    out.answer(HResult::INVALID_ARGUMENT, || {
        let (source, id) = (source.ok_or(HResult::INVALID_ARGUMENT)?, result_id(id)?);
        let source = encoding::to_utf8(source.bytes(), source.code_page).into_owned();
        result(run(arguments::read(flags, flag_count)?, source, handler)).query(id)
    })
}

/// The listing of a container or a SPIR-V module, or the message that says why there is none.
fn listing(bytes: &[u8]) -> Result<Com, String> {
    let bytes = bytes.to_vec();
    let listing = process::run(move || hlslc::disassemble(&bytes))?;
    listing
        .map(Blob::utf8)
        .map_err(|problem| format!("hlslc: error: cannot disassemble the input: {problem}\n"))
}

extern "system" fn disassemble(
    _: This,
    program: Option<&ClientBuffer>,
    id: Option<&Guid>,
    out: Out<Option<Com>>,
) -> HResult {
    out.answer(HResult::INVALID_ARGUMENT, || {
        let (program, id) = (program.ok_or(HResult::INVALID_ARGUMENT)?, result_id(id)?);
        let result = match listing(program.bytes()) {
            Ok(text) => OperationResult::new(HResult::OK, OutputKind::Disassembly).with(
                OutputKind::Disassembly,
                text,
                None,
            ),
            Err(message) => OperationResult::failure(HResult::INVALID_CONTAINER, message),
        };
        result.into_object().query(id)
    })
}

extern "system" fn disassemble_blob(_: This, program: AnyBlob, out: Out<Option<Com>>) -> HResult {
    out.answer(HResult::INVALID_ARGUMENT, || {
        listing(program.ok_or(HResult::INVALID_ARGUMENT)?.bytes()).map_err(|_| HResult::INVALID_CONTAINER)
    })
}

extern "system" fn compile_blob<'a>(
    this: This,
    source: AnyBlob,
    name: WideText<'a>,
    entry: WideText,
    profile: WideText,
    flags: Items<'a, WideText<'a>>,
    flag_count: u32,
    defines: Items<'a, Define<'a>>,
    define_count: u32,
    handler: Handler,
    out: Out<Option<Com>>,
) -> HResult {
    let (pdb_name, pdb) = (Out::unwanted(), Out::unwanted());
    compile_with_debug(
        this,
        source,
        name,
        entry,
        profile,
        flags,
        flag_count,
        defines,
        define_count,
        handler,
        out,
        pdb_name,
        pdb,
    )
}

/// `CompileWithDebug`. The PDB and its name are null unless a flag asks for debug information.
extern "system" fn compile_with_debug<'a>(
    _: This,
    source: AnyBlob,
    name: WideText<'a>,
    entry: WideText,
    profile: WideText,
    flags: Items<'a, WideText<'a>>,
    flag_count: u32,
    defines: Items<'a, Define<'a>>,
    define_count: u32,
    handler: Handler,
    out: Out<Option<Com>>,
    pdb_name: Out<*const c_void>,
    pdb: Out<Option<Com>>,
) -> HResult {
    let mut made = None;
    let status = out.answer(HResult::INVALID_ARGUMENT, || {
        let (source, profile) = source.zip(profile.read()).ok_or(HResult::INVALID_ARGUMENT)?;
        let (flags, defines) = ((flags, flag_count), (defines, define_count));
        let arguments = SplitArguments { name, entry: entry.read(), profile: Some(profile), flags, defines };
        let outcome = run(arguments.join()?, blob::text_of(source), handler);
        let product = outcome.outputs.iter().find(|output| output.kind == OutputKind::Pdb);
        made = product.and_then(|product| Some((product.name.clone()?, product.bytes.clone())));
        Ok(result(outcome))
    });
    let (name, bytes) = made.unzip();
    let name = name.filter(|_| pdb_name.is_wanted()).map(|name| encoding::to_wide(&(name + "\0")));
    let name = name.and_then(|name| copy_for_client(&name).ok());
    pdb_name.set_if_wanted(name.map_or(std::ptr::null(), |name| name.as_ptr().cast()));
    pdb.set_if_wanted(bytes.map(|bytes| Blob::owning(bytes, None)));
    status
}

extern "system" fn preprocess<'a>(
    _: This,
    source: AnyBlob,
    name: WideText<'a>,
    flags: Items<'a, WideText<'a>>,
    flag_count: u32,
    defines: Items<'a, Define<'a>>,
    define_count: u32,
    handler: Handler,
    out: Out<Option<Com>>,
) -> HResult {
    out.answer(HResult::INVALID_ARGUMENT, || {
        let (flags, defines) = ((flags, flag_count), (defines, define_count));
        let mut arguments = SplitArguments { name, entry: None, profile: None, flags, defines }.join()?;
        arguments.extend(["-P", "-Fi", "preprocessed.hlsl"].map(String::from));
        Ok(result(run(arguments, blob::text_of(source.ok_or(HResult::INVALID_ARGUMENT)?), handler)))
    })
}
