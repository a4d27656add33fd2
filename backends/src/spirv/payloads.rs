//! The memory through which shaders pass values to each other: payloads, callable data and a hit's attributes.
//!
//! Each has a storage class of its own. What comes in is a parameter of the IR's function. What goes out is
//! an `allocate`, whose class follows from the operation that takes it.

use codegen::ir::interface::Purpose;
use codegen::ir::{Function, Opcode, Type, Value};
use rspirv::spirv::{Decoration, StorageClass, Word};
use rustc_hash::FxHashMap;
use stdlib::{Op, Slot};

use super::memory::Chain;
use super::types::Stored;
use super::{Emitter, meshes};

/// The current function's variables for what is passed.
#[derive(Default)]
pub struct Payloads {
    /// Where each parameter and each `allocate` points.
    chains: FxHashMap<Value, Chain>,
    /// The variables for what goes out. Each holds a value only around one call, so one of each type is enough.
    outgoing: Vec<(StorageClass, Type, Word)>,
    /// The `groupshared` variable that is an amplification shader's payload.
    pub dispatched: Option<Opcode>,
}

impl Payloads {
    pub fn chain(&self, pointer: Value) -> Chain {
        self.chains[&pointer].clone()
    }

    pub fn insert(&mut self, pointer: Value, chain: Chain) {
        self.chains.insert(pointer, chain);
    }

    /// The `Location` of an outgoing variable.
    pub fn location(&self, variable: Word) -> u32 {
        self.outgoing.iter().position(|outgoing| outgoing.2 == variable).expect("the variable is outgoing")
            as u32
    }
}

impl Emitter<'_> {
    /// Declares the variables for what the current function is passed, and for what it passes on.
    pub(super) fn declare_payloads(&mut self) {
        let function = self.function;
        let parameters = &function.constructs[Function::BODY].parameters;
        for (&parameter, passed) in
            parameters.iter().zip(self.entry.into_iter().flat_map(|entry| &entry.passed))
        {
            let ty = self.pointee(parameter);
            let chain = match passed.purpose {
                Purpose::MeshPayload if meshes::is_nvidia(self.options) => {
                    self.task_block(StorageClass::Input, passed, ty)
                }
                Purpose::MeshPayload => self.plain_variable(StorageClass::TaskPayloadWorkgroupEXT, ty),
                Purpose::HitAttributes => self.plain_variable(StorageClass::HitAttributeKHR, ty),
                Purpose::CallableData => self.plain_variable(StorageClass::IncomingCallableDataKHR, ty),
                _ => self.plain_variable(StorageClass::IncomingRayPayloadKHR, ty),
            };
            self.w.name(chain.variable, &passed.name);
            self.w.pinned.push(chain.variable);
            self.payloads.insert(parameter, chain);
        }
        function.walk(function.body(), &mut |user| {
            if let Some(payload) = function.slot(user, Slot::Payload) {
                self.declare_outgoing(user, payload);
            }
        });
    }

    fn declare_outgoing(&mut self, user: Value, payload: Value) {
        let (ty, opcode) = (self.pointee(payload), self.function[payload].opcode);
        let class = match self.function[user].opcode {
            Opcode::Op(Op::TraceRay) => StorageClass::RayPayloadKHR,
            Opcode::Op(Op::CallShader) => StorageClass::CallableDataKHR,
            Opcode::Op(Op::ReportHit) => StorageClass::HitAttributeKHR,
            _ => {
                let is_in_place = matches!(opcode, Opcode::Global(_)) && !meshes::is_nvidia(self.options);
                self.payloads.dispatched = self.payloads.dispatched.or(is_in_place.then_some(opcode));
                return;
            }
        };
        let known = self.payloads.outgoing.iter().find(|outgoing| (outgoing.0, outgoing.1) == (class, ty));
        let variable = known.map(|outgoing| outgoing.2).unwrap_or_else(|| {
            let variable = self.plain_variable(class, ty).variable;
            if class != StorageClass::HitAttributeKHR {
                self.w.decorate(variable, Decoration::Location, self.payloads.outgoing.len() as u32);
            }
            self.payloads.outgoing.push((class, ty, variable));
            variable
        });
        self.payloads.insert(payload, Chain::new(variable, class, ty, Stored::Plain(ty)));
    }

    /// An `allocate` that no other shader takes directly is a local variable.
    pub(super) fn allocate(&mut self, pointer: Value) {
        if !self.payloads.chains.contains_key(&pointer) {
            let chain = self.plain_variable(StorageClass::Function, self.pointee(pointer));
            self.payloads.insert(pointer, chain);
        }
    }

    /// A new variable of a type without offsets.
    pub(super) fn plain_variable(&mut self, class: StorageClass, ty: Type) -> Chain {
        let pointee = self.type_id(ty);
        Chain::new(self.w.variable(class, pointee, None), class, ty, Stored::Plain(ty))
    }
}
