//! What promotion must know beforehand: how arrays are indexed, what each loop writes, which variables are too
//! many to merge, and how large the code will be once it is inlined.

use std::collections::BTreeSet;

use bitflags::bitflags;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use stdlib::Op;

use crate::ir::{
    Diagnostic, Function, FunctionId, GlobalId, Label, Module, Opcode, Space, Type, Types, Value,
};

/// The most instructions that inlining may visit.
const MAX_SIZE: u64 = 1 << 22;
/// The most constructs that may stand inside one another, once calls are inlined.
const MAX_NESTING: u32 = 600;
/// The most calls that may be under way at once.
const MAX_CALLS: u32 = 2048;

/// Merging costs a construct's exits times the variables written in it. It is given up when both are above this,
/// and that cost is also out of proportion to the stores, as when each case of a `switch` has its own variable.
const CROWD: usize = 64;

/// A private pointer that is not a part of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    /// A variable or a parameter of that function.
    Local(FunctionId, Value),
    Global(GlobalId),
}

/// A variable, or the part of one that constant indices lead to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct WrittenPart {
    pub root: Root,
    pub indices: SmallVec<[u32; 4]>,
}

bitflags! {
    /// How the parts of an array or struct are reached.
    #[derive(Clone, Copy, Default)]
    pub struct Indexing: u8 {
        const STORED = 1;
        const STORED_AT_RUN_TIME = 2;
        const LOADED_AT_RUN_TIME = 4;
        /// Stored to in any way but with a constant outside loops, as a table is filled.
        const UPDATED = 8;
    }
}

/// How large a function is with its callees inlined.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    instructions: u64,
    /// How deep the function's constructs nest.
    nesting: u32,
    /// How deep the function's calls go; 0 if it has none.
    pub calls: u32,
}

#[derive(Default)]
pub struct Survey {
    /// All that the root calls, directly or not, each function after those that it calls itself.
    pub callees: Vec<FunctionId>,
    /// The `static` variables that the root or a callee names.
    pub statics: BTreeSet<GlobalId>,
    /// How each aggregate is indexed. If there are calls, which pass pointers on, aggregates are told apart by their
    /// type alone and have no root.
    aggregates: FxHashMap<(Option<Root>, Type), Indexing>,
    /// For each loop, and for each body, what is written in it of the variables that are older.
    written: FxHashMap<(FunctionId, Label), Vec<WrittenPart>>,
    /// The variables that stay in memory because one construct writes too many of them: see [`CROWD`].
    crowded: FxHashSet<Root>,
    /// The positions of the crowded parameters, whose callers mark the variables that they pass.
    crowded_parameters: FxHashSet<(FunctionId, usize)>,
    extents: FxHashMap<FunctionId, Extent>,
}

impl Survey {
    /// Surveys `root` and all that it calls.
    pub fn new(module: &Module, root: FunctionId) -> Result<Survey, Diagnostic> {
        let mut survey = Survey { callees: module.reached_from(root), ..Survey::default() };
        for id in survey.callees.clone().into_iter().chain([root]) {
            let function = &module.functions[id];
            let mut surveyor = Surveyor {
                survey: &mut survey,
                types: &module.types,
                id,
                function,
                loops: vec![Function::BODY],
                declared_in: FxHashMap::default(),
                noted: FxHashSet::default(),
                exits: vec![0; function.constructs.len()],
                extent: Extent::default(),
            };
            surveyor.construct(Function::BODY, 0)?;
            // With early returns, the body becomes a block of its caller.
            surveyor.extent.nesting += u32::from(surveyor.exits[Function::BODY.index()] > 1);
            let extent = surveyor.extent;
            survey.extents.insert(id, extent);
        }
        Ok(survey)
    }

    fn key(&self, root: Root, ty: Type) -> (Option<Root>, Type) {
        (self.callees.is_empty().then_some(root), ty)
    }

    pub fn indexing(&self, root: Root, ty: Type) -> Indexing {
        self.aggregates.get(&self.key(root, ty)).copied().unwrap_or_default()
    }

    pub fn written(&self, function: FunctionId, label: Label) -> &[WrittenPart] {
        self.written.get(&(function, label)).map_or(&[], Vec::as_slice)
    }

