//! What a shader asks of the program that runs it: its bindings, buffer layouts, inputs and outputs.
//!
//! [`Shader::reflect`](crate::Shader::reflect) describes a shader that has just been compiled, for any target.
//! [`read`] describes a DXIL container, whichever compiler made it.
//!
//! ```
//! use hlslc::{MemoryFiles, Options, reflection};
//!
//! let source = "Texture2D sky : register(t3); float4 main() : SV_Target { return sky[uint2(0, 0)]; }";
//! let output = hlslc::compile("sky.hlsl", source, &Options::from_args(["-T", "ps_6_0"])?, &MemoryFiles::default());
//! let container = output.shader.ok_or("the shader has errors")?.bytes();
//!
//! let sky = &reflection::read(&container)?.resources[0];
//! assert_eq!((sky.name.as_str(), sky.kind.name, sky.slot.binding), ("sky", "Texture2D", Some(3)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod json;
mod lines;

pub use backends::dxil::reflect::{Container, ContainerPart, Pdb};
pub use backends::reflection::{
    BitFieldInfo, ConstantInfo, ContainerInfo, Direct3dEntryInfo, Direct3dParameterInfo, EntryInfo,
    MemberInfo, ParameterInfo, Reflection, ResourceInfo, SlotInfo, StructInfo, TypeInfo,
};
pub(crate) use lines::lines;
pub use sema::Norm;
pub use stdlib::{
    Class, Dimension, Family, Form, MatrixOrder, Numeric, ResourceKind, Scalar, ShaderModel, Shape, Stage,
};

/// Reads a DXIL container, or the file that `-Fre` writes. An `Err` says why `bytes` cannot be read.
///
/// A container lists only the resources that are used. If its reflection was stripped, they have no names or types.
pub fn read(bytes: &[u8]) -> Result<Reflection, String> {
    backends::dxil::reflect::read(bytes).map_err(String::from)
}

/// The JSON that `docs/reflection.md` describes.
pub fn to_json(reflection: &Reflection) -> String {
    format!("{:#}\n", json::document(reflection).root)
}
