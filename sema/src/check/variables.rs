//! Variables of every storage, and their initialisers.

use std::mem;
use std::sync::Arc;

use frontend::arena::List;
use frontend::ast::{self, BaseType, Decl, Modifiers, Name, Path};
use frontend::{Diagnostic, Span, Symbol};
use stdlib::{Op, Scalar};

use super::Checker;
use super::entities::{DeclaredType, Entity, Sort, Viewpoint};
use crate::{
    Block, Body, Branch, Expr, ExprId, ExprKind, Global, GlobalId, Hint, Initializer, NamedConstant,
    StatementKind, Storage, Type, TypeKind, Variable,
};

/// The most scalars in one local or static variable.
const MAX_PRIVATE_SCALARS: u64 = 1 << 20;

impl Checker<'_> {
    pub(super) fn variable(
        &mut self,
        name: Name,
        declared: DeclaredType,
        annotations: List<ast::Annotation>,
        attributes: List<ast::Attribute>,
    ) -> Variable {
        let annotations = self.annotations(annotations);
        Variable {
            name: name.symbol,
            ty: declared.ty,

            modifiers: declared.modifiers,
            order: self.order(declared),
            annotations,
            attributes: self.attributes(attributes),
            span: name.span,
        }
    }

    /// Copies annotations to the program, with each register's offset added to its number.
    fn annotations(&mut self, written: List<ast::Annotation>) -> List<ast::Annotation> {
        if written.is_empty() {
            return List::EMPTY;
        }
        let mut annotations = self.ast[written].to_vec();
        for annotation in &mut annotations {
            if let ast::Annotation::Register(ast::Register { slot: Some((_, number)), offset, span, .. }) =
                annotation
                && let Some(offset) =
                    offset.take().and_then(|offset| self.scalar_constant(offset, Type::scalar(Scalar::Int64)))
            {
                match u32::try_from(offset).ok().and_then(|offset| number.checked_add(offset)) {
                    Some(sum) => *number = sum,
                    None => {
                        _ = self.error(
                            *span,
                            "a register's offset must not be negative, and its number must fit 32 bits",
                        )
                    }
                }
            }
        }
        self.refuse_conflicting_registers(&annotations);
        self.program.annotations.add(annotations)
    }

    fn refuse_conflicting_registers(&mut self, annotations: &[ast::Annotation]) {
        let registers = annotations.iter().filter_map(|annotation| match *annotation {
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

    pub(super) fn declare_variable(&mut self, decl: &Decl, written: &ast::Variable) -> Option<()> {
        if let Some(path) = written.path {
            return self.define_static_member(path, written);
        }
        if let Some(row) = self.subobject_row(written) {
            return self.declare_subobject(row, written);
        }
        let variable = self.written_variable(decl, written);
        if let (Some(owner), false) =
            (self.context.open_struct, variable.modifiers.contains(Modifiers::STATIC))
        {
            return self.declare_field(owner, written, variable);
        }
        if variable.name == Symbol::EMPTY {
            return self.fail(decl.span, "only a member of a struct can be without a name");
        }
        match self.storage(&variable) {
            None => self.declare_local(decl, written, variable),
            Some(storage) => {
                // As under DXC, a `groupshared` variable in a `cbuffer` also takes room there.
                if let (Storage::Shared, buffer @ Some(_)) = (&storage, self.context.open_buffer) {
                    self.add_global(variable, Storage::Uniform { buffer });
                }
                let global = self.add_global(variable, storage);
                self.bind(written.name, Entity::Global(global));
                if let Some(entity) = self.define_global(global, written) {
                    self.rebind(written.name, entity);
                }
            }
        }
        Some(())
    }

    /// Makes the instance of a variable template. Its name is not declared: inside it, that means the template.
    pub(super) fn variable_instance(&mut self, decl: &Decl, written: &ast::Variable) -> Entity {
        let mut variable = self.written_variable(decl, written);
        variable.modifiers |= Modifiers::STATIC;
        let global = self.add_global(variable, Storage::Static);
        self.define_global(global, written).unwrap_or(Entity::Global(global))
    }

    fn written_variable(&mut self, decl: &Decl, written: &ast::Variable) -> Variable {
        let ty = &self.ast[written.ty];
        let declared = match (ty.base, written.initializer) {
            (BaseType::Named(path), Some(value)) if self.ast.last(path).name.symbol == Symbol::AUTO => {
                let ty = self.tentatively(|this| Some(this.type_of(value).ty)).unwrap_or(Type::ERROR);
                DeclaredType { ty, modifiers: self.ast[written.ty].modifiers }
            }
            _ if self.context.open_struct.is_some() => self.resolve_field(written.ty),
            _ => self.resolve(written.ty),
        };
        self.variable(written.name, declared, written.annotations, decl.attributes)
    }

    /// Declares a local variable, which is visible in its own initialiser.
    fn declare_local(&mut self, decl: &Decl, written: &ast::Variable, mut variable: Variable) {
        let (local, first_expr) = (self.body.locals.push(variable), self.body.exprs.len());
        self.bind(written.name, Entity::Local(local));
        let initializer = written.initializer.map(|value| self.initializer(value, &variable));
        self.settle_type(&mut variable, None, initializer.map(|value| self.ty(value)));
        self.body.locals[local].ty = variable.ty;
        let mut exprs = self.body.exprs.values().skip(first_expr);
        let names_itself = exprs.any(|expr| matches!(expr.kind, ExprKind::Local(named) if named == local));
        if let (Some(value), true) = (initializer, names_itself) {
            self.emit(StatementKind::Declare(local, None), decl.span);
            let place = self.add(ExprKind::Local(local), variable.ty, variable.span);
            return self.emit_assignment(place, value, decl.span);
        }
        self.emit(StatementKind::Declare(local, initializer), decl.span);
        if let Some(value) = initializer.filter(|_| variable.modifiers.contains(Modifiers::CONST)) {
            match self.body.exprs[value].kind {
                ExprKind::Constant(bits) => self.rebind(written.name, Entity::Constant(variable.ty, bits)),
                _ => _ = self.draft.const_locals.insert(local, value),
            }
        }
    }

    /// Gives an array without a length that of its value, and a variable that is refused [`Type::ERROR`].
    fn settle_type(&mut self, variable: &mut Variable, storage: Option<&Storage>, value: Option<Type>) {
        if let (TypeKind::Array(_, None), Some(ty)) = (self.program.types.kind(variable.ty), value) {
            variable.ty = ty;
        }
        if self.check_variable(variable, storage).is_none() {
            variable.ty = Type::ERROR;
        }
    }

    /// The storage of a variable that is declared here. `None` for a local.
    fn storage(&self, variable: &Variable) -> Option<Storage> {
        Some(match variable.modifiers {
            modifiers if modifiers.contains(Modifiers::GROUPSHARED) => Storage::Shared,
            _ if self.program.inline_class(variable.attributes).is_some() => Storage::Static,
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

    fn check_variable(&mut self, variable: &Variable, storage: Option<&Storage>) -> Option<()> {
        let (ty, span, types) = (variable.ty, variable.span, &self.program.types);
        let is_unbounded = matches!(types.kind(ty), TypeKind::Array(_, None)) && types.holds_resources(ty);
        if !(is_unbounded && matches!(storage, Some(Storage::Uniform { .. }))) {
            self.require_complete(ty, span)?;
        }
        let (holds_resources, is_local) =
            (self.program.types.holds_resources(ty), self.context.function.is_some());
        let problem = match storage {
            _ if variable.modifiers.intersects(Modifiers::IN | Modifiers::OUT) => {
                "only a parameter can be `in` or `out`"
            }
            Some(Storage::Shared) if is_local => "a local variable cannot be `groupshared`",
            Some(Storage::Shared) if holds_resources => "a resource cannot be `groupshared`",
            Some(Storage::Specialization) if is_local || variable.modifiers.contains(Modifiers::STATIC) => {
                "a specialization constant must be a global that is not `static`"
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

    pub(super) fn add_global(&mut self, variable: Variable, storage: Storage) -> GlobalId {
        self.program.globals.push(Global { variable, home: self.home(), storage, initializer: None })
    }

    /// Checks a global and gives it its value. Returns what its name should stand for, if not the global itself.
    fn define_global(&mut self, id: GlobalId, written: &ast::Variable) -> Option<Entity> {
        let initializer = written.initializer.and_then(|value| self.own_initializer(id, value));
        self.finish_global(id, written, initializer)
    }

    fn finish_global(
        &mut self,
        id: GlobalId,
        written: &ast::Variable,
        initializer: Option<Arc<Initializer>>,
    ) -> Option<Entity> {
        let Global { mut variable, home, storage, .. } = self.program.globals[id].clone();
        let late = written
            .initializer
            .filter(|_| initializer.is_none())
            .map(|value| self.initializer(value, &variable));
        let value =
            initializer.as_ref().map(|it| it.body.exprs[it.value]).or(late.map(|late| self.body.exprs[late]));
        self.settle_type(&mut variable, Some(&storage), value.map(|value| value.ty));
        self.program.globals[id].variable.ty = variable.ty;
        let is_wrong = variable.ty == Type::ERROR || value.is_some_and(|value| value.ty == Type::ERROR);
        let is_scalar =
            |it: &Initializer| self.evaluate_in(&it.body, it.value).is_some_and(|all| all.len() == 1);
        match (&storage, value) {
            _ if is_wrong => {}
            _ if variable.ty == Type::STRING => self.program.globals[id].initializer = initializer,
            (Storage::Specialization, _) if !initializer.as_deref().is_some_and(is_scalar) => {
                self.error(
                    variable.span,
                    "a specialization constant must be a scalar with a constant default",
                );
            }
            (Storage::Static, Some(Expr { kind: ExprKind::Constant(bits), ty, .. }))
                if variable.modifiers.contains(Modifiers::CONST) =>
            {
                self.program.constants.push(NamedConstant {
                    name: variable.name,
                    home,
                    ty,
                    bits,
                    span: variable.span,
                });
                self.body.uses.extend(initializer.iter().flat_map(|it| &it.body.uses));
                // It needs no storage, which can be taken back unless an instance's has come after it.
                if self.program.globals.ids().next_back() == Some(id) {
                    self.program.globals.truncate(id.index());
                }
                return Some(Entity::Constant(ty, bits));
            }
            (Storage::Static | Storage::Specialization, _) => {
                self.program.globals[id].initializer = initializer;
                late.into_iter().for_each(|value| self.initialise_once(id, value));
            }
            (_, Some(value)) => {
                let warning =
                    Diagnostic::warning(value.span, "ignored-initializer", "this initialiser is ignored");
                self.diagnostics.push(warning.help("only a `static` global is set by the shader"));
            }
            (_, None) => {}
        }
        self.writable_copy(id).map(Entity::Global)
    }

    /// Checks the value of `global` as a body of its own. `None` if that depends on when it runs:
    /// a function's `static` is then initialised where it stands.
    fn own_initializer(&mut self, global: GlobalId, written: ast::ExprId) -> Option<Arc<Initializer>> {
        let variable = self.program.globals[global].variable;
        let mut locals = mem::take(&mut self.body.locals);
        let initializer = self.apart(|this| {
            mem::swap(&mut this.body.locals, &mut locals);
            let value = this.initializer(written, &variable);
            mem::swap(&mut this.body.locals, &mut locals);
            this.keep_initializer(global, value)
        });
        self.body.locals = locals;

        initializer
    }

    fn keep_initializer(&mut self, global: GlobalId, value: ExprId) -> Option<Arc<Initializer>> {
        // In its own initialiser, a static is still zero.
        for id in self.body.exprs.ids() {
            if matches!(self.body.exprs[id].kind, ExprKind::Global(named) if named == global) {
                self.body.exprs[id].kind = ExprKind::Convert(self.constant(Scalar::Uint, 0, self.span(id)));
            }
        }
        let turn = self.depends_on_time().then_some(self.tables.turns);
        self.tables.turns += u32::from(turn.is_some());
        (turn.is_none() || self.context.function.is_none())
            .then(|| Arc::new(Initializer { body: self.body.clone(), value, turn }))
    }

    /// Gives a static member the value that is written for it at `viewpoint`, outside its struct.
    pub(super) fn initialise_global(&mut self, global: GlobalId, written: ast::ExprId, viewpoint: Viewpoint) {
        let Some(initializer) = self.at(viewpoint, |this| this.own_initializer(global, written)) else {
            return;
        };
        let global = &mut self.program.globals[global];
        global.variable.ty = initializer.body.exprs[initializer.value].ty;
        global.initializer = Some(initializer);
    }

    /// Under `-Gec` the shader may change a global that the application sets, so it sees a static copy.
    fn writable_copy(&mut self, global: GlobalId) -> Option<GlobalId> {
        let Global { variable, ref storage, .. } = self.program.globals[global];
        let is_plain =
            matches!(storage, Storage::Uniform { .. }) && !self.program.types.holds_resources(variable.ty);
        if !(self.options.legacy_semantics && is_plain) || variable.modifiers.contains(Modifiers::CONST) {
            return None;
        }
        let mut body = Body::default();
        let value =
            body.exprs.push(Expr { kind: ExprKind::Global(global), ty: variable.ty, span: variable.span });
        let copy =
            self.add_global(self.plain_variable(variable.name, variable.ty, variable.span), Storage::Static);
        self.program.globals[copy].initializer = Some(Arc::new(Initializer { body, value, turn: None }));
        Some(copy)
    }

    /// Whether any expression of the current body may change while the shader runs.
    fn depends_on_time(&self) -> bool {
        self.body.exprs.values().any(|expr| match expr.kind {
            ExprKind::Global(id) => {
                let global = &self.program.globals[id];
                let is_fixed = global.variable.modifiers.contains(Modifiers::CONST)
                    && global.initializer.as_ref().is_some_and(|it| it.turn.is_none());
                !is_fixed && !matches!(global.storage, Storage::Uniform { .. })
            }
            ExprKind::Local(_)
            | ExprKind::This
            | ExprKind::Assign { .. }
            | ExprKind::Modify { .. }
            | ExprKind::Call { .. }
            | ExprKind::Element { .. }
            | ExprKind::Intrinsic(..) => true,
            _ => false,
        })
    }

    /// Emits `if (!done) { done = true; global = value; }`, so that a local static is initialised when it is first
    /// reached.
    fn initialise_once(&mut self, global: GlobalId, value: ExprId) {
        let Variable { ty, span, .. } = self.program.globals[global].variable;
        let variable = self.plain_variable(Symbol::EMPTY, Type::BOOL, span);
        let done = self.add_global(variable, Storage::Static);
        let done = self.add(ExprKind::Global(done), Type::BOOL, span);
        let condition = self.operation(Op::Not, Type::BOOL, &[done], span);
        let then = self.block(span, |this| {
            let yes = this.constant(Scalar::Bool, 1, span);
            this.emit_assignment(done, yes, span);
            let place = this.add(ExprKind::Global(global), ty, span);
            this.emit_assignment(place, value, span);
        });
        let branches = self.body.branches.add([Branch { condition, then, hint: Hint::None, span }]);
        self.emit(StatementKind::If { branches, otherwise: Block::EMPTY }, span);
    }

    pub(super) fn emit_assignment(&mut self, place: ExprId, value: ExprId, span: Span) {
        let assignment = self.add(ExprKind::Assign { place, value }, self.ty(place), span);
        self.emit(StatementKind::Evaluate(assignment), span);
    }

    /// Checks the definition of a static member outside its struct, such as `const int S::x = 1;`.
    fn define_static_member(&mut self, path: Path, written: &ast::Variable) -> Option<()> {
        let Some(scope) = self.qualifier(path)? else {
            return self.fail(written.name.span, "a specialisation starts with `template<>`");
        };
        match (self.names.own(scope, written.name.symbol, Sort::Value), written.initializer) {
            (Some(Entity::Global(_) | Entity::Constant(..)), None) => {}
            (Some(Entity::Global(global)), Some(value))
                if self.program.globals[global].initializer.is_none() =>
            {
                self.initialise_global(global, value, self.viewpoint(scope));
            }
            _ => return self.fail(written.name.span, "this is not a static member that still needs a value"),
        }
        Some(())
    }
}
