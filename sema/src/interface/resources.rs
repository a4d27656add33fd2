//! Lists what the application provides: resources, constant buffers, push and specialization constants.
//!
//! Resources are listed in the order in which DXC hands out Vulkan bindings: `$Globals` where its
//! first member stands, and a `cbuffer` after the resources inside it.

use config::Descriptor;
use frontend::ast::{Annotation, Modifiers, Register};
use frontend::{Diagnostic, Span};
use rustc_hash::FxHashMap;
use stdlib::{Class, Family, RESOURCES, ResourceKind, Stage};

use super::describer::Describer;
use super::packing::{Packer, Rules};
use super::wiring::{Handles, Uniform};
use super::{HandleType, LayoutId, Origin, Resource, ResourceId, Specialization, VulkanResource};
use crate::{ExprKind, Global, GlobalId, ResourceType, Role, Storage, Type, TypeKind, Variable};

/// The most handles that the structs in one variable may hold, since each becomes a resource.
const MOST_MEMBERS: u32 = 1 << 16;

/// The attributes that put a buffer in the shader binding table of a ray-tracing pipeline.
const SHADER_RECORDS: [&str; 2] = ["vk::shader_record_ext", "vk::shader_record_nv"];

const CLASSES: [Class; 4] = [Class::Srv, Class::Uav, Class::Cbv, Class::Sampler];

/// The variable whose structs are being taken apart, and the handles met in it so far.
struct Holder<'a> {
    variable: &'a Variable,
    total: u32,
    seen: u32,
    seen_by_class: [u32; 4],
}

impl<'a> Describer<'a> {
    /// Gives [`super::Description::uniforms`] and [`super::Description::blocks`].
    pub(super) fn uniforms(
        &mut self,
    ) -> (FxHashMap<GlobalId, Uniform>, FxHashMap<ResourceId, Vec<GlobalId>>) {
        let program = self.program;
        // For each buffer, the members that take room in it, and the last of all its members.
        let mut buffers = FxHashMap::<Option<GlobalId>, (Vec<GlobalId>, GlobalId)>::default();
        for (id, global) in program.globals.iter() {
            if let Some(buffer) = self.buffer_of(global) {
                let (members, last) = buffers.entry(buffer).or_insert((Vec::new(), id));
                let ty = global.variable.ty;
                members.extend((ty != Type::STRING && !program.types.is_only_resources(ty)).then_some(id));
                *last = id;
            }
        }
        let (mut uniforms, mut blocks) = (FxHashMap::default(), FxHashMap::default());
        for (id, global) in program.globals.iter() {
            let Some(buffer) = self.buffer_of(global) else {
                uniforms.extend(self.vulkan_constant(global).map(|uniform| (id, uniform)));
                continue;
            };
            uniforms.insert(
                id,
                Uniform::Bound { numbers: None, handles: self.handles(&global.variable, buffer.is_some()) },
            );
            let (members, last) = &buffers[&buffer];
            if members.first().is_some_and(|&first| id == if buffer.is_some() { *last } else { first }) {
                blocks.insert(self.buffer(buffer, members), members.clone());
            }
        }
        for (&block, members) in &blocks {
            for (index, member) in (0..).zip(members) {
                if let Some(Uniform::Bound { numbers, .. }) = uniforms.get_mut(member) {
                    *numbers = Some((block, Some(index)));
                }
            }
        }
        (uniforms, blocks)
    }

    /// If `global` is an ordinary uniform, the buffer that it is declared in.
    fn buffer_of(&self, global: &Global) -> Option<Option<GlobalId>> {
        match global.storage {
            Storage::Uniform { buffer }
                if !self.is_push_constant(&global.variable) && !self.is_shader_record(&global.variable) =>
            {
                Some(buffer)
            }
            _ => None,
        }
    }

    fn is_push_constant(&self, variable: &Variable) -> bool {
        self.program.attribute(variable.attributes, "vk::push_constant").is_some()
    }

    fn is_shader_record(&self, variable: &Variable) -> bool {
        SHADER_RECORDS.iter().any(|name| self.program.attribute(variable.attributes, name).is_some())
    }

    /// The uniform for a global that only Vulkan has a place for, outside all descriptors.
    fn vulkan_constant(&mut self, global: &Global) -> Option<Uniform> {
        match global.storage {
            Storage::Specialization => self.specialization(global),
            Storage::Uniform { .. } => self.unbound_block(&global.variable),
            _ => None,
        }
    }

