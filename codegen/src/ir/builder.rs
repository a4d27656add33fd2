//! The one way to make instructions. It folds and numbers values as it emits them.
//!
//! The instructions of all open regions stand on one stack, so a value is visible exactly while it is
//! on that stack, and an equal instruction that is still visible stands in for a new one. A read of
//! memory that can change does so only if nothing has written to that memory since.

use std::hash::BuildHasher;
use std::mem::{replace, take};

use rustc_hash::{FxBuildHasher, FxHashMap};
use sema::interface::Layouts;
use stdlib::{Effect, Op, Slot};

use super::budget::CREATION;
use super::cells::CellState;
use super::control::Open;
use super::debug::Scribe;
use super::memory::Writes;
use super::{
    Flags, Function, FunctionId, Graft, Inst, Label, Location, Opcode, Pointer, ScopeId, Scopes, Space, Span,
    Type, Types, Value, Values,
};

/// Room for the instructions of a small function, which would otherwise grow each of its tables four times.
const USUAL_INSTRUCTIONS: usize = 56;

pub struct Builder {
    pub types: Types,
    pub layouts: Layouts,
    /// The span that new instructions get. They get `scope` and `flags` likewise.
    pub span: Span,
    pub scope: ScopeId,
    pub flags: Flags,
    pub(super) function: Function,
    /// The instructions of the open regions, outermost first.
    pub(super) stack: Vec<Value>,
    pub(super) open: Vec<Open>,
    pub(super) reachable: bool,
    /// For each value, whether it may be used here.
    pub(super) visible: Vec<bool>,
    pub(super) cells: Vec<CellState>,
    /// Instructions that belong just before an exit, but were emitted after its region had closed.
    pub(super) before_exit: FxHashMap<Value, Vec<Value>>,
    /// Whether what is being emitted is for `before_exit`.
    pub(super) is_late: bool,
    /// The latest instruction with each hash.
    numbered: FxHashMap<u32, Value>,
    /// The `uint` constants that index the parts of vectors and small structs, or `ABSENT` before their first use.
    small_numbers: [Value; 16],
    pub(super) writes: Writes,
    pub(super) work: usize,
    /// `None` unless it takes notes for a debugger.
    pub(super) scribe: Option<Box<Scribe>>,
}

impl Builder {
    /// Starts a function, with [`Function::BODY`] open.
    pub fn new(types: Types, layouts: Layouts, name: impl Into<String>) -> Self {
        Builder::with_room(types, layouts, name.into(), USUAL_INSTRUCTIONS)
    }

    fn with_room(types: Types, layouts: Layouts, name: String, instructions: usize) -> Self {
        let mut builder = Builder {
            types,
            layouts,
            span: Span::NONE,
            scope: ScopeId::BODY,
            flags: Flags::empty(),
            function: Function { name, ..Function::default() },
            stack: Vec::with_capacity(instructions),
            open: Vec::new(),
            reachable: true,
            visible: Vec::with_capacity(instructions),
            cells: Vec::new(),
            before_exit: FxHashMap::default(),
            is_late: false,
            numbered: FxHashMap::with_capacity_and_hasher(instructions, FxBuildHasher),
            small_numbers: [Value::ABSENT; 16],
            writes: Writes::default(),
            work: 0,
            scribe: None,
        };
        builder.function.insts.reserve(instructions);
        builder.function.operands.reserve(instructions * 2);
        builder.open_block();
        builder
    }

    /// Starts a function that will replace `old`.
    pub fn replacing(types: Types, layouts: Layouts, old: &Function) -> Self {
        let mut builder =
            Builder::with_room(types, layouts, old.name.clone(), old.insts.len().max(USUAL_INSTRUCTIONS));
        builder.function.entry = old.entry;
        builder.function.is_generated = old.is_generated;
        builder.function.source = old.source;
        builder.scribe = old.source.map(|_| Box::default());
        builder.function.scopes = old.scopes.clone();
        builder.function.foldings = old.foldings;
        builder
    }

    /// Sets the current function aside and starts another, which [`Builder::resume`] ends.
    pub fn suspend(&mut self, name: impl Into<String>) -> Builder {
        let inner =
            Builder { work: self.work, ..Builder::new(take(&mut self.types), take(&mut self.layouts), name) };
        replace(self, inner)
    }

    /// Finishes the current function, and goes on with the one that was set aside.
    pub fn resume(&mut self, outer: Builder) -> Function {
        let function;
        (function, self.types, self.layouts) = replace(self, Builder { work: self.work, ..outer }).finish();
        function
    }

    /// What has been built so far. Open constructs have no regions yet.
    pub fn function(&self) -> &Function {
        &self.function
    }

    pub fn scopes(&mut self) -> &mut Scopes {
        &mut self.function.scopes
    }

