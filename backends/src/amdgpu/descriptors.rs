//! The table through which a shader reaches its resources: one slot for each that it uses.

use codegen::ir::interface::{HandleType, Interface};
use codegen::ir::listing::ListedLine;
use codegen::ir::{self, Opcode, ResourceId};
use config::Chip;
use rustc_hash::FxHashMap;
use stdlib::{Family, Slot};

use super::Translator;
use crate::llvm::{self, Code, Dialect, Type, Value};

const SLOT_BYTES: u32 = 32;
/// Where a buffer's slot holds the descriptor of its counter.
pub const COUNTER: u32 = 16;

/// The used resources, each with the offset of its slot in the descriptor table.
fn slots(interface: &Interface) -> impl Iterator<Item = (ResourceId, u32)> {
    let used = interface.resources.iter().filter(|(_, resource)| resource.is_used);
    used.map(|(id, _)| id).zip((0..).step_by(SLOT_BYTES as usize))
}

/// Where in the table a used resource's slot is.
pub fn slot_offset(interface: &Interface, resource: ResourceId) -> u32 {
    slots(interface).find(|slot| slot.0 == resource).map_or(0, |slot| slot.1)
}

/// Describes a handle's descriptor in words, for `explain`.
pub fn describe_handle(handle: HandleType) -> &'static str {
    match handle.kind.family {
        Family::Texture(_) => "<8 x i32>, an image descriptor in eight scalar registers",
        Family::Sampler { .. } => "<4 x i32>, a sampler descriptor in four scalar registers",
        Family::Subpass { .. } | Family::AccelerationStructure => "none: this back end does not support it",
        _ => "<4 x i32>, a buffer descriptor in four scalar registers",
    }
}

/// The comment that opens a listing: the chip, and the slots of the descriptor table.
pub fn header(interface: &Interface, chip: Chip) -> Vec<ListedLine> {
    let slots = slots(interface).map(|(id, offset)| {
        let resource = &interface.resources[id];
        let array = if resource.dimensions.is_empty() { "" } else { "the address of the slots of " };
        let text = format!("; %table + {offset}: {array}{} {}", resource.handle.kind.name, resource.name);
        ListedLine::new(text, resource.span)
    });
    [ListedLine::unplaced(format!("; For study only: llc -mcpu={}", chip.name()))]
        .into_iter()
        .chain(slots)
        .chain([ListedLine::default()])
        .collect()
}

pub struct DescriptorTable {
    pointer: Value,
    offsets: FxHashMap<ResourceId, u32>,
}

impl DescriptorTable {
    /// Declares the pointer to the table as the function's first parameter.
    pub fn new(code: &mut Code) -> DescriptorTable {
        let ty = code.b.pointer_type(Type::I8, Dialect::Amdgpu.constant_space());
        DescriptorTable {
            pointer: code.b.parameter("table", ty, true),
            offsets: slots(&code.module.interface).collect(),
        }
    }
}

impl Translator<'_> {
    /// The type of the resource that an instruction works on.
    pub(super) fn resource(&self, value: ir::Value) -> HandleType {
        let handle = self.code.function.operands(value)[0];
        self.code.module.types.handle(self.code.function[handle].ty).expect("the first operand is a handle")
    }

    /// Loads the descriptor of an instruction's handle or sampler, from `skipped` bytes into its slot.
    pub(super) fn descriptor(&mut self, value: ir::Value, slot: Slot, skipped: u32) -> Value {
        let handle = self.code.function.slot(value, slot).expect("the operation has such a handle");
        let (resource, index) = self.element_of(handle);
        let (mut base, mut offset) = (self.table.pointer, self.code.b.i32(self.table.offsets[&resource]));
        if let Some(index) = index {
            base = self.load_from(base, offset, self.code.b.type_of(base));
            let zero = self.code.b.i32(0);
            offset = self.code.multiply_add(index, SLOT_BYTES, zero);
        }
        let skipped = self.code.b.i32(skipped);
        let offset = self.code.multiply_add(offset, 1, skipped);
        let is_image = slot == Slot::Handle && self.resource(value).kind.shape().is_some();
        let ty = self.vector_type(Type::I32, if is_image { 8 } else { 4 });
        self.load_from(base, offset, ty)
    }

    fn load_from(&mut self, table: Value, offset: Value, ty: Type) -> Value {
        let b = &mut self.code.b;
        let address = if b.as_bits(offset) == Some(0) { table } else { b.element_pointer(table, &[offset]) };
        let (loaded, empty) = (b.push(llvm::Op::Load, ty, &[address]), b.metadata_node(&[]));
        b.attach(loaded, "invariant.load", empty);
        loaded
    }

    /// A handle's resource, and its position there if that is an array, with all dimensions as one.
    fn element_of(&mut self, handle: ir::Value) -> (ResourceId, Option<Value>) {
        let function = self.code.function;
        match (function[handle].opcode, function.operands(handle)) {
            (Opcode::Binding(resource), _) => (resource, None),
            (Opcode::Extract, &[array, index]) => {
                let ((resource, outer), index) = (self.element_of(array), self.code.index(index));
                let length = self.code.module.types.part_count(function[array].ty).unwrap_or(0);
                (resource, Some(outer.map_or(index, |outer| self.code.multiply_add(outer, length, index))))
            }
            _ => unreachable!("the rules refuse descriptor heaps"),
        }
    }
}
