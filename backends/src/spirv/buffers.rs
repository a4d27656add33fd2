//! The storage class and the block type of each kind of buffer.

use codegen::ir::Type;
use codegen::ir::interface::{HandleType, Layout, Member, Resource};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass, Word};
use rustc_hash::FxHashMap;
use stdlib::{Class, Family, Scalar};

use super::types::Stored;
use super::writer::references;
use super::{Emitter, names};

/// The block types that have been declared, by what they hold and by their names.
#[derive(Default)]
pub struct BufferBlocks {
    contents: FxHashMap<(HandleType, String), Stored>,
    counter: Option<Word>,
    /// The blocks behind buffer pointers, by the layouts of their pointees.
    pub addressed: FxHashMap<codegen::ir::interface::LayoutId, Stored>,
}

impl Emitter<'_> {
    /// The storage class and the block type of a buffer. `resource` is `None` for a buffer from the heap.
    pub(super) fn buffer_block(
        &mut self,
        ty: HandleType,
        resource: Option<&Resource>,
    ) -> (StorageClass, Stored) {
        let (class, decoration, narrow) = match ty.kind.class {
            _ if resource.is_some_and(|resource| resource.vulkan.is_push_constant) => {
                (StorageClass::PushConstant, Decoration::Block, Capability::StoragePushConstant16)
            }
            _ if resource.is_some_and(|resource| resource.vulkan.is_shader_record) => {
                (StorageClass::ShaderRecordBufferKHR, Decoration::Block, Capability::StorageBuffer16BitAccess)
            }
            Class::Cbv => {
                (StorageClass::Uniform, Decoration::Block, Capability::UniformAndStorageBuffer16BitAccess)
            }
            _ => (self.storage_buffer().0, self.storage_buffer().1, Capability::StorageBuffer16BitAccess),
        };
        let key = (ty, names::block(ty, resource, &self.interface.layouts));
        if let Some(block) = self.buffers.contents.get(&key) {
            return (class, block.clone());
        }
        let block = self.block_type(ty, &key.1);
        let id = self.stored_id(&block);
        self.w.mark(id, decoration);
        if let (Class::Srv, Stored::Struct { members, .. }) = (ty.kind.class, &block) {
            for (index, _) in members.iter().filter(|(_, member)| !matches!(member, Stored::Absent)) {
                self.w.decorate_member(id, *index, Decoration::NonWritable, None);
            }
        }
        if ty.contents.is_some_and(|contents| self.has_16_bits(contents)) {
            self.w.require(narrow);
        }
        self.buffers.contents.insert(key, block.clone());
        (class, block)
    }

    /// The block that holds a structured buffer's counter.
    pub(super) fn counter_block(&mut self) -> (StorageClass, Word) {
        let (class, decoration) = self.storage_buffer();
        let block = self.buffers.counter.unwrap_or_else(|| {
            let block = self.single_member_struct("type.ACSBuffer.counter", Stored::Plain(Type::INT));
            let id = self.stored_id(&block);
            self.w.name_member(id, 0, "counter");
            self.w.mark(id, decoration);
            id
        });
        self.buffers.counter = Some(block);
        (class, block)
    }

    fn storage_buffer(&self) -> (StorageClass, Decoration) {
        match self.w.version {
            ..4 => (StorageClass::Uniform, Decoration::BufferBlock),
            _ => (StorageClass::StorageBuffer, Decoration::Block),
        }
    }

    fn block_type(&mut self, ty: HandleType, name: &str) -> Stored {
        let laid_out = match ty.contents.map(|layout| (layout, &self.interface.layouts[layout])) {
            Some((_, Layout::Struct { members, .. })) => self.laid_out_struct(name, members, false),
            Some((layout, _)) => self.laid_out_struct(name, &[Member::unnamed(layout)], false),
            None => Stored::Absent,
        };
        // A block cannot be empty, so one without data gets the words of a byte-address buffer.
        match (laid_out, ty.kind.family) {
            (Stored::Absent, Family::Constant) => self.single_member_struct(name, Stored::Plain(Type::UINT)),
            (Stored::Absent, _) => {
                let words = self.stored_array(Stored::Plain(Type::UINT), None, Some(Scalar::Uint.bytes()));
                self.single_member_struct(name, words)
            }
            (block, _) => block,
        }
    }

    fn single_member_struct(&mut self, name: &str, member: Stored) -> Stored {
        let member_type = self.stored_id(&member);
        let id = self.w.declare(Op::TypeStruct, None, references(&[member_type]));
        self.w.name(id, name);
        self.w.decorate_member(id, 0, Decoration::Offset, Some(0));
        Stored::Struct { id, members: [(0, member)].into() }
    }
}
