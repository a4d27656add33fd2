//! The module's `dx.*` metadata: versions, resources, signatures and the entry points' properties.

use codegen::ir::interface::{EntryPoint, Interface, PayloadAccess};
use stdlib::{Class, Family, Scalar, ShaderModel, Stage};

use super::flags::Flags;
use super::manifest::{Entry, Manifest};
use super::passed::{Vectors, memory_type};
use super::resources::{self, Kind, Range};
use super::signature::{DIRECTIONS, Element};
use super::stage::Codes;
use crate::llvm::{MetadataId, Module, Type, Value};

pub const PRODUCER: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

/// An operand of a node, which may be null.
type NodeOperand = Option<MetadataId>;

/// Gives the name and the symbol that a resource is listed with.
pub type ResourceSymbols<'a> = &'a dyn Fn(&mut Module, &Range) -> (String, Value);

/// The tags of an entry point's properties.
#[derive(Clone, Copy)]
pub enum Property {
    Flags = 0,
    Geometry = 1,
    Domain = 2,
    Hull = 3,
    Threads = 4,
    BindingSpace = 5,
    PayloadSize = 6,
    AttributeSize = 7,
    Stage = 8,
    Mesh = 9,
    Amplification = 10,
    WaveSize = 11,
    RootSignature = 12,
    WaveSizeRange = 23,
}

/// Adds the metadata to a module that defines or declares the manifest's functions.
pub fn write(module: &mut Module, shader: &Manifest, symbols: ResourceSymbols) {
    let mut writer = ManifestWriter { module, shader, symbols };
    let minor = shader.model.0.into();
    let identity = [writer.string(PRODUCER)];
    let model = [writer.string(shader.profile.prefix()), writer.i32(6), writer.i32(minor)];
    let resources = writer.resources();
    let entries = match shader.main() {
        Some(entry) => vec![writer.entry(entry, resources, shader.flags)],
        None => writer.library_entries(resources),
    };
    let named = [
        ("llvm.ident", writer.node(&identity)),
        ("dx.version", writer.numbers(&[1, minor])),
        ("dx.valver", writer.numbers(&[1, shader.validator()])),
        ("dx.shaderModel", writer.node(&model)),
        ("dx.resources", resources),
        ("dx.viewIdState", shader.main().and_then(|entry| writer.dependencies(entry))),
    ];
    module.named_metadata.extend(named.into_iter().filter_map(|(name, node)| Some((name, vec![node?]))));
    module.named_metadata.push(("dx.entryPoints", entries.into_iter().flatten().collect()));
}

/// Adds which stages may read and write each member of the `[raypayload]` structs.
pub fn write_payload_access(module: &mut Module, interface: &Interface) {
    const STRUCTS: u32 = 0;
    const ACCESS: u32 = 0;
    if interface.qualified_payloads.is_empty() || !interface.is_library {
        return;
    }
    let mut fields = vec![Some(module.metadata_i32(STRUCTS))];
    for payload in &interface.qualified_payloads {
        let ty = memory_type(module, &interface.layouts, payload.layout, Vectors::Native);
        let instance = module.undef(ty);
        let member = |&access| {
            let pair = [ACCESS, access_mask(access)].map(|number| Some(module.metadata_i32(number)));
            Some(module.metadata_node(&pair))
        };
        let members: Vec<_> = payload.members.iter().map(member).collect();
        fields.extend([module.metadata_value(instance), module.metadata_node(&members)].map(Some));
    }
    let node = module.metadata_node(&fields);
    module.named_metadata.push(("dx.dxrPayloadAnnotations", vec![node]));
}

/// A payload member's access qualifiers as a mask: four bits for each stage, of which bit 0 is `read` and bit 1
/// `write`.
fn access_mask(PayloadAccess { readers, writers }: PayloadAccess) -> u32 {
    let stages = [Stage::RayGeneration, Stage::ClosestHit, Stage::Miss, Stage::AnyHit];
    let bits = |stage| u32::from(readers.has(stage)) | u32::from(writers.has(stage)) << 1;
    stages.into_iter().rev().fold(0, |mask, stage| mask << 4 | bits(stage))
}

struct ManifestWriter<'a> {
    module: &'a mut Module,
    shader: &'a Manifest,
    symbols: ResourceSymbols<'a>,
}

