//! The values that the application provides.
//!
//! A uniform's numbers are a load from its constant buffer, which the builder narrows to the parts
//! that are used. Its handles come from bindings, and are written into every field of a resource's
//! record that holds one.

use frontend::ast::Modifiers;
use sema::interface::{HandleType, Handles, LayoutId, ResourceId, Uniform};
use sema::{ExprId, ExprKind, GlobalId, ResourceType, Role};
use stdlib::Family;

use super::Lowerer;
use crate::ir::{Opcode, Type, TypeKind, Value, Values};

impl Lowerer<'_> {
    pub(super) fn handle_type(&mut self, resource: ResourceType, modifiers: Modifiers) -> HandleType {
        self.b.layouts.handle_type(self.program, self.options, resource, modifiers)
    }

    pub(super) fn raw_layout(&mut self, ty: sema::Type) -> LayoutId {
        self.b.layouts.raw(self.program, self.options, ty)
    }

    pub(super) fn uniform(&mut self, id: GlobalId) -> Value {
        let declared = self.program.globals[id].variable.ty;
        let (ty, types) = (self.ty(declared), &self.program.types);
        if types.resource(types.innermost(declared)).is_some_and(|it| types.holds_resources(it.element)) {
            self.error(
                self.b.span,
                "resources inside a buffer's element type are not supported: use a cbuffer",
            );
        }
        match self.description.uniforms.get(&id).cloned() {
            Some(Uniform::Specialization(constant)) => self.b.emit(Opcode::Specialization(constant), ty, &[]),
            Some(Uniform::Bound { numbers, handles }) => {
                let pointer = numbers.map(|(buffer, member)| self.numbers(buffer, member, ty));
                self.assemble(ty, pointer, &handles)
            }
            None => self.b.undefined(ty),
        }
    }

    /// The part of a uniform that `expr` names, if that uniform is a struct that holds resources. Putting all of it
    /// together for each use would cost its size each time.
    pub(super) fn uniform_part(&mut self, expr: ExprId) -> Option<Value> {
        let (body, mut path, mut whole) = (self.body, Vec::new(), expr);
        let global = loop {
            let (outer, index) = match body.exprs[whole].kind {
                ExprKind::Global(global) => break global,
                ExprKind::Field(outer, index) => (outer, index),
                ExprKind::Index(outer, index) => match body.exprs[index].kind {
                    ExprKind::Constant(index) => (outer, index.try_into().ok()?),
                    _ => return None,
                },
                _ => return None,
            };
            path.push(index);
            whole = outer;
        };
        let &Uniform::Bound { numbers, ref handles } = self.description.uniforms.get(&global)? else {
            return None;
        };
        let handles = path.iter().try_rfold(handles, |handles, &index| match handles {
            Handles::Parts(parts) => parts.get(index as usize),
            _ => None,
        });
        let (handles, whole) = (handles?.clone(), self.ty(body.exprs[whole].ty));
        let pointer = numbers.map(|(buffer, member)| self.numbers(buffer, member, whole));
        let pointer = path.iter().rfold(pointer, |pointer, &index| self.numbers_of_part(pointer, index));
        let ty = self.ty(body.exprs[expr].ty);
        Some(self.assemble(ty, pointer, &handles))
    }

    /// A pointer to the numbers of one part of what `pointer` points to, if there are any.
    fn numbers_of_part(&mut self, pointer: Option<Value>, index: u32) -> Option<Value> {
        let (pointer, index) = (pointer?, self.b.uint(index));
        let stored = self.b.types.pointer(self.b.ty(pointer))?;
        (self.b.types.part_count(stored.pointee) != Some(0)).then(|| self.b.access(pointer, index))
    }

    /// A pointer to a member of a buffer, or to all of it, which is then a `ty`.
    fn numbers(&mut self, buffer: ResourceId, member: Option<u32>, ty: Type) -> Value {
        let handle = self.binding(buffer, self.description.interface.resources[buffer].handle);
        let Some(member) = member else { return self.contents(handle, ty) };
        let block = self.block_type(buffer);
        let (contents, index) = (self.contents(handle, block), self.b.uint(member));
        self.b.access(contents, index)
    }

    fn block_type(&mut self, buffer: ResourceId) -> Type {
        if let Some(&known) = self.blocks.get(&buffer) {
            return known;
        }
        let globals = self.description.blocks[&buffer].clone().into_iter();
        let members =
            globals.map(|member| self.stored_type(self.program.globals[member].variable.ty)).collect();
        let name = self.description.interface.resources[buffer].name.as_str().into();
        let ty = self.b.types.intern(TypeKind::Struct { name, members });
        self.blocks.insert(buffer, ty);
        ty
    }

    /// What a buffer holds of `ty`: an empty struct stands for each part that is only resources.
    fn stored_type(&mut self, ty: sema::Type) -> Type {
        let types = &self.program.types;
        let kind = match (types.kind(ty), types.record(ty)) {
            _ if !types.holds_resources(ty) => return self.ty(ty),
            _ if types.is_only_resources(ty) => return self.b.types.tuple(&[]),
            (sema::TypeKind::Array(element, length), _) => TypeKind::Array(self.stored_type(element), length),
            (_, Some(record)) if record.role == Role::Struct => TypeKind::Struct {
                name: record.name.as_str().into(),
                members: record.fields.iter().map(|field| self.stored_type(field.ty)).collect(),
            },
            _ => TypeKind::Void,
        };
        self.b.types.intern(kind)
    }

    /// A `ty` whose numbers lie at `pointer`.
    fn assemble(&mut self, ty: Type, pointer: Option<Value>, handles: &Handles) -> Value {
        let stored = pointer.and_then(|pointer| self.b.types.pointer(self.b.ty(pointer)));
        match (handles, pointer) {
            (&Handles::Resource(resource), _) => {
                // A record's handle has no format. A constant buffer keeps its own, which may be for push constants.
                let declared = self.description.interface.resources[resource].handle;
                let plain = self.first_handle(ty).filter(|_| declared.kind.family != Family::Constant);
                let plain = plain.unwrap_or(declared);
                self.description.interface.defers_formats |= plain.contents != declared.contents;
                let handles = self.binding(resource, plain);
                self.records(ty, handles)
            }
            (Handles::Parts(parts), _) => {
                let part = |(index, handles)| {
                    let pointer = self.numbers_of_part(pointer, index);
                    self.assemble(self.b.types.part(ty, index), pointer, handles)
                };
                let parts: Values = (0..).zip(parts).map(part).collect();
                self.b.construct(ty, &parts)
            }
            (Handles::None, Some(pointer)) if stored.is_some_and(|stored| stored.pointee == ty) => {
                self.b.load(pointer)
            }
            (Handles::None, _) => self.b.undefined(ty),
        }
    }

    fn binding(&mut self, id: ResourceId, handle: HandleType) -> Value {
        let (resource, types) = (&self.description.interface.resources[id], &mut self.b.types);
        let handle = types.intern(TypeKind::Handle(handle));
        let ty =
            resource.dimensions.iter().rfold(handle, |ty, &length| types.intern(TypeKind::Array(ty, length)));
        self.b.emit(Opcode::Binding(id), ty, &[])
    }

    /// The record of type `ty` around a handle, or the array of records around an array of handles.
    fn records(&mut self, ty: Type, handles: Value) -> Value {
        let held = self.b.ty(handles);
        match self.b.types.kind(ty) {
            _ if ty == held => handles,
            TypeKind::Array(..) => {
                let field = |index| {
                    let fields = self.array_of_field(ty, index)?;
                    Some(self.records(fields, handles))
                };
                let fields: Values = (0..).map_while(field).collect();
                self.b.emit(Opcode::Zip, ty, &fields)
            }
            // Push constants are laid out by rules of their own, so their handle has a type of its own.
            TypeKind::Struct { name, members } if members[0] != held => {
                let ty = self.b.types.intern(TypeKind::Struct { name, members: [held].into() });
                self.b.construct(ty, &[handles])
            }
            _ => self.resource_record(ty, handles),
        }
    }

    /// For an array of records, of any number of dimensions, the like array of one of their fields.
    fn array_of_field(&mut self, ty: Type, index: usize) -> Option<Type> {
        match self.b.types.kind(ty) {
            TypeKind::Array(element, length) => {
                let element = self.array_of_field(element, index)?;
                Some(self.b.types.intern(TypeKind::Array(element, length)))
            }
            TypeKind::Struct { members, .. } => members.get(index).copied(),
            _ => None,
        }
    }
}
