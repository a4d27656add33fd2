//! `[clipplanes]`, which gives a vertex shader an `SV_ClipDistance` output for each plane.

use stdlib::{Ports, SystemValue};

use super::Direction;
use super::varyings::{Site, Walker};
use super::wiring::{ClipPlane, Wiring};
use crate::{AttributeValue, FunctionId, Type};

impl Walker<'_, '_, '_> {
    /// Adds the outputs after those that `function` declares.
    pub(super) fn clip_planes(&mut self, function: FunctionId, port: Ports) -> Vec<ClipPlane> {
        let program = self.describer.program;
        let attribute = program.attribute(program.functions[function].result.attributes, "clipplanes");
        let Some(attribute) = attribute.filter(|_| port == Ports::VERTEX_OUT) else { return Vec::new() };
        let mut outputs =
            self.describer.entry.varyings.values().filter(|it| it.direction == Direction::Output);
        if !outputs.any(|output| output.system_value == Some(SystemValue::Position)) {
            self.describer.error(attribute.span, "`clipplanes` needs an `SV_Position` output");
        }
        let site = Site { port, vertices: None, stream: 0 };
        let planes = program.attribute_values[attribute.values].iter().filter_map(|value| {
            let &AttributeValue::Plane(plane) = value else { return None };
            match self.root(&program.globals[plane].variable, Type::FLOAT, site) {
                Wiring::Varying(distance) => Some(ClipPlane { plane, distance }),
                Wiring::Fields(_) => None,
            }
        });
        planes.collect()
    }
}
