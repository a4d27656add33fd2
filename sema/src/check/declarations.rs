//! Declarations at any scope: the dispatch, namespaces, `using` and buffers.

use frontend::arena::List;
use frontend::ast::{self, Decl, DeclId, DeclKind, Name, Path};

use super::Checker;
use super::entities::{Entity, Position, ScopeId, Sort};
use crate::{Storage, Type};

impl Checker<'_> {
    /// Takes declarations, each with its namespace, from the end of `rest`, until one brings bodies to check.
    pub(super) fn declare_up_to_bodies(&mut self, rest: &mut Vec<(DeclId, ScopeId)>) {
        while self.tables.unchecked.is_empty()
            && let Some((decl, scope)) = rest.pop()
        {
            self.context.scope = scope;
            match self.ast[decl].kind {
                DeclKind::Namespace { name, members } => {
                    let scope = self.open_namespace(name);
                    rest.extend(self.ast[members].iter().rev().map(|&member| (member, scope)));
                }
                _ => self.declare_all(&[decl]),
            }
        }
    }

    pub(super) fn declare_all(&mut self, decls: &[DeclId]) {
        self.nesting += 1;
        for &decl in decls {
            self.declare(decl);
        }
        self.nesting -= 1;
    }

    pub(super) fn declare(&mut self, id: DeclId) -> Option<()> {
        let decl = &self.ast[id];
        let is_nested = self.context.function.is_some() || self.context.open_struct.is_some();
        match decl.kind {
            DeclKind::Variable(ref variable) => self.declare_variable(decl, variable)?,
            DeclKind::Struct(written) => self.declare_struct(id, written),
            DeclKind::Enum(written) => self.declare_enum(id, written)?,
            DeclKind::Alias { name, ty } => {
                let declared = self.resolve(ty);
                self.note_alias_attributes(declared.ty, decl.attributes);
                self.bind(name, Entity::Type(declared));
            }
            DeclKind::Using(path) => self.declare_using(path)?,
            DeclKind::UsingNamespace(path) => {
                let namespace = self.scope_named(path)?;
                if self.context.function.is_some() {
                    self.context.scope = self.names.new_scope(self.context.scope);
                }
                self.names.import(self.context.scope, namespace, false);
            }
            DeclKind::StaticAssert { condition, message } => {
                if self.integer_constant(condition)? == 0 {
                    let message = format!(
                        "static assertion failed: {}",
                        message.map_or("no reason given", |text| self.text(text))
                    );
                    self.error(self.ast[condition].span, message);
                }
            }
            DeclKind::Function(_) if self.context.function.is_none() => _ = self.declare_function(id)?,
            DeclKind::Function(ast::Function { name, body: None, .. }) => {
                self.declare_local_prototype(id, self.ast.last(name).name)?
            }
            DeclKind::Instantiation(decl) if !is_nested => self.instantiate_explicitly(decl)?,
            DeclKind::Template { parameters, decl } if self.context.function.is_none() => {
                self.declare_template(parameters, decl)?
            }
            DeclKind::Buffer(written) if !is_nested => self.declare_buffer(decl, written),
            DeclKind::Namespace { name, members } if !is_nested => self.declare_namespace(name, members),
            _ => return self.fail(decl.span, "this cannot be declared here"),
        }
        Some(())
    }

    fn declare_using(&mut self, path: Path) -> Option<()> {
        let name = self.ast.last(path).name;
        let entities = [self.find_path(path, Sort::Type)?, self.find_path(path, Sort::Value)?];
        if entities.iter().all(Option::is_none) {
            self.undeclared(name, Sort::Value);
        }
        for entity in entities.into_iter().flatten() {
            match entity {
                Entity::Functions(set) => {
                    let here = self.local_overloads(name);
                    let position = match self.context.function {
                        Some(_) => Position::START,
                        None => self.names.stamp(self.context.scope),
                    };
                    let known = self.callees_in(here, Position::END);
                    for callee in self.callees_in(set, self.context.position) {
                        if !known.contains(&callee) {
                            self.add_overload(here, callee, position);
                        }
                    }
                }
                _ => self.bind(name, entity),
            }
        }
        Some(())
    }

    /// The scope of the namespace `name`, which is declared here if it is new.
    fn open_namespace(&mut self, name: Option<Name>) -> ScopeId {
        match name.map(|name| (name, self.bound_here(name.symbol, Sort::Type))) {
            None => self.context.scope,
            Some((_, Some(Entity::Namespace(scope)))) => scope,
            Some((name, _)) => {
                let scope = self.new_namespace(name.symbol, self.context.scope);
                self.bind(name, Entity::Namespace(scope));
                scope
            }
        }
    }

    fn declare_namespace(&mut self, name: Option<Name>, members: List<DeclId>) {
        let scope = self.open_namespace(name);
        let outer = std::mem::replace(&mut self.context.scope, scope);
        self.declare_all(&self.ast[members]);
        self.context.scope = outer;
    }

    fn declare_buffer(&mut self, decl: &Decl, written: ast::Buffer) {
        let variable = self.variable(written.name, Type::VOID.into(), written.annotations, decl.attributes);
        let storage = Storage::Buffer { is_tbuffer: written.is_tbuffer };
        let buffer = self.add_global(variable, storage);
        let outer = self.context.open_buffer.replace(buffer);
        self.declare_all(&self.ast[written.members]);
        self.context.open_buffer = outer;
    }
}
