//! The command line: arguments in; files, text and an exit status out.

mod batch;
mod explain;
mod formats;
mod help;
pub(crate) mod write;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use self::write::Destination;
use crate::files::{decode, read_source};
use crate::options::arguments::{Command, Outputs};
use crate::{Batch, Diagnostic, Emit, FileSystem, Files, Output, Severity};

/// The most `@files` that one command line may read, which ends one that names itself.
const MAX_RESPONSE_FILES: usize = 100;

/// Nearly the most that glibc will keep.
const LARGE_BLOCK: usize = 30 << 20;

pub fn main() -> ExitCode {
    // Once glibc has freed a block, it keeps smaller ones for reuse where it would have unmapped them. So each
    // phase works in the pages of the one before, and fresh pages are a large part of a short run's time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(LARGE_BLOCK)));
    let arguments = arguments();
    let result = match arguments.as_deref() {
        Ok([first, rest @ ..]) if first == "explain" => Ok(explain(rest)),
        Ok([first, rest @ ..]) if first == "golden" => crate::golden::command::main(rest),
        Ok([first, rest @ ..]) if first == "--batch" => batch::run(rest),
        Ok([]) => write::all(&[(Destination::Stdout, help::usage().into())]).map(|()| true),
        _ => Ok(Compiled::from_arguments(arguments, None).deliver()),
    };
    let has_succeeded = result.unwrap_or_else(|message| finish(&[error(message)], &Outputs::default()));
    if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn explain(arguments: &[String]) -> bool {
    let text = explain::run(&Vec::from_iter(arguments.iter().map(String::as_str)));
    let written = text.and_then(|text| {
        write::all(&[(Destination::Stdout, text.into())]).map_err(|problem| vec![error(problem)])
    });
    finish(&written.err().unwrap_or_default(), &Outputs::default())
}

/// Reports the diagnostics, and says whether the command has succeeded.
fn finish(diagnostics: &[Diagnostic], outputs: &Outputs) -> bool {
    let is_reported =
        report(diagnostics, outputs).map_err(|message| say(&error(message).to_string())).is_ok();
    is_reported && !diagnostics.iter().any(Diagnostic::is_error)
}

fn error(message: String) -> Diagnostic {
    Diagnostic::unplaced(Severity::Error, message)
}

/// Writes to standard error. If that fails, there is nowhere to say so.
pub(crate) fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

fn arguments() -> Result<Vec<String>, String> {
    let given = std::env::args_os().skip(1).map(|argument| argument.into_string());
    given
        .collect::<Result<_, _>>()
        .map_err(|bad| format!("`{}` is not valid Unicode", bad.display()))
        .and_then(expand_response_files)
}

/// Replaces each `@file` by the words in that file.
fn expand_response_files(mut waiting: Vec<String>) -> Result<Vec<String>, String> {
    waiting.reverse();
    let (mut arguments, mut files) = (Vec::new(), 0);
    while let Some(argument) = waiting.pop() {
        let Some(path) = argument.strip_prefix('@') else {
            arguments.push(argument);
            continue;
        };
        files += 1;
        if files > MAX_RESPONSE_FILES {
            return Err(format!("more than {MAX_RESPONSE_FILES} response files; does `{path}` name itself?"));
        }
        let bytes =
            FileSystem.read(Path::new(path)).map_err(|error| format!("cannot read `{path}`: {error}"))?;
        waiting.extend(formats::words(&decode(&bytes)).into_iter().rev());
    }
    Ok(arguments)
}

/// What one command line has come to, before any of it is written or shown.
#[derive(Default)]
struct Compiled {
    /// What flags such as `-ftime-report` print.
    log: String,
    results: Vec<(Destination, Vec<u8>)>,
    diagnostics: Vec<Diagnostic>,
    outputs: Outputs,
}

impl Compiled {
    fn from_arguments(arguments: Result<Vec<String>, String>, batch: Option<&Batch>) -> Self {
        let mut compiled = Self::default();
        let result = arguments.and_then(|arguments| {
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            let mut command =
                Command::parse(&arguments, |path| Path::new(path).is_file()).map_err(|error| error.0)?;
            let result = compiled.run(&mut command, batch);
            compiled.outputs = command.outputs;
            result
        });
        compiled.diagnostics.extend(result.err().map(error));
        compiled
    }

    fn run(&mut self, command: &mut Command, batch: Option<&Batch>) -> Result<(), String> {
        if command.outputs.prints_help || command.outputs.prints_version {
            let text = if command.outputs.prints_help { help::usage() } else { help::version() };
            self.results.push((Destination::Stdout, text.into()));
            return Ok(());
        }
        if batch.is_some() && command.inputs.iter().any(|input| input == "-") {
            return Err("a command in a batch cannot read standard input".into());
        }
        if command.outputs.disassembles {
            return dump(command).map(|result| self.results.push(result));
        }
        // Older releases of DXC took `-P output input`.
        if command.options.emit == Emit::Preprocessed
            && command.inputs.len() == 2
            && !command.outputs.prints_dependencies
        {
            command.outputs.preprocessed.get_or_insert_with(|| command.inputs.remove(0));
        }
        let mut output = compile(command, batch)?;
        self.log = std::mem::take(&mut output.trace) + &formats::timings(&output.timings);
        if command.outputs.prints_includes {
            let includes = output.dependencies.iter().skip(1);
            self.log.extend(includes.map(|path| format!("Opening file [{}]\n", path.display())));
        }
        let has_errors = output.has_errors();
        self.diagnostics = std::mem::take(&mut output.diagnostics);
        if !has_errors {
            self.results = results(command, output);
        }
        Ok(())
    }

    /// Writes and shows it all, and says whether the command has succeeded.
    fn deliver(mut self) -> bool {
        say(&self.log);
        self.diagnostics.extend(write::all(&self.results).err().map(error));
        finish(&self.diagnostics, &self.outputs)
    }
}

fn compile(command: &Command, batch: Option<&Batch>) -> Result<Output, String> {
    let options = &command.options;
    match (&command.inputs[..], batch) {
        ([], _) => Err("no input file; name one, or - for standard input".into()),
        ([first, second, ..], _) => Err(format!("more than one input file: `{first}` and `{second}`")),
        ([input], _) if input == "-" => match read(input) {
            Ok(source) => Ok(crate::compile(STDIN, source, options, &FileSystem)),
            Err(error) => Err(format!("cannot read standard input: {error}")),
        },
        ([input], Some(batch)) => Ok(batch.compile_file(input, options)),
        ([input], None) => Ok(crate::compile_file(input, options, &FileSystem)),
    }
}

/// `-dumpbin`.
fn dump(Command { inputs, outputs, .. }: &Command) -> Result<(Destination, Vec<u8>), String> {
    let ([input], None, None, None) = (&inputs[..], &outputs.object, &outputs.header, &outputs.reflection)
    else {
        return Err("-dumpbin takes one input file, and no output but -Fc".into());
    };
    let text = read(input).map_err(|error| error.to_string()).and_then(|bytes| crate::disassemble(&bytes));
    let text = text.map_err(|problem| format!("cannot read `{input}`: {problem}"))?;
    Ok((outputs.listing.as_ref().map_or(Destination::Stdout, Destination::from), text.into()))
}

/// Reads a file, or for `-` standard input.
fn read(path: &str) -> io::Result<Vec<u8>> {
    if path == "-" { read_source(io::stdin(), 0) } else { FileSystem.read(Path::new(path)) }
}

/// What diagnostics call standard input.
const STDIN: &str = "<stdin>";

/// Everything to write after a compilation without errors.
fn results(command: &Command, output: Output) -> Vec<(Destination, Vec<u8>)> {
    let (outputs, input) = (&command.outputs, Path::new(&command.inputs[0]));
    let mut results = Vec::new();
    if let Some(shader) = &output.shader {
        let header = || {
            let name =
                outputs.variable.clone().unwrap_or_else(|| format!("g_{}", command.options.compiler.entry));
            formats::header(&name, &shader.bytes())
        };
        results.extend(outputs.object.as_ref().map(|path| (path.into(), shader.bytes())));
        results.extend(outputs.header.as_ref().map(|path| (path.into(), header().into())));
        results.extend(outputs.listing.as_ref().map(|path| (path.into(), shader.listing().into())));
        results.extend(outputs.reflection.as_ref().map(|path| (path.into(), shader.reflection().into())));
        if results.is_empty() {
            results.push((Destination::Stdout, shader.listing().into()));
        }
    } else if let Some(text) = output.text.filter(|_| !outputs.prints_dependencies) {
        let destination = match (command.options.emit, &outputs.preprocessed) {
            (Emit::Preprocessed, Some(path)) => path.into(),
            (Emit::Preprocessed, None) if input != Path::new("-") => {
                Destination::File(input.with_extension("i"))
            }
            (Emit::Preprocessed, None) => Destination::Stdout,
            _ => outputs
                .listing
                .as_ref()
                .or(outputs.object.as_ref())
                .map_or(Destination::Stdout, Destination::from),
        };
        results.push((destination, text.into()));
    }

    let target = [&outputs.object, &outputs.header, &outputs.listing, &outputs.preprocessed];
    let target = target.into_iter().flatten().next().map_or(input, Path::new);
    let depfile = match &outputs.depfile {
        Some(path) => Some(path.into()),
        None if outputs.writes_depfile => Some(Destination::File(target.with_extension("d"))),
        None => outputs.prints_dependencies.then_some(Destination::Stdout),
    };
    let sources = output.dependencies.iter().map(PathBuf::as_path).filter(|&path| path != Path::new(STDIN));
    results.extend(depfile.map(|destination| (destination, formats::make_rule(target, sources).into())));
    results
}

pub(crate) fn suits_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn report(diagnostics: &[Diagnostic], outputs: &Outputs) -> Result<(), String> {
    let is_coloured =
        outputs.is_coloured.unwrap_or(outputs.diagnostics.is_none() && suits_colour(&io::stderr()));
    let show = |diagnostic: &Diagnostic| match outputs.prints_json {
        true => diagnostic.to_json() + "\n",
        false if is_coloured => diagnostic.to_coloured_string(),
        false => diagnostic.to_string(),
    };
    let text: String = diagnostics.iter().map(show).collect();
    match &outputs.diagnostics {
        Some(path) => write::all(&[(path.into(), text.into())]),
        None => {
            say(&text);
            Ok(())
        }
    }
}
