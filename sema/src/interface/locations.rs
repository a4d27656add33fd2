//! Gives a Vulkan location to each varying that is not a built-in.
//!
//! Among the inputs, and among the outputs, either all have `vk::location` or none does. In that
//! case `SV_TargetN` is location N, and the rest follow one another in the order of declaration. Under
//! `-pack-optimized` they share locations, as DXC packs them.

use frontend::Diagnostic;
use stdlib::{Form, Ports, Stage, SystemValue};

use super::bind::Taken;
use super::describer::EntryDescriber;
use super::varyings::Source;
use super::{Direction, InlineDecoration, Varying, VaryingId};

/// The 32-bit components in one location.
const COMPONENTS: u8 = 4;

impl Varying {
    /// How many locations the varying takes, and how many components of each.
    fn footprint(&self) -> (u32, u8) {
        let (vectors, width) = match self.numeric.form {
            Form::Matrix(rows @ 2.., columns @ 2..) => (rows, columns),
            form => (1, form.count()),
        };
        let components = width * self.component_size();
        let each = u32::from(vectors) * u32::from(components.div_ceil(COMPONENTS));
        (each * self.length.unwrap_or(1), components.min(COMPONENTS))
    }

    /// How many of a location's components one scalar takes.
    fn component_size(&self) -> u8 {
        if self.numeric.scalar.bits() == 64 { 2 } else { 1 }
    }

    /// Whether `vk::ext_decorate` makes it a built-in.
    pub fn is_inline_builtin(&self) -> bool {
        self.decorations.iter().any(|decoration| decoration.number == InlineDecoration::BUILT_IN)
    }

    /// Whether the varying is a built-in at `port`. Some system values are one only where the rasteriser reads or
    /// writes them.
    fn is_builtin(&self, port: Ports) -> bool {
        let rasterised = Ports::VERTEX_OUT
            | Ports::DOMAIN_OUT
            | Ports::GEOMETRY_OUT
            | Ports::MESH_PRIMITIVE_OUT
            | Ports::PIXEL_IN;
        match self.system_value {
            None | Some(SystemValue::Target) => self.builtin.is_some() || self.is_inline_builtin(),
            Some(SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex) => {
                rasterised.contains(port)
            }
            Some(SystemValue::IsFrontFace) => port == Ports::PIXEL_IN,
            Some(_) => true,
        }
    }
}

impl EntryDescriber<'_, '_> {
    pub(super) fn assign_locations(&mut self, sources: &[Source]) {
        if self.options.target.capabilities().has_signatures {
            return;
        }
        for ((_, varying), source) in self.entry.varyings.iter_mut().zip(sources) {
            varying.label = varying.label(source);
        }
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for ((id, varying), source) in self.entry.varyings.iter().zip(sources) {
            let is_output = match varying.direction {
                Direction::PatchConstant => self.entry.stage != Stage::Domain,
                direction => direction == Direction::Output,
            };
            if !varying.is_builtin(source.port) {
                if is_output { &mut outputs } else { &mut inputs }.push((id, source));
            }
        }
        // A hull shader's outputs and a domain shader's inputs may be declared in different orders.
        self.locate(inputs, self.entry.stage == Stage::Domain);
        self.locate(outputs, self.entry.stage == Stage::Hull);
    }

    fn locate(&mut self, mut varyings: Vec<(VaryingId, &Source)>, is_sorted: bool) {
        for &(id, source) in &varyings {
            let attributes = source.variable.attributes;
            let given = self.integer(attributes, "vk::location", 0);
            let varying = &mut self.entry.varyings[id];
            varying.location =
                InlineDecoration::take(&mut varying.decorations, InlineDecoration::LOCATION).or(given);
            let component = InlineDecoration::take(&mut varying.decorations, InlineDecoration::COMPONENT);
            varying.component = component.map_or(0, |component| component.min(COMPONENTS.into()) as u8);
        }
        let all = &mut self.entry.varyings;
        let first = |has: bool| varyings.iter().find(|(id, _)| all[*id].location.is_some() == has);
        if let (Some((_, with)), Some((_, without))) = (first(true), first(false)) {
            let error = Diagnostic::error(
                without.variable.span,
                "this needs a `vk::location`, since others have one",
            );
            return self.shared.diagnostics.push(error.note(with.variable.span, "this has one"));
        }
        let options = self.shared.options;
        // The application matches a vertex shader's inputs and a pixel shader's outputs, so they stay apart.
        let is_between_stages = |&(_, source): &(VaryingId, &Source)| {
            !(Ports::VERTEX_IN | Ports::PIXEL_OUT).contains(source.port)
        };
        if options.pack_optimized
            && !options.vulkan.alphabetical_locations
            && first(true).is_none()
            && varyings.iter().all(is_between_stages)
        {
            tiny_sort::stable::sort_by_key(&mut varyings, |&(_, source)| {
                !Ports::PATCH_CONSTANTS.contains(source.port)
            });
            let mut filled = Vec::new();
            return varyings.iter().for_each(|&(id, _)| pack(&mut all[id], &mut filled));
        }
        if is_sorted || options.vulkan.alphabetical_locations {
            tiny_sort::stable::sort_by(&mut varyings, |a, b| all[a.0].label.cmp(&all[b.0].label));
        }
        tiny_sort::stable::sort_by_key(&mut varyings, |&(id, _)| {
            all[id].system_value != Some(SystemValue::Target)
        });
        let mut taken = [Taken::default(), Taken::default()];
        for (id, source) in varyings {
            let varying = &mut all[id];
            let fault = place(varying, source.port, &mut taken);
            self.shared.diagnostics.extend(fault.map(|fault| Diagnostic::error(source.variable.span, fault)));
        }
    }
}

/// Puts `varying` into the first locations that have room for it. `filled` counts the components taken in each.
fn pack(varying: &mut Varying, filled: &mut Vec<u8>) {
    let (locations, components) = varying.footprint();
    let locations = locations as usize;
    let start =
        |run: &[u8]| run.iter().max().map_or(0, |taken| taken.next_multiple_of(varying.component_size()));
    let room =
        filled.windows(locations).map(start).enumerate().find(|&(_, start)| start + components <= COMPONENTS);
    let (location, component) = room.unwrap_or((filled.len(), 0));
    filled.resize(filled.len().max(location + locations), 0);
    filled[location..][..locations].fill(component + components);
    (varying.location, varying.component) = (Some(location as u32), component);
}

/// Takes the varying's locations, from the set for its blend index, or says why it cannot.
fn place(varying: &mut Varying, port: Ports, taken: &mut [Taken; 2]) -> Option<String> {
    let taken = match varying.blend_index {
        // It shares the location that it asks for.
        None if varying.component != 0 && varying.location.is_some() => return None,
        None => &mut taken[0],
        Some(index @ ..2) if port == Ports::PIXEL_OUT && varying.location == Some(0) => {
            &mut taken[index as usize]
        }
        Some(_) => {
            return Some("`vk::index` is 0 or 1, on a pixel shader's output at `vk::location(0)`".into());
        }
    };
    let target = varying.indices.first().filter(|_| varying.system_value == Some(SystemValue::Target));
    let requested = varying.location.or(target.copied());
    varying.location = taken.take_next(requested.unwrap_or(0), varying.footprint().0.into());
    let refused = requested.filter(|_| varying.location != requested)?;
    Some(format!("location {refused} overlaps those of another varying"))
}
