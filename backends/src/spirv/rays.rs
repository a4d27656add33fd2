//! Ray tracing: the operations of a pipeline's six stages, and ray queries.

use codegen::ir::{Type, Value};
use config::Options;
use rspirv::spirv::{BuiltIn, Capability, Op as S, RayFlags, StorageClass, Word};
use stdlib::{Op, Scalar, Slot, Stages};

use super::Emitter;
use super::writer::{Ids, references};

/// The operands of `OpTraceRayKHR` between the flags and the payload.
const TRACE_SLOTS: [Slot; 8] = [
    Slot::Mask,
    Slot::HitGroup,
    Slot::Stride,
    Slot::Shader,
    Slot::Origin,
    Slot::Near,
    Slot::Direction,
    Slot::Far,
];

/// The operands of `OpRayQueryInitializeKHR` after the flags.
const QUERY_SLOTS: [Slot; 5] = [Slot::Mask, Slot::Origin, Slot::Near, Slot::Direction, Slot::Far];

/// The ray flags that need a capability of their own.
const FLAG_CAPABILITIES: [(RayFlags, Capability); 2] = [
    (
        RayFlags::SKIP_TRIANGLES_KHR.union(RayFlags::SKIP_AAB_BS_KHR),
        Capability::RayTraversalPrimitiveCullingKHR,
    ),
    (RayFlags::FORCE_OPACITY_MICROMAP2_STATE_EXT, Capability::RayTracingOpacityMicromapEXT),
];

/// Whether pipelines are written for NVIDIA's extension, which came before Khronos's.
pub fn is_nvidia(options: &Options) -> bool {
    options.vulkan.names_extension("SPV_NV_ray_tracing")
}

/// The capability that the six stages need.
pub fn capability(options: &Options) -> Capability {
    if is_nvidia(options) { Capability::RayTracingNV } else { Capability::RayTracingKHR }
}

/// The built-in that `op` reads.
pub fn builtin(op: Op) -> Option<BuiltIn> {
    Some(match op {
        Op::LaunchIndex => BuiltIn::LaunchIdKHR,
        Op::LaunchSize => BuiltIn::LaunchSizeKHR,
        Op::RayFlags => BuiltIn::IncomingRayFlagsKHR,
        Op::WorldOrigin => BuiltIn::WorldRayOriginKHR,
        Op::WorldDirection => BuiltIn::WorldRayDirectionKHR,
        Op::RayNear => BuiltIn::RayTminKHR,
        Op::RayFar => BuiltIn::RayTmaxKHR,
        Op::ObjectOrigin => BuiltIn::ObjectRayOriginKHR,
        Op::ObjectDirection => BuiltIn::ObjectRayDirectionKHR,
        Op::ObjectToWorld => BuiltIn::ObjectToWorldKHR,
        Op::WorldToObject => BuiltIn::WorldToObjectKHR,
        Op::InstanceIndex => BuiltIn::InstanceId,
        Op::InstanceId => BuiltIn::InstanceCustomIndexKHR,
        Op::GeometryIndex => BuiltIn::RayGeometryIndexKHR,
        Op::PrimitiveIndex => BuiltIn::PrimitiveId,
        Op::HitKind => BuiltIn::HitKindKHR,
        _ => return None,
    })
}

/// The instruction for an operation on a ray query.
pub fn query_instruction(op: Op) -> Option<S> {
    Some(match op {
        Op::QueryTrace => S::RayQueryInitializeKHR,
        Op::QueryProceed => S::RayQueryProceedKHR,
        Op::QueryAbort => S::RayQueryTerminateKHR,
        Op::QueryCommitTriangle => S::RayQueryConfirmIntersectionKHR,
        Op::QueryCommitProcedural => S::RayQueryGenerateIntersectionKHR,
        Op::QueryFlags => S::RayQueryGetRayFlagsKHR,
        Op::QueryWorldOrigin => S::RayQueryGetWorldRayOriginKHR,
        Op::QueryWorldDirection => S::RayQueryGetWorldRayDirectionKHR,
        Op::QueryNear => S::RayQueryGetRayTMinKHR,
        Op::QueryIsNonOpaque => S::RayQueryGetIntersectionCandidateAABBOpaqueKHR,
        Op::QueryStatus => S::RayQueryGetIntersectionTypeKHR,
        Op::QueryDistance => S::RayQueryGetIntersectionTKHR,
        Op::QueryIsFrontFace => S::RayQueryGetIntersectionFrontFaceKHR,
        Op::QueryBarycentrics => S::RayQueryGetIntersectionBarycentricsKHR,
        Op::QueryObjectOrigin => S::RayQueryGetIntersectionObjectRayOriginKHR,
        Op::QueryObjectDirection => S::RayQueryGetIntersectionObjectRayDirectionKHR,
        Op::QueryObjectToWorld => S::RayQueryGetIntersectionObjectToWorldKHR,
        Op::QueryWorldToObject => S::RayQueryGetIntersectionWorldToObjectKHR,
        Op::QueryInstanceIndex => S::RayQueryGetIntersectionInstanceIdKHR,
        Op::QueryInstanceId => S::RayQueryGetIntersectionInstanceCustomIndexKHR,
        Op::QueryGeometryIndex => S::RayQueryGetIntersectionGeometryIndexKHR,
        Op::QueryPrimitiveIndex => S::RayQueryGetIntersectionPrimitiveIndexKHR,
        Op::QueryHitGroup => S::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
        _ => return None,
    })
}

