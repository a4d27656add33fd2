//! The built-in behind each system value, and the type that Vulkan gives it.

use codegen::ir::Type;
use codegen::ir::interface::Varying;
use config::Options;
use rspirv::spirv::BuiltIn;
use stdlib::{Scalar, Stage, Stages, SystemValue};

/// The type of a built-in. `Uint` stands for either sign.
#[derive(Clone, Copy)]
pub enum BuiltInType {
    Vector(Scalar, u8),
    Array(Scalar, u32),
    /// A `float4x3`.
    Transform,
    /// An array that gathers all the varyings of its kind.
    Distances,
}

const INTEGER: BuiltInType = BuiltInType::Vector(Scalar::Uint, 1);

pub fn type_of(builtin: BuiltIn) -> BuiltInType {
    use BuiltIn::*;
    match builtin {
        Position | FragCoord => BuiltInType::Vector(Scalar::Float, 4),
        TessCoord | BaryCoordKHR | BaryCoordNoPerspKHR => BuiltInType::Vector(Scalar::Float, 3),
        WorldRayOriginKHR | WorldRayDirectionKHR | ObjectRayOriginKHR | ObjectRayDirectionKHR => {
            BuiltInType::Vector(Scalar::Float, 3)
        }
        ObjectToWorldKHR | WorldToObjectKHR => BuiltInType::Transform,
        FragDepth | PointSize | RayTminKHR | RayTmaxKHR => BuiltInType::Vector(Scalar::Float, 1),
        GlobalInvocationId | WorkgroupId | LocalInvocationId | LaunchIdKHR | LaunchSizeKHR => {
            BuiltInType::Vector(Scalar::Uint, 3)
        }
        FrontFacing | FullyCoveredEXT | HelperInvocation | CullPrimitiveEXT => {
            BuiltInType::Vector(Scalar::Bool, 1)
        }
        TessLevelOuter => BuiltInType::Array(Scalar::Float, 4),
        TessLevelInner => BuiltInType::Array(Scalar::Float, 2),
        SampleMask | ViewportMaskNV => BuiltInType::Array(Scalar::Uint, 1),
        ClipDistance | CullDistance => BuiltInType::Distances,
        _ => INTEGER,
    }
}

/// Whether `ty` is the type that [`type_of`] gives, but for its sign.
pub fn has_type(builtin: BuiltIn, ty: Type) -> bool {
    let BuiltInType::Vector(scalar, width) = type_of(builtin) else { return false };
    ty == Type::vector(scalar, width) || (scalar == Scalar::Uint && ty == Type::vector(Scalar::Int, width))
}

/// The built-in behind a varying that has no location.
pub fn of_varying(varying: &Varying, stage: Stage) -> Option<BuiltIn> {
    use SystemValue as Sv;
    if let Some(name) = &varying.builtin {
        return name.parse().ok();
    }
    Some(match varying.system_value? {
        Sv::VertexId => BuiltIn::VertexIndex,
        Sv::InstanceId => BuiltIn::InstanceIndex,
        Sv::Position if stage == Stage::Pixel => BuiltIn::FragCoord,
        Sv::Position => BuiltIn::Position,
        Sv::RenderTargetArrayIndex => BuiltIn::Layer,
        Sv::ViewportArrayIndex => BuiltIn::ViewportIndex,
        Sv::ClipDistance => BuiltIn::ClipDistance,
        Sv::CullDistance => BuiltIn::CullDistance,
        Sv::OutputControlPointId | Sv::GsInstanceId => BuiltIn::InvocationId,
        Sv::DomainLocation => BuiltIn::TessCoord,
        Sv::PrimitiveId => BuiltIn::PrimitiveId,
        Sv::SampleIndex => BuiltIn::SampleId,
        Sv::IsFrontFace => BuiltIn::FrontFacing,
        Sv::Coverage => BuiltIn::SampleMask,
        Sv::InnerCoverage => BuiltIn::FullyCoveredEXT,
        Sv::Depth | Sv::DepthLessEqual | Sv::DepthGreaterEqual => BuiltIn::FragDepth,
        Sv::StencilRef => BuiltIn::FragStencilRefEXT,
        Sv::DispatchThreadId => BuiltIn::GlobalInvocationId,
        Sv::GroupId => BuiltIn::WorkgroupId,
        Sv::GroupIndex => BuiltIn::LocalInvocationIndex,
        Sv::GroupThreadId => BuiltIn::LocalInvocationId,
        Sv::TessFactor => BuiltIn::TessLevelOuter,
        Sv::InsideTessFactor => BuiltIn::TessLevelInner,
        Sv::ViewId => BuiltIn::ViewIndex,
        Sv::Barycentrics if varying.interpolation.no_perspective => BuiltIn::BaryCoordNoPerspKHR,
        Sv::Barycentrics => BuiltIn::BaryCoordKHR,
        Sv::ShadingRate if stage == Stage::Pixel => BuiltIn::ShadingRateKHR,
        Sv::ShadingRate => BuiltIn::PrimitiveShadingRateKHR,
        Sv::StartVertexLocation => BuiltIn::BaseVertex,
        Sv::StartInstanceLocation => BuiltIn::BaseInstance,
        Sv::CullPrimitive if stage == Stage::Mesh => BuiltIn::CullPrimitiveEXT,
        Sv::Target | Sv::CullPrimitive => return None,
    })
}

/// Whether `builtin` can change between two loads in one invocation of `stage`.
pub fn is_volatile(builtin: BuiltIn, stage: Stage, options: &Options) -> bool {
    match builtin {
        BuiltIn::HelperInvocation => options.vulkan.can_demote(),
        BuiltIn::RayTmaxKHR => stage == Stage::Intersection,
        // An invocation may be moved to another wave whenever it calls a shader.
        BuiltIn::SubgroupSize | BuiltIn::SubgroupLocalInvocationId => Stages::RAYS.has(stage),
        _ => false,
    }
}

pub fn scalar_count(varying: &Varying) -> u32 {
    u32::from(varying.numeric.form.count()) * varying.length.unwrap_or(1)
}
