//! The IR: structured SSA.
//!
//! # Values and regions
//!
//! Every instruction is a [`Value`]. A *region* is a list of instructions, and a *construct* (`block`,
//! `if`, `switch` or `loop`) is an instruction that owns regions. A value may be used later in its own
//! region and in those nested there, so nesting gives dominance.
//!
//! A value leaves a region only through `exit label(values)`, which ends the construct with that
//! [`Label`], across any number of levels, and gives it its results. A function's body is a `block`, so
//! `return` is an exit too. Every region ends in an exit, in a construct that nothing exits, or, if it
//! is a loop's own region, in `repeat`, which starts the next iteration. A loop has no other back edge:
//! `continue` exits a `block` in the loop's region.
//!
//! Constants, parameters, results and the names of things outside the function are in no region: see
//! [`Opcode::is_placed`].
//!
//! # Aggregates and memory
//!
//! Vectors, matrices (of rows), arrays and structs are values like any other, taken apart by `extract`.
//! A load from memory that never changes is pure, so the builder turns `extract(load p, i)` into
//! `load(access p, i)`: copying a large struct out of a constant buffer costs only the parts that are
//! used. In the same way `extract(zip(a, b), i)` becomes `construct(a[i], b[i])`, which lets an array of
//! records, such as textures with their `mips` or a geometry shader's vertices, be indexed at run time
//! without ever being built.
//!
//! # After the passes
//!
//! A back end sees only [`Module::roots`]. Their only parameters are pointers to what other shaders or
//! libraries pass. They have no results, calls, `zip`s, private globals or records that hold handles. A handle is a
//! `binding`, a chain of `extract`s on one, or `resource.from.heap`.

mod algebra;
mod budget;
mod buffers;
mod builder;
mod calls;
mod cells;
mod control;
pub mod debug;
mod dependencies;
mod evaluation;
mod fold;
mod groups;
mod location;
mod memory;
mod parse;
mod print;
mod types;
mod verify;

pub use buffers::{BufferAddress, StoredScalar};
pub use builder::Builder;
pub use cells::Cell;
use frontend::arena::{Arena, List, Pool};
use frontend::define_id;
pub use frontend::{Diagnostic, Sources, Span, listing};
pub use groups::{Barrier, Quads, may_have_group};
pub use location::{Graft, Location, Scope, ScopeId, Scopes};
pub use sema::interface::{self, EntryId, EntryPoint, Interface, ResourceId, SpecializationId, VaryingId};
pub use sema::{Hint, Norm, constant};
use smallvec::SmallVec;
use stdlib::{Effect, Op, Slot};
pub use types::{ForeignOperand, Pointer, Space, Type, TypeKind, Types};

define_id! { pub Value; pub Label; pub FunctionId; pub GlobalId }

pub type Values = SmallVec<[Value; 4]>;
/// The operands that an operation with slots is given, each with its role.
pub type Slots = SmallVec<[(Slot, Value); 8]>;

impl Value {
    /// Fills the slot of an optional operand that was not given.
    pub const ABSENT: Value = Value(u32::MAX);
}

#[derive(Clone, Debug)]
pub struct Module {
    pub types: Types,
    pub interface: Interface,
    pub globals: Arena<GlobalId, Global>,
    /// Every function, each after those that it calls.
    pub functions: Arena<FunctionId, Function>,
    /// The code of each of the interface's entry points.
    pub entry_code: Arena<EntryId, EntryCode>,
    /// The code of each of the interface's exports.
    pub export_code: Arena<interface::ExportId, FunctionId>,
    /// The error that each [`Op::Refused`] stands for.
    pub refusals: Vec<String>,
    pub debug: debug::DebugTables,
}

/// The functions that the pipeline calls for one entry point.
#[derive(Clone, Copy, Debug)]
pub struct EntryCode {
    /// Reads the inputs, calls the user's function and writes the outputs.
    pub main: FunctionId,
    /// In a hull shader, the like for the patch constant function. It runs once, after every control
    /// point's `main`, and may read their outputs.
    pub patch_constants: Option<FunctionId>,
}

impl Module {
    /// The functions that are called from outside. The passes work on these, and a back end sees no others.
    pub fn roots(&self) -> Vec<FunctionId> {
        let entries = self.entry_code.values().flat_map(|code| [Some(code.main), code.patch_constants]);
        entries.flatten().chain(self.export_code.values().copied()).collect()
    }

    /// The entry point on whose behalf `function` runs.
    pub fn entry_of(&self, function: &Function) -> Option<&EntryPoint> {
        Some(&self.interface.entry_points[function.entry?])
    }

    /// The input or output that [`Opcode::Varying`] names in `function`.
    pub fn varying(&self, function: &Function, id: VaryingId) -> &interface::Varying {
        &self.entry_of(function).expect("only an entry point's code has varyings").varyings[id]
    }
}

