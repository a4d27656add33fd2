//! Loads and stores in the scalar form, and the memory that a shader lays out itself.
//!
//! A variable, table or `groupshared` global falls into *columns*, each a scalar, a long vector or a
//! one-dimensional array of those. A struct's members go to different columns, and so do a vector's components and a matrix's rows
//! unless they are indexed at run time. What is left of the indices counts through the column. So
//! `float3 a[8]` is three arrays of eight, and `a[i].y` needs no arithmetic. A `bool` is kept as a `uint`.

use std::cell::RefCell;
use std::ops::Range;

use frontend::arena::Arena;
use rustc_hash::{FxHashMap, FxHashSet};
use stdlib::{Op, Scalar, Slot};

use super::buffers::BufferPart;
use super::{build, is_whole, multiply_add, part};
use crate::ir::debug::{Stride, VariablePart, Whereabouts};
use crate::ir::{Builder, Function, Global, GlobalId, Opcode, Space, Type, Types, Value, Values};
use crate::passes::Rewriter;

pub struct Memory {
    pub globals: Arena<GlobalId, Global>,
    /// Each old root, with each vector or matrix type in it that is indexed at run time.
    indexed: FxHashSet<(Value, Type)>,
    /// Where each old root's pointers lie in `columns`.
    roots: FxHashMap<Value, Range<usize>>,
    columns: Vec<Value>,
    /// What [`Memory::first_column`] has worked out so far.
    first_columns: RefCell<FxHashMap<(Value, Type), Vec<usize>>>,
    /// The `groupshared` variables that `DispatchMesh` passes on, which stay in one piece.
    payloads: Values,
}

/// What an old pointer points to.
#[derive(Clone, Copy)]
enum Pointee {
    Columns {
        root: Value,
        first: usize,
        index: Value,
    },
    Buffer(BufferPart),
    /// A part of a varying or of passed memory, or what an atomic works on: the pointer stays as it is.
    Pointer(Value),
}

impl Pointee {
    /// Whether the `ty` here is loaded and stored part by part. Passed memory gives even a long vector so.
    fn goes_by_parts(self, b: &Builder, ty: Type) -> bool {
        is_whole(b, ty) || ty.is_long() && matches!(self, Pointee::Pointer(_))
    }
}

fn pointee(function: &Function, types: &Types, pointer: Value) -> Type {
    types.pointer(function[pointer].ty).expect("only a pointer is accessed").pointee
}

fn in_memory(ty: Type) -> Type {
    if ty.numeric().is_some_and(|numeric| numeric.scalar == Scalar::Bool) {
        ty.with_scalar(Scalar::Uint)
    } else {
        ty
    }
}

impl Memory {
    pub fn new(function: &Function, types: &Types, globals: Arena<GlobalId, Global>) -> Memory {
        let mut indexed = FxHashSet::default();
        let mut payloads = Values::new();
        function.walk(function.body(), &mut |value| {
            payloads.extend(function.slot(value, Slot::Payload));
            if let (Opcode::Access, &[whole, index]) = (function[value].opcode, function.operands(value))
                && !function.is_constant(index)
            {
                indexed.insert((function.root(whole), pointee(function, types, whole)));
            }
        });
        Memory {
            globals,
            indexed,
            roots: FxHashMap::default(),
            columns: Vec::new(),
            first_columns: RefCell::default(),
            payloads,
        }
    }

    /// Whether the parts of `ty` go to different columns.
    fn is_split(&self, types: &Types, root: Value, ty: Type) -> bool {
        types.element(ty).is_none() && !ty.is_long() && !self.indexed.contains(&(root, ty))
    }

    /// Visits the scalar type of each column of `ty`, and its length if it is an array.
    fn visit_columns(
        &self,
        types: &Types,
        root: Value,
        (ty, length): (Type, Option<u32>),
        visit: &mut dyn FnMut(Type, Option<u32>),
    ) {
        match types.part_count(ty).filter(|_| !ty.is_long()) {
            None => visit(in_memory(ty), length),
            Some(count) if self.is_split(types, root, ty) => (0..count)
                .for_each(|number| self.visit_columns(types, root, (types.part(ty, number), length), visit)),
            Some(count) => {
                let length = Some(length.unwrap_or(1).saturating_mul(count));
                self.visit_columns(types, root, (types.part(ty, 0), length), visit)
            }
        }
    }

    fn column_count(&self, types: &Types, root: Value, ty: Type) -> usize {
        let mut count = 0;
        self.visit_columns(types, root, (ty, None), &mut |_, _| count += 1);
        count
    }

    /// How many columns of a `ty` in `root` come before those of its part `number`.
    fn first_column(&self, types: &Types, root: Value, ty: Type, number: u32) -> usize {
        let mut first_columns = self.first_columns.borrow_mut();
        let firsts = first_columns.entry((root, ty)).or_insert_with(|| vec![0]);
        for part in firsts.len() - 1..number as usize {
            firsts.push(firsts[part] + self.column_count(types, root, types.part(ty, part as u32)));
        }
        firsts[number as usize]
    }

