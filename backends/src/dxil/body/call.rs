//! Declares and calls `dx.op` functions: fills their arguments, picks the overload and takes the result apart.

use codegen::ir;
use smallvec::{SmallVec, smallvec};
use stdlib::{Form, Scalar, Slot};

use super::Body;
use crate::dxil::op::{DxOp, handle_type, hit_type};
use crate::dxil::op_row::Returns;
use crate::dxil::rows::{ArgumentSource, DxCall};
use crate::llvm::{Effect, FunctionId, Module, Op, Scalars, Type, TypeKind, Value, scalar_type};

pub type Arguments = SmallVec<[Value; 18]>;

/// An overload as the names of functions and types spell it.
fn suffix(module: &Module, overload: Type) -> String {
    match &module[overload] {
        TypeKind::Int(bits) => format!("i{bits}"),
        TypeKind::Float(bits) => format!("f{bits}"),
        TypeKind::Pointer { pointee, .. } => suffix(module, *pointee),
        TypeKind::Vector(element, length) => format!("v{length}{}", suffix(module, *element)),
        TypeKind::Struct { name, .. } => name.to_string(),
        _ => String::new(),
    }
}

impl Body<'_> {
    /// Calls `op`. `overload` is ignored if the operation has one form only. With long vectors among the arguments, it
    /// is the type of their components.
    pub(super) fn call(&mut self, op: DxOp, overload: Type, arguments: &[Value]) -> Value {
        let Some(vector) = self.vector_among(arguments) else {
            return self.call_overload(op, overload, arguments);
        };
        if !op.is_only_for_scalars() {
            let overload = self.code.b.shaped(overload, vector);
            return self.call_overload(op, overload, arguments);
        }
        let mut results = Scalars::new();
        for index in 0..self.code.b.width(vector).unwrap_or(0) {
            let scalars = self.code.b.lane_operands(arguments, index);
            results.push(self.call_overload(op, overload, &scalars));
        }
        self.code.b.vector(&results)
    }

    /// The type of the long vectors among `arguments`, if there are any.
    fn vector_among(&self, arguments: &[Value]) -> Option<Type> {
        let mut types = arguments.iter().map(|&argument| self.code.b.type_of(argument));
        self.has(DxOp::FDot).then(|| types.find(|&ty| self.code.b.width(ty).is_some()))?
    }

    fn call_overload(&mut self, op: DxOp, overload: Type, arguments: &[Value]) -> Value {
        let mut all: Arguments = smallvec![self.code.b.i32(op as u32)];
        all.extend_from_slice(arguments);
        let has_overloads = !op.definition().overloads.is_empty() || op.definition().takes_struct;
        let overload = if has_overloads { overload } else { Type::VOID };
        let function = self.made.functions.get(&(op, overload)).copied();
        let function = function.unwrap_or_else(|| self.declare(op, overload, &all));
        let call = self.code.b.call(function, &all);

        let b = &mut self.code.b;
        let lane = b.lane(overload);
        let is_relaxed = !self.options.native_16_bit && matches!(lane, Type::F16 | Type::I16);
        if !b.fast && !is_relaxed && b.type_of(call) != Type::VOID && lane.is_float() {
            b.mark(call, "dx.precise");
        }
        call
    }

    fn declare(&mut self, op: DxOp, overload: Type, arguments: &[Value]) -> FunctionId {
        let definition = op.definition();
        debug_assert!(self.has(op), "the rules refuse {op:?} in this shader model");
        let suffix = suffix(&self.code.b, overload);
        let name = format!("dx.op.{}{}{suffix}", definition.class, if suffix.is_empty() { "" } else { "." });
        let result = self.result_type(definition.returns, overload, &suffix);
        let b = &mut self.code.b;
        let parameters: SmallVec<[Type; 18]> = arguments.iter().map(|&it| b.type_of(it)).collect();
        let function = b.declare(&name, result, &parameters, definition.effect);
        self.made.functions.insert((op, overload), function);
        function
    }

    fn result_type(&mut self, returns: Returns, overload: Type, suffix: &str) -> Type {
        let b = &mut self.code.b;
        match returns {
            Returns::Overload => overload,
            Returns::Plain(Type::VOID) => Type::VOID,
            Returns::Plain(ty) => b.shaped(ty, overload),
            Returns::Lane => b.lane(overload),
            Returns::Vector => b.struct_type(&format!("dx.types.ResRet.{suffix}"), &[overload, Type::I32]),
            Returns::Handle => handle_type(b),
            Returns::Hit => hit_type(b),
            Returns::Texel => {
                let fields = [overload, overload, overload, overload, Type::I32];
                b.struct_type(&format!("dx.types.ResRet.{suffix}"), &fields)
            }
            Returns::Row => {
                let count = 16 / b.alignment(overload) as usize;
                let name = format!("dx.types.CBufRet.{suffix}{}", if count == 8 { ".8" } else { "" });
                b.struct_type(&name, &[overload; 8][..count])
            }
            Returns::Four => b.struct_type(&format!("dx.types.four{suffix}"), &[overload; 4]),
            Returns::Struct(name, fields) => b.struct_type(name, fields),
        }
    }

    /// The first `count` fields of a call's result; or the result, if it is a scalar.
    pub(super) fn fields(&mut self, result: Value, count: usize) -> Scalars {
        let b = &mut self.code.b;
        match b[b.type_of(result)] {
            TypeKind::Struct { .. } => {
                (0..count as u32).map(|index| b.extract_value(result, index)).collect()
            }
            _ => smallvec![result],
        }
    }

    /// Makes `value` the result of one call.
    pub(super) fn define_by_call(
        &mut self,
        value: ir::Value,
        &DxCall { op, arguments, mut overload }: &DxCall,
    ) {
        let (function, result) = (self.code.function, self.code.scalar_of(value));
        let takes_hit = matches!(arguments.first(), Some(ArgumentSource::Hit));
        let mut arguments = self.arguments(value, arguments);
        if op.definition().returns == Returns::Texel {
            return self.define_texel(value, op, &arguments);
        }
        let has_hit = op.definition().returns == Returns::Hit || takes_hit;
        // The validator lets nothing undefined near a hit object.
        for argument in arguments.iter_mut().filter(|_| has_hit) {
            if self.code.b.is_undef(*argument) {
                let ty = self.code.b.type_of(*argument);
                *argument = self.code.b.scalar(ty, 0);
            }
        }
        let is_moved = op.definition().is_wave && !op.definition().overloads.is_empty();
        if is_moved && overload == Type::I32 && self.lane_of(arguments[0]) == Type::I1 {
            arguments[0] = self.code.convert(arguments[0], Scalar::Bool, Scalar::Uint);
        }
        if let Some(payload) = function.slot(value, Slot::Payload) {
            let pointer = self.code.get(payload);
            overload = self.code.b.type_of(pointer);
            self.known.forget_contents();
        }
        let has_components =
            function[value].ty.numeric().is_some_and(|it| it.form != Form::Scalar && !it.form.is_long());
        if op.definition().returns == Returns::Overload && has_components {
            let index_type = if takes_hit { Type::I32 } else { Type::I8 };
            return self.define_by_components(value, op, index_type, arguments);
        }
        let call = self.call(op, overload, &arguments);
        if op.definition().returns == Returns::Hit {
            return self.define_hit(value, call);
        }
        if op.definition().effect == Effect::NoReturn {
            self.code.b.push(Op::Unreachable, Type::VOID, &[]);
        }
        let mut scalars = self.fields(call, self.code.scalar_count(function[value].ty));
        for scalar in scalars.iter_mut().filter(|_| result != Scalar::Uint) {
            if self.lane_of(*scalar) == Type::I32 {
                *scalar = self.code.convert(*scalar, Scalar::Int, result);
            }
        }
        self.code.define(value, &scalars);
    }

    fn lane_of(&self, value: Value) -> Type {
        self.code.b.lane(self.code.b.type_of(value))
    }

    /// Makes `value` the results of a call for each component. DXIL's matrices are the IR's, transposed.
    fn define_by_components(&mut self, value: ir::Value, op: DxOp, index_type: Type, arguments: Arguments) {
        let form = self.code.function[value].ty.numeric().map_or(Form::Scalar, |numeric| numeric.form);
        let (overload, (rows, columns)) = (scalar_type(self.code.scalar_of(value)), form.size());
        let mut scalars = Scalars::new();
        for index in 0..rows * columns {
            let (b, mut arguments) = (&mut self.code.b, arguments.clone());
            match form {
                Form::Matrix(..) => arguments.extend([
                    b.i32((index % columns).into()),
                    b.scalar(index_type, (index / columns).into()),
                ]),
                _ => arguments.push(b.scalar(index_type, index.into())),
            }
            scalars.push(self.call(op, overload, &arguments));
        }
        self.code.define(value, &scalars);
    }

    pub(super) fn arguments(&mut self, value: ir::Value, wanted: &[ArgumentSource]) -> Arguments {
        let (operands, mut arguments) = (self.code.function.operands(value), Arguments::new());
        for &argument in wanted {
            match argument {
                ArgumentSource::All => {
                    operands.iter().for_each(|&it| arguments.extend(self.code.get_all(it)))
                }
                ArgumentSource::Operand(index) => arguments.extend(self.code.get_all(operands[index])),
                ArgumentSource::Floats(slot, count) => {
                    arguments.extend(self.padded(value, slot, Scalar::Float, count))
                }
                ArgumentSource::Ints(slot, count) => {
                    arguments.extend(self.padded(value, slot, Scalar::Int, count))
                }
                ArgumentSource::Offsets => arguments.extend(self.offsets(value)),
                ArgumentSource::Payload => arguments.extend(self.code.slot(value, Slot::Payload)),
                ArgumentSource::Hit => arguments.push(self.hit_argument(value)),
                ArgumentSource::Bias => arguments.push(self.bias(value)),
                ArgumentSource::Byte(byte) => arguments.push(self.code.b.i8(byte)),
                ArgumentSource::Flag(flag) => arguments.push(self.code.b.i1(flag)),
                ArgumentSource::IsUnsigned => {
                    let scalar = self.code.scalar_of(value);
                    arguments.push(self.code.b.i8(u8::from(!scalar.is_float() && !scalar.is_signed())));
                }
            }
        }
        arguments
    }

    /// The scalars in a slot, converted to `scalar`, then `undef` up to `count`.
    pub(super) fn padded(&mut self, value: ir::Value, slot: Slot, scalar: Scalar, count: usize) -> Scalars {
        let mut scalars = self.code.slot(value, slot);
        if let Some(operand) = self.code.function.slot(value, slot) {
            let from = self.code.scalar_of(operand);
            scalars.iter_mut().for_each(|part| *part = self.code.convert(*part, from, scalar));
        }
        scalars.resize(count, self.code.b.undef(scalar_type(scalar)));
        scalars
    }
}