impl Emitter<'_> {
    pub(super) fn acceleration_structure_type(&mut self) -> Word {
        // Either kind of ray tracing brings the type.
        let has_pipeline = self.interface.entry_points.values().any(|entry| Stages::RAYS.has(entry.stage));
        let is_for_queries = !has_pipeline && self.options.vulkan.allows_extension("SPV_KHR_ray_query");
        self.w.require(if is_for_queries { Capability::RayQueryKHR } else { capability(self.options) });
        self.w.intern(S::TypeAccelerationStructureKHR, None, &[])
    }

    /// The acceleration structure that `trace` names, and its ray flags together with `fixed` ones.
    fn scene_and_flags(&mut self, trace: Value, fixed: u64) -> [Word; 2] {
        let handle = self.handle_operand(trace);
        let (scene, flags) = (self.load_descriptor(&handle), self.operand(trace, Slot::Flags));
        let given = self.function.constant(flags);
        let known = RayFlags::from_bits_retain((given.unwrap_or(0) | fixed) as u32);
        FLAG_CAPABILITIES.iter().filter(|row| known.intersects(row.0)).for_each(|row| self.w.require(row.1));
        let flags = if given.is_some() { self.uint(known.bits()) } else { self.id(flags) };
        [
            scene,
            if given.is_some() || fixed == 0 {
                flags
            } else {
                self.apply_constant(Op::Or, Type::UINT, flags, fixed)
            },
        ]
    }

    fn slots_of(&mut self, value: Value, slots: &[Slot]) -> Ids {
        slots.iter().map(|&slot| self.id(self.operand(value, slot))).collect()
    }

    /// Emits `TraceRay` or `CallShader`.
    pub(super) fn call_shaders(&mut self, op: Op, call: Value) {
        let (mut operands, slots, [khronos, nvidia]) = match op {
            Op::TraceRay => (
                Ids::from_slice(&self.scene_and_flags(call, 0)),
                &TRACE_SLOTS[..],
                [S::TraceRayKHR, S::TraceNV],
            ),
            _ => (Ids::new(), &[Slot::Shader][..], [S::ExecuteCallableKHR, S::ExecuteCallableNV]),
        };
        operands.extend(self.slots_of(call, slots));
        let payload = self.chain(self.operand(call, Slot::Payload)).variable;
        self.w.pinned.push(payload);
        let is_nvidia = is_nvidia(self.options);
        operands.push(if is_nvidia { self.uint(self.payloads.location(payload)) } else { payload });
        self.w.effect(if is_nvidia { nvidia } else { khronos }, references(&operands));
    }

    pub(super) fn report_hit(&mut self, report: Value) -> Word {
        let operands = self.slots_of(report, &[Slot::Distance, Slot::HitKind]);
        let is_accepted = self.op(S::ReportIntersectionKHR, Type::BOOL, &operands);
        self.w.pinned.push(is_accepted);
        is_accepted
    }

    /// Emits `IgnoreHit` or `AcceptHitAndEndSearch`.
    pub(super) fn end_any_hit(&mut self, op: Op) {
        match (op, is_nvidia(self.options)) {
            (Op::IgnoreHit, false) => self.terminate(S::IgnoreIntersectionKHR),
            (Op::IgnoreHit, true) => self.w.effect(S::IgnoreIntersectionNV, Vec::new()),
            (_, false) => self.terminate(S::TerminateRayKHR),
            (_, true) => self.w.effect(S::TerminateRayNV, Vec::new()),
        }
    }

    /// The variable that is a ray query. It stands for the `uint` that the IR knows the query by.
    pub(super) fn new_query(&mut self) -> Word {
        let ty = self.w.intern(S::TypeRayQueryKHR, None, &[]);
        self.w.variable(StorageClass::Function, ty, None)
    }

    /// Emits an operation on a ray query. Returns the id of its result, or 0 if there is none.
    pub(super) fn query_operation(&mut self, op: Op, instruction: S, value: Value) -> Word {
        let (ty, query) = (self.ty(value), self.operand(value, Slot::Query));
        let mut operands = Ids::from_slice(&[self.id(query)]);
        if op == Op::QueryTrace {
            let fixed = self.function.constant(self.operand(query, Slot::Flags));
            operands.extend(self.scene_and_flags(value, fixed.unwrap_or(0)));
            operands.extend(self.slots_of(value, &QUERY_SLOTS));
        }
        operands.extend(self.slot(value, Slot::Distance));
        operands.extend(
            self.function
                .slot(value, Slot::Committed)
                .map(|is_committed| self.id_as(is_committed, Scalar::Uint)),
        );
        if ty == Type::VOID {
            self.w.effect(instruction, references(&operands));
            return 0;
        }
        let id = self.op(instruction, ty, &operands);
        self.w.pinned.extend((op == Op::QueryProceed).then_some(id));
        if op == Op::QueryIsNonOpaque { self.apply(Op::Not, ty, &[id]) } else { id }
    }
}
