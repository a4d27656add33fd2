//! Inputs and outputs, one component at a time.

use codegen::ir::interface::Direction;
use codegen::ir::{self, Opcode};
use smallvec::smallvec;
use stdlib::{Op, Scalar, Stage, SystemValue};

use super::Body;
use super::call::Arguments;
use crate::dxil::op::DxOp;
use crate::dxil::rows;
use crate::dxil::signature::Component;
use crate::llvm::{Type, scalar_type};

impl<'a> Body<'a> {
    /// The component of a varying that `access` loads or stores. `None` if a constant index is out of bounds.
    fn component(&self, access: ir::Value) -> Option<Component<'a>> {
        Component::at(self.code.module, self.code.function, self.code.function.operands(access)[0])
    }

    /// The element's id, the row and the column, unless the component is in no signature.
    fn signature_place(&mut self, component: &Component) -> Option<Arguments> {
        let (mut id, mut row) = (self.signatures?.element(component.id)?.0, self.code.b.i32(component.row));
        if let Some(element) = component.element {
            let element = self.code.index(element);
            row = self.code.multiply_add(element, component.rows, row);
        }
        let b = &mut self.code.b;
        // Each render target is an element of its own.
        if component.varying.system_value == Some(SystemValue::Target) {
            (id, row) = (id + b.as_bits(row)? as u32, b.i32(0));
        }
        Some(smallvec![b.i32(id), row, b.i8(component.column)])
    }

    pub(super) fn load_varying(&mut self, value: ir::Value) {
        let Some(component) = self.component(value) else { return self.code.define_zero(value) };
        let scalar = self.code.scalar_of(value);
        let vertex = component.vertex.map(|vertex| self.code.index(vertex));
        let (op, stored, arguments) = match self.signature_place(&component) {
            Some(mut arguments) => {
                let op = match component.varying.direction {
                    Direction::Input => DxOp::LoadInput,
                    Direction::Output => DxOp::LoadOutputControlPoint,
                    Direction::PatchConstant => DxOp::LoadPatchConstant,
                };
                if op != DxOp::LoadPatchConstant {
                    arguments.push(vertex.unwrap_or_else(|| self.code.b.undef(Type::I32)));
                }
                (op, in_signature(scalar), arguments)
            }
            // A primitive that reaches a pixel shader was not culled.
            None if component.varying.system_value == Some(SystemValue::CullPrimitive) => {
                return self.code.define_zero(value);
            }
            None => {
                let system_value = component.varying.system_value.and_then(rows::system_value);
                let (op, column) = system_value.expect("what is in no signature has an operation");
                let column = column.map(|ty| self.code.b.scalar(ty, component.column.into()));
                let stored = if op == DxOp::DomainLocation { Scalar::Float } else { Scalar::Uint };
                (op, stored, column.into_iter().collect())
            }
        };
        let loaded = self.call(op, scalar_type(stored), &arguments);
        let loaded = self.code.convert(loaded, stored, scalar);
        self.code.define(value, &[loaded]);
    }

    /// Emits a store to an output, unless the value is undefined.
    pub(super) fn store_varying(&mut self, value: ir::Value) {
        let function = self.code.function;
        let stored = function.operands(value)[1];
        let component = self.component(value).filter(|_| function[stored].opcode != Opcode::Undefined);
        let Some(component) = component else { return };
        let Some(mut arguments) = self.signature_place(&component) else { return };
        let (scalar, stored) = (self.code.scalar_of(stored), self.code.get(stored));
        arguments.push(self.code.convert(stored, scalar, in_signature(scalar)));
        let is_of_mesh = self.stage == Some(Stage::Mesh);
        arguments.extend(component.vertex.filter(|_| is_of_mesh).map(|vertex| self.code.index(vertex)));
        let op = match (component.varying.direction, is_of_mesh) {
            (Direction::PatchConstant, true) => DxOp::StorePrimitiveOutput,
            (Direction::PatchConstant, false) => DxOp::StorePatchConstant,
            (_, true) => DxOp::StoreVertexOutput,
            (_, false) => DxOp::StoreOutput,
        };
        self.call(op, scalar_type(in_signature(scalar)), &arguments);
    }

    /// Reads an input again, at another place in the pixel or at a vertex.
    pub(super) fn evaluate(&mut self, value: ir::Value, op: Op) {
        let (&load, rest) = self.code.function.operands(value).split_first().expect("it takes an input");
        let place = self.component(load).and_then(|component| self.signature_place(&component));
        let mut arguments = place.expect("the rules demand an input");
        match op {
            Op::AttributeAtVertex => {
                let vertex = self.code.function.constant(rest[0]).expect("the rules demand a constant");
                arguments.push(self.code.b.i8(vertex as u8));
            }
            _ => rest.iter().for_each(|&operand| arguments.extend(self.code.get_all(operand))),
        }
        let op = match op {
            Op::AttributeAtVertex => DxOp::AttributeAtVertex,
            Op::EvaluateCentroid => DxOp::EvalCentroid,
            Op::EvaluateAtSample => DxOp::EvalSampleIndex,
            _ => DxOp::EvalSnapped,
        };
        let scalar = self.code.scalar_of(value);
        let result = self.call(op, scalar_type(in_signature(scalar)), &arguments);
        let result = self.code.convert(result, in_signature(scalar), scalar);
        self.code.define(value, &[result]);
    }
}

fn in_signature(scalar: Scalar) -> Scalar {
    if scalar == Scalar::Bool { Scalar::Uint } else { scalar }
}
