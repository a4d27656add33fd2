//! Declarations, at any scope, and variables of every storage.

use frontend::arena::List;
use frontend::ast::{self, BaseType, Decl, DeclId, DeclKind, Modifiers, Name, Path};
use frontend::{Diagnostic, Span, Symbol};
use stdlib::Op;

use super::names::{Entity, Kind};
use super::types::Declared;
use super::{Checker, POISON};
use crate::{ExprId, ExprKind, Global, GlobalId, Hint, StatementKind, Storage, Type, TypeKind, Variable};

/// The most scalars in one local or static variable.
const MAX_PRIVATE_SCALARS: u64 = 1 << 20;

impl Checker<'_> {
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
            DeclKind::Enum(written) => self.declare_enum(id, written),
            DeclKind::Alias { name, ty } => {
                let declared = self.resolve(ty);
                self.bind(name, Entity::Type(declared));
            }
            DeclKind::Using(path) => self.declare_using(path)?,
            DeclKind::UsingNamespace(path) => {
                let namespace = self.scope_named(path)?;
                if self.context.function.is_some() {
                    self.context.scope = self.names.new_scope(self.context.scope);
                }
                self.names.import(self.context.scope, namespace);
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
            DeclKind::Function(_) if self.context.function.is_none() => self.declare_function(id)?,
            DeclKind::Function(ast::Function { body: None, .. }) => {
                self.in_scope(self.context.scope, |this| this.declare_function(id))?;
            }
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
        let entities = [self.find_path(path, Kind::Type)?, self.find_path(path, Kind::Value)?];
        if entities.iter().all(Option::is_none) {
            self.undeclared(name, Kind::Value);
        }
        for entity in entities.into_iter().flatten() {
            match entity {
                Entity::Functions(set) if self.context.function.is_none() => {
                    let here = self.overloads_in(self.context.scope, name);
                    let callees = self.overloads[set].clone();
                    self.overloads[here].extend(callees);
                }
                _ => self.bind(name, entity),
            }
        }
        Some(())
    }

    fn declare_namespace(&mut self, name: Option<Name>, members: List<DeclId>) {
        let outer = self.context.scope;
        let scope = match name.map(|name| (name, self.bound_here(name.symbol, Kind::Type))) {
            None => outer,
            Some((_, Some(Entity::Namespace(scope)))) => scope,
            Some((name, _)) => {
                let scope = self.names.new_scope(outer);
                self.bind(name, Entity::Namespace(scope));
                scope
            }
        };
        self.context.scope = scope;
        self.declare_all(&self.ast[members]);
        self.context.scope = outer;
    }

    fn declare_buffer(&mut self, decl: &Decl, written: ast::Buffer) {
        let variable = self.variable(written.name, Type::VOID.into(), written.annotations, decl.attributes);
        let storage = Storage::Buffer { is_tbuffer: written.is_tbuffer };
        let buffer = self.program.globals.push(Global { variable, storage, initializer: None });
        let outer = self.context.open_buffer.replace(buffer);
        self.declare_all(&self.ast[written.members]);
        self.context.open_buffer = outer;
    }

    pub(super) fn variable(
        &mut self,
        name: Name,
        declared: Declared,
        annotations: List<ast::Annotation>,
        attributes: List<ast::Attribute>,
    ) -> Variable {
        self.refuse_conflicting_registers(annotations);
        Variable {
            name: name.symbol,
            ty: declared.ty,
            enumeration: declared.enumeration,
            modifiers: declared.modifiers,
            order: self.order(declared),
            annotations: self.program.annotations.add(self.ast[annotations].iter().copied()),
            attributes: self.attributes(attributes),
            span: name.span,
        }
    }

    fn refuse_conflicting_registers(&mut self, annotations: List<ast::Annotation>) {
        let registers = self.ast[annotations].iter().filter_map(|annotation| match *annotation {
            ast::Annotation::Register(ast::Register { profile, slot: Some(slot), span, .. }) => {
                Some((profile.map(|profile| profile.symbol), slot, span))
            }
            _ => None,
        });
        for (index, (profile, slot, span)) in registers.clone().enumerate() {
            let rival = registers.clone().take(index).find(|&(other_profile, other, _)| {
                other.0 == slot.0 && other != slot && profile.zip(other_profile).is_none_or(|(a, b)| a == b)
            });
            if let Some((.., earlier)) = rival {
                let diagnostic = Diagnostic::error(span, "this register conflicts with another of its kind");
                self.report(diagnostic.note(earlier, "the other one is here"));
                return;
            }
        }
    }

    fn declare_variable(&mut self, decl: &Decl, written: &ast::Variable) -> Option<()> {
        if let Some(qualifier) = written.qualifier {
            return self.define_static_member(qualifier, written);
        }
        let deduced = self.deduce_auto(written);
        let declared = match deduced {
            Some(value) => Declared { modifiers: self.ast[written.ty].modifiers, ..self.ty(value).into() },
            None => self.resolve(written.ty),
        };
        let mut variable = self.variable(written.name, declared, written.annotations, decl.attributes);
        let is_static = variable.modifiers.contains(Modifiers::STATIC);
        if let (Some(owner), false) = (self.context.open_struct, is_static) {
            return self.declare_field(owner, written, variable);
        }
        let Some(storage) = self.storage(&variable) else {
            self.declare_local(decl, written, variable, deduced);
            return Some(());
        };
        let first_expr = self.program.exprs.next_id();
        let initializer = deduced.or_else(|| self.initial_value(written, &mut variable));
        if self.check_variable(&variable, Some(&storage), initializer).is_none() {
            variable.ty = Type::ERROR;
        }
        let constant = self.named_constant(&variable, initializer).filter(|_| storage == Storage::Static);
        let entity = constant.unwrap_or_else(|| {
            let global = self.add_global(variable, storage, initializer, first_expr);
            Entity::Global(self.writable_copy(global).unwrap_or(global))
        });
        self.bind(written.name, entity);
        Some(())
    }

    /// A local is visible in its own initialiser.
    fn declare_local(
        &mut self,
        decl: &Decl,
        written: &ast::Variable,
        mut variable: Variable,
        deduced: Option<ExprId>,
    ) {
        let (local, first_expr) = (self.program.locals.push(variable), self.program.exprs.next_id());
        self.bind(written.name, Entity::Local(local));
        let initializer = deduced.or_else(|| self.initial_value(written, &mut variable));
        if self.check_variable(&variable, None, initializer).is_none() {
            variable.ty = Type::ERROR;
        }
        self.program.locals[local].ty = variable.ty;
        if let Some(constant) = self.named_constant(&variable, initializer) {
            return self.rebind_local(written.name.symbol, constant);
        }
        let mut exprs = self.program.exprs.values().skip(first_expr.index());
        let names_itself = exprs.any(|expr| matches!(expr.kind, ExprKind::Local(named) if named == local));
        if let (Some(value), true) = (initializer, names_itself) {
            self.emit(StatementKind::Declare(local, None), decl.span);
            let place = self.add(ExprKind::Local(local), variable.ty, variable.span);
            return self.emit_assignment(place, value, decl.span);
        }
        self.emit(StatementKind::Declare(local, initializer), decl.span);
        let is_const = variable.modifiers.contains(Modifiers::CONST);
        self.const_locals.extend(initializer.filter(|_| is_const).map(|value| (local, value)));
    }

    /// An array without a length takes that of its value.
    fn initial_value(&mut self, written: &ast::Variable, variable: &mut Variable) -> Option<ExprId> {
        let value = self.initializer(written.initializer?, variable.ty);
        if matches!(self.program.types.kind(variable.ty), TypeKind::Array(_, None)) {
            variable.ty = self.ty(value);
        }
        Some(value)
    }

    /// What a `const` scalar with a known value is, which needs no storage.
    fn named_constant(&self, variable: &Variable, initializer: Option<ExprId>) -> Option<Entity> {
        let ExprKind::Constant(value) = self.program.exprs[initializer?].kind else { return None };
        variable.modifiers.contains(Modifiers::CONST).then_some(Entity::Constant(
            variable.ty,
            value,
            variable.enumeration,
        ))
    }

    /// The initialiser of a variable that is declared `auto`.
    fn deduce_auto(&mut self, written: &ast::Variable) -> Option<ExprId> {
        let BaseType::Named(path) = self.ast[written.ty].base else { return None };
        (self.ast.last(path).name.symbol == Symbol::AUTO)
            .then_some(written.initializer?)
            .map(|value| self.value(value))
    }

    /// `None` for a local.
    fn storage(&self, variable: &Variable) -> Option<Storage> {
        Some(match variable.modifiers {
            modifiers if modifiers.contains(Modifiers::GROUPSHARED) => Storage::Shared,
            _ if self.program.attribute(variable.attributes, "vk::constant_id").is_some() => {
                Storage::Specialization
            }
            modifiers if modifiers.contains(Modifiers::STATIC) || variable.ty == Type::STRING => {
                Storage::Static
            }
            _ if self.context.function.is_some() => return None,
            _ => Storage::Uniform { buffer: self.context.open_buffer },
        })
    }

    fn check_variable(
        &mut self,
        variable: &Variable,
        storage: Option<&Storage>,
        initializer: Option<ExprId>,
    ) -> Option<()> {
        let (ty, span, types) = (variable.ty, variable.span, &self.program.types);
        let is_unbounded = matches!(types.kind(ty), TypeKind::Array(_, None)) && types.holds_resources(ty);
        if !(is_unbounded && matches!(storage, Some(Storage::Uniform { .. }))) {
            self.require_complete(ty, span)?;
        }
        let (holds_resources, is_local) =
            (self.program.types.holds_resources(ty), self.context.function.is_some());
        let is_constant = |value| self.evaluate(value).is_some_and(|scalars| scalars.len() == 1);
        let problem = match storage {
            _ if variable.modifiers.intersects(Modifiers::IN | Modifiers::OUT) => {
                "only a parameter can be `in` or `out`"
            }
            Some(Storage::Shared) if is_local => "a local variable cannot be `groupshared`",
            Some(Storage::Shared) if holds_resources => "a resource cannot be `groupshared`",
            Some(Storage::Specialization) if is_local || variable.modifiers.contains(Modifiers::STATIC) => {
                "a specialization constant must be a global that is not `static`"
            }
            Some(Storage::Specialization)
                if !initializer.is_some_and(|value| value == POISON || is_constant(value)) =>
            {
                "a specialization constant must be a scalar with a constant default"
            }
            None if variable.modifiers.intersects(Modifiers::UNIFORM | Modifiers::EXTERN) => {
                "a local variable cannot be `uniform` or `extern`"
            }
            None | Some(Storage::Static) if self.leaf_count(ty) > MAX_PRIVATE_SCALARS => {
                return self.fail(
                    span,
                    format!("a local or static variable may hold at most {MAX_PRIVATE_SCALARS} scalars"),
                );
            }
            _ => return Some(()),
        };
        self.fail(span, problem)
    }

    /// The expressions of `initializer` are those from `first_expr` on.
    fn add_global(
        &mut self,
        variable: Variable,
        storage: Storage,
        initializer: Option<ExprId>,
        first_expr: ExprId,
    ) -> GlobalId {
        let is_kept =
            matches!(storage, Storage::Static | Storage::Specialization) && variable.ty != Type::STRING;
        let global = self.program.globals.push(Global { variable, storage, initializer: None });
        match initializer {
            Some(value) if is_kept && self.context.function.is_some() && self.depends_on_time(first_expr) => {
                self.initialise_once(global, value);
            }
            _ if is_kept => self.program.globals[global].initializer = initializer,
            Some(value) if value != POISON && variable.ty != Type::STRING => {
                let warning = Diagnostic::warning(
                    self.span(value),
                    "ignored-initializer",
                    "this initialiser is ignored",
                );
                self.report(warning.help("only a `static` global is set by the shader"));
            }
            _ => {}
        }
        global
    }

    /// Under `-Gec` the shader may change a global that the application sets, so it sees a static copy.
    fn writable_copy(&mut self, global: GlobalId) -> Option<GlobalId> {
        let Global { variable, ref storage, .. } = self.program.globals[global];
        let is_plain =
            matches!(storage, Storage::Uniform { .. }) && !self.program.types.holds_resources(variable.ty);
        if !(self.options.legacy_semantics && is_plain) || variable.modifiers.contains(Modifiers::CONST) {
            return None;
        }
        let initializer = Some(self.add(ExprKind::Global(global), variable.ty, variable.span));
        let variable = self.plain_variable(variable.name, variable.ty, variable.span);
        Some(self.program.globals.push(Global { variable, storage: Storage::Static, initializer }))
    }

    /// Whether any expression from `first` on may change while the shader runs.
    fn depends_on_time(&self, first: ExprId) -> bool {
        self.program.exprs.values().skip(first.index()).any(|expr| match expr.kind {
            ExprKind::Global(id) => {
                let global = &self.program.globals[id];
                let is_fixed =
                    global.variable.modifiers.contains(Modifiers::CONST) && global.initializer.is_some();
                !is_fixed && !matches!(global.storage, Storage::Uniform { .. })
            }
            ExprKind::Local(_)
            | ExprKind::This
            | ExprKind::Call { .. }
            | ExprKind::Element { .. }
            | ExprKind::Intrinsic(..) => true,
            _ => false,
        })
    }

    /// `if (!done) { done = true; global = value; }`, as a local static's first execution does.
    fn initialise_once(&mut self, global: GlobalId, value: ExprId) {
        let Variable { ty, span, .. } = self.program.globals[global].variable;
        let variable = self.plain_variable(Symbol::EMPTY, Type::BOOL, span);
        let done =
            self.program.globals.push(Global { variable, storage: Storage::Static, initializer: None });
        let done = self.add(ExprKind::Global(done), Type::BOOL, span);
        let condition = self.operation(Op::Not, Type::BOOL, &[done], span);
        let then = self.block(|this| {
            let yes = this.constant(stdlib::Scalar::Bool, 1, span);
            this.emit_assignment(done, yes, span);
            let place = this.add(ExprKind::Global(global), ty, span);
            this.emit_assignment(place, value, span);
        });
        self.emit(StatementKind::If { condition, then, otherwise: List::EMPTY, hint: Hint::None }, span);
    }

    pub(super) fn emit_assignment(&mut self, place: ExprId, value: ExprId, span: Span) {
        let assignment = self.add(ExprKind::Assign { place, value }, self.ty(place), span);
        self.emit(StatementKind::Evaluate(assignment), span);
    }

    /// `const int S::x = 1;`
    fn define_static_member(&mut self, qualifier: Path, written: &ast::Variable) -> Option<()> {
        let scope = self.scope_named(qualifier)?;
        match (self.names.own(scope, written.name.symbol, Kind::Value), written.initializer) {
            (Some(Entity::Global(_) | Entity::Constant(..)), None) => {}
            (Some(Entity::Global(global)), Some(value))
                if self.program.globals[global].initializer.is_none() =>
            {
                let ty = self.program.globals[global].variable.ty;
                self.program.globals[global].initializer =
                    Some(self.in_scope(scope, |this| this.initializer(value, ty)));
            }
            _ => return self.fail(written.name.span, "this is not a static member that still needs a value"),
        }
        Some(())
    }
}
