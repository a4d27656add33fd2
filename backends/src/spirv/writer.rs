//! A SPIR-V module under construction: ids, interned types and constants, and the functions' code.
//! Nothing here reads the IR.

use codegen::ir::{FunctionId, ScopeId, Span};
use indexmap::{IndexMap, IndexSet};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::grammar::{self, INSTRUCTION_TABLE};
use rspirv::spirv::{
    Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, GlslStd450Op as Glsl,
    LinkageType, Op, StorageClass, Word,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub type Ids = SmallVec<[Word; 4]>;

/// The result id of each instruction, by the instruction's other words.
type Numbering = IndexMap<Box<[Word]>, Word, FxBuildHasher>;

/// Instructions, each with the source that it came from.
pub type SpannedCode = Vec<(Instruction, Provenance)>;

/// Capabilities or extensions, each with the first source that needs it, or [`Span::NONE`].
pub type FirstNeeds<T> = IndexMap<T, Span, FxBuildHasher>;

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Provenance {
    pub span: Span,
    /// A function of the IR, and one of its scopes.
    pub scope: Option<(FunctionId, ScopeId)>,
}

pub const GLSL: &str = "GLSL.std.450";

/// From this SPIR-V 1.N on, an entry point lists every global variable that it uses, not only inputs and outputs.
const LISTS_ALL_GLOBALS: u8 = 4;

#[derive(Default)]
pub struct Writer {
    /// The N of SPIR-V 1.N.
    pub version: u8,
    /// Whether the memory model is Vulkan's, and not GLSL450.
    pub has_vulkan_model: bool,
    /// The source that each new instruction is given.
    pub provenance: Provenance,
    /// The sections before the functions.
    pub module: dr::Module,
    /// The functions that have ended, each from its `OpFunction` to its `OpFunctionEnd`.
    pub functions: SpannedCode,
    /// The current function's blocks, each starting with its label.
    pub code: SpannedCode,
    /// The capabilities that the grammar does not imply.
    pub capabilities: FirstNeeds<Capability>,
    /// The extensions that no capability or execution mode implies.
    pub extensions: FirstNeeds<&'static str>,
    /// The capabilities of inline SPIR-V that the grammar lacks.
    pub unknown_capabilities: IndexSet<u32, FxBuildHasher>,
    /// The extensions that inline SPIR-V asks for. `-fspv-extension` does not limit them.
    pub given_extensions: IndexSet<String, FxBuildHasher>,
    /// Ids that the current function keeps even if no later instruction uses them.
    pub pinned: Vec<Word>,
    /// The declaration of each variable that stands for a resource, for the listing.
    pub declarations: FxHashMap<Word, Span>,
    /// The id of the current function.
    function: Word,
    parameters: Vec<Instruction>,
    locals: Vec<Instruction>,
    globals: Vec<(Word, StorageClass)>,
    /// For each id, the last function that needs it, or 0 if none does.
    needed_by: Vec<Word>,
    last_id: Word,
    interned: Numbering,
    /// Pure instructions that dominate the end of the code.
    shared: Numbering,
    marks: FxHashSet<(Word, Decoration)>,
    modes: FxHashSet<ExecutionMode>,
    constants: FxHashSet<Word>,
    imports: Vec<(String, Word)>,
    strings: FxHashMap<String, Word>,
    /// The grammar's entry for each opcode so far, which spares rspirv's linear search.
    classes: FxHashMap<Op, &'static grammar::Instruction<'static>>,
    /// Room in which an instruction's key for a [`Numbering`] is put together.
    key: Vec<Word>,
}

/// Marks all that `instruction` names with `mark`, unless it only gives a result that nothing needs.
fn mark_needs(needed_by: &mut [Word], instruction: &Instruction, mark: Word) {
    let is_needed = |id: Word| needed_by[id as usize] != 0 || instruction.class.opcode == Op::Label;
    if instruction.result_id.is_none_or(is_needed) {
        let operands = instruction.operands.iter().filter_map(Operand::id_ref_any);
        for id in operands.chain(instruction.result_type).chain(instruction.result_id) {
            needed_by[id as usize] = mark;
        }
    }
}

/// Every instruction of a module. Those before the functions have [`Span::NONE`].
pub fn with_spans<'a>(
    globals: &'a dr::Module,
    functions: &'a SpannedCode,
) -> impl Iterator<Item = (&'a Instruction, Span)> {
    let globals = globals.global_inst_iter().map(|instruction| (instruction, Span::NONE));
    globals.chain(functions.iter().map(|(instruction, from)| (instruction, from.span)))
}

