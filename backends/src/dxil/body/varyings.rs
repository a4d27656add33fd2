//! Inputs and outputs, one component at a time.

use codegen::ir::interface::{Direction, Varying};
use codegen::ir::{self, Opcode, VaryingId};
use smallvec::{SmallVec, smallvec};
use stdlib::{Form, Op, Scalar, Stage, SystemValue};

use super::call::Arguments;
use super::{Body, rows};
use crate::dxil::op::DxOp;
use crate::llvm::{Type, Value, scalar_type};

/// One scalar of a varying.
struct Component<'a> {
    id: VaryingId,
    varying: &'a Varying,
    vertex: Option<Value>,
    row: Value,
    column: u8,
}

impl<'a> Body<'a> {
    /// What a pointer into a varying points to. `None` if a constant index is out of bounds.
    fn component(&mut self, mut pointer: ir::Value) -> Option<Component<'a>> {
        let (module, function) = (self.code.module, self.code.function);
        let mut path = SmallVec::<[ir::Value; 4]>::new();
        while let &[whole, index] = function.operands(pointer) {
            let count = module.types.part_count(module.types.pointer(function[whole].ty)?.pointee)?;
            if function.constant(index).is_some_and(|index| index >= count.into()) {
                return None;
            }
            path.push(index);
            pointer = whole;
        }
        let Opcode::Varying(id) = function[pointer].opcode else { unreachable!("other memory is lowered") };
        let varying = &self.entry.varyings[id];
        let [vertex, element] = [varying.vertices, varying.length]
            .map(|array| array.and_then(|_| path.pop()).map(|it| self.code.index(it)));

