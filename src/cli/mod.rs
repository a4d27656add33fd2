//! The command line: arguments in; files, text and an exit status out.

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
use crate::{Diagnostic, Emit, FileSystem, Files, Output, Severity};

/// The most `@files` that one command line may read, which ends one that names itself.
const MAX_RESPONSE_FILES: usize = 100;

pub fn main() -> ExitCode {
    let arguments = arguments();
    if let Ok([first, rest @ ..]) = arguments.as_deref()
        && first == "explain"
    {
        let text = explain::run(&Vec::from_iter(rest.iter().map(String::as_str)));
        let written = text.and_then(|text| {
            write::all(&[(Destination::Stdout, text.into())]).map_err(|problem| vec![error(problem)])
        });
        return finish(&written.err().unwrap_or_default(), &Outputs::default());
    }
    if let Ok([first, rest @ ..]) = arguments.as_deref()
        && first == "golden"
    {
        return crate::golden::command::main(rest)
            .unwrap_or_else(|message| finish(&[error(message)], &Outputs::default()));
    }
    let command = arguments.and_then(|arguments| {
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let arguments = if arguments.is_empty() { &["--help"][..] } else { &arguments };
        Command::parse(arguments, |path| Path::new(path).is_file()).map_err(|error| error.to_string())
    });
    let (diagnostics, outputs) = match command {
        Ok(mut command) => {
            let mut diagnostics = Vec::new();
            let result = run(&mut command, &mut diagnostics);
            diagnostics.extend(result.err().map(error));
            (diagnostics, command.outputs)
        }
        Err(message) => (vec![error(message)], Outputs::default()),
    };
    finish(&diagnostics, &outputs)
}

/// Reports the diagnostics, and gives the exit status that they call for.
fn finish(diagnostics: &[Diagnostic], outputs: &Outputs) -> ExitCode {
    let is_reported =
        report(diagnostics, outputs).map_err(|message| say(&error(message).to_string())).is_ok();
    if is_reported && !diagnostics.iter().any(Diagnostic::is_error) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn error(message: String) -> Diagnostic {
    Diagnostic::unplaced(Severity::Error, message)
}

/// Writes to standard error. If that fails, there is nowhere to say so.
pub(crate) fn say(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// The process's arguments, with each `@file` replaced by the words in that file.
fn arguments() -> Result<Vec<String>, String> {
    let given = std::env::args_os().skip(1).rev().map(|argument| argument.into_string());
    let mut waiting: Vec<_> =
        given.collect::<Result<_, _>>().map_err(|bad| format!("`{}` is not valid Unicode", bad.display()))?;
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

fn run(command: &mut Command, diagnostics: &mut Vec<Diagnostic>) -> Result<(), String> {
    if command.outputs.prints_help || command.outputs.prints_version {
        let text = if command.outputs.prints_help { help::usage() } else { help::version() };
        return write::all(&[(Destination::Stdout, text.into())]);
    }
    if command.outputs.disassembles {
        return dump(command);
    }
    // Older releases of DXC took `-P output input`.
    if command.options.emit == Emit::Preprocessed
        && command.inputs.len() == 2
        && !command.outputs.prints_dependencies
    {
        command.outputs.preprocessed.get_or_insert_with(|| command.inputs.remove(0));
    }
    let mut output = match &command.inputs[..] {
        [] => return Err("no input file; name one, or - for standard input".into()),
        [input] if input == "-" => {
            let source = read_source(io::stdin(), 0)
                .map_err(|error| format!("cannot read standard input: {error}"))?;
            crate::compile(STDIN, source, &command.options, &FileSystem)
        }
        [input] => crate::compile_file(input, &command.options, &FileSystem),
        [first, second, ..] => return Err(format!("more than one input file: `{first}` and `{second}`")),
    };
    say(&output.trace);
    say(&formats::timings(&output.timings));
    if command.outputs.prints_includes {
        output
            .dependencies
            .iter()
            .skip(1)
            .for_each(|path| say(&format!("Opening file [{}]\n", path.display())));
    }
    let has_errors = output.has_errors();
    diagnostics.append(&mut output.diagnostics);
    if has_errors { Ok(()) } else { write::all(&results(command, output)) }
}

/// `-dumpbin`.
fn dump(Command { inputs, outputs, .. }: &Command) -> Result<(), String> {
    let ([input], None, None, None) = (&inputs[..], &outputs.object, &outputs.header, &outputs.reflection)
    else {
        return Err("-dumpbin takes one input file, and no output but -Fc".into());
    };
    let bytes = if input == "-" { read_source(io::stdin(), 0) } else { FileSystem.read(Path::new(input)) };
    let text = bytes.map_err(|error| error.to_string()).and_then(|bytes| crate::disassemble(&bytes));
    let text = text.map_err(|problem| format!("cannot read `{input}`: {problem}"))?;
    write::all(&[(outputs.listing.as_ref().map_or(Destination::Stdout, Destination::from), text.into())])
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
            _ => outputs.listing.as_ref().map_or(Destination::Stdout, Destination::from),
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
