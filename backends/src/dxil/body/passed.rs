//! Loads and stores of passed memory: payloads, a hit's attributes, the arguments of linked functions and the
//! variables that a library's functions share.
//!
//! The IR reaches one scalar at a time, and drivers are used to whole vectors. So within a block a vector is loaded
//! once, and stores to its components are joined. No pointer leads to a component, which some readers cannot follow.

use codegen::ir::interface::{Layout, LayoutId};
use codegen::ir::{self, Opcode, Space};
use rustc_hash::FxHashMap;
use stdlib::{Op, Scalar, Slot};

use super::Body;
use crate::dxil::passed::{MatrixShape, Vectors, memory_type, zeros};
use crate::llvm::{BinaryOp, BlockId, Global, Linkage, Predicate, SHARED, Scalars, Type, TypeKind, Value};

/// The addresses and contents of passed memory that the current block has already computed, for reuse.
#[derive(Default)]
pub struct Known {
    block: Option<BlockId>,
    /// The result of each `getelementptr`, by its operands.
    addresses: FxHashMap<Scalars, Value>,
    /// What the scalars and vectors at constant addresses hold.
    contents: FxHashMap<Value, Value>,
    filling: Option<Filling>,
}

/// The vector whose components the latest accesses stored.
struct Filling {
    pointer: Value,
    components: Scalars,
    store: Value,
}

impl Known {
    /// Forgets what passed memory holds. Call it wherever other code may read or write that memory.
    pub fn forget_contents(&mut self) {
        self.contents.clear();
        self.filling = None;
    }
}

/// One scalar of passed memory.
struct Leaf {
    /// A pointer to the scalar, or to the vector that it is in.
    pointer: Value,
    component: Option<Value>,
    /// Whether no other pointer reaches the same memory, and no other lane writes it.
    is_exclusive: bool,
}

