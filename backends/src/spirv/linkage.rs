//! The functions that a library exports, for `spirv-link`. As from DXC, each takes pointers to its arguments.

use codegen::ir::interface::{Linked, Purpose};
use codegen::ir::{Function, FunctionId, Type};
use rspirv::spirv::{Op, StorageClass};

use super::Emitter;
use super::memory::Chain;
use super::types::Stored;

impl Emitter<'_> {
    pub(super) fn export(&mut self, linked: &Linked, code: FunctionId) {
        self.begin_function(&linked.name, code, linked.span);
        let mut result = None;
        for (&parameter, passed) in
            self.function.constructs[Function::BODY].parameters.iter().zip(&linked.parameters)
        {
            let ty = self.pointee(parameter);
            let chain = if passed.purpose == Purpose::Result {
                result.insert(self.plain_variable(StorageClass::Function, ty)).clone()
            } else {
                let pointee = self.type_id(ty);
                let id = self.w.parameter(pointee);
                self.w.name(id, &passed.name);
                Chain::new(id, StorageClass::Function, ty, Stored::Plain(ty))
            };
            self.payloads.insert(parameter, chain);
        }
        self.body(code, result.is_none());
        if let Some(result) = result.as_ref().filter(|_| self.blocks.is_reachable()) {
            let value = self.load(result);
            self.terminate_with(Op::ReturnValue, &[value]);
        }
        let ty = self.type_id(result.map_or(Type::VOID, |result| result.ty));
        let (function, _) = self.w.end_function(ty);
        self.w.export(function, &linked.name);
    }
}