    fn specialization(&mut self, Global { variable, initializer, .. }: &Global) -> Option<Uniform> {
        let id = self.integer(variable.attributes, "vk::constant_id", 0)?;
        let value = initializer.as_ref().map(|initializer| initializer.body.exprs[initializer.value].kind);
        let (Some(numeric), Some(ExprKind::Constant(default))) = (variable.ty.numeric(), value) else {
            self.error(variable.span, "a specialization constant must be a scalar with a constant default");
            return None;
        };
        let name = self.program.symbols.text(variable.name).into();
        let specialization = Specialization { name, id, scalar: numeric.scalar, default };
        Some(Uniform::Specialization(self.interface.specializations.push(specialization)))
    }

    /// Push constants, or a shader record.
    fn unbound_block(&mut self, variable: &Variable) -> Option<Uniform> {
        let (program, rules) = (self.program, Rules::structured(self.options));
        let wrapper =
            program.types.resource(variable.ty).filter(|resource| resource.kind.class == Class::Cbv);
        let ty = wrapper.map_or(variable.ty, |resource| resource.element);
        if program.types.record(ty).is_none_or(|record| record.role != Role::Struct || record.holds_resources)
        {
            self.error(variable.span, "push constants and shader records must be a struct without resources");
            return None;
        }
        let is_pushed = self.is_push_constant(variable);
        if is_pushed
            && let Some(other) = self.interface.resources.values().find(|other| other.vulkan.is_push_constant)
        {
            let error =
                Diagnostic::error(variable.span, "a shader can have only one block of push constants");
            self.diagnostics.push(error.note(other.span, "the first block"));
        }
        let layout =
            Packer { program, layouts: &mut self.interface.layouts, rules }.pack(ty, variable.order).layout;
        let mut resource = self.declared(variable, block_handle(Class::Cbv, layout));
        if is_pushed && resource.vulkan.binding.is_some() {
            self.error(variable.span, "push constants cannot have a `vk::binding`");
        }
        resource.vulkan.is_push_constant = is_pushed;
        let id = self.interface.resources.push(resource);
        Some(match wrapper {
            Some(_) => Uniform::Bound { numbers: None, handles: Handles::Resource(id) },
            None => Uniform::Bound { numbers: Some((id, None)), handles: Handles::None },
        })
    }

    fn buffer(&mut self, buffer: Option<GlobalId>, members: &[GlobalId]) -> ResourceId {
        let program = self.program;
        let resource = if let Some(Global { variable, storage, .. }) = buffer.map(|id| &program.globals[id]) {
            let class =
                if *storage == (Storage::Buffer { is_tbuffer: true }) { Class::Srv } else { Class::Cbv };
            let rules = if self.is_shader_record(variable) {
                Rules::structured(self.options)
            } else {
                Rules::constant(self.options, class)
            };
            let layout = self.block(Some(program.symbols.text(variable.name)), rules, members);
            self.declared(variable, block_handle(class, layout))
        } else {
            for variable in members.iter().map(|&member| &program.globals[member].variable) {
                if let Some(binding) = program.attribute(variable.attributes, "vk::binding")
                    && !program.types.holds_resources(variable.ty)
                {
                    self.error(
                        binding.span,
                        "this constant lies in $Globals, so it cannot have a `vk::binding`",
                    );
                }
            }
            let handle = block_handle(
                Class::Cbv,
                self.block(None, Rules::constant(self.options, Class::Cbv), members),
            );
            let span = program.globals[members[0]].variable.span;
            Resource { origin: Origin::Globals, ..unplaced("$Globals".into(), handle, span) }
        };
        self.interface.resources.push(Resource { is_block: true, ..resource })
    }

    fn handles(&mut self, variable: &Variable, is_in_buffer: bool) -> Handles {
        let types = &self.program.types;
        if !types.holds_resources(variable.ty) {
            return Handles::None;
        }
        // For Direct3D, a `cbuffer` holds resources as a struct does.
        let resource = types.resource(types.innermost(variable.ty));
        let is_split = if self.is_vulkan() { self.splits(variable.ty) } else { is_in_buffer };
        let Some(resource) = resource.filter(|_| !is_split) else {
            return self.take_apart(variable);
        };
        // DXC gives a subpass input no binding outside a pixel shader.
        let is_subpass = matches!(resource.kind.family, Family::Subpass { .. });
        let has_pixels = || self.interface.entry_points.values().any(|entry| entry.stage == Stage::Pixel);
        if !resource.kind.is_bound() || (is_subpass && !has_pixels()) {
            return Handles::None;
        }
        let handle = self.handle_type(resource, variable);
        let resource =
            Resource { dimensions: self.dimensions(variable.ty), ..self.declared(variable, handle) };
        Handles::Resource(self.interface.resources.push(resource))
    }