pub fn references(ids: &[Word]) -> Vec<Operand> {
    operands(ids, &[])
}

fn operands(ids: &[Word], literals: &[u32]) -> Vec<Operand> {
    let literals = literals.iter().copied().map(Operand::LiteralBit32);
    ids.iter().copied().map(Operand::IdRef).chain(literals).collect()
}

impl Writer {
    pub fn new(version: u8, has_vulkan_model: bool) -> Writer {
        Writer { version, has_vulkan_model, ..Writer::default() }
    }

    pub fn fresh(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    /// One more than the highest id so far.
    pub fn bound(&self) -> Word {
        self.last_id + 1
    }

    pub fn instruction(
        &mut self,
        op: Op,
        ty: Option<Word>,
        id: Option<Word>,
        operands: Vec<Operand>,
    ) -> Instruction {
        let class = *self.classes.entry(op).or_insert_with(|| INSTRUCTION_TABLE.get(op));
        Instruction { class, result_type: ty, result_id: id, operands }
    }

    pub fn require(&mut self, capability: Capability) {
        self.capabilities.entry(capability).or_insert(self.provenance.span);
    }

    pub fn require_extension(&mut self, name: &'static str) {
        self.extensions.entry(name).or_insert(self.provenance.span);
    }

    // Declarations.

    /// Declares a type, constant or variable that is distinct from all others.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.fresh();
        let instruction = self.instruction(op, ty, Some(id), operands);
        self.module.types_global_values.push(instruction);
        id
    }

    /// The id of the type or constant with these operands, declared now if it is new.
    pub fn intern(&mut self, op: Op, ty: Option<Word>, operands: &[Operand]) -> Word {
        self.key.clear();
        self.key.extend([op as Word, ty.unwrap_or(0)]);
        operands.iter().for_each(|operand| operand.assemble_into(&mut self.key));
        if let Some(&id) = self.interned.get(self.key.as_slice()) {
            return id;
        }
        let id = self.declare(op, ty, operands.to_vec());
        self.interned.insert(self.key.as_slice().into(), id);
        if ty.is_some() && op != Op::Undef {
            self.constants.insert(id);
        }
        id
    }

    pub fn constant_composite(&mut self, ty: Word, parts: &[Word]) -> Word {
        self.intern(Op::ConstantComposite, Some(ty), &references(parts))
    }

    pub fn is_constant(&self, id: Word) -> bool {
        self.constants.contains(&id)
    }

    pub fn pointer(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.intern(Op::TypePointer, None, &[Operand::StorageClass(class), Operand::IdRef(pointee)])
    }

    pub fn variable(&mut self, class: StorageClass, pointee: Word, initial: Option<Word>) -> Word {
        let ty = Some(self.pointer(class, pointee));
        let operands =
            [Operand::StorageClass(class)].into_iter().chain(initial.map(Operand::IdRef)).collect();
        if class != StorageClass::Function {
            let id = self.declare(Op::Variable, ty, operands);
            self.globals.push((id, class));
            return id;
        }
        let id = self.fresh();
        let instruction = self.instruction(Op::Variable, ty, Some(id), operands);
        self.locals.push(instruction);
        id
    }

    /// The id of an extended instruction set.
    pub fn import(&mut self, set: &str) -> Word {
        if let Some(&(_, id)) = self.imports.iter().find(|import| import.0 == set) {
            return id;
        }
        let id = self.fresh();
        let import = self.instruction(Op::ExtInstImport, None, Some(id), vec![set.into()]);
        self.module.ext_inst_imports.push(import);
        self.imports.push((set.into(), id));
        id
    }

    /// The one `OpString` with this text.
    pub fn string(&mut self, text: &str) -> Word {
        if let Some(&id) = self.strings.get(text) {
            return id;
        }
        let id = self.fresh();
        let string = self.instruction(Op::String, None, Some(id), vec![text.into()]);
        self.module.debug_string_source.push(string);
        self.strings.insert(text.into(), id);
        id
    }

    // Names and decorations.

    pub fn name(&mut self, id: Word, name: &str) {
        let instruction = self.instruction(Op::Name, None, None, vec![Operand::IdRef(id), name.into()]);
        self.module.debug_names.push(instruction);
    }

    pub fn name_member(&mut self, id: Word, member: u32, name: &str) {
        let operands = vec![Operand::IdRef(id), Operand::LiteralBit32(member), name.into()];
        let instruction = self.instruction(Op::MemberName, None, None, operands);
        self.module.debug_names.push(instruction);
    }

