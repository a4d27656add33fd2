//! LLVM 3.7's debug metadata: files, functions, scopes, types and variables, and the calls that give those their values.

use super::codes::code;
use super::{Effect, FunctionId, InstructionId, Metadata, MetadataId, Module, Type, TypeKind, Value};

const DISTINCT: u64 = 1;

/// The attachment by which DXC says how the elements of a column lie in their variable.
pub(super) const VARIABLE_LAYOUT: &str = "dx.dbg.varlayout";

/// DWARF's numbers for the kinds of node.
#[derive(Clone, Copy)]
pub enum DwarfTag {
    Array = 0x01,
    Class = 0x02,
    Member = 0x0d,
    Struct = 0x13,
    Typedef = 0x16,
    Basic = 0x24,
    TemplateValue = 0x30,
    Local = 0x100,
    Argument = 0x101,
}

/// DWARF's numbers for the kinds of scalar.
#[derive(Clone, Copy)]
pub enum DwarfEncoding {
    Boolean = 2,
    Float = 4,
    Signed = 5,
    Unsigned = 7,
}

/// The fields of a typedef, a member or a composite type. Sizes are in bits.
#[derive(Clone, Copy, Default)]
pub struct TypeFields<'a> {
    pub name: &'a str,
    /// A file and a line.
    pub place: Option<(MetadataId, u32)>,
    pub base: Option<MetadataId>,
    pub size: u32,
    pub alignment: u32,
    pub offset: u32,
}

/// Where an instruction comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DebugLocation {
    pub line: u32,
    pub column: u32,
    /// A subprogram, a block, or a part of either that lies in another file.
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

/// What a call of `llvm.dbg.value` or `llvm.dbg.declare` says.
#[derive(Clone, Copy, Debug)]
pub struct VariableUpdate {
    /// A pointer makes it a declaration.
    pub value: Value,
    pub variable: MetadataId,
    /// See [`Module::bit_piece`].
    pub piece: MetadataId,
    pub location: DebugLocation,
    /// The node of its [`VARIABLE_LAYOUT`].
    pub layout: Option<MetadataId>,
}

/// A [`VariableUpdate`] as a call. It is no instruction of the model, so that only the bitcode's writer need know it.
#[derive(Clone, Debug)]
pub(super) struct DebugCall {
    pub callee: FunctionId,
    /// The first argument if it is not an instruction, whose metadata belong to its function.
    pub constant: Option<MetadataId>,
    /// The second argument of `llvm.dbg.value`, which is always zero.
    pub offset: Option<Value>,
    pub update: VariableUpdate,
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

    fn debug_list(&mut self, nodes: &[MetadataId]) -> u64 {
        reference(self.metadata_node(&Vec::from_iter(nodes.iter().copied().map(Some))))
    }

    pub fn debug_file(&mut self, name: &str) -> MetadataId {
        let (name, directory) = ((1, self.debug_text(name)), (2, self.debug_text("")));
        self.debug_node::<3>(code::DEBUG_FILE, &[name, directory])
    }

    /// A function of the source, which is `function` unless it has been inlined. `types` starts with the result's.
    pub fn subprogram(
        &mut self,
        name: &str,
        (file, line): (MetadataId, u32),
        types: &[Option<MetadataId>],
        function: Option<FunctionId>,
    ) -> MetadataId {
        let types = (2, reference(self.metadata_node(types)));
        let ty = (6, reference(self.debug_node::<3>(code::SUBROUTINE_TYPE, &[types])));
        let (scope, name, file) = ((1, reference(file)), (2, self.debug_text(name)), (4, reference(file)));
        let (line, is_definition, scope_line) = ((5, line.into()), (8, 1), (9, line.into()));
        let function = (15, function.map_or(0, |id| reference(self.metadata_value(Value::Function(id)))));
        self.debug_node::<19>(
            code::SUBPROGRAM,
            &[scope, name, file, line, ty, is_definition, scope_line, function],
        )
    }

    pub fn lexical_block(
        &mut self,
        parent: MetadataId,
        (file, line): (MetadataId, u32),
        column: u32,
    ) -> MetadataId {
        let operands = [DISTINCT, reference(parent), reference(file), line.into(), column.into()];
        self.intern_metadata(Metadata::Debug(code::LEXICAL_BLOCK, operands.into()))
    }

    /// The part of `scope` that lies in `file`.
    pub fn part_in_file(&mut self, scope: MetadataId, file: MetadataId) -> MetadataId {
        let (scope, file) = ((1, reference(scope)), (2, reference(file)));
        self.debug_node::<4>(code::LEXICAL_BLOCK_FILE, &[scope, file])
    }

    /// The node for the place of a call.
    pub fn call_site(&mut self, call: DebugLocation) -> MetadataId {
        // Here alone the scope cannot be null, and so counts from 0.
        let [line, column, scope, inlined_at] = call.operands();
        let operands = [DISTINCT, line, column, scope - 1, inlined_at];
        self.intern_metadata(Metadata::Debug(code::LOCATION, operands.into()))
    }

    pub fn basic_type(&mut self, name: &str, bits: u32, encoding: DwarfEncoding) -> MetadataId {
        let operands =
            [0, DwarfTag::Basic as u64, self.debug_text(name), bits.into(), bits.into(), encoding as u64];
        self.intern_metadata(Metadata::Debug(code::BASIC_TYPE, operands.into()))
    }

