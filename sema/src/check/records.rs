//! Structs: their bases, fields and bit-fields.

use frontend::arena::List;
use frontend::ast::{self, Annotation, DeclId, Modifiers};
use frontend::{Diagnostic, Span, Symbol};
use stdlib::{Form, Numeric, Scalar};

use super::Checker;
use super::entities::{Entity, FieldAccess, Position, ScopeId, Sort};
use super::tables::{Completion, RecordFacts};
use super::types::MAX_SCALARS;
use crate::{BitField, Home, Record, RecordId, Role, Type, TypeKind, Variable};

/// The name of a struct that has none.
pub const UNNAMED: &str = "<unnamed>";

const MAX_MEMBERS: u32 = 1 << 16;

impl Checker<'_> {
    pub(super) fn facts(&self, ty: Type) -> Option<&RecordFacts> {
        Some(&self.tables.records[self.program.types.record_id(ty)?])
    }

    /// A record that has no fields yet and is not complete.
    pub(super) fn new_record(
        &mut self,
        name: String,
        role: Role,
        parent: ScopeId,
        span: Span,
    ) -> (RecordId, Type) {
        let home = self.names.scopes[parent].home;
        let record = Record {
            name,
            qualifier: self.program.qualifier(home),
            home,
            role,
            bit_fields: Vec::new(),
            fields: Vec::new(),
            bases: 0,
            holds_resources: false,
            holds_queries: false,
            holds_data: false,
            is_ray_payload: false,
            span,
        };
        let id = self.program.types.records.push(record);
        let ty = self.program.types.intern(TypeKind::Record(id));
        let scope = self.names.new_scope(parent);
        self.names.scopes[scope].home = Home::Type(ty);

        self.tables.records.push(RecordFacts {
            scope,
            completion: Completion::Open,
            leaves: 0,
            depth: 1,
            members: 0,
            listed_fields: Vec::new(),
            used_bits: None,
            instance: None,
        });
        (id, ty)
    }

    /// Appends a field and returns its index. It does not become a name in the record's scope.
    pub(super) fn add_field(&mut self, id: RecordId, field: Variable) -> u32 {
        let (leaves, depth) = (self.leaf_count(field.ty), self.depth(field.ty) + 1);
        let members = self.facts(self.program.types.innermost(field.ty)).map_or(0, |facts| facts.members);
        let facts = &mut self.tables.records[id];
        facts.members = facts.members.saturating_add(members + 1);
        facts.leaves = facts.leaves.saturating_add(leaves);
        facts.depth = facts.depth.max(depth);
        facts.used_bits = None;
        let is_handle = matches!(self.program.types.kind(field.ty), TypeKind::Handle(_));
        let holds_resources = is_handle || self.program.types.holds_resources(field.ty);
        let holds_data = !is_handle && !self.program.types.is_only_resources(field.ty);
        let holds_queries = self.program.types.holds_queries(field.ty);
        let record = &mut self.program.types.records[id];
        record.holds_resources |= holds_resources;
        record.holds_queries |= holds_queries;
        record.holds_data |= holds_data;
        record.fields.push(field);
        record.fields.len() as u32 - 1
    }

    /// A variable or field that the compiler adds, with no modifiers.
    pub(super) fn plain_variable(&self, name: Symbol, ty: Type, span: Span) -> Variable {
        let (modifiers, order) = (Modifiers::empty(), self.options.matrix_order);
        Variable { name, ty, modifiers, order, annotations: List::EMPTY, attributes: List::EMPTY, span }
    }

    pub(super) fn declare_struct(&mut self, decl: DeclId, written: ast::Struct) {
        let name = written.name.map(|path| self.ast.last(path).name);
        let earlier = match written.name {
            Some(path) if path.segments.len() > 1 => self.find_path(path, Sort::Type).flatten(),
            _ => name.and_then(|name| self.bound_here(name.symbol, Sort::Type)),
        };
        let earlier = match earlier {
            Some(Entity::Type(declared)) => {
                self.program.types.record_id(declared.ty).map(|id| (id, declared.ty))
            }
            _ => None,
        };
        let (id, ty) = earlier
            .filter(|&(id, _)| {
                written.members.is_none() || matches!(self.tables.records[id].completion, Completion::Open)
            })
            .unwrap_or_else(|| {
                let text = name.map_or(UNNAMED, |name| self.text(name.symbol)).to_owned();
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
        self.tables.defined.insert(decl, ty);
        self.note_struct_attributes(id, decl);
        let is_in_instance =
            self.context.open_struct.is_some() && self.names.scopes[self.context.scope].is_dependent;
        match written.members {
            Some(_) if is_in_instance => {
                self.tables.records[id].completion =
                    Completion::AwaitedMember(written, self.context.position);
            }
            _ => self.define_struct(id, ty, written),
        }
    }

    /// Gives the struct `id` what the attributes of its declaration `decl` say.
    pub(super) fn note_struct_attributes(&mut self, id: RecordId, decl: DeclId) {
        let is_mark = |it: &ast::Attribute| self.text(it.name.symbol).eq_ignore_ascii_case("raypayload");
        if self.ast[self.ast[decl].attributes].iter().any(is_mark) {
            self.program.types.records[id].is_ray_payload = true;
        }
    }

    pub(super) fn define_struct(&mut self, id: RecordId, ty: Type, written: ast::Struct) {
        let Some(members) = written.members else { return };
        let scope = self.tables.records[id].scope;
        self.tables.records[id].completion = Completion::Open;
        // An instance or a local struct is complete for all that can name it.
        let is_in_order = self.context.position == Position::END && self.context.instantiation_depth == 0;
        let position = if is_in_order { self.names.stamp(ScopeId::FILE) } else { Position::START };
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
        let is_plain = |field: &Option<FieldAccess>| {
            field.is_some_and(|it| it.bits.is_none() && !self.has_bit_fields(it.ty))
        };
        let has_no_bit_fields = self.tables.records[id].listed_fields.iter().all(is_plain);
        let facts = &mut self.tables.records[id];
        facts.completion = Completion::Complete(position);
        if has_no_bit_fields {
            facts.listed_fields = Vec::new();
        }
        let record = &self.program.types.records[id];
        if facts.depth > ast::MAX_DEPTH
            || facts.members > MAX_MEMBERS
            || (facts.leaves > MAX_SCALARS && !record.holds_resources)
        {
            (facts.depth, facts.leaves, facts.members) = (1, 0, 0);
            self.names.forget_imports(scope);
            let message = format!(
                "a struct may hold at most {MAX_SCALARS} scalars in {MAX_MEMBERS} members, nested at most {} deep",
                ast::MAX_DEPTH
            );
            self.error(record.span, message);
            self.program.types.records[id].fields.iter_mut().for_each(|field| field.ty = Type::ERROR);
        }
    }

    fn inherit(&mut self, id: RecordId, base: ast::TypeId) -> Option<()> {
        self.context.has_named_dependent = false;
        let (ty, span) = (self.resolve(base).ty, self.ast[base].span);
        self.require_complete(ty, span)?;
        if self.program.types.record(ty).is_none_or(|record| record.role != Role::Struct) {
            return self.fail(span, format!("a base must be a struct, not `{}`", self.type_name(ty)));
        }
        self.names.import(
            self.tables.records[id].scope,
            self.facts(ty)?.scope,
            self.context.has_named_dependent,
        );
        let index = self.add_field(id, self.plain_variable(Symbol::EMPTY, ty, span));
        self.tables.records[id].listed_fields.push(Some(FieldAccess {
            owner: self.names.owner(self.context.scope)?,
            index,
            ty,
            bits: None,
        }));
        self.program.types.records[id].bases += 1;
        Some(())
    }

    pub(super) fn declare_field(
        &mut self,
        owner: Type,
        written: &ast::Variable,
        mut variable: Variable,
    ) -> Option<()> {
        let id = self.program.types.record_id(owner)?;
        if self.require_complete(variable.ty, variable.span).is_none() {
            variable.ty = Type::ERROR;
        }
        if let Some(initializer) = written.initializer {
            self.error(self.ast[initializer].span, "a field cannot have an initialiser");
        }
        if variable.name == Symbol::EMPTY && written.bit_width.is_some() {
            self.tables.records[id].listed_fields.push(None);
        }
        let (index, bits) = match written.bit_width {
            Some(width) => self.place_bits(id, variable, width)?,
            None => (self.add_field(id, variable), None),
        };
        let field = FieldAccess { owner, index, ty: variable.ty, bits };
        match (variable.name, bits) {
            (Symbol::EMPTY, Some(_)) => return Some(()),
            (Symbol::EMPTY, None) => {
                self.names.import(self.context.scope, self.facts(variable.ty)?.scope, false)
            }
            (name, Some((offset, width))) => {
                let bit_field =
                    BitField { name, ty: field.ty, field: index, offset: offset.into(), width: width.into() };
                self.program.types.records[id].bit_fields.push(bit_field);
            }
            (_, None) => self.warn_of_width_as_semantic(written, variable.ty),
        }
        self.tables.records[id].listed_fields.push(Some(field));
        self.bind(written.name, Entity::Field(field));
        Some(())
    }

    /// Warns of `uint a : Width;`, where the name is a semantic even if a constant has it too.
    fn warn_of_width_as_semantic(&mut self, written: &ast::Variable, ty: Type) {
        if let (&[Annotation::Semantic(name)], Some(_)) = (&self.ast[written.annotations], integer_scalar(ty))
            && let Some(bound) = self.find(name, Sort::Value)
            && matches!(bound.entity, Entity::Constant(..))
        {
            let text = self.text(name.symbol);
            let message = format!("`{text}` is taken as a semantic, not as the width of a bit-field");
            let warning = Diagnostic::warning(name.span, "semantic-identifier-collision", message)
                .note(bound.span, "this constant has that name");
            self.diagnostics.push(warning.help(format!("for a width, write `({text})`")));
        }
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
                self.tables.records[id].used_bits = None;
                return None;
            }
            width if (1..=i64::from(size)).contains(&width) => width as u32,
            _ => return self.fail(variable.span, format!("this bit-field must be 1 to {size} bits wide")),
        };
        let fields = &self.program.types.records[id].fields;
        let is_as_wide =
            fields.last().and_then(|last| integer_scalar(last.ty)).is_some_and(|last| last.bits() == size);
        let (index, offset) = match self.tables.records[id].used_bits {
            Some(used) if is_as_wide && used + width <= size => (fields.len() as u32 - 1, used),
            _ => (self.add_field(id, variable), 0),
        };
        self.tables.records[id].used_bits = Some(offset + width);
        Some((index, Some((offset as u8, width as u8))))
    }
}

pub fn integer_scalar(ty: Type) -> Option<Scalar> {
    match ty.numeric()? {
        Numeric { scalar, form: Form::Scalar } if scalar.is_integer() => Some(scalar),
        _ => None,
    }
}