/// A `static` or `groupshared` variable. The entry function initialises the former.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    /// The type of a pointer to the variable.
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    /// The entry point that the function was lowered for, whose stage and varyings it has.
    pub entry: Option<EntryId>,
    /// Whether the compiler made it to stand around the user's entry function. Its calls are not the user's.
    pub is_generated: bool,
    /// What a debugger calls it. A root has the name of the user's function that it stands around.
    pub source: Option<debug::SourceFunctionId>,
    pub notes: debug::DebugNotes,
    pub scopes: Scopes,
    pub insts: Arena<Value, Inst>,
    pub operands: Pool<Value>,
    /// The function's constructs. The first, [`Function::BODY`], is a `block` whose parameters and results are the
    /// function's.
    pub constructs: Arena<Label, Construct>,
    pub foldings: Foldings,
    /// Where the builder's budget ran out. Such a function is good for nothing but that error.
    cut_short_at: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub opcode: Opcode,
    /// The type of the instruction's value, or `void` if it has none. A construct has none itself: its results do.
    pub ty: Type,
    pub operands: List<Value>,
    pub flags: Flags,
    /// The source that the instruction came from. With `scope` it makes a [`Location`].
    pub span: Span,
    pub scope: ScopeId,
}

bitflags::bitflags! {
    /// The simplifications that the builder holds back in a function until a pass allows them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Foldings: u8 {
        /// Rearranging float arithmetic, which waits until all that feeds a `precise` value has [`Flags::PRECISE`].
        const FLOAT_ALGEBRA = 1;
        /// Giving a load the value that was just stored, which `-fcgl` and `-Od` should not show.
        const STORED_VALUES = 2;
        /// Giving a value to an index out of range, a division by zero or a branch on an undefined value, which
        /// waits until the user has been warned of them.
        const FAULTS = 4;
    }


    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u8 {
        /// Float arithmetic that must be done as written. On a `variable`: so is all that feeds it.
        const PRECISE = 1;
        /// May be computed in 16 bits: minimum precision, on a target that keeps 32-bit types for it.
        const RELAXED = 2;
        /// Depends on a `NonUniformResourceIndex`. The last pass sets it on every such index, handle, pointer,
        /// access, result and loop parameter.
        const NON_UNIFORM = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    /// A scalar, encoded as [`constant`] says.
    Constant(u64),
    /// A vector, matrix, array or struct of constants, which are its operands.
    Aggregate,
    /// A value that may be anything.
    Undefined,
    /// One of a loop's or the function's parameters.
    Parameter(Label, u32),
    Result(Label, u32),
    /// A pointer to the variable.
    Global(GlobalId),
    /// A pointer to a copy of its operand, a constant array.
    Table,
    /// A pointer to an input or output: to its numeric type, inside an array if it has a length, inside
    /// another if there is one for each vertex.
    Varying(VaryingId),
    /// A resource's handle, or its array of handles.
    Binding(ResourceId),
    Specialization(SpecializationId),

    /// A pointer to new private memory, whose value is undefined.
    Variable,
    /// Takes a pointer and an index, and gives a pointer to that part. A struct's index is a constant.
    Access,
    /// A value from its parts, one operand for each.
    Construct,
    /// Takes a value and an index, and gives that part. A struct's index is a constant.
    Extract,
    /// Takes a value, an index and a part, and gives the value with that part replaced.
    Insert,
    /// Takes arrays of one length, and gives the array whose element `i` is constructed from element `i` of each.
    Zip,
    Op(Op),
    /// Yields the callee's one result, if it has one.
    Call(FunctionId),
    /// Does nothing, at a place where a debugger can stop.
    Stop,

    /// A construct of one region, which an exit can leave early.
    Block(Label),
    /// Takes a condition. Two regions.
    If(Label),
    /// Takes an integer. A region for each entry of [`Construct::cases`], and a last for the default.
    Switch(Label),
    /// Takes the parameters' first values. One region.
    Loop(Label),
    /// Takes the construct's results.
    Exit(Label),
    /// Takes the parameters' next values.
    Repeat(Label),
}

impl Opcode {
    /// Whether such an instruction stands in a region. The others, such as constants, may be used anywhere that they
    /// make sense.
    pub fn is_placed(self) -> bool {
        use Opcode::*;
        !matches!(
            self,
            Constant(_)
                | Aggregate
                | Undefined
                | Parameter(..)
                | Result(..)
                | Global(_)
                | Table
                | Varying(_)
                | Binding(_)
                | Specialization(_)
        )
    }

    /// Whether such a value may be used only in a part of the function: it is placed, or belongs to a construct.
    pub fn is_scoped(self) -> bool {
        self.is_placed() || matches!(self, Opcode::Parameter(..) | Opcode::Result(..))
    }