impl Body<'_> {
    /// Whether `pointer` leads into passed memory.
    pub(super) fn is_passed(&self, pointer: ir::Value) -> bool {
        let function = self.code.function;
        match self.code.module.types.pointer(function[pointer].ty).map(|pointer| pointer.space) {
            Some(Space::Shared) => {
                self.uses.dispatched == Some(function.root(pointer))
                    || self.code.module.types.is_laid_out(function[pointer].ty)
            }
            space => matches!(space, Some(Space::Passed | Space::Received)),
        }
    }

    /// The layout of all the memory that `root` points to.
    fn layout_of(&self, root: ir::Value) -> LayoutId {
        let (module, function) = (self.code.module, self.code.function);
        let dispatched = || Some(module.entry_of(function)?.dispatched.as_ref()?.layout);
        let own = module.types.pointer(function[root].ty).and_then(|pointer| pointer.layout);
        own.or_else(dispatched).expect("passed memory has a layout")
    }

    /// Whether `root` is a global array. That lies in a struct of its own, since only there may arrays nest.
    fn is_boxed(&self, root: ir::Value) -> bool {
        let (inst, types) = (self.code.function[root], &self.code.module.types);
        matches!(inst.opcode, Opcode::Global(_))
            && types.pointer(inst.ty).is_some_and(|it| types.element(it.pointee).is_some())
    }

    /// Gives memory to an `allocate`, or to a global that stays whole.
    pub(super) fn allocate(&mut self, root: ir::Value) {
        let (module, inst, layout) = (self.code.module, self.code.function[root], self.layout_of(root));
        let is_plain = self.uses.dispatched != Some(root) && !matches!(inst.opcode, Opcode::Global(_));
        let vectors = if is_plain { Vectors::Native } else { Vectors::AsArrays };
        let is_boxed = self.is_boxed(root);
        let b = &mut self.code.b;
        let mut ty = memory_type(b, &module.interface.layouts, layout, vectors);
        let pointer = match inst.opcode {
            Opcode::Global(id) => {
                let own = &module.globals[id].name;
                if is_boxed {
                    ty = b.struct_type(&format!("box.{own}"), &[ty]);
                }
                let is_shared = module.types.space(inst.ty) == Some(Space::Shared);
                let (name, linkage, initializer) = match (is_shared, module.types.is_laid_out(inst.ty)) {
                    // Under its own name, a linker cannot take two libraries' uses of it for two variables.
                    (true, true) => (own.clone(), Linkage::External, None),
                    (true, false) => (format!("{own}.payload"), Linkage::External, Some(b.undef(ty))),
                    (false, _) => (format!("{own}.{}", id.index()), Linkage::Internal, Some(zeros(b, ty))),
                };
                let space = if is_shared { SHARED } else { b.dialect.private_space() };
                b.add_global(Global { name, ty, space, linkage, is_constant: false, initializer })
            }
            _ => b.alloca(ty),
        };
        self.code.define(root, &[pointer]);
    }

    /// Emits a load, a store or an atomic.
    pub(super) fn access_passed(&mut self, value: ir::Value, op: Op) {
        let function = self.code.function;
        let Some(leaf) = self.leaf(function.operands(value)[0]) else { return self.code.define_zero(value) };
        let result = match op {
            Op::Load => {
                let scalar = self.code.scalar_of(value);
                let loaded = self.load_leaf(&leaf);
                let is_stored_bool = scalar == Scalar::Bool && self.code.b.type_of(loaded) != Type::I1;
                if is_stored_bool { self.code.convert(loaded, Scalar::Uint, scalar) } else { loaded }
            }
            Op::Store => {
                let stored = function.slot(value, Slot::Value).expect("a store has a value");
                let scalar = self.code.unsettled(stored)[0];
                let scalar = self.bit_to_word(scalar);
                return self.store_leaf(&leaf, scalar);
            }
            _ => self.code.atomic(value, op, leaf.pointer),
        };
        self.code.define(value, &[result]);
    }

    /// Widens a `bool` to the 32-bit word that memory holds it as. Other scalars stay as they are.
    pub(super) fn bit_to_word(&mut self, scalar: Value) -> Value {
        match self.code.b.type_of(scalar) {
            Type::I1 if self.code.b.is_undef(scalar) => self.code.b.undef(Type::I32),
            Type::I1 => self.code.convert(scalar, Scalar::Bool, Scalar::Uint),
            _ => scalar,
        }
    }

    /// The scalar that a chain of `access`es leads to. `None` if a constant index is out of bounds.
    fn leaf(&mut self, pointer: ir::Value) -> Option<Leaf> {
        let root = self.code.function.root(pointer);
        if matches!(self.code.function[root].opcode, Opcode::Global(_)) && self.made.globals.insert(root) {
            self.allocate(root);
        }
        let mut operands = Scalars::from_slice(&[self.code.get(root), self.code.b.i32(0)]);
        operands.extend(self.is_boxed(root).then(|| self.code.b.i32(0)));
        let mut path = self.path(pointer)?;
        let mut layout = self.layout_of(root);
        while let Some(index) = path.pop() {
            layout = self.step(layout, index, &mut path, &mut operands);
        }
        let b = &self.code.b;
        let whole = self
            .by_value
            .get(&root)
            .map_or_else(|| b.element_type(b.type_of(operands[0])), |&it| b.type_of(it));
        let last = operands[2..].split_last().map(|(_, outer)| outer);
        let step = |ty, &index| b.member_type(ty, b.as_bits(index).unwrap_or(0) as u32);
        let is_in_vector =
            last.is_some_and(|outer| matches!(b[outer.iter().fold(whole, step)], TypeKind::Vector(..)));
        let component = if is_in_vector { operands.pop() } else { None };
        let is_exclusive = !matches!(operands[0], Value::Global(_))
            && operands[1..].iter().all(|&index| b.as_bits(index).is_some());
        let pointer = self.by_value.get(&root).copied().unwrap_or_else(|| self.address(operands));
        Some(Leaf { pointer, component, is_exclusive })
    }

    /// The indices of a chain of `access`es, innermost first.
    fn path(&mut self, mut pointer: ir::Value) -> Option<Scalars> {
        let (function, types, mut path) = (self.code.function, &self.code.module.types, Scalars::new());
        while let (Opcode::Access, &[whole, index]) = (function[pointer].opcode, function.operands(pointer)) {
            let count = types.part_count(types.pointer(function[whole].ty)?.pointee)?;
            let index = self.code.index(index);
            if self.code.b.as_bits(index).is_some_and(|index| index >= count.into()) {
                return None;
            }
            path.push(index);
            pointer = whole;
        }
        Some(path)
    }

    /// Appends LLVM's indices for one step into `layout`, and gives the layout that it reaches. A step into a matrix
    /// or an array of arrays takes further indices from `path`.
    fn step(
        &mut self,
        layout: LayoutId,
        mut index: Value,
        path: &mut Scalars,
        operands: &mut Scalars,
    ) -> LayoutId {
        let layouts = &self.code.module.interface.layouts;
        let mut next = || path.pop().expect("an access goes down to a scalar");
        if let Some(MatrixShape { component, rows, columns, is_column_major }) =
            MatrixShape::of(layouts, layout)
        {
            let (mut row, mut column) = (index, next());
            if is_column_major {
                let position = self.code.multiply_add(column, rows, row);
                (row, column) = self.divide(position, columns);
            }
            operands.extend([self.code.b.i32(0), row, column]);
            return component;
        }
        let number = self.code.b.as_bits(index).unwrap_or(0) as u32;
        let (mut part, _) = layouts[layout].part(number).expect("the index is in bounds");
        while let (Layout::Array { .. }, &Layout::Array { element, length, .. }) =
            (&layouts[layout], &layouts[part])
        {
            (index, part) = (self.code.multiply_add(index, length.unwrap_or(0), next()), element);
        }
        operands.push(index);
        part
    }

    /// Divides `value` by a constant. Returns the quotient and the remainder.
    fn divide(&mut self, value: Value, divisor: u32) -> (Value, Value) {
        match self.code.b.as_bits(value).map(|bits| bits as u32) {
            Some(bits) => (self.code.b.i32(bits / divisor), self.code.b.i32(bits % divisor)),
            None => [BinaryOp::UDiv, BinaryOp::URem]
                .map(|op| self.code.with_constant(op, value, divisor.into()))
                .into(),
        }
    }

    /// What is known of passed memory in the block that is being written.
    fn known(&mut self) -> &mut Known {
        let block = Some(self.code.b.current_block());
        if self.known.block != block {
            self.known = Known { block, ..Known::default() };
        }
        &mut self.known
    }

    fn address(&mut self, operands: Scalars) -> Value {
        if let &[whole, _] = &operands[..] {
            return whole;
        }
        let known = self.known().addresses.get(&operands).copied();
        let address = known.unwrap_or_else(|| self.code.b.element_pointer(operands[0], &operands[1..]));
        *self.known.addresses.entry(operands).or_insert(address)
    }

    fn load_leaf(&mut self, leaf: &Leaf) -> Value {
        let is_memory = matches!(self.code.b[self.code.b.type_of(leaf.pointer)], TypeKind::Pointer { .. });
        let whole = match (is_memory, leaf.is_exclusive) {
            (false, _) => leaf.pointer,
            (true, true) => self.load_whole(leaf.pointer),
            (true, false) => {
                self.known().filling = None;
                self.code.b.load(leaf.pointer)
            }
        };
        leaf.component.map_or(whole, |component| self.code.b.component(whole, component))
    }

    /// Loads the scalar, vector or matrix at a constant address.
    pub(super) fn load_whole(&mut self, pointer: Value) -> Value {
        self.known().filling = None;
        *self.known.contents.entry(pointer).or_insert_with(|| self.code.b.load(pointer))
    }

    pub(super) fn store_whole(&mut self, pointer: Value, value: Value) {
        if !self.code.b.is_undef(value) {
            self.code.b.store(pointer, value);
            self.known().contents.insert(pointer, value);
        }
    }

    fn store_leaf(&mut self, leaf: &Leaf, scalar: Value) {
        if !leaf.is_exclusive {
            self.known().forget_contents();
        }
        match leaf.component {
            Some(_) if self.code.b.is_undef(scalar) => {}
            Some(component) => self.store_component(leaf.pointer, component, scalar),
            None => self.store_whole(leaf.pointer, scalar),
        }
    }

    /// Stores one component by storing its whole vector. If every component comes to be replaced, the load of the old
    /// ones is dead.
    fn store_component(&mut self, pointer: Value, component: Value, scalar: Value) {
        let mut components = match self.known().filling.take().filter(|it| it.pointer == pointer) {
            Some(Filling { components, store, .. }) => {
                self.code.b.remove(store);
                components
            }
            None => {
                let old = self.load_whole(pointer);
                self.code.b.components(old)
            }
        };
        let b = &mut self.code.b;
        match b.as_bits(component) {
            Some(number) => components[number as usize] = scalar,
            None => {
                for (number, old) in (0..).zip(&mut components) {
                    let number = b.i32(number);
                    let is_meant = b.compare(Predicate::Eq, component, number);
                    *old = b.select(is_meant, scalar, *old);
                }
            }
        }
        let whole = b.vector(&components);
        let store = b.store(pointer, whole);
        self.known.contents.insert(pointer, whole);
        self.known.filling = Some(Filling { pointer, components, store });
    }
}
