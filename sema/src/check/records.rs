//! Structs.

use frontend::arena::List;
use frontend::ast::{self, DeclId, Modifiers};
use frontend::{Span, Symbol};
use stdlib::{Form, Numeric, Scalar};

use super::Checker;
use super::names::{Entity, Field, Kind, ScopeId};
use super::templates::{Arguments, TemplateId};
use super::types::MAX_SCALARS;
use crate::{Record, RecordId, Role, Type, TypeKind, Variable};

const MAX_MEMBERS: u32 = 1 << 16;

/// What only the checker needs to know about a record.
#[derive(Clone)]
pub struct RecordFacts {
    pub scope: ScopeId,
    pub is_complete: bool,
    pub leaves: u64,
    pub depth: u32,
    /// Its fields, and theirs, with an array as one element: what a walk over the type meets.
    members: u32,
    /// The named fields, if any of them is or holds a bit-field.
    pub bit_fields: Vec<Field>,
    /// The bits in use of the last field, if it holds bit-fields.
    used_bits: Option<u32>,
    pub instance: Option<(TemplateId, Arguments)>,
}

impl Checker<'_> {
    pub(super) fn record_id(&self, ty: Type) -> Option<RecordId> {
        match self.program.types.kind(ty) {
            TypeKind::Record(id) => Some(id),
            _ => None,
        }
    }

    pub(super) fn facts(&self, ty: Type) -> Option<&RecordFacts> {
        Some(&self.records[self.record_id(ty)?])
    }

    /// A record that has no fields yet and is not complete.
    pub(super) fn new_record(
        &mut self,
        name: String,
        role: Role,
        parent: ScopeId,
        span: Span,
    ) -> (RecordId, Type) {
        let record = Record {
            name,
            role,
            fields: Vec::new(),
            bases: 0,
            holds_resources: false,
            holds_data: false,
            span,
        };
        let id = self.program.types.records.push(record);
        let ty = self.program.types.intern(TypeKind::Record(id));
        let scope = self.names.new_scope(parent);
        self.names.scopes[scope].owner = Some(ty);
        let bit_fields = Vec::new();
        self.records.push(RecordFacts {
            scope,
            is_complete: false,
            leaves: 0,
            depth: 1,
            members: 0,
            bit_fields,
            used_bits: None,
            instance: None,
        });
        (id, ty)
    }

    /// Appends a field and returns its index. It does not become a name in the record's scope.
    pub(super) fn add_field(&mut self, id: RecordId, field: Variable) -> u32 {
        let (leaves, depth) = (self.leaf_count(field.ty), self.depth(field.ty) + 1);
        let members = self.facts(self.program.types.innermost(field.ty)).map_or(0, |facts| facts.members);
        let facts = &mut self.records[id];
        facts.members = facts.members.saturating_add(members + 1);
        facts.leaves = facts.leaves.saturating_add(leaves);
        facts.depth = facts.depth.max(depth);
        facts.used_bits = None;
        let is_handle = matches!(self.program.types.kind(field.ty), TypeKind::Handle(_));
        let holds_resources = is_handle || self.program.types.holds_resources(field.ty);
        let holds_data = !is_handle && !self.program.types.is_only_resources(field.ty);
        let record = &mut self.program.types.records[id];
        record.holds_resources |= holds_resources;
        record.holds_data |= holds_data;
        record.fields.push(field);
        record.fields.len() as u32 - 1
    }

    /// A variable that nobody wrote.
    pub(super) fn plain_variable(&self, name: Symbol, ty: Type, span: Span) -> Variable {
        let (modifiers, order) = (Modifiers::empty(), self.options.matrix_order);
        Variable {
            name,
            ty,
            enumeration: None,
            modifiers,
            order,
            annotations: List::EMPTY,
            attributes: List::EMPTY,
            span,
        }
    }

    pub(super) fn declare_struct(&mut self, decl: DeclId, written: ast::Struct) {
        let name = written.name.map(|path| self.ast.last(path).name);
        let earlier = match written.name {
            Some(path) if path.segments.len() > 1 => self.find_path(path, Kind::Type).flatten(),
            _ => name.and_then(|name| self.bound_here(name.symbol, Kind::Type)),
        };
        let earlier = match earlier {
            Some(Entity::Type(declared)) => self.record_id(declared.ty).map(|id| (id, declared.ty)),
            _ => None,
        };
        let (id, ty) = earlier
            .filter(|&(id, _)| written.members.is_none() || !self.records[id].is_complete)
            .unwrap_or_else(|| {
                let text = name.map_or("<unnamed>", |name| self.text(name.symbol)).to_owned();
                let parent = self.scope_outliving_locals();
                let (id, ty) = self.new_record(
                    text,
                    Role::Struct,
                    parent,
                    name.map_or(self.ast[decl].span, |name| name.span),
                );
                if let Some(name) = name {
                    self.bind(name, Entity::Type(ty.into()));
                }
                (id, ty)
            });
        self.templates.defined.insert(decl, ty.into());
        self.define_struct(id, ty, written);
    }

    pub(super) fn define_struct(&mut self, id: RecordId, ty: Type, written: ast::Struct) {
        let Some(members) = written.members else { return };
        let (scope, first_method) = (self.records[id].scope, self.methods_to_check.len());
        self.in_scope(scope, |this| {
            if let Some(path) = written.name {
                this.names.insert(scope, this.ast.last(path).name, Entity::Type(ty.into()));
            }
            for &base in &this.ast[written.bases] {
                this.inherit(id, base);
            }
            this.context.open_struct = Some(ty);
            this.declare_all(&this.ast[members]);
        });
        let is_plain = |field: &Field| field.bits.is_none() && !self.has_bit_fields(field.ty);
        let has_no_bit_fields = self.records[id].bit_fields.iter().all(is_plain);
        let facts = &mut self.records[id];
        facts.is_complete = true;
        if has_no_bit_fields {
            facts.bit_fields = Vec::new();
        }
        let record = &self.program.types.records[id];
        if facts.depth > ast::MAX_DEPTH
            || facts.members > MAX_MEMBERS
            || (facts.leaves > MAX_SCALARS && !record.holds_resources)
        {
            (facts.depth, facts.leaves, facts.members) = (1, 0, 0);
            self.names.scopes[scope].imports.clear();
            let message = format!(
                "a struct may hold at most {MAX_SCALARS} scalars in {MAX_MEMBERS} members, nested at most {} deep",
                ast::MAX_DEPTH
            );
            self.error(record.span, message);
            self.program.types.records[id].fields.iter_mut().for_each(|field| field.ty = Type::ERROR);
        }
        // A nested struct's methods may use all of the outer one.
        if self.context.open_struct.is_none() {
            for method in self.methods_to_check.split_off(first_method) {
                self.check_body(method);
            }
        }
    }

    fn inherit(&mut self, id: RecordId, base: ast::TypeId) -> Option<()> {
        let (ty, span) = (self.resolve(base).ty, self.ast[base].span);
        self.require_complete(ty, span)?;
        if self.program.types.record(ty).is_none_or(|record| record.role != Role::Struct) {
            return self.fail(span, format!("a base must be a struct, not `{}`", self.type_name(ty)));
        }
        self.names.import(self.records[id].scope, self.facts(ty)?.scope);
        let index = self.add_field(id, self.plain_variable(Symbol::EMPTY, ty, span));
        self.records[id].bit_fields.push(Field {
            owner: self.names.scopes[self.context.scope].owner?,
            index,
            ty,
            bits: None,
        });
        self.program.types.records[id].bases += 1;
        Some(())
    }

    pub(super) fn declare_field(
        &mut self,
        owner: Type,
        written: &ast::Variable,
        mut variable: Variable,
    ) -> Option<()> {
        let id = self.record_id(owner)?;
        if self.require_complete(variable.ty, variable.span).is_none() {
            variable.ty = Type::ERROR;
        }
        if let Some(initializer) = written.initializer {
            self.error(self.ast[initializer].span, "a field cannot have an initialiser");
        }
        let (index, bits) = match written.bit_width {
            Some(width) => self.place_bits(id, variable, width)?,
            None => (self.add_field(id, variable), None),
        };
        let field = Field { owner, index, ty: variable.ty, bits };
        if variable.name != Symbol::EMPTY {
            self.records[id].bit_fields.push(field);
        }
        self.bind(written.name, Entity::Field(field));
        Some(())
    }

    /// Puts a bit-field into the last field if that has room and is as wide, and else into a new one.
    fn place_bits(
        &mut self,
        id: RecordId,
        variable: Variable,
        width: ast::ExprId,
    ) -> Option<(u32, Option<(u8, u8)>)> {
        let variable =
            Variable { ty: if variable.ty == Type::BOOL { Type::UINT } else { variable.ty }, ..variable };
        let Some(size) = integer_scalar(variable.ty).map(Scalar::bits) else {
            return self.fail(variable.span, "a bit-field must have an integer type");
        };
        let width = match self.integer_constant(width)? {
            0 if variable.name == Symbol::EMPTY => {
                self.records[id].used_bits = None;
                return None;
            }
            width if (1..=i64::from(size)).contains(&width) => width as u32,
            _ => return self.fail(variable.span, format!("this bit-field must be 1 to {size} bits wide")),
        };
        let fields = &self.program.types.records[id].fields;
        let is_as_wide =
            fields.last().and_then(|last| integer_scalar(last.ty)).is_some_and(|last| last.bits() == size);
        let (index, offset) = match self.records[id].used_bits {
            Some(used) if is_as_wide && used + width <= size => (fields.len() as u32 - 1, used),
            _ => (self.add_field(id, variable), 0),
        };
        self.records[id].used_bits = Some(offset + width);
        Some((index, Some((offset as u8, width as u8))))
    }
}

pub fn integer_scalar(ty: Type) -> Option<Scalar> {
    match ty.numeric()? {
        Numeric { scalar, form: Form::Scalar } if scalar.is_integer() => Some(scalar),
        _ => None,
    }
}
