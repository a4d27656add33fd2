//! Makes handles: from a resource's range before shader model 6.6, from its binding or a heap since.

use codegen::ir::{self, Opcode, ResourceId};
use stdlib::{Class, Op};

use super::Body;
use crate::dxil::op::DxOp;
use crate::dxil::resources::{Properties, Registers};
use crate::llvm::{Type, Value};

impl Body<'_> {
    /// The resource that a handle is from, unless it is from a heap.
    pub(super) fn binding_of(&self, handle: ir::Value) -> Option<ResourceId> {
        match self.code.function[handle].opcode {
            Opcode::Binding(resource) => Some(resource),
            Opcode::Extract => self.binding_of(self.code.function.operands(handle)[0]),
            _ => None,
        }
    }

    /// Makes the handles of the single resources among an instruction's operands.
    pub(super) fn define_bound_handles(&mut self, value: ir::Value) {
        let function = self.code.function;
        for &operand in function.operands(value).iter().filter(|&&operand| operand != ir::Value::ABSENT) {
            if let Opcode::Binding(_) = function[operand].opcode {
                self.define_element_handle(operand);
            }
        }
    }

    /// Makes `value` if it is one handle of a binding.
    pub(super) fn define_element_handle(&mut self, value: ir::Value) {
        if self.code.module.types.handle(self.code.function[value].ty).is_none() {
            return;
        }
        let resource = self.binding_of(value).expect("the passes trace every handle");
        let (index, registers) = (self.flat_index(value), self.resources.range(resource).registers);
        let handle = match self.code.b.as_bits(index) {
            Some(number) => {
                // In an unbounded array, a negative index would wrap to a register below the range.
                let number = number.min((registers.last - registers.first).into());
                let handle = self.made.handles.get(&(resource, number)).copied().unwrap_or_else(|| {
                    let index = self.code.b.i32(number as u32);
                    self.in_entry_block(|body| body.bound_handle(resource, index, false))
                });
                *self.made.handles.entry((resource, number)).or_insert(handle)
            }
            None => self.bound_handle(resource, index, self.uses.is_non_uniform[value.index()]),
        };
        self.code.define(value, &[handle]);
    }

    /// The position of an element in its array of resources, with all dimensions counted as one.
    fn flat_index(&mut self, element: ir::Value) -> Value {
        let function = self.code.function;
        let &[array, index] = function.operands(element) else { return self.code.b.i32(0) };
        let length = self.code.module.types.part_count(function[array].ty).unwrap_or(0);
        let (outer, index) = (self.flat_index(array), self.code.index(index));
        self.code.multiply_add(outer, length, index)
    }

    fn bound_handle(&mut self, resource: ResourceId, index: Value, is_non_uniform: bool) -> Value {
        let range = self.resources.range(resource);
        let Registers { class, space, first, last } = range.registers;
        let b = &mut self.code.b;
        let [first, last, space, id] = [first, last, space, range.id].map(|number| b.i32(number));
        let (class, is_non_uniform) = (b.i8(class as u8), b.i1(is_non_uniform));
        let register = self.code.multiply_add(index, 1, first);
        if !self.has(DxOp::CreateHandleFromBinding) {
            return self.call(DxOp::CreateHandle, Type::VOID, &[class, id, register, is_non_uniform]);
        }
        let binding = self.constant_struct("dx.types.ResBind", &[first, last, space, class]);
        let handle =
            self.call(DxOp::CreateHandleFromBinding, Type::VOID, &[binding, register, is_non_uniform]);
        let interface = &self.code.module.interface;
        self.annotate(handle, Properties::of(&interface.resources[resource], &interface.layouts))
    }

    pub(super) fn heap_handle(&mut self, value: ir::Value) {
        let (module, function) = (self.code.module, self.code.function);
        let ty = module.types.handle(function[value].ty).expect("a heap holds handles");
        let index = self.code.index(function.operands(value)[0]);
        let is_sampler = self.code.b.i1(ty.kind.class == Class::Sampler);
        let is_non_uniform = self.code.b.i1(self.uses.is_non_uniform[value.index()]);
        let handle = self.call(DxOp::CreateHandleFromHeap, Type::VOID, &[index, is_sampler, is_non_uniform]);
        let (is_coherent, has_counter) =
            (module.interface.coherent_types.contains(&ty), self.uses.counted.contains(&value));
        let handle =
            self.annotate(handle, Properties::new(ty, is_coherent, has_counter, &module.interface.layouts));
        self.code.define(value, &[handle]);
    }

    fn annotate(&mut self, handle: Value, Properties(words): Properties) -> Value {
        let words = words.map(|word| self.code.b.i32(word));
        let properties = self.constant_struct("dx.types.ResourceProperties", &words);
        self.call(DxOp::AnnotateHandle, Type::VOID, &[handle, properties])
    }

    fn constant_struct(&mut self, name: &str, fields: &[Value]) -> Value {
        let b = &mut self.code.b;
        let types: Vec<Type> = fields.iter().map(|&field| b.type_of(field)).collect();
        let ty = b.struct_type(name, &types);
        b.aggregate(ty, fields)
    }

    /// The validator has this rule only for the handles before shader model 6.6.
    pub(super) fn check_counter(&mut self, value: ir::Value, op: Op) {
        if self.options.model.0 < 6
            && let Some(resource) = self.binding_of(self.code.function.operands(value)[0])
            && *self.made.counters.entry(resource).or_insert(op) != op
        {
            self.code.error("a shader may either increment or decrement a buffer's counter, but not both");
        }
    }
}
