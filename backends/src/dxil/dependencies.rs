//! Works out which input components each output component depends on. Drivers use this to drop work
//! across stages and to share it between views, so it may say too much but never too little.
//!
//! Sets of inputs flow forward through operands, through memory (one set for a whole variable) and from a
//! branch's condition into the blocks that the branch controls, until nothing grows.

use std::ops::BitOrAssign;

use codegen::ir::interface::Direction;
use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;
use stdlib::Stage;

use super::op::DxOp;
use super::signature::{ComponentAccess, Signatures};
use crate::llvm::{BlockId, FunctionId, Instruction, Module, Op, Value};

/// Which components of one signature depend on which of another.
pub struct DependencyTable {
    pub outputs: u32,
    /// The outputs that depend on `SV_ViewID`, as a bit mask in whole words. Empty if the shader does not use the
    /// view.
    pub of_view: Vec<u32>,
    pub of_inputs: Vec<Vec<u32>>,
}

/// Which outputs depend on which inputs, as `dx.viewIdState` and the `PSV0` part record it.
#[derive(Default)]
pub struct Dependencies {
    /// How many components the inputs and the patch constants have.
    pub inputs: u32,
    pub patch_constants: Option<u32>,
    /// A table for each stream; then, for a hull, domain or mesh shader, one to or from the patch constants.
    pub tables: Vec<DependencyTable>,
}

impl Dependencies {
    pub fn new(
        module: &Module,
        functions: &[FunctionId],
        signatures: &Signatures,
        stage: Stage,
    ) -> Dependencies {
        let uses_view = module.code().any(|id| DxOp::of(module, &module[id]) == Some(DxOp::ViewId));
        let mut propagation = Propagation::new(module, signatures);
        if !matches!(stage, Stage::Compute | Stage::Amplification) {
            functions.iter().for_each(|&function| propagation.run(function));
        }
        let count = |direction, stream| signatures[direction].component_count(stream);
        let table = |from: Direction, to: Direction, stream: u32| {
            let outputs = count(to, stream);
            let origins =
                |output| propagation.outputs.get(&(to, stream, output)).copied().unwrap_or_default();
            let origins = Vec::from_iter((0..outputs).map(origins));
            let mask = |depends: &dyn Fn(Origins) -> bool| {
                let word =
                    |some: &[Origins]| some.iter().rfold(0, |word, &it| word << 1 | u32::from(depends(it)));
                origins.chunks(32).map(word).collect()
            };
            let has_view = uses_view && from == Direction::Input;
            DependencyTable {
                outputs,
                of_view: if has_view { mask(&|sources| sources.view) } else { Vec::new() },
                of_inputs: (0..count(from, 0))
                    .map(|input| mask(&|mut sources| *sources.of(from) >> input & 1 != 0))
                    .collect(),
            }
        };
        let streams = if stage == Stage::Geometry { 4 } else { 1 };
        let mut tables: Vec<_> =
            (0..streams).map(|stream| table(Direction::Input, Direction::Output, stream)).collect();
        tables.extend(match stage {
            Stage::Hull | Stage::Mesh => Some(table(Direction::Input, Direction::PatchConstant, 0)),
            Stage::Domain => Some(table(Direction::PatchConstant, Direction::Output, 0)),
            _ => None,
        });
        let patch_constants = matches!(stage, Stage::Hull | Stage::Domain | Stage::Mesh)
            .then(|| count(Direction::PatchConstant, 0));
        Dependencies { inputs: count(Direction::Input, 0), patch_constants, tables }
    }

    /// The words of `dx.viewIdState`.
    pub fn serialize(&self) -> Vec<u32> {
        let mut words = vec![self.inputs];
        for (index, table) in self.tables.iter().enumerate() {
            words.push(self.patch_constants.filter(|_| index > 0).unwrap_or(table.outputs));
            words.extend(table.of_view.iter().chain(table.of_inputs.iter().flatten()));
        }
        words
    }
}

/// The inputs that a value depends on, as bit masks. A signature has at most 128 components.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Origins {
    inputs: u128,
    patch_constants: u128,
    view: bool,
}

impl Origins {
    fn of(&mut self, direction: Direction) -> &mut u128 {
        if direction == Direction::Input { &mut self.inputs } else { &mut self.patch_constants }
    }

    /// Adds the origins in `more`. Returns whether any was new.
    fn grow(&mut self, more: Origins) -> bool {
        let before = *self;
        *self |= more;
        *self != before
    }
}