    /// Whether Vulkan is to have a binding for each element of `ty`.
    fn splits(&self, ty: Type) -> bool {
        self.options.vulkan.flatten_resource_arrays
            && matches!(self.program.types.kind(ty), TypeKind::Array(_, Some(_)))
    }

    fn take_apart(&mut self, variable: &Variable) -> Handles {
        let total = self.count_handles(variable.ty);
        if total > MOST_MEMBERS {
            self.error(variable.span, format!("this variable can hold at most {MOST_MEMBERS} resources"));
            return Handles::None;
        }
        let mut holder = Holder { variable, total, seen: 0, seen_by_class: [0; 4] };
        self.members(&mut holder, variable, variable.ty, self.program.symbols.text(variable.name).into())
    }

    fn handle_type(&mut self, resource: ResourceType, variable: &Variable) -> HandleType {
        self.interface.layouts.handle_type(self.program, self.options, resource, variable.modifiers)
    }

    fn dimensions(&self, mut ty: Type) -> Vec<Option<u32>> {
        let mut dimensions = Vec::new();
        while let TypeKind::Array(element, length) = self.program.types.kind(ty) {
            dimensions.push(length);
            ty = element;
        }
        dimensions
    }

    /// How many handles a `ty` holds. An array without a length counts as too many.
    fn count_handles(&self, ty: Type) -> u32 {
        let types = &self.program.types;
        match (types.kind(ty), types.record(ty)) {
            _ if !types.holds_resources(ty) => 0,
            (TypeKind::Array(element, length), _) => {
                self.count_handles(element).saturating_mul(length.unwrap_or(u32::MAX))
            }
            (_, Some(record)) if record.role == Role::Struct => {
                record.fields.iter().fold(0, |count, field| {
                    if count > MOST_MEMBERS {
                        count
                    } else {
                        count.saturating_add(self.count_handles(field.ty))
                    }
                })
            }
            _ => 1,
        }
    }

    /// Makes a resource of each one inside `ty`, a part of `field`. An array of resources stays
    /// one for Vulkan, but for Direct3D each element is a resource of its own.
    fn members(&mut self, holder: &mut Holder, field: &Variable, ty: Type, name: String) -> Handles {
        let (types, symbols) = (&self.program.types, &self.program.symbols);
        let resource =
            types.resource(if self.is_vulkan() && !self.splits(ty) { types.innermost(ty) } else { ty });
        match (resource, types.kind(ty)) {
            _ if !types.holds_resources(ty) => Handles::None,
            (Some(resource), _) if !resource.kind.is_bound() => Handles::None,
            (Some(resource), _) => {
                let mut member = unplaced(name, self.handle_type(resource, field), holder.variable.span);
                member.dimensions = self.dimensions(ty);
                member.set_coherence(holder.variable.modifiers | field.modifiers);
                self.place_member(holder, &mut member);
                Handles::Resource(self.interface.resources.push(member))
            }
            (_, TypeKind::Array(element, length)) => {
                let part = |index| {
                    let name =
                        if self.is_vulkan() { format!("{name}[{index}]") } else { format!("{name}.{index}") };
                    self.members(holder, field, element, name)
                };
                Handles::Parts((0..length.unwrap_or(0)).map(part).collect())
            }
            (_, TypeKind::Record(id)) => {
                let part = |field: &Variable| {
                    let inner = match symbols.text(field.name) {
                        "" => name.clone(),
                        inner => format!("{name}.{inner}"),
                    };
                    self.members(holder, field, field.ty, inner)
                };
                Handles::Parts(types.records[id].fields.iter().map(part).collect())
            }
            _ => Handles::None,
        }
    }

    /// Numbers a resource inside a struct, counting on from the variable's number: for Vulkan through all handles,
    /// and for Direct3D through those of the same class.
    fn place_member(&mut self, holder: &mut Holder, member: &mut Resource) {
        let (class, is_vulkan) = (member.handle.kind.class, self.is_vulkan());
        let before = if is_vulkan { holder.seen } else { holder.seen_by_class[class as usize] };
        let applies =
            |register: &Register| is_vulkan || register.slot.is_some_and(|slot| slot.0 == class.letter());
        let register = self.registers(holder.variable).find(applies);
        self.annotate(member, holder.variable, register);
        for number in
            [member.register.0.as_mut(), member.vulkan.binding.as_mut().map(|place| &mut place.binding)]
                .into_iter()
                .flatten()
        {
            *number = number.saturating_add(before);
        }
        member.origin = Origin::Member { position: holder.seen, total: holder.total };
        holder.seen += member.count().unwrap_or(1);
        holder.seen_by_class[class as usize] += 1;
    }