    /// Makes the columns of a variable, table or global.
    pub fn allocate(&mut self, r: &mut Rewriter, root: Value) {
        let (ty, mut shapes) = (pointee(r.old, &r.builder.types, root), Vec::new());
        self.visit_columns(&r.builder.types, root, (ty, None), &mut |scalar, length| {
            shapes.push((scalar, length))
        });
        let mut contents = vec![Values::new(); shapes.len()];
        if r.old[root].opcode == Opcode::Table {
            let table = r.get(r.old.operands(root)[0]);
            self.distribute(&mut r.builder, root, table, &mut contents);
        }
        let (b, start) = (&mut r.builder, self.columns.len());
        for ((scalar, length), contents) in shapes.into_iter().zip(contents) {
            let ty = length.map_or(scalar, |length| b.types.array(scalar, length));
            let column = match r.old[root].opcode {
                Opcode::Global(id) => {
                    let ty = b.types.pointer_to(Space::Shared, ty);
                    let global = self.globals.push(Global { ty, ..self.globals[id].clone() });
                    b.emit(Opcode::Global(global), ty, &[])
                }
                Opcode::Table => {
                    let contents =
                        if ty.is_long() { contents[0] } else { b.emit(Opcode::Aggregate, ty, &contents) };
                    let pointer = b.types.pointer_to(Space::Table, ty);
                    b.emit(Opcode::Table, pointer, &[contents])
                }
                _ => b.variable(ty),
            };
            self.columns.push(column);
        }
        self.roots.insert(root, start..self.columns.len());
    }

    /// Notes the columns of the old variable `root`, which holds `part`.
    pub fn note_columns(&self, r: &mut Rewriter, part: VariablePart, root: Value) {
        let mut columns = self.columns[self.roots[&root].clone()].iter();
        let mut pending = vec![(pointee(r.old, &r.builder.types, root), 0, Vec::new())];
        while let Some((ty, skipped, mut strides)) = pending.pop() {
            let types = &r.builder.types;
            match types.part_count(ty) {
                None => {
                    let pointer = *columns.next().expect("each scalar has a column");
                    r.builder.note(
                        part.slice(skipped, 1),
                        Whereabouts::Memory { pointer, strides: strides.into() },
                    )
                }
                Some(count) if self.is_split(types, root, ty) => {
                    let mut end = skipped + types.size(ty);
                    pending.extend((0..count).rev().map(|number| {
                        end -= types.size(types.part(ty, number));
                        (types.part(ty, number), end, strides.clone())
                    }));
                }
                Some(count) => {
                    strides.push(Stride { count, scalars: types.size(types.part(ty, 0)) });
                    pending.push((types.part(ty, 0), skipped, strides));
                }
            }
        }
    }

    /// Appends each scalar of a constant to its column.
    fn distribute(&self, b: &mut Builder, root: Value, constant: Value, mut columns: &mut [Values]) {
        let ty = b.ty(constant);
        if !is_whole(b, ty) {
            return columns[0].push(b.convert(in_memory(ty), constant));
        }
        for part in b.parts(constant) {
            self.distribute(b, root, part, columns);
            if self.is_split(&b.types, root, ty) {
                columns = &mut columns[self.column_count(&b.types, root, b.ty(part))..];
            }
        }
    }

    fn place(&mut self, r: &mut Rewriter, pointer: Value) -> Pointee {
        match (r.old[pointer].opcode, r.old.operands(pointer)) {
            (Opcode::Access, &[whole, index]) => {
                let (place, index) = (self.place(r, whole), r.get(index));
                let ty = pointee(r.old, &r.builder.types, whole);
                self.step(&mut r.builder, place, ty, index)
            }
            (Opcode::Op(Op::Contents), &[handle]) => {
                let handle = r.get(handle);
                Pointee::Buffer(BufferPart::all(&mut r.builder, handle))
            }
            (Opcode::Variable | Opcode::Table | Opcode::Global(_), _)
                if !self.payloads.contains(&pointer) && !r.builder.types.is_laid_out(r.old[pointer].ty) =>
            {
                if !self.roots.contains_key(&pointer) {
                    self.allocate(r, pointer);
                }
                Pointee::Columns {
                    root: pointer,
                    first: self.roots[&pointer].start,
                    index: r.builder.uint(0),
                }
            }
            _ => Pointee::Pointer(r.get(pointer)),
        }
    }

    /// The place of a part of `place`, which holds a `ty`.
    fn step(&self, b: &mut Builder, place: Pointee, ty: Type, part: Value) -> Pointee {
        let count = b.types.part_count(ty).unwrap_or(0);
        match place {
            Pointee::Pointer(pointer) => Pointee::Pointer(b.access(pointer, part)),
            Pointee::Buffer(buffer) => Pointee::Buffer(buffer.step(b, part)),
            Pointee::Columns { .. } if ty.is_long() => {
                let vector = self.pointer(b, place, ty);
                Pointee::Pointer(b.access(vector, part))
            }
            Pointee::Columns { root, first, index } if self.is_split(&b.types, root, ty) => {
                let number = b.function().constant(part).unwrap_or(0).min(u64::from(count) - 1) as u32;
                Pointee::Columns { root, first: first + self.first_column(&b.types, root, ty, number), index }
            }
            Pointee::Columns { root, first, index } => {
                Pointee::Columns { root, first, index: multiply_add(b, index, count, part) }
            }
        }
    }

