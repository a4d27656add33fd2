//! Reads the records of `dx.entryPoints`: signatures, and the attributes of each stage.

use codegen::ir::Span;
use stdlib::{Form, Numeric, Stage};

use super::read_types::TypeReader;
use crate::dxil::flags::Flags;
use crate::dxil::metadata::Property;
use crate::llvm::{NodeOutline, Read};
use crate::reflection::{Direct3dEntryInfo, Direct3dParameterInfo, EntryInfo, ParameterInfo};

const MALFORMED: &str = "its list of entry points is malformed";

/// One record of `dx.entryPoints`. A library's first has no function, and speaks for the whole library.
pub struct EntryRecord<'a> {
    function: NodeOutline<'a>,
    name: NodeOutline<'a>,
    signatures: NodeOutline<'a>,
    pub resources: NodeOutline<'a>,
    properties: NodeOutline<'a>,
}

/// The stage that has this number in DXIL.
pub fn stage(number: u32) -> Option<Stage> {
    Stage::ALL.into_iter().find(|&stage| stage as u32 == number)
}

/// Converts a container's feature bits to `D3D_SHADER_REQUIRES_…` bits. They differ only in the bit for early depth
/// tests.
pub fn requires(features: u64, tests_depth_early: bool) -> u64 {
    const EARLY_DEPTH_STENCIL: u64 = 2;
    features & !EARLY_DEPTH_STENCIL | if tests_depth_early { EARLY_DEPTH_STENCIL } else { 0 }
}

impl<'a> EntryRecord<'a> {
    fn property(&self, tag: Property) -> Read<Option<NodeOutline<'a>>> {
        self.properties.tagged(tag as u32)
    }

    pub fn read(record: NodeOutline<'a>) -> Read<Self> {
        let [function, name, signatures, resources, properties] = record.fields()?;
        Ok(EntryRecord { function, name, signatures, resources, properties })
    }

    pub fn flags(&self) -> Read<Flags> {
        Ok(Flags::from_bits_retain(self.property(Property::Flags)?.map_or(Ok(0), NodeOutline::bits)?))
    }

    pub fn symbol(&self) -> Option<&'a str> {
        self.function.symbol()
    }

    /// Turns the record into reflection. `stage` is the profile's; in a library, each entry point states its own.
    pub fn describe(&self, stage: Option<Stage>, types: &TypeReader) -> Read<EntryInfo> {
        let (name, flags) = (self.name.text()?, self.flags()?);
        let features = flags.features().map(|(bit, _)| 1 << bit).sum();
        let mut direct3d = self.attributes()?;
        direct3d.symbol.clone_from(&name);
        direct3d.requires = requires(features, flags.contains(Flags::EARLY_DEPTH_STENCIL));
        let mut signatures = self.signatures.items()?.into_iter();
        let mut next_signature = || {
            let elements = signatures.next().map_or(Ok(Vec::new()), NodeOutline::items)?;
            elements
                .into_iter()
                .map(|element| parameter(element, direct3d.domain, types))
                .collect::<Read<_>>()
        };
        Ok(EntryInfo {
            name,
            stage: stage.or(self.properties.tagged_number(Property::Stage as u32)?.and_then(self::stage)),
            thread_group_size: self.threads()?,
            inputs: next_signature()?,
            outputs: next_signature()?,
            patch_constants: next_signature()?,
            direct3d: Some(direct3d),
        })
    }

    fn threads(&self) -> Read<Option<[u32; 3]>> {
        let threads = match self.property(Property::Mesh)?.or(self.property(Property::Amplification)?) {
            Some(state) => Some(state.fields::<1>()?[0]),
            None => self.property(Property::Threads)?,
        };
        threads.map(NodeOutline::numbers).transpose()
    }

    fn attributes(&self) -> Read<Direct3dEntryInfo> {
        /// The `D3D_PRIMITIVE` of a patch is this plus its number of control points.
        const BEFORE_PATCHES: u32 = 7;
        let none = Direct3dEntryInfo::default();
        Ok(if let Some(state) = self.property(Property::Geometry)? {
            let [input_primitive, max_vertices, _streams, output_topology, instances] = state.numbers()?;
            Direct3dEntryInfo { input_primitive, max_vertices, output_topology, instances, ..none }
        } else if let Some(state) = self.property(Property::Domain)? {
            let [domain, control_points] = state.numbers()?;
            Direct3dEntryInfo { domain, control_points, ..none }
        } else if let Some(state) = self.property(Property::Hull)? {
            let [_patch_function, inputs, outputs, domain, partitioning, primitive] = state.fields()?;
            Direct3dEntryInfo {
                input_primitive: inputs.number()?.saturating_add(BEFORE_PATCHES),
                control_points: outputs.number()?,
                domain: domain.number()?,
                partitioning: partitioning.number()?,
                tessellator_output: primitive.number()?,
                ..none
            }
        } else {
            none
        })
    }
}