impl ManifestWriter<'_> {
    fn value(&mut self, value: Value) -> NodeOperand {
        Some(self.module.metadata_value(value))
    }

    fn scalar(&mut self, ty: Type, bits: impl Into<u64>) -> NodeOperand {
        let value = self.module.scalar(ty, bits.into());
        self.value(value)
    }

    fn i32(&mut self, number: u32) -> NodeOperand {
        self.scalar(Type::I32, number)
    }

    fn string(&mut self, text: &str) -> NodeOperand {
        Some(self.module.metadata_string(text))
    }

    /// A metadata node of these fields, or null if there are none.
    fn node(&mut self, fields: &[NodeOperand]) -> NodeOperand {
        fields.iter().any(Option::is_some).then(|| self.module.metadata_node(fields))
    }

    fn numbers(&mut self, numbers: &[u32]) -> NodeOperand {
        let fields: Vec<_> = numbers.iter().map(|&number| self.i32(number)).collect();
        self.node(&fields)
    }

    /// A list of tags, each followed by its number. Those whose number is 0 are left out.
    fn tags(&mut self, pairs: &[[u32; 2]]) -> Vec<NodeOperand> {
        pairs.iter().filter(|[_, number]| *number != 0).flatten().map(|&it| self.i32(it)).collect()
    }

    fn function(&mut self, symbol: &str) -> NodeOperand {
        self.value(Value::Function(self.module.find_function(symbol)?))
    }

    /// A node that holds one constant array.
    fn array(&mut self, element: Type, numbers: &[impl Into<u64> + Copy]) -> NodeOperand {
        let ty = self.module.array_type(element, numbers.len() as u32);
        let members: Vec<_> =
            numbers.iter().map(|&number| self.module.scalar(element, number.into())).collect();
        let array = self.module.aggregate(ty, &members);
        let field = self.value(array);
        self.node(&[field])
    }

    /// The records of `dx.entryPoints` in a library: a nameless one for the library as a whole, then its entry points
    /// by name.
    fn library_entries(&mut self, resources: NodeOperand) -> Vec<NodeOperand> {
        let shader = self.shader;
        let space =
            Vec::from_iter(shader.default_space.map(|it| (Property::BindingSpace, self.numbers(&[it]))));
        let whole = [None, self.string(""), None, resources, self.properties(shader.flags, space)];
        let mut entries: Vec<_> = shader.entries.iter().collect();
        tiny_sort::stable::sort_by_key(&mut entries, |entry| &entry.symbol);
        let mut nodes = vec![self.node(&whole)];
        nodes.extend(entries.into_iter().map(|entry| self.entry(entry, None, Flags::empty())));
        nodes
    }

    fn entry(&mut self, entry: &Entry, resources: NodeOperand, mut flags: Flags) -> NodeOperand {
        let point = self.shader.point(entry);
        flags.set(Flags::EARLY_DEPTH_STENCIL, point.execution.early_depth_stencil);
        let mut fields =
            vec![self.function(&entry.symbol), self.string(&entry.symbol), self.signatures(entry), resources];
        let is_library = self.shader.interface.is_library;
        let mut properties =
            Vec::from_iter(is_library.then(|| (Property::Stage, self.i32(point.stage as u32))));
        properties.extend(self.stage_properties(entry, point));
        properties.extend(point.execution.wave_size.map(|sizes| match self.shader.model {
            ShaderModel(8..) => (Property::WaveSizeRange, self.numbers(&sizes)),
            _ => (Property::WaveSize, self.numbers(&sizes[..1])),
        }));
        if is_library {
            properties.push((Property::BindingSpace, self.numbers(&[0])));
            properties.extend(
                entry.root_signature.iter().map(|it| (Property::RootSignature, self.array(Type::I8, &it.0))),
            );
        }
        fields.push(self.properties(flags, properties));
        self.node(&fields)
    }

    fn resources(&mut self) -> NodeOperand {
        let lists = [Class::Srv, Class::Uav, Class::Cbv, Class::Sampler].map(|class| {
            let records: Vec<_> =
                self.shader.resources.list(class).iter().map(|range| self.resource(range)).collect();
            self.node(&records)
        });
        self.node(&lists)
    }

    fn resource(&mut self, range: &Range) -> NodeOperand {
        const TEXEL_TYPE: u32 = 0;
        const STRIDE: u32 = 1;
        const FEEDBACK: u32 = 2;
        const ATOMIC64: u32 = 3;
        const REORDER_COHERENT: u32 = 4;
        let interface = &self.shader.interface;
        let (resource, registers) = (&interface.resources[range.resource], range.registers);
        let handle = resource.handle;
        let (kind, size) = (Kind::of(handle), resources::contents_size(handle, &interface.layouts));

        let (name, symbol) = (self.symbols)(self.module, range);
        let mut fields = vec![self.i32(range.id), self.value(symbol), self.string(&name)];
        fields.extend(
            [registers.space, registers.first, range.count.unwrap_or(u32::MAX)].map(|it| self.i32(it)),
        );
        match registers.class {
            Class::Srv => fields.extend([self.i32(kind as u32), self.i32(handle.samples)]),
            Class::Uav => {
                let traits = [resource.is_coherent, resource.has_counter, handle.kind.rasterizer_ordered];
                fields.push(self.i32(kind as u32));
                fields.extend(traits.map(|has_it| self.scalar(Type::I1, has_it)));
            }
            Class::Cbv => fields.push(self.i32(size)),
            Class::Sampler => {
                fields.push(self.i32((handle.kind.family == Family::Sampler { comparison: true }).into()))
            }
        }
        if kind.is_feedback() {
            fields.push(self.numbers(&[FEEDBACK, handle.samples]));
            return self.node(&fields);
        }
        let mut tags = self.tags(&[
            [TEXEL_TYPE, resources::texel_type(handle).map_or(0, |(code, _)| code.into())],
            [STRIDE, if kind == Kind::StructuredBuffer { size } else { 0 }],
            [ATOMIC64, self.shader.atomic64.contains(&range.resource).into()],
        ]);
        if resource.is_reorder_coherent && registers.class == Class::Uav {
            tags.extend([self.i32(REORDER_COHERENT), self.scalar(Type::I1, true)]);
        }
        fields.push(self.node(&tags));
        self.node(&fields)
    }

    fn signatures(&mut self, entry: &Entry) -> NodeOperand {
        let signatures = DIRECTIONS.map(|direction| {
            let elements = (0..).zip(&entry.signatures[direction].elements);
            let records: Vec<_> = elements.map(|(id, element)| self.element(id, element)).collect();
            self.node(&records)
        });
        self.node(&signatures)
    }

    fn element(&mut self, id: u32, element: &Element) -> NodeOperand {
        const STREAM: u32 = 0;
        const INDEXED: u32 = 2;
        const USED: u32 = 3;
        const BOOL: u8 = 1;
        let component =
            if element.scalar == Scalar::Bool { BOOL } else { resources::component_type(element.scalar).0 };
        let (row, column) = element.place.map_or((u32::MAX, u32::MAX), |place| (place.row, place.column));
        let tags = self.tags(&[
            [STREAM, element.stream],
            [INDEXED, element.indexed.into()],
            [USED, element.used.into()],
        ]);
        let fields = [
            self.i32(id),
            self.string(&element.name),
            self.scalar(Type::I8, component),
            self.scalar(Type::I8, element.semantic_kind()),
            self.numbers(&element.indices),
            self.scalar(Type::I8, element.interpolation as u8),
            self.i32(element.rows()),
            self.scalar(Type::I8, element.columns),
            self.i32(row),
            self.scalar(Type::I8, column),
            self.node(&tags),
        ];
        self.node(&fields)
    }

    fn dependencies(&mut self, entry: &Entry) -> NodeOperand {
        let words = entry.dependencies.serialize();
        if words.iter().all(|&word| word == 0) { None } else { self.array(Type::I32, &words) }
    }

    /// A list of tags and their values, which starts with the flags if there are any.
    fn properties(&mut self, flags: Flags, others: Vec<(Property, NodeOperand)>) -> NodeOperand {
        let flags = (!flags.is_empty()).then(|| (Property::Flags, self.scalar(Type::I64, flags.bits())));
        let all = flags.into_iter().chain(others);
        let fields: Vec<_> = all.flat_map(|(tag, value)| [self.i32(tag as u32), value]).collect();
        self.node(&fields)
    }

    /// The properties that hold the attributes of the entry point's own stage.
    fn stage_properties(&mut self, entry: &Entry, point: &EntryPoint) -> Vec<(Property, NodeOperand)> {
        let execution = &point.execution;
        let Codes {
            input_primitive,
            topology,
            stream_mask,
            input_points,
            domain,
            partitioning,
            tessellator_output,
            mesh_topology,
        } = Codes::of(execution);
        let outputs = execution.output_control_points;
        match point.stage {
            Stage::Geometry => {
                let state =
                    [input_primitive, execution.max_vertices, stream_mask, topology, execution.instances];
                vec![(Property::Geometry, self.numbers(&state))]
            }
            Stage::Domain => vec![(Property::Domain, self.numbers(&[domain, input_points]))],
            Stage::Hull => {
                let mut fields = vec![entry.patch_symbol.as_ref().and_then(|symbol| self.function(symbol))];
                fields.extend(
                    [input_points, outputs, domain, partitioning, tessellator_output].map(|it| self.i32(it)),
                );
                fields.push(self.scalar(Type::F32, execution.max_tess_factor.unwrap_or(64.0).to_bits()));
                vec![(Property::Hull, self.node(&fields))]
            }
            Stage::Compute => vec![(Property::Threads, self.numbers(&execution.threads))],
            Stage::Mesh => {
                let mut fields = vec![self.numbers(&execution.threads)];
                let counts =
                    [execution.max_vertices, execution.max_primitives, mesh_topology, entry.payload_bytes];
                fields.extend(counts.map(|it| self.i32(it)));
                vec![(Property::Mesh, self.node(&fields))]
            }
            Stage::Amplification => {
                let fields = [self.numbers(&execution.threads), self.i32(entry.payload_bytes)];
                vec![(Property::Amplification, self.node(&fields))]
            }
            Stage::AnyHit | Stage::ClosestHit => vec![
                (Property::PayloadSize, self.i32(entry.payload_bytes)),
                (Property::AttributeSize, self.i32(entry.attribute_bytes)),
            ],
            Stage::Miss | Stage::Callable => vec![(Property::PayloadSize, self.i32(entry.payload_bytes))],
            Stage::Vertex | Stage::Pixel | Stage::RayGeneration | Stage::Intersection => Vec::new(),
        }
    }
}
