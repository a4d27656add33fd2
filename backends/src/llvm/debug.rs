//! LLVM 3.7's debug metadata, as far as it takes to tell the file, line and call stack of each instruction.

use super::codes::code;
use super::{FunctionId, InstructionId, Metadata, MetadataId, Module, Value};

const DISTINCT: u64 = 1;

/// Where an instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugLocation {
    pub line: u32,
    pub column: u32,
    /// A subprogram, or a part of one that lies in another file.
    pub scope: MetadataId,
    /// The call that the subprogram was inlined at.
    pub inlined_at: Option<MetadataId>,
}

impl DebugLocation {
    /// The operands of the record that follows an instruction.
    pub(super) fn operands(self) -> [u64; 4] {
        [self.line.into(), self.column.into(), reference(self.scope), self.inlined_at.map_or(0, reference)]
    }
}

/// An operand that may be null, which is 0.
fn reference(id: MetadataId) -> u64 {
    u64::from(id.0) + 1
}

impl Module {
    /// A record of `N` operands. Those that `fields` gives no position are null, false or 0.
    fn debug_node<const N: usize>(&mut self, code: u64, fields: &[(usize, u64)]) -> MetadataId {
        let mut operands = [0; N];
        fields.iter().for_each(|&(position, operand)| operands[position] = operand);
        self.intern_metadata(Metadata::Debug(code, operands.into()))
    }

    fn debug_text(&mut self, text: &str) -> u64 {
        reference(self.metadata_string(text))
    }

    pub fn debug_file(&mut self, name: &str) -> MetadataId {
        let (name, directory) = ((1, self.debug_text(name)), (2, self.debug_text("")));
        self.debug_node::<3>(code::DEBUG_FILE, &[name, directory])
    }

    /// A function of the source, which is `function` unless it has been inlined. Its type is not told.
    pub fn subprogram(
        &mut self,
        name: &str,
        file: MetadataId,
        line: u32,
        function: Option<FunctionId>,
    ) -> MetadataId {
        let types = (2, reference(self.metadata_node(&[None])));
        let ty = (6, reference(self.debug_node::<3>(code::SUBROUTINE_TYPE, &[types])));
        let (scope, name, file) = ((1, reference(file)), (2, self.debug_text(name)), (4, reference(file)));
        let (line, is_definition, scope_line) = ((5, line.into()), (8, 1), (9, line.into()));
        let function = (15, function.map_or(0, |id| reference(self.metadata_value(Value::Function(id)))));
        self.debug_node::<19>(
            code::SUBPROGRAM,
            &[scope, name, file, line, ty, is_definition, scope_line, function],
        )
    }

    /// The part of `subprogram` that lies in `file`.
    pub fn part_in_file(&mut self, subprogram: MetadataId, file: MetadataId) -> MetadataId {
        let (scope, file) = ((1, reference(subprogram)), (2, reference(file)));
        self.debug_node::<4>(code::LEXICAL_BLOCK_FILE, &[scope, file])
    }

    /// The node for the place of a call.
    pub fn call_site(&mut self, call: DebugLocation) -> MetadataId {
        // Here alone the scope cannot be null, and so counts from 0.
        let [line, column, scope, inlined_at] = call.operands();
        let operands = [DISTINCT, line, column, scope - 1, inlined_at];
        self.intern_metadata(Metadata::Debug(code::LOCATION, operands.into()))
    }

    pub fn locate(&mut self, instruction: InstructionId, location: DebugLocation) {
        self.debug_locations.insert(instruction, location);
    }

    /// Adds the compile unit, and the flags without which a reader drops all debug information.
    pub fn finish_debug(&mut self, producer: &str, file: MetadataId, subprograms: &[MetadataId]) {
        const C_PLUS_PLUS: u64 = 4;
        const FULL_DEBUG: u64 = 1;
        const WARN_IF_DIFFERENT: u32 = 2;
        let subprograms = self.metadata_node(&Vec::from_iter(subprograms.iter().copied().map(Some)));
        let (language, file, producer) =
            ((1, C_PLUS_PLUS), (2, reference(file)), (3, self.debug_text(producer)));
        let (emission, subprograms) = ((8, FULL_DEBUG), (11, reference(subprograms)));
        let fields = [(0, DISTINCT), language, file, producer, emission, subprograms];
        let unit = self.debug_node::<15>(code::COMPILE_UNIT, &fields);
        let flags = [("Dwarf Version", 4), ("Debug Info Version", 3)].map(|(name, version)| {
            let flag = [
                self.metadata_i32(WARN_IF_DIFFERENT),
                self.metadata_string(name),
                self.metadata_i32(version),
            ];
            self.metadata_node(&flag.map(Some))
        });
        self.named_metadata.extend([("llvm.dbg.cu", vec![unit]), ("llvm.module.flags", flags.into())]);
    }
}
