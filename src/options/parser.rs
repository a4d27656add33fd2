//! Reads a command line against the table of flags.
//!
//! A flag starts with `-`, `--` or `/`. One value may be joined to it, with or without spaces, or follow it;
//! several always follow. Where the names of several flags fit, the longest wins.

use super::arguments::Command;
use super::flags::{Action, FLAGS, Flag};
use super::{Options, UsageError, conflicts};

impl Command {
    /// Reads a command line. `is_file` tells a path such as `/Temp/a.hlsl` from a flag such as `/Tps_6_0`.
    pub fn parse(arguments: &[&str], is_file: impl Fn(&str) -> bool) -> Result<Self, UsageError> {
        let mut command = Self::parse_for_any_target(arguments, &is_file)?;
        conflicts::check(conflicts::OF_ONE_TARGET, &command.given).map_err(UsageError)?;
        command.drop_stray_words(is_file);
        Ok(command)
    }

    /// DXC compiles only its last input, so some scripts pass it stray words. Those that name no file get a warning.
    fn drop_stray_words(&mut self, is_file: impl Fn(&str) -> bool) {
        let [earlier @ .., last] = &self.inputs[..] else { return };
        if earlier.is_empty() || self.given.contains(&"P") || !is_file(last) {
            return;
        }
        if !earlier.iter().any(|word| word == "-" || is_file(word)) {
            for word in self.inputs.drain(..self.inputs.len() - 1) {
                self.options.add_caveat(format!("`{word}` is ignored: it is neither a flag nor a file"));
            }
        }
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
                    command.apply(flag, spelled, joined.trim_start_matches(' '), &mut arguments).map_err(
                        |problem| UsageError(format!("`{}` {problem}", spelled.trim_end_matches('='))),
                    )?;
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

    /// Obeys one flag, and takes its values. An `Err` completes a sentence whose subject is the flag.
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
}

/// The flag that `text` starts with, the name by which it does, and the value joined to that.
fn find(text: &str) -> Option<(&'static Flag, &'static str, &str)> {
    let mut longest: Option<(&Flag, &str, &str)> = None;
    for (_, flags) in FLAGS {
        for flag in *flags {
            for &name in flag.names {
                // Nearly every other name differs in its last letter, which is quicker to see.
                if text.as_bytes().get(name.len() - 1) == name.as_bytes().last()
                    && let Some(joined) = text.strip_prefix(name)
                    && (joined.is_empty() || flag.values.matches('<').count() == 1)
                    && longest.is_none_or(|(_, other, _)| name.len() > other.len())
                {
                    longest = Some((flag, name, joined));
                    if joined.is_empty() {
                        return longest;
                    }
                }
            }
        }
    }
    longest
}
