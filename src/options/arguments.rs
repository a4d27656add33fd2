//! Reads a command line against the table of flags.
//!
//! A flag starts with `-`, `--` or `/`. One value may be joined to it, with or without spaces, or follow it;
//! several always follow. Where the names of several flags fit, the longest wins.

// Public only for the `dxcompiler` crate.
#![allow(missing_docs)]

use config::{Chip, Profile, Target};
use stdlib::{ShaderModel, Stage};

use super::flags::{Action, FLAGS, Flag};
use super::{Emit, Options, UsageError, conflicts};

/// All that a command line says.
pub struct Command {
    pub options: Options,
    pub inputs: Vec<String>,
    pub outputs: Outputs,
    pub(super) has_profile: bool,
    pub(super) chip: Option<Chip>,
    pub(super) skips_unknown_flags: bool,
    /// The name of each flag that was read, as the table has it.
    given: Vec<&'static str>,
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
    /// Overrules the choice by terminal.
    pub is_coloured: Option<bool>,
}

impl Command {
    /// `is_file` tells a path such as `/Temp/a.hlsl` from a flag such as `/Tps_6_0`.
    pub fn parse(arguments: &[&str], is_file: impl Fn(&str) -> bool) -> Result<Self, UsageError> {
        let command = Self::parse_for_any_target(arguments, is_file)?;
        conflicts::check(conflicts::OF_ONE_TARGET, &command.given).map_err(UsageError)?;
        Ok(command)
    }

    /// How far the compilation is to go.
    pub fn emit(&self) -> Emit {
        self.options.emit
    }

    /// As [`Self::parse`], but the flags of all targets may be mixed.
    pub(crate) fn parse_for_any_target(
        mut arguments: &[&str],
        is_file: impl Fn(&str) -> bool,
    ) -> Result<Self, UsageError> {
        let (inputs, outputs, has_profile, chip, skips_unknown_flags, given) = Default::default();
        let options = Options::initial();
        let mut command = Self { options, inputs, outputs, has_profile, chip, skips_unknown_flags, given };
        let mut unknown = None;
        while let Some(&argument) = arguments.split_off_first() {
            let is_dashed = argument.starts_with('-') && argument != "-";
            let text = argument.strip_prefix("--").or(argument.strip_prefix(['-', '/']));
            match text.and_then(find).filter(|_| is_dashed || !is_file(argument)) {
                Some((flag, name, joined)) => {
                    command.given.push(name);
                    let rest = arguments;
                    let spelled = &argument[..argument.len() - joined.len()];
                    command
                        .apply(flag, spelled, joined.trim_start_matches(' '), &mut arguments)
                        .map_err(|problem| UsageError(format!("`{argument}` {problem}")))?;
                    command.record(name, argument, joined, &rest[..rest.len() - arguments.len()]);
                }
                None if is_dashed => unknown = unknown.or(Some(argument)),
                None if argument.is_empty() => {}
                None => command.inputs.push(argument.into()),
            }
        }
        if let Some(argument) = unknown.filter(|_| !command.skips_unknown_flags) {
            return Err(UsageError(format!("unknown flag `{argument}`; see --help")));
        }
        conflicts::check(conflicts::GENERAL, &command.given).map_err(UsageError)?;
        command.settle();
        command.check().map_err(|problem| UsageError(problem.into()))?;
        Ok(command)
    }

    /// An `Err` completes a sentence whose subject is the flag.
    fn apply<'a>(
        &mut self,
        flag: &Flag,
        name: &str,
        joined: &'a str,
        rest: &mut &[&'a str],
    ) -> Result<(), String> {
        let values = match flag.values.matches('<').count() {
            _ if !joined.is_empty() => &[joined.strip_prefix('=').unwrap_or(joined)][..],
            count => rest.split_off(..count).ok_or_else(|| format!("must be followed by {}", flag.values))?,
        };
        match flag.action {
            Action::Set(set) => set(self),
            Action::Text(set) => set(self, values[0]),
            Action::Read(read) => read(self, values)?,
            Action::Accept => {}
            Action::Warn => self.options.add_caveat(format!("{name} is ignored: {}", flag.help)),
            Action::Refuse => return Err(format!("is not supported: {}", flag.help)),
        }
        Ok(())
    }

    /// Keeps a flag and its values for the debug information.
    fn record(&mut self, name: &str, argument: &str, joined: &str, values: &[&str]) {
        let debug = &mut self.options.compiler.debug;
        debug.arguments.extend([argument].iter().chain(values).map(|&word| word.into()));
        debug.defines.extend((name == "D").then(|| values.first().unwrap_or(&joined).trim_start().into()));
    }

    /// Sets what depends on several flags.
    fn settle(&mut self) {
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
    fn check(&self) -> Result<(), &'static str> {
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

/// The flag that `text` starts with, the name by which it does, and the value joined to that.
fn find(text: &str) -> Option<(&'static Flag, &'static str, &str)> {
    let flags = FLAGS.iter().flat_map(|(_, flags)| *flags);
    let starts = flags.flat_map(|flag| {
        flag.names.iter().filter_map(move |&name| Some((flag, name, text.strip_prefix(name)?)))
    });
    starts
        .filter(|(flag, _, joined)| joined.is_empty() || flag.values.matches('<').count() == 1)
        .min_by_key(|(.., joined)| joined.len())
}
