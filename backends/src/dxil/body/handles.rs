//! Makes handles: from a resource's range before shader model 6.6, from its binding or a heap since, and in a
//! library from its global.

use codegen::ir::{self, Flags, Opcode, ResourceId};
use stdlib::Class;

use super::Body;
use crate::dxil::op::DxOp;
use crate::dxil::resources::{Properties, Registers};
use crate::dxil::symbols;
use crate::llvm::{Type, Value};

impl Body<'_> {
    /// The resource that a handle is from, unless it is from a heap.
    fn binding_of(&self, handle: ir::Value) -> Option<ResourceId> {
        match self.code.function[handle].opcode {
            Opcode::Binding(resource) => Some(resource),
            Opcode::Extract => self.binding_of(self.code.function.operands(handle)[0]),
            _ => None,
        }
    }

    /// Creates a handle for each operand of `value` that is a single resource, and not an element of an array.
    pub(super) fn define_bound_handles(&mut self, value: ir::Value) {
        let function = self.code.function;
        for &operand in function.operands(value).iter().filter(|&&operand| operand != ir::Value::ABSENT) {
            if let Opcode::Binding(_) = function[operand].opcode {
                self.define_element_handle(operand);
            }
        }
    }

    /// Creates the handle for `value`, if that picks one element of an array of resources.
    pub(super) fn define_element_handle(&mut self, value: ir::Value) {
        if self.code.module.types.handle(self.code.function[value].ty).is_none() {
            return;
        }
        let resource = self.binding_of(value).expect("the passes trace every handle");
        let (index, range) = (self.flat_index(value), self.resources.range(resource));
        let handle = match self.code.b.as_bits(index) {
            Some(number) => {
                // In an unbounded array, a negative index would wrap to a register below the range.
                let room = if self.code.module.interface.is_library {
                    u32::MAX
                } else {
                    u32::MAX - range.registers.first
                };
                let number = number.min(range.count.map_or(room, |count| count.saturating_sub(1)).into());
                let handle = self.made.handles.get(&(resource, number)).copied().unwrap_or_else(|| {
                    let index = self.code.b.i32(number as u32);
                    self.in_entry_block(|body| body.bound_handle(resource, index, false))
                });
                *self.made.handles.entry((resource, number)).or_insert(handle)
            }
            None => self.bound_handle(resource, index, self.is_non_uniform(value)),
        };
        self.code.define(value, &[handle]);
    }

    fn is_non_uniform(&self, handle: ir::Value) -> bool {
        self.code.function[handle].flags.contains(Flags::NON_UNIFORM)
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
        let interface = &self.code.module.interface;
        let handle = match interface.is_library {
            true => self.loaded_handle(resource, index, is_non_uniform),
            false => self.register_handle(resource, index, is_non_uniform),
        };
        if !self.has(DxOp::AnnotateHandle) {
            return handle;
        }
        self.annotate(handle, Properties::of(&interface.resources[resource], &interface.layouts))
    }

    fn loaded_handle(&mut self, resource: ResourceId, index: Value, is_non_uniform: bool) -> Value {
        let (interface, b) = (&self.code.module.interface, &mut self.code.b);
        let mut pointer = symbols::global(b, interface, self.resources.range(resource), self.options.model);
        if !interface.resources[resource].dimensions.is_empty() {
            let zero = b.i32(0);
            pointer = b.element_pointer(pointer, &[zero, index]);
        }
        if is_non_uniform {
            b.mark(pointer, "dx.nonuniform");
        }
        let loaded = b.load(pointer);
        self.call(DxOp::CreateHandleForLib, self.code.b.type_of(loaded), &[loaded])
    }

    fn register_handle(&mut self, resource: ResourceId, index: Value, is_non_uniform: bool) -> Value {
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
        self.call(DxOp::CreateHandleFromBinding, Type::VOID, &[binding, register, is_non_uniform])
    }

    pub(super) fn heap_handle(&mut self, value: ir::Value) {
        let (module, function) = (self.code.module, self.code.function);
        let ty = module.types.handle(function[value].ty).expect("a heap holds handles");
        let index = self.code.index(function.operands(value)[0]);
        let is_sampler = self.code.b.i1(ty.kind.class == Class::Sampler);
        let is_non_uniform = self.is_non_uniform(value);
        let is_non_uniform = self.code.b.i1(is_non_uniform);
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
}