impl BitOrAssign for Origins {
    fn bitor_assign(&mut self, other: Origins) {
        self.inputs |= other.inputs;
        self.patch_constants |= other.patch_constants;
        self.view |= other.view;
    }
}

struct Propagation<'a> {
    module: &'a Module,
    signatures: &'a Signatures,
    /// The origins of each instruction. A terminator's are what decides whether each of its edges is taken.
    values: Vec<Origins>,
    variables: FxHashMap<Value, Origins>,
    /// The origins of each output, by signature, stream and component.
    outputs: FxHashMap<(Direction, u32, u32), Origins>,
}

impl<'a> Propagation<'a> {
    fn new(module: &'a Module, signatures: &'a Signatures) -> Self {
        let values = vec![Origins::default(); module.instruction_count()];
        Propagation {
            module,
            signatures,
            values,
            variables: FxHashMap::default(),
            outputs: FxHashMap::default(),
        }
    }

    fn run(&mut self, function: FunctionId) {
        let module = self.module;
        let controllers = controllers(module, function);
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &block in &module[function].blocks {
                let control = self.decisions(&controllers[block.index()]);
                for &id in &module[block].instructions {
                    let sources = self.instruction(&module[id], control);
                    has_grown |= self.values[id.index()].grow(sources);
                }
            }
        }
    }

    /// The origins of the branches that end these blocks.
    fn decisions(&self, blocks: &[BlockId]) -> Origins {
        let mut sources = Origins::default();
        for terminator in blocks.iter().filter_map(|&block| self.module[block].instructions.last()) {
            sources |= self.values[terminator.index()];
        }
        sources
    }

    fn instruction(&mut self, instruction: &Instruction, mut sources: Origins) -> Origins {
        for operand in &instruction.operands {
            if let Value::Instruction(id) = operand {
                sources |= self.values[id.index()];
            }
        }
        match instruction.op {
            Op::Phi => sources |= self.decisions(&instruction.blocks),
            Op::Load => sources |= *self.variable(instruction.operands[0]),
            Op::Store => *self.variable(instruction.operands[1]) |= sources,
            Op::Call(_) => match ComponentAccess::of(self.module, instruction) {
                Some(access) => self.access(&access, &mut sources),
                None => sources.view |= DxOp::of(self.module, instruction) == Some(DxOp::ViewId),
            },
            _ => {}
        }
        sources
    }

    fn access(&mut self, access: &ComponentAccess, sources: &mut Origins) {
        let element = &self.signatures[access.direction].elements[access.element];
        for component in element.components(access.row, access.column) {
            let key = (access.direction, element.stream, component);
            if access.is_store {
                *self.outputs.entry(key).or_default() |= *sources;
            } else if let Some(&stored) = self.outputs.get(&key) {
                *sources |= stored;
            } else if access.direction != Direction::Output {
                *sources.of(access.direction) |= 1 << component;
            }
        }
    }

    /// The origins of all that has been stored in the variable that `pointer` leads into.
    fn variable(&mut self, mut pointer: Value) -> &mut Origins {
        let base = |pointer| match pointer {
            Value::Instruction(id) if self.module[id].op != Op::Alloca => self.module[id].operands.first(),
            Value::Constant(id) => self.module[id].operands().first(),
            _ => None,
        };
        while let Some(&inner) = base(pointer) {
            pointer = inner;
        }
        self.variables.entry(pointer).or_default()
    }
}

/// For each block, those whose branch decides whether it runs: it lies on the way from one of their
/// successors to their immediate post-dominator.
fn controllers(module: &Module, function: FunctionId) -> Vec<Vec<BlockId>> {
    let node = |block: BlockId| NodeIndex::new(block.index());
    let exit = NodeIndex::new(module.block_count());
    let mut reversed = DiGraph::<(), ()>::new();
    for &block in &module[function].blocks {
        match module.successors(block) {
            [] => reversed.extend_with_edges([(exit, node(block))]),
            successors => {
                reversed.extend_with_edges(successors.iter().map(|&next| (node(next), node(block))))
            }
        }
    }
    let mut controllers = vec![Vec::new(); module.block_count()];
    if reversed.node_count() <= exit.index() {
        return controllers;
    }
    let tree = dominators::simple_fast(&reversed, exit);
    for &block in &module[function].blocks {
        let join = tree.immediate_dominator(node(block));
        for &successor in module.successors(block) {
            let path = tree.dominators(node(successor)).into_iter().flatten();
            path.take_while(|&step| Some(step) != join)
                .for_each(|step| controllers[step.index()].push(block));
        }
    }
    controllers
}
