//! Gives each resource its register or descriptor, as DXC does.
//!
//! On every target the numbers that were asked for are taken first, and each of the rest gets the
//! lowest that is free. Direct3D counts each class of register apart, and only the resources that
//! are used. Vulkan counts all resources together.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use config::{Api, Descriptor, Options};
use frontend::Diagnostic;
use rustc_hash::FxHashMap;
use stdlib::{Class, Family};

use super::{Heaps, Interface, Layout, Origin, Resource, ResourceId, Use};

/// How many registers a space has, and so how many an array without a length takes at most.
const ALL: u64 = 1 << 32;

/// The most bytes in a Direct3D constant buffer.
const CONSTANT_BUFFER_SIZE: u32 = 1 << 16;

/// Fills in the places of resources, counters and heaps, given which are used.
pub fn bind(interface: &mut Interface, options: &Options) -> Result<(), Vec<Diagnostic>> {
    for used in &interface.uses {
        let resource = &mut interface.resources[used.resource];
        resource.is_used = true;
        resource.has_counter |= used.is_of_counter;
    }
    let errors = match options.target.capabilities().api {
        Api::Vulkan if options.vulkan.bind_registers.is_empty() => {
            bind_descriptors(interface, options);
            Vec::new()
        }
        Api::Vulkan => map_registers(interface, options),
        Api::Direct3d => bind_registers(interface, options),
    };
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// A set of numbers, as the starts and ends of runs that do not touch.
#[derive(Default)]
pub(super) struct Taken(BTreeMap<u64, u64>);

impl Taken {
    pub fn take(&mut self, first: u32, count: u64) {
        let (mut start, mut end) = (u64::from(first), u64::from(first) + count);
        while let Some((&other, &other_end)) = self.0.range(..=end).next_back().filter(|run| *run.1 >= start)
        {
            self.0.remove(&other);
            (start, end) = (start.min(other), end.max(other_end));
        }
        self.0.insert(start, end);
    }

    /// The start of the lowest `count` free numbers from `least` up.
    pub fn find(&self, least: u32, count: u64) -> Option<u32> {
        let mut first = u64::from(least);
        for (&start, &end) in &self.0 {
            if start >= first + count {
                break;
            }
            first = first.max(end);
        }
        first.try_into().ok()
    }

    /// Takes what [`Taken::find`] finds.
    pub fn take_next(&mut self, least: u32, count: u64) -> Option<u32> {
        self.find(least, count).inspect(|&first| self.take(first, count))
    }
}

/// When a resource gets its register, the earliest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Requested,
    Globals,
    Declared,
    Member { variable: usize, first_use_of_type: Reverse<usize>, first_use: usize },
    Tbuffer,
}

fn turns(interface: &Interface) -> FxHashMap<ResourceId, Turn> {
    let (mut turns, mut types) = (FxHashMap::default(), FxHashMap::default());
    for (first_use, &Use { resource: id, .. }) in interface.uses.iter().enumerate() {
        let Resource { handle, register, origin, .. } = interface.resources[id];
        turns.entry(id).or_insert_with(|| match origin {
            _ if register.0.is_some() => Turn::Requested,
            _ if (handle.kind.family, handle.kind.class) == (Family::Constant, Class::Srv) => Turn::Tbuffer,
            Origin::Globals => Turn::Globals,
            Origin::Declared => Turn::Declared,
            Origin::Member { position, .. } => Turn::Member {
                variable: id.index().saturating_sub(position as usize),
                first_use_of_type: Reverse(*types.entry(handle).or_insert(first_use)),
                first_use,
            },
        });
    }
    turns
}

fn bind_registers(interface: &mut Interface, options: &Options) -> Vec<Diagnostic> {
    let mut spaces = reserved_registers(interface, options);
    let turns = turns(interface);
    // A library hands out registers only under `-auto-binding-space`.
    let leaves_to_linker = interface.is_library && options.default_space.is_none();
    let mut used: Vec<_> = interface.resources.iter_mut().filter(|(_, resource)| resource.is_used).collect();
    tiny_sort::stable::sort_by_key(&mut used, |(id, _)| turns[id]);
    let mut used: Vec<_> = used.into_iter().map(|(_, resource)| resource).collect();
    let mut errors = Vec::new();
    for resource in &mut used {
        let (number, space) = resource.register;
        let is_in_first_space = number.is_some() || resource.origin == Origin::Globals;
        let set = space.or(options.default_space.filter(|_| !is_in_first_space)).unwrap_or(0);
        let taken = spaces.entry((resource.handle.kind.class, set)).or_default();
        let count = resource.count().map_or(ALL, u64::from);
        let fits = |&first: &u32| resource.count().is_none() || u64::from(first) + count <= ALL;
        match number.or_else(|| taken.find(0, count)).filter(fits) {
            _ if number.is_none() && leaves_to_linker => {}
            Some(binding) => {
                taken.take(binding, count);
                resource.place = Some(Descriptor { set, binding });
            }
            None => errors.push(error(resource, &format!("does not fit the registers left in space {set}"))),
        }
        if let Some(Layout::Struct { size, .. }) = resource.handle.contents.map(|id| &interface.layouts[id])
            && resource.handle.kind.class == Class::Cbv
            && *size > CONSTANT_BUFFER_SIZE
        {
            errors.push(error(
                resource,
                &format!("takes {size} bytes, but the limit is {CONSTANT_BUFFER_SIZE}"),
            ));
        }
    }
    tiny_sort::stable::sort_by_key(&mut used, |resource| (resource.handle.kind.class, resource.place));
    errors.extend(used.windows(2).filter_map(|pair| overlap(pair[0], pair[1])));
    errors
}

