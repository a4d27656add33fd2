//! Turns a row of [`stdlib`], which stands for many overloads, into the one that a call needs.

use smallvec::SmallVec;
use stdlib::{Class, Family, Form, Forms, Function, Numeric, Parameter, Scalar, Scalars, Slot, Ty};

use super::Checker;
use super::calls::Call;
use super::enums::common_scalar;
use crate::{ExprId, ResourceType, Type};

/// A row with its types worked out, and with as many parameters as the call has arguments.
pub struct Overload {
    pub row: &'static Function,
    pub parameters: SmallVec<[(Parameter, Type); 8]>,
    pub result: Type,
    /// The type of a raw buffer's element, for a row that has an address.
    pub generic: Type,
}

/// Why a row does not fit a call.
pub enum RowMismatch {
    Count,
    /// The argument, and the type that it should have if that is known.
    Argument(usize, Option<Type>),
}

/// What `T` becomes for arguments that meet in `scalar`.
fn admit(scalars: Scalars, scalar: Scalar) -> Option<Scalar> {
    let is_plain = scalar.is_integer() && !scalar.is_min_precision();
    Some(match scalars {
        Scalars::Numbers if scalar == Scalar::Bool => Scalar::Float,
        Scalars::Floats | Scalars::FloatsOrDoubles if scalar == Scalar::LiteralInt => Scalar::LiteralFloat,
        Scalars::Floats if scalar == Scalar::Double => Scalar::Float,
        Scalars::Floats | Scalars::FloatsOrDoubles if !scalar.is_float() => Scalar::Float,
        Scalars::Integers if scalar == Scalar::Min16Uint => Scalar::Uint,
        Scalars::Integers if !is_plain => Scalar::Int,
        Scalars::IntegersOf(32) if scalar.is_signed() => Scalar::Int,
        Scalars::IntegersOf(32) => Scalar::Uint,
        Scalars::IntegersOf(_) if scalar.is_signed() => Scalar::Int64,
        Scalars::IntegersOf(_) => Scalar::Uint64,
        Scalars::Bits(16) if scalar.is_literal() => {
            if scalar.is_float() {
                Scalar::Float16
            } else {
                Scalar::Uint16
            }
        }
        Scalars::Bits(bits) if !scalar.is_literal() && scalar.bits() != bits => return None,
        Scalars::Bits(_) if scalar == Scalar::Bool => Scalar::Uint,
        Scalars::Bits(_) => scalar.concrete(),
        Scalars::Atomic if !is_plain || scalar.bits() < 32 => return None,
        Scalars::Only(only) => only,
        _ => scalar,
    })
}

/// Where two arguments' forms meet: a scalar takes the other's, and otherwise the excess is dropped.
fn meet(a: Form, b: Form) -> Option<Form> {
    match (a, b) {
        (Form::Scalar, other) | (other, Form::Scalar) => Some(other),
        (Form::Vector(a), Form::Vector(b)) => Some(Form::Vector(a.min(b))),
        (Form::Matrix(a, b), Form::Matrix(c, d)) => Some(Form::Matrix(a.min(c), b.min(d))),
        _ => None,
    }
}

fn fit(forms: Forms, form: Form) -> Option<Form> {
    match (forms, form) {
        (Forms::Any | Forms::Anything, _)
        | (Forms::Vector, Form::Scalar | Form::Vector(_))
        | (Forms::Matrix, Form::Matrix(..)) => Some(form),
        (Forms::Scalar, _) => Some(Form::Scalar),
        (Forms::Wide(width), Form::Scalar) => Some(Form::Vector(width.into())),
        (Forms::Wide(width), Form::Vector(given)) if given >= width.into() => {
            Some(Form::Vector(width.into()))
        }
        (Forms::Matrix | Forms::Square, Form::Scalar) => Some(Form::Matrix(1, 1)),
        (Forms::Square, Form::Matrix(rows, columns)) => {
            Some(Form::Matrix(rows.min(columns), rows.min(columns)))
        }
        _ => None,
    }
}

