//! The parameters that only a mesh shader has: its payload, and its arrays of outputs.

use frontend::ast::Modifiers;
use stdlib::{Form, Ports, Stage, Topology};

use super::varyings::{Site, Walker};
use super::wiring::WiredParameter;
use super::{MeshOutput, Purpose};
use crate::{Type, TypeKind, Variable};

/// The most vertices, and the most primitives, that one group can output.
const MOST_OUTPUTS: u32 = 256;

/// The modifier of each array of outputs, as it is spelt, and the port of its varyings.
const ARRAYS: [(Modifiers, &str, Option<Ports>); 3] = [
    (Modifiers::VERTICES, "vertices", Some(Ports::MESH_VERTEX_OUT)),
    (Modifiers::PRIMITIVES, "primitives", Some(Ports::MESH_PRIMITIVE_OUT)),
    (Modifiers::INDICES, "indices", None),
];

impl<'a> Walker<'a, '_, '_> {
    /// Describes a mesh shader's payload or array of outputs. `None` unless `variable` has one of their modifiers.
    pub(super) fn mesh_parameter(&mut self, variable: &'a Variable) -> Option<WiredParameter> {
        let array = ARRAYS.into_iter().find(|row| variable.modifiers.contains(row.0));
        let (modifier, word) = array.map_or((Modifiers::PAYLOAD, "payload"), |row| (row.0, row.1));
        if !variable.modifiers.contains(modifier) {
            return None;
        }
        if self.describer.entry.stage != Stage::Mesh {
            self.describer.error(variable.span, format!("only a mesh shader has a `{word}` parameter"));
        } else if self.mesh_modifiers.contains(modifier) {
            self.describer.error(variable.span, format!("a mesh shader has only one `{word}` parameter"));
        }
        self.mesh_modifiers |= modifier;
        let Some((.., port)) = array else {
            return Some(self.describer.passed(variable, Purpose::MeshPayload));
        };
        let index = self.describer.entry.mesh_outputs.len();
        match self.mesh_array(variable, port) {
            Ok(output) => self.describer.entry.mesh_outputs.push(output),
            Err(fault) => self.describer.error(variable.span, format!("`{word}` {fault}")),
        }
        Some(WiredParameter::MeshOutput(index))
    }

    /// Describes one of a mesh shader's arrays of outputs. An `Err` completes a sentence whose subject is the array.
    fn mesh_array(&mut self, variable: &'a Variable, port: Option<Ports>) -> Result<MeshOutput, String> {
        let TypeKind::Array(element, Some(length @ ..=MOST_OUTPUTS)) =
            self.describer.program.types.kind(variable.ty)
        else {
            return Err(format!("must be an array of at most {MOST_OUTPUTS} elements"));
        };
        if variable.modifiers.contains(Modifiers::IN) {
            return Err("must be an `out` parameter".into());
        }
        let execution = &mut self.describer.entry.execution;
        let most = if port == Some(Ports::MESH_VERTEX_OUT) {
            &mut execution.max_vertices
        } else {
            &mut execution.max_primitives
        };
        let earlier = std::mem::replace(most, length);
        if earlier != 0 && earlier != length {
            return Err(format!("must have {earlier} elements: `indices` and `primitives` are equally long"));
        }
        match port {
            Some(port) => {
                let site = Site { port, vertices: Some(length), stream: 0 };
                Ok(MeshOutput::Varyings(self.root(variable, element, site)))
            }
            None => check_indices(element, execution.mesh_topology).map(|()| MeshOutput::Indices),
        }
    }

    pub(super) fn require_mesh_outputs(&mut self) {
        let (entry, is_vulkan) = (&self.describer.entry, self.describer.is_vulkan());
        let (span, has) = (entry.span, |modifier| self.mesh_modifiers.contains(modifier));
        // Direct3D allows a mesh shader that outputs nothing.
        let is_silent = !is_vulkan && entry.mesh_outputs.is_empty();
        if entry.stage == Stage::Mesh && !is_silent && !has(Modifiers::VERTICES | Modifiers::INDICES) {
            self.describer
                .error(span, "a mesh shader needs an `out vertices` and an `out indices` parameter");
        }
    }
}

fn check_indices(element: Type, topology: Option<Topology>) -> Result<(), String> {
    let (corners, wanted) = match topology {
        Some(Topology::Points) => (1, "uint"),
        Some(Topology::Lines) => (2, "uint2"),
        _ => (3, "uint3"),
    };
    let fits = |numeric: stdlib::Numeric| {
        numeric.scalar.is_integer() && numeric.scalar.bits() == 32 && numeric.form == Form::wide(corners)
    };
    if element.numeric().is_some_and(fits) {
        Ok(())
    } else {
        Err(format!("must be an array of `{wanted}` for this topology"))
    }
}