/// The registers, by class and space, that are taken before any used resource has one.
fn reserved_registers(interface: &Interface, options: &Options) -> FxHashMap<(Class, u32), Taken> {
    let mut spaces = FxHashMap::<_, Taken>::default();
    for resource in interface.resources.values().filter(|_| options.reserves_unused_registers) {
        if let (Some(first), space) = resource.register {
            let taken = spaces.entry((resource.handle.kind.class, space.unwrap_or(0))).or_default();
            taken.take(first, resource.count().map_or(ALL, u64::from));
        }
    }
    spaces
}

fn error(resource: &Resource, fault: &str) -> Diagnostic {
    Diagnostic::error(resource.span, format!("`{}` {fault}", resource.name))
}

/// The error for two resources that share a register, if they do. `second` must start no earlier than `first`.
fn overlap(first: &Resource, second: &Resource) -> Option<Diagnostic> {
    let (start, Descriptor { set, binding }, class) = (first.place?, second.place?, first.handle.kind.class);
    let overlaps = (class, start.set) == (second.handle.kind.class, set)
        && first.count().is_none_or(|count| binding - start.binding < count);
    overlaps.then(|| {
        let fault = format!("overlaps `{}` at register {}{binding}, space {set}", first.name, class.letter());
        error(second, &fault).note(first.span, format!("`{}` is declared here", first.name))
    })
}

/// The bindings that are taken in each of Vulkan's descriptor sets.
struct Sets<'a> {
    options: &'a Options,
    taken: FxHashMap<u32, Taken>,
    /// Whether each element of an array takes a binding number. DXC counts them so once any struct holds resources.
    counts_elements: bool,
}

impl Sets<'_> {
    fn count(&self, resource: &Resource) -> u64 {
        resource.count().filter(|_| self.counts_elements).unwrap_or(1).into()
    }

    fn take(&mut self, place: Descriptor, count: u64) -> Descriptor {
        self.taken.entry(place.set).or_default().take(place.binding, count);
        place
    }

    fn shift(&self, class: Class, set: u32) -> u32 {
        let shifts = || self.options.vulkan.shifts.iter().rev().filter(|shift| shift.class == class);
        let shift = shifts()
            .find(|shift| shift.space == Some(set))
            .or_else(|| shifts().find(|it| it.space.is_none()));
        shift.map_or(0, |shift| shift.amount)
    }

    fn set_of(&self, resource: &Resource) -> u32 {
        let set = resource.vulkan.binding.map(|place| place.set);
        set.or(resource.register.1).or(self.options.default_space).unwrap_or(0)
    }

    /// The place that an attribute, a register or a flag asks for.
    fn requested(&self, resource: &Resource) -> Option<Descriptor> {
        resource.vulkan.binding.or_else(|| {
            let (vulkan, set) = (&resource.vulkan, self.set_of(resource));
            let class = match vulkan.register_class.unwrap_or(resource.handle.kind.class) {
                Class::Sampler if vulkan.is_combined_image_sampler => Class::Srv,
                class => class,
            };
            Some(Descriptor { set, binding: resource.register.0?.wrapping_add(self.shift(class, set)) })
        })
    }

    /// Where the search for a free number for `resource` starts. DXC shifts only the kinds that it knows a letter for.
    fn floor(&self, resource: &Resource, set: u32) -> u32 {
        let kind = resource.handle.kind;
        let has_letter = match kind.family {
            _ if kind.has_sampler => false,
            Family::Constant => resource.is_block || kind.class == Class::Cbv,
            Family::Texture(shape) => !(shape.multisampled && kind.is_writable()),
            Family::Subpass { .. } | Family::AccelerationStructure => false,
            _ => true,
        };
        if has_letter && self.options.vulkan.auto_shift_bindings { self.shift(kind.class, set) } else { 0 }
    }

    fn next(&mut self, set: u32, least: u32, count: u64) -> Option<Descriptor> {
        let binding = self.taken.entry(set).or_default().take_next(least, count)?;
        Some(Descriptor { set, binding })
    }

    fn place_counter(&mut self, resource: &mut Resource) {
        if resource.counter_place.is_none() {
            resource.counter_place = self.next(self.set_of(resource), 0, 1);
        }
    }

    fn place_heaps(&mut self, interface: &mut Interface) {
        for (index, (heap, _, requested)) in requested_heaps(self.options).into_iter().enumerate() {
            if interface.uses_heaps.contains(heap) {
                interface.heaps[index] = requested.or_else(|| self.next(0, 0, 1));
            }
        }
    }
}