    /// Adds a decoration that has no operand, unless `id` has it already.
    pub fn mark(&mut self, id: Word, decoration: Decoration) {
        if self.marks.insert((id, decoration)) {
            self.annotate(Op::Decorate, vec![Operand::IdRef(id), decoration.into()]);
        }
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration, operand: impl Into<Operand>) {
        let operand = operand.into();
        let op = match operand {
            Operand::LiteralString(_) => Op::DecorateString,
            Operand::IdRef(_) => Op::DecorateId,
            _ => Op::Decorate,
        };
        self.annotate(op, vec![Operand::IdRef(id), decoration.into(), operand]);
    }

    pub fn decorate_member(&mut self, id: Word, member: u32, decoration: Decoration, number: Option<u32>) {
        let mut operands = operands(&[id], &[member]);
        operands.push(decoration.into());
        operands.extend(number.map(Operand::LiteralBit32));
        self.annotate(Op::MemberDecorate, operands);
    }

    pub fn annotate(&mut self, op: Op, operands: Vec<Operand>) {
        let instruction = self.instruction(op, None, None, operands);
        self.module.annotations.push(instruction);
    }

    /// Gives the current function an execution mode, unless it has that already.
    pub fn mode(&mut self, mode: ExecutionMode, numbers: &[u32]) {
        if self.modes.insert(mode) {
            let mut operands = operands(&[self.function], numbers);
            operands.insert(1, mode.into());
            let instruction = self.instruction(Op::ExecutionMode, None, None, operands);
            self.module.execution_modes.push(instruction);
        }
    }

    /// Gives the current function an execution mode of inline SPIR-V, unless it has that with the same operands.
    pub fn given_mode(&mut self, op: Op, mode: Operand, rest: Vec<Operand>) {
        let operands = [vec![Operand::IdRef(self.function), mode], rest].concat();
        if !self.module.execution_modes.iter().any(|known| known.operands == operands) {
            let instruction = self.instruction(op, None, None, operands);
            self.module.execution_modes.push(instruction);
        }
    }

    // Functions.

    pub fn begin_function(&mut self, name: &str) {
        self.function = self.fresh();
        self.name(self.function, name);
        self.modes.clear();
        self.shared.clear();
    }

    /// Adds a parameter that points to a `pointee`.
    pub fn parameter(&mut self, pointee: Word) -> Word {
        let (ty, id) = (self.pointer(StorageClass::Function, pointee), self.fresh());
        let parameter = self.instruction(Op::FunctionParameter, Some(ty), Some(id), Vec::new());
        self.parameters.push(parameter);
        id
    }

    /// Ends the current function, without the instructions that nothing needs. Gives its id, and the global
    /// variables that it must list if it is an entry point.
    pub fn end_function(&mut self, result: Word) -> (Word, Vec<Word>) {
        let types: Ids =
            [result].into_iter().chain(self.parameters.iter().filter_map(|it| it.result_type)).collect();
        let signature = self.intern(Op::TypeFunction, None, &references(&types));
        let operands = vec![FunctionControl::NONE.into(), Operand::IdRef(signature)];
        let start = self.instruction(Op::Function, Some(result), Some(self.function), operands);
        let end = self.instruction(Op::FunctionEnd, None, None, Vec::new());
        self.pinned.extend(self.parameters.iter().chain([&start]).filter_map(|it| it.result_id));

        let unplaced = |instruction| (instruction, Provenance::default());
        let mut code = std::mem::take(&mut self.code);
        code.splice(1..1, self.locals.drain(..).map(unplaced));
        code.splice(0..0, [start].into_iter().chain(self.parameters.drain(..)).map(unplaced));
        code.push(unplaced(end));

        // One backward walk is enough: only a loop's phis look ahead, and their operands are pinned.
        self.needed_by.resize(self.bound() as usize, 0);
        self.pinned.drain(..).for_each(|id| self.needed_by[id as usize] = self.function);
        code.iter()
            .rev()
            .for_each(|(instruction, _)| mark_needs(&mut self.needed_by, instruction, self.function));
        code.retain(|(instruction, _)| instruction.result_id.is_none_or(|id| self.is_needed(id)));
        if self.functions.is_empty() {
            self.functions = code
        } else {
            self.functions.append(&mut code)
        }

        let is_listed = |&&(id, class): &&(Word, StorageClass)| {
            let is_varying = matches!(class, StorageClass::Input | StorageClass::Output);
            self.needed_by[id as usize] == self.function && (is_varying || self.version >= LISTS_ALL_GLOBALS)
        };
        (self.function, self.globals.iter().filter(is_listed).map(|global| global.0).collect())
    }

