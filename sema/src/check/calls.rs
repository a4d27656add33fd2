//! Calls: finds the candidates, and picks among a user's overloads by the cost of the conversions.

use frontend::arena::List;
use frontend::ast::{self, DeclKind, Modifiers, Name, Segment};
use frontend::{Diagnostic, Span, Symbol};
use smallvec::SmallVec;
use stdlib::Slot;

use super::entities::{Callee, Entity, OverloadsId, Position, ScopeId, Sort};
use super::names::Builtin;
use super::{Checker, Exprs};
use crate::{Argument, ExprId, ExprKind, FunctionId, Home, Storage, Type, Variable};

/// A call as it was written.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub name: Segment,
    /// What stands before the dot, or left of the operator.
    pub object: Option<ExprId>,
    pub arguments: &'a [ExprId],
    pub span: Span,
}

/// Why a function does not fit a call.
#[derive(PartialEq, Eq)]
pub enum Mismatch {
    Count,
    Argument(usize),
}

/// A function that fits a call.
#[derive(Clone, Copy)]
struct Fit {
    callee: Callee,
    function: FunctionId,
    cost: u64,
}

/// The most candidates that an error lists.
const MAX_LISTED: usize = 12;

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
            ast::ExprKind::Member { base, member } => (Some(self.whole(base)), Some(member)),
            _ => (Some(self.expression(callee)), None),
        };
        let object = object.map(|object| self.unwrap_buffer(object));
        let (qualifier, entity) = match (object, path) {
            (Some(object), Some(path)) => (None, self.find_member(object, path)?),
            (None, Some(path)) => {
                let qualifier = self.qualifier(path)?;
                (qualifier, self.find_name(qualifier, ast.last(path).name, Sort::Value))
            }
            (_, None) => (None, None),
        };
        // In a template, `T::type(x)` looks like a call.
        if let (Some(scope), None, Some(path)) = (qualifier, entity, path)
            && let Some(entity) = self.find_in(scope, ast.last(path).name, Sort::Type)
        {
            let ty = self.type_named(path, Some(entity))?.ty;
            return Some(self.construct(ty, written, span));
        }
        let arguments: Exprs = ast[written].iter().map(|&argument| self.expression(argument)).collect();
        if self.any_mistake(&arguments) {
            return None;
        }
        let call = |path| Call { name: ast.last(path), object, arguments: &arguments, span };
        let functor = match (entity, path) {
            (_, None) => object?,
            (Some(Entity::Functions(set)), Some(path)) => {
                return Some(self.call_named(qualifier, Some(set), call(path)));
            }
            (None, Some(path)) => return Some(self.call_named(qualifier, None, call(path))),
            (Some(entity), _) => self.entity_value(entity, object, ast[callee].span),
        };
        match self.overloaded("()", functor, &arguments, span) {
            None if self.ty(functor) != Type::ERROR => self
                .fail(ast[callee].span, format!("a `{}` cannot be called", self.type_name(self.ty(functor)))),
            result => result,
        }
    }

    /// Calls a function, method or intrinsic by its name. `set` is what looking the name up has found.
    fn call_named(&mut self, qualifier: Option<ScopeId>, set: Option<OverloadsId>, call: Call) -> ExprId {
        let name = call.name.name;
        if let Some(object) = call.object {
            return match set {
                Some(set) => self.call_overloads(&[(set, Position::END)], call),
                None => self
                    .call_method(object, call)
                    .unwrap_or_else(|| self.report(self.no_such_member(object, name))),
            };
        }
        let sets = self.visible_sets((qualifier, name.symbol), set, call.arguments);
        match self.builtin(name.symbol) {
            Builtin::Intrinsic(rows)
                if qualifier.is_none_or(|scope| scope == ScopeId::FILE)
                    && self.means_intrinsic(rows, &sets, call) =>
            {
                self.call_intrinsic(rows, call)
            }
            _ if sets
                .iter()
                .all(|&(set, position)| self.tables.overloads[set].iter().all(|it| it.1 > position)) =>
            {
                if let Some(Builtin::Intrinsic(rows)) =
                    self.qualified_builtin(qualifier, name).map(|full| self.builtin(full.symbol))
                {
                    return self.call_intrinsic(rows, call);
                }
                self.undeclared(name, Sort::Value);
                self.mistake()
            }
            _ => self.call_overloads(&sets, call),
        }
    }

    /// Whether a call means the intrinsic of its name, and not one of the program's functions in `sets`.
    ///
    /// The better fit wins. On a tie, a plain function beats the intrinsic, and the intrinsic beats a template.
    /// A function never hides the intrinsic from its own body, where it could only recurse.
    fn means_intrinsic(
        &mut self,
        rows: &'static [stdlib::Function],
        sets: &[(OverloadsId, Position)],
        call: Call,
    ) -> bool {
        let callees = self.candidates(sets, None);
        let Some(&first) = callees.first() else { return true };
        let scope = match first {
            Callee::Function(function) => self.tables.functions[function].viewpoint.scope,
            Callee::Template(template) => self.tables.templates[template].primary.viewpoint.scope,
        };
        let Some(cost) = self.intrinsic_cost(rows, call).filter(|_| self.names.owner(scope).is_none()) else {
            return false;
        };
        self.best_fits(&callees, call).0.is_none_or(|fit| match fit.callee {
            _ if Some(fit.function) == self.context.function => true,
            Callee::Function(_) => cost < fit.cost,
            Callee::Template(_) => cost != u64::MAX,
        })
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
        self.program.types.record_id(self.ty(object))?;
        self.call_operator(spelling, object, arguments, span)
    }

    fn call_operator(
        &mut self,
        spelling: &str,
        object: ExprId,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        if self.any_mistake(arguments) {
            return Some(self.mistake());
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
        match self.find_in(self.facts(self.ty(object))?.scope, call.name.name, Sort::Value) {
            Some(Entity::Functions(set)) => Some(self.call_overloads(&[(set, Position::END)], call)),
            _ => self.call_method(object, call),
        }
    }

    fn instance(&mut self, callee: Callee, call: Call) -> Option<FunctionId> {
        match callee {
            Callee::Function(function) => call.name.arguments.is_none().then_some(function),
            Callee::Template(template) => {
                let types: SmallVec<[Type; 8]> =
                    call.arguments.iter().map(|&argument| self.ty(argument)).collect();
                self.instantiate_function(template, call.name, &types, None)
            }
        }
    }

    /// Whether `a` is the better of two fits. At equal cost the one with more `groupshared` parameters wins, then
    /// a plain function, and then the template that is more specialised.
    fn beats(&self, a: Fit, b: Fit, call: Call) -> bool {
        let shared = |fit: Fit| {
            let parameters = self.program.functions[fit.function].parameters.iter();
            parameters.filter(|parameter| parameter.modifiers.contains(Modifiers::GROUPSHARED)).count()
        };
        match (a.callee, b.callee) {
            _ if a.cost != b.cost => a.cost < b.cost,
            _ if shared(a) != shared(b) => shared(a) > shared(b),
            (Callee::Template(a), Callee::Template(b)) => self.is_better(a, b, call.arguments.len()),
            (a, b) => matches!((a, b), (Callee::Function(_), Callee::Template(_))),
        }
    }

    /// The best of `callees` for a call, and another that it does not beat.
    fn best_fits(&mut self, callees: &[Callee], call: Call) -> (Option<Fit>, Option<Fit>) {
        let mut fits = SmallVec::<[Fit; 8]>::new();
        for &callee in callees {
            let Some(function) = self.instance(callee, call) else { continue };
            fits.extend(self.call_cost(function, call.arguments).ok().map(|cost| Fit {
                callee,
                function,
                cost,
            }));
        }
        let Some(best) =
            fits.iter().copied().reduce(|best, fit| if self.beats(fit, best, call) { fit } else { best })
        else {
            return (None, None);
        };
        let is_rival = |fit: &Fit| {
            fit.function != best.function
                && !self.beats(best, *fit, call)
                && !self.are_one_function(best.function, fit.function)
        };
        (Some(best), fits.into_iter().find(is_rival))
    }

    fn call_overloads(&mut self, sets: &[(OverloadsId, Position)], call: Call) -> ExprId {
        let callees = self.candidates(sets, call.name.arguments.is_none().then_some(call.arguments));
        match self.best_fits(&callees, call) {
            (Some(best), None) => self.call_function(best.function, call),
            (Some(best), Some(rival)) => {
                let error = Diagnostic::error(
                    call.span,
                    format!("the call to {} is ambiguous", self.call_text(call)),
                );
                let [first, second] =
                    [best, rival].map(|fit| self.program.functions[fit.function].result.span);
                self.report(error.note(first, "this fits").note(second, "this fits as well"))
            }
            (None, _) if self.tables.instances.exhausted_at.is_some() => self.mistake(),
            (None, _) => self.no_overload(&callees, call),
        }
    }

    /// What converting the arguments of a call of `function`, and its `out` arguments back, would cost.
    pub(super) fn call_cost(&self, function: FunctionId, arguments: &[ExprId]) -> Result<u64, Mismatch> {
        let parameters = &self.program.functions[function].parameters;
        if !(self.tables.functions[function].required..=parameters.len()).contains(&arguments.len()) {
            return Err(Mismatch::Count);
        }
        let mut total = 0u64;
        for (index, (parameter, &argument)) in parameters.iter().zip(arguments).enumerate() {
            let (given, wanted) = (self.ty(argument), parameter.ty);
            let cost = match parameter.modifiers & (Modifiers::IN | Modifiers::OUT) {
                _ if wanted == Type::ERROR => Some(0),
                // Such a parameter is the argument's own memory.
                _ if parameter.modifiers.contains(Modifiers::GROUPSHARED) => {
                    (given == wanted && self.is_shared(argument)).then_some(0)
                }
                Modifiers::IN => self.cost(given, wanted),
                // A derived struct is passed as its base, so nothing is converted back.
                _ if given.numeric().is_none() && self.base_path(given, wanted).is_some() => {
                    self.cost(given, wanted)
                }
                // Copying back would overwrite components that were never passed.
                _ if given.numeric().is_some() && self.leaf_count(given) > self.leaf_count(wanted) => None,
                Modifiers::OUT => self.cost(wanted, given),
                _ => self
                    .cost(given, wanted)
                    .zip(self.cost(wanted, given))
                    .map(|(there, back)| there.saturating_add(back)),
            };
            total = total.saturating_add(cost.ok_or(Mismatch::Argument(index))?);
        }
        Ok(total)
    }

    /// A call with the types of its arguments, for a message: `` `f(int, float3)` ``.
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
        for &callee in callees.iter().take(if self.context.is_tentative { 0 } else { MAX_LISTED }) {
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
                Err(Mismatch::Argument(index))
                    if function.parameters[index].modifiers.contains(Modifiers::GROUPSHARED) =>
                {
                    format!(
                        "argument {} must be a `groupshared {}`",
                        index + 1,
                        self.type_name(function.parameters[index].ty)
                    )
                }
                Err(Mismatch::Argument(index)) => {
                    let (given, wanted) = (self.ty(call.arguments[index]), function.parameters[index].ty);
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
            let parameter = self.program.functions[function].parameters[index];
            let value = call
                .arguments
                .get(index)
                .copied()
                .unwrap_or_else(|| self.default_argument(function, index, &parameter));
            // As under DXC, a trait may ask what a template's function would return for any value at all.
            let is_only_asked = self.context.is_unevaluated && self.is_in_instance(function);
            let is_written = parameter.modifiers.contains(Modifiers::OUT) && !is_only_asked;
            let value = if is_written {
                self.out_argument(function, value, parameter.ty)
            } else {
                let value = self.coerce(value, parameter.ty);
                self.with_format(value, parameter.modifiers)
            };
            arguments.push(Argument { value, slot: Slot::Operand, ty: parameter.ty });
        }
        let arguments = self.body.arguments.add(arguments);
        let result = self.program.functions[function].result;
        self.note_use(call.name.name.span, result.span);
        self.note_call(function, call.span);
        self.define_lazily(result.ty, call.span);
        self.add(ExprKind::Call { function, this, arguments }, result.ty, call.span)
    }

    /// The place to pass as an `out` or `inout` parameter of `function` that has type `ty`.
    fn out_argument(&mut self, function: FunctionId, value: ExprId, ty: Type) -> ExprId {
        let given = self.ty(value);
        if self.is_bound_resource(value) {
            return self.temporary(value);
        }
        let is_method = matches!(self.program.functions[function].home, Home::Type(_));
        let result = Some(self.body.exprs[value].kind).filter(|kind| matches!(kind, ExprKind::Call { .. }));
        // DXC lets a method take what is `const`, or a call's result. Of those, only a local can change.
        match is_method.then(|| self.read_only_variable(value).or(result)).flatten() {
            Some(ExprKind::Local(_)) => {}
            Some(_) => {
                let value = self.coerce(value, ty);
                return self.temporary(value);
            }
            None if self.require_writable(value).is_none() => return self.mistake(),
            None => {}
        }
        if given.numeric().is_some() && self.leaf_count(given) < self.leaf_count(ty) {
            self.warn_of_truncation(self.span(value), ty, given);
        }
        if self.base_path(given, ty).is_some() { self.cast(value, ty) } else { value }
    }

    /// Whether this is a global resource, or one of an array of them.
    fn is_bound_resource(&self, value: ExprId) -> bool {
        match self.body.exprs[value].kind {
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

    fn default_argument(&mut self, function: FunctionId, index: usize, parameter: &Variable) -> ExprId {
        let (parameters, viewpoint) = self.tables.functions[function].defaults;
        let DeclKind::Variable(ast::Variable { initializer: Some(value), .. }) =
            self.ast[self.ast[parameters][index]].kind
        else {
            return self.mistake();
        };
        if self.draft.open_defaults.contains(&function) || self.nesting >= ast::MAX_DEPTH {
            return self
                .error(self.ast[value].span, "this default argument needs itself, or too many others");
        }
        self.draft.open_defaults.push(function);
        let value = self.at(viewpoint, |this| this.initializer(value, parameter));
        self.draft.open_defaults.pop();
        value
    }
}