/// Each heap in the order of [`Interface::heaps`], with the word in its flag and the place that the flag asks for.
fn requested_heaps(Options { vulkan, .. }: &Options) -> [(Heaps, &'static str, Option<Descriptor>); 3] {
    [
        (Heaps::RESOURCES, "resource", vulkan.bind_resource_heap),
        (Heaps::SAMPLERS, "sampler", vulkan.bind_sampler_heap),
        (Heaps::COUNTERS, "counter", vulkan.bind_counter_heap),
    ]
}

impl Interface {
    /// For Vulkan, where one of the three heaps is.
    pub fn heap(&self, heap: Heaps) -> Option<Descriptor> {
        self.heaps[heap.bits().trailing_zeros() as usize]
    }
}

fn always_has_counter(resource: &Resource) -> bool {
    matches!(resource.handle.kind.family, Family::Append | Family::Consume)
}

fn with_descriptors(interface: &mut Interface) -> Vec<&mut Resource> {
    let all = interface.resources.iter_mut().map(|(_, resource)| resource);
    all.filter(|resource| resource.vulkan.has_descriptor()).collect()
}

fn bind_descriptors(interface: &mut Interface, options: &Options) {
    let mut resources = with_descriptors(interface);
    let counts_elements = resources.iter().any(|resource| matches!(resource.origin, Origin::Member { .. }));
    let mut sets = Sets { options, taken: FxHashMap::default(), counts_elements };
    for place in requested_heaps(options).into_iter().filter_map(|heap| heap.2) {
        sets.take(place, 1);
    }
    for resource in &mut resources {
        resource.place = sets.requested(resource).map(|place| sets.take(place, sets.count(resource)));
        let counter =
            resource.vulkan.counter_binding.filter(|_| resource.has_counter || always_has_counter(resource));
        resource.counter_place =
            counter.map(|binding| sets.take(Descriptor { set: sets.set_of(resource), binding }, 1));
    }
    // Where the current variable's members start.
    let mut run = None;
    for resource in &mut resources {
        let set = sets.set_of(resource);
        let floor = sets.floor(resource, set);
        resource.place = resource.place.or_else(|| match (resource.origin, options.vulkan.bind_globals) {
            (Origin::Globals, Some(Descriptor { set, binding })) => {
                Some(Descriptor { set, binding: binding.wrapping_add(sets.floor(resource, set)) })
            }
            (Origin::Member { position, total }, _) => {
                run = if position == 0 { sets.next(set, floor, total.into()) } else { run };
                run.map(|run| Descriptor { set, binding: run.binding.wrapping_add(position) })
            }
            _ => sets.next(set, floor, sets.count(resource)),
        });
        if always_has_counter(resource) {
            sets.place_counter(resource);
        }
    }
    for used in interface.uses.iter().filter(|used| used.is_of_counter) {
        sets.place_counter(&mut interface.resources[used.resource]);
    }
    sets.place_heaps(interface);
}

/// Places each resource where `-fvk-bind-register` says. Under that flag no number is chosen automatically.
fn map_registers(interface: &mut Interface, options: &Options) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for resource in with_descriptors(interface) {
        let (number, space) =
            (resource.register.0, resource.register.1.or(options.default_space).unwrap_or(0));
        let wanted = (resource.vulkan.register_class, number, space);
        let mappings = options.vulkan.bind_registers.iter();
        let mapping = mappings.rev().find(|it| (Some(it.class), Some(it.number), it.space) == wanted);
        let (place, fault) = match resource.origin {
            Origin::Globals => {
                (options.vulkan.bind_globals, "needs -fvk-bind-globals beside -fvk-bind-register")
            }
            _ => (mapping.map(|it| it.descriptor), "needs a register, and a -fvk-bind-register for it"),
        };
        resource.place = place;
        if place.is_none() {
            errors.push(error(resource, fault));
        } else if resource.has_counter {
            errors.push(error(resource, "has a counter, which -fvk-bind-register cannot place"));
        }
    }
    for (index, (heap, word, place)) in requested_heaps(options).into_iter().enumerate() {
        interface.heaps[index] = place;
        if place.is_none() && interface.uses_heaps.contains(heap) {
            let message = format!("the {word} heap needs -fvk-bind-{word}-heap beside -fvk-bind-register");
            let span = interface.entry_points.values().next().map(|entry| entry.span);
            errors.push(Diagnostic::error(span.unwrap_or_default(), message));
        }
    }
    errors
}
