//! Declares and calls `dx.op` functions: fills their arguments, picks the overload and takes the result apart.

use codegen::ir;
use smallvec::{SmallVec, smallvec};
use stdlib::{Scalar, Slot};

use super::Body;
use super::rows::Argument;
use crate::dxil::op::{DxOp, Returns};
use crate::llvm::{FunctionId, Scalars, Type, TypeKind, Value, scalar_type};

pub type Arguments = SmallVec<[Value; 18]>;

/// Each overload, with its suffix and its name in HLSL.
const OVERLOADS: [(Type, &str, &str); 7] = [
    (Type::I1, "i1", "bool"),
    (Type::I16, "i16", "16-bit integers"),
    (Type::I32, "i32", "32-bit integers"),
    (Type::I64, "i64", "64-bit integers"),
    (Type::F16, "f16", "half"),
    (Type::F32, "f32", "float"),
    (Type::F64, "f64", "double"),
];

impl Body<'_> {
    /// `overload` is ignored if the operation has one form only.
    pub(super) fn call(&mut self, op: DxOp, overload: Type, arguments: &[Value]) -> Value {
        let mut all: Arguments = smallvec![self.code.b.i32(op as u32)];
        all.extend_from_slice(arguments);
        let overload = if op.definition().overloads.is_empty() { Type::VOID } else { overload };
        let function = self.made.functions.get(&(op, overload)).copied();
        let function = function.unwrap_or_else(|| self.declare(op, overload, &all));
        let call = self.code.b.call(function, &all);

        let b = &mut self.code.b;
        let is_relaxed = !self.options.native_16_bit && matches!(overload, Type::F16 | Type::I16);
        if !b.fast && !is_relaxed && b.type_of(call) != Type::VOID && overload.is_float() {
            let one = b.metadata_i32(1);
            let node = b.metadata_node(&[Some(one)]);
            b.attach(call, "dx.precise", node);
        }
        call
    }

    fn declare(&mut self, op: DxOp, overload: Type, arguments: &[Value]) -> FunctionId {
        let definition = op.definition();
        if !self.has(op) {
            self.require_model(definition.model.0, &format!("DXIL's `{op:?}`"));
        }
        let (mut name, mut suffix) = (format!("dx.op.{}", definition.class), "");
        if let Some(&(_, overload_suffix, words)) = OVERLOADS.iter().find(|row| row.0 == overload) {
            (name, suffix) = (format!("{name}.{overload_suffix}"), overload_suffix);
            if !definition.overloads.contains(&overload) {
                self.code.error(format!("DXIL has no `{op:?}` operation for {words}"));
            }
        }
        let result = self.result_type(definition.returns, overload, suffix);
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
            Returns::Plain(ty) => ty,
            Returns::Handle => {
                let pointer = b.pointer_type(Type::I8, 0);
                b.struct_type("dx.types.Handle", &[pointer])
            }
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
    pub(super) fn define_by_call(&mut self, value: ir::Value, op: DxOp, mut arguments: Arguments) {
        let (definition, function) = (op.definition(), self.code.function);
        let result = self.code.scalar_of(value);
        let first = function.operands(value).first().map_or(result, |&first| self.code.scalar_of(first));
        let mut overload = match definition.returns {
            Returns::Texel => return self.define_texel(value, op, &arguments),
            Returns::Overload | Returns::Four => scalar_type(result),
            _ if op == DxOp::CalculateLod => Type::F32,
            _ => scalar_type(first),
        };
        // Waves move a `bool` as an integer where they cannot move it as it is.
        let widens = overload == Type::I1 && !definition.overloads.contains(&overload);
        if widens && definition.overloads.contains(&Type::I32) {
            arguments[0] = self.code.convert(arguments[0], Scalar::Bool, Scalar::Uint);
            overload = Type::I32;
        }
        let call = self.call(op, overload, &arguments);
        let mut scalars = self.fields(call, self.code.scalar_count(function[value].ty));
        for scalar in scalars.iter_mut().filter(|_| result != Scalar::Uint) {
            if self.code.b.type_of(*scalar) == Type::I32 {
                *scalar = self.code.convert(*scalar, Scalar::Int, result);
            }
        }
        self.code.define(value, &scalars);
    }

    pub(super) fn arguments(&mut self, value: ir::Value, wanted: &[Argument]) -> Arguments {
        let (operands, mut arguments) = (self.code.function.operands(value), Arguments::new());
        for &argument in wanted {
            match argument {
                Argument::All => operands.iter().for_each(|&it| arguments.extend(self.code.get_all(it))),
                Argument::Operand(index) => arguments.extend(self.code.get_all(operands[index])),
                Argument::Floats(slot, count) => {
                    arguments.extend(self.padded(value, slot, Scalar::Float, count))
                }
                Argument::Ints(slot, count) => arguments.extend(self.padded(value, slot, Scalar::Int, count)),
                Argument::Offsets => arguments.extend(self.offsets(value)),
                Argument::Bias => arguments.push(self.bias(value)),
                Argument::Byte(byte) => arguments.push(self.code.b.i8(byte)),
                Argument::Flag(flag) => arguments.push(self.code.b.i1(flag)),
                Argument::IsUnsigned => {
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
