//! What promotion must know beforehand: how arrays are indexed, what each loop writes, and how large
//! the code will be once it is inlined.

use bitflags::bitflags;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::Op;

use crate::ir::{
    Diagnostic, Function, FunctionId, GlobalId, Label, Module, Opcode, Space, Type, Types, Value,
};

/// The most instructions that inlining may visit.
const MAX_SIZE: u64 = 1 << 22;
/// The most calls and constructs that may stand inside one another.
const MAX_DEPTH: u32 = 600;

/// A pointer that is not a part of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    /// A variable or a parameter.
    Local(Value),
    Global(GlobalId),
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

#[derive(Default)]
pub struct Survey {
    /// Whether aggregates are told apart by their type alone, as they must be if calls pass pointers on.
    by_type: bool,
    aggregates: FxHashMap<(Option<Root>, Type), Indexing>,
    /// For each loop, and for each body, the older variables that are written in it.
    written: FxHashMap<(FunctionId, Label), Vec<Root>>,
    /// For each function, its size and depth with its callees inlined.
    extents: FxHashMap<FunctionId, (u64, u32)>,
}

impl Survey {
    /// Surveys `entry` and, if it has calls, the functions before it.
    pub fn new(module: &Module, entry: FunctionId) -> Result<Survey, Diagnostic> {
        let function = &module.functions[entry];
        let by_type = function.any(|value| matches!(function[value].opcode, Opcode::Call(_)));
        let mut survey = Survey { by_type, ..Survey::default() };
        for (id, function) in module.functions.iter().filter(|&(id, _)| id == entry || by_type && id < entry)
        {
            let mut walk = Walk {
                survey: &mut survey,
                types: &module.types,
                id,
                function,
                loops: vec![Function::BODY],
                declared_in: FxHashMap::default(),
                noted: FxHashSet::default(),
                extent: (0, 0),
            };
            walk.region(function.body(), 1)?;
            let extent = walk.extent;
            survey.extents.insert(id, extent);
        }
        Ok(survey)
    }

    pub fn indexing(&self, root: Root, ty: Type) -> Indexing {
        self.aggregates.get(&(Some(root).filter(|_| !self.by_type), ty)).copied().unwrap_or_default()
    }

    pub fn written(&self, function: FunctionId, label: Label) -> &[Root] {
        self.written.get(&(function, label)).map_or(&[], Vec::as_slice)
    }

    pub fn has_calls(&self) -> bool {
        self.by_type
    }
}

struct Walk<'a> {
    survey: &'a mut Survey,
    types: &'a Types,
    id: FunctionId,
    function: &'a Function,
    /// The body and the open loops.
    loops: Vec<Label>,
    /// For each variable inside a loop, how many of `loops` were open where it was declared.
    declared_in: FxHashMap<Value, usize>,
    noted: FxHashSet<(Label, Root)>,
    extent: (u64, u32),
}

impl Walk<'_> {
    fn region(&mut self, region: &[Value], depth: u32) -> Result<(), Diagnostic> {
        let function = self.function;
        self.extent = (self.extent.0 + region.len() as u64, self.extent.1.max(depth));
        for &value in region {
            let operands = function.operands(value);
            match function[value].opcode {
                Opcode::Variable if self.loops.len() > 1 => {
                    _ = self.declared_in.insert(value, self.loops.len())
                }
                Opcode::Op(Op::Load) => {
                    _ = self.follow(operands[0], Indexing::empty(), Indexing::LOADED_AT_RUN_TIME)
                }
                Opcode::Op(Op::Store) if function.is_constant(operands[1]) && self.loops.len() == 1 => {
                    self.write(operands[0], Indexing::STORED)
                }
                Opcode::Op(Op::Store) => self.write(operands[0], Indexing::STORED | Indexing::UPDATED),
                Opcode::Op(_) if operands.first().is_some_and(|&first| self.is_private(first)) => {
                    let message = "an atomic operation needs `groupshared` memory or a writable resource";
                    return Err(Diagnostic::error(function[value].span, message));
                }
                Opcode::Call(callee) => self.call(value, callee, depth)?,
                Opcode::Loop(label) => {
                    self.loops.push(label);
                    self.region(&function.constructs[label].regions[0], depth + 1)?;
                    self.loops.pop();
                }
                Opcode::Block(label) | Opcode::If(label) | Opcode::Switch(label) => {
                    function.constructs[label]
                        .regions
                        .iter()
                        .try_for_each(|inner| self.region(inner, depth + 1))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn call(&mut self, call: Value, callee: FunctionId, depth: u32) -> Result<(), Diagnostic> {
        for &argument in self.function.operands(call) {
            self.write(argument, Indexing::STORED | Indexing::UPDATED);
        }
        for index in 0..self.survey.written(callee, Function::BODY).len() {
            self.note(self.survey.written(callee, Function::BODY)[index]);
        }
        let (size, inner_depth) = self.survey.extents[&callee];
        self.extent = (self.extent.0 + size, self.extent.1.max(depth + inner_depth));
        let message = match self.extent {
            (MAX_SIZE.., _) => format!("inlining this call makes more than {MAX_SIZE} instructions"),
            (_, MAX_DEPTH..) => format!("calls and statements nest more than {MAX_DEPTH} deep here"),
            _ => return Ok(()),
        };
        Err(Diagnostic::error(self.function[call].span, message))
    }

    fn is_private(&self, value: Value) -> bool {
        value != Value::ABSENT && self.types.space(self.function[value].ty) == Some(Space::Private)
    }

    fn write(&mut self, pointer: Value, how: Indexing) {
        if let Some(root) = self.follow(pointer, how, Indexing::STORED_AT_RUN_TIME) {
            self.note(root);
        }
    }

    /// Marks the arrays and structs on the way from a private pointer to its root.
    fn follow(&mut self, mut pointer: Value, always: Indexing, at_run_time: Indexing) -> Option<Root> {
        if !self.is_private(pointer) {
            return None;
        }
        let function = self.function;
        let start = function.root(pointer);
        let root = if let Opcode::Global(id) = function[start].opcode {
            Root::Global(id)
        } else {
            Root::Local(start)
        };
        while let (Opcode::Access, &[whole, index]) = (function[pointer].opcode, function.operands(pointer)) {
            let ty = self.types.pointer(function[whole].ty)?.pointee;
            if ty.numeric().is_none() {
                let key = (Some(root).filter(|_| !self.survey.by_type), ty);
                let indexing = if function.is_constant(index) { always } else { always | at_run_time };
                if !indexing.is_empty() {
                    *self.survey.aggregates.entry(key).or_default() |= indexing;
                }
            }
            pointer = whole;
        }
        Some(root)
    }

    fn note(&mut self, root: Root) {
        let outermost = match root {
            Root::Global(_) => 0,
            Root::Local(variable) => self.declared_in.get(&variable).copied().unwrap_or(1),
        };
        for &label in self.loops[outermost..].iter().rev() {
            if !self.noted.insert((label, root)) {
                break;
            }
            self.survey.written.entry((self.id, label)).or_default().push(root);
        }
    }
}
