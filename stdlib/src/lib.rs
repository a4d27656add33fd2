//! What HLSL gives for free, as `const` tables: scalar types, resource types and their members,
//! intrinsics, system values, and the primitive operations that they all come down to.
//!
//! Nothing here runs at start-up, and nothing here knows of a later phase.

mod attributes;
mod barrier;
mod function;
mod intrinsics;
mod lookup;
mod methods;
mod names;
mod numeric;
mod op;
mod op_row;
mod predefined;
mod resource;
mod stage;
mod system_value;
mod vulkan;

pub use attributes::{ATTRIBUTES, AttributeKind, AttributeRow, SUBOBJECTS};
pub use barrier::{BarrierMemory, BarrierSemantics};
pub use function::{Action, Forms, Function, Parameter, Receivers, Scalars, Ty};
pub use intrinsics::INTRINSICS;
pub use lookup::{intrinsics_named, methods_named};
pub use methods::METHODS;
pub use names::{NAMESPACES, is_builtin, is_type_name};
pub use numeric::{Form, MatrixOrder, Numeric, Scalar};
pub use op::Op;
pub use op_row::{Effect, Slot};
pub use predefined::{CONSTANTS, ENUMS, HEAPS, STRUCTS, WORK_GRAPH_TYPES};
pub use resource::{Class, Dimension, Family, QueryFlags, RESOURCES, ResourceKind, Shape, Topology};
pub use stage::{ShaderModel, Stage, Stages};
pub use system_value::{Components, Ports, SemanticRules, SystemValue};
pub use vulkan::{PointerAction, VULKAN_TEMPLATES, VulkanTemplate};
