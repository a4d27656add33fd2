//! The edges of a function: the parameters of ray-tracing and mesh shaders, exported functions, and calls of
//! imported ones. The IR has a pointer for everything that crosses one.

use codegen::ir::interface::{ImportId, Linked, Purpose};
use codegen::ir::{self, EntryPoint, Function};
use stdlib::Scalar;

use super::Body;
use crate::dxil::op::DxOp;
use crate::dxil::passed::{self, Passing, Vectors, memory_type};
use crate::llvm::{self, Module, Scalars, Type, TypeKind, Value};

/// The types of the pointers that an entry point's function takes. A mesh shader asks for its payload instead.
pub fn entry_parameters(module: &mut Module, source: &ir::Module, entry: &EntryPoint) -> Vec<Type> {
    let taken = entry.passed.iter().filter(|passed| passed.purpose != Purpose::MeshPayload);
    let pointer = |passed: &ir::interface::Passed| {
        let ty = memory_type(module, &source.interface.layouts, passed.layout, Vectors::Native);
        module.pointer_type(ty, 0)
    };
    taken.map(pointer).collect()
}

impl<'a> Body<'a> {
    fn pointers(&self) -> &'a [ir::Value] {
        &self.code.function.constructs[Function::BODY].parameters
    }

    /// Defines the pointers to what other shaders pass to an entry point.
    pub(super) fn receive(&mut self, entry: &EntryPoint) {
        let layouts = &self.code.module.interface.layouts;
        for (passed, &parameter) in entry.passed.iter().zip(self.pointers()) {
            let b = &mut self.code.b;
            let vectors =
                if passed.purpose == Purpose::MeshPayload { Vectors::AsArrays } else { Vectors::Native };
            let ty = memory_type(b, layouts, passed.layout, vectors);
            let ty = b.pointer_type(ty, 0);
            let pointer = match passed.purpose {
                Purpose::MeshPayload => self.call(DxOp::GetMeshPayload, ty, &[]),
                Purpose::HitAttributes => b.parameter("attributes", ty, false),
                _ => b.parameter("payload", ty, false),
            };
            self.code.define(parameter, &[pointer]);
        }
    }

    /// Emits the whole of an exported function.
    pub(super) fn export(&mut self, passings: &[(usize, Passing)]) {
        let mut result = None;
        for &(index, passing) in passings {
            let (root, b) = (self.pointers()[index], &mut self.code.b);
            match passing {
                Passing::Pointer(ty) => {
                    let pointer = b.parameter("", ty, false);
                    self.code.define(root, &[pointer]);
                }
                Passing::Value(ty) if matches!(b[ty], TypeKind::Struct { .. }) => {
                    let matrix = b.parameter("", ty, false);
                    self.allocate(root);
                    self.write(root, matrix);
                }
                Passing::Value(ty) => _ = self.by_value.insert(root, b.parameter("", ty, false)),
                Passing::Returned(ty) => {
                    self.allocate(root);
                    result = Some((root, ty));
                }
            }
        }
        if self.translate() {
            let result = result.map(|(root, ty)| self.read(root, ty));
            self.code.b.push(llvm::Op::Return, Type::VOID, result.as_slice());
        }
    }

    pub(super) fn call_import(&mut self, value: ir::Value) {
        let (function, interface) = (self.code.function, &self.code.module.interface);
        let (&number, roots) = function.operands(value).split_first().expect("it names an import");
        let number = function.constant(number).expect("the number is a constant");
        let linked: &Linked = &interface.imports[ImportId::new(number as usize)];
        let passings = passed::passings(&mut self.code.b, &interface.layouts, linked);
        let callee = passed::declare(&mut self.code.b, linked, &passings);
        let (mut arguments, mut result) = (Scalars::new(), None);
        for (index, passing) in passings {
            match passing {
                Passing::Pointer(_) => arguments.push(self.code.get(roots[index])),
                Passing::Value(ty) => arguments.push(self.read(roots[index], ty)),
                Passing::Returned(_) => result = Some(roots[index]),
            }
        }
        self.known.forget_contents();
        let call = self.code.b.call(callee, &arguments);
        result.into_iter().for_each(|root| self.write(root, call));
    }

    /// Loads all that `root` points to, as a value of type `ty`.
    fn read(&mut self, root: ir::Value, ty: Type) -> Value {
        let pointer = self.code.get(root);
        let stored = self.load_whole(pointer);
        if self.code.b.type_of(stored) == ty {
            return stored;
        }
        self.map_components(stored, |body, word| body.code.convert(word, Scalar::Uint, Scalar::Bool))
    }

    /// Stores `value` to all that `root` points to: the inverse of [`Body::read`].
    fn write(&mut self, root: ir::Value, mut value: Value) {
        let pointer = self.code.get(root);
        if self.code.b.type_of(value) != self.code.b.element_type(self.code.b.type_of(pointer)) {
            value = self.map_components(value, Body::bit_to_word);
        }
        self.store_whole(pointer, value);
    }

    fn map_components(&mut self, whole: Value, map: impl Fn(&mut Self, Value) -> Value) -> Value {
        let components = self.code.b.components(whole);
        let mapped: Scalars = components.into_iter().map(|component| map(self, component)).collect();
        if let &[scalar] = &mapped[..] { scalar } else { self.code.b.vector(&mapped) }
    }
}
