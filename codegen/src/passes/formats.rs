//! Restores the formats of resources: the `unorm`, `snorm` or order of matrices that a declaration gives its element.
//!
//! A format is no part of a resource's type, so lowering gives all handles the default, and any variable can hold any
//! of them. This pass runs once each handle has been traced to its binding or heap.

use rustc_hash::FxHashMap;
use stdlib::Op;

use super::{Hook, Rewriter, rewrite};
use crate::ir::interface::{HandleType, Interface};
use crate::ir::{FunctionId, Module, Opcode, Pointer, Type, TypeKind, Types, Value};

/// Gives each operation on a resource a handle of the declared type, and each pointer into a buffer the layout of that.
pub fn restore_formats(module: &mut Module, id: FunctionId) {
    let Interface { defers_formats: true, resources, heap_formats, coherent_types, .. } =
        &mut module.interface
    else {
        return;
    };
    let mut restorer = Restorer {
        bound: resources.values().map(|resource| resource.handle).collect(),
        heap: heap_formats.iter().copied().collect(),
        coherent: std::mem::take(coherent_types),
        declared: FxHashMap::default(),
    };
    rewrite(module, id, &mut restorer);
    module.interface.coherent_types = restorer.coherent;
}

struct Restorer {
    /// The declared type of each binding, and of each format of the heap.
    bound: Vec<HandleType>,
    heap: Vec<HandleType>,
    coherent: Vec<HandleType>,
    /// The twins, with the declared type, of old handles and arrays of them. A choice between handles, which is dead or
    /// will be refused, keeps the plain ones.
    declared: FxHashMap<Value, Value>,
}

/// `ty`, which is a handle or an array of them, with `handle` for that.
fn with_handle(types: &mut Types, ty: Type, handle: HandleType) -> Type {
    let kind = match types.kind(ty) {
        TypeKind::Array(element, length) => TypeKind::Array(with_handle(types, element, handle), length),
        _ => TypeKind::Handle(handle),
    };
    types.intern(kind)
}

impl Restorer {
    fn twin(&self, r: &mut Rewriter, old: Value) -> Option<Value> {
        let inst = r.old.insts.get(old)?;
        let Opcode::Binding(id) = inst.opcode else { return self.declared.get(&old).copied() };
        let ty = with_handle(&mut r.builder.types, inst.ty, self.bound[id.index()]);
        Some(r.builder.emit(inst.opcode, ty, &[]))
    }

    /// The twin of `old`, if that is an element of a bound array or of a heap.
    fn make_twin(&mut self, r: &mut Rewriter, old: Value) -> Option<Value> {
        match (r.old[old].opcode, r.old.operands(old)) {
            (Opcode::Extract, &[array, index]) => {
                let (array, index) = (self.twin(r, array)?, r.get(index));
                Some(r.builder.extract(array, index))
            }
            (Opcode::Op(Op::HeapHandle), &[format, index]) => {
                let (declared, index) = (self.heap[r.old.constant(format)? as usize], r.get(index));
                if self.coherent.contains(&r.builder.types.handle(r.old[old].ty)?) {
                    self.coherent.push(declared);
                }
                let ty = r.builder.types.intern(TypeKind::Handle(declared));
                Some(r.builder.op(Op::HeapHandle, ty, &[index]))
            }
            (Opcode::Op(Op::HeapHandle), _) => Some(r.get(old)),
            _ => None,
        }
    }
}

impl Hook for Restorer {
    fn instruction(&mut self, r: &mut Rewriter, old: Value) {
        let (opcode, mut ty, given) = (r.old[old].opcode, r.old[old].ty, r.old.operands(old));
        let op = match opcode {
            Opcode::Op(op) if op != Op::Select && op != Op::HeapHandle => op,
            Opcode::Access => {
                let operands = r.operands(old);
                let new = r.builder.access(operands[0], operands[1]);
                return r.set(old, new);
            }
            _ => {
                r.copy(self, old);
                let twin = self.make_twin(r, old);
                return self.declared.extend(twin.map(|twin| (old, twin)));
            }
        };
        let (mut operands, mut contents) = (r.operands(old), None);
        for (operand, &given) in operands.iter_mut().zip(given) {
            if let Some(twin) = self.twin(r, given) {
                *operand = twin;
                contents = r.builder.types.handle(r.builder.ty(twin)).and_then(|handle| handle.contents);
            }
        }
        let b = &mut r.builder;
        if let (Op::Contents, Some(pointer), layout @ Some(_)) = (op, b.types.pointer(ty), contents) {
            ty = b.types.intern(TypeKind::Pointer(Pointer { layout, ..pointer }));
        }
        let new = match contents.and_then(|array| b.layouts[array].repeated()) {
            Some((_, stride)) if op == Op::Stride => b.uint(stride),
            _ => b.emit(opcode, ty, &operands),
        };
        r.set(old, new);
    }
}