    /// Whether `root` is one of so many variables written in one construct that they are better left in memory.
    pub fn is_crowded(&self, root: Root) -> bool {
        self.crowded.contains(&root)
    }

    pub fn extent(&self, function: FunctionId) -> Extent {
        self.extents[&function]
    }
}

/// Adds one function to a [`Survey`].
struct Surveyor<'a> {
    survey: &'a mut Survey,
    types: &'a Types,
    id: FunctionId,
    function: &'a Function,
    /// The body and the open loops.
    loops: Vec<Label>,
    /// For each variable inside a loop, how many of `loops` were open where it was declared.
    declared_in: FxHashMap<Value, usize>,
    /// What is already in [`Survey::written`].
    noted: FxHashSet<(Label, WrittenPart)>,
    /// For each construct, the number of its exits so far.
    exits: Vec<usize>,
    extent: Extent,
}

impl Surveyor<'_> {
    fn construct(&mut self, label: Label, nesting: u32) -> Result<(), Diagnostic> {
        self.extent.nesting = self.extent.nesting.max(nesting);
        for region in &self.function.constructs[label].regions {
            self.extent.instructions += region.len() as u64;
            region.iter().try_for_each(|&value| self.instruction(value, nesting))?;
        }
        if self.exits[label.index()] > CROWD {
            self.look_for_crowd(label);
        }
        Ok(())
    }

    fn instruction(&mut self, value: Value, nesting: u32) -> Result<(), Diagnostic> {
        let function = self.function;
        let operands = function.operands(value);
        match function[value].opcode {
            Opcode::Variable if self.loops.len() > 1 => _ = self.declared_in.insert(value, self.loops.len()),
            Opcode::Op(Op::Load) => {
                _ = self.follow(operands[0], Indexing::empty(), Indexing::LOADED_AT_RUN_TIME)
            }
            Opcode::Op(Op::Store) if function.is_constant(operands[1]) && self.loops.len() == 1 => {
                self.write(operands[0], Indexing::STORED)
            }
            Opcode::Op(Op::Store) => self.write(operands[0], Indexing::STORED | Indexing::UPDATED),
            // SPIR-V gets the pointers themselves, so their variables stay in memory.
            Opcode::Op(Op::Inline) => {
                for &operand in operands {
                    self.write(operand, Indexing::STORED | Indexing::UPDATED);
                    self.root(operand).into_iter().for_each(|root| self.mark_crowded(root));
                }
            }
            Opcode::Call(callee) => self.call(value, callee, nesting)?,
            Opcode::Exit(label) => self.exits[label.index()] += 1,
            Opcode::Loop(label) => {
                self.loops.push(label);
                self.construct(label, nesting + 1)?;
                self.loops.pop();
            }
            Opcode::Block(label) | Opcode::If(label) | Opcode::Switch(label) => {
                self.construct(label, nesting + 1)?
            }
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, call: Value, callee: FunctionId, nesting: u32) -> Result<(), Diagnostic> {
        for (index, &argument) in self.function.operands(call).iter().enumerate() {
            self.write(argument, Indexing::STORED | Indexing::UPDATED);
            if self.survey.crowded_parameters.contains(&(callee, index)) {
                self.root(argument).into_iter().for_each(|root| self.mark_crowded(root));
            }
        }
        for index in 0..self.survey.written(callee, Function::BODY).len() {
            self.note(self.survey.written(callee, Function::BODY)[index].clone());
        }
        let (inner, extent) = (self.survey.extent(callee), &mut self.extent);
        extent.instructions += inner.instructions;
        extent.nesting = extent.nesting.max(nesting + inner.nesting);
        extent.calls = extent.calls.max(inner.calls + 1);
        let message = match *extent {
            Extent { instructions: MAX_SIZE.., .. } => {
                format!("inlining this call makes more than {MAX_SIZE} instructions")
            }
            Extent { nesting, .. } if nesting > MAX_NESTING => {
                format!("with this call inlined, statements nest more than {MAX_NESTING} deep")
            }
            Extent { calls, .. } if calls > MAX_CALLS => format!("calls go more than {MAX_CALLS} deep here"),
            _ => return Ok(()),
        };
        Err(Diagnostic::error(self.function[call].span, message))
    }

    /// The variable that `pointer` points into, if it is a private pointer.
    fn root(&self, pointer: Value) -> Option<Root> {
        (self.types.space(self.function[pointer].ty) == Some(Space::Private)).then(|| {
            let start = self.function.root(pointer);
            match self.function[start].opcode {
                Opcode::Global(id) => Root::Global(id),
                _ => Root::Local(self.id, start),
            }
        })
    }

    /// The smallest part of `root` that surely holds what `pointer` points to.
    fn part(&self, root: Root, mut pointer: Value) -> WrittenPart {
        let mut indices = SmallVec::new();
        while let (Opcode::Access, &[whole, index]) =
            (self.function[pointer].opcode, self.function.operands(pointer))
        {
            match self.function.constant(index) {
                Some(number) => indices.push(number as u32),
                None => indices.clear(),
            }
            pointer = whole;
        }
        indices.reverse();
        WrittenPart { root, indices }
    }

    fn write(&mut self, pointer: Value, how: Indexing) {
        if let Some(root) = self.follow(pointer, how, Indexing::STORED_AT_RUN_TIME)
            && self.outermost_loop(root) < self.loops.len()
        {
            self.note(self.part(root, pointer));
        }
    }

    /// Marks the arrays and structs on the way from a private pointer to its root, and returns that.
    fn follow(&mut self, mut pointer: Value, always: Indexing, at_run_time: Indexing) -> Option<Root> {
        let (function, root) = (self.function, self.root(pointer)?);
        if let Root::Global(id) = root {
            self.survey.statics.insert(id);
        }
        while let (Opcode::Access, &[whole, index]) = (function[pointer].opcode, function.operands(pointer)) {
            let ty = self.types.pointer(function[whole].ty)?.pointee;
            let indexing = if function.is_constant(index) { always } else { always | at_run_time };
            if (ty.numeric().is_none() || ty.is_long()) && !indexing.is_empty() {
                let key = self.survey.key(root, ty);
                *self.survey.aggregates.entry(key).or_default() |= indexing;
            }
            pointer = whole;
        }
        Some(root)
    }

    /// The position in `loops` of the first that `root` is older than.
    fn outermost_loop(&self, root: Root) -> usize {
        match root {
            Root::Global(_) => 0,
            Root::Local(_, variable) => self.declared_in.get(&variable).copied().unwrap_or(1),
        }
    }

    /// Records a write in each open loop that its variable is older than.
    fn note(&mut self, written: WrittenPart) {
        for &label in self.loops[self.outermost_loop(written.root)..].iter().rev() {
            if !self.noted.insert((label, written.clone())) {
                break;
            }
            self.survey.written.entry((self.id, label)).or_default().push(written.clone());
        }
    }

    /// Marks the older variables that the construct `label` writes, if they are a [`CROWD`].
    fn look_for_crowd(&mut self, label: Label) {
        let function = self.function;
        let (mut inner, mut written) = (FxHashSet::default(), Vec::new());
        let mut visit = |value: Value| {
            let pointers = match (function[value].opcode, function.operands(value)) {
                (Opcode::Variable, _) => {
                    inner.insert(Root::Local(self.id, value));
                    return;
                }
                (Opcode::Op(Op::Store), operands) => &operands[..1],
                (Opcode::Call(callee), arguments) => {
                    written.extend_from_slice(self.survey.written(callee, Function::BODY));
                    arguments
                }
                _ => return,
            };
            let parts = pointers.iter().filter_map(|&pointer| Some(self.part(self.root(pointer)?, pointer)));
            written.extend(parts.filter(|part| !inner.contains(&part.root)));
        };
        function.constructs[label].regions.iter().for_each(|region| function.walk(region, &mut visit));
        let distinct: FxHashSet<&WrittenPart> = written.iter().collect();
        if distinct.len() > CROWD && self.exits[label.index()] * distinct.len() > CROWD * written.len() {
            distinct.into_iter().for_each(|part| self.mark_crowded(part.root));
        }
    }

    fn mark_crowded(&mut self, root: Root) {
        self.survey.crowded.insert(root);
        if let Root::Local(_, value) = root
            && let Opcode::Parameter(_, index) = self.function[value].opcode
        {
            self.survey.crowded_parameters.insert((self.id, index as usize));
        }
    }
}