    pub fn entry_point(&mut self, model: ExecutionModel, function: Word, name: &str, interface: &[Word]) {
        let mut operands = vec![model.into(), Operand::IdRef(function), name.into()];
        operands.extend(references(interface));
        let instruction = self.instruction(Op::EntryPoint, None, None, operands);
        self.module.entry_points.push(instruction);
    }

    pub fn export(&mut self, function: Word, name: &str) {
        let linkage = [Decoration::LinkageAttributes.into(), name.into(), LinkageType::Export.into()];
        self.annotate(Op::Decorate, [Operand::IdRef(function)].into_iter().chain(linkage).collect());
    }

    /// Whether a function that has ended needs `id`.
    pub fn is_needed(&self, id: Word) -> bool {
        self.needed_by.get(id as usize).is_some_and(|&function| function != 0)
    }

    /// Keeps the declaration of `id`, though no function needs it.
    pub fn keep(&mut self, id: Word) {
        self.needed_by.resize(self.bound() as usize, 0);
        self.needed_by[id as usize] = Word::MAX;
    }

    /// Drops the declarations that no function needs, with their names and decorations.
    pub fn sweep_declarations(&mut self) {
        self.needed_by.resize(self.bound() as usize, 0);
        let (module, needed_by) = (&mut self.module, &mut self.needed_by);
        module
            .types_global_values
            .iter()
            .rev()
            .for_each(|instruction| mark_needs(needed_by, instruction, Word::MAX));
        let is_needed = |id: Word| needed_by[id as usize] != 0;
        let has_subject = |instruction: &Instruction| is_needed(instruction.operands[0].unwrap_id_ref());
        module.types_global_values.retain(|instruction| instruction.result_id.is_none_or(is_needed));
        module.ext_inst_imports.retain(|instruction| instruction.result_id.is_none_or(is_needed));
        module.annotations.retain(has_subject);
        module.debug_names.retain(has_subject);
    }

    // Code.

    pub fn push(&mut self, op: Op, ty: Option<Word>, id: Option<Word>, operands: Vec<Operand>) {
        let instruction = self.instruction(op, ty, id, operands);
        self.code.push((instruction, self.provenance));
    }

    /// Emits an instruction that has no result.
    pub fn effect(&mut self, op: Op, operands: Vec<Operand>) {
        self.push(op, None, None, operands);
    }

    pub fn value(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Word {
        let id = self.fresh();
        self.push(op, Some(ty), Some(id), operands);
        id
    }

    pub fn op(&mut self, op: Op, ty: Word, ids: &[Word], literals: &[u32]) -> Word {
        self.value(op, ty, operands(ids, literals))
    }

    /// Emits the instruction that has `number` in the extended instruction set `set`.
    pub fn extended(&mut self, set: &'static str, number: u32, ty: Word, ids: &[Word]) -> Word {
        let head = [Operand::IdRef(self.import(set)), Operand::LiteralExtInstInteger(number)];
        self.value(Op::ExtInst, ty, head.into_iter().chain(ids.iter().copied().map(Operand::IdRef)).collect())
    }

    pub fn glsl(&mut self, op: Glsl, ty: Word, ids: &[Word]) -> Word {
        self.extended(GLSL, op as u32, ty, ids)
    }

    /// Emits a pure instruction, unless an equal one dominates this point. Returns the id of either.
    pub fn shared(&mut self, op: Op, ty: Word, ids: &[Word], literals: &[u32]) -> Word {
        self.key.clear();
        self.key.extend([op as Word, ty].iter().chain(ids).chain(literals));
        if let Some(&id) = self.shared.get(self.key.as_slice()) {
            return id;
        }
        let id = self.op(op, ty, ids, literals);
        self.shared.insert(self.key.as_slice().into(), id);
        id
    }

    /// Marks the instructions that are shared so far, for [`Writer::end_scope`] to go back to.
    pub fn scope(&self) -> usize {
        self.shared.len()
    }

    /// Stops sharing the instructions since `scope`, which do not dominate what follows.
    pub fn end_scope(&mut self, scope: usize) {
        // `truncate` may visit every entry.
        while self.shared.len() > scope {
            self.shared.pop();
        }
    }
}
