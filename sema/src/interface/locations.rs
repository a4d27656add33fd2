//! Gives a Vulkan location to each varying that is not a built-in.
//!
//! Among the inputs, and among the outputs, either all have `vk::location` or none does. In that
//! case `SV_TargetN` is location N, and the rest follow one another in the order of declaration.

use frontend::Diagnostic;
use stdlib::{Form, Ports, Stage, SystemValue};

use super::bind::Taken;
use super::describer::EntryDescriber;
use super::varyings::Source;
use super::{Direction, Varying, VaryingId};

impl Varying {
    fn location_count(&self) -> u64 {
        let (vectors, width) = match self.numeric.form {
            Form::Matrix(rows @ 2.., columns @ 2..) => (rows, columns),
            form => (1, form.count()),
        };
        let each = (u32::from(width) * self.numeric.scalar.bytes()).div_ceil(16);
        u64::from(each) * u64::from(vectors) * u64::from(self.length.unwrap_or(1))
    }

    /// Some system values are built in only where the rasteriser reads or writes them.
    fn is_builtin(&self, port: Ports) -> bool {
        let rasterised = Ports::VERTEX_OUT | Ports::DOMAIN_OUT | Ports::GEOMETRY_OUT | Ports::PIXEL_IN;
        match self.system_value {
            None | Some(SystemValue::Target) => self.builtin.is_some(),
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
        let is_hull = self.entry.stage == Stage::Hull;
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for ((id, varying), source) in self.entry.varyings.iter().zip(sources) {
            let is_output =
                varying.direction == Direction::Output || (is_hull && varying.direction != Direction::Input);
            if !varying.is_builtin(source.port) {
                if is_output { &mut outputs } else { &mut inputs }.push((id, source));
            }
        }
        // A hull shader's outputs and a domain shader's inputs may be declared in different orders.
        self.locate(inputs, self.entry.stage == Stage::Domain);
        self.locate(outputs, is_hull);
    }

    fn locate(&mut self, mut varyings: Vec<(VaryingId, &Source)>, is_sorted: bool) {
        for &(id, source) in &varyings {
            let attributes = source.variable.attributes;
            self.entry.varyings[id].location = self.integer(attributes, "vk::location", 0);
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
        if is_sorted || self.shared.options.vulkan.alphabetical_locations {
            varyings.sort_by_cached_key(|&(id, source)| all[id].label(source));
        }
        varyings.sort_by_key(|&(id, _)| all[id].system_value != Some(SystemValue::Target));
        let mut taken = [Taken::default(), Taken::default()];
        for (id, source) in varyings {
            let varying = &mut all[id];
            let fault = place(varying, source.port, &mut taken);
            self.shared.diagnostics.extend(fault.map(|fault| Diagnostic::error(source.variable.span, fault)));
        }
    }
}

/// Takes the varying's locations, from the set for its blend index, or says why it cannot.
fn place(varying: &mut Varying, port: Ports, taken: &mut [Taken; 2]) -> Option<String> {
    let taken = match varying.blend_index {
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
    varying.location = taken.take_next(requested.unwrap_or(0), varying.location_count());
    let refused = requested.filter(|_| varying.location != requested)?;
    Some(format!("location {refused} overlaps those of another varying"))
}
