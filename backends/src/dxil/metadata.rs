//! The module's `dx.*` metadata: versions, resources, signatures and the entry point's properties.

use codegen::ir::interface::{HandleType, Resource};
use stdlib::{Class, Family, Scalar, ShaderModel, Stage};

use super::Description;
use super::body::Functions;
use super::resources::{self, Kind, Range};
use super::signature::{DIRECTIONS, Element};
use super::stage::Codes;
use crate::llvm::{MetadataId, Module, Type, TypeKind, Value};

/// The version of the validator whose formats and rules we follow. It covers shader models 6.0 to 6.8.
const VALIDATOR_VERSION: [u32; 2] = [1, 8];

/// An operand of a node, which may be null.
type Field = Option<MetadataId>;

pub fn write(module: &mut Module, shader: &Description, functions: &Functions) {
    let mut writer = Writer { module, shader };
    let minor = shader.model.0.into();
    let identity = [writer.string(concat!("hlslc ", env!("CARGO_PKG_VERSION")))];
    let model = [writer.string(shader.entry.stage.prefix()), writer.i32(6), writer.i32(minor)];
    let resources = writer.resources();
    let entry = [
        writer.value(Value::Function(functions.entry)),
        writer.string(&shader.entry.name),
        writer.signatures(),
        resources,
        writer.properties(functions),
    ];
    let named = [
        ("llvm.ident", writer.node(&identity)),
        ("dx.version", writer.numbers(&[1, minor])),
        ("dx.valver", writer.numbers(&VALIDATOR_VERSION)),
        ("dx.shaderModel", writer.node(&model)),
        ("dx.resources", resources),
        ("dx.viewIdState", writer.dependencies()),
        ("dx.entryPoints", writer.node(&entry)),
    ];
    module.named_metadata.extend(named.into_iter().filter_map(|(name, node)| Some((name, vec![node?]))));
}

struct Writer<'a> {
    module: &'a mut Module,
    shader: &'a Description,
}