    /// The fields with which derived and composite types both start.
    fn type_fields(&mut self, tag: DwarfTag, fields: TypeFields) -> Vec<(usize, u64)> {
        let name = (2, if fields.name.is_empty() { 0 } else { self.debug_text(fields.name) });
        let (file, line) = fields.place.map_or((0, 0), |(file, line)| (reference(file), line.into()));
        let base = (6, fields.base.map_or(0, reference));
        let (size, alignment, offset) =
            ((7, fields.size.into()), (8, fields.alignment.into()), (9, fields.offset.into()));
        vec![(1, tag as u64), name, (3, file), (4, line), base, size, alignment, offset]
    }

    /// A typedef or a member.
    pub fn derived_type(&mut self, tag: DwarfTag, fields: TypeFields) -> MetadataId {
        let fields = self.type_fields(tag, fields);
        self.debug_node::<12>(code::DERIVED_TYPE, &fields)
    }

    /// `elements` are members, or an array's subranges.
    pub fn composite_type(
        &mut self,
        tag: DwarfTag,
        fields: TypeFields,
        elements: &[MetadataId],
        template_arguments: &[MetadataId],
    ) -> MetadataId {
        let mut fields = self.type_fields(tag, fields);
        fields.push((11, self.debug_list(elements)));
        if !template_arguments.is_empty() {
            fields.push((14, self.debug_list(template_arguments)));
        }
        self.debug_node::<16>(code::COMPOSITE_TYPE, &fields)
    }

    /// One dimension of an array.
    pub fn subrange(&mut self, count: u32) -> MetadataId {
        self.debug_node::<3>(code::SUBRANGE, &[(1, count.into())])
    }

    pub fn template_type(&mut self, name: &str, ty: MetadataId) -> MetadataId {
        let name = (1, self.debug_text(name));
        self.debug_node::<3>(code::TEMPLATE_TYPE, &[name, (2, reference(ty))])
    }

    pub fn template_number(&mut self, name: &str, number: u32) -> MetadataId {
        let (ty, value) =
            (self.basic_type("int", u32::BITS, DwarfEncoding::Signed), self.metadata_i32(number));
        let operands =
            [0, DwarfTag::TemplateValue as u64, self.debug_text(name), reference(ty), reference(value)];
        self.intern_metadata(Metadata::Debug(code::TEMPLATE_VALUE, operands.into()))
    }

    /// `argument` is a parameter's position, from 1.
    pub fn local_variable(
        &mut self,
        name: &str,
        scope: MetadataId,
        (file, line): (MetadataId, u32),
        ty: MetadataId,
        argument: Option<u32>,
    ) -> MetadataId {
        let tag = (1, if argument.is_some() { DwarfTag::Argument } else { DwarfTag::Local } as u64);
        let (scope, name, file) = ((2, reference(scope)), (3, self.debug_text(name)), (4, reference(file)));
        let (line, ty, argument) = ((5, line.into()), (6, reference(ty)), (7, argument.unwrap_or(0).into()));
        self.debug_node::<9>(code::LOCAL_VARIABLE, &[tag, scope, name, file, line, ty, argument])
    }

    /// The expression for `size` bits from `offset` on, of a variable that has `whole` bits.
    pub fn bit_piece(&mut self, offset: u32, size: u32, whole: u32) -> MetadataId {
        const BIT_PIECE: u64 = 0x9d;
        let operands = if size == whole { &[0][..] } else { &[0, BIT_PIECE, offset.into(), size.into()] };
        self.intern_metadata(Metadata::Debug(code::EXPRESSION, operands.into()))
    }

    pub fn locate(&mut self, instruction: InstructionId, location: DebugLocation) {
        self.debug_locations.insert(instruction, location);
    }

    /// Puts the call for `update` just before `instruction`.
    pub fn update_variable(&mut self, instruction: InstructionId, update: VariableUpdate) {
        let node = self.intern_type(TypeKind::Metadata);
        let (callee, offset) = match self[self.type_of(update.value)] {
            TypeKind::Pointer { .. } => {
                (self.declare("llvm.dbg.declare", Type::VOID, &[node; 3], Effect::ReadNone), None)
            }
            _ => (
                self.declare("llvm.dbg.value", Type::VOID, &[node, Type::I64, node, node], Effect::ReadNone),
                Some(self.scalar(Type::I64, 0)),
            ),
        };
        let constant =
            (!matches!(update.value, Value::Instruction(_))).then(|| self.metadata_value(update.value));
        self.debug_calls.entry(instruction).or_default().push(DebugCall { callee, constant, offset, update });
    }

    pub(super) fn debug_calls_before(&self, instruction: InstructionId) -> &[DebugCall] {
        self.debug_calls.get(&instruction).map_or(&[], Vec::as_slice)
    }

    /// Adds the compile unit, and the flags without which a reader drops all debug information.
    pub fn finish_debug(&mut self, producer: &str, file: MetadataId, subprograms: &[MetadataId]) {
        const C_PLUS_PLUS: u64 = 4;
        const FULL_DEBUG: u64 = 1;
        const WARN_IF_DIFFERENT: u32 = 2;
        let (language, file, producer) =
            ((1, C_PLUS_PLUS), (2, reference(file)), (3, self.debug_text(producer)));
        let (emission, subprograms) = ((8, FULL_DEBUG), (11, self.debug_list(subprograms)));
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