fn parameter(element: NodeOutline, domain: u32, types: &TypeReader) -> Read<ParameterInfo> {
    const STREAM: u32 = 0;
    const USED: u32 = 3;
    const SAMPLE_INDEX: u32 = 12;
    /// The modes `LinearSample` and `LinearNoperspectiveSample`.
    const PER_SAMPLE: [u32; 2] = [6, 7];
    let [_id, name, component, kind, indices, interpolation, rows, columns, row, column, tags] =
        element.fields()?;
    let register = Some(row.number()?).filter(|&row| row != u32::MAX);
    let (width @ 1..=4, column @ ..4) = (columns.number()?, register.map_or(Ok(0), |_| column.number())?)
    else {
        return Err(MALFORMED);
    };
    let kind = kind.number()?;
    Ok(ParameterInfo {
        semantic: name.text()?,
        indices: indices.items()?.into_iter().map(NodeOutline::number).collect::<Read<_>>()?,
        is_system_value: kind != 0,
        ty: Numeric::new(types.component(component.number()?)?.0, Form::wide(width as u8)),
        length: Some(rows.number()?).filter(|&rows| rows > 1),
        vertices: None,
        stream: tags.tagged_number(STREAM)?.unwrap_or(0),
        location: None,
        direct3d: Some(Direct3dParameterInfo {
            system_value: system_value(kind, domain),
            register,
            mask: ((1 << width) - 1) << column,
            used_mask: (tags.tagged_number(USED)?.unwrap_or(0) as u8) << column,
            is_per_sample: kind == SAMPLE_INDEX || PER_SAMPLE.contains(&interpolation.number()?),
        }),
        span: Span::NONE,
    })
}

/// The `D3D_NAME` of one of DXIL's `SemanticKind`s, in a shader with this `D3D_TESSELLATOR_DOMAIN`.
fn system_value(kind: u32, domain: u32) -> u32 {
    const ISOLINE: u32 = 1;
    const TRIANGLE: u32 = 2;
    const QUAD: u32 = 3;
    match (kind, domain) {
        (1, _) => 6,          // SV_VertexID
        (2, _) => 8,          // SV_InstanceID
        (3, _) => 1,          // SV_Position
        (4, _) => 4,          // SV_RenderTargetArrayIndex
        (5, _) => 5,          // SV_ViewportArrayIndex
        (6, _) => 2,          // SV_ClipDistance
        (7, _) => 3,          // SV_CullDistance
        (10, _) => 7,         // SV_PrimitiveID
        (12, _) => 10,        // SV_SampleIndex
        (13, _) => 9,         // SV_IsFrontFace
        (14, _) => 66,        // SV_Coverage
        (15, _) => 70,        // SV_InnerCoverage
        (16, _) => 64,        // SV_Target
        (17, _) => 65,        // SV_Depth
        (18, _) => 68,        // SV_DepthLessEqual
        (19, _) => 67,        // SV_DepthGreaterEqual
        (20, _) => 69,        // SV_StencilRef
        (25, ISOLINE) => 15,  // SV_TessFactor
        (25, TRIANGLE) => 13, // SV_TessFactor
        (25, QUAD) => 11,     // SV_TessFactor
        (26, TRIANGLE) => 14, // SV_InsideTessFactor
        (26, QUAD) => 12,     // SV_InsideTessFactor
        (28, _) => 23,        // SV_Barycentrics
        (29, _) => 24,        // SV_ShadingRate
        (30, _) => 25,        // SV_CullPrimitive
        _ => 0,
    }
}