impl Writer<'_> {
    fn value(&mut self, value: Value) -> Field {
        Some(self.module.metadata_value(value))
    }

    fn scalar(&mut self, ty: Type, bits: impl Into<u64>) -> Field {
        let value = self.module.scalar(ty, bits.into());
        self.value(value)
    }

    fn i32(&mut self, number: u32) -> Field {
        self.scalar(Type::I32, number)
    }

    fn string(&mut self, text: &str) -> Field {
        Some(self.module.metadata_string(text))
    }

    /// A node, or null if it would hold nothing.
    fn node(&mut self, fields: &[Field]) -> Field {
        fields.iter().any(Option::is_some).then(|| self.module.metadata_node(fields))
    }

    fn numbers(&mut self, numbers: &[u32]) -> Field {
        let fields: Vec<_> = numbers.iter().map(|&number| self.i32(number)).collect();
        self.node(&fields)
    }

    /// A list of tags, each followed by its number. Those whose number is 0 are left out.
    fn tagged(&mut self, pairs: &[[u32; 2]]) -> Field {
        self.numbers(&pairs.iter().filter(|[_, number]| *number != 0).flatten().copied().collect::<Vec<_>>())
    }

    fn resources(&mut self) -> Field {
        let lists = [Class::Srv, Class::Uav, Class::Cbv, Class::Sampler].map(|class| {
            let records: Vec<_> =
                self.shader.resources.list(class).iter().map(|range| self.resource(range)).collect();
            self.node(&records)
        });
        self.node(&lists)
    }

    fn resource(&mut self, range: &Range) -> Field {
        const TEXEL_TYPE: u32 = 0;
        const STRIDE: u32 = 1;
        const FEEDBACK: u32 = 2;
        const ATOMIC64: u32 = 3;
        let interface = &self.shader.interface;
        let (resource, registers) = (&interface.resources[range.resource], range.registers);
        let handle = resource.handle;
        let (kind, size) = (Kind::of(handle), resources::contents_size(handle, &interface.layouts));

        let mut fields = vec![self.i32(range.id), self.symbol(resource, range, size), self.string("")];
        fields.extend(
            [registers.space, registers.first, registers.count().unwrap_or(u32::MAX)].map(|it| self.i32(it)),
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
        fields.push(self.tagged(&[
            [TEXEL_TYPE, resources::texel_type(handle).map_or(0, |(code, _)| code.into())],
            [STRIDE, if kind == Kind::StructuredBuffer { size } else { 0 }],
            [ATOMIC64, self.shader.atomic64.contains(&range.resource).into()],
        ]));
        self.node(&fields)
    }

    /// A resource's symbol: an undefined pointer, of which only the type matters. That is a struct whose
    /// first field is the texel or has the size of the contents, inside an array if the resource is one.
    fn symbol(&mut self, resource: &Resource, range: &Range, size: u32) -> Field {
        let HandleType { kind, texel, .. } = resource.handle;
        let (name, field) = match texel {
            Some(texel) => {
                let (component, width) = (component(texel.scalar), texel.form.count().into());
                let vector = self.module.intern_type(TypeKind::Vector(component, width));
                (format!("class.{}<{texel}>", kind.name), if width == 1 { component } else { vector })
            }
            None if size > 0 => {
                (format!("class.{}.{size}", kind.name), self.module.array_type(Type::I32, size.div_ceil(4)))
            }
            None => (format!("struct.{}", kind.name), Type::I32),
        };
        let mut ty = self.module.struct_type(&name, &[field]);
        if !resource.dimensions.is_empty() {
            ty = self.module.array_type(ty, range.registers.count().unwrap_or(0));
        }
        let pointer = self.module.pointer_type(ty, 0);
        let symbol = self.module.undef(pointer);
        self.value(symbol)
    }

    fn signatures(&mut self) -> Field {
        let signatures = DIRECTIONS.map(|direction| {
            let elements = (0..).zip(&self.shader.signatures[direction].elements);
            let records: Vec<_> = elements.map(|(id, element)| self.element(id, element)).collect();
            self.node(&records)
        });
        self.node(&signatures)
    }

    fn element(&mut self, id: u32, element: &Element) -> Field {
        const STREAM: u32 = 0;
        const INDEXED: u32 = 2;
        const USED: u32 = 3;
        let (row, column) = element.place.map_or((u32::MAX, u32::MAX), |place| (place.row, place.column));
        let fields = [
            self.i32(id),
            self.string(&element.name),
            self.scalar(Type::I8, resources::component_type(element.scalar).0),
            self.scalar(Type::I8, element.semantic_kind()),
            self.numbers(&element.indices),
            self.scalar(Type::I8, element.interpolation as u8),
            self.i32(element.rows()),
            self.scalar(Type::I8, element.columns),
            self.i32(row),
            self.scalar(Type::I8, column),
            self.tagged(&[
                [STREAM, element.stream],
                [INDEXED, element.indexed.into()],
                [USED, element.used.into()],
            ]),
        ];
        self.node(&fields)
    }

    fn dependencies(&mut self) -> Field {
        let words = self.shader.dependencies.serialize();
        if words.iter().all(|&word| word == 0) {
            return None;
        }
        let ty = self.module.array_type(Type::I32, words.len() as u32);
        let words: Vec<_> = words.into_iter().map(|word| self.module.i32(word)).collect();
        let array = self.module.aggregate(ty, &words);
        let field = self.value(array);
        self.node(&[field])
    }

    fn properties(&mut self, functions: &Functions) -> Field {
        const FLAGS: u32 = 0;
        const WAVE_SIZE: u32 = 11;
        const WAVE_SIZE_RANGE: u32 = 23;
        let mut properties = Vec::new();
        if !self.shader.flags.is_empty() {
            properties.push((FLAGS, self.scalar(Type::I64, self.shader.flags.bits())));
        }
        properties.extend(self.stage_state(functions));
        properties.extend(self.shader.entry.execution.wave_size.map(|sizes| match self.shader.model {
            ShaderModel(8..) => (WAVE_SIZE_RANGE, self.numbers(&sizes)),
            _ => (WAVE_SIZE, self.numbers(&sizes[..1])),
        }));
        let fields: Vec<_> = properties.into_iter().flat_map(|(tag, value)| [self.i32(tag), value]).collect();
        self.node(&fields)
    }

    /// The tag and value of the property that holds the stage's own attributes.
    fn stage_state(&mut self, functions: &Functions) -> Option<(u32, Field)> {
        let execution = &self.shader.entry.execution;
        let Codes {
            input_primitive,
            topology,
            stream_mask,
            input_points,
            domain,
            partitioning,
            tessellator_output,
        } = Codes::of(execution);
        let outputs = execution.output_control_points;
        Some(match self.shader.entry.stage {
            Stage::Geometry => (
                1,
                self.numbers(&[
                    input_primitive,
                    execution.max_vertices,
                    stream_mask,
                    topology,
                    execution.instances,
                ]),
            ),
            Stage::Domain => (2, self.numbers(&[domain, input_points])),
            Stage::Hull => {
                let mut fields = vec![self.value(Value::Function(functions.patch_constants?))];
                fields.extend(
                    [input_points, outputs, domain, partitioning, tessellator_output].map(|it| self.i32(it)),
                );
                fields.push(self.scalar(Type::F32, execution.max_tess_factor.unwrap_or(64.0).to_bits()));
                (3, self.node(&fields))
            }
            Stage::Compute => (4, self.numbers(&execution.threads)),
            _ => return None,
        })
    }
}

fn component(scalar: Scalar) -> Type {
    match (scalar.is_float(), if scalar.is_min_precision() { 16 } else { scalar.bits() }) {
        (true, 16) => Type::F16,
        (true, 32) => Type::F32,
        (true, _) => Type::F64,
        (false, 16) => Type::I16,
        (false, 32) => Type::I32,
        (false, _) => Type::I64,
    }
}
