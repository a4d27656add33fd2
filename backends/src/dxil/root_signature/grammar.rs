//! The root signature language as tables: its clauses, their fields and the names of values.
//!
//! A clause's fields stand in the order in which the `RTS0` part stores them.

use stdlib::Class;

/// A version of the format, with the number that the part has for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    V1_0 = 1,
    V1_1 = 2,
}

/// How a field's value is written. Names are matched without regard to case.
#[derive(Clone, Copy)]
pub enum Syntax {
    /// `t3`, with no key.
    Register,
    Number,
    /// A number, or this name for `u32::MAX`.
    NumberOr(&'static str),
    Float,
    /// A prefix and one of these names, which count from the number given.
    Choice(&'static str, u32, &'static [&'static str]),
    /// `0`, or some of these names joined by `|`.
    Flags(&'static [(&'static str, u32)]),
    /// `FILTER_`, perhaps one of [`REDUCTIONS`], then one of [`FILTERS`].
    Filter,
}

#[derive(Clone, Copy)]
pub struct ClauseField {
    pub key: &'static str,
    pub syntax: Syntax,
    /// The value of the field when it is left out. `None` if it must be given.
    pub default: Option<u32>,
}

const fn field(key: &'static str, syntax: Syntax, default: u32) -> ClauseField {
    ClauseField { key, syntax, default: Some(default) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ClauseRole {
    Flags,
    Table,
    Range(Class),
    Constants,
    Descriptor(Class),
    StaticSampler,
}

impl ClauseRole {
    pub fn class(self) -> Option<Class> {
        match self {
            ClauseRole::Flags | ClauseRole::Table => None,
            ClauseRole::Range(class) | ClauseRole::Descriptor(class) => Some(class),
            ClauseRole::Constants => Some(Class::Cbv),
            ClauseRole::StaticSampler => Some(Class::Sampler),
        }
    }

    /// Direct3D's `D3D12_ROOT_PARAMETER_TYPE`, if such a clause is a root parameter.
    pub fn parameter_code(self) -> Option<u32> {
        match self {
            ClauseRole::Table => Some(0),
            ClauseRole::Constants => Some(1),
            ClauseRole::Descriptor(Class::Cbv) => Some(2),
            ClauseRole::Descriptor(Class::Srv) => Some(3),
            ClauseRole::Descriptor(_) => Some(4),
            ClauseRole::Flags | ClauseRole::Range(_) | ClauseRole::StaticSampler => None,
        }
    }
}

/// One word that can start a clause, and the fields between its brackets.
pub struct ClauseKind {
    pub name: &'static str,
    pub role: ClauseRole,
    pub fields: &'static [ClauseField],
}

impl ClauseKind {
    /// Whether a field is stored with the clause. A root parameter's visibility is in its header instead.
    pub fn stores(&self, field: &ClauseField, version: Version) -> bool {
        match field.key {
            key if key == FLAGS.key => version == Version::V1_1,
            key if key == VISIBILITY.key => self.role == ClauseRole::StaticSampler,
            _ => true,
        }
    }
}

const fn form(name: &'static str, role: ClauseRole, fields: &'static [ClauseField]) -> ClauseKind {
    ClauseKind { name, role, fields }
}

pub const TOP_LEVEL: &[ClauseKind] = &[
    form("RootFlags", ClauseRole::Flags, &[ROOT_FLAGS]),
    form("DescriptorTable", ClauseRole::Table, &[VISIBILITY]),
    form("RootConstants", ClauseRole::Constants, &[REGISTER, SPACE, CONSTANT_COUNT, VISIBILITY]),
    form("CBV", ClauseRole::Descriptor(Class::Cbv), DESCRIPTOR),
    form("SRV", ClauseRole::Descriptor(Class::Srv), DESCRIPTOR),
    form("UAV", ClauseRole::Descriptor(Class::Uav), DESCRIPTOR),
    form("StaticSampler", ClauseRole::StaticSampler, STATIC_SAMPLER),
];

pub const IN_TABLE: &[ClauseKind] = &[
    form("CBV", ClauseRole::Range(Class::Cbv), RANGE),
    form("SRV", ClauseRole::Range(Class::Srv), RANGE),
    form("UAV", ClauseRole::Range(Class::Uav), RANGE),
    form("Sampler", ClauseRole::Range(Class::Sampler), RANGE),
];

const DESCRIPTOR: &[ClauseField] =
    &[REGISTER, SPACE, field(FLAGS.key, Syntax::Flags(DATA_FLAGS), 0), VISIBILITY];
const RANGE: &[ClauseField] = &[COUNT, REGISTER, SPACE, FLAGS, OFFSET];
const STATIC_SAMPLER: &[ClauseField] = &[
    FILTER,
    field("addressU", ADDRESS_MODE, 1),
    field("addressV", ADDRESS_MODE, 1),
    field("addressW", ADDRESS_MODE, 1),
    LOD_BIAS,
    ANISOTROPY,
    COMPARISON,
    field("borderColor", BORDER_COLOR, 2),
    field("minLOD", Syntax::Float, 0),
    field("maxLOD", Syntax::Float, f32::MAX.to_bits()),
    REGISTER,
    SPACE,
    VISIBILITY,
];

pub const REGISTER: ClauseField = ClauseField { key: "register", syntax: Syntax::Register, default: None };
pub const SPACE: ClauseField = field("space", Syntax::Number, 0);
pub const COUNT: ClauseField = field("numDescriptors", Syntax::NumberOr("unbounded"), 1);
pub const OFFSET: ClauseField = field("offset", Syntax::NumberOr("DESCRIPTOR_RANGE_OFFSET_APPEND"), u32::MAX);
pub const FLAGS: ClauseField = field("flags", Syntax::Flags(RANGE_FLAGS), 0);
pub const FILTER: ClauseField = field("filter", Syntax::Filter, 0x55);
pub const LOD_BIAS: ClauseField = field("mipLODBias", Syntax::Float, 0);
pub const ANISOTROPY: ClauseField = field("maxAnisotropy", Syntax::Number, 16);
pub const COMPARISON: ClauseField = field("comparisonFunc", Syntax::Choice("COMPARISON_", 0, COMPARISONS), 4);
pub const VISIBILITY: ClauseField =
    field("visibility", Syntax::Choice("SHADER_VISIBILITY_", 0, VISIBILITIES), 0);
pub const ROOT_FLAGS: ClauseField = field("RootFlags", Syntax::Flags(ROOT_FLAG_NAMES), 0);
const CONSTANT_COUNT: ClauseField =
    ClauseField { key: "num32BitConstants", syntax: Syntax::Number, default: None };

const VISIBILITIES: &[&str] =
    &["ALL", "VERTEX", "HULL", "DOMAIN", "GEOMETRY", "PIXEL", "AMPLIFICATION", "MESH"];
const COMPARISONS: &[&str] =
    &["NONE", "NEVER", "LESS", "EQUAL", "LESS_EQUAL", "GREATER", "NOT_EQUAL", "GREATER_EQUAL", "ALWAYS"];
const ADDRESS_MODE: Syntax =
    Syntax::Choice("TEXTURE_ADDRESS_", 1, &["WRAP", "MIRROR", "CLAMP", "BORDER", "MIRROR_ONCE"]);
const BORDER_COLOR: Syntax = Syntax::Choice(
    "STATIC_BORDER_COLOR_",
    0,
    &["TRANSPARENT_BLACK", "OPAQUE_BLACK", "OPAQUE_WHITE", "OPAQUE_BLACK_UINT", "OPAQUE_WHITE_UINT"],
);

pub const COMPARING_FILTER: u32 = 0x80;
pub const REDUCTIONS: &[(&str, u32)] =
    &[("COMPARISON_", COMPARING_FILTER), ("MINIMUM_", 0x100), ("MAXIMUM_", 0x180), ("", 0)];
pub const FILTERS: &[(&str, u32)] = &[
    ("MIN_MAG_MIP_POINT", 0x00),
    ("MIN_MAG_POINT_MIP_LINEAR", 0x01),
    ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x04),
    ("MIN_POINT_MAG_MIP_LINEAR", 0x05),
    ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
    ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
    ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
    ("MIN_MAG_MIP_LINEAR", 0x15),
    ("ANISOTROPIC", 0x55),
];

pub const DESCRIPTORS_VOLATILE: u32 = 0x1;
pub const DATA_STATIC: u32 = 0x8;
pub const ANY_DATA_FLAG: u32 = 0xE;
const RANGE_FLAGS: &[(&str, u32)] = &[
    ("DATA_VOLATILE", 0x2),
    ("DATA_STATIC_WHILE_SET_AT_EXECUTE", 0x4),
    ("DATA_STATIC", DATA_STATIC),
    ("DESCRIPTORS_VOLATILE", DESCRIPTORS_VOLATILE),
    ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
];
const DATA_FLAGS: &[(&str, u32)] = RANGE_FLAGS.split_at(3).0;

pub const LOCAL: u32 = 0x80;
/// The flag that denies a classic stage is 1 shifted by the stage's visibility.
const ROOT_FLAG_NAMES: &[(&str, u32)] = &[
    ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
    ("DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2),
    ("DENY_HULL_SHADER_ROOT_ACCESS", 0x4),
    ("DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8),
    ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10),
    ("DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20),
    ("ALLOW_STREAM_OUTPUT", 0x40),
    ("LOCAL_ROOT_SIGNATURE", LOCAL),
    ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100),
    ("DENY_MESH_SHADER_ROOT_ACCESS", 0x200),
    ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
    ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
];
