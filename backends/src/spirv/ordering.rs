//! How accesses to shared memory are ordered.
//!
//! In the default memory model a decoration makes a variable coherent. Under `-fspv-use-vulkan-memory-model`
//! each access says whether barriers order it, and how far it is seen without one.

use rspirv::dr::Operand;
use rspirv::spirv::{ImageOperands, MemoryAccess, MemorySemantics, Scope, Word};

use super::Emitter;

/// Who else may write what a pointer reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Private,
    /// Other threads, whose writes a barrier makes visible.
    Ordered,
    /// Any thread of the device, with no barrier.
    Coherent,
    /// The system: a built-in whose value changes as the shader runs.
    Volatile,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Load,
    Store,
}

impl Emitter<'_> {
    /// The scope of all threads. Vulkan's own model asks for a further feature for `Device`.
    pub(super) fn device_scope(&self) -> Scope {
        if self.w.has_vulkan_model { Scope::QueueFamily } else { Scope::Device }
    }

    /// The semantics of a barrier that orders the accesses to `memory`.
    pub(super) fn barrier_semantics(&self, memory: MemorySemantics) -> MemorySemantics {
        let mut semantics = memory;
        semantics.set(MemorySemantics::ACQUIRE_RELEASE, !memory.is_empty());
        let is_explicit = self.w.has_vulkan_model && !memory.is_empty();
        semantics.set(MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE, is_explicit);
        semantics
    }

    /// The operands that end an `OpLoad` or `OpStore`.
    pub(super) fn memory_operands(
        &mut self,
        sharing: Sharing,
        alignment: Option<u32>,
        transfer: Transfer,
    ) -> Vec<Operand> {
        let at_once = match transfer {
            Transfer::Load => MemoryAccess::MAKE_POINTER_VISIBLE,
            Transfer::Store => MemoryAccess::MAKE_POINTER_AVAILABLE,
        };
        let (mut access, scope) = match self.explicit(sharing) {
            Sharing::Private => (MemoryAccess::NONE, None),
            Sharing::Ordered => (MemoryAccess::NON_PRIVATE_POINTER, None),
            Sharing::Coherent => (MemoryAccess::NON_PRIVATE_POINTER | at_once, Some(self.device_scope_id())),
            Sharing::Volatile => (MemoryAccess::VOLATILE, None),
        };
        access.set(MemoryAccess::ALIGNED, alignment.is_some());
        let mask = (!access.is_empty()).then(|| access.into());
        [mask, alignment.map(Operand::LiteralBit32), scope.map(Operand::IdScope)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The image operands of an `OpImageRead` or `OpImageWrite`, and the scope that they take.
    pub(super) fn texel_operands(
        &mut self,
        sharing: Sharing,
        transfer: Transfer,
    ) -> (ImageOperands, Option<Word>) {
        let at_once = match transfer {
            Transfer::Load => ImageOperands::MAKE_TEXEL_VISIBLE,
            Transfer::Store => ImageOperands::MAKE_TEXEL_AVAILABLE,
        };
        match self.explicit(sharing) {
            Sharing::Private | Sharing::Volatile => (ImageOperands::NONE, None),
            Sharing::Ordered => (ImageOperands::NON_PRIVATE_TEXEL, None),
            Sharing::Coherent => (ImageOperands::NON_PRIVATE_TEXEL | at_once, Some(self.device_scope_id())),
        }
    }

    /// The part of `sharing` that an access must state. Only Vulkan's memory model wants any.
    fn explicit(&self, sharing: Sharing) -> Sharing {
        if self.w.has_vulkan_model { sharing } else { Sharing::Private }
    }

    fn device_scope_id(&mut self) -> Word {
        self.uint(self.device_scope() as u32)
    }
}
