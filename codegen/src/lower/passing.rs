//! Memory that crosses to other shaders and libraries: payloads, and the arguments of linked functions.
//!
//! All of it is reached through pointers into [`Space::Passed`] or [`Space::Received`]. What comes in is a
//! parameter of the root function. What goes out is copied into an `allocate`, and back afterwards.

use frontend::ast::Modifiers;
use sema::interface::{ExportId, LayoutId, Passed, Purpose};
use sema::{Argument, ExprKind, Storage};
use stdlib::{BarrierMemory, BarrierSemantics, Op};

use super::Lowerer;
use crate::ir::{Function, FunctionId, Pointer, Space, Type, TypeKind, Value, Values};

impl Lowerer<'_> {
    pub(super) fn laid_out_pointer(&mut self, space: Space, pointee: Type, layout: LayoutId) -> Type {
        self.b.types.intern(TypeKind::Pointer(Pointer { space, pointee, layout: Some(layout) }))
    }

    /// The type of the parameter through which a root function gets `passed`, which is a `ty`.
    pub(super) fn passed_pointer(&mut self, passed: &Passed, ty: sema::Type) -> Type {
        let is_read_only =
            matches!(passed.purpose, Purpose::HitAttributes | Purpose::MeshPayload | Purpose::Input);
        let ty = self.ty(ty);
        self.laid_out_pointer(if is_read_only { Space::Received } else { Space::Passed }, ty, passed.layout)
    }

    /// A pointer to a copy of `value` that can be passed on.
    fn pass(&mut self, value: Value, layout: LayoutId) -> Value {
        let ty = self.laid_out_pointer(Space::Passed, self.b.ty(value), layout);
        let pointer = self.b.op(Op::Allocate, ty, &[]);
        self.b.store(pointer, value);
        pointer
    }

    /// A pointer to a copy of `value`, the struct that `argument` gives to another shader.
    pub(super) fn payload(&mut self, argument: &Argument, value: Value) -> Value {
        let layout = self.b.layouts.passed(self.program, argument.ty, self.options.matrix_order);
        self.pass(value, layout)
    }

    /// The payload of `DispatchMesh`. A whole `groupshared` variable is passed where it lies.
    pub(super) fn mesh_payload(&mut self, argument: &Argument) -> Value {
        let program = self.program;
        let layout = self.b.layouts.passed(program, argument.ty, self.options.matrix_order);
        let (name, span) = ("payload".into(), self.b.span);
        if let Some(entry) = self.entry {
            let payload = Passed { name, purpose: Purpose::MeshPayload, layout, span };
            self.description.interface.entry_points[entry].dispatched = Some(payload);
        }
        if let ExprKind::Global(id) = self.body.exprs[argument.value].kind
            && program.globals[id].storage == Storage::Shared
        {
            return self.address_of(argument.value);
        }
        // Other lanes may have written parts of what is copied.
        if self.declares_shared_memory() {
            let semantics = BarrierSemantics::GROUP_SCOPE | BarrierSemantics::GROUP_SYNC;
            let flags =
                [BarrierMemory::GROUP_SHARED.bits(), semantics.bits()].map(|bits| self.b.uint(bits.into()));
            self.b.op(Op::Barrier, Type::VOID, &flags);
        }
        let value = self.expr(argument.value);
        self.pass(value, layout)
    }

    fn declares_shared_memory(&self) -> bool {
        self.program.globals.values().any(|global| global.storage == Storage::Shared)
    }

    /// The function that another library calls for an export.
    pub(super) fn export(&mut self, id: ExportId) -> FunctionId {
        self.start_root(None);
        let (program, function) = (self.program, self.description.exports[id]);
        let (linked, source) = (self.description.interface.exports[id].clone(), &program.functions[function]);
        let declared = source.parameters.iter().map(|parameter| parameter.ty).chain([source.result.ty]);
        let types: Vec<_> = linked
            .parameters
            .iter()
            .zip(declared)
            .map(|(passed, ty)| self.passed_pointer(passed, ty))
            .collect();
        self.b.span = linked.span;
        self.root_function(function, &format!("{}.export", linked.name), &types, |this, pointers| {
            let (parameters, result) = pointers.split_at(source.parameters.len());
            let arguments: Values = parameters.iter().map(|&pointer| this.passed_argument(pointer)).collect();
            let value = this.call_with(function, &arguments);
            result.iter().for_each(|&pointer| this.b.store(pointer, value));
        })
    }

    /// A root function's parameter as the user's function takes it: a value if it is only `in`.
    pub(super) fn passed_argument(&mut self, pointer: Value) -> Value {
        if self.pointer(pointer).space == Space::Received { self.b.load(pointer) } else { pointer }
    }

    /// Builds the body of a function that a library declares and another defines: a call of the import.
    pub(super) fn import(&mut self, id: sema::FunctionId, arguments: &[Value]) {
        let (program, source) = (self.program, &self.program.functions[id]);
        let linked = match self.b.layouts.linked(program, id, self.name(&source.result)) {
            Ok(linked) => linked,
            Err(error) => return self.report(error),
        };
        let is_written = |index: usize| source.parameters[index].modifiers.contains(Modifiers::OUT);
        let mut values: Values = (arguments.iter().enumerate())
            .map(|(index, &argument)| if is_written(index) { self.b.load(argument) } else { argument })
            .collect();
        let result = self.ty(source.result.ty);
        values.extend((result != Type::VOID).then(|| self.b.undefined(result)));
        let pointers: Values = values
            .iter()
            .zip(&linked.parameters)
            .map(|(&value, passed)| self.pass(value, passed.layout))
            .collect();

        let imports = &mut self.description.interface.imports;
        let number = *self.imports.entry(id).or_insert_with(|| imports.push(linked));
        let number = self.b.uint(number.index() as u32);
        self.b.op(Op::CallImport, Type::VOID, &[&[number], &pointers[..]].concat());
        for index in (0..arguments.len()).filter(|&index| is_written(index)) {
            let value = self.b.load(pointers[index]);
            self.b.store(arguments[index], value);
        }
        let result = pointers.get(arguments.len()).map(|&pointer| self.b.load(pointer));
        self.b.exit(Function::BODY, result.as_slice());
    }
}
