//! What lowering tells a debugger: where statements start, and what the source calls functions, variables and types.
//!
//! It makes no IR type and no value but a stop, so that it cannot change the order of anything.

use rustc_hash::FxHashMap;
use sema::{LocalId, Role};
use stdlib::{Family, Numeric};

use super::Lowerer;
use super::place::Place;
use crate::ir::debug::{
    DebugTables, SourceFunction, SourceFunctionId, SourceMember, SourcePart, SourceShape, SourceType,
    SourceTypeId, SourceVariable, SourceVariableId, VariablePart, Whereabouts,
};
use crate::ir::{self, Opcode, Space, Span, Type, TypeKind, Value};

/// A type of more scalars than this is opaque to a debugger, which keeps its bits countable.
const MAX_SCALARS: u32 = 1 << 20;

/// The tables, with what has been entered in them.
#[derive(Default)]
pub(super) struct Described {
    pub tables: DebugTables,
    /// A number has no type of the source, since its IR type says all.
    types: FxHashMap<(Option<sema::Type>, Type), SourceTypeId>,
    functions: FxHashMap<sema::FunctionId, SourceFunctionId>,
    variables: FxHashMap<(Span, SourceTypeId), SourceVariableId>,
}

impl Lowerer<'_> {
    /// Under `-Od`, gives a debugger a place to stop at `span`.
    pub(super) fn stop(&mut self, span: Span) {
        if self.described.tables.keeps_dead_code && !span.is_none() {
            let outer = std::mem::replace(&mut self.b.span, span);
            self.b.emit(Opcode::Stop, Type::VOID, &[]);
            self.b.span = outer;
        }
    }

    /// Notes where a local or parameter lives from here on.
    pub(super) fn describe_local(&mut self, local: LocalId, place: &Place) {
        if self.b.takes_notes() {
            let declared = &self.body.locals[local];
            let argument = (local.index() < self.frame.parameter_count)
                .then(|| local.index() as u32 + 1 + u32::from(self.frame.this.is_some()));
            self.describe_place(self.name(declared), declared.span, declared.ty, argument, place);
        }
    }

    pub(super) fn describe_this(&mut self, function: &sema::Function) {
        if let Some((ty, pointer)) = function.this.zip(self.frame.this).filter(|_| self.b.takes_notes()) {
            self.describe_place("this".into(), function.result.span, ty, Some(1), &Place::Memory(pointer));
        }
    }

    fn describe_place(
        &mut self,
        name: String,
        span: Span,
        ty: sema::Type,
        argument: Option<u32>,
        place: &Place,
    ) {
        let (&Place::Value(value) | &Place::Memory(value)) = place else { return };
        let lowered = self.held_type(value);
        let Some(variable) = self.source_variable(name, span, (ty, lowered), argument) else { return };
        let part =
            VariablePart { variable, scope: self.b.scope, start: 0, count: self.b.types.size(lowered) };
        match place {
            Place::Value(_) => self.b.note_value(part, value, 0),
            _ => self.b.note(part, Whereabouts::Memory { pointer: value, strides: Default::default() }),
        }
    }

    /// The type of `value`, or of what it points to.
    fn held_type(&self, value: Value) -> Type {
        let ty = self.b.ty(value);
        self.b.types.pointer(ty).map_or(ty, |pointer| pointer.pointee)
    }

    /// Enters the variable `id`, which `lowered` stands for, if it is a `static` that promotion will follow.
    pub(super) fn describe_static(&mut self, id: sema::GlobalId, lowered: ir::GlobalId) {
        let pointer = self.b.types.pointer(self.globals[lowered].ty);
        if let Some(pointer) =
            pointer.filter(|pointer| pointer.space == Space::Private && self.b.takes_notes())
        {
            let declared = &self.program.globals[id].variable;
            let variable = self.source_variable(
                self.name(declared),
                declared.span,
                (declared.ty, pointer.pointee),
                None,
            );
            self.described.tables.statics.extend(variable.map(|variable| (lowered, variable)));
        }
    }

    /// `None` for a variable that has no name, or no number to show.
    fn source_variable(
        &mut self,
        name: String,
        span: Span,
        (declared, lowered): (sema::Type, Type),
        argument: Option<u32>,
    ) -> Option<SourceVariableId> {
        let ty = self.source_type(declared, lowered);
        let Described { tables, variables, .. } = &mut self.described;
        let is_shown =
            !name.is_empty() && tables.types[ty].bits > 0 && !self.program.types.holds_queries(declared);
        let new = || tables.variables.push(SourceVariable { name, span, ty, argument });
        is_shown.then(|| *variables.entry((span, ty)).or_insert_with(new))
    }

    /// The entry in the tables for a function that has just been lowered with `parameters`.
    pub(super) fn describe_function(
        &mut self,
        id: sema::FunctionId,
        parameters: &[Type],
    ) -> Option<SourceFunctionId> {
        if !self.options.describes_variables() {
            return None;
        }
        if let Some(known) = self.described_function(id) {
            return Some(known);
        }
        let function = &self.program.functions[id];
        let declared = function.this.into_iter().chain(function.parameters.iter().map(|it| it.ty));
        let parameters = (declared.zip(parameters))
            .map(|(ty, &lowered)| {
                self.source_type(ty, self.b.types.pointer(lowered).map_or(lowered, |it| it.pointee))
            })
            .collect();
        let result = self.lowered_type(function.result.ty).map(|it| self.source_type(function.result.ty, it));
        let name = self.program.qualified_name(function.home, function.result.name);
        let source = SourceFunction { name, span: function.result.span, result, parameters };
        let source = self.described.tables.functions.push(source);
        Some(*self.described.functions.entry(id).or_insert(source))
    }

    pub(super) fn described_function(&self, id: sema::FunctionId) -> Option<SourceFunctionId> {
        self.described.functions.get(&id).copied()
    }

    /// The entry for the initialiser of a `static`, which shows as a function of that name.
    pub(super) fn describe_initializer(&mut self, declared: &sema::Variable) -> Option<SourceFunctionId> {
        self.options.describes_variables().then(|| {
            let (name, span) = (self.name(declared), declared.span);
            self.described.tables.functions.push(SourceFunction {
                name,
                span,
                result: None,
                parameters: Vec::new(),
            })
        })
    }

    /// The IR's type for `ty`, if it is not `void` and needs no making.
    fn lowered_type(&mut self, ty: sema::Type) -> Option<Type> {
        match ty.numeric() {
            Some(numeric)
                if !numeric.form.is_long() || self.options.target.capabilities().has_long_vectors =>
            {
                Some(self.ty(ty))
            }
            _ => self.types.get(&ty).copied(),
        }
    }

    fn source_type(&mut self, ty: sema::Type, lowered: Type) -> SourceTypeId {
        if let Some(numeric) = lowered.numeric().filter(|_| ty.numeric().is_some()) {
            return self.source_numeric(numeric);
        }
        if let Some(&known) = self.described.types.get(&(Some(ty), lowered)) {
            return known;
        }
        let types = &self.program.types;
        let shape = match (types.kind(ty), self.b.types.kind(lowered)) {
            _ if self.b.types.size(lowered) > MAX_SCALARS => SourceShape::Opaque,
            (sema::TypeKind::Array(element, _), TypeKind::Array(part, Some(length))) => {
                SourceShape::Array(self.source_type(element, part), length)
            }
            // A long vector.
            (sema::TypeKind::Numeric(_), TypeKind::Array(part, Some(length))) => {
                SourceShape::Array(self.source_type(ty, part), length)
            }
            (sema::TypeKind::Record(id), TypeKind::Struct { members, .. })
                if has_visible_fields(&types.records[id]) && !types.vulkan.contains_key(&ty) =>
            {
                SourceShape::Struct(self.source_members(&types.records[id].fields, &members))
            }
            _ => SourceShape::Opaque,
        };
        let span = types.record(ty).map_or(Span::NONE, |record| record.span);
        self.add_source_type((Some(ty), lowered), types.name(ty), span, shape)
    }

    fn source_members(&mut self, fields: &[sema::Variable], lowered: &[Type]) -> Vec<SourceMember> {
        let (mut members, mut first_scalar, mut end) = (Vec::new(), 0, 0u32);
        for (index, (field, &lowered)) in (0..).zip(fields.iter().zip(lowered)) {
            let ty = self.source_type(field.ty, lowered);
            let described = &self.described.tables.types[ty];
            let first_bit = end.next_multiple_of(described.alignment);
            // A base has no name of its own.
            let name =
                Some(self.name(field)).filter(|name| !name.is_empty()).unwrap_or(described.name.clone());
            members.push(SourceMember {
                name,
                span: field.span,
                part: SourcePart { ty, index, first_scalar, first_bit },
            });
            (first_scalar, end) = (first_scalar + described.scalars, first_bit + described.bits);
        }
        members
    }

    fn source_numeric(&mut self, numeric: Numeric) -> SourceTypeId {
        let lowered = Type::of(numeric.scalar, numeric.form);
        if let Some(&known) = self.described.types.get(&(None, lowered)) {
            return known;
        }
        let shape = match self.b.types.part_count(lowered).zip(self.b.types.part(lowered, 0).numeric()) {
            Some((count, part)) if lowered.is_long() => SourceShape::Array(self.source_numeric(part), count),
            Some((count, part)) if part.form.count() == 1 => {
                SourceShape::Vector(self.source_numeric(part), count)
            }
            Some((count, row)) => SourceShape::Matrix(self.source_numeric(row), count),
            None => SourceShape::Scalar(numeric.scalar),
        };
        self.add_source_type((None, lowered), numeric.to_string(), Span::NONE, shape)
    }

    fn add_source_type(
        &mut self,
        key @ (_, lowered): (Option<sema::Type>, Type),
        name: String,
        span: Span,
        shape: SourceShape,
    ) -> SourceTypeId {
        let types = &mut self.described.tables.types;
        let (bits, alignment) = match shape {
            SourceShape::Scalar(scalar) => (scalar.bits(), scalar.bits()),
            SourceShape::Vector(part, count)
            | SourceShape::Matrix(part, count)
            | SourceShape::Array(part, count) => (types[part].bits * count, types[part].alignment),
            SourceShape::Struct(ref members) => {
                let alignment = members.iter().map(|it| types[it.part.ty].alignment).fold(u8::BITS, u32::max);
                let end = members.last().map_or(0, |last| last.part.first_bit + types[last.part.ty].bits);
                (end.next_multiple_of(alignment), alignment)
            }
            SourceShape::Opaque => (0, u8::BITS),
        };
        let scalars = self.b.types.size(lowered);
        let id = types.push(SourceType { name, span, shape, lowered, scalars, bits, alignment });
        *self.described.types.entry(key).or_insert(id)
    }
}

/// Whether `record` is a user's struct or a patch. The fields of other objects are the compiler's own.
fn has_visible_fields(record: &sema::Record) -> bool {
    match record.role {
        Role::Struct => true,
        Role::Resource(resource) => matches!(resource.kind.family, Family::Patch { .. }),
        Role::Levels(_) | Role::Slice(_) => false,
    }
}