    /// Adds the scopes of the function `id`, which is about to be inlined here.
    pub fn graft(&mut self, id: FunctionId, callee: &Function) -> Graft {
        let call = self.location();
        self.work += callee.scopes.count();
        self.function.scopes.graft(id, &callee.scopes, call)
    }

    /// The location of what is emitted next.
    pub fn location(&self) -> Location {
        Location { span: self.span, scope: self.scope }
    }

    /// Gives `location` to what is emitted next, and returns the one that it replaces.
    pub fn move_to(&mut self, location: Location) -> Location {
        Location {
            span: replace(&mut self.span, location.span),
            scope: replace(&mut self.scope, location.scope),
        }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function[value].ty
    }

    /// Whether `value` may be used in what is emitted next.
    pub fn is_visible(&self, value: Value) -> bool {
        self.visible[value.index()]
    }

    /// Adds a parameter to the function.
    pub fn parameter(&mut self, ty: Type) -> Value {
        self.add_parameter(Function::BODY, ty)
    }

    pub(super) fn add_parameter(&mut self, label: Label, ty: Type) -> Value {
        let index = self.function.constructs[label].parameters.len() as u32;
        let parameter = self.create(Opcode::Parameter(label, index), ty, &[]);
        self.function.constructs[label].parameters.push(parameter);
        parameter
    }

    /// Emits anything but a construct, an exit, a parameter or a result; or finds a value that equals it.
    pub fn emit(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        if !opcode.is_placed() {
            // A large table is copied wherever it is used, which is quick.
            self.work += operands.len() / 16;
            return self.number(opcode, ty, operands);
        }
        self.work += operands.len();
        if !self.reachable {
            return self.undefined(ty);
        }
        let value = self.fold(opcode, ty, operands).unwrap_or_else(|| self.place(opcode, ty, operands));
        if self.flags.contains(Flags::PRECISE) {
            self.mark_precise(value);
        }
        value
    }

    pub fn mark_precise(&mut self, value: Value) {
        self.function.insts[value].flags |= Flags::PRECISE;
    }

    fn place(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        match opcode.effect() {
            _ if opcode == Opcode::Variable => self.create(opcode, ty, operands),
            Effect::Pure | Effect::Reads | Effect::Derivative => self.number(opcode, ty, operands),
            Effect::Convergent | Effect::Varies => self.create(opcode, ty, operands),
            Effect::Writes => self.write(opcode, ty, operands),
        }
    }

    /// The flags that a new `opcode` gets. One that only moves a value has no precision, so that equal moves still
    /// become one.
    fn flags_for(&self, opcode: Opcode) -> Flags {
        match opcode {
            Opcode::Access | Opcode::Extract | Opcode::Construct | Opcode::Op(Op::Load) => {
                self.flags - Flags::RELAXED
            }
            _ if opcode.is_placed() => self.flags,
            _ => Flags::empty(),
        }
    }

    fn number(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        let relaxed = self.flags_for(opcode).contains(Flags::RELAXED);
        let mut hash = FxBuildHasher.hash_one((opcode, ty, relaxed, operands)) as u32;
        let next = self.function.insts.next_id();
        loop {
            let known = *self.numbered.entry(hash).or_insert(next);
            let Some(inst) = self.function.insts.get(known) else { break };
            let is_equal = (inst.opcode, inst.ty) == (opcode, ty)
                && inst.flags.contains(Flags::RELAXED) == relaxed
                && self.function.operands(known) == operands;
            match is_equal {
                true if self.visible[known.index()] && self.is_fresh(known) => return known,
                true => {
                    self.numbered.insert(hash, next);
                    break;
                }
                false => hash = hash.wrapping_add(1),
            }
        }
        self.create(opcode, ty, operands)
    }

    pub(super) fn create(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        self.work += CREATION;
        let operands = self.function.operands.add(operands.iter().copied());
        let flags = self.flags_for(opcode);
        let value = self.function.insts.push(Inst {
            opcode,
            ty,
            operands,
            flags,
            span: self.span,
            scope: self.scope,
        });
        self.visible.push(true);
        if opcode.is_placed() {
            self.stack.push(value);
            if self.takes_notes() {
                self.anchor_notes(value);
            }
        }
        value
    }

    pub fn op(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.emit(Opcode::Op(op), ty, operands)
    }

    /// Emits an operation that has slots. Those that are not given are absent.
    pub fn op_with_slots(&mut self, op: Op, ty: Type, given: &[(Slot, Value)]) -> Value {
        let find = |slot| given.iter().find(|(other, _)| other == slot).map_or(Value::ABSENT, |pair| pair.1);
        let operands: Values = op.slots().iter().map(find).collect();
        self.op(op, ty, &operands)
    }