impl Checker<'_> {
    pub(super) fn overload(&mut self, row: &'static Function, call: Call) -> Result<Overload, RowMismatch> {
        let receiver = call
            .object
            .and_then(|object| self.resource_behind(self.ty(object)))
            .map(|(resource, _)| resource);
        let mut parameters = SmallVec::<[(Parameter, Type); 8]>::new();
        for (parameter, is_required) in row.parameters(receiver.map(|receiver| receiver.kind)) {
            match parameters.len() < call.arguments.len() {
                true => parameters.push((parameter, Type::ERROR)),
                false if is_required => return Err(RowMismatch::Count),
                false => break,
            }
        }
        if parameters.len() < call.arguments.len() {
            return Err(RowMismatch::Count);
        }
        let generic = self.deduce_generic(row, &parameters, call)?;
        for (index, ((parameter, ty), &argument)) in parameters.iter_mut().zip(call.arguments).enumerate() {
            let given = self.ty(argument);
            *ty = match parameter.ty {
                Ty::Any => self.concrete(given),
                Ty::Struct => self.passed_struct(given).ok_or(RowMismatch::Argument(index, None))?,
                Ty::Named(name) => self.builtin_named(name),
                Ty::Query | Ty::Writable => {
                    let is_meant = |resource: &ResourceType| match parameter.ty {
                        Ty::Query => resource.kind.family == Family::RayQuery,
                        _ => resource.kind.is_writable(),
                    };
                    let resource = self.program.types.resource(given).filter(is_meant);
                    resource.map(|_| given).ok_or(RowMismatch::Argument(index, None))?
                }
                Ty::Sampler(comparison) => {
                    self.sampler_type(given, comparison).ok_or(RowMismatch::Argument(index, None))?
                }
                Ty::Texture => {
                    let shape = receiver.and_then(|receiver| receiver.kind.shape());
                    let is_sampled = |resource: &ResourceType| {
                        resource.kind.class == Class::Srv && resource.kind.shape() == shape
                    };
                    self.program
                        .types
                        .resource(given)
                        .filter(is_sampled)
                        .ok_or(RowMismatch::Argument(index, None))?;
                    given
                }
                pattern => self.substitute(pattern, generic, receiver),
            };
            let fits = match parameter.slot {
                Slot::Pointer => given
                    .numeric()
                    .is_some_and(|given| given.form.count() == 1 && Type::scalar(given.scalar) == *ty),
                Slot::Result => self.cost(*ty, given).is_some(),
                // A subscript is neither truncated nor repeated.
                _ if row.name == "operator[]" && self.leaf_count(given) != self.leaf_count(*ty) => false,
                _ => self.cost(given, *ty).is_some(),
            };
            if !fits {
                return Err(RowMismatch::Argument(index, Some(*ty)));
            }
        }
        let result = match (row.result, call.object) {
            (Ty::Slice, Some(levels)) => self.tables.slices[&self.ty(levels)],
            (Ty::Named(name), _) => self.builtin_named(name),
            (pattern, _) => self.substitute(pattern, generic, receiver),
        };
        Ok(Overload { row, parameters, result, generic })
    }

    fn sampler_type(&mut self, given: Type, comparison: Option<bool>) -> Option<Type> {
        if self.is_heap_element(given) {
            let family = Family::Sampler { comparison: comparison.unwrap_or(false) };
            return Some(
                self.without_element(stdlib::RESOURCES.iter().find(|kind| kind.family == family)?, 0),
            );
        }
        let kind = self.program.types.resource(given)?.kind;
        let fits = comparison
            .map_or(kind.class == Class::Sampler, |comparison| kind.family == Family::Sampler { comparison });
        fits.then_some(given)
    }

    /// `T`, or for a raw buffer's load or store the type that is read or written.
    fn deduce_generic(
        &mut self,
        row: &Function,
        parameters: &[(Parameter, Type)],
        call: Call,
    ) -> Result<Type, RowMismatch> {
        let stored = parameters
            .iter()
            .position(|(parameter, _)| parameter.slot == Slot::Value && parameter.ty != Ty::T);
        match (row.result, stored.map(|index| (parameters[index].0.ty, call.arguments[index]))) {
            (Ty::Given, _) => return Ok(self.given_type(call, None)),
            (_, Some((Ty::Given, value))) => return Ok(self.given_type(call, Some(value))),
            (Ty::Is(scalar, width), _) | (_, Some((Ty::Is(scalar, width), _)))
                if !row.receivers.is_empty() =>
            {
                return Ok(Type::of(scalar, Form::wide(width)));
            }
            _ => {}
        }
        let (mut met, mut form) = (None, Form::Scalar);
        for (index, ((parameter, _), &argument)) in parameters.iter().zip(call.arguments).enumerate() {
            let mismatch = RowMismatch::Argument(index, None);
            if !matches!(parameter.ty, Ty::T | Ty::Like(_) | Ty::ScalarsOfT(_))
                || (parameter.slot == Slot::Result && met.is_some())
            {
                continue;
            }
            let Some(given) = self.ty(argument).numeric() else {
                return if row.forms == Forms::Anything && parameter.ty == Ty::T {
                    Ok(self.ty(argument))
                } else {
                    Err(mismatch)
                };
            };
            if !matches!(parameter.ty, Ty::ScalarsOfT(_)) {
                form = meet(form, given.form).ok_or(RowMismatch::Argument(index, None))?;
            }
            if !matches!(parameter.ty, Ty::Like(_)) {
                let own = match self.ty(argument) {
                    ty if ty.enumeration().is_some() => ty,
                    _ => Type::scalar(self.argument_scalar(row, argument, given.scalar)),
                };
                let others = met.filter(|&others| others != own);
                met = Some(others.map_or(own, |others| Type::scalar(common_scalar(others, own))));
            }
            if parameter.slot == Slot::Pointer {
                break;
            }
        }
        let Some(Numeric { scalar, .. }) = met.and_then(Type::numeric) else { return Ok(Type::VOID) };
        let first = parameters.iter().position(|(parameter, _)| parameter.ty == Ty::T).unwrap_or(0);
        let numeric =
            admit(row.scalars, scalar).zip(fit(row.forms, form)).ok_or(RowMismatch::Argument(first, None))?;
        Ok(Type::of(numeric.0, numeric.1))
    }

    /// For an intrinsic that works on bits, an integer literal has a width, and is unsigned unless it is negative.
    fn argument_scalar(&self, row: &Function, argument: ExprId, scalar: Scalar) -> Scalar {
        let counts_bits = matches!(row.scalars, Scalars::Integers | Scalars::IntegersOf(_));
        match self.body.exprs[argument].kind {
            crate::ExprKind::Constant(bits)
                if counts_bits && scalar == Scalar::LiteralInt && (bits as i64) >= 0 =>
            {
                self.natural_scalar(&[argument], scalar).unsigned()
            }
            _ if counts_bits => self.natural_scalar(&[argument], scalar),
            _ => scalar,
        }
    }

    fn given_type(&mut self, call: Call, value: Option<ExprId>) -> Type {
        let ty = match (self.ast[call.name.arguments.unwrap_or_default()].first(), value) {
            (Some(&argument), _) => self.type_argument(argument).map_or(Type::ERROR, |declared| declared.ty),
            (None, Some(value)) => self.concrete(self.ty(value)),
            (None, None) => Type::UINT,
        };
        if self.program.types.holds_resources(ty) || ty == Type::STRING {
            self.error(call.span, format!("a raw buffer cannot hold `{}`", self.type_name(ty)));
        }
        self.require_complete(ty, call.span);
        ty
    }

    pub(super) fn substitute(&self, pattern: Ty, generic: Type, receiver: Option<ResourceType>) -> Type {
        let Numeric { scalar, form } = generic.numeric().unwrap_or(Numeric::new(Scalar::Float, Form::Scalar));
        match pattern {
            Ty::T | Ty::Given => generic,
            Ty::ScalarsOfT(width) => Type::of(scalar, Form::wide(width)),
            Ty::Like(scalar) => Type::of(scalar, form),
            Ty::Transposed => Type::of(scalar, Form::Matrix(form.size().1, form.size().0)),
            _ => crate::builtin::fixed_type(pattern, receiver).unwrap_or(Type::ERROR),
        }
    }
}