    /// The `register(…)` annotations that apply to this stage; those that name it come first.
    pub(super) fn registers(&self, variable: &Variable) -> impl Iterator<Item = Register> + use<'a> {
        let (program, prefix) = (self.program, self.options.profile.prefix());
        let all =
            program.annotations[variable.annotations].iter().filter_map(|annotation| match *annotation {
                Annotation::Register(register) => Some(register),
                _ => None,
            });
        let names_stage = move |register: &Register| {
            register.profile.is_some_and(|profile| program.symbols.text(profile.symbol).starts_with(prefix))
        };
        all.clone().filter(names_stage).chain(all.filter(|register| register.profile.is_none()))
    }

    /// The resource that `variable` declares.
    fn declared(&mut self, variable: &Variable, handle: HandleType) -> Resource {
        let name = self.program.symbols.text(variable.name);
        let own = handle.kind.class.letter();
        let is_own = |register: &Register| register.slot.is_none_or(|slot| slot.0 == own);
        let register = self.registers(variable).find(is_own).or_else(|| self.registers(variable).next());
        // Direct3D 9 had one register for a texture and its sampler, so each may use the other's letter.
        let is_sampling =
            matches!(handle.kind.family, Family::Texture(_) | Family::Sampler { .. }) && own != 'u';
        if let Some(Register { slot: Some((letter, _)), span, .. }) = register
            && letter != own
            && !(is_sampling && matches!(letter, 't' | 's'))
        {
            self.error(span, format!("`{name}` needs a `{own}` register, not a `{letter}` one"));
        }
        let mut resource = unplaced(name.into(), handle, variable.span);
        resource.set_coherence(variable.modifiers);
        self.annotate(&mut resource, variable, register);
        resource
    }

    fn annotate(&mut self, resource: &mut Resource, variable: &Variable, register: Option<Register>) {
        let slot = register.and_then(|register| register.slot);
        resource.register = (slot.map(|slot| slot.1), register.and_then(|register| register.space));
        let attributes = variable.attributes;
        let set = self.integer(attributes, "vk::binding", 1).or(self.options.default_space).unwrap_or(0);
        resource.vulkan = VulkanResource {
            binding: self.integer(attributes, "vk::binding", 0).map(|binding| Descriptor { set, binding }),
            counter_binding: self.integer(attributes, "vk::counter_binding", 0),
            register_class: CLASSES
                .into_iter()
                .find(|class| slot.is_some_and(|slot| slot.0 == class.letter())),
            is_push_constant: false,
            is_shader_record: self.is_shader_record(variable),
            is_combined_image_sampler: self
                .program
                .attribute(attributes, "vk::combinedimagesampler")
                .is_some(),
            input_attachment: self.integer(attributes, "vk::input_attachment_index", 0),
            image_format: self.text(attributes, "vk::image_format").map(|(format, _)| format.into()),
            decorations: self.program.inline_decorations(attributes),
            needs: super::SpirvNeeds::of(self.program, attributes),
        };
        let is_constant = resource.handle.kind.class == Class::Cbv;
        if resource.vulkan.is_shader_record && (resource.vulkan.binding.is_some() || !is_constant) {
            self.error(variable.span, "a shader record must be a constant buffer without a `vk::binding`");
        }
    }
}

fn block_handle(class: Class, layout: LayoutId) -> HandleType {
    let is_block = |kind: &&ResourceKind| kind.family == Family::Constant && kind.class == class;
    let kind = RESOURCES.iter().find(is_block).expect("cbuffers and tbuffers have a row");
    HandleType { kind, texel: None, norm: None, samples: 0, contents: Some(layout) }
}

fn unplaced(name: String, handle: HandleType, span: Span) -> Resource {
    Resource {
        name,
        handle,
        dimensions: Vec::new(),
        is_coherent: false,
        is_reorder_coherent: false,
        is_block: false,
        read_offsets: Vec::new(),
        origin: Origin::Declared,
        register: (None, None),
        vulkan: VulkanResource::default(),
        span,
        is_used: false,
        has_counter: false,
        place: None,
        counter_place: None,
    }
}

impl Resource {
    /// Records the coherence that `modifiers` ask for. `globallycoherent` includes `reordercoherent`.
    fn set_coherence(&mut self, modifiers: Modifiers) {
        self.is_coherent = modifiers.contains(Modifiers::GLOBALLYCOHERENT);
        self.is_reorder_coherent = !self.is_coherent && modifiers.contains(Modifiers::REORDERCOHERENT);
    }
}
