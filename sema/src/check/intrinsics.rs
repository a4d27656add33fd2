//! Calls of intrinsics and of the built-in types' methods.

use frontend::{Diagnostic, Span};
use smallvec::SmallVec;
use stdlib::{
    Action, BarrierMemory, Family, Form, Function, Numeric, Op, QueryFlags, Scalar, Scalars, ShaderModel,
    Slot, Ty,
};

use super::calls::Call;
use super::enums::common_scalar;

use super::generics::{Overload, RowMismatch};
use super::misuse::coordinates;
use super::{Checker, Exprs};
use crate::{Argument, ExprId, ExprKind, Type, constant};

impl Checker<'_> {
    /// What converting the arguments for the first of `rows` that fits would cost, if one does.
    pub(super) fn intrinsic_cost(&mut self, rows: &'static [Function], call: Call) -> Option<u64> {
        let overload = self.tentatively(|this| rows.iter().find_map(|row| this.overload(row, call).ok()))?;
        let types = call.arguments.iter().map(|&argument| self.concrete(self.ty(argument)));
        match overload.row.action {
            _ if call.name.arguments.is_some() => None,
            // These rows take any arguments.
            Action::Product if !types.clone().all(|ty| ty.numeric().is_some()) => None,
            Action::Unsupported(_) | Action::Op(Op::Printf) => Some(u64::MAX),
            _ => {
                let pairs = types.zip(&overload.parameters);
                Some(
                    pairs
                        .map(|(given, &(_, wanted))| self.cost(given, self.concrete(wanted)).unwrap_or(0))
                        .sum(),
                )
            }
        }
    }

    pub(super) fn call_intrinsic(&mut self, rows: &'static [Function], call: Call) -> ExprId {
        self.call_rows(rows.iter(), call)
    }

    /// Checks a call of a built-in method. `None` if `object` has no such method.
    pub(super) fn call_method(&mut self, object: ExprId, call: Call) -> Option<ExprId> {
        let Some((_, receivers)) = self.resource_behind(self.ty(object)) else {
            return self.pointer_method(object, call);
        };
        let rows = stdlib::methods_named(self.text(call.name.name.symbol));
        let rows = rows.iter().filter(|row| row.receivers.intersects(receivers));
        rows.clone().next().map(|_| self.call_rows(rows, call))
    }

    fn call_rows(&mut self, rows: impl Iterator<Item = &'static Function> + Clone, call: Call) -> ExprId {
        let mut failure = None;
        for row in rows.clone() {
            match self.overload(row, call) {
                Ok(overload) => return self.apply_overload(&overload, call),
                Err(RowMismatch::Argument(index, wanted)) => failure = failure.or(Some((row, index, wanted))),
                Err(RowMismatch::Count) => {}
            }
        }
        if matches!(failure, Some((_, _, Some(Type::ERROR)))) {
            return self.mistake();
        }
        let receiver = call
            .object
            .and_then(|object| self.resource_behind(self.ty(object)))
            .map(|(resource, _)| resource);
        let forms: Vec<String> = rows
            .map(|row| format!("`{}`", crate::builtin::signature(&self.program.types, row, receiver)))
            .collect();
        let diagnostic = match failure {
            Some((row, index, wanted)) => self.wrong_argument(row, call, index, wanted),
            None => Diagnostic::error(call.span, format!("no overload matches {}", self.call_text(call))),
        };
        let help =
            diagnostic.help.clone().unwrap_or_else(|| format!("it is declared as {}", forms.join(" and ")));
        self.report(diagnostic.help(help))
    }

    #[cold]
    fn wrong_argument(&self, row: &Function, call: Call, index: usize, wanted: Option<Type>) -> Diagnostic {
        let argument = call.arguments[index];
        let kind = call
            .object
            .and_then(|object| self.resource_behind(self.ty(object)))
            .map(|(resource, _)| resource.kind);
        let given = self.type_name(self.concrete(self.ty(argument)));
        let pattern = row.parameters(kind).nth(index).map(|(parameter, _)| parameter.ty);
        let spelling = kind.and_then(|kind| kind.shape()).and_then(|shape| match pattern? {
            Ty::Coord(scalar) => Some(coordinates(shape, scalar.name(), None)),
            Ty::CoordAndLevel => Some(coordinates(shape, "int", Some("level"))),
            _ => None,
        });
        let diagnostic = |message| Diagnostic::error(self.span(argument), message);
        self.unfinished_access(argument).unwrap_or_else(|| match (kind.zip(spelling), wanted) {
            (Some((kind, spelling)), _) => Diagnostic {
                help: call
                    .object
                    .and_then(|object| self.help_to_read(self.ty(object)))
                    .filter(|_| row.action == Action::Subscript),
                ..diagnostic(format!("a `{}` is addressed here by `{spelling}`, not by `{given}`", kind.name))
            },
            (None, Some(wanted)) => diagnostic(format!(
                "argument {} of `{}` is `{given}`, which does not fit `{}`",
                index + 1,
                row.name,
                self.type_name(wanted)
            )),
            (None, None) => {
                diagnostic(format!("argument {} of `{}` cannot be `{given}`", index + 1, row.name))
            }
        })
    }

    fn apply_overload(&mut self, overload: &Overload, call: Call) -> ExprId {
        let (row, result, span) = (overload.row, overload.result, call.span);
        let takes_type = row.result == Ty::Given || overload.parameters.iter().any(|it| it.0.ty == Ty::Given);
        if call.name.arguments.is_some_and(|arguments| arguments.len() > takes_type.into())
            && !row.name.contains("::")
        {
            return self.error(span, format!("`{}` does not take these template arguments", row.name));
        }
        let model = ShaderModel(row.model);
        if model > self.options.model && self.options.target.capabilities().enforces_shader_model {
            return self.unsupported(&format!("`{}` needs shader model {model}", row.name), result, span);
        }
        let op = match row.action {
            Action::Op(op) | Action::Transposed(op) => op,
            Action::Product => return self.product(call.arguments[0], call.arguments[1], span),
            Action::Pointer(action) => {
                return self
                    .pointer_intrinsic(action, overload.generic, call)
                    .unwrap_or_else(|| self.mistake());
            }
            Action::Unsupported(feature) => {
                return self.unsupported(&format!("{feature} is not supported"), result, span);
            }
            Action::Subscript | Action::Slice => Op::Load,
        };
        let mut arguments = SmallVec::<[Argument; 8]>::new();
        for (&(parameter, ty), &value) in overload.parameters.iter().zip(call.arguments) {
            arguments.push(self.argument(value, parameter.slot, ty));
        }
        for &(slot, scalar, value) in row.implied {
            let value = self.constant(scalar, constant::convert(Scalar::Uint, scalar, value.into()), span);
            arguments.push(Argument { value, slot, ty: Type::scalar(scalar) });
        }
        if arguments.iter().any(|argument| self.is_mistake(argument.value)) {
            return self.mistake();
        }
        if let Some(object) = call.object {
            match arguments.first() {
                Some(&Argument { slot: Slot::Address, value: index, .. }) => {
                    let ty = if overload.generic == Type::VOID { result } else { overload.generic };
                    arguments[0] =
                        Argument { value: self.element(object, index, ty, span), slot: Slot::Pointer, ty };
                }
                _ => {
                    let slot =
                        op.slots().first().copied().filter(|slot| matches!(slot, Slot::Query | Slot::Hit));
                    arguments.insert(0, self.handle_of(object, slot.unwrap_or(Slot::Handle)));
                }
            }
        }
        let values: Exprs = arguments.iter().map(|argument| argument.value).collect();
        match (op, &values[..]) {
            _ if row.action == Action::Slice => {
                let fields = self.body.expr_lists.add(values);
                self.add(ExprKind::Compose(fields), result, span)
            }
            _ if row.action == Action::Transposed(op) => {
                let (arguments, ty) =
                    (self.body.arguments.add(arguments), self.substitute(Ty::Transposed, result, None));
                let matrix = self.add(ExprKind::Intrinsic(op, arguments), ty, span);
                self.operation(Op::Transpose, result, &[matrix], span)
            }
            (Op::HitWithShader, _) => self.change_hit(call, op, &arguments),
            _ if matches!(row.result, Ty::Named(_)) => self.hit_object(op, &arguments, result, span),
            // A barrier for one resource orders them all.
            (Op::Barrier, &[resource, semantics])
                if row.required.first().is_some_and(|it| it.ty == Ty::Writable) =>
            {
                let memory = self.constant(Scalar::Uint, BarrierMemory::UAV.bits().into(), span);
                let barrier = self.operation(op, result, &[memory, semantics], span);
                self.add(ExprKind::Comma(resource, barrier), result, span)
            }
            (Op::Load, &[element]) if row.action == Action::Subscript => element,
            (Op::Load, &[element]) => self.add(ExprKind::Convert(element), result, span),
            (Op::Store, &[place, value]) => {
                let store = self.add(ExprKind::Assign { place, value }, self.ty(place), span);
                self.explicit_cast(store, Type::VOID, span)
            }
            (Op::Bitcast, &[value]) if self.ty(value) == result => {
                self.add(ExprKind::Convert(value), result, span)
            }
            _ if arguments.iter().all(|argument| argument.slot == Slot::Operand) => {
                self.plain_intrinsic(op, row.scalars, result, values, span)
            }
            _ => {
                let arguments = self.body.arguments.add(arguments);
                self.add(ExprKind::Intrinsic(op, arguments), result, span)
            }
        }
    }

    /// The expression for an intrinsic without slots. One whose operands are literals is a literal itself if it
    /// folds, or if it takes `scalars` of any width that it may be asked for.
    fn plain_intrinsic(
        &mut self,
        op: Op,
        scalars: Scalars,
        mut result: Type,
        mut operands: Exprs,
        span: Span,
    ) -> ExprId {
        let is_literal = |ty: Type| self.concrete(ty) != ty;
        let has_literals = is_literal(result) || operands.iter().any(|&operand| is_literal(self.ty(operand)));
        let can_settle = || is_literal(result) && scalars != Scalars::Floats;
        if has_literals && !can_settle() && self.fold(op, result, &operands).is_none() {
            let integer = self.natural_scalar(&operands, Scalar::LiteralInt);
            let concrete = |this: &Self, ty: Type| match ty.numeric() {
                Some(Numeric { scalar: Scalar::LiteralInt, form }) => Type::of(integer, form),
                _ => this.concrete(ty),
            };
            result = concrete(self, result);
            operands = operands
                .into_iter()
                .map(|operand| self.cast(operand, concrete(self, self.ty(operand))))
                .collect();
        }
        self.operation(op, result, &operands, span)
    }

    fn argument(&mut self, value: ExprId, slot: Slot, ty: Type) -> Argument {
        match slot {
            Slot::Pointer | Slot::Result | Slot::ReturnedPayload => {
                let value = if self.require_writable(value).is_some() { value } else { self.mistake() };
                Argument { value, slot, ty: self.concrete(ty) }
            }
            Slot::Handle | Slot::Sampler | Slot::Texture | Slot::Query | Slot::Hit => {
                let record = self.coerce(value, ty);
                self.handle_of(record, slot)
            }
            Slot::Format => {
                let text = self
                    .constant_text(value)
                    .map(|text| self.add(ExprKind::String(text), ty, self.span(value)));
                Argument { value: text.unwrap_or_else(|| self.mistake()), slot, ty }
            }
            _ => Argument { value: self.coerce(value, ty), slot, ty },
        }
    }

    /// `RayQuery<…>()`, where `ty` has the template arguments `flags`.
    pub(super) fn new_query(&mut self, ty: Type, flags: QueryFlags, span: Span) -> ExprId {
        let flags = [flags.ray, flags.query].map(|flags| self.constant(Scalar::Uint, flags.into(), span));
        let query = self.operation(Op::NewQuery, Type::UINT, &flags, span);
        let fields = self.body.expr_lists.add([query]);
        self.add(ExprKind::Compose(fields), ty, span)
    }

    /// The record of type `ty` around the hit object that `op` makes.
    fn hit_object(&mut self, op: Op, arguments: &[Argument], ty: Type, span: Span) -> ExprId {
        let arguments = self.body.arguments.add(arguments.iter().copied());
        let hit = self.add(ExprKind::Intrinsic(op, arguments), Type::UINT, span);
        let fields = self.body.expr_lists.add([hit]);
        self.add(ExprKind::Compose(fields), ty, span)
    }

    /// A method that replaces its hit object by the one that `op` makes of it.
    fn change_hit(&mut self, call: Call, op: Op, arguments: &[Argument]) -> ExprId {
        let Some(object) = call.object.filter(|&object| self.require_writable(object).is_some()) else {
            return self.mistake();
        };
        let Argument { value: place, ty, .. } = self.handle_of(object, Slot::Hit);
        let arguments = self.body.arguments.add(arguments.iter().copied());
        let value = self.add(ExprKind::Intrinsic(op, arguments), ty, call.span);
        let store = self.add(ExprKind::Assign { place, value }, ty, call.span);
        self.explicit_cast(store, Type::VOID, call.span)
    }

    /// The first field of a built-in record.
    fn handle_of(&mut self, record: ExprId, slot: Slot) -> Argument {
        let ty = self.program.types.record(self.ty(record)).map_or(Type::ERROR, |record| record.fields[0].ty);
        Argument { value: self.add(ExprKind::Field(record, 0), ty, self.span(record)), slot, ty }
    }

    fn element(&mut self, resource: ExprId, index: ExprId, ty: Type, span: Span) -> ExprId {
        let kind = match self.resource_behind(self.ty(resource)).map(|(resource, _)| resource.kind.family) {
            Some(Family::Patch { .. }) => {
                ExprKind::Index(self.handle_of(resource, Slot::Handle).value, index)
            }
            _ => ExprKind::Element { resource, index },
        };
        self.add(kind, ty, span)
    }

    /// An expression that is the error `message` if an entry point reaches it.
    fn unsupported(&mut self, message: &str, ty: Type, span: Span) -> ExprId {
        let message = self.program.symbols.intern(message);
        self.add(ExprKind::Unsupported(message), ty, span)
    }

    /// `mul`. A vector is a row on the left and a column on the right; what does not line up is dropped.
    fn product(&mut self, left: ExprId, right: ExprId, span: Span) -> ExprId {
        let (Some(a), Some(b)) = (self.ty(left).numeric(), self.ty(right).numeric()) else {
            let [left, right] = [left, right].map(|operand| self.type_name(self.ty(operand)));
            return self.error(
                span,
                format!("`mul` takes scalars, vectors and matrices, not `{left}` and `{right}`"),
            );
        };
        let scalar = match common_scalar(self.ty(left), self.ty(right)) {
            Scalar::Bool => Scalar::Float,
            scalar => scalar,
        };
        let (op, forms) = match (a.form, b.form) {
            (Form::Scalar, form) | (form, Form::Scalar) => (Op::Mul, [form; 3]),
            (Form::Vector(a), Form::Vector(b)) => {
                (Op::Dot, [Form::Vector(a.min(b)), Form::Vector(a.min(b)), Form::Scalar])
            }
            (left @ Form::Vector(_), Form::Matrix(rows, columns)) => {
                let inner = left.count().min(rows);
                let [row, result] = [inner, columns].map(|width| Form::Vector(width.into()));
                (Op::MatrixProduct, [row, Form::Matrix(inner, columns), result])
            }
            (Form::Matrix(rows, columns), right @ Form::Vector(_)) => {
                let inner = right.count().min(columns);
                let [column, result] = [inner, rows].map(|width| Form::Vector(width.into()));
                (Op::MatrixProduct, [Form::Matrix(rows, inner), column, result])
            }
            (Form::Matrix(rows, a), Form::Matrix(b, columns)) => (
                Op::MatrixProduct,
                [Form::Matrix(rows, a.min(b)), Form::Matrix(a.min(b), columns), Form::Matrix(rows, columns)],
            ),
        };
        let [left_type, right_type, result] = forms.map(|form| Numeric::new(scalar, form).into());
        let operands = [self.coerce(left, left_type), self.coerce(right, right_type)];
        self.operation(op, result, &operands, span)
    }
}
