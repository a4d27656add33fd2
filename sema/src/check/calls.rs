//! Calls: finds the candidates, and picks among a user's overloads by the cost of the conversions.

use frontend::arena::List;
use frontend::ast::{self, DeclKind, Modifiers, Name, Path, Segment};
use frontend::{Diagnostic, Span, Symbol};
use smallvec::SmallVec;
use stdlib::Slot;

use super::conversions::enum_cost;
use super::functions::{Callee, OverloadsId, Signature};
use super::names::{Builtin, Entity, Kind};
use super::types::Declared;
use super::{Checker, Exprs, POISON};
use crate::{Argument, ExprId, ExprKind, FunctionId, Storage, Type};

/// A call as it was written.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: Segment,
    /// What stands before the dot, or left of the operator.
    pub object: Option<ExprId>,
    pub arguments: &'a [ExprId],
    pub span: Span,
}

type Callees = SmallVec<[Callee; 8]>;

/// Why a candidate does not fit.
enum Mismatch {
    Count,
    Argument(usize),
}

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: ast::ExprId,
        written: List<ast::ExprId>,
        span: Span,
    ) -> Option<ExprId> {
        let ast = self.ast;
        let (object, path) = match ast[callee].kind {
            ast::ExprKind::Path(path) => (None, Some(path)),
            ast::ExprKind::Member { base, member } => (Some(self.expression(base)), Some(member)),
            _ => (Some(self.expression(callee)), None),
        };
        let object = object.map(|object| self.unwrap_buffer(object));
        let entity = match (object, path) {
            (Some(object), Some(path)) => self.find_member(object, path)?,
            (None, Some(path)) => self.find_path(path, Kind::Value)?,
            (_, None) => None,
        };
        // In a template, `T::type(x)` looks like a call.
        if let (None, None, Some(path @ Path { segments, .. })) = (object, entity, path)
            && segments.len() > 1
            && let Some(entity) = self.find_path(path, Kind::Type)?
        {
            let ty = self.type_named(path, Some(entity))?.ty;
            return Some(self.construct(ty, written, span));
        }
        let arguments: Exprs = ast[written].iter().map(|&argument| self.expression(argument)).collect();
        if arguments.contains(&POISON) {
            return None;
        }
        let functor = match (entity, path) {
            (_, None) => object?,
            (Some(Entity::Functions(set)), Some(path)) => {
                return self.call_named(
                    Some(set),
                    path,
                    Call { name: ast.last(path), object, arguments: &arguments, span },
                );
            }
            (None, Some(path)) => {
                return self.call_named(
                    None,
                    path,
                    Call { name: ast.last(path), object, arguments: &arguments, span },
                );
            }
            (Some(entity), _) => self.entity_value(entity, object, ast[callee].span),
        };
        match self.overloaded("()", functor, &arguments, span) {
            None if self.ty(functor) != Type::ERROR => self
                .fail(ast[callee].span, format!("a `{}` cannot be called", self.type_name(self.ty(functor)))),
            result => result,
        }
    }

    fn call_named(&mut self, set: Option<OverloadsId>, path: Path, call: Call) -> Option<ExprId> {
        let name = call.name.name;
        let mut callees: Callees =
            set.map(|set| self.overloads[set].iter().copied().collect()).unwrap_or_default();
        if let Some(object) = call.object {
            return Some(match set {
                Some(_) => self.call_overloads(&callees, call),
                None => self
                    .call_method(object, call)
                    .unwrap_or_else(|| self.report(self.no_such_member(object, name))),
            });
        }
        let is_bare = path.segments.len() == 1;
        if callees.len() > 1 && self.context.instantiation_depth > 0 {
            self.drop_later_overloads(call, &mut callees);
        }
        if is_bare && self.names.scopes.len() > 1 && !callees.iter().any(|&callee| self.is_member(callee)) {
            self.add_namespace_overloads(call, &mut callees);
        }
        Some(match self.builtin(name.symbol) {
            Builtin::Intrinsic(rows) if is_bare && callees.is_empty() => self.call_intrinsic(rows, call),
            // As in DXC, an intrinsic that fits is preferred to any function of the same name.
            Builtin::Intrinsic(rows)
                if is_bare && !self.is_member(callees[0]) && self.intrinsic_fits(rows, &callees, call) =>
            {
                self.call_intrinsic(rows, call)
            }
            _ if callees.is_empty() => {
                self.undeclared(name, Kind::Value);
                POISON
            }
            _ => self.call_overloads(&callees, call),
        })
    }

    fn is_member(&self, callee: Callee) -> bool {
        let scope = match callee {
            Callee::Function(function) => self.signatures[function].scope,
            Callee::Template(template) => self.template_scope(template),
        };
        self.names.scopes[scope].owner.is_some()
    }

    /// A template's body is checked last, but only an argument of a user's type lets it see the overloads after it.
    fn drop_later_overloads(&self, call: Call, callees: &mut Callees) {
        let Some(caller) = self.context.function else { return };
        let has_home = |&argument: &ExprId| {
            self.record_id(self.program.types.innermost(self.ty(argument))).is_some()
                || self.enum_of(argument).is_some()
        };
        let is_earlier = |callee: Callee| {
            let decl = match callee {
                Callee::Function(function) => self.signatures[function].first,
                Callee::Template(template) => self.templates.all[template].primary.decl,
            };
            decl.index() <= self.signatures[caller].definition.index() || self.is_member(callee)
        };
        if !call.arguments.iter().any(has_home) && callees.iter().any(|&callee| is_earlier(callee)) {
            callees.retain(|&mut callee| is_earlier(callee));
        }
    }

    /// Adds the overloads of the namespaces that are in use, and of those that the arguments' structs are in.
    fn add_namespace_overloads(&self, call: Call, callees: &mut Callees) {
        let scopes = &self.names.scopes;
        let around = self.names.outwards(self.context.scope).filter(|&scope| scopes[scope].owner.is_none());
        let imported = around.flat_map(|scope| {
            scopes[scope].imports.iter().copied().chain((!scopes[scope].imports.is_empty()).then_some(scope))
        });
        let homes = call.arguments.iter().filter_map(|&argument| self.facts(self.ty(argument)));
        let homes = homes
            .flat_map(|facts| self.names.outwards(facts.scope))
            .filter(|&scope| scopes[scope].owner.is_none());
        for scope in imported.chain(homes) {
            if let Some(Entity::Functions(set)) = self.names.own(scope, call.name.name.symbol, Kind::Value) {
                let new: Callees =
                    self.overloads[set].iter().copied().filter(|callee| !callees.contains(callee)).collect();
                callees.extend(new);
            }
        }
    }

    /// Calls the operator that `object`'s record has under this spelling, if it has one.
    #[inline(always)]
    pub(super) fn overloaded(
        &mut self,
        spelling: &str,
        object: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        self.record_id(self.ty(object))?;
        self.call_operator(spelling, object, arguments, span)
    }

    fn call_operator(
        &mut self,
        spelling: &str,
        object: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        if arguments.contains(&POISON) {
            return Some(POISON);
        }
        let object = self.unwrap_buffer(object);
        let symbol = match spelling {
            "[]" => Symbol::SUBSCRIPT,
            _ => self.program.symbols.intern(&format!("operator{spelling}")),
        };
        let call = Call {
            name: Segment { name: Name { symbol, span }, arguments: None },
            object: Some(object),
            arguments,
            span,
        };
        match self.names.member(self.facts(self.ty(object))?.scope, symbol, Kind::Value) {
            Some(Entity::Functions(set)) => Some(self.call_overloads(&self.overloads[set].clone(), call)),
            _ => self.call_method(object, call),
        }
    }

    fn instance(&mut self, callee: Callee, call: Call) -> Option<FunctionId> {
        match callee {
            Callee::Function(function) => call.name.arguments.is_none().then_some(function),
            Callee::Template(template) => {
                let declared = |&argument: &ExprId| Declared {
                    enumeration: self.enum_of(argument),
                    ..self.ty(argument).into()
                };
                let types: SmallVec<[Declared; 8]> = call.arguments.iter().map(declared).collect();
                self.instantiate_function(
                    template,
                    call.name.arguments.unwrap_or_default(),
                    &types,
                    call.span,
                )
            }
        }
    }

    pub(super) fn any_fits(&mut self, callees: &[Callee], call: Call) -> bool {
        callees.iter().any(|&callee| {
            self.instance(callee, call)
                .is_some_and(|function| self.call_cost(function, call.arguments).is_ok())
        })
    }

    fn call_overloads(&mut self, callees: &[Callee], call: Call) -> ExprId {
        let (mut best, mut rival) = (None, None);
        for &callee in callees {
            let Some(function) = self.instance(callee, call) else { continue };
            let Ok(cost) = self.call_cost(function, call.arguments) else { continue };
            // At equal cost a plain function wins, and then the template that matches less.
            let rank = match callee {
                Callee::Function(_) => (cost, 0),
                Callee::Template(template) => (cost, 1 + self.openness(template)),
            };
            match best {
                Some((least, _)) if rank > least => {}
                Some((least, first)) if rank == least && self.are_one_function(first, function) => {}
                Some((least, _)) if rank == least => rival = Some(function),
                _ => (best, rival) = (Some((rank, function)), None),
            }
        }
        match (best, rival) {
            (Some((_, function)), None) => self.call_function(function, call),
            (Some((_, function)), Some(rival)) => {
                let diagnostic = Diagnostic::error(
                    call.span,
                    format!("the call to {} is ambiguous", self.call_text(call)),
                );
                let [first, second] =
                    [function, rival].map(|function| self.program.functions[function].result.span);
                self.report(diagnostic.note(first, "this fits").note(second, "this fits as well"))
            }
            (None, _) if self.templates.exhausted_at.is_some() => POISON,
            (None, _) => self.no_overload(callees, call),
        }
    }

    fn call_cost(&self, function: FunctionId, arguments: &[ExprId]) -> Result<u64, Mismatch> {
        let parameters = &self.program.functions[function].parameters;
        if !(self.signatures[function].required..=parameters.len()).contains(&arguments.len()) {
            return Err(Mismatch::Count);
        }
        let mut total = 0u64;
        for (index, (&parameter, &argument)) in parameters.iter().zip(arguments).enumerate() {
            let (parameter, given) = (&self.program.locals[parameter], self.ty(argument));
            total += enum_cost(self.enum_of(argument), parameter.enumeration);
            for (direction, from, to) in
                [(Modifiers::IN, given, parameter.ty), (Modifiers::OUT, parameter.ty, given)]
            {
                // A derived struct is passed as its base, so nothing is converted back.
                let is_part = direction == Modifiers::OUT
                    && from.numeric().is_none()
                    && self.base_path(to, from).is_some();
                if parameter.modifiers.contains(direction) && parameter.ty != Type::ERROR && !is_part {
                    total = total.saturating_add(self.cost(from, to).ok_or(Mismatch::Argument(index))?);
                }
            }
        }
        Ok(total)
    }

    /// `` `f(int, float3)` ``
    pub(super) fn call_text(&self, call: Call) -> String {
        let types: Vec<String> =
            call.arguments.iter().map(|&argument| self.type_name(self.concrete(self.ty(argument)))).collect();
        format!("`{}({})`", self.text(call.name.name.symbol), types.join(", "))
    }

    #[cold]
    fn no_overload(&mut self, callees: &[Callee], call: Call) -> ExprId {
        if let Some(diagnostic) = call.arguments.iter().find_map(|&argument| self.unfinished_access(argument))
        {
            return self.report(diagnostic);
        }
        let mut diagnostic =
            Diagnostic::error(call.span, format!("no function matches {}", self.call_text(call)));
        for &callee in callees {
            let Some(id) = self.instance(callee, call) else {
                diagnostic = match callee {
                    Callee::Template(template) => diagnostic
                        .note(self.template_span(template), "this template's arguments cannot be deduced"),
                    Callee::Function(id) => {
                        diagnostic.note(self.program.functions[id].result.span, "this is not a template")
                    }
                };
                continue;
            };
            let function = &self.program.functions[id];
            let reason = match self.call_cost(id, call.arguments) {
                Err(Mismatch::Argument(index)) => {
                    let (given, wanted) =
                        (self.ty(call.arguments[index]), self.program.locals[function.parameters[index]].ty);
                    format!(
                        "argument {} is `{}`, which does not fit `{}`",
                        index + 1,
                        self.type_name(self.concrete(given)),
                        self.type_name(wanted)
                    )
                }
                _ => format!(
                    "the number of arguments should be {}, not {}",
                    function.parameters.len(),
                    call.arguments.len()
                ),
            };
            diagnostic = diagnostic.note(function.result.span, reason);
        }
        self.report(diagnostic)
    }

    fn call_function(&mut self, function: FunctionId, call: Call) -> ExprId {
        let this = self.program.functions[function].this.map(|owner| {
            let object = call.object.unwrap_or_else(|| self.this(call.span));
            let object = self.as_owner(object, owner);
            // A method may change its object, so a constant one is copied.
            if self.is_const(object) { self.add(ExprKind::Convert(object), owner, call.span) } else { object }
        });
        let mut arguments = SmallVec::<[Argument; 8]>::new();
        for index in 0..self.program.functions[function].parameters.len() {
            let parameter = self.program.locals[self.program.functions[function].parameters[index]];
            let value = call
                .arguments
                .get(index)
                .copied()
                .unwrap_or_else(|| self.default_argument(function, index, parameter.ty));
            let value = match parameter.modifiers.contains(Modifiers::OUT) {
                false => self.coerce(value, parameter.ty),
                true if self.is_bound_resource(value) => self.temporary(value),
                true if self.require_writable(value).is_none() => POISON,
                true if self.base_path(self.ty(value), parameter.ty).is_some() => {
                    self.cast(value, parameter.ty)
                }
                true => value,
            };
            arguments.push(Argument { value, slot: Slot::Operand, ty: parameter.ty });
        }
        let arguments = self.program.arguments.add(arguments);
        let result = self.add(
            ExprKind::Call { function, this, arguments },
            self.program.functions[function].result.ty,
            call.span,
        );
        self.note_call(function, result);
        result
    }

    /// Whether this is a global resource, or one of an array of them.
    fn is_bound_resource(&self, value: ExprId) -> bool {
        match self.program.exprs[value].kind {
            _ if !self.program.types.holds_resources(self.ty(value)) => false,
            ExprKind::Index(array, _) => self.is_bound_resource(array),
            ExprKind::Global(global) => self.program.globals[global].storage != Storage::Static,
            _ => false,
        }
    }

    /// A place that holds a copy of `value`. People write `inout` on a resource whose contents they change.
    fn temporary(&mut self, value: ExprId) -> ExprId {
        self.add(ExprKind::Convert(value), self.ty(value), self.span(value))
    }

    fn default_argument(&mut self, function: FunctionId, index: usize, ty: Type) -> ExprId {
        let Signature { scope, defaults, required, .. } = self.signatures[function];
        let DeclKind::Variable(ast::Variable { initializer: Some(value), .. }) =
            self.ast[self.ast[defaults][index]].kind
        else {
            return POISON;
        };
        // Meanwhile the function has no defaults, so that one cannot call for itself without end.
        self.signatures[function].required = defaults.len();
        let (caller, first_call) = (self.context.function, self.calls.len());
        let value = self.in_scope(scope, |this| this.initializer(value, ty));
        self.calls[first_call..].iter_mut().for_each(|call| call.0 = call.0.or(caller));
        self.signatures[function].required = required;
        value
    }
}
