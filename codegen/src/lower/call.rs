//! Calls and the functions that they reach.
//!
//! An `in` argument is a value. `this` is a pointer to the object, wherever that lies, so a function
//! is lowered once for each list of parameter types. An `out` or `inout` argument is a pointer to a
//! temporary that is copied back after the call, from left to right, unless the callee cannot tell
//! the difference or has to reach the memory itself. Of an `inout` argument in `groupshared` memory, only what
//! the callee has changed is copied back. Where arguments overlap, a copy wins over a pointer, as under DXC.

use frontend::ast::Modifiers;
use sema::{Argument, ExprId, ExprKind, FunctionId, GlobalId, LocalId, Storage};
use smallvec::SmallVec;

use super::place::Place;
use super::{Lowerer, usage};
use crate::ir::{Flags, Function, Opcode, Space, Type, TypeKind, Value, Values};

/// The variable that an argument is a part of.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Local(LocalId),
    Shared(GlobalId),
}

impl Lowerer<'_> {
    pub(super) fn call(&mut self, id: FunctionId, this: Option<ExprId>, arguments: &[Argument]) -> Value {
        if let Some(result) = self.inline_call(id, arguments) {
            return result;
        }
        let (program, body) = (self.program, self.body);
        let mut values: Values = this.map(|object| self.address_of(object)).into_iter().collect();
        let mut lent: SmallVec<[Owner; 4]> = this.and_then(|object| self.owner(object)).into_iter().collect();
        let mut copies = Vec::new();
        for ((local, parameter), argument) in program.functions[id].parameter_locals().zip(arguments) {
            let modifiers = parameter.modifiers;
            if !modifiers.contains(Modifiers::OUT) {
                values.push(self.expr(argument.value));
                continue;
            }
            let place = self.place(argument.value);
            let owner = self.owner(argument.value).filter(|owner| !lent.contains(owner));
            if let Some(pointer) = self.reference(&place, argument, (id, local), owner) {
                lent.extend(owner);
                values.push(pointer);
                continue;
            }
            let ty = self.ty(argument.ty);
            let temporary = self.variable(ty, Flags::empty());
            let mut shared_value = None;
            if modifiers.contains(Modifiers::IN) || self.program.types.holds_queries(argument.ty) {
                let value = self.load(&place);
                shared_value = self.is_shared(&place).then_some(value);
                let value = self.convert(value, body.exprs[argument.value].ty, argument.ty);
                self.b.store(temporary, value);
            }
            values.push(temporary);
            if !matches!(body.exprs[argument.value].kind, ExprKind::Convert(_)) {
                copies.push((argument, place, temporary, shared_value));
            }
        }
        let result = self.call_with(id, &values);
        if this.is_some_and(|object| self.is_precise(object))
            && self.pointer(values[0]).space == Space::Private
        {
            let object = self.b.load(values[0]);
            self.precise(object);
        }
        for (argument, place, temporary, shared_value) in copies {
            let value = self.b.load(temporary);
            match shared_value {
                Some(before) => {
                    let after = self.convert(value, argument.ty, body.exprs[argument.value].ty);
                    self.store_changes(&place, before, after);
                }
                None => self.write_back(argument, &place, value),
            }
        }
        result
    }

    /// Gives an `out` argument its value, which has the parameter's type.
    pub(super) fn write_back(&mut self, argument: &Argument, place: &Place, value: Value) {
        let value = self.convert(value, argument.ty, self.body.exprs[argument.value].ty);
        self.assign(argument.value, place, value);
    }

    pub(super) fn address_of(&mut self, object: ExprId) -> Value {
        match self.place(object) {
            Place::Memory(pointer) => pointer,
            place => {
                let value = self.load(&place);
                let temporary = self.variable(self.b.ty(value), Flags::empty());
                self.b.store(temporary, value);
                temporary
            }
        }
    }

    fn is_shared(&self, place: &Place) -> bool {
        match place {
            &Place::Memory(pointer) => self.pointer(pointer).space == Space::Shared,
            Place::Part(whole, _) | Place::Swizzle { whole, .. } | Place::Cast { whole, .. } => {
                self.is_shared(whole)
            }
            _ => false,
        }
    }

    fn owner(&self, place: ExprId) -> Option<Owner> {
        match usage::root(self.body, place) {
            ExprKind::Local(local) => Some(Owner::Local(local)),
            ExprKind::Global(id) if self.program.globals[id].storage == Storage::Shared => {
                Some(Owner::Shared(id))
            }
            _ => None,
        }
    }

    /// The pointer to pass for `place`, if it needs no temporary. `owner` is its variable, if no earlier
    /// argument points into that.
    fn reference(
        &mut self,
        place: &Place,
        argument: &Argument,
        parameter: (FunctionId, LocalId),
        owner: Option<Owner>,
    ) -> Option<Value> {
        let &Place::Memory(value) = place else { return None };
        let pointer = self.pointer(value);
        let is_only_way = match owner {
            Some(Owner::Shared(global)) => !self.usage.reaches(self.program, parameter.0, global),
            owner => owner.is_some(),
        };
        let is_reference =
            self.program.is_reference(&self.program.functions[parameter.0].parameters[parameter.1.index()]);
        let is_alias = self.program.functions[parameter.0].parameters[parameter.1.index()]
            .modifiers
            .contains(Modifiers::GROUPSHARED);
        let is_allowed = match pointer.space {
            _ if is_alias => true,
            Space::Shared if is_only_way && !self.is_precise(argument.value) => true,
            Space::Private => is_only_way && !self.is_precise(argument.value),
            // The callee may end the shader, and then nothing would be copied back.
            Space::Passed => is_only_way,
            Space::Output => true,
            // Copying back a whole array would undo other lanes' stores to it.
            _ if is_reference => true,
            _ => self.usage.is_atomic(parameter) || self.holds_array(pointer.pointee),
        };
        (is_allowed && pointer.pointee == self.ty(argument.ty)).then_some(value)
    }

    fn holds_array(&self, ty: Type) -> bool {
        match self.b.types.kind(ty) {
            TypeKind::Array(..) => true,
            TypeKind::Struct { members, .. } => members.iter().any(|&member| self.holds_array(member)),
            _ => false,
        }
    }

    /// Calls a function with its arguments as it takes them: values for `in`, otherwise pointers.
    pub(super) fn call_with(&mut self, id: FunctionId, arguments: &[Value]) -> Value {
        let instance = (id, arguments.iter().map(|&argument| self.b.ty(argument)).collect());
        let callee = self.request(instance);
        let ty = self.ty(self.program.functions[id].result.ty);
        self.b.emit(Opcode::Call(callee), ty, arguments)
    }

    pub(super) fn function_body(&mut self, source: &sema::Function, parameters: &[Value]) {
        let (this, parameters) = parameters.split_at(source.this.is_some().into());
        self.b.span = source.result.span;
        self.apply_function_attributes(source.result.attributes);
        self.frame.this = this.first().copied();
        self.frame.parameter_count = parameters.len();
        self.describe_this(source);
        self.note_coherence(&source.result);
        self.frame.has_precise_result = source.result.modifiers.contains(Modifiers::PRECISE);
        for ((local, parameter), &value) in source.parameter_locals().zip(parameters) {
            if parameter.modifiers.contains(Modifiers::OUT) {
                self.note_coherence(parameter);
                self.describe_local(local, &Place::Memory(value));
                self.frame.locals.insert(local, Place::Memory(value));
            } else {
                self.declare(local, Some(value));
            }
        }
        self.function_block(self.body.root);
        self.return_undefined(source);
    }

    pub(super) fn return_undefined(&mut self, source: &sema::Function) {
        let result = self.ty(source.result.ty);
        let result = (result != Type::VOID).then(|| self.b.undefined(result));
        self.b.exit(Function::BODY, result.as_slice());
    }
}
