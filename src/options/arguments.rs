//! What a command line says, and the rules that tie its flags together.

// Public only for the `dxcompiler` crate.
#![allow(missing_docs)]

use config::{Chip, Profile, Target};
use stdlib::{ShaderModel, Stage};

use super::{Emit, Options};

/// All that a command line says.
pub struct Command {
    pub options: Options,
    pub inputs: Vec<String>,
    pub outputs: Outputs,
    pub(super) has_profile: bool,
    pub(super) chip: Option<Chip>,
    pub(super) skips_unknown_flags: bool,
    /// The name of each flag that was read, as the table has it.
    pub(super) given: Vec<&'static str>,
}

/// Where the results go, and in what form.
#[derive(Debug, Default, PartialEq)]
pub struct Outputs {
    pub object: Option<String>,
    pub listing: Option<String>,
    pub header: Option<String>,
    pub variable: Option<String>,
    pub diagnostics: Option<String>,
    pub preprocessed: Option<String>,
    pub reflection: Option<String>,
    /// `-Fre`
    pub reflection_part: Option<String>,
    pub hash: Option<String>,
    /// `-Fd`: a file, or a directory with a slash at its end.
    pub pdb: Option<String>,
    pub root_signature: Option<String>,
    pub depfile: Option<String>,
    pub writes_depfile: bool,
    pub prints_dependencies: bool,
    pub prints_includes: bool,
    pub disassembles: bool,
    pub prints_json: bool,
    pub prints_help: bool,
    pub prints_version: bool,
    /// Whether a flag has turned colour on or off. Without one, it is on for a terminal.
    pub is_coloured: Option<bool>,
}

impl Command {
    /// How far the compilation is to go.
    pub fn emit(&self) -> Emit {
        self.options.emit
    }

    /// Sets what depends on several flags.
    pub(super) fn settle(&mut self) {
        let Self { options, outputs, .. } = self;
        if outputs.prints_dependencies {
            options.emit = Emit::Preprocessed;
        } else if options.emit == Emit::Preprocessed && (outputs.object.is_some() || outputs.header.is_some())
        {
            options.add_caveat("-Fo and -Fh are ignored: -P writes only the file that -Fi names".into());
        }
        if options.is_root_signature_only {
            options.root_signature_macro = Some(options.compiler.entry.clone());
        }
        if options.compiler.legacy_semantics && !self.given.contains(&"HV") {
            options.compiler.version = LEGACY_VERSION;
        }
        if let (Target::Amdgpu(chip), Some(chosen)) = (&mut options.compiler.target, self.chip) {
            *chip = chosen;
        }
        let has = |name| self.given.contains(&name);
        let debug = &mut options.compiler.debug;
        debug.is_embedded = has("Qembed_debug") || !(has("Fd") || has("Zs") || has("Qstrip_debug"));
        debug.pdb_name = outputs.pdb.clone().filter(|name| !name.ends_with(['/', '\\']));
        if options.compiler.debug_info && matches!(options.compiler.target, Target::Amdgpu(_)) {
            options.add_caveat("-Zi is ignored: AMDGPU gets no debug information".into());
        }
    }

    /// Finds a flag that contradicts the profile, the target or the language's version.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let (compiler, outputs) = (&self.options.compiler, &self.outputs);
        let needs_profile = self.options.emit != Emit::Preprocessed
            && !(outputs.disassembles || outputs.prints_help || outputs.prints_version);
        let is_before = |minor| self.has_profile && compiler.model < ShaderModel(minor);
        let has_no_position = matches!(
            compiler.profile,
            Profile::Stage(Stage::Pixel | Stage::Hull | Stage::Compute | Stage::Amplification)
        );
        let faults = [
            (needs_profile && !self.has_profile, "no target profile; give one such as -T ps_6_0"),
            (
                compiler.native_16_bit && (is_before(2) || compiler.version < 2018),
                "-enable-16bit-types needs shader model 6.2 and HLSL 2018 or later",
            ),
            (
                self.options.is_root_signature_only && compiler.target != Target::Dxil,
                "only DXIL has root signatures",
            ),
            (compiler.denormals.is_some() && is_before(2), "-denorm needs shader model 6.2 or later"),
            (
                self.given.contains(&"enable-payload-qualifiers") && is_before(6),
                "-enable-payload-qualifiers needs shader model 6.6 or later",
            ),
            (
                LIBRARY_FLAGS.iter().any(|name| self.given.contains(name))
                    && compiler.profile != Profile::Library,
                "-exports, -export-shaders-only and -default-linkage need a library profile",
            ),
            (compiler.legacy_semantics && compiler.version > LEGACY_VERSION, "-Gec needs -HV 2016"),
            (self.chip.is_some() && !matches!(compiler.target, Target::Amdgpu(_)), "-mcpu needs -amdgpu"),
            (
                compiler.vulkan.invert_y
                    && compiler.target == Target::Spirv
                    && needs_profile
                    && has_no_position,
                "-fvk-invert-y is only for vertex, domain, geometry and mesh shaders, and libraries",
            ),
        ];
        faults.into_iter().find(|&(holds, _)| holds).map_or(Ok(()), |(_, message)| Err(message))
    }
}

const LIBRARY_FLAGS: [&str; 3] = ["exports", "export-shaders-only", "default-linkage"];

/// The only version of HLSL that `-Gec` goes with.
const LEGACY_VERSION: u32 = 2016;
