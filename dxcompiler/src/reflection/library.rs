//! `ID3D12LibraryReflection` and `ID3D12FunctionReflection`.

use std::ffi::{CString, c_void};

use hlslc::reflection::{EntryInfo, Reflection};

use super::bindings::{self, BindingTable};
use super::buffers::{BufferView, NO_BUFFER, NO_VARIABLE, VariableView};
use super::descriptions::{self, BindingDesc, FunctionDesc, LibraryDesc};
use super::node::{Node, name};
use crate::abi::{HResult, NarrowText, Out, answer};
use crate::ids;
use crate::object::{ComClass, Face, Method, View, methods, view};

pub struct LibraryView {
    creator: CString,
    functions: Vec<Node<FunctionView>>,
}

struct FunctionView {
    description: FunctionDesc,
    _symbol: CString,
    bindings: BindingTable,
}

const FUNCTION_METHODS: &[Method] = methods![
    describe_function,
    get_buffer_by_index,
    get_buffer_by_name,
    get_binding,
    get_variable_by_name,
    get_binding_by_name,
    get_parameter,
];

static NO_FUNCTION: Node<FunctionView> = Node::new(FUNCTION_METHODS, None);
/// What `GetFunctionParameter` gives for any index, since DXIL does not describe a function's parameters.
static NO_PARAMETER: Node<()> = Node::new(methods![describe_parameter], None);

impl LibraryView {
    /// The view of a library. `None` unless `reflection` was read from a container.
    pub fn new(reflection: &Reflection) -> Option<Self> {
        /// Stands for the stage of a function that is no shader.
        const LIBRARY: u32 = 6;
        let (container, all) = (reflection.container.as_ref()?, bindings::views(&reflection.resources));
        let creator = name(&container.creator);
        let function = |entry: &EntryInfo| {
            let facts = entry.direct3d.as_ref()?;
            let (symbol, bindings) = (name(&facts.symbol), BindingTable::new(all.clone(), &facts.resources));
            let (constant_buffers, bound_resources) = bindings.counts();
            let description = FunctionDesc {
                version: descriptions::version(
                    entry.stage.map_or(LIBRARY, |stage| stage as u32),
                    container.model.0,
                ),
                creator: creator.as_ptr(),
                constant_buffers,
                bound_resources,
                requires: facts.requires,
                name: symbol.as_ptr(),
                ..FunctionDesc::default()
            };
            Some(Node::new(FUNCTION_METHODS, Some(FunctionView { description, _symbol: symbol, bindings })))
        };
        let functions = reflection.entry_points.iter().map(function).collect::<Option<_>>()?;
        Some(LibraryView { creator, functions })
    }
}

impl ComClass for LibraryView {
    const VIEWS: &'static [View] = &[view!([ids::LIBRARY_REFLECTION], [describe_library, get_function])];
}

extern "system" fn describe_library(this: &Face<LibraryView>, out: Out<LibraryDesc>) -> HResult {
    let description =
        LibraryDesc { creator: this.creator.as_ptr(), flags: 0, functions: this.functions.len() as u32 };
    answer(|| out.set(HResult::POINTER, description))
}

extern "system" fn get_function(this: &Face<LibraryView>, index: u32) -> &Node<FunctionView> {
    this.functions.get(index as usize).unwrap_or(&NO_FUNCTION)
}

type This<'a> = &'a Node<FunctionView>;

extern "system" fn describe_function(this: This, out: Out<FunctionDesc>) -> HResult {
    this.describe(out, |function| function.description)
}

extern "system" fn get_buffer_by_index(this: This<'_>, index: u32) -> &Node<BufferView> {
    this.state.as_ref().map_or(&NO_BUFFER, |function| function.bindings.buffer(index))
}

extern "system" fn get_buffer_by_name<'a>(this: This<'a>, name: NarrowText) -> &'a Node<BufferView> {
    this.state.as_ref().map_or(&NO_BUFFER, |function| function.bindings.buffer_named(name))
}

extern "system" fn get_binding(this: This, index: u32, out: Out<BindingDesc>) -> HResult {
    this.state.as_ref().map_or(HResult::FAIL, |function| function.bindings.describe(index, out))
}

extern "system" fn get_variable_by_name<'a>(this: This<'a>, name: NarrowText) -> &'a Node<VariableView> {
    this.state.as_ref().map_or(&NO_VARIABLE, |function| function.bindings.variable_named(name))
}

extern "system" fn get_binding_by_name(this: This, name: NarrowText, out: Out<BindingDesc>) -> HResult {
    this.state.as_ref().map_or(HResult::FAIL, |function| function.bindings.describe_named(name, out))
}

extern "system" fn get_parameter(_: This, _index: i32) -> &'static Node<()> {
    &NO_PARAMETER
}

extern "system" fn describe_parameter(_: &Node<()>, _out: *mut c_void) -> HResult {
    HResult::FAIL
}
