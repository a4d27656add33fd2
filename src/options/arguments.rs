//! Reads a command line against the table of flags.
//!
//! A flag starts with `-`, `--` or `/`. One value may be joined to it or follow it; several always follow.
//! Where the names of several flags fit, the longest wins.

use config::{Chip, Target};
use stdlib::ShaderModel;

use super::flags::{Action, FLAGS, Flag};
use super::{Emit, Options, UsageError};

/// All that a command line says.
pub struct Command {
    pub options: Options,
    pub inputs: Vec<String>,
    pub outputs: Outputs,
    pub(super) has_profile: bool,
    pub(super) chip: Option<Chip>,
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
    pub fn parse(mut arguments: &[&str], is_file: impl Fn(&str) -> bool) -> Result<Self, UsageError> {
        let (inputs, outputs) = Default::default();
        let mut command =
            Self { options: Options::initial(), inputs, outputs, has_profile: false, chip: None };
        while let Some(&argument) = arguments.split_off_first() {
            let is_dashed = argument.starts_with('-') && argument != "-";
            let text = argument.strip_prefix("--").or(argument.strip_prefix(['-', '/']));
            match text.and_then(find).filter(|_| is_dashed || !is_file(argument)) {
                Some((flag, joined)) => command
                    .apply(flag, &argument[..argument.len() - joined.len()], joined, &mut arguments)
                    .map_err(|problem| UsageError(format!("`{argument}` {problem}")))?,
                None if is_dashed => {
                    return Err(UsageError(format!("unknown flag `{argument}`; see --help")));
                }
                None => command.inputs.push(argument.into()),
            }
        }
        command.finish().map_err(|problem| UsageError(problem.into()))?;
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
            Action::Warn => self.options.caveats.push(format!("{name} is ignored: {}", flag.help)),
            Action::Refuse => return Err(format!("is not supported: {}", flag.help)),
        }
        Ok(())
    }

    /// Settles what depends on several flags.
    fn finish(&mut self) -> Result<(), &'static str> {
        let Options { compiler, emit, caveats, .. } = &mut self.options;
        if self.outputs.prints_dependencies {
            *emit = Emit::Preprocessed;
        }
        if !(self.has_profile
            || *emit == Emit::Preprocessed
            || self.outputs.disassembles
            || self.outputs.prints_help
            || self.outputs.prints_version)
        {
            return Err("no target profile; give one such as -T ps_6_0");
        }
        if compiler.native_16_bit
            && self.has_profile
            && (compiler.model < ShaderModel(2) || compiler.version < 2018)
        {
            return Err("-enable-16bit-types needs shader model 6.2 and HLSL 2018 or later");
        }
        match (&mut compiler.target, self.chip) {
            (Target::Amdgpu(chip), Some(chosen)) => *chip = chosen,
            (_, Some(_)) => return Err("-mcpu needs -amdgpu"),
            (_, None) => {}
        }
        if compiler.debug_info && compiler.target != Target::Spirv {
            caveats.push("-Zi is ignored: only SPIR-V gets debug information".into());
        }
        Ok(())
    }
}

/// The flag that `text` starts with, and the value joined to it.
fn find(text: &str) -> Option<(&'static Flag, &str)> {
    let flags = FLAGS.iter().flat_map(|(_, flags)| *flags);
    let starts = flags
        .flat_map(|flag| flag.names.iter().filter_map(move |name| Some((flag, text.strip_prefix(name)?))));
    starts
        .filter(|(flag, joined)| joined.is_empty() || flag.values.matches('<').count() == 1)
        .min_by_key(|(_, joined)| joined.len())
}