        // The IR has no index for a dimension of one.
        let (rows, columns) = varying.numeric.form.size();
        let [row, column] = [rows, columns].map(|count| match count {
            1 => 0,
            _ => path.pop().and_then(|index| function.constant(index)).unwrap_or(0) as u8,
        });
        let is_transposed = matches!(varying.numeric.form, Form::Matrix(..)) && !varying.is_row_major;
        let (row, column, rows) = if is_transposed { (column, row, columns) } else { (row, column, rows) };
        let row = self.code.b.i32(row.into());
        let row = element.map_or(row, |element| self.code.multiply_add(element, rows.into(), row));
        Some(Component { id, varying, vertex, row, column })
    }

    /// The element's id, the row and the column, unless the component is in no signature.
    fn signature_place(&mut self, component: &Component) -> Option<Arguments> {
        let (mut id, mut row) = (self.signatures.element(component.id)?.0, component.row);
        let b = &mut self.code.b;
        // Each render target is an element of its own.
        if component.varying.system_value == Some(SystemValue::Target) {
            (id, row) = (id + b.as_bits(row)? as u32, b.i32(0));
        }
        Some(smallvec![b.i32(id), row, b.i8(component.column)])
    }

    pub(super) fn load_varying(&mut self, value: ir::Value) {
        let pointer = self.code.function.operands(value)[0];
        let Some(component) = self.component(pointer) else { return self.code.define_zero(value) };
        let scalar = self.code.scalar_of(value);
        let (op, stored, arguments) = match self.signature_place(&component) {
            Some(mut arguments) => {
                let op = match component.varying.direction {
                    Direction::Input => DxOp::LoadInput,
                    Direction::Output => DxOp::LoadOutputControlPoint,
                    Direction::PatchConstant => DxOp::LoadPatchConstant,
                };
                if op != DxOp::LoadPatchConstant {
                    arguments.push(component.vertex.unwrap_or_else(|| self.code.b.undef(Type::I32)));
                }
                (op, in_signature(scalar), arguments)
            }
            None => {
                let system_value = component.varying.system_value.and_then(rows::system_value);
                let (op, column) = system_value.expect("what is in no signature has an operation");
                let module = self.code.module;
                if op == DxOp::OutputControlPointId
                    && !std::ptr::eq(self.code.function, &module.functions[self.entry_code.main])
                {
                    self.code.error("a patch constant function has no `SV_OutputControlPointID`");
                }
                let column = column.map(|ty| self.code.b.scalar(ty, component.column.into()));
                let stored = if op == DxOp::DomainLocation { Scalar::Float } else { Scalar::Uint };
                (op, stored, column.into_iter().collect())
            }
        };
        let loaded = self.call(op, scalar_type(stored), &arguments);
        let loaded = self.code.convert(loaded, stored, scalar);
        self.code.define(value, &[loaded]);
    }

    pub(super) fn store_varying(&mut self, value: ir::Value) {
        let &[pointer, stored] = self.code.function.operands(value) else {
            unreachable!("a store has two operands")
        };
        let Some(component) = self.component(pointer) else { return };
        let Some(mut arguments) = self.signature_place(&component) else { return };
        // What was never given a value stays unwritten, which is an error if the pipeline itself reads it.
        let unsettled = self.code.unsettled(stored)[0];
        if self.code.b.is_undef(unsettled) {
            return;
        }
        let (scalar, stored) = (self.code.scalar_of(stored), self.code.get(stored));
        arguments.push(self.code.convert(stored, scalar, in_signature(scalar)));
        let is_constant = component.varying.direction == Direction::PatchConstant;
        let op = if is_constant { DxOp::StorePatchConstant } else { DxOp::StoreOutput };
        self.call(op, scalar_type(in_signature(scalar)), &arguments);
    }

    /// Reads an input again, at another place in the pixel or at a vertex.
    pub(super) fn evaluate(&mut self, value: ir::Value, op: Op) {
        match self.evaluation(value, op) {
            Ok(result) => self.code.define(value, &[result]),
            Err(problem) => {
                self.code.error(problem);
                self.code.define_zero(value);
            }
        }
    }

    fn evaluation(&mut self, value: ir::Value, op: Op) -> Result<Value, &'static str> {
        const NO_INPUT: &str = "only a pixel shader's input can be evaluated, not a value made from one";
        let function = self.code.function;
        let (input, rest) = function.operands(value).split_first().expect("it takes an input");
        let pointer = function.slot(*input, stdlib::Slot::Pointer).ok_or(NO_INPUT)?;
        if self.code.module.types.space(function[pointer].ty) != Some(ir::Space::Input) {
            return Err(NO_INPUT);
        }
        let component =
            self.component(pointer).filter(|_| self.entry.stage == Stage::Pixel).ok_or(NO_INPUT)?;
        let mut arguments = self.signature_place(&component).ok_or(NO_INPUT)?;
        let (scalar, varying) = (self.code.scalar_of(value), component.varying);
        let is_flat = varying.interpolation.flat || !varying.numeric.scalar.is_float();
        rest.iter().for_each(|&operand| arguments.extend(self.code.get_all(operand)));
        let op = match op {
            Op::AttributeAtVertex if !is_flat => {
                return Err("only a `nointerpolation` input has a value at a vertex");
            }
            Op::AttributeAtVertex => {
                let vertex = function.constant(rest[0]).filter(|&vertex| vertex < 3);
                arguments[3] =
                    self.code.b.i8(vertex.ok_or("the vertex must be the constant 0, 1 or 2")? as u8);
                DxOp::AttributeAtVertex
            }
            _ if is_flat => return Err("only an interpolated input can be evaluated"),
            _ if varying.system_value == Some(SystemValue::Position) => {
                return Err("`SV_Position` cannot be evaluated");
            }
            Op::EvaluateCentroid => DxOp::EvalCentroid,
            Op::EvaluateAtSample => DxOp::EvalSampleIndex,
            _ => DxOp::EvalSnapped,
        };
        let result = self.call(op, scalar_type(in_signature(scalar)), &arguments);
        Ok(self.code.convert(result, in_signature(scalar), scalar))
    }
}

fn in_signature(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Uint } else { scalar }
}