    /// What such an instruction does besides giving its value. Calls, constructs and exits count as writing.
    pub fn effect(self) -> Effect {
        use Opcode::*;
        match self {
            Op(op) => op.effect(),
            Stop => Effect::Varies,
            Call(_) | Block(_) | If(_) | Switch(_) | Loop(_) | Exit(_) | Repeat(_) => Effect::Writes,
            _ => Effect::Pure,
        }
    }

    /// The construct that this instruction is.
    pub fn construct(self) -> Option<Label> {
        match self {
            Opcode::Block(label) | Opcode::If(label) | Opcode::Switch(label) | Opcode::Loop(label) => {
                Some(label)
            }
            _ => None,
        }
    }
}

pub type Region = Vec<Value>;

#[derive(Clone, Debug, Default)]
pub struct Construct {
    pub regions: SmallVec<[Region; 2]>,
    pub parameters: Values,
    pub results: Values,
    /// For a `switch`, the constants that lead to each region but the last.
    pub cases: Vec<Vec<u64>>,
    pub hint: Hint,
}

impl Function {
    pub const BODY: Label = Label(0);

    pub fn body(&self) -> &[Value] {
        &self.constructs[Function::BODY].regions[0]
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.operands[self.insts[value].operands]
    }

    /// The operand that has the role `slot`, if the instruction has such a slot and it is filled.
    #[inline]
    pub fn slot(&self, value: Value, slot: Slot) -> Option<Value> {
        let Opcode::Op(op) = self.insts[value].opcode else { return None };
        let operand = self.operands(value)[op.slots().iter().position(|&other| other == slot)?];
        (operand != Value::ABSENT).then_some(operand)
    }

    /// The bits of `value`, if it is a constant scalar.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<u64> {
        match self.insts[value].opcode {
            Opcode::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    /// Whether `value` is a constant of any type.
    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        matches!(self[value].opcode, Opcode::Constant(_) | Opcode::Aggregate)
    }

    /// The parts of `value`, if it was put together from them.
    #[inline]
    pub fn parts(&self, value: Value) -> Option<&[Value]> {
        matches!(self[value].opcode, Opcode::Construct | Opcode::Aggregate).then(|| self.operands(value))
    }

    /// The pointer that a chain of `access`es starts from, or the value that one of `extract`s does.
    pub fn root(&self, mut value: Value) -> Value {
        let step = self[value].opcode;
        while self[value].opcode == step && matches!(step, Opcode::Access | Opcode::Extract) {
            value = self.operands(value)[0];
        }
        value
    }

    /// The bits of every scalar in `value`, if it is a constant and they are all the same.
    pub fn uniform(&self, value: Value) -> Option<u64> {
        match self[value].opcode {
            Opcode::Constant(bits) => Some(bits),
            Opcode::Aggregate => {
                let (first, rest) = self.operands(value).split_first()?;
                rest.iter().all(|part| part == first).then(|| self.uniform(*first))?
            }
            _ => None,
        }
    }

    /// The `repeat` that ends the region of the loop `label`, unless the loop never starts a second iteration.
    pub fn repeat_of(&self, label: Label) -> Option<Value> {
        let last = *self.constructs[label].regions[0].last()?;
        (self[last].opcode == Opcode::Repeat(label)).then_some(last)
    }

    /// Whether no exit inside the construct `label` leads out of it.
    pub fn is_closed(&self, label: Label) -> bool {
        let mut is_closed = true;
        for region in &self.constructs[label].regions {
            // Labels are numbered in the order in which their constructs open.
            self.walk(region, &mut |value| {
                is_closed &= !matches!(self[value].opcode, Opcode::Exit(to) if to <= label)
            });
        }
        is_closed
    }

    /// Whether `test` holds for any instruction of the body.
    pub fn any(&self, mut test: impl FnMut(Value) -> bool) -> bool {
        let mut found = false;
        self.walk(self.body(), &mut |value| found = found || test(value));
        found
    }

    /// Visits the instructions of `region` and of those nested in it, in order.
    pub fn walk(&self, region: &[Value], visit: &mut impl FnMut(Value)) {
        for &value in region {
            visit(value);
            if let Some(label) = self[value].opcode.construct() {
                self.constructs[label].regions.iter().for_each(|inner| self.walk(inner, visit));
            }
        }
    }

    /// For each value, by its index, how many operands in the body it is.
    pub fn use_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.insts.len()];
        self.walk(self.body(), &mut |user| {
            for operand in self.operands(user).iter().filter(|&&operand| operand != Value::ABSENT) {
                counts[operand.index()] += 1;
            }
        });
        counts
    }
}

impl std::ops::Index<Value> for Function {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value]
    }
}