    fn step_at(&self, b: &mut Builder, place: Pointee, ty: Type, number: u32) -> Pointee {
        let number = b.uint(number);
        self.step(b, place, ty, number)
    }

    /// A pointer to the scalar `ty` at `place`.
    fn pointer(&self, b: &mut Builder, place: Pointee, ty: Type) -> Value {
        match place {
            Pointee::Pointer(pointer) => pointer,
            Pointee::Buffer(buffer) => buffer.address.pointer(b, ty),
            Pointee::Columns { first, index, .. } => {
                let column = self.columns[first];
                let is_array = is_whole(b, pointee(b.function(), &b.types, column));
                if is_array { b.access(column, index) } else { column }
            }
        }
    }

    /// Emits what stands for a load, a store or an atomic.
    pub fn access(&mut self, r: &mut Rewriter, old: Value, op: Op) -> Value {
        let (pointer, ty) = (r.old.operands(old)[0], r.old[old].ty);
        let pointee = pointee(r.old, &r.builder.types, pointer);
        if op == Op::Load && ty == pointee {
            return self.read(r, pointer);
        }
        let place = self.place(r, pointer);
        let mut operands: Values = r.old.operands(old)[1..].iter().map(|&operand| r.get(operand)).collect();
        let b = &mut r.builder;
        match op {
            Op::Load => {
                let mut status = b.uint(1);
                let value = self.load(b, place, pointee, Some(&mut status));
                b.construct(ty, &[value, status])
            }
            Op::Store => {
                self.store(b, place, operands[0]);
                Value::ABSENT
            }
            _ => {
                operands.insert(0, self.pointer(b, place, pointee));
                b.op(op, ty, &operands)
            }
        }
    }

    fn read(&mut self, r: &mut Rewriter, pointer: Value) -> Value {
        if let Some([whole, index]) = read_as_part(r, pointer) {
            let (whole, index) = (self.read(r, whole), r.get(index));
            return part(&mut r.builder, whole, index);
        }
        let (place, ty) = (self.place(r, pointer), pointee(r.old, &r.builder.types, pointer));
        self.load(&mut r.builder, place, ty, None)
    }

    /// Loads the `ty` at `place`. `status` gets that of the last access to a buffer.
    fn load(&self, b: &mut Builder, place: Pointee, ty: Type, mut status: Option<&mut Value>) -> Value {
        match place {
            Pointee::Buffer(buffer) if ty.numeric().is_some() => buffer.load(b, ty, status),
            _ if place.goes_by_parts(b, ty) => build(b, ty, |b, number| {
                let part = self.step_at(b, place, ty, number);
                self.load(b, part, b.types.part(ty, number), status.as_deref_mut())
            }),
            _ if ty.numeric().is_none() => b.undefined(ty),
            _ => {
                let pointer = self.pointer(b, place, ty);
                let loaded = b.load(pointer);
                b.convert(ty, loaded)
            }
        }
    }

    fn store(&self, b: &mut Builder, place: Pointee, value: Value) {
        let ty = b.ty(value);
        match place {
            Pointee::Buffer(buffer) if ty.numeric().is_some() => buffer.address.store(b, value),
            _ if place.goes_by_parts(b, ty) => {
                for (number, part) in (0..).zip(b.parts(value)) {
                    let place = self.step_at(b, place, ty, number);
                    self.store(b, place, part);
                }
            }
            _ => {
                let pointer = self.pointer(b, place, ty);
                let value = b.convert(pointee(b.function(), &b.types, pointer), value);
                b.store(pointer, value);
            }
        }
    }
}

/// The operands of `pointer`, if it is into a vector or matrix that is better read whole: because its
/// parts cannot be addressed at run time, or so that reads of different parts share one access.
fn read_as_part(r: &Rewriter, pointer: Value) -> Option<[Value; 2]> {
    let (Opcode::Access, &[whole, index]) = (r.old[pointer].opcode, r.old.operands(pointer)) else {
        return None;
    };
    let types = &r.builder.types;
    let outer = types
        .pointer(r.old[whole].ty)
        .filter(|outer| outer.pointee.numeric().is_some() && !outer.pointee.is_long())?;
    let is_better = match outer.space {
        Space::Input | Space::Output => true,
        Space::ReadOnly => {
            let buffer = types.handle(r.old[r.old.operands(r.old.root(whole))[0]].ty)?;
            let (_, stride) = r.builder.layouts[outer.layout?].repeated()?;
            r.old.is_constant(index)
                || !BufferPart::can_step(buffer, stride)
                || read_as_part(r, whole).is_some()
        }
        _ => false,
    };
    is_better.then_some([whole, index])
}
