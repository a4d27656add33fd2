//! A compiled shader, whichever back end made it.

use std::fmt;

use backends::{amdgpu, dxil, spirv};
use codegen::ir::Module;
use config::Target;
use frontend::listing::{ListedLine, render};
use frontend::{Diagnostic, Sources, Span};
use sema::interface::Interface;

use crate::reflection::{self, Reflection};

const CONTAINER_MAGIC: [u8; 4] = *b"DXBC";
const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

/// A compiled shader. Each form of it is made when it is asked for.
pub struct Shader {
    code: TargetCode,
    interface: Interface,
}

enum TargetCode {
    Dxil(Box<dxil::Shader>),
    Spirv(Box<spirv::SpirvModule>),
    Amdgpu(amdgpu::Shader),
    /// A container that holds only a root signature.
    RootSignature(Vec<u8>),
}

impl Shader {
    pub(crate) fn emit(
        module: Module,
        options: &config::Options,
        sources: &Sources,
    ) -> Result<Self, Vec<Diagnostic>> {
        let code = match options.target {
            Target::Dxil => TargetCode::Dxil(dxil::emit(&module, options, sources).into()),
            Target::Spirv => {
                let code = spirv::emit(&module, options, sources);
                let errors = spirv::check_output(&code, options);
                if !errors.is_empty() {
                    return Err(errors);
                }
                TargetCode::Spirv(code.into())
            }
            Target::Amdgpu(chip) => TargetCode::Amdgpu(amdgpu::emit(&module, options, chip)),
        };
        Ok(Self { code, interface: module.interface })
    }

    /// Compiles a root signature alone. `text` is that of the macro that `-E` names, if it is defined.
    pub(crate) fn of_root_signature(
        text: Option<(String, Span)>,
        options: &config::Options,
    ) -> Result<Self, Vec<Diagnostic>> {
        let Some((text, span)) = text else {
            let message = format!("the macro `{}` that -E names is not defined", options.entry);
            return Err(vec![Diagnostic::error(Span::NONE, message)]);
        };
        let code = TargetCode::RootSignature(dxil::emit_root_signature(&text, span, options)?);
        Ok(Self { code, interface: Interface::default() })
    }

    /// What a driver loads: a signed DXIL container, or a SPIR-V module in little-endian words. For AMDGPU
    /// it is the listing.
    pub fn bytes(&self) -> Vec<u8> {
        match &self.code {
            TargetCode::Dxil(code) => code.bytes(),
            TargetCode::Spirv(code) => code.bytes(),
            TargetCode::Amdgpu(_) => self.listing().into_bytes(),
            TargetCode::RootSignature(container) => container.clone(),
        }
    }

    /// The code as text.
    pub fn listing(&self) -> String {
        render(&self.lines())
    }

    pub(crate) fn lines(&self) -> Vec<ListedLine> {
        match &self.code {
            TargetCode::Dxil(code) => code.lines(),
            TargetCode::Spirv(code) => code.lines(),
            TargetCode::Amdgpu(code) => code.lines(),
            TargetCode::RootSignature(container) => dxil::list(container).expect("we wrote it"),
        }
    }

    /// Its bindings, buffer layouts, inputs and outputs.
    pub fn reflect(&self) -> Reflection {
        backends::reflection::describe(&self.interface)
    }

    /// [`Shader::reflect`] as JSON, which `docs/reflection.md` describes.
    pub fn reflection(&self) -> String {
        reflection::to_json(&self.reflect())
    }

    /// What `-Fre` writes: a DXIL container's reflection, even if the container is to lack it.
    pub fn reflection_part(&self) -> Option<Vec<u8>> {
        self.dxil().map(dxil::Shader::reflection_part)
    }

    /// What `-Fsh` writes: a DXIL container's `HASH` part.
    pub fn hash(&self) -> Option<Vec<u8>> {
        self.dxil().map(dxil::Shader::hash)
    }

    /// What `-Fd` writes: the PDB of a DXIL shader that was compiled with `-Zi` or `-Zs`.
    pub fn pdb(&self) -> Option<Vec<u8>> {
        self.dxil()?.pdb()
    }

    /// The name by which tools will look for that PDB.
    pub fn pdb_name(&self) -> Option<String> {
        self.dxil()?.pdb_name()
    }

    /// What `-Frs` writes: a container of a DXIL shader's root signature, if it has one.
    pub fn root_signature(&self) -> Option<Vec<u8>> {
        self.dxil()?.root_signature()
    }

    fn dxil(&self) -> Option<&dxil::Shader> {
        if let TargetCode::Dxil(code) = &self.code { Some(code) } else { None }
    }
}

/// Whether a file that starts with `magic` is a DXIL container or a SPIR-V module.
#[cfg(feature = "cli")]
pub(crate) fn is_compiled(magic: &[u8; 4]) -> bool {
    [CONTAINER_MAGIC, SPIRV_MAGIC].contains(magic)
}

/// The code of a DXIL container or SPIR-V module as text, or the reason why `bytes` cannot be read as one.
pub fn disassemble(bytes: &[u8]) -> Result<String, String> {
    match bytes.first_chunk() {
        Some(&CONTAINER_MAGIC) => Ok(render(&dxil::list(bytes)?)),
        Some(&SPIRV_MAGIC) => spirv::disassemble(bytes),
        _ => Err("it is neither a DXIL container nor a SPIR-V module".into()),
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.interface.entry_points.values().map(|entry| &entry.name).collect();
        formatter.debug_struct("Shader").field("entry_points", &names).finish_non_exhaustive()
    }
}