    /// The constant whose every scalar is `bits`.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        let Some(count) = self.types.part_count(ty) else {
            return self.emit(Opcode::Constant(bits), ty, &[]);
        };
        let parts: Values = (0..count).map(|index| self.constant(self.types.part(ty, index), bits)).collect();
        self.emit(Opcode::Aggregate, ty, &parts)
    }

    pub fn uint(&mut self, number: u32) -> Value {
        if let Some(&known) = self.small_numbers.get(number as usize).filter(|&&it| it != Value::ABSENT) {
            return known;
        }
        let value = self.emit(Opcode::Constant(number.into()), Type::UINT, &[]);
        if let Some(known) = self.small_numbers.get_mut(number as usize) {
            *known = value;
        }
        value
    }

    pub fn undefined(&mut self, ty: Type) -> Value {
        self.emit(Opcode::Undefined, ty, &[])
    }

    /// Zero in every scalar. A handle in it is undefined.
    pub fn zero(&mut self, ty: Type) -> Value {
        match self.types.part_count(ty) {
            _ if ty.numeric().is_some() => self.constant(ty, 0),
            Some(count) => {
                let parts: Values = (0..count).map(|index| self.zero(self.types.part(ty, index))).collect();
                self.emit(Opcode::Aggregate, ty, &parts)
            }
            None => self.undefined(ty),
        }
    }

    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.emit(Opcode::Construct, ty, parts)
    }

    /// The scalar, vector or matrix of type `ty` whose every component is `scalar`.
    pub fn splat(&mut self, ty: Type, scalar: Value) -> Value {
        let Some(count) = self.types.part_count(ty) else { return scalar };
        let part = self.splat(self.types.part(ty, 0), scalar);
        self.construct(ty, &Values::from_elem(part, count as usize))
    }

    /// `index` as the number of a part, or 0 if it is only known at run time.
    fn part_number(&self, index: Value) -> u32 {
        self.function.constant(index).unwrap_or(0) as u32
    }

    pub fn extract(&mut self, whole: Value, index: Value) -> Value {
        let ty = self.types.part(self.ty(whole), self.part_number(index));
        self.emit(Opcode::Extract, ty, &[whole, index])
    }

    pub fn extract_at(&mut self, whole: Value, index: u32) -> Value {
        if let Some(&part) = self.function.parts(whole).and_then(|parts| parts.get(index as usize)) {
            return part;
        }
        let index = self.uint(index);
        self.extract(whole, index)
    }

    /// Every component, row, element or member of `whole`.
    pub fn parts(&mut self, whole: Value) -> Values {
        let count = self.types.part_count(self.ty(whole)).unwrap_or(0);
        (0..count).map(|index| self.extract_at(whole, index)).collect()
    }

    /// The scalars and handles of `value`, in the order of declaration.
    pub fn scalars(&mut self, value: Value) -> Values {
        let mut scalars = Values::new();
        self.append_scalars(value, &mut scalars);
        scalars
    }

    pub fn append_scalars(&mut self, value: Value, scalars: &mut Values) {
        match self.types.part_count(self.ty(value)) {
            None => scalars.push(value),
            Some(_) => self.parts(value).into_iter().for_each(|part| self.append_scalars(part, scalars)),
        }
    }

    pub fn insert(&mut self, whole: Value, index: Value, part: Value) -> Value {
        self.emit(Opcode::Insert, self.ty(whole), &[whole, index, part])
    }

    /// A pointer to new private memory that holds a `pointee`.
    pub fn variable(&mut self, pointee: Type) -> Value {
        let ty = self.types.pointer_to(Space::Private, pointee);
        self.emit(Opcode::Variable, ty, &[])
    }

    pub fn access(&mut self, pointer: Value, index: Value) -> Value {
        let number = self.part_number(index);
        let whole = self.types.pointer(self.ty(pointer)).expect("only a pointer is accessed");
        let layout = whole.layout.and_then(|layout| self.layouts[layout].part(number)).map(|part| part.0);
        let part = Pointer { pointee: self.types.part(whole.pointee, number), layout, ..whole };
        let ty = self.types.intern(super::TypeKind::Pointer(part));
        self.emit(Opcode::Access, ty, &[pointer, index])
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        let ty = self.types.pointer(self.ty(pointer)).expect("only a pointer is loaded from").pointee;
        self.op(Op::Load, ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.op(Op::Store, Type::VOID, &[pointer, value]);
    }

    /// Converts by value to `ty`, which has the same form.
    pub fn convert(&mut self, ty: Type, value: Value) -> Value {
        if self.ty(value) == ty { value } else { self.op(Op::Convert, ty, &[value]) }
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.op(Op::Select, self.ty(if_true), &[condition, if_true, if_false])
    }
}
